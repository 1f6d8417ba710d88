"""Floating-point constants, conversions, clamps and reciprocals."""

from __future__ import annotations

from harness.backend.amdgpu.analysis.known_bits import possible_bits
from harness.backend.amdgpu.graph.nodes import Flag, GraphBuilder, combine
from harness.ir import floats
from harness.ir.types import F16, F64, I64, FloatType
from harness.ir.values import Const, Inst, Undef, Value

# These quieten NaNs and obey the denormal mode.
_CANONICAL_RESULTS = frozenset(
    """fadd fsub fmul fmul_legacy fdiv fma fmad fmuladd rcp fract sin_hw cos_hw canonicalize
    uitofp sitofp cvt_ubyte cvt_u16 cvt_i16 fpext fptrunc ldexp""".split()
)
_DEPTH_LIMIT = 4


def _is_ordinary(constant: Const) -> bool:
    """Whether the constant reads the same in every mode."""
    type_ = constant.type
    return isinstance(type_, FloatType) and not (
        floats.is_nan(constant.bits, type_) or floats.is_denormal(constant.bits, type_)
    )


@combine.on("fpext", "fptrunc")
def convert_constant(node: Inst, b: GraphBuilder) -> Value | None:
    """fpext K, fptrunc K -> the converted constant, unless a denormal would be flushed."""
    match node.operands[0]:
        case Undef():
            return Undef(node.type) if Flag.RESULT in node.flags else None
        case Const(number=number) as constant:
            converted = Const.of_float(node.type, number)
            if all(_is_ordinary(x) or not b.mode.flushes(x.type) for x in (constant, converted)):
                return converted
    return None


@combine.on("uitofp", "sitofp")
def convert_narrow_integer(node: Inst, b: GraphBuilder) -> Value | None:
    """itofp i64 x -> itofp i32 x, when the high word is known to be zero or a sign extension."""
    match node:
        case Inst(_, [x]) if x.type is I64 and not possible_bits(x) >> 32:
            return b.cast("uitofp", b.part(x, 0), node.type)
        case Inst("sitofp", [Inst("sext", [x])]):
            return b.like(node, x)
    return None


@combine.on("fptrunc", "fpext")
def conversion_round_trip(node: Inst, b: GraphBuilder) -> Value | None:
    """fptrunc (fpext x) -> x; fpext (fptrunc x) -> x, when x is a half argument held as a float.

    After legalisation, a conversion may be all that is left to do a canonicalize's work.
    """
    if b.legalized:
        return None
    match node:
        case Inst("fptrunc", [Inst("fpext", [x])]) if x.type is node.type:
            return x
        case Inst("fpext", [Inst("fptrunc", [x]) as narrowed]) if Flag.EXACT in narrowed.flags:
            return b.cast("fpext", x, node.type)
    return None


@combine.on("fpext")
def half_stays_float(node: Inst, b: GraphBuilder) -> Value | None:
    """fpext (fptrunc x) -> x, when x is the minimum, floor or the like of halves held as floats."""
    match node.operands[0]:
        case Inst("fptrunc", [x]) as narrowed if Flag.LOSSLESS in narrowed.flags:
            return x
        case Inst("fneg" | "fabs" as op, [Inst("fptrunc", [x]) as narrowed]) if (
            Flag.LOSSLESS in narrowed.flags
        ):
            return b.op(op, x)
    return None


@combine.on("fpext", "half_result")
def half_result_unrounded(node: Inst, b: GraphBuilder) -> Value | None:
    """ret (half x) -> ret x, for an x that is held as a float: the caller rounds it."""
    if node.op == "fpext" and Flag.RESULT not in node.flags:
        return None
    match node.operands[0]:
        case Inst("fptrunc", [x]) as rounded if rounded.flags & {Flag.PROMOTED, Flag.EXACT}:
            return x
        case Inst("fneg" | "fabs" as op, [Inst("fptrunc", [x]) as rounded]) if (
            Flag.PROMOTED in rounded.flags
        ):
            return b.op(op, x)
    return None


@combine.on("canonicalize")
def canonicalize_redundant(node: Inst, b: GraphBuilder) -> Value | None:
    """canonicalize x -> x, when x comes from arithmetic, which has canonicalised it already."""
    (x,) = node.operands
    # Before legalisation, a rule may yet remove that arithmetic.
    return x if b.legalized and is_canonical(x) else None


def is_canonical(value: Value, depth: int = _DEPTH_LIMIT) -> bool:
    match value:
        case Const():
            return _is_ordinary(value)
        case Inst("fptrunc", [Inst("fpext")]):
            return False
        case Inst("fneg" | "fabs" | "fmin" | "fmax" | "select" as op, operands) if depth:
            chosen_from = operands[1:] if op == "select" else operands
            return all(is_canonical(x, depth - 1) for x in chosen_from)
    return isinstance(value, Inst) and value.op in _CANONICAL_RESULTS


@combine.on("minnum")
def clamp_from_min_max(node: Inst, b: GraphBuilder) -> Value | None:
    """min(max(x, 0), 1) -> clamp x. Both make 0 of a NaN, provided that DX10 clamping is on."""
    match node.operands:
        case [Inst("maxnum", [x, Const(0)]) as maximum, Const(number=1.0)] if (
            maximum.has_one_use and b.mode.dx10_clamp
        ):
            return b.op("clamp", x)
    return None


@combine.on("fdiv")
def divide_by_reciprocal(node: Inst, b: GraphBuilder) -> Value | None:
    """x / y -> x * rcp y, with afn. 1.0 / y needs no flag in half, where rcp is accurate enough."""
    x, y = node.operands
    is_unit = isinstance(x, Const) and abs(x.number) == 1
    is_accurate = is_unit and node.type is F16 and b.subtarget.half_insts
    if node.type is F64 or not ("afn" in node.flags or is_accurate):
        return None
    if isinstance(x, Const) and is_unit:
        return b.like(node, y if x.number > 0 else b.negate(y), op="rcp")
    return b.like(node, x, b.like(node, y, op="rcp"), op="fmul")


@combine.on("minnum", "maxnum")
def min_max_of_itself(node: Inst, b: GraphBuilder) -> Value | None:
    """min(x, x), max(x, x) -> x. Neither has to quieten a NaN or flush a denormal.

    LLVM does this on the IR, so a test that wants to see the instruction starts later.
    """
    x, y = node.operands
    return x if x == y and b.unit.simplifies_ir else None
