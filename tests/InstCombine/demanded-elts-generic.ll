; RUN: opt -S -passes=instcombine < %s | FileCheck %s

; Demanded elements need no target; the folds of AMDGPU intrinsics do.

define <2 x float> @insert_overwritten(<2 x float> %v, float %a, float %b) {
; CHECK-LABEL: define <2 x float> @insert_overwritten(
; CHECK-SAME: <2 x float> [[V:%.*]], float [[A:%.*]], float [[B:%.*]]) {
; CHECK-NEXT:    [[SECOND:%.*]] = insertelement <2 x float> [[V]], float [[B]], i64 0
; CHECK-NEXT:    ret <2 x float> [[SECOND]]
;
  %first = insertelement <2 x float> %v, float %a, i32 0
  %second = insertelement <2 x float> %first, float %b, i32 0
  ret <2 x float> %second
}

define <2 x float> @insert_dropped_by_shuffle(<4 x float> %v, float %a) {
; CHECK-LABEL: define <2 x float> @insert_dropped_by_shuffle(
; CHECK-SAME: <4 x float> [[V:%.*]], float [[A:%.*]]) {
; CHECK-NEXT:    [[LOW:%.*]] = shufflevector <4 x float> [[V]], <4 x float> poison, <2 x i32> <i32 1, i32 0>
; CHECK-NEXT:    ret <2 x float> [[LOW]]
;
  %with = insertelement <4 x float> %v, float %a, i32 3
  %low = shufflevector <4 x float> %with, <4 x float> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x float> %low
}

define float @insert_unseen_through_bitcast(<4 x i32> %v, i32 %a) {
; CHECK-LABEL: define float @insert_unseen_through_bitcast(
; CHECK-SAME: <4 x i32> [[V:%.*]], i32 [[A:%.*]]) {
; CHECK-NEXT:    [[FLOATS:%.*]] = bitcast <4 x i32> [[V]] to <4 x float>
; CHECK-NEXT:    [[X:%.*]] = extractelement <4 x float> [[FLOATS]], i64 0
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x float> [[FLOATS]], i64 1
; CHECK-NEXT:    [[SUM:%.*]] = fadd float [[X]], [[Y]]
; CHECK-NEXT:    ret float [[SUM]]
;
  %with = insertelement <4 x i32> %v, i32 %a, i32 3
  %floats = bitcast <4 x i32> %with to <4 x float>
  %x = extractelement <4 x float> %floats, i32 0
  %y = extractelement <4 x float> %floats, i32 1
  %sum = fadd float %x, %y
  ret float %sum
}

define float @insert_unseen_through_arithmetic(<4 x float> %v, float %a, <4 x float> %w) {
; CHECK-LABEL: define float @insert_unseen_through_arithmetic(
; CHECK-SAME: <4 x float> [[V:%.*]], float [[A:%.*]], <4 x float> [[W:%.*]]) {
; CHECK-NEXT:    [[PRODUCT:%.*]] = fmul <4 x float> [[V]], [[W]]
; CHECK-NEXT:    [[X:%.*]] = extractelement <4 x float> [[PRODUCT]], i64 0
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x float> [[PRODUCT]], i64 1
; CHECK-NEXT:    [[SUM:%.*]] = fadd float [[X]], [[Y]]
; CHECK-NEXT:    ret float [[SUM]]
;
  %with = insertelement <4 x float> %v, float %a, i32 3
  %product = fmul <4 x float> %with, %w
  %x = extractelement <4 x float> %product, i32 0
  %y = extractelement <4 x float> %product, i32 1
  %sum = fadd float %x, %y
  ret float %sum
}

define <4 x float> @shuffle_lane_overwritten(<4 x float> %v, float %a) {
; CHECK-LABEL: define <4 x float> @shuffle_lane_overwritten(
; CHECK-SAME: <4 x float> [[V:%.*]], float [[A:%.*]]) {
; CHECK-NEXT:    [[REVERSED:%.*]] = shufflevector <4 x float> [[V]], <4 x float> poison, <4 x i32> <i32 3, i32 poison, i32 1, i32 0>
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <4 x float> [[REVERSED]], float [[A]], i64 1
; CHECK-NEXT:    ret <4 x float> [[WITH]]
;
  %reversed = shufflevector <4 x float> %v, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %with = insertelement <4 x float> %reversed, float %a, i32 1
  ret <4 x float> %with
}

define <2 x i32> @constant_lane_overwritten(i32 %a) {
; CHECK-LABEL: define <2 x i32> @constant_lane_overwritten(
; CHECK-SAME: i32 [[A:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <2 x i32> <i32 poison, i32 6>, i32 [[A]], i64 0
; CHECK-NEXT:    ret <2 x i32> [[WITH]]
;
  %with = insertelement <2 x i32> <i32 5, i32 6>, i32 %a, i32 0
  ret <2 x i32> %with
}

define <2 x float> @undef_wholly_overwritten(float %a, float %b) {
; CHECK-LABEL: define <2 x float> @undef_wholly_overwritten(
; CHECK-SAME: float [[A:%.*]], float [[B:%.*]]) {
; CHECK-NEXT:    [[FIRST:%.*]] = insertelement <2 x float> poison, float [[A]], i64 0
; CHECK-NEXT:    [[SECOND:%.*]] = insertelement <2 x float> [[FIRST]], float [[B]], i64 1
; CHECK-NEXT:    ret <2 x float> [[SECOND]]
;
  %first = insertelement <2 x float> undef, float %a, i32 0
  %second = insertelement <2 x float> %first, float %b, i32 1
  ret <2 x float> %second
}

define <3 x i32> @constant_lanes_not_selected(<4 x i32> %v) {
; CHECK-LABEL: define <3 x i32> @constant_lanes_not_selected(
; CHECK-SAME: <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[MIXED:%.*]] = shufflevector <4 x i32> [[V]], <4 x i32> <i32 poison, i32 poison, i32 7, i32 poison>, <3 x i32> <i32 1, i32 6, i32 0>
; CHECK-NEXT:    ret <3 x i32> [[MIXED]]
;
  %mixed = shufflevector <4 x i32> %v, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, <3 x i32> <i32 1, i32 6, i32 0>
  ret <3 x i32> %mixed
}

; Nothing may be dropped in the rest.

define <4 x float> @insert_seen_by_second_user(<4 x float> %v, float %a, ptr %out, float %b) {
; CHECK-LABEL: define <4 x float> @insert_seen_by_second_user(
; CHECK-SAME: <4 x float> [[V:%.*]], float [[A:%.*]], ptr [[OUT:%.*]], float [[B:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <4 x float> [[V]], float [[A]], i64 3
; CHECK-NEXT:    store <4 x float> [[WITH]], ptr [[OUT]], align 16
; CHECK-NEXT:    [[OVER:%.*]] = insertelement <4 x float> [[WITH]], float [[B]], i64 3
; CHECK-NEXT:    ret <4 x float> [[OVER]]
;
  %with = insertelement <4 x float> %v, float %a, i32 3
  store <4 x float> %with, ptr %out
  %over = insertelement <4 x float> %with, float %b, i32 3
  ret <4 x float> %over
}

define <2 x float> @insert_at_variable_lane(<2 x float> %v, float %a, float %b, i32 %n) {
; CHECK-LABEL: define <2 x float> @insert_at_variable_lane(
; CHECK-SAME: <2 x float> [[V:%.*]], float [[A:%.*]], float [[B:%.*]], i32 [[N:%.*]]) {
; CHECK-NEXT:    [[FIRST:%.*]] = insertelement <2 x float> [[V]], float [[A]], i64 0
; CHECK-NEXT:    [[SECOND:%.*]] = insertelement <2 x float> [[FIRST]], float [[B]], i32 [[N]]
; CHECK-NEXT:    ret <2 x float> [[SECOND]]
;
  %first = insertelement <2 x float> %v, float %a, i32 0
  %second = insertelement <2 x float> %first, float %b, i32 %n
  ret <2 x float> %second
}

define i64 @insert_is_part_of_a_wider_lane(<4 x i32> %v, i32 %a) {
; CHECK-LABEL: define i64 @insert_is_part_of_a_wider_lane(
; CHECK-SAME: <4 x i32> [[V:%.*]], i32 [[A:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <4 x i32> [[V]], i32 [[A]], i64 1
; CHECK-NEXT:    [[LONGS:%.*]] = bitcast <4 x i32> [[WITH]] to <2 x i64>
; CHECK-NEXT:    [[LOW:%.*]] = extractelement <2 x i64> [[LONGS]], i64 0
; CHECK-NEXT:    ret i64 [[LOW]]
;
  %with = insertelement <4 x i32> %v, i32 %a, i32 1
  %longs = bitcast <4 x i32> %with to <2 x i64>
  %low = extractelement <2 x i64> %longs, i32 0
  ret i64 %low
}

define i48 @insert_straddled_by_uneven_bitcast(<3 x i32> %v, i32 %a) {
; CHECK-LABEL: define i48 @insert_straddled_by_uneven_bitcast(
; CHECK-SAME: <3 x i32> [[V:%.*]], i32 [[A:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <3 x i32> [[V]], i32 [[A]], i64 1
; CHECK-NEXT:    [[PAIR:%.*]] = bitcast <3 x i32> [[WITH]] to <2 x i48>
; CHECK-NEXT:    [[HIGH:%.*]] = extractelement <2 x i48> [[PAIR]], i64 1
; CHECK-NEXT:    ret i48 [[HIGH]]
;
  %with = insertelement <3 x i32> %v, i32 %a, i32 1
  %pair = bitcast <3 x i32> %with to <2 x i48>
  %high = extractelement <2 x i48> %pair, i32 1
  ret i48 %high
}
