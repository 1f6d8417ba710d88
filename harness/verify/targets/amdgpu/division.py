"""The three instructions that keep a Newton-Raphson division away from the ends of the range."""

from __future__ import annotations

import numpy as np

from harness.verify.model import ieee
from harness.verify.model.arrays import Mask, Numbers
from harness.verify.model.ieee import SINGLE, Format


def _step(format_: Format) -> int:
    return 64 if format_ is SINGLE else 128


def scale(
    value: Numbers, denominator: Numbers, numerator: Numbers, format_: Format
) -> tuple[Numbers, Mask]:
    """`value`, which is one of the two, scaled; and whether the quotient is then scaled too."""
    step, smallest = _step(format_), 2.0 ** (1 - format_.bias)
    top, bottom = (format_.exponent(format_.encode(x)) for x in (numerator, denominator))
    is_huge = np.abs(denominator) > 1 / smallest
    underflows = np.abs(numerator) / smallest < np.abs(denominator)
    cases = [
        (top - bottom >= (96 if format_ is SINGLE else 768), step * (value == denominator), True),
        (bottom == 0, step, False),
        (is_huge & underflows, -step * (value == denominator), True),
        (is_huge, -step, False),
        (underflows, step * (value == numerator), True),
        (top <= format_.fraction_bits + 1, step, False),
    ]
    conditions, powers, flags = map(list, zip(*cases))
    has_zero = (numerator == 0) | (denominator == 0)
    scaled = np.where(has_zero, np.nan, np.ldexp(value, np.select(conditions, powers, 0)))
    return scaled, np.select(conditions, flags, False) & ~has_zero


def last_step(a: Numbers, b: Numbers, c: Numbers, is_scaled: Mask, format_: Format) -> Numbers:
    """An fma that undoes the quotient's scaling before it rounds."""
    power = np.where(np.abs(c) >= 2, _step(format_), -_step(format_)) * (is_scaled != 0)
    return ieee.fma(a, b, c, format_, power)


def fix_up(quotient: Numbers, denominator: Numbers, numerator: Numbers, format_: Format) -> Numbers:
    """The quotient with the right sign, or the right result if an operand is special."""
    top, bottom = (format_.exponent(format_.encode(x)) for x in (numerator, denominator))
    is_ordinary = np.isfinite(numerator) & np.isfinite(denominator)
    is_ordinary &= (numerator != 0) & (denominator != 0)
    magnitude = np.where(np.isfinite(quotient), np.abs(quotient), np.inf)
    magnitude = np.where(top - bottom < -(format_.bias + format_.fraction_bits), 0, magnitude)
    signed = np.where(np.signbit(numerator) != np.signbit(denominator), -magnitude, magnitude)
    return np.where(is_ordinary, signed, numerator / denominator)
