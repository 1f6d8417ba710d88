"""The variables of one check file."""

from __future__ import annotations

import re

from harness.filecheck.numbers import NumberFormat, NumericVariable
from harness.filecheck.source import Span

NAME = re.compile(r"[$@]?[A-Za-z_]\w*", re.ASCII)


class Variables:
    def __init__(self) -> None:
        self.strings: dict[str, str] = {}
        self.string_names: set[str] = set()  # all that are defined anywhere so far
        self.line = NumericVariable("@LINE", NumberFormat())
        self.numbers: dict[str, NumericVariable] = {}

    def forget_locals(self) -> None:
        self.strings = {name: value for name, value in self.strings.items() if name[0] == "$"}
        for name in [name for name in self.numbers if name[0] != "$"]:
            self.numbers.pop(name).value = None


def take_name(span: Span) -> Span:
    if name := span.take(NAME):
        return name
    if not span:
        raise span.error("empty variable name")
    if span.text in ("$", "@"):
        kind = "global" if span.accept("$") else span.accept("@") and "pseudo"
        raise span.error(f"empty {kind} variable name")
    raise span.error("invalid variable name")
