"""Pairs of halves. Lowering splits every vector; these rules put back what one register can do."""

from __future__ import annotations

from harness.backend.amdgpu.graph.nodes import GraphBuilder, combine
from harness.backend.amdgpu.machine.words import V2F16
from harness.ir.types import F16, I32
from harness.ir.values import Const, Inst, Undef, Value

_PACKED_MATH = frozenset({"fadd", "fsub", "fmul", "fma", "fmin", "fmax", "canonicalize"})


@combine.on("lane")
def lane_of_pack(node: Inst, b: GraphBuilder) -> Value | None:
    """lane (pack x, y), 0 -> x; also for a constant, and through fneg and fabs."""
    match node.operands:
        case [Inst("pack", halves), Const(index)]:
            return halves[index]
        case [Const(bits), Const(index)]:
            return Const(F16, bits >> 16 * index & 0xFFFF)
        case [Inst("fneg" | "fabs" as op, [pair]), Const(index)]:
            return b.op(op, b.lane(pair, index))
    return None


@combine.on("bitcast")
def lane_from_shift(node: Inst, b: GraphBuilder) -> Value | None:
    """bitcast (x >> 16) to half -> lane x, 1, which an instruction can often select by itself."""
    match node.operands[0]:
        case Inst("lshr" | "ashr", [x, Const(16)]) if node.type is F16 and x.type is I32:
            return b.lane(x, 1)
    return None


@combine.on("pack")
def pack_of_lanes(node: Inst, b: GraphBuilder) -> Value | None:
    """pack (lane x, 0), (lane x, 1) -> x; two constants make one."""
    match node.operands:
        case [Inst("lane", [x, Const(0)]), Inst("lane", [y, Const(1)])] if x is y:
            return x
        case [Inst("bitcast", [word]), Inst("lane", [Inst("bitcast", [y]), Const(1)])] if word is y:
            return b.cast("bitcast", word, V2F16)
        case [Const(low), Const(high)]:
            return Const(V2F16, low | high << 16)
        case [Undef(), Undef()]:
            return Undef(V2F16)
    return None


@combine.on("pack")
def pack_operations(node: Inst, b: GraphBuilder) -> Value | None:
    """pack f(x0), f(x1) -> f(pack x0, x1), where one instruction does f on both halves."""
    low, high = node.operands
    if not (b.legalized and isinstance(low, Inst) and isinstance(high, Inst)):
        return None
    if low.op != high.op or not (low.has_one_use and high.has_one_use):
        return None
    pairs = list(zip(low.operands, high.operands))
    if low.op == "select" and pairs[0][0] is pairs[0][1]:
        return b.select(low.operands[0], b.pack(*pairs[1]), b.pack(*pairs[2]))
    if low.op in ("fneg", "fabs") or (low.op in _PACKED_MATH and b.subtarget.packed_math):
        return b.make(low.op, V2F16, [b.pack(*pair) for pair in pairs], low.flags & high.flags)
    return None


@combine.on("select")
def select_whole_pair(node: Inst, b: GraphBuilder) -> Value | None:
    """select c, (lane x, n), (lane y, n) -> lane (select c, x, y), n: one select serves both."""
    match node.operands:
        case [condition, Inst("lane", [x, Const(n)]), Inst("lane", [y, Const(m)])] if n == m:
            return b.lane(b.select(condition, x, y), n)
    return None
