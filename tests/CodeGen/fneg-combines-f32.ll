; RUN: llc -mtriple=amdgcn -mcpu=hawaii -mattr=+flat-for-global -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,GFX7,GFX7-SAFE %s
; RUN: llc -mtriple=amdgcn -mcpu=hawaii -mattr=+flat-for-global -enable-no-signed-zeros-fp-math -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,GFX7,GFX7-NSZ %s
; RUN: llc -mtriple=amdgcn -mcpu=fiji -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,GFX8,GFX8-SAFE %s
; RUN: llc -mtriple=amdgcn -mcpu=fiji -enable-no-signed-zeros-fp-math -verify-machineinstrs < %s | FileCheck --check-prefixes=GCN,GFX8,GFX8-NSZ %s
; REQUIRES: harness-backend

; A negation is free as a source modifier and costs a v_xor_b32 otherwise, so it
; moves into the operation that produced its operand when that is exact and no
; dearer. fneg-combines.ll has the fpext and source modifier cases on kernels.

; --- Add, multiply and multiply-add ---

; For a = -b, -(a + b) is -0.0 but -a - b is +0.0: the fold needs nsz.
define float @add_missing_nsz(float %a, float %b) #0 {
; GFX7-SAFE-LABEL: add_missing_nsz:
; GFX7-SAFE:       ; %bb.0:
; GFX7-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-SAFE-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX7-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX7-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX7-NSZ-LABEL: add_missing_nsz:
; GFX7-NSZ:       ; %bb.0:
; GFX7-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NSZ-NEXT:    v_sub_f32_e64 v0, -v0, v1
; GFX7-NSZ-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-SAFE-LABEL: add_missing_nsz:
; GFX8-SAFE:       ; %bb.0:
; GFX8-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-SAFE-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX8-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX8-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-NSZ-LABEL: add_missing_nsz:
; GFX8-NSZ:       ; %bb.0:
; GFX8-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NSZ-NEXT:    v_sub_f32_e64 v0, -v0, v1
; GFX8-NSZ-NEXT:    s_setpc_b64 s[30:31]
  %add = fadd float %a, %b
  %add.neg = fneg float %add
  ret float %add.neg
}

define float @add_with_nsz_flag(float %a, float %b) #0 {
; GCN-LABEL: add_with_nsz_flag:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_sub_f32_e64 v0, -v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %add = fadd nsz float %a, %b
  %add.neg = fneg float %add
  ret float %add.neg
}

define float @add_with_nsz_attribute(float %a, float %b) #1 {
; GCN-LABEL: add_with_nsz_attribute:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_sub_f32_e32 v0, v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg float %a
  %add = fadd float %a.neg, %b
  %add.neg = fneg float %add
  ret float %add.neg
}

define float @add_of_two_negations(float %a, float %b) #0 {
; GFX7-SAFE-LABEL: add_of_two_negations:
; GFX7-SAFE:       ; %bb.0:
; GFX7-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-SAFE-NEXT:    v_sub_f32_e64 v0, -v0, v1
; GFX7-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX7-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX7-NSZ-LABEL: add_of_two_negations:
; GFX7-NSZ:       ; %bb.0:
; GFX7-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NSZ-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX7-NSZ-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-SAFE-LABEL: add_of_two_negations:
; GFX8-SAFE:       ; %bb.0:
; GFX8-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-SAFE-NEXT:    v_sub_f32_e64 v0, -v0, v1
; GFX8-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX8-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-NSZ-LABEL: add_of_two_negations:
; GFX8-NSZ:       ; %bb.0:
; GFX8-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NSZ-NEXT:    v_add_f32_e32 v0, v0, v1
; GFX8-NSZ-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg float %a
  %b.neg = fneg float %b
  %add = fadd float %a.neg, %b.neg
  %add.neg = fneg float %add
  ret float %add.neg
}

define { float, float } @add_has_second_use(float %a, float %b) #0 {
; GCN-LABEL: add_has_second_use:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_add_f32_e32 v1, v0, v1
; GCN-NEXT:    v_xor_b32_e32 v0, 0x80000000, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %add = fadd nsz float %a, %b
  %add.neg = fneg float %add
  %ret0 = insertvalue { float, float } poison, float %add.neg, 0
  %ret1 = insertvalue { float, float } %ret0, float %add, 1
  ret { float, float } %ret1
}

