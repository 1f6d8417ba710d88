"""Integer instructions, on the scalar unit when the operands are uniform."""

from __future__ import annotations

from harness.backend.amdgpu.machine.registers import Source
from harness.backend.amdgpu.select.selector import Operand, Selector, Words, split
from harness.ir.types import I1, I64
from harness.ir.values import Const, Inst

# The scalar and the vector opcode for each node.
BINARY = {
    "add": ("s_add_i32", "v_add_nc_u32"),
    "sub": ("s_sub_i32", "v_sub_nc_u32"),
    "mul": ("s_mul_i32", "v_mul_lo_u32"),
    "mul_high": ("", "v_mul_hi_u32"),
    "and": ("s_and_b32", "v_and_b32"),
    "or": ("s_or_b32", "v_or_b32"),
    "xor": ("s_xor_b32", "v_xor_b32"),
    "shl": ("s_lshl_b32", "v_lshlrev_b32"),
    "lshr": ("s_lshr_b32", "v_lshrrev_b32"),
    "ashr": ("s_ashr_i32", "v_ashrrev_i32"),
    "smin": ("s_min_i32", "v_min_i32"),
    "smax": ("s_max_i32", "v_max_i32"),
    "umin": ("s_min_u32", "v_min_u32"),
    "umax": ("s_max_u32", "v_max_u32"),
}


def word_op(s: Selector, op: str, x: Operand, y: Operand) -> Words:
    scalar, vector = BINARY[op]
    if scalar and s.is_uniform(x, y):
        return s.result(scalar, x, y)
    if not s.subtarget.add_without_carry:
        vector = vector.replace("_nc_", "_co_")
    return s.result(vector, y, x) if "rev" in vector else s.result(vector, x, y)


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
    scalar, vector = (name.replace("32", "64") for name in BINARY[node.op])
    if s.is_uniform(x, y):
        return s.result(scalar, x, y)
    if s.subtarget.generation < 8:
        return s.result(vector.replace("rev", ""), x, y)
    return s.result(vector, y, x)


def _with_carry(s: Selector, op: str, x: Words, y: Words) -> Words:
    if s.is_uniform(x, y):
        low = s.result(f"s_{op}_u32", x[:1], y[:1])
        return low + s.result("s_addc_u32" if op == "add" else "s_subb_u32", x[1:], y[1:])
    total, carry = s.emit(f"v_{op}_co_u32", x[:1], y[:1]).results
    return (total, *s.result(f"v_{op}_co_ci_u32", x[1:], y[1:], Source(carry)))


def sign_extend(node: Inst, s: Selector) -> Words:
    x, width = node.operands
    assert isinstance(width, Const)
    if s.is_uniform(x):
        return s.result("s_bfe_i32", x, width.bits << 16)
    return s.result("v_bfe_i32", x, 0, width)


def condition_name(comparison: Inst) -> str:
    """The end of a compare's opcode, such as `lt_i32`."""
    predicate, bits = comparison.predicate, comparison.operands[0].type.bits
    return f"{predicate[-2:]}_{'i' if predicate[0] == 's' else 'u'}{bits}"
