"""How inputs are the lanes of waves, for a comparison with assembly.

A few waves have all their lanes. To try many uniform values cheaply, each of the others is one
input, which stands for all the lanes of its wave.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, ones
from harness.verify.verdicts import NotChecked

_WHOLE_WAVES, _FEWEST_GROUPS, _LANES_FOR_AN_INPUT = 4, 8, 6
_ATOMIC_LANES = 5  # each takes its turn, so there are few


class Shape(NamedTuple):
    lanes: int
    group_sizes: Sequence[Sequence[int]]  # to choose from, in three dimensions
    crosses_lanes: bool  # so one lane cannot stand for a wave
    has_atomics: bool
    has_barriers: bool
    tells_lanes_apart: bool = False  # by more than their arguments
    may_sum_lanes: bool = False  # the assembly may let one lane do an atomic for its wave
    uncalled: frozenset[str] = frozenset()  # what the IR calls, and the assembly never names

    @property
    def has_several_waves(self) -> bool:
        """Whether a group may have more than one wave."""
        return max(map(math.prod, self.group_sizes)) > self.lanes

    @property
    def shares_memory(self) -> bool:
        """Whether lanes may touch the same bytes without a race. If not, each has its own."""
        return self.has_atomics or self.has_barriers


class Waves:
    def __init__(self, shape: Shape, count: int, random: np.random.Generator) -> None:
        self.shape, lanes = shape, shape.lanes
        is_whole = shape.crosses_lanes or shape.has_barriers
        single, whole = (0, max(count // 32, 8) * 2) if is_whole else (count, _WHOLE_WAVES)
        sizes = np.array(shape.group_sizes, WORD)
        if shape.has_barriers:  # then all the waves of a group are run
            sizes = _whole_groups(sizes, count)
            lengths = -(-sizes.prod(1).astype(int) // lanes)
            whole = int(lengths.sum())
        else:
            sizes = sizes[random.integers(0, len(sizes), single + whole)]
            lengths = np.ones(single + whole, int)
        self.count = single + whole * lanes
        self.starts = np.concatenate([np.arange(single), np.arange(single, self.count, lanes)])
        self.is_whole = np.arange(self.count) >= single
        self.number = np.repeat(
            np.arange(len(self.starts)), np.diff(self.starts, append=self.count)
        )
        self.first = self.starts[self.number]
        self.lane = (np.arange(self.count) - self.first).astype(WORD)
        self.lane[:single] = random.integers(
            0, np.minimum(sizes[:single].prod(1), lanes).astype(int)
        )
        self.group = np.repeat(np.arange(len(lengths)), lengths)[self.number]
        self.sizes: list[Bits] = list(sizes[self.group].T)  # of each input's group
        self._leader = self.starts[(np.cumsum(lengths) - lengths)[self.group]]
        self.place_in_group = (self.number - self.number[self._leader]).astype(WORD)
        self.own_bit = np.where(self.is_whole, WORD(1) << self.lane, WORD(ones(lanes)))
        share = (
            _ATOMIC_LANES / lanes
            if shape.has_atomics
            else np.array([1, 0.5, 1, 0.1])[self.group % 4]
        )
        self.is_live = ~self.is_whole | (random.random(self.count) < share) | shape.has_barriers

    def uniform(self, values: Bits) -> Bits:
        """For each input, the value of the first lane of its group."""
        return values[..., self._leader]

    def any(self, lanes: Mask) -> Mask:
        return np.logical_or.reduceat(lanes, self.starts)[self.number]

    def any_in_group(self, lanes: Mask) -> Mask:
        return (np.bincount(self.group, lanes) > 0)[self.group]

    def hosts(self, live: Mask) -> Numbers:
        """For each input, the first live lane of its quad, or else of its wave."""
        found, quad = self.first_of(live), self.first + (self.lane & ~WORD(3)).astype(int)
        for place in (3, 2, 1, 0):
            mate = np.where(self.is_whole, quad + place, self.first)
            found = np.where(live[mate], mate, found)
        return found

    def ballot(self, lanes: Mask) -> Bits:
        return np.bitwise_or.reduceat(self.own_bit * lanes, self.starts)[self.number]

    def first_of(self, lanes: Mask) -> Numbers:
        """For each input, the first of those lanes in its wave, or else lane 0."""
        found = np.minimum.reduceat(np.where(lanes, np.arange(self.count), self.count), self.starts)
        return np.where(found < self.count, found, self.starts)[self.number]

    def last_of(self, lanes: Mask) -> Numbers:
        """For each input, the last of those lanes in its wave, or else lane 0."""
        numbers = np.where(lanes, np.arange(self.count), self.first)
        return np.maximum.reduceat(numbers, self.starts)[self.number]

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


def _whole_groups(sizes: Bits, count: int) -> Bits:
    """Each size in turn, for about as much work as so many inputs are."""
    repeated = np.resize(sizes, (max(count // 16, _FEWEST_GROUPS), 3))
    is_affordable = np.cumsum(repeated.prod(1)) <= count * _LANES_FOR_AN_INPUT
    return repeated[: max(int(is_affordable.sum()), _FEWEST_GROUPS)]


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
