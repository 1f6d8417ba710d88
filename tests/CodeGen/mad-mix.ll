; RUN: llc -mtriple=amdgcn -mcpu=hawaii -verify-machineinstrs < %s | FileCheck --check-prefixes=NOMIX,GFX7 %s
; RUN: llc -mtriple=amdgcn -mcpu=fiji -verify-machineinstrs < %s | FileCheck --check-prefixes=NOMIX,GFX8 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX900 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx906 -verify-machineinstrs < %s | FileCheck --check-prefixes=FMA,GFX906 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -verify-machineinstrs < %s | FileCheck --check-prefixes=FMA,GFX11 %s
; REQUIRES: harness-backend

; v_mad_mix_f32 (gfx900) and v_fma_mix_f32 (gfx906 and later) read each operand
; as a float or as either half of a register, which makes the fpext free.
; Earlier processors have neither and convert first.

; --- Operands ---

define float @three_halves(half %x, half %y, half %z) #0 {
; GFX7-LABEL: three_halves:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: three_halves:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v2
; GFX8-NEXT:    v_mac_f32_e32 v0, v3, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: three_halves:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: three_halves:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,1]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %z.ext = fpext half %z to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %z.ext)
  ret float %mad
}

define float @only_first_is_half(half %x, float %a, float %b) #0 {
; GFX7-LABEL: only_first_is_half:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: only_first_is_half:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: only_first_is_half:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,0,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: only_first_is_half:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,0,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %a, float %b)
  ret float %mad
}

define float @only_second_is_half(half %x, float %a, float %b) #0 {
; GFX7-LABEL: only_second_is_half:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v1, v0, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: only_second_is_half:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mad_f32 v0, v1, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: only_second_is_half:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v1, v0, v2 op_sel_hi:[0,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: only_second_is_half:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v1, v0, v2 op_sel_hi:[0,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %mad = call float @llvm.fmuladd.f32(float %a, float %x.ext, float %b)
  ret float %mad
}

define float @only_addend_is_half(half %x, float %a, float %b) #0 {
; GFX7-LABEL: only_addend_is_half:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: only_addend_is_half:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mac_f32_e32 v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: only_addend_is_half:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v1, v2, v0 op_sel_hi:[0,0,1]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: only_addend_is_half:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v1, v2, v0 op_sel_hi:[0,0,1]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %mad = call float @llvm.fmuladd.f32(float %a, float %b, float %x.ext)
  ret float %mad
}

define float @both_factors_are_half(half %x, half %y, float %a) #0 {
; GFX7-LABEL: both_factors_are_half:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: both_factors_are_half:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: both_factors_are_half:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: both_factors_are_half:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a)
  ret float %mad
}

define float @high_lanes(<2 x half> %x, <2 x half> %y, <2 x half> %z) #0 {
; GFX7-LABEL: high_lanes:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v1, v3, v5
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: high_lanes:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v3, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v1, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mac_f32_e32 v0, v3, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: high_lanes:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: high_lanes:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.hi = extractelement <2 x half> %x, i32 1
  %y.hi = extractelement <2 x half> %y, i32 1
  %z.hi = extractelement <2 x half> %z, i32 1
  %x.hi.ext = fpext half %x.hi to float
  %y.hi.ext = fpext half %y.hi to float
  %z.hi.ext = fpext half %z.hi to float
  %mad = call float @llvm.fmuladd.f32(float %x.hi.ext, float %y.hi.ext, float %z.hi.ext)
  ret float %mad
}

define float @high_half_of_integer(half %x, half %y, i32 %n) #0 {
; GFX7-LABEL: high_half_of_integer:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_lshrrev_b32_e32 v2, 16, v2
; GFX7-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX7-NEXT:    v_mad_f32 v0, v2, v0, v1
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: high_half_of_integer:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v2, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v1
; GFX8-NEXT:    v_mac_f32_e32 v0, v2, v3
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: high_half_of_integer:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v2, v0, v1 op_sel:[1,0,0] op_sel_hi:[1,1,1]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: high_half_of_integer:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v2, v0, v1 op_sel:[1,0,0] op_sel_hi:[1,1,1]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 16
  %low = trunc i32 %shifted to i16
  %cast = bitcast i16 %low to half
  %cast.ext = fpext half %cast to float
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %cast.ext, float %x.ext, float %y.ext)
  ret float %mad
}

