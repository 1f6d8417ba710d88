"""The values that memory holds. A byte of memory is a reference to one byte of one of them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.verify.model.arrays import WORD, Numbers, ones
from harness.verify.model.choices import (
    BETWEEN,
    POISON,
    UNDEF,
    UNKNOWN,
    Choices,
    either,
    joined,
    starts,
)

# A reference is eight times the number of an entry, plus the number of a byte in it. The first
# entries are the 256 bytes.
UNDEF_BYTE, POISON_BYTE = 256 * 8, 257 * 8
NOTHING = -1


class _Table:
    """Columns that grow."""

    def __init__(self, height: int, dtype: type) -> None:
        self.data: NDArray[Any] = np.empty((height, 4096), dtype)
        self.length = 0

    def extend(self, *rows: NDArray[Any] | int) -> int:
        start, self.length = self.length, self.length + np.size(rows[0])
        if self.length > self.data.shape[1]:
            grown = np.empty((len(rows), 2 * self.length), self.data.dtype)
            grown[:, :start] = self.data[:, :start]
            self.data = grown
        for number, row in enumerate(rows):
            self.data[number, start : self.length] = row
        return start


class Contents:
    """An entry is the choices of one input for up to eight bytes, with the lowest address first."""

    def __init__(self) -> None:
        self._rows = _Table(2, WORD)  # bits, loose
        self._entries = _Table(5, np.int32)  # first row, rows, marks, origin, bytes
        first = np.arange(258)
        self._rows.extend(first * (first < 256), (first == 256) * 0xFF)
        self._entries.extend(first, 1, (first == 256) * UNDEF + (first == 257) * POISON, 0, 1)

    def add(self, value: Choices, size: int, inputs: Numbers) -> Numbers:
        """References to the bytes of the value, with a row for each of the inputs."""
        if value.is_single:
            rows, sizes = inputs, np.ones(len(inputs), int)
        else:
            sizes = value.sizes[inputs]
            rows = _runs(starts(value.sizes)[inputs], sizes)
        start = self._rows.extend(value.bits[rows], value.loose[rows])
        origin = 0 if value.origin is None else value.origin[inputs]
        first = self._entries.extend(
            start + starts(sizes), sizes, value.marks[inputs], origin, size
        )
        return 8 * (first + np.arange(len(inputs)))[:, None] + np.arange(size)

    def read(self, references: Numbers) -> Choices:
        """The value whose bytes are each input's row."""
        size, first = references.shape[1], references[:, 0]
        is_run = (references == first[:, None] + np.arange(size)).all(1) & (first % 8 + size <= 8)
        if is_run.all():
            return self._run(first, size)
        half = size // 2
        parts = joined(self.read(references[:, :half]), self.read(references[:, half:]), 8 * half)
        return either(is_run, self._run(first, size), parts.distinct())

    def _run(self, first: Numbers, size: int) -> Choices:
        start, sizes, marks, origin, length = self._entries.data[:, first >> 3].astype(np.int64)
        owner = np.repeat(np.arange(len(first)), sizes)
        rows = start if len(owner) == len(first) else _runs(start, sizes)
        shift = (8 * (first % 8)).astype(WORD)[owner]
        bits, loose = self._rows.data[:, rows] >> shift & ones(8 * size)
        is_part = length != size
        marks = np.where(is_part & (marks & BETWEEN != 0), marks | UNKNOWN, marks).astype(WORD)
        value = Choices(owner, bits, loose, marks, origin * ~is_part)
        return value.distinct() if is_part.any() else value


def _runs(firsts: Numbers, sizes: Numbers) -> Numbers:
    return np.repeat(firsts - starts(sizes), sizes) + np.arange(sizes.sum())
