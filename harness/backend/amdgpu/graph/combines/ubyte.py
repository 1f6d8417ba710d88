"""v_cvt_f32_ubyte0 to 3, which convert one byte of a register and need no mask or shift."""

from __future__ import annotations

from harness.backend.amdgpu.analysis.known_bits import possible_bits
from harness.backend.amdgpu.graph.combines.bits import same_in_bits
from harness.backend.amdgpu.graph.nodes import GraphBuilder, combine
from harness.ir.types import F32, I32, I64
from harness.ir.values import Const, Inst, Value


def _byte(b: GraphBuilder, x: Value, index: int) -> Value:
    return b.make("cvt_ubyte", F32, [x, Const(I32, index)])


@combine.on("uitofp", "sitofp")
def ubyte_conversion(node: Inst, b: GraphBuilder) -> Value | None:
    """uitofp x -> cvt_ubyte0 x, when x is known to fit one byte; then sitofp is the same."""
    (x,) = node.operands
    return _byte(b, x, 0) if node.type is F32 and possible_bits(x) <= 0xFF else None


@combine.on("cvt_ubyte")
def ubyte_through_mask(node: Inst, b: GraphBuilder) -> Value | None:
    """cvt_ubyteN (x & K) -> cvt_ubyteN x, when K keeps that byte; likewise for or."""
    match node.operands:
        case [x, Const(index)] if simpler := same_in_bits(x, 0xFF << 8 * index):
            return _byte(b, simpler, index)
    return None


@combine.on("cvt_ubyte")
def ubyte_through_shift(node: Inst, b: GraphBuilder) -> Value | None:
    """cvt_ubyteN (x >> 8k) -> cvt_ubyte(N+k) x, unless the shift itself supplied that byte."""
    match node.operands:
        case [Inst("lshr" | "ashr" | "shl" as op, [x, Const(amount)]), Const(index)]:
            index += -(amount // 8) if op == "shl" else amount // 8
            if amount % 8 == 0 and 0 <= index < x.type.bits // 8:
                return _byte(b, x, index)
    return None


@combine.on("cvt_ubyte")
def ubyte_through_resize(node: Inst, b: GraphBuilder) -> Value | None:
    """cvt_ubyteN (trunc or ext x) -> cvt_ubyteN x: an i64 has eight bytes to choose from."""
    match node.operands:
        case [Inst("trunc" | "zext" | "sext", [x]), Const(index)] if index < 4:
            return _byte(b, x, index)
        case [Inst("part", [x, Const(word)]), Const(index)] if x.type is I64:
            return _byte(b, x, 4 * word + index)
        case [Inst("build", words), Const(index)]:
            return _byte(b, words[index // 4], index % 4)
    return None
