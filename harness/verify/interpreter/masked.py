"""Loads and stores of those elements of a vector that a mask enables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from harness.ir.types import I1, PointerType, Type
from harness.ir.values import Inst, Local
from harness.verify.interpreter.access import read, write
from harness.verify.interpreter.addresses import accessed
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.langref.rights import READ, WRITE
from harness.verify.model.arrays import Bits, filled
from harness.verify.model.choices import PARTIAL, POISON, either
from harness.verify.verdicts import NotChecked

TABLE = Table()
_PACKED = ("llvm.masked.expandload", "llvm.masked.compressstore")  # with no gaps in memory


def _enabled(
    state: State, inst: Inst, type_: Type, position: int, right: int
) -> Iterator[tuple[int, Bits]]:
    """Each element with its address, while only the inputs that have it enabled are active."""
    pointer, mask = inst.operands[position : position + 2]
    assert inst.call
    if type_.scalar.bits % 8:
        raise NotChecked("cannot model '{}'", inst.text)
    attributes = state.module.attributes(inst.call.argument_attributes[position])
    size, align = type_.scalar.bits // 8, int(attributes.get("align", 1))
    if isinstance(pointer.type, PointerType):
        state.undefined_for(state[pointer][0].first % align != 0, "is misaligned")
    is_packed, offset = inst.callee.startswith(_PACKED), filled(state.count, 0)
    for element in range(type_.lanes):
        is_on = state[mask][element]
        state.abandon(is_on.has(POISON), "a mask is poison")
        is_on = state.chooser.one_of(is_on, I1, state.active)
        state.depends_on(is_on.has(PARTIAL))
        with state.only(is_on.first == 1):
            if not isinstance(pointer.type, PointerType):
                address, _ = accessed(state, pointer, size, right, align, element)
            else:
                (base,), moved = state[pointer], Local(pointer.type)
                bits = base.bits + offset[base.owner]
                state.frame.values[moved] = [replace(base, bits=bits)]
                address, _ = accessed(state, moved, size, right)
            yield element, address
        offset = offset + size * (is_on.first if is_packed else 1)


@TABLE.means("llvm.masked.load", "llvm.masked.gather", "llvm.masked.expandload")
def _masked_load(state: State, inst: Inst) -> Scalars:
    values = list(state[inst.operands[-1]])
    for element, address in _enabled(state, inst, inst.type, 0, READ):
        (loaded,) = read(state, address, inst.type.scalar, {})
        values[element] = either(state.active, loaded, values[element])
    return values


@TABLE.means("llvm.masked.store", "llvm.masked.scatter", "llvm.masked.compressstore")
def _masked_store(state: State, inst: Inst) -> Scalars:
    value = inst.operands[0]
    for element, address in _enabled(state, inst, value.type, 1, WRITE):
        write(state, address, value.type.scalar, [state[value][element]], value)
    return []
