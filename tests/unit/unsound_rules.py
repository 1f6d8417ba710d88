"""Rules that are wrong on purpose, each with a test in which it fires."""

from contextlib import contextmanager
from copy import deepcopy

from harness.backend import all_rules
from harness.backend.amdgpu.analysis.known_bits import possible_bits
from harness.backend.amdgpu.graph.nodes import combine
from harness.backend.instcombine.builder import instcombine
from harness.backend.intrinsics import image_intrinsic
from harness.backend.rules import REGISTRY
from harness.ir.types import F32, I16, I32
from harness.ir.values import Const, Inst


def fneg_into_any_fadd(node, b):
    """-(x + y) -> -x + -y, without asking for nsz"""
    match node.operands:
        case [Inst("fadd", [x, y])]:
            return b.op("fadd", b.negate(x), b.negate(y))
    return None


def ubyte_of_nine_bits(node, b):
    """uitofp x -> cvt_ubyte0 x, for one bit too many"""
    (x,) = node.operands
    return b.make("cvt_ubyte", F32, [x, Const(I32, 0)]) if possible_bits(x) <= 0x1FF else None


def a16_of_sext(call, b):
    """A sign-extended coordinate is passed in 16 bits"""
    match call.operands:
        case [dmask, Inst("sext", [narrow]), *rest] if narrow.type is I16:
            return b.remake_call(
                call, image_intrinsic(call).name, call.type, [dmask, narrow, *rest]
            )
    return None


def median_of_any_bounds(node, b):
    """min(max(x, K1), K2) -> med3 x, K1, K2, without asking for K1 <= K2"""
    match node.operands:
        case [Inst("maxnum", [x, Const() as low]), Const() as high] if "nnan" in node.flags:
            return b.op("fmed3", x, low, high) if node.type is F32 else None
    return None


def product_is_never_that(compare, b):
    """x * K1 == K2 -> false, which is wrong for one x that only the solver finds"""
    match compare.operands:
        case [Inst("mul", [_, Const()]), Const()] if compare.predicate == "eq":
            return Const(compare.type, 0)
    return None


LLC = "; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck %s\n"
OPT = "; RUN: opt -S -passes=instcombine -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck %s\n"
UNSOUND = {
    fneg_into_any_fadd: (
        combine,
        "fneg",
        f"""{LLC}
define float @f(float %a, float %b) {{
  %sum = fadd float %a, %b
  %negated = fneg float %sum
  ret float %negated
}}
""",
    ),
    ubyte_of_nine_bits: (
        combine,
        "uitofp",
        f"""{LLC}
define float @f(i32 %a) {{
  %shifted = lshr i32 %a, 8
  %masked = and i32 %shifted, 511
  %converted = uitofp i32 %masked to float
  ret float %converted
}}
""",
    ),
    a16_of_sext: (
        instcombine,
        "call",
        f"""{OPT}
define float @f(i16 %x, <8 x i32> %image) {{
  %wide = sext i16 %x to i32
  %texel = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %wide, <8 x i32> %image, i32 0, i32 0)
  ret float %texel
}}
""",
    ),
}


# Its only test is one on which it is right.
UNTESTED = {
    median_of_any_bounds: (
        combine,
        "minnum",
        f"""{LLC}
define float @f(float %a) {{
  %above = call nnan float @llvm.maxnum(float %a, float 2.0)
  %between = call nnan float @llvm.minnum(float %above, float 4.0)
  ret float %between
}}
""",
    )
}
RARELY_WRONG = {product_is_never_that: (instcombine, "icmp", "")}


@contextmanager
def registered(rule):
    """The tools have the rule, as long as they are forked from this process. Gives its test."""
    all_rules()
    stage, op, test = (UNSOUND | UNTESTED | RARELY_WRONG)[rule]
    before = deepcopy(vars(stage))
    stage.on(op)(rule)
    try:
        yield test
    finally:
        vars(stage).update(before)
        del REGISTRY[rule.__name__]
