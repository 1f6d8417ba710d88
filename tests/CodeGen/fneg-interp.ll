; RUN: llc -mtriple=amdgcn -mcpu=hawaii -mattr=+flat-for-global -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX7,GFX7-SAFE %s
; RUN: llc -mtriple=amdgcn -mcpu=hawaii -mattr=+flat-for-global -enable-no-signed-zeros-fp-math -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX7,GFX7-NSZ %s
; RUN: llc -mtriple=amdgcn -mcpu=fiji -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX8,GFX8-SAFE %s
; RUN: llc -mtriple=amdgcn -mcpu=fiji -enable-no-signed-zeros-fp-math -verify-machineinstrs < %s | FileCheck --check-prefixes=GFX8,GFX8-NSZ %s
; REQUIRES: harness-backend

; The interpolation instructions take no source modifiers here, so a negation
; folds into the operation that feeds them, or stays. gfx11 does not have them.

define { float, float } @p1_negation_folds_into_mul(float %a, float %b, i32 inreg %m) #0 {
; GFX7-LABEL: p1_negation_folds_into_mul:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e64 v2, v0, -v1
; GFX7-NEXT:    s_mov_b32 m0, s16
; GFX7-NEXT:    v_interp_p1_f32 v0, v2, attr0.x
; GFX7-NEXT:    v_interp_p1_f32 v1, v2, attr0.z
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: p1_negation_folds_into_mul:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f32_e64 v2, v0, -v1
; GFX8-NEXT:    s_mov_b32 m0, s16
; GFX8-NEXT:    v_interp_p1_f32_e32 v0, v2, attr0.x
; GFX8-NEXT:    v_interp_p1_f32_e32 v1, v2, attr0.z
; GFX8-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul float %a, %b
  %mul.neg = fneg float %mul
  %p1 = call float @llvm.amdgcn.interp.p1(float %mul.neg, i32 0, i32 0, i32 %m)
  %p12 = call float @llvm.amdgcn.interp.p1(float %mul.neg, i32 2, i32 0, i32 %m)
  %ret0 = insertvalue { float, float } poison, float %p1, 0
  %ret1 = insertvalue { float, float } %ret0, float %p12, 1
  ret { float, float } %ret1
}

define { float, float } @p2_negation_folds_into_mul(float %a, float %b, float %c, float %d, i32 inreg %m) #0 {
; GFX7-LABEL: p2_negation_folds_into_mul:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e64 v0, v0, -v1
; GFX7-NEXT:    s_mov_b32 m0, s16
; GFX7-NEXT:    v_interp_p2_f32 v2, v0, attr0.y
; GFX7-NEXT:    v_interp_p2_f32 v3, v0, attr0.w
; GFX7-NEXT:    v_mov_b32_e32 v0, v2
; GFX7-NEXT:    v_mov_b32_e32 v1, v3
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: p2_negation_folds_into_mul:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f32_e64 v0, v0, -v1
; GFX8-NEXT:    s_mov_b32 m0, s16
; GFX8-NEXT:    v_interp_p2_f32_e32 v2, v0, attr0.y
; GFX8-NEXT:    v_interp_p2_f32_e32 v3, v0, attr0.w
; GFX8-NEXT:    v_mov_b32_e32 v0, v2
; GFX8-NEXT:    v_mov_b32_e32 v1, v3
; GFX8-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul float %a, %b
  %mul.neg = fneg float %mul
  %p2 = call float @llvm.amdgcn.interp.p2(float %c, float %mul.neg, i32 1, i32 0, i32 %m)
  %p22 = call float @llvm.amdgcn.interp.p2(float %d, float %mul.neg, i32 3, i32 0, i32 %m)
  %ret0 = insertvalue { float, float } poison, float %p2, 0
  %ret1 = insertvalue { float, float } %ret0, float %p22, 1
  ret { float, float } %ret1
}

define float @p1_of_negated_argument(float %a, i32 inreg %m) #0 {
; GFX7-LABEL: p1_of_negated_argument:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_xor_b32_e32 v1, 0x80000000, v0
; GFX7-NEXT:    s_mov_b32 m0, s16
; GFX7-NEXT:    v_interp_p1_f32 v0, v1, attr0.x
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: p1_of_negated_argument:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_xor_b32_e32 v1, 0x80000000, v0
; GFX8-NEXT:    s_mov_b32 m0, s16
; GFX8-NEXT:    v_interp_p1_f32_e32 v0, v1, attr0.x
; GFX8-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg float %a
  %p1 = call float @llvm.amdgcn.interp.p1(float %a.neg, i32 0, i32 0, i32 %m)
  ret float %p1
}

