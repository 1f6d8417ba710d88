"""IEEE 754 arithmetic on bit patterns, rounding to nearest even.

Numbers are doubles. One sum, product, quotient or root of narrower numbers may be rounded from
its double result, which has more than twice their precision. A fused multiply-add may not.
"""

from __future__ import annotations

import math

import numpy as np

from harness.ir.types import Type
from harness.verify.langref.floats import FloatLayout
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, ones


class Format(FloatLayout):
    def decode(self, bits: Bits) -> Numbers:
        if self is BRAIN:
            return SINGLE.decode(bits << 16)
        size = self.width // 8
        return bits.astype(f"u{size}").view(f"f{size}").astype(np.float64)

    def encode(self, numbers: Numbers) -> Bits:
        """The nearest values. NaNs come out quiet."""
        if self is BRAIN:  # numpy has no such type
            exponent = np.maximum(np.frexp(numbers)[1] - 1, 1 - self.bias) - self.fraction_bits
            return SINGLE.encode(np.ldexp(np.rint(np.ldexp(numbers, -exponent)), exponent)) >> 16
        size = self.width // 8
        bits = numbers.astype(f"f{size}").view(f"u{size}").astype(WORD)
        return np.where(np.isnan(numbers), bits | self.quiet, bits)

    def rounded(self, numbers: Numbers) -> Numbers:
        return self.decode(self.encode(numbers))

    def magnitude(self, bits: Bits) -> Bits:
        return bits & self.sign - 1

    def exponent(self, bits: Bits) -> Numbers:
        """The field, with its bias."""
        return (self.magnitude(bits) >> self.fraction_bits).astype(np.int64)

    def is_nan(self, bits: Bits) -> Mask:
        return self.magnitude(bits) > self.infinity

    def is_signalling(self, bits: Bits) -> Mask:
        return self.is_nan(bits) & (bits & self.quiet == 0)

    def is_denormal(self, bits: Bits) -> Mask:
        return self.magnitude(bits) - 1 < ones(self.fraction_bits)

    def is_in_class(self, bits: Bits, classes: Bits | int) -> Mask:
        """Bits 0 and 1 are the NaNs; 2 to 9 run from -infinity to +infinity."""
        magnitude = self.magnitude(bits)
        size = (magnitude > 0) * 1 + (self.exponent(bits) > 0) + (magnitude == self.infinity)
        number = np.where(bits & self.sign, 5 - size, 6 + size)
        position = np.where(self.is_nan(bits), ~self.is_signalling(bits), number)
        return classes >> position.astype(WORD) & 1 != 0

    def flushed(self, bits: Bits) -> Bits:
        return np.where(self.is_denormal(bits), bits & self.sign, bits)

    def rank(self, bits: Bits) -> Numbers:
        """Integers in the order of the numbers, with -0.0 just below +0.0."""
        magnitude = self.magnitude(bits).astype(np.int64)
        return np.where(bits & self.sign, ~magnitude, magnitude)


HALF, BRAIN, SINGLE, DOUBLE = Format(16, 10), Format(16, 7), Format(32, 23), Format(64, 52)
_FORMATS = {"half": HALF, "bfloat": BRAIN, "float": SINGLE, "double": DOUBLE}


def format_of(type_: Type) -> Format | None:
    return _FORMATS.get(type_.text)


def minimum(a: Numbers, b: Numbers) -> Numbers:
    """A NaN loses to a number, and -0.0 is below +0.0."""
    return np.where((a < b) | ((a == b) & np.signbit(a)) | np.isnan(b), a, b)


def maximum(a: Numbers, b: Numbers) -> Numbers:
    return -minimum(-a, -b)


def fract(numbers: Numbers, format_: Format) -> Numbers:
    """The distance above the floor, which rounding must not take to 1.0."""
    return np.minimum(numbers - np.floor(numbers), 1 - 2.0 ** -(format_.fraction_bits + 1))


def from_integers(integers: Numbers, format_: Format) -> Numbers:
    """Doubles that round as the integers do. A double may itself have to round a 64-bit one."""
    if integers.dtype == object:
        kept = 64 if format_ is DOUBLE else 53
        return np.array([_shortened(number, kept) for number in integers.tolist()])
    if format_ is DOUBLE:
        return integers.astype(np.float64)
    sticky = (integers & 0x7FF != 0).astype(integers.dtype) << 11
    is_wide = np.abs(integers.astype(np.float64)) >= 2.0**53
    return np.where(is_wide, integers >> 11 << 11 | sticky, integers).astype(np.float64)


def _shortened(number: int, bits: int) -> float:
    """All but the leading bits become one that says whether any was set."""
    dropped = max(abs(number).bit_length() - bits, 0)
    kept = abs(number) >> dropped | (abs(number) & ones(dropped) != 0)
    return float(np.ldexp(float(kept), dropped)) * (-1 if number < 0 else 1)


def fma(a: Numbers, b: Numbers, c: Numbers, format_: Format, scale: Numbers | int = 0) -> Numbers:
    """Doubles that round to the format as the exact (a * b + c) * 2**scale does."""
    product = a * b
    if format_ is DOUBLE:
        result = np.where(np.isfinite(a) & np.isfinite(b) & np.isinf(c), c, product + c)
        exact = np.isfinite(a) & np.isfinite(b) & np.isfinite(c) & (a != 0) & (b != 0)
        columns = (x[exact].tolist() for x in np.broadcast_arrays(a, b, c, scale))
        result = np.ldexp(result, scale)
        result[exact] = list(map(_exact_fma, *columns))
        return result
    # The product is exact. Rounding the sum to odd keeps it off the narrower format's ties.
    total = product + c
    part = total - product
    error = (product - (total - part)) + (c - part)
    is_even = total.view(WORD) & 1 == 0
    nudged = np.nextafter(total, np.copysign(np.inf, error))
    return np.ldexp(np.where(np.isfinite(total) & (error != 0) & is_even, nudged, total), scale)


def _exact_fma(a: float, b: float, c: float, scale: int) -> float:
    (p, q), (r, s), (t, u) = a.as_integer_ratio(), b.as_integer_ratio(), c.as_integer_ratio()
    numerator, denominator = p * r * u + t * q * s, q * s * u
    try:
        return (numerator << max(scale, 0)) / (denominator << max(-scale, 0))
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf


def mantissa(numbers: Numbers) -> Numbers:
    return np.frexp(numbers)[0]


def exponent(numbers: Numbers) -> Numbers:
    return np.where(np.isfinite(numbers), np.frexp(numbers)[1], 0).astype(np.int64)
