"""Correctly rounded division: scale, refine a reciprocal by Newton's method, and fix up."""

from __future__ import annotations

from harness.backend.amdgpu.machine.legality import violation
from harness.backend.amdgpu.machine.mir import MInst
from harness.backend.amdgpu.machine.opcodes import OPCODES
from harness.backend.amdgpu.machine.registers import VCC, Modified
from harness.backend.amdgpu.select.selector import Operand, Selector, Words, split
from harness.ir.types import F32
from harness.ir.values import Const, Inst

_DENORMALS_ON = 3


def divide(node: Inst, s: Selector) -> Words:
    suffix, one = f"f{node.type.bits}", Const.of_float(node.type, 1)
    # v_div_scale compares its sources by register, so neither may be moved on its own later.
    top, bottom = (Modified(s.gather(s.words(x))) for x in node.operands)
    probe = MInst(OPCODES[f"v_div_scale_{suffix}"], sources=[top, bottom, top])
    if violation(probe, s.subtarget):
        top, bottom = (Modified(s.gather(s.words(x), "v")) for x in node.operands)
    scaled_bottom = s.emit(f"v_div_scale_{suffix}", bottom, bottom, top).results[0]
    scaling = s.emit(f"v_div_scale_{suffix}", top, bottom, top)
    scaled_top, minus_bottom = Modified(scaling.results[0]), Modified(scaled_bottom, neg=True)

    def fma(*operands: Operand) -> Words:
        return s.result(f"v_fma_{suffix}", *operands)

    def refined(reciprocal: Words) -> Words:
        return fma(fma(minus_bottom, reciprocal, one), reciprocal, reciprocal)

    estimate = s.result(f"v_rcp_{suffix}", Modified(scaled_bottom))
    if node.type is F32:
        _set_f32_denormals(s, True)
        reciprocal = refined(estimate)
        quotient = s.result("v_mul_f32", scaled_top, reciprocal)
        quotient = fma(fma(minus_bottom, quotient, scaled_top), reciprocal, quotient)
        remainder = fma(minus_bottom, quotient, scaled_top)
        _set_f32_denormals(s, False)
    else:
        reciprocal = refined(refined(estimate))
        quotient = s.result("v_mul_f64", scaled_top, reciprocal)
        remainder = fma(minus_bottom, quotient, scaled_top)

    if node.type is not F32 and not s.subtarget.usable_div_scale_flag:
        # The result needs scaling back if just one of the two was scaled.
        unchanged = [
            s.result("v_cmp_eq_u32", s.words(before)[1:], split(after)[1:])
            for before, after in zip(node.operands, (scaling.results[0], scaled_bottom))
        ]
        s.emit("s_xor_b64", *unchanged).results[0] = VCC
    else:
        scaling.results[1] = VCC._replace(size=s.mask_size)
    unscaled = s.result(f"v_div_fmas_{suffix}", remainder, reciprocal, quotient)
    return s.result(f"v_div_fixup_{suffix}", unscaled, bottom, top)


def _set_f32_denormals(s: Selector, enabled: bool) -> None:
    """The remainders can be denormal, so a function that flushes must stop for a moment."""
    mode = s.unit.mode
    if not mode.flush_f32:
        return
    bits = _DENORMALS_ON if enabled else 0
    others = 0 if mode.flush_f16_f64 else _DENORMALS_ON
    s.code.append(MInst(OPCODES["set_f32_denormals"], detail=bits | others << 2))
