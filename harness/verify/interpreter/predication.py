"""`llvm.vp.*`: an operation on the elements that a mask enables, up to a length."""

from __future__ import annotations

from dataclasses import replace

from harness.ir import ops
from harness.ir.types import I1, METADATA, Type
from harness.ir.values import Inst, Local, Value, Verbatim
from harness.verify.interpreter import access
from harness.verify.interpreter.addresses import accessed
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.langref.names import REDUCTIONS, operation
from harness.verify.langref.rights import READ, WRITE
from harness.verify.langref.sites import Site
from harness.verify.model.arrays import Mask
from harness.verify.model.choices import Choices, either
from harness.verify.verdicts import NotChecked

TABLE = Table()
_PREFIX = "llvm.vp."
_INSTRUCTIONS = {*ops.BINARY, *ops.CASTS, "fneg", "icmp", "fcmp"} - {"bitcast", "addrspacecast"}
_INTRINSICS = """abs smin smax umin umax sadd.sat ssub.sat uadd.sat usub.sat fshl fshr ctpop ctlz
    cttz bswap bitreverse fabs copysign sqrt fma fmuladd minnum maxnum minimum maximum floor ceil
    rint nearbyint round roundeven""".split()


def _within(state: State, length: Value, count: int) -> list[Mask]:
    bits = state.settle(length).bits
    state.undefined_for(bits > count, "has a length beyond its vectors")
    return [bits > element for element in range(count)]


def _enabled(state: State, inst: Inst) -> list[Mask]:
    mask, length = inst.operands[-2:]
    found = _within(state, length, mask.type.lanes)
    for is_within, bit in zip(found, state[mask]):
        state.abandon(is_within & ~bit.is_settled, "a mask is poison or undef")
    return [is_within & (bit.first == 1) for is_within, bit in zip(found, state[mask])]


def _element(state: State, operand: Value, number: int) -> tuple[Type, Choices]:
    values = state[operand]
    return operand.type.scalar, values[number % len(values)]


@TABLE.means(*(_PREFIX + name for name in (*_INSTRUCTIONS, *_INTRINSICS)))
def _elementwise(state: State, inst: Inst) -> Scalars:
    name, operands = operation(inst).removeprefix(_PREFIX), inst.operands[:-2]
    name = name if name in _INSTRUCTIONS else f"llvm.{name}"
    if isinstance(predicate := operands[-1], Verbatim) and predicate.type is METADATA:
        name, operands = f"{name} {predicate.text[2:-1]}", operands[:-1]
    results, type_ = [], inst.type.scalar
    for number, is_on in enumerate(_enabled(state, inst)):
        with state.only(is_on):  # the others may divide by zero
            elements = (_element(state, operand, number) for operand in operands)
            result = state.compute(name, type_, *elements, flags=inst.flags)
        results.append(either(is_on, result, state.poison(type_)))
    return results


@TABLE.means(*(f"{_PREFIX}reduce.{name}" for name in REDUCTIONS))
def _reduce(state: State, inst: Inst) -> Scalars:
    op, type_ = REDUCTIONS[operation(inst).rpartition(".")[2]], inst.type
    (total,) = state[inst.operands[0]]
    for is_on, element in zip(_enabled(state, inst), state[inst.operands[1]]):
        more = state.compute(op, type_, (type_, total), (type_, element), flags=inst.flags)
        total = either(is_on, more, total)
    return [total]


@TABLE.means(f"{_PREFIX}select", f"{_PREFIX}merge")
def _select(state: State, inst: Inst) -> Scalars:
    """They differ in what lies beyond the length."""
    (mask, then, otherwise, length), type_, results = inst.operands, inst.type.scalar, []
    for number, is_within in enumerate(_within(state, length, inst.type.lanes)):
        operands = (I1, state[mask][number]), (type_, state[then][number])
        rest = state[otherwise][number]
        picked = state.compute("select", type_, *operands, (type_, rest), flags=inst.flags)
        beyond = rest if operation(inst).endswith("merge") else state.poison(type_)
        results.append(either(is_within, picked, beyond))
    return results


@TABLE.means(*(_PREFIX + name for name in ("load", "gather", "store", "scatter")))
def _access(state: State, inst: Inst) -> Scalars:
    pointer, stored = inst.operands[-3], inst.operands[0] if len(inst.operands) > 3 else None
    type_, results = (stored or inst).type, []
    if type_.scalar.bits % 8:
        raise NotChecked("cannot model '{}'", inst.text)
    is_one_pointer, size = pointer.type.scalar is pointer.type, type_.scalar.bits // 8
    stated = Site(inst, inst.callee, state.module).parameter(bool(stored)).get("align")
    align = int(stated or state.layout.alignment(type_ if is_one_pointer else type_.scalar))
    for number, is_on in enumerate(_enabled(state, inst)):
        with state.only(is_on):
            _, base = _element(state, pointer, number)
            state.undefined_for(base.first % align != 0, "is misaligned")
            own = Local(pointer.type.scalar)
            state.frame.values[own] = [
                replace(base, bits=base.bits + number * size * is_one_pointer)
            ]
            address, _ = accessed(state, own, size, WRITE if stored else READ)
            if stored:
                access.write(state, address, type_.scalar, [state[stored][number]], stored)
            else:
                (loaded,) = access.read(state, address, type_.scalar, {})
                results.append(either(is_on, loaded, state.poison(type_.scalar)))
    return results
