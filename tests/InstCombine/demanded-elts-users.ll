; RUN: opt -S -passes=instcombine -mtriple=amdgcn-amd-amdhsa < %s | FileCheck %s
; REQUIRES: harness-backend
; With several users, LLVM looks only at those that extract or shuffle.

; The demand on a load is followed through every one of its users, to a depth of ten.

define float @bitcast_beside_extract(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out) {
; CHECK-LABEL: define float @bitcast_beside_extract(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[TMP1:%.*]] = shufflevector <2 x i32> [[DATA]], <2 x i32> poison, <4 x i32> <i32 poison, i32 1, i32 poison, i32 poison>
; CHECK-NEXT:    [[X:%.*]] = extractelement <2 x i32> [[DATA]], i64 0
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[RESULT:%.*]] = bitcast <4 x i32> [[TMP1]] to <4 x float>
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x float> [[RESULT]], i64 1
; CHECK-NEXT:    ret float [[Y]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x i32> %data, i32 0
  store i32 %x, ptr %out
  %result = bitcast <4 x i32> %data to <4 x float>
  %y = extractelement <4 x float> %result, i32 1
  ret float %y
}

define i32 @compare_and_select(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out, <4 x i32> %limit, <4 x i32> %other) {
; CHECK-LABEL: define i32 @compare_and_select(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]], <4 x i32> [[LIMIT:%.*]], <4 x i32> [[OTHER:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[TMP1:%.*]] = shufflevector <2 x i32> [[DATA]], <2 x i32> poison, <4 x i32> <i32 poison, i32 1, i32 poison, i32 poison>
; CHECK-NEXT:    [[X:%.*]] = extractelement <2 x i32> [[DATA]], i64 0
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[LESS:%.*]] = icmp slt <4 x i32> [[TMP1]], [[LIMIT]]
; CHECK-NEXT:    [[RESULT:%.*]] = select <4 x i1> [[LESS]], <4 x i32> [[TMP1]], <4 x i32> [[OTHER]]
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x i32> [[RESULT]], i64 1
; CHECK-NEXT:    ret i32 [[Y]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x i32> %data, i32 0
  store i32 %x, ptr %out
  %less = icmp slt <4 x i32> %data, %limit
  %result = select <4 x i1> %less, <4 x i32> %data, <4 x i32> %other
  %y = extractelement <4 x i32> %result, i32 1
  ret i32 %y
}

define i32 @lanewise_intrinsic(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out) {
; CHECK-LABEL: define i32 @lanewise_intrinsic(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[TMP1:%.*]] = shufflevector <2 x i32> [[DATA]], <2 x i32> poison, <4 x i32> <i32 poison, i32 1, i32 poison, i32 poison>
; CHECK-NEXT:    [[X:%.*]] = extractelement <2 x i32> [[DATA]], i64 0
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[RESULT:%.*]] = call <4 x i32> @llvm.ctpop.v4i32(<4 x i32> [[TMP1]])
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x i32> [[RESULT]], i64 1
; CHECK-NEXT:    ret i32 [[Y]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x i32> %data, i32 0
  store i32 %x, ptr %out
  %result = call <4 x i32> @llvm.ctpop(<4 x i32> %data)
  %y = extractelement <4 x i32> %result, i32 1
  ret i32 %y
}

define i32 @freeze(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out) {
; CHECK-LABEL: define i32 @freeze(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[TMP1:%.*]] = shufflevector <2 x i32> [[DATA]], <2 x i32> poison, <4 x i32> <i32 poison, i32 1, i32 poison, i32 poison>
; CHECK-NEXT:    [[X:%.*]] = extractelement <2 x i32> [[DATA]], i64 0
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[RESULT:%.*]] = freeze <4 x i32> [[TMP1]]
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x i32> [[RESULT]], i64 1
; CHECK-NEXT:    ret i32 [[Y]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x i32> %data, i32 0
  store i32 %x, ptr %out
  %result = freeze <4 x i32> %data
  %y = extractelement <4 x i32> %result, i32 1
  ret i32 %y
}

