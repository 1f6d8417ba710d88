"""Folds of `extractelement`."""

from __future__ import annotations

from harness.backend.instcombine.builder import IRBuilder, instcombine
from harness.backend.instcombine.lanes import Lane, is_out_of_range, lane_index, trace
from harness.ir import ops
from harness.ir.types import I64, FloatType, IntType, VectorType, integer
from harness.ir.values import Const, Inst, Undef, Value

# How many lane-wise operations may lie between an extract and the operand that makes it cheap.
_SCALARIZE_DEPTH = 6


@instcombine.on("extractelement")
def extract_out_of_range(extract: Inst, b: IRBuilder) -> Value | None:
    """extract v, i -> poison, if v has no lane i"""
    return Undef(extract.type) if is_out_of_range(extract) else None


@instcombine.on("extractelement")
def extract_from_origin(extract: Inst, b: IRBuilder) -> Value | None:
    """An extract reads through inserts, shuffles and constants to where its lane comes from."""
    if (index := lane_index(extract)) is None:
        return None
    origin = trace(Lane(extract.operands[0], index))
    if not isinstance(origin, Lane):
        return origin
    return None if origin.source is extract.operands[0] else b.extract(*origin)


@instcombine.on("extractelement")
def extract_of_bitcast(extract: Inst, b: IRBuilder) -> Value | None:
    """extract (bitcast v), i -> bitcast x, if the lane count stays and lane i of v is x"""
    match extract.operands[0], lane_index(extract):
        case Inst("bitcast", [Value(type=VectorType()) as source]) as cast, int(index):
            if source.type.lanes == cast.type.lanes:
                origin = trace(Lane(source, index))
                return None if isinstance(origin, Lane) else b.bitcast(origin, extract.type)
    return None


@instcombine.on("extractelement")
def extract_part_of_scalar(extract: Inst, b: IRBuilder) -> Value | None:
    """extract (bitcast (insert v, x, i)), j -> trunc (x >> n), if lane j is a part of x

    The vector instructions must go with it, and a float at both ends would cost more than they.
    """
    match extract.operands[0], lane_index(extract):
        case Inst("bitcast", [Inst("insertelement", [_, whole, _]) as insert]) as cast, int(index):
            parts, uneven = divmod(cast.type.lanes, insert.type.lanes)
        case _:
            return None
    if uneven or parts < 2 or lane_index(insert) != index // parts:
        return None
    ends = whole.type, extract.type
    if not all(isinstance(end, IntType | FloatType) for end in ends):
        return None
    if not (cast.has_one_use and insert.has_one_use) or all(isinstance(e, FloatType) for e in ends):
        return None
    part = parts - 1 - index % parts if b.big_endian else index % parts
    bits = b.bitcast(whole, integer(whole.type.bits))
    if part:
        bits = b.make("lshr", bits.type, [bits, Const(bits.type, part * extract.type.bits)])
    return b.bitcast(b.make("trunc", integer(extract.type.bits), [bits]), extract.type)


@instcombine.on("extractelement")
def extract_of_cast(extract: Inst, b: IRBuilder) -> Value | None:
    """extract (cast v), i -> cast (extract v, i), if nothing else uses the cast

    A bitcast is free as it is, and may change the lane count.
    """
    match extract.operands[0], lane_index(extract):
        case Inst(op, [source]) as cast, int(index) if op in ops.CASTS - {"bitcast"}:
            if cast.has_one_use:
                return b.remake(cast, extract.type, [b.extract(source, index)])
    return None


@instcombine.on("extractelement")
def extract_of_operation(extract: Inst, b: IRBuilder) -> Value | None:
    """extract (op u, v), i -> op (extract u, i), (extract v, i), if that adds no extract"""
    match extract.operands[0], lane_index(extract):
        case Inst() as operation, int(index) if _scalarizes(operation, index, _SCALARIZE_DEPTH):
            lanes = [b.extract(operand, index) for operand in operation.operands]
            return b.remake(operation, extract.type, lanes)
    return None


def _scalarizes(value: Value, index: int, depth: int) -> bool:
    """Whether one lane of an operation can be computed alone from at most one extract."""
    if not (depth and isinstance(value, Inst) and value.has_one_use):
        return False
    if value.op not in ops.BINARY | ops.COMPARISONS:
        return value.op == "fneg"
    return any(
        not isinstance(trace(Lane(operand, index)), Lane) or _scalarizes(operand, index, depth - 1)
        for operand in value.operands
    )


@instcombine.on("extractelement")
def extract_index_to_i64(extract: Inst, b: IRBuilder) -> Value | None:
    """The constant index of an extract is an i64."""
    source, index = extract.operands
    if (lane := lane_index(extract)) is None or index.type is I64:
        return None
    return b.remake(extract, extract.type, [source, Const(I64, lane)])