define { float, float } @add_second_use_takes_modifier(float %a, float %b, float %c) #0 {
; GFX7-SAFE-LABEL: add_second_use_takes_modifier:
; GFX7-SAFE:       ; %bb.0:
; GFX7-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-SAFE-NEXT:    v_add_f32_e32 v1, v0, v1
; GFX7-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v1
; GFX7-SAFE-NEXT:    v_mul_f32_e32 v1, v1, v2
; GFX7-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX7-NSZ-LABEL: add_second_use_takes_modifier:
; GFX7-NSZ:       ; %bb.0:
; GFX7-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NSZ-NEXT:    v_sub_f32_e64 v0, -v0, v1
; GFX7-NSZ-NEXT:    v_mul_f32_e64 v1, -v0, v2
; GFX7-NSZ-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-SAFE-LABEL: add_second_use_takes_modifier:
; GFX8-SAFE:       ; %bb.0:
; GFX8-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-SAFE-NEXT:    v_add_f32_e32 v1, v0, v1
; GFX8-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v1
; GFX8-SAFE-NEXT:    v_mul_f32_e32 v1, v1, v2
; GFX8-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-NSZ-LABEL: add_second_use_takes_modifier:
; GFX8-NSZ:       ; %bb.0:
; GFX8-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NSZ-NEXT:    v_sub_f32_e64 v0, -v0, v1
; GFX8-NSZ-NEXT:    v_mul_f32_e64 v1, -v0, v2
; GFX8-NSZ-NEXT:    s_setpc_b64 s[30:31]
  %add = fadd float %a, %b
  %add.neg = fneg float %add
  %mul = fmul float %add, %c
  %ret0 = insertvalue { float, float } poison, float %add.neg, 0
  %ret1 = insertvalue { float, float } %ret0, float %mul, 1
  ret { float, float } %ret1
}

define double @add_f64(double %a, double %b) #0 {
; GFX7-SAFE-LABEL: add_f64:
; GFX7-SAFE:       ; %bb.0:
; GFX7-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-SAFE-NEXT:    v_add_f64 v[0:1], v[2:3], -v[0:1]
; GFX7-SAFE-NEXT:    v_xor_b32_e32 v1, 0x80000000, v1
; GFX7-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX7-NSZ-LABEL: add_f64:
; GFX7-NSZ:       ; %bb.0:
; GFX7-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NSZ-NEXT:    v_add_f64 v[0:1], v[0:1], -v[2:3]
; GFX7-NSZ-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-SAFE-LABEL: add_f64:
; GFX8-SAFE:       ; %bb.0:
; GFX8-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-SAFE-NEXT:    v_add_f64 v[0:1], v[2:3], -v[0:1]
; GFX8-SAFE-NEXT:    v_xor_b32_e32 v1, 0x80000000, v1
; GFX8-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-NSZ-LABEL: add_f64:
; GFX8-NSZ:       ; %bb.0:
; GFX8-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NSZ-NEXT:    v_add_f64 v[0:1], v[0:1], -v[2:3]
; GFX8-NSZ-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg double %a
  %add = fadd double %a.neg, %b
  %add.neg = fneg double %add
  ret double %add.neg
}

; 0.0 - x is +0.0 for x = +0.0, so it is a negation only with nsz.
define float @subtract_from_positive_zero(float %a) #0 {
; GFX7-SAFE-LABEL: subtract_from_positive_zero:
; GFX7-SAFE:       ; %bb.0:
; GFX7-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-SAFE-NEXT:    v_sub_f32_e32 v0, 0, v0
; GFX7-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX7-NSZ-LABEL: subtract_from_positive_zero:
; GFX7-NSZ:       ; %bb.0:
; GFX7-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NSZ-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX7-NSZ-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-SAFE-LABEL: subtract_from_positive_zero:
; GFX8-SAFE:       ; %bb.0:
; GFX8-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-SAFE-NEXT:    v_sub_f32_e32 v0, 0, v0
; GFX8-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-NSZ-LABEL: subtract_from_positive_zero:
; GFX8-NSZ:       ; %bb.0:
; GFX8-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NSZ-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX8-NSZ-NEXT:    s_setpc_b64 s[30:31]
  %sub = fsub float 0.0, %a
  ret float %sub
}

; The sign of a product is exact, so this needs no flag.
define float @mul_negates_one_factor(float %a, float %b) #0 {
; GCN-LABEL: mul_negates_one_factor:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_f32_e64 v0, v0, -v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul float %a, %b
  %mul.neg = fneg float %mul
  ret float %mul.neg
}

