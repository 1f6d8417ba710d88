"""The verdict on one function."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial

import numpy as np

from harness.ir.symbols import LOCAL_LINKAGE
from harness.ir.values import Inst
from harness.verify import vocabulary
from harness.verify.alignment import compare_with_assembly
from harness.verify.amdgpu import emulate
from harness.verify.amdgpu.processors import Processor
from harness.verify.differences import CHOICE
from harness.verify.environment import Environment
from harness.verify.explain import explain, first_poison
from harness.verify.interpreter import State, interpret
from harness.verify.interpreter.allocation import paired_sites
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, Mask
from harness.verify.model.behaviour import Behaviour, Differs, NotChecked
from harness.verify.model.chooser import ATTEMPTS, Chooser
from harness.verify.model.inputs import DEFAULT_COUNT, Draw, Inputs
from harness.verify.model.world import World
from harness.verify.promoted_halves import as_passed, as_returned
from harness.verify.refinement import PLACEMENT, Comparison, Evidence
from harness.verify.vocabulary import passing

MAX_INSTRUCTIONS = 20_000
_MAX_VALUES = 4_000_000  # instructions times inputs
_FEWEST_INPUTS, _UNDEF_SHARE, _REDRAWS = 64, 16, 3
# These passes know all the uses of what is internal to a module.
_WHOLE_MODULE = re.compile(
    r"ipsccp|globalopt|argpromotion|deadargelim|attributor|rpo-function-attrs|function-specialization"
    r"|constmerge|mergefunc|default<O[^0]|lto|-O[123sz]\b"
)


class Verdict(Enum):
    AGREES = "agrees"
    DIFFERS = "differs"
    NOT_CHECKED = "not checked"


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    detail: str = ""  # the reason, the counterexample, or how many inputs were judged


@dataclass(frozen=True)
class Trials:
    count: int = DEFAULT_COUNT
    seed: int = 0


def judge(environment: Environment, output: Environment | str, trials: Trials) -> Judgement:
    """`output` is what became of the environment's function: IR, or the text of its assembly."""
    try:
        with np.errstate(all="ignore"):
            judgement = _Case(environment, output).judge(trials)
            if judgement.verdict is Verdict.DIFFERS and environment.command.switch("global-isel"):
                other = _Case(replace(environment, passes_half_bits=True), output).judge(trials)
                return other if other.verdict is Verdict.AGREES else judgement
            return judgement
    except NotChecked as reason:
        return Judgement(Verdict.NOT_CHECKED, str(reason))
    except RecursionError:
        return Judgement(Verdict.NOT_CHECKED, "its copies or its constants are nested too deep")


