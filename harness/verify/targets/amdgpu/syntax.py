"""Instructions and operands, read from their text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from harness.verify.verdicts import NotChecked

Register = tuple[str, int]

FLAT_SCRATCH, VCC, TTMP, M0, NULL, EXEC = 128, 106, 108, 124, 125, 126  # among the scalar ones

_SPECIAL = {"m0": (M0, 1), "null": (NULL, 1)}
for _name, _index in (("vcc", VCC), ("exec", EXEC), ("flat_scratch", FLAT_SCRATCH)):
    _SPECIAL |= {_name: (_index, 2), f"{_name}_lo": (_index, 1), f"{_name}_hi": (_index + 1, 1)}
_REGISTER = re.compile(r"([vsa]|ttmp)(?:(\d+)(?:\.([lh]))?|\[(\d+)(?::(\d+))?\])")
_INTEGER, _REAL = re.compile(r"-?(0x[\da-fA-F]+|\d+)"), re.compile(r"-?\d+\.\d+")
_WRAPPED = re.compile(r"(neg|abs|sext|lit)\((.*)\)|(-)([^\d].*)|(\|)(.*)\|")
_FIELD = re.compile(r"(?:[^\s,(\[]|\([^)]*\)+|\[[^\]]*\])+")
_FLAGS = """clamp glc slc dlc scc sc0 sc1 nt addr64 offen idxen tfe lwe lds gds unorm da a16 d16
    r128 done vm compr row_en high row_mirror row_half_mirror""".split()
_MODIFIER = re.compile(rf"(\w+):(.+)|(\w+cnt)\((\d+)\)|({'|'.join(_FLAGS)})")
_ENCODING = re.compile(r"(.*?)(?:_(e32|e64|sdwa|dpp|e64_dpp))?")
_CARRY = re.compile(r"v_(add|sub)[cb]?(rev)?(_co)?(_ci)?_[iu]32")
_WITH_FLAG = re.compile(r"v_div_scale_\w+|v_mad(_co)?_[iu]64_\w+")


@dataclass(frozen=True)
class Operand:
    text: str
    bank: str = ""  # "v", "a" or "s", if it is a register
    index: int = 0
    count: int = 1
    half: str = ""  # "l" or "h", of a 16-bit register
    number: int | float | None = None  # if it is a constant
    neg: bool = False
    abs: bool = False
    sext: bool = False
    parts: tuple[Operand, ...] = ()  # of an address whose registers are not in sequence

    @cached_property
    def registers(self) -> list[Register]:
        if self.parts:
            return [register for part in self.parts for register in part.registers]
        return [(self.bank, self.index + n) for n in range(self.count)] if self.bank else []

    @property
    def is_symbol(self) -> bool:
        return "@" in self.text or ".L" in self.text or self.text.startswith("SCRATCH_RSRC")

    @property
    def is_literal(self) -> bool:
        """Whether it takes a word after the instruction. Assemblers print those in hexadecimal."""
        return self.is_symbol or (isinstance(self.number, int) and not -16 <= self.number <= 64)

    def slice(self, start: int, count: int) -> Operand:
        return Operand(self.text, self.bank, self.index + start, count)


@dataclass(frozen=True, eq=False)
class Instruction:
    text: str
    name: str  # without the suffix for its encoding
    operands: Sequence[Operand] = ()
    modifiers: dict[str, str] = field(default_factory=dict)
    partner: Instruction | None = None  # the second half of a v_dual
    encoding: str = ""

    @property
    def has_carry(self) -> bool:
        """Some of these names have one only on some processors, so the operands decide."""
        return len(self.operands) > 3 and bool(_CARRY.fullmatch(self.name))

    @property
    def result_count(self) -> int:
        """Of a vector ALU instruction, whose second result is a lane mask."""
        return 2 if self.has_carry or _WITH_FLAG.fullmatch(self.name) else 1

    def flags(self, modifier: str, default: int = 0) -> list[int]:
        """The list of a modifier such as `op_sel:[1,0]`, filled up to four."""
        given = list(map(int, re.findall(r"\d", self.modifiers.get(modifier, ""))))
        return given + [default] * (4 - len(given))

    def number(self, modifier: str, default: int = 0) -> int:
        return int(self.modifiers[modifier], 0) if modifier in self.modifiers else default

    def unsupported(self) -> NotChecked:
        return NotChecked("cannot model '{}'", self.text)

    def allow(self, *modifiers: str) -> None:
        """A modifier that we would ignore must not go unnoticed."""
        if not self.modifiers.keys() <= set(modifiers):
            raise self.unsupported()


@lru_cache(maxsize=8192)
def instruction(text: str) -> Instruction:
    first, _, second = text.partition(" :: ")
    mnemonic, _, rest = first.partition(" ")
    operands, modifiers = [], {}
    for word in _FIELD.findall(rest):
        is_register = word == "a16" and not mnemonic.startswith("image_")
        if (found := _MODIFIER.fullmatch(word)) and not is_register:
            key, *value = filter(None, found.groups())
            modifiers[f"{key} again" if key in modifiers else key] = "".join(value)
        elif modifiers and "format" not in modifiers:
            modifiers[f"{word} too late"] = ""
        else:
            operands.append(operand(word))
    found = _ENCODING.fullmatch(mnemonic)
    assert found
    name, encoding = (
        found[1].replace("v_dual_", "v_"),
        "dual" if "v_dual_" in mnemonic else found[2],
    )
    partner = instruction(second) if second else None
    return Instruction(text, name, operands, modifiers, partner, encoding or "")


def operand(text: str) -> Operand:
    if found := _WRAPPED.fullmatch(text):
        wrapper, inner = filter(None, found.groups())
        wrapper = {"-": "neg", "|": "abs"}.get(wrapper, wrapper)
        plain = operand(inner)
        return replace(
            plain,
            neg=plain.neg or wrapper == "neg",
            abs=plain.abs or wrapper == "abs",
            sext=plain.sext or wrapper == "sext",
        )
    if text in _SPECIAL:
        return Operand(text, "s", *_SPECIAL[text])
    if found := _REGISTER.fullmatch(text):
        first = int(found[2] or found[4])
        bank, base = ("s", TTMP) if found[1] == "ttmp" else (found[1], 0)
        return Operand(text, bank, base + first, int(found[5] or first) - first + 1, found[3] or "")
    if text.startswith("["):
        return Operand(text, parts=tuple(map(operand, _FIELD.findall(text[1:-1]))))
    if _INTEGER.fullmatch(text):
        return Operand(text, number=int(text, 16 if "x" in text else 10))
    return Operand(text, number=float(text) if _REAL.fullmatch(text) else None)


def register_name(register: Register) -> str:
    names = (name for name, place in _SPECIAL.items() if place == (register[1], 1))
    return next(names, f"s{register[1]}") if register[0] == "s" else f"{register[0]}{register[1]}"
