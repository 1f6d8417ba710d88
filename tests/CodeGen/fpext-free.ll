; RUN: llc -mtriple=amdgcn -mcpu=gfx803 -denormal-fp-math-f32=preserve-sign -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX8 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -denormal-fp-math-f32=preserve-sign -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX9,GFX9-FLUSH %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -denormal-fp-math-f32=ieee -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX9,GFX9-DENORM %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -denormal-fp-math-f32=preserve-sign -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX11 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -denormal-fp-math-f32=ieee -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX11 %s
; REQUIRES: harness-backend

; Where a mix instruction makes fpext free, fpext(x * y) + a becomes one
; multiply-add. That skips the rounding of the product to half, so both the
; multiply and the add need contract.

; --- One product ---

define float @product_plus_float(half %x, half %y, float %a) {
; GFX8-LABEL: product_plus_float:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: product_plus_float:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: product_plus_float:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: product_plus_float:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.ext = fpext half %mul to float
  %add = fadd contract float %mul.ext, %a
  ret float %add
}

define float @float_plus_product(half %x, half %y, float %a) {
; GFX8-LABEL: float_plus_product:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_add_f32_e32 v0, v2, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: float_plus_product:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: float_plus_product:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_add_f32_e32 v0, v2, v0
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: float_plus_product:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.ext = fpext half %mul to float
  %add = fadd contract float %a, %mul.ext
  ret float %add
}

define float @product_minus_float(half %x, half %y, float %a) {
; GFX8-LABEL: product_minus_float:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: product_minus_float:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v0, v1, -v2 op_sel_hi:[1,1,0]
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: product_minus_float:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: product_minus_float:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, -v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.ext = fpext half %mul to float
  %sub = fsub contract float %mul.ext, %a
  ret float %sub
}

define float @float_minus_product(half %x, half %y, float %a) {
; GFX8-LABEL: float_minus_product:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_sub_f32_e32 v0, v2, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: float_minus_product:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, -v0, v1, v2 op_sel_hi:[1,1,0]
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: float_minus_product:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_sub_f32_e32 v0, v2, v0
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: float_minus_product:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v0, -v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.ext = fpext half %mul to float
  %sub = fsub contract float %a, %mul.ext
  ret float %sub
}

define float @neg_before_extension(half %x, half %y, float %a) {
; GFX8-LABEL: neg_before_extension:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e64 v0, v0, -v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: neg_before_extension:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, -v0, v1, -v2 op_sel_hi:[1,1,0]
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: neg_before_extension:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e64 v0, v0, -v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: neg_before_extension:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v0, -v0, v1, -v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.neg = fneg half %mul
  %mul.neg.ext = fpext half %mul.neg to float
  %sub = fsub contract float %mul.neg.ext, %a
  ret float %sub
}

define float @neg_after_extension(half %x, half %y, float %a) {
; GFX8-LABEL: neg_after_extension:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e64 v0, v0, -v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: neg_after_extension:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, -v0, v1, -v2 op_sel_hi:[1,1,0]
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: neg_after_extension:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e64 v0, v0, -v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: neg_after_extension:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v0, -v0, v1, -v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.ext = fpext half %mul to float
  %mul.ext.neg = fneg float %mul.ext
  %sub = fsub contract float %mul.ext.neg, %a
  ret float %sub
}

define float @addend_is_extended_too(half %x, half %y, half %z) {
; GFX8-LABEL: addend_is_extended_too:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v2
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: addend_is_extended_too:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: addend_is_extended_too:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v1, v2
; GFX9-DENORM-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: addend_is_extended_too:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.ext = fpext half %mul to float
  %z.ext = fpext half %z to float
  %add = fadd contract float %mul.ext, %z.ext
  ret float %add
}

