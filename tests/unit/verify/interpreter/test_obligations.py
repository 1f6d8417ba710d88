"""Threads, devices, long loops and inferred attributes: each freedom, and a step outside it."""

import pytest
from verifying import AGREES, DIFFERS, NOT_CHECKED, refines, side

PRELUDE = """
@g = global i32 0
@hi = constant [3 x i8] c"hi\\00"
@ho = constant [3 x i8] c"ho\\00"
declare void @any()
declare void @other()
declare void @sets(i32) memory(inaccessiblemem: write)
declare void @takes(ptr)
declare ptr @make(i64)
declare ptr @sized(i64) allocsize(0)
declare i32 @fputs(ptr, ptr)
declare i32 @fprintf(ptr, ptr, ...)
declare i64 @fwrite(ptr, i64, i64, ptr)
define void @writes(ptr %p) {
  store i32 1, ptr %p
  ret void
}
!0 = !{ptr @any, ptr @other}
!1 = !{ptr @any}
!2 = !{!"root"}
!3 = !{!2, i64 4, !"int"}
!4 = !{!2, i64 4, !"float"}
!5 = !{!3, !3, i64 0, i64 4}
!6 = !{!4, !4, i64 0, i64 4}
"""
TWO = "@f(ptr %p, ptr %q)"
ACQUIRE = "%a = load atomic i32, ptr %q acquire, align 4"
RELEASE = "store atomic i32 1, ptr %q release, align 4"
LOAD, STORE = "%r = load i32, ptr %p", "store i32 7, ptr %p"
APART = "@f(ptr %unused, ptr noalias %q)"


def ordering(kind, change):
    access = "load atomic i32, ptr %p" if kind == "load" else "store atomic i32 1, ptr %p"
    return f"void {TWO} {{{access} {change}, align 4; ret void}}"


def moved(first, second, result="0"):
    """The two accesses are to different objects."""
    body = f"«{first}; {second}|{second}; {first}»".replace("%p", "@g")
    return f"i32 {APART} {{{body}; ret i32 {result}}}"


def filling(count, stored):
    return f"""void @f(ptr %p, i1 %go) {{e:; br i1 %go, label %l, label %x; l:
        %i = phi i64 [0, %e], [%j, %l]; %a = getelementptr inbounds i32, ptr %p, i64 %i
        {stored}; %j = add i64 %i, 1; %c = icmp ult i64 %j, {count}
        br i1 %c, label %l, label %x; x:; ret void}}"""


def typed(second):
    return f"""i32 {TWO} {{store i32 1, ptr %p, !tbaa !5; store i32 2, ptr %q, !tbaa {second}
        %r = load i32, ptr %p, !tbaa !5; ret i32 «%r|1»}}"""


