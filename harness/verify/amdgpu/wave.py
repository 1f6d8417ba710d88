"""The state of a wave: its registers, which start as garbage, its modes, and its memory."""

from __future__ import annotations

import numpy as np

from harness.verify.amdgpu.counters import Counters, Register
from harness.verify.amdgpu.processors import Processor
from harness.verify.amdgpu.syntax import EXEC, NULL, VCC, Operand
from harness.verify.environment import Environment
from harness.verify.model.arrays import WORD, Bits, Mask, filled, ones
from harness.verify.model.behaviour import Differs, Event, NotChecked
from harness.verify.model.ieee import DOUBLE, HALF, SINGLE, Format
from harness.verify.model.memory import Memory
from harness.verify.model.world import World

SCC: Register = ("scc", 0)
FORMATS = {16: HALF, 32: SINGLE, 64: DOUBLE}


class Wave:
    def __init__(self, processor: Processor, environment: Environment, world: World) -> None:
        self.processor = processor
        self.generation = processor.generation
        self.world = world
        self.inputs = world.inputs
        self.count = world.count
        self.memory = Memory(world.unknown)
        self.counters = Counters()
        self.events: list[Event] = []  # every access and asm statement
        self.position = 0  # in the listing
        self.doing = "the return"  # the current instruction, for reports
        self.judged: Mask = np.ones(self.count, bool)  # the inputs on which a fault counts
        self.registers: dict[Register, Bits] = {}

        self.ieee = environment.mode_bit("ieee", default=not environment.is_shader)
        self.dx10_clamp = environment.mode_bit("dx10-clamp", default=True)
        # Whether denormal operands are kept, then results: for float, then for the other formats.
        modes = [mode for f in (SINGLE, DOUBLE) for mode in reversed(environment.denormals(f))]
        self.denormal_mode = sum((mode != "preserve-sign") << n for n, mode in enumerate(modes))

        self.lane = np.arange(self.count, dtype=WORD) * 11 % processor.lanes
        self.exec: Bits = WORD(1) << self.lane
        self.registers["s", EXEC] = self.exec & ones(32)
        self.registers["s", EXEC + 1] = self.exec >> 32
        self.registers[SCC] = self.garbage("scc") & 1

    def complain(self, inputs: Mask, what: str) -> None:
        if (inputs := inputs & self.judged).any():
            raise Differs(what, int(inputs.argmax()))

    def garbage(self, *key: str | int) -> Bits:
        return self.inputs.noise("garbage", *key) >> 32

    def peek(self, register: Register) -> Bits:
        if register not in self.registers:
            self.registers[register] = self.garbage(*register)
        return self.registers[register]

    def word(self, register: Register, half: str = "") -> Bits:
        """With `half`, the instruction will use only that, so the other may still be loading."""
        if access := self.counters.writer_of(register, half):
            raise self._too_early("reads", register, access.text)
        return filled(self.count, 0) if register == ("s", NULL) else self.peek(register)

    def set_word(self, register: Register, bits: Bits, half: str = "") -> None:
        if access := self.counters.writer_of(register, half) or self.counters.reader_of(register):
            raise self._too_early("overwrites", register, access.text)
        if register in (("s", EXEC), ("s", EXEC + 1)):
            raise NotChecked(f"cannot model {self.doing}, which changes exec")
        self.registers[register] = bits & ones(32)

    def read(self, operand: Operand, width: int = 32, is_float: bool = False) -> Bits:
        """The whole register or pair, or a constant as an operand of that width sees it."""
        number = operand.number
        if operand.bank and operand.count <= 2:
            low, *high = (self.word(register, operand.half) for register in operand.registers)
            return low | high[0] << 32 if high else low
        if isinstance(number, float):
            return FORMATS[width].encode(np.full(self.count, number))
        if number is None:
            raise NotChecked(f"cannot model the operand {operand.text} of {self.doing}")
        is_high_word = width == 64 and is_float and 64 < number <= ones(32)  # a double's literal
        return filled(self.count, number << 32 if is_high_word else number & ones(max(width, 32)))

    def write(self, operand: Operand, bits: Bits) -> None:
        if not operand.bank:
            raise NotChecked(f"cannot model the operand {operand.text} of {self.doing}")
        for number, register in enumerate(operand.registers):
            self.set_word(register, bits >> 32 * number, operand.half)

    @property
    def vcc(self) -> Operand:
        return Operand("vcc", "s", VCC, self.processor.lanes // 32)

    def flush_operand(self, format_: Format, bits: Bits) -> Bits:
        return bits if self._keeps_denormals(format_, 0) else format_.flushed(bits)

    def flush_result(self, format_: Format, bits: Bits) -> Bits:
        return bits if self._keeps_denormals(format_, 1) else format_.flushed(bits)

    def _keeps_denormals(self, format_: Format, bit: int) -> bool:
        return bool(self.denormal_mode >> bit + (0 if format_ is SINGLE else 2) & 1)

    def _too_early(self, verb: str, register: Register, access: str) -> Differs:
        name = f"{register[0]}{register[1]}"
        return Differs(f"{self.doing} {verb} {name} before an s_waitcnt for {access}")
