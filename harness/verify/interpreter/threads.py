"""What other threads see of atomic accesses and fences, and what they do between them.

Each such operation is an event, which the output must repeat at least as strongly. At a release,
others may read what was written before it. At an acquire, they may have written whatever would
be no race. A plain access may sink below an acquire and rise above a release, but not the reverse.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from harness.ir.values import Value
from harness.verify.compare import atomics
from harness.verify.interpreter.state import State
from harness.verify.interpreter.visibility import (
    check_published,
    find_escapes,
    is_shared,
    open_to_writes,
)
from harness.verify.langref import rights
from harness.verify.langref.orderings import Ordering
from harness.verify.model.arrays import Bits, Mask, filled, scramble
from harness.verify.model.behaviour import Event, Sync, View
from harness.verify.model.choices import Choices, Seen
from harness.verify.model.memory import Write
from harness.verify.model.objects import OTHER_ADDRESS, PROBED, Reach
from harness.verify.model.timeline import Access, ForeignWrite


def plain_access(state: State, pointer: Choices, size: Bits | int, writes: bool) -> Mask:
    """Gives the inputs for which the output reads too early or too late, and so gets poison."""
    inst, timeline = state.frame.inst, state.observer.behaviour.timeline
    if Ordering.of(inst.ordering).is_ordered or "!invariant.load" in inst.metadata:
        return state.nobody
    if not (inputs := is_shared(state, pointer)).any():
        return inputs
    access = Access(pointer.bits, pointer.bits + size, inputs, writes, bool(inst.ordering))
    if not (comparison := state.observer.comparison):
        timeline.add(access)
        return state.nobody
    moved, torn = comparison.source.timeline.misplaced(access, timeline.acquired, timeline.released)
    if not writes:
        return moved | torn
    torn |= ~moved & comparison.source.timeline.is_only_ordered(access)
    comparison.complain(moved, f"'{inst.text}' has crossed an acquire or a release that it may not")
    comparison.complain(torn, f"'{inst.text}' writes what the input writes in one atomic access")
    return state.nobody


class Atomic:
    """One atomic access or fence, from just before it touches memory."""

    def __init__(
        self, state: State, pointer: Value | None = None, address: Bits | None = None, size: int = 0
    ) -> None:
        self._state, self._address, self._size = state, address, size
        self._inputs, self._changes = state.nobody, list[ForeignWrite]()
        self.is_extra = state.nobody  # as a load of the output, it stands for none of the source's
        inst = state.frame.inst
        if state.world.inputs.is_for_code or not Ordering.of(inst.ordering).is_ordered:
            return
        find_escapes(state)
        self._inputs = state.active
        if pointer:
            self._inputs = is_shared(state, state[pointer][0], even_if_restricted=True)
        if comparison := state.observer.comparison:
            self.is_extra = self._inputs
            for event, inputs in comparison.upcoming(self._inputs):
                self.is_extra = self.is_extra & ~(inputs & (event.kind == atomics.LOAD))
                for change in event.sync.before if event.sync else ():
                    _apply(state, change, inputs)
        elif pointer and address is not None:
            own = Reach(
                state.world.places, state.nobody, [(address, address + size, ~state.nobody)]
            )
            inputs = is_shared(state, state[pointer][0]) & (self._noise("races") % 2 == 0)
            restricted = (each for each in state.heap.objects.private.items() if not each[0].is_new)
            own.holes = [(each.low, each.high, is_private) for each, is_private in restricted]
            self._changes = self._by_others(own, inputs, "before")

    def done(
        self, kind: str, stored: Callable[[], list[Seen]] = list, failed: bool = False
    ) -> None:
        state, inst = self._state, self._state.frame.inst
        if not (inputs := self._inputs & state.active).any():
            return
        ordering, timeline = Ordering.of(inst.ordering, failed), state.observer.behaviour.timeline
        if (ordering.acquires or ordering.releases) and ordering.scope != "singlethread":
            state.needs(rights.SYNCHRONIZE, inputs)
        if self._address is None:
            state.needs(rights.ACCESS, inputs)
        shared = state.heap.objects.reach(inputs, inputs)
        if ordering.releases:
            check_published(state, shared, rights.KEEP)
        view = View(state.heap.memory.snapshot(), shared, [])
        sync = Sync(ordering, view, timeline.acquired, timeline.released, timeline.is_quiet)
        values = stored()
        offsets = [n * self._size // len(values) for n in range(len(values))]
        event = Event(kind, inst.text, inputs, values, None, self._address, offsets, self._size)
        event.sync = replace(sync, before=self._changes)
        if comparison := state.observer.comparison:
            for expected, own in atomics.match(comparison, event):
                timeline.pass_(expected.ordering, own)
                for change in expected.after:
                    _apply(state, change, own)
            state.active = state.active & comparison.judged
        else:
            if self._address is not None and kind != atomics.LOAD:
                timeline.add_ordered_write(self._address, self._size, inputs)
            if ordering.acquires:
                event.sync.after = self._by_others(open_to_writes(state, shared), inputs, "after")
            timeline.pass_(ordering, inputs)
        state.observer.behaviour.trace.append(event)

    def _by_others(self, reach: Reach, inputs: Mask, when: str) -> list[ForeignWrite]:
        """Half of the inputs run undisturbed. A write to what we use meanwhile would be a race."""
        state = self._state
        if not (inputs := inputs & (state.world.inputs.noise("disturbed") % 2 == 0)).any():
            return []
        reach = replace(reach, holes=[*reach.holes, *state.observer.behaviour.timeline.in_use])
        key = scramble(filled(1, len(state.observer.behaviour.trace)), when)
        _apply(state, change := ForeignWrite(reach, inputs, int(key[0])), inputs)
        return [change]

    def _noise(self, purpose: str) -> Bits:
        return self._state.world.inputs.noise(purpose, len(self._state.observer.behaviour.trace))


def _apply(state: State, change: ForeignWrite, inputs: Mask) -> None:
    if (inputs := inputs & change.inputs).any():
        state.heap.memory.forget(change.reach, inputs, change.key)
        # So that a call which only reads is not taken for one on the other side of this.
        probe = filled(state.count, OTHER_ADDRESS)
        state.heap.memory.note(
            Write(state.frame.inst.text, probe, PROBED, inputs, None, False, True)
        )
