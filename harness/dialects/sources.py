"""Where the functions stand in a test, as people write it, and where their checks go."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from harness.dialects import llvm_ir, mir, mlir
from harness.dialects.dialect import numbered
from harness.ir.tokens import NAME

_BLOCK = re.compile(r" *bb\.\d+.*:\s*$")
_AHEAD_OF_INSTRUCTIONS = re.compile(r" *(;|bb\.\d.*:\s*$|[a-z]+:(\s|$)|\s*$)")
_RUN = re.compile(r"\ufeff?[ \t]*(;+|#+|//[/!]?|--|%+|!|'|@|\*|dnl|REM)?[ \t]*RUN:")
COMMENT_MARKERS = {".ll": ";", ".mir": "#", ".mlir": "//"}


class Definition(NamedTuple):
    """In lines from 1."""

    name: str
    first: int
    last: int


class Slot(NamedTuple):
    before: int  # the index of the line that follows the checks
    marker: str  # that starts a comment there
    indent: str = ""
    is_in_only_block: bool = False  # of a MIR function


def comment_marker(suffix: str, lines: Sequence[str]) -> str | None:
    """That of the RUN lines, unless the language is one that we know."""
    markers = (found[1] or "" for found in map(_RUN.match, lines) if found)
    return COMMENT_MARKERS.get(suffix) or next(markers, None)


def definitions(suffix: str, lines: Sequence[str]) -> list[Definition]:
    found = list({".mir": _documents, ".mlir": _symbols}.get(suffix, llvm_ir.definitions)(lines))
    names = numbered(name for name, _, _ in found)
    return [Definition(name, first, last) for name, (_, first, last) in zip(names, found)]


def mentions(suffix: str, lines: Sequence[str]) -> Counter[str]:
    """How often the code names each symbol, its definition included."""
    return llvm_ir.mentions(
        "\n".join(map(mlir.without_comment, lines) if suffix == ".mlir" else lines)
    )


def slots(suffix: str, lines: Sequence[str]) -> dict[str, Slot]:
    """The lines are those of a test without its generated checks."""
    place = {".mir": _in_document, ".mlir": _before_symbol}.get(suffix, _in_function)
    found = {each.name: place(lines, each) for each in definitions(suffix, lines)}
    return {name: slot for name, slot in found.items() if slot}


def opens(pattern: str, name: str) -> bool:
    """Whether a check is for the first line of that function, in IR, MLIR or assembly."""
    name = re.escape(name)
    return bool(
        re.search(rf'\b(define|func)\b.*@"?{name}\b|^\s*(\{{\{{.*\}}\}})?_?{name}:', pattern)
    )


def labelled(label: str) -> str:
    """The function that the pattern of a generated LABEL names, if it has variables."""
    found = re.search(rf'(?:@|name"?(?::| =) )({NAME})', label)
    return found[1].strip('"') if found else ""


def _in_function(lines: Sequence[str], function: Definition) -> Slot | None:
    """After the first line, even of a longer signature, and after the comments that follow it."""
    inner = range(function.first, function.last)
    return Slot(next((n for n in inner if not lines[n].lstrip().startswith(";")), inner.start), ";")


def _documents(lines: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    edges = [n for n, line in enumerate(lines) if re.match(r"(---|\.\.\.)[ |]*(#.*)?\s*$", line)]
    for start, end in pairwise([*edges, len(lines)]):
        names = ((n, re.match(rf" *{mir.NAME}", lines[n])) for n in range(start, end))
        if named := next(((found[1], n) for n, found in names if found), None):
            yield named[0].strip("'\""), named[1] + 1, end


def _in_document(lines: Sequence[str], function: Definition) -> Slot | None:
    inner = range(function.first, function.last)
    body = next((n + 1 for n in inner if re.match(r" *body: *\|", lines[n])), None)
    if body is None:
        return None
    if sum(1 for n in inner if _BLOCK.match(lines[n])) != 1:
        return Slot(body, ";", "  ")
    rest = range(body, function.last)
    first = next((n for n in rest if not _AHEAD_OF_INSTRUCTIONS.match(lines[n])), function.last)
    return Slot(first, ";", "    ", is_in_only_block=True)


def _symbols(lines: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    for (index, name), (following, _) in pairwise([*mlir.outline(lines), (len(lines), None)]):
        if name:
            code = (n for n in range(following, index, -1) if mlir.without_comment(lines[n - 1]))
            yield name, index + 1, next(code)


def _before_symbol(lines: Sequence[str], function: Definition) -> Slot | None:
    """The slot above the function, and above any `expected-` comments that refer to it."""
    index = function.first - 1
    while index and re.match(r"\s*// *expected-", lines[index - 1]):
        index -= 1
    line = lines[function.first - 1].lstrip("\ufeff")
    return Slot(index, "//", line[: len(line) - len(line.lstrip())])
