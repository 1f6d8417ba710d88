; RUN: opt -S -passes=instcombine < %s | FileCheck %s

; Folds of shufflevector.

define <3 x i32> @constants() {
; CHECK-LABEL: define <3 x i32> @constants() {
; CHECK-NEXT:    ret <3 x i32> <i32 8, i32 5, i32 6>
;
  %result = shufflevector <2 x i32> <i32 5, i32 6>, <2 x i32> <i32 7, i32 8>, <3 x i32> <i32 3, i32 0, i32 1>
  ret <3 x i32> %result
}

define <2 x i32> @only_poison(<4 x i32> %v) {
; CHECK-LABEL: define <2 x i32> @only_poison(
; CHECK-SAME: <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    ret <2 x i32> poison
;
  %result = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 4, i32 5>
  ret <2 x i32> %result
}

define <4 x i32> @identity(<4 x i32> %u, <4 x i32> %v) {
; CHECK-LABEL: define <4 x i32> @identity(
; CHECK-SAME: <4 x i32> [[U:%.*]], <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    ret <4 x i32> [[U]]
;
  %result = shufflevector <4 x i32> %u, <4 x i32> %v, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x i32> %result
}

define <4 x i32> @identity_of_second(<4 x i32> %u, <4 x i32> %v) {
; CHECK-LABEL: define <4 x i32> @identity_of_second(
; CHECK-SAME: <4 x i32> [[U:%.*]], <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    ret <4 x i32> [[V]]
;
  %result = shufflevector <4 x i32> %u, <4 x i32> %v, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  ret <4 x i32> %result
}

define <3 x i32> @one_inserted_scalar(i32 %a) {
; CHECK-LABEL: define <3 x i32> @one_inserted_scalar(
; CHECK-SAME: i32 [[A:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = insertelement <3 x i32> poison, i32 [[A]], i64 1
; CHECK-NEXT:    ret <3 x i32> [[RESULT]]
;
  %with = insertelement <4 x i32> poison, i32 %a, i64 2
  %result = shufflevector <4 x i32> %with, <4 x i32> poison, <3 x i32> <i32 poison, i32 2, i32 poison>
  ret <3 x i32> %result
}

define <2 x i32> @shuffle_of_shuffle(<4 x i32> %v) {
; CHECK-LABEL: define <2 x i32> @shuffle_of_shuffle(
; CHECK-SAME: <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <4 x i32> [[V]], <4 x i32> poison, <2 x i32> <i32 3, i32 1>
; CHECK-NEXT:    ret <2 x i32> [[RESULT]]
;
  %inner = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 3, i32 1, i32 0, i32 2>
  %result = shufflevector <4 x i32> %inner, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x i32> %result
}

define <2 x i32> @second_source_unused(<4 x i32> %u, <4 x i32> %v) {
; CHECK-LABEL: define <2 x i32> @second_source_unused(
; CHECK-SAME: <4 x i32> [[U:%.*]], <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <4 x i32> [[U]], <4 x i32> poison, <2 x i32> <i32 1, i32 0>
; CHECK-NEXT:    ret <2 x i32> [[RESULT]]
;
  %result = shufflevector <4 x i32> %u, <4 x i32> %v, <2 x i32> <i32 1, i32 0>
  ret <2 x i32> %result
}

define <2 x i32> @first_source_unused(<4 x i32> %u, <4 x i32> %v) {
; CHECK-LABEL: define <2 x i32> @first_source_unused(
; CHECK-SAME: <4 x i32> [[U:%.*]], <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <4 x i32> [[V]], <4 x i32> poison, <2 x i32> <i32 1, i32 0>
; CHECK-NEXT:    ret <2 x i32> [[RESULT]]
;
  %result = shufflevector <4 x i32> %u, <4 x i32> %v, <2 x i32> <i32 5, i32 4>
  ret <2 x i32> %result
}

define <2 x i32> @same_source_twice(<4 x i32> %v) {
; CHECK-LABEL: define <2 x i32> @same_source_twice(
; CHECK-SAME: <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <4 x i32> [[V]], <4 x i32> poison, <2 x i32> <i32 1, i32 0>
; CHECK-NEXT:    ret <2 x i32> [[RESULT]]
;
  %result = shufflevector <4 x i32> %v, <4 x i32> %v, <2 x i32> <i32 5, i32 0>
  ret <2 x i32> %result
}

define <3 x i32> @lane_of_poison(<4 x i32> %v) {
; CHECK-LABEL: define <3 x i32> @lane_of_poison(
; CHECK-SAME: <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <4 x i32> [[V]], <4 x i32> poison, <3 x i32> <i32 3, i32 poison, i32 1>
; CHECK-NEXT:    ret <3 x i32> [[RESULT]]
;
  %result = shufflevector <4 x i32> %v, <4 x i32> poison, <3 x i32> <i32 3, i32 6, i32 1>
  ret <3 x i32> %result
}

; No fold may fire in the rest.

define <4 x i32> @identity_but_for_poison(<4 x i32> %v) {
; CHECK-LABEL: define <4 x i32> @identity_but_for_poison(
; CHECK-SAME: <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <4 x i32> [[V]], <4 x i32> poison, <4 x i32> <i32 0, i32 poison, i32 2, i32 3>
; CHECK-NEXT:    ret <4 x i32> [[RESULT]]
;
  %result = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 0, i32 poison, i32 2, i32 3>
  ret <4 x i32> %result
}

define <2 x i32> @two_sources(<4 x i32> %u, <4 x i32> %v) {
; CHECK-LABEL: define <2 x i32> @two_sources(
; CHECK-SAME: <4 x i32> [[U:%.*]], <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <4 x i32> [[U]], <4 x i32> [[V]], <2 x i32> <i32 5, i32 0>
; CHECK-NEXT:    ret <2 x i32> [[RESULT]]
;
  %result = shufflevector <4 x i32> %u, <4 x i32> %v, <2 x i32> <i32 5, i32 0>
  ret <2 x i32> %result
}

define <2 x i32> @same_places_in_a_shorter_vector(<4 x i32> %v) {
; CHECK-LABEL: define <2 x i32> @same_places_in_a_shorter_vector(
; CHECK-SAME: <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <4 x i32> [[V]], <4 x i32> poison, <2 x i32> <i32 0, i32 1>
; CHECK-NEXT:    ret <2 x i32> [[RESULT]]
;
  %result = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x i32> %result
}

define <4 x i32> @splat(i32 %a) {
; CHECK-LABEL: define <4 x i32> @splat(
; CHECK-SAME: i32 [[A:%.*]]) {
; CHECK-NEXT:    [[WITH:%.*]] = insertelement <4 x i32> poison, i32 [[A]], i64 0
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <4 x i32> [[WITH]], <4 x i32> poison, <4 x i32> zeroinitializer
; CHECK-NEXT:    ret <4 x i32> [[RESULT]]
;
  %with = insertelement <4 x i32> poison, i32 %a, i64 0
  %result = shufflevector <4 x i32> %with, <4 x i32> poison, <4 x i32> <i32 0, i32 0, i32 0, i32 0>
  ret <4 x i32> %result
}

define <4 x i32> @inner_shuffle_has_two_sources(<4 x i32> %u, <4 x i32> %v) {
; CHECK-LABEL: define <4 x i32> @inner_shuffle_has_two_sources(
; CHECK-SAME: <4 x i32> [[U:%.*]], <4 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[INNER:%.*]] = shufflevector <4 x i32> [[U]], <4 x i32> [[V]], <4 x i32> <i32 1, i32 4, i32 2, i32 7>
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <4 x i32> [[INNER]], <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
; CHECK-NEXT:    ret <4 x i32> [[RESULT]]
;
  %inner = shufflevector <4 x i32> %u, <4 x i32> %v, <4 x i32> <i32 1, i32 4, i32 2, i32 7>
  %result = shufflevector <4 x i32> %inner, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i32> %result
}

define <3 x i32> @undef_lanes_are_not_poison(<2 x i32> %v) {
; CHECK-LABEL: define <3 x i32> @undef_lanes_are_not_poison(
; CHECK-SAME: <2 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[RESULT:%.*]] = shufflevector <2 x i32> [[V]], <2 x i32> undef, <3 x i32> <i32 0, i32 2, i32 3>
; CHECK-NEXT:    ret <3 x i32> [[RESULT]]
;
  %result = shufflevector <2 x i32> %v, <2 x i32> undef, <3 x i32> <i32 0, i32 2, i32 3>
  ret <3 x i32> %result
}
