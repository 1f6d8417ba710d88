"""LLVM IR, both as `opt` prints it and as people write it in tests."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from harness.files import decode
from harness.ir.headers import DEFINE
from harness.ir.source import Source
from harness.ir.tokens import NAME, unquote

_WRITTEN = re.compile(rf"\ufeff?\s*{DEFINE}\s*\(")
_COMMENT = re.compile(r'("[^"]*")|\s*;.*')
_STATEMENT = re.compile(r"\s*(%|@|(ret|store|call|define|br) )")


def without_comment(line: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or "", line)


def as_text(code: bytes) -> str:
    """Bitcode as `opt -S` would print it, and any other output as it is."""
    source = Source("<stdin>", code)
    if not source.is_bitcode:
        return decode(code)
    from harness.ir import llvm  # takes long to load

    return llvm.load(source)


def definitions(lines: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Each function, with its first and its last line."""
    for number, header in enumerate(map(_WRITTEN.match, lines), 1):
        if header:
            yield unquote(header[1]), number, _last_line(lines, number)


def _last_line(lines: Sequence[str], first: int) -> int:
    """The one on which the function's braces close."""
    depth = 0
    for number in range(first, len(lines) + 1):
        code = lines[number - 1].partition(";")[0].rstrip()
        depth += code.count("{") - code.count("}")
        if depth <= 0 and code.endswith("}"):
            return number
    return first


def mentions(module: str) -> Counter[str]:
    """How often the code names each global, its definition included."""
    code = "\n".join(without_comment(line) for line in module.split("\n") if "@" in line)
    return Counter(map(unquote, re.findall(rf"@({NAME})", code)))


def is_discardable(first_line: str) -> bool:
    """Whether a function's linkage lets a pass delete it."""
    return bool(
        re.match(r"\s*define\s+(internal|private|linkonce|available_externally)", first_line)
    )


def names_in(text: str) -> list[str]:
    """Every word of a check's pattern that could be the name of a function."""
    return list(map(unquote, re.findall(NAME, text)))


def with_only(functions: Collection[str], module: str) -> str:
    """The module without the other functions, unless something mentions them."""
    lines, counts, wanted = module.split("\n"), mentions(module), set(functions)
    others = (each for each in definitions(lines) if each[0] not in wanted and counts[each[0]] == 1)
    dropped = {number for _, first, last in others for number in range(first, last + 1)}
    return "\n".join(line for number, line in enumerate(lines, 1) if number not in dropped)


def is_statement(text: str) -> bool:
    return bool(_STATEMENT.match(text))
