"""The options that decide what generated checks look like. A test records them in its NOTE."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class CheckFormat:
    given: tuple[tuple[str, str], ...] = ()  # each option under LLVM's name, with its value

    def has(self, name: str) -> bool:
        return bool(self.values(name))

    def values(self, name: str) -> list[str]:
        return [value for option, value in self.given if option == name]

    def value(self, name: str, default: str = "") -> str:
        return [default, *self.values(name)][-1]

    def switch(self, name: str, default: bool) -> bool:
        """One that has an opposite, which starts with `no_`."""
        said = [option == name for option, _ in self.given if option in (name, f"no_{name}")]
        return [default, *said][-1]

    @property
    def version(self) -> int:
        return int(self.value("version", "1"))

    @property
    def has_signatures(self) -> bool:
        return self.has("function-signature") or self.version >= 2

    @property
    def checked_globals(self) -> str:
        return self.value("check-globals", "smart" if self.version >= 4 else "none")

    @property
    def is_filtered(self) -> bool:
        return self.has("filter") or self.has("filter-out")

    def filtered(self, lines: Sequence[str]) -> list[str]:
        """The first filter that matches a line decides."""
        ends = self.values("filter-out-after")
        last = (n for n, line in enumerate(lines) if any(re.search(end, line) for end in ends))
        filters = [each for each in self.given if each[0] in ("filter", "filter-out")]

        def is_kept(line: str) -> bool:
            verdicts = (kind == "filter" for kind, regex in filters if re.search(regex, line))
            return next(verdicts, not self.has("filter"))

        lines = lines[: next(last, len(lines)) + 1] if ends else lines
        return list(filter(is_kept, lines) if filters else lines)
