"""All the values that the IR allows one scalar to have, for each input.

An operation works on every combination of its operands' choices, and adds its own. Each use of a
value chooses anew, which is what lets a compiler fuse a product into one sum and not another.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

import numpy as np

from harness.ir.types import Type
from harness.ir.values import Value
from harness.verify.model.arrays import (
    WORD,
    Bits,
    Mask,
    Numbers,
    bit_count,
    bit_length,
    filled,
    ones,
)
from harness.verify.model.ieee import Format

# Marks hold for all of an input's choices, and pass from operands to results.
POISON = 1
UNKNOWN = 2  # we lost track, so the value cannot be judged
BETWEEN = 4  # an approximation: every number from the lowest choice to the highest is allowed
MOVABLE = 8  # it depends on an operation with `reassoc`
REASSOCIATED = 16  # and on two, which allow more than the choices that we list
ORDER_MATTERS = 32  # one of those works on numbers that another order might round differently
UNDEF = 64  # its choices come from undef, so it may not decide a branch or an address
PARTIAL = 128  # the choices are allowed, but so are others
RISKY = 256  # one of those others might be poison
PADDED = 512  # stored as a type of no whole bytes, which only that type can read back
PAYLOAD = 1024  # it depends on a NaN that arithmetic made, whose bits are free

_MAX_COMBINATIONS = 2048  # for one input
_MAX_SAMPLES = 48  # the same, if the choices come from undef


@dataclass(eq=False)  # not frozen, because that takes so much longer to make
class Choices:
    """Rows, at least one for each input, in the order of the inputs. They never change."""

    owner: Numbers  # the input that each row belongs to
    bits: Bits
    loose: Bits  # bits that may be anything, such as undef's or a NaN's sign; zero in `bits`
    marks: Bits  # for each input
    origin: Numbers | None = None  # for each input, the allocation that a pointer is based on

    @staticmethod
    def exactly(bits: Bits) -> Choices:
        return Choices(_each(len(bits)), bits, _zeros_like(bits), _zeros(len(bits)))

    @staticmethod
    def anything(count: int, width: int, marks: int = 0) -> Choices:
        loose = filled(count, ones(width), width)
        return Choices(_each(count), _zeros_like(loose), loose, filled(count, marks))

    @staticmethod
    def poison(count: int, width: int) -> Choices:
        return Choices.exactly(filled(count, 0, width)).marked(POISON)

    @property
    def count(self) -> int:
        return len(self.marks)

    @property
    def is_single(self) -> bool:
        return len(self.owner) == len(self.marks)

    @property
    def first(self) -> Bits:
        """One choice for each input."""
        return self.bits if self.is_single else self.bits[starts(self.sizes)]

    @property
    def is_settled(self) -> Mask:
        """The inputs for which there is just one value."""
        return ~(self.has(POISON | UNKNOWN | BETWEEN) | self.is_several)

    @property
    def is_several(self) -> Mask:
        is_loose = self.inputs_with(self.loose != 0)
        return is_loose if self.is_single else is_loose | (self.sizes > 1)

    @property
    def is_undef(self) -> Mask:
        return self.has(UNDEF) & self.is_several

    @property
    def sizes(self) -> Numbers:
        return np.bincount(self.owner)

    def has(self, marks: int) -> Mask:
        return self.marks & marks != 0

    def has_any(self, marks: int) -> bool:
        return bool(int(np.bitwise_or.reduce(self.marks)) & marks)

    def inputs_with(self, rows: Mask) -> Mask:
        return rows if self.is_single else self.inputs_among(rows)

    def inputs_among(self, rows: Mask) -> Mask:
        """The inputs that own one of the rows. It works even if some have no row at all."""
        found = np.zeros(self.count, bool)
        found[self.owner[rows]] = True
        return found

    def marked(self, mark: int | Bits, inputs: Mask | bool = True) -> Choices:
        marks = np.where(inputs, self.marks | mark, self.marks)
        return Choices(self.owner, self.bits, self.loose, marks, self.origin)

    def unmarked(self, mark: int, inputs: Mask | bool = True) -> Choices:
        return replace(self, marks=np.where(inputs, self.marks & ~WORD(mark), self.marks))

    def poisoned(self, rows: Mask) -> Choices:
        is_partial = self.has(PARTIAL)
        value = self.marked(RISKY, is_partial) if is_partial.any() else self
        return value.marked_for(POISON, rows)

    def based_on(self, origin: Numbers | None) -> Choices:
        return Choices(self.owner, self.bits, self.loose, self.marks, origin)

    def marked_for(self, mark: int, rows: Mask) -> Choices:
        return self.marked(mark, self.inputs_with(rows)) if rows.any() else self

    def with_bits(self, bits: Bits, loose: Bits | None = None) -> Choices:
        if loose is None:
            return Choices(self.owner, bits, _zeros_like(bits), self.marks)
        return Choices(self.owner, bits & ~loose, loose, self.marks)

    def moved(self, move: Callable[[Bits], Bits]) -> Choices:
        """After a shift, mask or other rearrangement, which takes loose bits along."""
        moved = Choices(self.owner, move(self.bits), move(self.loose), self.marks)
        return moved.pinned()

    def pinned(self) -> Choices:
        """For operations that cannot take an approximation's two ends for all that lies between."""
        return self.marked(UNKNOWN, self.has(BETWEEN)) if self.has_any(BETWEEN) else self

    def rows(self, which: Mask | Numbers) -> Choices:
        which = np.flatnonzero(which) if which.dtype == bool else which  # once, for three arrays
        owner, bits, loose = self.owner[which], self.bits[which], self.loose[which]
        return Choices(owner, bits, loose, self.marks, self.origin)

    def at(self, inputs: Numbers) -> Choices:
        """For each input, the value of another."""
        sizes = self.sizes[inputs]
        owner = np.repeat(_each(len(inputs)), sizes)
        rows = (starts(self.sizes)[inputs] - starts(sizes))[owner] + np.arange(len(owner))
        origin = None if self.origin is None else self.origin[inputs]
        return Choices(owner, self.bits[rows], self.loose[rows], self.marks[inputs], origin)

    def sampled(self, rows: Mask | bool = True) -> Choices:
        """With some of the ways to fill the loose bits in their place: the extremes, and a mix."""
        if not (np.count_nonzero(self.loose) and (is_open := (self.loose != 0) & rows).any()):
            return self
        part, loose = self.rows(is_open), self.loose[is_open]
        low, high = loose & ~(loose - 1), 1 << bit_length(loose) - 1
        fillings = (loose ^ loose, loose, low, high, loose ^ high, loose & loose // 3)
        samples = (part.with_bits(part.bits | filling) for filling in fillings)
        found = union(self.rows(~is_open), *samples).distinct()
        return found.marked(PARTIAL, part.inputs_among(bit_count(loose) > 2))

    def also(self, rows: Mask, bits: Bits, loose: Bits | None = None) -> Choices:
        """With a second choice for some of the rows."""
        return union(self, self.with_bits(bits, loose).rows(rows)) if rows.any() else self

    def distinct(self) -> Choices:
        if self.is_single:
            return self
        # Most inputs have one row, so only the others are sorted.
        places = np.flatnonzero((self.sizes > 1)[self.owner])
        part, order = self.rows(places), np.arange(len(self.owner))
        order[places] = places[
            np.lexsort((_sortable(part.loose), _sortable(part.bits), part.owner))
        ]
        bits, loose, owner = self.bits[order[places]], self.loose[order[places]], part.owner
        is_alike = (bits[1:] == bits[:-1]) & (loose[1:] == loose[:-1])
        is_alike |= self.has(POISON | UNKNOWN)[owner[1:]]
        return self.rows(np.delete(order, places[1:][is_alike & (owner[1:] == owner[:-1])]))

    def as_truth(self) -> Choices:
        """An i1 that has both its values has no others."""
        value = self.sampled().distinct()
        return value if value.is_single else value.unmarked(PARTIAL, value.sizes > 1)

    def ends(self, format_: Format) -> tuple[Numbers, Numbers]:
        """The ranks of the lowest and the highest number among each input's choices."""
        numbers = self.rows(~format_.is_nan(self.bits))
        low, high = np.full(self.count, ones(63)), np.full(self.count, -ones(63))
        np.minimum.at(low, numbers.owner, format_.rank(numbers.bits))
        np.maximum.at(high, numbers.owner, format_.rank(numbers.bits))
        return low, high


@dataclass(frozen=True)
class Seen:
    """One observable scalar."""

    name: str
    type: Type
    value: Choices
    of: Value | None = None  # in the IR, for tracing poison back


def union(*parts: Choices) -> Choices:
    """All their rows, and all their marks."""
    origins = [part.origin for part in parts if part.origin is not None]
    merged = Choices(
        np.concatenate([part.owner for part in parts]),
        np.concatenate([part.bits for part in parts]),
        np.concatenate([part.loose for part in parts]),
        reduce(np.bitwise_or, (part.marks for part in parts)),
        reduce(np.maximum, origins) if origins else None,
    )
    return merged.rows(np.argsort(merged.owner, kind="stable"))


def only(inputs: Mask, value: Choices) -> Choices:
    """The part of a value that a union takes for some of the inputs."""
    origin = None if value.origin is None else value.origin * inputs
    return replace(value.rows(inputs[value.owner]), marks=value.marks * inputs, origin=origin)


def either(inputs: Mask, then: Choices, otherwise: Choices) -> Choices:
    if inputs.all() or not inputs.any():
        return then if inputs[0] else otherwise
    if not (then.is_single and otherwise.is_single):
        return union(only(inputs, then), only(~inputs, otherwise))
    origins = [0 if each.origin is None else each.origin for each in (then, otherwise)]
    return Choices(
        then.owner,
        np.where(inputs, then.bits, otherwise.bits),
        np.where(inputs, then.loose, otherwise.loose),
        np.where(inputs, then.marks, otherwise.marks),
        None if then.origin is otherwise.origin is None else np.where(inputs, *origins),
    )


def combinations(*operands: Choices) -> Sequence[Choices]:
    """The operands with their rows repeated, so that row by row they form every combination."""
    marks = reduce(np.bitwise_or, (operand.marks for operand in operands))
    if all(operand.is_single for operand in operands):
        return [Choices(each.owner, each.bits, each.loose, marks) for each in operands]
    sizes = [operand.sizes for operand in operands]
    totals = reduce(np.multiply, sizes)
    is_thinned = (marks & UNDEF != 0) & (totals > _MAX_SAMPLES)
    is_lost = ~is_thinned & (totals > _MAX_COMBINATIONS)
    marks = marks | is_thinned * WORD(PARTIAL) | is_lost * WORD(UNKNOWN)
    kept = np.where(is_thinned, _MAX_SAMPLES, np.where(is_lost, 1, totals))
    owner = np.repeat(_each(len(marks)), kept)
    rest = np.arange(len(owner)) - starts(kept)[owner]
    if is_thinned.any():  # a prime step visits each operand's choices evenly
        rest = np.where(is_thinned[owner], rest * 7919 % totals[owner], rest)
    repeated = []
    for operand, size in zip(operands, sizes):
        pick = owner
        if not operand.is_single:
            rest, pick = np.divmod(rest, size[owner])
            pick += starts(size)[owner]
        repeated.append(Choices(owner, operand.bits[pick], operand.loose[pick], marks))
    return repeated


def exact_combinations(*operands: Choices) -> Sequence[Choices]:
    """For operations that need every bit of their operands."""
    first, *rest = combinations(*(operand.sampled() for operand in operands))
    return [first.pinned(), *rest]


def joined(low: Choices, high: Choices, position: int) -> Choices:
    """The two side by side in one word, with `high` from that bit on."""
    low, high = combinations(low, high)
    bits, loose = low.bits | high.bits << position, low.loose | high.loose << position
    return low.with_bits(bits, loose).pinned()


def starts(sizes: Numbers) -> Numbers:
    return sizes.cumsum() - sizes


@lru_cache(maxsize=4)
def _each(count: int) -> Numbers:
    return np.arange(count)


@lru_cache(maxsize=4)
def _zeros(count: int) -> Bits:
    """Shared, so nobody may write to it."""
    zeros = np.zeros(count, WORD)
    zeros.flags.writeable = False
    return zeros


def _zeros_like(bits: Bits) -> Bits:
    return np.zeros_like(bits) if bits.dtype == object else _zeros(len(bits))


def _sortable(bits: Bits) -> Numbers:
    return np.unique(bits, return_inverse=True)[1] if bits.dtype == object else bits