define <2 x float> @two_lanes(<2 x half> %x, <2 x half> %y, <2 x float> %a) {
; GFX8-LABEL: two_lanes:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v4, v0, v1
; GFX8-NEXT:    v_mul_f16_sdwa v0, v0, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v4
; GFX8-NEXT:    v_cvt_f32_f16_e32 v4, v0
; GFX8-NEXT:    v_add_f32_e32 v0, v1, v2
; GFX8-NEXT:    v_add_f32_e32 v1, v4, v3
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: two_lanes:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v2, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v1, v0, v1, v3 op_sel:[1,1,0] op_sel_hi:[1,1,0]
; GFX9-FLUSH-NEXT:    v_mov_b32_e32 v0, v2
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: two_lanes:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v4, v0, v1
; GFX9-DENORM-NEXT:    v_mul_f16_sdwa v0, v0, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:WORD_1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v1, v4
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v4, v0
; GFX9-DENORM-NEXT:    v_add_f32_e32 v0, v1, v2
; GFX9-DENORM-NEXT:    v_add_f32_e32 v1, v4, v3
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: two_lanes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v2, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    v_fma_mix_f32 v1, v0, v1, v3 op_sel:[1,1,0] op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2)
; GFX11-NEXT:    v_mov_b32_e32 v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract <2 x half> %x, %y
  %mul.ext = fpext <2 x half> %mul to <2 x float>
  %add = fadd contract <2 x float> %mul.ext, %a
  ret <2 x float> %add
}

; Fused or not, the other user has to see the product rounded to half.
define { float, half } @product_has_second_use(half %x, half %y, float %a) {
; GFX8-LABEL: product_has_second_use:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v1, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v1
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: product_has_second_use:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mul_f16_e32 v3, v0, v1
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX9-FLUSH-NEXT:    v_mov_b32_e32 v1, v3
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: product_has_second_use:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v1, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v1
; GFX9-DENORM-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: product_has_second_use:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v3, v0, v1
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2)
; GFX11-NEXT:    v_mov_b32_e32 v1, v3
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.ext = fpext half %mul to float
  %add = fadd contract float %mul.ext, %a
  %ret0 = insertvalue { float, half } poison, float %add, 0
  %ret1 = insertvalue { float, half } %ret0, half %mul, 1
  ret { float, half } %ret1
}

define { float, float } @extension_has_second_use(half %x, half %y, float %a) {
; GFX8-LABEL: extension_has_second_use:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v0
; GFX8-NEXT:    v_add_f32_e32 v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: extension_has_second_use:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mul_f16_e32 v3, v0, v1
; GFX9-FLUSH-NEXT:    v_cvt_f32_f16_e32 v3, v3
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX9-FLUSH-NEXT:    v_mov_b32_e32 v1, v3
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: extension_has_second_use:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v1, v0
; GFX9-DENORM-NEXT:    v_add_f32_e32 v0, v1, v2
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: extension_has_second_use:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v3, v0, v1
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v1, v3
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.ext = fpext half %mul to float
  %add = fadd contract float %mul.ext, %a
  %ret0 = insertvalue { float, float } poison, float %add, 0
  %ret1 = insertvalue { float, float } %ret0, float %mul.ext, 1
  ret { float, float } %ret1
}

; --- Two products ---

; Moving the last addend inside the chain changes the order of the additions,
; which reassoc would allow. No rule does it: only the inner sum is fused.
define float @chain_plus_float(half %x, half %y, float %a, float %b, float %c) {
; GFX8-LABEL: chain_plus_float:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mac_f32_e32 v0, v2, v3
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: chain_plus_float:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX9-FLUSH-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: chain_plus_float:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_fma_f32 v0, v2, v3, v0
; GFX9-DENORM-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: chain_plus_float:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract reassoc half %x, %y
  %mul.ext = fpext half %mul to float
  %mad = call contract reassoc float @llvm.fmuladd.f32(float %a, float %b, float %mul.ext)
  %add = fadd contract reassoc float %mad, %c
  ret float %add
}

