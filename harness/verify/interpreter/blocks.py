"""Copying and filling runs of bytes."""

from __future__ import annotations

import numpy as np

from harness.ir.values import Const, Inst
from harness.verify.interpreter.addresses import accessed
from harness.verify.interpreter.permissions import act_as_volatile
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.langref.names import operation
from harness.verify.langref.rights import READ, WRITE
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, ones, unsigned
from harness.verify.model.behaviour import Event
from harness.verify.model.contents import POISON_BYTE

TABLE = Table()


def _length(state: State, inst: Inst) -> Bits:
    if operation(inst).startswith("llvm.") and inst.operands[3] == Const(inst.operands[3].type, 1):
        state.doubt("cannot tell which accesses a volatile copy or fill may become")
        seen = [
            each for n, value in enumerate(inst.operands) for each in state.seen(f"${n}", value)
        ]
        act_as_volatile(state, writes=False)
        state.record(Event(operation(inst), inst.text, state.active, seen))
    return unsigned(np.minimum(state.settle(inst.operands[2]).bits, ones(63)), 64)


def _destination(state: State, inst: Inst) -> Scalars:
    return [] if operation(inst).startswith("llvm.") else state[inst.operands[0]]


@TABLE.means("llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove", "memcpy", "memmove")
def _copy(state: State, inst: Inst) -> Scalars:
    length = _length(state, inst)
    with state.only(length != 0):
        source, is_stale = accessed(state, inst.operands[1], length, READ)
        address, _ = accessed(state, inst.operands[0], length, WRITE)
        if "memcpy" in operation(inst):
            distance = np.minimum(address - source, source - address)
            state.undefined_for(
                (distance != 0) & (distance < length), "copies between runs that overlap"
            )
        state.heap.memory.copy(inst.text, address, source, length, state.active)
        if is_stale.any():
            state.heap.memory.fill(inst.text, address, length, POISON_BYTE, state.active & is_stale)
        for at, size, inputs in list(state.heap.pointers):
            if (inputs := inputs & state.active & (at - source < length)).any():
                state.heap.note_pointer(at - source + address, size, inputs)
    return _destination(state, inst)


@TABLE.means("llvm.memset", "llvm.memset.inline", "memset")
def _fill(state: State, inst: Inst) -> Scalars:
    length, byte = _length(state, inst), scalars.resized(state[inst.operands[1]][0], 8).distinct()
    with state.only(length != 0):
        address, _ = accessed(state, inst.operands[0], length, WRITE)
        references = state.heap.memory.references_to(byte, 1, np.arange(state.count))[:, 0]
        state.heap.memory.fill(inst.text, address, length, references, state.active)
    return _destination(state, inst)
