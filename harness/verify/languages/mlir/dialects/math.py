"""`math`. A function that has no exact result is an unknown one, the same on both sides."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from harness.verify.languages.mlir import constants
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.dialects.arith import flags, short_name
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import Operand, Scalar

TABLE = Table("math")
_EXACT = {name: name for name in "ceil floor trunc round roundeven sqrt fma copysign ctpop".split()}
_EXACT |= {"absf": "fabs"}
_WITH_A_FLAG = {"absi": "abs", "ctlz": "ctlz", "cttz": "cttz"}
_CLASSES = {"isnan": 0x3, "isinf": 0x204, "isfinite": 0x1F8, "isnormal": 0x108}
_APPROXIMATE: dict[str, Callable[..., float]] = {
    **{n: getattr(np, n) for n in "sin cos tan sinh cosh tanh exp exp2 expm1 cbrt".split()},
    **{n: getattr(np, n) for n in "log log2 log10 log1p".split()},
    **{f"a{n}": getattr(np, f"arc{n}") for n in "sin cos tan sinh cosh tanh tan2".split()},
    **dict.fromkeys(("powf", "fpowi"), np.float_power),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "erf": math.erf,
    "erfc": math.erfc,
}


@TABLE.elementwise(*_EXACT)
def _exact(b: Builder, op: Operation, type_: Scalar, *operands: Operand) -> Operand:
    return b.call(_EXACT[short_name(op)], type_, *operands, flags=flags(op))


@TABLE.elementwise(*_WITH_A_FLAG)
def _never_poison(b: Builder, op: Operation, type_: Scalar, x: Operand) -> Operand:
    return b.emit(f"call {type_} @llvm.{_WITH_A_FLAG[short_name(op)]}({type_} {x}, i1 false)")


@TABLE.elementwise(*_CLASSES)
def _classify(b: Builder, op: Operation, type_: Scalar, x: Operand) -> Operand:
    if own := flags(op):
        x = b.emit(f"select {own} i1 true, {type_} {x}, {type_} {x}")
    return b.emit(f"call i1 @llvm.is.fpclass({type_} {x}, i32 {_CLASSES[short_name(op)]})")


@TABLE.elementwise(*_APPROXIMATE)
def _approximate(b: Builder, op: Operation, last: Scalar, *operands: Operand) -> Operand:
    types, own = [b.numeric(text).element for text in op.operand_types], flags(op)
    b.findings.approximate.add(op.name)
    numbers = [constants.number_in(*pair) for pair in zip(operands, types)]
    if None not in numbers:  # as a fold computes it
        return constants.of_number(_APPROXIMATE[short_name(op)](*numbers), types[0])
    callee = f"{types[0]} @{'.'.join([op.name, *map(str, types)])}"
    declared = f"declare {callee}({', '.join(map(str, types))})"
    b.findings.declarations.add(f"{declared} memory(none) nounwind willreturn speculatable nosync")
    return b.emit(f"call {own} {callee}({', '.join(f'{t} {x}' for t, x in zip(types, operands))})")


@TABLE.elementwise("ipowi")
def _power(b: Builder, op: Operation, type_: Scalar, base: Operand, exponent: Operand) -> Operand:
    """By squaring. A negative power is the truncated quotient of one and the positive power."""
    is_negative: Operand
    if isinstance(exponent, int):
        is_negative, size = int(exponent < 0), abs(exponent)
        bits: list[Operand] = [size >> n & 1 for n in range(size.bit_length())]
    else:
        is_negative = b.emit(f"icmp slt {type_} {exponent}, 0")
        shifted = (b.emit(f"lshr {type_} {exponent}, {n}") for n in range(type_.bits))
        bits = [
            b.emit(f"icmp ne {type_} {b.emit(f'and {type_} {each}, 1')}, 0") for each in shifted
        ]
    power: Operand = 1
    square = base
    for bit in bits:
        if bit != 0:
            power = b.select(bit, type_, b.emit(f"mul {type_} {power}, {square}"), power)
        square = b.emit(f"mul {type_} {square}, {square}")
    if is_negative == 0:
        return power
    inverse = b.emit(f"sdiv {type_} 1, {b.select(is_negative, type_, base, 1)}")  # -1, 0 or 1
    even = b.emit(f"mul {type_} {inverse}, {inverse}")
    return b.select(is_negative, type_, b.select(bits[0], type_, inverse, even), power)