define float @mul_cancels_negation(float %a, float %b) #0 {
; GCN-LABEL: mul_cancels_negation:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_f32_e32 v0, v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg float %a
  %mul = fmul float %a.neg, %b
  %mul.neg = fneg float %mul
  ret float %mul.neg
}

define { float, float } @mul_inner_negation_has_second_use(float %a, float %b) #0 {
; GCN-LABEL: mul_inner_negation_has_second_use:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_xor_b32_e32 v2, 0x80000000, v0
; GCN-NEXT:    v_mul_f32_e32 v0, v0, v1
; GCN-NEXT:    v_mov_b32_e32 v1, v2
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg float %a
  %mul = fmul float %a.neg, %b
  %mul.neg = fneg float %mul
  %ret0 = insertvalue { float, float } poison, float %mul.neg, 0
  %ret1 = insertvalue { float, float } %ret0, float %a.neg, 1
  ret { float, float } %ret1
}

define { float, float } @mul_has_second_use(float %a, float %b) #0 {
; GCN-LABEL: mul_has_second_use:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_f32_e32 v1, v0, v1
; GCN-NEXT:    v_xor_b32_e32 v0, 0x80000000, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul float %a, %b
  %mul.neg = fneg float %mul
  %ret0 = insertvalue { float, float } poison, float %mul.neg, 0
  %ret1 = insertvalue { float, float } %ret0, float %mul, 1
  ret { float, float } %ret1
}

; A multiply flushes a denormal and quiets a signaling NaN; a sign flip does
; neither.
define float @mul_by_minus_one(float %a) #0 {
; GCN-LABEL: mul_by_minus_one:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul float %a, -1.0
  ret float %mul
}

define float @fma_missing_nsz(float %a, float %b, float %c) #0 {
; GFX7-SAFE-LABEL: fma_missing_nsz:
; GFX7-SAFE:       ; %bb.0:
; GFX7-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-SAFE-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX7-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX7-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX7-NSZ-LABEL: fma_missing_nsz:
; GFX7-NSZ:       ; %bb.0:
; GFX7-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NSZ-NEXT:    v_fma_f32 v0, v0, -v1, -v2
; GFX7-NSZ-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-SAFE-LABEL: fma_missing_nsz:
; GFX8-SAFE:       ; %bb.0:
; GFX8-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-SAFE-NEXT:    v_fma_f32 v0, v0, v1, v2
; GFX8-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX8-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-NSZ-LABEL: fma_missing_nsz:
; GFX8-NSZ:       ; %bb.0:
; GFX8-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NSZ-NEXT:    v_fma_f32 v0, v0, -v1, -v2
; GFX8-NSZ-NEXT:    s_setpc_b64 s[30:31]
  %fma = call float @llvm.fma.f32(float %a, float %b, float %c)
  %fma.neg = fneg float %fma
  ret float %fma.neg
}

define float @fma_with_nsz_cancels_negations(float %a, float %b, float %c) #0 {
; GCN-LABEL: fma_with_nsz_cancels_negations:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_fma_f32 v0, v0, v1, v2
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg float %a
  %c.neg = fneg float %c
  %fma = call nsz float @llvm.fma.f32(float %a.neg, float %b, float %c.neg)
  %fma.neg = fneg float %fma
  ret float %fma.neg
}

define { float, float } @fma_second_use_takes_modifier(float %a, float %b, float %c, float %d) #0 {
; GFX7-SAFE-LABEL: fma_second_use_takes_modifier:
; GFX7-SAFE:       ; %bb.0:
; GFX7-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-SAFE-NEXT:    v_fma_f32 v1, v0, v1, v2
; GFX7-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v1
; GFX7-SAFE-NEXT:    v_mul_f32_e32 v1, v1, v3
; GFX7-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX7-NSZ-LABEL: fma_second_use_takes_modifier:
; GFX7-NSZ:       ; %bb.0:
; GFX7-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NSZ-NEXT:    v_fma_f32 v0, v0, -v1, -v2
; GFX7-NSZ-NEXT:    v_mul_f32_e64 v1, -v0, v3
; GFX7-NSZ-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-SAFE-LABEL: fma_second_use_takes_modifier:
; GFX8-SAFE:       ; %bb.0:
; GFX8-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-SAFE-NEXT:    v_fma_f32 v1, v0, v1, v2
; GFX8-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v1
; GFX8-SAFE-NEXT:    v_mul_f32_e32 v1, v1, v3
; GFX8-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-NSZ-LABEL: fma_second_use_takes_modifier:
; GFX8-NSZ:       ; %bb.0:
; GFX8-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NSZ-NEXT:    v_fma_f32 v0, v0, -v1, -v2
; GFX8-NSZ-NEXT:    v_mul_f32_e64 v1, -v0, v3
; GFX8-NSZ-NEXT:    s_setpc_b64 s[30:31]
  %fma = call float @llvm.fma.f32(float %a, float %b, float %c)
  %fma.neg = fneg float %fma
  %mul = fmul float %fma, %d
  %ret0 = insertvalue { float, float } poison, float %fma.neg, 0
  %ret1 = insertvalue { float, float } %ret0, float %mul, 1
  ret { float, float } %ret1
}

