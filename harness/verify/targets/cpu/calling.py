"""The two ends of a call, as orders: entering the code, and answering a call that it makes."""

from __future__ import annotations

import numpy as np

from harness.ir.layout import align_up
from harness.verify.model.arrays import WORD, Bits, Numbers, ones
from harness.verify.targets.cpu.conventions import (
    IN_BUFFERS,
    IN_REGISTERS,
    ON_STACK,
    Convention,
    Field,
    Frame,
)
from harness.verify.targets.cpu.machine import Machine
from harness.verify.targets.cpu.memory_map import HELPER_SP, PC, SP, STATE
from harness.verify.targets.cpu.script import Room, Script

STACK_ALIGNMENT = 16
GUARD = 128  # bytes after a buffer, in which we look for a stray store
_BUFFER_ALIGNMENT = 512
CALLEE_FRAME = 1024  # bytes below the stack pointer that we spoil


def entry_sp(machine: Machine, convention: Convention, shift: int = 0) -> int:
    """It has the stack's alignment and no more, unless an argument there may need more."""
    slot = machine.architecture.return_slot
    is_free = convention.stack_size <= slot + 8
    return machine.stack.arguments - slot + (STACK_ALIGNMENT + shift) * is_free


def buffer_addresses(machine: Machine, convention: Convention) -> list[int]:
    sizes = [align_up(each.size + GUARD, _BUFFER_ALIGNMENT) for each in convention.buffers]
    return [machine.stack.buffers + sum(sizes[:n]) for n in range(len(sizes))]


def garbage(
    machine: Machine, convention: Convention, random: np.random.Generator, count: int
) -> Frame:
    areas = (random.bit_generator.random_raw((count, -(-size // 8))) for size in convention.sizes)
    return [machine.file.garbage(random, count), *areas]


def enter(
    script: Script,
    inputs: Numbers,
    convention: Convention,
    frame: Frame,
    start: int,
    back: int,
    shift: int = 0,
) -> None:
    """The frame has the arguments, and gets the addresses."""
    machine, row = script.machine, script.machine.architecture
    addresses = [entry_sp(machine, convention, shift), *buffer_addresses(machine, convention)]
    frame[IN_REGISTERS][:, [PC // 8, SP // 8]] = start, addresses[0]
    link = (IN_REGISTERS, 8 * machine.file.at[row.link]) if row.link else (ON_STACK, 0)
    Field(*link, row.word_bits).put(frame, back)
    for buffer, address in zip(convention.buffers, addresses[1:]):
        buffer.pointer.put(frame, address)
    script.start(inputs, frame[IN_REGISTERS])
    for address, size, rows in zip(addresses, convention.sizes, frame[ON_STACK:]):
        if size:
            script.copy(inputs, address, script.give(rows), size)


def read_arguments(
    script: Script, inputs: Numbers, convention: Convention, state: Room
) -> list[Room]:
    """The areas of the frame with which the code has come to a stub."""
    rooms = [state, script.read(inputs, 0, convention.stack_size, STATE + SP)]
    for buffer in convention.buffers:
        rooms.append(script.read(inputs, 0, buffer.size, _address_of(buffer.pointer, rooms)))
    return rooms


def answer(
    script: Script, inputs: Numbers, convention: Convention, frame: Frame, given: list[Room]
) -> None:
    """Returns from a stub with the results of the frame, and spoils all that a callee may."""
    row = script.machine.architecture
    script.garble(inputs, -CALLEE_FRAME, CALLEE_FRAME, STATE + SP)
    script.garble(inputs, row.return_slot, convention.stack_size - row.return_slot, STATE + SP)
    for area, buffer in enumerate(convention.buffers, IN_BUFFERS):
        # Those of the arguments are the callee's to change, and the frame has garbage for them.
        base = _address_of(buffer.pointer, given)
        script.copy(inputs, 0, script.give(frame[area]), buffer.size, base)
    resume(script, inputs, convention, frame[IN_REGISTERS])
    if convention.handed_back:
        register = STATE + script.machine.file.at[row.sret_register]
        script.copy(inputs, register, _address_of(convention.handed_back, given), row.word)


def resume(script: Script, inputs: Numbers, convention: Convention, states: Bits) -> None:
    """With the states, as far as the convention does not keep the code's own registers."""
    row, file = script.machine.architecture, script.machine.file
    if row.link:
        script.copy(inputs, STATE + PC, STATE + file.at[row.link], row.word)
    else:
        script.copy(inputs, STATE + PC, 0, row.word, source_base=STATE + SP)
    kept = convention.saved | ~file.free
    for register, at in file.offsets.items():
        if register.is_boxed and convention.saved[at // 8]:  # a callee's load boxes it again
            kept[at // 8] = WORD(ones(64))
    new = states & ~kept
    new[:, [SP // 8, HELPER_SP // 8]] = convention.popped, 0
    script.blend(inputs, new, kept)


def _address_of(field: Field, rooms: list[Room]) -> Numbers:
    return rooms[field.area].addresses + field.position // 8
