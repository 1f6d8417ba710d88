"""Selection rules: one instruction for several nodes."""

from __future__ import annotations

from harness.backend.amdgpu.analysis.known_bits import possible_bits
from harness.backend.amdgpu.select.floats import change_sign, sign_mask
from harness.backend.amdgpu.select.integers import condition_name
from harness.backend.amdgpu.select.selector import Selector, Signed, Words, fusion, modifier
from harness.ir.types import I32
from harness.ir.values import Const, Inst


@modifier.on("fneg", "fabs")
def fneg_source_modifier(signed: Signed, s: Selector) -> Signed | None:
    """op (-x), op |x| -> op with that source modifier. Packed instructions only negate."""
    match signed.value:
        case Inst("fneg", [x]):
            return Signed(x, signed.neg ^ (not signed.abs), signed.abs)
        case Inst("fabs", [x]) if x.type.lanes == 1:
            return Signed(x, signed.neg, True)
    return None


@fusion.on("fneg")
def fneg_of_fabs(node: Inst, s: Selector) -> Words | None:
    """-|x| -> x | sign bit."""
    match node.operands:
        case [Inst("fabs", [x])]:
            return change_sign(s, "or", x, sign_mask(node.type))
    return None


@fusion.on("and")
def bit_field_extract(node: Inst, s: Selector) -> Words | None:
    """(x >> n) & (2^w - 1) -> v_bfe_u32 x, n, w."""
    match node.operands:
        case [Inst("lshr", [x, Const(start)]), Const(mask)] if (
            mask & mask + 1 == 0 and start + mask.bit_length() < 32 and not s.is_scalar(x)
        ):
            return s.result("v_bfe_u32", x, start, mask.bit_length())
    return None


@fusion.on("mul")
def multiply_24_bits(node: Inst, s: Selector) -> Words | None:
    """x * y -> v_mul_u32_u24, four times as fast, when both are known to fit 24 bits."""
    x, y = node.operands
    if s.is_scalar(x, y) or (possible_bits(x) | possible_bits(y)) >> 24:
        return None
    return s.result("v_mul_u32_u24", x, y)


@fusion.on("select")
def scalar_select(node: Inst, s: Selector) -> Words | None:
    """select (a < b), x, y -> s_cmp and s_cselect, when all four are uniform."""
    match node.operands:
        case [Inst("icmp", [a, b]) as comparison, x, y] if a.type is I32:
            if s.is_scalar(a, b, x, y):
                s.emit(f"s_cmp_{condition_name(comparison)}", a, b)
                return s.result("s_cselect_b32", x, y)
    return None


@fusion.on("or")
def shift_and_or(node: Inst, s: Selector) -> Words | None:
    """(x << n) | y -> v_lshl_or_b32 x, n, y."""
    match node.operands:
        case [Inst("shl", [x, n]) as shift, y] | [y, Inst("shl", [x, n]) as shift] if (
            s.subtarget.three_operand_logic and shift.has_one_use and not s.is_scalar(x, n)
        ):
            return s.result("v_lshl_or_b32", x, n, y)
    return None
