"""Scalable vectors and `llvm.vp.*`, in IR against IR."""

import pytest

from verifying import AGREES, DIFFERS, SAMPLED, refines, side

V, M = "<vscale x 2 x i8>", "<vscale x 2 x i1>"
HEAD = f"define {V} @f({V} %a, {V} %b, {M} %m, i2 %short) {{; %n = zext i2 %short to i32;"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        (f"%r = «add {V} %a, %a|shl {V} %a, splat (i8 1)»", AGREES),
        (f"%r = «add {V} %a, %a|shl {V} %a, splat (i8 2)»", DIFFERS),
        # Right only if vscale is 1.
        (f"«%r = call {V} @llvm.vector.reverse({V} %a)|"
         f"%r = call {V} @llvm.vector.splice.left({V} %a, {V} %a, i32 1)»", DIFFERS),
        (f"«%r = call {V} @llvm.vp.add({V} %a, {V} %b, {M} %m, i32 %n)|%r = add {V} %a, %b»", AGREES),
        (f"«%r = add {V} %a, %b|%r = call {V} @llvm.vp.add({V} %a, {V} %b, {M} %m, i32 %n)»", DIFFERS),
        (f"«%r = call {V} @llvm.vp.udiv({V} %a, {V} %b, {M} %m, i32 %n)|%r = udiv {V} %a, %b»", DIFFERS),
        (f"%r = «call {V} @llvm.vp.select({M} %m, {V} %a, {V} %b, i32 %n)|select {M} %m, {V} %a, {V} %b»", AGREES),
        (f"%r = «call {V} @llvm.vp.merge({M} %m, {V} %a, {V} %b, i32 %n)|select {M} %m, {V} %a, {V} %b»", DIFFERS),
    ],
)  # fmt: skip
def test_at_two_lengths(body, verdict):
    case = f"{HEAD} {body}; ret {V} %r; }}"
    found = refines(side(case, 1), side(case, 2))
    assert found.verdict.value == verdict
    assert verdict == DIFFERS or found.basis.value == SAMPLED


@pytest.mark.parametrize(("attribute", "verdict"), [("", DIFFERS), ("vscale_range(4,4)", AGREES)])
def test_vscale_is_within_its_range(attribute, verdict):
    case = f"define i32 @f() {attribute} {{; «%r = call i32 @llvm.vscale()|%r = add i32 4, 0»; ret i32 %r; }}"
    assert refines(side(case, 1), side(case, 2)).verdict.value == verdict
