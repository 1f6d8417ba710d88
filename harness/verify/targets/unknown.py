"""Assembly for a machine that we cannot run. All that we can tell is that a function is gone."""

from __future__ import annotations

from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.runner.command import Command
from harness.verify.judge import Judge
from harness.verify.langref.environment import Environment, architecture, environments
from harness.verify.langref.modules import missing
from harness.verify.verdicts import Judgement, NotChecked, Reason


class UnknownTarget:
    def takes(self, command: Command, module: Symbols) -> bool:
        return True

    def units(self, module: Symbols, output: Source, command: Command) -> list[_Unrunnable]:
        return [_Unrunnable(source, output.text) for source in environments(module, command)]


class _Unrunnable:
    def __init__(self, source: Environment, text: str) -> None:
        self.name, self._source, self._text = unquote(source.function.name), source, text

    def verdict(self, judge: Judge) -> Judgement:
        # Targets decorate names, and mark functions in ways that we do not know.
        if self.name.lstrip("\1") not in self._text:
            return missing(self._source)
        name = architecture(self._source.command, self._source.module)
        raise NotChecked(f"cannot emulate the architecture {name}", reason=Reason.FOREIGN)

    def excerpts(self) -> list[str]:
        return [""]