define <2 x float> @fmuladd_vector(<2 x float> %a, <2 x float> %b, <2 x float> %c) #0 {
; GFX7-SAFE-LABEL: fmuladd_vector:
; GFX7-SAFE:       ; %bb.0:
; GFX7-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-SAFE-NEXT:    v_mac_f32_e32 v4, v0, v2
; GFX7-SAFE-NEXT:    v_mac_f32_e32 v5, v1, v3
; GFX7-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v4
; GFX7-SAFE-NEXT:    v_xor_b32_e32 v1, 0x80000000, v5
; GFX7-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX7-NSZ-LABEL: fmuladd_vector:
; GFX7-NSZ:       ; %bb.0:
; GFX7-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NSZ-NEXT:    v_mad_f32 v0, v0, -v2, -v4
; GFX7-NSZ-NEXT:    v_mad_f32 v1, v1, -v3, -v5
; GFX7-NSZ-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-SAFE-LABEL: fmuladd_vector:
; GFX8-SAFE:       ; %bb.0:
; GFX8-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-SAFE-NEXT:    v_mac_f32_e32 v4, v0, v2
; GFX8-SAFE-NEXT:    v_mac_f32_e32 v5, v1, v3
; GFX8-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v4
; GFX8-SAFE-NEXT:    v_xor_b32_e32 v1, 0x80000000, v5
; GFX8-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-NSZ-LABEL: fmuladd_vector:
; GFX8-NSZ:       ; %bb.0:
; GFX8-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NSZ-NEXT:    v_mad_f32 v0, v0, -v2, -v4
; GFX8-NSZ-NEXT:    v_mad_f32 v1, v1, -v3, -v5
; GFX8-NSZ-NEXT:    s_setpc_b64 s[30:31]
  %mad = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %a, <2 x float> %b, <2 x float> %c)
  %mad.neg = fneg <2 x float> %mad
  ret <2 x float> %mad.neg
}

; A legacy multiply by zero gives +0.0 whatever the signs: the fold needs nsz.
define float @legacy_mul_missing_nsz(float %a, float %b) #0 {
; GFX7-SAFE-LABEL: legacy_mul_missing_nsz:
; GFX7-SAFE:       ; %bb.0:
; GFX7-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-SAFE-NEXT:    v_mul_legacy_f32_e32 v0, v0, v1
; GFX7-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX7-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX7-NSZ-LABEL: legacy_mul_missing_nsz:
; GFX7-NSZ:       ; %bb.0:
; GFX7-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NSZ-NEXT:    v_mul_legacy_f32_e64 v0, v0, -v1
; GFX7-NSZ-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-SAFE-LABEL: legacy_mul_missing_nsz:
; GFX8-SAFE:       ; %bb.0:
; GFX8-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-SAFE-NEXT:    v_mul_legacy_f32_e32 v0, v0, v1
; GFX8-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX8-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-NSZ-LABEL: legacy_mul_missing_nsz:
; GFX8-NSZ:       ; %bb.0:
; GFX8-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NSZ-NEXT:    v_mul_legacy_f32_e64 v0, v0, -v1
; GFX8-NSZ-NEXT:    s_setpc_b64 s[30:31]
  %mul = call float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  %mul.neg = fneg float %mul
  ret float %mul.neg
}

define float @legacy_mul_with_nsz(float %a, float %b) #0 {
; GCN-LABEL: legacy_mul_with_nsz:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_legacy_f32_e32 v0, v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg float %a
  %mul = call nsz float @llvm.amdgcn.fmul.legacy(float %a.neg, float %b)
  %mul.neg = fneg nsz float %mul
  ret float %mul.neg
}