class _Case:
    def __init__(self, source: Environment, output: Environment | str) -> None:
        self.source, self.output = source, output
        self.sides = [source] if isinstance(output, str) else [source, output]
        self.halves_are_floats = isinstance(output, str) and Processor(source).halves_are_floats
        self.evidence = Evidence()
        self.tried = self.judged = 0
        self.reason = ""  # for which the verdict cannot be "agrees"
        self.obstacle = ""  # for which we abandoned inputs in the source
        self.last_output: State | None = None

    def judge(self, trials: Trials) -> Judgement:
        if isinstance(self.output, Environment) and (fault := _interface(self.source, self.output)):
            return Judgement(Verdict.DIFFERS, fault)
        for world in self._worlds(trials):
            try:
                self._try(world)
            except Differs as fault:
                if excuse := _internal(self.source):
                    raise NotChecked(excuse) from None
                if self.last_output:
                    fault.cause = first_poison(self.last_output, fault)
                return Judgement(Verdict.DIFFERS, explain(fault, world.drawn))
        if self.reason:
            raise NotChecked(self.reason)
        if not self.judged and self.obstacle:
            raise NotChecked(f"cannot follow the IR to its end on any input: {self.obstacle}")
        if not self.judged:
            raise NotChecked("there is no input on which the IR is defined")
        self.evidence.conclude()
        if isinstance(self.output, Environment):
            vocabulary.check_new_promises(self.source, self.output, bool(self.obstacle))
        return Judgement(Verdict.AGREES, f"on {self.judged:,} of {self.tried:,} inputs")

    def _worlds(self, trials: Trials) -> Iterator[World]:
        functions = [side.function for side in self.sides]
        size = max(sum(inst.type.scalars for inst in function) for function in functions)
        if max(sum(1 for _ in function) for function in functions) > MAX_INSTRUCTIONS:
            raise NotChecked(f"it has more than our budget of {MAX_INSTRUCTIONS:,} instructions")
        most = max(_MAX_VALUES * max(trials.count // DEFAULT_COUNT, 1) // size, _FEWEST_INPUTS)
        count, is_ir = min(trials.count, most), len(functions) > 1
        passing_half = partial(as_passed, self.source) if self.halves_are_floats else None

        def world(number: int, count: int, draw: Draw) -> World:
            inputs = Inputs(functions, count, [trials.seed, number], draw, most)
            made = World(inputs, [side.module for side in self.sides], passing_half)
            made.place_globals(functions)
            return made

        yield (first := world(0, count, Draw.POISON if is_ir else Draw.CONCRETE))
        for number in range(_REDRAWS if first.drawn else 0):
            if self.judged < count / 2:
                yield world(1 + number, count, Draw.TAME)
        if is_ir and first.drawn and self.judged:
            yield world(1 + _REDRAWS, max(count // _UNDEF_SHARE, min(count, 48)), Draw.UNDEF)

    def _try(self, world: World) -> None:
        """Looks for choices of the source's that explain the output, until each input has some."""
        is_undef, unsure = world.inputs.kind is Draw.UNDEF, dict[str, Mask]()
        left, most_spent = np.ones(world.count, bool), np.zeros(world.count, np.uint64)
        judged = left
        for attempt in range(ATTEMPTS + 1):
            chooser = Chooser(world.inputs, attempt, most_spent)
            source = self._run_source(world, chooser, left)
            most_spent = np.maximum(most_spent, chooser.spent)
            if not attempt:
                judged = source.judged
                self.evidence.add(source)
                self.obstacle = self.obstacle or source.obstacle * bool(source.abandoned.any())
            comparison = Comparison(source, left)
            if comparison.judged.any():
                self._run_output(world, comparison)
            left = left & ~(comparison.judged | source.undefined)
            unsure = unsure or comparison.unsure
            left &= judged
            if is_undef or not (left & chooser.has_more & (most_spent > 0)).any():
                break
        self.tried += world.count
        self.judged += int((judged & ~left).sum())
        # Of what undef allows we list only a part, so there a mismatch is to be expected.
        reasons = (why for why, inputs in unsure.items() if (inputs & left).any())
        reasons = (why for why in reasons if not (is_undef and why in (CHOICE, PLACEMENT)))
        self.reason = self.reason or next(reasons, "")

    def _run_source(self, world: World, chooser: Chooser, inputs: Mask) -> Behaviour:
        state = State(self.source, world, chooser)
        state.active, state.hints = inputs, partial(_hints, self.last_output)
        if isinstance(self.output, Environment):
            state.sites = paired_sites(self.source.function, self.output.function)
        return interpret(state)

    def _run_output(self, world: World, comparison: Comparison) -> None:
        source = comparison.source
        if isinstance(self.output, Environment):
            self.last_output = state = State(self.output, world, Chooser(world.inputs), comparison)
            state.sites = paired_sites(self.source.function, self.output.function)
            interpret(state)
            return
        if source.abstract:
            raise NotChecked(f"cannot model '{source.abstract}' in assembly")
        if self.halves_are_floats:
            source.results = [as_returned(self.source, seen) for seen in source.results]
        results, trace = emulate(self.output, self.source, world, comparison)
        compare_with_assembly(comparison, results, trace, self.source.is_callable)


def _hints(output: State | None, freeze: Inst, element: int) -> list[Bits]:
    """What the source should choose is likely to be among the output's values."""
    names = freeze.name, getattr(freeze.operands[0], "name", "")
    found = [
        (getattr(value, "name", None) not in names, -number, elements[element].first)
        for number, (value, elements) in enumerate(output.values.items() if output else ())
        if value.type is freeze.type and len(elements[element].marks) == output.count  # type: ignore[union-attr]
    ]
    return [bits for *_, bits in sorted(found, key=lambda each: each[:2])]


def _interface(source: Environment, target: Environment) -> str:
    """What is wrong with the way in which the output is called, if anything."""
    before, after = source.signature, target.signature
    shapes = [
        [scalars.scalar_types(type_) for type_ in (each.result, *(t for t, _ in each.parameters))]
        for each in (before, after)
    ]
    if shapes[0] != shapes[1] or before.is_variadic != after.is_variadic:
        raise NotChecked("its signature has changed")
    if source.module.layout.text != target.module.layout.text:
        raise NotChecked("its data layout has changed")
    places = [("it", before.keywords, after.keywords)]
    pairs = enumerate(zip(before.parameters, after.parameters), 1)
    places += [(f"its argument {n}", old, new) for n, ((_, old), (_, new)) in pairs]
    for place, old, new in places:
        if passing(old) != passing(new):
            if before.keywords.keys() & LOCAL_LINKAGE:
                raise NotChecked("the way in which it is called has changed")
            was, now = (" ".join(passing(each)) or "plain" for each in (old, new))
            return f"{place} was {was} and is now {now}, which its callers do not know"
    return ""


def _internal(source: Environment) -> str:
    if (
        not _WHOLE_MODULE.search(" ".join(source.command.words[1:]))
        or source.command.program == "llc"
    ):
        return ""
    if source.signature.keywords.keys() & LOCAL_LINKAGE:
        return "it is internal, so the compiler may have fitted it to its callers"
    if source.module.has_internal_variables:
        return "the compiler may know all the uses of an internal variable"
    return ""
