; RUN: opt -S -passes=instcombine < %s | FileCheck %s
; REQUIRES: harness-backend
; LLVM draws each of these limits elsewhere.

; How far chains of vector instructions are folded.

define <2 x i32> @shuffles_compose_to_a_new_mask(<3 x i32> %v) {
; CHECK-LABEL: define <2 x i32> @shuffles_compose_to_a_new_mask(
; CHECK-SAME: <3 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <3 x i32> [[V]], <3 x i32> poison, <2 x i32> <i32 0, i32 2>
; CHECK-NEXT:    ret <2 x i32> [[RESULT]]
;
  %inner = shufflevector <3 x i32> %v, <3 x i32> poison, <4 x i32> <i32 poison, i32 0, i32 poison, i32 2>
  %result = shufflevector <4 x i32> %inner, <4 x i32> poison, <2 x i32> <i32 1, i32 3>
  ret <2 x i32> %result
}

define <3 x float> @lanes_of_three_vectors(<3 x float> %v, <3 x float> %w, <3 x float> %u) {
; CHECK-LABEL: define <3 x float> @lanes_of_three_vectors(
; CHECK-SAME: <3 x float> [[V:%.*]], <3 x float> [[W:%.*]], <3 x float> [[U:%.*]]) {
; CHECK-NEXT:    [[X:%.*]] = extractelement <3 x float> [[V]], i64 2
; CHECK-NEXT:    [[Y:%.*]] = extractelement <3 x float> [[W]], i64 2
; CHECK-NEXT:    [[FIRST:%.*]] = insertelement <3 x float> [[U]], float [[X]], i64 0
; CHECK-NEXT:    [[SECOND:%.*]] = insertelement <3 x float> [[FIRST]], float [[Y]], i64 1
; CHECK-NEXT:    ret <3 x float> [[SECOND]]
;
  %x = extractelement <3 x float> %v, i64 2
  %y = extractelement <3 x float> %w, i64 2
  %first = insertelement <3 x float> %u, float %x, i64 0
  %second = insertelement <3 x float> %first, float %y, i64 1
  ret <3 x float> %second
}

define float @operations_nested_too_deeply(<2 x float> %u, <2 x float> %v) {
; CHECK-LABEL: define float @operations_nested_too_deeply(
; CHECK-SAME: <2 x float> [[U:%.*]], <2 x float> [[V:%.*]]) {
; CHECK-NEXT:    [[STEP0:%.*]] = fmul <2 x float> [[U]], <float 3.000000e+00, float 5.000000e+00>
; CHECK-NEXT:    [[STEP1:%.*]] = fsub <2 x float> [[STEP0]], [[V]]
; CHECK-NEXT:    [[STEP2:%.*]] = fsub <2 x float> [[STEP1]], [[V]]
; CHECK-NEXT:    [[STEP3:%.*]] = fsub <2 x float> [[STEP2]], [[V]]
; CHECK-NEXT:    [[STEP4:%.*]] = fsub <2 x float> [[STEP3]], [[V]]
; CHECK-NEXT:    [[STEP5:%.*]] = fsub <2 x float> [[STEP4]], [[V]]
; CHECK-NEXT:    [[STEP6:%.*]] = fsub <2 x float> [[STEP5]], [[V]]
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <2 x float> [[STEP6]], i64 1
; CHECK-NEXT:    ret float [[LANE]]
;
  %step0 = fmul <2 x float> %u, <float 3.0, float 5.0>
  %step1 = fsub <2 x float> %step0, %v
  %step2 = fsub <2 x float> %step1, %v
  %step3 = fsub <2 x float> %step2, %v
  %step4 = fsub <2 x float> %step3, %v
  %step5 = fsub <2 x float> %step4, %v
  %step6 = fsub <2 x float> %step5, %v
  %lane = extractelement <2 x float> %step6, i64 1
  ret float %lane
}
