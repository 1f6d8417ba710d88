"""The verdict on one function."""

from __future__ import annotations

import re
import traceback
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from harness.ir import cfg
from harness.ir.symbols import LOCAL_LINKAGE
from harness.ir.values import Inst
from harness.verify import vocabulary
from harness.verify.amdgpu.check import Assembly
from harness.verify.amdgpu.listing import Listing
from harness.verify.amdgpu.promoted_halves import as_passed
from harness.verify.differences import CHOICE
from harness.verify.environment import Environment
from harness.verify.explain import explain, first_poison
from harness.verify.interpreter import State, interpret
from harness.verify.interpreter.allocation import paired_sites
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, Mask
from harness.verify.model.behaviour import Behaviour, Differs, NotChecked
from harness.verify.model.chooser import ATTEMPTS, Chooser
from harness.verify.model.inputs import Draw, Inputs
from harness.verify.model.world import World
from harness.verify.refinement import PLACEMENT, Comparison, Evidence
from harness.verify.verdicts import DEFAULT_COUNT, Judgement, Trials, Verdict
from harness.verify.vocabulary import passing

MAX_INSTRUCTIONS = 20_000
_REDRAW_STEPS = 6000  # of the source, after which we make do with the inputs that we have
_MAX_VALUES = 4_000_000  # instructions times inputs
_FEWEST_INPUTS, _UNDEF_SHARE, _REDRAWS, _RERUNS = 64, 16, 3, 3
# These passes know all the uses of what is internal to a module.
_WHOLE_MODULE = re.compile(
    r"ipsccp|globalopt|argpromotion|deadargelim|attributor|rpo-function-attrs|function-specialization"
    r"|constmerge|mergefunc|default<O[^0]|lto|-O[123sz]\b"
)


def judge(environment: Environment, output: Environment | Listing, trials: Trials) -> Judgement:
    """`output` is what became of the environment's function: IR, or a listing that has it."""
    try:
        with np.errstate(all="ignore"):
            if isinstance(output, Environment):
                return _Case(environment, output).judge(trials)
            return _judge_assembly(environment, output, trials)
    except NotChecked as reason:
        return Judgement(Verdict.NOT_CHECKED, str(reason))
    except RecursionError:
        return Judgement(Verdict.NOT_CHECKED, "its copies or its constants are nested too deep")
    except (ArithmeticError, AssertionError, LookupError, TypeError, ValueError) as error:
        # Our own fault with one function should not cost the verdicts on all the others.
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
        return Judgement(Verdict.NOT_CHECKED, f"the judge failed with {where}; please report it")


def _judge_assembly(environment: Environment, listing: Listing, trials: Trials) -> Judgement:
    """It is right if it is so under any reading of what the listing leaves open."""
    readings = [environment]
    if environment.command.switch("global-isel"):
        readings.append(replace(environment, passes_half_bits=True))
    found = []
    for reading in readings:
        assembly = Assembly(listing, reading, trials.is_traced)
        for layout in assembly.layouts():
            assembly.layout = layout
            found.append(_Case(reading, assembly).judge(trials))
            if found[-1].verdict is Verdict.AGREES:
                return found[-1]
    if assembly.doubt:
        raise NotChecked(assembly.doubt)
    return found[0]


