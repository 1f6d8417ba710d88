"""Plain loads and stores, and copying and filling runs of bytes."""

from __future__ import annotations

from math import gcd

from harness.ir.types import ArrayType, PointerType, StructType, Type
from harness.ir.values import Inst
from harness.verify.encoding import attributes, constants
from harness.verify.encoding.memory import Content, Span, Write, undefined
from harness.verify.encoding.objects import exposed_at, origins, owners, with_origins
from harness.verify.encoding.pointers import accessed
from harness.verify.encoding.run import Reading, Run, Table
from harness.verify.encoding.values import NO_ORIGIN, PADDED, Scalar, Scalars, Uses, pick
from harness.verify.encoding.vectors import from_stored, to_stored
from harness.verify.langref import limits
from harness.verify.langref.names import operation
from harness.verify.langref.rights import READ, WRITE
from harness.verify.model import scalars
from harness.verify.smt.terms import (
    FALSE,
    Term,
    Unsupported,
    all_of,
    any_of,
    either,
    equal,
    joined,
    less,
    resized,
    truth,
)

TABLE = Table()


def _bytes(
    run: Run,
    pointer: Scalar,
    type_: Type,
    size: int,
    align: int,
    reach: Term,
    uses: Uses,
    time: int,
) -> Scalars:
    found: Scalars = []
    for owner, condition in owners(run, pointer, type_):
        if owner.initializer:
            own = constants.bytes_at(run, owner.initializer, pointer.bits - owner.low, size)
            own = list(map(uses.take, own))
        else:
            span = Span(owner, pointer.bits, size, align, reach)
            own = run.memory.read(span, uses, 0 if owner.is_constant else time)
        found = [pick(condition, *pair) for pair in zip(own, found or own)]
    return found


def _is_stale(run: Run, pointer: Scalar, type_: Type) -> Term:
    return any_of(condition & ~own.is_alive for own, condition in owners(run, pointer, type_))


def _write(
    run: Run, pointer: Scalar, type_: Type, length: Term, align: int, content: Content
) -> None:
    for owner, condition in owners(run, pointer, type_):
        reach = run.reach & condition
        run.memory.log.append(Write(reach, owner, pointer.bits, length, align, content))


def _scalar_of(run: Run, scalar: Type, bytes_: Scalars) -> Scalar:
    bits = joined(run.memory.in_order([each.bits for each in bytes_]))
    poison, first = any_of(each.poison for each in bytes_), bytes_[0].origin
    if scalar.bits % 8:  # only a store of the same type may leave anything in the rest of a byte
        run.givens.leave_out("how a type of no whole bytes lies in memory")
        is_padded = all_of(origins(each.origin).get(PADDED, FALSE) for each in bytes_)
        poison |= ~is_padded & ~equal(bits >> scalar.bits, 0)
    if not isinstance(scalar, PointerType):
        run.read_as_numbers += ((run.is_here, each.origin) for each in bytes_)
        return Scalar(resized(bits, scalar.bits), poison)
    is_whole, any_object = all_of(equal(each.origin, first) for each in bytes_), exposed_at(bits)
    origin = with_origins(first, lambda each: any_object if each in (NO_ORIGIN, PADDED) else each)
    run.givens.leave_out("what a loaded pointer is based on")
    return Scalar(bits, poison, either(is_whole, origin, any_object))


@TABLE.means("load")
def _load(run: Run, inst: Inst) -> Scalars:
    (operand,), (given,) = inst.operands, run[inst.operands[0]]
    if not (size := run.layout.store_size(inst.type)):
        return []
    pointer = accessed(run, given, operand.type, given.bits.like(size), READ, inst.align)
    is_stale, found = _is_stale(run, pointer, operand.type), []
    uses, now = run.new_uses(), len(run.memory.log)
    for scalar, offset in scalars.in_memory(inst.type, run.layout):
        own, align = pointer.with_bits(pointer.bits + offset), gcd(inst.align, offset)
        bytes_ = _bytes(run, own, operand.type, scalars.size(scalar), align, run.reach, uses, now)
        found.append((scalar, _scalar_of(run, scalar, bytes_).poisoned(is_stale)))
    run.readings.append(Reading(inst, run.reach, found))
    values = from_stored(run, inst.type, [value for _, value in found])
    return attributes.under(run, limits.of_metadata(inst, run.module), inst.type, values)


@TABLE.means("store")
def _store(run: Run, inst: Inst) -> Scalars:
    (value, operand), (given,) = inst.operands, run[inst.operands[1]]
    if not (size := run.layout.store_size(value.type)):
        return []
    length = given.bits.like(size)
    pointer = accessed(run, given, operand.type, length, WRITE, inst.align)
    places = scalars.in_memory(value.type, run.layout)
    is_padded = size > sum(scalars.size(scalar) for scalar, _ in places)
    if isinstance(value.type, StructType | ArrayType) and is_padded:
        _write(run, pointer, operand.type, length, 1, undefined)
    stored = [constants.in_whole_bytes(run, e) for e in to_stored(run, value.type, run[value])]
    for (scalar, offset), content in zip(places, run.memory.stored(stored)):
        own, length = pointer.with_bits(pointer.bits + offset), length.like(scalars.size(scalar))
        _write(run, own, operand.type, length, gcd(inst.align, offset), content)
    return []


def _length(run: Run, inst: Inst) -> Term:
    length, width = run.settle(run[inst.operands[2]][0]).bits, inst.operands[0].type.bits
    run.undefined_if(~equal(length >> width - 1, 0) if length.width >= width else FALSE)
    return resized(length, width)


@TABLE.means("llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove")
def _copy(run: Run, inst: Inst) -> Scalars:
    (to, from_, *_), length = inst.operands, _length(run, inst)
    if to.type is not from_.type:
        raise Unsupported("a copy between address spaces")
    time = len(run.memory.log)
    with run.only(~equal(length, 0)):
        source = accessed(run, run[from_][0], from_.type, length, READ, 1)
        target = accessed(run, run[to][0], to.type, length, WRITE, 1)
        is_stale = _is_stale(run, source, from_.type)
        for ours, one in owners(run, source, to.type) if "memcpy" in operation(inst) else ():
            for theirs, other in owners(run, target, to.type):
                distance = target.bits - source.bits
                overlap = ~equal(distance, 0) & (
                    less(distance, length) | less(~distance + 1, length)
                )
                may_meet = truth(
                    ours is theirs or ours.freed_at is not None or theirs.freed_at is not None
                )
                run.undefined_if(
                    one & other & equal(ours.region, theirs.region) & may_meet & overlap
                )

        def content(span: Span, offset: Term, uses: Uses) -> Scalars:
            own = source.with_bits(source.bits + offset)
            found = _bytes(run, own, from_.type, span.size, 1, span.reach, uses, time)
            return [each.poisoned(is_stale) for each in found]

        _write(run, target, to.type, length, 1, content)
    run.givens.leave_out("what only a copy reads")
    return []


@TABLE.means("llvm.memset", "llvm.memset.inline")
def _fill(run: Run, inst: Inst) -> Scalars:
    (to, value, *_), length = inst.operands, _length(run, inst)
    (byte,) = run[value]

    def content(span: Span, offset: Term, uses: Uses) -> Scalars:
        return [uses.take(byte)] * span.size

    with run.only(~equal(length, 0)):
        _write(
            run, accessed(run, run[to][0], to.type, length, WRITE, 1), to.type, length, 1, content
        )
    return []
