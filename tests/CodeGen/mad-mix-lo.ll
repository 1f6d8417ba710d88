; RUN: llc -mtriple=amdgcn -mcpu=hawaii -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX7 %s
; RUN: llc -mtriple=amdgcn -mcpu=fiji -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX8 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX900 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx906 -verify-machineinstrs < %s | FileCheck --check-prefixes=FMA,GFX906 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -verify-machineinstrs < %s | FileCheck --check-prefixes=FMA,GFX11 %s
; REQUIRES: harness-backend

; v_mad_mixlo_f16 and v_fma_mixlo_f16 round a mixed-precision multiply-add to
; half and write the low half of a register, absorbing the fptrunc.

; --- Scalars ---

define half @three_halves(half %x, half %y, half %z) #0 {
; GFX7-LABEL: three_halves:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v2
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: three_halves:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: three_halves:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: three_halves:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,1]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %z.ext = fpext half %z to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %z.ext)
  %narrow = fptrunc float %mad to half
  ret half %narrow
}

define half @addend_is_float(half %x, half %y, float %a) #0 {
; GFX7-LABEL: addend_is_float:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v2
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: addend_is_float:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: addend_is_float:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: addend_is_float:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a)
  %narrow = fptrunc float %mad to half
  ret half %narrow
}

; Unlike the f32 form, this saves a conversion even with no half operand.
define half @three_floats(float %a, float %b, float %c) #0 {
; GFX7-LABEL: three_floats:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v2
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: three_floats:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: three_floats:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v0, v0, v1, v2
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: three_floats:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %mad = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  %narrow = fptrunc float %mad to half
  ret half %narrow
}

define half @modifiers_and_high_lane(<2 x half> %x, float %a, float %b) #0 {
; GFX7-LABEL: modifiers_and_high_lane:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, -v1, |v2|, v3
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: modifiers_and_high_lane:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, -v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mad_f32 v0, v0, |v1|, v2
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: modifiers_and_high_lane:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v0, -v0, |v1|, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: modifiers_and_high_lane:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mixlo_f16 v0, -v0, |v1|, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.hi = extractelement <2 x half> %x, i32 1
  %x.hi.neg = fneg half %x.hi
  %a.abs = call float @llvm.fabs.f32(float %a)
  %ext = fpext half %x.hi.neg to float
  %mad = call float @llvm.fmuladd.f32(float %ext, float %a.abs, float %b)
  %narrow = fptrunc float %mad to half
  ret half %narrow
}

define half @explicit_fma(half %x, half %y, float %a) #0 {
; GFX7-LABEL: explicit_fma:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: explicit_fma:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: explicit_fma:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX900-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX900-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX900-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: explicit_fma:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %fma = call float @llvm.fma.f32(float %x.ext, float %y.ext, float %a)
  %narrow = fptrunc float %fma to half
  ret half %narrow
}

; The instruction preserves the other half of its destination.
define <2 x half> @replaces_low_lane(<2 x half> %x, float %a, float %b, float %c) #0 {
; GFX7-LABEL: replaces_low_lane:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v4, v2, v3
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v4
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: replaces_low_lane:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mac_f32_e32 v3, v1, v2
; GFX8-NEXT:    v_cvt_f16_f32_e32 v1, v3
; GFX8-NEXT:    v_lshrrev_b32_e32 v0, 16, v0
; GFX8-NEXT:    v_lshlrev_b32_e32 v0, 16, v0
; GFX8-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: replaces_low_lane:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_lshrrev_b32_sdwa v0, 16, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:DWORD
; GFX900-NEXT:    v_mad_mixlo_f16 v1, v1, v2, v3
; GFX900-NEXT:    v_or_b32_sdwa v0, v1, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:DWORD
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: replaces_low_lane:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_lshrrev_b32_sdwa v0, 16, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:DWORD
; GFX906-NEXT:    v_fma_mixlo_f16 v1, v1, v2, v3
; GFX906-NEXT:    v_or_b32_sdwa v0, v1, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:DWORD
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: replaces_low_lane:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b32_e32 v0, 16, v0
; GFX11-NEXT:    v_fma_mixlo_f16 v1, v1, v2, v3
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_lshlrev_b32_e32 v0, 16, v0
; GFX11-NEXT:    v_and_b32_e32 v1, 0xffff, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %mad = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  %narrow = fptrunc float %mad to half
  %vec = insertelement <2 x half> %x, half %narrow, i32 0
  ret <2 x half> %vec
}

