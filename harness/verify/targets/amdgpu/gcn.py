"""Arithmetic that AMDGPU has both as an intrinsic and as an instruction."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from harness.verify.model import arrays, ieee
from harness.verify.model.arrays import WORD, Bits, Numbers, ones, unsigned
from harness.verify.model.ieee import HALF

# A flat address within these 4 GB is one in the LDS, or in a lane's scratch memory.
SHARED_APERTURE, PRIVATE_APERTURE = 1 << 48, 2 << 48
STACK_LIMIT = 1 << 26  # compiled code has its stack below, and the IR its private objects above
GLOBAL_SPACES, LDS_SPACE, PRIVATE_SPACE = (0, 1, 4), 3, 5


def without_aperture(address: Bits) -> Bits:
    high = address >> 32 << 32
    return np.where((high == SHARED_APERTURE) | (high == PRIVATE_APERTURE), address - high, address)


def bit_field(value: Numbers, start: Numbers, length: Numbers) -> Numbers:
    """Sign-extended if the value is signed."""
    unused = 64 - length
    return np.where(length == 0, 0, value >> start << unused >> unused)


def first_one(bits: Bits, width: int = 32) -> Bits:
    return np.where(bits == 0, ones(32), arrays.leading_zeros(bits, width))


def first_unlike_sign(number: Numbers, width: int = 32) -> Bits:
    return first_one(unsigned(number ^ number >> 63, width), width)


def permute(high: Bits, low: Bits, selectors: Bits) -> Bits:
    source, result = high << 32 | low, np.zeros_like(low)
    for byte in range(4):
        selector = selectors >> 8 * byte & 0xFF
        sign = (source >> 16 * (selector - 8) + 15 & 1) * 0xFF
        cases = [selector < 8, selector < 12, selector == 12]
        picked = np.select(cases, [source >> 8 * selector & 0xFF, sign, 0 * sign], 0xFF)
        result = result | picked << 8 * byte
    return result


def median(a: Numbers, b: Numbers, c: Numbers) -> Numbers:
    """The greater of what is left without the first that equals the greatest, as -0.0 does 0.0."""
    lowest, highest = (pick(pick(a, b), c) for pick in (ieee.minimum, ieee.maximum))
    cases = [np.isnan(a) | np.isnan(b) | np.isnan(c), highest == a, highest == b]
    return np.select(cases, [lowest, ieee.maximum(b, c), ieee.maximum(a, c)], ieee.maximum(a, b))


def rough(doubles: Numbers) -> Numbers:
    """An inverse or a root of a `double` is only good to 2²⁹ ULP, and a compiler must refine it."""
    is_normal = np.isfinite(doubles) & (np.abs(doubles) >= np.finfo(np.float64).tiny)
    # No number of Newton steps corrects an estimate of these, so the hardware must have them right.
    is_nearly_short = doubles.view(WORD) + 256 & ones(27) < 512
    cut = (doubles.view(WORD) >> 27 << 27).view(np.float64)
    return np.where(is_normal & ~is_nearly_short, cut, doubles)


def legacy_product(a: Numbers, b: Numbers) -> Numbers:
    return np.where((a == 0) | (b == 0), 0.0, a * b)


def legacy_fma(a: Numbers, b: Numbers, c: Numbers) -> Numbers:
    return np.where((a == 0) | (b == 0), 0.0 + c, ieee.fma(a, b, c, ieee.SINGLE))


def half_toward_zero(numbers: Numbers) -> Numbers:
    nearest = HALF.encode(numbers)
    return HALF.decode(nearest - (np.abs(HALF.decode(nearest)) > np.abs(numbers)))


def normalized(numbers: Numbers, is_signed: bool) -> Bits:
    low, top = (-1, 0x7FFF) if is_signed else (0, 0xFFFF)
    return unsigned(np.rint(np.clip(np.nan_to_num(numbers), low, 1) * top).astype(np.int64), 16)


def _fields(word: Bits, count: int, is_signed: bool = False) -> Numbers:
    width = 32 // count
    fields = [word >> at & ones(width) for at in range(0, 32, width)]
    return np.array(
        [arrays.signed(each, width) if is_signed else each for each in fields], np.int64
    )


def dot_product(a: Bits, b: Bits, c: Bits, count: int, is_signed: bool) -> Numbers:
    products = _fields(a, count, is_signed) * _fields(b, count, is_signed)
    return products.sum(0) + _fields(c, 1, is_signed)[0]


def _distances(a: Bits, b: Bits, count: int) -> Bits:
    return unsigned(np.abs(_fields(a, count) - _fields(b, count)).sum(0), 32)


def _averages(a: Bits, b: Bits, c: Bits) -> Bits:
    bytes_ = _fields(a, 4) + _fields(b, 4) + (_fields(c, 4) & 1) >> 1
    return unsigned((bytes_ << np.arange(0, 32, 8)[:, None]).sum(0), 32)


def _by_face(choose: Callable[..., list[Any]]) -> Callable[..., Numbers]:
    """`choose` gives a value for each major axis: z, y and x."""

    def compute(x: Numbers, y: Numbers, z: Numbers) -> Numbers:
        is_z, is_y = (abs(z) >= abs(x)) & (abs(z) >= abs(y)), abs(y) >= abs(x)
        *values, otherwise = choose(x, y, z)
        return np.select([is_z, is_y], values, otherwise) * 1.0

    return compute


SUMS: dict[str, Callable[..., Bits]] = {
    "sad.u8": lambda a, b, c: _distances(a, b, 4) + c,
    "sad.hi.u8": lambda a, b, c: (_distances(a, b, 4) << 16) + c,
    "sad.u16": lambda a, b, c: _distances(a, b, 2) + c,
    "lerp": _averages,
}
CUBE = {
    "cubeid": _by_face(lambda x, y, z: [4 + (z < 0), 2 + (y < 0), 0 + (x < 0)]),
    "cubema": _by_face(lambda x, y, z: [2 * z, 2 * y, 2 * x]),
    "cubesc": _by_face(lambda x, y, z: [np.where(z < 0, -x, x), x, np.where(x < 0, z, -z)]),
    "cubetc": _by_face(lambda x, y, z: [-y, np.where(y < 0, -z, z), -y]),
}
APPROXIMATIONS: dict[str, Callable[..., Numbers]] = {
    "rcp": np.reciprocal,
    "rsq": lambda x: 1 / np.sqrt(x),
    "sqrt": np.sqrt,
    "log": np.log2,
    "exp2": np.exp2,
}
