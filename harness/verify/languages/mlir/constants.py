"""Numbers and dense attributes, as operands."""

from __future__ import annotations

import re

import numpy as np

from harness.verify.languages.mlir import attributes, syntax
from harness.verify.languages.mlir.types import Operand, Scalar
from harness.verify.model import ieee
from harness.verify.model.arrays import WORD
from harness.verify.verdicts import NotChecked

_FORMATS = {"half": ieee.HALF, "bfloat": ieee.BRAIN, "float": ieee.SINGLE, "double": ieee.DOUBLE}
_FLOAT = re.compile(r"bitcast \(i\d+ (\d+) to \w+\)")


def of_bits(bits: int, type_: Scalar) -> Operand:
    bits %= 1 << type_.bits
    if type_.is_float:
        return f"bitcast (i{type_.bits} {bits} to {type_})"
    return bits - (bits >> type_.bits - 1 << type_.bits) * (type_.bits > 1)


def of_number(number: float, type_: Scalar) -> Operand:
    """A float."""
    return of_bits(int(_FORMATS[type_.text].encode(np.array([number], float))[0]), type_)


def number_in(operand: Operand, type_: Scalar) -> float | None:
    """If it is a constant."""
    if isinstance(operand, int):
        return operand
    found = _FLOAT.fullmatch(operand)
    return found and float(_FORMATS[type_.text].decode(np.array([int(found[1])], WORD))[0])


def digits(type_: Scalar) -> int:
    return _FORMATS[type_.text].fraction_bits + 1


def operands(text: str, type_: Scalar, count: int) -> list[Operand]:
    """Of a number or of `dense<...>`, with a type after it."""
    if not text.startswith("dense<"):
        if not re.match(r"[-\d]|true|false|inf|nan", text):
            raise NotChecked(f"cannot model a constant that is {text.partition('<')[0]}")
        return [_scalar(text.partition(":")[0].strip(), type_)] * count
    body = syntax.inside(text)
    if body.startswith('"0x'):
        data, size = bytes.fromhex(body[3:-1]), -(-type_.bits // 8)
        if type_.bits == 1 and len(data) != count:  # eight to a byte
            return [data[n // 8 % len(data)] >> n % 8 & 1 for n in range(count)]
        pieces = (data[at : at + size] for at in range(0, len(data), size))
        found = [of_bits(int.from_bytes(piece, "little"), type_) for piece in pieces]
    else:
        found = [_scalar(word, type_) for word in re.findall(r"[^][,\s]+", body)]
    return found * (count // max(len(found), 1))


def _scalar(word: str, type_: Scalar) -> Operand:
    if type_.is_float and not word.startswith("0x"):
        return of_number(float(word), type_)
    return of_bits(attributes.number(word), type_)
