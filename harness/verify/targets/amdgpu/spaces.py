"""Where an address leads: to memory that the IR knows, or to what is the compiler's own.

The compiler's own are the stack, and the LDS beyond the IR's variables. We tell those apart from
all other addresses by putting them into their apertures.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from harness.ir.types import integer
from harness.verify.model.arrays import WORD, Bits, Mask, ones
from harness.verify.model.behaviour import Event
from harness.verify.model.choices import Choices, Seen
from harness.verify.model.memory import Memory
from harness.verify.model.objects import Reach
from harness.verify.targets.amdgpu import dispatch, scratch
from harness.verify.targets.amdgpu.gcn import PRIVATE_APERTURE, SHARED_APERTURE, STACK_LIMIT
from harness.verify.targets.amdgpu.wave import Wave

_PAGE_BITS, _MAX_PAGES = 12, 64


class LdsBounds(NamedTuple):
    own: range  # what the compiler has beyond the IR's variables
    missing: range  # what the kernel has not asked for, and is not given at its launch either


class Spaces:
    def __init__(self, wave: Wave, lds: LdsBounds) -> None:
        self.wave = wave
        self._source = wave.comparison.source
        self.memory = self._source.end.memory.blank()
        self._own = Memory(wave.world.unknown)
        self._own.is_shared = False
        self._lds = lds
        self.stack = range(STACK_LIMIT)  # what the function may write
        self.has_wild_accesses = any(e.size and e.address is None for e in self._source.trace)

    def of_scratch(self, offset: Bits) -> Bits:
        offset = offset & ones(32)
        return np.where(offset < STACK_LIMIT, offset | PRIVATE_APERTURE, offset)

    def of_lds(self, offset: Bits) -> Bits:
        offset, wave = offset & ones(32), self.wave
        own, missing = self._lds
        if missing and not self.has_wild_accesses:
            what = f"{wave.doing} lies beyond the {missing.start} bytes of LDS that it asks for"
            is_beyond = (missing.start <= offset) & (offset < missing.stop)
            wave.complain(wave.active & wave.live & is_beyond, what)
        is_own = (own.start <= offset) & (offset < own.stop)
        return np.where(is_own, offset | SHARED_APERTURE, offset)

    def of_flat(self, address: Bits, size: int) -> Bits:
        aperture, wave = address >> 32 << 32, self.wave
        is_shared, is_private = aperture == SHARED_APERTURE, aperture == PRIVATE_APERTURE
        self.must_exist(address, size, wave.active & ~is_shared & ~is_private)
        if (is_shared & wave.active).any():
            address = np.where(is_shared, self.of_lds(address * is_shared), address)
        scratch.must_be_set_up(wave, is_private & wave.active & wave.live)
        return np.where(is_private, self.of_scratch(address), address)

    def of_global(self, address: Bits, size: int) -> Bits:
        self.must_exist(address, size, self.wave.active)
        return address

    def must_exist(self, address: Bits, size: int, lanes: Mask) -> None:
        """A page is there if the IR touches it, or says that it may."""
        wave = self.wave
        lanes = lanes & wave.live & ((address < dispatch.PACKET) | (address > dispatch.RUNTIME_END))
        if self.has_wild_accesses or not lanes.any():
            return
        for end in (address, address + size - 1):
            keys = wave.world.unknown.bases + (end >> _PAGE_BITS)
            is_missing = lanes & (self._pages[np.searchsorted(self._pages[:-1], keys)] != keys)
            for each in wave.world.globals.values() if is_missing.any() else ():
                is_missing &= (end < each.low) | (end >> _PAGE_BITS > each.high >> _PAGE_BITS)
            wave.complain(is_missing, f"{wave.doing} may fault: the IR touches nothing there")

    @cached_property
    def _pages(self) -> Bits:
        bases, found = self.wave.world.unknown.bases, [np.zeros(1, WORD)]
        for start, end, inputs in self._source.objects.touched:
            first, last = (
                each[inputs] >> _PAGE_BITS for each in (start, np.maximum(end - 1, start))
            )
            for step in range(min(int((last - first).max(initial=0)) + 1, _MAX_PAGES)):
                found.append(bases[inputs] + np.minimum(first + step, last))
        return np.unique(np.concatenate(found))

    def read(self, address: Bits, size: int, lanes: Mask) -> Bits:
        found = np.zeros(self.wave.count, WORD)
        for memory, inputs in self._owners(address, lanes):
            found = np.where(inputs, memory.read(address, size, inputs).first, found)
        waves, live = self.wave.waves, lanes & self.wave.live
        if (lanes & ~live).any():  # helper lanes have no memory of their own
            host = waves.hosts(live)
            is_guest = lanes & ~live & live[host] & (address == address[host]) & ~is_own(address)
            found = np.where(is_guest, found[host], found)
        return found

    def write(self, address: Bits, size: int, bits: Bits, lanes: Mask) -> None:
        wave, offset = self.wave, address - PRIVATE_APERTURE
        is_astray = (offset < self.stack.start) | (offset + size > self.stack.stop)
        is_astray &= lanes & (offset < STACK_LIMIT) & (not self.has_wild_accesses)
        wave.complain(is_astray, f"{wave.doing} lies outside the stack that it has")
        is_dead = lanes & ~wave.live & ~is_own(address)
        wave.complain(is_dead, f"{wave.doing} stores for a lane that was not active on entry")
        seen = Seen("value", integer(8 * size), Choices.exactly(bits & ones(8 * size)))
        for memory, inputs in self._owners(address, lanes):
            memory.write(wave.doing.strip("'"), address, seen, inputs)

    def clobber_stack(self, start: Bits, lanes: Mask) -> None:
        """From there on, as a callee may."""
        span = start, np.full_like(start, PRIVATE_APERTURE + STACK_LIMIT), lanes
        self._own.forget(
            Reach(self.wave.world.places, lanes & False, [span]), lanes, self.wave.steps << 32
        )

    def replayed(self, stores: list[Event]) -> Memory:
        """What memory would be after just these."""
        memory = self.memory.blank()
        for store in stores:
            assert store.address is not None
            for seen, offset in zip(store.values, store.offsets):
                memory.write(
                    store.text, store.address + offset, seen, store.active & ~is_own(store.address)
                )
        return memory

    def _owners(self, address: Bits, lanes: Mask) -> Iterator[tuple[Memory, Mask]]:
        own = is_own(address)
        for memory, inputs in (
            (self._own, lanes & own),
            (self.memory, lanes & ~own & self.wave.live),
        ):
            if inputs.any():
                yield memory, inputs


def is_own(address: Bits) -> Mask:
    aperture = address >> 32 << 32
    return (aperture == SHARED_APERTURE) | (aperture == PRIVATE_APERTURE)
