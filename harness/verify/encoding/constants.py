"""The values of constants, and what constant globals hold."""

from __future__ import annotations

from harness.files import encode
from harness.ir.tokens import unquote
from harness.ir.types import ArrayType, PointerType, StructType, Type
from harness.ir.values import Aggregate, Const, Undef, Value, Verbatim
from harness.verify.encoding.memory import split
from harness.verify.encoding.objects import address_of, exposed_at, has_valid_null
from harness.verify.encoding.run import Run
from harness.verify.encoding.values import NULL, PADDED, Scalar, Scalars, Uses, pick
from harness.verify.encoding.vectors import to_stored
from harness.verify.model import scalars
from harness.verify.smt.terms import FALSE, TRUE, Term, Unsupported, equal, joined, number

_MOST_BYTES = 2048  # of a constant that is read


def constant(run: Run, value: Value) -> Scalars:
    types, uses = scalars.scalar_types(value.type), Uses(run.is_output)
    match value:
        case Const(bits):
            return [_scalar(run, value.type, bits)]
        case Undef(poison=True):
            return [Scalar.poisonous(scalars.width(each)) for each in types]
        case Undef():
            run.givens.has_choices = True
            return [Scalar(uses.choose(scalars.width(each))) for each in types]
        case Aggregate(elements):
            return [each for own in elements for each in uses.take_together(constant(run, own))]
    assert isinstance(value, Verbatim)
    text = value.text
    if text == "zeroinitializer":
        return [_scalar(run, each, 0) for each in types]
    if text.startswith('c"'):
        return [Scalar(number(byte, 8)) for byte in encode(unquote(text[1:]))]
    if text.startswith("@"):
        return [address_of(run, text[1:], value.type)]
    if text.startswith("0xR"):  # a bfloat
        return [Scalar(number(int(text[3:], 16), 16))]
    if text.startswith("0x") or "inrange" in text:
        raise Unsupported(f"the constant {text}")
    inst, outer = run.module.expression(text), run.uses
    if inst.op not in run.machine.meanings:
        raise Unsupported(f"the constant {text}")
    found, run.uses = run.machine.meanings[inst.op](run, inst), outer
    return found


def _scalar(run: Run, scalar: Type, bits: int) -> Scalar:
    term = number(bits, scalars.width(scalar))
    if not isinstance(scalar, PointerType):
        return Scalar(term)
    return Scalar(term, FALSE, exposed_at(term) if has_valid_null(run, scalar) else NULL)


def in_whole_bytes(run: Run, value: Scalar) -> Scalar:
    """A store of an i1 or the like may fill the rest of its byte with anything."""
    if padding := -value.bits.width % 8:
        uses = Uses(run.is_output)
        value = uses.take(value)
        return Scalar(joined([value.bits, uses.choose(padding)]), value.poison, PADDED)
    return (
        Scalar(value.bits, value.poison)
        if value.bits.value == 0 and value.origin is NULL
        else value
    )


def bytes_at(run: Run, initializer: Value, offset: Term, size: int) -> Scalars:
    """Any bytes, where the offset is outside it."""
    if id(initializer) not in run.contents:
        if run.layout.allocation_size(initializer.type) > _MOST_BYTES:
            raise Unsupported("a constant that is too large")
        run.contents[id(initializer)] = _bytes(run, initializer)
    contents, found = run.contents[id(initializer)], []
    for place in (offset + n for n in range(size)):
        byte = Scalar.poisonous(8)
        for at, own in enumerate(contents) if place.value is None else ():
            byte = pick(equal(place, at), own, byte)
        is_known = place.value is not None and place.detail < len(contents)
        found.append(contents[place.detail] if is_known else byte)
    return found


def _bytes(run: Run, value: Value) -> Scalars:
    type_, layout = value.type, run.layout
    found = [Scalar(Uses(run.is_output).choose(8))] * layout.allocation_size(type_)
    match value:
        case Undef(poison=True):
            found = [Scalar(number(0, 8), TRUE)] * len(found)
        case Undef():
            pass
        case Verbatim(text="zeroinitializer"):
            found = [Scalar(number(0, 8))] * len(found)
        case Verbatim(text=text) if text.startswith('c"'):
            found = constant(run, value)
        case Aggregate(elements) if isinstance(type_, StructType | ArrayType):
            for index, element in enumerate(elements):
                own, at = _bytes(run, element), layout.member_offset(type_, index)
                found[at : at + len(own)] = own
        case _:
            stored = to_stored(run, type_, constant(run, value))
            for each, (_, at) in zip(stored, scalars.in_memory(type_, layout)):
                whole = in_whole_bytes(run, each)
                own = [whole.with_bits(byte) for byte in run.memory.in_order(split(whole.bits))]
                found[at : at + len(own)] = own
    return found