define float @both_lanes_of_one_register(<2 x half> %x, float %a) #0 {
; GFX7-LABEL: both_lanes_of_one_register:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: both_lanes_of_one_register:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v2, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mad_f32 v0, v2, v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: both_lanes_of_one_register:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v0, v1 op_sel:[0,1,0] op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: both_lanes_of_one_register:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v0, v1 op_sel:[0,1,0] op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.lo = extractelement <2 x half> %x, i32 0
  %x.hi = extractelement <2 x half> %x, i32 1
  %x.lo.ext = fpext half %x.lo to float
  %x.hi.ext = fpext half %x.hi to float
  %mad = call float @llvm.fmuladd.f32(float %x.lo.ext, float %x.hi.ext, float %a)
  ret float %mad
}

define <2 x float> @two_lanes(<2 x half> %x, <2 x half> %y, <2 x half> %z) #0 {
; GFX7-LABEL: two_lanes:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v2, v4
; GFX7-NEXT:    v_mad_f32 v1, v1, v3, v5
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: two_lanes:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v4, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v5, v1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v6, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v2
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v1, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mac_f32_e32 v0, v3, v5
; GFX8-NEXT:    v_mac_f32_e32 v1, v4, v6
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: two_lanes:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v3, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mad_mix_f32 v1, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mov_b32_e32 v0, v3
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: two_lanes:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mix_f32 v3, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_fma_mix_f32 v1, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_mov_b32_e32 v0, v3
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: two_lanes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v3, v0, v1, v2 op_sel_hi:[1,1,1]
; GFX11-NEXT:    v_fma_mix_f32 v1, v0, v1, v2 op_sel:[1,1,1] op_sel_hi:[1,1,1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2)
; GFX11-NEXT:    v_mov_b32_e32 v0, v3
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <2 x half> %x to <2 x float>
  %y.ext = fpext <2 x half> %y to <2 x float>
  %z.ext = fpext <2 x half> %z to <2 x float>
  %mad = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %x.ext, <2 x float> %y.ext, <2 x float> %z.ext)
  ret <2 x float> %mad
}

define <2 x float> @shuffled_lanes(<2 x half> %x, <2 x half> %y, <2 x half> %z) #0 {
; GFX7-LABEL: shuffled_lanes:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v1, v2, v5
; GFX7-NEXT:    v_mad_f32 v1, v1, v3, v4
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: shuffled_lanes:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v3, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v4, v1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v5, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v2
; GFX8-NEXT:    v_mac_f32_e32 v0, v3, v4
; GFX8-NEXT:    v_mac_f32_e32 v1, v3, v5
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: shuffled_lanes:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v3, v0, v1, v2 op_sel:[1,0,1] op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mad_mix_f32 v1, v0, v1, v2 op_sel:[1,1,0] op_sel_hi:[1,1,1]
; GFX900-NEXT:    v_mov_b32_e32 v0, v3
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: shuffled_lanes:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mix_f32 v3, v0, v1, v2 op_sel:[1,0,1] op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_fma_mix_f32 v1, v0, v1, v2 op_sel:[1,1,0] op_sel_hi:[1,1,1]
; GFX906-NEXT:    v_mov_b32_e32 v0, v3
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: shuffled_lanes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v3, v0, v1, v2 op_sel:[1,0,1] op_sel_hi:[1,1,1]
; GFX11-NEXT:    v_fma_mix_f32 v1, v0, v1, v2 op_sel:[1,1,0] op_sel_hi:[1,1,1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2)
; GFX11-NEXT:    v_mov_b32_e32 v0, v3
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.shuf = shufflevector <2 x half> %x, <2 x half> poison, <2 x i32> <i32 1, i32 1>
  %z.shuf = shufflevector <2 x half> %z, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %x.shuf.ext = fpext <2 x half> %x.shuf to <2 x float>
  %y.ext = fpext <2 x half> %y to <2 x float>
  %z.shuf.ext = fpext <2 x half> %z.shuf to <2 x float>
  %mad = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %x.shuf.ext, <2 x float> %y.ext, <2 x float> %z.shuf.ext)
  ret <2 x float> %mad
}

