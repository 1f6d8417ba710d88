; RUN: opt -S -passes=instcombine -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 < %s | FileCheck --check-prefixes=BOTH %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -mattr=-a16 < %s | FileCheck --check-prefixes=G16 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -mattr=-g16 < %s | FileCheck --check-prefixes=A16 %s
; REQUIRES: harness-backend
; LLVM leaves the coordinates wide once the gradients are halves.

; A16 and G16 follow the subtarget's features, and each can finish what the other began.

define <4 x float> @everything_extended(half %dsdx, half %dsdy, half %s, <8 x i32> %image, <4 x i32> %sampler) {
; BOTH-LABEL: define <4 x float> @everything_extended(
; BOTH-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0:[0-9]+]] {
; BOTH-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f16.f16.v8i32.v4i32(i32 15, half [[DSDX]], half [[DSDY]], half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; BOTH-NEXT:    ret <4 x float> [[TEXEL]]
;
; G16-LABEL: define <4 x float> @everything_extended(
; G16-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0:[0-9]+]] {
; G16-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; G16-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f16.f32.v8i32.v4i32(i32 15, half [[DSDX]], half [[DSDY]], float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; G16-NEXT:    ret <4 x float> [[TEXEL]]
;
; A16-LABEL: define <4 x float> @everything_extended(
; A16-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], half [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0:[0-9]+]] {
; A16-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f16.f16.v8i32.v4i32(i32 15, half [[DSDX]], half [[DSDY]], half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; A16-NEXT:    ret <4 x float> [[TEXEL]]
;
  %dsdx32 = fpext half %dsdx to float
  %dsdy32 = fpext half %dsdy to float
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.d.1d(i32 15, float %dsdx32, float %dsdy32, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @gradients_extended(half %dsdx, half %dsdy, float %s, <8 x i32> %image, <4 x i32> %sampler) {
; BOTH-LABEL: define <4 x float> @gradients_extended(
; BOTH-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; BOTH-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f16.f32.v8i32.v4i32(i32 15, half [[DSDX]], half [[DSDY]], float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; BOTH-NEXT:    ret <4 x float> [[TEXEL]]
;
; G16-LABEL: define <4 x float> @gradients_extended(
; G16-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; G16-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f16.f32.v8i32.v4i32(i32 15, half [[DSDX]], half [[DSDY]], float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; G16-NEXT:    ret <4 x float> [[TEXEL]]
;
; A16-LABEL: define <4 x float> @gradients_extended(
; A16-SAME: half [[DSDX:%.*]], half [[DSDY:%.*]], float [[S:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; A16-NEXT:    [[DSDX32:%.*]] = fpext half [[DSDX]] to float
; A16-NEXT:    [[DSDY32:%.*]] = fpext half [[DSDY]] to float
; A16-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f32.f32.v8i32.v4i32(i32 15, float [[DSDX32]], float [[DSDY32]], float [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; A16-NEXT:    ret <4 x float> [[TEXEL]]
;
  %dsdx32 = fpext half %dsdx to float
  %dsdy32 = fpext half %dsdy to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.d.1d(i32 15, float %dsdx32, float %dsdy32, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}

define <4 x float> @gradients_already_narrow(half %s, half %dsdx, half %dsdy, <8 x i32> %image, <4 x i32> %sampler) {
; BOTH-LABEL: define <4 x float> @gradients_already_narrow(
; BOTH-SAME: half [[S:%.*]], half [[DSDX:%.*]], half [[DSDY:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; BOTH-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f16.f16.v8i32.v4i32(i32 15, half [[DSDX]], half [[DSDY]], half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; BOTH-NEXT:    ret <4 x float> [[TEXEL]]
;
; G16-LABEL: define <4 x float> @gradients_already_narrow(
; G16-SAME: half [[S:%.*]], half [[DSDX:%.*]], half [[DSDY:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; G16-NEXT:    [[S32:%.*]] = fpext half [[S]] to float
; G16-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f16.f32.v8i32.v4i32(i32 15, half [[DSDX]], half [[DSDY]], float [[S32]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; G16-NEXT:    ret <4 x float> [[TEXEL]]
;
; A16-LABEL: define <4 x float> @gradients_already_narrow(
; A16-SAME: half [[S:%.*]], half [[DSDX:%.*]], half [[DSDY:%.*]], <8 x i32> [[IMAGE:%.*]], <4 x i32> [[SAMPLER:%.*]]) #[[ATTR0]] {
; A16-NEXT:    [[TEXEL:%.*]] = call <4 x float> @llvm.amdgcn.image.sample.d.1d.v4f32.f16.f16.v8i32.v4i32(i32 15, half [[DSDX]], half [[DSDY]], half [[S]], <8 x i32> [[IMAGE]], <4 x i32> [[SAMPLER]], i1 false, i32 0, i32 0)
; A16-NEXT:    ret <4 x float> [[TEXEL]]
;
  %s32 = fpext half %s to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.d.1d(i32 15, half %dsdx, half %dsdy, float %s32, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %texel
}
