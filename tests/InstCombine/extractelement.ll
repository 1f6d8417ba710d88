; RUN: opt -S -passes=instcombine < %s | FileCheck %s

; Folds of extractelement.

define float @index_becomes_i64(<4 x float> %w) {
; CHECK-LABEL: define float @index_becomes_i64(
; CHECK-SAME: <4 x float> [[W:%.*]]) {
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[W]], i64 2
; CHECK-NEXT:    ret float [[LANE]]
;
  %lane = extractelement <4 x float> %w, i8 2
  ret float %lane
}

define float @index_out_of_range(<4 x float> %w) {
; CHECK-LABEL: define float @index_out_of_range(
; CHECK-SAME: <4 x float> [[W:%.*]]) {
; CHECK-NEXT:    ret float poison
;
  %lane = extractelement <4 x float> %w, i64 4
  ret float %lane
}

define float @index_undef(<4 x float> %w) {
; CHECK-LABEL: define float @index_undef(
; CHECK-SAME: <4 x float> [[W:%.*]]) {
; CHECK-NEXT:    ret float poison
;
  %lane = extractelement <4 x float> %w, i32 undef
  ret float %lane
}

define i32 @from_constant() {
; CHECK-LABEL: define i32 @from_constant() {
; CHECK-NEXT:    ret i32 6
;
  %lane = extractelement <2 x i32> <i32 5, i32 6>, i64 1
  ret i32 %lane
}

define float @from_insert(<4 x float> %v, float %a, ptr %out) {
; CHECK-LABEL: define float @from_insert(
; CHECK-SAME: <4 x float> [[V:%.*]], float [[A:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[W:%.*]] = insertelement <4 x float> [[V]], float [[A]], i64 2
; CHECK-NEXT:    store <4 x float> [[W]], ptr [[OUT]], align 16
; CHECK-NEXT:    ret float [[A]]
;
  %w = insertelement <4 x float> %v, float %a, i64 2
  store <4 x float> %w, ptr %out
  %lane = extractelement <4 x float> %w, i64 2
  ret float %lane
}

define float @past_insert(<4 x float> %v, float %a, ptr %out) {
; CHECK-LABEL: define float @past_insert(
; CHECK-SAME: <4 x float> [[V:%.*]], float [[A:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[W:%.*]] = insertelement <4 x float> [[V]], float [[A]], i64 2
; CHECK-NEXT:    store <4 x float> [[W]], ptr [[OUT]], align 16
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[V]], i64 1
; CHECK-NEXT:    ret float [[LANE]]
;
  %w = insertelement <4 x float> %v, float %a, i64 2
  store <4 x float> %w, ptr %out
  %lane = extractelement <4 x float> %w, i64 1
  ret float %lane
}

define float @through_shuffle(<2 x float> %u, <2 x float> %v) {
; CHECK-LABEL: define float @through_shuffle(
; CHECK-SAME: <2 x float> [[U:%.*]], <2 x float> [[V:%.*]]) {
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <2 x float> [[V]], i64 1
; CHECK-NEXT:    ret float [[LANE]]
;
  %w = shufflevector <2 x float> %u, <2 x float> %v, <3 x i32> <i32 0, i32 3, i32 1>
  %lane = extractelement <3 x float> %w, i64 1
  ret float %lane
}

define float @poison_shuffle_lane(<2 x float> %u, <2 x float> %v) {
; CHECK-LABEL: define float @poison_shuffle_lane(
; CHECK-SAME: <2 x float> [[U:%.*]], <2 x float> [[V:%.*]]) {
; CHECK-NEXT:    ret float poison
;
  %w = shufflevector <2 x float> %u, <2 x float> %v, <3 x i32> <i32 0, i32 poison, i32 3>
  %lane = extractelement <3 x float> %w, i64 1
  ret float %lane
}

define float @bitcast_of_inserted_scalar(<2 x i32> %v, i32 %a) {
; CHECK-LABEL: define float @bitcast_of_inserted_scalar(
; CHECK-SAME: <2 x i32> [[V:%.*]], i32 [[A:%.*]]) {
; CHECK-NEXT:    [[LANE:%.*]] = bitcast i32 [[A]] to float
; CHECK-NEXT:    ret float [[LANE]]
;
  %with = insertelement <2 x i32> %v, i32 %a, i64 1
  %w = bitcast <2 x i32> %with to <2 x float>
  %lane = extractelement <2 x float> %w, i64 1
  ret float %lane
}

define half @half_of_inserted_integer(<2 x i32> %v, i32 %a) {
; CHECK-LABEL: define half @half_of_inserted_integer(
; CHECK-SAME: <2 x i32> [[V:%.*]], i32 [[A:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = trunc i32 [[A]] to i16
; CHECK-NEXT:    [[LANE:%.*]] = bitcast i16 [[TMP1]] to half
; CHECK-NEXT:    ret half [[LANE]]
;
  %with = insertelement <2 x i32> %v, i32 %a, i64 1
  %w = bitcast <2 x i32> %with to <4 x half>
  %lane = extractelement <4 x half> %w, i64 2
  ret half %lane
}

define float @cast(<2 x i32> %v) {
; CHECK-LABEL: define float @cast(
; CHECK-SAME: <2 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = extractelement <2 x i32> [[V]], i64 1
; CHECK-NEXT:    [[LANE:%.*]] = sitofp i32 [[TMP1]] to float
; CHECK-NEXT:    ret float [[LANE]]
;
  %w = sitofp <2 x i32> %v to <2 x float>
  %lane = extractelement <2 x float> %w, i64 1
  ret float %lane
}

define float @negation(<2 x float> %v) {
; CHECK-LABEL: define float @negation(
; CHECK-SAME: <2 x float> [[V:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = extractelement <2 x float> [[V]], i64 1
; CHECK-NEXT:    [[LANE:%.*]] = fneg nnan float [[TMP1]]
; CHECK-NEXT:    ret float [[LANE]]
;
  %w = fneg nnan <2 x float> %v
  %lane = extractelement <2 x float> %w, i64 1
  ret float %lane
}

define i32 @operation_with_constant(<2 x i32> %v) {
; CHECK-LABEL: define i32 @operation_with_constant(
; CHECK-SAME: <2 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = extractelement <2 x i32> [[V]], i64 1
; CHECK-NEXT:    [[LANE:%.*]] = add nsw i32 [[TMP1]], 6
; CHECK-NEXT:    ret i32 [[LANE]]
;
  %w = add nsw <2 x i32> %v, <i32 5, i32 6>
  %lane = extractelement <2 x i32> %w, i64 1
  ret i32 %lane
}

define i1 @comparison_with_constant(<2 x float> %v) {
; CHECK-LABEL: define i1 @comparison_with_constant(
; CHECK-SAME: <2 x float> [[V:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = extractelement <2 x float> [[V]], i64 0
; CHECK-NEXT:    [[LANE:%.*]] = fcmp olt float [[TMP1]], 1.000000e+00
; CHECK-NEXT:    ret i1 [[LANE]]
;
  %w = fcmp olt <2 x float> %v, <float 1.0, float 2.0>
  %lane = extractelement <2 x i1> %w, i64 0
  ret i1 %lane
}

define float @nested_operations(<2 x float> %u, <2 x float> %v) {
; CHECK-LABEL: define float @nested_operations(
; CHECK-SAME: <2 x float> [[U:%.*]], <2 x float> [[V:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = extractelement <2 x float> [[U]], i64 1
; CHECK-NEXT:    [[TMP2:%.*]] = fmul float [[TMP1]], 5.000000e+00
; CHECK-NEXT:    [[TMP3:%.*]] = extractelement <2 x float> [[V]], i64 1
; CHECK-NEXT:    [[LANE:%.*]] = fsub float [[TMP2]], [[TMP3]]
; CHECK-NEXT:    ret float [[LANE]]
;
  %scaled = fmul <2 x float> %u, <float 3.0, float 5.0>
  %w = fsub <2 x float> %scaled, %v
  %lane = extractelement <2 x float> %w, i64 1
  ret float %lane
}

; No fold may fire in the rest.

define float @variable_index(<4 x float> %v, float %a, i32 %n) {
; CHECK-LABEL: define float @variable_index(
; CHECK-SAME: <4 x float> [[V:%.*]], float [[A:%.*]], i32 [[N:%.*]]) {
; CHECK-NEXT:    [[W:%.*]] = insertelement <4 x float> [[V]], float [[A]], i64 2
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[W]], i32 [[N]]
; CHECK-NEXT:    ret float [[LANE]]
;
  %w = insertelement <4 x float> %v, float %a, i64 2
  %lane = extractelement <4 x float> %w, i32 %n
  ret float %lane
}

define float @insert_at_variable_index(<4 x float> %v, float %a, i32 %n) {
; CHECK-LABEL: define float @insert_at_variable_index(
; CHECK-SAME: <4 x float> [[V:%.*]], float [[A:%.*]], i32 [[N:%.*]]) {
; CHECK-NEXT:    [[W:%.*]] = insertelement <4 x float> [[V]], float [[A]], i32 [[N]]
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[W]], i64 1
; CHECK-NEXT:    ret float [[LANE]]
;
  %w = insertelement <4 x float> %v, float %a, i32 %n
  %lane = extractelement <4 x float> %w, i64 1
  ret float %lane
}

define float @bitcast_of_unknown_vector(<2 x i32> %v) {
; CHECK-LABEL: define float @bitcast_of_unknown_vector(
; CHECK-SAME: <2 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[W:%.*]] = bitcast <2 x i32> [[V]] to <2 x float>
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <2 x float> [[W]], i64 1
; CHECK-NEXT:    ret float [[LANE]]
;
  %w = bitcast <2 x i32> %v to <2 x float>
  %lane = extractelement <2 x float> %w, i64 1
  ret float %lane
}

define half @float_part_of_float(float %a) {
; CHECK-LABEL: define half @float_part_of_float(
; CHECK-SAME: float [[A:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <2 x float> poison, float [[A]], i64 1
; CHECK-NEXT:    [[W:%.*]] = bitcast <2 x float> [[WITH]] to <4 x half>
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x half> [[W]], i64 3
; CHECK-NEXT:    ret half [[LANE]]
;
  %with = insertelement <2 x float> poison, float %a, i64 1
  %w = bitcast <2 x float> %with to <4 x half>
  %lane = extractelement <4 x half> %w, i64 3
  ret half %lane
}

define half @bitcast_has_second_use(<2 x i32> %v, i32 %a) {
; CHECK-LABEL: define half @bitcast_has_second_use(
; CHECK-SAME: <2 x i32> [[V:%.*]], i32 [[A:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <2 x i32> [[V]], i32 [[A]], i64 1
; CHECK-NEXT:    [[W:%.*]] = bitcast <2 x i32> [[WITH]] to <4 x half>
; CHECK-NEXT:    call void @use(<4 x half> [[W]])
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x half> [[W]], i64 3
; CHECK-NEXT:    ret half [[LANE]]
;
  %with = insertelement <2 x i32> %v, i32 %a, i64 1
  %w = bitcast <2 x i32> %with to <4 x half>
  call void @use(<4 x half> %w)
  %lane = extractelement <4 x half> %w, i64 3
  ret half %lane
}

define float @cast_has_second_use(<2 x i32> %v, ptr %out) {
; CHECK-LABEL: define float @cast_has_second_use(
; CHECK-SAME: <2 x i32> [[V:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[W:%.*]] = sitofp <2 x i32> [[V]] to <2 x float>
; CHECK-NEXT:    store <2 x float> [[W]], ptr [[OUT]], align 8
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <2 x float> [[W]], i64 1
; CHECK-NEXT:    ret float [[LANE]]
;
  %w = sitofp <2 x i32> %v to <2 x float>
  store <2 x float> %w, ptr %out
  %lane = extractelement <2 x float> %w, i64 1
  ret float %lane
}

define i32 @operation_has_second_use(<2 x i32> %v, ptr %out) {
; CHECK-LABEL: define i32 @operation_has_second_use(
; CHECK-SAME: <2 x i32> [[V:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[W:%.*]] = add <2 x i32> [[V]], <i32 5, i32 6>
; CHECK-NEXT:    store <2 x i32> [[W]], ptr [[OUT]], align 8
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <2 x i32> [[W]], i64 1
; CHECK-NEXT:    ret i32 [[LANE]]
;
  %w = add <2 x i32> %v, <i32 5, i32 6>
  store <2 x i32> %w, ptr %out
  %lane = extractelement <2 x i32> %w, i64 1
  ret i32 %lane
}

define i32 @operation_needs_two_extracts(<2 x i32> %u, <2 x i32> %v) {
; CHECK-LABEL: define i32 @operation_needs_two_extracts(
; CHECK-SAME: <2 x i32> [[U:%.*]], <2 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[W:%.*]] = add <2 x i32> [[U]], [[V]]
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <2 x i32> [[W]], i64 1
; CHECK-NEXT:    ret i32 [[LANE]]
;
  %w = add <2 x i32> %u, %v
  %lane = extractelement <2 x i32> %w, i64 1
  ret i32 %lane
}

define i32 @scalable_vector(<vscale x 2 x i32> %v) {
; CHECK-LABEL: define i32 @scalable_vector(
; CHECK-SAME: <vscale x 2 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <vscale x 2 x i32> [[V]], i64 7
; CHECK-NEXT:    ret i32 [[LANE]]
;
  %lane = extractelement <vscale x 2 x i32> %v, i64 7
  ret i32 %lane
}

declare void @use(<4 x half>)