; Before gfx10 an instruction may read only one scalar register.
define float @two_uniform_operands(half %x, float inreg %a, float inreg %b) #0 {
; GFX7-LABEL: two_uniform_operands:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mov_b32_e32 v1, s17
; GFX7-NEXT:    v_mac_f32_e32 v1, s16, v0
; GFX7-NEXT:    v_mov_b32_e32 v0, v1
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: two_uniform_operands:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v0
; GFX8-NEXT:    v_mov_b32_e32 v0, s17
; GFX8-NEXT:    v_mac_f32_e32 v0, s16, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: two_uniform_operands:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mov_b32_e32 v1, s17
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, s16, v1 op_sel_hi:[1,0,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: two_uniform_operands:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_mov_b32_e32 v1, s17
; GFX906-NEXT:    v_fma_mix_f32 v0, v0, s16, v1 op_sel_hi:[1,0,0]
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: two_uniform_operands:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, s0, s1 op_sel_hi:[1,0,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %a, float %b)
  ret float %mad
}

define { float, float } @extension_has_second_use(half %x, float %a, float %b) #0 {
; GFX7-LABEL: extension_has_second_use:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mov_b32_e32 v3, v0
; GFX7-NEXT:    v_mad_f32 v0, v3, v1, v2
; GFX7-NEXT:    v_mov_b32_e32 v1, v3
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: extension_has_second_use:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX8-NEXT:    v_mad_f32 v0, v3, v1, v2
; GFX8-NEXT:    v_mov_b32_e32 v1, v3
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: extension_has_second_use:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,0,0]
; GFX900-NEXT:    v_mov_b32_e32 v1, v3
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: extension_has_second_use:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX906-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,0,0]
; GFX906-NEXT:    v_mov_b32_e32 v1, v3
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: extension_has_second_use:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v3, v0
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,0,0]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2)
; GFX11-NEXT:    v_mov_b32_e32 v1, v3
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %a, float %b)
  %ret0 = insertvalue { float, float } poison, float %mad, 0
  %ret1 = insertvalue { float, float } %ret0, float %x.ext, 1
  ret { float, float } %ret1
}

; --- Source modifiers ---

define float @neg_after_extension(half %x, half %y, half %z) #0 {
; GFX7-LABEL: neg_after_extension:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, -v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: neg_after_extension:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX8-NEXT:    v_mad_f32 v0, -v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: neg_after_extension:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, -v0, v1, v2 op_sel_hi:[1,1,1]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: neg_after_extension:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, -v0, v1, v2 op_sel_hi:[1,1,1]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %x.ext.neg = fneg float %x.ext
  %y.ext = fpext half %y to float
  %z.ext = fpext half %z to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext.neg, float %y.ext, float %z.ext)
  ret float %mad
}

define float @abs_after_extension(half %x, half %y, half %z) #0 {
; GFX7-LABEL: abs_after_extension:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, |v1|, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: abs_after_extension:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX8-NEXT:    v_mad_f32 v0, v0, |v1|, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: abs_after_extension:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, |v1|, v2 op_sel_hi:[1,1,1]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: abs_after_extension:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, |v1|, v2 op_sel_hi:[1,1,1]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %y.ext = fpext half %y to float
  %y.ext.abs = call float @llvm.fabs.f32(float %y.ext)
  %x.ext = fpext half %x to float
  %z.ext = fpext half %z to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext.abs, float %z.ext)
  ret float %mad
}

define float @neg_abs_after_extension(half %x, half %y, half %z) #0 {
; GFX7-LABEL: neg_abs_after_extension:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v1, -|v2|
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: neg_abs_after_extension:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, -|v2|
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: neg_abs_after_extension:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, -|v2| op_sel_hi:[1,1,1]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: neg_abs_after_extension:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, -|v2| op_sel_hi:[1,1,1]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %z.ext = fpext half %z to float
  %z.ext.abs = call float @llvm.fabs.f32(float %z.ext)
  %neg = fneg float %z.ext.abs
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %neg)
  ret float %mad
}

define float @neg_before_extension(half %x, half %y, half %z) #0 {
; GFX7-LABEL: neg_before_extension:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, -v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: neg_before_extension:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e64 v3, -v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v2
; GFX8-NEXT:    v_mac_f32_e32 v0, v3, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: neg_before_extension:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, -v0, v1, v2 op_sel_hi:[1,1,1]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: neg_before_extension:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, -v0, v1, v2 op_sel_hi:[1,1,1]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.neg = fneg half %x
  %x.neg.ext = fpext half %x.neg to float
  %y.ext = fpext half %y to float
  %z.ext = fpext half %z to float
  %mad = call float @llvm.fmuladd.f32(float %x.neg.ext, float %y.ext, float %z.ext)
  ret float %mad
}

