"""A run's plain accesses to shared memory, each between its acquires and releases."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from harness.verify.langref.orderings import Ordering
from harness.verify.model.arrays import Bits, Mask, Numbers
from harness.verify.model.footprints import Footprint
from harness.verify.model.objects import Reach, Span


class Access(NamedTuple):
    start: Bits
    end: Bits
    inputs: Mask
    writes: bool
    is_atomic: bool  # though unordered


class ForeignWrite(NamedTuple):
    """Memory that somebody else has written."""

    reach: Reach
    inputs: Mask
    key: int  # to what it then holds


class Timeline:
    def __init__(self, bases: Bits) -> None:
        count, self._ordered = len(bases), Footprint(bases)
        self.acquired = self.released = np.zeros(count, int)  # how often
        self.is_quiet = np.zeros(count, bool)  # there was no access since the last atomic or fence
        self.in_use: list[Span] = []  # what was accessed since the last release
        self._log: list[tuple[Access, Numbers, Numbers]] = []

    def add(self, access: Access) -> None:
        self._log.append((access, self.acquired, self.released))
        self.in_use = [*self.in_use, (access.start, access.end, access.inputs)]
        self.is_quiet = self.is_quiet & ~access.inputs

    def add_ordered_write(self, start: Bits, size: int, inputs: Mask) -> None:
        self._ordered.add(start, size, inputs)

    def is_only_ordered(self, new: Access) -> Mask:
        """Whether the finished run writes those bytes with ordered atomics, and in no other way."""
        found = new.inputs & self._ordered.overlaps(new.start, new.end - new.start)
        if found.any() and self._log:
            start, end, inputs, writes, *_ = self._columns
            found &= ~(inputs & writes & (start < new.end) & (new.start < end)).any(0)
        return found

    def pass_(self, ordering: Ordering, inputs: Mask) -> None:
        self.acquired = self.acquired + (inputs & ordering.acquires)
        self.released = self.released + (inputs & ordering.releases)
        self.is_quiet = self.is_quiet | inputs
        if ordering.releases:
            spans = ((start, end, own & ~inputs) for start, end, own in self.in_use)
            self.in_use = [span for span in spans if span[2].any()]

    def rewritten(self, acquired: Numbers, released: Numbers) -> list[Span]:
        """What is written after that release and before the next acquire; nobody may read it."""
        spans = (
            (access.start, access.end, access.inputs & (a <= acquired) & (r > released))
            for access, a, r in self._log
            if access.writes
        )
        return [span for span in spans if span[2].any()]

    def misplaced(self, new: Access, acquired: Numbers, released: Numbers) -> tuple[Mask, Mask]:
        """Whether the finished run accesses those bytes only at other times, or only atomically."""
        if not self._log:
            return new.inputs & False, new.inputs & False
        start, end, inputs, writes, is_atomic, own_acquired, own_released = self._columns
        overlaps = inputs & (start < new.end) & (new.start < end) & (writes | (not new.writes))
        is_timely = overlaps & (own_acquired <= acquired) & (released <= own_released)
        is_whole = ~is_atomic | new.is_atomic & (new.start <= start) & (end <= new.end)
        has_any, has_timely = new.inputs & overlaps.any(0), is_timely.any(0)
        return has_any & ~has_timely, has_any & has_timely & ~(is_timely & is_whole).any(0)

    @cached_property
    def _columns(self) -> list[Numbers]:
        rows = [(*access, acquired, released) for access, acquired, released in self._log]
        return [np.array(column).reshape(len(rows), -1) for column in zip(*rows)]
