"""Bit patterns, one for each input, as arrays of 64-bit words."""

from __future__ import annotations

import operator
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.files import encode

Bits = NDArray[Any]  # uint64, zero above the value's width
Numbers = NDArray[Any]  # float64 or int64
Mask = NDArray[Any]  # bool

WORD = np.uint64
RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def ones(width: int) -> int:
    return (1 << width) - 1


def filled(count: int, bits: int) -> Bits:
    return np.full(count, bits, WORD)


def signed(bits: Bits, width: int) -> Numbers:
    return (bits << (64 - width)).view(np.int64) >> (64 - width)


def unsigned(numbers: Numbers, width: int) -> Bits:
    """The low bits of any array of integers or truth values."""
    return numbers.astype(WORD) & ones(width)


def bit_length(bits: Bits) -> Bits:
    for step in (1, 2, 4, 8, 16, 32):
        bits = bits | bits >> step
    return np.bitwise_count(bits).astype(WORD)


def leading_zeros(bits: Bits, width: int) -> Bits:
    return width - bit_length(bits)


def trailing_zeros(bits: Bits, width: int) -> Bits:
    return bit_length(~bits & (bits - 1) & ones(width))


def reversed_bits(bits: Bits, width: int) -> Bits:
    columns = np.unpackbits(bits.astype(">u8").view(np.uint8))
    return np.packbits(columns, bitorder="little").view("<u8") >> (64 - width)


def scramble(key: Bits, *more: Bits | int | str) -> Bits:
    """A hash of all the arguments, input by input."""
    for part in more:
        key = key * 0x9E3779B97F4A7C15 + (token(part) if isinstance(part, str) else part)
        key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9
        key = (key ^ key >> 27) * 0x94D049BB133111EB
        key ^= key >> 31
    return key


def token(text: str) -> int:
    return zlib.crc32(encode(text))