define float @abs_of_high_lane(<2 x half> %x, float %a, float %b) #0 {
; GFX7-LABEL: abs_of_high_lane:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v1
; GFX7-NEXT:    v_cvt_f32_f16_e64 v0, |v0|
; GFX7-NEXT:    v_mad_f32 v0, v0, v2, v3
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: abs_of_high_lane:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, |v0| dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: abs_of_high_lane:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, |v0|, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: abs_of_high_lane:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, |v0|, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.hi = extractelement <2 x half> %x, i32 1
  %x.hi.abs = call half @llvm.fabs.f16(half %x.hi)
  %ext = fpext half %x.hi.abs to float
  %mad = call float @llvm.fmuladd.f32(float %ext, float %a, float %b)
  ret float %mad
}

; The hardware applies abs first and neg second, so an inner neg is dropped.
define float @abs_hides_inner_neg(<2 x half> %x, float %a, float %b) #0 {
; GFX7-LABEL: abs_hides_inner_neg:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, |v1|, v2, v3
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: abs_hides_inner_neg:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, -v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mad_f32 v0, |v0|, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: abs_hides_inner_neg:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, |v0|, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: abs_hides_inner_neg:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, |v0|, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.hi = extractelement <2 x half> %x, i32 1
  %x.hi.neg = fneg half %x.hi
  %ext = fpext half %x.hi.neg to float
  %ext.abs = call float @llvm.fabs.f32(float %ext)
  %mad = call float @llvm.fmuladd.f32(float %ext.abs, float %a, float %b)
  ret float %mad
}

define float @neg_before_extract(<2 x half> %x, float %a, float %b) #0 {
; GFX7-LABEL: neg_before_extract:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, -v1, v2, v3
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: neg_before_extract:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, -v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: neg_before_extract:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, -v0, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: neg_before_extract:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, -v0, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.neg = fneg <2 x half> %x
  %x.neg.hi = extractelement <2 x half> %x.neg, i32 1
  %ext = fpext half %x.neg.hi to float
  %mad = call float @llvm.fmuladd.f32(float %ext, float %a, float %b)
  ret float %mad
}

define float @abs_before_extract(<2 x half> %x, float %a, float %b) #0 {
; GFX7-LABEL: abs_before_extract:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_cvt_f16_f32_e32 v0, v1
; GFX7-NEXT:    v_cvt_f32_f16_e64 v0, |v0|
; GFX7-NEXT:    v_mad_f32 v0, v0, v2, v3
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: abs_before_extract:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, |v0| dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: abs_before_extract:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, |v0|, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: abs_before_extract:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, |v0|, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.abs = call <2 x half> @llvm.fabs.v2f16(<2 x half> %x)
  %x.abs.hi = extractelement <2 x half> %x.abs, i32 1
  %ext = fpext half %x.abs.hi to float
  %mad = call float @llvm.fmuladd.f32(float %ext, float %a, float %b)
  ret float %mad
}

define float @neg_of_float_operand(half %x, half %y, float %a) #0 {
; GFX7-LABEL: neg_of_float_operand:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v1, -v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: neg_of_float_operand:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, -v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: neg_of_float_operand:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, -v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: neg_of_float_operand:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, -v2 op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg float %a
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a.neg)
  ret float %mad
}

define float @abs_of_float_operand(half %x, half %y, float %a) #0 {
; GFX7-LABEL: abs_of_float_operand:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v1, |v2|
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: abs_of_float_operand:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, |v2|
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: abs_of_float_operand:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, |v2| op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: abs_of_float_operand:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, |v2| op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %a.abs = call float @llvm.fabs.f32(float %a)
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a.abs)
  ret float %mad
}

define float @neg_abs_of_float_operand(half %x, half %y, float %a) #0 {
; GFX7-LABEL: neg_abs_of_float_operand:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v1, -|v2|
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: neg_abs_of_float_operand:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, -|v2|
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: neg_abs_of_float_operand:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, -|v2| op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: neg_abs_of_float_operand:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, -|v2| op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %a.abs = call float @llvm.fabs.f32(float %a)
  %a.abs.neg = fneg float %a.abs
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a.abs.neg)
  ret float %mad
}

