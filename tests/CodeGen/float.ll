; RUN: llc -mtriple=amdgcn -mcpu=tahiti -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,GFX6 %s
; RUN: llc -mtriple=amdgcn -mcpu=fiji -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,GFX8 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,GFX9 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,GFX11 %s
; REQUIRES: harness-backend

; Floating-point operations that are not one instruction, and the rules that shorten them.

define float @divide(float %x, float %y) {
; GFX6-LABEL: divide:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_div_scale_f32 v2, vcc, v1, v1, v0
; GFX6-NEXT:    v_rcp_f32_e32 v3, v2
; GFX6-NEXT:    v_div_scale_f32 v4, vcc, v0, v1, v0
; GFX6-NEXT:    v_fma_f32 v5, -v2, v3, 1.0
; GFX6-NEXT:    v_fma_f32 v3, v5, v3, v3
; GFX6-NEXT:    v_mul_f32_e32 v5, v4, v3
; GFX6-NEXT:    v_fma_f32 v6, -v2, v5, v4
; GFX6-NEXT:    v_fma_f32 v5, v6, v3, v5
; GFX6-NEXT:    v_fma_f32 v2, -v2, v5, v4
; GFX6-NEXT:    v_div_fmas_f32 v2, v2, v3, v5
; GFX6-NEXT:    v_div_fixup_f32 v0, v2, v1, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: divide:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_div_scale_f32 v2, vcc, v1, v1, v0
; GFX8-NEXT:    v_div_scale_f32 v3, vcc, v0, v1, v0
; GFX8-NEXT:    v_rcp_f32_e32 v4, v2
; GFX8-NEXT:    v_fma_f32 v5, -v2, v4, 1.0
; GFX8-NEXT:    v_fma_f32 v4, v5, v4, v4
; GFX8-NEXT:    v_mul_f32_e32 v5, v3, v4
; GFX8-NEXT:    v_fma_f32 v6, -v2, v5, v3
; GFX8-NEXT:    v_fma_f32 v5, v6, v4, v5
; GFX8-NEXT:    v_fma_f32 v2, -v2, v5, v3
; GFX8-NEXT:    v_div_fmas_f32 v2, v2, v4, v5
; GFX8-NEXT:    v_div_fixup_f32 v0, v2, v1, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: divide:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_div_scale_f32 v2, vcc, v1, v1, v0
; GFX9-NEXT:    v_rcp_f32_e32 v3, v2
; GFX9-NEXT:    v_div_scale_f32 v4, vcc, v0, v1, v0
; GFX9-NEXT:    v_fma_f32 v5, -v2, v3, 1.0
; GFX9-NEXT:    v_fma_f32 v3, v5, v3, v3
; GFX9-NEXT:    v_mul_f32_e32 v5, v4, v3
; GFX9-NEXT:    v_fma_f32 v6, -v2, v5, v4
; GFX9-NEXT:    v_fma_f32 v5, v6, v3, v5
; GFX9-NEXT:    v_fma_f32 v2, -v2, v5, v4
; GFX9-NEXT:    v_div_fmas_f32 v2, v2, v3, v5
; GFX9-NEXT:    v_div_fixup_f32 v0, v2, v1, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: divide:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_div_scale_f32 v2, vcc_lo, v1, v1, v0
; GFX11-NEXT:    v_div_scale_f32 v3, vcc_lo, v0, v1, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_rcp_f32_e32 v4, v2
; GFX11-NEXT:    s_waitcnt_depctr 0xfff
; GFX11-NEXT:    v_fma_f32 v5, -v2, v4, 1.0
; GFX11-NEXT:    v_fmac_f32_e32 v4, v5, v4
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_mul_f32_e32 v5, v3, v4
; GFX11-NEXT:    v_fma_f32 v6, -v2, v5, v3
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fmac_f32_e32 v5, v6, v4
; GFX11-NEXT:    v_fma_f32 v2, -v2, v5, v3
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_div_fmas_f32 v2, v2, v4, v5
; GFX11-NEXT:    v_div_fixup_f32 v0, v2, v1, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %quotient = fdiv float %x, %y
  ret float %quotient
}

