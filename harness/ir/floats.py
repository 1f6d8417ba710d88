"""Floating-point constants are bit patterns; these convert them."""

import math
import struct

from harness.ir.types import F16, F32, F64, FloatType, Type

_FORMATS: dict[Type, str] = {F16: "<e", F32: "<f", F64: "<d"}


def to_number(bits: int, type_: Type) -> float:
    number: float = struct.unpack(_FORMATS[type_], bits.to_bytes(type_.bits // 8, "little"))[0]
    return number


def from_number(number: float, type_: Type) -> int:
    """The nearest value of the type, ties to even."""
    try:
        return int.from_bytes(struct.pack(_FORMATS[type_], number), "little")
    except OverflowError:
        return from_number(math.copysign(math.inf, number), type_)


def is_nan(bits: int, type_: FloatType) -> bool:
    return bits & ~type_.sign_bit > type_.infinity


def is_denormal(bits: int, type_: FloatType) -> bool:
    return 0 < bits & ~type_.sign_bit < 1 << type_.fraction_bits


def convert(bits: int, source: FloatType, target: FloatType) -> int:
    """The nearest value in another format. A NaN keeps its sign and its leading payload bits."""
    if not is_nan(bits, source):
        return from_number(to_number(bits, source), target)
    fraction = bits & (1 << source.fraction_bits) - 1
    payload = fraction << target.fraction_bits >> source.fraction_bits
    sign = target.sign_bit if bits & source.sign_bit else 0
    return sign | target.infinity | (payload or target.quiet_bit)