define float @bitcasts_in_two_blocks(<4 x i32> %buffer, i32 %offset, i32 %base, i1 %condition) {
; CHECK-LABEL: define float @bitcasts_in_two_blocks(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], i1 [[CONDITION:%.*]]) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[TMP0:%.*]] = shufflevector <2 x i32> [[DATA]], <2 x i32> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; CHECK-NEXT:    br i1 [[CONDITION]], label [[LEFT:%.*]], label [[RIGHT:%.*]]
; CHECK:       left:
; CHECK-NEXT:    [[A:%.*]] = bitcast <4 x i32> [[TMP0]] to <4 x float>
; CHECK-NEXT:    [[X:%.*]] = extractelement <4 x float> [[A]], i64 0
; CHECK-NEXT:    ret float [[X]]
; CHECK:       right:
; CHECK-NEXT:    [[B:%.*]] = bitcast <4 x i32> [[TMP0]] to <4 x float>
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x float> [[B]], i64 1
; CHECK-NEXT:    ret float [[Y]]
;
entry:
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  br i1 %condition, label %left, label %right

left:
  %a = bitcast <4 x i32> %data to <4 x float>
  %x = extractelement <4 x float> %a, i32 0
  ret float %x

right:
  %b = bitcast <4 x i32> %data to <4 x float>
  %y = extractelement <4 x float> %b, i32 1
  ret float %y
}

define i32 @phi(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out, i1 %condition) {
; CHECK-LABEL: define i32 @phi(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]], i1 [[CONDITION:%.*]]) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[TMP0:%.*]] = shufflevector <2 x i32> [[DATA]], <2 x i32> poison, <4 x i32> <i32 poison, i32 1, i32 poison, i32 poison>
; CHECK-NEXT:    [[X:%.*]] = extractelement <2 x i32> [[DATA]], i64 0
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    br i1 [[CONDITION]], label [[OTHER:%.*]], label [[JOIN:%.*]]
; CHECK:       other:
; CHECK-NEXT:    br label [[JOIN]]
; CHECK:       join:
; CHECK-NEXT:    [[RESULT:%.*]] = phi <4 x i32> [ [[TMP0]], [[ENTRY:%.*]] ], [ zeroinitializer, [[OTHER]] ]
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x i32> [[RESULT]], i64 1
; CHECK-NEXT:    ret i32 [[Y]]
;
entry:
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x i32> %data, i32 0
  store i32 %x, ptr %out
  br i1 %condition, label %other, label %join

other:
  br label %join

join:
  %result = phi <4 x i32> [ %data, %entry ], [ zeroinitializer, %other ]
  %y = extractelement <4 x i32> %result, i32 1
  ret i32 %y
}

define i32 @at_depth_limit(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out) {
; CHECK-LABEL: define i32 @at_depth_limit(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[TMP1:%.*]] = shufflevector <2 x i32> [[DATA]], <2 x i32> poison, <4 x i32> <i32 poison, i32 1, i32 poison, i32 poison>
; CHECK-NEXT:    [[X:%.*]] = extractelement <2 x i32> [[DATA]], i64 0
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[STEP1:%.*]] = freeze <4 x i32> [[TMP1]]
; CHECK-NEXT:    [[STEP2:%.*]] = freeze <4 x i32> [[STEP1]]
; CHECK-NEXT:    [[STEP3:%.*]] = freeze <4 x i32> [[STEP2]]
; CHECK-NEXT:    [[STEP4:%.*]] = freeze <4 x i32> [[STEP3]]
; CHECK-NEXT:    [[STEP5:%.*]] = freeze <4 x i32> [[STEP4]]
; CHECK-NEXT:    [[STEP6:%.*]] = freeze <4 x i32> [[STEP5]]
; CHECK-NEXT:    [[STEP7:%.*]] = freeze <4 x i32> [[STEP6]]
; CHECK-NEXT:    [[STEP8:%.*]] = freeze <4 x i32> [[STEP7]]
; CHECK-NEXT:    [[STEP9:%.*]] = freeze <4 x i32> [[STEP8]]
; CHECK-NEXT:    [[RESULT:%.*]] = freeze <4 x i32> [[STEP9]]
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x i32> [[RESULT]], i64 1
; CHECK-NEXT:    ret i32 [[Y]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x i32> %data, i32 0
  store i32 %x, ptr %out
  %step1 = freeze <4 x i32> %data
  %step2 = freeze <4 x i32> %step1
  %step3 = freeze <4 x i32> %step2
  %step4 = freeze <4 x i32> %step3
  %step5 = freeze <4 x i32> %step4
  %step6 = freeze <4 x i32> %step5
  %step7 = freeze <4 x i32> %step6
  %step8 = freeze <4 x i32> %step7
  %step9 = freeze <4 x i32> %step8
  %result = freeze <4 x i32> %step9
  %y = extractelement <4 x i32> %result, i32 1
  ret i32 %y
}

