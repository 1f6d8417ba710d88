"""Which bits of an integer node are the same for every input."""

from __future__ import annotations

from typing import NamedTuple

from harness.backend.amdgpu.graph.nodes import Detailed, LiveIn
from harness.backend.amdgpu.machine.details import Access
from harness.ir.types import IntType
from harness.ir.values import Const, Inst, Value

_DEPTH_LIMIT = 6


class KnownBits(NamedTuple):
    possible: int  # the bits that may be set; as a number, an upper bound
    certain: int  # the bits that are set


def all_ones(bits: int) -> int:
    return (1 << bits) - 1


def possible_bits(value: Value) -> int:
    return known_bits(value).possible


def known_bits(value: Value, depth: int = 0) -> KnownBits:
    everything = all_ones(max(value.type.bits, 32))
    if not isinstance(value.type, IntType):
        return KnownBits(everything, 0)
    if isinstance(value, Const):
        return KnownBits(value.bits, value.bits)
    if isinstance(value, LiveIn):
        return KnownBits(all_ones(value.significant_bits), 0)
    if isinstance(value, Inst) and depth < _DEPTH_LIMIT and (known := _of_node(value, depth + 1)):
        return KnownBits(known[0] & everything, known[1] & everything)
    return KnownBits(everything, 0)


def _of_node(node: Inst, depth: int) -> tuple[int, int] | None:
    match node.op, node.operands:
        case "and" | "or" | "xor" | "add" | "mul" | "umin" | "umax" | "build", [x, y]:
            return _of_binary(node.op, known_bits(x, depth), known_bits(y, depth))
        case "select", [_, x, y]:
            first, second = known_bits(x, depth), known_bits(y, depth)
            return first.possible | second.possible, first.certain & second.certain
        case "shl", [x, Const(amount)] if amount < node.type.bits:
            possible, certain = known_bits(x, depth)
            return possible << amount, certain << amount
        case "lshr" | "ashr", [x, amount]:
            possible, certain = known_bits(x, depth)
            if node.op == "ashr" and possible >> node.type.bits - 1:
                return None
            if isinstance(amount, Const) and amount.bits < node.type.bits:
                return possible >> amount.bits, certain >> amount.bits
            return all_ones(possible.bit_length()), 0
        case "zext" | "trunc", [x]:
            return known_bits(x, depth)
        case "sext", [x]:
            known = known_bits(x, depth)
            return None if known.possible >> 31 else known
        case "part", [x, Const(index)] if isinstance(x.type, IntType):
            possible, certain = known_bits(x, depth)
            return possible >> 32 * index, certain >> 32 * index
    match node:
        case Detailed("load", detail=Access(bits=bits, is_signed=False, tfe=False)):
            return all_ones(bits), 0
    return None


def _of_binary(op: str, x: KnownBits, y: KnownBits) -> tuple[int, int]:
    match op:
        case "and":
            return x.possible & y.possible, x.certain & y.certain
        case "or":
            return x.possible | y.possible, x.certain | y.certain
        case "xor":
            differing = x.certain & ~y.possible | y.certain & ~x.possible
            return (x.possible | y.possible) & ~(x.certain & y.certain), differing
        case "build":
            return x.possible | y.possible << 32, x.certain | y.certain << 32
    bound = {
        "add": x.possible + y.possible,
        "mul": x.possible * y.possible,
        "umin": min(x.possible, y.possible),
        "umax": max(x.possible, y.possible),
    }[op]
    return all_ones(bound.bit_length()), 0


def split_offset(value: Value) -> tuple[Value | None, int]:
    """A word as a sum of a value, if it needs one, and a constant that is not negative."""
    match value:
        case Const(bits):
            return None, bits
        case Inst("add" | "or" as op, [x, Const(signed=number)]) if number >= 0 and (
            op == "add" or not possible_bits(x) & number
        ):
            base, rest = split_offset(x)
            return base, rest + number & all_ones(32)
    return value, 0
