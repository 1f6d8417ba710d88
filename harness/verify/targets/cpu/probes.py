"""Finds a calling convention out, by running the two functions of `probe_code`.

Over a few runs, each bit of the registers and the stack spells its own number. So each bit that is
stored says where it came from. All the others are unspecified, and can be garbage from then on.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from signal import SIGILL
from typing import NamedTuple

import numpy as np

from harness.ir.layout import align_up
from harness.ir.types import I1, VectorType, integer
from harness.verify.model import scalars
from harness.verify.model.arrays import WORD, Bits, Numbers, ones
from harness.verify.targets.cpu import calling
from harness.verify.targets.cpu.conventions import (
    IN_BUFFERS,
    IN_REGISTERS,
    ON_STACK,
    Buffer,
    Convention,
    Field,
    Frame,
    Place,
    fields,
)
from harness.verify.targets.cpu.emulator import Emulator
from harness.verify.targets.cpu.memory_map import ARGUMENT_ROOM, EXIT, PROBED, SP, STATE
from harness.verify.targets.cpu.probe_code import ProbeCode, Stored
from harness.verify.targets.cpu.shapes import Passed
from harness.verify.verdicts import NotChecked

_DIGITS = 20  # of a bit's number. There is a run for each, and one for its complement
_RUNS = np.arange(2 * _DIGITS)
_NOWHERE = -1
_MARKERS, _MARKER_STEP = 0x1000_0000, 1 << 16  # addresses at which nothing is mapped
_LARGEST_COPY = 1024  # bytes
_VECTOR_SLOT = 16  # bytes on the stack, of which a short vector uses only some
_HOME_AREA = 32  # bytes, in which a callee of Windows may store its arguments


@lru_cache(maxsize=2)
def _spelt(words: int) -> Bits:
    digits = np.arange(64 * words) >> np.arange(_DIGITS)[:, None] & 1
    return np.packbits(np.vstack([digits, 1 - digits]), 1, bitorder="little").view(WORD)


def _numbers(rows: Bits) -> Numbers:
    """The number that each bit spells."""
    digits = np.unpackbits(np.ascontiguousarray(rows).view(np.uint8), 1, bitorder="little")
    numbers = (1 << np.arange(_DIGITS)) @ digits[:_DIGITS]
    return np.where((digits[:_DIGITS] != digits[_DIGITS:]).all(0), numbers, _NOWHERE)


class _CalleeRun(NamedTuple):
    stored: Bits
    inside: Bits  # its state at its own call
    left: Bits  # and at its return
    signal: int
    address: int  # that the signal is about


class Probe:
    def __init__(
        self, emulator: Emulator, code: ProbeCode, callee: int, caller: int, stub: int
    ) -> None:
        self._emulator, self._code, self._shape = emulator, code, code.shape
        self._callee, self._caller, self._stub = callee, caller, stub
        self._machine = machine = emulator.machine
        self._row, self._file = machine.architecture, machine.file
        copied = [each.copied or 0 for each in code.shape.parameters]
        if max(copied, default=0) > _LARGEST_COPY:
            raise NotChecked(f"cannot model passing more than {_LARGEST_COPY} bytes byval")
        stored = max(code.of_callee.size, code.of_caller.size)
        scalar_count = sum(map(len, code.arguments))
        stack = 2 * code.of_callee.size + 8 * scalar_count + 2 * sum(copied) + 128
        self._buffer_size = align_up(max(2 * stored, code.result_size), 128)
        self._left_alone = saved = np.zeros(self._file.size // 8, WORD)
        saved[self._file.at[self._row.frame_pointer] // 8] = ones(self._row.word_bits)
        self._found = Convention((), (), (), align_up(stack, 8), self._row.return_slot, saved)

    def convention(self) -> Convention:
        while pointer := self._next_pointer():
            buffers = [*self._found.buffers, Buffer(pointer, self._buffer_size)]
            self._found = replace(self._found, buffers=buffers)
        self._ask_callee()
        if self._found.buffers or any("sret" in each.attributes for each in self._shape.parameters):
            self._found = replace(self._found, handed_back=self._handed_back())
        if self._code.results:
            self._ask_caller()
        return self._trimmed()

    def _next_pointer(self) -> Field | None:
        """If each word is an address of its own, a fault tells which of them is used as one."""
        word, frame = self._row.word_bits, self._numbered(1)
        candidates = [
            Field(IN_REGISTERS, 8 * at, word)
            for register, at in self._file.offsets.items()
            if register.is_data and 8 * register.size == word
        ]
        candidates += [
            Field(ON_STACK, at, word) for at in range(0, 8 * self._found.stack_size, word)
        ]
        markers = _MARKERS + _MARKER_STEP * np.arange(len(candidates))
        for field, marker in zip(candidates, markers.tolist()):
            field.put(frame, marker)
        run = self._run_callee(frame, self._file.free)
        if not run.signal:
            # It may hold the address of its result across its call, so we must leave it that.
            holds = run.inside[0] - self._machine.stack.buffers < ARGUMENT_ROOM
            self._left_alone = self._left_alone | self._file.free * holds
            return None
        if run.signal == SIGILL:
            raise NotChecked("QEMU lacks the registers or the instructions that a call of it needs")
        number = (run.address - _MARKERS) // _MARKER_STEP
        is_full = (len(self._found.buffers) + 1) * align_up(self._buffer_size, 512) > ARGUMENT_ROOM
        if is_full or not 0 <= number < len(candidates):
            raise self._failure()
        return candidates[number]

    def _ask_callee(self) -> None:
        frame = self._numbered(len(_RUNS))
        stored, _, left, signal, _ = self._run_callee(frame, self._left_alone)
        if signal:
            raise self._failure()
        numbers, entered = _numbers(stored), frame[IN_REGISTERS]
        arguments = [
            self._places(parameter, own, numbers, self._row.extension.argument)
            if parameter.copied is None
            else self._copy(parameter.copied, own[0], numbers, stored)
            for parameter, own in zip(self._shape.parameters, self._code.arguments)
        ]
        saved = ~np.bitwise_or.reduce(entered ^ left) & self._file.free
        for register, at in self._file.offsets.items():
            if register.name == self._row.link or not register.is_data:
                saved[at // 8] = 0
        for pointer in (each.pointer for each in self._found.buffers):
            if pointer.area == IN_REGISTERS:  # we have left it alone, so the run shows nothing
                saved[pointer.position // 64] = 0
        popped = int(left[0, SP // 8] - entered[0, SP // 8])
        self._found = replace(self._found, arguments=arguments, saved=saved, popped=popped)

    def _handed_back(self) -> Field | None:
        if not self._row.sret_register:
            return None
        frame = self._numbered(1)
        left = self._run_callee(frame, self._file.free).left
        returned = left[0, self._file.at[self._row.sret_register] // 8]
        pointers = [each.pointer for each in self._found.buffers]
        pairs = zip(self._shape.parameters, self._found.arguments)
        pointers += [places[0].parts[0] for each, places in pairs if "sret" in each.attributes]
        return next((each for each in pointers if each.get(frame)[0] == returned), None)

    def _run_callee(self, frame: Frame, kept: Bits) -> _CalleeRun:
        """Its own call spoils all but the bits that are `kept`."""
        inputs = _RUNS[: len(frame[0])]
        script = self._emulator.script(inputs)
        script.mark(inputs)
        calling.enter(script, inputs, self._found, frame, self._callee, self._stub)
        inside = script.run(inputs, self._stub)
        stored = script.read(inputs, PROBED, self._code.of_callee.size)
        inner = replace(self._found, popped=self._row.return_slot, saved=kept)
        garbage = self._file.garbage(np.random.default_rng(0), len(inputs))
        calling.resume(script, inputs, inner, garbage)
        left = script.run(inputs, self._stub)
        self._emulator.carry_out(script)
        failed = int(script.status.signal.argmax())
        status = int(script.status.signal[failed]), int(script.status.address[failed])
        return _CalleeRun(stored.words.copy(), inside.words.copy(), left.words.copy(), *status)

    def _ask_caller(self) -> None:
        script, found = self._emulator.script(_RUNS), self._found
        script.mark(_RUNS)
        plain = replace(found, buffers=(), stack_size=8)
        calling.enter(
            script, _RUNS, plain, self._numbered(len(_RUNS))[:2], self._caller, self._stub
        )
        script.run(_RUNS, self._stub)
        frame = self._numbered(len(_RUNS))
        used = {part.area for places in found.arguments for place in places for part in place.parts}
        for area, buffer in enumerate(found.buffers, IN_BUFFERS):
            if area not in used and buffer.size:
                # The caller's own buffer is no larger than the result, and the rest is its frame.
                size = self._code.result_size
                base = STATE + buffer.pointer.position // 8
                script.copy(_RUNS, 0, script.give(frame[area]), size, base)
        calling.resume(script, _RUNS, found, frame[IN_REGISTERS])
        left = script.run(_RUNS, self._stub)
        stored = script.read(_RUNS, PROBED, self._code.of_caller.size)
        self._emulator.carry_out(script)
        if (left.words[:, EXIT // 8] != self._stub).any():
            raise self._failure()
        least = self._row.extension.result
        places = self._places(
            self._shape.result, self._code.results, _numbers(stored.words), least, 1
        )
        self._found = replace(found, results=places)

    def _numbered(self, count: int) -> Frame:
        ends = self._starts() // 64
        if 64 * ends[-1] >> _DIGITS:
            raise self._failure()
        spelt = _spelt(align_up(int(ends[-1]), 512))[:count]
        frame = [spelt[:, start:end].copy() for start, end in pairwise(ends)]
        frame[IN_REGISTERS] = self._file.default | frame[IN_REGISTERS] & self._file.free
        return frame

    def _starts(self) -> Numbers:
        """The number of the first bit of each area, and of the first after them."""
        sizes = (align_up(size, 8) for size in (0, self._file.size, *self._found.sizes))
        return 8 * np.cumsum(list(sizes))

    def _parts(self, scalar: Stored, numbers: Numbers) -> list[Field]:
        own, starts = numbers[scalar.position :][: scalar.type.bits], self._starts()
        if own.min() == _NOWHERE or own.max() >= starts[-1]:
            raise self._failure()
        parts: list[Field] = []
        for run in np.split(own, np.flatnonzero(np.diff(own) != 1) + 1):
            area = int(np.searchsorted(starts, run[0], "right")) - 1
            parts += fields(area, int(run[0] - starts[area]), len(run))
        return parts

    def _places(
        self,
        passed: Passed,
        stored: Sequence[Stored],
        numbers: Numbers,
        least: int,
        boolean: int = 0,
    ) -> list[Place]:
        """An integer that is extended has `least` bits or more."""
        members = scalars.members(passed.type)
        are_elements = [isinstance(each, VectorType) for each in members for _ in range(each.lanes)]
        places = []
        for scalar, is_element in zip(stored, are_elements):
            parts, bits = self._parts(scalar, numbers), scalar.type.bits
            last, width, fill = parts[-1], bits, "zero-extended"
            if last.area == IN_REGISTERS and self._file.holder(last.position // 8).is_boxed:
                width, fill = 64, "NaN-boxed"
            elif re.search("zeroext|signext", passed.attributes) and last.area < IN_BUFFERS:
                width = max(least if self._is_extended(last) else 8, 1 << (bits - 1).bit_length())
                fill = "sign-extended" if "signext" in passed.attributes else fill
            elif scalar.type is I1 and not is_element:
                width = boolean or self._row.extension.boolean
            room = -last.end % self._row.word_bits if fill != "NaN-boxed" else -last.end % 64
            padding = list(fields(last.area, last.end, min(width - bits, room)))
            places.append(Place(scalar.type, parts, padding, fill))
        return places

    def _is_extended(self, field: Field) -> bool:
        rule = self._row.extension
        return (
            rule.is_on_stack or field.area != ON_STACK
        ) and self._shape.convention not in rule.not_in

    def _copy(self, size: int, pointer: Stored, numbers: Numbers, stored: Bits) -> list[Place]:
        """The callee either works out the address of what is `byval`, or is given it."""
        if numbers[pointer.position] != _NOWHERE:
            area, start = IN_BUFFERS + len(self._found.buffers), 0
            buffer = Buffer(self._parts(pointer, numbers)[0], size)
            self._found = replace(self._found, buffers=[*self._found.buffers, buffer])
        else:
            address = int(stored[0, pointer.position // 64]) & ones(self._row.word_bits)
            area, start = ON_STACK, address - calling.entry_sp(self._machine, self._found)
            if not 0 <= start <= self._found.stack_size - size:
                raise self._failure()
        return [Place(integer(8), [Field(area, 8 * (start + n), 8)]) for n in range(size)]

    def _trimmed(self) -> Convention:
        """With no more of each area than is used."""
        found, ends = self._found, [0] * (IN_BUFFERS + len(self._found.buffers))
        places = [*found.results, *(place for own in found.arguments for place in own)]
        parts = [part for place in places for part in (*place.parts, *place.padding)]
        for part in (*parts, *(each.pointer for each in found.buffers)):
            ends[part.area] = max(ends[part.area], -(-part.end // 8))
        slot, home = (
            self._row.return_slot,
            _HOME_AREA * (self._shape.convention in self._row.home_areas),
        )
        size = max(slot + align_up(max(ends[ON_STACK] - slot, home), self._row.word), found.popped)
        members = (inner for each in self._shape.parameters for inner in scalars.members(each.type))
        may_be_widened = any(isinstance(each, VectorType) for each in members)
        for area in {part.area for place in found.results for part in place.parts} - {IN_REGISTERS}:
            ends[area] = max(ends[area], self._code.result_size)
        buffers = [each._replace(size=end) for each, end in zip(found.buffers, ends[IN_BUFFERS:])]
        slack = (slot - size) % _VECTOR_SLOT * may_be_widened
        return replace(found, buffers=buffers, stack_size=size, slack=slack)

    def _failure(self) -> NotChecked:
        return NotChecked(
            f"cannot tell where {self._shape.convention} passes the arguments or the result"
        )
