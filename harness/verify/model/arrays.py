"""Bit patterns, one for each input, as arrays of 64-bit words or of Python's integers."""

from __future__ import annotations

import operator
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.files import encode

Bits = NDArray[Any]  # zero above the value's width
Numbers = NDArray[Any]  # float64 or int64
Mask = NDArray[Any]  # bool

WORD = np.uint64
RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
# SplitMix64's constants. As arrays, because numpy would convert a number anew for each operation.
_GOLDEN = np.array(0x9E3779B97F4A7C15, WORD)
_FACTORS = [np.array(each, WORD) for each in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)]
_SHIFTS = [np.array(each, WORD) for each in (30, 27, 31)]


def ones(width: int) -> int:
    return (1 << width) - 1


def any_in_row(found: Mask) -> Mask:
    return np.asarray(found.any(1))


def holder(width: int) -> type:
    return WORD if width <= 64 else object


def filled(count: int, bits: int, width: int = 64) -> Bits:
    found: Bits = np.empty(count, holder(width))
    found[:] = bits  # in half the time of `np.full`
    return found


def signed(bits: Bits, width: int) -> Numbers:
    if width > 64:
        return bits - (bits >> width - 1 << width)
    return (bits << (64 - width)).view(np.int64) >> (64 - width)


def unsigned(numbers: Numbers, width: int) -> Bits:
    """The low bits of any array of integers or truth values."""
    if numbers.dtype == object:
        return (numbers & ones(width)).astype(holder(width))
    return numbers.astype(holder(width)) & ones(width)


def overflows(op: str, is_signed: bool, width: int, a: Bits, b: Bits) -> Mask:
    if op == "mul":
        x, y = (signed(each, width) if is_signed else each for each in (a, b))
        product = x * y if width <= 32 else x.astype(object) * y.astype(object)
        return product + (1 << width - 1 if is_signed else 0) >> width != 0
    result = (a + b if op == "add" else a - b) & ones(width)
    if not is_signed:
        return result < a if op == "add" else a < b
    return ((a ^ result) & (b ^ result if op == "add" else a ^ b)) >> width - 1 != 0


def by_integer(compute: Callable[[int], int], bits: Bits) -> Bits:
    """For what numpy cannot do to wide integers."""
    return np.array(list(map(compute, bits.tolist())), object)


def bit_count(bits: Bits) -> Bits:
    if bits.dtype == object:
        return by_integer(int.bit_count, bits)
    return np.bitwise_count(bits).astype(WORD)


def bit_length(bits: Bits) -> Bits:
    if bits.dtype == object:
        return by_integer(int.bit_length, bits)
    for step in (1, 2, 4, 8, 16, 32):
        bits = bits | bits >> step
    return bit_count(bits)


def leading_zeros(bits: Bits, width: int) -> Bits:
    return width - bit_length(bits)


def trailing_zeros(bits: Bits, width: int) -> Bits:
    return bit_length(~bits & (bits - 1) & ones(width))


def reversed_bytes(bits: Bits, width: int) -> Bits:
    if width > 64:
        return by_integer(lambda n: int.from_bytes(n.to_bytes(width // 8, "big"), "little"), bits)
    return bits.byteswap() >> 64 - width


def reversed_bits(bits: Bits, width: int) -> Bits:
    if width > 64:
        return by_integer(lambda n: int(f"{n:0{width}b}"[::-1], 2), bits)
    columns = np.unpackbits(bits.astype(">u8").view(np.uint8))
    return np.packbits(columns, bitorder="little").view("<u8") >> (64 - width)


def scramble(key: Bits, *more: Bits | int | str) -> Bits:
    """A hash of all the arguments, input by input."""
    for part in more:
        if isinstance(part, np.ndarray) and part.dtype == object:
            part = unsigned(part % 0xFFFF_FFFF_FFFF_FFC5, 64)
        key = key * _GOLDEN + (token(part) if isinstance(part, str) else part)
        key ^= key >> _SHIFTS[0]
        key *= _FACTORS[0]
        key ^= key >> _SHIFTS[1]
        key *= _FACTORS[1]
        key ^= key >> _SHIFTS[2]
    return key


def token(text: str) -> int:
    return zlib.crc32(encode(text))


def clamped(numbers: Numbers, width: int, is_signed: bool) -> Numbers:
    low = -(1 << width - 1) if is_signed else 0
    return np.clip(numbers, low, low + ones(width))
