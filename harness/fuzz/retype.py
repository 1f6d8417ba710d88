"""The same function with another width, or another number of elements."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import cycle, islice

from harness.fuzz.draft import Draft, is_number, rewrite
from harness.ir import floats
from harness.ir.types import F16, F32, F64, I1, I32, FloatType, Type, VectorType, integer, vector
from harness.ir.values import Aggregate, Const, Inst, Undef, Value, lanes_of

Change = Callable[[Type], Type]
_FLOATS = {each.text: each for each in (F16, F32, F64)}
_TYPE = re.compile(r'"[^"]*"|[%@][-\w.$]+|(?:<(\d+) x )?\b(i\d+|half|float|double)\b(?(1)>)')
RESIZES = ("zext", "sext", "trunc", "fpext", "fptrunc")
_TAKES_VECTORS_APART = ("extractelement", "insertelement", "shufflevector")


def changes(draft: Draft) -> Iterator[Change]:
    """Those that leave every instruction with types that it can take."""
    values = [*draft.parameters, *draft.instructions]
    used = list(dict.fromkeys(value.type for value in values if is_number(value.type)))
    found = [
        _width(old, new)
        for old in dict.fromkeys(each.scalar for each in used if each.scalar is not I1)
        for new in widths(old)
    ]
    found += (
        _length(old, new)
        for old in dict.fromkeys(each.lanes for each in used)
        for new in (1, 2, 3, 4)
        if new != old
    )
    return (change for change in found if all(_suits(inst, change) for inst in draft.function))


def widths(scalar: Type) -> list[Type]:
    """The others of its kind."""
    is_float = isinstance(scalar, FloatType)
    kin = [*_FLOATS.values()] if is_float else [*map(integer, (4, 8, 16, 32, 64))]
    return [each for each in kin if each is not scalar]


def _width(old: Type, new: Type) -> Change:
    return lambda type_: type_.with_scalar(new) if type_.scalar is old else type_


def _length(old: int, new: int) -> Change:
    def change(type_: Type) -> Type:
        if not is_number(type_) or type_.lanes != old:
            return type_
        return vector(type_.scalar, new) if new > 1 else type_.scalar

    return change


def _suits(inst: Inst, change: Change) -> bool:
    before = [inst.type, *(operand.type for operand in inst.operands)]
    result, *operands = after = list(map(change, before))
    if after == before:
        return True
    if inst.op == "bitcast":
        return result.bits == operands[0].bits
    if inst.op in _TAKES_VECTORS_APART:
        has_mask = inst.op != "shufflevector" or operands[2].scalar is I32
        return has_mask and all(
            a.lanes > 1 if b.lanes > 1 else a.lanes == 1 for a, b in zip(after, before)
        )
    if re.match(r"llvm\.amdgcn\..*(image|buffer)\.", inst.callee):
        # Data and coordinates may have any width, unlike descriptors, masks and offsets.
        return all(
            a is b or (b.scalar is not I32 and a.lanes == b.lanes) for a, b in zip(after, before)
        )
    if inst.op == "call":
        # What a signature lets vary, we can only guess from the call: the result and its like.
        is_generic = inst.callee.startswith("llvm.") and not inst.callee.startswith("llvm.amdgcn.")
        has_fixed = any(a is not b and b is not inst.type for a, b in zip(after, before))
        return is_generic and not has_fixed
    if inst.op in ("br", "switch", "getelementptr", "phi") and result.lanes != inst.type.lanes:
        return inst.op == "phi"
    return inst.op not in ("br", "switch", "getelementptr") or all(a.lanes == 1 for a in operands)


def apply(draft: Draft, change: Change) -> None:
    def in_text(text: str) -> str:
        return _TYPE.sub(lambda found: _spelt(found, change), text)

    draft.head = in_text(_without_limits(draft.head))
    for argument, text in draft.parameters.items():
        is_changed = change(argument.type) is not argument.type
        draft.parameters[argument] = in_text(_without_limits(text)) if is_changed else text
    for inst in draft.instructions:
        ends = [0, *(edge for span in inst.spans for edge in span), len(inst.text)]
        pieces = [inst.text[start:end] for start, end in zip(ends[::2], ends[1::2])]
        operands = [_converted(operand, change(operand.type)) for operand in inst.operands]
        if inst.op in RESIZES:
            cast = resize(inst.op, change(inst.operands[0].type), change(inst.type))
            pieces[0] = f"{cast} {inst.operands[0].type} "
        if inst.op == "shufflevector":
            operands[2] = _within(operands[2], 2 * change(inst.operands[0].type).lanes)
        if "$" not in "".join(pieces):
            rewrite(inst, "$".join(map(in_text, pieces)), operands)


def resize(op: str, source: Type, result: Type) -> str:
    """The cast that this one must become between other types."""
    growth = result.bits - source.bits
    if op.startswith("fp"):
        return "fpext" if growth > 0 else "fptrunc" if growth else "bitcast"
    return op.replace("trunc", "zext") if growth > 0 else "trunc" if growth else "bitcast"


def _without_limits(text: str) -> str:
    return re.sub(r" (zeroext|signext|range\([^)]*\))", "", text)


def _spelt(found: re.Match[str], change: Change) -> str:
    if not found[2]:
        return found[0]
    scalar = _FLOATS.get(found[2]) or integer(int(found[2][1:]))
    return change(vector(scalar, int(found[1])) if found[1] else scalar).text


def _converted(value: Value, type_: Type) -> Value:
    if type_ is value.type or not (elements := lanes_of(value)):
        return value
    if isinstance(value, Undef):
        return Undef(type_, value.poison)
    new = tuple(_element(each, type_.scalar) for each in islice(cycle(elements), type_.lanes))
    return Aggregate(type_, new) if isinstance(type_, VectorType) else new[0]


def _element(value: Value, type_: Type) -> Value:
    if not isinstance(value, Const):
        return Undef(type_)
    if isinstance(type_, FloatType) and isinstance(value.type, FloatType):
        return Const(type_, floats.convert(value.bits, value.type, type_))
    return Const.of_int(type_, value.signed)


def _within(mask: Value, limit: int) -> Value:
    elements = lanes_of(mask) or ()
    return Aggregate(
        mask.type,
        tuple(Const(I32, e.bits % limit) if isinstance(e, Const) else e for e in elements),
    )