define { float, float } @legacy_mul_has_second_use(float %a, float %b) #0 {
; GCN-LABEL: legacy_mul_has_second_use:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_legacy_f32_e32 v1, v0, v1
; GCN-NEXT:    v_xor_b32_e32 v0, 0x80000000, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %mul = call nsz float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  %mul.neg = fneg nsz float %mul
  %ret0 = insertvalue { float, float } poison, float %mul.neg, 0
  %ret1 = insertvalue { float, float } %ret0, float %mul, 1
  ret { float, float } %ret1
}

; --- Minimum and maximum ---

; -min(a, b) is max(-a, -b). IEEE mode has to quiet the operands first.
define float @min_ieee(float %a, float %b) #0 {
; GCN-LABEL: min_ieee:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_f32_e32 v1, -1.0, v1
; GCN-NEXT:    v_mul_f32_e32 v0, -1.0, v0
; GCN-NEXT:    v_max_f32_e32 v0, v0, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %min = call float @llvm.minnum.f32(float %a, float %b)
  %min.neg = fneg float %min
  ret float %min.neg
}

define float @max_no_ieee(float %a, float %b) #2 {
; GCN-LABEL: max_no_ieee:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_min_f32_e64 v0, -v0, -v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %max = call float @llvm.maxnum.f32(float %a, float %b)
  %max.neg = fneg float %max
  ret float %max.neg
}

define float @min_of_itself(float %a) #0 {
; GCN-LABEL: min_of_itself:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_f32_e32 v0, -1.0, v0
; GCN-NEXT:    v_max_f32_e32 v0, v0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %min = call float @llvm.minnum.f32(float %a, float %a)
  %min.neg = fneg float %min
  ret float %min.neg
}

define float @max_with_inline_constant(float %a) #0 {
; GCN-LABEL: max_with_inline_constant:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_f32_e32 v0, -1.0, v0
; GCN-NEXT:    v_min_f32_e32 v0, -2.0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %max = call float @llvm.maxnum.f32(float %a, float 2.0)
  %max.neg = fneg float %max
  ret float %max.neg
}

; 0.0 is an inline constant and -0.0 is not.
define float @min_with_zero(float %a) #2 {
; GCN-LABEL: min_with_zero:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_min_f32_e32 v0, 0, v0
; GCN-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %min = call float @llvm.minnum.f32(float %a, float 0.0)
  %min.neg = fneg float %min
  ret float %min.neg
}

define float @max_with_negative_zero(float %a) #2 {
; GCN-LABEL: max_with_negative_zero:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_min_f32_e64 v0, -v0, 0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %max = call float @llvm.maxnum.f32(float %a, float -0.0)
  %max.neg = fneg float %max
  ret float %max.neg
}

; From gfx8 on 1/(2*pi) is an inline constant and its negation is not.
define float @min_with_inv2pi(float %a) #0 {
; GFX7-LABEL: min_with_inv2pi:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e32 v0, -1.0, v0
; GFX7-NEXT:    v_max_f32_e32 v0, 0xbe22f983, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: min_with_inv2pi:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f32_e32 v0, 1.0, v0
; GFX8-NEXT:    v_min_f32_e32 v0, 0.15915494, v0
; GFX8-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
  %min = call float @llvm.minnum.f32(float %a, float 0x3FC45F3060000000)
  %min.neg = fneg float %min
  ret float %min.neg
}

define float @min_with_negative_inv2pi(float %a) #0 {
; GFX7-LABEL: min_with_negative_inv2pi:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e32 v0, -1.0, v0
; GFX7-NEXT:    v_max_f32_e32 v0, 0x3e22f983, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: min_with_negative_inv2pi:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f32_e32 v0, -1.0, v0
; GFX8-NEXT:    v_max_f32_e32 v0, 0.15915494, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
  %min = call float @llvm.minnum.f32(float %a, float 0xBFC45F3060000000)
  %min.neg = fneg float %min
  ret float %min.neg
}