; The other half is preserved, not cleared.
define i32 @result_is_zero_extended(half %x, half %y, float %a) #0 {
; GFX7-LABEL: result_is_zero_extended:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: result_is_zero_extended:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: result_is_zero_extended:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    v_and_b32_e32 v0, 0xffff, v0
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: result_is_zero_extended:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX906-NEXT:    v_and_b32_e32 v0, 0xffff, v0
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: result_is_zero_extended:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_and_b32_e32 v0, 0xffff, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a)
  %narrow = fptrunc float %mad to half
  %cast = bitcast half %narrow to i16
  %cast.ext = zext i16 %cast to i32
  ret i32 %cast.ext
}

define half @clamp_after_fptrunc(half %x, half %y, float %a) #0 {
; GFX7-LABEL: clamp_after_fptrunc:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v2
; GFX7-NEXT:    v_cvt_f32_f16_e64 v0, v0 clamp
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: clamp_after_fptrunc:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e64 v0, v2 clamp
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: clamp_after_fptrunc:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0] clamp
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: clamp_after_fptrunc:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0] clamp
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a)
  %narrow = fptrunc float %mad to half
  %max = call half @llvm.maxnum.f16(half %narrow, half 0.0)
  %min = call half @llvm.minnum.f16(half %max, half 1.0)
  ret half %min
}

define half @clamp_before_fptrunc(half %x, half %y, float %a) #0 {
; GFX7-LABEL: clamp_before_fptrunc:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v1, v2 clamp
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: clamp_before_fptrunc:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, v2 clamp
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: clamp_before_fptrunc:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0] clamp
; GFX900-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: clamp_before_fptrunc:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0] clamp
; GFX906-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: clamp_before_fptrunc:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0] clamp
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a)
  %max = call float @llvm.maxnum.f32(float %mad, float 0.0)
  %min = call float @llvm.minnum.f32(float %max, float 1.0)
  %narrow = fptrunc float %min to half
  ret half %narrow
}

; --- Vectors ---

define <2 x half> @two_lanes(<2 x half> %x, <2 x half> %y, <2 x half> %z) #0 {
; GFX7-LABEL: two_lanes:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v4, v0, v2
; GFX7-NEXT:    v_mac_f32_e32 v5, v1, v3
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v4
; GFX7-NEXT:    v_cvt_f16_f32_e32 v1, v5
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: two_lanes:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v4, v1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v1, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v5, v2
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mac_f32_e32 v5, v3, v4
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v5
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_or_b32_e32 v0, v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: two_lanes:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mad_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mov_b32_e32 v0, v3
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: two_lanes:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_fma_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_mov_b32_e32 v0, v3
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: two_lanes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX11-NEXT:    v_mov_b32_e32 v0, v3
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <2 x half> %x to <2 x float>
  %y.ext = fpext <2 x half> %y to <2 x float>
  %z.ext = fpext <2 x half> %z to <2 x float>
  %mad = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %x.ext, <2 x float> %y.ext, <2 x float> %z.ext)
  %narrow = fptrunc <2 x float> %mad to <2 x half>
  ret <2 x half> %narrow
}

define <3 x half> @three_lanes(<3 x half> %x, <3 x half> %y, <3 x half> %z) #0 {
; GFX7-LABEL: three_lanes:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v6, v0, v3
; GFX7-NEXT:    v_mac_f32_e32 v7, v1, v4
; GFX7-NEXT:    v_mac_f32_e32 v8, v2, v5
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v6
; GFX7-NEXT:    v_cvt_f16_f32_e32 v1, v7
; GFX7-NEXT:    v_cvt_f16_f32_e32 v2, v8
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX7-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: three_lanes:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v6, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v7, v2
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v8, v4
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v4, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v3
; GFX8-NEXT:    v_cvt_f32_f16_e32 v5, v5
; GFX8-NEXT:    v_mac_f32_e32 v8, v6, v7
; GFX8-NEXT:    v_mac_f32_e32 v4, v0, v2
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v8
; GFX8-NEXT:    v_mac_f32_e32 v5, v1, v3
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v2, v4 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_cvt_f16_f32_e32 v1, v5
; GFX8-NEXT:    v_or_b32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: three_lanes:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mad_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mad_mixlo_f16 v1, v1, v3, v5 op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mov_b32_e32 v0, v6
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: three_lanes:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_fma_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_fma_mixlo_f16 v1, v1, v3, v5 op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_mov_b32_e32 v0, v6
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: three_lanes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1]
; GFX11-NEXT:    v_fma_mixlo_f16 v1, v1, v3, v5 op_sel_hi:[1,1,1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX11-NEXT:    v_mov_b32_e32 v0, v6
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <3 x half> %x to <3 x float>
  %y.ext = fpext <3 x half> %y to <3 x float>
  %z.ext = fpext <3 x half> %z to <3 x float>
  %mad = call <3 x float> @llvm.fmuladd.v3f32(<3 x float> %x.ext, <3 x float> %y.ext, <3 x float> %z.ext)
  %narrow = fptrunc <3 x float> %mad to <3 x half>
  ret <3 x half> %narrow
}

