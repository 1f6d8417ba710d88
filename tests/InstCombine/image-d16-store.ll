; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx700 < %s | FileCheck --check-prefixes=CHECK,GFX7 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx810 < %s | FileCheck --check-prefixes=CHECK,D16 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx900 < %s | FileCheck --check-prefixes=CHECK,D16 %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn--amdpal -mcpu=gfx1010 < %s | FileCheck --check-prefixes=CHECK,D16 %s
; REQUIRES: harness-backend
; LLVM has no D16 fold for stores.

; An image store of values that half holds exactly stores halves, from gfx8 on.

define void @extended_scalar(half %value, i32 %x, i32 %y, <8 x i32> %image) {
; D16-LABEL: define void @extended_scalar(
; D16-SAME: half [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0:[0-9]+]] {
; D16-NEXT:    call void @llvm.amdgcn.image.store.2d.f16.i32.v8i32(half [[VALUE]], i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret void
;
; GFX7-LABEL: define void @extended_scalar(
; GFX7-SAME: half [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0:[0-9]+]] {
; GFX7-NEXT:    [[WIDE:%.*]] = fpext half [[VALUE]] to float
; GFX7-NEXT:    call void @llvm.amdgcn.image.store.2d.f32.i32.v8i32(float [[WIDE]], i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    ret void
;
  %wide = fpext half %value to float
  call void @llvm.amdgcn.image.store.2d(float %wide, i32 1, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @extended_vector(<4 x half> %value, i32 %x, i32 %y, <8 x i32> %image) {
; D16-LABEL: define void @extended_vector(
; D16-SAME: <4 x half> [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    call void @llvm.amdgcn.image.store.2d.v4f16.i32.v8i32(<4 x half> [[VALUE]], i32 15, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret void
;
; GFX7-LABEL: define void @extended_vector(
; GFX7-SAME: <4 x half> [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[WIDE:%.*]] = fpext <4 x half> [[VALUE]] to <4 x float>
; GFX7-NEXT:    call void @llvm.amdgcn.image.store.2d.v4f32.i32.v8i32(<4 x float> [[WIDE]], i32 15, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    ret void
;
  %wide = fpext <4 x half> %value to <4 x float>
  call void @llvm.amdgcn.image.store.2d(<4 x float> %wide, i32 15, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @extended_to_mip_level(<2 x half> %value, i32 %x, i32 %y, <8 x i32> %image) {
; D16-LABEL: define void @extended_to_mip_level(
; D16-SAME: <2 x half> [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    call void @llvm.amdgcn.image.store.mip.1d.v2f16.i32.v8i32(<2 x half> [[VALUE]], i32 3, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret void
;
; GFX7-LABEL: define void @extended_to_mip_level(
; GFX7-SAME: <2 x half> [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[WIDE:%.*]] = fpext <2 x half> [[VALUE]] to <2 x float>
; GFX7-NEXT:    call void @llvm.amdgcn.image.store.mip.1d.v2f32.i32.v8i32(<2 x float> [[WIDE]], i32 3, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    ret void
;
  %wide = fpext <2 x half> %value to <2 x float>
  call void @llvm.amdgcn.image.store.mip.1d(<2 x float> %wide, i32 3, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @extension_has_second_use(half %value, ptr %out, i32 %x, i32 %y, <8 x i32> %image) {
; D16-LABEL: define void @extension_has_second_use(
; D16-SAME: half [[VALUE:%.*]], ptr [[OUT:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    [[WIDE:%.*]] = fpext half [[VALUE]] to float
; D16-NEXT:    store float [[WIDE]], ptr [[OUT]], align 4
; D16-NEXT:    call void @llvm.amdgcn.image.store.2d.f16.i32.v8i32(half [[VALUE]], i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret void
;
; GFX7-LABEL: define void @extension_has_second_use(
; GFX7-SAME: half [[VALUE:%.*]], ptr [[OUT:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[WIDE:%.*]] = fpext half [[VALUE]] to float
; GFX7-NEXT:    store float [[WIDE]], ptr [[OUT]], align 4
; GFX7-NEXT:    call void @llvm.amdgcn.image.store.2d.f32.i32.v8i32(float [[WIDE]], i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    ret void
;
  %wide = fpext half %value to float
  store float %wide, ptr %out
  call void @llvm.amdgcn.image.store.2d(float %wide, i32 1, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @exact_scalar(i32 %x, i32 %y, <8 x i32> %image) {
; D16-LABEL: define void @exact_scalar(
; D16-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    call void @llvm.amdgcn.image.store.2d.f16.i32.v8i32(half 0xH3600, i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret void
;
; GFX7-LABEL: define void @exact_scalar(
; GFX7-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    call void @llvm.amdgcn.image.store.2d.f32.i32.v8i32(float 3.750000e-01, i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    ret void
;
  call void @llvm.amdgcn.image.store.2d(float 0.375, i32 1, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @exact_extremes(i32 %x, i32 %y, <8 x i32> %image) {
; D16-LABEL: define void @exact_extremes(
; D16-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    call void @llvm.amdgcn.image.store.2d.v4f16.i32.v8i32(<4 x half> <half 0xH7BFF, half 0xH8000, half 0xH0001, half 0xH7C00>, i32 15, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret void
;
; GFX7-LABEL: define void @exact_extremes(
; GFX7-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    call void @llvm.amdgcn.image.store.2d.v4f32.i32.v8i32(<4 x float> <float 6.550400e+04, float -0.000000e+00, float 0x3E70000000000000, float 0x7FF0000000000000>, i32 15, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    ret void
;
  call void @llvm.amdgcn.image.store.2d(<4 x float> <float 65504.0, float -0.0, float 0x3E70000000000000, float 0x7FF0000000000000>, i32 15, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @undefined_lanes(i32 %x, i32 %y, <8 x i32> %image) {
; D16-LABEL: define void @undefined_lanes(
; D16-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    call void @llvm.amdgcn.image.store.2d.v3f16.i32.v8i32(<3 x half> <half 0xH3800, half undef, half poison>, i32 7, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; D16-NEXT:    ret void
;
; GFX7-LABEL: define void @undefined_lanes(
; GFX7-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    call void @llvm.amdgcn.image.store.2d.v3f32.i32.v8i32(<3 x float> <float 5.000000e-01, float undef, float poison>, i32 7, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; GFX7-NEXT:    ret void
;
  call void @llvm.amdgcn.image.store.2d(<3 x float> <float 0.5, float undef, float poison>, i32 7, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @metadata_stays(half %value, i32 %x, i32 %y, <8 x i32> %image) {
; D16-LABEL: define void @metadata_stays(
; D16-SAME: half [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; D16-NEXT:    call void @llvm.amdgcn.image.store.2d.f16.i32.v8i32(half [[VALUE]], i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0), !note [[META0:![0-9]+]]
; D16-NEXT:    ret void
;
; GFX7-LABEL: define void @metadata_stays(
; GFX7-SAME: half [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; GFX7-NEXT:    [[WIDE:%.*]] = fpext half [[VALUE]] to float
; GFX7-NEXT:    call void @llvm.amdgcn.image.store.2d.f32.i32.v8i32(float [[WIDE]], i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0), !note [[META0:![0-9]+]]
; GFX7-NEXT:    ret void
;
  %wide = fpext half %value to float
  call void @llvm.amdgcn.image.store.2d(float %wide, i32 1, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0), !note !0
  ret void
}

; The fold must not fire in the rest.

define void @plain_float(float %value, i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define void @plain_float(
; CHECK-SAME: float [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:    call void @llvm.amdgcn.image.store.2d.f32.i32.v8i32(float [[VALUE]], i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  call void @llvm.amdgcn.image.store.2d(float %value, i32 1, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @one_inexact_lane(i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define void @one_inexact_lane(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    call void @llvm.amdgcn.image.store.2d.v2f32.i32.v8i32(<2 x float> <float 1.000000e+00, float 2.049000e+03>, i32 3, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  call void @llvm.amdgcn.image.store.2d(<2 x float> <float 1.0, float 2049.0>, i32 3, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @too_large(i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define void @too_large(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    call void @llvm.amdgcn.image.store.2d.f32.i32.v8i32(float 6.553600e+04, i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  call void @llvm.amdgcn.image.store.2d(float 65536.0, i32 1, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @nan_payload_too_long(i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define void @nan_payload_too_long(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    call void @llvm.amdgcn.image.store.2d.f32.i32.v8i32(float 0x7FF8000020000000, i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  call void @llvm.amdgcn.image.store.2d(float 0x7FF8000020000000, i32 1, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @constant_expression_lane(i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define void @constant_expression_lane(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    call void @llvm.amdgcn.image.store.2d.v2f32.i32.v8i32(<2 x float> <float 1.000000e+00, float bitcast (i32 ptrtoint (ptr @plain_float to i32) to float)>, i32 3, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  call void @llvm.amdgcn.image.store.2d(<2 x float> <float 1.0, float bitcast (i32 ptrtoint (ptr @plain_float to i32) to float)>, i32 3, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @extended_to_double(half %value, i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define void @extended_to_double(
; CHECK-SAME: half [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[WIDE:%.*]] = fpext half [[VALUE]] to double
; CHECK-NEXT:    call void @llvm.amdgcn.image.store.2d.f64.i32.v8i32(double [[WIDE]], i32 3, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  %wide = fpext half %value to double
  call void @llvm.amdgcn.image.store.2d(double %wide, i32 3, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @extended_from_bfloat(bfloat %value, i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define void @extended_from_bfloat(
; CHECK-SAME: bfloat [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[WIDE:%.*]] = fpext bfloat [[VALUE]] to float
; CHECK-NEXT:    call void @llvm.amdgcn.image.store.2d.f32.i32.v8i32(float [[WIDE]], i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  %wide = fpext bfloat %value to float
  call void @llvm.amdgcn.image.store.2d(float %wide, i32 1, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

; Integer data reaches a store as the bits of floats.
define void @zero_extended_integer(<4 x i16> %value, i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define void @zero_extended_integer(
; CHECK-SAME: <4 x i16> [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[WIDE:%.*]] = zext <4 x i16> [[VALUE]] to <4 x i32>
; CHECK-NEXT:    [[BITS:%.*]] = bitcast <4 x i32> [[WIDE]] to <4 x float>
; CHECK-NEXT:    call void @llvm.amdgcn.image.store.2d.v4f32.i32.v8i32(<4 x float> [[BITS]], i32 15, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  %wide = zext <4 x i16> %value to <4 x i32>
  %bits = bitcast <4 x i32> %wide to <4 x float>
  call void @llvm.amdgcn.image.store.2d(<4 x float> %bits, i32 15, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @sign_extended_integer(i16 %value, i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define void @sign_extended_integer(
; CHECK-SAME: i16 [[VALUE:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[WIDE:%.*]] = sext i16 [[VALUE]] to i32
; CHECK-NEXT:    [[BITS:%.*]] = bitcast i32 [[WIDE]] to float
; CHECK-NEXT:    call void @llvm.amdgcn.image.store.2d.f32.i32.v8i32(float [[BITS]], i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  %wide = sext i16 %value to i32
  %bits = bitcast i32 %wide to float
  call void @llvm.amdgcn.image.store.2d(float %bits, i32 1, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define void @small_integer_constant(i32 %x, i32 %y, <8 x i32> %image) {
; CHECK-LABEL: define void @small_integer_constant(
; CHECK-SAME: i32 [[X:%.*]], i32 [[Y:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    call void @llvm.amdgcn.image.store.2d.f32.i32.v8i32(float 0x36CC000000000000, i32 1, i32 [[X]], i32 [[Y]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret void
;
  %bits = bitcast i32 7 to float
  call void @llvm.amdgcn.image.store.2d(float %bits, i32 1, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define float @atomic_operand(half %value, i32 %x, <8 x i32> %image) {
; CHECK-LABEL: define float @atomic_operand(
; CHECK-SAME: half [[VALUE:%.*]], i32 [[X:%.*]], <8 x i32> [[IMAGE:%.*]]) #[[ATTR0]] {
; CHECK-NEXT:    [[WIDE:%.*]] = fpext half [[VALUE]] to float
; CHECK-NEXT:    [[OLD:%.*]] = call float @llvm.amdgcn.image.atomic.fmax.1d.f32.i32.v8i32(float [[WIDE]], i32 [[X]], <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT:    ret float [[OLD]]
;
  %wide = fpext half %value to float
  %old = call float @llvm.amdgcn.image.atomic.fmax.1d(float %wide, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %old
}

!0 = !{!"kept"}
