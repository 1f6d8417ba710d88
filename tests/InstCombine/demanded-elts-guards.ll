; RUN: opt -S -passes=instcombine -mtriple=amdgcn-amd-amdhsa < %s | FileCheck %s
; REQUIRES: harness-backend
; LLVM narrows these regardless.

; Loads that may be narrowed only in part, or not at all.

define float @volatile_buffer_load(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @volatile_buffer_load(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 -2147483648)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[DATA]], i64 1
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 -2147483648)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define void @unused_volatile_load(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define void @unused_volatile_load(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 -2147483648)
; CHECK-NEXT:    ret void
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 -2147483648)
  ret void
}

define float @volatile_image_load(i32 %x, <8 x i32> %image) {
; CHECK-LABEL: define float @volatile_image_load(
; CHECK-SAME: i32 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32.v8i32(i32 15, i32 [[X]], <8 x i32> [[IMAGE]], i32 0, i32 -2147483648)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[DATA]], i64 1
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 -2147483648)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define float @swizzled_keeps_its_offset(<4 x i32> %buffer, i32 %index, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @swizzled_keeps_its_offset(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[INDEX:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.struct.buffer.load.v2f32(<4 x i32> [[BUFFER]], i32 [[INDEX]], i32 [[OFFSET]], i32 [[BASE]], i32 8)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <2 x float> [[DATA]], i64 1
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.struct.buffer.load(<4 x i32> %buffer, i32 %index, i32 %offset, i32 %base, i32 8)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define i4 @lanes_smaller_than_a_byte(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define i4 @lanes_smaller_than_a_byte(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <8 x i4> @llvm.amdgcn.raw.buffer.load.v8i4(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <8 x i4> [[DATA]], i64 3
; CHECK-NEXT:    ret i4 [[LANE]]
;
  %data = call <8 x i4> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <8 x i4> %data, i32 3
  ret i4 %lane
}

define float @status_requested_without_a_struct(i32 %x, <8 x i32> %image) {
; CHECK-LABEL: define float @status_requested_without_a_struct(
; CHECK-SAME: i32 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32.v8i32(i32 15, i32 [[X]], <8 x i32> [[IMAGE]], i32 1, i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[DATA]], i64 1
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 1, i32 0)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define i64 @image_lanes_of_two_channels(i32 %x, <8 x i32> %image) {
; CHECK-LABEL: define i64 @image_lanes_of_two_channels(
; CHECK-SAME: i32 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x i64> @llvm.amdgcn.image.load.1d.v2i64.i32.v8i32(i32 15, i32 [[X]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <2 x i64> [[DATA]], i64 1
; CHECK-NEXT:    ret i64 [[LANE]]
;
  %data = call <2 x i64> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %lane = extractelement <2 x i64> %data, i32 1
  ret i64 %lane
}

define <4 x float> @musttail_call(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @musttail_call(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = musttail call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[DATA]]
;
  %data = musttail call <4 x float> @llvm.amdgcn.image.sample.2d(i32 3, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %data
}
