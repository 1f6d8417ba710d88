"""Decides whether what the output did is among the things that the input allows."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from harness.ir.types import I64
from harness.verify.model import scalars
from harness.verify.model.arrays import Mask, Numbers, ones
from harness.verify.model.behaviour import Behaviour, Differs, Event, NotChecked, Seen
from harness.verify.model.choices import (
    BETWEEN,
    ORDER_MATTERS,
    POISON,
    REASSOCIATED,
    UNKNOWN,
    Choices,
)
from harness.verify.model.ieee import format_of
from harness.verify.model.memory import InitialMemory, Memory, bytes_of, covered, pieces


class Comparison:
    """Raises `Differs` at the first fault, and remembers what it could not judge."""

    def __init__(self, judged: Mask, initial: InitialMemory) -> None:
        self.judged = judged
        self.initial = initial
        self._reason = ""  # for which the verdict cannot be "agrees"
        self._has_values = self._has_defined_value = False

    def conclude(self) -> None:
        if self._reason:
            raise NotChecked(self._reason)
        if self._has_values and not self._has_defined_value:
            raise NotChecked("all that the IR computes is poison, on every input")

    def behaviours(self, source: Behaviour, target: Behaviour) -> None:
        self.judged = self.judged & ~target.abandoned
        if not self.judged.any():
            raise NotChecked("cannot follow the output to its end on any input")
        self._complain(target.undefined, "the output has undefined behaviour")
        self.results(source.results, target.results)
        self._traces(source.trace, target.trace)
        self.memories(source.stores, target.stores)

    def results(self, expected: Sequence[Seen], actual: Sequence[Seen]) -> None:
        for pair in zip(expected, actual):
            self.value(f"the {pair[0].name} is wrong", *pair, self.judged)

    def value(self, what: str, expected: Seen, actual: Seen, inputs: Mask) -> None:
        inputs, allowed = inputs & self.judged, expected.value
        is_lost = (allowed.has(UNKNOWN) | actual.value.has(UNKNOWN)) & ~allowed.has(POISON)
        if not format_of(expected.type):
            is_lost |= allowed.has(BETWEEN)
        is_defined = inputs & ~allowed.has(POISON)
        is_wrong = is_defined & ~is_lost & ~_allows(expected, actual.value)
        may_be_reordered = allowed.has(REASSOCIATED) & allowed.has(ORDER_MATTERS)
        if (is_certain := is_wrong & ~may_be_reordered).any():
            raise Differs(what, int(is_certain.argmax()), expected, actual)
        if is_wrong.any():
            self._reason = "a `reassoc` result is none of those that we can list"
        elif is_defined.any() and is_lost[is_defined].all():
            self._reason = f"the IR allows {expected.name} too many values to list"
        self._has_values |= bool(inputs.any())
        self._has_defined_value |= bool(is_defined.any())

    def events(self, expected: Event, actual: Event, inputs: Mask) -> None:
        if (expected.kind, expected.size) != (actual.kind, actual.size):
            self._complain(inputs, f"'{actual.text}' happens in place of '{expected.text}'")
        self._has_defined_value = True  # that it happens, if nothing else
        if expected.address is not None and actual.address is not None:
            wanted, given = (
                Seen("", I64, Choices.exactly(a)) for a in (expected.address, actual.address)
            )
            self.value(f"'{actual.text}' has the wrong address", wanted, given, inputs)
        if expected.kind == "store":
            for seen, offset in zip(expected.values, expected.offsets):
                written = replace(seen, value=bytes_of(actual, offset, scalars.size(seen.type)))
                self.value(f"'{actual.text}' has the wrong {seen.name}", seen, written, inputs)
        elif expected.kind != "load":
            for seen, given in zip(expected.values, actual.values):
                self.value(f"'{actual.text}' has the wrong {seen.name}", seen, given, inputs)

    def memories(self, source: Sequence[Event], target: Sequence[Event]) -> None:
        expected, actual = Memory(self.initial, source), Memory(self.initial, target)
        for store in target:
            for address, size, _, active in pieces(store):
                is_stray = active & (
                    covered(expected.written.near(address), address, size) != ones(8 * size)
                )
                self._complain(is_stray, f"'{store.text}' writes where the IR does not")
        for store in source:
            for seen, (address, size, _, active) in zip(store.values, pieces(store)):
                wanted, given = (
                    replace(seen, value=m.read(address, size)) for m in (expected, actual)
                )
                self.value(
                    f"memory has the wrong {seen.name} after '{store.text}'", wanted, given, active
                )

    def _traces(self, source: list[Event], target: list[Event]) -> None:
        """Each input has its own path, so the n-th event is another one from input to input."""
        unmatched = deque(self._numbered(target))
        for expected, number in self._numbered(source):
            is_missing = expected.active
            for actual, own_number in unmatched:
                if (inputs := is_missing & (number == own_number)).any():
                    self.events(expected, actual, inputs)
                    own_number[inputs] = -1
                    if not (is_missing := is_missing & ~inputs).any():
                        break
            self._complain(is_missing, f"'{expected.text}' does not happen")
            while unmatched and (unmatched[0][1] < 0).all():
                unmatched.popleft()
        for actual, number in unmatched:
            self._complain(number >= 0, f"'{actual.text}' happens, but not in the input")

    def _numbered(self, trace: list[Event]) -> Iterator[tuple[Event, Numbers]]:
        """With -1 for the inputs that an event does not happen for."""
        earlier = np.zeros(len(self.judged), int)
        for event in trace:
            yield event, np.where(event.active, earlier, -1)
            earlier = earlier + event.active

    def _complain(self, inputs: Mask, what: str) -> None:
        if (inputs := inputs & self.judged).any():
            raise Differs(what, int(inputs.argmax()))


def _allows(expected: Seen, actual: Choices) -> Mask:
    """The inputs for which each choice of `actual` is one of the expected ones."""
    allowed, format_ = expected.value, format_of(expected.type)
    is_covered = np.zeros(len(actual.owner), bool)
    sizes = np.bincount(allowed.owner)[actual.owner]
    starts = np.searchsorted(allowed.owner, actual.owner)
    for step in range(sizes.max()):
        row = starts + np.minimum(step, sizes - 1)
        is_covered |= ((allowed.bits[row] ^ actual.bits) | actual.loose) & ~allowed.loose[row] == 0
    if format_ and allowed.has(BETWEEN).any():
        low, high = (end[actual.owner] for end in allowed.ends(format_))
        rank = format_.rank(actual.bits)
        is_covered |= allowed.has(BETWEEN)[actual.owner] & (low <= rank) & (rank <= high)
    return ~(actual.inputs_with(~is_covered) | actual.has(POISON))
