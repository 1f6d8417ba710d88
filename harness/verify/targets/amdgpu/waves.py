"""How inputs are the lanes of waves, for a comparison with assembly.

A few waves have all their lanes. To try many uniform values cheaply, each of the others is one
input, which stands for all the lanes of its wave.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, ones
from harness.verify.verdicts import NotChecked

_WHOLE_WAVES = 4
_ATOMIC_LANES = 5  # each takes its turn, so there are few


class Shape(NamedTuple):
    lanes: int
    group_size: int  # the most work-items that there may be
    crosses_lanes: bool  # so one lane cannot stand for a wave
    has_atomics: bool
    has_barriers: bool
    uncalled: frozenset[str] = frozenset()  # what the IR calls, and the assembly never names

    @property
    def shares_memory(self) -> bool:
        """Otherwise lanes that touch the same bytes race, so each gets a memory of its own."""
        return self.has_atomics or self.has_barriers


class Waves:
    def __init__(self, shape: Shape, count: int, random: np.random.Generator) -> None:
        self.shape, lanes = shape, shape.lanes
        is_whole = shape.crosses_lanes or shape.has_barriers
        single, whole = (0, max(count // 32, 8) * 2) if is_whole else (count, _WHOLE_WAVES)
        self.count = single + whole * lanes
        self.starts = np.concatenate([np.arange(single), np.arange(single, self.count, lanes)])
        self.is_whole = np.arange(self.count) >= single
        self.number = np.repeat(
            np.arange(len(self.starts)), np.diff(self.starts, append=self.count)
        )
        self.first = self.starts[self.number]
        self.lane = (np.arange(self.count) - self.first).astype(WORD)
        self.lane[:single] = random.integers(0, min(lanes, shape.group_size), single)
        # With a barrier, a group is two waves.
        self.per_group = 2 if shape.has_barriers and shape.group_size > lanes else 1
        self.group = self.number // self.per_group
        self._leader = self.starts[self.group * self.per_group]
        self.own_bit = np.where(self.is_whole, WORD(1) << self.lane, WORD(ones(lanes)))
        share = (
            _ATOMIC_LANES / lanes
            if shape.has_atomics
            else np.array([1, 0.5, 1, 0.1])[self.group % 4]
        )
        self.is_live = ~self.is_whole | (random.random(self.count) < share) | shape.has_barriers

    def uniform(self, values: Bits) -> Bits:
        """The same for a whole group."""
        return values[..., self._leader]

    def any(self, lanes: Mask) -> Mask:
        return np.logical_or.reduceat(lanes, self.starts)[self.number]

    def ballot(self, lanes: Mask) -> Bits:
        return np.bitwise_or.reduceat(self.own_bit * lanes, self.starts)[self.number]

    def first_of(self, lanes: Mask) -> Numbers:
        """For each input, the first of those lanes in its wave, or else lane 0."""
        found = np.minimum.reduceat(np.where(lanes, np.arange(self.count), self.count), self.starts)
        return np.where(found < self.count, found, self.starts)[self.number]

    def input_of(self, lane: Numbers) -> Numbers:
        """For each input, that lane of its wave."""
        return self.first + lane.astype(int) % self.shape.lanes * self.is_whole

    def turns(self, address: Bits, lanes: Mask) -> list[Mask]:
        """Lanes that update the same address do so from the lowest to the highest."""
        inputs = np.flatnonzero(lanes)
        inputs = inputs[np.lexsort((address[inputs], self.group[inputs]))]
        is_new = np.ones(len(inputs), bool)
        is_new[1:] = (np.diff(address[inputs]) != 0) | (np.diff(self.group[inputs]) != 0)
        places, rank = np.arange(len(inputs)), np.full(self.count, -1)
        rank[inputs] = places - np.maximum.accumulate(places * is_new)
        return [rank == turn for turn in range(rank.max() + 1)]


ROW = 16


def dpp_source(control: int, lane: Numbers) -> Numbers:
    """The lane that each reads, or -1."""
    kind, step, column = control >> 4, control & 15, lane % ROW
    row = lane - column
    if control <= 0xFF:
        return lane & ~3 | control >> 2 * (lane & 3) & 3
    if kind in (0x10, 0x11):  # row_shl, row_shr
        column = column + (step if kind == 0x10 else -step)
        return np.where(column == column % ROW, row + column, -1)
    within_row = {0x12: (column - step) % ROW, 0x15: step, 0x16: column ^ step}
    if kind in within_row:  # row_ror, row_share, row_xmask
        return row + within_row[kind]
    across_rows = {
        0x130: np.where(lane < 63, lane + 1, -1),
        0x134: (lane + 1) % 64,
        0x138: lane - 1,
        0x13C: (lane - 1) % 64,
        0x140: lane ^ 15,
        0x141: lane ^ 7,
        0x142: row - 1,
        0x143: np.where(lane >= 32, 31, -1),
    }
    if control not in across_rows:
        raise NotChecked(f"no DPP control has the number {control:#x}")
    return across_rows[control]


def is_in_dpp_masks(rows: int, banks: int, lane: Numbers) -> Mask:
    return (rows >> lane // ROW) & (banks >> lane // 4 % 4) & 1 == 1


def permlane_source(selectors: Bits, crosses_rows: bool, lane: Numbers) -> Numbers:
    column = selectors >> (4 * (lane % ROW)).astype(WORD) & 15
    return (lane - lane % ROW ^ ROW * crosses_rows) + column.astype(int)


def swizzle_source(pattern: int, lane: Numbers) -> Numbers:
    if pattern >> 15:
        return dpp_source(pattern & 0xFF, lane)
    return lane & 32 | (lane & pattern & 31 | pattern >> 5 & 31) ^ pattern >> 10 & 31


def permute_lane(address: Bits, span: int, lane: Numbers) -> Numbers:
    """Of `ds_permute` and `ds_bpermute`, which from gfx10 on stay within 32 lanes."""
    return lane - lane % span + (address >> 2).astype(int) % span
