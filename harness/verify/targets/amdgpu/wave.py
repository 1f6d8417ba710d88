"""The state of all the waves: their registers, which start as garbage, and their modes.

A scalar register has the same value in all the inputs of one wave.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from harness.verify.compare.refinement import Comparison, Matches
from harness.verify.model.arrays import Bits, Mask, filled, ones
from harness.verify.model.behaviour import Event
from harness.verify.model.ieee import DOUBLE, HALF, SINGLE, Format
from harness.verify.targets.amdgpu import gcn
from harness.verify.targets.amdgpu.counters import Counters, Pending
from harness.verify.targets.amdgpu.descriptor import Fields
from harness.verify.targets.amdgpu.memory_model.actions import Issue, Kind
from harness.verify.targets.amdgpu.memory_model.coherence import Coherence
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import (
    EXEC,
    NULL,
    VCC,
    Instruction,
    Operand,
    Register,
    register_name,
)
from harness.verify.targets.amdgpu.world import GpuWorld
from harness.verify.verdicts import NotChecked

SCC: Register = ("scc", 0)
FORMATS = {16: HALF, 32: SINGLE, 64: DOUBLE}
_APERTURES = {"src_shared_base": gcn.SHARED_APERTURE, "src_private_base": gcn.PRIVATE_APERTURE}
# Before gfx12, several units share a counter.
_OLD_COUNTERS = {"loadcnt": "vmcnt", "samplecnt": "vmcnt", "kmcnt": "lgkmcnt", "dscnt": "lgkmcnt"}


class Step(NamedTuple):
    text: str
    running: Mask
    writes: list[tuple[Register, Bits, Mask]]


class Wave:
    def __init__(
        self, processor: Processor, fields: Fields, world: GpuWorld, comparison: Comparison
    ) -> None:
        self.processor = processor
        self.generation = processor.generation
        self.world = world
        self.inputs = world.inputs
        self.waves = world.inputs.waves
        self.count = world.count
        self.comparison = comparison
        self.counters = Counters(self.count)
        self.events: list[Event] = []  # what may stand for a volatile access, and the like
        self.asm_runs = defaultdict[str, Bits](lambda: filled(self.count, 0))  # by text
        self.turns: dict[Event, Event] = {}  # the marks for calls and requests among those
        self.issues: list[Issue] | None = None  # if somebody will ask what it did to memory
        self.coherence = Coherence(processor, fields, self.waves.shape.has_several_waves)
        self.path = filled(self.count, 0)  # a hash of the branches that each has taken
        self.steps = 0
        self.doing = "the entry"  # the current instruction, for reports
        self.log: list[Step] | None = None
        self.registers: dict[Register, Bits] = {}
        self.writers: dict[Register, list[tuple[str, Mask]]] = {}  # the last few
        self.resolve: Callable[[Operand], int]  # the value of a symbol

        has_modes = self.generation < 12
        self.ieee = has_modes and bool(fields["ieee_mode"])
        self.dx10_clamp = not has_modes or bool(fields["dx10_clamp"])
        # Whether denormal operands are kept, then results: for float, then for the other formats.
        self.denormal_mode = fields["float_denorm_mode_32"] | fields["float_denorm_mode_16_64"] << 2
        self.index_mode: tuple[Bits, str] | None = None  # between s_set_gpr_idx_on and _off

        self.live = comparison.judged  # the lanes that the IR has run for
        self.running = self.waves.any(self.live)  # the waves that are at this instruction
        self.active = self.live  # and their lanes that EXEC has on
        self.exec = Operand("exec", "s", EXEC, processor.lanes // 32)
        self.vcc = Operand("vcc", "s", VCC, processor.lanes // 32)
        mask = np.where(
            self.waves.is_whole, self.waves.ballot(self.live), self.live << self.waves.lane
        )
        self.registers |= {("s", EXEC): mask & ones(32), ("s", EXEC + 1): mask >> 32}
        self.registers[SCC] = self.garbage("scc") & 1

    def run(self, waves: Mask) -> None:
        self.running = waves
        self.active = waves & (self.mask_of(self.exec) >> self.waves.lane & 1 == 1)

    def mask_of(self, operand: Operand) -> Bits:
        low, *high = map(self.peek, operand.registers)
        return low | high[0] << 32 if high else low

    def ballot(self, lanes: Mask) -> Bits:
        return self.waves.ballot(lanes & self.active) & self.mask_of(self.exec)

    def complain(self, inputs: Mask, what: str) -> None:
        """If it is the fault of a lane that we do not judge, another of its wave is blamed."""
        if inputs.any():
            self.comparison.complain(inputs, what)
            # One that we do judge may have been excused, as for a choice of the source's.
            others = inputs & ~self.comparison.source.judged
            self.comparison.complain(self.waves.any(others), what)

    def note(
        self, kind: Kind, inst: Instruction, address: Bits | None = None, size: int = 0
    ) -> Issue:
        is_scalar = inst.name.startswith("s_") and kind is Kind.LOAD
        lanes = (self.running if is_scalar else self.active) & self.live
        issue = Issue(kind, inst, self.running, lanes, self.steps, address, size)
        if self.issues is not None:
            self.issues.append(issue)
        return issue

    def start(self, access: Pending, counters: Iterable[str], issues: Iterable[Issue] = ()) -> None:
        """The counters have gfx12's names."""
        for issue in issues if self.issues is not None else ():
            issue.pending, access.is_logged = access, True
        self.counters.issue(access, dict.fromkeys(map(self.counter, counters)), self.running)

    def counter(self, name: str) -> str:
        """The processor's name for one of gfx12's counters."""
        if self.generation >= 12:
            return name
        if name == "storecnt":
            return "vscnt" if self.generation >= 10 else "vmcnt"
        return _OLD_COUNTERS.get(name, name)

    def take_turns(self, matches: Matches) -> Matches:
        """Marks where calls and requests stand among the volatile accesses."""
        for event, inputs in matches:
            if mark := self.turns.get(event):
                self.events.append(Event(mark.kind, self.doing.strip("'"), inputs))
        return matches

    def garbage(self, bank: str, *key: str | int) -> Bits:
        bits = self.inputs.noise(f"garbage {bank} {key}") >> 32
        if bank in ("v", "a"):
            return bits
        # Some are small, or a size or a limit that nobody has set would always be enough.
        return self.waves.uniform(np.where(bits % 8 == 0, bits >> 31, bits))

    def peek(self, register: Register) -> Bits:
        if register not in self.registers:
            self.registers[register] = self.garbage(*register)
        return self.registers[register]

    def word(self, register: Register, half: str = "") -> Bits:
        """With `half`, the instruction will use only that, so the other may still be loading."""
        if self.counters.pending:
            self._must_have_finished("reads", register, self.counters.writers_of(register, half))
        return filled(self.count, 0) if register == ("s", NULL) else self.peek(register)

    def set_word(self, register: Register, bits: Bits, lanes: Mask | None = None) -> None:
        """The ALU writes a whole register, so it cannot share one with a load into a half."""
        if self.counters.pending:
            self.may_overwrite(register, self.counters.writers_of(register))
        self.poke(register, bits, lanes)

    def may_overwrite(self, register: Register, writers: Iterable[Pending]) -> None:
        self._must_have_finished("overwrites", register, writers)
        self._must_have_finished(
            "overwrites", register, self.counters.readers_of(register), "expcnt"
        )

    def poke(self, register: Register, bits: Bits, lanes: Mask | None = None) -> None:
        if lanes is None:
            lanes = self.active if register[0] in ("v", "a") else self.running
        self.registers[register] = np.where(lanes, bits & ones(32), self.peek(register))
        self.writers[register] = [*self.writers.get(register, ())[-3:], (self.doing, lanes)]
        if self.log:
            self.log[-1].writes.append((register, self.registers[register], lanes))
        if register[0] == "s" and register[1] in (EXEC, EXEC + 1):
            self.run(self.running)

    def read(self, operand: Operand, width: int = 32, is_float: bool = False) -> Bits:
        """The whole register or pair, or a constant as an operand of that width sees it."""
        number = operand.number
        if operand.bank and operand.count <= 2:
            low, *high = (self.word(register, operand.half) for register in operand.registers)
            return low | high[0] << 32 if high else low
        if isinstance(number, float):  # a 16-bit integer operand gets the bits of a float
            return FORMATS[width if is_float else max(width, 32)].encode(
                np.full(self.count, number)
            )
        if operand.text in _APERTURES and width == 64:
            return filled(self.count, _APERTURES[operand.text])
        if operand.is_symbol:
            number = self.resolve(operand)
        if number is None:
            raise NotChecked(f"cannot model the operand {operand.text} of {self.doing}")
        is_high_word = width == 64 and is_float and 64 < number <= ones(32)  # a double's literal
        return filled(self.count, number << 32 if is_high_word else number & ones(max(width, 32)))

    def words(self, operand: Operand) -> list[Bits]:
        return list(map(self.word, operand.registers))

    def write(self, operand: Operand, bits: Bits, lanes: Mask | None = None) -> None:
        if not operand.bank:
            raise NotChecked(f"cannot model the operand {operand.text} of {self.doing}")
        for number, register in enumerate(operand.registers):
            self.set_word(register, bits >> 32 * number, lanes)

    def flush_operand(self, format_: Format, bits: Bits) -> Bits:
        return bits if self._keeps_denormals(format_, 0) else format_.flushed(bits)

    def flush_result(self, format_: Format, bits: Bits) -> Bits:
        return bits if self.keeps_denormal_results(format_) else format_.flushed(bits)

    def keeps_denormal_results(self, format_: Format) -> bool:
        return self._keeps_denormals(format_, 1)

    def _keeps_denormals(self, format_: Format, bit: int) -> bool:
        return bool(self.denormal_mode >> bit + (0 if format_ is SINGLE else 2) & 1)

    def _must_have_finished(
        self, verb: str, register: Register, accesses: Iterable[Pending], *counters: str
    ) -> None:
        for access in accesses:
            what = f"{self.doing} {verb} {register_name(register)} before a wait for {access.text}"
            self.complain(access.holds(*counters) & self.running, what)