; --- Constants ---

define float @addend_is_one(half %x, half %y) #0 {
; GFX7-LABEL: addend_is_one:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v1, 1.0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: addend_is_one:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, 1.0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: addend_is_one:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    s_mov_b32 s4, 1.0
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, s4 op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: addend_is_one:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    s_mov_b32 s4, 1.0
; GFX906-NEXT:    v_fma_mix_f32 v0, v0, v1, s4 op_sel_hi:[1,1,0]
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: addend_is_one:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    s_mov_b32 s0, 1.0
; GFX11-NEXT:    s_delay_alu instid0(SALU_CYCLE_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, s0 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float 1.0)
  ret float %mad
}

define float @addend_is_inv2pi(half %x, half %y) #0 {
; GFX7-LABEL: addend_is_inv2pi:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_madak_f32 v0, v0, v1, 0x3e22f983
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: addend_is_inv2pi:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, 0.15915494
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: addend_is_inv2pi:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    s_mov_b32 s4, 0.15915494
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, s4 op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: addend_is_inv2pi:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    s_mov_b32 s4, 0.15915494
; GFX906-NEXT:    v_fma_mix_f32 v0, v0, v1, s4 op_sel_hi:[1,1,0]
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: addend_is_inv2pi:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    s_mov_b32 s0, 0.15915494
; GFX11-NEXT:    s_delay_alu instid0(SALU_CYCLE_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, s0 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float 0x3FC45F3060000000)
  ret float %mad
}

; Extended, the half 1/(2*pi) is not the float inline constant.
define float @addend_is_half_inv2pi(half %x, half %y) #0 {
; GFX7-LABEL: addend_is_half_inv2pi:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_madak_f32 v0, v0, v1, 0x3e230000
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: addend_is_half_inv2pi:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_madak_f32 v0, v0, v1, 0x3e230000
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: addend_is_half_inv2pi:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    s_mov_b32 s4, 0x3e230000
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, s4 op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: addend_is_half_inv2pi:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    s_mov_b32 s4, 0x3e230000
; GFX906-NEXT:    v_fma_mix_f32 v0, v0, v1, s4 op_sel_hi:[1,1,0]
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: addend_is_half_inv2pi:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    s_mov_b32 s0, 0x3e230000
; GFX11-NEXT:    s_delay_alu instid0(SALU_CYCLE_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, s0 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %ext = fpext half 0xH3118 to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %ext)
  ret float %mad
}

define float @addend_is_half_denormal(half %x, half %y) #0 {
; GFX7-LABEL: addend_is_half_denormal:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_madak_f32 v0, v0, v1, 0x36040000
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: addend_is_half_denormal:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_madak_f32 v0, v0, v1, 0x36040000
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: addend_is_half_denormal:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    s_mov_b32 s4, 0x36040000
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, s4 op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: addend_is_half_denormal:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    s_mov_b32 s4, 0x36040000
; GFX906-NEXT:    v_fma_mix_f32 v0, v0, v1, s4 op_sel_hi:[1,1,0]
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: addend_is_half_denormal:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    s_mov_b32 s0, 0x36040000
; GFX11-NEXT:    s_delay_alu instid0(SALU_CYCLE_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, s0 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %ext = fpext half 0xH0021 to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %ext)
  ret float %mad
}

