"""What a running function has promised about a pointer that it was given."""

from __future__ import annotations

import re
from dataclasses import dataclass
from operator import ne

import numpy as np

from harness.ir.tokens import Attributes
from harness.verify.interpreter.exclusions import Exclusions
from harness.verify.model.arrays import WORD, Bits, Mask, any_in_row, ones

_WATCHED = 256  # bytes at each end of a range, and as many between


class Unwritten:
    """The bytes that `initializes` has yet to write."""

    def __init__(self, ranges: str, pointer: Bits, inputs: Mask) -> None:
        ends, offsets = list(map(int, re.findall(r"-?\d+", ranges))), set[int]()
        for start, end in zip(ends[::2], ends[1::2]):
            whole = range(start, end)
            offsets.update(
                whole[:_WATCHED], whole[-_WATCHED:], whole[:: len(whole) // _WATCHED + 1]
            )
        self._addresses = pointer[:, None] + np.array([at & ones(64) for at in offsets], WORD)
        self._is_left = np.repeat(inputs[:, None], len(offsets), 1)
        self.remains = inputs

    def among(self, start: Bits, size: Bits | int, inputs: Mask, writes: bool) -> Mask:
        """Who accesses some of them."""
        if not (inputs := inputs & self.remains).any():
            return inputs
        is_inside = self._addresses - start[:, None] < np.reshape(size, (-1, 1)).astype(WORD)
        found = self._is_left & is_inside & inputs[:, None]
        if writes:
            self._is_left &= ~found
            self.remains = any_in_row(self._is_left)
        return any_in_row(found)


@dataclass
class Parameter:
    name: str
    origin: int  # of the pointers that are based on it
    rights: int
    exclusions: Exclusions[bool] | None  # for `noalias`: accesses through it, and all others
    unwritten: Unwritten | None

    @staticmethod
    def of(
        name: str, origin: int, rights: int, attributes: Attributes, start: Bits, bases: Bits
    ) -> Parameter:
        parameter = Parameter(name, origin, rights, None, None)
        if "noalias" in attributes:
            parameter.exclusions = Exclusions(bases, ne)
        if "initializes" in attributes:
            parameter.unwritten = Unwritten(
                attributes["initializes"], start, np.ones_like(start, bool)
            )
        return parameter
