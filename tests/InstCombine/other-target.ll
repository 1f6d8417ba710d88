; RUN: opt -S -passes=instcombine -mtriple=x86_64-- < %s | FileCheck --check-prefixes=CHECK,LITTLE %s
; RUN: opt -S -passes=instcombine -mtriple=powerpc64-- < %s | FileCheck --check-prefixes=CHECK,BIG %s

; On another target the AMDGPU intrinsics stay, and byte order picks the part of a scalar.

define float @buffer_load(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define float @buffer_load(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[DATA]], i64 0
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %lane = extractelement <4 x float> %data, i32 0
  ret float %lane
}

define float @image_sample(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define float @image_sample(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[DATA]], i64 0
; CHECK-NEXT:    ret float [[LANE]]
;
  %data = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x float> %data, i32 0
  ret float %lane
}

define <4 x float> @zero_lod(half %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @zero_lod(
; CHECK-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.l.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float 0.000000e+00, <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.1d(i32 15, float %s32, float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define half @truncated_sample(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define half @truncated_sample(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) {
; CHECK-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; CHECK-NEXT:    ret half [[NARROW]]
;
  %texel = call float @llvm.amdgcn.image.sample.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

define i8 @part_of_scalar(i32 %a) {
; LITTLE-LABEL: define i8 @part_of_scalar(
; LITTLE-SAME: i32 [[A:%.*]]) {
; LITTLE-NEXT:    [[TMP1:%.*]] = lshr i32 [[A]], 8
; LITTLE-NEXT:    [[BYTE:%.*]] = trunc i32 [[TMP1]] to i8
; LITTLE-NEXT:    ret i8 [[BYTE]]
;
; BIG-LABEL: define i8 @part_of_scalar(
; BIG-SAME: i32 [[A:%.*]]) {
; BIG-NEXT:    [[TMP1:%.*]] = lshr i32 [[A]], 16
; BIG-NEXT:    [[BYTE:%.*]] = trunc i32 [[TMP1]] to i8
; BIG-NEXT:    ret i8 [[BYTE]]
;
  %with = insertelement <2 x i32> poison, i32 %a, i32 1
  %bytes = bitcast <2 x i32> %with to <8 x i8>
  %byte = extractelement <8 x i8> %bytes, i32 5
  ret i8 %byte
}
