"""Where a load may find another value than the one that the wave has left there."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from harness.verify.model.arrays import Bits, scramble
from harness.verify.model.footprints import Footprint
from harness.verify.model.world import World
from harness.verify.targets.amdgpu.memory_model.actions import Action, Kind


class Contention:
    def __init__(self, actions: Sequence[Action], world: World) -> None:
        updates = [each for each in actions if each.kind is Kind.UPDATE and not each.only_reads]
        self.has_narrow_updates = any(np.all(each.size < 4) for each in updates)
        self._updated, self._loaded = (Footprint(world.unknown.own_bases) for _ in range(2))
        self._actions, self._bases, self._noise = actions, world.unknown.own_bases, None
        for action in actions if updates else ():
            if action.address is not None and action.kind is not Kind.STORE:
                is_update = action.kind is Kind.UPDATE and not action.only_reads
                footprint = self._updated if is_update else self._loaded
                footprint.add(action.address, action.size, action.lanes)
        if updates:
            self._noise = world.inputs.uniform(world.inputs.noise("contention"))

    def as_glimpsed(self, address: Bits, size: int, words: list[Bits]) -> list[Bits]:
        """A mere load may find any passing value there, so a loop of cmpswaps must go round."""
        if self._noise is None:
            return words
        is_stale = self._updated.overlaps(address, size) & ~self._loaded.overlaps(address, size)
        is_stale &= scramble(self._noise, address) >> 32 & 1 == 1  # so some lanes need more rounds
        return [np.where(is_stale, word ^ 0x0101_0101, word) for word in words]

    @cached_property
    def changeable(self) -> Footprint:
        """What the IR loads without a promise that it stays as it was at the launch."""
        found = Footprint(self._bases)
        for each in self._actions:
            if each.kind is Kind.LOAD and each.address is not None:
                found.add(each.address, each.size, each.lanes & ~np.asarray(each.is_movable))
        return found
