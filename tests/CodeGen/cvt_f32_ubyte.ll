; RUN: llc -mtriple=amdgcn -mcpu=tahiti -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,PRE11,GFX6 %s
; RUN: llc -mtriple=amdgcn -mcpu=tonga -mattr=-flat-for-global -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,PRE11,GFX8 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx908 -start-before=amdgpu-isel -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,PRE11,GFX9 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1010 -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,PRE11,GFX10 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,GFX11 %s
; REQUIRES: harness-backend

; v_cvt_f32_ubyteN converts byte N of a register. It replaces an integer to
; float conversion whose source is known to fit one byte, and absorbs the mask
; and a shift by whole bytes. 64-bit sources are in cvt_f32_ubyte-i64.ll.

; --- Masks and shifts ---

define float @byte0(i32 %n) {
; GCN-LABEL: byte0:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i32 %n, 255
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

define float @byte1(i32 %n) {
; GCN-LABEL: byte1:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 8
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

define float @byte2(i32 %n) {
; GCN-LABEL: byte2:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 16
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

define float @byte3(i32 %n) {
; GCN-LABEL: byte3:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte3_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 24
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

; The shift alone clears the upper 24 bits.
define float @byte3_without_mask(i32 %n) {
; GCN-LABEL: byte3_without_mask:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte3_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 24
  %cvt = uitofp i32 %shifted to float
  ret float %cvt
}

define float @mask_before_shift(i32 %n) {
; GCN-LABEL: mask_before_shift:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i32 %n, 65280
  %shifted = lshr i32 %masked, 8
  %cvt = uitofp i32 %shifted to float
  ret float %cvt
}

; The instruction reads all eight bits, so a narrower mask has to stay.
define float @mask_narrower_than_byte(i32 %n) {
; PRE11-LABEL: mask_narrower_than_byte:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_bfe_u32 v0, v0, 8, 6
; PRE11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: mask_narrower_than_byte:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_bfe_u32 v0, v0, 8, 6
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 8
  %masked = and i32 %shifted, 63
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

define float @left_then_right_shift(i32 %n) {
; GCN-LABEL: left_then_right_shift:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %raised = shl i32 %n, 8
  %shifted = lshr i32 %raised, 16
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

; The mask discards the copies of the sign.
define float @masked_ashr(i32 %n) {
; GCN-LABEL: masked_ashr:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = ashr i32 %n, 16
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

; A known-zero sign bit makes the signed conversion an unsigned one.
define float @sitofp_of_byte(i32 %n) {
; GCN-LABEL: sitofp_of_byte:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 8
  %masked = and i32 %shifted, 255
  %cvt = sitofp i32 %masked to float
  ret float %cvt
}

define float @select_of_bytes(i32 %n, i32 %m) {
; GFX6-LABEL: select_of_bytes:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX6-NEXT:    v_cmp_eq_u32_e32 vcc, 0, v1
; GFX6-NEXT:    v_cndmask_b32_e32 v0, 7, v0, vcc
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: select_of_bytes:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX8-NEXT:    v_cmp_eq_u32_e32 vcc, 0, v1
; GFX8-NEXT:    v_cndmask_b32_e32 v0, 7, v0, vcc
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: select_of_bytes:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX9-NEXT:    v_cmp_eq_u32_e32 vcc, 0, v1
; GFX9-NEXT:    v_cndmask_b32_e32 v0, 7, v0, vcc
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: select_of_bytes:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX10-NEXT:    v_cmp_eq_u32_e32 vcc_lo, 0, v1
; GFX10-NEXT:    v_cndmask_b32_e32 v0, 7, v0, vcc_lo
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: select_of_bytes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX11-NEXT:    v_cmp_eq_u32_e32 vcc_lo, 0, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_cndmask_b32_e32 v0, 7, v0, vcc_lo
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i32 %n, 255
  %cond = icmp eq i32 %m, 0
  %sel = select i1 %cond, i32 %masked, i32 7
  %cvt = uitofp i32 %sel to float
  ret float %cvt
}

define float @uniform_source(i32 inreg %n) {
; PRE11-LABEL: uniform_source:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_cvt_f32_ubyte2_e32 v0, s16
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: uniform_source:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte2_e32 v0, s0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 16
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

define <4 x float> @all_four_bytes(i32 %n) {
; PRE11-LABEL: all_four_bytes:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_cvt_f32_ubyte0_e32 v4, v0
; PRE11-NEXT:    v_cvt_f32_ubyte1_e32 v1, v0
; PRE11-NEXT:    v_cvt_f32_ubyte2_e32 v2, v0
; PRE11-NEXT:    v_cvt_f32_ubyte3_e32 v3, v0
; PRE11-NEXT:    v_mov_b32_e32 v0, v4
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: all_four_bytes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v4, v0
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v1, v0
; GFX11-NEXT:    v_cvt_f32_ubyte2_e32 v2, v0
; GFX11-NEXT:    v_cvt_f32_ubyte3_e32 v3, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_4)
; GFX11-NEXT:    v_mov_b32_e32 v0, v4
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i32 %n, 255
  %cvt = uitofp i32 %masked to float
  %shifted = lshr i32 %n, 8
  %masked2 = and i32 %shifted, 255
  %cvt2 = uitofp i32 %masked2 to float
  %shifted2 = lshr i32 %n, 16
  %masked3 = and i32 %shifted2, 255
  %cvt3 = uitofp i32 %masked3 to float
  %shifted3 = lshr i32 %n, 24
  %masked4 = and i32 %shifted3, 255
  %cvt4 = uitofp i32 %masked4 to float
  %vec = insertelement <4 x float> poison, float %cvt, i32 0
  %vec2 = insertelement <4 x float> %vec, float %cvt2, i32 1
  %vec3 = insertelement <4 x float> %vec2, float %cvt3, i32 2
  %vec4 = insertelement <4 x float> %vec3, float %cvt4, i32 3
  ret <4 x float> %vec4
}

define { float, i32 } @shift_has_second_use(i32 %n) {
; GFX6-LABEL: shift_has_second_use:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte1_e32 v2, v0
; GFX6-NEXT:    v_lshrrev_b32_e32 v1, 8, v0
; GFX6-NEXT:    v_mov_b32_e32 v0, v2
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: shift_has_second_use:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte1_e32 v2, v0
; GFX8-NEXT:    v_lshrrev_b32_e32 v1, 8, v0
; GFX8-NEXT:    v_mov_b32_e32 v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: shift_has_second_use:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte1_e32 v2, v0
; GFX9-NEXT:    v_lshrrev_b32_e32 v1, 8, v0
; GFX9-NEXT:    v_mov_b32_e32 v0, v2
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: shift_has_second_use:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_lshrrev_b32_e32 v1, 8, v0
; GFX10-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: shift_has_second_use:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b32_e32 v1, 8, v0
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 8
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to float
  %ret0 = insertvalue { float, i32 } poison, float %cvt, 0
  %ret1 = insertvalue { float, i32 } %ret0, i32 %shifted, 1
  ret { float, i32 } %ret1
}

define { float, i32 } @mask_has_second_use(i32 %n) {
; GFX6-LABEL: mask_has_second_use:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte2_e32 v2, v0
; GFX6-NEXT:    v_bfe_u32 v1, v0, 16, 8
; GFX6-NEXT:    v_mov_b32_e32 v0, v2
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: mask_has_second_use:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte2_e32 v2, v0
; GFX8-NEXT:    v_bfe_u32 v1, v0, 16, 8
; GFX8-NEXT:    v_mov_b32_e32 v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: mask_has_second_use:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte2_e32 v2, v0
; GFX9-NEXT:    v_bfe_u32 v1, v0, 16, 8
; GFX9-NEXT:    v_mov_b32_e32 v0, v2
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: mask_has_second_use:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_bfe_u32 v1, v0, 16, 8
; GFX10-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: mask_has_second_use:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_bfe_u32 v1, v0, 16, 8
; GFX11-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 16
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to float
  %ret0 = insertvalue { float, i32 } poison, float %cvt, 0
  %ret1 = insertvalue { float, i32 } %ret0, i32 %masked, 1
  ret { float, i32 } %ret1
}

; --- Narrow types and extensions ---

define float @i8_argument(i8 %n) {
; GCN-LABEL: i8_argument:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %cvt = uitofp i8 %n to float
  ret float %cvt
}

define float @zext_from_i8(i8 %n) {
; GCN-LABEL: zext_from_i8:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %n.ext = zext i8 %n to i32
  %cvt = uitofp i32 %n.ext to float
  ret float %cvt
}

define float @trunc_to_i8(i32 %n) {
; GCN-LABEL: trunc_to_i8:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 16
  %low = trunc i32 %shifted to i8
  %cvt = uitofp i8 %low to float
  ret float %cvt
}

define float @high_byte_of_i16(i16 %n) {
; GCN-LABEL: high_byte_of_i16:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i16 %n, 8
  %cvt = uitofp i16 %shifted to float
  ret float %cvt
}

define <2 x float> @i16_as_two_bytes(i16 %n) {
; PRE11-LABEL: i16_as_two_bytes:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_cvt_f32_ubyte0_e32 v2, v0
; PRE11-NEXT:    v_cvt_f32_ubyte1_e32 v1, v0
; PRE11-NEXT:    v_mov_b32_e32 v0, v2
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: i16_as_two_bytes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v2, v0
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v1, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2)
; GFX11-NEXT:    v_mov_b32_e32 v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %cast = bitcast i16 %n to <2 x i8>
  %cvt = uitofp <2 x i8> %cast to <2 x float>
  ret <2 x float> %cvt
}

define <4 x float> @i32_as_four_bytes(i32 %n) {
; PRE11-LABEL: i32_as_four_bytes:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_cvt_f32_ubyte0_e32 v4, v0
; PRE11-NEXT:    v_cvt_f32_ubyte1_e32 v1, v0
; PRE11-NEXT:    v_cvt_f32_ubyte2_e32 v2, v0
; PRE11-NEXT:    v_cvt_f32_ubyte3_e32 v3, v0
; PRE11-NEXT:    v_mov_b32_e32 v0, v4
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: i32_as_four_bytes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v4, v0
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v1, v0
; GFX11-NEXT:    v_cvt_f32_ubyte2_e32 v2, v0
; GFX11-NEXT:    v_cvt_f32_ubyte3_e32 v3, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_4)
; GFX11-NEXT:    v_mov_b32_e32 v0, v4
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %cast = bitcast i32 %n to <4 x i8>
  %cvt = uitofp <4 x i8> %cast to <4 x float>
  ret <4 x float> %cvt
}

define <3 x float> @three_byte_arguments(<3 x i8> %n) {
; GCN-LABEL: three_byte_arguments:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GCN-NEXT:    v_cvt_f32_ubyte0_e32 v1, v1
; GCN-NEXT:    v_cvt_f32_ubyte0_e32 v2, v2
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %cvt = uitofp <3 x i8> %n to <3 x float>
  ret <3 x float> %cvt
}

define <2 x float> @different_byte_per_lane(<2 x i32> %n) {
; GCN-LABEL: different_byte_per_lane:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GCN-NEXT:    v_cvt_f32_ubyte2_e32 v1, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr <2 x i32> %n, <i32 8, i32 16>
  %masked = and <2 x i32> %shifted, <i32 255, i32 255>
  %cvt = uitofp <2 x i32> %masked to <2 x float>
  ret <2 x float> %cvt
}

; --- Half and double results ---

; Every byte is exact in half, so going through float does not round.
define half @half_from_byte0(i32 %n) {
; GFX6-LABEL: half_from_byte0:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX6-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX6-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: half_from_byte0:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: half_from_byte0:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX9-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: half_from_byte0:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX10-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: half_from_byte0:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i32 %n, 255
  %cvt = uitofp i32 %masked to half
  ret half %cvt
}

define half @half_from_byte2(i32 %n) {
; GFX6-LABEL: half_from_byte2:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GFX6-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX6-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: half_from_byte2:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: half_from_byte2:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GFX9-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: half_from_byte2:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GFX10-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: half_from_byte2:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 16
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to half
  ret half %cvt
}

define half @half_from_sitofp(i32 %n) {
; GFX6-LABEL: half_from_sitofp:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte3_e32 v0, v0
; GFX6-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX6-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: half_from_sitofp:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte3_e32 v0, v0
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: half_from_sitofp:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte3_e32 v0, v0
; GFX9-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: half_from_sitofp:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte3_e32 v0, v0
; GFX10-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: half_from_sitofp:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte3_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 24
  %masked = and i32 %shifted, 255
  %cvt = sitofp i32 %masked to half
  ret half %cvt
}

define half @half_from_i8(i8 %n) {
; GFX6-LABEL: half_from_i8:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX6-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX6-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: half_from_i8:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: half_from_i8:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX9-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: half_from_i8:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX10-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: half_from_i8:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %cvt = uitofp i8 %n to half
  ret half %cvt
}

; There is no byte conversion to double.
define double @double_from_byte1(i32 %n) {
; PRE11-LABEL: double_from_byte1:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_bfe_u32 v0, v0, 8, 8
; PRE11-NEXT:    v_cvt_f64_u32_e32 v[0:1], v0
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: double_from_byte1:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_bfe_u32 v0, v0, 8, 8
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f64_u32_e32 v[0:1], v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 8
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to double
  ret double %cvt
}

define double @double_from_i8(i8 %n) {
; PRE11-LABEL: double_from_i8:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_and_b32_e32 v0, 0xff, v0
; PRE11-NEXT:    v_cvt_f64_u32_e32 v[0:1], v0
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: double_from_i8:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f64_u32_e32 v[0:1], v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %cvt = uitofp i8 %n to double
  ret double %cvt
}

; --- Loads ---

define float @loaded_i8(ptr addrspace(1) %src) {
; GFX6-LABEL: loaded_i8:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    s_mov_b32 s4, 0
; GFX6-NEXT:    s_mov_b32 s5, 0
; GFX6-NEXT:    s_mov_b32 s6, 0
; GFX6-NEXT:    s_mov_b32 s7, 0xf000
; GFX6-NEXT:    buffer_load_ubyte v0, v[0:1], s[4:7], 0 addr64
; GFX6-NEXT:    s_waitcnt vmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: loaded_i8:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    flat_load_ubyte v0, v[0:1]
; GFX8-NEXT:    s_waitcnt vmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: loaded_i8:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    global_load_ubyte v0, v[0:1], off
; GFX9-NEXT:    s_waitcnt vmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: loaded_i8:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    global_load_ubyte v0, v[0:1], off
; GFX10-NEXT:    s_waitcnt vmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: loaded_i8:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    global_load_u8 v0, v[0:1], off
; GFX11-NEXT:    s_waitcnt vmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %val = load i8, ptr addrspace(1) %src, align 1
  %cvt = uitofp i8 %val to float
  ret float %cvt
}

define <2 x float> @loaded_v2i8(ptr addrspace(1) %src) {
; GFX6-LABEL: loaded_v2i8:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    s_mov_b32 s4, 0
; GFX6-NEXT:    s_mov_b32 s5, 0
; GFX6-NEXT:    s_mov_b32 s6, 0
; GFX6-NEXT:    s_mov_b32 s7, 0xf000
; GFX6-NEXT:    buffer_load_ushort v1, v[0:1], s[4:7], 0 addr64
; GFX6-NEXT:    s_waitcnt vmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v0, v1
; GFX6-NEXT:    v_cvt_f32_ubyte1_e32 v1, v1
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: loaded_v2i8:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    flat_load_ushort v1, v[0:1]
; GFX8-NEXT:    s_waitcnt vmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v0, v1
; GFX8-NEXT:    v_cvt_f32_ubyte1_e32 v1, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: loaded_v2i8:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    global_load_ushort v1, v[0:1], off
; GFX9-NEXT:    s_waitcnt vmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v0, v1
; GFX9-NEXT:    v_cvt_f32_ubyte1_e32 v1, v1
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: loaded_v2i8:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    global_load_ushort v1, v[0:1], off
; GFX10-NEXT:    s_waitcnt vmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v0, v1
; GFX10-NEXT:    v_cvt_f32_ubyte1_e32 v1, v1
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: loaded_v2i8:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    global_load_u16 v1, v[0:1], off
; GFX11-NEXT:    s_waitcnt vmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v1
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v1, v1
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %val = load <2 x i8>, ptr addrspace(1) %src, align 2
  %cvt = uitofp <2 x i8> %val to <2 x float>
  ret <2 x float> %cvt
}

define <4 x float> @loaded_v4i8(ptr addrspace(1) %src) {
; GFX6-LABEL: loaded_v4i8:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    s_mov_b32 s4, 0
; GFX6-NEXT:    s_mov_b32 s5, 0
; GFX6-NEXT:    s_mov_b32 s6, 0
; GFX6-NEXT:    s_mov_b32 s7, 0xf000
; GFX6-NEXT:    buffer_load_dword v3, v[0:1], s[4:7], 0 addr64
; GFX6-NEXT:    s_waitcnt vmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v0, v3
; GFX6-NEXT:    v_cvt_f32_ubyte1_e32 v1, v3
; GFX6-NEXT:    v_cvt_f32_ubyte2_e32 v2, v3
; GFX6-NEXT:    v_cvt_f32_ubyte3_e32 v3, v3
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: loaded_v4i8:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    flat_load_dword v3, v[0:1]
; GFX8-NEXT:    s_waitcnt vmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v0, v3
; GFX8-NEXT:    v_cvt_f32_ubyte1_e32 v1, v3
; GFX8-NEXT:    v_cvt_f32_ubyte2_e32 v2, v3
; GFX8-NEXT:    v_cvt_f32_ubyte3_e32 v3, v3
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: loaded_v4i8:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    global_load_dword v3, v[0:1], off
; GFX9-NEXT:    s_waitcnt vmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v0, v3
; GFX9-NEXT:    v_cvt_f32_ubyte1_e32 v1, v3
; GFX9-NEXT:    v_cvt_f32_ubyte2_e32 v2, v3
; GFX9-NEXT:    v_cvt_f32_ubyte3_e32 v3, v3
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: loaded_v4i8:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    global_load_dword v3, v[0:1], off
; GFX10-NEXT:    s_waitcnt vmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v0, v3
; GFX10-NEXT:    v_cvt_f32_ubyte1_e32 v1, v3
; GFX10-NEXT:    v_cvt_f32_ubyte2_e32 v2, v3
; GFX10-NEXT:    v_cvt_f32_ubyte3_e32 v3, v3
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: loaded_v4i8:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    global_load_b32 v3, v[0:1], off
; GFX11-NEXT:    s_waitcnt vmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v3
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v1, v3
; GFX11-NEXT:    v_cvt_f32_ubyte2_e32 v2, v3
; GFX11-NEXT:    v_cvt_f32_ubyte3_e32 v3, v3
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %val = load <4 x i8>, ptr addrspace(1) %src, align 4
  %cvt = uitofp <4 x i8> %val to <4 x float>
  ret <4 x float> %cvt
}

define <4 x float> @loaded_v4i8_unaligned(ptr addrspace(1) %src) {
; GFX6-LABEL: loaded_v4i8_unaligned:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    s_mov_b32 s4, 0
; GFX6-NEXT:    s_mov_b32 s5, 0
; GFX6-NEXT:    s_mov_b32 s6, 0
; GFX6-NEXT:    s_mov_b32 s7, 0xf000
; GFX6-NEXT:    buffer_load_ubyte v2, v[0:1], s[4:7], 0 addr64
; GFX6-NEXT:    buffer_load_ubyte v3, v[0:1], s[4:7], 0 addr64 offset:1
; GFX6-NEXT:    buffer_load_ubyte v4, v[0:1], s[4:7], 0 addr64 offset:2
; GFX6-NEXT:    buffer_load_ubyte v5, v[0:1], s[4:7], 0 addr64 offset:3
; GFX6-NEXT:    s_waitcnt vmcnt(3)
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v0, v2
; GFX6-NEXT:    s_waitcnt vmcnt(2)
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v1, v3
; GFX6-NEXT:    s_waitcnt vmcnt(1)
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v2, v4
; GFX6-NEXT:    s_waitcnt vmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v3, v5
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: loaded_v4i8_unaligned:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_add_u32_e32 v2, vcc, 1, v0
; GFX8-NEXT:    v_add_u32_e64 v4, s[4:5], v0, 2
; GFX8-NEXT:    v_add_u32_e64 v6, s[6:7], v0, 3
; GFX8-NEXT:    v_addc_u32_e32 v3, vcc, 0, v1, vcc
; GFX8-NEXT:    v_addc_u32_e64 v5, vcc, v1, 0, s[4:5]
; GFX8-NEXT:    v_addc_u32_e64 v7, vcc, v1, 0, s[6:7]
; GFX8-NEXT:    flat_load_ubyte v0, v[0:1]
; GFX8-NEXT:    flat_load_ubyte v1, v[2:3]
; GFX8-NEXT:    flat_load_ubyte v2, v[4:5]
; GFX8-NEXT:    flat_load_ubyte v3, v[6:7]
; GFX8-NEXT:    s_waitcnt vmcnt(3)
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX8-NEXT:    s_waitcnt vmcnt(2)
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v1, v1
; GFX8-NEXT:    s_waitcnt vmcnt(1)
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v2, v2
; GFX8-NEXT:    s_waitcnt vmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v3, v3
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: loaded_v4i8_unaligned:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    global_load_ubyte v2, v[0:1], off
; GFX9-NEXT:    global_load_ubyte v3, v[0:1], off offset:1
; GFX9-NEXT:    global_load_ubyte v4, v[0:1], off offset:2
; GFX9-NEXT:    global_load_ubyte v5, v[0:1], off offset:3
; GFX9-NEXT:    s_waitcnt vmcnt(3)
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v0, v2
; GFX9-NEXT:    s_waitcnt vmcnt(2)
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v1, v3
; GFX9-NEXT:    s_waitcnt vmcnt(1)
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v2, v4
; GFX9-NEXT:    s_waitcnt vmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v3, v5
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: loaded_v4i8_unaligned:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    global_load_ubyte v2, v[0:1], off
; GFX10-NEXT:    global_load_ubyte v3, v[0:1], off offset:1
; GFX10-NEXT:    global_load_ubyte v4, v[0:1], off offset:2
; GFX10-NEXT:    global_load_ubyte v5, v[0:1], off offset:3
; GFX10-NEXT:    s_waitcnt vmcnt(3)
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v0, v2
; GFX10-NEXT:    s_waitcnt vmcnt(2)
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v1, v3
; GFX10-NEXT:    s_waitcnt vmcnt(1)
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v2, v4
; GFX10-NEXT:    s_waitcnt vmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v3, v5
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: loaded_v4i8_unaligned:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    global_load_u8 v2, v[0:1], off
; GFX11-NEXT:    global_load_u8 v3, v[0:1], off offset:1
; GFX11-NEXT:    global_load_u8 v4, v[0:1], off offset:2
; GFX11-NEXT:    global_load_u8 v5, v[0:1], off offset:3
; GFX11-NEXT:    s_waitcnt vmcnt(3)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v2
; GFX11-NEXT:    s_waitcnt vmcnt(2)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v1, v3
; GFX11-NEXT:    s_waitcnt vmcnt(1)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v2, v4
; GFX11-NEXT:    s_waitcnt vmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v3, v5
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %val = load <4 x i8>, ptr addrspace(1) %src, align 1
  %cvt = uitofp <4 x i8> %val to <4 x float>
  ret <4 x float> %cvt
}

define <8 x float> @loaded_v8i8(ptr addrspace(1) %src) {
; GFX6-LABEL: loaded_v8i8:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    s_mov_b32 s4, 0
; GFX6-NEXT:    s_mov_b32 s5, 0
; GFX6-NEXT:    s_mov_b32 s6, 0
; GFX6-NEXT:    s_mov_b32 s7, 0xf000
; GFX6-NEXT:    buffer_load_dwordx2 v[6:7], v[0:1], s[4:7], 0 addr64
; GFX6-NEXT:    s_waitcnt vmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v0, v6
; GFX6-NEXT:    v_cvt_f32_ubyte1_e32 v1, v6
; GFX6-NEXT:    v_cvt_f32_ubyte2_e32 v2, v6
; GFX6-NEXT:    v_cvt_f32_ubyte3_e32 v3, v6
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v4, v7
; GFX6-NEXT:    v_cvt_f32_ubyte1_e32 v5, v7
; GFX6-NEXT:    v_cvt_f32_ubyte2_e32 v6, v7
; GFX6-NEXT:    v_cvt_f32_ubyte3_e32 v7, v7
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: loaded_v8i8:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    flat_load_dwordx2 v[6:7], v[0:1]
; GFX8-NEXT:    s_waitcnt vmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v0, v6
; GFX8-NEXT:    v_cvt_f32_ubyte1_e32 v1, v6
; GFX8-NEXT:    v_cvt_f32_ubyte2_e32 v2, v6
; GFX8-NEXT:    v_cvt_f32_ubyte3_e32 v3, v6
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v4, v7
; GFX8-NEXT:    v_cvt_f32_ubyte1_e32 v5, v7
; GFX8-NEXT:    v_cvt_f32_ubyte2_e32 v6, v7
; GFX8-NEXT:    v_cvt_f32_ubyte3_e32 v7, v7
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: loaded_v8i8:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    global_load_dwordx2 v[6:7], v[0:1], off
; GFX9-NEXT:    s_waitcnt vmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v0, v6
; GFX9-NEXT:    v_cvt_f32_ubyte1_e32 v1, v6
; GFX9-NEXT:    v_cvt_f32_ubyte2_e32 v2, v6
; GFX9-NEXT:    v_cvt_f32_ubyte3_e32 v3, v6
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v4, v7
; GFX9-NEXT:    v_cvt_f32_ubyte1_e32 v5, v7
; GFX9-NEXT:    v_cvt_f32_ubyte2_e32 v6, v7
; GFX9-NEXT:    v_cvt_f32_ubyte3_e32 v7, v7
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: loaded_v8i8:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    global_load_dwordx2 v[6:7], v[0:1], off
; GFX10-NEXT:    s_waitcnt vmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v0, v6
; GFX10-NEXT:    v_cvt_f32_ubyte1_e32 v1, v6
; GFX10-NEXT:    v_cvt_f32_ubyte2_e32 v2, v6
; GFX10-NEXT:    v_cvt_f32_ubyte3_e32 v3, v6
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v4, v7
; GFX10-NEXT:    v_cvt_f32_ubyte1_e32 v5, v7
; GFX10-NEXT:    v_cvt_f32_ubyte2_e32 v6, v7
; GFX10-NEXT:    v_cvt_f32_ubyte3_e32 v7, v7
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: loaded_v8i8:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    global_load_b64 v[6:7], v[0:1], off
; GFX11-NEXT:    s_waitcnt vmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v6
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v1, v6
; GFX11-NEXT:    v_cvt_f32_ubyte2_e32 v2, v6
; GFX11-NEXT:    v_cvt_f32_ubyte3_e32 v3, v6
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v4, v7
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v5, v7
; GFX11-NEXT:    v_cvt_f32_ubyte2_e32 v6, v7
; GFX11-NEXT:    v_cvt_f32_ubyte3_e32 v7, v7
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %val = load <8 x i8>, ptr addrspace(1) %src, align 8
  %cvt = uitofp <8 x i8> %val to <8 x float>
  ret <8 x float> %cvt
}

define <4 x float> @load_has_second_use(ptr addrspace(1) %out, ptr addrspace(1) %src) {
; GFX6-LABEL: load_has_second_use:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    s_mov_b32 s4, 0
; GFX6-NEXT:    s_mov_b32 s5, 0
; GFX6-NEXT:    s_mov_b32 s6, 0
; GFX6-NEXT:    s_mov_b32 s7, 0xf000
; GFX6-NEXT:    buffer_load_dword v3, v[2:3], s[4:7], 0 addr64
; GFX6-NEXT:    s_waitcnt vmcnt(0)
; GFX6-NEXT:    v_bfe_u32 v2, v3, 8, 8
; GFX6-NEXT:    v_and_b32_e32 v4, 0xff, v3
; GFX6-NEXT:    v_lshlrev_b32_e32 v5, 8, v2
; GFX6-NEXT:    v_bfe_u32 v6, v3, 16, 8
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v8, v3
; GFX6-NEXT:    v_cvt_f32_ubyte1_e32 v9, v3
; GFX6-NEXT:    v_lshrrev_b32_e32 v7, 24, v3
; GFX6-NEXT:    v_cvt_f32_ubyte2_e32 v2, v3
; GFX6-NEXT:    v_cvt_f32_ubyte3_e32 v3, v3
; GFX6-NEXT:    v_or_b32_e32 v4, v4, v5
; GFX6-NEXT:    v_lshlrev_b32_e32 v5, 16, v6
; GFX6-NEXT:    v_or_b32_e32 v4, v4, v5
; GFX6-NEXT:    v_lshlrev_b32_e32 v5, 24, v7
; GFX6-NEXT:    v_or_b32_e32 v4, v4, v5
; GFX6-NEXT:    buffer_store_dword v4, v[0:1], s[4:7], 0 addr64
; GFX6-NEXT:    v_mov_b32_e32 v0, v8
; GFX6-NEXT:    v_mov_b32_e32 v1, v9
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0)
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: load_has_second_use:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    flat_load_dword v4, v[2:3]
; GFX8-NEXT:    s_waitcnt vmcnt(0)
; GFX8-NEXT:    v_bfe_u32 v2, v4, 8, 8
; GFX8-NEXT:    v_lshlrev_b32_e32 v5, 8, v2
; GFX8-NEXT:    v_bfe_u32 v6, v4, 16, 8
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v8, v4
; GFX8-NEXT:    v_cvt_f32_ubyte1_e32 v9, v4
; GFX8-NEXT:    v_lshrrev_b32_e32 v7, 24, v4
; GFX8-NEXT:    v_cvt_f32_ubyte2_e32 v2, v4
; GFX8-NEXT:    v_cvt_f32_ubyte3_e32 v3, v4
; GFX8-NEXT:    v_or_b32_sdwa v4, v4, v5 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_0 src1_sel:DWORD
; GFX8-NEXT:    v_lshlrev_b32_e32 v5, 16, v6
; GFX8-NEXT:    v_or_b32_e32 v4, v4, v5
; GFX8-NEXT:    v_lshlrev_b32_e32 v5, 24, v7
; GFX8-NEXT:    v_or_b32_e32 v4, v4, v5
; GFX8-NEXT:    flat_store_dword v[0:1], v4
; GFX8-NEXT:    v_mov_b32_e32 v0, v8
; GFX8-NEXT:    v_mov_b32_e32 v1, v9
; GFX8-NEXT:    s_waitcnt vmcnt(0)
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: load_has_second_use:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    global_load_dword v4, v[2:3], off
; GFX9-NEXT:    s_waitcnt vmcnt(0)
; GFX9-NEXT:    v_lshlrev_b32_sdwa v5, 8, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:BYTE_1
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v6, v4
; GFX9-NEXT:    v_cvt_f32_ubyte1_e32 v7, v4
; GFX9-NEXT:    v_cvt_f32_ubyte2_e32 v2, v4
; GFX9-NEXT:    v_cvt_f32_ubyte3_e32 v3, v4
; GFX9-NEXT:    v_or_b32_sdwa v5, v4, v5 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_0 src1_sel:DWORD
; GFX9-NEXT:    v_lshlrev_b32_sdwa v8, 16, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:BYTE_2
; GFX9-NEXT:    v_or_b32_e32 v5, v5, v8
; GFX9-NEXT:    v_lshlrev_b32_sdwa v4, 24, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:BYTE_3
; GFX9-NEXT:    v_or_b32_e32 v4, v5, v4
; GFX9-NEXT:    global_store_dword v[0:1], v4, off
; GFX9-NEXT:    v_mov_b32_e32 v0, v6
; GFX9-NEXT:    v_mov_b32_e32 v1, v7
; GFX9-NEXT:    s_waitcnt vmcnt(0)
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: load_has_second_use:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    global_load_dword v3, v[2:3], off
; GFX10-NEXT:    s_waitcnt vmcnt(0)
; GFX10-NEXT:    v_lshlrev_b32_sdwa v2, 8, v3 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:BYTE_1
; GFX10-NEXT:    v_lshlrev_b32_sdwa v4, 16, v3 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:BYTE_2
; GFX10-NEXT:    v_lshlrev_b32_sdwa v5, 24, v3 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:BYTE_3
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v6, v3
; GFX10-NEXT:    v_cvt_f32_ubyte1_e32 v7, v3
; GFX10-NEXT:    v_or_b32_sdwa v8, v3, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_0 src1_sel:DWORD
; GFX10-NEXT:    v_cvt_f32_ubyte2_e32 v2, v3
; GFX10-NEXT:    v_cvt_f32_ubyte3_e32 v3, v3
; GFX10-NEXT:    v_or_b32_e32 v4, v8, v4
; GFX10-NEXT:    v_or_b32_e32 v4, v4, v5
; GFX10-NEXT:    global_store_dword v[0:1], v4, off
; GFX10-NEXT:    v_mov_b32_e32 v0, v6
; GFX10-NEXT:    v_mov_b32_e32 v1, v7
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: load_has_second_use:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    global_load_b32 v3, v[2:3], off
; GFX11-NEXT:    s_waitcnt vmcnt(0)
; GFX11-NEXT:    v_bfe_u32 v2, v3, 8, 8
; GFX11-NEXT:    v_and_b32_e32 v4, 0xff, v3
; GFX11-NEXT:    v_bfe_u32 v5, v3, 16, 8
; GFX11-NEXT:    v_lshrrev_b32_e32 v6, 24, v3
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v7, v3
; GFX11-NEXT:    v_lshlrev_b32_e32 v8, 8, v2
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v9, v3
; GFX11-NEXT:    v_lshlrev_b32_e32 v5, 16, v5
; GFX11-NEXT:    v_lshlrev_b32_e32 v6, 24, v6
; GFX11-NEXT:    v_cvt_f32_ubyte2_e32 v2, v3
; GFX11-NEXT:    v_or_b32_e32 v4, v4, v8
; GFX11-NEXT:    v_cvt_f32_ubyte3_e32 v3, v3
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_or_b32_e32 v4, v4, v5
; GFX11-NEXT:    v_or_b32_e32 v4, v4, v6
; GFX11-NEXT:    global_store_b32 v[0:1], v4, off
; GFX11-NEXT:    v_mov_b32_e32 v0, v7
; GFX11-NEXT:    v_mov_b32_e32 v1, v9
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %val = load <4 x i8>, ptr addrspace(1) %src, align 4
  %cvt = uitofp <4 x i8> %val to <4 x float>
  store <4 x i8> %val, ptr addrspace(1) %out
  ret <4 x float> %cvt
}

define amdgpu_kernel void @kernel_converts_loaded_byte(ptr addrspace(1) %out, ptr addrspace(1) %src) {
; GFX6-LABEL: kernel_converts_loaded_byte:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_load_dwordx4 s[0:3], s[4:5], 0x9
; GFX6-NEXT:    v_lshlrev_b32_e32 v0, 2, v0
; GFX6-NEXT:    v_mov_b32_e32 v1, 0
; GFX6-NEXT:    s_mov_b32 s6, 0
; GFX6-NEXT:    s_mov_b32 s7, 0xf000
; GFX6-NEXT:    s_waitcnt lgkmcnt(0)
; GFX6-NEXT:    s_mov_b32 s4, s2
; GFX6-NEXT:    s_mov_b32 s5, s3
; GFX6-NEXT:    buffer_load_dword v2, v[0:1], s[4:7], 0 addr64
; GFX6-NEXT:    s_mov_b32 s2, 0
; GFX6-NEXT:    s_mov_b32 s3, 0xf000
; GFX6-NEXT:    s_waitcnt vmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte1_e32 v2, v2
; GFX6-NEXT:    buffer_store_dword v2, v[0:1], s[0:3], 0 addr64
; GFX6-NEXT:    s_endpgm
;
; GFX8-LABEL: kernel_converts_loaded_byte:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_load_dwordx4 s[0:3], s[4:5], 0x24
; GFX8-NEXT:    v_lshlrev_b32_e32 v2, 2, v0
; GFX8-NEXT:    s_waitcnt lgkmcnt(0)
; GFX8-NEXT:    v_add_u32_e32 v0, vcc, s2, v2
; GFX8-NEXT:    v_mov_b32_e32 v1, s3
; GFX8-NEXT:    v_addc_u32_e32 v1, vcc, 0, v1, vcc
; GFX8-NEXT:    flat_load_dword v3, v[0:1]
; GFX8-NEXT:    v_add_u32_e32 v0, vcc, s0, v2
; GFX8-NEXT:    v_mov_b32_e32 v1, s1
; GFX8-NEXT:    v_addc_u32_e32 v1, vcc, 0, v1, vcc
; GFX8-NEXT:    s_waitcnt vmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte1_e32 v2, v3
; GFX8-NEXT:    flat_store_dword v[0:1], v2
; GFX8-NEXT:    s_endpgm
;
; GFX9-LABEL: kernel_converts_loaded_byte:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_load_dwordx4 s[0:3], s[4:5], 0x24
; GFX9-NEXT:    v_lshlrev_b32_e32 v0, 2, v0
; GFX9-NEXT:    s_waitcnt lgkmcnt(0)
; GFX9-NEXT:    global_load_dword v1, v0, s[2:3]
; GFX9-NEXT:    s_waitcnt vmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte1_e32 v1, v1
; GFX9-NEXT:    global_store_dword v0, v1, s[0:1]
; GFX9-NEXT:    s_endpgm
;
; GFX10-LABEL: kernel_converts_loaded_byte:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_load_dwordx4 s[0:3], s[4:5], 0x24
; GFX10-NEXT:    v_lshlrev_b32_e32 v0, 2, v0
; GFX10-NEXT:    s_waitcnt lgkmcnt(0)
; GFX10-NEXT:    global_load_dword v1, v0, s[2:3]
; GFX10-NEXT:    s_waitcnt vmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte1_e32 v1, v1
; GFX10-NEXT:    global_store_dword v0, v1, s[0:1]
; GFX10-NEXT:    s_endpgm
;
; GFX11-LABEL: kernel_converts_loaded_byte:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_load_b128 s[0:3], s[4:5], 0x24
; GFX11-NEXT:    v_and_b32_e32 v0, 0x3ff, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_lshlrev_b32_e32 v0, 2, v0
; GFX11-NEXT:    s_waitcnt lgkmcnt(0)
; GFX11-NEXT:    global_load_b32 v1, v0, s[2:3]
; GFX11-NEXT:    s_waitcnt vmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v1, v1
; GFX11-NEXT:    global_store_b32 v0, v1, s[0:1]
; GFX11-NEXT:    s_endpgm
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %src.item = getelementptr i32, ptr addrspace(1) %src, i32 %id
  %val = load i32, ptr addrspace(1) %src.item, align 4
  %shifted = lshr i32 %val, 8
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to float
  %out.item = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %cvt, ptr addrspace(1) %out.item
  ret void
}

; --- The fold must not fire ---

define float @nine_known_bits(i32 %n) {
; PRE11-LABEL: nine_known_bits:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_and_b32_e32 v0, 0x1ff, v0
; PRE11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: nine_known_bits:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_and_b32_e32 v0, 0x1ff, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i32 %n, 511
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

; Eight bits, but their value is scaled by 256.
define float @byte_left_in_place(i32 %n) {
; PRE11-LABEL: byte_left_in_place:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_and_b32_e32 v0, 0xff00, v0
; PRE11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: byte_left_in_place:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_and_b32_e32 v0, 0xff00, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i32 %n, 65280
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

; The result fits byte 0, but the shift has to stay.
define float @shift_not_whole_bytes(i32 %n) {
; PRE11-LABEL: shift_not_whole_bytes:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_lshrrev_b32_e32 v0, 12, v0
; PRE11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: shift_not_whole_bytes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b32_e32 v0, 12, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 12
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

define float @shift_amount_unknown(i32 %n, i32 %m) {
; PRE11-LABEL: shift_amount_unknown:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_lshrrev_b32_e32 v0, v1, v0
; PRE11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: shift_amount_unknown:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b32_e32 v0, v1, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, %m
  %masked = and i32 %shifted, 255
  %cvt = uitofp i32 %masked to float
  ret float %cvt
}

define float @shift_leaves_two_bytes(i32 %n) {
; GFX6-LABEL: shift_leaves_two_bytes:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_lshrrev_b32_e32 v0, 16, v0
; GFX6-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: shift_leaves_two_bytes:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_u32_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: shift_leaves_two_bytes:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_cvt_f32_u32_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: shift_leaves_two_bytes:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_cvt_f32_u32_sdwa v0, v0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: shift_leaves_two_bytes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b32_e32 v0, 16, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i32 %n, 16
  %cvt = uitofp i32 %shifted to float
  ret float %cvt
}

define float @ashr_spreads_sign(i32 %n) {
; PRE11-LABEL: ashr_spreads_sign:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_ashrrev_i32_e32 v0, 24, v0
; PRE11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: ashr_spreads_sign:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_ashrrev_i32_e32 v0, 24, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = ashr i32 %n, 24
  %cvt = uitofp i32 %shifted to float
  ret float %cvt
}

define float @sitofp_sign_may_be_set(i8 %n) {
; PRE11-LABEL: sitofp_sign_may_be_set:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_bfe_i32 v0, v0, 0, 8
; PRE11-NEXT:    v_cvt_f32_i32_e32 v0, v0
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: sitofp_sign_may_be_set:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_bfe_i32 v0, v0, 0, 8
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_i32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %cvt = sitofp i8 %n to float
  ret float %cvt
}

define float @sext_from_i8(i8 %n) {
; PRE11-LABEL: sext_from_i8:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_bfe_i32 v0, v0, 0, 8
; PRE11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: sext_from_i8:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_bfe_i32 v0, v0, 0, 8
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %n.ext = sext i8 %n to i32
  %cvt = uitofp i32 %n.ext to float
  ret float %cvt
}

define float @sum_may_carry(i32 %n, i32 %m) {
; GFX6-LABEL: sum_may_carry:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX6-NEXT:    v_and_b32_e32 v1, 0xff, v1
; GFX6-NEXT:    v_add_i32_e32 v0, vcc, v0, v1
; GFX6-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: sum_may_carry:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX8-NEXT:    v_and_b32_e32 v1, 0xff, v1
; GFX8-NEXT:    v_add_u32_e32 v0, vcc, v0, v1
; GFX8-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: sum_may_carry:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_add_u32_sdwa v0, v0, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_0 src1_sel:BYTE_0
; GFX9-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: sum_may_carry:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_add_nc_u32_sdwa v0, v0, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_0 src1_sel:BYTE_0
; GFX10-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: sum_may_carry:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX11-NEXT:    v_and_b32_e32 v1, 0xff, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_add_nc_u32_e32 v0, v0, v1
; GFX11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i32 %n, 255
  %masked2 = and i32 %m, 255
  %sum = add i32 %masked, %masked2
  %cvt = uitofp i32 %sum to float
  ret float %cvt
}