define <4 x half> @four_lanes(<4 x half> %x, <4 x half> %y, <4 x half> %z) #0 {
; GFX7-LABEL: four_lanes:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v8, v0, v4
; GFX7-NEXT:    v_mac_f32_e32 v9, v1, v5
; GFX7-NEXT:    v_mac_f32_e32 v10, v2, v6
; GFX7-NEXT:    v_mac_f32_e32 v11, v3, v7
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v8
; GFX7-NEXT:    v_cvt_f16_f32_e32 v1, v9
; GFX7-NEXT:    v_cvt_f16_f32_e32 v2, v10
; GFX7-NEXT:    v_cvt_f16_f32_e32 v3, v11
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX7-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX7-NEXT:    v_cvt_f32_f16_e32 v3, v3
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: four_lanes:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v6, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v7, v1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v1, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v8, v2
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v9, v3
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v3, v3 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v10, v4
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v4, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v11, v5
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v5, v5 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mac_f32_e32 v10, v6, v8
; GFX8-NEXT:    v_mac_f32_e32 v4, v0, v2
; GFX8-NEXT:    v_mac_f32_e32 v11, v7, v9
; GFX8-NEXT:    v_mac_f32_e32 v5, v1, v3
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v10
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v1, v4 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_cvt_f16_f32_e32 v2, v11
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v3, v5 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_or_b32_e32 v0, v0, v1
; GFX8-NEXT:    v_or_b32_e32 v1, v2, v3
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: four_lanes:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mad_mixlo_f16 v7, v1, v3, v5 op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mad_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mad_mixhi_f16 v7, v1, v3, v5 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mov_b32_e32 v0, v6
; GFX900-NEXT:    v_mov_b32_e32 v1, v7
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: four_lanes:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_fma_mixlo_f16 v7, v1, v3, v5 op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_fma_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_fma_mixhi_f16 v7, v1, v3, v5 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_mov_b32_e32 v0, v6
; GFX906-NEXT:    v_mov_b32_e32 v1, v7
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: four_lanes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1]
; GFX11-NEXT:    v_fma_mixlo_f16 v7, v1, v3, v5 op_sel_hi:[1,1,1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_fma_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX11-NEXT:    v_fma_mixhi_f16 v7, v1, v3, v5 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_mov_b32_e32 v0, v6
; GFX11-NEXT:    v_mov_b32_e32 v1, v7
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <4 x half> %x to <4 x float>
  %y.ext = fpext <4 x half> %y to <4 x float>
  %z.ext = fpext <4 x half> %z to <4 x float>
  %mad = call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %x.ext, <4 x float> %y.ext, <4 x float> %z.ext)
  %narrow = fptrunc <4 x float> %mad to <4 x half>
  ret <4 x half> %narrow
}

define <2 x half> @two_lanes_clamp_after_fptrunc(<2 x half> %x, <2 x half> %y, <2 x half> %z) #0 {
; GFX7-LABEL: two_lanes_clamp_after_fptrunc:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v4, v0, v2
; GFX7-NEXT:    v_mac_f32_e32 v5, v1, v3
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v4
; GFX7-NEXT:    v_cvt_f16_f32_e32 v1, v5
; GFX7-NEXT:    v_cvt_f32_f16_e64 v0, v0 clamp
; GFX7-NEXT:    v_cvt_f32_f16_e64 v1, v1 clamp
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: two_lanes_clamp_after_fptrunc:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v4, v1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v1, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v5, v2
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mac_f32_e32 v5, v3, v4
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e64 v0, v5 clamp
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v1, v2 clamp dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_or_b32_e32 v0, v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: two_lanes_clamp_after_fptrunc:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mad_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mov_b32_e32 v0, v3
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: two_lanes_clamp_after_fptrunc:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_fma_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_mov_b32_e32 v0, v3
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: two_lanes_clamp_after_fptrunc:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    v_mov_b32_e32 v0, v3
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <2 x half> %x to <2 x float>
  %y.ext = fpext <2 x half> %y to <2 x float>
  %z.ext = fpext <2 x half> %z to <2 x float>
  %mad = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %x.ext, <2 x float> %y.ext, <2 x float> %z.ext)
  %narrow = fptrunc <2 x float> %mad to <2 x half>
  %max = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %narrow, <2 x half> <half 0.0, half 0.0>)
  %min = call <2 x half> @llvm.minnum.v2f16(<2 x half> %max, <2 x half> <half 1.0, half 1.0>)
  ret <2 x half> %min
}