define float @divide_while_flushing(float %x, float %y) #0 {
; GFX6-LABEL: divide_while_flushing:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_div_scale_f32 v2, vcc, v1, v1, v0
; GFX6-NEXT:    v_rcp_f32_e32 v3, v2
; GFX6-NEXT:    v_div_scale_f32 v4, vcc, v0, v1, v0
; GFX6-NEXT:    s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
; GFX6-NEXT:    v_fma_f32 v5, -v2, v3, 1.0
; GFX6-NEXT:    v_fma_f32 v3, v5, v3, v3
; GFX6-NEXT:    v_mul_f32_e32 v5, v4, v3
; GFX6-NEXT:    v_fma_f32 v6, -v2, v5, v4
; GFX6-NEXT:    v_fma_f32 v5, v6, v3, v5
; GFX6-NEXT:    v_fma_f32 v2, -v2, v5, v4
; GFX6-NEXT:    s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0
; GFX6-NEXT:    v_div_fmas_f32 v2, v2, v3, v5
; GFX6-NEXT:    v_div_fixup_f32 v0, v2, v1, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: divide_while_flushing:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_div_scale_f32 v2, vcc, v1, v1, v0
; GFX8-NEXT:    v_div_scale_f32 v3, vcc, v0, v1, v0
; GFX8-NEXT:    v_rcp_f32_e32 v4, v2
; GFX8-NEXT:    s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
; GFX8-NEXT:    v_fma_f32 v5, -v2, v4, 1.0
; GFX8-NEXT:    v_fma_f32 v4, v5, v4, v4
; GFX8-NEXT:    v_mul_f32_e32 v5, v3, v4
; GFX8-NEXT:    v_fma_f32 v6, -v2, v5, v3
; GFX8-NEXT:    v_fma_f32 v5, v6, v4, v5
; GFX8-NEXT:    v_fma_f32 v2, -v2, v5, v3
; GFX8-NEXT:    s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0
; GFX8-NEXT:    v_div_fmas_f32 v2, v2, v4, v5
; GFX8-NEXT:    v_div_fixup_f32 v0, v2, v1, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: divide_while_flushing:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_div_scale_f32 v2, vcc, v1, v1, v0
; GFX9-NEXT:    v_rcp_f32_e32 v3, v2
; GFX9-NEXT:    v_div_scale_f32 v4, vcc, v0, v1, v0
; GFX9-NEXT:    s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
; GFX9-NEXT:    v_fma_f32 v5, -v2, v3, 1.0
; GFX9-NEXT:    v_fma_f32 v3, v5, v3, v3
; GFX9-NEXT:    v_mul_f32_e32 v5, v4, v3
; GFX9-NEXT:    v_fma_f32 v6, -v2, v5, v4
; GFX9-NEXT:    v_fma_f32 v5, v6, v3, v5
; GFX9-NEXT:    v_fma_f32 v2, -v2, v5, v4
; GFX9-NEXT:    s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0
; GFX9-NEXT:    v_div_fmas_f32 v2, v2, v3, v5
; GFX9-NEXT:    v_div_fixup_f32 v0, v2, v1, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: divide_while_flushing:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_div_scale_f32 v2, vcc_lo, v1, v1, v0
; GFX11-NEXT:    v_div_scale_f32 v3, vcc_lo, v0, v1, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_3) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_rcp_f32_e32 v4, v2
; GFX11-NEXT:    s_denorm_mode 15
; GFX11-NEXT:    s_waitcnt_depctr 0xfff
; GFX11-NEXT:    v_fma_f32 v5, -v2, v4, 1.0
; GFX11-NEXT:    v_fmac_f32_e32 v4, v5, v4
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_mul_f32_e32 v5, v3, v4
; GFX11-NEXT:    v_fma_f32 v6, -v2, v5, v3
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fmac_f32_e32 v5, v6, v4
; GFX11-NEXT:    v_fma_f32 v2, -v2, v5, v3
; GFX11-NEXT:    s_denorm_mode 12
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_div_fmas_f32 v2, v2, v4, v5
; GFX11-NEXT:    v_div_fixup_f32 v0, v2, v1, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %quotient = fdiv float %x, %y
  ret float %quotient
}

