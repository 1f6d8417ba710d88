"""The objects as one run finds them: their bounds, whether they live, and who can reach them.

Nobody knows how large the caller's objects are. So the source runs with ample ones, and the output
with the smallest on which the source does the same.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from harness.verify.langref import rights
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, filled, ones
from harness.verify.model.choices import Choices
from harness.verify.model.places import ANYWHERE, NULL, Allocation, Kind, Places

HIDDEN_ADDRESS = ones(64) - 0xFFFF  # stands for the memory that the module cannot name
PROBED = 8  # bytes, at each of these two
OTHER_ADDRESS = HIDDEN_ADDRESS + 0x1000  # and for all that it could, but does not


@dataclass
class Reach:
    """A set of addresses for each input."""

    places: Places
    outside: Mask  # all that the function has not allocated
    spans: list[tuple[Bits, Bits, Mask]] = field(default_factory=list)
    exceptions: list[tuple[Bits, Bits, Mask]] = field(default_factory=list)  # to `outside`

    @property
    def is_empty(self) -> bool:
        return not (self.spans or self.outside.any())

    def covers(self, inputs: Numbers, addresses: Bits) -> Mask:
        found = (
            self.outside[inputs]
            & ~self.places.is_local(addresses)
            & (addresses - HIDDEN_ADDRESS >= PROBED)
        )
        for low, high, active in self.exceptions:
            found &= ~(active[inputs] & (low[inputs] <= addresses) & (addresses < high[inputs]))
        for low, high, active in self.spans:
            found |= active[inputs] & (low[inputs] <= addresses) & (addresses < high[inputs])
        return found

    def add(self, allocation: Allocation, inputs: Mask) -> None:
        if inputs.any():
            self.spans.append((allocation.low, allocation.high, inputs))

    def leave_out(self, allocation: Allocation, inputs: Mask) -> None:
        if inputs.any():
            self.exceptions.append((allocation.low, allocation.high, inputs))


class Objects:
    def __init__(self, places: Places, source: Objects | None = None) -> None:
        self.places = places
        self._source = source
        self._nobody = np.zeros(places.count, bool)
        self._needed: dict[Allocation, tuple[Bits, Bits]] = {}
        self._bounds: dict[Allocation, tuple[Bits, Bits]] = {}
        self._dead: dict[Allocation, Mask] = {}
        self.touched: list[tuple[Bits, Bits, Mask]] = []  # the bytes that are known to exist
        self.own: list[Allocation] = []  # what this run has allocated
        self.popped: set[Allocation] = set()  # with the frame of a function that has returned
        self.private: dict[Allocation, Mask] = {}  # the inputs for which no callee can reach it
        self.exposed: dict[Allocation, Mask] = {}  # those for which its address was taken
        self.rights: dict[Allocation, int] = {}  # if they are not `outside_rights`
        self.writable: list[Allocation] = []  # the caller's, to which stores may be added
        self.outside_rights = rights.ANY_USE

    def owners(self, pointer: Choices, active: Mask) -> Iterator[tuple[Allocation, Mask]]:
        """Each allocation that the pointer is based on, with the inputs for which it is."""
        allocations = self.places.allocations
        origin = np.zeros(len(active), int) if pointer.origin is None else pointer.origin
        for number in np.flatnonzero(np.bincount(origin[active])).tolist():
            inputs = active & (origin == number)
            if number == ANYWHERE:
                yield from self._by_address(pointer.first, inputs)
            else:
                yield allocations[number], inputs

    def rights_of(self, allocation: Allocation) -> int:
        if allocation.kind is Kind.CONSTANT:
            return rights.ANY_USE & ~(rights.WRITE | rights.FREE)
        is_own = allocation.is_local or allocation.kind is Kind.FRESH
        return self.rights.get(allocation, rights.ANY_USE if is_own else self.outside_rights)

    def holds(self, allocation: Allocation, start: Bits, end: Bits, inputs: Mask) -> Mask:
        """Whether it has those bytes. If it does, then so it must for the output."""
        low, high = self.bounds(allocation)
        found = (low <= start) & (start <= end) & (end <= high)
        self.touched.append((start, end, inputs & found))
        if not self._source and allocation.is_elastic.any():
            low, high = self._needed.get(allocation) or self._nothing()
            inputs = inputs & found
            self._needed[allocation] = (
                np.where(inputs, np.minimum(low, start), low),
                np.where(inputs, np.maximum(high, end), high),
            )
        return found

    def bounds(self, allocation: Allocation) -> tuple[Bits, Bits]:
        if not self._source or not allocation.is_elastic.any():
            return allocation.low, allocation.high
        if allocation not in self._bounds:
            low, high = self._nothing()
            for other, (start, end) in self._source._needed.items():
                is_same = other.low == allocation.low
                low = np.where(is_same, np.minimum(low, start), low)
                high = np.where(is_same, np.maximum(high, end), high)
            fixed = [allocation.low, allocation.high]
            low, high = np.where(allocation.is_elastic, [low, high], fixed)
            self._bounds[allocation] = low, high
        return self._bounds[allocation]

    def is_dead(self, allocation: Allocation) -> Mask:
        if allocation.is_local:
            return self._dead.get(allocation, self._nobody)
        found = self._nobody
        for other, inputs in self._dead.items():
            if not other.is_local:
                found = found | inputs & (other.low == allocation.low)
        return found

    def set_dead(self, allocation: Allocation, inputs: Mask, is_dead: bool = True) -> None:
        self._dead[allocation] = np.where(inputs, is_dead, self._dead.get(allocation, False))

    def escape(self, allocation: Allocation, inputs: Mask) -> None:
        if allocation in self.private:
            self.private[allocation] = self.private[allocation] & ~inputs

    def escaped(self) -> Iterator[tuple[Allocation, Mask]]:
        """The function's own live objects that others can reach."""
        for allocation in self.own:
            inputs = ~(self.private[allocation] | self.is_dead(allocation))
            if inputs.any():
                yield allocation, inputs

    def reach(self, outside: Mask, own: Mask, is_caller: bool = False) -> Reach:
        """What code elsewhere can get at without being given a pointer."""
        reach = Reach(self.places, outside)
        for allocation, inputs in self.escaped():
            reach.add(allocation, inputs & own)
        for allocation, inputs in self.private.items():
            if allocation.kind is Kind.FRESH or not (allocation.is_local or is_caller):
                reach.leave_out(allocation, inputs)
        for allocation, inputs in self._dead.items():
            if not allocation.is_local:
                reach.leave_out(allocation, inputs)
        return reach

    def live(self) -> list[tuple[Allocation, Mask]]:
        return [(allocation, ~self.is_dead(allocation)) for allocation in self.own]

    def _nothing(self) -> tuple[Bits, Bits]:
        return filled(self.places.count, ones(64)), filled(self.places.count, 0)

    def _by_address(self, address: Bits, inputs: Mask) -> Iterator[tuple[Allocation, Mask]]:
        outside = (each for each in self.places.allocations[NULL + 1 :] if not each.is_local)
        # Globals come before the arguments that may alias them.
        for allocation in (*reversed(self.own), *outside):
            found = inputs & (allocation.low <= address) & (address <= allocation.high)
            if found.any():
                yield allocation, found
                if not (inputs := inputs & ~found).any():
                    return
        is_nowhere = self.places.is_local(address) | (address > WORD(HIDDEN_ADDRESS - 1))
        for number, found in ((NULL, inputs & is_nowhere), (ANYWHERE, inputs & ~is_nowhere)):
            if found.any():
                yield self.places.allocations[number], found
