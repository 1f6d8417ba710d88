"""The objects as one run finds them: their bounds, whether they live, and who can reach them.

Nobody knows how large the caller's objects are. So the source runs with ample ones, and the output
with the smallest on which the source does the same.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from harness.ir.values import Inst
from harness.verify.langref import rights
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, filled, ones
from harness.verify.model.choices import Choices
from harness.verify.model.places import ANYWHERE, NULL, Allocation, Kind, Places

HIDDEN_ADDRESS = ones(64) - 0xFFFF  # stands for the memory that the module cannot name
PROBED = 8  # bytes, at each of these two
OTHER_ADDRESS = HIDDEN_ADDRESS + 0x1000  # and for all that it could, but does not

Span = tuple[Bits, Bits, Mask]  # its start, its end, and the inputs that have it


@dataclass
class Reach:
    """A set of addresses for each input."""

    places: Places
    outside: Mask  # all that the function has not allocated
    spans: list[Span] = field(default_factory=list)
    exceptions: list[Span] = field(default_factory=list)  # to `outside`
    holes: list[Span] = field(default_factory=list)  # in all of it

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
        for low, high, active in self.holes:
            found &= ~(active[inputs] & (low[inputs] <= addresses) & (addresses < high[inputs]))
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
        self._dead: dict[Allocation, Mask] = {}  # of its own
        self._freed: dict[Allocation, Mask] = {}  # of the caller's
        self.touched: list[Span] = []  # the bytes that are known to exist
        self.own: list[Allocation] = []  # what this run has allocated
        self.popped: set[Allocation] = set()  # with the frame of a function that has returned
        self.private: dict[Allocation, Mask] = {}  # the inputs for which no callee can reach it
        self.exposed: dict[Allocation, Mask] = {}  # those for which its address was taken
        self.rights: dict[Allocation, int] = {}  # if they are not `outside_rights`
        self.writable: list[Allocation] = []  # the caller's, to which stores may be added
        self.lasting: dict[Allocation, None] = {}  # `dereferenceable`, so no callee frees them
        self.shown: dict[Allocation, Mask] = {}  # its own that others got to see, in that order
        self.made_by: dict[Allocation, Inst] = {}
        self.hidden: list[Allocation] = []  # variables that only this module's functions reach
        self.unseen: list[Allocation] = []  # and of those, the ones that each side has for itself
        self.shifting: list[Allocation] = []  # of those, the ones that a call back may write
        self.inert: set[Allocation] = set()  # variables that are only read, or only written
        self.outside_rights = rights.ANY_USE

    def owners(self, pointer: Choices, active: Mask) -> Iterator[tuple[Allocation, Mask]]:
        """Each allocation that the pointer is based on, with the inputs for which it is."""
        allocations = self.places.allocations
        origin = self.places.root(pointer)
        for number in np.flatnonzero(np.bincount(origin[active])).tolist():
            inputs = active & (origin == number)
            if number == ANYWHERE:
                yield from self._by_address(pointer.first, inputs)
            else:
                yield allocations[number], inputs

    def rights_of(self, allocation: Allocation) -> int:
        if allocation.kind is Kind.CONSTANT:
            return rights.ANY_USE & ~(rights.WRITE | rights.FREE)
        default = rights.ANY_USE if allocation.is_new else self.outside_rights
        return self.rights.get(allocation, default)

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
        if allocation in self.popped:
            return ~self._nobody
        if allocation.is_local:
            return self._dead.get(allocation, self._nobody)
        found = self._nobody
        for other, inputs in self._freed.items():
            found = found | inputs & (other.low == allocation.low)
        return found

    def set_dead(self, allocation: Allocation, inputs: Mask, is_dead: bool = True) -> None:
        dead = self._dead if allocation.is_local else self._freed
        dead[allocation] = np.where(inputs, is_dead, dead.get(allocation, False))

    def pop(self, first: int, is_last: bool) -> list[Allocation]:
        """Ends the stack objects from that number on. Those of a callee we can then forget."""
        gone = [each for each in self.own if each.number >= first and each.kind is Kind.STACK]
        self.popped.update(gone)
        for allocation in () if is_last else gone:
            self.own.remove(allocation)
            for table in (self.private, self._dead, self.rights, self.exposed):
                table.pop(allocation, None)
        return gone

    def escape(self, allocation: Allocation, inputs: Mask) -> None:
        if allocation in self.private:
            self.private[allocation] = self.private[allocation] & ~inputs
            self.show(allocation, inputs)

    def show(self, allocation: Allocation, inputs: Mask) -> None:
        if allocation.is_local:
            self.shown[allocation] = inputs | self.shown.get(allocation, False)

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
        for allocation, inputs in self._freed.items():
            reach.leave_out(allocation, inputs)
        for allocation in self.unseen:
            reach.leave_out(allocation, outside)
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