define <3 x half> @three_lanes_clamp_after_fptrunc(<3 x half> %x, <3 x half> %y, <3 x half> %z) #0 {
; GFX7-LABEL: three_lanes_clamp_after_fptrunc:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v6, v0, v3
; GFX7-NEXT:    v_mac_f32_e32 v7, v1, v4
; GFX7-NEXT:    v_mac_f32_e32 v8, v2, v5
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v6
; GFX7-NEXT:    v_cvt_f16_f32_e32 v1, v7
; GFX7-NEXT:    v_cvt_f16_f32_e32 v2, v8
; GFX7-NEXT:    v_cvt_f32_f16_e64 v0, v0 clamp
; GFX7-NEXT:    v_cvt_f32_f16_e64 v1, v1 clamp
; GFX7-NEXT:    v_cvt_f32_f16_e64 v2, v2 clamp
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: three_lanes_clamp_after_fptrunc:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v6, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v7, v2
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v8, v4
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v4, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v3
; GFX8-NEXT:    v_cvt_f32_f16_e32 v5, v5
; GFX8-NEXT:    v_mac_f32_e32 v8, v6, v7
; GFX8-NEXT:    v_mac_f32_e32 v4, v0, v2
; GFX8-NEXT:    v_cvt_f16_f32_e64 v0, v8 clamp
; GFX8-NEXT:    v_mac_f32_e32 v5, v1, v3
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v2, v4 clamp dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_cvt_f16_f32_e64 v1, v5 clamp
; GFX8-NEXT:    v_or_b32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: three_lanes_clamp_after_fptrunc:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mad_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mad_mixlo_f16 v1, v1, v3, v5 op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mov_b32_e32 v0, v6
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: three_lanes_clamp_after_fptrunc:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_fma_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_fma_mixlo_f16 v1, v1, v3, v5 op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_mov_b32_e32 v0, v6
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: three_lanes_clamp_after_fptrunc:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    v_fma_mixlo_f16 v1, v1, v3, v5 op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    v_mov_b32_e32 v0, v6
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <3 x half> %x to <3 x float>
  %y.ext = fpext <3 x half> %y to <3 x float>
  %z.ext = fpext <3 x half> %z to <3 x float>
  %mad = call <3 x float> @llvm.fmuladd.v3f32(<3 x float> %x.ext, <3 x float> %y.ext, <3 x float> %z.ext)
  %narrow = fptrunc <3 x float> %mad to <3 x half>
  %max = call <3 x half> @llvm.maxnum.v3f16(<3 x half> %narrow, <3 x half> <half 0.0, half 0.0, half 0.0>)
  %min = call <3 x half> @llvm.minnum.v3f16(<3 x half> %max, <3 x half> <half 1.0, half 1.0, half 1.0>)
  ret <3 x half> %min
}

