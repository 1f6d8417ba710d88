"""Registers and operands. A physical register is a slice of one of the two register files."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(eq=False)
class Register:
    """A run of 32-bit words in the vector ("v") or scalar ("s") bank."""

    bank: str
    size: int
    is_physical: bool = False
    is_mask: bool = False  # a lane mask, best kept in vcc
    is_undefined: bool = False  # it may be read before it is written: that stands for undef
    is_variable: bool = False  # it is written in several places even in SSA form, as for a phi

    @property
    def whole(self) -> Ref:
        return Ref(self, 0, self.size)


Word = tuple[Register, int]


class Ref(NamedTuple):
    register: Register
    offset: int
    size: int = 1

    @property
    def words(self) -> list[Word]:
        register, offset, size = self
        return [(register, offset)] if size == 1 else [(register, offset + n) for n in range(size)]

    @property
    def is_exec(self) -> bool:
        return self[:2] == EXEC[:2]

    def word(self, index: int) -> Ref:
        return Ref(self.register, self.offset + index)


class Imm(NamedTuple):
    bits: int


class Modified(NamedTuple):
    """An operand with its source modifiers. The absolute value is taken before the negation."""

    value: Ref | Imm
    neg: bool = False
    abs: bool = False
    select: str = ""  # a part of the register, such as WORD_1 or BYTE_0

    @property
    def is_plain(self) -> bool:
        return not (self.neg or self.abs or self.select)


VGPRS = Register("v", 256, is_physical=True)
SGPRS = Register("s", 256, is_physical=True)
FILES = {"v": VGPRS, "s": SGPRS}

# The special registers, at their operand encodings.
VCC = Ref(SGPRS, 106, 2)
TTMP = Ref(SGPRS, 108, 16)
M0 = Ref(SGPRS, 124)
NULL = Ref(SGPRS, 125)
EXEC = Ref(SGPRS, 126, 2)
SCC = Ref(SGPRS, 253)


def in_bank(value: Ref | Imm, bank: str) -> bool:
    return isinstance(value, Ref) and value.register.bank == bank


def is_vcc(value: Ref | Imm) -> bool:
    return isinstance(value, Ref) and value[:2] == VCC[:2]
