; RUN: opt -S -passes=instcombine -mtriple=amdgcn-amd-amdhsa < %s | FileCheck %s

; Buffer and image loads are narrowed to the lanes that are demanded.

; Plain buffer loads lose their tail, and start at the first demanded lane.

define float @first_lane(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @first_lane(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <4 x float> %data, i32 0
  ret float %lane
}

define float @last_lane(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @last_lane(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 12
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <4 x float> %data, i32 3
  ret float %lane
}

define float @second_of_two(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @second_of_two(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 4
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <2 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <2 x float> %data, i32 1
  ret float %lane
}

define float @last_of_three(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @last_of_three(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 8
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <3 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <3 x float> %data, i32 2
  ret float %lane
}

define <2 x float> @leading_pair(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define <2 x float> @leading_pair(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.raw.buffer.load.v2f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret <2 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x float> %lanes
}

define <2 x float> @middle_pair(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define <2 x float> @middle_pair(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 4
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.raw.buffer.load.v2f32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret <2 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 1, i32 2>
  ret <2 x float> %lanes
}

define <3 x float> @leading_three(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define <3 x float> @leading_three(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <3 x float> @llvm.amdgcn.raw.buffer.load.v3f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret <3 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  ret <3 x float> %lanes
}

define <3 x float> @trailing_three(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define <3 x float> @trailing_three(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 4
; CHECK-NEXT:    [[DATA:%.*]] = call <3 x float> @llvm.amdgcn.raw.buffer.load.v3f32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret <3 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <3 x i32> <i32 1, i32 2, i32 3>
  ret <3 x float> %lanes
}

define <2 x float> @inner_gap_is_loaded(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define <2 x float> @inner_gap_is_loaded(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <3 x float> @llvm.amdgcn.raw.buffer.load.v3f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[LANES:%.*]] = shufflevector <3 x float> [[DATA]], <3 x float> poison, <2 x i32> <i32 0, i32 2>
; CHECK-NEXT:    ret <2 x float> [[LANES]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 0, i32 2>
  ret <2 x float> %lanes
}

define half @half_lanes(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define half @half_lanes(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 6
; CHECK-NEXT:    [[DATA:%.*]] = call half @llvm.amdgcn.raw.buffer.load.f16(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret half [[DATA]]
;
  %data = call <4 x half> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <4 x half> %data, i32 3
  ret half %lane
}

define <2 x i8> @byte_lanes(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define <2 x i8> @byte_lanes(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 1
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x i8> @llvm.amdgcn.raw.buffer.load.v2i8(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret <2 x i8> [[DATA]]
;
  %data = call <4 x i8> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lanes = shufflevector <4 x i8> %data, <4 x i8> poison, <2 x i32> <i32 1, i32 2>
  ret <2 x i8> %lanes
}

define i64 @wide_lanes(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define i64 @wide_lanes(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 8
; CHECK-NEXT:    [[DATA:%.*]] = call i64 @llvm.amdgcn.raw.buffer.load.i64(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret i64 [[DATA]]
;
  %data = call <2 x i64> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <2 x i64> %data, i32 1
  ret i64 %lane
}

define bfloat @bfloat_lanes(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define bfloat @bfloat_lanes(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 4
; CHECK-NEXT:    [[DATA:%.*]] = call bfloat @llvm.amdgcn.raw.buffer.load.bf16(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret bfloat [[DATA]]
;
  %data = call <4 x bfloat> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <4 x bfloat> %data, i32 2
  ret bfloat %lane
}

define ptr addrspace(3) @pointer_lanes(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define ptr addrspace(3) @pointer_lanes(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 4
; CHECK-NEXT:    [[DATA:%.*]] = call ptr addrspace(3) @llvm.amdgcn.raw.buffer.load.p3(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret ptr addrspace(3) [[DATA]]
;
  %data = call <2 x ptr addrspace(3)> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <2 x ptr addrspace(3)> %data, i32 1
  ret ptr addrspace(3) %lane
}

define float @leading_and_inner_gap(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @leading_and_inner_gap(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 4
; CHECK-NEXT:    [[DATA:%.*]] = call <3 x float> @llvm.amdgcn.raw.buffer.load.v3f32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[Y:%.*]] = extractelement <3 x float> [[DATA]], i64 0
; CHECK-NEXT:    [[W:%.*]] = extractelement <3 x float> [[DATA]], i64 2
; CHECK-NEXT:    [[SUM:%.*]] = fadd float [[Y]], [[W]]
; CHECK-NEXT:    ret float [[SUM]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %y = extractelement <4 x float> %data, i32 1
  %w = extractelement <4 x float> %data, i32 3
  %sum = fadd float %y, %w
  ret float %sum
}

define float @constant_offset(<4 x i32> %buffer, i32 %base) {
; CHECK-LABEL: define float @constant_offset(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> [[BUFFER]], i32 24, i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 16, i32 %base, i32 0)
  %lane = extractelement <4 x float> %data, i32 2
  ret float %lane
}

define float @offset_already_a_sum(i32 %offset, <4 x i32> %buffer, i32 %base) {
; CHECK-LABEL: define float @offset_already_a_sum(
; CHECK-SAME: i32 [[OFFSET:%.*]], <4 x i32> [[BUFFER:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 36
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %sum = add i32 %offset, 32
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %sum, i32 %base, i32 0)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define float @cache_policy_stays(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @cache_policy_stays(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 4
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 3)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 3)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define <2 x float> @raw_pointer(ptr addrspace(8) %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define <2 x float> @raw_pointer(
; CHECK-SAME: ptr addrspace(8) [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 8
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.raw.ptr.buffer.load.v2f32(ptr addrspace(8) [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret <2 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 %offset, i32 %base, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  ret <2 x float> %lanes
}

define float @structured(<4 x i32> %buffer, i32 %index, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @structured(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[INDEX:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 4
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.struct.buffer.load.f32(<4 x i32> [[BUFFER]], i32 [[INDEX]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.struct.buffer.load(<4 x i32> %buffer, i32 %index, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define <2 x half> @structured_pointer(ptr addrspace(8) %buffer, i32 %index, i32 %offset, i32 %base) {
; CHECK-LABEL: define <2 x half> @structured_pointer(
; CHECK-SAME: ptr addrspace(8) [[BUFFER:%.*]], i32 [[INDEX:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 2
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x half> @llvm.amdgcn.struct.ptr.buffer.load.v2f16(ptr addrspace(8) [[BUFFER]], i32 [[INDEX]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret <2 x half> [[DATA]]
;
  %data = call <4 x half> @llvm.amdgcn.struct.ptr.buffer.load(ptr addrspace(8) %buffer, i32 %index, i32 %offset, i32 %base, i32 0)
  %lanes = shufflevector <4 x half> %data, <4 x half> poison, <2 x i32> <i32 1, i32 2>
  ret <2 x half> %lanes
}

define <2 x float> @scalar(<4 x i32> %buffer, i32 %offset) {
; CHECK-LABEL: define <2 x float> @scalar(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 8
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.s.buffer.load.v2f32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 0)
; CHECK-NEXT:    ret <2 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.s.buffer.load(<4 x i32> %buffer, i32 %offset, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  ret <2 x float> %lanes
}

define <3 x float> @scalar_leading_three(<4 x i32> %buffer, i32 %offset) {
; CHECK-LABEL: define <3 x float> @scalar_leading_three(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <3 x float> @llvm.amdgcn.s.buffer.load.v3f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 0)
; CHECK-NEXT:    ret <3 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.s.buffer.load(<4 x i32> %buffer, i32 %offset, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  ret <3 x float> %lanes
}

define <2 x i32> @scalar_sixteen_lanes(<4 x i32> %buffer, i32 %offset) {
; CHECK-LABEL: define <2 x i32> @scalar_sixteen_lanes(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 32
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x i32> @llvm.amdgcn.s.buffer.load.v2i32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 0)
; CHECK-NEXT:    ret <2 x i32> [[DATA]]
;
  %data = call <16 x i32> @llvm.amdgcn.s.buffer.load(<4 x i32> %buffer, i32 %offset, i32 0)
  %lanes = shufflevector <16 x i32> %data, <16 x i32> poison, <2 x i32> <i32 8, i32 9>
  ret <2 x i32> %lanes
}

define float @metadata_stays(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @metadata_stays(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0), !fpmath [[META0:![0-9]+]]
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <2 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0), !fpmath !0
  %lane = extractelement <2 x float> %data, i32 0
  ret float %lane
}

define float @union_of_extracts(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @union_of_extracts(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 4
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.raw.buffer.load.v2f32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[Y:%.*]] = extractelement <2 x float> [[DATA]], i64 0
; CHECK-NEXT:    [[Z:%.*]] = extractelement <2 x float> [[DATA]], i64 1
; CHECK-NEXT:    [[SUM:%.*]] = fadd float [[Y]], [[Z]]
; CHECK-NEXT:    ret float [[SUM]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %y = extractelement <4 x float> %data, i32 1
  %z = extractelement <4 x float> %data, i32 2
  %sum = fadd float %y, %z
  ret float %sum
}

define <2 x float> @union_of_extract_and_shuffle(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out) {
; CHECK-LABEL: define <2 x float> @union_of_extract_and_shuffle(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <3 x float> @llvm.amdgcn.raw.buffer.load.v3f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[Z:%.*]] = extractelement <3 x float> [[DATA]], i64 2
; CHECK-NEXT:    store float [[Z]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[XY:%.*]] = shufflevector <3 x float> [[DATA]], <3 x float> poison, <2 x i32> <i32 0, i32 1>
; CHECK-NEXT:    ret <2 x float> [[XY]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %z = extractelement <4 x float> %data, i32 2
  store float %z, ptr %out
  %xy = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x float> %xy
}

define float @union_across_blocks(<4 x i32> %buffer, i32 %offset, i32 %base, i1 %condition) {
; CHECK-LABEL: define float @union_across_blocks(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], i1 [[CONDITION:%.*]]) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.raw.buffer.load.v2f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    br i1 [[CONDITION]], label [[LEFT:%.*]], label [[RIGHT:%.*]]
; CHECK:       left:
; CHECK-NEXT:    [[X:%.*]] = extractelement <2 x float> [[DATA]], i64 0
; CHECK-NEXT:    ret float [[X]]
; CHECK:       right:
; CHECK-NEXT:    [[Y:%.*]] = extractelement <2 x float> [[DATA]], i64 1
; CHECK-NEXT:    ret float [[Y]]
;
entry:
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  br i1 %condition, label %left, label %right

left:
  %x = extractelement <4 x float> %data, i32 0
  ret float %x

right:
  %y = extractelement <4 x float> %data, i32 1
  ret float %y
}

define float @through_bitcast(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @through_bitcast(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[OFFSET]], 4
; CHECK-NEXT:    [[DATA:%.*]] = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> [[BUFFER]], i32 [[TMP1]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[Y:%.*]] = bitcast i32 [[DATA]] to float
; CHECK-NEXT:    ret float [[Y]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %floats = bitcast <4 x i32> %data to <4 x float>
  %y = extractelement <4 x float> %floats, i32 1
  ret float %y
}

define double @through_bitcast_to_wider_lanes(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define double @through_bitcast_to_wider_lanes(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.raw.buffer.load.v2f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[TMP1:%.*]] = shufflevector <2 x float> [[DATA]], <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; CHECK-NEXT:    [[DOUBLES:%.*]] = bitcast <4 x float> [[TMP1]] to <2 x double>
; CHECK-NEXT:    [[LOW:%.*]] = extractelement <2 x double> [[DOUBLES]], i64 0
; CHECK-NEXT:    ret double [[LOW]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %doubles = bitcast <4 x float> %data to <2 x double>
  %low = extractelement <2 x double> %doubles, i32 0
  ret double %low
}

define i16 @through_bitcast_to_narrower_lanes(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define i16 @through_bitcast_to_narrower_lanes(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[TMP1:%.*]] = bitcast float [[DATA]] to i32
; CHECK-NEXT:    [[LOW:%.*]] = trunc i32 [[TMP1]] to i16
; CHECK-NEXT:    ret i16 [[LOW]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %shorts = bitcast <4 x float> %data to <8 x i16>
  %low = extractelement <8 x i16> %shorts, i32 0
  ret i16 %low
}

define float @through_arithmetic(<4 x i32> %buffer, i32 %offset, i32 %base, <4 x float> %scale) {
; CHECK-LABEL: define float @through_arithmetic(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], <4 x float> [[SCALE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[TMP1:%.*]] = extractelement <4 x float> [[SCALE]], i64 0
; CHECK-NEXT:    [[X:%.*]] = fmul float [[DATA]], [[TMP1]]
; CHECK-NEXT:    ret float [[X]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %scaled = fmul <4 x float> %data, %scale
  %x = extractelement <4 x float> %scaled, i32 0
  ret float %x
}

define <4 x float> @through_insert(<4 x i32> %buffer, i32 %offset, i32 %base, float %alpha) {
; CHECK-LABEL: define <4 x float> @through_insert(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], float [[ALPHA:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <3 x float> @llvm.amdgcn.raw.buffer.load.v3f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[TMP1:%.*]] = shufflevector <3 x float> [[DATA]], <3 x float> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
; CHECK-NEXT:    [[OPAQUE:%.*]] = insertelement <4 x float> [[TMP1]], float [[ALPHA]], i64 3
; CHECK-NEXT:    ret <4 x float> [[OPAQUE]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %opaque = insertelement <4 x float> %data, float %alpha, i32 3
  ret <4 x float> %opaque
}

define <2 x float> @lanes_regathered(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define <2 x float> @lanes_regathered(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.raw.buffer.load.v2f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret <2 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x float> %data, i32 0
  %y = extractelement <4 x float> %data, i32 1
  %first = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %first, float %y, i32 1
  ret <2 x float> %both
}

define void @unused_buffer_load(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define void @unused_buffer_load(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    ret void
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  ret void
}

; A format decides where each lane lies, so these only lose their tail.

define float @format_first_lane(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @format_first_lane(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.raw.buffer.load.format.f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load.format(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <4 x float> %data, i32 0
  ret float %lane
}

define <2 x float> @format_keeps_leading_gap(ptr addrspace(8) %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define <2 x float> @format_keeps_leading_gap(
; CHECK-SAME: ptr addrspace(8) [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <3 x float> @llvm.amdgcn.raw.ptr.buffer.load.format.v3f32(ptr addrspace(8) [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[LANES:%.*]] = shufflevector <3 x float> [[DATA]], <3 x float> poison, <2 x i32> <i32 1, i32 2>
; CHECK-NEXT:    ret <2 x float> [[LANES]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.format(ptr addrspace(8) %buffer, i32 %offset, i32 %base, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 1, i32 2>
  ret <2 x float> %lanes
}

define half @structured_format(<4 x i32> %buffer, i32 %index, i32 %offset, i32 %base) {
; CHECK-LABEL: define half @structured_format(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[INDEX:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x half> @llvm.amdgcn.struct.buffer.load.format.v2f16(<4 x i32> [[BUFFER]], i32 [[INDEX]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <2 x half> [[DATA]], i64 1
; CHECK-NEXT:    ret half [[LANE]]
;
  %data = call <4 x half> @llvm.amdgcn.struct.buffer.load.format(<4 x i32> %buffer, i32 %index, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <4 x half> %data, i32 1
  ret half %lane
}

define <2 x float> @structured_pointer_format(ptr addrspace(8) %buffer, i32 %index, i32 %offset, i32 %base) {
; CHECK-LABEL: define <2 x float> @structured_pointer_format(
; CHECK-SAME: ptr addrspace(8) [[BUFFER:%.*]], i32 [[INDEX:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.struct.ptr.buffer.load.format.v2f32(ptr addrspace(8) [[BUFFER]], i32 [[INDEX]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret <2 x float> [[DATA]]
;
  %data = call <3 x float> @llvm.amdgcn.struct.ptr.buffer.load.format(ptr addrspace(8) %buffer, i32 %index, i32 %offset, i32 %base, i32 0)
  %lanes = shufflevector <3 x float> %data, <3 x float> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x float> %lanes
}

define float @typed(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @typed(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <3 x float> @llvm.amdgcn.raw.tbuffer.load.v3f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 77, i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <3 x float> [[DATA]], i64 2
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.tbuffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 77, i32 0)
  %lane = extractelement <4 x float> %data, i32 2
  ret float %lane
}

define i32 @typed_pointer(ptr addrspace(8) %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define i32 @typed_pointer(
; CHECK-SAME: ptr addrspace(8) [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call i32 @llvm.amdgcn.raw.ptr.tbuffer.load.i32(ptr addrspace(8) [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 77, i32 0)
; CHECK-NEXT:    ret i32 [[DATA]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.ptr.tbuffer.load(ptr addrspace(8) %buffer, i32 %offset, i32 %base, i32 77, i32 0)
  %lane = extractelement <4 x i32> %data, i32 0
  ret i32 %lane
}

define <3 x float> @structured_typed(<4 x i32> %buffer, i32 %index, i32 %offset, i32 %base) {
; CHECK-LABEL: define <3 x float> @structured_typed(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[INDEX:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <3 x float> @llvm.amdgcn.struct.tbuffer.load.v3f32(<4 x i32> [[BUFFER]], i32 [[INDEX]], i32 [[OFFSET]], i32 [[BASE]], i32 77, i32 0)
; CHECK-NEXT:    ret <3 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.struct.tbuffer.load(<4 x i32> %buffer, i32 %index, i32 %offset, i32 %base, i32 77, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  ret <3 x float> %lanes
}

define half @structured_pointer_typed(ptr addrspace(8) %buffer, i32 %index, i32 %offset, i32 %base) {
; CHECK-LABEL: define half @structured_pointer_typed(
; CHECK-SAME: ptr addrspace(8) [[BUFFER:%.*]], i32 [[INDEX:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x half> @llvm.amdgcn.struct.ptr.tbuffer.load.v2f16(ptr addrspace(8) [[BUFFER]], i32 [[INDEX]], i32 [[OFFSET]], i32 [[BASE]], i32 77, i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <2 x half> [[DATA]], i64 1
; CHECK-NEXT:    ret half [[LANE]]
;
  %data = call <4 x half> @llvm.amdgcn.struct.ptr.tbuffer.load(ptr addrspace(8) %buffer, i32 %index, i32 %offset, i32 %base, i32 77, i32 0)
  %lane = extractelement <4 x half> %data, i32 1
  ret half %lane
}

; These buffer loads must stay as they are.

define <2 x float> @both_ends_demanded(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define <2 x float> @both_ends_demanded(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[LANES:%.*]] = shufflevector <4 x float> [[DATA]], <4 x float> poison, <2 x i32> <i32 0, i32 3>
; CHECK-NEXT:    ret <2 x float> [[LANES]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 0, i32 3>
  ret <2 x float> %lanes
}

define float @format_last_lane(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @format_last_lane(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.raw.buffer.load.format.v4f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[DATA]], i64 3
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load.format(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <4 x float> %data, i32 3
  ret float %lane
}

define <3 x float> @scalar_trailing_three(<4 x i32> %buffer, i32 %offset) {
; CHECK-LABEL: define <3 x float> @scalar_trailing_three(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.s.buffer.load.v4f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 0)
; CHECK-NEXT:    [[LANES:%.*]] = shufflevector <4 x float> [[DATA]], <4 x float> poison, <3 x i32> <i32 1, i32 2, i32 3>
; CHECK-NEXT:    ret <3 x float> [[LANES]]
;
  %data = call <4 x float> @llvm.amdgcn.s.buffer.load(<4 x i32> %buffer, i32 %offset, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <3 x i32> <i32 1, i32 2, i32 3>
  ret <3 x float> %lanes
}

define float @atomic_load(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @atomic_load(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.raw.atomic.buffer.load.v4f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[DATA]], i64 0
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.atomic.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <4 x float> %data, i32 0
  ret float %lane
}

define <1 x float> @single_lane_vector(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define <1 x float> @single_lane_vector(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <1 x float> @llvm.amdgcn.raw.buffer.load.v1f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    ret <1 x float> [[DATA]]
;
  %data = call <1 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  ret <1 x float> %data
}

define float @variable_lane(<4 x i32> %buffer, i32 %offset, i32 %base, i32 %n) {
; CHECK-LABEL: define float @variable_lane(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], i32 [[N:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[DATA]], i32 [[N]]
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <4 x float> %data, i32 %n
  ret float %lane
}

define float @whole_vector_also_stored(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out) {
; CHECK-LABEL: define float @whole_vector_also_stored(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    store <4 x float> [[DATA]], ptr [[OUT]], align 16
; CHECK-NEXT:    [[X:%.*]] = extractelement <4 x float> [[DATA]], i64 0
; CHECK-NEXT:    ret float [[X]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  store <4 x float> %data, ptr %out
  %x = extractelement <4 x float> %data, i32 0
  ret float %x
}

define float @format_with_status(<4 x i32> %buffer, i32 %index, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @format_with_status(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[INDEX:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[PAIR:%.*]] = call { <4 x float>, i32 } @llvm.amdgcn.struct.buffer.load.format.sl_v4f32i32s(<4 x i32> [[BUFFER]], i32 [[INDEX]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[DATA:%.*]] = extractvalue { <4 x float>, i32 } [[PAIR]], 0
; CHECK-NEXT:    [[X:%.*]] = extractelement <4 x float> [[DATA]], i64 0
; CHECK-NEXT:    ret float [[X]]
;
  %pair = call { <4 x float>, i32 } @llvm.amdgcn.struct.buffer.load.format(<4 x i32> %buffer, i32 %index, i32 %offset, i32 %base, i32 0)
  %data = extractvalue { <4 x float>, i32 } %pair, 0
  %x = extractelement <4 x float> %data, i32 0
  ret float %x
}

define void @load_into_lds(<4 x i32> %buffer, ptr addrspace(3) %lds, i32 %offset) {
; CHECK-LABEL: define void @load_into_lds(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], ptr addrspace(3) [[LDS:%.*]], i32 [[OFFSET:%.*]]) {
; CHECK-NEXT:    call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> [[BUFFER]], ptr addrspace(3) [[LDS]], i32 4, i32 [[OFFSET]], i32 0, i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %lds, i32 4, i32 %offset, i32 0, i32 0, i32 0)
  ret void
}

; Image reads lose channels from their dmask.

define float @image_red(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define float @image_red(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 0
  ret float %lane
}

define float @image_alpha(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define float @image_alpha(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 8, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 3
  ret float %lane
}

define <2 x float> @image_green_and_alpha(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <2 x float> @image_green_and_alpha(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32.v8i32.v4i32(i32 10, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <2 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 1, i32 3>
  ret <2 x float> %lanes
}

define <3 x float> @image_leading_three(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <3 x float> @image_leading_three(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <3 x float> @llvm.amdgcn.image.sample.2d.v3f32.f32.v8i32.v4i32(i32 7, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <3 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  ret <3 x float> %lanes
}

define float @image_sparse_dmask(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define float @image_sparse_dmask(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 8, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 10, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define <2 x float> @image_sparse_dmask_pair(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <2 x float> @image_sparse_dmask_pair(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32.v8i32.v4i32(i32 12, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <2 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 13, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 1, i32 2>
  ret <2 x float> %lanes
}

define half @image_halves(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define half @image_halves(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call half @llvm.amdgcn.image.sample.2d.f16.f32.v8i32.v4i32(i32 4, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret half [[DATA]]
;
  %data = call <4 x half> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x half> %data, i32 2
  ret half %lane
}

define <4 x half> @image_halves_padded(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x half> @image_halves_padded(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x half> @llvm.amdgcn.image.sample.2d.v2f16.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[LANES:%.*]] = shufflevector <2 x half> [[DATA]], <2 x half> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; CHECK-NEXT:    ret <4 x half> [[LANES]]
;
  %data = call <4 x half> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lanes = shufflevector <4 x half> %data, <4 x half> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  ret <4 x half> %lanes
}

define <4 x half> @image_half_padded(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x half> @image_half_padded(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call half @llvm.amdgcn.image.sample.2d.f16.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[LANES:%.*]] = insertelement <4 x half> poison, half [[DATA]], i64 0
; CHECK-NEXT:    ret <4 x half> [[LANES]]
;
  %data = call <4 x half> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lanes = shufflevector <4 x half> %data, <4 x half> poison, <4 x i32> <i32 0, i32 4, i32 5, i32 6>
  ret <4 x half> %lanes
}

define float @image_lane_past_dmask(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define float @image_lane_past_dmask(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    ret float poison
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 3, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 2
  ret float %lane
}

define <2 x float> @image_one_channel_of_pair(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <2 x float> @image_one_channel_of_pair(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 4, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[LANES:%.*]] = insertelement <2 x float> poison, float [[DATA]], i64 0
; CHECK-NEXT:    ret <2 x float> [[LANES]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 4, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x float> %lanes
}

define <3 x float> @image_two_channels_of_three(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <3 x float> @image_two_channels_of_three(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32.v8i32.v4i32(i32 9, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[LANES:%.*]] = shufflevector <2 x float> [[DATA]], <2 x float> poison, <3 x i32> <i32 0, i32 1, i32 poison>
; CHECK-NEXT:    ret <3 x float> [[LANES]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 9, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  ret <3 x float> %lanes
}

define <4 x float> @image_dmask_narrower_than_result(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @image_dmask_narrower_than_result(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[TMP1:%.*]] = shufflevector <2 x float> [[DATA]], <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; CHECK-NEXT:    ret <4 x float> [[TMP1]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 3, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %data
}

define <2 x float> @image_dmask_wider_than_result(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <2 x float> @image_dmask_wider_than_result(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32.v8i32.v4i32(i32 6, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <2 x float> [[DATA]]
;
  %data = call <2 x float> @llvm.amdgcn.image.sample.2d(i32 14, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <2 x float> %data
}

define float @image_every_kind_of_operand(i32 %offset, float %depth, float %dsdx, float %dsdy, float %s, float %clamp, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define float @image_every_kind_of_operand(
; CHECK-SAME: i32 [[OFFSET:%.*]], float [[DEPTH:%.*]], float [[DSDX:%.*]], float [[DSDY:%.*]], float [[S:%.*]], float [[CLAMP:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.image.sample.c.d.cl.o.1d.f32.f32.f32.v8i32.v4i32(i32 2, i32 [[OFFSET]], float [[DEPTH]], float [[DSDX]], float [[DSDY]], float [[S]], float [[CLAMP]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.c.d.cl.o.1d(i32 15, i32 %offset, float %depth, float %dsdx, float %dsdy, float %s, float %clamp, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define float @image_getlod(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define float @image_getlod(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.image.getlod.2d.f32.f32.v8i32.v4i32(i32 2, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.image.getlod.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define float @image_load(i32 %x, i32 %y, i32 %fragment, <8 x i32> %image) {
; CHECK-LABEL: define float @image_load(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[FRAGMENT:%.*]], <8 x i32> [[IMAGE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.image.load.2dmsaa.f32.i32.v8i32(i32 2, i32 [[X]], i32 [[Y]], i32 [[FRAGMENT]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.image.load.2dmsaa(i32 15, i32 %x, i32 %y, i32 %fragment, <8 x i32> %image, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define i32 @image_load_integers(i32 %x, i32 %level, <8 x i32> %image) {
; CHECK-LABEL: define i32 @image_load_integers(
; CHECK-SAME: i32 [[X:%.*]], i32 [[LEVEL:%.*]], <8 x i32> [[IMAGE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call i32 @llvm.amdgcn.image.load.mip.1d.i32.i32.v8i32(i32 4, i32 [[X]], i32 [[LEVEL]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret i32 [[DATA]]
;
  %data = call <4 x i32> @llvm.amdgcn.image.load.mip.1d(i32 15, i32 %x, i32 %level, <8 x i32> %image, i32 0, i32 0)
  %lane = extractelement <4 x i32> %data, i32 2
  ret i32 %lane
}

define <2 x float> @image_getresinfo(i32 %level, <8 x i32> %image) {
; CHECK-LABEL: define <2 x float> @image_getresinfo(
; CHECK-SAME: i32 [[LEVEL:%.*]], <8 x i32> [[IMAGE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x float> @llvm.amdgcn.image.getresinfo.2d.v2f32.i32.v8i32(i32 3, i32 [[LEVEL]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret <2 x float> [[DATA]]
;
  %data = call <4 x float> @llvm.amdgcn.image.getresinfo.2d(i32 15, i32 %level, <8 x i32> %image, i32 0, i32 0)
  %lanes = shufflevector <4 x float> %data, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x float> %lanes
}

define float @image_flags_go(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define float @image_flags_go(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret float [[DATA]]
;
  %data = call nnan <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 0
  ret float %lane
}

define void @unused_image_read(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define void @unused_image_read(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    ret void
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret void
}

; These image calls must stay as they are.

define float @image_dmask_zero(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define float @image_dmask_zero(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 0, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[DATA]], i64 0
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 0, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 0
  ret float %lane
}

define float @image_gather(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define float @image_gather(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[DATA]], i64 0
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.image.gather4.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 0
  ret float %lane
}

define float @image_msaa_load(i32 %x, i32 %y, i32 %fragment, <8 x i32> %image) {
; CHECK-LABEL: define float @image_msaa_load(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[FRAGMENT:%.*]], <8 x i32> [[IMAGE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.image.msaa.load.2dmsaa.v4f32.i32.v8i32(i32 1, i32 [[X]], i32 [[Y]], i32 [[FRAGMENT]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[DATA]], i64 1
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.image.msaa.load.2dmsaa(i32 1, i32 %x, i32 %y, i32 %fragment, <8 x i32> %image, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 1
  ret float %lane
}

define float @image_with_tfe(i32 %x, <8 x i32> %image) {
; CHECK-LABEL: define float @image_with_tfe(
; CHECK-SAME: i32 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) {
; CHECK-NEXT:    [[PAIR:%.*]] = call { <4 x float>, i32 } @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32.v8i32(i32 15, i32 [[X]], <8 x i32> [[IMAGE]], i32 1, i32 0)
; CHECK-NEXT:    [[DATA:%.*]] = extractvalue { <4 x float>, i32 } [[PAIR]], 0
; CHECK-NEXT:    [[R:%.*]] = extractelement <4 x float> [[DATA]], i64 0
; CHECK-NEXT:    ret float [[R]]
;
  %pair = call { <4 x float>, i32 } @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 1, i32 0)
  %data = extractvalue { <4 x float>, i32 } %pair, 0
  %r = extractelement <4 x float> %data, i32 0
  ret float %r
}

define float @image_with_lwe(i32 %x, <8 x i32> %image) {
; CHECK-LABEL: define float @image_with_lwe(
; CHECK-SAME: i32 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) {
; CHECK-NEXT:    [[PAIR:%.*]] = call { <4 x float>, i32 } @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32.v8i32(i32 15, i32 [[X]], <8 x i32> [[IMAGE]], i32 2, i32 0)
; CHECK-NEXT:    [[DATA:%.*]] = extractvalue { <4 x float>, i32 } [[PAIR]], 0
; CHECK-NEXT:    [[R:%.*]] = extractelement <4 x float> [[DATA]], i64 0
; CHECK-NEXT:    ret float [[R]]
;
  %pair = call { <4 x float>, i32 } @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 2, i32 0)
  %data = extractvalue { <4 x float>, i32 } %pair, 0
  %r = extractelement <4 x float> %data, i32 0
  ret float %r
}

define void @unused_image_atomic(i32 %x, <8 x i32> %image) {
; CHECK-LABEL: define void @unused_image_atomic(
; CHECK-SAME: i32 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) {
; CHECK-NEXT:    [[OLD:%.*]] = call i32 @llvm.amdgcn.image.atomic.add.1d.i32.i32.v8i32(i32 1, i32 [[X]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  %old = call i32 @llvm.amdgcn.image.atomic.add.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @image_sample_without_result(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define void @image_sample_without_result(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    call void @llvm.amdgcn.image.sample.2d.nortn.f32.v8i32.v4i32(i32 15, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  call void @llvm.amdgcn.image.sample.2d.nortn(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret void
}

!0 = !{float 1.5}
