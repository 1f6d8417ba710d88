"""The table in which an engine looks up what an instruction means."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from harness.verify.langref.names import name_among

Meaning = TypeVar("Meaning")


class Meanings(dict[str, Meaning]):
    """By op, or by an intrinsic's name without its types."""

    def means(self, *names: str) -> Callable[[Meaning], Meaning]:
        def register(meaning: Meaning) -> Meaning:
            self.update(dict.fromkeys(names, meaning))
            return meaning

        return register

    def name_of(self, callee: str) -> str:
        return name_among(self, callee)
