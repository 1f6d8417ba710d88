"""Conversions that take more than one instruction. Each rounds exactly once."""

from __future__ import annotations

from harness.backend.amdgpu.graph.nodes import GraphBuilder
from harness.ir.types import F16, F32, F64, I32, I64
from harness.ir.values import Const, Inst, Value


def expand(node: Inst, b: GraphBuilder) -> Value | None:
    match node:
        case Inst("fpext", [x]) if x.type is F16 and node.type is F64:
            return b.cast("fpext", b.cast("fpext", x, F32), F64)
        case Inst("fptrunc", [x]) if x.type is F64 and node.type is F16:
            return b.cast("fptrunc", _round_to_odd(x, b), F16)
        case Inst("uitofp" | "sitofp", [x]) if node.type is F16:
            # An integer that a float cannot hold exactly overflows half anyway.
            return b.cast("fptrunc", b.cast(node.op, x, F32), F16)
        case Inst("uitofp" | "sitofp", [x]) if x.type is I64 and node.type is F64:
            low, high = b.parts(x)
            scaled = b.op("ldexp", b.cast(node.op, high, F64), 32)
            return b.op("fadd", scaled, b.cast("uitofp", low, F64))
        case Inst("uitofp", [x]) if x.type is I64:
            return _u64_to_f32(x, b)
        case Inst("sitofp", [x]) if x.type is I64:
            sign = b.op("ashr", x, 63)
            magnitude = _u64_to_f32(b.op("sub", b.op("xor", x, sign), sign), b)
            return b.op("copysign", magnitude, b.cast("bitcast", b.part(x, 1), F32))
        case Inst("fptoui" | "fptosi", [x]) if x.type is F16:
            word = b.cast(node.op, b.cast("fpext", x, F32), I32)
            return b.cast("zext" if node.op == "fptoui" else "sext", word, node.type)
        case Inst("fptoui" | "fptosi", [x]) if node.type is I64:
            whole = b.op("ftrunc", b.cast("fpext", x, F64))
            high = b.op("floor", b.op("ldexp", whole, -32))
            low = b.op("fma", high, -(2.0**32), whole)
            return b.build([b.cast("fptoui", low, I32), b.cast(node.op, high, I32)])
    return None


def _round_to_odd(x: Value, b: GraphBuilder) -> Value:
    """A double as a float whose last bit says whether it is inexact, so that it rounds alike."""
    nearest = b.cast("fptrunc", x, F32)
    back, bits = b.cast("fpext", nearest, F64), b.part(nearest, 0)
    overshot = b.compare("ogt", b.op("fabs", back), b.op("fabs", x))
    toward_zero = b.op("add", bits, b.select(overshot, Const.of_int(I32, -1), 0))
    sticky = b.select(b.compare("one", back, x), Const(I32, 1), 0)
    return b.cast("bitcast", b.op("or", toward_zero, sticky), F32)


def _u64_to_f32(x: Value, b: GraphBuilder) -> Value:
    """Normalise, and keep what falls below the high word as a sticky bit."""
    shift = b.op("umin", b.op("ffbh", b.part(x, 1)), 32)
    low, high = b.parts(b.op("shl", x, shift))
    rounded = b.cast("uitofp", b.op("or", high, b.op("umin", low, 1)), F32)
    return b.op("ldexp", rounded, b.op("sub", Const(I32, 32), shift))
