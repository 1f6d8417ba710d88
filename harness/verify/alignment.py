"""Finds the IR's ordered events among a listing's instructions.

Assembly does not say which accesses are volatile, one access may be split into several, and a
store through `undef` may go anywhere. So this searches for an assignment under which all is well.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from harness.verify.differences import of_events
from harness.verify.model import scalars
from harness.verify.model.behaviour import NEVER, Behaviour, Differs, Event, NotChecked, Seen
from harness.verify.model.memory import Memory
from harness.verify.refinement import Comparison

_SPARE_STEPS = 5000


class _Search(NamedTuple):
    instruction: int = 0  # how many of the output's events we have passed
    event: int = 0  # and how many of the IR's we have found
    parts: tuple[tuple[int, int], ...] = ()  # of the next one: an instruction and its offset
    free_from: int = 0  # the position by which the last volatile access has finished
    addressless: frozenset[int] = frozenset()  # the stores that stand for one through `undef`


def compare_with_assembly(
    comparison: Comparison, results: list[Seen], trace: list[Event], returns: bool
) -> None:
    """If the function `returns`, its caller may go on to a volatile access of its own."""
    source = comparison.source
    comparison.results(results, comparison.judged)
    if not all(event.active[comparison.judged].all() for event in source.trace):
        raise NotChecked("cannot follow a volatile access or call that only some inputs make")
    _Aligner(comparison, source, trace, returns).search()


class _Aligner:
    def __init__(
        self, comparison: Comparison, source: Behaviour, machine: list[Event], returns: bool
    ) -> None:
        self.comparison = comparison
        self.source = source
        self.machine = machine
        self.returns = returns
        volatile = {event.text for event in source.trace}
        self.has_plain_stores = any(w.text not in volatile for w in source.end.memory.writes)
        # The most telling failure is the furthest one, and one with values rather than without.
        self.fault: tuple[tuple[int, bool], Differs] = ((-1, False), Differs(""))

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
        raise self.fault[1]

    def _steps(self, state: _Search) -> Iterator[_Search]:
        """The next instruction as a part of the next event, and then as none."""
        actual = self.machine[state.instruction]
        passed = state._replace(instruction=state.instruction + 1)
        expected = self._next_event(state)
        if expected and expected.kind == actual.kind:
            for offset in self._offsets(expected, actual, state):
                try:
                    yield self._with_part(passed, expected, (state.instruction, offset))
                except Differs as fault:
                    self._note(state, fault)
        if actual.kind == "load" or (actual.kind == "store" and self.has_plain_stores):
            yield passed
        else:
            instead = f" in place of '{expected.text}'" if expected else ", but not in the IR"
            self._note(state, Differs(f"'{actual.text}' happens{instead}"))

    def _next_event(self, state: _Search) -> Event | None:
        return next(iter(self.source.trace[state.event : state.event + 1]), None)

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
            raise Differs(
                f"'{actual.text}' starts before an s_waitcnt for the last volatile access"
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
        comparison = self.comparison
        comparison.note(of_events(expected, whole, comparison.judged, comparison.places))
        if expected.size:
            state = state._replace(free_from=max(access.awaited for access, _ in accesses))
        return state._replace(event=state.event + 1, parts=())

    def _is_solution(self, state: _Search) -> bool:
        try:
            if expected := self._next_event(state):
                raise Differs(f"'{expected.text}' does not happen")
            if self.returns and state.free_from == NEVER:
                raise Differs("it returns before an s_waitcnt for its last volatile access")
            memory = Memory(self.source.end.memory.unknown)
            for index, event in enumerate(self.machine):
                if event.kind == "store" and index not in state.addressless:
                    assert event.address is not None
                    for seen, offset in zip(event.values, event.offsets):
                        memory.write(event.text, event.address + offset, seen, event.active)
            self.comparison.memories(replace(self.source.end, memory=memory))
        except Differs as fault:
            self._note(state, fault)
            return False
        return True

    def _note(self, state: _Search, fault: Differs) -> None:
        rank = state.event, fault.expected is not None or "s_waitcnt" in fault.what
        if rank > self.fault[0]:
            self.fault = rank, fault