define double @min_with_inv2pi_f64(double %a) #0 {
; GFX7-LABEL: min_with_inv2pi_f64:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_max_f64 v[0:1], -v[0:1], -v[0:1]
; GFX7-NEXT:    s_mov_b32 s4, 0x6dc9c882
; GFX7-NEXT:    s_mov_b32 s5, 0xbfc45f30
; GFX7-NEXT:    v_max_f64 v[0:1], v[0:1], s[4:5]
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: min_with_inv2pi_f64:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_max_f64 v[0:1], v[0:1], v[0:1]
; GFX8-NEXT:    v_min_f64 v[0:1], v[0:1], 0.15915494309189532
; GFX8-NEXT:    v_xor_b32_e32 v1, 0x80000000, v1
; GFX8-NEXT:    s_setpc_b64 s[30:31]
  %min = call double @llvm.minnum.f64(double %a, double 0x3FC45F306DC9C882)
  %min.neg = fneg double %min
  ret double %min.neg
}

define { float, float } @max_second_use_takes_modifier(float %a, float %b, float %c) #0 {
; GCN-LABEL: max_second_use_takes_modifier:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_f32_e32 v1, -1.0, v1
; GCN-NEXT:    v_mul_f32_e32 v0, -1.0, v0
; GCN-NEXT:    v_min_f32_e32 v0, v0, v1
; GCN-NEXT:    v_mul_f32_e64 v1, -v0, v2
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %max = call float @llvm.maxnum.f32(float %a, float %b)
  %max.neg = fneg float %max
  %mul = fmul float %max, %c
  %ret0 = insertvalue { float, float } poison, float %max.neg, 0
  %ret1 = insertvalue { float, float } %ret0, float %mul, 1
  ret { float, float } %ret1
}

; --- Odd functions: -f(a) is f(-a) ---

define double @through_fpext(float %a) #0 {
; GCN-LABEL: through_fpext:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f64_f32_e64 v[0:1], -v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %a.ext = fpext float %a to double
  %a.ext.neg = fneg double %a.ext
  ret double %a.ext.neg
}

define float @through_fptrunc(double %a) #0 {
; GCN-LABEL: through_fptrunc:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_f64_e64 v0, -v[0:1]
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %narrow = fptrunc double %a to float
  %narrow.neg = fneg float %narrow
  ret float %narrow.neg
}

define { float, float } @fptrunc_has_second_use(double %a) #0 {
; GCN-LABEL: fptrunc_has_second_use:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cvt_f32_f64_e32 v1, v[0:1]
; GCN-NEXT:    v_xor_b32_e32 v0, 0x80000000, v1
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %narrow = fptrunc double %a to float
  %narrow.neg = fneg float %narrow
  %ret0 = insertvalue { float, float } poison, float %narrow.neg, 0
  %ret1 = insertvalue { float, float } %ret0, float %narrow, 1
  ret { float, float } %ret1
}

define float @through_rcp(float %a) #0 {
; GCN-LABEL: through_rcp:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_rcp_f32_e64 v0, -v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %rcp = call float @llvm.amdgcn.rcp.f32(float %a)
  %rcp.neg = fneg float %rcp
  ret float %rcp.neg
}

define { float, float } @rcp_cancels_negation(float %a, float %b) #0 {
; GCN-LABEL: rcp_cancels_negation:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_rcp_f32_e32 v2, v0
; GCN-NEXT:    v_mul_f32_e64 v1, -v0, v1
; GCN-NEXT:    v_mov_b32_e32 v0, v2
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg float %a
  %rcp = call float @llvm.amdgcn.rcp.f32(float %a.neg)
  %rcp.neg = fneg float %rcp
  %mul = fmul float %a.neg, %b
  %ret0 = insertvalue { float, float } poison, float %rcp.neg, 0
  %ret1 = insertvalue { float, float } %ret0, float %mul, 1
  ret { float, float } %ret1
}

define float @through_sin(float %a) #0 {
; GFX7-LABEL: through_sin:
; GFX7:       ; %bb.0:
; GFX7-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NEXT:    v_mul_f32_e32 v0, 0xbe22f983, v0
; GFX7-NEXT:    v_fract_f32_e32 v0, v0
; GFX7-NEXT:    v_sin_f32_e32 v0, v0
; GFX7-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-LABEL: through_sin:
; GFX8:       ; %bb.0:
; GFX8-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NEXT:    v_mul_f32_e64 v0, -v0, 0.15915494
; GFX8-NEXT:    v_fract_f32_e32 v0, v0
; GFX8-NEXT:    v_sin_f32_e32 v0, v0
; GFX8-NEXT:    s_setpc_b64 s[30:31]
  %sin = call float @llvm.sin.f32(float %a)
  %sin.neg = fneg float %sin
  ret float %sin.neg
}

