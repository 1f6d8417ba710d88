"""LLVM's calling conventions: what is where on entry, and what must be where at the end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, count

import numpy as np

from harness.ir.layout import AMDGPU, align_up
from harness.ir.types import F16, F32, IntType, Type
from harness.ir.values import Argument
from harness.verify.amdgpu.counters import Pending, Register
from harness.verify.amdgpu.syntax import Operand
from harness.verify.amdgpu.wave import Wave
from harness.verify.environment import Environment
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, ones, signed, unsigned
from harness.verify.model.behaviour import Differs, NotChecked, Seen
from harness.verify.model.choices import Choices
from harness.verify.model.ieee import HALF, SINGLE

RETURN_ADDRESS = Operand("s[30:31]", "s", 30, 2)

_IN_MEMORY = {"byval", "byref", "sret", "inalloca", "preallocated"}
_OTHER_CONVENTIONS = ("amdgpu_gfx", "amdgpu_cs_chain", "amdgpu_gs", "amdgpu_hs", "spir_kernel")
_ID_BITS = 10


def _registers(bank: str, *ranges: range) -> Iterator[Register]:
    return ((bank, index) for index in chain(*ranges))


def pack(wave: Wave, type_: Type, lanes: Sequence[Bits], key: str) -> list[Bits]:
    """The lanes side by side in whole registers, with garbage after them."""
    width = scalars.width(type_.scalar)
    pieces = [
        *map(Choices.exactly, lanes),
        *[Choices.exactly(wave.garbage(key) & ones(width))] * 32,
    ]
    total = width * len(lanes)
    return [scalars.bit_field(pieces, width, start, 32).bits for start in range(0, total, 32)]


def unpack(type_: Type, words: Sequence[Bits]) -> list[Choices]:
    width, pieces = scalars.width(type_.scalar), list(map(Choices.exactly, words))
    return [scalars.bit_field(pieces, 32, lane * width, width) for lane in range(type_.lanes)]


class Convention:
    def __init__(self, wave: Wave, environment: Environment) -> None:
        self.wave = wave
        self.environment = environment
        self.function = environment.function
        self.is_callable = environment.is_callable
        self._on_entry: dict[Register, Bits] = {}
        self._mode_on_entry = wave.denormal_mode

    def enter(self) -> None:
        wave, function = self.wave, self.function
        if odd := [word for word in function.keywords if word.startswith(_OTHER_CONVENTIONS)]:
            raise NotChecked(f"cannot model the calling convention {odd[0]}")
        for argument in function.arguments:
            if passing := argument.attributes & _IN_MEMORY:
                raise NotChecked(f"cannot model a {min(passing)} argument")
        if self.environment.is_kernel:
            self._enter_kernel()
        elif self.environment.is_shader:
            self._enter_shader()
        else:
            first = range(4 if wave.generation >= 11 else 0)
            sgprs, vgprs = _registers("s", first, range(16, 30)), _registers("v", range(31))
            self._pass(function.arguments, sgprs, vgprs)
            # The caller does not wait for the loads of what it passes.
            for bank, counter in (("v", "vmcnt"), ("s", "lgkmcnt")):
                passed = [r for r in wave.registers if r[0] == bank and r[1] < RETURN_ADDRESS.index]
                wave.counters.pending.append(Pending("the caller's loads", {counter}, passed))
            self._pass_identifiers(first_workitem=31, first_workgroup=12, packed=True)
        self._on_entry = dict(wave.registers)

    def leave(self, target: Operand | None) -> list[Seen]:
        """The results. A callable function has jumped to `target`."""
        wave = self.wave
        if not self.is_callable:
            return self._results()
        caller = [wave.garbage(*register) for register in RETURN_ADDRESS.registers]
        if target is None or (wave.read(target) != caller[0] | caller[1] << 32).any():
            raise Differs("it does not return to its caller")
        results = self._results()
        for access in wave.counters.pending:
            if access.event and (access.writes or access.reads):
                raise Differs(f"it returns before an s_waitcnt for {access.text}")
        for register, bits in wave.registers.items():
            if self._is_callee_saved(*register):
                is_clobbered = bits != self._on_entry.get(register, wave.garbage(*register))
                name = f"{register[0]}{register[1]}"
                wave.complain(is_clobbered, f"it clobbers the callee-saved register {name}")
        if wave.denormal_mode != self._mode_on_entry:
            raise Differs("it returns with another denormal mode")
        return results

    def _is_callee_saved(self, bank: str, index: int) -> bool:
        if bank == "v":
            return index >= 40 and index // 8 % 2 == 1
        is_scratch_descriptor = index < 4 and self.wave.generation < 11
        is_saved = 30 <= index < 40 or (48 <= index < 96 and index // 8 % 2 == 0)
        return bank == "s" and (is_scratch_descriptor or is_saved or 96 <= index < 106)

    def _parts(self, type_: Type) -> Iterator[Type]:
        """The pieces that each start a new register. Only 16-bit lanes share one."""
        for member in scalars.members(type_):
            if member.scalar.text == "bfloat" or member.scalar.bits > 64:
                raise NotChecked(f"cannot model the type {member} in registers")
            is_packed = member.scalar.bits == 16 and self.wave.processor.has_half
            yield from [member] if is_packed else [member.scalar] * member.lanes

    def _pass(
        self, arguments: Sequence[Argument], sgprs: Iterator[Register], vgprs: Iterator[Register]
    ) -> None:
        wave = self.wave
        for argument in arguments:
            values = iter(self._values(argument))
            for part in self._parts(argument.type):
                lanes = [next(values) for _ in range(part.lanes)]
                if part is F16 and wave.processor.halves_are_floats:
                    words = [SINGLE.encode(HALF.decode(lanes[0]))]
                elif part.bits < 32 and argument.attributes & {"zeroext", "signext"}:
                    words = [_extended(lanes[0], part, argument.attributes)]
                else:
                    words = pack(wave, part, lanes, argument.name)
                for word in words:
                    register = next(sgprs, None) if "inreg" in argument.attributes else None
                    if not (register := register or next(vgprs, None)):
                        raise NotChecked("cannot model an argument on the stack")
                    wave.registers[register] = word

    def _results(self) -> list[Seen]:
        wave, type_ = self.wave, self.function.result_type
        sgprs, vgprs = (
            _registers("s", range(44)),
            _registers("v", range(32 if self.is_callable else 136)),
        )
        values = []
        for part in self._parts(type_):
            is_scalar = not self.is_callable and part.scalar not in (F16, F32)
            registers = [next(sgprs if is_scalar else vgprs, None) for _ in range(0, part.bits, 32)]
            if not all(registers):
                raise NotChecked("cannot model a result in memory")
            words = [wave.word(register) for register in registers if register]
            if part is F16 and wave.processor.halves_are_floats:
                words = [HALF.encode(SINGLE.decode(words[0]))]  # as the caller would round it
            values += unpack(part, words)
            if part is type_ and isinstance(part, IntType) and part.bits < 32:
                self._check_extension(words[0], part)
        return list(map(Seen, scalars.names("result", type_), scalars.scalar_types(type_), values))

    def _check_extension(self, word: Bits, type_: Type) -> None:
        if extension := self.function.keywords & {"zeroext", "signext"}:
            is_wrong = word != _extended(word & ones(type_.bits), type_, extension)
            self.wave.complain(is_wrong, f"the high bits of the result ignore its {min(extension)}")

    def _enter_shader(self) -> None:
        arguments, first_vgpr = self.function.arguments, 0
        if "amdgpu_ps" in self.function.keywords:
            # Of a pixel shader's first sixteen inputs, only those that are on get registers.
            inputs = [argument for argument in arguments if "inreg" not in argument.attributes]
            initial = int(self.function.attributes.get("InitialPSInputAddr", "0"), 0)
            enabled = initial | sum(1 << n for n, each in enumerate(inputs) if each.users)
            off = [each for n, each in enumerate(inputs[:16]) if not enabled >> n & 1]
            arguments = [argument for argument in arguments if argument not in off]
            # Some way of interpolating must be on, and takes two registers.
            if not enabled & 0x7F or (enabled & 1 << 11 and not enabled & 0xF):
                first_vgpr = 2
        self._pass(arguments, _registers("s", range(44)), _registers("v", range(first_vgpr, 136)))

    def _enter_kernel(self) -> None:
        wave, processor = self.wave, self.wave.processor
        if processor.os == "mesa3d":
            raise NotChecked("cannot model a kernel under Mesa")
        has_scratch = processor.os == "amdhsa" and wave.generation < 11
        pointer = 4 * has_scratch + 2 * self._wants("dispatch-ptr") + 2 * self._wants("queue-ptr")
        end = pointer + 2 + 2 * self._wants("dispatch-id")
        end += 2 * (has_scratch and self._wants("flat-scratch-init"))
        if processor.name in ("gfx1100", "gfx1102") and processor.lanes == 32:
            end = 16 - 1 - self._wants("workgroup-id-y") - self._wants("workgroup-id-z")
        self._pass_identifiers(0, end, packed=wave.generation >= 11)

        segment = wave.inputs.noise("kernarg") >> 40 << 12 | 1 << 39
        wave.write(Operand("", "s", pointer, 2), segment)
        start, offset = 0 if processor.os in ("amdhsa", "amdpal") else 36, 0
        for argument in self.function.arguments:
            offset = align_up(offset, AMDGPU.alignment(argument.type))
            if any(scalars.stored_as(each) is not each for each in scalars.members(argument.type)):
                raise NotChecked(f"cannot model the type {argument.type} in memory")
            places = scalars.in_memory(argument.type, AMDGPU)
            for (scalar, at), bits in zip(places, self._values(argument)):
                address, everywhere = segment + start + offset + at, np.ones(wave.count, bool)
                wave.memory.write("", address, Seen("", scalar, Choices.exactly(bits)), everywhere)
            offset += AMDGPU.allocation_size(argument.type)

    def _values(self, argument: Argument) -> list[Bits]:
        number = self.function.arguments.index(argument)
        return [value.bits for value in self.wave.world.argument(self.function, number)]

    def _wants(self, name: str) -> bool:
        return f"amdgpu-no-{name}" not in self.function.attributes

    def _pass_identifiers(self, first_workitem: int, first_workgroup: int, packed: bool) -> None:
        wave, limit = self.wave, self.environment.workitem_limit
        ids = [wave.inputs.workitem_id(axis, limit) for axis in "xyz"]
        if packed:
            ids = [ids[0] | ids[1] << _ID_BITS | ids[2] << 2 * _ID_BITS]
        wave.registers.update(zip(_registers("v", range(first_workitem, 256)), ids))
        axes = [
            a for a in "xyz" if self.is_callable or a == "x" or self._wants(f"workgroup-id-{a}")
        ]
        for index, axis in zip(count(first_workgroup), axes):
            wave.registers["s", index] = wave.inputs.workgroup_id(axis)


def _extended(bits: Bits, type_: Type, attributes: frozenset[str]) -> Bits:
    return unsigned(signed(bits, type_.bits), 32) if "signext" in attributes else bits