define float @float_plus_chain(half %x, half %y, float %a, float %b, float %c) {
; GFX8-LABEL: float_plus_chain:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mac_f32_e32 v0, v2, v3
; GFX8-NEXT:    v_add_f32_e32 v0, v4, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: float_plus_chain:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX9-FLUSH-NEXT:    v_add_f32_e32 v0, v4, v0
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: float_plus_chain:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_fma_f32 v0, v2, v3, v0
; GFX9-DENORM-NEXT:    v_add_f32_e32 v0, v4, v0
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: float_plus_chain:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX11-NEXT:    v_add_f32_e32 v0, v4, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract reassoc half %x, %y
  %mul.ext = fpext half %mul to float
  %mad = call contract reassoc float @llvm.fmuladd.f32(float %a, float %b, float %mul.ext)
  %add = fadd contract reassoc float %c, %mad
  ret float %add
}

define float @chain_through_fma(half %x, half %y, float %a, float %b, float %c) {
; GFX8-LABEL: chain_through_fma:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_fma_f32 v0, v2, v3, v0
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: chain_through_fma:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_fma_f32 v0, v2, v3, v0
; GFX9-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: chain_through_fma:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract reassoc half %x, %y
  %mul.ext = fpext half %mul to float
  %fma = call contract reassoc float @llvm.fma.f32(float %a, float %b, float %mul.ext)
  %add = fadd contract reassoc float %fma, %c
  ret float %add
}

define float @chain_of_mul_and_add(half %x, half %y, float %a, float %b, float %c) {
; GFX8-LABEL: chain_of_mul_and_add:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mac_f32_e32 v0, v2, v3
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: chain_of_mul_and_add:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mul_f32_e32 v2, v2, v3
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX9-FLUSH-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: chain_of_mul_and_add:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_fma_f32 v0, v2, v3, v0
; GFX9-DENORM-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: chain_of_mul_and_add:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f32_e32 v2, v2, v3
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract reassoc float %a, %b
  %mul2 = fmul contract reassoc half %x, %y
  %mul2.ext = fpext half %mul2 to float
  %add = fadd contract reassoc float %mul, %mul2.ext
  %add2 = fadd contract reassoc float %add, %c
  ret float %add2
}

define float @chain_minus_float(half %x, half %y, float %a, float %b, float %c) {
; GFX8-LABEL: chain_minus_float:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mac_f32_e32 v0, v2, v3
; GFX8-NEXT:    v_sub_f32_e32 v0, v0, v4
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: chain_minus_float:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX9-FLUSH-NEXT:    v_sub_f32_e32 v0, v0, v4
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: chain_minus_float:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_fma_f32 v0, v2, v3, v0
; GFX9-DENORM-NEXT:    v_sub_f32_e32 v0, v0, v4
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: chain_minus_float:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX11-NEXT:    v_sub_f32_e32 v0, v0, v4
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract reassoc half %x, %y
  %mul.ext = fpext half %mul to float
  %mad = call contract reassoc float @llvm.fmuladd.f32(float %a, float %b, float %mul.ext)
  %sub = fsub contract reassoc float %mad, %c
  ret float %sub
}

define float @float_minus_chain(half %x, half %y, float %a, float %b, float %c) {
; GFX8-LABEL: float_minus_chain:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mac_f32_e32 v0, v2, v3
; GFX8-NEXT:    v_sub_f32_e32 v0, v4, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: float_minus_chain:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX9-FLUSH-NEXT:    v_sub_f32_e32 v0, v4, v0
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: float_minus_chain:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_fma_f32 v0, v2, v3, v0
; GFX9-DENORM-NEXT:    v_sub_f32_e32 v0, v4, v0
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: float_minus_chain:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX11-NEXT:    v_sub_f32_e32 v0, v4, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract reassoc half %x, %y
  %mul.ext = fpext half %mul to float
  %mad = call contract reassoc float @llvm.fmuladd.f32(float %a, float %b, float %mul.ext)
  %sub = fsub contract reassoc float %c, %mad
  ret float %sub
}

