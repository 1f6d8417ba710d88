"""What a function finds on entry, and what it must leave at its end."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness.ir.layout import AMDGPU, align_up
from harness.verify.model import scalars
from harness.verify.model.arrays import WORD, Bits, filled, ones
from harness.verify.model.choices import POISON, Choices, Seen
from harness.verify.targets.amdgpu import conventions, dispatch, scratch
from harness.verify.targets.amdgpu.conventions import (
    RETURN_ADDRESS,
    STACK_POINTER,
    Convention,
    Part,
    Place,
)
from harness.verify.targets.amdgpu.counters import STORE_COUNTERS, Pending
from harness.verify.targets.amdgpu.descriptor import USER_SGPRS, Fields
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.gcn import STACK_LIMIT
from harness.verify.targets.amdgpu.memory_model.actions import Kind
from harness.verify.targets.amdgpu.scratch import SCRATCH_BASE, SCRATCH_WAVE_OFFSET
from harness.verify.targets.amdgpu.spaces import Spaces
from harness.verify.targets.amdgpu.syntax import (
    FLAT_SCRATCH,
    TTMP,
    VCC,
    Instruction,
    Register,
    register_name,
)
from harness.verify.targets.amdgpu.transfers import Transfers
from harness.verify.verdicts import NotChecked

CALLER = 0x6000_0000_0100  # where a callable function returns to
_FRAME = 0x2_0000  # where its stack starts, in the bytes of one lane
_MESA_TABLE = dispatch.PACKET + 0x1000
_ID_BITS, _PS_INPUTS = 10, 16
_CALLERS_LOADS = "the caller's loads"


def stack_address(spaces: Spaces, offset: int) -> Bits:
    wave = spaces.wave
    scale = 1 if wave.processor.has_flat_stack else wave.processor.lanes
    return spaces.of_scratch(wave.word(STACK_POINTER) // scale + offset)


def read_parts(
    spaces: Spaces, parts: Sequence[Part], name: str, expected: Sequence[Seen]
) -> list[Choices]:
    """A value that is not extended as promised will do only for poison."""
    wave, found = spaces.wave, []

    def word(place: Place) -> Bits:
        if isinstance(place, int):
            return spaces.read(stack_address(spaces, place), 4, wave.active)
        return wave.word(place)

    for part in parts:
        words = list(map(word, part.places))
        found += part.elements(words)
        if part.extension and not isinstance(part.places[0], int):
            is_wrong = (words[0] != part.words([found[-1].bits], words[0])[0]) & wave.active
            found[-1] = found[-1].marked(POISON, is_wrong)
            for seen in expected[len(found) - 1 : len(found)]:
                what = f"the high bits of {name} ignore its {part.extension}"
                wave.comparison.complain(is_wrong & ~seen.value.has(POISON), what)
    return found


def write_parts(spaces: Spaces, parts: Sequence[Part], values: Sequence[Choices]) -> None:
    wave, elements = spaces.wave, iter(values)
    for part in parts:
        own = [next(elements).first for _ in range(part.type.lanes)]
        garbage = wave.garbage("s", "padding", wave.steps)
        for place, word in zip(part.places, part.words(own, garbage)):
            if isinstance(place, int):
                spaces.write(stack_address(spaces, place), 4, word, wave.active)
            else:
                wave.poke(place, word)


class Launch:
    def __init__(self, transfers: Transfers, environment: GpuEnvironment, fields: Fields) -> None:
        self.transfers, self.spaces, self.wave = transfers, transfers.spaces, transfers.wave
        self.environment, self.fields = environment, fields
        keywords = environment.signature.keywords
        self.convention = Convention(
            self.wave.processor, environment.module, keywords, environment.is_shader
        )
        self._mode = self.wave.denormal_mode
        self.result_registers: dict[str, Place] = {}  # by the name of a scalar
        if environment.is_kernel:
            self._enter_kernel()
        elif environment.is_shader:
            self._enter_shader()
        else:
            self._enter_callable()
        self._on_entry = dict(self.wave.registers)
        self.wave.writers.clear()

    def _set(self, first: int, count: int, bits: Bits | int) -> None:
        for number in range(count):
            word = bits >> 32 * number & ones(32)
            self.wave.registers["s", first + number] = np.full(self.wave.count, word, WORD)

    def _pass(self, numbers: Sequence[int], first_vgpr: int = 0, first_sgpr: int = 0) -> None:
        wave, environment = self.wave, self.environment
        parameters = [environment.signature.parameters[number] for number in numbers]
        assigned = self.convention.arguments(parameters, first_vgpr, first_sgpr)
        for number, (_, attributes), parts in zip(numbers, parameters, assigned):
            values = wave.world.argument(environment.function, number)
            if "byval" not in attributes:
                write_parts(self.spaces, parts, values)
                continue
            (start,), size = parts[0].places, AMDGPU.allocation_size(parts[0].type)
            assert isinstance(start, int)
            for at in range(0, size, 4):
                word = self.spaces.read(values[0].bits + at, min(size - at, 4), wave.active)
                self.spaces.write(stack_address(self.spaces, start + at), 4, word, wave.active)

    def _pass_workitem(self, first: int, count: int, is_packed: bool) -> None:
        ids = list(self.wave.world.dispatch.workitem.values())[:count]
        packed = sum((each << _ID_BITS * n for n, each in enumerate(ids)), ids[0] * 0)
        self.wave.registers.update(
            zip(conventions.registers("v", range(first, 256)), [packed] if is_packed else ids)
        )
        if self.wave.processor.has_ids_in_ttmp:
            x, y, z = self.wave.world.dispatch.workgroup.values()
            self._set(TTMP + 9, 1, x)
            self._set(TTMP + 7, 1, y | z << 16)

    def _enter_callable(self) -> None:
        wave = self.wave
        self._set(RETURN_ADDRESS.index, 2, CALLER)
        self._set(
            STACK_POINTER[1],
            1,
            _FRAME * (1 if wave.processor.has_flat_stack else wave.processor.lanes),
        )
        if not wave.processor.has_flat_stack:
            self._set(0, 4, scratch.descriptor(wave.processor, is_own=True))
        self._set(FLAT_SCRATCH, 2, scratch.flat_scratch(wave.processor))
        self.spaces.stack = range(_FRAME, STACK_LIMIT)
        before = set(wave.registers)
        self._pass(range(len(self.environment.function.arguments)))
        # The caller does not wait for the loads of what it passes.
        for bank, counters in (("v", ["loadcnt", "samplecnt", "dscnt"]), ("s", ["kmcnt"])):
            passed = [each for each in wave.registers.keys() - before if each[0] == bank]
            wave.start(Pending(_CALLERS_LOADS, passed), counters)
        others = ["expcnt", *["bvhcnt"] * (wave.generation >= 12)]
        wave.start(Pending(_CALLERS_LOADS), others)
        # Nor for its other accesses, which a release of the callee's takes in.
        issue = wave.note(Kind.CALL, Instruction("the caller's accesses", "entry"))
        wave.start(
            Pending(_CALLERS_LOADS, in_order=False), ["storecnt", "loadcnt", "dscnt"], [issue]
        )
        if conventions.GRAPHICS not in self.environment.signature.keywords:
            self._pass_implicit_inputs()

    def _pass_implicit_inputs(self) -> None:
        """Those that the function has not waived. The others are garbage."""
        wave, runtime = self.wave, self.wave.world.dispatch
        attributes = self.environment.function.attributes
        for name, (first, count, bits) in conventions.implicit_inputs(runtime).items():
            if f"amdgpu-no-{name}" not in attributes:
                self._set(first, count, bits)
        self._pass_workitem(conventions.WORKITEM_IDS[1], 3, is_packed=True)
        for number, axis in enumerate("xyz"):
            if f"amdgpu-no-workitem-id-{axis}" in attributes:
                waived = wave.garbage("v", "ids") & ones(_ID_BITS) << _ID_BITS * number
                wave.registers[conventions.WORKITEM_IDS] ^= waived

    def _enter_shader(self) -> None:
        function, first_vgpr = self.environment.function, 0
        numbers = list(range(len(function.arguments)))
        if "amdgpu_ps" in function.keywords:
            # Of a pixel shader's first inputs, only those that are on get registers.
            inputs = [n for n in numbers if "inreg" not in function.arguments[n].attributes]
            wanted = int(function.attributes.get("InitialPSInputAddr", "0"), 0)
            wanted |= sum(1 << bit for bit, n in enumerate(inputs) if function.arguments[n].users)
            enabled = self.fields.get("ps_inputs", wanted)
            # Some way of interpolating must be on. One that the compiler adds takes two registers.
            asked = enabled & (wanted | ~1)
            if not asked & 0x7F or (asked & 1 << 11 and not asked & 0xF):
                first_vgpr, enabled = 2, asked
            off = [n for bit, n in enumerate(inputs[:_PS_INPUTS]) if not enabled >> bit & 1]
            numbers = [n for n in numbers if n not in off]
        self._pass(numbers, first_vgpr, self._pass_stack())
        uses_images = any(inst.callee.startswith("llvm.amdgcn.image.") for inst in function)
        if "amdgpu_ps" in function.keywords and uses_images:
            self._add_helpers()
        # The offset of its stack comes in a scalar register that the hardware picks.
        taken = [index for bank, index in self.wave.registers if bank == "s" and index < VCC]
        self._set(max(taken, default=-1) + 1, 1, SCRATCH_WAVE_OFFSET)

    def _add_helpers(self) -> None:
        """Each is a copy of a live lane of its quad, so we know what it must have computed."""
        wave = self.wave
        hosts, lane = wave.waves.hosts(wave.live), wave.waves.lane
        is_helper = ~wave.live & (lane[hosts] // 4 == lane // 4)
        hosts = np.where(is_helper, hosts, np.arange(wave.count))
        wave.registers |= {r: bits[hosts] for r, bits in wave.registers.items() if r[0] == "v"}

    def _pass_stack(self) -> int:
        """Gives how many scalar registers it takes to tell a shader where its stack is."""
        processor = self.wave.processor
        if processor.os == "mesa3d":
            is_direct = "amdgpu_cs" in self.environment.function.keywords
            self._set(0, 2, SCRATCH_BASE if is_direct else _MESA_TABLE)
            base = Choices.exactly(filled(self.wave.count, SCRATCH_BASE))
            self.wave.world.unknown.put(_MESA_TABLE, 8, base)
        needs_init = processor.has_flat_stack and not processor.sets_up_scratch
        taken = 2 * (processor.os == "mesa3d")
        if not needs_init or processor.os == "amdpal":
            return taken
        self._set(taken, 2, scratch.flat_scratch_init(processor))
        return taken + 2

    def _enter_kernel(self) -> None:
        wave, fields, runtime = self.wave, self.fields, self.wave.world.dispatch
        if fields.get("user_sgpr_kernarg_preload_length"):
            raise NotChecked("cannot model preloaded arguments")
        is_narrow = wave.processor.lanes == 32
        if fields.get("wavefront_size32", is_narrow) != is_narrow:
            wave.complain(wave.running, "its descriptor asks for the other size of wave")
        if fields.get("float_round_mode_32") or fields.get("float_round_mode_16_64"):
            raise NotChecked("cannot model rounding other than to nearest")
        values: dict[str, Bits | int] = {
            "private_segment_buffer": scratch.descriptor(wave.processor, is_own=False),
            "flat_scratch_init": scratch.flat_scratch_init(wave.processor),
            "dispatch_id": runtime.id,
        }
        values |= {f"{name.replace('.', '_')}_ptr": bits for name, bits in runtime.pointers.items()}
        position = 0
        for name, count in USER_SGPRS.items():
            if fields.get(f"user_sgpr_{name}"):
                self._set(position, count, values.get(name, 0))
                position += count
        position = fields.get("user_sgpr_count", position)
        system: dict[str, Bits | int] = {
            f"workgroup_id_{a}": bits for a, bits in runtime.workgroup.items()
        }
        system |= {"workgroup_info": 0, "private_segment_wavefront_offset": SCRATCH_WAVE_OFFSET}
        for name, bits in system.items():
            # A kernel that is given a private pointer must have been given a stack as well.
            is_implied = "offset" in name and "addrspace(5)" in self.environment.function.header
            is_on = fields.get(f"system_sgpr_{name}") or is_implied
            if is_on and not wave.processor.has_ids_in_ttmp:
                self._set(position, 1, bits)
                position += 1
        self._pass_workitem(
            0, fields.get("system_vgpr_workitem_id", 0) + 1, wave.processor.packs_workitem_ids
        )
        if "private_segment_fixed_size" in fields and not fields.get("uses_dynamic_stack"):
            self.spaces.stack = range(align_up(fields["private_segment_fixed_size"], 4))
        if fields.get("enable_private_segment") == 0:
            self.spaces.stack = range(0)

    def results(self) -> list[Seen]:
        """The waves that are running are those that have come to its end."""
        wave, type_ = self.wave, self.environment.function.result_type
        parts = self.convention.results(type_)
        values = read_parts(self.spaces, parts, "the result", wave.comparison.source.results)
        places = [part.places[0] for part in parts for _ in range(part.type.lanes)]
        names, source = scalars.names("result", type_), wave.comparison.source
        is_first = wave.waves.first_of(wave.active) == np.arange(wave.count)
        for number, place in enumerate(places):
            if isinstance(place, tuple) and place[0] == "s" and source.results:  # the first lane's
                seen = source.results[number]
                source.results[number] = replace(seen, value=seen.value.marked(POISON, ~is_first))
        self.result_registers = dict(zip(names, places))
        return list(map(Seen, names, scalars.scalar_types(type_), values))

    def check_return(self) -> None:
        wave = self.wave
        for access in wave.counters.pending:
            if access.writes or access.reads:
                what = f"it returns before a wait for {access.text}"
                wave.complain(access.holds() & wave.running, what)
        # The caller takes the counters for zero, and so leaves out waits of its own.
        for counter, (waves, last) in wave.counters.busy.items():
            is_for_data = counter == "expcnt" and last != _CALLERS_LOADS  # as above
            if counter not in STORE_COUNTERS and not is_for_data:
                wave.complain(waves & wave.running, f"it returns before a wait for {last}")
        keywords = self.environment.signature.keywords
        for register in wave.writers:
            is_changed = wave.running & (wave.registers[register] != self._before(register))
            name = register_name(register)
            if register in wave.exec.registers:
                wave.complain(is_changed, "it returns with another EXEC")
            elif conventions.is_callee_saved(register, wave.processor, keywords):
                is_changed &= register not in self._results
                wave.complain(is_changed, f"it clobbers the callee-saved register {name}")
            elif register[0] == "v":
                wave.complain(
                    is_changed & ~wave.live, f"it clobbers {name} in a lane that is not active"
                )
        wave.complain(
            wave.running & (wave.denormal_mode != self._mode),
            "it returns with another denormal mode",
        )

    @property
    def _results(self) -> list[Place]:
        parts = self.convention.results(self.environment.function.result_type)
        return [place for part in parts for place in part.places]

    def _before(self, register: Register) -> Bits:
        return self._on_entry.get(register, self.wave.garbage(*register))
