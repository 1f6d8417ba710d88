"""Finds the IR's ordered events among a listing's instructions.

Assembly does not say which accesses are volatile, one access may be split into several, and a
store through `undef` may go anywhere. So this searches for an assignment under which all is well.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from harness.verify.compare.differences import Difference, of_events
from harness.verify.compare.refinement import Comparison
from harness.verify.model import scalars
from harness.verify.model.behaviour import NEVER, Behaviour, Event
from harness.verify.targets.amdgpu.spaces import Spaces, is_own
from harness.verify.verdicts import NotChecked, Reason

_SPARE_STEPS, _MAX_WORK = 5000, 40_000


class _Mismatch(Exception):
    def __init__(self, difference: Difference, is_telling: bool = False) -> None:
        self.difference = difference
        self.is_telling = is_telling or difference.expected is not None


class _Search(NamedTuple):
    instruction: int = 0  # how many of the output's events we have passed
    event: int = 0  # and how many of the IR's we have found
    parts: tuple[tuple[int, int], ...] = ()  # of the next one: an instruction and its offset
    free_from: int = 0  # the position by which the last volatile access has finished
    addressless: frozenset[int] = frozenset()  # the stores that stand for one through `undef`


def expected_events(source: Behaviour) -> tuple[list[Event], dict[Event, Event]]:
    """Those that we can only tell from other instructions once the run is over.

    Calls and requests are matched during the run. Those that keep their turn have marks here.
    """
    in_turn = [
        each
        for each in source.trace
        if each.is_ordered or (each.request and each.is_needed and "export" not in each.kind)
    ]
    if all(each.is_ordered and (each.callee or each.request) for each in in_turn):
        return [], {}
    marks = {
        each: Event(f"turn {number}", each.text, each.active)
        for number, each in enumerate(in_turn)
        if each.callee or each.request
    }
    return [marks.get(each, each) for each in in_turn], marks


def align_events(
    comparison: Comparison, expected: list[Event], spaces: Spaces, returns: bool
) -> None:
    """Compares memory, and pairs the machine's events with the expected ones.

    If the function `returns`, its caller may make a volatile access.
    """
    machine = spaces.wave.events
    if not spaces.has_wild_accesses:
        comparison.memories(replace(comparison.source.end, memory=spaces.memory))
    if not (expected or machine):
        return
    # Inputs that take the same path are searched together, and fail together. So those on which
    # the source might have chosen another address are kept apart from those that prove a fault.
    marks = [comparison.source.is_open, *(event.active for event in (*expected, *machine))]
    taken = np.packbits(marks, axis=0)
    paths, left = [], comparison.judged
    while left.any():
        paths.append(left & (taken == taken[:, [left.argmax()]]).all(0))
        left = left & ~paths[-1]
        if len(paths) * (len(expected) + len(machine)) > _MAX_WORK:
            raise NotChecked(
                "its volatile accesses lie on too many paths to follow", reason=Reason.TOO_LARGE
            )
    done = np.zeros_like(left)
    for inputs in paths:
        comparison.judged, row = inputs, int(inputs.argmax())
        on_path = (
            [event for event in events if event.active[row]] for events in (expected, machine)
        )
        _Aligner(comparison, next(on_path), next(on_path), spaces, returns).search()
        done |= comparison.judged
    comparison.judged = done


class _Aligner:
    def __init__(
        self,
        comparison: Comparison,
        expected: list[Event],
        machine: list[Event],
        spaces: Spaces,
        returns: bool,
    ) -> None:
        self.comparison = comparison
        self.row = int(comparison.judged.argmax())
        self.expected = [self._unplaced(event) for event in expected]
        self.machine = machine
        self.spaces = spaces
        self.returns = returns
        volatile = {event.text for event in expected}
        writes = comparison.source.end.memory.writes
        self.has_plain_stores = any(write.text not in volatile for write in writes)
        # The most telling failure is the furthest one, and one with values rather than without.
        self.fault: tuple[tuple[int, bool], Difference] = ((-1, False), self._fault("").difference)

    def _unplaced(self, event: Event) -> Event:
        """The compiler puts an alloca where it likes."""
        is_local = (
            event.address is not None and self.comparison.places.is_local(event.address)[self.row]
        )
        return replace(event, address=None) if is_local else event

    def search(self) -> None:
        stack, tried = [_Search()], set()
        while stack:
            if (state := stack.pop()) in tried:
                continue
            tried.add(state)
            if len(tried) > _SPARE_STEPS + len(self.machine):
                raise NotChecked("cannot tell which instructions make which volatile accesses")
            if state.instruction < len(self.machine):
                stack += reversed(list(self._steps(state)))
            elif self._is_solution(state):
                return
        self.comparison.note([self.fault[1]])

    def _steps(self, state: _Search) -> Iterator[_Search]:
        """The next instruction as a part of the next event, and then as none."""
        actual = self.machine[state.instruction]
        passed = state._replace(instruction=state.instruction + 1)
        expected = self._next_event(state)
        if expected and expected.kind == actual.kind:
            for offset in self._offsets(expected, actual, state):
                try:
                    yield self._with_part(passed, expected, (state.instruction, offset))
                except _Mismatch as fault:
                    self._note(state, fault)
        is_spill = actual.address is not None and is_own(actual.address)[self.row]
        is_pacing = actual.kind.startswith("s_")
        if (
            actual.kind == "load"
            or is_spill
            or is_pacing
            or (actual.size and self.has_plain_stores)
        ):
            yield passed
        else:
            instead = f" in place of '{expected.text}'" if expected else ", but not in the IR"
            self._note(state, self._fault(f"'{actual.text}' happens{instead}"))

    def _next_event(self, state: _Search) -> Event | None:
        return next(iter(self.expected[state.event : state.event + 1]), None)

    def _missing(self, expected: Event, parts: tuple[tuple[int, int], ...]) -> list[int]:
        """The offsets of the bytes that no part has moved yet."""
        moved = {offset + n for index, offset in parts for n in range(self.machine[index].size)}
        places = zip(expected.offsets, expected.values)
        held = (at + n for at, seen in places for n in range(scalars.size(seen.type)))
        return [offset for offset in held if offset not in moved]

    def _offsets(self, expected: Event, actual: Event, state: _Search) -> list[int]:
        """Where in the IR's access this instruction might lie."""
        if not expected.size:
            return [0]
        missing = self._missing(expected, state.parts)
        if expected.address is None:
            offsets = list(dict.fromkeys((missing[0], missing[-1] + 1 - actual.size)))
        else:
            assert actual.address is not None
            distances = (actual.address - expected.address).view(np.int64)[self.comparison.judged]
            offsets = [int(distances[0])] if (distances == distances[0]).all() else []
        # A load may be wider than the IR's, a store not.
        fits = any if actual.kind == "load" else all
        return [at for at in offsets if fits(at + n in missing for n in range(actual.size))]

    def _with_part(self, state: _Search, expected: Event, part: tuple[int, int]) -> _Search:
        parts, actual = (*state.parts, part), self.machine[part[0]]
        if expected.size and actual.issued < state.free_from:
            raise self._fault(
                f"'{actual.text}' starts before a wait for the last volatile access",
                is_telling=True,
            )
        if actual.lacks and expected.address is not None:
            raise self._fault(
                f"'{actual.text}' is volatile, and needs '{actual.lacks}'", is_telling=True
            )
        if expected.address is None and actual.kind == "store":
            state = state._replace(addressless=state.addressless | {part[0]})
        if self._missing(expected, parts):
            return state._replace(parts=parts)
        accesses = [(self.machine[index], offset) for index, offset in parts]
        whole = replace(
            actual,
            address=None,
            size=expected.size,
            values=[seen for access, _ in accesses for seen in access.values],
            offsets=[start + offset for access, start in accesses for offset in access.offsets],
        )
        for found in of_events(expected, whole, self.comparison.judged, self.comparison.places):
            raise _Mismatch(found)
        if expected.size:
            state = state._replace(free_from=max(self._awaited(access) for access, _ in accesses))
        return state._replace(event=state.event + 1, parts=())

    def _awaited(self, access: Event) -> int:
        return int(np.broadcast_to(access.awaited, len(access.active))[self.row])

    def _is_solution(self, state: _Search) -> bool:
        if expected := self._next_event(state):
            self._note(state, self._fault(f"'{expected.text}' does not happen"))
        elif self.returns and state.free_from == NEVER:
            self._note(
                state,
                self._fault(
                    "it returns before a wait for its last volatile access", is_telling=True
                ),
            )
        elif found := next(self._memory_differences(state), None):
            self._note(state, _Mismatch(found))
        else:
            return True
        return False

    def _memory_differences(self, state: _Search) -> Iterator[Difference]:
        """Without the stores that stand for one through `undef`, wherever they went."""
        if self.spaces.has_wild_accesses:
            kept = (each for n, each in enumerate(self.machine) if n not in state.addressless)
            memory = self.spaces.replayed([each for each in kept if each.kind == "store"])
            yield from self.comparison.of_memories(
                replace(self.comparison.source.end, memory=memory)
            )

    def _fault(self, what: str, is_telling: bool = False) -> _Mismatch:
        return _Mismatch(Difference(self.comparison.judged, what), is_telling)

    def _note(self, state: _Search, fault: _Mismatch) -> None:
        found = fault.difference
        rank = state.event, fault.is_telling
        if rank > self.fault[0]:
            self.fault = rank, found
