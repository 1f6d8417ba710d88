"""Keeps a compiler's output from being read as syntax, by FileCheck or by lit."""

from __future__ import annotations

import re
from collections.abc import Collection

_BRACKETS = re.compile(r"[{\[]*(?:\{\{|\[\[)[{\[]*")


class Escaper:
    def __init__(self, prefixes: Collection[str], lit_keywords: Collection[str]) -> None:
        """lit finds its keywords anywhere in a line, even at the end of a longer word."""
        keywords = "|".join(lit_keywords)
        names = "|".join(map(re.escape, [*prefixes, "COM"]))
        self._keyword = re.compile(
            rf"(?:{keywords}|(?<![\w-])(?:{names})(?:[-_][A-Z]+)?)(?=:)|END(?=\.\s*$)"
        )

    def literal(self, text: str) -> str:
        text = _BRACKETS.sub(lambda run: "{{\\" + "\\".join(run[0]) + "}}", text)
        return self._keyword.sub(lambda word: f"{word[0][:-1]}{{{{{word[0][-1]}}}}}", text)

    def variable(self, name: str) -> str:
        """The colon of its definition would make a variable called RUN a RUN line."""
        return f"{name}_VALUE" if self._keyword.search(f"{name}:") else name