define <4 x half> @four_lanes_clamp_after_fptrunc(<4 x half> %x, <4 x half> %y, <4 x half> %z) #0 {
; GFX7-LABEL: four_lanes_clamp_after_fptrunc:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v8, v0, v4
; GFX7-NEXT:    v_mac_f32_e32 v9, v1, v5
; GFX7-NEXT:    v_mac_f32_e32 v10, v2, v6
; GFX7-NEXT:    v_mac_f32_e32 v11, v3, v7
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v8
; GFX7-NEXT:    v_cvt_f16_f32_e32 v1, v9
; GFX7-NEXT:    v_cvt_f16_f32_e32 v2, v10
; GFX7-NEXT:    v_cvt_f16_f32_e32 v3, v11
; GFX7-NEXT:    v_cvt_f32_f16_e64 v0, v0 clamp
; GFX7-NEXT:    v_cvt_f32_f16_e64 v1, v1 clamp
; GFX7-NEXT:    v_cvt_f32_f16_e64 v2, v2 clamp
; GFX7-NEXT:    v_cvt_f32_f16_e64 v3, v3 clamp
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: four_lanes_clamp_after_fptrunc:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v6, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v7, v1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v1, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v8, v2
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v9, v3
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v3, v3 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v10, v4
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v4, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v11, v5
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v5, v5 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mac_f32_e32 v10, v6, v8
; GFX8-NEXT:    v_mac_f32_e32 v4, v0, v2
; GFX8-NEXT:    v_mac_f32_e32 v11, v7, v9
; GFX8-NEXT:    v_mac_f32_e32 v5, v1, v3
; GFX8-NEXT:    v_cvt_f16_f32_e64 v0, v10 clamp
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v1, v4 clamp dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_cvt_f16_f32_e64 v2, v11 clamp
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v3, v5 clamp dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_or_b32_e32 v0, v0, v1
; GFX8-NEXT:    v_or_b32_e32 v1, v2, v3
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: four_lanes_clamp_after_fptrunc:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mad_mixlo_f16 v7, v1, v3, v5 op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mad_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mad_mixhi_f16 v7, v1, v3, v5 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mov_b32_e32 v0, v6
; GFX900-NEXT:    v_mov_b32_e32 v1, v7
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: four_lanes_clamp_after_fptrunc:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_fma_mixlo_f16 v7, v1, v3, v5 op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_fma_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_fma_mixhi_f16 v7, v1, v3, v5 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_mov_b32_e32 v0, v6
; GFX906-NEXT:    v_mov_b32_e32 v1, v7
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: four_lanes_clamp_after_fptrunc:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mixlo_f16 v6, v0, v2, v4 op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    v_fma_mixlo_f16 v7, v1, v3, v5 op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_fma_mixhi_f16 v6, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    v_fma_mixhi_f16 v7, v1, v3, v5 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_mov_b32_e32 v0, v6
; GFX11-NEXT:    v_mov_b32_e32 v1, v7
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <4 x half> %x to <4 x float>
  %y.ext = fpext <4 x half> %y to <4 x float>
  %z.ext = fpext <4 x half> %z to <4 x float>
  %mad = call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %x.ext, <4 x float> %y.ext, <4 x float> %z.ext)
  %narrow = fptrunc <4 x float> %mad to <4 x half>
  %max = call <4 x half> @llvm.maxnum.v4f16(<4 x half> %narrow, <4 x half> <half 0.0, half 0.0, half 0.0, half 0.0>)
  %min = call <4 x half> @llvm.minnum.v4f16(<4 x half> %max, <4 x half> <half 1.0, half 1.0, half 1.0, half 1.0>)
  ret <4 x half> %min
}

define <2 x half> @two_lanes_clamp_before_fptrunc(<2 x half> %x, <2 x half> %y, <2 x half> %z) #0 {
; GFX7-LABEL: two_lanes_clamp_before_fptrunc:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v2, v4 clamp
; GFX7-NEXT:    v_mad_f32 v1, v1, v3, v5 clamp
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f16_f32_e32 v1, v1
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: two_lanes_clamp_before_fptrunc:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v4, v1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v1, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v5, v2
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mad_f32 v3, v3, v4, v5 clamp
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, v2 clamp
; GFX8-NEXT:    v_cvt_f16_f32_e32 v1, v3
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v0, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: two_lanes_clamp_before_fptrunc:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v3, v0, v1, v2 op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_cvt_f16_f32_e32 v1, v3
; GFX900-NEXT:    v_cvt_f16_f32_sdwa v0, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX900-NEXT:    v_or_b32_sdwa v0, v1, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:DWORD
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: two_lanes_clamp_before_fptrunc:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mix_f32 v3, v0, v1, v2 op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_cvt_f16_f32_e32 v1, v3
; GFX906-NEXT:    v_cvt_f16_f32_sdwa v0, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX906-NEXT:    v_or_b32_sdwa v0, v1, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:DWORD
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: two_lanes_clamp_before_fptrunc:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v3, v0, v1, v2 op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_cvt_f16_f32_e32 v1, v3
; GFX11-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_and_b32_e32 v1, 0xffff, v1
; GFX11-NEXT:    v_lshlrev_b32_e32 v0, 16, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <2 x half> %x to <2 x float>
  %y.ext = fpext <2 x half> %y to <2 x float>
  %z.ext = fpext <2 x half> %z to <2 x float>
  %mad = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %x.ext, <2 x float> %y.ext, <2 x float> %z.ext)
  %max = call <2 x float> @llvm.maxnum.v2f32(<2 x float> %mad, <2 x float> <float 0.0, float 0.0>)
  %min = call <2 x float> @llvm.minnum.v2f32(<2 x float> %max, <2 x float> <float 1.0, float 1.0>)
  %narrow = fptrunc <2 x float> %min to <2 x half>
  ret <2 x half> %narrow
}