define float @half_chain_plus_float(half %x, half %y, half %z, half %w, float %a) {
; GFX8-LABEL: half_chain_plus_float:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_fma_f16 v0, v2, v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: half_chain_plus_float:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-NEXT:    v_fma_f16 v0, v2, v3, v0
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: half_chain_plus_float:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fmac_f16_e32 v0, v2, v3
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract reassoc half %x, %y
  %mad = call contract reassoc half @llvm.fmuladd.f16(half %z, half %w, half %mul)
  %mad.ext = fpext half %mad to float
  %add = fadd contract reassoc float %mad.ext, %a
  ret float %add
}

define float @half_chain_minus_float(half %x, half %y, half %z, half %w, float %a) {
; GFX8-LABEL: half_chain_minus_float:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_fma_f16 v0, v2, v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_sub_f32_e32 v0, v0, v4
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: half_chain_minus_float:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-NEXT:    v_fma_f16 v0, v2, v3, v0
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_sub_f32_e32 v0, v0, v4
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: half_chain_minus_float:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fmac_f16_e32 v0, v2, v3
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_sub_f32_e32 v0, v0, v4
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract reassoc half %x, %y
  %mad = call contract reassoc half @llvm.fmuladd.f16(half %z, half %w, half %mul)
  %mad.ext = fpext half %mad to float
  %sub = fsub contract reassoc float %mad.ext, %a
  ret float %sub
}

define float @float_minus_half_chain(half %x, half %y, half %z, half %w, float %a) {
; GFX8-LABEL: float_minus_half_chain:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_fma_f16 v0, v2, v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_sub_f32_e32 v0, v4, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: float_minus_half_chain:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-NEXT:    v_fma_f16 v0, v2, v3, v0
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_sub_f32_e32 v0, v4, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: float_minus_half_chain:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fmac_f16_e32 v0, v2, v3
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_sub_f32_e32 v0, v4, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract reassoc half %x, %y
  %mad = call contract reassoc half @llvm.fmuladd.f16(half %z, half %w, half %mul)
  %mad.ext = fpext half %mad to float
  %sub = fsub contract reassoc float %a, %mad.ext
  ret float %sub
}

; --- The fold must not fire ---

; With x = y = 1 + 2^-10 and a = 1 this is 0.001953125; fused it is 0.00195408.
define float @missing_contract(half %x, half %y, float %a) {
; GFX8-LABEL: missing_contract:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: missing_contract:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: missing_contract:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul half %x, %y
  %mul.ext = fpext half %mul to float
  %sub = fsub float %mul.ext, %a
  ret float %sub
}

define float @contract_only_on_multiply(half %x, half %y, float %a) {
; GFX8-LABEL: contract_only_on_multiply:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: contract_only_on_multiply:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: contract_only_on_multiply:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.ext = fpext half %mul to float
  %add = fadd float %mul.ext, %a
  ret float %add
}

define float @contract_only_on_add(half %x, half %y, float %a) {
; GFX8-LABEL: contract_only_on_add:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: contract_only_on_add:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: contract_only_on_add:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul half %x, %y
  %mul.ext = fpext half %mul to float
  %add = fadd contract float %mul.ext, %a
  ret float %add
}

define float @negated_product_missing_contract(half %x, half %y, float %a) {
; GFX8-LABEL: negated_product_missing_contract:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e64 v0, v0, -v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: negated_product_missing_contract:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e64 v0, v0, -v1
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: negated_product_missing_contract:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e64 v0, v0, -v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul half %x, %y
  %mul.ext = fpext half %mul to float
  %mul.ext.neg = fneg float %mul.ext
  %sub = fsub float %mul.ext.neg, %a
  ret float %sub
}

define float @reassoc_is_not_contract(half %x, half %y, float %a) {
; GFX8-LABEL: reassoc_is_not_contract:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: reassoc_is_not_contract:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: reassoc_is_not_contract:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul reassoc half %x, %y
  %mul.ext = fpext half %mul to float
  %add = fadd reassoc float %mul.ext, %a
  ret float %add
}

