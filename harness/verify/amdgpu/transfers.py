"""Loads and stores: scalar, buffer, flat and global."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from harness.ir.types import integer
from harness.verify.amdgpu.counters import Pending
from harness.verify.amdgpu.syntax import Instruction, Operand
from harness.verify.amdgpu.wave import Wave
from harness.verify.model.arrays import Bits, filled, ones, signed, unsigned
from harness.verify.model.behaviour import Event, NotChecked, Seen
from harness.verify.model.choices import Choices
from harness.verify.model.memory import bytes_of
from harness.verify.model.places import FLAT

ACCESS = re.compile(r"(s|buffer|flat|global)_(load|store)_(\w+)")

_SIZES = {"dword": 4} | {f"dwordx{n}": 4 * n for n in (2, 3, 4, 8, 16)}
_SIZES |= {f"b{8 * size}": size for size in (1, 2, 4, 8, 12, 16, 32, 64)}
_SIZES |= dict.fromkeys(("byte", "ubyte", "sbyte", "u8", "i8"), 1)
_SIZES |= dict.fromkeys(("short", "ushort", "sshort", "u16", "i16"), 2)
_SIGNED = ("sbyte", "sshort", "i8", "i16")
_SIXTEEN_BITS = re.compile(r"d16(?:_hi)?_|_d16(?:_hi)?")
_CACHE_POLICY = ("glc", "slc", "dlc")


class Transfers:
    def __init__(self, wave: Wave, volatile_loads: Sequence[Event]) -> None:
        self.wave = wave
        # A load through `undef` has no address to go by, only its place among the volatile loads.
        is_needed = any(load.address is None for load in volatile_loads)
        self._volatile = [(load, load.size) for load in volatile_loads if is_needed]

    def execute(self, inst: Instruction) -> None:
        found = ACCESS.fullmatch(inst.name)
        assert found
        wave, (unit, verb, suffix) = self.wave, found.groups()
        data_type = _SIXTEEN_BITS.sub("", suffix)
        if data_type not in _SIZES or (unit, verb) == ("s", "store"):
            raise inst.unsupported()
        inst.allow("offset", "addr64", *_CACHE_POLICY)
        operands = list(inst.operands)
        data = operands.pop(1 if verb == "store" and unit != "buffer" else 0)
        size, shift = _SIZES[data_type], 16 * ("_hi" in suffix)
        if data.count != -(-size // 4):
            raise inst.unsupported()
        address = _address(wave, inst, unit, operands)
        offsets = list(range(0, size, 4))
        event = Event(verb, inst.text, np.ones(wave.count, bool), [], None, address, offsets, size)
        event.issued = wave.position
        wave.events.append(event)
        pending = Pending(f"'{inst.text}'", _counters(wave, unit, verb, address), event=event)
        pending.in_order = unit != "s"
        half = pending.half = ("h" if shift else "l") if "d16" in suffix else ""
        if verb == "store":
            words = [
                wave.word(register, half or "l" * (size < 4)) >> shift & ones(8 * min(size, 4))
                for register in data.registers
            ]
            event.values = [Seen("", integer(8 * min(size, 4)), Choices.exactly(w)) for w in words]
            for seen, at in zip(event.values, offsets):
                wave.memory.write(inst.text, address + at, seen, event.active)
            pending.reads = data.registers if "expcnt" in pending.counters else ()
        else:
            for register, word in zip(data.registers, self._loaded(inst, event)):
                word = unsigned(signed(word, 8 * size), 32) if data_type in _SIGNED else word
                if "d16" in suffix:
                    word = wave.peek(register) & 0xFFFF << 16 - shift | (word & 0xFFFF) << shift
                earlier = wave.counters.writer_of(register, half)
                if earlier and earlier.in_order and pending.in_order:
                    wave.registers[register] = word  # it will arrive second
                else:
                    wave.set_word(register, word, half)
            pending.writes = data.registers
        wave.counters.pending.append(pending)

    def _loaded(self, inst: Instruction, event: Event) -> list[Bits]:
        assert event.address is not None
        if self._volatile and "glc" in inst.modifiers:
            load, left = self._volatile.pop(0)
            if left > event.size:
                self._volatile.insert(0, (load, left - event.size))
            if load.address is None:
                if load.size != event.size:
                    raise NotChecked(f"cannot tell which part of '{load.text}' is '{inst.text}'")
                return [bytes_of(load, n, min(load.size, 4)).bits for n in event.offsets]
        size = min(event.size, 4)
        return [
            self.wave.memory.read(event.address + n, size, event.active).bits for n in event.offsets
        ]


def _address(wave: Wave, inst: Instruction, unit: str, operands: list[Operand]) -> Bits:
    offset = int(inst.modifiers.get("offset", "0"), 0) & ones(64)
    if unit == "s":
        base, distance = operands
        # Before gfx8 a constant counts words. The low bits of the address are ignored.
        step = 4 if wave.generation < 8 and not distance.bank else 1
        return wave.read(base) + wave.read(distance, 64) * step + offset >> 2 << 2
    if unit == "buffer":
        index, descriptor, distance = operands
        if descriptor.count != 4:
            raise inst.unsupported()
        # The stack has a descriptor that the code is given, not one that it makes.
        if descriptor.registers[3] not in wave.registers or distance.text in ("s32", "s33"):
            raise NotChecked(f"cannot model the stack, which '{inst.text}' uses")
        low, high, records, format_ = map(wave.word, descriptor.registers)
        wave.complain(format_ >> 12 & 0x7F == 0, f"the descriptor of {wave.doing} has no format")
        inside = wave.read(distance) + offset
        if "addr64" in inst.modifiers:
            inside += wave.read(index)
        else:
            wave.complain(inside >= records, f"{wave.doing} lies beyond the size in its descriptor")
        return (low | high << 32) + inside & ones(48)
    parts = (wave.read(part) for part in operands if part.text != "off")
    return sum(parts, filled(wave.count, offset))


def _counters(wave: Wave, unit: str, verb: str, address: Bits) -> set[str]:
    if unit == "s":
        return {"lgkmcnt"}
    counters = {"vscnt" if verb == "store" and wave.generation >= 10 else "vmcnt"}
    if unit == "flat" and (address >> 46 == FLAT >> 46)[wave.judged].all():
        counters.add("lgkmcnt")
    if verb == "store" and wave.generation == 6:
        counters.add("expcnt")
    return counters