define double @divide_double(double %x, double %y) {
; GFX6-LABEL: divide_double:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_div_scale_f64 v[4:5], vcc, v[2:3], v[2:3], v[0:1]
; GFX6-NEXT:    v_div_scale_f64 v[6:7], vcc, v[0:1], v[2:3], v[0:1]
; GFX6-NEXT:    v_rcp_f64_e32 v[8:9], v[4:5]
; GFX6-NEXT:    v_cmp_eq_u32_e64 s[4:5], v3, v5
; GFX6-NEXT:    v_cmp_eq_u32_e32 vcc, v1, v7
; GFX6-NEXT:    s_xor_b64 vcc, vcc, s[4:5]
; GFX6-NEXT:    v_fma_f64 v[10:11], -v[4:5], v[8:9], 1.0
; GFX6-NEXT:    v_fma_f64 v[8:9], v[10:11], v[8:9], v[8:9]
; GFX6-NEXT:    v_fma_f64 v[10:11], -v[4:5], v[8:9], 1.0
; GFX6-NEXT:    v_fma_f64 v[8:9], v[10:11], v[8:9], v[8:9]
; GFX6-NEXT:    v_mul_f64 v[10:11], v[6:7], v[8:9]
; GFX6-NEXT:    v_fma_f64 v[4:5], -v[4:5], v[10:11], v[6:7]
; GFX6-NEXT:    v_div_fmas_f64 v[4:5], v[4:5], v[8:9], v[10:11]
; GFX6-NEXT:    v_div_fixup_f64 v[0:1], v[4:5], v[2:3], v[0:1]
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: divide_double:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_div_scale_f64 v[4:5], vcc, v[2:3], v[2:3], v[0:1]
; GFX8-NEXT:    v_div_scale_f64 v[6:7], vcc, v[0:1], v[2:3], v[0:1]
; GFX8-NEXT:    v_rcp_f64_e32 v[8:9], v[4:5]
; GFX8-NEXT:    v_fma_f64 v[10:11], -v[4:5], v[8:9], 1.0
; GFX8-NEXT:    v_fma_f64 v[8:9], v[10:11], v[8:9], v[8:9]
; GFX8-NEXT:    v_fma_f64 v[10:11], -v[4:5], v[8:9], 1.0
; GFX8-NEXT:    v_fma_f64 v[8:9], v[10:11], v[8:9], v[8:9]
; GFX8-NEXT:    v_mul_f64 v[10:11], v[6:7], v[8:9]
; GFX8-NEXT:    v_fma_f64 v[4:5], -v[4:5], v[10:11], v[6:7]
; GFX8-NEXT:    v_div_fmas_f64 v[4:5], v[4:5], v[8:9], v[10:11]
; GFX8-NEXT:    v_div_fixup_f64 v[0:1], v[4:5], v[2:3], v[0:1]
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: divide_double:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_div_scale_f64 v[4:5], vcc, v[2:3], v[2:3], v[0:1]
; GFX9-NEXT:    v_div_scale_f64 v[6:7], vcc, v[0:1], v[2:3], v[0:1]
; GFX9-NEXT:    v_rcp_f64_e32 v[8:9], v[4:5]
; GFX9-NEXT:    v_fma_f64 v[10:11], -v[4:5], v[8:9], 1.0
; GFX9-NEXT:    v_fma_f64 v[8:9], v[10:11], v[8:9], v[8:9]
; GFX9-NEXT:    v_fma_f64 v[10:11], -v[4:5], v[8:9], 1.0
; GFX9-NEXT:    v_fma_f64 v[8:9], v[10:11], v[8:9], v[8:9]
; GFX9-NEXT:    v_mul_f64 v[10:11], v[6:7], v[8:9]
; GFX9-NEXT:    v_fma_f64 v[4:5], -v[4:5], v[10:11], v[6:7]
; GFX9-NEXT:    v_div_fmas_f64 v[4:5], v[4:5], v[8:9], v[10:11]
; GFX9-NEXT:    v_div_fixup_f64 v[0:1], v[4:5], v[2:3], v[0:1]
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: divide_double:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_div_scale_f64 v[4:5], vcc_lo, v[2:3], v[2:3], v[0:1]
; GFX11-NEXT:    v_div_scale_f64 v[6:7], vcc_lo, v[0:1], v[2:3], v[0:1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_rcp_f64_e32 v[8:9], v[4:5]
; GFX11-NEXT:    s_waitcnt_depctr 0xfff
; GFX11-NEXT:    v_fma_f64 v[10:11], -v[4:5], v[8:9], 1.0
; GFX11-NEXT:    v_fma_f64 v[8:9], v[10:11], v[8:9], v[8:9]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_fma_f64 v[10:11], -v[4:5], v[8:9], 1.0
; GFX11-NEXT:    v_fma_f64 v[8:9], v[10:11], v[8:9], v[8:9]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_mul_f64 v[10:11], v[6:7], v[8:9]
; GFX11-NEXT:    v_fma_f64 v[4:5], -v[4:5], v[10:11], v[6:7]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_div_fmas_f64 v[4:5], v[4:5], v[8:9], v[10:11]
; GFX11-NEXT:    v_div_fixup_f64 v[0:1], v[4:5], v[2:3], v[0:1]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %quotient = fdiv double %x, %y
  ret double %quotient
}

define float @divide_approximately(float %x, float %y) {
; GFX6-LABEL: divide_approximately:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_rcp_f32_e32 v1, v1
; GFX6-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: divide_approximately:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_rcp_f32_e32 v1, v1
; GFX8-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: divide_approximately:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_rcp_f32_e32 v1, v1
; GFX9-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: divide_approximately:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_rcp_f32_e32 v1, v1
; GFX11-NEXT:    s_waitcnt_depctr 0xfff
; GFX11-NEXT:    v_mul_f32_e32 v0, v0, v1
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %quotient = fdiv afn float %x, %y
  ret float %quotient
}

define half @double_to_half_rounds_once(double %x) {
; GFX6-LABEL: double_to_half_rounds_once:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_cvt_f32_f64_e32 v4, v[0:1]
; GFX6-NEXT:    v_cvt_f64_f32_e32 v[2:3], v4
; GFX6-NEXT:    v_cmp_gt_f64_e64 vcc, |v[2:3]|, |v[0:1]|
; GFX6-NEXT:    v_cmp_lg_f64_e64 s[4:5], v[2:3], v[0:1]
; GFX6-NEXT:    v_cndmask_b32_e64 v0, 0, -1, vcc
; GFX6-NEXT:    v_add_i32_e32 v0, vcc, v4, v0
; GFX6-NEXT:    v_cndmask_b32_e64 v1, 0, 1, s[4:5]
; GFX6-NEXT:    v_or_b32_e32 v0, v0, v1
; GFX6-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX6-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: double_to_half_rounds_once:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f64_e32 v4, v[0:1]
; GFX8-NEXT:    v_cvt_f64_f32_e32 v[2:3], v4
; GFX8-NEXT:    v_cmp_gt_f64_e64 vcc, |v[2:3]|, |v[0:1]|
; GFX8-NEXT:    v_cmp_lg_f64_e64 s[4:5], v[2:3], v[0:1]
; GFX8-NEXT:    v_cndmask_b32_e64 v0, 0, -1, vcc
; GFX8-NEXT:    v_add_u32_e32 v0, vcc, v4, v0
; GFX8-NEXT:    v_cndmask_b32_e64 v1, 0, 1, s[4:5]
; GFX8-NEXT:    v_or_b32_e32 v0, v0, v1
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: double_to_half_rounds_once:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_cvt_f32_f64_e32 v4, v[0:1]
; GFX9-NEXT:    v_cvt_f64_f32_e32 v[2:3], v4
; GFX9-NEXT:    v_cmp_gt_f64_e64 vcc, |v[2:3]|, |v[0:1]|
; GFX9-NEXT:    v_cmp_lg_f64_e64 s[4:5], v[2:3], v[0:1]
; GFX9-NEXT:    v_cndmask_b32_e64 v0, 0, -1, vcc
; GFX9-NEXT:    v_add_u32_e32 v0, v4, v0
; GFX9-NEXT:    v_cndmask_b32_e64 v1, 0, 1, s[4:5]
; GFX9-NEXT:    v_or_b32_e32 v0, v0, v1
; GFX9-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: double_to_half_rounds_once:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_f64_e32 v4, v[0:1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f64_f32_e32 v[2:3], v4
; GFX11-NEXT:    v_cmp_gt_f64_e64 vcc_lo, |v[2:3]|, |v[0:1]|
; GFX11-NEXT:    v_cmp_lg_f64_e64 s0, v[2:3], v[0:1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_cndmask_b32_e64 v0, 0, -1, vcc_lo
; GFX11-NEXT:    v_cndmask_b32_e64 v1, 0, 1, s0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_add_nc_u32_e32 v0, v4, v0
; GFX11-NEXT:    v_or_b32_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %narrow = fptrunc double %x to half
  ret half %narrow
}

define float @wide_integer_to_float(i64 %x) {
; GFX6-LABEL: wide_integer_to_float:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_ffbh_u32_e32 v2, v1
; GFX6-NEXT:    v_min_u32_e32 v2, 32, v2
; GFX6-NEXT:    v_lshl_b64 v[0:1], v[0:1], v2
; GFX6-NEXT:    v_sub_i32_e32 v2, vcc, 32, v2
; GFX6-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX6-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX6-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX6-NEXT:    v_ldexp_f32_e32 v0, v0, v2
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: wide_integer_to_float:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_ffbh_u32_e32 v2, v1
; GFX8-NEXT:    v_min_u32_e32 v2, 32, v2
; GFX8-NEXT:    v_lshlrev_b64 v[0:1], v2, v[0:1]
; GFX8-NEXT:    v_sub_u32_e32 v2, vcc, 32, v2
; GFX8-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX8-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX8-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX8-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: wide_integer_to_float:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_ffbh_u32_e32 v2, v1
; GFX9-NEXT:    v_min_u32_e32 v2, 32, v2
; GFX9-NEXT:    v_lshlrev_b64 v[0:1], v2, v[0:1]
; GFX9-NEXT:    v_sub_u32_e32 v2, 32, v2
; GFX9-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX9-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX9-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX9-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: wide_integer_to_float:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_clz_i32_u32_e32 v2, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_min_u32_e32 v2, 32, v2
; GFX11-NEXT:    v_lshlrev_b64 v[0:1], v2, v[0:1]
; GFX11-NEXT:    v_sub_nc_u32_e32 v2, 32, v2
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX11-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX11-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %converted = uitofp i64 %x to float
  ret float %converted
}

define i64 @double_to_wide_integer(double %x) {
; GFX6-LABEL: double_to_wide_integer:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_bfe_u32 v2, v1, 20, 11
; GFX6-NEXT:    s_movk_i32 s8, 0x3ff
; GFX6-NEXT:    v_subrev_i32_e32 v4, vcc, s8, v2
; GFX6-NEXT:    v_min_u32_e32 v2, 52, v4
; GFX6-NEXT:    s_mov_b32 s4, -1
; GFX6-NEXT:    s_mov_b32 s5, 0xfffff
; GFX6-NEXT:    v_lshr_b64 v[2:3], s[4:5], v2
; GFX6-NEXT:    v_cmp_gt_i32_e32 vcc, 0, v4
; GFX6-NEXT:    v_bfrev_b32_e32 v6, -2
; GFX6-NEXT:    s_movk_i32 s6, 0xffe0
; GFX6-NEXT:    v_cndmask_b32_e64 v2, v2, -1, vcc
; GFX6-NEXT:    v_cndmask_b32_e32 v3, v3, v6, vcc
; GFX6-NEXT:    v_xor_b32_e32 v2, -1, v2
; GFX6-NEXT:    v_xor_b32_e32 v3, -1, v3
; GFX6-NEXT:    v_and_b32_e32 v0, v0, v2
; GFX6-NEXT:    v_and_b32_e32 v1, v1, v3
; GFX6-NEXT:    v_ldexp_f64 v[2:3], v[0:1], s6
; GFX6-NEXT:    s_mov_b32 s6, 0
; GFX6-NEXT:    s_mov_b32 s7, 0xc1f00000
; GFX6-NEXT:    v_bfe_u32 v4, v3, 20, 11
; GFX6-NEXT:    v_subrev_i32_e32 v7, vcc, s8, v4
; GFX6-NEXT:    v_min_u32_e32 v4, 52, v7
; GFX6-NEXT:    v_lshr_b64 v[4:5], s[4:5], v4
; GFX6-NEXT:    v_cmp_gt_i32_e32 vcc, 0, v7
; GFX6-NEXT:    v_cndmask_b32_e64 v4, v4, -1, vcc
; GFX6-NEXT:    v_cndmask_b32_e32 v5, v5, v6, vcc
; GFX6-NEXT:    v_xor_b32_e32 v4, -1, v4
; GFX6-NEXT:    v_xor_b32_e32 v5, -1, v5
; GFX6-NEXT:    v_and_b32_e32 v4, v2, v4
; GFX6-NEXT:    v_and_b32_e32 v5, v3, v5
; GFX6-NEXT:    v_cmp_lt_f64_e32 vcc, v[2:3], v[4:5]
; GFX6-NEXT:    v_add_f64 v[2:3], v[4:5], -1.0
; GFX6-NEXT:    v_cndmask_b32_e32 v2, v4, v2, vcc
; GFX6-NEXT:    v_cndmask_b32_e32 v3, v5, v3, vcc
; GFX6-NEXT:    v_fma_f64 v[4:5], v[2:3], s[6:7], v[0:1]
; GFX6-NEXT:    v_cvt_i32_f64_e32 v1, v[2:3]
; GFX6-NEXT:    v_cvt_u32_f64_e32 v0, v[4:5]
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: double_to_wide_integer:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_trunc_f64_e32 v[0:1], v[0:1]
; GFX8-NEXT:    s_movk_i32 s6, 0xffe0
; GFX8-NEXT:    s_mov_b32 s4, 0
; GFX8-NEXT:    s_mov_b32 s5, 0xc1f00000
; GFX8-NEXT:    v_ldexp_f64 v[2:3], v[0:1], s6
; GFX8-NEXT:    v_floor_f64_e32 v[2:3], v[2:3]
; GFX8-NEXT:    v_fma_f64 v[4:5], v[2:3], s[4:5], v[0:1]
; GFX8-NEXT:    v_cvt_i32_f64_e32 v1, v[2:3]
; GFX8-NEXT:    v_cvt_u32_f64_e32 v0, v[4:5]
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: double_to_wide_integer:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_trunc_f64_e32 v[0:1], v[0:1]
; GFX9-NEXT:    s_movk_i32 s6, 0xffe0
; GFX9-NEXT:    s_mov_b32 s4, 0
; GFX9-NEXT:    s_mov_b32 s5, 0xc1f00000
; GFX9-NEXT:    v_ldexp_f64 v[2:3], v[0:1], s6
; GFX9-NEXT:    v_floor_f64_e32 v[2:3], v[2:3]
; GFX9-NEXT:    v_fma_f64 v[4:5], v[2:3], s[4:5], v[0:1]
; GFX9-NEXT:    v_cvt_i32_f64_e32 v1, v[2:3]
; GFX9-NEXT:    v_cvt_u32_f64_e32 v0, v[4:5]
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: double_to_wide_integer:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_trunc_f64_e32 v[0:1], v[0:1]
; GFX11-NEXT:    s_mov_b32 s0, 0
; GFX11-NEXT:    s_mov_b32 s1, 0xc1f00000
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_ldexp_f64 v[2:3], v[0:1], 0xffffffe0
; GFX11-NEXT:    v_floor_f64_e32 v[2:3], v[2:3]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_fma_f64 v[4:5], v[2:3], s[0:1], v[0:1]
; GFX11-NEXT:    v_cvt_i32_f64_e32 v1, v[2:3]
; GFX11-NEXT:    v_cvt_u32_f64_e32 v0, v[4:5]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %converted = fptosi double %x to i64
  ret i64 %converted
}

define float @constant_is_extended(float %x) {
; GCN-LABEL: constant_is_extended:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_add_f32_e32 v0, 0x40a00000, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %constant = fpext half 0xH4500 to float
  %sum = fadd float %x, %constant
  ret float %sum
}

define float @extension_is_undone(float %x) {
; GCN-LABEL: extension_is_undone:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %wide = fpext float %x to double
  %back = fptrunc double %wide to float
  ret float %back
}

define double @truncation_is_not_undone(double %x) {
; GFX6-LABEL: truncation_is_not_undone:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_cvt_f32_f64_e32 v0, v[0:1]
; GFX6-NEXT:    v_cvt_f64_f32_e32 v[0:1], v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: truncation_is_not_undone:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_f64_e32 v0, v[0:1]
; GFX8-NEXT:    v_cvt_f64_f32_e32 v[0:1], v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: truncation_is_not_undone:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_cvt_f32_f64_e32 v0, v[0:1]
; GFX9-NEXT:    v_cvt_f64_f32_e32 v[0:1], v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: truncation_is_not_undone:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_f64_e32 v0, v[0:1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f64_f32_e32 v[0:1], v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %narrow = fptrunc double %x to float
  %back = fpext float %narrow to double
  ret double %back
}

define float @minimum_of_a_sum_and_an_argument(float %x, float %y) {
; GFX6-LABEL: minimum_of_a_sum_and_an_argument:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX6-NEXT:    v_mul_f32_e32 v1, 1.0, v1
; GFX6-NEXT:    v_min_f32_e32 v0, v0, v1
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: minimum_of_a_sum_and_an_argument:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX8-NEXT:    v_mul_f32_e32 v1, 1.0, v1
; GFX8-NEXT:    v_min_f32_e32 v0, v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: minimum_of_a_sum_and_an_argument:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX9-NEXT:    v_max_f32_e32 v1, v1, v1
; GFX9-NEXT:    v_min_f32_e32 v0, v0, v1
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: minimum_of_a_sum_and_an_argument:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX11-NEXT:    v_max_f32_e32 v1, v1, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_min_f32_e32 v0, v0, v1
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %sum = fadd float %x, %y
  %least = call float @llvm.minnum.f32(float %sum, float %y)
  ret float %least
}

define float @addend_is_a_literal(float %x, float %y) #0 {
; GFX6-LABEL: addend_is_a_literal:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_madak_f32 v0, v0, v1, 0x41200000
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: addend_is_a_literal:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_madak_f32 v0, v0, v1, 0x41200000
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: addend_is_a_literal:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_madak_f32 v0, v0, v1, 0x41200000
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: addend_is_a_literal:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fmaak_f32 v0, v0, v1, 0x41200000
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %result = call float @llvm.fmuladd.f32(float %x, float %y, float 10.0)
  ret float %result
}

define float @factor_is_a_literal(float %x, float %y) #0 {
; GFX6-LABEL: factor_is_a_literal:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_madmk_f32 v0, v0, 0x41200000, v1
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: factor_is_a_literal:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_madmk_f32 v0, v0, 0x41200000, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: factor_is_a_literal:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_madmk_f32 v0, v0, 0x41200000, v1
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: factor_is_a_literal:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_fmamk_f32 v0, v0, 0x41200000, v1
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %result = call float @llvm.fmuladd.f32(float %x, float 10.0, float %y)
  ret float %result
}

define float @sign_of_another(float %x, float %y) {
; GFX6-LABEL: sign_of_another:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    s_brev_b32 s4, -2
; GFX6-NEXT:    v_bfi_b32 v0, s4, v0, v1
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: sign_of_another:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    s_brev_b32 s4, -2
; GFX8-NEXT:    v_bfi_b32 v0, s4, v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: sign_of_another:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    s_brev_b32 s4, -2
; GFX9-NEXT:    v_bfi_b32 v0, s4, v0, v1
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: sign_of_another:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_bfi_b32 v0, 0x7fffffff, v0, v1
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %result = call float @llvm.copysign.f32(float %x, float %y)
  ret float %result
}

define <2 x half> @packed_halves(<2 x half> %x, <2 x half> %y) {
; GFX6-LABEL: packed_halves:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_cvt_f16_f32_e32 v2, v2
; GFX6-NEXT:    v_cvt_f16_f32_e32 v3, v3
; GFX6-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX6-NEXT:    v_cvt_f16_f32_e32 v1, v1
; GFX6-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX6-NEXT:    v_cvt_f32_f16_e32 v3, v3
; GFX6-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX6-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX6-NEXT:    v_mul_f32_e32 v0, v0, v2
; GFX6-NEXT:    v_mul_f32_e32 v1, v1, v3
; GFX6-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX6-NEXT:    v_cvt_f16_f32_e32 v1, v1
; GFX6-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX6-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX6-NEXT:    v_sub_f32_e32 v0, v0, v2
; GFX6-NEXT:    v_sub_f32_e32 v1, v1, v3
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: packed_halves:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f16_e32 v2, v0, v1
; GFX8-NEXT:    v_mul_f16_sdwa v0, v0, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:WORD_1
; GFX8-NEXT:    v_sub_f16_e32 v2, v2, v1
; GFX8-NEXT:    v_sub_f16_sdwa v0, v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:WORD_1
; GFX8-NEXT:    v_or_b32_e32 v0, v2, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: packed_halves:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_pk_mul_f16 v0, v0, v1
; GFX9-NEXT:    v_pk_add_f16 v0, v0, v1 neg_lo:[0,1] neg_hi:[0,1]
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: packed_halves:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_pk_mul_f16 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_pk_add_f16 v0, v0, v1 neg_lo:[0,1] neg_hi:[0,1]
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %product = fmul <2 x half> %x, %y
  %difference = fsub <2 x half> %product, %y
  ret <2 x half> %difference
}

define <2 x half> @lanes_differ(<2 x half> %x, half %y) {
; GFX6-LABEL: lanes_differ:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_cvt_f16_f32_e32 v2, v2
; GFX6-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX6-NEXT:    v_cvt_f16_f32_e32 v1, v1
; GFX6-NEXT:    v_cvt_f32_f16_e32 v2, v2
; GFX6-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX6-NEXT:    v_cvt_f32_f16_e32 v1, v1
; GFX6-NEXT:    v_add_f32_e32 v0, v0, v2
; GFX6-NEXT:    v_mul_f32_e32 v1, v1, v2
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: lanes_differ:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_add_f16_e32 v2, v0, v1
; GFX8-NEXT:    v_mul_f16_sdwa v0, v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:DWORD
; GFX8-NEXT:    v_or_b32_e32 v0, v2, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: lanes_differ:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_add_f16_e32 v2, v0, v1
; GFX9-NEXT:    v_mul_f16_sdwa v0, v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:DWORD
; GFX9-NEXT:    v_or_b32_sdwa v0, v2, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_0 src1_sel:DWORD
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: lanes_differ:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b32_e32 v2, 16, v0
; GFX11-NEXT:    v_add_f16_e32 v0, v0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_mul_f16_e32 v1, v2, v1
; GFX11-NEXT:    v_and_b32_e32 v0, 0xffff, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_lshlrev_b32_e32 v1, 16, v1
; GFX11-NEXT:    v_or_b32_e32 v0, v0, v1
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %low = extractelement <2 x half> %x, i32 0
  %high = extractelement <2 x half> %x, i32 1
  %sum = fadd half %low, %y
  %product = fmul half %high, %y
  %first = insertelement <2 x half> poison, half %sum, i32 0
  %both = insertelement <2 x half> %first, half %product, i32 1
  ret <2 x half> %both
}

define half @lane_through_an_integer(half %x, half %y) {
; GCN-LABEL: lane_through_an_integer:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mov_b32_e32 v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %first = insertelement <2 x half> poison, half %x, i32 0
  %both = insertelement <2 x half> %first, half %y, i32 1
  %word = bitcast <2 x half> %both to i32
  %again = bitcast i32 %word to <2 x half>
  %high = extractelement <2 x half> %again, i32 1
  ret half %high
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
