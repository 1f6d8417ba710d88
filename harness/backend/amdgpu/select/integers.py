"""Integer instructions, on the scalar unit when the operands are there."""

from __future__ import annotations

from typing import NamedTuple

from harness.backend.amdgpu.machine.registers import Modified
from harness.backend.amdgpu.select.selector import Operand, Selector, Words, split
from harness.ir.types import I1, I64
from harness.ir.values import Const, Inst


class _Opcodes(NamedTuple):
    scalar: str
    vector: str
    with_carry: str = ""  # for processors that have no other
    is_reversed: bool = False  # the vector one has its operands the other way round


BINARY = {
    "add": _Opcodes("s_add_i32", "v_add_nc_u32", "v_add_co_u32"),
    "sub": _Opcodes("s_sub_i32", "v_sub_nc_u32", "v_sub_co_u32"),
    "mul": _Opcodes("s_mul_i32", "v_mul_lo_u32"),
    "mul_high": _Opcodes("s_mul_hi_u32", "v_mul_hi_u32"),
    "and": _Opcodes("s_and_b32", "v_and_b32"),
    "or": _Opcodes("s_or_b32", "v_or_b32"),
    "xor": _Opcodes("s_xor_b32", "v_xor_b32"),
    "shl": _Opcodes("s_lshl_b32", "v_lshlrev_b32", is_reversed=True),
    "lshr": _Opcodes("s_lshr_b32", "v_lshrrev_b32", is_reversed=True),
    "ashr": _Opcodes("s_ashr_i32", "v_ashrrev_i32", is_reversed=True),
    "smin": _Opcodes("s_min_i32", "v_min_i32"),
    "smax": _Opcodes("s_max_i32", "v_max_i32"),
    "umin": _Opcodes("s_min_u32", "v_min_u32"),
    "umax": _Opcodes("s_max_u32", "v_max_u32"),
}
_WIDE_SHIFTS = {"shl": ("lshl", "b64"), "lshr": ("lshr", "b64"), "ashr": ("ashr", "i64")}
# These take the node's operands as they are. The vector opcode of ctpop also adds a number.
DIRECT = {
    "ffbh": _Opcodes("s_flbit_i32_b32", "v_ffbh_u32"),
    "sffbh": _Opcodes("", "v_ffbh_i32"),
    "cvt_pk_i16": _Opcodes("", "v_cvt_pk_i16_i32"),
    "cvt_pk_u16": _Opcodes("", "v_cvt_pk_u16_u32"),
    "ffbl": _Opcodes("s_ff1_i32_b32", "v_ffbl_b32"),
    "ctpop": _Opcodes("s_bcnt1_i32_b32", "v_bcnt_u32_b32"),
    "bitreverse": _Opcodes("s_brev_b32", "v_bfrev_b32"),
    "fshr": _Opcodes("", "v_alignbit_b32"),
    "ubfe": _Opcodes("", "v_bfe_u32"),
    "sbfe": _Opcodes("", "v_bfe_i32"),
    "perm": _Opcodes("", "v_perm_b32"),
    "mbcnt_lo": _Opcodes("", "v_mbcnt_lo_u32_b32"),
    "mbcnt_hi": _Opcodes("", "v_mbcnt_hi_u32_b32"),
}


def direct(node: Inst, s: Selector) -> Words:
    opcodes = DIRECT[node.op]
    if opcodes.scalar and s.is_scalar(*node.operands):
        return s.result(opcodes.scalar, *node.operands)
    *others, last = node.operands
    if node.op == "fshr" and isinstance(last, Const):  # from gfx11 on, that operand has 16 bits
        last = Const(last.type, last.bits % 32)
    return s.result(opcodes.vector, *others, last, 0)


def word_op(s: Selector, op: str, x: Operand, y: Operand) -> Words:
    scalar, vector, with_carry, is_reversed = BINARY[op]
    if s.is_scalar(x, y) and (op != "mul_high" or s.subtarget.scalar_mul_high):
        return s.result(scalar, x, y)
    if with_carry and not s.subtarget.add_without_carry:
        vector = with_carry
    return s.result(vector, y, x) if is_reversed else s.result(vector, x, y)


def binary(node: Inst, s: Selector) -> Words:
    x, y = node.operands
    if node.type is I1:
        inst = s.emit(f"s_{node.op}_b{32 * s.mask_size}", x, y)
        inst.results[0].register.is_mask = True
        return split(inst.results[0])
    if node.type is not I64:
        return word_op(s, node.op, x, y)
    if node.op in ("add", "sub"):
        return _with_carry(s, node.op, s.words(x), s.words(y))
    shift, kind = _WIDE_SHIFTS[node.op]
    if s.is_scalar(x, y):
        return s.result(f"s_{shift}_{kind}", x, y)
    if s.subtarget.reversed_wide_shifts:
        return s.result(f"v_{shift}rev_{kind}", y, x)
    return s.result(f"v_{shift}_{kind}", x, y)


def _with_carry(s: Selector, op: str, x: Words, y: Words) -> Words:
    if s.is_scalar(x, y):
        low = s.result(f"s_{op}_u32", x[:1], y[:1])
        return low + s.result("s_addc_u32" if op == "add" else "s_subb_u32", x[1:], y[1:])
    total, carry = s.emit(f"v_{op}_co_u32", x[:1], y[:1]).results
    return (total, *s.result(f"v_{op}_co_ci_u32", x[1:], y[1:], Modified(carry)))


def sign_extend(node: Inst, s: Selector) -> Words:
    x, width = node.operands
    assert isinstance(width, Const)
    if s.is_scalar(x):
        return s.result("s_bfe_i32", x, width.bits << 16)
    return s.result("v_bfe_i32", x, 0, width)


def condition_name(comparison: Inst) -> str:
    """The end of a compare's opcode, such as `lt_i32`."""
    predicate, bits = comparison.predicate, comparison.operands[0].type.bits
    return f"{predicate[-2:]}_{'i' if predicate[0] == 's' else 'u'}{bits}"