define <3 x half> @three_lanes_clamp_before_fptrunc(<3 x half> %x, <3 x half> %y, <3 x half> %z) #0 {
; GFX7-LABEL: three_lanes_clamp_before_fptrunc:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v3, v6 clamp
; GFX7-NEXT:    v_mad_f32 v1, v1, v4, v7 clamp
; GFX7-NEXT:    v_mad_f32 v2, v2, v5, v8 clamp
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f16_f32_e32 v1, v1
; GFX7-NEXT:    v_cvt_f16_f32_e32 v2, v2
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX7-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: three_lanes_clamp_before_fptrunc:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v6, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v7, v2
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v8, v4
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v4, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v3
; GFX8-NEXT:    v_cvt_f32_f16_e32 v5, v5
; GFX8-NEXT:    v_mad_f32 v6, v6, v7, v8 clamp
; GFX8-NEXT:    v_mad_f32 v0, v0, v2, v4 clamp
; GFX8-NEXT:    v_cvt_f16_f32_e32 v2, v6
; GFX8-NEXT:    v_mad_f32 v1, v1, v3, v5 clamp
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v0, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_cvt_f16_f32_e32 v1, v1
; GFX8-NEXT:    v_or_b32_e32 v0, v2, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: three_lanes_clamp_before_fptrunc:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v6, v0, v2, v4 op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mad_mix_f32 v1, v1, v3, v5 op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_cvt_f16_f32_e32 v2, v6
; GFX900-NEXT:    v_cvt_f16_f32_sdwa v0, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX900-NEXT:    v_cvt_f16_f32_e32 v1, v1
; GFX900-NEXT:    v_or_b32_sdwa v0, v2, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:DWORD
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: three_lanes_clamp_before_fptrunc:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mix_f32 v6, v0, v2, v4 op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_fma_mix_f32 v0, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_fma_mix_f32 v1, v1, v3, v5 op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_cvt_f16_f32_e32 v2, v6
; GFX906-NEXT:    v_cvt_f16_f32_sdwa v0, v0 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX906-NEXT:    v_cvt_f16_f32_e32 v1, v1
; GFX906-NEXT:    v_or_b32_sdwa v0, v2, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:DWORD
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: three_lanes_clamp_before_fptrunc:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v6, v0, v2, v4 op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v2, v4 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    v_fma_mix_f32 v1, v1, v3, v5 op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
; GFX11-NEXT:    v_cvt_f16_f32_e32 v2, v6
; GFX11-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
; GFX11-NEXT:    v_cvt_f16_f32_e32 v1, v1
; GFX11-NEXT:    v_and_b32_e32 v2, 0xffff, v2
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_lshlrev_b32_e32 v0, 16, v0
; GFX11-NEXT:    v_or_b32_e32 v0, v2, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <3 x half> %x to <3 x float>
  %y.ext = fpext <3 x half> %y to <3 x float>
  %z.ext = fpext <3 x half> %z to <3 x float>
  %mad = call <3 x float> @llvm.fmuladd.v3f32(<3 x float> %x.ext, <3 x float> %y.ext, <3 x float> %z.ext)
  %max = call <3 x float> @llvm.maxnum.v3f32(<3 x float> %mad, <3 x float> <float 0.0, float 0.0, float 0.0>)
  %min = call <3 x float> @llvm.minnum.v3f32(<3 x float> %max, <3 x float> <float 1.0, float 1.0, float 1.0>)
  %narrow = fptrunc <3 x float> %min to <3 x half>
  ret <3 x half> %narrow
}

