"""Follows a run of the output, and holds it to a run of the source that has finished."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from harness.verify.compare import differences
from harness.verify.compare.differences import CHOICE, Difference, Differences
from harness.verify.langref import rights
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour, Differs, Event, View
from harness.verify.model.choices import POISON, Seen
from harness.verify.model.memory import Write
from harness.verify.model.objects import Reach
from harness.verify.model.places import Places
from harness.verify.verdicts import NotChecked, Reason, Why, unexplained

PLACEMENT = Why(Reason.NO_EVIDENCE, "the course of the output depends on where its objects lie")
_LAST_WRITES = 200  # enough to tell whether there is evidence

Matches = list[tuple[Event, Mask]]


@dataclass
class Evidence:
    """Whether there was anything to get wrong, over all the inputs."""

    has_values: bool = False
    has_defined_value: bool = False
    is_followed: dict[str, bool] = field(default_factory=dict)  # by the name of a value

    def add(self, source: Behaviour) -> None:
        everyone = np.arange(len(source.judged))
        visible = [
            (w.seen, w.active & source.end.reach.covers(everyone, w.address))
            for w in source.end.memory.writes[-_LAST_WRITES:]
            if w.seen
        ]
        passed = [(seen, event.active) for event in source.trace for seen in event.values]
        results = [(seen, source.returned) for seen in source.results]
        for seen, inputs in (*results, *visible, *passed[-_LAST_WRITES:]):
            inputs = inputs & source.judged
            self.has_values |= bool(inputs.any())
            if (is_defined := inputs & ~seen.value.has(POISON)).any():
                self.has_defined_value = True
                is_followed = not differences.is_lost(seen)[is_defined].all()
                self.is_followed[seen.name] = is_followed or self.is_followed.get(seen.name, False)
        # That an event happens is something to get wrong, if nothing else is.
        self.has_defined_value |= any((e.active & source.judged).any() for e in source.trace)

    def conclude(self) -> None:
        for name, is_followed in self.is_followed.items():
            if not is_followed:
                raise NotChecked(
                    f"the IR allows {name} too many values to list", reason=Reason.TOO_LARGE
                )
        if self.has_values and not self.has_defined_value:
            cause = "all that the IR computes is poison, on every input"
            raise NotChecked(cause, reason=Reason.NO_EVIDENCE)


class Comparison:
    """Raises `Differs` at the first certain fault, and remembers the inputs that may show one."""

    def __init__(self, source: Behaviour, inputs: Mask, left_out: Container[Event] = ()) -> None:
        """The events that are `left_out` are for somebody else to find."""
        trace = [event for event in source.trace if event not in left_out]
        self.source = source
        self.places: Places = source.objects.places
        self.judged = inputs & source.judged  # and not yet found wanting
        self.unsure: dict[Why, Mask] = {}
        self.doubts = dict(source.doubts)
        self.settled: dict[Write, Mask] = {}
        self._unmatched = {event: event.active.copy() for event in trace}
        # Each input has its own path, so its n-th event is another one from input to input.
        self._ordered = [event for event in trace if event.is_ordered]
        self._next = np.full((len(self._ordered) + 1, len(inputs)), len(self._ordered), np.int32)
        for number, event in reversed(list(enumerate(self._ordered))):
            self._next[number] = np.where(event.active, number, self._next[number + 1])
        self._position = self._next[0].copy()

    def note(self, found: Iterable[Difference]) -> None:
        for each in found:
            inputs = each.inputs & self.judged
            own = [(each.excuse, inputs)] if each.excuse else []
            for reason, is_excused in (*own, *self.doubts.items(), (CHOICE, self.source.is_open)):
                self.give_up(inputs & is_excused, reason)
            if (inputs := inputs & self.judged).any():
                raise Differs(each.what, int(inputs.argmax()), each.expected, each.actual)

    def complain(self, inputs: Mask, what: str, culprit: Seen | None = None) -> None:
        if inputs.any():
            self.note([Difference(inputs, what, actual=culprit)])

    def doubt(self, why: Why, inputs: Mask) -> None:
        if inputs.any():
            self.doubts[why] = inputs | self.doubts.get(why, False)

    def give_up(self, inputs: Mask, reason: Why) -> None:
        if (inputs := inputs & self.judged).any():
            self.unsure[reason] = inputs | self.unsure.get(reason, False)
            self.judged = self.judged & ~inputs

    def results(self, actual: Sequence[Seen], inputs: Mask) -> None:
        for pair in zip(self.source.results, actual):
            what = f"the {pair[0].name} is wrong"
            self.note(differences.of_values(what, *pair, inputs & self.judged, self.places))

    def match(self, actual: Event, may_be_new: bool = False) -> Matches:
        """The source's events that this one stands for."""
        if not actual.is_ordered:
            return self._match_anywhere(actual, may_be_new)
        self._pass_repeats(actual)
        found, left = [], actual.active
        for expected, inputs in self.upcoming(actual.active):
            self.note(of_calls(expected, actual, inputs, self.places, self.settled))
            self.advance(expected, inputs)
            found.append((expected, inputs & self.judged))
            left = left & ~inputs
        self.complain(left, f"'{actual.text}' happens, but not in the input")
        return [(event, inputs) for event, inputs in found if inputs.any()]

    def _pass_repeats(self, actual: Event) -> None:
        """The output may leave out a call that only does again what the last one did."""
        waiting = actual.active
        while waiting.any():
            upcoming, waiting = self.upcoming(waiting), waiting & False
            for event, inputs in upcoming:
                if event.callee and (spare := inputs & ~event.callee.is_needed).any():
                    for _, fits in fitting([(event, spare)], actual, self.places):
                        spare = spare & ~fits
                    self.advance(event, spare)
                    waiting = waiting | spare

    def upcoming(self, inputs: Mask) -> Matches:
        """The source's next event, for those of the inputs that have one."""
        numbers = np.unique(self._position[inputs]).tolist()
        ahead = (number for number in numbers if number < len(self._ordered))
        return [(self._ordered[n], inputs & (self._position == n)) for n in ahead]

    def advance(self, past: Event, inputs: Mask) -> None:
        self._position[inputs] = self._next[self._position[inputs] + 1, inputs]
        self._unmatched[past] &= ~inputs

    def _match_anywhere(self, actual: Event, may_be_new: bool) -> Matches:
        alike = [event for event in self.source.trace if event.kind == actual.kind]
        unused = [(event, self._unmatched[event]) for event in alike]
        found, left = [], actual.active & self.judged
        for event, inputs in fitting(
            [*unused, *((e, e.active) for e in alike)], actual, self.places
        ):
            self._unmatched[event] = self._unmatched[event] & ~inputs
            found.append((event, inputs))
            left = left & ~inputs
        if not may_be_new and left.any():
            # Any of them may be the one that it stands for, so all must differ for certain.
            faults = [d for e in alike for d in of_calls(e, actual, left & e.active, self.places)]
            self.note(sorted(faults, key=lambda fault: not fault.excuse))
            self.complain(left, f"'{actual.text}' happens, but not in the input")
        return found

    def expected_next(self, inputs: Mask) -> list[Event]:
        return [event for event, _ in self.upcoming(inputs & self.judged)]

    def all_happened(self) -> None:
        for event, inputs in self._unmatched.items():
            what = f"'{event.text}' does not happen"
            if (inputs := inputs & event.is_needed).any():
                self.note([Difference(inputs, what, excuse=_may_repeat(event))])

    def ends(self, target: Behaviour) -> None:
        source = self.source
        self.all_happened()
        self.complain(source.returned & ~target.returned, "it does not return")
        self.complain(source.unwound & ~target.unwound, "it does not unwind")
        self.results(target.results, source.returned)
        self.memories(target.end)
        for clause, inputs in source.caught.items():
            kept = target.caught.get(clause, np.False_) | target.caught.get("catch ptr null", False)
            is_lost = inputs & ~source.halted & ~kept
            self.give_up(is_lost, unexplained(f"cannot tell whether '{clause}' may go"))
        self.give_up(target.is_open, PLACEMENT)

    def memories(self, actual: View) -> None:
        self.note(self.of_memories(actual))

    def of_memories(self, actual: View) -> Differences:
        expected, inputs = self.source.end, self.judged & ~self.source.halted
        shared = Reach(self.places, expected.reach.outside, [], [*expected.reach.exceptions])
        for allocation in self.source.objects.writable:
            shared.leave_out(allocation, inputs)
        yield from differences.stray_writes(replace(expected, reach=shared), actual.memory, inputs)
        yield from differences.of_views(expected, actual, inputs, "", {**self.settled})


