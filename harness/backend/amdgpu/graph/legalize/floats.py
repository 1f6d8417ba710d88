"""Floating-point operations that are sequences, and half where it is not native."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from harness.backend.amdgpu.analysis.known_bits import all_ones
from harness.backend.amdgpu.graph.nodes import Flag, GraphBuilder
from harness.backend.amdgpu.llvm_order import in_order
from harness.ir.types import F16, F32, F64, I32, I64, Type
from harness.ir.values import Const, Inst, Value

# Computed in float and rounded, each gives the half that a native instruction would.
_PROMOTABLE = frozenset(
    """fadd fsub fmul fdiv minnum maxnum canonicalize clamp floor ceil round rint ftrunc sin cos
    rcp fract sin_hw cos_hw sqrt exp2 log2 sqrt_hw exp2_hw log2_hw rsq""".split()
)
# Of halves, these give a float that is a half already.
_GIVE_HALVES = frozenset("minnum maxnum canonicalize clamp floor ceil round rint ftrunc".split())
_LARGEST_HALF_BELOW_ONE = 1 - 2.0**-11


def has_fast_fma(b: GraphBuilder, type_: Type) -> bool:
    """Whether a fused multiply-add is the best way to multiply and add."""
    subtarget = b.subtarget
    if type_ is not F32:
        return type_ is F64 or subtarget.half_insts
    return subtarget.fast_fma_f32 and (subtarget.fmac_f32 or not has_mad(b, type_))


def has_mad(b: GraphBuilder, type_: Type) -> bool:
    """v_mad_f32 always flushes denormals."""
    return type_ is F32 and b.subtarget.mad_f32 and b.mode.flush_f32


def expand(node: Inst, b: GraphBuilder) -> Value | None:
    if not b.subtarget.half_insts and (promoted := _promote_half(node, b)):
        return promoted
    if node.type is F64 and not b.subtarget.f64_rounding and (rounded := _round_f64(node, b)):
        return rounded
    flags = node.flags
    match node:
        case Inst("half_result", [x]):
            return b.cast("fpext", x, F32, frozenset({Flag.RESULT}))
        case Inst("fmuladd", [x, y, z]):
            if has_fast_fma(b, node.type):
                return b.like(node, x, y, z, op="fma")
            return b.op("fadd", b.op("fmul", x, y, flags=flags), z, flags=flags)
        case Inst("fdiv") if node.type is F16:
            return _in_float(node, b)
        case Inst("fmed3") if node.type is F16 and not b.subtarget.packed_math:
            return _in_float(node, b)
        case Inst("ldexp", [x, exponent]) if node.type is F16:
            return b.cast("fptrunc", b.op("ldexp", b.cast("fpext", x, F32), exponent), F16)
        case Inst("minimum" | "maximum", [x, y]):
            number = b.op(f"{node.op[:3]}num", x, y, flags=frozenset({"nnan"}))
            is_nan = b.compare("uno", x, y)
            return b.select(is_nan, Const.of_float(node.type, math.nan), number)
        case Inst("minnum" | "maxnum", operands):
            if b.mode.ieee and "nnan" not in flags:
                operands = _each(operands, _quietened, b)
            return b.like(node, *operands, op=f"f{node.op[:3]}")
        case Inst("round", [x]):
            whole = b.op("ftrunc", x)
            is_far = b.compare("oge", b.op("fabs", b.op("fsub", x, whole)), 0.5)
            step = b.select(is_far, Const.of_float(node.type, 1), 0)
            return b.op("fadd", whole, b.op("copysign", step, x), flags=flags & {"nsz"})
        case Inst("sin" | "cos", [x]):
            turns = b.op("fmul", x, 1 / math.tau, flags=flags)
            reduced = turns if b.subtarget.full_range_trig else b.op("fract", turns)
            return b.like(node, reduced, op=f"{node.op}_hw")
    return None


def _each(
    operands: Sequence[Value], make: Callable[[Value, GraphBuilder], Value], b: GraphBuilder
) -> list[Value]:
    made = {position: make(x, b) for position, x in in_order("operands", operands, b.board)}
    return [made[position] for position in range(len(operands))]


def _quietened(x: Value, b: GraphBuilder) -> Value:
    is_number = isinstance(x, Const) and not math.isnan(x.number)
    return x if is_number else b.op("canonicalize", x)


def _promote_half(node: Inst, b: GraphBuilder) -> Value | None:
    match node:
        case Inst("fcmp", [x, y]) if x.type is F16:
            return b.like(node, b.cast("fpext", x, F32), b.cast("fpext", y, F32))
        case Inst("fma", operands) if node.type is F16:
            # In float the sum would be rounded twice.
            wide = b.op("fma", *(b.cast("fpext", x, F64) for x in operands), flags=node.flags)
            return b.cast("fptrunc", wide, F16)
        case Inst("fract", [x]) if node.type is F16:
            below_one = b.op(
                "fmin", b.op("fract", b.cast("fpext", x, F32)), _LARGEST_HALF_BELOW_ONE
            )
            return b.select(b.compare("uno", x, x), x, b.cast("fptrunc", below_one, F16))
    return _in_float(node, b) if node.type is F16 and node.op in _PROMOTABLE else None


def _as_float(half: Value, b: GraphBuilder) -> Value:
    if isinstance(half, Const) and not b.mode.flushes(F16):
        return Const.of_float(F32, half.number)
    return b.cast("fpext", half, F32)


def _in_float(node: Inst, b: GraphBuilder) -> Value:
    operands = _each(node.operands, _as_float, b)
    result = b.op(node.op, *operands, flags=node.flags)
    flags = {Flag.PROMOTED, Flag.LOSSLESS} if node.op in _GIVE_HALVES else {Flag.PROMOTED}
    return b.cast("fptrunc", result, F16, frozenset(flags))


def _round_f64(node: Inst, b: GraphBuilder) -> Value | None:
    match node:
        case Inst("ftrunc", [x]):
            bits = b.cast("bitcast", x, I64)
            biased = b.op("and", b.op("lshr", b.part(x, 1), 20), 0x7FF)
            exponent = b.op("sub", biased, 1023)
            fraction = b.op("lshr", Const(I64, all_ones(52)), b.op("umin", exponent, 52))
            is_small = b.compare("slt", exponent, Const(I32, 0))
            dropped = b.select(is_small, Const(I64, all_ones(63)), fraction)
            return b.cast("bitcast", b.op("and", bits, b.op("xor", dropped, -1)), F64)
        case Inst("floor" | "ceil", [x]):
            predicate, step = ("olt", -1.0) if node.op == "floor" else ("ogt", 1.0)
            whole = b.op("ftrunc", x)
            return b.select(b.compare(predicate, x, whole), b.op("fadd", whole, step), whole)
        case Inst("rint", [x]):
            # Next to 2^52 there is no room for a fraction, so the addition rounds it away.
            magnitude = b.op("fabs", x)
            rounded = b.op("fsub", b.op("fadd", magnitude, 2.0**52), 2.0**52)
            has_fraction = b.compare("olt", magnitude, 2.0**52)
            return b.select(has_fraction, b.op("copysign", rounded, x), x)
    return None
