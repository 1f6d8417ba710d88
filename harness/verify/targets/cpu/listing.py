"""The text that the compiler printed, with a label before each instruction to find it by."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Set
from functools import cached_property

from harness.verify.targets.cpu.architectures.row import Architecture
from harness.verify.targets.cpu.elf import EXECUTABLE, Elf

_LABEL = ".Lharness.line."
_INSTRUCTION = re.compile(r"\s*[A-Za-z{][^:]*$|\s+[A-Za-z{]\S*\s")
_DEFINITION = re.compile(r'\s*("[^"]*"|[^\s:"#]+):')
_COMMENT = re.compile(r"(^|\s)(#\s|#$|##|//).*")
_WITHOUT_BYTES = re.compile(
    r"\s*(#.*|\S+:|\.(cfi_\w+|p2align|loc|size|type|globl|text|section|option|variant_\w+)\b[^;]*)?\s*"
)
_INLINE_ASM = re.compile(
    r"^\s*(?:#+|//) ?(?:APP|Start of file scope inline).*?"
    r"^\s*(?:#+|//) ?(?:NO_APP|End of file scope)[^\n]*",
    re.MULTILINE | re.DOTALL,
)


class Listing:
    def __init__(self, text: str) -> None:
        """Inline asm is left out. We judge no function that has it, and it may not assemble."""
        self.text = text
        blanked = _INLINE_ASM.sub(lambda found: "\n" * found[0].count("\n"), text)
        self.lines = blanked.split("\n")

    def labelled(self, row: Architecture, functions: Set[str], stub: bytes) -> list[str]:
        """Each of the functions starts with the stub."""
        lines, starts = [], {}
        for number, line in enumerate(row.with_garbage(self.lines)):
            label = _DEFINITION.match(line)
            name = label[1].strip('"') if label else ""
            local = name.removeprefix(".L").removesuffix("$local") if "$local" in name else name
            if label and local in functions:  # a second label for local calls comes last
                starts[local] = number, label.end()
            is_instruction = _INSTRUCTION.match(line) and local not in functions
            lines.append(f"{_LABEL}{number}: {line}" if is_instruction else line)
        for number, end in starts.values():
            line = lines[number]
            lines[number] = f"{line[:end]} .byte {', '.join(map(str, stub))}; {line[end:]}"
        return lines

    def statement(self, number: int) -> str:
        return " ".join(_COMMENT.sub("", self.lines[number]).split())


class Lines:
    """Which line each address of the linked program belongs to."""

    def __init__(self, listing: Listing, program: Elf) -> None:
        self._listing, self._program = listing, program

    def at(self, address: int) -> str:
        """The instruction that starts there, if it is the listing's."""
        start, number = self._before(address)
        return self._listing.statement(number) if start == address else ""

    def system_call(self, row: Architecture, own: Elf) -> str:
        """The first that the listing may make, however that is written. `own` is its object."""
        pattern = re.compile(b"(?=" + row.system_call_bytes + b")", re.DOTALL)
        for number, section in enumerate(own.sections):
            hits = pattern.finditer(own.bytes_of(section)) if section.flags & EXECUTABLE else ()
            for hit in hits:
                labels = _labels(own, number)
                start, line = labels[bisect_right(labels, (hit.start() + 1,)) - 1]
                if start == hit.start() or not self._is_plain(line, row):
                    return self._listing.statement(line) if line >= 0 else "data among its code"
        return ""

    def _is_plain(self, number: int, row: Architecture) -> bool:
        """Whether all bytes up to the next label are of one instruction, and no system call."""
        statement = self._listing.statement(number)
        if number < 0 or ";" in statement or re.search(row.system_call, statement, re.IGNORECASE):
            return False
        for line in self._listing.lines[number + 1 :]:
            if not _WITHOUT_BYTES.fullmatch(_COMMENT.sub("", line)):
                return bool(_INSTRUCTION.match(line))
        return True

    def _before(self, address: int) -> tuple[int, int]:
        return self._starts[bisect_right(self._starts, (address + 1,)) - 1]

    @cached_property
    def _starts(self) -> list[tuple[int, int]]:
        return _labels(self._program)


def _labels(file: Elf, section: int | None = None) -> list[tuple[int, int]]:
    """Their addresses and lines, after one that comes before all."""
    found = (
        (symbol.value, int(name.removeprefix(_LABEL)))
        for name, symbol in file.symbols.items()
        if name.startswith(_LABEL) and section in (None, symbol.section)
    )
    return [(-1, -1), *sorted(found)]
