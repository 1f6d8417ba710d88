"""Tables of values worth trying, by type and theme.

All the scalars of one input are drawn under the same theme, because a fault often needs several
special values at once: two zeros, or a product on a rounding tie and a tiny addend.
"""

from __future__ import annotations

from enum import IntEnum
from functools import cache

import numpy as np

from harness.verify.model.arrays import WORD, Bits, holder, ones, unsigned
from harness.verify.model.ieee import DOUBLE, HALF, SINGLE, Format

COLUMNS = 4096


class Theme(IntEnum):
    PLAIN = 0
    BOUNDARY = 1
    TIES = 2
    MODERATE = 3
    SHORT = 4
    RANDOM = 5


@cache
def float_table(format_: Format) -> Bits:
    """A row for each theme. Half of the values are negative."""
    random = np.random.default_rng(0)
    fraction_bits, infinity = format_.fraction_bits, format_.infinity

    def encoded(*numbers: float) -> Bits:
        return format_.encode(np.array(numbers))

    def near_one(spread: int) -> Bits:
        exponents = format_.bias + random.integers(-spread, spread + 1, COLUMNS)
        return exponents.astype(WORD) << fraction_bits | random_bits(random, fraction_bits)

    nans = np.array([format_.quiet, format_.quiet | 5, 1, format_.quiet >> 1], WORD) | infinity
    plain = [encoded(0, 0, 0, 1, 1, 2, 0.5, np.inf), nans[:1]]
    # The ends of each format's range, and of each integer type's.
    edges = [2.0**power for power in (-149, -126, -25, -24, -14, 7, 8, 15, 16, 23, 24, 31, 32, 63)]
    edges = [*edges, 64504, 65504, 65520, 3.4028235e38, 2.0**52, 0.5, 1, 1.5, 2.5, 0.15915494]
    centres = np.concatenate([encoded(*edges), np.array([2, 1 << fraction_bits, infinity], WORD)])
    boundary = [*plain, *plain, nans, centres, np.maximum(centres, 1) - 1, centres + 1]
    boundary += [np.array([1, 1, 1, format_.quiet, format_.quiet + 1], WORD)]
    ties = [encoded(1.5, 3, 6, 12), encoded(1, 2, 4, 8) + 1, np.array([1, 1, 2], WORD)]
    for narrower in (HALF, SINGLE):
        if narrower.width < format_.width:
            ties.append(encoded(1, 2) | 1 << fraction_bits - narrower.fraction_bits - 1)
    # With few significant bits, sums and products are often exact or exactly halfway.
    dropped = random.integers(0, fraction_bits + 1, COLUMNS).astype(WORD)
    rows = [random.choice(np.concatenate(pool), COLUMNS) for pool in (plain, boundary, ties)]
    rows += [near_one(3), near_one(14) >> dropped << dropped, random_bits(random, format_.width)]
    signs = random.integers(0, 2, (len(rows), COLUMNS)).astype(WORD) << format_.width - 1
    return np.array(rows) ^ signs


@cache
def integer_table(width: int) -> Bits:
    random = np.random.default_rng(0)
    top = 1 << width - 1
    plain = [0, 0, 1, 1, 2, -1, top, top - 1]
    boundary = [*plain, *range(-2, 66)]
    for byte in range(0, width, 8):
        boundary += [lane << byte for lane in (1, 0x7F, 0x80, 0xFF, 0x1FF)] * 2
        boundary += [ones(byte), ~(0xFF << byte), -1 << byte]
    # Halfway between two floats, and just off it.
    ties = [
        sign * ((1 << format_.fraction_bits + 1 | low) << shift | sticky)
        for format_ in (HALF, SINGLE, DOUBLE)
        for shift in range(max(width - format_.fraction_bits - 1, 0))
        for low, sticky in ((1, 0), (3, 0), (1, 1))
        for sign in (1, -1)
    ]
    rows = [
        random.choice(np.array([number & ones(width) for number in pool], holder(width)), COLUMNS)
        for pool in (plain, boundary, ties or boundary)
    ]
    short = random_bits(random, width) >> random.integers(0, width, COLUMNS).astype(holder(width))
    rows += [unsigned(random.integers(-4, 2 * width, COLUMNS), width), short]
    rows += [random_bits(random, width)]
    # An integer may be a float, or a pair of halves, in disguise.
    table = np.array(rows)
    for start, format_ in enumerate((HALF, SINGLE, DOUBLE)):
        if format_.width <= width <= 64:
            floats = float_table(format_)
            pairs = floats | np.roll(floats, 1, axis=1) << format_.width
            table[:, start::12] = pairs[:, start::12] & ones(width)
    return table


def random_bits(random: np.random.Generator, width: int, count: int = COLUMNS) -> Bits:
    low = random.integers(0, ones(min(width, 64)), count, WORD, endpoint=True)
    if width <= 64:
        return low
    return low.astype(object) | random_bits(random, width - 64, count).astype(object) << 64
