"""Scalable vectors and `llvm.vp.*`, in IR against IR."""

import pytest
from verifying import AGREES, DIFFERS, NOT_CHECKED, SAMPLED, refines, side

HEAD = "define VEC @f(VEC %a, VEC %b, MASK %m, i2 %short) {; %n = zext i2 %short to i32;"
ENABLED = "(VEC %a, VEC %b, MASK %m, i32 %n)"
PICKED = "(MASK %m, VEC %a, VEC %b, i32 %n)"


def judged(case):
    case = case.replace("VEC", "<vscale x 2 x i8>").replace("MASK", "<vscale x 2 x i1>")
    return refines(side(case, 1), side(case, 2))


@pytest.mark.parametrize(
    ("source", "output", "verdict"),
    [
        ("add VEC %a, %a", "shl VEC %a, splat (i8 1)", AGREES),
        ("add VEC %a, %a", "shl VEC %a, splat (i8 2)", DIFFERS),
        (  # right only if vscale is 1
            "call VEC @llvm.vector.reverse(VEC %a)",
            "call VEC @llvm.vector.splice.left(VEC %a, VEC %a, i32 1)",
            DIFFERS,
        ),
        (f"call VEC @llvm.vp.add{ENABLED}", "add VEC %a, %b", AGREES),
        ("add VEC %a, %b", f"call VEC @llvm.vp.add{ENABLED}", DIFFERS),
        (f"call VEC @llvm.vp.udiv{ENABLED}", "udiv VEC %a, %b", DIFFERS),
        (f"call VEC @llvm.vp.select{PICKED}", "select MASK %m, VEC %a, VEC %b", AGREES),
        (f"call VEC @llvm.vp.merge{PICKED}", "select MASK %m, VEC %a, VEC %b", DIFFERS),
    ],
)
def test_at_two_lengths(source, output, verdict):
    found = judged(f"{HEAD} %r = «{source}|{output}»; ret VEC %r; }}")
    assert found.verdict.value == verdict
    assert verdict == DIFFERS or found.basis.value == SAMPLED


@pytest.mark.parametrize(("attribute", "verdict"), [("", DIFFERS), ("vscale_range(4,4)", AGREES)])
def test_vscale_is_within_its_range(attribute, verdict):
    body = "%r = «call i32 @llvm.vscale()|add i32 4, 0»; ret i32 %r"
    assert judged(f"define i32 @f() {attribute} {{; {body}; }}").verdict.value == verdict


def test_a_vector_of_vscale_has_no_meaning():
    body = "%r = «call <2 x i8> @llvm.vscale()|freeze <2 x i8> poison»; ret <2 x i8> %r"
    assert judged(f"define <2 x i8> @f() {{; {body}; }}").verdict.value == NOT_CHECKED