define <2 x float> @two_lanes_share_constant(<2 x half> %x, <2 x half> %y) #0 {
; GFX7-LABEL: two_lanes_share_constant:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_madak_f32 v0, v0, v2, 0x41200000
; GFX7-NEXT:    v_madak_f32 v1, v1, v3, 0x41200000
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: two_lanes_share_constant:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v2, v0
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v3, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v1
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v1, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_madak_f32 v0, v2, v0, 0x41200000
; GFX8-NEXT:    v_madak_f32 v1, v3, v1, 0x41200000
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: two_lanes_share_constant:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    s_mov_b32 s4, 0x41200000
; GFX900-NEXT:    v_mad_mix_f32 v2, v0, v1, s4 op_sel_hi:[1,1,0]
; GFX900-NEXT:    v_mad_mix_f32 v1, v0, v1, s4 op_sel:[1,1,0] op_sel_hi:[1,1,0]
; GFX900-NEXT:    v_mov_b32_e32 v0, v2
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: two_lanes_share_constant:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    s_mov_b32 s4, 0x41200000
; GFX906-NEXT:    v_fma_mix_f32 v2, v0, v1, s4 op_sel_hi:[1,1,0]
; GFX906-NEXT:    v_fma_mix_f32 v1, v0, v1, s4 op_sel:[1,1,0] op_sel_hi:[1,1,0]
; GFX906-NEXT:    v_mov_b32_e32 v0, v2
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: two_lanes_share_constant:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    s_mov_b32 s0, 0x41200000
; GFX11-NEXT:    s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_fma_mix_f32 v2, v0, v1, s0 op_sel_hi:[1,1,0]
; GFX11-NEXT:    v_fma_mix_f32 v1, v0, v1, s0 op_sel:[1,1,0] op_sel_hi:[1,1,0]
; GFX11-NEXT:    v_mov_b32_e32 v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext <2 x half> %x to <2 x float>
  %y.ext = fpext <2 x half> %y to <2 x float>
  %mad = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %x.ext, <2 x float> %y.ext, <2 x float> <float 10.0, float 10.0>)
  ret <2 x float> %mad
}

; --- Clamp ---

define float @clamped_result(<2 x half> %x, <2 x half> %y, float %a) #0 {
; GFX7-LABEL: clamped_result:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v1, v2, v4 clamp
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: clamped_result:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, v2 clamp
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: clamped_result:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,1,0] clamp
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: clamped_result:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,1,0] clamp
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.hi = extractelement <2 x half> %x, i32 1
  %y.lo = extractelement <2 x half> %y, i32 0
  %x.hi.ext = fpext half %x.hi to float
  %y.lo.ext = fpext half %y.lo to float
  %mad = call float @llvm.fmuladd.f32(float %x.hi.ext, float %y.lo.ext, float %a)
  %max = call float @llvm.maxnum.f32(float %mad, float 0.0)
  %min = call float @llvm.minnum.f32(float %max, float 1.0)
  ret float %min
}

; The clamp bit means [0, 1] and no other range.
define float @clamp_to_other_range(half %x, half %y, float %a) #0 {
; GFX7-LABEL: clamp_to_other_range:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX7-NEXT:    v_max_f32_e32 v0, 0, v2
; GFX7-NEXT:    v_min_f32_e32 v0, 2.0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: clamp_to_other_range:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mac_f32_e32 v2, v0, v1
; GFX8-NEXT:    v_max_f32_e32 v0, 0, v2
; GFX8-NEXT:    v_min_f32_e32 v0, 2.0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: clamp_to_other_range:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    v_max_f32_e32 v0, 0, v0
; GFX900-NEXT:    v_min_f32_e32 v0, 2.0, v0
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: clamp_to_other_range:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX906-NEXT:    v_max_f32_e32 v0, 0, v0
; GFX906-NEXT:    v_min_f32_e32 v0, 2.0, v0
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: clamp_to_other_range:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_max_f32_e32 v0, 0, v0
; GFX11-NEXT:    v_min_f32_e32 v0, 2.0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a)
  %max = call float @llvm.maxnum.f32(float %mad, float 0.0)
  %min = call float @llvm.minnum.f32(float %max, float 2.0)
  ret float %min
}

define { float, float } @unclamped_has_second_use(half %x, half %y, float %a) #0 {
; GFX7-LABEL: unclamped_has_second_use:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v1, v0, v1, v2
; GFX7-NEXT:    v_max_f32_e64 v0, v1, v1 clamp
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: unclamped_has_second_use:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v1, v0, v1, v2
; GFX8-NEXT:    v_max_f32_e64 v0, v1, v1 clamp
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: unclamped_has_second_use:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v1, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    v_max_f32_e64 v0, v1, v1 clamp
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: unclamped_has_second_use:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_fma_mix_f32 v1, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX906-NEXT:    v_max_f32_e64 v0, v1, v1 clamp
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: unclamped_has_second_use:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fma_mix_f32 v1, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_max_f32_e64 v0, v1, v1 clamp
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %a)
  %max = call float @llvm.maxnum.f32(float %mad, float 0.0)
  %min = call float @llvm.minnum.f32(float %max, float 1.0)
  %ret0 = insertvalue { float, float } poison, float %min, 0
  %ret1 = insertvalue { float, float } %ret0, float %mad, 1
  ret { float, float } %ret1
}

