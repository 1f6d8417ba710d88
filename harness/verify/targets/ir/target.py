"""IR, as a target of the judge."""

from __future__ import annotations

from typing import NamedTuple

from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.runner.command import Command
from harness.verify.judge import Judge, Unit
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import read_output
from harness.verify.model.world import Globals
from harness.verify.targets.ir.case import IRCase, Platforms, judged
from harness.verify.targets.ir.module import ModulePair
from harness.verify.verdicts import Judgement, worst


class IRTarget:
    def __init__(self, platform: Platforms) -> None:
        self._platform = platform

    def takes(self, command: Command, module: Symbols) -> bool:
        return command.program != "llc"

    def units(self, module: Symbols, output: Source, command: Command) -> list[Unit]:
        pair = ModulePair(module, read_output(output, module.layout.text), command, self._platform)
        return [_InModule(pair, name) for name in module.functions] or [_OnlyData(pair)]

    def pair(self, source: Environment, output: Environment) -> Unit:
        """Two functions, whatever else their modules have."""
        return _Alone(source, output, self._platform)


class _InModule(NamedTuple):
    pair: ModulePair
    spelling: str

    @property
    def name(self) -> str:
        return unquote(self.spelling)

    def verdict(self, judge: Judge) -> Judgement | None:
        return self.pair.verdict(self.spelling, judge)

    def excerpts(self) -> list[str]:
        return self.pair.excerpts(self.spelling)


class _OnlyData(NamedTuple):
    """A module without a function is a cell only if something is wrong with it."""

    pair: ModulePair
    name: str = "*"

    def verdict(self, judge: Judge) -> Judgement | None:
        faults = list(self.pair.data.faults_for("", judge))
        return worst(faults) if faults else None

    def excerpts(self) -> list[str]:
        return [""]


class _Alone(NamedTuple):
    source: Environment
    output: Environment
    platform: Platforms

    @property
    def name(self) -> str:
        return unquote(self.source.function.name)

    def verdict(self, judge: Judge) -> Judgement:
        return judged(IRCase(self.source, self.output, self.platform, Globals()), judge)

    def excerpts(self) -> list[str]:
        return [""]
