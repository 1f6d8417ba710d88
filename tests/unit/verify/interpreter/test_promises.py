"""Poison, undef, attributes, objects and calls: each freedom, and a rewrite just outside it.

A case is one text. `«old|new»` is where the output differs, and `;` ends a line.
"""

import re

import pytest
import verifying
from verifying import AGREES, DIFFERS, NOT_CHECKED, refines

from harness.verify.verdicts import Trials

X86 = "-mtriple=x86_64-linux-gnu"
PRELUDE = """
@g = global i32 0
@table = constant [3 x i16] [i16 7, i16 8, i16 9]
@weak = weak constant i32 1
@word = constant [4 x i8] c"abc\\00"
@newline = constant [5 x i8] c"abc\\0A\\00"
declare void @any()
declare void @takes(ptr)
declare i32 @number(i32)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @reads(ptr) memory(read) nounwind willreturn
declare void @stays() nounwind willreturn
declare noalias ptr @malloc(i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)
declare ptr @strcpy(ptr, ptr)
declare ptr @stpncpy(ptr, ptr, i64)
declare ptr @strchr(ptr, i32)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @atoi(ptr)
declare i32 @personality(...)
define i32 @twice(i32 %n) { %r = shl i32 %n, 1
  ret i32 %r }
!0 = !{i32 0, i32 10}
!1 = !{}
!2 = !{!"root"}
!3 = !{!"int", !2, i64 0}
!4 = !{!"float", !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!4, !4, i64 0}
"""
COUNT = """i32 @f(i32 %n) {e:; br label %l; l:; %i = phi i32 [0, %e], [%j, %l]; %j = add i32 %i, 1
    %c = icmp ult i32 %j, %n; br i1 %c, label %l, label %x; x:; %r = and i32 %j, «-1|MASK»; ret i32 %r}"""
RELOAD = "%v = load i32, ptr %p; ret i32 «%v|1»}"
LOCAL = "i32 @f() {%p = alloca i32; store i32 1, ptr %p; "

