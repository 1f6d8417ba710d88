; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx700 < %s | FileCheck --check-prefixes=CHECK,GFX7 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx810 < %s | FileCheck --check-prefixes=CHECK,D16 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx900 < %s | FileCheck --check-prefixes=CHECK,D16 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx1010 < %s | FileCheck --check-prefixes=CHECK,D16 %s

; An image read whose every use truncates to half returns halves, from gfx8 on.

define half @sample_one_channel(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define half @sample_one_channel(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0:[0-9]+]] {
; D16-NEXT:    [[TEXEL:%.*]] = call half @llvm.amdgcn.image.sample.2d.f16.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret half [[TEXEL]]
;
; GFX7-LABEL: define half @sample_one_channel(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0:[0-9]+]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; GFX7-NEXT:    ret half [[NARROW]]
;
  %texel = call float @llvm.amdgcn.image.sample.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

define <2 x half> @sample_two_channels(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define <2 x half> @sample_two_channels(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <2 x half> @llvm.amdgcn.image.sample.2d.v2f16.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret <2 x half> [[TEXEL]]
;
; GFX7-LABEL: define <2 x half> @sample_two_channels(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc <2 x float> [[TEXEL]] to <2 x half>
; GFX7-NEXT:    ret <2 x half> [[NARROW]]
;
  %texel = call <2 x float> @llvm.amdgcn.image.sample.2d(i32 3, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc <2 x float> %texel to <2 x half>
  ret <2 x half> %narrow
}

define <3 x half> @sample_three_channels(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define <3 x half> @sample_three_channels(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <3 x half> @llvm.amdgcn.image.sample.2d.v3f16.f32.v8i32.v4i32(i32 7, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret <3 x half> [[TEXEL]]
;
; GFX7-LABEL: define <3 x half> @sample_three_channels(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <3 x float> @llvm.amdgcn.image.sample.2d.v3f32.f32.v8i32.v4i32(i32 7, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc <3 x float> [[TEXEL]] to <3 x half>
; GFX7-NEXT:    ret <3 x half> [[NARROW]]
;
  %texel = call <3 x float> @llvm.amdgcn.image.sample.2d(i32 7, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc <3 x float> %texel to <3 x half>
  ret <3 x half> %narrow
}

define <4 x half> @sample_four_channels(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define <4 x half> @sample_four_channels(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <4 x half> @llvm.amdgcn.image.sample.2d.v4f16.f32.v8i32.v4i32(i32 15, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret <4 x half> [[TEXEL]]
;
; GFX7-LABEL: define <4 x half> @sample_four_channels(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc <4 x float> [[TEXEL]] to <4 x half>
; GFX7-NEXT:    ret <4 x half> [[NARROW]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc <4 x float> %texel to <4 x half>
  ret <4 x half> %narrow
}

define half @sample_with_depth_compare(float %depth, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define half @sample_with_depth_compare(
; D16-SAME: float [[DEPTH:%.*]], float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call half @llvm.amdgcn.image.sample.c.lz.2d.f16.f32.v8i32.v4i32(i32 1, float [[DEPTH]], float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret half [[TEXEL]]
;
; GFX7-LABEL: define half @sample_with_depth_compare(
; GFX7-SAME: float [[DEPTH:%.*]], float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.sample.c.lz.2d.f32.f32.v8i32.v4i32(i32 1, float [[DEPTH]], float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; GFX7-NEXT:    ret half [[NARROW]]
;
  %texel = call float @llvm.amdgcn.image.sample.c.lz.2d(i32 1, float %depth, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

define <4 x half> @sample_with_half_coordinates(half %s, half %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define <4 x half> @sample_with_half_coordinates(
; D16-SAME: half [[S:%.*]], half [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <4 x half> @llvm.amdgcn.image.sample.lz.2d.v4f16.f16.v8i32.v4i32(i32 15, half [[S]], half [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret <4 x half> [[TEXEL]]
;
; GFX7-LABEL: define <4 x half> @sample_with_half_coordinates(
; GFX7-SAME: half [[S:%.*]], half [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.lz.2d.v4f32.f16.v8i32.v4i32(i32 15, half [[S]], half [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc <4 x float> [[TEXEL]] to <4 x half>
; GFX7-NEXT:    ret <4 x half> [[NARROW]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.lz.2d(i32 15, half %s, half %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc <4 x float> %texel to <4 x half>
  ret <4 x half> %narrow
}

define <4 x half> @gather(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define <4 x half> @gather(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <4 x half> @llvm.amdgcn.image.gather4.2d.v4f16.f32.v8i32.v4i32(i32 2, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret <4 x half> [[TEXEL]]
;
; GFX7-LABEL: define <4 x half> @gather(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32.v8i32.v4i32(i32 2, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc <4 x float> [[TEXEL]] to <4 x half>
; GFX7-NEXT:    ret <4 x half> [[NARROW]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.gather4.2d(i32 2, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc <4 x float> %texel to <4 x half>
  ret <4 x half> %narrow
}

define half @load_one_channel(i32 %x, i32 %y, <8 x i32> %image) {
; D16-LABEL: define half @load_one_channel(
; D16-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call half @llvm.amdgcn.image.load.2d.f16.i32.v8i32(i32 4, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret half [[TEXEL]]
;
; GFX7-LABEL: define half @load_one_channel(
; GFX7-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.load.2d.f32.i32.v8i32(i32 4, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; GFX7-NEXT:    ret half [[NARROW]]
;
  %texel = call float @llvm.amdgcn.image.load.2d(i32 4, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

define <4 x half> @load_four_channels(i16 %x, <8 x i32> %image) {
; D16-LABEL: define <4 x half> @load_four_channels(
; D16-SAME: i16 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <4 x half> @llvm.amdgcn.image.load.1d.v4f16.i16.v8i32(i32 15, i16 [[X]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret <4 x half> [[TEXEL]]
;
; GFX7-LABEL: define <4 x half> @load_four_channels(
; GFX7-SAME: i16 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i16.v8i32(i32 15, i16 [[X]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc <4 x float> [[TEXEL]] to <4 x half>
; GFX7-NEXT:    ret <4 x half> [[NARROW]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i16 %x, <8 x i32> %image, i32 0, i32 0)
  %narrow = fptrunc <4 x float> %texel to <4 x half>
  ret <4 x half> %narrow
}

define <2 x half> @load_from_mip_level(i32 %x, i32 %level, <8 x i32> %image) {
; D16-LABEL: define <2 x half> @load_from_mip_level(
; D16-SAME: i32 [[X:%.*]], i32 [[LEVEL:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <2 x half> @llvm.amdgcn.image.load.mip.1d.v2f16.i32.v8i32(i32 3, i32 [[X]], i32 [[LEVEL]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret <2 x half> [[TEXEL]]
;
; GFX7-LABEL: define <2 x half> @load_from_mip_level(
; GFX7-SAME: i32 [[X:%.*]], i32 [[LEVEL:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <2 x float> @llvm.amdgcn.image.load.mip.1d.v2f32.i32.v8i32(i32 3, i32 [[X]], i32 [[LEVEL]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc <2 x float> [[TEXEL]] to <2 x half>
; GFX7-NEXT:    ret <2 x half> [[NARROW]]
;
  %texel = call <2 x float> @llvm.amdgcn.image.load.mip.1d(i32 3, i32 %x, i32 %level, <8 x i32> %image, i32 0, i32 0)
  %narrow = fptrunc <2 x float> %texel to <2 x half>
  ret <2 x half> %narrow
}

define half @msaa_load_one_fragment(i32 %x, i32 %y, i32 %fragment, <8 x i32> %image) {
; D16-LABEL: define half @msaa_load_one_fragment(
; D16-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[FRAGMENT:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call half @llvm.amdgcn.image.msaa.load.x.2dmsaa.f16.i32.v8i32(i32 1, i32 [[X]], i32 [[Y]], i32 [[FRAGMENT]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret half [[TEXEL]]
;
; GFX7-LABEL: define half @msaa_load_one_fragment(
; GFX7-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[FRAGMENT:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.msaa.load.x.2dmsaa.f32.i32.v8i32(i32 1, i32 [[X]], i32 [[Y]], i32 [[FRAGMENT]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; GFX7-NEXT:    ret half [[NARROW]]
;
  %texel = call float @llvm.amdgcn.image.msaa.load.x.2dmsaa(i32 1, i32 %x, i32 %y, i32 %fragment, <8 x i32> %image, i32 0, i32 0)
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

define <4 x half> @msaa_load_four_fragments(i32 %x, i32 %y, i32 %fragment, <8 x i32> %image) {
; D16-LABEL: define <4 x half> @msaa_load_four_fragments(
; D16-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[FRAGMENT:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <4 x half> @llvm.amdgcn.image.msaa.load.2dmsaa.v4f16.i32.v8i32(i32 1, i32 [[X]], i32 [[Y]], i32 [[FRAGMENT]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret <4 x half> [[TEXEL]]
;
; GFX7-LABEL: define <4 x half> @msaa_load_four_fragments(
; GFX7-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[FRAGMENT:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.msaa.load.2dmsaa.v4f32.i32.v8i32(i32 1, i32 [[X]], i32 [[Y]], i32 [[FRAGMENT]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc <4 x float> [[TEXEL]] to <4 x half>
; GFX7-NEXT:    ret <4 x half> [[NARROW]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.msaa.load.2dmsaa(i32 1, i32 %x, i32 %y, i32 %fragment, <8 x i32> %image, i32 0, i32 0)
  %narrow = fptrunc <4 x float> %texel to <4 x half>
  ret <4 x half> %narrow
}

define half @lanes_extracted_after_truncation(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define half @lanes_extracted_after_truncation(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <2 x half> @llvm.amdgcn.image.sample.2d.v2f16.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    [[R:%.*]] = extractelement <2 x half> [[TEXEL]], i64 0
; D16-NEXT:    [[G:%.*]] = extractelement <2 x half> [[TEXEL]], i64 1
; D16-NEXT:    [[PRODUCT:%.*]] = fmul half [[R]], [[G]]
; D16-NEXT:    ret half [[PRODUCT]]
;
; GFX7-LABEL: define half @lanes_extracted_after_truncation(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc <2 x float> [[TEXEL]] to <2 x half>
; GFX7-NEXT:    [[R:%.*]] = extractelement <2 x half> [[NARROW]], i64 0
; GFX7-NEXT:    [[G:%.*]] = extractelement <2 x half> [[NARROW]], i64 1
; GFX7-NEXT:    [[PRODUCT:%.*]] = fmul half [[R]], [[G]]
; GFX7-NEXT:    ret half [[PRODUCT]]
;
  %texel = call <2 x float> @llvm.amdgcn.image.sample.2d(i32 3, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc <2 x float> %texel to <2 x half>
  %r = extractelement <2 x half> %narrow, i64 0
  %g = extractelement <2 x half> %narrow, i64 1
  %product = fmul half %r, %g
  ret half %product
}

define half @lanes_extracted_before_truncation(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define half @lanes_extracted_before_truncation(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <2 x half> @llvm.amdgcn.image.sample.2d.v2f16.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    [[R16:%.*]] = extractelement <2 x half> [[TEXEL]], i64 0
; D16-NEXT:    [[G16:%.*]] = extractelement <2 x half> [[TEXEL]], i64 1
; D16-NEXT:    [[PRODUCT:%.*]] = fmul half [[R16]], [[G16]]
; D16-NEXT:    ret half [[PRODUCT]]
;
; GFX7-LABEL: define half @lanes_extracted_before_truncation(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[R:%.*]] = extractelement <2 x float> [[TEXEL]], i64 0
; GFX7-NEXT:    [[R16:%.*]] = fptrunc float [[R]] to half
; GFX7-NEXT:    [[G:%.*]] = extractelement <2 x float> [[TEXEL]], i64 1
; GFX7-NEXT:    [[G16:%.*]] = fptrunc float [[G]] to half
; GFX7-NEXT:    [[PRODUCT:%.*]] = fmul half [[R16]], [[G16]]
; GFX7-NEXT:    ret half [[PRODUCT]]
;
  %texel = call <2 x float> @llvm.amdgcn.image.sample.2d(i32 3, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %r = extractelement <2 x float> %texel, i64 0
  %r16 = fptrunc float %r to half
  %g = extractelement <2 x float> %texel, i64 1
  %g16 = fptrunc float %g to half
  %product = fmul half %r16, %g16
  ret half %product
}

define half @only_lane_truncated(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define half @only_lane_truncated(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call half @llvm.amdgcn.image.sample.2d.f16.f32.v8i32.v4i32(i32 4, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret half [[TEXEL]]
;
; GFX7-LABEL: define half @only_lane_truncated(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 4, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[B16:%.*]] = fptrunc float [[TEXEL]] to half
; GFX7-NEXT:    ret half [[B16]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %b = extractelement <4 x float> %texel, i64 2
  %b16 = fptrunc float %b to half
  ret half %b16
}

define half @variable_lane_truncated(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i32 %n) {
; D16-LABEL: define half @variable_lane_truncated(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]], i32 [[N:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call <4 x half> @llvm.amdgcn.image.sample.2d.v4f16.f32.v8i32.v4i32(i32 15, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    [[NARROW:%.*]] = extractelement <4 x half> [[TEXEL]], i32 [[N]]
; D16-NEXT:    ret half [[NARROW]]
;
; GFX7-LABEL: define half @variable_lane_truncated(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]], i32 [[N:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[LANE:%.*]] = extractelement <4 x float> [[TEXEL]], i32 [[N]]
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc float [[LANE]] to half
; GFX7-NEXT:    ret half [[NARROW]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = extractelement <4 x float> %texel, i32 %n
  %narrow = fptrunc float %lane to half
  ret half %narrow
}

define half @flags_and_metadata_stay(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define half @flags_and_metadata_stay(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call nnan nsz half @llvm.amdgcn.image.sample.2d.f16.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0), !note [[META0:![0-9]+]]
; D16-NEXT:    ret half [[TEXEL]]
;
; GFX7-LABEL: define half @flags_and_metadata_stay(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call nnan nsz float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0), !note [[META0:![0-9]+]]
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; GFX7-NEXT:    ret half [[NARROW]]
;
  %texel = call nnan nsz float @llvm.amdgcn.image.sample.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0), !note !0
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

define half @ninf_stays_if_truncation_has_it(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define half @ninf_stays_if_truncation_has_it(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call fast half @llvm.amdgcn.image.sample.2d.f16.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret half [[TEXEL]]
;
; GFX7-LABEL: define half @ninf_stays_if_truncation_has_it(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call fast float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc ninf float [[TEXEL]] to half
; GFX7-NEXT:    ret half [[NARROW]]
;
  %texel = call fast float @llvm.amdgcn.image.sample.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc ninf float %texel to half
  ret half %narrow
}

define half @result_attribute_goes(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; D16-LABEL: define half @result_attribute_goes(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[TEXEL:%.*]] = call half @llvm.amdgcn.image.sample.2d.f16.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; D16-NEXT:    ret half [[TEXEL]]
;
; GFX7-LABEL: define half @result_attribute_goes(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call nofpclass(inf) float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; GFX7-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; GFX7-NEXT:    ret half [[NARROW]]
;
  %texel = call nofpclass(inf) float @llvm.amdgcn.image.sample.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

; The fold must not fire in the rest.

define half @float_also_used(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, ptr %out) {
; CHECK-LABEL: define half @float_also_used(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]], ptr [[OUT:%.*]]) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    store float [[TEXEL]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; CHECK-NEXT:    ret half [[NARROW]]
;
  %texel = call float @llvm.amdgcn.image.sample.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  store float %texel, ptr %out
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

define half @extracted_float_also_used(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, ptr %out) {
; CHECK-LABEL: define half @extracted_float_also_used(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]], ptr [[OUT:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <2 x float> @llvm.amdgcn.image.sample.2d.v2f32.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[R:%.*]] = extractelement <2 x float> [[TEXEL]], i64 0
; CHECK-NEXT:    [[R16:%.*]] = fptrunc float [[R]] to half
; CHECK-NEXT:    [[G:%.*]] = extractelement <2 x float> [[TEXEL]], i64 1
; CHECK-NEXT:    store float [[G]], ptr [[OUT]], align 4
; CHECK-NEXT:    ret half [[R16]]
;
  %texel = call <2 x float> @llvm.amdgcn.image.sample.2d(i32 3, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %r = extractelement <2 x float> %texel, i64 0
  %r16 = fptrunc float %r to half
  %g = extractelement <2 x float> %texel, i64 1
  store float %g, ptr %out
  ret half %r16
}

define bfloat @truncated_to_bfloat(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define bfloat @truncated_to_bfloat(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to bfloat
; CHECK-NEXT:    ret bfloat [[NARROW]]
;
  %texel = call float @llvm.amdgcn.image.sample.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc float %texel to bfloat
  ret bfloat %narrow
}

define <4 x i16> @integer_load(i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define <4 x i16> @integer_load(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x i32> @llvm.amdgcn.image.load.2d.v4i32.i32.v8i32(i32 15, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    [[NARROW:%.*]] = trunc <4 x i32> [[TEXEL]] to <4 x i16>
; CHECK-NEXT:    ret <4 x i16> [[NARROW]]
;
  %texel = call <4 x i32> @llvm.amdgcn.image.load.2d(i32 15, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  %narrow = trunc <4 x i32> %texel to <4 x i16>
  ret <4 x i16> %narrow
}

define <2 x half> @getlod_has_no_format(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) {
; CHECK-LABEL: define <2 x half> @getlod_has_no_format(
; CHECK-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <2 x float> @llvm.amdgcn.image.getlod.2d.v2f32.f32.v8i32.v4i32(i32 3, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; CHECK-NEXT:    [[NARROW:%.*]] = fptrunc <2 x float> [[TEXEL]] to <2 x half>
; CHECK-NEXT:    ret <2 x half> [[NARROW]]
;
  %texel = call <2 x float> @llvm.amdgcn.image.getlod.2d(i32 3, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %narrow = fptrunc <2 x float> %texel to <2 x half>
  ret <2 x half> %narrow
}

define <4 x half> @getresinfo_has_no_format(i32 %level, <8 x i32> %image) {
; CHECK-LABEL: define <4 x half> @getresinfo_has_no_format(
; CHECK-SAME: i32 [[LEVEL:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.getresinfo.2d.v4f32.i32.v8i32(i32 15, i32 [[LEVEL]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    [[NARROW:%.*]] = fptrunc <4 x float> [[TEXEL]] to <4 x half>
; CHECK-NEXT:    ret <4 x half> [[NARROW]]
;
  %texel = call <4 x float> @llvm.amdgcn.image.getresinfo.2d(i32 15, i32 %level, <8 x i32> %image, i32 0, i32 0)
  %narrow = fptrunc <4 x float> %texel to <4 x half>
  ret <4 x half> %narrow
}

define half @atomic_has_no_format(float %value, i32 %x, <8 x i32> %image) {
; CHECK-LABEL: define half @atomic_has_no_format(
; CHECK-SAME: float [[VALUE:%.*]], i32 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.atomic.fmin.1d.f32.i32.v8i32(float [[VALUE]], i32 [[X]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; CHECK-NEXT:    ret half [[NARROW]]
;
  %texel = call float @llvm.amdgcn.image.atomic.fmin.1d(float %value, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

define half @status_returned(i32 %x, <8 x i32> %image) {
; CHECK-LABEL: define half @status_returned(
; CHECK-SAME: i32 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[PAIR:%.*]] = call { float, i32 } @llvm.amdgcn.image.load.1d.sl_f32i32s.i32.v8i32(i32 1, i32 [[X]], <8 x i32> [[IMAGE]], i32 1, i32 0)
; CHECK-NEXT:    [[TEXEL:%.*]] = extractvalue { float, i32 } [[PAIR]], 0
; CHECK-NEXT:    [[NARROW:%.*]] = fptrunc float [[TEXEL]] to half
; CHECK-NEXT:    ret half [[NARROW]]
;
  %pair = call { float, i32 } @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 1, i32 0)
  %texel = extractvalue { float, i32 } %pair, 0
  %narrow = fptrunc float %texel to half
  ret half %narrow
}

define half @constrained_truncation(float %s, float %t, <8 x i32> %image, <4 x i32> %sampler) strictfp {
; D16-LABEL: define half @constrained_truncation(
; D16-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR1:[0-9]+]] {
; D16-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0) #[[ATTR10:[0-9]+]]
; D16-NEXT:    [[NARROW:%.*]] = call half @llvm.experimental.constrained.fptrunc.f16.f32(float [[TEXEL]], metadata !"round.upward", metadata !"fpexcept.strict") #[[ATTR10]]
; D16-NEXT:    ret half [[NARROW]]
;
; GFX7-LABEL: define half @constrained_truncation(
; GFX7-SAME: float [[S:%.*]], float [[T:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR1:[0-9]+]] {
; GFX7-NEXT:    [[TEXEL:%.*]] = call float @llvm.amdgcn.image.sample.2d.f32.f32.v8i32.v4i32(i32 1, float [[S]], float [[T]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0) #[[ATTR8:[0-9]+]]
; GFX7-NEXT:    [[NARROW:%.*]] = call half @llvm.experimental.constrained.fptrunc.f16.f32(float [[TEXEL]], metadata !"round.upward", metadata !"fpexcept.strict") #[[ATTR8]]
; GFX7-NEXT:    ret half [[NARROW]]
;
  %texel = call float @llvm.amdgcn.image.sample.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0) strictfp
  %narrow = call half @llvm.experimental.constrained.fptrunc.f16.f32(float %texel, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  ret half %narrow
}

!0 = !{!"kept"}
