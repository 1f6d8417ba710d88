; A module in which every part matters, for a test that changes it one token at a time.
target triple = "x86_64-unknown-linux-gnu"

$shared = comdat any

@limit = global i32 40, align 4
@steps = hidden constant [3 x i16] [i16 3, i16 5, i16 9], align 2
@depth = thread_local global i32 1, align 4
@calls = internal global i32 7, align 4
@ready = external global i32, align 4
@shared = weak_odr global i8 2, section ".data.shared", comdat, align 1
@greeting = private unnamed_addr constant [3 x i8] c"hi\00", align 1
@handlers = constant [2 x ptr] [ptr @publish, ptr @report], align 8
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @start, ptr null }]

declare void @show(ptr noundef, i8 signext)
declare i32 @measure(ptr readonly captures(none)) #0

define internal void @start() {
  store i32 11, ptr @depth, align 4
  ret void
}

define internal i32 @scaled(i32 %x) #1 {
  %r = mul i32 %x, 6
  ret i32 %r
}

define i32 @count(i32 noundef %x) {
  %old = load i32, ptr @calls, align 4
  %more = call i32 @scaled(i32 %x)
  %new = add i32 %old, %more
  store i32 %new, ptr @calls, align 4
  ret i32 %old
}

define void @publish(ptr nonnull %data, i32 %value) {
  store i32 %value, ptr %data, align 4, !tbaa !1
  store atomic i32 1, ptr @ready release, align 4
  ret void
}

define i32 @await(ptr %port) {
  %flag = load atomic i32, ptr @ready acquire, align 4
  %first = load volatile i32, ptr %port, align 4, !range !5
  fence seq_cst
  %r = xor i32 %flag, %first
  ret i32 %r
}

define zeroext i1 @report(ptr %p, ptr %q, i8 %code) #2 {
  call void @show(ptr @greeting, i8 %code)
  call void @show(ptr %q, i8 2)
  %size = call i32 @measure(ptr %p)
  %most = load i32, ptr @limit, align 4
  %fits = icmp ult i32 %size, %most
  br i1 %fits, label %yes, label %no, !prof !6

yes:
  ret i1 true

no:
  ret i1 false
}

attributes #0 = { nounwind memory(argmem: read) }
attributes #1 = { noinline }
attributes #2 = { "target-cpu"="x86-64" }

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"C"}
!5 = !{i32 0, i32 100}
!6 = !{!"branch_weights", i32 30, i32 10}
