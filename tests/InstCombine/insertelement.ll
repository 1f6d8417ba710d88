; RUN: opt -S -passes=instcombine < %s | FileCheck %s

; Folds of insertelement.

define <2 x i32> @index_becomes_i64(<2 x i32> %v, i32 %a) {
; CHECK-LABEL: define <2 x i32> @index_becomes_i64(
; CHECK-SAME: <2 x i32> [[V:%.*]], i32 [[A:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <2 x i32> [[V]], i32 [[A]], i64 1
; CHECK-NEXT:    ret <2 x i32> [[WITH]]
;
  %with = insertelement <2 x i32> %v, i32 %a, i8 1
  ret <2 x i32> %with
}

define <2 x i32> @index_out_of_range(<2 x i32> %v, i32 %a) {
; CHECK-LABEL: define <2 x i32> @index_out_of_range(
; CHECK-SAME: <2 x i32> [[V:%.*]], i32 [[A:%.*]]) {
; CHECK-NEXT:    ret <2 x i32> poison
;
  %with = insertelement <2 x i32> %v, i32 %a, i64 2
  ret <2 x i32> %with
}

define <2 x i32> @poison_scalar(<2 x i32> %v, i32 %n) {
; CHECK-LABEL: define <2 x i32> @poison_scalar(
; CHECK-SAME: <2 x i32> [[V:%.*]], i32 [[N:%.*]]) {
; CHECK-NEXT:    ret <2 x i32> [[V]]
;
  %with = insertelement <2 x i32> %v, i32 poison, i32 %n
  ret <2 x i32> %with
}

define <2 x i32> @constant_into_constant() {
; CHECK-LABEL: define <2 x i32> @constant_into_constant() {
; CHECK-NEXT:    ret <2 x i32> <i32 5, i32 9>
;
  %with = insertelement <2 x i32> <i32 5, i32 6>, i32 9, i64 1
  ret <2 x i32> %with
}

define <4 x float> @lane_put_back(<4 x float> %v) {
; CHECK-LABEL: define <4 x float> @lane_put_back(
; CHECK-SAME: <4 x float> [[V:%.*]]) {
; CHECK-NEXT:    ret <4 x float> [[V]]
;
  %y = extractelement <4 x float> %v, i64 1
  %with = insertelement <4 x float> %v, float %y, i64 1
  ret <4 x float> %with
}

define <2 x float> @lanes_of_one_vector(<4 x float> %v) {
; CHECK-LABEL: define <2 x float> @lanes_of_one_vector(
; CHECK-SAME: <4 x float> [[V:%.*]]) {
; CHECK-NEXT:    [[BOTH:%.*]] = shufflevector <4 x float> [[V]], <4 x float> poison, <2 x i32> <i32 2, i32 0>
; CHECK-NEXT:    ret <2 x float> [[BOTH]]
;
  %z = extractelement <4 x float> %v, i64 2
  %x = extractelement <4 x float> %v, i64 0
  %first = insertelement <2 x float> poison, float %z, i64 0
  %both = insertelement <2 x float> %first, float %x, i64 1
  ret <2 x float> %both
}

define <4 x float> @lane_of_another_vector(<4 x float> %v, <4 x float> %u) {
; CHECK-LABEL: define <4 x float> @lane_of_another_vector(
; CHECK-SAME: <4 x float> [[V:%.*]], <4 x float> [[U:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = shufflevector <4 x float> [[U]], <4 x float> [[V]], <4 x i32> <i32 6, i32 1, i32 2, i32 3>
; CHECK-NEXT:    ret <4 x float> [[WITH]]
;
  %z = extractelement <4 x float> %v, i64 2
  %with = insertelement <4 x float> %u, float %z, i64 0
  ret <4 x float> %with
}

; No fold may fire in the rest.

define <2 x i32> @undef_scalar(<2 x i32> %v) {
; CHECK-LABEL: define <2 x i32> @undef_scalar(
; CHECK-SAME: <2 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <2 x i32> [[V]], i32 undef, i64 1
; CHECK-NEXT:    ret <2 x i32> [[WITH]]
;
  %with = insertelement <2 x i32> %v, i32 undef, i64 1
  ret <2 x i32> %with
}

define <2 x i32> @constant_at_variable_index(i32 %n) {
; CHECK-LABEL: define <2 x i32> @constant_at_variable_index(
; CHECK-SAME: i32 [[N:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <2 x i32> <i32 5, i32 6>, i32 9, i32 [[N]]
; CHECK-NEXT:    ret <2 x i32> [[WITH]]
;
  %with = insertelement <2 x i32> <i32 5, i32 6>, i32 9, i32 %n
  ret <2 x i32> %with
}

define <4 x float> @extract_at_variable_index(<4 x float> %v, i32 %n, <4 x float> %u) {
; CHECK-LABEL: define <4 x float> @extract_at_variable_index(
; CHECK-SAME: <4 x float> [[V:%.*]], i32 [[N:%.*]], <4 x float> [[U:%.*]]) {
; CHECK-NEXT:    [[Z:%.*]] = extractelement <4 x float> [[V]], i32 [[N]]
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <4 x float> [[U]], float [[Z]], i64 0
; CHECK-NEXT:    ret <4 x float> [[WITH]]
;
  %z = extractelement <4 x float> %v, i32 %n
  %with = insertelement <4 x float> %u, float %z, i64 0
  ret <4 x float> %with
}

define <2 x float> @lane_of_a_longer_vector(<4 x float> %v, <2 x float> %u) {
; CHECK-LABEL: define <2 x float> @lane_of_a_longer_vector(
; CHECK-SAME: <4 x float> [[V:%.*]], <2 x float> [[U:%.*]]) {
; CHECK-NEXT:    [[Z:%.*]] = extractelement <4 x float> [[V]], i64 2
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <2 x float> [[U]], float [[Z]], i64 0
; CHECK-NEXT:    ret <2 x float> [[WITH]]
;
  %z = extractelement <4 x float> %v, i64 2
  %with = insertelement <2 x float> %u, float %z, i64 0
  ret <2 x float> %with
}
