"""Holds a function's code for a CPU to its IR."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import numpy as np

from harness.ir.values import Function
from harness.verify.compare.refinement import Comparison
from harness.verify.interpreter import library
from harness.verify.interpreter.entry import interpret
from harness.verify.interpreter.state import State
from harness.verify.langref.environment import Environment
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour, Differs
from harness.verify.model.choices import Seen
from harness.verify.model.chooser import Chooser
from harness.verify.model.inputs import Draw, Sample
from harness.verify.model.world import World
from harness.verify.runs import Pair
from harness.verify.targets.cpu import limits
from harness.verify.targets.cpu.assembling import symbol_of
from harness.verify.targets.cpu.building import STUB_SIZE
from harness.verify.targets.cpu.emulator import Stopped
from harness.verify.targets.cpu.frames import Frames, Placing
from harness.verify.targets.cpu.inspection import Inspection
from harness.verify.targets.cpu.memory_map import PAGE
from harness.verify.targets.cpu.platform import CpuPlatform, can_be_mapped
from harness.verify.targets.cpu.program import Program
from harness.verify.targets.cpu.run import Run, calls_of, planted_stubs
from harness.verify.targets.cpu.spreads import MOST_INPUTS
from harness.verify.targets.cpu.world import CpuInputs, CpuPlaces, access_ends, world_of
from harness.verify.verdicts import NotChecked, Reason, Why

_MOST_EXHAUSTED = 1024  # more values are not all tried, unless as many inputs are asked for
_ESTIMATE = Why(Reason.UNMODELLED, "cannot tell how rough an estimate the output may use")


class CpuCode:
    pair: Pair | None = None
    draws: Sequence[Draw] = (Draw.CONCRETE, Draw.TAME)

    def __init__(self, program: Program, source: Environment, code: str, shift: int) -> None:
        """The stack starts higher by `shift`."""
        self._program, self.source, self._shift = program, source, shift
        self.functions: Sequence[Function] = [source.function]
        self._wishes: list[Seen] = []  # of the last run of the code
        row, self._code = program.machine.architecture, code
        self._doubts: list[Why] = []  # for which any mismatch may be no fault
        if re.search(row.estimate, code) and any(
            i.flags & {"afn", "arcp"} for i in source.function
        ):
            self._doubts.append(_ESTIMATE)
        if found := re.search(row.unreliable, code):
            self._doubts.append(Why(Reason.UNMODELLED, f"QEMU may run {found[0]} wrongly"))
        self._frames = Frames(program.machine, source)
        self._platform = CpuPlatform(program.machine, 0)  # of the last run of the source
        self._inspection: Inspection | None = None
        self._unseen = ""  # an event that no run of the code can show

    def check_interface(self) -> None:
        """The runs show whether it keeps to its convention."""

    def world(self, sample: Sample) -> World:
        most = min(sample.most, max(sample.count, _MOST_EXHAUSTED))
        inputs = CpuInputs(self.functions, sample._replace(most=most))
        ends = access_ends(self.source.function, self.source, inputs.offsets)
        places = CpuPlaces(inputs, self._program, dict(self._frames.moved), ends)
        world = world_of(inputs, places, self.source)
        world.place_globals(self.functions)
        self._wishes = []
        return world

    def live(self, world: World) -> Mask:
        return np.ones(world.count, bool)

    def run_source(self, world: World, chooser: Chooser, inputs: Mask) -> State:
        self._platform = CpuPlatform(self._program.machine, world.count)
        state = State(self.source, world, self._platform, chooser)
        state.active = inputs
        chooser.hints = lambda freeze, _: [
            each.value.first for each in self._wishes if each.type.bits == freeze.type.scalar.bits
        ]
        source = interpret(state)
        self._frames.check(source)
        self._abandon_odd_callees(world, source)
        return state

    def run_output(self, world: World, source: Behaviour, inputs: Mask) -> Comparison:
        comparison = Placing(source, inputs, self._frames)
        self._add_doubts(comparison)
        groups = np.arange(world.count) // MOST_INPUTS
        for group in np.unique(groups[comparison.judged]):
            share = comparison.judged & (groups == group)
            run = Run(self._program, self.source, world, source, share, self._shift)
            try:
                trace = run.carry_out(self._platform.accesses)
            except Stopped:
                raise NotChecked("QEMU has ended while it ran the code") from None
            self._inspection = Inspection(self._program, comparison, trace)
            self._inspection.finish()
        self._wishes = self._wishes or comparison.wishes
        return comparison

    def explain(self, fault: Differs) -> Sequence[str]:
        notes = list(self._inspection.notes) if self._inspection else []
        machine = self._program.machine
        if machine.vscale and re.search(machine.architecture.scalable, self._code):
            bits = 8 * machine.features.vector_bytes
            notes.append(f"with vectors of {bits} bits (vscale = {machine.vscale})")
        return notes

    def gaps(self) -> Iterable[str]:
        return ()

    def conclude(self, has_left_inputs: bool) -> None:
        limits.refuse_unseen(self.source.function)
        if self._unseen:
            raise NotChecked("a run cannot show all that '{}' does", self._unseen)

    def _add_doubts(self, comparison: Placing) -> None:
        """Where the compiler has a freedom that the script does not."""
        source, program = comparison.source, self._program
        for why in self._doubts:
            comparison.doubt(why, comparison.judged)
        for event in source.trace:
            self._unseen = self._unseen or ("" if event.callee else event.text)
            if event.size and event.address is None:
                why = Why(Reason.UNMODELLED, "cannot run '{}', which has no address", event.text)
                comparison.give_up(event.active, why)
            if event.callee and not event.callee.is_ordered:
                why = Why(Reason.UNMODELLED, "cannot follow '{}', which may move or go", event.text)
                for others in comparison.movable.values():  # it may take the place of another
                    comparison.doubt(why, event.active & others)
                comparison.movable[why] = event.active | comparison.movable.get(why, False)
        for event in calls_of(source):
            assert event.callee
            name = event.callee.site.callee
            if name and symbol_of(self.source.module, name) in program.helpers:
                raise NotChecked("cannot tell '{}' from a run-time helper", event.text)
            if library.is_of_c(name) and name not in program.own.file.symbols:
                why = Why(
                    Reason.UNMODELLED, "cannot model '{}', whose work it does itself", event.text
                )
                comparison.doubt(why, event.active)

    def _abandon_odd_callees(self, world: World, source: Behaviour) -> None:
        """A stub needs an address that an instruction can have, on a page without data."""
        for at, _, inputs in planted_stubs(world, source):
            is_odd = at % STUB_SIZE != 0
            is_odd |= ~can_be_mapped(self._program.machine, at, at + STUB_SIZE)
            for start, size, own in self._platform.accesses:
                is_odd |= (
                    own & (start // PAGE <= at // PAGE) & (at // PAGE <= (start + size) // PAGE)
                )
            if (inputs & is_odd & source.judged).any():
                source.obstacle = source.obstacle or "it calls an address at which no code can be"
                source.abandon(inputs & is_odd)
