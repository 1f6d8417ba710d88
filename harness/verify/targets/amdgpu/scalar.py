"""The scalar ALU, and the instructions that wait or set a mode."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from harness.verify.model import arrays
from harness.verify.model.arrays import Bits, filled, ones, signed, unsigned
from harness.verify.targets.amdgpu import vector
from harness.verify.targets.amdgpu.gcn import bit_field, first_one
from harness.verify.targets.amdgpu.syntax import FLAT_SCRATCH, M0, Instruction
from harness.verify.targets.amdgpu.wave import SCC, Wave

_NAME = re.compile(r"s_(\w+?)(?:_co|_nc)?(?:_i32)?_([biu])(8|16|32|64)")
_SAVES_EXEC = re.compile(r"s_(\w+)_(save|wr)exec_b(32|64)")
_ON_FLOATS = re.compile(r"s_\w+_f(16|32)(_[fiu]\d+)?")
_MODE_FIELD = re.compile(r"hwreg\(HW_REG_(?:WAVE_)?MODE, (\d+), (\d+)\)")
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
    **dict.fromkeys(("andn1", "and_not0"), lambda n, a, b: ~a & b),
    **dict.fromkeys(("orn1", "or_not0"), lambda n, a, b: ~a | b),
    "bcnt0": lambda n, a: n - np.bitwise_count(a),
    "absdiff": lambda n, a, b: np.abs(signed(unsigned(a - b, n), n)),
    "wqm": lambda n, a: ((a | a >> 1 | a >> 2 | a >> 3) & ones(n) // 15) * 15,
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
    **dict.fromkeys(
        ("ff1", "ctz"), lambda n, a: np.where(a, arrays.trailing_zeros(a, n), ones(32))
    ),
    "mul": lambda n, a, b: a * b,
    "mul_hi": lambda n, a, b: a * b >> 32,
    "bfm": lambda n, length, start: (1 << (length & n - 1)) - 1 << (start & n - 1),
}


def execute(wave: Wave, inst: Instruction) -> None:
    if inst.name.startswith("s_wait"):
        _wait(wave, inst)
    elif inst.name in ("s_denorm_mode", "s_setreg_imm32_b32", "s_setreg_b32", "s_getreg_b32"):
        _mode(wave, inst)
    elif found := re.fullmatch(r"s_pack_([lh])([lh])_b32_b16", inst.name):
        low, high = (
            wave.read(operand) >> 16 * (half == "h") & 0xFFFF
            for operand, half in zip(inst.operands[1:], found.groups())
        )
        wave.write(inst.operands[0], low | high << 16)
    elif found := _SAVES_EXEC.fullmatch(inst.name):
        width, old = int(found[3]), wave.read(wave.exec)
        new = unsigned(_LOGIC[found[1]](width, wave.read(inst.operands[1], width), old), width)
        wave.write(inst.operands[0], old if found[2] == "save" else new)
        wave.write(wave.exec, new)
        wave.set_word(SCC, unsigned(new != 0, 1))
    elif inst.name.startswith(("s_set_gpr_idx_o", "s_movrel")):
        _index(wave, inst)
    elif _ON_FLOATS.fullmatch(inst.name) or inst.name.startswith("s_cvt"):
        vector.execute_on_scalars(wave, inst)
    elif inst.name == "s_sendmsg" and "MSG_DEALLOC_VGPRS" in inst.text:
        for register in [each for each in wave.registers if each[0] == "v"]:
            wave.poke(register, wave.garbage(*register, wave.steps), wave.running)
    else:
        _compute(wave, inst)


def _wait(wave: Wave, inst: Instruction) -> None:
    limits = {counter: int(left) for counter, left in inst.modifiers.items()}
    number = inst.operands[-1].number if inst.operands else None
    names = re.findall(r"_([a-z]+cnt)", inst.name.removeprefix("s_wait"))
    if names and isinstance(number, int):
        limits = dict(zip(names[::-1], (number & 0xFF, number >> 8)))
    elif number == 0:
        limits = dict.fromkeys(("vmcnt", "expcnt", "lgkmcnt"), 0)
    elif inst.operands or not limits:
        raise inst.unsupported()
    for counter, left in limits.items():
        wave.counters.wait(counter, left, wave.running, wave.steps)


def _mode(wave: Wave, inst: Instruction) -> None:
    if (half := re.search(r"\(HW_REG_FLAT_SCR_(LO|HI)\)", inst.text)) and "setreg" in inst.name:
        wave.poke(("s", FLAT_SCRATCH + (half[1] == "HI")), wave.read(inst.operands[-1]))
        return
    field = _MODE_FIELD.search(inst.text)
    if not (field or inst.name == "s_denorm_mode"):
        raise inst.unsupported()
    start, length = (int(field[1]), int(field[2])) if field else (_DENORMAL_BITS, 4)
    mask, mode = ones(length) << start, wave.denormal_mode << _DENORMAL_BITS
    if start + length > _DENORMAL_BITS + 4:
        raise inst.unsupported()
    if inst.name == "s_getreg_b32":
        wave.write(inst.operands[0], filled(wave.count, (mode & mask) >> start))
        return
    (value,) = np.unique(wave.read(inst.operands[-1])[wave.running] << start & mask).tolist()
    if (mode := mode & ~mask | value) & ones(_DENORMAL_BITS):
        raise inst.unsupported()  # we only round to nearest
    wave.denormal_mode = mode >> _DENORMAL_BITS


def _index(wave: Wave, inst: Instruction) -> None:
    if inst.name.startswith("s_movrel"):
        vector.move_relative(
            wave, inst, wave.word(("s", M0)), "SRC0" if "rels" in inst.name else "DST"
        )
    elif inst.name.endswith("off"):
        wave.index_mode = None
    else:
        index = wave.read(inst.operands[0]) & 0xFF
        wave.index_mode = index, inst.operands[1].text.removeprefix("gpr_idx(").removesuffix(")")
        wave.set_word(("s", M0), index)


def _compute(wave: Wave, inst: Instruction) -> None:
    if not (found := _NAME.fullmatch(inst.name)):
        raise inst.unsupported()
    inst.allow()
    name, is_signed, width = found[1], found[2] == "i", int(found[3])
    name = {"add_co_ci": "addc", "sub_co_ci": "subb"}.get(name, name)
    has_result = not name.startswith(("cmp", "bitcmp"))
    reads_result = name in ("addk", "mulk", "bitset0", "bitset1", "cmov")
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
    if scc is not None and "_nc_" not in inst.name:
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
    if name == "cmov":
        return np.where(wave.word(SCC), b, a), None
    if re.fullmatch("lshl[1-4]_add", name):
        return (total := (a << int(name[4])) + b), total >> 32 != 0
    if name in ("min", "max"):
        # The manuals of RDNA3, RDNA4 and CDNA give a tie to the first, and older ones do not.
        first_wins_tie = wave.generation >= 11 or wave.processor.aligns_vgprs
        is_first = a < b if name == "min" else (a > b) | (a == b) & first_wins_tie
        return np.where(is_first, a, b), is_first
    if name in ("add", "sub", "addc", "subb"):
        carry = wave.word(SCC) if name in ("addc", "subb") else 0
        total = a + b + carry if name.startswith("add") else a - b - carry
        is_signed = total.dtype == np.int64
        return total, total != signed(unsigned(total, n), n) if is_signed else total >> n != 0
    raise inst.unsupported()
