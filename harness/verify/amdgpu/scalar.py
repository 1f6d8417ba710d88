"""The scalar ALU, and the instructions that wait or set a mode."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from harness.verify.amdgpu.syntax import Instruction
from harness.verify.amdgpu.wave import SCC, Wave
from harness.verify.model import arrays
from harness.verify.model.arrays import Bits, ones, signed, unsigned
from harness.verify.model.gcn import bit_field, first_one

# These only pace the hardware. We do not check that its hazards are kept apart.
_NO_EFFECT = {"s_nop", "s_clause", "s_delay_alu", "s_waitcnt_depctr", "s_inst_prefetch"}
_NAME = re.compile(r"s_(\w+?)(?:_i32)?_([biu])(8|16|32|64)")
_MODE_FIELD = re.compile(r"hwreg\(HW_REG_MODE, (\d+), (\d+)\)")
_DENORMAL_BITS = 4  # where they start in the mode register, above the rounding modes
_RELATIONS = {name: getattr(operator, name) for name in ("eq", "lt", "le", "gt", "ge")}
_RELATIONS["lg"] = operator.ne

# Each takes the width, then the operands. These set scc if their result is not zero.
_LOGIC: dict[str, Callable[..., Any]] = {
    "not": lambda n, a: ~a,
    "abs": lambda n, a: np.abs(a),
    "bcnt1": lambda n, a: np.bitwise_count(a),
    "and": lambda n, a, b: a & b,
    "or": lambda n, a, b: a | b,
    "xor": lambda n, a, b: a ^ b,
    "nand": lambda n, a, b: ~(a & b),
    "nor": lambda n, a, b: ~(a | b),
    "xnor": lambda n, a, b: ~(a ^ b),
    **dict.fromkeys(("andn2", "and_not1"), lambda n, a, b: a & ~b),
    **dict.fromkeys(("orn2", "or_not1"), lambda n, a, b: a | ~b),
    "lshl": lambda n, a, by: a << (by & n - 1),
    **dict.fromkeys(("lshr", "ashr"), lambda n, a, by: a >> (by & n - 1)),
    "bfe": lambda n, a, b: bit_field(a, b & n - 1, np.minimum(b >> 16 & 0x7F, 64)),
}
# These leave scc alone.
_MOVES: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("mov", "sext"), lambda n, a: a),
    "brev": lambda n, a: arrays.reversed_bits(a, n),
    # Of a signed operand, these count the copies of the sign.
    **dict.fromkeys(
        ("flbit", "clz", "cls"), lambda n, a: first_one(unsigned(np.where(a < 0, ~a, a), n), n)
    ),
    "mul": lambda n, a, b: a * b,
    "mul_hi": lambda n, a, b: a * b >> 32,
    "bfm": lambda n, length, start: (1 << (length & n - 1)) - 1 << (start & n - 1),
}


def execute(wave: Wave, inst: Instruction) -> None:
    if inst.name.startswith("s_waitcnt") and inst.name not in _NO_EFFECT:
        _wait(wave, inst)
    elif inst.name in ("s_denorm_mode", "s_setreg_imm32_b32"):
        _set_mode(wave, inst)
    elif found := re.fullmatch(r"s_pack_([lh])([lh])_b32_b16", inst.name):
        low, high = (
            wave.read(operand) >> 16 * (half == "h") & 0xFFFF
            for operand, half in zip(inst.operands[1:], found.groups())
        )
        wave.write(inst.operands[0], low | high << 16)
    elif inst.name == "s_sendmsg" and "MSG_DEALLOC_VGPRS" in inst.text:
        return
    elif inst.name not in _NO_EFFECT:
        _compute(wave, inst)


def _wait(wave: Wave, inst: Instruction) -> None:
    limits = {counter: int(left) for counter, left in inst.modifiers.items()}
    numbers = [operand.number for operand in inst.operands]
    if inst.name == "s_waitcnt_vscnt" and isinstance(numbers[-1], int):
        limits = {"vscnt": numbers[-1]}
    elif numbers == [0]:
        limits = dict.fromkeys(("vmcnt", "expcnt", "lgkmcnt"), 0)
    elif numbers:
        raise inst.unsupported()
    for counter, left in limits.items():
        wave.counters.wait(counter, left, wave.position)


def _set_mode(wave: Wave, inst: Instruction) -> None:
    field, value = _MODE_FIELD.search(inst.text), inst.operands[-1].number
    if not isinstance(value, int) or not (field or inst.name == "s_denorm_mode"):
        raise inst.unsupported()
    start, length = (int(field[1]), int(field[2])) if field else (_DENORMAL_BITS, 4)
    mask = ones(length) << start
    mode = wave.denormal_mode << _DENORMAL_BITS & ~mask | value << start & mask
    if start + length > _DENORMAL_BITS + 4 or mode & ones(_DENORMAL_BITS):
        raise inst.unsupported()  # we only round to nearest
    wave.denormal_mode = mode >> _DENORMAL_BITS


def _compute(wave: Wave, inst: Instruction) -> None:
    if not (found := _NAME.fullmatch(inst.name)):
        raise inst.unsupported()
    inst.allow()
    name, is_signed, width = found[1], found[2] == "i", int(found[3])
    has_result = not name.startswith(("cmp", "bitcmp"))
    reads_result = name in ("addk", "mulk", "bitset0", "bitset1")
    operands = inst.operands[has_result and not reads_result :]
    values = [wave.read(operand, max(width, 32)) & ones(width) for operand in operands]
    if re.match(r"(mov|add|mul|cmp)k", name):  # with a 16-bit constant
        name = name.replace("k", "", 1)
        values[-1] = unsigned(signed(values[-1], 16), 32) if is_signed else values[-1]
    result, scc = _result(
        wave, inst, name, width, [signed(v, width) if is_signed else v for v in values]
    )
    if has_result:
        wave.write(inst.operands[0], unsigned(result, 64))
    if scc is not None:
        wave.set_word(SCC, unsigned(scc, 1))


def _result(
    wave: Wave, inst: Instruction, name: str, n: int, values: list[Bits]
) -> tuple[Bits, Bits | None]:
    """The result, and scc if the instruction sets it."""
    a, b = values[0], values[-1]
    if name in _LOGIC:
        result = unsigned(_LOGIC[name](n, *values), n)
        return result, result != 0
    if name in _MOVES:
        return _MOVES[name](n, *values), None
    if name.startswith("cmp_") and name[4:] in _RELATIONS:
        return a, _RELATIONS[name[4:]](a, b)
    if name in ("bitcmp0", "bitcmp1"):
        return a, a >> (b & n - 1) & 1 == int(name[-1])
    if name in ("bitset0", "bitset1"):
        return a & ~(1 << (b & n - 1)) | int(name[-1]) << (b & n - 1), None
    if name == "cselect":
        return np.where(wave.word(SCC), a, b), None
    if name in ("min", "max"):
        is_first = a < b if name == "min" else a > b
        return np.where(is_first, a, b), is_first
    if name in ("add", "sub", "addc", "subb"):
        carry = wave.word(SCC) if name in ("addc", "subb") else 0
        total = a + b + carry if name.startswith("add") else a - b - carry
        is_signed = total.dtype == np.int64
        return total, total != signed(unsigned(total, n), n) if is_signed else total >> n != 0
    raise inst.unsupported()
