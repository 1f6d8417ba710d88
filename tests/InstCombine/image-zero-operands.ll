; RUN: opt -S -passes=instcombine -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 < %s | FileCheck %s

; A zero lod, mip level, bias or offset selects the intrinsic that has no such operand.

define <4 x float> @lod_zero(float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @lod_zero(
; CHECK-SAME: float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.lz.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.1d(i32 15, float %s, float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @lod_negative_zero(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @lod_negative_zero(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.lz.2d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.2d(i32 15, float %s, float %t, float -0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @lod_negative(i32 %offset, float %depth, float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @lod_negative(
; CHECK-SAME: i32 [[OFFSET:%.*]], float [[DEPTH:%.*]], float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.lz.o.1d.v4f32.f32.v8i32.v4i32(i32 15, i32 [[OFFSET]], float [[DEPTH]], float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.c.l.o.1d(i32 15, i32 %offset, float %depth, float %s, float -0.5, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @lod_half(half %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @lod_half(
; CHECK-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.lz.1d.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.1d(i32 15, half %s, half 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @lod_of_gather(float %depth, float %s, float %t, float %slice, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @lod_of_gather(
; CHECK-SAME: float [[DEPTH:%.*]], float [[S:%.*]], float [[T:%.*]], float [[SLICE:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.gather4.c.lz.2darray.v4f32.f32.v8i32.v4i32(i32 1, float [[DEPTH]], float [[S]], float [[T]], float [[SLICE]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.gather4.c.l.2darray(i32 1, float %depth, float %s, float %t, float %slice, float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @mip_of_load(i32 %x, i32 %y, i32 %z, <8 x i32> %image) {
; CHECK-LABEL: define <4 x float> @mip_of_load(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[Z:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.3d.v4f32.i32.v8i32(i32 15, i32 [[X]], i32 [[Y]], i32 [[Z]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.load.mip.3d(i32 15, i32 %x, i32 %y, i32 %z, i32 0, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define void @mip_of_store(<4 x float> %value, i32 %x, i32 %slice, <8 x i32> %image) {
; CHECK-LABEL: define void @mip_of_store(
; CHECK-SAME: <4 x float> [[VALUE:%.*]], i32 [[X:%.*]], i32 [[SLICE:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    call void @llvm.amdgcn.image.store.1darray.v4f32.i32.v8i32(<4 x float> [[VALUE]], i32 15, i32 [[X]], i32 [[SLICE]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  call void @llvm.amdgcn.image.store.mip.1darray(<4 x float> %value, i32 15, i32 %x, i32 %slice, i32 0, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define <4 x float> @mip_then_a16(i16 %x, <8 x i32> %image) {
; CHECK-LABEL: define <4 x float> @mip_then_a16(
; CHECK-SAME: i16 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i16.v8i32(i32 15, i16 [[X]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %x32 = zext i16 %x to i32
  %texel = call <4 x float> @llvm.amdgcn.image.load.mip.1d(i32 15, i32 %x32, i32 0, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @bias_zero(float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @bias_zero(
; CHECK-SAME: float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.b.1d(i32 15, float 0.0, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @bias_negative_zero(i32 %offset, float %depth, float %s, float %clamp, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @bias_negative_zero(
; CHECK-SAME: i32 [[OFFSET:%.*]], float [[DEPTH:%.*]], float [[S:%.*]], float [[CLAMP:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.cl.o.1d.v4f32.f32.v8i32.v4i32(i32 15, i32 [[OFFSET]], float [[DEPTH]], float [[S]], float [[CLAMP]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.c.b.cl.o.1d(i32 15, i32 %offset, float -0.0, float %depth, float %s, float %clamp, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @bias_half(half %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @bias_half(
; CHECK-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.b.1d(i32 15, half 0.0, half %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @bias_of_gather(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @bias_of_gather(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.gather4.b.2d(i32 1, float 0.0, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @offset_zero(float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @offset_zero(
; CHECK-SAME: float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.o.1d(i32 15, i32 0, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @offset_with_gradients(float %depth, float %dsdx, float %dsdy, float %s, float %clamp, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @offset_with_gradients(
; CHECK-SAME: float [[DEPTH:%.*]], float [[DSDX:%.*]], float [[DSDY:%.*]], float [[S:%.*]], float [[CLAMP:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.cd.cl.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[DEPTH]], float [[DSDX]], float [[DSDY]], float [[S]], float [[CLAMP]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.c.cd.cl.o.1d(i32 15, i32 0, float %depth, float %dsdx, float %dsdy, float %s, float %clamp, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @offset_with_bias(float %bias, float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @offset_with_bias(
; CHECK-SAME: float [[BIAS:%.*]], float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.b.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[BIAS]], float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.b.o.1d(i32 15, i32 0, float %bias, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @offset_and_lod(float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @offset_and_lod(
; CHECK-SAME: float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.lz.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.o.1d(i32 15, i32 0, float %s, float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @offset_of_gather(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @offset_of_gather(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.gather4.lz.2d.v4f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.gather4.lz.o.2d(i32 1, i32 0, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @flags_and_metadata_stay(float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @flags_and_metadata_stay(
; CHECK-SAME: float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call fast <4 x float> @llvm.amdgcn.image.sample.lz.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0), !note [[META0:![0-9]+]]
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call fast <4 x float> @llvm.amdgcn.image.sample.l.1d(i32 15, float %s, float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0), !note !0
  ret <4 x float> %texel
}

; No fold may fire in the rest.

define <4 x float> @lod_positive(float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @lod_positive(
; CHECK-SAME: float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.l.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], float 2.500000e-01, <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.1d(i32 15, float %s, float 0.25, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @lod_nan(float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @lod_nan(
; CHECK-SAME: float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.l.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], float 0x7FF8000000000000, <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.1d(i32 15, float %s, float 0x7FF8000000000000, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @lod_variable(float %lod, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @lod_variable(
; CHECK-SAME: float [[LOD:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.l.1d.v4f32.f32.v8i32.v4i32(i32 15, float 0.000000e+00, float [[LOD]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.1d(i32 15, float 0.0, float %lod, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @clamp_zero(float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @clamp_zero(
; CHECK-SAME: float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.cl.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], float 0.000000e+00, <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.cl.1d(i32 15, float %s, float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @mip_one(i32 %x, <8 x i32> %image) {
; CHECK-LABEL: define <4 x float> @mip_one(
; CHECK-SAME: i32 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.mip.1d.v4f32.i32.v8i32(i32 15, i32 [[X]], i32 1, <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.load.mip.1d(i32 15, i32 %x, i32 1, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @fragment_zero(i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define <4 x float> @fragment_zero(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.2dmsaa.v4f32.i32.v8i32(i32 15, i32 [[X]], i32 [[Y]], i32 0, <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.load.2dmsaa(i32 15, i32 %x, i32 %y, i32 0, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @bias_positive(float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @bias_positive(
; CHECK-SAME: float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.b.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float 5.000000e-01, float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.b.1d(i32 15, float 0.5, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @bias_negative(float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @bias_negative(
; CHECK-SAME: float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.b.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float -5.000000e-01, float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.b.1d(i32 15, float -0.5, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @depth_zero(float %bias, float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @depth_zero(
; CHECK-SAME: float [[BIAS:%.*]], float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.b.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[BIAS]], float 0.000000e+00, float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.c.b.1d(i32 15, float %bias, float 0.0, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @offset_one(float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @offset_one(
; CHECK-SAME: float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.o.1d.v4f32.f32.v8i32.v4i32(i32 15, i32 1, float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.o.1d(i32 15, i32 1, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

!0 = !{!"kept"}