; For a = -b, -(a + b) is -0.0 but -a - b is +0.0: the fold needs nsz.
define float @p1_add_missing_nsz(float %a, float %b, i32 inreg %m) #0 {
; GFX7-SAFE-LABEL: p1_add_missing_nsz:
; GFX7-SAFE:       ; %bb.0:
; GFX7-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-SAFE-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX7-SAFE-NEXT:    v_xor_b32_e32 v1, 0x80000000, v0
; GFX7-SAFE-NEXT:    s_mov_b32 m0, s16
; GFX7-SAFE-NEXT:    v_interp_p1_f32 v0, v1, attr0.x
; GFX7-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX7-NSZ-LABEL: p1_add_missing_nsz:
; GFX7-NSZ:       ; %bb.0:
; GFX7-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NSZ-NEXT:    v_sub_f32_e64 v1, -v0, v1
; GFX7-NSZ-NEXT:    s_mov_b32 m0, s16
; GFX7-NSZ-NEXT:    v_interp_p1_f32 v0, v1, attr0.x
; GFX7-NSZ-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-SAFE-LABEL: p1_add_missing_nsz:
; GFX8-SAFE:       ; %bb.0:
; GFX8-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-SAFE-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX8-SAFE-NEXT:    v_xor_b32_e32 v1, 0x80000000, v0
; GFX8-SAFE-NEXT:    s_mov_b32 m0, s16
; GFX8-SAFE-NEXT:    v_interp_p1_f32_e32 v0, v1, attr0.x
; GFX8-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-NSZ-LABEL: p1_add_missing_nsz:
; GFX8-NSZ:       ; %bb.0:
; GFX8-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NSZ-NEXT:    v_sub_f32_e64 v1, -v0, v1
; GFX8-NSZ-NEXT:    s_mov_b32 m0, s16
; GFX8-NSZ-NEXT:    v_interp_p1_f32_e32 v0, v1, attr0.x
; GFX8-NSZ-NEXT:    s_setpc_b64 s[30:31]
  %add = fadd float %a, %b
  %add.neg = fneg float %add
  %p1 = call float @llvm.amdgcn.interp.p1(float %add.neg, i32 0, i32 0, i32 %m)
  ret float %p1
}

define { float, float } @p1_mul_has_second_use(float %a, float %b, i32 inreg %m) #0 {
; GFX7-LABEL: p1_mul_has_second_use:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e32 v1, v0, v1
; GFX7-NEXT:    v_xor_b32_e32 v2, 0x80000000, v1
; GFX7-NEXT:    s_mov_b32 m0, s16
; GFX7-NEXT:    v_interp_p1_f32 v0, v2, attr0.x
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: p1_mul_has_second_use:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f32_e32 v1, v0, v1
; GFX8-NEXT:    v_xor_b32_e32 v2, 0x80000000, v1
; GFX8-NEXT:    s_mov_b32 m0, s16
; GFX8-NEXT:    v_interp_p1_f32_e32 v0, v2, attr0.x
; GFX8-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul float %a, %b
  %mul.neg = fneg float %mul
  %p1 = call float @llvm.amdgcn.interp.p1(float %mul.neg, i32 0, i32 0, i32 %m)
  %ret0 = insertvalue { float, float } poison, float %p1, 0
  %ret1 = insertvalue { float, float } %ret0, float %mul, 1
  ret { float, float } %ret1
}

; Interpolation is not odd in its coordinate: p1 computes P10 * a + P0.
define float @p1_result_is_negated(float %a, i32 inreg %m) #0 {
; GFX7-LABEL: p1_result_is_negated:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    s_mov_b32 m0, s16
; GFX7-NEXT:    v_interp_p1_f32 v1, v0, attr0.x
; GFX7-NEXT:    v_xor_b32_e32 v0, 0x80000000, v1
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: p1_result_is_negated:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    s_mov_b32 m0, s16
; GFX8-NEXT:    v_interp_p1_f32_e32 v1, v0, attr0.x
; GFX8-NEXT:    v_xor_b32_e32 v0, 0x80000000, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
  %p1 = call float @llvm.amdgcn.interp.p1(float %a, i32 0, i32 0, i32 %m)
  %p1.neg = fneg float %p1
  ret float %p1.neg
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
