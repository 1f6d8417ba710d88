; RUN: llc -mtriple=amdgcn -mcpu=tahiti -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,PRE11,GFX6 %s
; RUN: llc -mtriple=amdgcn -mcpu=tonga -mattr=-flat-for-global -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,PRE11,GFX8 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx908 -start-before=amdgpu-isel -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,PRE11,GFX9 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1010 -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,PRE11,GFX10 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,GFX11 %s
; REQUIRES: harness-backend

; Converting an i64 to float takes a long sequence. When the known bits fit one
; byte, a single v_cvt_f32_ubyteN on the word that holds the byte is enough.

; --- Scalars ---

define float @low_word_byte0(i64 %n) {
; GCN-LABEL: low_word_byte0:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i64 %n, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

define float @low_word_byte1(i64 %n) {
; GCN-LABEL: low_word_byte1:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 8
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

define float @low_word_byte2(i64 %n) {
; GCN-LABEL: low_word_byte2:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 16
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

define float @low_word_byte3(i64 %n) {
; GCN-LABEL: low_word_byte3:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte3_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 24
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

define float @high_word_byte0(i64 %n) {
; GCN-LABEL: high_word_byte0:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte0_e32 v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 32
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

define float @high_word_byte1(i64 %n) {
; GCN-LABEL: high_word_byte1:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 40
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

define float @high_word_byte2(i64 %n) {
; GCN-LABEL: high_word_byte2:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte2_e32 v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 48
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

define float @high_word_byte3(i64 %n) {
; GCN-LABEL: high_word_byte3:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte3_e32 v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 56
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

; The shift alone clears the upper 56 bits.
define float @top_byte_without_mask(i64 %n) {
; GCN-LABEL: top_byte_without_mask:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte3_e32 v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 56
  %cvt = uitofp i64 %shifted to float
  ret float %cvt
}

define float @mask_before_shift(i64 %n) {
; GCN-LABEL: mask_before_shift:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i64 %n, 16711680
  %shifted = lshr i64 %masked, 16
  %cvt = uitofp i64 %shifted to float
  ret float %cvt
}

; The instruction reads all eight bits, so a narrower mask has to stay.
define float @mask_narrower_than_byte(i64 %n) {
; GFX6-LABEL: mask_narrower_than_byte:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_lshr_b64 v[0:1], v[0:1], 8
; GFX6-NEXT:    v_and_b32_e32 v0, 15, v0
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: mask_narrower_than_byte:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_lshrrev_b64 v[0:1], 8, v[0:1]
; GFX8-NEXT:    v_and_b32_e32 v0, 15, v0
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: mask_narrower_than_byte:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_lshrrev_b64 v[0:1], 8, v[0:1]
; GFX9-NEXT:    v_and_b32_e32 v0, 15, v0
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: mask_narrower_than_byte:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_lshrrev_b64 v[0:1], 8, v[0:1]
; GFX10-NEXT:    v_and_b32_e32 v0, 15, v0
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: mask_narrower_than_byte:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b64 v[0:1], 8, v[0:1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_and_b32_e32 v0, 15, v0
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 8
  %masked = and i64 %shifted, 15
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

; The mask discards the copies of the sign.
define float @masked_ashr(i64 %n) {
; GCN-LABEL: masked_ashr:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = ashr i64 %n, 40
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

define float @sitofp_of_byte(i64 %n) {
; GCN-LABEL: sitofp_of_byte:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 8
  %masked = and i64 %shifted, 255
  %cvt = sitofp i64 %masked to float
  ret float %cvt
}

define float @zext_from_i8(i8 %n) {
; GCN-LABEL: zext_from_i8:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %n.ext = zext i8 %n to i64
  %cvt = uitofp i64 %n.ext to float
  ret float %cvt
}

define float @uniform_source(i64 inreg %n) {
; PRE11-LABEL: uniform_source:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_cvt_f32_ubyte1_e32 v0, s17
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: uniform_source:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v0, s1
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 40
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

define float @loaded_source(ptr addrspace(1) %src) {
; GFX6-LABEL: loaded_source:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    s_mov_b32 s4, 0
; GFX6-NEXT:    s_mov_b32 s5, 0
; GFX6-NEXT:    s_mov_b32 s6, 0
; GFX6-NEXT:    s_mov_b32 s7, 0xf000
; GFX6-NEXT:    buffer_load_dwordx2 v[0:1], v[0:1], s[4:7], 0 addr64
; GFX6-NEXT:    s_waitcnt vmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte2_e32 v0, v1
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: loaded_source:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    flat_load_dwordx2 v[0:1], v[0:1]
; GFX8-NEXT:    s_waitcnt vmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte2_e32 v0, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: loaded_source:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    global_load_dwordx2 v[0:1], v[0:1], off
; GFX9-NEXT:    s_waitcnt vmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte2_e32 v0, v1
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: loaded_source:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    global_load_dwordx2 v[0:1], v[0:1], off
; GFX10-NEXT:    s_waitcnt vmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte2_e32 v0, v1
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: loaded_source:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    global_load_b64 v[0:1], v[0:1], off
; GFX11-NEXT:    s_waitcnt vmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte2_e32 v0, v1
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %val = load i64, ptr addrspace(1) %src, align 8
  %shifted = lshr i64 %val, 48
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

define half @half_from_byte1(i64 %n) {
; GFX6-LABEL: half_from_byte1:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX6-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX6-NEXT:    v_cvt_f32_f16_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: half_from_byte1:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX8-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: half_from_byte1:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX9-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: half_from_byte1:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX10-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: half_from_byte1:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f16_f32_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 8
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to half
  ret half %cvt
}

define { float, i64 } @shift_has_second_use(i64 %n) {
; GFX6-LABEL: shift_has_second_use:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_lshr_b64 v[1:2], v[0:1], 8
; GFX6-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: shift_has_second_use:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_lshrrev_b64 v[1:2], 8, v[0:1]
; GFX8-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: shift_has_second_use:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_lshrrev_b64 v[1:2], 8, v[0:1]
; GFX9-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: shift_has_second_use:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_lshrrev_b64 v[1:2], 8, v[0:1]
; GFX10-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: shift_has_second_use:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b64 v[1:2], 8, v[0:1]
; GFX11-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 8
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  %ret0 = insertvalue { float, i64 } poison, float %cvt, 0
  %ret1 = insertvalue { float, i64 } %ret0, i64 %shifted, 1
  ret { float, i64 } %ret1
}

define <3 x float> @bytes_of_both_words(i64 %n) {
; PRE11-LABEL: bytes_of_both_words:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_cvt_f32_ubyte0_e32 v3, v0
; PRE11-NEXT:    v_cvt_f32_ubyte3_e32 v4, v0
; PRE11-NEXT:    v_cvt_f32_ubyte0_e32 v2, v1
; PRE11-NEXT:    v_mov_b32_e32 v0, v3
; PRE11-NEXT:    v_mov_b32_e32 v1, v4
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: bytes_of_both_words:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v3, v0
; GFX11-NEXT:    v_cvt_f32_ubyte3_e32 v4, v0
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v2, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
; GFX11-NEXT:    v_mov_b32_e32 v0, v3
; GFX11-NEXT:    v_mov_b32_e32 v1, v4
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i64 %n, 255
  %cvt = uitofp i64 %masked to float
  %shifted = lshr i64 %n, 24
  %masked2 = and i64 %shifted, 255
  %cvt2 = uitofp i64 %masked2 to float
  %shifted2 = lshr i64 %n, 32
  %masked3 = and i64 %shifted2, 255
  %cvt3 = uitofp i64 %masked3 to float
  %vec = insertelement <3 x float> poison, float %cvt, i32 0
  %vec2 = insertelement <3 x float> %vec, float %cvt2, i32 1
  %vec3 = insertelement <3 x float> %vec2, float %cvt3, i32 2
  ret <3 x float> %vec3
}

; --- Vectors ---

define <2 x float> @vector_byte0(<2 x i64> %n) {
; GCN-LABEL: vector_byte0:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GCN-NEXT:    v_cvt_f32_ubyte0_e32 v1, v2
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %masked = and <2 x i64> %n, <i64 255, i64 255>
  %cvt = uitofp <2 x i64> %masked to <2 x float>
  ret <2 x float> %cvt
}

define <2 x float> @vector_byte1(<2 x i64> %n) {
; GCN-LABEL: vector_byte1:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v0
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v1, v2
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr <2 x i64> %n, <i64 8, i64 8>
  %masked = and <2 x i64> %shifted, <i64 255, i64 255>
  %cvt = uitofp <2 x i64> %masked to <2 x float>
  ret <2 x float> %cvt
}

define <2 x float> @vector_byte2(<2 x i64> %n) {
; GCN-LABEL: vector_byte2:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GCN-NEXT:    v_cvt_f32_ubyte2_e32 v1, v2
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr <2 x i64> %n, <i64 16, i64 16>
  %masked = and <2 x i64> %shifted, <i64 255, i64 255>
  %cvt = uitofp <2 x i64> %masked to <2 x float>
  ret <2 x float> %cvt
}

define <2 x float> @vector_byte3(<2 x i64> %n) {
; GCN-LABEL: vector_byte3:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte3_e32 v0, v0
; GCN-NEXT:    v_cvt_f32_ubyte3_e32 v1, v2
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr <2 x i64> %n, <i64 24, i64 24>
  %masked = and <2 x i64> %shifted, <i64 255, i64 255>
  %cvt = uitofp <2 x i64> %masked to <2 x float>
  ret <2 x float> %cvt
}

define <2 x float> @vector_high_word(<2 x i64> %n) {
; GCN-LABEL: vector_high_word:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v0, v1
; GCN-NEXT:    v_cvt_f32_ubyte1_e32 v1, v3
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr <2 x i64> %n, <i64 40, i64 40>
  %masked = and <2 x i64> %shifted, <i64 255, i64 255>
  %cvt = uitofp <2 x i64> %masked to <2 x float>
  ret <2 x float> %cvt
}

define <2 x float> @different_byte_per_lane(<2 x i64> %n) {
; GCN-LABEL: different_byte_per_lane:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_ubyte2_e32 v0, v0
; GCN-NEXT:    v_cvt_f32_ubyte3_e32 v1, v3
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr <2 x i64> %n, <i64 16, i64 56>
  %masked = and <2 x i64> %shifted, <i64 255, i64 255>
  %cvt = uitofp <2 x i64> %masked to <2 x float>
  ret <2 x float> %cvt
}

; --- The fold must not fire ---

define float @nine_known_bits(i64 %n) {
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
  %masked = and i64 %n, 511
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

; The low word fits a byte, but bit 32 may be set.
define float @high_word_not_zero(i64 %n) {
; GFX6-LABEL: high_word_not_zero:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_and_b32_e32 v1, 1, v1
; GFX6-NEXT:    v_ffbh_u32_e32 v2, v1
; GFX6-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX6-NEXT:    v_min_u32_e32 v2, 32, v2
; GFX6-NEXT:    v_lshl_b64 v[0:1], v[0:1], v2
; GFX6-NEXT:    v_sub_i32_e32 v2, vcc, 32, v2
; GFX6-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX6-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX6-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX6-NEXT:    v_ldexp_f32_e32 v0, v0, v2
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: high_word_not_zero:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_and_b32_e32 v1, 1, v1
; GFX8-NEXT:    v_ffbh_u32_e32 v2, v1
; GFX8-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX8-NEXT:    v_min_u32_e32 v2, 32, v2
; GFX8-NEXT:    v_lshlrev_b64 v[0:1], v2, v[0:1]
; GFX8-NEXT:    v_sub_u32_e32 v2, vcc, 32, v2
; GFX8-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX8-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX8-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX8-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: high_word_not_zero:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_and_b32_e32 v1, 1, v1
; GFX9-NEXT:    v_ffbh_u32_e32 v2, v1
; GFX9-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX9-NEXT:    v_min_u32_e32 v2, 32, v2
; GFX9-NEXT:    v_lshlrev_b64 v[0:1], v2, v[0:1]
; GFX9-NEXT:    v_sub_u32_e32 v2, 32, v2
; GFX9-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX9-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX9-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX9-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: high_word_not_zero:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_and_b32_e32 v1, 1, v1
; GFX10-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX10-NEXT:    v_ffbh_u32_e32 v2, v1
; GFX10-NEXT:    v_min_u32_e32 v2, 32, v2
; GFX10-NEXT:    v_lshlrev_b64 v[0:1], v2, v[0:1]
; GFX10-NEXT:    v_sub_nc_u32_e32 v2, 32, v2
; GFX10-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX10-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX10-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX10-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: high_word_not_zero:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_and_b32_e32 v1, 1, v1
; GFX11-NEXT:    v_and_b32_e32 v0, 0xff, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_clz_i32_u32_e32 v2, v1
; GFX11-NEXT:    v_min_u32_e32 v2, 32, v2
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_lshlrev_b64 v[0:1], v2, v[0:1]
; GFX11-NEXT:    v_sub_nc_u32_e32 v2, 32, v2
; GFX11-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %masked = and i64 %n, 4294967551
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

; The result fits byte 0, but the shift has to stay.
define float @shift_not_whole_bytes(i64 %n) {
; GFX6-LABEL: shift_not_whole_bytes:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_lshr_b64 v[0:1], v[0:1], 4
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: shift_not_whole_bytes:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_lshrrev_b64 v[0:1], 4, v[0:1]
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: shift_not_whole_bytes:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_lshrrev_b64 v[0:1], 4, v[0:1]
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: shift_not_whole_bytes:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_lshrrev_b64 v[0:1], 4, v[0:1]
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: shift_not_whole_bytes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b64 v[0:1], 4, v[0:1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 4
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

; Neither word holds the whole byte.
define float @byte_straddles_words(i64 %n) {
; GFX6-LABEL: byte_straddles_words:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_lshr_b64 v[0:1], v[0:1], 28
; GFX6-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: byte_straddles_words:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_lshrrev_b64 v[0:1], 28, v[0:1]
; GFX8-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: byte_straddles_words:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_lshrrev_b64 v[0:1], 28, v[0:1]
; GFX9-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: byte_straddles_words:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_lshrrev_b64 v[0:1], 28, v[0:1]
; GFX10-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: byte_straddles_words:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b64 v[0:1], 28, v[0:1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 28
  %masked = and i64 %shifted, 255
  %cvt = uitofp i64 %masked to float
  ret float %cvt
}

; Unlike in an i32, a shift by 24 leaves more than one byte.
define float @shift_leaves_five_bytes(i64 %n) {
; GFX6-LABEL: shift_leaves_five_bytes:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_lshr_b64 v[0:1], v[0:1], 24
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
; GFX8-LABEL: shift_leaves_five_bytes:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_lshrrev_b64 v[0:1], 24, v[0:1]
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
; GFX9-LABEL: shift_leaves_five_bytes:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_lshrrev_b64 v[0:1], 24, v[0:1]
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
; GFX10-LABEL: shift_leaves_five_bytes:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_lshrrev_b64 v[0:1], 24, v[0:1]
; GFX10-NEXT:    v_ffbh_u32_e32 v2, v1
; GFX10-NEXT:    v_min_u32_e32 v2, 32, v2
; GFX10-NEXT:    v_lshlrev_b64 v[0:1], v2, v[0:1]
; GFX10-NEXT:    v_sub_nc_u32_e32 v2, 32, v2
; GFX10-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX10-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX10-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX10-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: shift_leaves_five_bytes:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_lshrrev_b64 v[0:1], 24, v[0:1]
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_clz_i32_u32_e32 v2, v1
; GFX11-NEXT:    v_min_u32_e32 v2, 32, v2
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_lshlrev_b64 v[0:1], v2, v[0:1]
; GFX11-NEXT:    v_sub_nc_u32_e32 v2, 32, v2
; GFX11-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = lshr i64 %n, 24
  %cvt = uitofp i64 %shifted to float
  ret float %cvt
}

define float @ashr_spreads_sign(i64 %n) {
; GFX6-LABEL: ashr_spreads_sign:
; GFX6:       ; %bb.0:
; GFX6-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX6-NEXT:    v_ashrrev_i32_e32 v2, 31, v1
; GFX6-NEXT:    v_ffbh_u32_e32 v0, v2
; GFX6-NEXT:    v_ashrrev_i32_e32 v1, 24, v1
; GFX6-NEXT:    v_min_u32_e32 v3, 32, v0
; GFX6-NEXT:    v_lshl_b64 v[0:1], v[1:2], v3
; GFX6-NEXT:    v_sub_i32_e32 v2, vcc, 32, v3
; GFX6-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX6-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX6-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX6-NEXT:    v_ldexp_f32_e32 v0, v0, v2
; GFX6-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: ashr_spreads_sign:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_ashrrev_i32_e32 v2, 31, v1
; GFX8-NEXT:    v_ffbh_u32_e32 v0, v2
; GFX8-NEXT:    v_ashrrev_i32_e32 v1, 24, v1
; GFX8-NEXT:    v_min_u32_e32 v3, 32, v0
; GFX8-NEXT:    v_lshlrev_b64 v[0:1], v3, v[1:2]
; GFX8-NEXT:    v_sub_u32_e32 v2, vcc, 32, v3
; GFX8-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX8-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX8-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX8-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX8-NEXT:    s_setpc_b64 s[30:31]
;
; GFX9-LABEL: ashr_spreads_sign:
; GFX9:       ; %bb.0:
; GFX9-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX9-NEXT:    v_ashrrev_i32_e32 v2, 31, v1
; GFX9-NEXT:    v_ffbh_u32_e32 v0, v2
; GFX9-NEXT:    v_ashrrev_i32_e32 v1, 24, v1
; GFX9-NEXT:    v_min_u32_e32 v3, 32, v0
; GFX9-NEXT:    v_lshlrev_b64 v[0:1], v3, v[1:2]
; GFX9-NEXT:    v_sub_u32_e32 v2, 32, v3
; GFX9-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX9-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX9-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX9-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX9-NEXT:    s_setpc_b64 s[30:31]
;
; GFX10-LABEL: ashr_spreads_sign:
; GFX10:       ; %bb.0:
; GFX10-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX10-NEXT:    v_ashrrev_i32_e32 v2, 31, v1
; GFX10-NEXT:    v_ashrrev_i32_e32 v1, 24, v1
; GFX10-NEXT:    v_ffbh_u32_e32 v0, v2
; GFX10-NEXT:    v_min_u32_e32 v3, 32, v0
; GFX10-NEXT:    v_lshlrev_b64 v[0:1], v3, v[1:2]
; GFX10-NEXT:    v_sub_nc_u32_e32 v2, 32, v3
; GFX10-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX10-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX10-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX10-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX10-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: ashr_spreads_sign:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_ashrrev_i32_e32 v2, 31, v1
; GFX11-NEXT:    v_ashrrev_i32_e32 v1, 24, v1
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_clz_i32_u32_e32 v0, v2
; GFX11-NEXT:    v_min_u32_e32 v3, 32, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
; GFX11-NEXT:    v_lshlrev_b64 v[0:1], v3, v[1:2]
; GFX11-NEXT:    v_sub_nc_u32_e32 v2, 32, v3
; GFX11-NEXT:    v_min_u32_e32 v0, 1, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
; GFX11-NEXT:    v_or_b32_e32 v0, v1, v0
; GFX11-NEXT:    v_cvt_f32_u32_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_1)
; GFX11-NEXT:    v_ldexp_f32 v0, v0, v2
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %shifted = ashr i64 %n, 56
  %cvt = uitofp i64 %shifted to float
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
  %n.ext = sext i8 %n to i64
  %cvt = sitofp i64 %n.ext to float
  ret float %cvt
}

; Only lane 0 fits a byte.
define <2 x float> @one_lane_too_wide(<2 x i64> %n) {
; PRE11-LABEL: one_lane_too_wide:
; PRE11:       ; %bb.0:
; PRE11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; PRE11-NEXT:    v_and_b32_e32 v1, 0x1ff, v2
; PRE11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; PRE11-NEXT:    v_cvt_f32_u32_e32 v1, v1
; PRE11-NEXT:    s_setpc_b64 s[30:31]
;
; GFX11-LABEL: one_lane_too_wide:
; GFX11:       ; %bb.0:
; GFX11-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX11-NEXT:    v_and_b32_e32 v1, 0x1ff, v2
; GFX11-NEXT:    v_cvt_f32_ubyte0_e32 v0, v0
; GFX11-NEXT:    s_delay_alu instid0(VALU_DEP_2)
; GFX11-NEXT:    v_cvt_f32_u32_e32 v1, v1
; GFX11-NEXT:    s_setpc_b64 s[30:31]
  %masked = and <2 x i64> %n, <i64 255, i64 511>
  %cvt = uitofp <2 x i64> %masked to <2 x float>
  ret <2 x float> %cvt
}