; The load must stay whole in the rest.

define i32 @past_depth_limit(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out) {
; CHECK-LABEL: define i32 @past_depth_limit(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x i32> @llvm.amdgcn.raw.buffer.load.v4i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[X:%.*]] = extractelement <4 x i32> [[DATA]], i64 0
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[STEP1:%.*]] = freeze <4 x i32> [[DATA]]
; CHECK-NEXT:    [[STEP2:%.*]] = freeze <4 x i32> [[STEP1]]
; CHECK-NEXT:    [[STEP3:%.*]] = freeze <4 x i32> [[STEP2]]
; CHECK-NEXT:    [[STEP4:%.*]] = freeze <4 x i32> [[STEP3]]
; CHECK-NEXT:    [[STEP5:%.*]] = freeze <4 x i32> [[STEP4]]
; CHECK-NEXT:    [[STEP6:%.*]] = freeze <4 x i32> [[STEP5]]
; CHECK-NEXT:    [[STEP7:%.*]] = freeze <4 x i32> [[STEP6]]
; CHECK-NEXT:    [[STEP8:%.*]] = freeze <4 x i32> [[STEP7]]
; CHECK-NEXT:    [[STEP9:%.*]] = freeze <4 x i32> [[STEP8]]
; CHECK-NEXT:    [[STEP10:%.*]] = freeze <4 x i32> [[STEP9]]
; CHECK-NEXT:    [[RESULT:%.*]] = freeze <4 x i32> [[STEP10]]
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x i32> [[RESULT]], i64 1
; CHECK-NEXT:    ret i32 [[Y]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x i32> %data, i32 0
  store i32 %x, ptr %out
  %step1 = freeze <4 x i32> %data
  %step2 = freeze <4 x i32> %step1
  %step3 = freeze <4 x i32> %step2
  %step4 = freeze <4 x i32> %step3
  %step5 = freeze <4 x i32> %step4
  %step6 = freeze <4 x i32> %step5
  %step7 = freeze <4 x i32> %step6
  %step8 = freeze <4 x i32> %step7
  %step9 = freeze <4 x i32> %step8
  %step10 = freeze <4 x i32> %step9
  %result = freeze <4 x i32> %step10
  %y = extractelement <4 x i32> %result, i32 1
  ret i32 %y
}

; A poison lane in a divisor is undefined behaviour, demanded or not.
define i32 @divisor(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out, <4 x i32> %dividend) {
; CHECK-LABEL: define i32 @divisor(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]], <4 x i32> [[DIVIDEND:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x i32> @llvm.amdgcn.raw.buffer.load.v4i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[X:%.*]] = extractelement <4 x i32> [[DATA]], i64 0
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[RESULT:%.*]] = udiv <4 x i32> [[DIVIDEND]], [[DATA]]
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x i32> [[RESULT]], i64 1
; CHECK-NEXT:    ret i32 [[Y]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x i32> %data, i32 0
  store i32 %x, ptr %out
  %result = udiv <4 x i32> %dividend, %data
  %y = extractelement <4 x i32> %result, i32 1
  ret i32 %y
}

