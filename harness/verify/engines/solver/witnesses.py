"""Turns a formula that can be true into inputs for the interpreter."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from harness.ir import cfg
from harness.ir.types import PointerType
from harness.verify.encoding.givens import NEVER, SHARED, Givens, Object
from harness.verify.encoding.objects import origins
from harness.verify.encoding.run import Run
from harness.verify.encoding.values import Scalar
from harness.verify.model.inputs import Draw, Sample
from harness.verify.model.places import given_span
from harness.verify.model.witness import Given, Witness
from harness.verify.runs import Runs
from harness.verify.smt.solver import Model, Solver
from harness.verify.smt.terms import (
    FALSE,
    TRUE,
    Obstacle,
    Term,
    all_of,
    any_of,
    at_most,
    either,
    equal,
    less,
    parts,
)

_COPIES = 128  # of a witness, in which the callees and the inputs that it leaves open differ
_SEED = 100  # after those of sampling


class Found(NamedTuple):
    witness: Witness
    model: Model
    is_plain: bool  # it asks for nothing that the interpreter can only draw at random


class _Input(NamedTuple):
    place: Hashable
    element: int
    reach: Term
    terms: tuple[Term, ...]  # those of a `Given`, or none if the formula does not care


def replay(runs: Runs, witness: Witness) -> None:
    """Runs the witness, then variations: it may have the right path and miss the fault on it."""
    draw = Draw.UNDEF if any(given.undef for given in witness.values()) else Draw.CONCRETE
    seed = runs.trials.seed, _SEED + runs.tried
    runs.run(Sample(_COPIES, seed, draw, 0, witness=witness))
    numbers = {key: given._replace(varies=True) for key, given in witness.items() if not given.high}
    if numbers and len(witness) > 1 and not any(map(cfg.has_loops, runs.reached)):
        runs.run(Sample(_COPIES, seed, draw, 0, witness=numbers))


def find(
    runs: Runs, sides: Sequence[Run], formula: Term, solver: Solver, wanted: Sequence[Term] = ()
) -> Found:
    """The simplest that there is. Each way to ask for one has a budget of its own."""
    inputs, givens = list(_inputs(sides, formula)), sides[0].givens
    possible, plain = _possible(runs, givens), _plain(givens)
    tidy = all_of(_is_tidy(*each.terms[1:3]) for each in inputs if each.terms)
    wanted = [*wanted, plain, *(term for each in inputs for term in (each.reach, *each.terms))]
    for condition in dict.fromkeys([possible & plain & tidy, possible & plain, possible]):
        if (model := Solver(solver.whole).model(formula & condition, wanted)) is not None:
            return Found(_witness(inputs, model), model, bool(model[plain]))
    raise Obstacle("it may be wrong for objects where the interpreter puts none")


def _is_tidy(undef: Term, poison: Term) -> Term:
    """With just one undef bit, the interpreter can list all that may come of it."""
    return ~poison & equal(undef & undef - 1, 0)


def _inputs(sides: Sequence[Run], formula: Term) -> Iterator[_Input]:
    within = set(parts([formula]))
    for run in sides:
        for place, reach, values in run.readings:
            for element, (scalar, value) in enumerate(values):
                plain = value.choosing({each: each.like(0) for each in value.choices})
                flipped = value.choosing(
                    {e: e.like(0 if e.detail.is_lasting else -1) for e in value.choices}
                )
                terms = plain.bits, plain.bits ^ flipped.bits, plain.poison
                matters = any(each.op == "apply" and each in within for each in parts(terms))
                bounds = _bounds(run, plain) if isinstance(scalar, PointerType) else ()
                yield _Input(place, element, reach, (*terms, *bounds) if matters else ())


def _bounds(run: Run, pointer: Scalar) -> tuple[Term, Term]:
    low = extent = pointer.bits.like(0)
    for origin, condition in origins(pointer.origin).items():
        if (own := run.givens.outside.get(origin)) and own.low.width == low.width:
            low, extent = either(condition, own.low, low), either(condition, own.extent, extent)
    return low, low + extent


def _witness(inputs: list[_Input], model: Model) -> Witness:
    found, visits = {}, Counter[tuple[Hashable, int]]()
    for place, element, _, terms in (each for each in inputs if model[each.reach]):
        if terms:
            found[place, visits[place, element], element] = Given(*(model[each] for each in terms))
        visits[place, element] += not isinstance(place, int)  # both sides read an argument
    return found


def _plain(givens: Givens) -> Term:
    """All callees return and free nothing, and memory has no poison."""
    ends = (own.freed_at for own in givens.outside.values() if own.freed_at is not None)
    lasts = all_of(equal(each, NEVER) for each in (givens.last_event, *ends))
    return lasts & ~any_of(givens.poison_in_memory)


def _possible(runs: Runs, givens: Givens) -> Term:
    """The globals lie where the interpreter has them, and objects are the same or apart."""
    if not (givens.outside or givens.globals):
        return TRUE
    world = runs.case.world(Sample(1, [0], Draw.CONCRETE, 0))
    if world.inputs.is_for_code:  # then it draws all pointers itself
        return TRUE
    found, aliased = [], []
    for key, own in givens.globals.items():
        if allocation := world.globals.get(key):
            low, high = int(allocation.low[0]), int(allocation.high[0])
            found += [equal(own.low, low), equal(own.extent, high - low)]
            aliased += [own] if allocation in world.places.aliased else []
    outside = [own for own in givens.outside.values() if 16 <= own.low.width <= 64]
    for own in outside:
        span = given_span(own.low.width)
        is_free = at_most(own.low.like(span.start), own.low) & less(own.low + own.extent, span.stop)
        is_global = any_of(_is_same(own, other) for other in aliased)
        found += [own.exists, equal(own.region, SHARED), is_free | is_global]
    for one, other in combinations(outside, 2):
        if one.low.width == other.low.width:
            found.append(_is_same(one, other) | _is_below(one, other) | _is_below(other, one))
    return all_of(found)


def _is_below(one: Object, other: Object) -> Term:
    return less(one.low + one.extent, other.low)


def _is_same(one: Object, other: Object) -> Term:
    if one.low.width != other.low.width:
        return FALSE
    return equal(one.low, other.low) & equal(one.extent, other.extent)