define float @through_hardware_sin(float %a) #0 {
; GCN-LABEL: through_hardware_sin:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_sin_f32_e64 v0, -v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %sin = call float @llvm.amdgcn.sin.f32(float %a)
  %sin.neg = fneg float %sin
  ret float %sin.neg
}

define float @through_trunc(float %a) #0 {
; GCN-LABEL: through_trunc:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_trunc_f32_e64 v0, -v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %trunc = call float @llvm.trunc.f32(float %a)
  %trunc.neg = fneg float %trunc
  ret float %trunc.neg
}

define float @through_round(float %a) #0 {
; GFX7-SAFE-LABEL: through_round:
; GFX7-SAFE:       ; %bb.0:
; GFX7-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-SAFE-NEXT:    v_trunc_f32_e32 v1, v0
; GFX7-SAFE-NEXT:    v_sub_f32_e32 v2, v0, v1
; GFX7-SAFE-NEXT:    v_cmp_ge_f32_e64 vcc, |v2|, 0.5
; GFX7-SAFE-NEXT:    v_cndmask_b32_e64 v2, 0, 1.0, vcc
; GFX7-SAFE-NEXT:    s_brev_b32 s4, -2
; GFX7-SAFE-NEXT:    v_bfi_b32 v0, s4, v2, v0
; GFX7-SAFE-NEXT:    v_add_f32_e32 v0, v1, v0
; GFX7-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX7-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX7-NSZ-LABEL: through_round:
; GFX7-NSZ:       ; %bb.0:
; GFX7-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX7-NSZ-NEXT:    v_trunc_f32_e32 v1, v0
; GFX7-NSZ-NEXT:    v_sub_f32_e32 v2, v0, v1
; GFX7-NSZ-NEXT:    v_cmp_ge_f32_e64 vcc, |v2|, 0.5
; GFX7-NSZ-NEXT:    v_cndmask_b32_e64 v2, 0, 1.0, vcc
; GFX7-NSZ-NEXT:    s_brev_b32 s4, -2
; GFX7-NSZ-NEXT:    v_bfi_b32 v0, s4, v2, v0
; GFX7-NSZ-NEXT:    v_sub_f32_e64 v0, -v1, v0
; GFX7-NSZ-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-SAFE-LABEL: through_round:
; GFX8-SAFE:       ; %bb.0:
; GFX8-SAFE-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-SAFE-NEXT:    v_trunc_f32_e32 v1, v0
; GFX8-SAFE-NEXT:    v_sub_f32_e32 v2, v0, v1
; GFX8-SAFE-NEXT:    v_cmp_ge_f32_e64 vcc, |v2|, 0.5
; GFX8-SAFE-NEXT:    v_cndmask_b32_e64 v2, 0, 1.0, vcc
; GFX8-SAFE-NEXT:    s_brev_b32 s4, -2
; GFX8-SAFE-NEXT:    v_bfi_b32 v0, s4, v2, v0
; GFX8-SAFE-NEXT:    v_add_f32_e32 v0, v1, v0
; GFX8-SAFE-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GFX8-SAFE-NEXT:    s_setpc_b64 s[30:31]
;
; GFX8-NSZ-LABEL: through_round:
; GFX8-NSZ:       ; %bb.0:
; GFX8-NSZ-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX8-NSZ-NEXT:    v_trunc_f32_e32 v1, v0
; GFX8-NSZ-NEXT:    v_sub_f32_e32 v2, v0, v1
; GFX8-NSZ-NEXT:    v_cmp_ge_f32_e64 vcc, |v2|, 0.5
; GFX8-NSZ-NEXT:    v_cndmask_b32_e64 v2, 0, 1.0, vcc
; GFX8-NSZ-NEXT:    s_brev_b32 s4, -2
; GFX8-NSZ-NEXT:    v_bfi_b32 v0, s4, v2, v0
; GFX8-NSZ-NEXT:    v_sub_f32_e64 v0, -v1, v0
; GFX8-NSZ-NEXT:    s_setpc_b64 s[30:31]
  %round = call float @llvm.round.f32(float %a)
  %round.neg = fneg float %round
  ret float %round.neg
}

define float @through_rint(float %a) #0 {
; GCN-LABEL: through_rint:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_rndne_f32_e64 v0, -v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %rint = call float @llvm.rint.f32(float %a)
  %rint.neg = fneg float %rint
  ret float %rint.neg
}

