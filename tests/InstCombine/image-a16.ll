; RUN: opt -S -passes=instcombine -mtriple=amdgcn-amd-amdhsa -mcpu=fiji < %s | FileCheck --check-prefixes=CHECK,PREGFX10,GFX8 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck --check-prefixes=CHECK,GFX9PLUS,PREGFX10 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 < %s | FileCheck --check-prefixes=CHECK,GFX9PLUS,GFX10PLUS %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 < %s | FileCheck --check-prefixes=CHECK,GFX9PLUS,GFX10PLUS %s

; Image addresses (A16, from gfx9 on) and gradients (G16, from gfx10 on) in 16 bits.

define <4 x float> @one_coordinate(half %s, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @one_coordinate(
; GFX9PLUS-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0:[0-9]+]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @one_coordinate(
; GFX8-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0:[0-9]+]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.1d(i32 15, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @three_coordinates(half %s, half %t, half %r, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @three_coordinates(
; GFX9PLUS-SAME: half [[S:%.*]], half [[T:%.*]], half [[R:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.3d.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], half [[T]], half [[R]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @three_coordinates(
; GFX8-SAME: half [[S:%.*]], half [[T:%.*]], half [[R:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[T32:%.*]] = fpext half [[T]] to float
; GFX8-NEXT:    [[R32:%.*]] = fpext half [[R]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.3d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float [[T32]], float [[R32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %t32 = fpext half %t to float
  %r32 = fpext half %r to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.3d(i32 15, float %s32, float %t32, float %r32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @cube_face(half %s, half %t, half %face, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @cube_face(
; GFX9PLUS-SAME: half [[S:%.*]], half [[T:%.*]], half [[FACE:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.cube.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], half [[T]], half [[FACE]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @cube_face(
; GFX8-SAME: half [[S:%.*]], half [[T:%.*]], half [[FACE:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[T32:%.*]] = fpext half [[T]] to float
; GFX8-NEXT:    [[FACE32:%.*]] = fpext half [[FACE]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.cube.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float [[T32]], float [[FACE32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %t32 = fpext half %t to float
  %face32 = fpext half %face to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.cube(i32 15, float %s32, float %t32, float %face32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @array_slice(half %s, half %t, half %slice, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @array_slice(
; GFX9PLUS-SAME: half [[S:%.*]], half [[T:%.*]], half [[SLICE:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.2darray.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], half [[T]], half [[SLICE]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @array_slice(
; GFX8-SAME: half [[S:%.*]], half [[T:%.*]], half [[SLICE:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[T32:%.*]] = fpext half [[T]] to float
; GFX8-NEXT:    [[SLICE32:%.*]] = fpext half [[SLICE]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.2darray.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float [[T32]], float [[SLICE32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %t32 = fpext half %t to float
  %slice32 = fpext half %slice to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2darray(i32 15, float %s32, float %t32, float %slice32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @clamp(half %s, half %clamp, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @clamp(
; GFX9PLUS-SAME: half [[S:%.*]], half [[CLAMP:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.cl.1d.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], half [[CLAMP]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @clamp(
; GFX8-SAME: half [[S:%.*]], half [[CLAMP:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[CLAMP32:%.*]] = fpext half [[CLAMP]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.cl.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float [[CLAMP32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %clamp32 = fpext half %clamp to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.cl.1d(i32 15, float %s32, float %clamp32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @lod(half %s, half %lod, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @lod(
; GFX9PLUS-SAME: half [[S:%.*]], half [[LOD:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.l.1d.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], half [[LOD]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @lod(
; GFX8-SAME: half [[S:%.*]], half [[LOD:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[LOD32:%.*]] = fpext half [[LOD]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.l.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float [[LOD32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %lod32 = fpext half %lod to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.1d(i32 15, float %s32, float %lod32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @level_zero(half %s, half %t, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @level_zero(
; GFX9PLUS-SAME: half [[S:%.*]], half [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.lz.2d.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], half [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @level_zero(
; GFX8-SAME: half [[S:%.*]], half [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[T32:%.*]] = fpext half [[T]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.lz.2d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float [[T32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %t32 = fpext half %t to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.lz.2d(i32 15, float %s32, float %t32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @depth_stays_wide(half %depth, half %s, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @depth_stays_wide(
; GFX9PLUS-SAME: half [[DEPTH:%.*]], half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[DEPTH32:%.*]] = fpext half [[DEPTH]] to float
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.1d.v4f32.f16.v8i32.v4i32(i32 15, float [[DEPTH32]], half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @depth_stays_wide(
; GFX8-SAME: half [[DEPTH:%.*]], half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[DEPTH32:%.*]] = fpext half [[DEPTH]] to float
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[DEPTH32]], float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %depth32 = fpext half %depth to float
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.c.1d(i32 15, float %depth32, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @offset_stays_wide(half %s, i32 %offset, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @offset_stays_wide(
; GFX9PLUS-SAME: half [[S:%.*]], i32 [[OFFSET:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.o.1d.v4f32.f16.v8i32.v4i32(i32 15, i32 [[OFFSET]], half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @offset_stays_wide(
; GFX8-SAME: half [[S:%.*]], i32 [[OFFSET:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.o.1d.v4f32.f32.v8i32.v4i32(i32 15, i32 [[OFFSET]], float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.o.1d(i32 15, i32 %offset, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @bias(half %bias, half %s, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @bias(
; GFX9PLUS-SAME: half [[BIAS:%.*]], half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.b.1d.v4f32.f16.f16.v8i32.v4i32(i32 15, half [[BIAS]], half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @bias(
; GFX8-SAME: half [[BIAS:%.*]], half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[BIAS32:%.*]] = fpext half [[BIAS]] to float
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.b.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[BIAS32]], float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %bias32 = fpext half %bias to float
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.b.1d(i32 15, float %bias32, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @bias_before_depth(half %bias, half %s, half %clamp, float %depth, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @bias_before_depth(
; GFX9PLUS-SAME: half [[BIAS:%.*]], half [[S:%.*]], half [[CLAMP:%.*]], float [[DEPTH:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.b.cl.1d.v4f32.f16.f16.v8i32.v4i32(i32 15, half [[BIAS]], float [[DEPTH]], half [[S]], half [[CLAMP]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @bias_before_depth(
; GFX8-SAME: half [[BIAS:%.*]], half [[S:%.*]], half [[CLAMP:%.*]], float [[DEPTH:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[BIAS32:%.*]] = fpext half [[BIAS]] to float
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[CLAMP32:%.*]] = fpext half [[CLAMP]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.b.cl.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[BIAS32]], float [[DEPTH]], float [[S32]], float [[CLAMP32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %bias32 = fpext half %bias to float
  %s32 = fpext half %s to float
  %clamp32 = fpext half %clamp to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.c.b.cl.1d(i32 15, float %bias32, float %depth, float %s32, float %clamp32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @gradients_and_coordinates(half %dsdx, half %dtdx, half %dsdy, half %dtdy, half %s, half %t, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @gradients_and_coordinates(
; GFX9PLUS-SAME: half [[DSDX:%.*]], half [[DTDX:%.*]], half [[DSDY:%.*]], half [[DTDY:%.*]], half [[S:%.*]], half [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.2d.v4f32.f16.f16.v8i32.v4i32(i32 15, half [[DSDX]], half [[DTDX]], half [[DSDY]], half [[DTDY]], half [[S]], half [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @gradients_and_coordinates(
; GFX8-SAME: half [[DSDX:%.*]], half [[DTDX:%.*]], half [[DSDY:%.*]], half [[DTDY:%.*]], half [[S:%.*]], half [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[DSDX32:%.*]] = fpext half [[DSDX]] to float
; GFX8-NEXT:    [[DTDX32:%.*]] = fpext half [[DTDX]] to float
; GFX8-NEXT:    [[DSDY32:%.*]] = fpext half [[DSDY]] to float
; GFX8-NEXT:    [[DTDY32:%.*]] = fpext half [[DTDY]] to float
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[T32:%.*]] = fpext half [[T]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.2d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[DSDX32]], float [[DTDX32]], float [[DSDY32]], float [[DTDY32]], float [[S32]], float [[T32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %dsdx32 = fpext half %dsdx to float
  %dtdx32 = fpext half %dtdx to float
  %dsdy32 = fpext half %dsdy to float
  %dtdy32 = fpext half %dtdy to float
  %s32 = fpext half %s to float
  %t32 = fpext half %t to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.d.2d(i32 15, float %dsdx32, float %dtdx32, float %dsdy32, float %dtdy32, float %s32, float %t32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @coarse_gradients_and_clamp(half %dsdx, half %dsdy, half %s, half %clamp, float %depth, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @coarse_gradients_and_clamp(
; GFX9PLUS-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], half [[S:%.*]], half [[CLAMP:%.*]], float [[DEPTH:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.cd.cl.1d.v4f32.f16.f16.v8i32.v4i32(i32 15, float [[DEPTH]], half [[DSDX]], half [[DSDY]], half [[S]], half [[CLAMP]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @coarse_gradients_and_clamp(
; GFX8-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], half [[S:%.*]], half [[CLAMP:%.*]], float [[DEPTH:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[DSDX32:%.*]] = fpext half [[DSDX]] to float
; GFX8-NEXT:    [[DSDY32:%.*]] = fpext half [[DSDY]] to float
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[CLAMP32:%.*]] = fpext half [[CLAMP]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.cd.cl.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[DEPTH]], float [[DSDX32]], float [[DSDY32]], float [[S32]], float [[CLAMP32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %dsdx32 = fpext half %dsdx to float
  %dsdy32 = fpext half %dsdy to float
  %s32 = fpext half %s to float
  %clamp32 = fpext half %clamp to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.c.cd.cl.1d(i32 15, float %depth, float %dsdx32, float %dsdy32, float %s32, float %clamp32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <2 x float> @every_kind_of_operand(half %dsdx, half %dsdy, half %s, half %slice, i32 %offset, float %depth, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <2 x float> @every_kind_of_operand(
; GFX9PLUS-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], half [[S:%.*]], half [[SLICE:%.*]], i32 [[OFFSET:%.*]], float [[DEPTH:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.c.d.o.1darray.v2f32.f16.f16.v8i32.v4i32(i32 5, i32 [[OFFSET]], float [[DEPTH]], half [[DSDX]], half [[DSDY]], half [[S]], half [[SLICE]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <2 x float> [[TEXEL]]
;
; GFX8-LABEL: define <2 x float> @every_kind_of_operand(
; GFX8-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], half [[S:%.*]], half [[SLICE:%.*]], i32 [[OFFSET:%.*]], float [[DEPTH:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[DSDX32:%.*]] = fpext half [[DSDX]] to float
; GFX8-NEXT:    [[DSDY32:%.*]] = fpext half [[DSDY]] to float
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[SLICE32:%.*]] = fpext half [[SLICE]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.c.d.o.1darray.v2f32.f32.f32.v8i32.v4i32(i32 5, i32 [[OFFSET]], float [[DEPTH]], float [[DSDX32]], float [[DSDY32]], float [[S32]], float [[SLICE32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <2 x float> [[TEXEL]]
;
  %dsdx32 = fpext half %dsdx to float
  %dsdy32 = fpext half %dsdy to float
  %s32 = fpext half %s to float
  %slice32 = fpext half %slice to float
  %texel = call <2 x float> @llvm.amdgcn.image.sample.c.d.o.1darray(i32 5, i32 %offset, float %depth, float %dsdx32, float %dsdy32, float %s32, float %slice32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <2 x float> %texel
}

define <4 x float> @exact_float_constant(half %s, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @exact_float_constant(
; GFX9PLUS-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], half 0xH3A00, <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @exact_float_constant(
; GFX8-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float 7.500000e-01, <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s32, float 0.75, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @gather(half %s, half %t, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @gather(
; GFX9PLUS-SAME: half [[S:%.*]], half [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f16.v8i32.v4i32(i32 1, half [[S]], half [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @gather(
; GFX8-SAME: half [[S:%.*]], half [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[T32:%.*]] = fpext half [[T]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32.v8i32.v4i32(i32 1, float [[S32]], float [[T32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %t32 = fpext half %t to float
  %texel = call <4 x float> @llvm.amdgcn.image.gather4.2d(i32 1, float %s32, float %t32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <2 x float> @getlod(half %s, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <2 x float> @getlod(
; GFX9PLUS-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <2 x float> @llvm.amdgcn.image.getlod.1d.v2f32.f16.v8i32.v4i32(i32 3, half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <2 x float> [[TEXEL]]
;
; GFX8-LABEL: define <2 x float> @getlod(
; GFX8-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call <2 x float> @llvm.amdgcn.image.getlod.1d.v2f32.f32.v8i32.v4i32(i32 3, float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret <2 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call <2 x float> @llvm.amdgcn.image.getlod.1d(i32 3, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <2 x float> %texel
}

define void @sample_without_result(half %s, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define void @sample_without_result(
; GFX9PLUS-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    call void @llvm.amdgcn.image.sample.1d.nortn.f16.v8i32.v4i32(i32 15, half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX9PLUS-NEXT:    ret void
;
; GFX8-LABEL: define void @sample_without_result(
; GFX8-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    call void @llvm.amdgcn.image.sample.1d.nortn.f32.v8i32.v4i32(i32 15, float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX8-NEXT:    ret void
;
  %s32 = fpext half %s to float
  call void @llvm.amdgcn.image.sample.1d.nortn(i32 15, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret void
}

define <4 x float> @flags_and_metadata_stay(half %s, <8 x i32> %image, <4 x i32> %sampler) {
; GFX9PLUS-LABEL: define <4 x float> @flags_and_metadata_stay(
; GFX9PLUS-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call fast <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0), !note [[META0:![0-9]+]]
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @flags_and_metadata_stay(
; GFX8-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX8-NEXT:    [[TEXEL:%.*]] = call fast <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0), !note [[META0:![0-9]+]]
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call fast <4 x float> @llvm.amdgcn.image.sample.1d(i32 15, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0), !note !0
  ret <4 x float> %texel
}

define <4 x float> @load(i16 %x, i16 %y, <8 x i32> %image) {
; GFX9PLUS-LABEL: define <4 x float> @load(
; GFX9PLUS-SAME: i16 [[X:%.*]], i16 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i16.v8i32(i32 15, i16 [[X]], i16 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @load(
; GFX8-SAME: i16 [[X:%.*]], i16 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[X32:%.*]] = zext i16 [[X]] to i32
; GFX8-NEXT:    [[Y32:%.*]] = zext i16 [[Y]] to i32
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32.v8i32(i32 15, i32 [[X32]], i32 [[Y32]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %x32 = zext i16 %x to i32
  %y32 = zext i16 %y to i32
  %texel = call <4 x float> @llvm.amdgcn.image.load.2d(i32 15, i32 %x32, i32 %y32, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @load_mip_level(i16 %x, i16 %level, <8 x i32> %image) {
; GFX9PLUS-LABEL: define <4 x float> @load_mip_level(
; GFX9PLUS-SAME: i16 [[X:%.*]], i16 [[LEVEL:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.mip.1d.v4f32.i16.v8i32(i32 15, i16 [[X]], i16 [[LEVEL]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @load_mip_level(
; GFX8-SAME: i16 [[X:%.*]], i16 [[LEVEL:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[X32:%.*]] = zext i16 [[X]] to i32
; GFX8-NEXT:    [[LEVEL32:%.*]] = zext i16 [[LEVEL]] to i32
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.mip.1d.v4f32.i32.v8i32(i32 15, i32 [[X32]], i32 [[LEVEL32]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %x32 = zext i16 %x to i32
  %level32 = zext i16 %level to i32
  %texel = call <4 x float> @llvm.amdgcn.image.load.mip.1d(i32 15, i32 %x32, i32 %level32, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @load_fragment(i16 %x, i16 %y, i16 %fragment, <8 x i32> %image) {
; GFX9PLUS-LABEL: define <4 x float> @load_fragment(
; GFX9PLUS-SAME: i16 [[X:%.*]], i16 [[Y:%.*]], i16 [[FRAGMENT:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.2dmsaa.v4f32.i16.v8i32(i32 15, i16 [[X]], i16 [[Y]], i16 [[FRAGMENT]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @load_fragment(
; GFX8-SAME: i16 [[X:%.*]], i16 [[Y:%.*]], i16 [[FRAGMENT:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[X32:%.*]] = zext i16 [[X]] to i32
; GFX8-NEXT:    [[Y32:%.*]] = zext i16 [[Y]] to i32
; GFX8-NEXT:    [[FRAGMENT32:%.*]] = zext i16 [[FRAGMENT]] to i32
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.2dmsaa.v4f32.i32.v8i32(i32 15, i32 [[X32]], i32 [[Y32]], i32 [[FRAGMENT32]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %x32 = zext i16 %x to i32
  %y32 = zext i16 %y to i32
  %fragment32 = zext i16 %fragment to i32
  %texel = call <4 x float> @llvm.amdgcn.image.load.2dmsaa(i32 15, i32 %x32, i32 %y32, i32 %fragment32, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @largest_integer_constant(i16 %x, <8 x i32> %image) {
; GFX9PLUS-LABEL: define <4 x float> @largest_integer_constant(
; GFX9PLUS-SAME: i16 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i16.v8i32(i32 15, i16 [[X]], i16 -1, <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @largest_integer_constant(
; GFX8-SAME: i16 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[X32:%.*]] = zext i16 [[X]] to i32
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32.v8i32(i32 15, i32 [[X32]], i32 65535, <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %x32 = zext i16 %x to i32
  %texel = call <4 x float> @llvm.amdgcn.image.load.2d(i32 15, i32 %x32, i32 65535, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @getresinfo(i16 %level, <8 x i32> %image) {
; GFX9PLUS-LABEL: define <4 x float> @getresinfo(
; GFX9PLUS-SAME: i16 [[LEVEL:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.getresinfo.2d.v4f32.i16.v8i32(i32 15, i16 [[LEVEL]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX9PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX8-LABEL: define <4 x float> @getresinfo(
; GFX8-SAME: i16 [[LEVEL:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[LEVEL32:%.*]] = zext i16 [[LEVEL]] to i32
; GFX8-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.getresinfo.2d.v4f32.i32.v8i32(i32 15, i32 [[LEVEL32]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX8-NEXT:    ret <4 x float> [[TEXEL]]
;
  %level32 = zext i16 %level to i32
  %texel = call <4 x float> @llvm.amdgcn.image.getresinfo.2d(i32 15, i32 %level32, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define void @store(i16 %x, <4 x float> %value, <8 x i32> %image) {
; GFX9PLUS-LABEL: define void @store(
; GFX9PLUS-SAME: i16 [[X:%.*]], <4 x float> [[VALUE:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    call void @llvm.amdgcn.image.store.1d.v4f32.i16.v8i32(<4 x float> [[VALUE]], i32 15, i16 [[X]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX9PLUS-NEXT:    ret void
;
; GFX8-LABEL: define void @store(
; GFX8-SAME: i16 [[X:%.*]], <4 x float> [[VALUE:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[X32:%.*]] = zext i16 [[X]] to i32
; GFX8-NEXT:    call void @llvm.amdgcn.image.store.1d.v4f32.i32.v8i32(<4 x float> [[VALUE]], i32 15, i32 [[X32]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX8-NEXT:    ret void
;
  %x32 = zext i16 %x to i32
  call void @llvm.amdgcn.image.store.1d(<4 x float> %value, i32 15, i32 %x32, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define i32 @atomic(i16 %x, i32 %value, <8 x i32> %image) {
; GFX9PLUS-LABEL: define i32 @atomic(
; GFX9PLUS-SAME: i16 [[X:%.*]], i32 [[VALUE:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call i32 @llvm.amdgcn.image.atomic.add.1d.i32.i16.v8i32(i32 [[VALUE]], i16 [[X]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX9PLUS-NEXT:    ret i32 [[TEXEL]]
;
; GFX8-LABEL: define i32 @atomic(
; GFX8-SAME: i16 [[X:%.*]], i32 [[VALUE:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[X32:%.*]] = zext i16 [[X]] to i32
; GFX8-NEXT:    [[TEXEL:%.*]] = call i32 @llvm.amdgcn.image.atomic.add.1d.i32.i32.v8i32(i32 [[VALUE]], i32 [[X32]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX8-NEXT:    ret i32 [[TEXEL]]
;
  %x32 = zext i16 %x to i32
  %texel = call i32 @llvm.amdgcn.image.atomic.add.1d(i32 %value, i32 %x32, <8 x i32> %image, i32 0, i32 0)
  ret i32 %texel
}

define i32 @compare_and_swap(i16 %x, i32 %value, i32 %expected, <8 x i32> %image) {
; GFX9PLUS-LABEL: define i32 @compare_and_swap(
; GFX9PLUS-SAME: i16 [[X:%.*]], i32 [[VALUE:%.*]], i32 [[EXPECTED:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX9PLUS-NEXT:    [[TEXEL:%.*]] = call i32 @llvm.amdgcn.image.atomic.cmpswap.1d.i32.i16.v8i32(i32 [[VALUE]], i32 [[EXPECTED]], i16 [[X]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX9PLUS-NEXT:    ret i32 [[TEXEL]]
;
; GFX8-LABEL: define i32 @compare_and_swap(
; GFX8-SAME: i16 [[X:%.*]], i32 [[VALUE:%.*]], i32 [[EXPECTED:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX8-NEXT:    [[X32:%.*]] = zext i16 [[X]] to i32
; GFX8-NEXT:    [[TEXEL:%.*]] = call i32 @llvm.amdgcn.image.atomic.cmpswap.1d.i32.i32.v8i32(i32 [[VALUE]], i32 [[EXPECTED]], i32 [[X32]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX8-NEXT:    ret i32 [[TEXEL]]
;
  %x32 = zext i16 %x to i32
  %texel = call i32 @llvm.amdgcn.image.atomic.cmpswap.1d(i32 %value, i32 %expected, i32 %x32, <8 x i32> %image, i32 0, i32 0)
  ret i32 %texel
}

; Only the gradients can be narrowed here.

define <4 x float> @gradients_alone(half %dsdx, half %dsdy, float %s, <8 x i32> %image, <4 x i32> %sampler) {
; PREGFX10-LABEL: define <4 x float> @gradients_alone(
; PREGFX10-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0:[0-9]+]] {
; PREGFX10-NEXT:    [[DSDX32:%.*]] = fpext half [[DSDX]] to float
; PREGFX10-NEXT:    [[DSDY32:%.*]] = fpext half [[DSDY]] to float
; PREGFX10-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[DSDX32]], float [[DSDY32]], float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; PREGFX10-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX10PLUS-LABEL: define <4 x float> @gradients_alone(
; GFX10PLUS-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0:[0-9]+]] {
; GFX10PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f16.f32.v8i32.v4i32(i32 15, half [[DSDX]], half [[DSDY]], float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX10PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
  %dsdx32 = fpext half %dsdx to float
  %dsdy32 = fpext half %dsdy to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.d.1d(i32 15, float %dsdx32, float %dsdy32, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @gradients_of_volume(half %dsdx, half %dtdx, half %drdx, half %dsdy, half %dtdy, half %drdy, float %s, float %t, float %r, <8 x i32> %image, <4 x i32> %sampler) {
; PREGFX10-LABEL: define <4 x float> @gradients_of_volume(
; PREGFX10-SAME: half [[DSDX:%.*]], half [[DTDX:%.*]], half [[DRDX:%.*]], half [[DSDY:%.*]], half [[DTDY:%.*]], half [[DRDY:%.*]], float [[S:%.*]], float [[T:%.*]], float [[R:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; PREGFX10-NEXT:    [[DSDX32:%.*]] = fpext half [[DSDX]] to float
; PREGFX10-NEXT:    [[DTDX32:%.*]] = fpext half [[DTDX]] to float
; PREGFX10-NEXT:    [[DRDX32:%.*]] = fpext half [[DRDX]] to float
; PREGFX10-NEXT:    [[DSDY32:%.*]] = fpext half [[DSDY]] to float
; PREGFX10-NEXT:    [[DTDY32:%.*]] = fpext half [[DTDY]] to float
; PREGFX10-NEXT:    [[DRDY32:%.*]] = fpext half [[DRDY]] to float
; PREGFX10-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.3d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[DSDX32]], float [[DTDX32]], float [[DRDX32]], float [[DSDY32]], float [[DTDY32]], float [[DRDY32]], float [[S]], float [[T]], float [[R]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; PREGFX10-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX10PLUS-LABEL: define <4 x float> @gradients_of_volume(
; GFX10PLUS-SAME: half [[DSDX:%.*]], half [[DTDX:%.*]], half [[DRDX:%.*]], half [[DSDY:%.*]], half [[DTDY:%.*]], half [[DRDY:%.*]], float [[S:%.*]], float [[T:%.*]], float [[R:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX10PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.3d.v4f32.f16.f32.v8i32.v4i32(i32 15, half [[DSDX]], half [[DTDX]], half [[DRDX]], half [[DSDY]], half [[DTDY]], half [[DRDY]], float [[S]], float [[T]], float [[R]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX10PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
  %dsdx32 = fpext half %dsdx to float
  %dtdx32 = fpext half %dtdx to float
  %drdx32 = fpext half %drdx to float
  %dsdy32 = fpext half %dsdy to float
  %dtdy32 = fpext half %dtdy to float
  %drdy32 = fpext half %drdy to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.d.3d(i32 15, float %dsdx32, float %dtdx32, float %drdx32, float %dsdy32, float %dtdy32, float %drdy32, float %s, float %t, float %r, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @gradients_of_cube(half %dsdx, half %dtdx, half %dsdy, half %dtdy, float %s, float %t, float %face, <8 x i32> %image, <4 x i32> %sampler) {
; PREGFX10-LABEL: define <4 x float> @gradients_of_cube(
; PREGFX10-SAME: half [[DSDX:%.*]], half [[DTDX:%.*]], half [[DSDY:%.*]], half [[DTDY:%.*]], float [[S:%.*]], float [[T:%.*]], float [[FACE:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; PREGFX10-NEXT:    [[DSDX32:%.*]] = fpext half [[DSDX]] to float
; PREGFX10-NEXT:    [[DTDX32:%.*]] = fpext half [[DTDX]] to float
; PREGFX10-NEXT:    [[DSDY32:%.*]] = fpext half [[DSDY]] to float
; PREGFX10-NEXT:    [[DTDY32:%.*]] = fpext half [[DTDY]] to float
; PREGFX10-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.cd.cube.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[DSDX32]], float [[DTDX32]], float [[DSDY32]], float [[DTDY32]], float [[S]], float [[T]], float [[FACE]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; PREGFX10-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX10PLUS-LABEL: define <4 x float> @gradients_of_cube(
; GFX10PLUS-SAME: half [[DSDX:%.*]], half [[DTDX:%.*]], half [[DSDY:%.*]], half [[DTDY:%.*]], float [[S:%.*]], float [[T:%.*]], float [[FACE:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX10PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.cd.cube.v4f32.f16.f32.v8i32.v4i32(i32 15, half [[DSDX]], half [[DTDX]], half [[DSDY]], half [[DTDY]], float [[S]], float [[T]], float [[FACE]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX10PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
  %dsdx32 = fpext half %dsdx to float
  %dtdx32 = fpext half %dtdx to float
  %dsdy32 = fpext half %dsdy to float
  %dtdy32 = fpext half %dtdy to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.cd.cube(i32 15, float %dsdx32, float %dtdx32, float %dsdy32, float %dtdy32, float %s, float %t, float %face, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @gradients_with_wide_clamp(half %dsdx, half %dsdy, half %s, i32 %offset, float %depth, float %clamp, <8 x i32> %image, <4 x i32> %sampler) {
; PREGFX10-LABEL: define <4 x float> @gradients_with_wide_clamp(
; PREGFX10-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], half [[S:%.*]], i32 [[OFFSET:%.*]], float [[DEPTH:%.*]], float [[CLAMP:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; PREGFX10-NEXT:    [[DSDX32:%.*]] = fpext half [[DSDX]] to float
; PREGFX10-NEXT:    [[DSDY32:%.*]] = fpext half [[DSDY]] to float
; PREGFX10-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; PREGFX10-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.d.cl.o.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, i32 [[OFFSET]], float [[DEPTH]], float [[DSDX32]], float [[DSDY32]], float [[S32]], float [[CLAMP]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; PREGFX10-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX10PLUS-LABEL: define <4 x float> @gradients_with_wide_clamp(
; GFX10PLUS-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], half [[S:%.*]], i32 [[OFFSET:%.*]], float [[DEPTH:%.*]], float [[CLAMP:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX10PLUS-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX10PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.c.d.cl.o.1d.v4f32.f16.f32.v8i32.v4i32(i32 15, i32 [[OFFSET]], float [[DEPTH]], half [[DSDX]], half [[DSDY]], float [[S32]], float [[CLAMP]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX10PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
  %dsdx32 = fpext half %dsdx to float
  %dsdy32 = fpext half %dsdy to float
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.c.d.cl.o.1d(i32 15, i32 %offset, float %depth, float %dsdx32, float %dsdy32, float %s32, float %clamp, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @gradients_with_inexact_coordinate(half %dsdx, half %s, <8 x i32> %image, <4 x i32> %sampler) {
; PREGFX10-LABEL: define <4 x float> @gradients_with_inexact_coordinate(
; PREGFX10-SAME: half [[DSDX:%.*]], half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; PREGFX10-NEXT:    [[DSDX32:%.*]] = fpext half [[DSDX]] to float
; PREGFX10-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; PREGFX10-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1darray.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[DSDX32]], float 2.000000e+00, float [[S32]], float 4.097000e+03, <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; PREGFX10-NEXT:    ret <4 x float> [[TEXEL]]
;
; GFX10PLUS-LABEL: define <4 x float> @gradients_with_inexact_coordinate(
; GFX10PLUS-SAME: half [[DSDX:%.*]], half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX10PLUS-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; GFX10PLUS-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1darray.v4f32.f16.f32.v8i32.v4i32(i32 15, half [[DSDX]], half 0xH4000, float [[S32]], float 4.097000e+03, <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX10PLUS-NEXT:    ret <4 x float> [[TEXEL]]
;
  %dsdx32 = fpext half %dsdx to float
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.d.1darray(i32 15, float %dsdx32, float 2.0, float %s32, float 4097.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

; Nothing can be narrowed in the rest.

define <4 x float> @one_wide_coordinate(half %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @one_wide_coordinate(
; CHECK-SAME: half [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s32, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @wide_lod(half %s, float %lod, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @wide_lod(
; CHECK-SAME: half [[S:%.*]], float [[LOD:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.l.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float [[LOD]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.1d(i32 15, float %s32, float %lod, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @wide_bias(half %s, float %bias, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @wide_bias(
; CHECK-SAME: half [[S:%.*]], float [[BIAS:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.b.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[BIAS]], float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.b.1d(i32 15, float %bias, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @bias_alone(half %bias, float %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @bias_alone(
; CHECK-SAME: half [[BIAS:%.*]], float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[BIAS32:%.*]] = fpext half [[BIAS]] to float
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.b.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[BIAS32]], float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %bias32 = fpext half %bias to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.b.1d(i32 15, float %bias32, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @one_wide_gradient(half %dsdx, half %s, float %dsdy, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @one_wide_gradient(
; CHECK-SAME: half [[DSDX:%.*]], half [[S:%.*]], float [[DSDY:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[DSDX32:%.*]] = fpext half [[DSDX]] to float
; CHECK-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[DSDX32]], float [[DSDY]], float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %dsdx32 = fpext half %dsdx to float
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.d.1d(i32 15, float %dsdx32, float %dsdy, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @inexact_float_constant(half %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @inexact_float_constant(
; CHECK-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float 1.000000e+06, <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s32, float 1.0e+6, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @undefined_coordinate(half %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @undefined_coordinate(
; CHECK-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], float undef, <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s32, float undef, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @sign_extended(i16 %x, i16 %y, <8 x i32> %image) {
; CHECK-LABEL: define <4 x float> @sign_extended(
; CHECK-SAME: i16 [[X:%.*]], i16 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[X32:%.*]] = zext i16 [[X]] to i32
; CHECK-NEXT:    [[Y32:%.*]] = sext i16 [[Y]] to i32
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32.v8i32(i32 15, i32 [[X32]], i32 [[Y32]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %x32 = zext i16 %x to i32
  %y32 = sext i16 %y to i32
  %texel = call <4 x float> @llvm.amdgcn.image.load.2d(i32 15, i32 %x32, i32 %y32, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @integer_constant_too_large(i16 %x, <8 x i32> %image) {
; CHECK-LABEL: define <4 x float> @integer_constant_too_large(
; CHECK-SAME: i16 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[X32:%.*]] = zext i16 [[X]] to i32
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32.v8i32(i32 15, i32 [[X32]], i32 65536, <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %x32 = zext i16 %x to i32
  %texel = call <4 x float> @llvm.amdgcn.image.load.2d(i32 15, i32 %x32, i32 65536, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @negative_integer_constant(i16 %x, <8 x i32> %image) {
; CHECK-LABEL: define <4 x float> @negative_integer_constant(
; CHECK-SAME: i16 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[X32:%.*]] = zext i16 [[X]] to i32
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32.v8i32(i32 15, i32 [[X32]], i32 -1, <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %x32 = zext i16 %x to i32
  %texel = call <4 x float> @llvm.amdgcn.image.load.2d(i32 15, i32 %x32, i32 -1, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @already_narrow(half %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @already_narrow(
; CHECK-SAME: half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.1d(i32 15, half %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @extended_from_bfloat(bfloat %s, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <4 x float> @extended_from_bfloat(
; CHECK-SAME: bfloat [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[S32:%.*]] = fpext bfloat [[S]] to float
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32.v8i32.v4i32(i32 15, float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext bfloat %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.1d(i32 15, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @zero_extended_from_17_bits(i17 %x, <8 x i32> %image) {
; CHECK-LABEL: define <4 x float> @zero_extended_from_17_bits(
; CHECK-SAME: i17 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[X32:%.*]] = zext i17 [[X]] to i32
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32.v8i32(i32 15, i32 [[X32]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret <4 x float> [[TEXEL]]
;
  %x32 = zext i17 %x to i32
  %texel = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %x32, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %texel
}

!0 = !{!"kept"}
