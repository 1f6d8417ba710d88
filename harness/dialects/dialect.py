"""Splits a compiler's output into functions, with whitespace evened out as in LLVM's tests."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from harness.ir.tokens import unquote

_INNER_BLANKS = re.compile(r"(?<=\S)[ \t]+")
_INSTRUCTION = re.compile(r"  [^.;#]")


@dataclass(frozen=True)
class Listing:
    header: str  # the `define` line, or the label
    lines: tuple[str, ...]

    @property
    def instructions(self) -> int:
        return sum(1 for line in self.lines if _INSTRUCTION.match(line))


@dataclass(frozen=True)
class Dialect:
    script: str  # LLVM's, which writes the same checks
    function: re.Pattern[str]  # its groups are the header, the name and the body
    scrub: Callable[[str], str] = str  # takes from a line what no check should record

    def listings(self, output: str) -> dict[str, Listing]:
        found = {}
        for header, name, body in self.function.findall(output.replace("\r\n", "\n")):
            lines = (_evened(self.scrub(line)) for line in body.split("\n")[:-1])
            found[unquote(name)] = Listing(header, tuple(lines))
        return found

    def spliced(self, whole: str, other: str, functions: Collection[str]) -> str:
        """The whole output, with these functions taken from another."""
        found = self.function.finditer(other)
        new = {each[2]: each[0] for each in found if unquote(each[2]) in functions}
        return self.function.sub(lambda old: new.get(old[2], old[0]), whole)

    def outside_functions(self, output: str) -> tuple[str, ...]:
        """The other lines, less comments and the compiler's version."""
        lines = self.function.sub("", output).splitlines()
        evened = (" ".join(line.partition(";")[0].split()) for line in lines)
        return tuple(line for line in evened if line and not line.startswith(".ident"))


def _evened(line: str) -> str:
    text = _INNER_BLANKS.sub(" ", line.strip(" \t"))
    return f"  {text}" if text and line[0] in " \t" else text
