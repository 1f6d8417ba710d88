"""The machine that a listing is for, and the place of each register in its saved state."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from harness.ir.layout import align_up
from harness.verify.model.arrays import WORD, Bits
from harness.verify.targets.cpu.architectures.row import Architecture, Features, Register
from harness.verify.targets.cpu.memory_map import (
    HIGH_IMAGE,
    IMAGE_SIZE,
    LOW_IMAGE,
    REGISTERS,
    Stack,
)


class Subtarget(NamedTuple):
    """As `llc` is told."""

    triple: str
    cpu: str = ""
    features: str = ""
    abi: str = ""


class RegisterFile:
    """A state is a row of 64-bit words. Each mask here is such a row."""

    def __init__(self, registers: tuple[Register, ...]) -> None:
        self.offsets: dict[Register, int] = {}
        self.size = REGISTERS
        for register in registers:
            self.offsets[register] = self.size
            self.size += align_up(register.size, 8)
        self.at = {register.name: at for register, at in self.offsets.items()}
        self.default, self.free, self.kept = map(self._row, ("default", "free", "kept"))

    def holder(self, offset: int) -> Register:
        """The register that has this byte."""
        return next(each for each, at in self.offsets.items() if at <= offset < at + each.size)

    def garbage(self, random: np.random.Generator, count: int) -> Bits:
        return self.default | random.bit_generator.random_raw((count, self.size // 8)) & self.free

    def _row(self, field: str) -> Bits:
        number = sum(getattr(each, field) << 8 * at for each, at in self.offsets.items())
        return np.frombuffer(number.to_bytes(self.size, "little"), WORD)


@dataclass(frozen=True)
class Machine:
    architecture: Architecture
    subtarget: Subtarget
    features: Features
    is_anywhere: bool = False  # the code is position-independent, or of the large model

    @property
    def image(self) -> range:
        start = HIGH_IMAGE if self.is_anywhere and self.architecture.word == 8 else LOW_IMAGE
        return range(start, start + IMAGE_SIZE)

    @property
    def externals(self) -> range:
        return range(self.image.stop, self.image.stop + IMAGE_SIZE)

    @cached_property
    def file(self) -> RegisterFile:
        return RegisterFile(tuple(self.architecture.registers(self.features)))

    @cached_property
    def stack(self) -> Stack:
        return Stack(self.architecture.word_bits)

    @property
    def vscale(self) -> int:
        unit = self.architecture.vscale_bits
        return 8 * self.features.vector_bytes // unit if unit else 0
