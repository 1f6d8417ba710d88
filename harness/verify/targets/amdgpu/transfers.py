"""How data moves between registers and memory, once an instruction has its address."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.ir.types import integer
from harness.verify.model.arrays import Bits, Mask, ones, signed, unsigned
from harness.verify.model.behaviour import NEVER, Event, bytes_of
from harness.verify.model.choices import Choices, Seen
from harness.verify.targets.amdgpu.atomics import Atomic
from harness.verify.targets.amdgpu.counters import Pending
from harness.verify.targets.amdgpu.memory_model.actions import Exchange, Issue, Kind
from harness.verify.targets.amdgpu.memory_model.coherence import has_bits
from harness.verify.targets.amdgpu.memory_model.contention import Contention
from harness.verify.targets.amdgpu.spaces import Spaces
from harness.verify.targets.amdgpu.syntax import Instruction, Operand, Register
from harness.verify.targets.amdgpu.wave import Wave
from harness.verify.verdicts import NotChecked

CACHE_POLICY = ("glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "th", "scope")

ALWAYS_IN_TURN = NEVER

_SIZES = {"dword": 4} | {f"dwordx{n}": 4 * n for n in (2, 3, 4, 8, 16)}
_SIZES |= {f"b{8 * size}": size for size in (1, 2, 4, 8, 12, 16, 32, 64)}
_SIZES |= dict.fromkeys(("byte", "ubyte", "sbyte", "u8", "i8"), 1)
_SIZES |= dict.fromkeys(("short", "ushort", "sshort", "u16", "i16"), 2)
_SIGNED = ("sbyte", "sshort", "i8", "i16")
_SIXTEEN_BITS = re.compile(r"d16(?:_hi)?_|_d16(?:_hi)?")


class Payload(NamedTuple):
    size: int
    is_signed: bool
    half: str  # "l" or "h", if it moves only that half of a register

    @staticmethod
    def named(suffix: str) -> Payload | None:
        name = _SIXTEEN_BITS.sub("", suffix)
        half = "h" if "_hi" in suffix else "l" if "d16" in suffix else ""
        return Payload(_SIZES[name], name in _SIGNED, half) if name in _SIZES else None


def returns_old_value(inst: Instruction) -> bool:
    return bool(inst.modifiers.keys() & {"glc", "sc0"}) or "RETURN" in inst.modifiers.get("th", "")


class Transfers:
    def __init__(self, wave: Wave, spaces: Spaces, contention: Contention) -> None:
        self.wave, self.spaces, self._contention = wave, spaces, contention
        volatile = [event for event in wave.comparison.source.trace if event.size]
        self._is_watched = bool(volatile)
        # A load through `undef` has no address to go by, only its place among the volatile loads.
        loads = [event for event in volatile if event.kind == "load"]
        is_needed = any(load.address is None for load in loads)
        self._unread = {load: load.active * load.size for load in loads if is_needed}  # bytes

    def load(
        self,
        inst: Instruction,
        data: Payload,
        places: Sequence[tuple[Operand, Bits]],
        counters: Sequence[str],
    ) -> None:
        """Each of the places is a register and an address."""
        wave, words, event = self.wave, list[Bits](), None
        lanes, is_scalar = wave.active, inst.name.startswith("s_")
        issues = [wave.note(Kind.LOAD, inst, address, data.size) for _, address in places]
        if is_scalar:
            first = wave.waves.first_of(wave.live)
            lanes = wave.running & (first == np.arange(wave.count))
        for operand, address in places:
            if operand.count != -(-data.size // 4):
                raise inst.unsupported()
            event = self._watch(inst, "load", address, data.size, [])
            own = self._with_wild_words(inst, data.size, self._words(address, data.size, lanes))
            if is_scalar and self.spaces.memory.has_writes:
                own = self._as_cached(address, data.size, lanes, own)
            own = self._contention.as_glimpsed(address, data.size, own)
            words += [word[first] for word in own] if is_scalar else own
        registers = [register for operand, _ in places for register in operand.registers]
        if data.is_signed:
            words = [unsigned(signed(word, 8 * data.size), 32) for word in words]
        if data.half:
            shift = 16 * (data.half == "h")
            kept = 0 if wave.processor.d16_clears else 0xFFFF << 16 - shift
            words = [wave.peek(registers[0]) & kept | (words[0] & 0xFFFF) << shift]
        self.deliver(inst, registers, words, counters, data.half, event, issues)

    def deliver(
        self,
        inst: Instruction,
        registers: Sequence[Register],
        words: Sequence[Bits],
        counters: Sequence[str],
        half: str = "",
        event: Event | None = None,
        issues: Sequence[Issue] = (),
    ) -> None:
        """The registers get their values at once, but nobody may use them before a wait."""
        wave, names = self.wave, list(map(self.wave.counter, counters))
        pending = Pending(
            f"'{inst.text}'", registers, half, in_order="kmcnt" not in counters, event=event
        )
        for register, word in zip(registers, words, strict=True):
            earlier = wave.counters.writers_of(register, half)
            # It may follow another into the same register, if it is sure to arrive second.
            may_overtake = [
                each
                for each in earlier
                if not (each.in_order and pending.in_order and each.unfinished.keys() & names)
            ]
            wave.may_overwrite(register, may_overtake)
            wave.poke(register, word)
        wave.start(pending, counters, issues)

    def store(
        self,
        inst: Instruction,
        data: Payload,
        places: Sequence[tuple[Operand, Bits]],
        counters: Sequence[str],
    ) -> None:
        wave, event, issues = self.wave, None, []
        for operand, address in places:
            if operand.count != -(-data.size // 4):
                raise inst.unsupported()
            half = data.half or operand.half or ("l" if data.size < 4 else "")
            words = [
                wave.word(register, half) >> 16 * (half == "h") for register in operand.registers
            ]
            for at in range(0, data.size, 8):
                low, *high = words[at // 4 : at // 4 + 2]
                bits = low | high[0] << 32 if high else low
                self.spaces.write(address + at, min(data.size - at, 8), bits, wave.active)
            event = self._watch(inst, "store", address, data.size, words)
            issues.append(wave.note(Kind.STORE, inst, address, data.size))
            issues[-1].stored = words
        registers = [register for operand, _ in places for register in operand.registers]
        self.send(inst, registers, counters, event, issues)

    def send(
        self,
        inst: Instruction,
        data: Sequence[Register],
        counters: Sequence[str],
        event: Event | None = None,
        issues: Sequence[Issue] = (),
    ) -> None:
        names = list(counters)
        if self.wave.generation == 6 and "storecnt" in counters:
            names.append("expcnt")
        pending = Pending(f"'{inst.text}'", reads=data if "expcnt" in names else (), event=event)
        self.wave.start(pending, names, issues)

    def update(
        self,
        inst: Instruction,
        atomic: Atomic,
        address: Bits,
        operands: Sequence[Bits],
        result: Operand | None,
        counters: Sequence[str],
    ) -> None:
        wave, old, new = self.wave, np.zeros_like(address), np.zeros_like(address)
        for lanes in wave.waves.turns(address, wave.active):
            found = self.spaces.read(address, atomic.size, lanes)
            left = atomic.apply(wave, found, *operands)
            self._replace(address, atomic.size, found, left, lanes)
            old, new = np.where(lanes, found, old), np.where(lanes, left, new)
        issue = wave.note(Kind.UPDATE, inst, address, atomic.size)
        issue.change = Exchange(old, new, wave.active)
        issue.succeeds = atomic.name != "cmpswap" or old == operands[1]
        if result:
            words = [old, old >> 32][: result.count]
            self.deliver(inst, result.registers, words, counters, issues=[issue])
        else:
            names = [name.replace("loadcnt", "storecnt") for name in counters]
            self.send(inst, (), names, issues=[issue])

    def _replace(self, address: Bits, size: int, old: Bits, new: Bits, lanes: Mask) -> None:
        """A narrow atomic must rewrite its word, and nobody can tell from the bytes that stay."""
        if not self._contention.has_narrow_updates:
            self.spaces.write(address, size, new, lanes)
            return
        for at in range(size):
            is_changed = lanes & ((old ^ new) >> 8 * at & 0xFF != 0)
            self.spaces.write(address + at, 1, new >> 8 * at, is_changed)

    def _words(self, address: Bits, size: int, lanes: Mask) -> list[Bits]:
        pairs = (
            self.spaces.read(address + at, min(size - at, 8), lanes) for at in range(0, size, 8)
        )
        return [word for pair in pairs for word in (pair & ones(32), pair >> 32)][: -(-size // 4)]

    def _as_cached(self, address: Bits, size: int, lanes: Mask, words: list[Bits]) -> list[Bits]:
        """No store reaches the scalar cache, which may have held the bytes since the launch."""
        is_stale = lanes & self._contention.changeable.overlaps(address, size)
        if not is_stale.any():
            return words
        before = self.spaces.memory.blank()
        old = (before.read(address + at, min(size, 4), is_stale).first for at in range(0, size, 4))
        return [np.where(is_stale, *pair) for pair in zip(old, words)]

    def _watch(
        self, inst: Instruction, kind: str, address: Bits, size: int, words: list[Bits]
    ) -> Event | None:
        if not self._is_watched:
            return None
        wave, type_ = self.wave, integer(8 * min(size, 4))
        values = [Seen("", type_, Choices.exactly(word & ones(type_.bits))) for word in words]
        lanes = (wave.running if inst.name.startswith("s_") else wave.active) & wave.live
        event = Event(kind, inst.text, lanes, values, None, address, list(range(0, size, 4)), size)
        # The LDS keeps the order of its accesses by itself.
        event.issued = wave.steps
        if inst.name.startswith(("ds_", "s_")):
            event.issued, event.awaited = ALWAYS_IN_TURN, 0
        elif not has_bits(inst, bits := wave.coherence.volatile_bits(is_load=kind == "load")):
            event.lacks = bits
        wave.events.append(event)
        return event

    def _with_wild_words(self, inst: Instruction, size: int, words: list[Bits]) -> list[Bits]:
        lanes = self.wave.active & bool(inst.modifiers.keys() & {"glc", "sc1", "scope"})
        for load, unread in self._unread.items():
            if not (own := lanes & (unread > 0)).any():
                continue
            lanes, self._unread[load] = lanes & ~own, unread - size * own
            if load.address is None:
                if load.size != size:
                    raise NotChecked(f"cannot tell which part of '{load.text}' is '{inst.text}'")
                given = (bytes_of(load, at, min(size, 4)).bits for at in range(0, size, 4))
                words = [np.where(own, *pair) for pair in zip(given, words)]
        return words
