"""One script: the code runs on some inputs, and each stub does what the source's callee did."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from harness.ir.layout import align_up
from harness.verify.langref.environment import Environment
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, filled
from harness.verify.model.behaviour import Behaviour, Event
from harness.verify.model.places import Kind
from harness.verify.model.world import World
from harness.verify.targets.cpu import calling
from harness.verify.targets.cpu.building import STUB_SIZE
from harness.verify.targets.cpu.conventions import Convention, Frame
from harness.verify.targets.cpu.memory import ProcessMemory
from harness.verify.targets.cpu.memory_map import NOISE, PAGE
from harness.verify.targets.cpu.platform import TRAPS, NotedAccess
from harness.verify.targets.cpu.program import Program
from harness.verify.targets.cpu.script import Room, Status
from harness.verify.targets.cpu.shapes import Shape
from harness.verify.targets.cpu.spreads import MOST_INPUTS, Spread

_CALLER_FRAME = 512  # bytes above the arguments, in which we look for a stray store
_GARBLED_STACK = 8 * PAGE  # what earlier functions have left there might pass for this one's
_NO_STUB = 1


class Stop(NamedTuple):
    """Where some inputs are to come next, and what they have there."""

    event: Event | None  # None for the return
    inputs: Numbers
    exit: Bits
    convention: Convention | None  # None for a trap
    rooms: Sequence[Room]
    tracked: Spread
    bytes: Room

    @property
    def frame(self) -> Frame:
        return [room.words for room in self.rooms]


@dataclass
class Trace:
    """It holds until the next script."""

    entered: Frame  # with a row for each of the inputs that run
    inputs: Numbers
    status: Status
    stops: list[Stop] = field(default_factory=list)


def calls_of(source: Behaviour) -> list[Event]:
    """Without those that nobody needs."""
    found = (event for event in source.trace if event.callee)
    return [e for e in found if e.callee and (e.callee.is_needed.any() or e.callee.site.inst.users)]


def planted_stubs(world: World, source: Behaviour) -> list[NotedAccess]:
    """At the addresses that it calls and that no function has."""
    functions = [each.low[0] for each in world.globals.values() if each.kind is Kind.NONE]
    calls = (e for e in calls_of(source) if e.callee and e.callee.site.pointer)
    pointers = ((event.values[0].value.first, event.active) for event in calls)
    return [NotedAccess(at, STUB_SIZE, own & ~np.isin(at, functions)) for at, own in pointers]


class Run:
    def __init__(
        self,
        program: Program,
        environment: Environment,
        world: World,
        source: Behaviour,
        inputs: Mask,
        shift: int,
    ) -> None:
        """The stack starts higher by `shift`."""
        self._shift = shift
        self._program, self._environment, self._world = program, environment, world
        self._source, self._inputs = source, inputs

    def carry_out(self, accesses: Sequence[NotedAccess]) -> Trace:
        program, source, inputs = self._program, self._source, np.flatnonzero(self._inputs)
        # To find a convention out takes scripts too, so that comes first.
        own = program.convention(Shape.of_function(self._environment))
        calls = [
            (e, self._convention_of(e)) for e in calls_of(source) if (e.active & self._inputs).any()
        ]
        planted = planted_stubs(self._world, source)
        self._memory = ProcessMemory(program, self._world, source, accesses, planted, self._inputs)
        self._script = script = program.emulator.script(self._memory.turns)
        machine = program.machine
        bottom = calling.entry_sp(machine, own, self._shift)
        above, buffers = bottom + own.stack_size + own.slack, calling.buffer_addresses(machine, own)
        guards = [align_up(at + each.size, 8) for at, each in zip(buffers, own.buffers)]
        script.garble_once(range(bottom - _GARBLED_STACK, max([above, *guards]) + PAGE))
        script.mark(inputs)
        self._memory.set_up(script)
        script.garble(inputs, bottom - calling.CALLEE_FRAME, calling.CALLEE_FRAME)
        trace = Trace(self._enter(own, inputs), inputs, script.status)
        trace.stops += [self._call(event, convention) for event, convention in calls]
        trace.stops.append(self._return(own))
        script.mark(inputs)
        self._memory.clean_up(script, inputs)
        script.check(inputs, above, NOISE + above % PAGE, _CALLER_FRAME)
        script.check(script.after, above, NOISE + above % PAGE, PAGE)
        for guard in guards:
            script.check(inputs, guard, NOISE + guard % PAGE, calling.GUARD)
        program.emulator.carry_out(script)
        return trace

    def _convention_of(self, call: Event) -> Convention | None:
        assert call.callee
        if (site := call.callee.site).callee in TRAPS:
            return None
        return self._program.convention(Shape.of_call(site, self._environment))

    def _garbage(self, convention: Convention, inputs: Numbers, purpose: int) -> Frame:
        """An input gets the same in every run, so that the source can choose to suit it."""
        seed, rows = [int(self._world.inputs.noise("garbage")[0]), purpose], inputs % MOST_INPUTS
        count = min(self._world.count, MOST_INPUTS)
        frame = calling.garbage(
            self._program.machine, convention, np.random.default_rng(seed), count
        )
        return frame if len(rows) == count else [area[rows] for area in frame]

    def _enter(self, convention: Convention, inputs: Numbers) -> Frame:
        program, function = self._program, self._environment.function
        frame = self._garbage(convention, inputs, 0)
        for number, places in enumerate(convention.arguments):
            values = [each.first[inputs] for each in self._world.argument(function, number)]
            if "byval" in self._environment.signature.parameters[number][1] and places:
                addresses = values[0][:, None] + np.arange(len(places), dtype=WORD)
                copied = Spread(np.repeat(inputs, len(places)), addresses.ravel())
                values = list(
                    copied.in_memory(self._source.end.memory.blank())
                    .first.reshape(addresses.shape)
                    .T
                )
            for place, bits in zip(places, values):
                place.put(frame, bits)
        calling.enter(
            self._script,
            inputs,
            convention,
            frame,
            program.entry_of(function.name),
            program.back,
            self._shift,
        )
        return frame

    def _call(self, event: Event, convention: Convention | None) -> Stop:
        callee = event.callee
        assert callee
        script, active = self._script, event.active & self._inputs
        inputs = np.flatnonzero(active)
        exit_ = event.values[0].value.first[inputs] if convention else filled(len(inputs), _NO_STUB)
        rooms = [script.run(inputs, exit_)]
        if convention:
            rooms = calling.read_arguments(script, inputs, convention, rooms[0])
        tracked = self._memory.tracked.where(active[self._memory.tracked.inputs])
        visible = tracked.where(callee.before.reach.covers(tracked.inputs, tracked.addresses))
        stop = Stop(event, inputs, exit_, convention, rooms, visible, visible.read(script))
        if convention:
            after, is_written = callee.before.memory.snapshot(), np.zeros(len(tracked), bool)
            for reach, writers, key in callee.writes:
                after.forget(reach, writers, key)
                is_written |= writers[tracked.inputs] & reach.covers(
                    tracked.inputs, tracked.addresses
                )
            tracked.where(is_written).write(script, after)
            frame = self._garbage(convention, inputs, 1 + self._source.trace.index(event))
            for place, value in zip(convention.results, callee.results):
                place.put(frame, value.first[inputs])
            calling.answer(script, inputs, convention, frame, rooms)
        return stop

    def _return(self, convention: Convention) -> Stop:
        script, active = self._script, self._source.returned & self._inputs
        inputs = np.flatnonzero(active)
        exit_ = filled(len(inputs), self._program.back)
        rooms = [script.run(inputs, exit_), script.room(len(inputs), 0)]
        addresses = calling.buffer_addresses(script.machine, convention)
        rooms += [
            script.read(inputs, at, each.size) for at, each in zip(addresses, convention.buffers)
        ]
        tracked = self._memory.tracked
        visible = tracked.where(
            active[tracked.inputs]
            & self._source.end.reach.covers(tracked.inputs, tracked.addresses)
        )
        return Stop(None, inputs, exit_, convention, rooms, visible, visible.read(script))
