"""Sets of bytes, one for each input, and how they get into the emulated process and out."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, ones
from harness.verify.model.choices import Choices, starts
from harness.verify.model.memory import Memory, Probe
from harness.verify.targets.cpu.memory_map import PAGE
from harness.verify.targets.cpu.platform import NotedAccess
from harness.verify.targets.cpu.script import Room, Script

ADDRESS_BITS = 48
MOST_INPUTS = 4096  # in one script; their numbers must fit above an address


class Spread:
    """Sorted by input, and then by address."""

    def __init__(self, inputs: Numbers, addresses: Bits) -> None:
        self.inputs, self.addresses = inputs, addresses

    @staticmethod
    def of(accesses: Iterable[NotedAccess], wanted: Mask, unit: int = 1) -> Spread:
        """With a `unit`, only the first byte of each piece of that size that they touch."""
        first, keys = int(wanted.argmax()), [np.zeros(0, WORD)]
        for start, size, own in accesses:
            inputs = np.flatnonzero(own & wanted & (size != 0))
            low, high = start[inputs] // unit, (start + size - 1)[inputs] // unit
            counts = (high - low + 1).astype(int)
            steps = (np.arange(counts.sum()) - np.repeat(starts(counts), counts)).astype(WORD)
            heads = (inputs - first).astype(WORD) << ADDRESS_BITS | low * unit
            keys.append(np.repeat(heads, counts) + steps * unit)
        found = np.sort(np.concatenate(keys))
        found = found[np.diff(found, prepend=~found[:1]) != 0]
        return Spread((found >> ADDRESS_BITS).astype(int) + first, found & ones(ADDRESS_BITS))

    def __len__(self) -> int:
        return len(self.inputs)

    def where(self, which: Mask) -> Spread:
        return self if which.all() else Spread(self.inputs[which], self.addresses[which])

    def within(self, span: range) -> Mask:
        return self.addresses - span.start < len(span)

    @cached_property
    def runs(self) -> tuple[Numbers, Numbers]:
        """The first byte and the length of each. None crosses the end of a page."""
        is_next = (np.diff(self.addresses) == 1) & (np.diff(self.inputs) == 0)
        firsts = np.flatnonzero(
            np.append(True, ~is_next)[: len(self)] | (self.addresses % PAGE == 0)
        )
        return firsts, np.diff(firsts, append=len(self))

    def in_memory(self, memory: Memory) -> Choices:
        """With a byte in the place of each input."""
        probe = Probe(self.inputs, self.addresses, np.zeros(len(self), int), None)
        return memory.unknown.contents.read(memory.find(probe)[:, None])

    def write(self, script: Script, memory: Memory) -> None:
        if len(self):
            (start,) = script.give(self.in_memory(memory).first.astype(np.uint8)[None])
            self.restore(script, start + np.arange(len(self)))

    def restore(self, script: Script, models: Bits | Numbers) -> None:
        """From the bytes at these addresses."""
        firsts, lengths = self.runs
        script.copy(self.inputs[firsts], self.addresses[firsts], models[firsts], lengths)

    def read(self, script: Script) -> Room:
        room, (firsts, lengths) = script.room(1, len(self)), self.runs
        script.copy(
            self.inputs[firsts], room.addresses[0] + firsts, self.addresses[firsts], lengths
        )
        return room