define <2 x half> @only_low_lane_clamped(<2 x half> %x, <2 x half> %y, <2 x half> %z) #0 {
; GFX7-LABEL: only_low_lane_clamped:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v4, v0, v2
; GFX7-NEXT:    v_mac_f32_e32 v5, v1, v3
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v4
; GFX7-NEXT:    v_cvt_f16_f32_e32 v1, v5
; GFX7-NEXT:    v_cvt_f32_f16_e64 v0, v0 clamp
; GFX7-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: only_low_lane_clamped:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v4, v1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v1, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v5, v2
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mac_f32_e32 v5, v3, v4
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e64 v0, v5 clamp
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_or_b32_e32 v0, v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: only_low_lane_clamped:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mad_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mov_b32_e32 v0, v3
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: only_low_lane_clamped:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_fma_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_mov_b32_e32 v0, v3
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: only_low_lane_clamped:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX11-NEXT:    v_mov_b32_e32 v0, v3
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <2 x half> %x to <2 x float>
  %y.ext = fpext <2 x half> %y to <2 x float>
  %z.ext = fpext <2 x half> %z to <2 x float>
  %mad = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %x.ext, <2 x float> %y.ext, <2 x float> %z.ext)
  %narrow = fptrunc <2 x float> %mad to <2 x half>
  %narrow.lo = extractelement <2 x half> %narrow, i32 0
  %max = call half @llvm.maxnum.f16(half %narrow.lo, half 0.0)
  %min = call half @llvm.minnum.f16(half %max, half 1.0)
  %vec = insertelement <2 x half> %narrow, half %min, i32 0
  ret <2 x half> %vec
}

define <2 x half> @only_high_lane_clamped(<2 x half> %x, <2 x half> %y, <2 x half> %z) #0 {
; GFX7-LABEL: only_high_lane_clamped:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v4, v0, v2
; GFX7-NEXT:    v_mac_f32_e32 v5, v1, v3
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v4
; GFX7-NEXT:    v_cvt_f16_f32_e32 v1, v5
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e64 v1, v1 clamp
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: only_high_lane_clamped:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v4, v1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v1, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v5, v2
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mac_f32_e32 v5, v3, v4
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v5
; GFX8-NEXT:    v_cvt_f16_f32_sdwa v1, v2 clamp dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD
; GFX8-NEXT:    v_or_b32_e32 v0, v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: only_high_lane_clamped:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mad_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX900-NEXT:    v_mov_b32_e32 v0, v3
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: only_high_lane_clamped:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_fma_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX906-NEXT:    v_mov_b32_e32 v0, v3
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: only_high_lane_clamped:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mixhi_f16 v3, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1] clamp
; GFX11-NEXT:    v_mov_b32_e32 v0, v3
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <2 x half> %x to <2 x float>
  %y.ext = fpext <2 x half> %y to <2 x float>
  %z.ext = fpext <2 x half> %z to <2 x float>
  %mad = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %x.ext, <2 x float> %y.ext, <2 x float> %z.ext)
  %narrow = fptrunc <2 x float> %mad to <2 x half>
  %narrow.hi = extractelement <2 x half> %narrow, i32 1
  %max = call half @llvm.maxnum.f16(half %narrow.hi, half 0.0)
  %min = call half @llvm.minnum.f16(half %max, half 1.0)
  %vec = insertelement <2 x half> %narrow, half %min, i32 1
  ret <2 x half> %vec
}

; --- A product alone ---

; An addend has to be -0.0 here: +0.0 would lose the sign of a zero product.
define half @product(float %a, float %b) #0 {
; GFX7-LABEL: product:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: product:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: product:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v0, v0, v1, neg(0)
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: product:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mixlo_f16 v0, v0, v1, neg(0)
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul float %a, %b
  %narrow = fptrunc float %mul to half
  ret half %narrow
}

define half @product_with_neg(float %a, float %b) #0 {
; GFX7-LABEL: product_with_neg:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e64 v0, v0, -v1
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: product_with_neg:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f32_e64 v0, v0, -v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: product_with_neg:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v0, v0, -v1, neg(0)
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: product_with_neg:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mixlo_f16 v0, v0, -v1, neg(0)
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %b.neg = fneg float %b
  %mul = fmul float %a, %b.neg
  %narrow = fptrunc float %mul to half
  ret half %narrow
}

define half @product_with_abs(float %a, float %b) #0 {
; GFX7-LABEL: product_with_abs:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e64 v0, v0, |v1|
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: product_with_abs:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f32_e64 v0, v0, |v1|
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: product_with_abs:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v0, v0, |v1|, neg(0)
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: product_with_abs:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mixlo_f16 v0, v0, |v1|, neg(0)
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %b.abs = call float @llvm.fabs.f32(float %b)
  %mul = fmul float %a, %b.abs
  %narrow = fptrunc float %mul to half
  ret half %narrow
}

