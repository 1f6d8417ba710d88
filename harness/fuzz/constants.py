"""The constants that a guard is likely to have forgotten."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random

from harness.ir.types import FloatType, Type
from harness.ir.values import Const

_NUMBERS = (0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -2.0, math.inf, -math.inf, 65504.0, 65536.0, 0.1, 1e-7)


def near(constant: Const, others: Sequence[Const], chance: Random) -> Const:
    """One step from the constant, on or just past one of the others, or at a boundary."""
    type_ = constant.type
    rivals = [each for each in others if each.type is type_ and each != constant]
    way = chance.random()
    if rivals and way < 0.3:
        rival, step = chance.choice(rivals), chance.choice([-1, 0, 1])
        if isinstance(type_, FloatType):
            return Const.of_float(type_, rival.number + step)
        return Const.of_int(type_, rival.bits + step)
    if way > 0.7:
        return boundary(type_, chance)
    bits = constant.bits
    if isinstance(type_, FloatType):
        exponent = 1 << type_.fraction_bits
        steps = [bits ^ type_.sign_bit] * 3 + [bits + 1, bits - 1, bits + exponent, bits - exponent]
    else:
        one_bit = 1 << chance.randrange(type_.bits)
        steps = [bits + 1, bits - 1, bits + 8, bits - 8, bits + 4, bits * 2, bits * 2 + 1]
        steps += [bits >> 1, bits << 8, bits >> 8, bits ^ one_bit, ~bits, -bits]
    return Const.of_int(type_, chance.choice(steps))


def boundary(type_: Type, chance: Random) -> Const:
    if isinstance(type_, FloatType):
        if chance.random() < 0.75:
            return Const.of_float(type_, chance.choice(_NUMBERS))
        denormal, smallest_normal = 1 << type_.fraction_bits - 1, 1 << type_.fraction_bits
        return Const(
            type_, chance.choice([1, denormal, smallest_normal, type_.infinity | type_.quiet_bit])
        )
    powers = [n for n in (0, 1, 6, 7, 8, 12, 15, 16, 20, 23, 24, 31, 32) if n < type_.bits]
    power = 1 << chance.choice([*powers, type_.bits - 1])
    return Const.of_int(type_, chance.choice([power, power - 1, power - 1, power + 1, -power]))
