"""What may stand in one place among an instruction's operands or modifiers."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import (
    EXEC,
    FLAT_SCRATCH,
    M0,
    NULL,
    TTMP,
    VCC,
    Instruction,
    Operand,
)

Values = Container[str]
FLAG: Values = ("",)


class Numbers(Container[str]):
    def __init__(self, *span: int) -> None:
        self._span = range(*span)

    def __contains__(self, text: object) -> bool:
        try:
            return int(str(text), 0) in self._span
        except ValueError:
            return False


class Slot(NamedTuple):
    """Of the kinds, `v`, `a` and `s` are registers, `c` any constant, and `o` the word `off`."""

    kinds: str
    bits: int = 32
    takes: str = ""  # "neg" with abs, or "sext"
    not_special: Container[int] = ()  # the scalar registers that it cannot name
    has_halves: bool = False

    def holds(self, operand: Operand, processor: Processor) -> bool:
        if (operand.neg or operand.abs) and self.takes != "neg":
            return False
        if operand.sext and self.takes != "sext":
            return False
        if operand.bank:
            return self._holds_register(operand, processor)
        if operand.text == "off":
            return "o" in self.kinds
        return "c" in self.kinds and self._holds_constant(operand, processor)

    def _holds_register(self, operand: Operand, processor: Processor) -> bool:
        if operand.bank not in self.kinds or (operand.half and not self.has_halves):
            return False
        if operand.bank == "s" and not (
            _exists(operand, processor) and operand.index not in self.not_special
        ):
            return False
        is_null = operand.bank == "s" and operand.index == NULL
        return operand.count == -(-self.bits // 32) or (is_null and self.bits <= 64)

    def _holds_constant(self, operand: Operand, processor: Processor) -> bool:
        number = operand.number
        if isinstance(number, float):
            inverse_of_two_pi = 0.15915494309189532 if self.bits == 64 else 0.15915494
            return self.takes != "sext" and (
                abs(number) in (0.5, 1, 2, 4)
                or (number == inverse_of_two_pi and processor.generation >= 8)
            )
        if number is None:
            is_aperture = operand.text.startswith("src_") and processor.generation >= 9
            return is_aperture or operand.is_symbol
        width = 16 if self.bits == 16 else 32
        is_negative_word = self.bits == 64 and number >> 31 == (1 << 33) - 1
        return -(1 << width - 1) <= number < 1 << width or is_negative_word


def _exists(register: Operand, processor: Processor) -> bool:
    index, generation = register.index, processor.generation
    if index >= FLAT_SCRATCH:
        return 7 <= generation <= 9
    if TTMP <= index < M0:
        return index + register.count <= TTMP + (16 if generation >= 9 else 12)
    return (
        generation >= 10
        if index == NULL
        else index + register.count <= VCC or index in (VCC, VCC + 1, M0, EXEC, EXEC + 1)
    )


class Form(NamedTuple):
    """The modifiers are in the order that an assembler wants."""

    slots: Sequence[Slot | Values]
    modifiers: Mapping[str, Values] = {}

    def fits(self, inst: Instruction, processor: Processor) -> bool:
        if len(self.slots) != len(inst.operands):
            return False
        for slot, operand in zip(self.slots, inst.operands):
            if not (
                slot.holds(operand, processor) if isinstance(slot, Slot) else operand.text in slot
            ):
                return False
        given = list(inst.modifiers)
        if given != [name for name in self.modifiers if name in given]:
            return False
        return all(value in self.modifiers[name] for name, value in inst.modifiers.items())


class Matching(Container[str]):
    def __init__(self, pattern: str) -> None:
        self._pattern = re.compile(pattern)

    def __contains__(self, text: object) -> bool:
        return bool(self._pattern.fullmatch(str(text)))
