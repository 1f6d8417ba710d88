"""`index`, which has `arith`'s operations under other names."""

from __future__ import annotations

from harness.verify.languages.mlir import attributes
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.dialects import arith
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import Operand, Scalar, Value, elements

TABLE = Table("index")
_BINARY = """add sub mul and or xor shl shrs shru divs divu ceildivs ceildivu floordivs rems remu
    maxs maxu mins minu""".split()

TABLE.means("constant", "bool.constant")(arith.constant)
TABLE.elementwise("casts", "castu")(arith.index_cast)


@TABLE.elementwise(*_BINARY)
def _binary(b: Builder, op: Operation, type_: Scalar, x: Operand, y: Operand) -> Operand:
    return arith.binary(b, f"{arith.short_name(op)}i", type_, x, y)


@TABLE.elementwise("cmp")
def _compare(b: Builder, op: Operation, type_: Scalar, x: Operand, y: Operand) -> Operand:
    return b.emit(f"icmp {attributes.words(op['pred'])[-1]} {type_} {x}, {y}")


@TABLE.means("sizeof")
def _width(b: Builder, op: Operation) -> list[Value]:
    return [elements(b.index.bits)]
