"""Integer rules, most of them on known and demanded bits."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import replace

from harness.backend.amdgpu.analysis.known_bits import all_ones, known_bits, possible_bits
from harness.backend.amdgpu.graph.nodes import Detailed, GraphBuilder, combine, detail_of
from harness.backend.amdgpu.machine.details import Access
from harness.ir import ops
from harness.ir.types import F16, I1, I32, I64
from harness.ir.values import Const, Inst, Value

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


@combine.on(*_ARITHMETIC, "sext_inreg", "sext")
def integer_constants(node: Inst, b: GraphBuilder) -> Value | None:
    """K1 op K2 -> K; (x op K1) op K2 -> x op K, for an associative op."""
    match node:
        case Inst("sext", [Const() as x]):
            return Const.of_int(node.type, x.signed)
        case Inst("sext_inreg", [Const(bits), Const(width)]):
            sign = 1 << width - 1
            return Const.of_int(node.type, (bits & all_ones(width) ^ sign) - sign)
        case Inst(op, [Const(x), Const(y)]):
            return Const.of_int(node.type, _ARITHMETIC[op](x, y))
        case Inst(op, [Inst(inner, [x, Const(first)]), Const(second)]) if (
            op == inner and op not in ("sub", "sext_inreg")
        ):
            return b.op(op, x, _ARITHMETIC[op](first, second))
    return None


@combine.on(*ops.BITWISE, *ops.SHIFTS, "mul", "zext", "trunc", "part")
def all_bits_known(node: Inst, b: GraphBuilder) -> Value | None:
    """x -> K, when every bit of x is known."""
    possible, certain = known_bits(node)
    return Const(node.type, certain) if possible == certain else None


@combine.on("add", "sub", "mul", *ops.BITWISE, *ops.SHIFTS)
def identity_operand(node: Inst, b: GraphBuilder) -> Value | None:
    """x + 0, x * 1, x << 0 and the like -> x; so is x & K, when K clears no bit that may be set."""
    match node:
        case Inst("and", [x, Const(mask)]):
            return None if possible_bits(x) & ~mask & all_ones(node.type.bits) else x
        case Inst(op, [x, Const(bits)]) if bits == (op == "mul"):
            return x
    return None


@combine.on("mul")
def multiply_by_power_of_two(node: Inst, b: GraphBuilder) -> Value | None:
    """x * 2^n -> x << n."""
    match node.operands:
        case [x, Const(factor)] if factor.bit_count() == 1:
            return b.op("shl", x, factor.bit_length() - 1)
    return None


@combine.on("udiv", "urem")
def divide_by_power_of_two(node: Inst, b: GraphBuilder) -> Value | None:
    """x / 2^n -> x >> n; x % 2^n -> x & (2^n - 1)."""
    match node.operands:
        case [x, Const(divisor)] if divisor.bit_count() == 1:
            if node.op == "urem":
                return b.op("and", x, divisor - 1)
            return b.op("lshr", x, divisor.bit_length() - 1)
    return None


@combine.on("shl", "lshr")
def merge_shifts(node: Inst, b: GraphBuilder) -> Value | None:
    """(x >> m) >> n -> x >> (m + n), and likewise to the left."""
    match node.operands:
        case [Inst(node.op, [x, Const(m)]), Const(n)] if m + n < node.type.bits:
            return b.op(node.op, x, m + n)
    return None


@combine.on("sext", "sext_inreg", "ashr")
def sign_known_clear(node: Inst, b: GraphBuilder) -> Value | None:
    """sext x -> zext x, and ashr -> lshr, when the sign bit is known to be clear."""
    match node:
        case Inst("sext_inreg", [x, Const(width)]):
            return None if possible_bits(x) >> width - 1 else x
        case Inst(op, [x, *rest]) if not possible_bits(x) >> x.type.bits - 1:
            return b.like(node, x, *rest, op="zext" if op == "sext" else "lshr")
    return None


@combine.on("shl", "lshr", "add", "mul")
def narrow_to_one_word(node: Inst, b: GraphBuilder) -> Value | None:
    """op i64 x, y -> zext (op i32 x, y), when the operands and the result all fit 32 bits."""
    x, y = node.operands
    if node.type is not I64 or any(possible_bits(value) >> 32 for value in (x, y, node)):
        return None
    if node.op in ops.SHIFTS and possible_bits(y) >= 32:
        return None
    return b.build([b.op(node.op, b.part(x, 0), b.part(y, 0)), Const(I32, 0)])


@combine.on("and", "shl", "lshr", "sext_inreg", "bitcast", "store")
def undemanded_bits(node: Inst, b: GraphBuilder) -> Value | None:
    """f(x & K) -> f(x), when f reads no bit that K clears; likewise for or and sign extension."""
    x = node.operands[0]
    if x.type is not I32:
        return None
    match node:
        case Inst("and", [_, Const(demanded)]):
            pass
        case Inst("shl", [_, Const(amount)]):
            demanded = all_ones(32) >> amount % 32
        case Inst("lshr", [_, Const(amount)]):
            demanded = all_ones(32) << amount % 32 & all_ones(32)
        case Inst("sext_inreg", [_, Const(width)]):
            demanded = all_ones(width)
        case Inst("bitcast") if node.type is F16:
            demanded = all_ones(16)
        case Inst("store"):
            demanded = all_ones(detail_of(node, Access).bits)
        case _:
            return None
    if simpler := same_in_bits(x, demanded):
        node.set_operand(0, simpler)
        return node
    return None


def same_in_bits(value: Value, demanded: int) -> Value | None:
    """An operand of the value that equals it in all the demanded bits."""
    match value:
        case Inst("and", [x, y]) if not demanded & ~known_bits(y).certain:
            return x
        case Inst("or" | "xor", [x, y]) if value.type is not I1:
            if not demanded & possible_bits(y):
                return x
            return None if demanded & possible_bits(x) else y
        case Inst("sext_inreg", [x, Const(width)]) if not demanded >> width:
            return x
    return None


@combine.on("sext_inreg")
def sign_extending_load(node: Inst, b: GraphBuilder) -> Value | None:
    """sext (load i8 or i16) -> one load that extends, when nothing else wants it unsigned."""
    match node.operands:
        case [Detailed("load", detail=Access(bits=bits) as access) as load, Const(width)] if (
            load.has_one_use and bits == width and width in (8, 16)
        ):
            load.detail = replace(access, is_signed=True)
            return load
    return None
