; RUN: opt -S -passes=instcombine < %s | FileCheck %s

; Folds of casts.

define i32 @zext_constant() {
; CHECK-LABEL: define i32 @zext_constant() {
; CHECK-NEXT:    ret i32 65535
;
  %result = zext i16 -1 to i32
  ret i32 %result
}

define i32 @sext_constant() {
; CHECK-LABEL: define i32 @sext_constant() {
; CHECK-NEXT:    ret i32 -2
;
  %result = sext i16 -2 to i32
  ret i32 %result
}

define i16 @trunc_constant() {
; CHECK-LABEL: define i16 @trunc_constant() {
; CHECK-NEXT:    ret i16 3
;
  %result = trunc i32 65539 to i16
  ret i16 %result
}

define float @fpext_constant() {
; CHECK-LABEL: define float @fpext_constant() {
; CHECK-NEXT:    ret float 1.500000e+00
;
  %result = fpext half 1.5 to float
  ret float %result
}

define half @fptrunc_constant_rounds() {
; CHECK-LABEL: define half @fptrunc_constant_rounds() {
; CHECK-NEXT:    ret half 0xH6802
;
  %result = fptrunc float 2051.0 to half
  ret half %result
}

define half @fptrunc_constant_overflows() {
; CHECK-LABEL: define half @fptrunc_constant_overflows() {
; CHECK-NEXT:    ret half 0xH7C00
;
  %result = fptrunc float 65536.0 to half
  ret half %result
}

define i32 @bitcast_constant() {
; CHECK-LABEL: define i32 @bitcast_constant() {
; CHECK-NEXT:    ret i32 1073741824
;
  %result = bitcast float 2.0 to i32
  ret i32 %result
}

define <2 x float> @cast_of_poison() {
; CHECK-LABEL: define <2 x float> @cast_of_poison() {
; CHECK-NEXT:    ret <2 x float> poison
;
  %result = fpext <2 x half> poison to <2 x float>
  ret <2 x float> %result
}

define half @float_round_trip(half %a) {
; CHECK-LABEL: define half @float_round_trip(
; CHECK-SAME: half [[A:%.*]]) {
; CHECK-NEXT:    ret half [[A]]
;
  %wide = fpext half %a to float
  %result = fptrunc float %wide to half
  ret half %result
}

define <2 x i16> @integer_round_trip(<2 x i16> %v) {
; CHECK-LABEL: define <2 x i16> @integer_round_trip(
; CHECK-SAME: <2 x i16> [[V:%.*]]) {
; CHECK-NEXT:    ret <2 x i16> [[V]]
;
  %wide = sext <2 x i16> %v to <2 x i32>
  %result = trunc <2 x i32> %wide to <2 x i16>
  ret <2 x i16> %result
}

define float @bitcast_chain(i32 %a) {
; CHECK-LABEL: define float @bitcast_chain(
; CHECK-SAME: i32 [[A:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = bitcast i32 [[A]] to float
; CHECK-NEXT:    ret float [[RESULT]]
;
  %middle = bitcast i32 %a to <2 x i16>
  %result = bitcast <2 x i16> %middle to float
  ret float %result
}

define i32 @bitcast_there_and_back(i32 %a) {
; CHECK-LABEL: define i32 @bitcast_there_and_back(
; CHECK-SAME: i32 [[A:%.*]]) {
; CHECK-NEXT:    ret i32 [[A]]
;
  %middle = bitcast i32 %a to float
  %result = bitcast float %middle to i32
  ret i32 %result
}

define <2 x half> @truncated_insert(float %a, half %b) {
; CHECK-LABEL: define <2 x half> @truncated_insert(
; CHECK-SAME: float [[A:%.*]], half [[B:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = fptrunc float [[A]] to half
; CHECK-NEXT:    [[NARROW:%.*]] = insertelement <2 x half> poison, half [[TMP1]], i64 0
; CHECK-NEXT:    [[RESULT:%.*]] = insertelement <2 x half> [[NARROW]], half [[B]], i64 1
; CHECK-NEXT:    ret <2 x half> [[RESULT]]
;
  %with = insertelement <2 x float> poison, float %a, i64 0
  %narrow = fptrunc <2 x float> %with to <2 x half>
  %result = insertelement <2 x half> %narrow, half %b, i64 1
  ret <2 x half> %result
}

; No fold may fire in the rest.

define float @narrowed_then_widened(float %a) {
; CHECK-LABEL: define float @narrowed_then_widened(
; CHECK-SAME: float [[A:%.*]]) {
; CHECK-NEXT:    [[NARROW:%.*]] = fptrunc float [[A]] to half
; CHECK-NEXT:    [[RESULT:%.*]] = fpext half [[NARROW]] to float
; CHECK-NEXT:    ret float [[RESULT]]
;
  %narrow = fptrunc float %a to half
  %result = fpext half %narrow to float
  ret float %result
}

define bfloat @round_trip_to_another_type(half %a) {
; CHECK-LABEL: define bfloat @round_trip_to_another_type(
; CHECK-SAME: half [[A:%.*]]) {
; CHECK-NEXT:    [[WIDE:%.*]] = fpext half [[A]] to float
; CHECK-NEXT:    [[RESULT:%.*]] = fptrunc float [[WIDE]] to bfloat
; CHECK-NEXT:    ret bfloat [[RESULT]]
;
  %wide = fpext half %a to float
  %result = fptrunc float %wide to bfloat
  ret bfloat %result
}

define <2 x half> @insert_into_a_vector(<2 x float> %v, float %a) {
; CHECK-LABEL: define <2 x half> @insert_into_a_vector(
; CHECK-SAME: <2 x float> [[V:%.*]], float [[A:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <2 x float> [[V]], float [[A]], i64 1
; CHECK-NEXT:    [[RESULT:%.*]] = fptrunc <2 x float> [[WITH]] to <2 x half>
; CHECK-NEXT:    ret <2 x half> [[RESULT]]
;
  %with = insertelement <2 x float> %v, float %a, i64 1
  %result = fptrunc <2 x float> %with to <2 x half>
  ret <2 x half> %result
}

define <2 x half> @insert_has_second_use(float %a, ptr %out) {
; CHECK-LABEL: define <2 x half> @insert_has_second_use(
; CHECK-SAME: float [[A:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <2 x float> poison, float [[A]], i64 1
; CHECK-NEXT:    store <2 x float> [[WITH]], ptr [[OUT]], align 8
; CHECK-NEXT:    [[RESULT:%.*]] = fptrunc <2 x float> [[WITH]] to <2 x half>
; CHECK-NEXT:    ret <2 x half> [[RESULT]]
;
  %with = insertelement <2 x float> poison, float %a, i64 1
  store <2 x float> %with, ptr %out
  %result = fptrunc <2 x float> %with to <2 x half>
  ret <2 x half> %result
}