RIGHT = {
    "select_to_and_of_noundef": "i1 @f(i1 %a, i1 noundef %b) {%r = «select i1 %a, i1 %b, i1 0|and i1 %a, %b»; ret i1 %r}",
    "freeze_of_noundef": "i8 @f(i8 noundef %a) {%r = freeze i8 %a; ret i8 «%r|%a»}",
    "freeze_is_pushed": "i32 @f(i32 %a) {«%s = add i32 %a, 5; %r = freeze i32 %s|%s = freeze i32 %a; %r = add i32 %s, 5»; ret i32 %r}",
    "freeze_is_chosen": "i32 @f() {%r = freeze i32 poison; ret i32 «%r|77»}",
    "frozen_branch": "i8 @f() {%c = freeze i1 undef; br i1 «%c|1», label %a, label %b; a:; ret i8 1; b:; ret i8 2}",
    "undef_plus_one": "i32 @f() {%r = add i32 undef, 1; ret i32 «%r|undef»}",
    "assume": "i8 @f(i8 %a) {%c = icmp eq i8 %a, 9; call void @llvm.assume(i1 %c); ret i8 «%a|9»}",
    "range": "i32 @f(i32 range(i32 0, 16) %a) {%r = and i32 %a, 15; ret i32 «%r|%a»}",
    "range_metadata": "i32 @f(ptr %p) {%v = load i32, ptr %p, !range !0; %r = and i32 %v, 15; ret i32 «%r|%v»}",
    "nofpclass": "i1 @f(float nofpclass(nan) %a) {%r = fcmp ord float %a, 0.0; ret i1 «%r|1»}",
    "nonnull": "i1 @f(ptr nonnull %p) {%r = icmp eq ptr %p, null; ret i1 «%r|0»}",
    "align": "i32 @f(ptr align 16 %p) {%r = load i32, ptr %p, align «4|16»; ret i32 %r}",
    "dereferenceable": "void @f(ptr dereferenceable(8) %p) {«|load i64, ptr %p, align 1»; ret void}",
    "inbounds_by_access": "i8 @f(ptr %p) {load i8, ptr %p; %q = getelementptr «|inbounds» i8, ptr %p, i64 4; %r = load i8, ptr %q; ret i8 %r}",
    "noalias": "i32 @f(ptr noalias %p, ptr %q) {store i32 1, ptr %p; store i32 2, ptr %q; "
    + RELOAD,
    "tbaa": "i32 @f(ptr %p, ptr %q) {store i32 1, ptr %p, !tbaa !5; store float 2.0, ptr %q, !tbaa !6; "
    + RELOAD,
    "byval": "void @f(ptr byval(i32) %p) {«store i32 1, ptr %p|»; ret void}",
    "writable": "void @f(ptr writable dereferenceable(4) %p) {%v = load i32, ptr %p, align 1; «|store i32 %v, ptr %p, align 1»; ret void}",
    "memory_read": "i32 @f(ptr %p) «|memory(argmem: read)» {%v = load i32, ptr %p; ret i32 %v}",
    "constant": "i16 @f() {%v = load i16, ptr getelementptr (i8, ptr @table, i64 2); ret i16 «%v|8»}",
    "private_alloca": LOCAL + "call void @any(); " + RELOAD,
    "uncaptured_alloca": LOCAL
    + "call void @takes(ptr readonly captures(none) %p); call void @any(); "
    + RELOAD,
    "dead_alloca": "i32 @f(i1 %c) {%p = alloca i32; call void @llvm.lifetime.start(ptr %p); store i32 2, ptr %p; call void @llvm.lifetime.end(ptr %p); %v = load i32, ptr %p; %r = select i1 %c, i32 %v, i32 1; ret i32 «%r|1»}",
    "allocas_differ": "i1 @f() {%p = alloca i8; %q = alloca i8; %r = icmp eq ptr %p, %q; ret i1 «%r|0»}",
    "memset": "void @f(ptr %p) {«call void @llvm.memset(ptr %p, i8 1, i64 2, i1 0)|store i16 257, ptr %p, align 1»; ret void}",
    "memmove_apart": "void @f(ptr noalias %p, ptr %q, i64 %n) {call void @llvm.mem«move|cpy»(ptr %p, ptr %q, i64 %n, i1 0); ret void}",
    "malloc_succeeds": "i1 @f() {«%p = call ptr @malloc(i64 4); %r = icmp eq ptr %p, null|»; ret i1 «%r|0»}",
    "atomic": "i32 @f(ptr %p) {%r = atomicrmw «sub ptr %p, i32 1|add ptr %p, i32 -1» seq_cst; ret i32 %r}",
    "pure_call_twice": "i32 @f(i32 %a) {%x = call i32 @pure(i32 %a); «%y = call i32 @pure(i32 %a)|»; %r = sub i32 %x, «%y|%x»; ret i32 %r}",
    "division_above_a_call_that_returns": "i32 @f(i32 %a) {«call void @stays()|»; %r = udiv i32 1, %a; «|call void @stays()»; ret i32 %r}",
    "inlined": "i32 @f(i32 noundef %a) {%r = «call i32 @twice(i32 %a)|add i32 %a, %a»; ret i32 %r}",
    "returned": "i32 @f(i32 %a) {%r = call i32 @number(i32 returned %a); ret i32 «%r|%a»}",
    "invoke_that_resumes": "void @f() personality ptr @personality {«invoke void @any() to label %a unwind label %b|call void @any(); br label %a»; a:; ret void «; b:; %e = landingpad i32 cleanup; resume i32 %e|»}",
    "strlen": "i64 @f() {%r = call i64 @strlen(ptr @word); ret i64 «%r|3»}",
    "strcmp": "i32 @f() {%r = call i32 @strcmp(ptr @word, ptr @newline); ret i32 «%r|-1»}",
    "strcpy": "void @f(ptr %p) {«call ptr @strcpy(ptr %p, ptr @word)|store i32 6513249, ptr %p, align 1»; ret void}",
    "copy_of_nothing": "ptr @f(ptr %p) {%r = call ptr @stpncpy(ptr %p, ptr @word, i64 0); ret ptr «%r|%p»}",
    "strchr": "ptr @f() {%r = «call ptr @strchr(ptr @word, i32 99)|getelementptr i8, ptr @word, i64 2»; ret ptr %r}",
    "printf": "void @f() {call i32 «(ptr, ...) @printf(ptr @newline)|@puts(ptr @word)»; ret void}",
    "wide": "i1024 @f(i1024 %a) {%r = «mul i1024 %a, 8|shl i1024 %a, 3»; ret i1024 %r}",
    "bfloat": "bfloat @f(bfloat noundef %a) {%r = «fmul bfloat %a, 2.0|fadd bfloat %a, %a»; ret bfloat %r}",
    "bits_in_memory": "void @f(ptr %p, i8 %a) {%v = bitcast i8 %a to <8 x i1>; store «<8 x i1> %v|i8 %a», ptr %p; ret void}",
    "reduction": "i1 @f(<4 x i1> %a) {%n = bitcast <4 x i1> %a to i4; %r = «call i1 @llvm.vector.reduce.or(<4 x i1> %a)|icmp ne i4 %n, 0»; ret i1 %r}",
    "masked_load": "<2 x i8> @f(ptr %p) {%r = «call <2 x i8> @llvm.masked.load(ptr %p, <2 x i1> splat (i1 1), <2 x i8> poison)|load <2 x i8>, ptr %p, align 1»; ret <2 x i8> %r}",
    "bit_field": "i32 @f(i32 %a) {%r = «call i32 @llvm.amdgcn.sbfe(i32 %a, i32 24, i32 8)|ashr i32 %a, 24»; ret i32 %r}",
    "short_product": "i32 @f() {%r = call i32 @llvm.amdgcn.mul.i24(i32 16777215, i32 3); ret i32 «%r|-3»}",
    "toward_zero": "<2 x half> @f() {%r = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float 70000.0, float 2051.0); ret <2 x half> «%r|<half 65504.0, half 2050.0>»}",
    "long_loop": COUNT.replace("MASK", "-1"),
}
WRONG = {
    "select_to_and": RIGHT["select_to_and_of_noundef"].replace("noundef", ""),
    "freeze_is_dropped": RIGHT["freeze_of_noundef"].replace("noundef", ""),
    "freeze_is_repeated": "i8 @f(i8 %a) {%x = freeze i8 %a; %y = freeze i8 %a; %r = xor i8 %x, «%x|%y»; ret i8 %r}",
    "frozen_branch": "i8 @f() {«%c = freeze i1 undef; br i1 %c, label %a, label %b; a:; ret i8 1; b:; ret i8 2|ret i8 3»}",
    "undef_is_used_twice": "i8 @f(i8 %a) {%r = «shl i8 %a, 1|add i8 %a, %a»; ret i8 %r}",
    "branch_on_poison": "void @f(i1 %c) {«|br i1 %c, label %a, label %a; a:»; ret void}",
    "new_assume": "void @f(i1 noundef %c) {«|call void @llvm.assume(i1 %c)»; ret void}",
    "trap_is_dropped": "void @f() {«call void @llvm.trap()|»; unreachable}",
    "range": RIGHT["range"].replace("16", "17"),
    "nofpclass": RIGHT["nofpclass"].replace("(nan)", "(qnan)"),
    "nonnull": RIGHT["nonnull"].replace(" nonnull", ""),
    "align": RIGHT["align"].replace("ptr align 16", "ptr align 8"),
    "dereferenceable": RIGHT["dereferenceable"].replace("(8)", "(7)"),
    "inbounds": RIGHT["inbounds_by_access"].replace("load i8, ptr %p;", ""),
    "nuw": "ptr @f(ptr %p, i64 %i) {%q = getelementptr «|nuw» i8, ptr %p, i64 %i; ret ptr %q}",
    "noalias": RIGHT["noalias"].replace("noalias", ""),
    "tbaa": RIGHT["tbaa"].replace("!6", "!5"),
    "byval": RIGHT["byval"].replace("byval(i32)", ""),
    "writable": RIGHT["writable"].replace("writable", ""),
    "memory_read": RIGHT["memory_read"].replace("ptr %p;", "ptr @g;"),
    "readonly": "void @f(ptr «|readonly» %p) {store i8 0, ptr %p; ret void}",
    "captures": "ptr @f(ptr «|captures(none)» %p) {ret ptr %p}",
    "captures_in_memory": "void @f(ptr «|captures(none)» %p, ptr %q) {store ptr %p, ptr %q; ret void}",
    "noreturn": "void @f() «|noreturn» {ret void}",
    "willreturn": "void @f() «|willreturn» {call void @any(); ret void}",
    "returned": "i32 @f(i32 «|returned» %a) {ret i32 0}",
    "extension": "void @f(i8 «zeroext|signext» %a) {ret void}",
    "convention": "«|fastcc» void @f() {ret void}",
    "extension_at_a_call": "void @f(i32 %a) {call i32 @number(i32 «|inreg» %a); ret void}",
    "promise_at_a_call": "void @f(ptr %p) {call void @takes(ptr «|readonly» %p); ret void}",
    "weak_constant": "i32 @f() {%p = bitcast ptr @weak to ptr; " + RELOAD,
    "escaped_alloca": LOCAL + "call void @takes(ptr readonly %p); call void @any(); " + RELOAD,
    "stored_alloca": "i32 @f(ptr %q) {%p = alloca i32; store ptr %p, ptr %q; store i32 1, ptr %p; call void @any(); "
    + RELOAD,
    "store_before_a_call": "void @f() {«store i32 1, ptr @g|»; call void @any(); store i32 2, ptr @g; ret void}",
    "tail_with_an_alloca": "void @f() {%p = alloca i8; «|tail» call void @takes(ptr %p); ret void}",
    "smaller_alloca": "void @f() {%p = alloca «i32|i16», align 4; call void @takes(ptr %p); ret void}",
    "other_object": "ptr @f(ptr %p, ptr %q) {%c = icmp eq ptr %p, %q; %r = select i1 %c, ptr «%p|%q», ptr null; ret ptr %r}",
    "memset": RIGHT["memset"].replace("i64 2", "i64 3"),
    "long_memset": "void @f(ptr %p) {call void @llvm.memset(ptr %p, i8 1, i64 «5000|4999», i1 0); ret void}",
    "memmove": RIGHT["memmove_apart"].replace("noalias", ""),
    "malloc_fails": RIGHT["malloc_succeeds"].replace("%r|0", "%r|1"),
    "free_is_dropped": "void @f(ptr %p) {«call void @free(ptr %p)|»; ret void}",
    "atomic": RIGHT["atomic"].replace("-1", "1"),
    "call_twice": RIGHT["pure_call_twice"].replace("@pure", "@number"),
    "read_across_a_store": "i32 @f(ptr %p) {%x = call i32 @reads(ptr %p); store i32 1, ptr @g; «%y = call i32 @reads(ptr %p)|»; ret i32 «%y|%x»}",
    "division_above_a_call": RIGHT["division_above_a_call_that_returns"].replace("stays", "any"),
    "inlined": RIGHT["inlined"].replace("add", "mul"),
    "invoke_that_cleans_up": RIGHT["invoke_that_resumes"].replace(
        "resume", "store i32 1, ptr @g; resume"
    ),
    "strlen": RIGHT["strlen"].replace("|3", "|4"),
    "strcmp": RIGHT["strcmp"].replace("-1", "1"),
    "strcpy": RIGHT["strcpy"].replace("i32", "i24"),
    "copy_of_a_byte": RIGHT["copy_of_nothing"].replace("i64 0", "i64 1"),
    "strchr": RIGHT["strchr"].replace("99", "100"),
    "printf": RIGHT["printf"].replace("@word", "@newline"),
    "wide": RIGHT["wide"].replace("shl", "shl nsw"),
    "bfloat": RIGHT["bfloat"].replace("2.0", "3.0"),
    "bit_field": RIGHT["bit_field"].replace("ashr", "lshr"),
    "long_loop": COUNT.replace("MASK", "255"),
}
UNSURE = {
    "unknown_metadata": "i32 @f(i32 %a) {%r = add i32 %a, 1«|, !mystery !1»; ret i32 %r}",
    "unknown_attribute": "void @f() «|naked» {unreachable}",
    "unknown_library_function": "i32 @f() {«%r = call i32 @atoi(ptr @word)|»; ret i32 «%r|0»}",
    "new_noalias": "void @f(ptr «|noalias» %p) {call void @any(); ret void}",
    "output_never_ends": "void @f(i1 noundef %c) {«|br label %l; l:; br i1 %c, label %l, label %x; x:»; ret void}",
    "address_of_an_alloca": "i64 @f() {%p = alloca i8; %r = ptrtoint ptr %p to i64; ret i64 «%r|8»}",
}