; --- Choosing between mad, fma and neither ---

; mad rounds the product, so it cannot implement llvm.fma.
define float @explicit_fma(half %x, half %y, float %a) #0 {
; GFX7-LABEL: explicit_fma:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: explicit_fma:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: explicit_fma:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX900-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX900-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: explicit_fma:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %fma = call float @llvm.fma.f32(float %x.ext, float %y.ext, float %a)
  ret float %fma
}

define float @explicit_fma_with_denormals(half %x, half %y, float %a) #1 {
; GFX7-LABEL: explicit_fma_with_denormals:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: explicit_fma_with_denormals:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: explicit_fma_with_denormals:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX900-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX900-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: explicit_fma_with_denormals:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %fma = call float @llvm.fma.f32(float %x.ext, float %y.ext, float %a)
  ret float %fma
}

; mad flushes denormals; fma does not.
define float @denormals_not_flushed(half %x, half %y, half %z) #1 {
; GFX7-LABEL: denormals_not_flushed:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: denormals_not_flushed:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX8-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: denormals_not_flushed:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX900-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX900-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX900-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: denormals_not_flushed:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,1]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %z.ext = fpext half %z to float
  %mad = call float @llvm.fmuladd.f32(float %x.ext, float %y.ext, float %z.ext)
  ret float %mad
}

define float @contracted_mul_add(half %x, half %y, float %a) #0 {
; GFX7-LABEL: contracted_mul_add:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: contracted_mul_add:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: contracted_mul_add:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: contracted_mul_add:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mul = fmul contract float %x.ext, %y.ext
  %add = fadd contract float %mul, %a
  ret float %add
}

define float @contracted_mul_sub(half %x, half %y, float %a) #0 {
; GFX7-LABEL: contracted_mul_sub:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, -v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: contracted_mul_sub:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mad_f32 v0, -v0, v1, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: contracted_mul_sub:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, -v0, v1, v2 op_sel_hi:[1,1,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: contracted_mul_sub:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, -v0, v1, v2 op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mul = fmul contract float %x.ext, %y.ext
  %sub = fsub contract float %a, %mul
  ret float %sub
}

define float @contracted_with_denormals(half %x, half %y, float %a) #1 {
; GFX7-LABEL: contracted_with_denormals:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: contracted_with_denormals:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX8-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: contracted_with_denormals:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX900-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX900-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: contracted_with_denormals:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_mix_f32 v0, v0, v1, v2 op_sel_hi:[1,1,0]
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %y.ext = fpext half %y to float
  %mul = fmul contract float %x.ext, %y.ext
  %add = fadd contract float %mul, %a
  ret float %add
}

; mad rounds as the two operations do; fma would need contract.
define float @missing_contract(half %x, float %a, float %b) #0 {
; GFX7-LABEL: missing_contract:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mad_f32 v0, v0, v2, v1
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: missing_contract:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mad_f32 v0, v0, v2, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: missing_contract:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_mix_f32 v0, v0, v2, v1 op_sel_hi:[1,0,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: missing_contract:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX906-NEXT:    v_mad_f32 v0, v0, v2, v1
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: missing_contract:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_mul_f32_e32 v0, v0, v2
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %mul = fmul float %x.ext, %b
  %add = fadd float %mul, %a
  ret float %add
}

define float @missing_contract_with_denormals(half %x, float %a, float %b) #1 {
; GFX7-LABEL: missing_contract_with_denormals:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e32 v0, v0, v2
; GFX7-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: missing_contract_with_denormals:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_mul_f32_e32 v0, v0, v2
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: missing_contract_with_denormals:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX900-NEXT:    v_mul_f32_e32 v0, v0, v2
; GFX900-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: missing_contract_with_denormals:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX906-NEXT:    v_mul_f32_e32 v0, v0, v2
; GFX906-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: missing_contract_with_denormals:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_mul_f32_e32 v0, v0, v2
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to float
  %mul = fmul float %x.ext, %b
  %add = fadd float %mul, %a
  ret float %add
}

