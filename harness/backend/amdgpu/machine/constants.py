"""Inline constants: the operands that cost neither a literal word nor the constant bus."""

from __future__ import annotations

from functools import cache

from harness.backend.amdgpu.target.subtarget import Subtarget
from harness.ir import floats
from harness.ir.types import F16, F32, F64, Type

_FLOAT_OF_WIDTH = {16: F16, 32: F32, 64: F64}
_INV_2PI = {16: 0x3118, 32: 0x3E22F983, 64: 0x3FC45F306DC9C882}


@cache
def _table(width: int, has_inv_2pi: bool) -> dict[int, str]:
    table = {number % (1 << width): str(number) for number in range(-16, 65)}
    for number in (0.5, 1.0, 2.0, 4.0, -0.5, -1.0, -2.0, -4.0):
        table[floats.from_number(number, _FLOAT_OF_WIDTH[width])] = str(number)
    if has_inv_2pi:
        table[_INV_2PI[width]] = "0.15915494309189532" if width == 64 else "0.15915494"
    return table


def inline_spelling(bits: int, type_: Type, subtarget: Subtarget) -> str | None:
    """How the assembler writes these bits as an inline operand of that type, if it can."""
    if type_.lanes > 1:
        return None if bits else "0"  # which half an inline constant lands in varies
    return _table(type_.bits, subtarget.inv_2pi_constant).get(bits)


def is_inline(bits: int, type_: Type, subtarget: Subtarget) -> bool:
    return inline_spelling(bits, type_, subtarget) is not None
