"""All the values that the IR allows one scalar to have, for each input.

An operation works on every combination of its operands' choices, and adds its own. Each use of a
value chooses anew, which is what lets a compiler fuse a product into one sum and not another.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

import numpy as np

from harness.verify.model.arrays import Bits, Mask, Numbers, filled, ones
from harness.verify.model.ieee import Format

# Marks hold for all of an input's choices, and pass from operands to results.
POISON = 1
UNKNOWN = 2  # we lost track, so the value cannot be judged
BETWEEN = 4  # an approximation: every number from the lowest choice to the highest is allowed
MOVABLE = 8  # it depends on an operation with `reassoc`
REASSOCIATED = 16  # and on two, which allow more than the choices that we list
ORDER_MATTERS = 32  # one of those works on numbers that another order might round differently

_MAX_COMBINATIONS = 2048  # for one input


@dataclass(frozen=True, eq=False)
class Choices:
    """Rows, at least one for each input, in the order of the inputs."""

    owner: Numbers  # the input that each row belongs to
    bits: Bits
    loose: Bits  # bits that may be anything, such as undef's or a NaN's sign; zero in `bits`
    marks: Bits  # for each input

    @staticmethod
    def exactly(bits: Bits) -> Choices:
        return Choices(_each(len(bits)), bits, _zeros(len(bits)), _zeros(len(bits)))

    @staticmethod
    def anything(count: int, width: int, marks: int = 0) -> Choices:
        zeros = _zeros(count)
        return Choices(_each(count), zeros, filled(count, ones(width)), filled(count, marks))

    @property
    def count(self) -> int:
        return len(self.marks)

    @property
    def is_single(self) -> bool:
        return len(self.owner) == len(self.marks)

    @property
    def first(self) -> Bits:
        """One choice for each input."""
        return self.bits if self.is_single else self.bits[_starts(self._sizes())]

    @property
    def is_settled(self) -> Mask:
        """The inputs for which there is just one value."""
        is_vague = self.has(POISON | UNKNOWN | BETWEEN) | self.inputs_with(self.loose != 0)
        return ~is_vague & (self._sizes() == 1)

    def has(self, marks: int) -> Mask:
        return self.marks & marks != 0

    def inputs_with(self, rows: Mask) -> Mask:
        if self.is_single:
            return rows
        found = np.zeros(self.count, bool)
        found[self.owner[rows]] = True
        return found

    def marked(self, mark: int, inputs: Mask | bool = True) -> Choices:
        return replace(self, marks=np.where(inputs, self.marks | mark, self.marks))

    def marked_for(self, mark: int, rows: Mask) -> Choices:
        return self.marked(mark, self.inputs_with(rows)) if rows.any() else self

    def with_bits(self, bits: Bits, loose: Bits | None = None) -> Choices:
        if loose is None:
            return Choices(self.owner, bits, _zeros(len(bits)), self.marks)
        return Choices(self.owner, bits & ~loose, loose, self.marks)

    def moved(self, move: Callable[[Bits], Bits]) -> Choices:
        """After a shift, mask or other rearrangement, which takes loose bits along."""
        moved = Choices(self.owner, move(self.bits), move(self.loose), self.marks)
        return moved.pinned()

    def pinned(self) -> Choices:
        """For operations that cannot take an approximation's two ends for all that lies between."""
        is_between = self.has(BETWEEN)
        return self.marked(UNKNOWN, is_between) if is_between.any() else self

    def rows(self, which: Mask | Numbers) -> Choices:
        return Choices(self.owner[which], self.bits[which], self.loose[which], self.marks)

    def also(self, rows: Mask, bits: Bits, loose: Bits | None = None) -> Choices:
        """With a second choice for some of the rows."""
        return union(self, self.with_bits(bits, loose).rows(rows)) if rows.any() else self

    def distinct(self) -> Choices:
        if self.is_single:
            return self
        ordered = self.rows(np.lexsort((self.loose, self.bits, self.owner)))
        is_first, is_new = np.ones((2, len(self.owner)), bool)
        is_first[1:] = np.diff(ordered.owner) != 0
        is_new[1:] = (np.diff(ordered.bits) | np.diff(ordered.loose)) != 0
        return ordered.rows(is_first | (is_new & ~self.has(POISON | UNKNOWN)[ordered.owner]))

    def ends(self, format_: Format) -> tuple[Numbers, Numbers]:
        """The ranks of the lowest and the highest number among each input's choices."""
        numbers = self.rows(~format_.is_nan(self.bits))
        low, high = np.full(self.count, ones(63)), np.full(self.count, -ones(63))
        np.minimum.at(low, numbers.owner, format_.rank(numbers.bits))
        np.maximum.at(high, numbers.owner, format_.rank(numbers.bits))
        return low, high

    def _sizes(self) -> Numbers:
        return np.bincount(self.owner)


def union(*parts: Choices) -> Choices:
    """All their rows, and all their marks."""
    merged = Choices(
        np.concatenate([part.owner for part in parts]),
        np.concatenate([part.bits for part in parts]),
        np.concatenate([part.loose for part in parts]),
        reduce(np.bitwise_or, (part.marks for part in parts)),
    )
    return merged.rows(np.argsort(merged.owner, kind="stable"))


def only(inputs: Mask, value: Choices) -> Choices:
    """The part of a value that a union takes for some of the inputs."""
    return replace(value.rows(inputs[value.owner]), marks=np.where(inputs, value.marks, 0))


def either(inputs: Mask, then: Choices, otherwise: Choices) -> Choices:
    if inputs.all() or not inputs.any():
        return then if inputs[0] else otherwise
    return union(only(inputs, then), only(~inputs, otherwise))


def combinations(*operands: Choices) -> Sequence[Choices]:
    """The operands with their rows repeated, so that row by row they form every combination."""
    marks = reduce(np.bitwise_or, (operand.marks for operand in operands))
    if all(operand.is_single for operand in operands):
        return [Choices(each.owner, each.bits, each.loose, marks) for each in operands]
    sizes = [np.bincount(operand.owner) for operand in operands]
    totals = reduce(np.multiply, sizes)
    marks = np.where(totals > _MAX_COMBINATIONS, marks | UNKNOWN, marks)
    totals = np.where(totals > _MAX_COMBINATIONS, 1, totals)
    owner = np.repeat(_each(len(marks)), totals)
    rest = np.arange(len(owner)) - _starts(totals)[owner]
    repeated = []
    for operand, size in zip(operands, sizes):
        rest, pick = np.divmod(rest, size[owner])
        pick += _starts(size)[owner]
        repeated.append(Choices(owner, operand.bits[pick], operand.loose[pick], marks))
    return repeated


def exact_combinations(*operands: Choices) -> Sequence[Choices]:
    """For operations that need every bit of their operands."""
    first, *rest = rows = combinations(*operands)
    loose = reduce(np.bitwise_or, (operand.loose for operand in rows))
    return [first.pinned().marked_for(UNKNOWN, loose != 0), *rest]


def joined(low: Choices, high: Choices, position: int) -> Choices:
    """The two side by side in one word, with `high` from that bit on."""
    low, high = combinations(low, high)
    bits, loose = low.bits | high.bits << position, low.loose | high.loose << position
    return low.with_bits(bits, loose).pinned()


def _starts(sizes: Numbers) -> Numbers:
    return np.cumsum(sizes) - sizes


@lru_cache(maxsize=4)
def _each(count: int) -> Numbers:
    return np.arange(count)


def _zeros(count: int) -> Bits:
    return np.zeros(count, np.uint64)