define float @through_nearbyint(float %a) #0 {
; GCN-LABEL: through_nearbyint:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_rndne_f32_e64 v0, -v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %nearby = call float @llvm.nearbyint.f32(float %a)
  %nearby.neg = fneg float %nearby
  ret float %nearby.neg
}

define float @through_canonicalize(float %a) #0 {
; GCN-LABEL: through_canonicalize:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_f32_e32 v0, -1.0, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %canon = call float @llvm.canonicalize.f32(float %a)
  %canon.neg = fneg float %canon
  ret float %canon.neg
}

; --- Select, fence and inline assembly ---

define float @select_of_two_negations(float %a, float %b, float %c, i32 %n) #0 {
; GCN-LABEL: select_of_two_negations:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cmp_eq_u32_e32 vcc, 0, v3
; GCN-NEXT:    v_cndmask_b32_e32 v0, v1, v0, vcc
; GCN-NEXT:    v_sub_f32_e32 v0, v2, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg float %a
  %b.neg = fneg float %b
  %cond = icmp eq i32 %n, 0
  %sel = select i1 %cond, float %a.neg, float %b.neg
  %add = fadd float %sel, %c
  ret float %add
}

define float @select_with_constant(float %a, i32 %n) #0 {
; GCN-LABEL: select_with_constant:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cmp_eq_u32_e32 vcc, 0, v1
; GCN-NEXT:    v_cndmask_b32_e32 v0, 2.0, v0, vcc
; GCN-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %cond = icmp eq i32 %n, 0
  %sel = select i1 %cond, float %a, float 2.0
  %sel.neg = fneg float %sel
  ret float %sel.neg
}

; Pushing the negation in and pulling it out again must not alternate forever.
define float @select_between_negations(float %a, i32 %n) #0 {
; GCN-LABEL: select_between_negations:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cmp_eq_u32_e32 vcc, 0, v1
; GCN-NEXT:    v_cndmask_b32_e32 v0, 4.0, v0, vcc
; GCN-NEXT:    v_cndmask_b32_e64 v0, 4.0, -v0, vcc
; GCN-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %cond = icmp eq i32 %n, 0
  %sel = select i1 %cond, float %a, float 4.0
  %sel.neg = fneg float %sel
  %sel2 = select i1 %cond, float %sel.neg, float 4.0
  %sel2.neg = fneg float %sel2
  ret float %sel2.neg
}

define double @select_f64(double %a, double %b, double %c, i32 %n) #0 {
; GCN-LABEL: select_f64:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_cmp_eq_u32_e32 vcc, 0, v6
; GCN-NEXT:    v_cndmask_b32_e32 v0, v2, v0, vcc
; GCN-NEXT:    v_cndmask_b32_e32 v1, v3, v1, vcc
; GCN-NEXT:    v_add_f64 v[0:1], v[4:5], -v[0:1]
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %a.neg = fneg double %a
  %b.neg = fneg double %b
  %cond = icmp eq i32 %n, 0
  %sel = select i1 %cond, double %a.neg, double %b.neg
  %add = fadd double %sel, %c
  ret double %add
}

; Nothing may be combined across the fence.
define float @fence_blocks_fold(float %a, float %b) #0 {
; GCN-LABEL: fence_blocks_fold:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_f32_e32 v0, v0, v1
; GCN-NEXT:    ;ARITH_FENCE
; GCN-NEXT:    v_xor_b32_e32 v0, 0x80000000, v0
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul float %a, %b
  %fence = call float @llvm.arithmetic.fence.f32(float %mul)
  %fence.neg = fneg float %fence
  ret float %fence.neg
}

; Inline assembly takes no modifier, so the multiply has to.
define void @inline_asm_user(float %a, float %b) #0 {
; GCN-LABEL: inline_asm_user:
; GCN:       ; %bb.0:
; GCN-NEXT:    s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GCN-NEXT:    v_mul_f32_e64 v0, v0, -v1
; GCN-NEXT:    ;;#ASMSTART
; GCN-NEXT:    ; use v0
; GCN-NEXT:    ;;#ASMEND
; GCN-NEXT:    s_setpc_b64 s[30:31]
  %mul = fmul float %a, %b
  %mul.neg = fneg float %mul
  call void asm sideeffect "; use $0", "v"(float %mul.neg)
  ret void
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
attributes #1 = { "no-signed-zeros-fp-math"="true" "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
attributes #2 = { "amdgpu-ieee"="false" "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
