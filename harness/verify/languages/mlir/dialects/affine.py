"""`affine`.

Its expressions are about integers that never overflow, and passes regroup them freely. So the
source is judged only on moderate operands, and is poison where it overflows even so.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import islice

import numpy as np

from harness.verify.languages.mlir import attributes
from harness.verify.languages.mlir.attributes import AffineMap, Expression
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.dialects import arith, memref, reductions, scf, vector_memory
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import Operand, Value, elements

TABLE = Table("affine")
_FLOOR, _CEILING = "floordivsi", "ceildivsi"

TABLE.means("yield")(scf.ends_a_region)


def _flags(b: Builder) -> str:
    return "nsw" * b.reading.is_source


def _divided(b: Builder, operator: str, x: Operand, y: Operand) -> Operand:
    """The divisor must be positive. A pass may move it, so in the output it is poison if not."""
    is_positive, known = b.is_below(0, y, "slt"), b.bounds(x)
    if b.reading.is_source:
        b.require(is_positive, "has a divisor that is not positive")
        is_positive = 1
    divisor = b.select(is_positive, b.index, y, 1)
    if known and known.start >= 0 and operator != "ceildiv":
        result: Operand = b.emit(
            f"{'urem' if operator == 'mod' else 'udiv'} {b.index} {x}, {divisor}"
        )
    else:
        result = arith.binary(b, _CEILING if operator == "ceildiv" else _FLOOR, b.index, x, divisor)
        result = b.subtract(x, b.multiply(result, divisor)) if operator == "mod" else result
    return b.select(is_positive, b.index, result, "poison")


def apply(b: Builder, map_: AffineMap, operands: Sequence[Operand]) -> list[Operand]:
    scf.keep_moderate(b, operands)
    named = dict(zip(map_.inputs, operands, strict=True))
    plain = {"+": b.add, "-": b.subtract, "*": b.multiply}

    def value(expression: Expression) -> Operand:
        if not isinstance(expression, tuple):
            return expression if isinstance(expression, int) else named[expression]
        operator, x, y = expression[0], value(expression[1]), value(expression[2])
        return (
            plain[operator](x, y, _flags(b)) if operator in plain else _divided(b, operator, x, y)
        )

    return list(map(value, map_.results))


def _results(
    b: Builder, op: Operation, which: slice = slice(None), name: str = "map"
) -> list[Operand]:
    return apply(b, attributes.affine_map(op[name]), b.scalars(op, which))


def _extreme(b: Builder, end: str, values: Sequence[Operand]) -> Operand:
    return reduce(lambda x, y: b.call(f"s{end}", b.index, x, y), values)


@TABLE.means("apply", "min", "max")
def _apply(b: Builder, op: Operation) -> list[Value]:
    return [elements(_extreme(b, arith.short_name(op), _results(b, op)))]


@TABLE.means("for")
def _for(b: Builder, op: Operation) -> list[Value]:
    lows, highs, _ = attributes.numbers(op["operandSegmentSizes"])
    low = _extreme(b, "max", _results(b, op, slice(lows), "lowerBoundMap"))
    high = _extreme(b, "min", _results(b, op, slice(lows, lows + highs), "upperBoundMap"))
    return scf.counted(
        b, op, (low, high, attributes.number(op["step"])), b.values(op)[lows + highs :]
    )


@TABLE.means("if")
def _if(b: Builder, op: Operation) -> list[Value]:
    constraints, relations = attributes.affine_set(op["condition"])
    pairs = zip(apply(b, constraints, b.scalars(op)), relations)
    holds = [b.emit(f"icmp {'eq' if own == '==' else 'sge'} {b.index} {x}, 0") for x, own in pairs]
    return scf.first_of(b, op, [(b.all_of(*holds), op.regions[0])], op.regions[1])


@TABLE.means("parallel")
def _parallel(b: Builder, op: Operation) -> list[Value]:
    lows = len(attributes.affine_map(op["lowerBoundsMap"]).inputs)
    ends = []
    for side, end, which in (("lower", "max", slice(lows)), ("upper", "min", slice(lows, None))):
        rest = iter(_results(b, op, which, f"{side}BoundsMap"))
        groups = attributes.numbers(op[f"{side}BoundsGroups"])
        ends.append([_extreme(b, end, list(islice(rest, size))) for size in groups])
    kinds = [reductions.ATOMIC_KINDS[number] for number in attributes.numbers(op["reductions"])]
    types = list(map(b.numeric, op.result_types))

    def combine(last: Operation, totals: list[Value], terms: list[Value]) -> list[Value]:
        each = (kind for kind, type_ in zip(kinds, types) for _ in range(type_.length))
        rows = zip(each, b.typed(op.result_types, totals), b.parts(op.result_types, terms))
        parts = [reductions.combined(b, kind, *total, term) for kind, total, term in rows]
        return b.assembled(op.result_types, parts)

    initial = [
        np.full(t.shape, reductions.neutral(k, t.element), object) for k, t in zip(kinds, types)
    ]
    return scf.parallel(b, op, list(zip(*ends, attributes.numbers(op["steps"]))), initial, combine)


@TABLE.means("load")
def _load(b: Builder, op: Operation) -> list[Value]:
    return [memref.load(b, b.memref(op), _results(b, op))]


@TABLE.means("store")
def _store(b: Builder, op: Operation) -> list[Value]:
    memref.store(b, b.arrays(op)[0], b.memref(op, 1), _results(b, op, slice(2, None)))
    return []


@TABLE.means("vector_load")
def _load_vector(b: Builder, op: Operation) -> list[Value]:
    return [vector_memory.load(b, b.memref(op), _results(b, op), b.numeric(op.result_types[0]))]


@TABLE.means("vector_store")
def _store_vector(b: Builder, op: Operation) -> list[Value]:
    vector_memory.store(b, b.arrays(op)[0], b.memref(op, 1), _results(b, op, slice(2, None)))
    return []


@TABLE.means("prefetch")
def _prefetch(b: Builder, op: Operation) -> list[Value]:
    op.get("map")
    return []


def _basis(b: Builder, op: Operation, operands: Sequence[Operand], count: int) -> list[Operand]:
    """Without the outermost size, which only says that the first index is within it."""
    scf.keep_moderate(b, b.scalars(op))
    sizes = attributes.mixed(op["static_basis"], iter(operands))
    return sizes[len(sizes) - count + 1 :]


@TABLE.means("delinearize_index")
def _delinearize(b: Builder, op: Operation) -> list[Value]:
    (rest, *operands), found = b.scalars(op), list[Value]()
    for size in reversed(_basis(b, op, operands, len(op.results))):
        b.require(b.is_below(0, size, "slt"), "has a size that is not positive")
        found.insert(0, elements(_divided(b, "mod", rest, size)))
        rest = _divided(b, "floordiv", rest, size)
    return [elements(rest), *found]


@TABLE.means("linearize_index")
def _linearize(b: Builder, op: Operation) -> list[Value]:
    count, operands = attributes.numbers(op["operandSegmentSizes"])[0], b.scalars(op)
    total, is_disjoint = operands[0], op.get("disjoint") is not None
    for index, size in zip(operands[1:count], _basis(b, op, operands[count:], count)):
        total = b.add(b.multiply(total, size, _flags(b)), index, _flags(b))
        if is_disjoint:
            is_within = b.all_of(b.is_below(0, size, "slt"), b.is_below(index, size))
            total = b.select(is_within, b.index, total, "poison")
    return [elements(total)]
