"""One function of IR beside another."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from harness.ir.values import Block, Function, Inst
from harness.verify.compare.differences import MOVED
from harness.verify.compare.explain import first_poison
from harness.verify.compare.refinement import Comparison
from harness.verify.interpreter.allocation import pair_anew, paired_sites
from harness.verify.interpreter.entry import interpret
from harness.verify.interpreter.state import Platform, State
from harness.verify.judge import Judge
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import functions_among, reachable
from harness.verify.langref.vocabulary import passing
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, Mask
from harness.verify.model.behaviour import Behaviour, Differs
from harness.verify.model.chooser import Chooser
from harness.verify.model.inputs import Draw, Inputs, Sample
from harness.verify.model.paths import Coverage
from harness.verify.model.places import Places
from harness.verify.model.world import Globals, World
from harness.verify.runs import Pair
from harness.verify.targets.ir import promises
from harness.verify.verdicts import Judgement, NotChecked, Reason

Platforms = Callable[[Environment, World], Platform]


_PAIRINGS = 8  # of allocations, that we try


def judged(case: IRCase, judge: Judge) -> Judgement:
    """Which of the output's allocations stands for which of the source's, only runs can show."""
    for _ in range(_PAIRINGS):
        case.has_paired_anew = False
        if (judgement := judge.case(case)).reason is not Reason.UNEXPLAINED:
            break
        if not case.has_paired_anew:
            break
    return judgement


class IRCase:
    draws: Sequence[Draw] = (Draw.POISON, Draw.UNDEF)

    def __init__(
        self, source: Environment, output: Environment, platform: Platforms, plan: Globals
    ) -> None:
        self.source, self._output, self._platform, self._plan = source, output, platform, plan
        self._reached = [
            functions_among(side.module, reachable(side.module, [side.function.name]))
            for side in (source, output)
        ]
        self.functions: Sequence[Function] = [*self._reached[0], *self._reached[1]]
        self._sites = paired_sites(source.function, output.function)
        self._next_sites = dict(self._sites)
        self.has_paired_anew = False
        self._last_run: State | None = None  # of the output
        self._coverage = Coverage()  # of the output
        self.pair: Pair | None = Pair(output, plan.keys, self._reached[1], self._coverage)
        self._abandoned: list[tuple[World, Mask]] = []  # by the source, and not yet by the output
        self._entered: set[Block] = set()  # by the output, on those

    def check_interface(self) -> None:
        source, target = self.source, self._output
        self._sites = dict(self._next_sites)
        before, after = source.signature, target.signature
        shapes = [
            [scalars.scalar_types(t) for t in (each.result, *(t for t, _ in each.parameters))]
            for each in (before, after)
        ]
        if shapes[0] != shapes[1] or before.is_variadic != after.is_variadic:
            raise NotChecked("its signature has changed", reason=Reason.UNEXPLAINED)
        if source.module.layout.text != target.module.layout.text:
            raise NotChecked("its data layout has changed", reason=Reason.UNEXPLAINED)
        places = [("it", before.keywords, after.keywords)]
        pairs = enumerate(zip(before.parameters, after.parameters), 1)
        places += [(f"its argument {n}", old, new) for n, ((_, old), (_, new)) in pairs]
        for place, old, new in places:
            if passing(old) != passing(new):
                was, now = (" ".join(passing(each)) or "plain" for each in (old, new))
                raise Differs(f"{place} was {was} and is now {now}, which its callers do not know")

    def world(self, sample: Sample) -> World:
        inputs = Inputs(self.functions, sample)
        world = World(inputs, Places(inputs), [self.source, self._output], self._plan)
        instructions = [inst for function in self.functions for inst in function]
        world.has_tags = any("!tbaa" in inst.metadata for inst in instructions)
        world.has_orderings = any(inst.ordering for inst in instructions)
        for side, functions in enumerate(self._reached):
            world.place_globals(functions, side)
        return world

    def live(self, world: World) -> Mask:
        return np.ones(world.count, bool)

    def run_source(self, world: World, chooser: Chooser, inputs: Mask) -> State:
        chooser.hints = partial(_hints, self._last_run)
        state = self._state(self.source, world, chooser)
        state.active = inputs
        interpret(state)
        return state

    def run_output(self, world: World, source: Behaviour, inputs: Mask) -> Comparison:
        if (comparison := Comparison(source, inputs)).judged.any():
            self._last_run = self._state(self._output, world, Chooser(world.inputs), comparison)
            output = interpret(self._last_run)
            self._coverage.add(output.paths, comparison.judged, np.zeros_like(inputs))
            if MOVED in comparison.unsure and not self.has_paired_anew:
                sides, first = (source.objects, output.objects), comparison.unsure[MOVED].argmax()
                self.has_paired_anew = pair_anew(self._next_sites, *sides, int(first))
        if (left := inputs & (source.abandoned | source.paths.cut_short)).any():
            self._abandoned.append((world, left))
        return comparison

    def explain(self, fault: Differs) -> Sequence[str]:
        return first_poison(self._last_run.frame.values, fault) if self._last_run else ()

    def gaps(self) -> Iterator[str]:
        """The output may have a path of its own for just those inputs, so it runs on them alone."""
        blocks = [block for function in self._reached[1] for block in function.blocks]
        unfollowed = [block for block in blocks if not self._coverage.has_followed(block)]
        while unfollowed and self._abandoned:
            world, inputs = self._abandoned.pop()
            state = self._state(self._output, world, Chooser(world.inputs))
            state.active = inputs
            self._entered |= {block for _, block in interpret(state).paths.taken}
        return (block.end.next.text for block in unfollowed if block in self._entered)

    def conclude(self, has_left_inputs: bool) -> None:
        promises.check(self.source, self._output, self._reached, has_left_inputs)

    def _state(
        self, side: Environment, world: World, chooser: Chooser, against: Comparison | None = None
    ) -> State:
        state = State(side, world, self._platform(self.source, world), chooser, against)
        state.heap.sites = self._sites
        return state


def _hints(output: State | None, freeze: Inst, element: int) -> list[Bits]:
    """What the source should choose is likely to be among the output's values."""
    names = freeze.name, getattr(freeze.operands[0], "name", "")
    found = [
        (getattr(value, "name", None) not in names, -number, elements[element].first)
        for number, (value, elements) in enumerate(output.frame.values.items() if output else ())
        if value.type is freeze.type and len(elements[element].marks) == output.count  # type: ignore[union-attr]
    ]
    return [bits for *_, bits in sorted(found, key=lambda each: each[:2])]
