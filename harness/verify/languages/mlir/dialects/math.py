"""`math`.

For a function that has no exact result, both sides get the same arbitrary one: it scrambles the
bits of its operands, so that each has a result of its own.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable

import numpy as np

from harness.verify.languages.mlir import constants
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.dialects.arith import flags, short_name
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import Operand, Scalar, integer

TABLE = Table("math")
_EXACT = {name: name for name in "ceil floor trunc round roundeven sqrt fma copysign ctpop".split()}
_EXACT |= {"absf": "fabs"}
_WITH_A_FLAG = {"absi": "abs", "ctlz": "ctlz", "cttz": "cttz"}
_ODD = 0x9E3779B97F4A7C15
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
    x = _under(b, flags(op), type_, x)
    return b.emit(f"call i1 @llvm.is.fpclass({type_} {x}, i32 {_CLASSES[short_name(op)]})")


@TABLE.elementwise(*_APPROXIMATE)
def _approximate(b: Builder, op: Operation, last: Scalar, *operands: Operand) -> Operand:
    types, own = [b.numeric(text).element for text in op.operand_types], flags(op)
    numbers = [constants.number_in(*pair) for pair in zip(operands, types)]
    b.findings.approximate.add((op.name, str(types[0]), None in numbers))
    if None not in numbers:  # as a fold computes it
        return constants.of_number(_APPROXIMATE[short_name(op)](*numbers), types[0])
    word, key = integer(types[0].bits), zlib.crc32(op.name.encode())
    mixed = constants.of_bits(key, word)
    for type_, operand in zip(types, operands):
        mixed = b.emit(f"xor {word} {mixed}, {_bits(b, type_, operand, word)}")
        mixed = b.emit(f"mul {word} {mixed}, {constants.of_bits(_ODD, word)}")
        mixed = b.call("bswap", word, mixed)
    result = b.emit(f"bitcast {word} {mixed} to {types[0]}")
    return _under(b, own, types[0], result)


def _bits(b: Builder, type_: Scalar, operand: Operand, word: Scalar) -> Operand:
    """A word that stands for the operand. All NaNs give the same one."""
    if not type_.is_float:
        wide = b.emit(f"mul i64 {b.resized(operand, type_, integer(64))}, {_ODD}")
        return b.resized(b.emit(f"lshr i64 {wide}, {64 - word.bits}"), integer(64), word)
    is_nan = b.emit(f"fcmp uno {type_} {operand}, {operand}")
    return b.select(is_nan, word, -1, b.emit(f"bitcast {type_} {operand} to {word}"))


def _under(b: Builder, flags: str, type_: Scalar, x: Operand) -> Operand:
    return b.emit(f"select {flags} i1 true, {type_} {x}, {type_} {x}") if flags else x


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
