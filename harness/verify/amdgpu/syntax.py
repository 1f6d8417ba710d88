"""Reads the instructions of one function from assembly text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from harness.ir.tokens import unquote
from harness.verify.model.behaviour import NotChecked

VCC, M0, NULL, EXEC = 106, 124, 125, 126  # among the scalar registers

_SPECIAL = {"vcc": (VCC, 2), "vcc_lo": (VCC, 1), "vcc_hi": (VCC + 1, 1), "m0": (M0, 1)}
_SPECIAL |= {"exec": (EXEC, 2), "exec_lo": (EXEC, 1), "exec_hi": (EXEC + 1, 1), "null": (NULL, 1)}
_REGISTER = re.compile(r"([vs])(?:(\d+)(?:\.([lh]))?|\[(\d+)(?::(\d+))?\])")
_INTEGER, _REAL = re.compile(r"-?(0x[\da-fA-F]+|\d+)"), re.compile(r"-?\d+\.\d+")
_WRAPPED = re.compile(r"(neg|abs|sext)\((.*)\)|(-)([^\d].*)|(\|)(.*)\|")
_FIELD = re.compile(r"(?:[^\s,(\[]|\([^)]*\)+|\[[^\]]*\])+")
_MODIFIER = re.compile(r"(\w+):(.+)|(\w+cnt)\((\d+)\)|(clamp|glc|slc|dlc|addr64|offen|idxen|tfe)")
_ENCODING = re.compile(r"_e32$|_e64$|_sdwa$")
_LABEL = re.compile(r'^("(?:[^"\\]|\\.)*"|[^\s;":]+):(?:[ \t]*;[ \t]*@(.+))?', re.MULTILINE)


@dataclass(frozen=True)
class Operand:
    text: str
    bank: str = ""  # "v" or "s", if it is a register
    index: int = 0
    count: int = 1
    half: str = ""  # "l" or "h", of a 16-bit register
    number: int | float | None = None  # if it is a constant
    neg: bool = False
    abs: bool = False
    sext: bool = False

    @property
    def registers(self) -> list[tuple[str, int]]:
        return [(self.bank, self.index + n) for n in range(self.count)] if self.bank else []


@dataclass(frozen=True)
class Instruction:
    text: str
    name: str  # without the suffix for its encoding
    operands: Sequence[Operand] = ()
    modifiers: dict[str, str] = field(default_factory=dict)
    partner: Instruction | None = None  # the second half of a v_dual

    def flags(self, modifier: str, default: int = 0) -> list[int]:
        """The list of a modifier such as `op_sel:[1,0]`, filled up to four."""
        given = list(map(int, re.findall(r"\d", self.modifiers.get(modifier, ""))))
        return given + [default] * (4 - len(given))

    def unsupported(self) -> NotChecked:
        return NotChecked(f"cannot model '{self.text}'")

    def allow(self, *modifiers: str) -> None:
        """A modifier that we would ignore must not go unnoticed."""
        if not self.modifiers.keys() <= set(modifiers):
            raise self.unsupported()


def function_bodies(assembly: str) -> dict[str, str]:
    """The text from each function's label to its end, by the name that the IR has for it."""
    labels = [found for found in _LABEL.finditer(assembly) if not found[1].startswith((".", "BB"))]
    ends = [found.start() for found in labels[1:]] + [len(assembly)]
    return {
        unquote((found[2] or found[1]).strip()): re.split(
            r"\n\.?Lfunc_end\d+:", assembly[found.end() : end]
        )[0]
        for found, end in zip(labels, ends)
    }


def instructions(body: str) -> Iterator[Instruction]:
    """An inline asm statement comes as one instruction, named "asm"."""
    for index, part in enumerate(re.split(r";;#ASM(?:START|END)", body)):
        if index % 2:
            yield Instruction(part.strip(), "asm")
            continue
        is_metadata = False
        for line in part.splitlines():
            text = " ".join(re.split(";|//", line)[0].split())
            if text.startswith((".amdgpu_", ".end_amdgpu_")) and text.endswith("metadata"):
                is_metadata = not is_metadata
            if text.startswith((".long", ".byte", ".short", ".quad")):
                yield Instruction(text, "data")
            elif text and not (is_metadata or text.startswith(".") or text.endswith(":")):
                yield _instruction(text)


@lru_cache(maxsize=4096)
def _instruction(text: str) -> Instruction:
    first, _, second = text.partition(" :: ")
    name, _, rest = first.partition(" ")
    operands, modifiers = [], {}
    for word in _FIELD.findall(rest):
        if found := _MODIFIER.fullmatch(word):
            key, *value = filter(None, found.groups())
            modifiers[key] = "".join(value)
        else:
            operands.append(operand(word))
    name = _ENCODING.sub("", name).replace("v_dual_", "v_")
    return Instruction(text, name, operands, modifiers, _instruction(second) if second else None)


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
        return Operand(text, found[1], first, int(found[5] or first) - first + 1, found[3] or "")
    if _INTEGER.fullmatch(text):
        return Operand(text, number=int(text, 16 if "x" in text else 10))
    return Operand(text, number=float(text) if _REAL.fullmatch(text) else None)