; With nothing to extend, the plain instruction is at least as good.
define float @no_operand_is_half(float %a, float %b, float %c) #0 {
; NOMIX-LABEL: no_operand_is_half:
; NOMIX:       ; %bb.0:
; NOMIX-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; NOMIX-NEXT:    v_mad_f32 v0, v0, v1, v2
; NOMIX-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: no_operand_is_half:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_f32 v0, v0, v1, v2
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: no_operand_is_half:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_f32 v0, v0, v1, v2
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %mad = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %mad
}

define float @no_half_behind_modifiers(float %a, float %b, float %c) #0 {
; NOMIX-LABEL: no_half_behind_modifiers:
; NOMIX:       ; %bb.0:
; NOMIX-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; NOMIX-NEXT:    v_mad_f32 v0, -v0, |v1|, v2
; NOMIX-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: no_half_behind_modifiers:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_mad_f32 v0, -v0, |v1|, v2
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; FMA-LABEL: no_half_behind_modifiers:
; FMA:       ; %bb.0:
; FMA-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; FMA-NEXT:    v_fma_f32 v0, -v0, |v1|, v2
; FMA-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg float %a
  %b.abs = call float @llvm.fabs.f32(float %b)
  %mad = call float @llvm.fmuladd.f32(float %a.neg, float %b.abs, float %c)
  ret float %mad
}

; Bits 8 to 23 are neither half of the register, so the shift has to stay.
define float @half_not_at_lane_boundary(float %a, float %b, i32 %n) #0 {
; NOMIX-LABEL: half_not_at_lane_boundary:
; NOMIX:       ; %bb.0:
; NOMIX-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; NOMIX-NEXT:    v_lshrrev_b32_e32 v2, 8, v2
; NOMIX-NEXT:    v_cvt_f32_f16_e32 v2, v2
; NOMIX-NEXT:    v_mad_f32 v0, v2, v0, v1
; NOMIX-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: half_not_at_lane_boundary:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_lshrrev_b32_e32 v2, 8, v2
; GFX900-NEXT:    v_mad_mix_f32 v0, v2, v0, v1 op_sel_hi:[1,0,0]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: half_not_at_lane_boundary:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_lshrrev_b32_e32 v2, 8, v2
; GFX906-NEXT:    v_fma_mix_f32 v0, v2, v0, v1 op_sel_hi:[1,0,0]
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: half_not_at_lane_boundary:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b32_e32 v2, 8, v2
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_fma_mix_f32 v0, v2, v0, v1 op_sel_hi:[1,0,0]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 8
  %low = trunc i32 %shifted to i16
  %cast = bitcast i16 %low to half
  %cast.ext = fpext half %cast to float
  %mad = call float @llvm.fmuladd.f32(float %cast.ext, float %a, float %b)
  ret float %mad
}

define double @extended_to_double(half %x, double %a, double %b) #0 {
; GFX7-LABEL: extended_to_double:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_cvt_f64_f32_e32 v[5:6], v0
; GFX7-NEXT:    v_fma_f64 v[0:1], v[5:6], v[1:2], v[3:4]
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: extended_to_double:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX8-NEXT:    v_cvt_f64_f32_e32 v[5:6], v0
; GFX8-NEXT:    v_fma_f64 v[0:1], v[5:6], v[1:2], v[3:4]
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX900-LABEL: extended_to_double:
; GFX900:       ; %bb.0:
; GFX900-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX900-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX900-NEXT:    v_cvt_f64_f32_e32 v[5:6], v0
; GFX900-NEXT:    v_fma_f64 v[0:1], v[5:6], v[1:2], v[3:4]
; GFX900-NEXT:    s_setpc_b64 s[30:31]
;
; GFX906-LABEL: extended_to_double:
; GFX906:       ; %bb.0:
; GFX906-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX906-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX906-NEXT:    v_cvt_f64_f32_e32 v[5:6], v0
; GFX906-NEXT:    v_fma_f64 v[0:1], v[5:6], v[1:2], v[3:4]
; GFX906-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: extended_to_double:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f64_f32_e32 v[5:6], v0
; GFX11-NEXT:    v_fma_f64 v[0:1], v[5:6], v[1:2], v[3:4]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %x.ext = fpext half %x to double
  %mad = call double @llvm.fmuladd.f64(double %x.ext, double %a, double %b)
  ret double %mad
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
attributes #1 = { "denormal-fp-math-f32"="ieee,ieee" }
