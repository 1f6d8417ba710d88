"""What the solver proves by itself, and what lies just outside that.

A case is the signature and the body of @f, and then any declarations. `«old|new»` is where the
output differs, and `;` ends a line. "sampled" says that there is no proof and no counterexample.
"""

import pytest
from verifying import BOUNDED, DIFFERS, PROVED, SAMPLED, environments, proof_of, side

COUNT_UP = """br label %l; l:; %i = phi i8 [0, %0], [%n, %l]; %n = add i8 %i, 1
    %c = icmp ult i8 %n, {}; br i1 %c, label %l, label %e; e:"""
G = "declare void @g()"
TAGS = '!0 = !{!"root"}; !1 = !{!"int", !0}; !2 = !{!1, !1, i64 0}'
SAMPLE = "call {} @llvm.amdgcn.image.sample{}.1d(i32 {}, {}, <8 x i32> %r, <4 x i32> %s, i1 0, i32 0, i32 0)"
WITH_IMAGE = "float @f(half %x, <8 x i32> %r, <4 x i32> %s, ptr %p) { %w = fpext half %x to float; "
OF_X = SAMPLE.format("float", "", 1, "half %x")

CASES = {
    "poison": [
        (PROVED, "i32 @f(i32 %x) { %r = add «nsw|» i32 %x, 7; ret i32 %r }"),
        (DIFFERS, "i32 @f(i32 %x) { %r = add «|nsw» i32 %x, 7; ret i32 %r }"),
        (DIFFERS, "i1 @f(i1 %a, i1 %b) { %r = «select i1 %a, i1 %b, i1 0|and i1 %a, %b»; ret i1 %r }"),
        (PROVED, "i1 @f(i1 %a, i1 noundef %b) { %r = «select i1 %a, i1 %b, i1 0|and i1 %a, %b»; ret i1 %r }"),
        (DIFFERS, "«|noundef» i8 @f(i8 %x) { ret i8 %x }"),
        (SAMPLED, "i8 @f(i8 %x) { %r = udiv i8 %x, 0; ret i8 «%r|1» }"),  # it is never defined
    ],
    "undef": [
        (PROVED, "i32 @f(i32 %x) { %r = «add i32 %x, %x|shl i32 %x, 1»; ret i32 %r }"),
        (DIFFERS, "i32 @f(i32 %x) { %r = «shl i32 %x, 1|add i32 %x, %x»; ret i32 %r }"),
        (PROVED, "i32 @f(i32 noundef %x) { %r = «shl i32 %x, 1|add i32 %x, %x»; ret i32 %r }"),
        (DIFFERS, "i8 @f(ptr %p) { %x = load i8, ptr %p; %r = «shl i8 %x, 1|add i8 %x, %x»; ret i8 %r }"),
        (PROVED, "i32 @f(i32 %x) { %r = add i32 %x, undef; ret i32 «%r|undef» }"),
        (DIFFERS, "i32 @f(i32 %x) { %r = and i32 %x, undef; ret i32 «%r|undef» }"),
        (DIFFERS, "i8 @f() { ret i8 «undef|poison» }"),
    ],
    "freeze": [
        (PROVED, "i32 @f(i32 %x) { %y = freeze i32 %x; %r = «shl i32 %y, 1|add i32 %y, %y»; ret i32 %r }"),
        (PROVED, "i8 @f() { %r = freeze i8 undef; ret i8 «%r|5» }"),
        (DIFFERS, "i1 @f() { %r = freeze i1 undef; ret i1 «%r|undef» }"),
        (PROVED, "i8 @f(i8 %x) { «%y = add i8 %x, 1; %r = freeze i8 %y|%y = freeze i8 %x; %r = add i8 %y, 1»; ret i8 %r }"),
        (DIFFERS, "i2 @f(i2 %x) { %a = freeze i2 %x; %b = freeze i2 %x; %r = sub i2 %a, «%a|%b»; ret i2 %r }"),
    ],
    "branches": [
        (PROVED, "i8 @f(i1 %c) { «br i1 %c, label %a, label %b; a:; ret i8 1; b:; ret i8 2|%r = select i1 %c, i8 1, i8 2; ret i8 %r» }"),
        (DIFFERS, "i8 @f(i1 %c) { «%r = select i1 %c, i8 1, i8 2; ret i8 %r|br i1 %c, label %a, label %b; a:; ret i8 1; b:; ret i8 2» }"),
        (PROVED, "i32 @f(i32 %x) { %c = icmp eq i32 %x, 70707; call void @llvm.assume(i1 %c); ret i32 «%x|70707» }"),
    ],
    "loops": [
        (BOUNDED, "i8 @f(i8 noundef %k) { " + COUNT_UP.format("%k") + "; %r = «add i8 %i, 1|add i8 %n, 0»; ret i8 %r }"),
        (PROVED, "i8 @f() { " + COUNT_UP.format("100") + "; ret i8 «%n|100» }"),
        (DIFFERS, "i8 @f(i8 noundef %k) { " + COUNT_UP.format("%k") + "; %w = icmp eq i8 %n, 8; %r = select i1 %w, i8 «%n|0», i8 %n; ret i8 %r }"),
        (BOUNDED, "i8 @f(i8 noundef %k) { " + COUNT_UP.format("%k") + "; %w = icmp eq i8 %n, 9; %r = select i1 %w, i8 «%n|0», i8 %n; ret i8 %r }"),
        (SAMPLED, "void @f(i32 noundef %x) { br label %l; l:; %c = icmp eq i32 %x, «undef|70707»; br i1 «false|%c», label %l, label %e; e:; ret void }"),
    ],
    "memory": [
        (PROVED, "i32 @f(ptr %p, i32 %x) { store i32 %x, ptr %p; %r = load i32, ptr %p; ret i32 «%r|%x» }"),
        (DIFFERS, "i8 @f(ptr %p, ptr %q) { store i8 1, ptr %p; store i8 2, ptr %q; %r = load i8, ptr %p; ret i8 «%r|1» }"),
        (PROVED, "i8 @f(ptr noalias %p, ptr %q) { store i8 1, ptr %p; store i8 2, ptr %q; %r = load i8, ptr %p; ret i8 «%r|1» }"),
        (DIFFERS, "i8 @f(ptr %q) { store i8 1, ptr @a; store i8 2, ptr %q; %r = load i8, ptr @a; ret i8 «%r|1» }; @a = global i8 0"),
        (PROVED, "i8 @f() { store i8 1, ptr @a; store i8 2, ptr @b; %r = load i8, ptr @a; ret i8 «%r|1» }; @a = global i8 0; @b = global i8 0"),
        (DIFFERS, "void @f(ptr %p) { %x = load i8, ptr %p; «|store i8 %x, ptr %p»; ret void }"),
        (DIFFERS, "void @f(ptr %p) { «|%x = load i8, ptr %p»; ret void }"),
        (PROVED, "void @f(ptr dereferenceable(1) %p) { «|%x = load i8, ptr %p»; ret void }"),
        (DIFFERS, "ptr @f(ptr %p) { %r = getelementptr «|inbounds» i8, ptr %p, i64 4; ret ptr %r }"),
        (DIFFERS, "i32 @f(ptr %p) { %r = load i32, ptr %p, align «4|8»; ret i32 %r }"),
        (PROVED, "i8 @f(i16 %x) { «%a = alloca i16; store i16 %x, ptr %a; %r = load i8, ptr %a|%r = trunc i16 %x to i8»; ret i8 %r }"),
        (DIFFERS, 'i8 @f(i16 %x) { «%a = alloca i16; store i16 %x, ptr %a; %r = load i8, ptr %a|%r = trunc i16 %x to i8»; ret i8 %r }; target datalayout = "E"'),
        (PROVED, 'i8 @f(i64 noundef %i) { %p = getelementptr i8, ptr @t, i64 %i; «%r = load i8, ptr %p|%r = trunc i64 %i to i8»; ret i8 %r }; @t = constant [3 x i8] c"\\00\\01\\02"'),
        (PROVED, "void @f(ptr %p) { «call void @llvm.memset(ptr %p, i8 0, i64 4, i1 0)|store i32 0, ptr %p, align 1»; ret void }"),
        (DIFFERS, "void @f(ptr %p, ptr %q, i64 %n) { call void @llvm.«memmove|memcpy»(ptr %p, ptr %q, i64 %n, i1 0); ret void }"),
        (PROVED, "void @f(ptr %p, ptr %q, i64 %n) { call void @llvm.«memcpy|memmove»(ptr %p, ptr %q, i64 %n, i1 0); ret void }"),
        (PROVED, "i32 @f(ptr %p) { %r = load i32, ptr %p«, !tbaa !2|»; ret i32 %r }; " + TAGS),
        (SAMPLED, "i32 @f(ptr %p) { %r = load i32, ptr %p«|, !tbaa !2»; ret i32 %r }; " + TAGS),
        (DIFFERS, "void @f(ptr %p) { %x = load «volatile|» i8, ptr %p; ret void }"),
    ],
    "calls": [
        (PROVED, "void @f(i8 %x) { %y = add i8 %x, 0; call void @h(i8 «%y|%x»); ret void }; declare void @h(i8)"),
        (DIFFERS, "void @f() { call void @g(); «call void @g()|»; ret void }; " + G),
        (DIFFERS, "i8 @f(ptr %p) { %a = load i8, ptr %p; call void @g(); %b = load i8, ptr %p; ret i8 «%b|%a» }; " + G),
        (DIFFERS, "void @f(ptr %p) { «store i8 1, ptr %p|»; call void @g(); store i8 2, ptr %p; ret void }; " + G),
        (DIFFERS, "i8 @f(i8 %x) { «call void @g()|»; %r = udiv i8 1, %x; «|call void @g()»; ret i8 %r }; " + G),
        (PROVED, "i8 @f(i8 %x) { «call void @g()|»; %r = udiv i8 1, %x; «|call void @g()»; ret i8 %r }; " + G + " willreturn nounwind"),
        (DIFFERS, "void @f() { call void @g() «|nounwind»; ret void }; " + G),
        (PROVED, "i8 @f(i8 noundef %x) { %a = call i8 @h(i8 %x); %b = call i8 @h(i8 %x); ret i8 «%b|%a» }; declare i8 @h(i8) memory(none) willreturn nounwind"),
        (DIFFERS, "i8 @f(ptr %p) { %a = call i8 @h(); store i8 1, ptr %p; %b = call i8 @h(); ret i8 «%b|%a» }; declare i8 @h() memory(read) willreturn nounwind"),
        (PROVED, "i8 @f() { %a = alloca i8; store i8 1, ptr %a; call void @g(); %r = load i8, ptr %a; ret i8 «%r|1» }; " + G),
        (DIFFERS, "i8 @f() { %a = alloca i8; store i8 1, ptr %a; call void @h(ptr %a); %r = load i8, ptr %a; ret i8 «%r|1» }; declare void @h(ptr)"),
        (PROVED, "i8 @f(i8 %x) { %r = «call i8 @h(i8 %x)|add i8 %x, 1»; ret i8 %r }; define i8 @h(i8 %y) { %r = add i8 %y, 1; ret i8 %r }"),
    ],
    "floats": [
        (PROVED, "float @f(float %x) { %r = fmul float %x, 1.0; ret float «%r|%x» }"),
        (DIFFERS, "float @f(float %x) { %r = fmul float %x, 1.0; ret float «%x|%r» }"),
        (DIFFERS, "float @f(float %x) { %r = fadd float %x, 0.0; ret float «%r|%x» }"),
        (PROVED, "float @f(float %x) { %r = fadd nsz float %x, 0.0; ret float «%r|%x» }"),
        (PROVED, "float @f(float %x, float %y) { «%m = fmul float %x, %y; %r = fneg float %m|%n = fneg float %x; %r = fmul float %n, %y»; ret float %r }"),
        (PROVED, "half @f(half %x, half %y, half %z) { %m = fmul contract half %x, %y; %r = «fadd contract half %m, %z|call half @llvm.fma(half %x, half %y, half %z)»; ret half %r }"),
        (DIFFERS, "half @f(half %x, half %y, half %z) { %m = fmul half %x, %y; %r = «fadd contract half %m, %z|call half @llvm.fma(half %x, half %y, half %z)»; ret half %r }"),
    ],
    "images": [
        (PROVED, WITH_IMAGE + "%t = " + SAMPLE.format("float", "", 1, "«float %w|half %x»") + "; ret float %t }"),
        (DIFFERS, WITH_IMAGE + "%t = " + SAMPLE.format("float", "", "«1|2»", "half %x") + "; ret float %t }"),
        (PROVED, WITH_IMAGE + "%t = " + SAMPLE.format("float", "«.l|.lz»", 1, "float %w«, float 0.0|»") + "; ret float %t }"),
        (DIFFERS, WITH_IMAGE + "%t = " + SAMPLE.format("float", "«.l|.lz»", 1, "float %w«, float 1.0|»") + "; ret float %t }"),
        (SAMPLED, WITH_IMAGE + f"%a = {OF_X}; store i8 0, ptr %p; %b = {OF_X}; ret float «%b|%a» }}"),
    ],
    "unchanged": [
        (PROVED, "fp128 @f(fp128 %x) { %r = fadd fp128 %x, %x; ret fp128 %r }"),
        (DIFFERS, 'i8 @f() { %r = load i8, ptr @t; ret i8 %r }; @t = constant i8 «1|2»'),
        (DIFFERS, "i8 @f(ptr %p) { %r = load i8, ptr %p, !range !0; ret i8 %r }; !0 = !{i8 0, i8 «9|8»}"),
        (DIFFERS, "ptr @f(ptr %p) { %r = getelementptr %s, ptr %p, i64 1; ret ptr %r }; %s = type { «i8|i16» }"),
        (DIFFERS, "void @f() { call void @g() #0; ret void }; attributes #0 = { «cold|nounwind» }; " + G),
    ],
}  # fmt: skip


def module(case, number):
    """LLVM wants types and the layout before their use."""
    lines = side(f"define {case}", number).split("\n")
    first = [line for line in lines if " = type " in line or "target datalayout" in line]
    return "\n".join([*first, *(line for line in lines if line not in first)])


@pytest.mark.parametrize(
    "expected, case",
    [pytest.param(*each, id=f"{name} {n}") for name in CASES for n, each in enumerate(CASES[name])],
)
def test_outcome(expected, case):
    triple = "-mtriple=amdgcn" if "amdgcn" in case else "-mtriple=x86_64"
    sides = (environments(module(case, number), triple)["f"] for number in (1, 2))
    assert proof_of(*sides) == expected
