"""Turns a formula that can be true into inputs for the interpreter."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from harness.ir.types import PointerType
from harness.verify.encoding.givens import NEVER, SHARED, Givens, Object
from harness.verify.encoding.objects import origins
from harness.verify.encoding.run import Run
from harness.verify.encoding.values import Freedom, Scalar
from harness.verify.model.inputs import Draw, Sample
from harness.verify.model.places import given_span
from harness.verify.model.witness import Given, Witness
from harness.verify.runs import Runs
from harness.verify.smt.solver import Model, Solver
from harness.verify.smt.terms import (
    FALSE,
    TRUE,
    Term,
    Unsupported,
    all_of,
    any_of,
    at_most,
    either,
    equal,
    in_order,
    less,
    parts,
    truth,
)

_COPIES = 128  # of a witness, in which the callees and the inputs that it leaves open differ
_SEED = 100  # after those of sampling


class Found(NamedTuple):
    witness: Witness
    model: Model
    is_plain: bool  # it asks for nothing that the interpreter can only draw at random


class _Input(NamedTuple):
    place: Hashable
    reach: Term
    element: int
    poison: Term
    values: list[Term]
    bounds: list[Term]

    @property
    def terms(self) -> list[Term]:
        return [self.reach, self.poison, *self.values, *self.bounds]


def replay(runs: Runs, witness: Witness) -> None:
    has_undef = any(len(given.values) > 1 for given in witness.values())
    seed = runs.trials.seed, _SEED + runs.tried
    runs.run(Sample(_COPIES, seed, Draw.UNDEF if has_undef else Draw.CONCRETE, 0, witness=witness))


def find(
    runs: Runs, sides: Sequence[Run], formula: Term, solver: Solver, wanted: Sequence[Term] = ()
) -> Found | None:
    """None if it is never true."""
    if not solver.can_hold(formula):
        return None
    inputs, givens = list(_inputs(sides, formula)), sides[0].givens
    possible, plain = _possible(runs, givens), _plain(givens)
    tidy = plain & ~any_of(each.poison for each in inputs)
    wanted = [*wanted, plain, *(term for each in inputs for term in each.terms)]
    for condition in dict.fromkeys([possible & tidy, possible & plain, possible]):
        if (model := Solver(solver.whole).model(formula & condition, wanted)) is not None:
            return Found(_witness(inputs, model), model, bool(model[plain]))
    raise Unsupported("a counterexample needs objects where the interpreter cannot put them")


def _inputs(sides: Sequence[Run], formula: Term) -> Iterator[_Input]:
    within = set(parts([formula]))
    versions = [t for t in in_order(formula.choices) if t.detail.freedom is Freedom.VERSION]
    for run in sides:
        for place, reach, values in run.readings:
            for element, (scalar, value) in enumerate(values):
                own = {each.detail.input for each in value.choices if each.detail.is_undef}
                others = (v for v in versions if v.detail.input in own and v.detail.is_output)
                ways = [value.without_undef.bits, *(_at(value, version) for version in others)]
                value = value.without_undef
                is_pointer = isinstance(scalar, PointerType)
                found = _Input(
                    place,
                    reach,
                    element,
                    value.poison,
                    ways,
                    _bounds(run, value) if is_pointer else [],
                )
                unknowns = (t for t in parts([value.poison, *ways]) if t.op == "apply")
                yield found._replace(values=ways if within.intersection(unknowns) else [])


def _at(value: Scalar, version: Term) -> Term:
    own = (each for each in value.bits.choices if each.detail.input == version.detail.input)
    return value.choosing(dict.fromkeys(own, version)).without_undef.bits


def _bounds(run: Run, pointer: Scalar) -> list[Term]:
    low = high = pointer.bits.like(0)
    for origin, condition in origins(pointer.origin).items():
        if (own := run.givens.outside.get(origin)) and own.low.width == low.width:
            low, high = (
                either(condition, own.low, low),
                either(condition, own.low + own.extent, high),
            )
    return [low, high]


def _witness(inputs: list[_Input], model: Model) -> Witness:
    found, visits = {}, Counter[tuple[Hashable, int]]()
    for each in (each for each in inputs if model[each.reach]):
        values = () if model[each.poison] else tuple(dict.fromkeys(model[t] for t in each.values))
        bounds = (model[each.bounds[0]], model[each.bounds[1]]) if each.bounds else None
        is_argument = isinstance(each.place, int)  # which both sides read
        key = each.place, 0 if is_argument else visits[each.place, each.element], each.element
        if each.values:
            found[key] = Given(values, bounds)
        visits[each.place, each.element] += 1
    return found


def _plain(givens: Givens) -> Term:
    lasting = (
        equal(own.freed_at, NEVER) for own in givens.outside.values() if own.freed_at is not None
    )
    return all_of([equal(givens.last_event, NEVER), *lasting, ~any_of(givens.poison_in_memory)])


def _possible(runs: Runs, givens: Givens) -> Term:
    """The globals lie where the interpreter has them, and objects are the same or apart."""
    if not (givens.outside or givens.globals):
        return TRUE
    world = runs.case.world(Sample(1, [0], Draw.CONCRETE, 0))
    if world.inputs.is_for_code:  # then it draws all pointers itself
        return TRUE
    found, shared = [], []
    for key, own in givens.globals.items():
        if allocation := world.globals.get(key):
            low, high = int(allocation.low[0]), int(allocation.high[0])
            found += [
                equal(own.low, low),
                equal(own.extent, high - low) | truth(own.extent.op == "value"),
            ]
            shared += [own] * (allocation in world.places.aliased)
    outside = [own for own in givens.outside.values() if 16 <= own.low.width <= 64]
    for own in outside:
        span = given_span(own.low.width)
        is_free = at_most(own.low.like(span.start), own.low) & less(own.low + own.extent, span.stop)
        is_global = any_of(_is_same(own, other) for other in shared)
        found += [own.exists, equal(own.region, SHARED), is_free | is_global]
    for one, other in combinations(outside, 2):
        if one.low.width == other.low.width:
            is_apart = less(one.low + one.extent, other.low) | less(
                other.low + other.extent, one.low
            )
            found.append(_is_same(one, other) | is_apart)
    return all_of(found)


def _is_same(one: Object, other: Object) -> Term:
    if one.low.width != other.low.width:
        return FALSE
    return equal(one.low, other.low) & equal(one.extent, other.extent)
