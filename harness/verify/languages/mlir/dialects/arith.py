"""`arith`. Most of it means what LLVM's instruction of a like name does."""

from __future__ import annotations

from collections.abc import Callable

from harness.verify.languages.mlir import attributes, constants
from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import (
    BOOLEAN,
    MemRef,
    Operand,
    Scalar,
    Value,
    elements,
    integer,
)
from harness.verify.verdicts import NotChecked

TABLE = Table("arith")
_INSTRUCTIONS = {f"{name}i": name for name in ("add", "sub", "mul", "and", "or", "xor", "shl")}
_INSTRUCTIONS |= {f"{name}f": f"f{name}" for name in ("add", "sub", "mul", "div", "rem")}
_INSTRUCTIONS |= {
    "divui": "udiv",
    "divsi": "sdiv",
    "remui": "urem",
    "shrui": "lshr",
    "shrsi": "ashr",
}
_INTRINSICS = {f"{end}{sign}i": sign + end for end in ("min", "max") for sign in "su"}
_INTRINSICS |= {"minimumf": "minimum", "maximumf": "maximum"}
_CASTS = {"extui": "zext", "extsi": "sext", "trunci": "trunc", "extf": "fpext", "truncf": "fptrunc"}
_CASTS |= {name: name for name in ("uitofp", "sitofp", "fptoui", "fptosi", "bitcast")}
_INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
_FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()

Binary = Callable[[Builder, str, Scalar, Operand, Operand, str], Operand]


def flags(op: Operation) -> str:
    words = [*attributes.words(op.get("fastmath")), *attributes.words(op.get("overflowFlags"))]
    return " ".join(words + ["exact"] * (op.get("isExact") is not None))


def _plain(b: Builder, name: str, type_: Scalar, x: Operand, y: Operand, flags: str) -> Operand:
    if name in _INTRINSICS:
        return b.call(_INTRINSICS[name], type_, x, y, flags=flags)
    return b.emit(f"{_INSTRUCTIONS[name]} {flags} {type_} {x}, {y}")


def _remainder(b: Builder, name: str, type_: Scalar, x: Operand, y: Operand, flags: str) -> Operand:
    """Unlike LLVM's, it is defined for the least number and -1."""
    divisor = b.select(b.emit(f"icmp eq {type_} {y}, -1"), type_, 1, y)
    return b.emit(f"srem {type_} {x}, {divisor}")


def _rounded(b: Builder, name: str, type_: Scalar, x: Operand, y: Operand, flags: str) -> Operand:
    """The truncated quotient, moved by one if that was the wrong way."""
    sign, rounds_up = name[-2], name.startswith("ceil")
    quotient = b.emit(f"{sign}div {type_} {x}, {y}")
    moves: Operand = b.emit(f"icmp ne {type_} {b.emit(f'{sign}rem {type_} {x}, {y}')}, 0")
    if sign == "s":
        signs = b.emit(f"xor {type_} {x}, {y}")
        moves = b.all_of(moves, b.emit(f"icmp {'sge' if rounds_up else 'slt'} {type_} {signs}, 0"))
    step = b.resized(moves, BOOLEAN, type_, "zext")
    return b.emit(f"{'add' if rounds_up else 'sub'} {type_} {quotient}, {step}")


def _number(b: Builder, name: str, type_: Scalar, x: Operand, y: Operand, flags: str) -> Operand:
    """A NaN is ignored. Of two zeros, it is either."""
    extreme = b.call(f"{name[:3]}imumnum", type_, x, y, flags=flags)
    either = b.select("undef", type_, x, y)
    return b.select(b.emit(f"fcmp {flags} oeq {type_} {x}, {y}"), type_, either, extreme)


_BINARY: dict[str, Binary] = dict.fromkeys((*_INSTRUCTIONS, *_INTRINSICS), _plain)
_BINARY |= dict.fromkeys(("ceildivui", "ceildivsi", "floordivsi"), _rounded)
_BINARY |= {"remsi": _remainder, "minnumf": _number, "maxnumf": _number}


def binary(
    b: Builder, name: str, type_: Scalar, x: Operand, y: Operand, flags: str = ""
) -> Operand:
    """What the operation of that name computes."""
    return _BINARY[name](b, name, type_, x, y, flags)


def short_name(op: Operation) -> str:
    return op.name.partition(".")[2]


@TABLE.elementwise(*_BINARY)
def _binary(b: Builder, op: Operation, type_: Scalar, x: Operand, y: Operand) -> Operand:
    return binary(b, short_name(op), type_, x, y, flags(op))


@TABLE.means("constant")
def constant(b: Builder, op: Operation) -> list[Value]:
    type_ = b.numeric(op.result_types[0])
    return [elements(constants.operands(op["value"], type_.element, type_.length), type_.shape)]


@TABLE.elementwise("negf")
def _negate(b: Builder, op: Operation, type_: Scalar, x: Operand) -> Operand:
    return b.emit(f"fneg {flags(op)} {type_} {x}")


@TABLE.elementwise("addui_extended")
def _add_with_carry(
    b: Builder, op: Operation, type_: Scalar, x: Operand, y: Operand
) -> tuple[Operand, Operand]:
    total = b.emit(f"add {type_} {x}, {y}")
    return total, b.emit(f"icmp ult {type_} {total}, {x}")


@TABLE.elementwise("mulsi_extended", "mului_extended")
def _whole_product(
    b: Builder, op: Operation, type_: Scalar, x: Operand, y: Operand
) -> tuple[Operand, Operand]:
    wide, extension = integer(2 * type_.bits), "sext" if "mulsi" in op.name else "zext"
    x, y = (b.resized(each, type_, wide, extension) for each in (x, y))
    product = b.emit(f"mul {wide} {x}, {y}")
    high = b.emit(f"lshr {wide} {product}, {type_.bits}")
    return b.resized(product, wide, type_), b.resized(high, wide, type_)


@TABLE.elementwise(*_CASTS)
def _cast(b: Builder, op: Operation, type_: Scalar, x: Operand) -> Operand:
    if attributes.number(op.get("roundingmode") or "0"):
        raise NotChecked(f"cannot model {op.name} with another rounding than to the nearest")
    new = b.numeric(op.result_types[0]).element
    return b.emit(f"{_CASTS[short_name(op)]} {flags(op)} {type_} {x} to {new}")


@TABLE.elementwise("index_cast", "index_castui")
def index_cast(b: Builder, op: Operation, type_: Scalar, x: Operand) -> Operand:
    extension = "zext" if op.name.endswith(("ui", "u")) else "sext"
    return b.resized(x, type_, b.numeric(op.result_types[0]).element, extension)


@TABLE.elementwise("cmpi", "cmpf")
def _compare(b: Builder, op: Operation, type_: Scalar, x: Operand, y: Operand) -> Operand:
    kind, predicates = (
        ("fcmp", _FLOAT_PREDICATES) if type_.is_float else ("icmp", _INTEGER_PREDICATES)
    )
    predicate = predicates[attributes.number(op["predicate"])]
    return b.emit(f"{kind} {flags(op)} {predicate} {type_} {x}, {y}")


@TABLE.means("select")
def _select(b: Builder, op: Operation) -> list[Value]:
    condition, then, otherwise = b.values(op)
    assert not isinstance(condition, MemRef)
    ours, theirs = b.typed(op.result_types, [then]), b.parts(op.result_types, [otherwise])
    conditions = list(condition.flat) * (len(ours) // condition.size)
    parts = [b.select(bit, *one, other) for bit, one, other in zip(conditions, ours, theirs)]
    return b.assembled(op.result_types, parts)