RIGHT = {
    "stronger_load": ordering("load", "«monotonic|seq_cst»"),
    "wider_scope": ordering("store", '«syncscope("singlethread")|» release'),
    "load_sinks_below_acquire": moved(LOAD, ACQUIRE, "%r"),
    "store_rises_above_release": moved(RELEASE, STORE),
    "adjoining_fences": "void @f() {fence seq_cst; «fence acquire|»; ret void}",
    "atomic_on_a_private_alloca": "i32 @f() {%p = alloca i32; «store atomic i32 1, ptr %p seq_cst, align 4|»; ret i32 0}",
    "two_volatile_loads": "i32 @f(ptr %p) {%a = load volatile i32, ptr %p; %b = load volatile i32, ptr %p; %r = add i32 «%a, %b|%b, %a»; ret i32 %r}",
    "long_loop": filling(1024, "store i32 7, ptr %a"),
    "captures_none": f"i32 @f(ptr «|captures(none)» %p) {{{LOAD}; ret i32 %r}}",
    "captured_by_return": "ptr @f(ptr «|captures(ret: address, provenance)» %p) {ret ptr %p}",
    "initializes": f"void @f(ptr «|initializes((0, 4))» %p) {{{STORE}; ret void}}",
    "nosync": f"void {TWO} «|nosync» {{store atomic i32 1, ptr %p monotonic, align 4; ret void}}",
    "norecurse": "void @f(ptr %p) «|norecurse» {call void @writes(ptr %p); ret void}",
    "memory_of_a_callee": "void @f(ptr %p) {call void @writes(ptr %p) «|memory(argmem: write)»; ret void}",
    "tail_call_with_a_callers_alloca": "void @f() {%p = alloca i32; call void @passes(ptr %p); ret void}; define void @passes(ptr %p) {«|tail» call void @takes(ptr %p); ret void}",
    "allocsize": "ptr @f() {%r = call «|dereferenceable_or_null(8)» ptr @sized(i64 8); ret ptr %r}",
    "repeated_call": "void @f() {call void @sets(i32 1); «call void @sets(i32 1)|»; call void @any(); ret void}",
    "one_callee": "void @f(ptr %p) {call void «%p(), !callees !1|@any()»; ret void}",
    "stream": "void @f(ptr %p) {call «i32 (ptr, ptr, ...) @fprintf(ptr %p, ptr @hi)|i64 @fwrite(ptr @hi, i64 2, i64 1, ptr %p)»; ret void}",
    "tbaa_with_sizes": typed("!6"),
}
WRONG = {
    "weaker_load": ordering("load", "«seq_cst|acquire»"),
    "unordered_load": ordering("load", "«seq_cst|unordered»"),
    "narrower_scope": ordering("store", '«|syncscope("singlethread")» release'),
    "one_of_two_becomes_plain": f"void {TWO} {{store atomic i32 1, ptr %p seq_cst, align 4; store «atomic|» i32 2, ptr %q «seq_cst|», align 4; ret void}}",
    "update_is_split": "i32 @f(ptr %p) {«%r = atomicrmw add ptr %p, i32 1 monotonic|%r = load atomic i32, ptr %p monotonic, align 4; %s = add i32 %r, 1; store atomic i32 %s, ptr %p monotonic, align 4»; ret i32 %r}",
    "weaker_on_failure": "void @f(ptr %p) {cmpxchg ptr %p, i32 0, i32 1 acq_rel «acquire|monotonic»; ret void}",
    "load_rises_above_acquire": moved(ACQUIRE, LOAD, "%r"),
    "store_sinks_below_release": moved(STORE, RELEASE),
    "fence_is_lost": f"void {TWO} {{fence release; {STORE}; «fence release|»; ret void}}",
    "volatile_loads_folded": "i32 @f(ptr %p) {%a = load volatile i32, ptr %p; %b = load volatile i32, ptr %p; %r = sub i32 %a, %b; ret i32 «%r|0»}",
    "long_loop_emptied": filling(1024, "«store i32 7, ptr %a|»"),
    "long_loop_one_short": filling("«1024|1023»", "store i32 7, ptr %a"),
    "captures_none": "void @f(ptr «|captures(none)» %p, ptr %q) {store ptr %p, ptr %q; ret void}",
    "initializes_more": f"void @f(ptr «|initializes((0, 8))» %p) {{{STORE}; ret void}}",
    "initializes_after_reading": f"i32 @f(ptr «|initializes((0, 4))» %p) {{{LOAD}; {STORE}; ret i32 %r}}",
    "nosync": f"void {TWO} «|nosync» {{{RELEASE}; ret void}}",
    "norecurse": "void @f(i1 %c) «|norecurse» {br i1 %c, label %a, label %x; a:; call void @f(i1 false); br label %x; x:; ret void}",
    "memory_of_a_callee": "void @f(ptr %p) {call void @writes(ptr %p) «|memory(argmem: read)»; ret void}",
    "tail_call_with_an_own_alloca": "void @f() {%p = alloca i32; «|tail» call void @writes(ptr %p); ret void}",
    "constant_is_read": "void @f() {call void @takes(ptr «|writeonly» @hi); ret void}",
    "result_is_not_new": "«|noalias» ptr @f(ptr %p) {ret ptr %p}",
    "call_that_repeats_nothing": "void @f() {call void @sets(i32 1); «call void @sets(i32 2)|»; call void @any(); ret void}",
    "call_that_reads_what_it_wrote": "void @f() {call void @any(); «call void @any()|»; ret void}",
    "uncaptured_pointers_may_be_equal": "i1 @f(ptr captures(none) %p, ptr %q) {%r = icmp eq ptr %p, %q; ret i1 «%r|false»}",
    "one_of_two_callees": "void @f(ptr %p) {call void «%p(), !callees !0|@any()»; ret void}",
    "other_text": "void @f(ptr %p) {call i32 @fputs(ptr «@hi|@ho», ptr %p); ret void}",
    "other_stream": f"void {TWO} {{call i32 @fputs(ptr @hi, ptr «%p|%q»); ret void}}",
    "tbaa_with_sizes": typed("!5"),
    "a_byte_that_freeze_cannot_choose": "i8 @f() {%a = freeze i8 poison; %r = and i8 %a, 127; ret i8 «%r|200»}",
}
UNSURE = {
    "endless_count": filling(1 << 40, "«call void @llvm.donothing()|»").replace("inbounds", ""),
    "path_for_inputs_that_we_leave": """void @f(i32 %n) {e:
        «|%big = icmp sgt i32 %n, 100000; br i1 %big, label %w, label %s; w:; store i32 1, ptr @g; br label %s»
        «br label %s|»; s:; br label %l; l:; %i = phi i32 [0, %s], [%j, %l]; %j = add i32 %i, 1
        %c = icmp slt i32 %j, %n; br i1 %c, label %l, label %x; x:; ret void}""",
    "new_fence": f"void {TWO} {{«|fence release»; store atomic i32 1, ptr %q «release|monotonic», align 4; ret void}}",
    "noalias_of_an_unknown_call": "ptr @f() {%r = call «|noalias» ptr @make(i64 8); ret ptr %r}",
    "beyond_allocsize": "ptr @f() {%r = call «|dereferenceable_or_null(9)» ptr @sized(i64 8); ret ptr %r}",
    "attribute_in_quotes": 'void @f() «|"amdgpu-no-heap-ptr"» {ret void}',
    "no_longer_convergent": "void @f() «convergent|» {call void @any() convergent; ret void}",
}


@pytest.mark.parametrize(
    ("verdict", "case"),
    [
        pytest.param(verdict, case, id=f"{name} {verdict}")
        for verdict, cases in ((AGREES, RIGHT), (DIFFERS, WRONG), (NOT_CHECKED, UNSURE))
        for name, case in cases.items()
    ],
)
def test_verdict(verdict, case):
    sides = (f"define {side(case, number)}{PRELUDE}" for number in (1, 2))
    judgement = refines(*sides, "-mtriple=x86_64-linux-gnu")
    assert judgement.verdict.value == verdict, judgement.detail
