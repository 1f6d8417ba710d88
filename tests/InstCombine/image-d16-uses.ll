; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx700 < %s | FileCheck --check-prefixes=GFX7 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx810 < %s | FileCheck --check-prefixes=D16 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx900 < %s | FileCheck --check-prefixes=D16 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx1010 < %s | FileCheck --check-prefixes=D16 %s
; REQUIRES: harness-backend
; LLVM wants a single truncation, and keeps ninf where half overflows.

; D16 loads with several truncations, and with promises that half would break.

define half @truncated_twice(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, ptr %out) {
; D16-LABEL: define half @truncated_twice(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]], ptr [[OUT:%.*]]) #[[ATTR0:[0-9]+]] {
; D16-NEXT:    [[TEXEL:%.*]] = call half @llvm.amdgcn.image.sample.2d.f16.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    store half [[TEXEL]], ptr [[OUT]], align 2
; D16-NEXT:    ret half [[TEXEL]]
;
; GFX7-LABEL: define half @truncated_twice(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]], ptr [[OUT:%.*]]) #[[ATTR0:[0-9]+]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[FIRST:%.*]] = fptrunc float [[TEXEL]] to half
; GFX7-NEXT:    store half [[FIRST]], ptr [[OUT]], align 2
; GFX7-NEXT:    [[SECOND:%.*]] = fptrunc float [[TEXEL]] to half
; GFX7-NEXT:    ret half [[SECOND]]
;
  %texel = call float @llvm.amdgcn.image.sample.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %first = fptrunc float %texel to half
  store half %first, ptr %out
  %second = fptrunc float %texel to half
  ret half %second
}

define half @truncated_whole_and_by_lane(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, ptr %out) {
; D16-LABEL: define half @truncated_whole_and_by_lane(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]], ptr [[OUT:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <2 x half> @llvm.amdgcn.image.sample.2d.v2f16.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    store <2 x half> [[TEXEL]], ptr [[OUT]], align 4
; D16-NEXT:    [[G16:%.*]] = extractelement <2 x half> [[TEXEL]], i64 1
; D16-NEXT:    ret half [[G16]]
;
; GFX7-LABEL: define half @truncated_whole_and_by_lane(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]], ptr [[OUT:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[WHOLE:%.*]] = fptrunc <2 x float> [[TEXEL]] to <2 x half>
; GFX7-NEXT:    store <2 x half> [[WHOLE]], ptr [[OUT]], align 4
; GFX7-NEXT:    [[G:%.*]] = extractelement <2 x float> [[TEXEL]], i64 1
; GFX7-NEXT:    [[G16:%.*]] = fptrunc float [[G]] to half
; GFX7-NEXT:    ret half [[G16]]
;
  %texel = call <2 x float> @llvm.amdgcn.image.sample.2d(i32 3, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %whole = fptrunc <2 x float> %texel to <2 x half>
  store <2 x half> %whole, ptr %out
  %g = extractelement <2 x float> %texel, i64 1
  %g16 = fptrunc float %g to half
  ret half %g16
}

; 70000.0 is a finite float and an infinite half.
define half @ninf_goes(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define half @ninf_goes(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call nnan half @llvm.amdgcn.image.sample.2d.f16.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret half [[TEXEL]]
;
; GFX7-LABEL: define half @ninf_goes(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call nnan ninf float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; GFX7-NEXT:    ret half [[NARROW]]
;
  %texel = call nnan ninf float @llvm.amdgcn.image.sample.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

define half @metadata_about_the_float_goes(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define half @metadata_about_the_float_goes(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call half @llvm.amdgcn.image.sample.2d.f16.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret half [[TEXEL]]
;
; GFX7-LABEL: define half @metadata_about_the_float_goes(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0), !nofpclass [[META0:![0-9]+]]
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; GFX7-NEXT:    ret half [[NARROW]]
;
  %texel = call float @llvm.amdgcn.image.sample.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0), !nofpclass !0
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

!0 = !{i32 516}
