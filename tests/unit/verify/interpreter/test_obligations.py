"""Threads, devices, long loops and inferred attributes: each freedom, and a step outside it."""

import pytest
from verifying import AGREES, DIFFERS, NOT_CHECKED, refines, side

PRELUDE = """
@g = global i32 0
@hi = constant [3 x i8] c"hi\\00"
@ho = constant [3 x i8] c"ho\\00"
declare void @any()
declare void @other()
declare i32 @handles(...)
declare i32 @peeks(ptr) memory(argmem: read) nounwind willreturn nosync
declare ptr @malloc(i64)
declare i32 @putchar(i32)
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


def in_a_context(result):
    return f"i32 @f() {{%x = alloca i32; %c = alloca ptr; store i32 4, ptr %x; store ptr %x, ptr %c; call void @takes(ptr %c); %r = load i32, ptr %x; ret i32 {result}}}"


def trying(callee, pad):
    return f"i32 @f() personality ptr @handles {{«invoke void @{callee}()|invoke void @any()» to label %x unwind label %u; x:; ret i32 0; u:; %e = landingpad {{ptr, i32}} {pad}}}; define void @calls() {{call void @any(); ret void}}"


RIGHT = {
    "pointer_in_a_context": in_a_context("%r"),
    "endless_loop_of_calls": "void @f() {e:; br label %l; l:; %c = phi i1 [true, %e], [%c, %l]; call void @any(); br i1 «%c|true», label %l, label %x; x:; ret void}",
    "volatile_argument": "void @f(ptr %p) «|memory(argmem: readwrite, inaccessiblemem: readwrite)» {store volatile i32 3, ptr %p; ret void}",
    "noalias_across_an_acquire": f"i32 @f(ptr noalias %p, ptr %q) {{{LOAD}; {ACQUIRE}; %s = load i32, ptr %p; ret i32 «%s|%r»}}",
    "invoke_of_a_definition": trying("calls", "catch ptr null; ret i32 1"),
    "tail_callee_has_an_alloca": "i32 @f() {%r = «tail call i32 @own()|add i32 2, 3»; ret i32 %r}; define i32 @own() {%p = alloca i32; store i32 5, ptr %p; %r = load i32, ptr %p; ret i32 %r}",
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
    "pointer_in_a_context": in_a_context("«%r|4»"),
    "captured_in_a_context": "void @f(ptr «|captures(none)» %p) {%c = alloca ptr; store ptr %p, ptr %c; call void @takes(ptr %c); ret void}",
    "captured_by_another_thread": f"void @f(ptr «|captures(none)» %p, ptr %q, ptr %s) {{store ptr %p, ptr %s; {RELEASE}; store ptr null, ptr %s; ret void}}",
    "object_behind_an_integer": "i64 @f() {%p = call ptr @malloc(i64 1); store i8 «3|4», ptr %p; %r = ptrtoint ptr %p to i64; ret i64 %r}",
    "asm_reads_memory": 'void @f() {«store i32 1, ptr @g|»; call void asm sideeffect "", "~{memory}"(); store i32 0, ptr @g; ret void}',
    "asm_gives_a_new_value": 'i32 @f() {%a = call i32 asm sideeffect "clock $0", "={eax}"(); %b = call i32 asm sideeffect "clock $0", "={eax}"(); ret i32 «%a|%b»}',
    "after_many_calls": filling(150, "call void @any()").replace(
        "x:;", "x:; store i32 «1|2», ptr @g;"
    ),
    "plain_store_beside_an_atomic_one": f"void {TWO} {{«|store i32 5, ptr %q»; store atomic i32 1, ptr %q monotonic, align 4; ret void}}",
    "atomic_load_is_repeated": "i32 @f(ptr %p) {%a = load atomic i32, ptr %p monotonic, align 4; «|%b = load atomic i32, ptr %p monotonic, align 4»; %r = add i32 %a, «%a|%b»; ret i32 %r}",
    "call_sinks_below_release": moved("%r = call i32 @peeks(ptr %p)", RELEASE, "%r"),
    "other_exception": trying("any", "cleanup; resume {ptr, i32} «%e|zeroinitializer»"),
    "handler_of_a_definition": trying("calls", "cleanup; ret i32 «1|2»"),
    "result_of_printing": "void @f() {call «|noundef range(i32 0, 1)» i32 @putchar(i32 10); ret void}",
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
    "never_defined_to_the_end": "i32 @f() {call void @any(); call void @llvm.assume(i1 false); ret i32 «1|2»}",
    "other_catch": trying("any", "catch ptr «@hi|@ho»; ret i32 1"),
    "captured_by_a_volatile_load": "void @f(ptr «|captures(none)» %p) {load volatile i32, ptr %p; ret void}",
    "tbaa_on_a_call": "void @f() {call void @any()«|, !tbaa !5»; ret void}",
    "one_more_invariant_load": f"i32 {TWO} {{load i32, ptr %q, !invariant.load !{{}}; {LOAD}«|, !invariant.load !{{}}»; ret i32 %r}}",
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
