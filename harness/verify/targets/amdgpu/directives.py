"""The data that the directives of a listing lay down."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from harness.files import encode

_SIZES = {"byte": 1, "short": 2, "2byte": 2, "hword": 2, "value": 2, "long": 4, "4byte": 4}
_SIZES |= {"int": 4, "quad": 8, "8byte": 8, "octa": 16}
_NAME = r'"(?:[^"\\]|\\.)*"|[\w.$]+'
_STATEMENT = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^";])*')  # up to a comment
_LABEL, _POINTER = re.compile(rf"({_NAME}):"), re.compile(rf"({_NAME})\s*([-+]\s*\d+)?")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}
_WITHOUT_BYTES = re.compile(
    r"size|type|globl|weak|local|hidden|protected|internal|set|ident|addrsig\w*|file|loc|cfi_\w+"
    r"|amd\w+|no_dead_strip"
)
_NO_BITS = "0"  # among the flags of a section
_LARGEST = 1 << 22  # bytes that we keep of one


@dataclass
class Datum:
    align: int
    is_writable: bool
    size: int = 0
    contents: bytearray = field(default_factory=bytearray)
    pointers: dict[int, tuple[str, int, int]] = field(default_factory=dict)  # symbol, addend, size
    is_loaded: bool = True
    holds_only_zeros: bool = False  # as its section can
    stated_size: int | None = None  # for the linker, which may copy so many bytes
    unreadable: str = ""  # the first statement of which we cannot tell the bytes

    def add(self, piece: bytes, times: int = 1) -> None:
        self.size += len(piece) * times
        self.contents += piece * min(times, max(_LARGEST - len(self.contents), 0))


def read_data(text: str) -> dict[str, Datum]:
    """Of all sections but those of code. Each label starts a datum."""
    found: dict[str, Datum] = {}
    flags, align, datum = "ax", 1, None
    for line in text.splitlines():
        statement = "".join(_STATEMENT.findall(line)[:1]).strip()
        if label := _LABEL.fullmatch(statement):
            if "x" not in flags and not (datum and not datum.size and "$local" in statement):
                # Without an alignment of its own, it lies where the last one has ended.
                align = _common_alignment(datum) if datum else align
                found[label[1]] = datum = Datum(align, "w" in flags)
                datum.is_loaded, datum.holds_only_zeros = "a" in flags, _NO_BITS in flags
            continue
        if not statement.startswith("."):
            continue
        word, rest = (*statement[1:].split(maxsplit=1), "", "")[:2]
        if word in ("text", "data", "bss", "rodata", "section"):
            flags, align, datum = _flags(rest if word == "section" else f".{word}"), 1, None
        elif word in ("comm", "lcomm") and (
            parts := re.fullmatch(rf"({_NAME}),(\d+)(?:,(\d+))?", rest)
        ):
            found[parts[1]] = Datum(int(parts[3] or 1), is_writable=True)
            found[parts[1]].add(b"\0", int(parts[2]))
        elif word == "size" and (parts := re.fullmatch(rf"({_NAME}), *(\d+)", rest)):
            if parts[1] in found:
                found[parts[1]].stated_size = int(parts[2])
        elif word == "p2align" and (power := re.match(r"\d+", rest)):
            align, datum = 1 << int(power[0]), None
        elif datum and not _WITHOUT_BYTES.fullmatch(word):
            try:
                _emit(datum, word, rest)
            except (ValueError, KeyError):
                datum.unreadable = datum.unreadable or " ".join(statement.split())
    return found


def _common_alignment(before: Datum) -> int:
    both = before.align | before.size
    return both & -both


def _flags(section: str) -> str:
    no_bits = _NO_BITS * ("@nobits" in section or section == ".bss")
    if stated := re.search(r',\s*"(\w*)"', section):
        return stated[1] + no_bits
    if no_bits:
        return "aw" + no_bits
    return "ax" if section.startswith(".text") else "a" if section.startswith(".rodata") else "aw"


def _emit(datum: Datum, word: str, rest: str) -> None:
    if word in ("ascii", "asciz", "string"):
        for text in re.findall(r'"((?:[^"\\]|\\.)*)"', rest):
            datum.add(_unescaped(text) + b"\0" * (word != "ascii"))
    elif word in ("zero", "space", "skip"):
        count, value, *_ = (*(int(each, 0) for each in rest.split(",")), 0)
        datum.add(bytes([value & 0xFF]), count)
    elif word == "fill":
        count, size, value = (int(each, 0) for each in rest.split(","))
        datum.add(_little(value, size), count)
    else:
        for item in re.findall(rf"(?:{_NAME}|[^,])+", rest):
            _emit_number(datum, item.strip(), _SIZES[word])


def _emit_number(datum: Datum, item: str, size: int) -> None:
    if re.fullmatch(r"-?(0x[\da-fA-F]+|\d+)", item):
        datum.add(_little(int(item, 0), size))
    elif pointer := _POINTER.fullmatch(item):
        datum.pointers[datum.size] = pointer[1], int((pointer[2] or "0").replace(" ", "")), size
        datum.add(bytes(size))
    else:
        raise ValueError(item)


def _little(number: int, size: int) -> bytes:
    return (number % (1 << 8 * size)).to_bytes(size, "little")


def _unescaped(text: str) -> bytes:
    def byte(found: re.Match[bytes]) -> bytes:
        escape = found[1].decode("latin-1")
        if escape[0] in "01234567x":
            return bytes([(int(escape[1:], 16) if escape[0] == "x" else int(escape, 8)) & 0xFF])
        return _ESCAPES.get(escape, escape).encode("latin-1")

    return re.sub(rb"\\([0-7]{1,3}|x[\da-fA-F]+|.)", byte, encode(text))
