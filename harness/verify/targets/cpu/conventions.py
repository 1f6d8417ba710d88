"""Where one shape of function has each bit of its arguments and its result, and what it keeps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from harness.ir.types import Type
from harness.verify.model.arrays import WORD, Bits, Mask, filled, ones, unsigned

IN_REGISTERS, ON_STACK, IN_BUFFERS = range(3)  # the last is the first of its kind

Frame = list[Bits]  # for each area, a row of words for each input


class Field(NamedTuple):
    """Some bits of one word."""

    area: int
    position: int  # in bits; on the stack, from the callee's stack pointer
    length: int

    @property
    def end(self) -> int:
        return self.position + self.length

    def get(self, frame: Frame) -> Bits:
        word, shift = divmod(self.position, 64)
        return frame[self.area][:, word] >> shift & ones(self.length)

    def put(self, frame: Frame, bits: Bits | int) -> None:
        (word, shift), words = divmod(self.position, 64), frame[self.area]
        mask = ones(self.length) << shift
        words[:, word] = words[:, word] & ones(64) - mask | bits << shift & mask


def fields(area: int, position: int, length: int) -> Iterator[Field]:
    end = position + length
    while position < end:
        yield (field := Field(area, position, min(end - position, 64 - position % 64)))
        position = field.end


class Place(NamedTuple):
    """Of one scalar."""

    type: Type
    parts: Sequence[Field]  # the lowest bits first
    padding: Sequence[Field] = ()  # the bits beside it that the convention specifies
    fill: str = ""  # "zero-extended", "sign-extended" or "NaN-boxed"

    def get(self, frame: Frame) -> Bits:
        bits, start = filled(len(frame[0]), 0, self.type.bits), 0
        for part in self.parts:
            bits, start = bits | part.get(frame).astype(bits.dtype) << start, start + part.length
        return bits

    def put(self, frame: Frame, bits: Bits) -> None:
        start = 0
        for part in self.parts:
            part.put(frame, unsigned(bits >> start, part.length))
            start += part.length
        for part in self.padding:
            part.put(frame, self._filling(bits))

    def is_ill_padded(self, frame: Frame, bits: Bits) -> Mask:
        found = np.zeros(len(bits), bool)
        for part in self.padding:
            found |= part.get(frame) != self._filling(bits) & ones(part.length)
        return found

    def _filling(self, bits: Bits) -> Bits:
        if self.fill == "sign-extended":
            return -unsigned(bits >> self.type.bits - 1, 1)
        return np.full(len(bits), ones(64) * (self.fill == "NaN-boxed"), WORD)


class Buffer(NamedTuple):
    """Memory of the caller's, whose address it passes in place of a value."""

    pointer: Field
    size: int


@dataclass(frozen=True)
class Convention:
    arguments: Sequence[Sequence[Place]]  # of each parameter; of one that is `byval`, its bytes
    results: Sequence[Place]
    buffers: Sequence[Buffer]
    stack_size: int  # the callee may write so many bytes, from its stack pointer on
    popped: int  # by how much the stack pointer is higher after the return
    saved: Bits  # a mask for the state
    slack: int = 0  # bytes after `stack_size` that may be the callee's too
    handed_back: Field | None = None  # the pointer that the architecture's `sret_register` returns

    @property
    def sizes(self) -> list[int]:
        """Of the areas after the registers."""
        return [self.stack_size, *(each.size for each in self.buffers)]
