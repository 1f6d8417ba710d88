"""The registers that an instruction reads and writes, as far as its text shows."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from harness.verify.targets.amdgpu.syntax import EXEC, NULL, VCC, Instruction, Operand, Register

_NO_SCALAR_RESULT = re.compile(
    r"s_(cmp|bitcmp|set|c?branch|wait|nop|sendmsg$|barrier|endpgm|clause|delay|denorm|sleep|trap"
    r"|dcache|inst_prefetch|prefetch)"
)
_ALSO_READS_RESULT = re.compile(
    r"v_(pk_)?(fmac|mac|dot\dc|writelane|swap)|s_(addk|mulk|bitset|cmov)"
)
_WAITS = {"sa_sdst": (0, 1), "va_vcc": (1, 1), "vm_vsrc": (2, 3), "va_sdst": (9, 3)}
_WAITS |= {"va_vdst": (12, 4)}
WAIT_FOR_VECTOR_ALU = "s_waitcnt_depctr depctr_va_vdst(0)"


class Uses(NamedTuple):
    reads: frozenset[Register]
    writes: frozenset[Register]
    sources: tuple[Operand, ...] = ()


@lru_cache(maxsize=8192)
def uses(inst: Instruction) -> Uses:
    count = _result_count(inst)
    results, sources = list(inst.operands[:count]), list(inst.operands[count:])
    if _ALSO_READS_RESULT.match(inst.name) or re.match("(buffer|image)_atomic", inst.name):
        sources += results
    reads, writes = _registers(sources), _registers(results)
    if reads_vcc_unnamed(inst):
        reads |= {("s", VCC)}
    if re.match(r"v_cmpx|s_\w+_(save|wr)exec", inst.name):
        writes |= {("s", EXEC)}
    if re.match(r"s_\w+_(save|wr)exec|s_cbranch_exec", inst.name):
        reads |= {("s", EXEC)}
    other = uses(inst.partner) if inst.partner else Uses(frozenset(), frozenset())
    return Uses(reads | other.reads, writes | other.writes, (*sources, *other.sources))


def reads_vcc_unnamed(inst: Instruction) -> bool:
    is_short_select = "cndmask" in inst.name and len(inst.operands) < 4
    return is_short_select or inst.name.startswith(("v_div_fmas", "s_cbranch_vcc"))


def _registers(operands: list[Operand]) -> frozenset[Register]:
    return frozenset(r for each in operands for r in each.registers if r != ("s", NULL))


def _result_count(inst: Instruction) -> int:
    name = inst.name
    if name.startswith("v_"):
        return 0 if name.startswith("v_cmpx") and len(inst.operands) < 3 else inst.result_count
    if name.startswith("s_"):
        return int(not _NO_SCALAR_RESULT.match(name))
    if "atomic" in name:
        return int(bool(inst.modifiers.keys() & {"glc", "sc0", "th"}))
    return int(not re.search("store|write|^exp|^ds_(?!read|load|b?permute|swizzle|.*_rtn)", name))


def is_vector_alu(inst: Instruction) -> bool:
    return inst.name.startswith("v_")


def is_transcendental(inst: Instruction) -> bool:
    return bool(re.match(r"v_(exp|log|rcp|rsq|sqrt|sin|cos)_", inst.name))


def is_scalar_load(inst: Instruction) -> bool:
    return inst.name.startswith(("s_load", "s_buffer_load", "s_dcache", "s_prefetch"))


def is_scalar_alu(inst: Instruction) -> bool:
    return inst.name.startswith("s_") and not is_scalar_load(inst)


def is_vector_memory(inst: Instruction) -> bool:
    return inst.name.startswith(("buffer_", "tbuffer_", "image_", "flat_", "global_", "scratch_"))


def is_lds(inst: Instruction) -> bool:
    return inst.name.startswith("ds_")


def waits_for(inst: Instruction, counter: str) -> bool:
    """Whether it waits until one of the ALUs' counters is zero."""
    if inst.name not in ("s_waitcnt_depctr", "s_wait_alu"):
        return False
    if inst.operands and isinstance(number := inst.operands[0].number, int):
        start, length = _WAITS[counter]
        return number >> start & (1 << length) - 1 == 0
    return f"depctr_{counter}(0)" in inst.text


def drains_vector_alu(inst: Instruction) -> bool:
    is_export = inst.name.startswith("exp")
    return is_vector_memory(inst) or is_lds(inst) or is_export or waits_for(inst, "va_vdst")


def wait_states(inst: Instruction) -> int:
    if inst.name == "asm":
        lines = (line.strip() for line in inst.text.splitlines())
        return sum(bool(line) and not line.startswith(";") for line in lines)
    has_count = inst.name == "s_nop" and inst.operands and isinstance(inst.operands[0].number, int)
    return 1 + int(inst.operands[0].number or 0) if has_count else 1
