"""Assembly for a machine that we cannot run. All that we can tell is that a function is gone."""

from __future__ import annotations

from collections.abc import Iterator

from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.runner.command import Command
from harness.verify.judge import Case
from harness.verify.langref.environment import Environment, architecture
from harness.verify.langref.modules import missing
from harness.verify.verdicts import Judgement, NotChecked, Trials


class UnknownTarget:
    def takes(self, command: Command, module: Symbols) -> bool:
        return True

    def read(self, output: Source, module: Symbols) -> _Text:
        return _Text(output.text)


class _Text:
    def __init__(self, text: str) -> None:
        self._text = text

    def cases(self, source: Environment, trials: Trials) -> Iterator[Case]:
        name = architecture(source.command, source.module)
        raise NotChecked(f"cannot emulate the architecture {name}")

    def without(self, source: Environment) -> Judgement | None:
        """Targets decorate names, and mark functions in ways that we do not know."""
        is_there = unquote(source.function.name).lstrip("\1") in self._text
        return None if is_there else missing(source, is_renamed=False)

    def excerpts(self, name: str, module: Symbols) -> list[str]:
        return [""]