def side(case, number):
    return f"define {verifying.side(case, number)}{PRELUDE}"


def judged(case, options=X86):
    return refines(side(case, 1), side(case, 2), options)


@pytest.mark.parametrize(
    ("verdict", "case"),
    [
        pytest.param(verdict, case, id=f"{name} {verdict}")
        for verdict, cases in ((AGREES, RIGHT), (DIFFERS, WRONG), (NOT_CHECKED, UNSURE))
        for name, case in cases.items()
    ],
)
def test_verdict(verdict, case):
    judgement = judged(case)
    assert judgement.verdict.value == verdict, judgement.detail


@pytest.mark.parametrize(("triple", "verdict"), [("powerpc64", AGREES), ("x86_64", DIFFERS)])
def test_byte_order(triple, verdict):
    case = "i8 @f(ptr %p) {store i16 258, ptr %p; %v = load i8, ptr %p; ret i8 «%v|1»}"
    assert judged(case, f"-mtriple={triple}").verdict.value == verdict


def test_a_counterexample_names_the_first_poison():
    case = "i8 @f(i8 noundef %a) {%s = add «|nuw» i8 %a, 1; %r = mul i8 %s, 3; ret i8 %r}"
    assert "first instruction that is poison is '%s = add nuw i8 %a, 1'" in judged(case).detail


def test_a_counterexample_names_what_is_undefined():
    assert "'load i32, ptr %p, align 16' is misaligned" in judged(WRONG["align"]).detail


def test_few_defined_inputs_bring_more():
    case = "i32 @f(i32 %a, i32 %b) {%s = or i32 %a, %b; %c = icmp ult i32 %s, 4; call void @llvm.assume(i1 %c); ret i32 %s}"
    sides = (verifying.environments(side(case, number), X86)["f"] for number in (1, 2))
    detail = verifying.judge(*sides, Trials(proof_budget=0)).detail
    found, tried = (int(n.replace(",", "")) for n in re.findall(r"[\d,]+", detail))
    assert found > 300
    assert tried > 2000


@pytest.mark.parametrize(("length", "verdict"), [(10_000, AGREES), (20_001, NOT_CHECKED)])
def test_a_long_function(length, verdict):
    body = "".join(f"%v{n + 1} = add i32 %v{n}, {n};" for n in range(length))
    judgement = judged(f"i32 @f(i32 noundef %v0) {{{body} ret i32 %v{length}}}")
    assert judgement.verdict.value == verdict, judgement.detail
