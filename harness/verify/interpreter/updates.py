"""Atomic operations that read and write in one step: `atomicrmw` and `cmpxchg`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from harness.ir.types import I1, Type
from harness.ir.values import Inst, Value
from harness.verify.compare.atomics import LOAD, UPDATE
from harness.verify.interpreter.access import read, seen_in_memory, write
from harness.verify.interpreter.addresses import accessed
from harness.verify.interpreter.permissions import act_as_volatile
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.interpreter.threads import Atomic
from harness.verify.langref.rights import ACCESS
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, ones
from harness.verify.model.behaviour import Event
from harness.verify.model.choices import Choices, either

TABLE = Table()
_UPDATES = {name: name for name in ("add", "sub", "and", "or", "xor", "fadd", "fsub")}
_UPDATES |= {"max": "llvm.smax", "min": "llvm.smin", "umax": "llvm.umax", "umin": "llvm.umin"}
_UPDATES |= {"fmax": "llvm.maxnum", "fmin": "llvm.minnum", "usub_sat": "llvm.usub.sat"}
_UPDATES |= {"fmaximum": "llvm.maximum", "fminimum": "llvm.minimum"}


@TABLE.means("atomicrmw")
def _read_modify_write(state: State, inst: Inst) -> Scalars:
    pointer, operand = inst.operands
    size = state.layout.store_size(inst.type)
    address, _ = accessed(state, pointer, size, ACCESS, inst.align)
    return update(state, address, inst.predicate, operand, Atomic(state, pointer, address, size))


def _in_turns(state: State, address: Bits, step: Callable[[], Scalars]) -> Scalars:
    if "volatile" in state.frame.inst.flags and not state.world.inputs.is_for_code:
        act_as_volatile(state, writes=False)
        state.record(
            Event(state.frame.inst.op, state.frame.inst.text, state.active, address=address)
        )
    return state.platform.atomically(state, address, step)


def update(
    state: State, address: Bits, name: str, operand: Value, atomic: Atomic | None = None
) -> Scalars:
    """An atomic operation. It gives what was there."""
    type_ = operand.type
    if state.world.inputs.is_for_code and name.startswith("f"):
        state.doubt("cannot tell which modes an atomic operation on floats obeys")

    def step() -> Scalars:
        old = read(state, address, type_, {})
        new = [_updated(state, name, type_.scalar, *pair) for pair in zip(old, state[operand])]
        if atomic:
            atomic.done(UPDATE, partial(seen_in_memory, state, type_, new, operand))
        write(state, address, type_, new, operand)
        state.platform.after_update(state, type_, old, new)
        return old

    return _in_turns(state, address, step)


def _updated(state: State, name: str, type_: Type, old: Choices, operand: Choices) -> Choices:
    def of(op: str, a: Choices, b: Choices) -> Choices:
        return state.compute(op, I1 if "icmp" in op else type_, (type_, a), (type_, b))

    def where(condition: Choices, a: Choices, b: Choices) -> Choices:
        return state.compute("select", type_, (I1, condition), (type_, a), (type_, b))

    zero, one, everything = (state.constant(n, type_.bits) for n in (0, 1, ones(type_.bits)))
    match name:
        case "xchg":
            return operand
        case "nand":
            return of("xor", of("and", old, operand), everything)
        case "uinc_wrap":
            return where(of("icmp uge", old, operand), zero, of("add", old, one))
        case "udec_wrap":  # if it is zero, one less is above anything
            return of("llvm.umin", of("sub", old, one), operand)
        case "usub_cond":
            return where(of("icmp uge", old, operand), of("sub", old, operand), old)
    return of(_UPDATES[name], old, operand)


@TABLE.means("cmpxchg")
def _compare_exchange(state: State, inst: Inst) -> Scalars:
    pointer, expected, new = inst.operands
    size = state.layout.store_size(new.type)
    address, _ = accessed(state, pointer, size, ACCESS, inst.align)
    return exchange(state, address, expected, new, Atomic(state, pointer, address, size))


def exchange(
    state: State, address: Bits, expected: Value, new: Value, atomic: Atomic | None = None
) -> Scalars:
    """What was there, and whether it was as expected."""
    type_ = new.type

    def step() -> Scalars:
        (old,) = read(state, address, type_, {})
        is_equal = state.compute("icmp eq", I1, (type_, old), (type_, state[expected][0]))
        state.abandon(~is_equal.is_settled, "cmpxchg compares poison or undef")
        succeeds = is_equal.first == 1
        if "weak" in state.frame.inst.flags and not state.world.inputs.is_for_code:
            attempts = state.observer.weak_exchanges  # so that one in a loop succeeds at last
            state.observer.weak_exchanges = attempts + (state.active & succeeds)
            fails, is_open = state.chooser.fails(attempts, state.active & succeeds)
            state.depends_on(is_open)
            succeeds &= ~fails
        if not atomic or state.world.inputs.is_for_code:
            left = [either(succeeds, state[new][0], old)]
            write(state, address, type_, left, new)
            state.platform.after_update(state, type_, [old], left)
        else:
            with state.only(succeeds):
                atomic.done(UPDATE, partial(seen_in_memory, state, type_, state[new], new))
                write(state, address, type_, state[new], new)
            with state.only(~succeeds):
                atomic.done(LOAD, failed=True)
        return [old, Choices.exactly(succeeds.astype(np.uint64))]

    # Few random words are as expected.
    (wanted,), size = state[expected], scalars.size(type_)
    state.heap.memory.read(
        address, size, state.active & state.world.inputs.some(2) & wanted.is_settled, lambda: wanted
    )
    return _in_turns(state, address, step)