define half @product_with_denormals(float %a, float %b) #1 {
; GFX7-LABEL: product_with_denormals:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: product_with_denormals:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: product_with_denormals:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX900-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: product_with_denormals:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mixlo_f16 v0, v0, v1, neg(0)
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul float %a, %b
  %narrow = fptrunc float %mul to half
  ret half %narrow
}

; --- The fold must not fire ---

; mad flushes denormals; fma does not.
define half @denormals_not_flushed(half %x, half %y, float %a) #1 {
; GFX7-LABEL: denormals_not_flushed:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: denormals_not_flushed:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: denormals_not_flushed:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX900-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX900-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX900-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: denormals_not_flushed:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a)
  %narrow = fptrunc float %mad to half
  ret half %narrow
}

define half @missing_contract_with_denormals(half %x, float %a, float %b) #1 {
; GFX7-LABEL: missing_contract_with_denormals:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX7-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: missing_contract_with_denormals:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: missing_contract_with_denormals:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX900-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX900-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX900-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: missing_contract_with_denormals:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX906-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX906-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX906-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: missing_contract_with_denormals:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %mul = fmul float %x.ext, %a
  %add = fadd float %mul, %b
  %narrow = fptrunc float %add to half
  ret half %narrow
}

define { half, float } @float_result_has_second_use(half %x, half %y, float %a) #0 {
; GFX7-LABEL: float_result_has_second_use:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v1, v0, v1, v2
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v1
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: float_result_has_second_use:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v1, v0, v1, v2
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: float_result_has_second_use:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v3, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    v_mad_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    v_mov_b32_e32 v1, v3
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: float_result_has_second_use:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mix_f32 v3, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX906-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX906-NEXT:    v_mov_b32_e32 v1, v3
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: float_result_has_second_use:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v3, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2)
; GFX11-NEXT:    v_mov_b32_e32 v1, v3
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a)
  %narrow = fptrunc float %mad to half
  %ret0 = insertvalue { half, float } poison, half %narrow, 0
  %ret1 = insertvalue { half, float } %ret0, float %mad, 1
  ret { half, float } %ret1
}

define { half, half } @unclamped_has_second_use(half %x, half %y, float %a) #0 {
; GFX7-LABEL: unclamped_has_second_use:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX7-NEXT:    v_cvt_f16_f32_e32 v1, v2
; GFX7-NEXT:    v_cvt_f32_f16_e64 v0, v1 clamp
; GFX7-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: unclamped_has_second_use:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v1, v2
; GFX8-NEXT:    v_max_f16_e64 v0, v1, v1 clamp
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: unclamped_has_second_use:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v1, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    v_max_f16_e64 v0, v1, v1 clamp
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: unclamped_has_second_use:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mixlo_f16 v1, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX906-NEXT:    v_max_f16_e64 v0, v1, v1 clamp
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: unclamped_has_second_use:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mixlo_f16 v1, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_max_f16_e64 v0, v1, v1 clamp
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a)
  %narrow = fptrunc float %mad to half
  %max = call half @llvm.maxnum.f16(half %narrow, half 0.0)
  %min = call half @llvm.minnum.f16(half %max, half 1.0)
  %ret0 = insertvalue { half, half } poison, half %min, 0
  %ret1 = insertvalue { half, half } %ret0, half %narrow, 1
  ret { half, half } %ret1
}

define half @clamp_to_other_range(half %x, half %y, float %a) #0 {
; GFX7-LABEL: clamp_to_other_range:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v2
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    v_max_f32_e32 v0, 0, v0
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX7-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX7-NEXT:    v_min_f32_e32 v0, 2.0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: clamp_to_other_range:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v2
; GFX8-NEXT:    v_max_f16_e32 v0, 0, v0
; GFX8-NEXT:    v_min_f16_e32 v0, 2.0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: clamp_to_other_range:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    v_max_f16_e32 v0, 0, v0
; GFX900-NEXT:    v_min_f16_e32 v0, 2.0, v0
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: clamp_to_other_range:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX906-NEXT:    v_max_f16_e32 v0, 0, v0
; GFX906-NEXT:    v_min_f16_e32 v0, 2.0, v0
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: clamp_to_other_range:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_max_f16_e32 v0, 0, v0
; GFX11-NEXT:    v_min_f16_e32 v0, 2.0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a)
  %narrow = fptrunc float %mad to half
  %max = call half @llvm.maxnum.f16(half %narrow, half 0.0)
  %min = call half @llvm.minnum.f16(half %max, half 2.0)
  ret half %min
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
attributes #1 = { "denormal-fp-math-f32"="ieee,ieee" }