define float @chain_missing_contract(half %x, half %y, float %a, float %b, float %c) {
; GFX8-LABEL: chain_missing_contract:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mac_f32_e32 v0, v2, v3
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-FLUSH-LABEL: chain_missing_contract:
; GFX9-FLUSH:       ; %bb.0:
; GFX9-FLUSH-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-FLUSH-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-FLUSH-NEXT:    v_mad_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX9-FLUSH-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX9-FLUSH-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-DENORM-LABEL: chain_missing_contract:
; GFX9-DENORM:       ; %bb.0:
; GFX9-DENORM-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-DENORM-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-DENORM-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-DENORM-NEXT:    v_fma_f32 v0, v2, v3, v0
; GFX9-DENORM-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX9-DENORM-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: chain_missing_contract:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul half %x, %y
  %mul.ext = fpext half %mul to float
  %mad = call float @llvm.fmuladd.f32(float %a, float %b, float %mul.ext)
  %add = fadd float %mad, %c
  ret float %add
}

define float @chain_missing_reassoc(half %x, half %y, float %a, float %b, float %c) {
; GFX8-LABEL: chain_missing_reassoc:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_fma_f32 v0, v2, v3, v0
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: chain_missing_reassoc:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_fma_f32 v0, v2, v3, v0
; GFX9-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: chain_missing_reassoc:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v2, v3, v0 op_sel_hi:[0,0,1]
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v4
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.ext = fpext half %mul to float
  %fma = call contract float @llvm.fma.f32(float %a, float %b, float %mul.ext)
  %add = fadd contract float %fma, %c
  ret float %add
}

define float @half_chain_missing_contract(half %x, half %y, half %z, half %w, float %a) {
; GFX8-LABEL: half_chain_missing_contract:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_fma_f16 v0, v2, v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_sub_f32_e32 v0, v4, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: half_chain_missing_contract:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-NEXT:    v_fma_f16 v0, v2, v3, v0
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_sub_f32_e32 v0, v4, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: half_chain_missing_contract:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fmac_f16_e32 v0, v2, v3
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_sub_f32_e32 v0, v4, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul half %x, %y
  %mad = call half @llvm.fmuladd.f16(half %z, half %w, half %mul)
  %mad.ext = fpext half %mad to float
  %sub = fsub float %a, %mad.ext
  ret float %sub
}

; No instruction extends to double for free.
define double @half_to_double(half %x, half %y, double %a) {
; GFX8-LABEL: half_to_double:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f64_f32_e32 v[0:1], v0
; GFX8-NEXT:    v_add_f64 v[0:1], v[0:1], v[2:3]
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: half_to_double:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX9-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX9-NEXT:    v_cvt_f64_f32_e32 v[0:1], v0
; GFX9-NEXT:    v_add_f64 v[0:1], v[0:1], v[2:3]
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: half_to_double:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    v_cvt_f64_f32_e32 v[0:1], v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_add_f64 v[0:1], v[0:1], v[2:3]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract half %x, %y
  %mul.ext = fpext half %mul to double
  %add = fadd contract double %mul.ext, %a
  ret double %add
}

define double @float_to_double(float %x, float %y, double %a) {
; GFX8-LABEL: float_to_double:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f64_f32_e32 v[0:1], v0
; GFX8-NEXT:    v_add_f64 v[0:1], v[0:1], v[2:3]
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: float_to_double:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX9-NEXT:    v_cvt_f64_f32_e32 v[0:1], v0
; GFX9-NEXT:    v_add_f64 v[0:1], v[0:1], v[2:3]
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: float_to_double:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f64_f32_e32 v[0:1], v0
; GFX11-NEXT:    v_add_f64 v[0:1], v[0:1], v[2:3]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul contract float %x, %y
  %mul.ext = fpext float %mul to double
  %add = fadd contract double %mul.ext, %a
  ret double %add
}