define i32 @noundef_argument(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out) {
; CHECK-LABEL: define i32 @noundef_argument(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x i32> @llvm.amdgcn.raw.buffer.load.v4i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[X:%.*]] = extractelement <4 x i32> [[DATA]], i64 0
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[RESULT:%.*]] = call <4 x i32> @llvm.ctpop.v4i32(<4 x i32> noundef [[DATA]])
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x i32> [[RESULT]], i64 1
; CHECK-NEXT:    ret i32 [[Y]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x i32> %data, i32 0
  store i32 %x, ptr %out
  %result = call <4 x i32> @llvm.ctpop(<4 x i32> noundef %data)
  %y = extractelement <4 x i32> %result, i32 1
  ret i32 %y
}

define i32 @unknown_call(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out) {
; CHECK-LABEL: define i32 @unknown_call(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x i32> @llvm.amdgcn.raw.buffer.load.v4i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[X:%.*]] = extractelement <4 x i32> [[DATA]], i64 0
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[RESULT:%.*]] = call <4 x i32> @mix(<4 x i32> [[DATA]])
; CHECK-NEXT:    [[Y:%.*]] = extractelement <4 x i32> [[RESULT]], i64 1
; CHECK-NEXT:    ret i32 [[Y]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x i32> %data, i32 0
  store i32 %x, ptr %out
  %result = call <4 x i32> @mix(<4 x i32> %data)
  %y = extractelement <4 x i32> %result, i32 1
  ret i32 %y
}

define i128 @bitcast_to_scalar(<4 x i32> %buffer, i32 %offset, i32 %base, ptr %out) {
; CHECK-LABEL: define i128 @bitcast_to_scalar(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x i32> @llvm.amdgcn.raw.buffer.load.v4i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    [[X:%.*]] = extractelement <4 x i32> [[DATA]], i64 0
; CHECK-NEXT:    store i32 [[X]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[RESULT:%.*]] = bitcast <4 x i32> [[DATA]] to i128
; CHECK-NEXT:    ret i128 [[RESULT]]
;
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  %x = extractelement <4 x i32> %data, i32 0
  store i32 %x, ptr %out
  %result = bitcast <4 x i32> %data to i128
  ret i128 %result
}

define void @loop_rotates_lanes(<4 x i32> %buffer, i32 %offset, i32 %base) {
; CHECK-LABEL: define void @loop_rotates_lanes(
; CHECK-SAME: <4 x i32> [[BUFFER:%.*]], i32 [[OFFSET:%.*]], i32 [[BASE:%.*]]) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    [[DATA:%.*]] = call <4 x i32> @llvm.amdgcn.raw.buffer.load.v4i32(<4 x i32> [[BUFFER]], i32 [[OFFSET]], i32 [[BASE]], i32 0)
; CHECK-NEXT:    br label [[LOOP:%.*]]
; CHECK:       loop:
; CHECK-NEXT:    [[CURRENT:%.*]] = phi <4 x i32> [ [[DATA]], [[ENTRY:%.*]] ], [ [[NEXT:%.*]], [[LOOP]] ]
; CHECK-NEXT:    [[X:%.*]] = extractelement <4 x i32> [[CURRENT]], i64 0
; CHECK-NEXT:    [[NEXT]] = shufflevector <4 x i32> [[CURRENT]], <4 x i32> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
; CHECK-NEXT:    [[DONE:%.*]] = icmp eq i32 [[X]], 0
; CHECK-NEXT:    br i1 [[DONE]], label [[EXIT:%.*]], label [[LOOP]]
; CHECK:       exit:
; CHECK-NEXT:    ret void
;
entry:
  %data = call <4 x i32> @llvm.amdgcn.raw.buffer.load(<4 x i32> %buffer, i32 %offset, i32 %base, i32 0)
  br label %loop

loop:
  %current = phi <4 x i32> [ %data, %entry ], [ %next, %loop ]
  %x = extractelement <4 x i32> %current, i32 0
  %next = shufflevector <4 x i32> %current, <4 x i32> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %done = icmp eq i32 %x, 0
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

declare <4 x i32> @mix(<4 x i32>)
