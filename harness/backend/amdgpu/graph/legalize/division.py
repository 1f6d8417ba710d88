"""Unsigned division: a reciprocal from the floating-point unit, refined in integers.

The estimate never exceeds 2^n / y, so the quotient falls short, and by two at most. This is
Rodeheffer's "Software Integer Division" (2008).
"""

from __future__ import annotations

from harness.backend.amdgpu.graph.nodes import GraphBuilder
from harness.ir.types import F32, I32
from harness.ir.values import Const, Inst, Value


def expand(node: Inst, b: GraphBuilder) -> Value | None:
    if node.op not in ("udiv", "urem"):
        return None
    x, y = node.operands
    inverse = _estimate_32(y, b) if node.type is I32 else _estimate_64(y, b)
    minus_y = b.op("sub", Const(y.type, 0), y)
    for _ in range(node.type.bits // 32):  # each of Newton's steps doubles the good bits
        error = b.op("mul", minus_y, inverse)
        inverse = b.op("add", inverse, b.op("mul_high", inverse, error))
    quotient = b.op("mul_high", x, inverse)
    remainder = b.op("sub", x, b.op("mul", quotient, y))
    for _ in range(2):
        is_short = b.compare("uge", remainder, y)
        quotient = b.select(is_short, b.op("add", quotient, 1), quotient)
        remainder = b.select(is_short, b.op("sub", remainder, y), remainder)
    return quotient if node.op == "udiv" else remainder


def _estimate_32(y: Value, b: GraphBuilder) -> Value:
    reciprocal = b.op("rcp_iflag", b.cast("uitofp", y, F32))
    return b.cast("fptoui", b.op("fmul", reciprocal, 2.0**32 - 2.0**9), I32)


def _estimate_64(y: Value, b: GraphBuilder) -> Value:
    low, high = (b.cast("uitofp", word, F32) for word in b.parts(y))
    scaled = b.op("fmul", b.op("rcp", b.op("fma", high, 2.0**32, low)), 2.0**64 - 2.0**42)
    top = b.op("ftrunc", b.op("fmul", scaled, 2.0**-32))
    bottom = b.op("fma", top, -(2.0**32), scaled)
    return b.build([b.cast("fptoui", bottom, I32), b.cast("fptoui", top, I32)])