class Rehearsal(Comparison):
    """Lets the output run on some inputs, just to see where it goes."""

    def __init__(self, source: Behaviour, inputs: Mask) -> None:
        super().__init__(source, inputs)
        self.judged = inputs

    def note(self, found: Iterable[Difference]) -> None:
        """Nothing is a fault."""


def lost(where: str) -> Why:
    """The source has ended on an input, and the output has not."""
    return unexplained(f"cannot follow the output where {where}")


def _may_repeat(event: Event) -> Why | None:
    reads = rights.READ | rights.READ_HIDDEN
    if not event.callee or "llvm." in event.kind or (event.callee.rights[0] & reads).any():
        return None
    repeats = unexplained("a call that only writes may repeat an earlier one")
    return repeats if event.is_ordered else None


def of_calls(
    expected: Event,
    actual: Event,
    inputs: Mask,
    places: Places,
    settled: dict[Write, Mask] | None = None,
) -> Differences:
    if not inputs.any():
        return
    for found in differences.of_events(expected, actual, inputs, places):
        yield found
        inputs = inputs & ~found.inputs
    if expected.callee and actual.callee and inputs.any():
        views = expected.callee.before, actual.callee.before
        yield from differences.of_views(*views, inputs, f"at '{actual.text}', ", settled)


def fitting(
    candidates: Iterable[tuple[Event, Mask]], actual: Event, places: Places, both_ways: bool = False
) -> Iterator[tuple[Event, Mask]]:
    """For each input, the first of the candidates that allows the call."""
    left = actual.active
    for event, inputs in candidates:
        inputs = inputs & left
        for pair in [(event, actual), (actual, event)] if both_ways else [(event, actual)]:
            for found in of_calls(*pair, inputs, places):
                inputs = inputs & ~found.inputs
        if inputs.any():
            yield event, inputs
            if not (left := left & ~inputs).any():
                return
