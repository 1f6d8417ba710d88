"""The little that we read of a little-endian ELF file: its sections and its symbols."""

from __future__ import annotations

import struct
from functools import cached_property
from typing import NamedTuple

from harness.files import decode

WRITABLE, LOADED, EXECUTABLE, PER_THREAD = 1, 2, 4, 0x400
_SYMBOLS, _WITHOUT_BYTES = 2, 8
_BINDINGS = {1: "globl", 2: "weak"}
_VISIBILITIES = {2: "hidden", 3: "protected"}
_PER_THREAD_SYMBOL = 6


class Section(NamedTuple):
    name: int
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    align: int


class Symbol(NamedTuple):
    value: int
    size: int
    section: int  # 0 if it is undefined
    info: int
    other: int

    @property
    def visibility(self) -> str:
        return _VISIBILITIES.get(self.other & 3, "")

    @property
    def binding(self) -> str:
        return _BINDINGS.get(self.info >> 4, "")

    @property
    def is_per_thread(self) -> bool:
        return self.info & 15 == _PER_THREAD_SYMBOL


class Elf:
    def __init__(self, data: bytes) -> None:
        self.data, self._is_wide = data, data[4] == 2
        word = "Q" if self._is_wide else "I"
        self._flags_at = 24 + 3 * struct.calcsize(word)
        table, self.flags, step, count, self._names = struct.unpack_from(
            f"<{word}I6xHHH", data, self._flags_at - struct.calcsize(word)
        )
        header = f"<II{4 * word}II{word}"
        self.sections = [
            Section(*struct.unpack_from(header, data, table + n * step)) for n in range(count)
        ]

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        """Of two with one name, the global one."""
        table = next(each for each in self.sections if each.kind == _SYMBOLS)
        names, found = self.bytes_of(self.sections[table.link]), {}
        for at, *row in struct.iter_unpack(
            "<IBBHQQ" if self._is_wide else "<IIIBBH", self.bytes_of(table)
        ):
            info, other, section, value, size = row if self._is_wide else (*row[2:], *row[:2])
            found[decode(names[at : names.index(0, at)])] = Symbol(
                value, size, section, info, other
            )
        found.pop("")
        return found

    def name_of(self, section: Section) -> str:
        names = self.bytes_of(self.sections[self._names])
        return decode(names[section.name : names.index(0, section.name)])

    def section_of(self, symbol: Symbol) -> Section | None:
        return self.sections[symbol.section] if 0 < symbol.section < len(self.sections) else None

    def bytes_of(self, section: Section, start: int = 0, size: int | None = None) -> bytes:
        size = section.size if size is None else size
        if section.kind == _WITHOUT_BYTES:
            return bytes(size)
        return self.data[section.offset + start : section.offset + start + size]

    def with_flags(self, flags: int) -> bytes:
        at = self._flags_at
        return self.data[:at] + flags.to_bytes(4, "little") + self.data[at + 4 :]