class _Case:
    def __init__(self, source: Environment, output: Environment | Assembly) -> None:
        self.source, self.output = source, output
        self.assembly = output if isinstance(output, Assembly) else None
        self.sides = [source, output] if isinstance(output, Environment) else [source]
        self.evidence = Evidence()
        self.tried = self.judged = self.steps = 0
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
                if self.assembly:
                    self.assembly.explain(fault)
                elif self.last_output:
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
        if trials.is_capped or any(cfg.loop_nests(cfg.reverse_postorder(functions[0])).values()):
            most = count  # so few inputs are not all tried, if each may take long
        assembly = self.assembly
        are_floats = assembly and assembly.processor.halves_are_floats
        passing_half = partial(as_passed, self.source) if are_floats else None

        def world(number: int, count: int, draw: Draw) -> World:
            inputs = Inputs(
                functions,
                count,
                [trials.seed, number],
                draw,
                most,
                assembly.shape if assembly else None,
            )
            made = World(inputs, self.sides, passing_half)
            made.place_globals(functions, assembly.layout if assembly else ())
            if assembly:
                assembly.prepare(made)
            return made

        yield (first := world(0, count, Draw.POISON if is_ir else Draw.CONCRETE))
        for number in range(_REDRAWS if first.drawn else 0):
            if self.judged < count / 2 and self.steps < _REDRAW_STEPS:
                yield world(1 + number, count, Draw.TAME)
        if is_ir and first.drawn and self.judged:
            yield world(1 + _REDRAWS, max(count // _UNDEF_SHARE, min(count, 48)), Draw.UNDEF)

    def _try(self, world: World) -> None:
        """Looks for choices of the source's that explain the output, until each input has some."""
        is_undef, unsure = world.inputs.kind is Draw.UNDEF, dict[str, Mask]()
        waves, most_spent = world.inputs.waves, np.zeros(world.count, np.uint64)
        left = waves.is_live & world.dispatch.exists if waves else np.ones(world.count, bool)
        self.tried += int(left.sum())
        judged = left
        for attempt in range(ATTEMPTS + 1):
            state = self._run_source(world, attempt, most_spent, left)
            source, chooser = state.behaviour, state.chooser
            source.steps, self.steps = state.steps, self.steps + state.steps
            most_spent = np.maximum(most_spent, chooser.spent)
            if not attempt:
                judged = source.judged
                self.evidence.add(source)
                if source.abandoned.any():
                    self.obstacle = self.obstacle or source.obstacle
            comparison = self._compare(world, source, left)
            left = left & ~(comparison.judged | source.undefined)
            unsure = unsure or comparison.unsure
            left &= judged
            if is_undef or not (left & chooser.has_more & (most_spent > 0)).any():
                break
        self.judged += int((judged & ~left).sum())
        # Of what undef allows we list only a part, so there a mismatch is to be expected.
        reasons = (why for why, inputs in unsure.items() if (inputs & left).any())
        reasons = (why for why in reasons if not (is_undef and why in (CHOICE, PLACEMENT)))
        self.reason = self.reason or next(reasons, "")

    def _run_source(self, world: World, attempt: int, most_spent: Bits, inputs: Mask) -> State:
        """Lanes on which it is undefined are switched off, which may change what the others do."""
        for _ in range(_RERUNS):
            state = State(self.source, world, Chooser(world.inputs, attempt, most_spent))
            state.active, state.hints = inputs, partial(_hints, self.last_output)
            if isinstance(self.output, Environment):
                state.sites = paired_sites(self.source.function, self.output.function)
            source, waves = interpret(state), world.inputs.waves
            if not (waves and self.assembly and self.assembly.is_coupled):
                return state
            is_spoilt = waves.any(inputs & ~source.judged) & waves.is_whole
            if not (is_spoilt & source.judged).any():
                return state
            inputs = inputs & source.judged
        source.abandon(is_spoilt)
        return state

    def _compare(self, world: World, source: Behaviour, inputs: Mask) -> Comparison:
        if isinstance(self.output, Assembly):
            comparison = self.output.comparison(source, inputs)
            if comparison.judged.any():
                self.output.compare(world, comparison)
        elif (comparison := Comparison(source, inputs)).judged.any():
            self.last_output = state = State(self.output, world, Chooser(world.inputs), comparison)
            state.sites = paired_sites(self.source.function, self.output.function)
            interpret(state)
        return comparison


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
    command = source.command
    if command.program == "llc" or not _WHOLE_MODULE.search(" ".join(command.words[1:])):
        return ""
    if source.signature.keywords.keys() & LOCAL_LINKAGE:
        return "it is internal, so the compiler may have fitted it to its callers"
    if source.module.has_internal_variables:
        return "the compiler may know all the uses of an internal variable"
    return ""
