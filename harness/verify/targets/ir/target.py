"""IR, as a target of the judge."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.ir.values import Function
from harness.runner.command import Command
from harness.verify.judge import Judge, Unit
from harness.verify.langref import scalable
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import reachable, read_output
from harness.verify.model.world import Globals
from harness.verify.targets.ir.case import IRCase, Platforms, judged
from harness.verify.targets.ir.module import ModulePair
from harness.verify.verdicts import Agreement, Basis, Counterexample, Judgement, worst


class IRTarget:
    def __init__(self, platform: Platforms) -> None:
        self._platform = platform

    def takes(self, command: Command, module: Symbols) -> bool:
        return command.program != "llc"

    def units(self, module: Symbols, output: Source, command: Command) -> list[Unit]:
        sides = module, read_output(output, module.layout.text)

        @cache
        def pair_at(vscale: int) -> ModulePair:
            source, output = (scalable.at_length(each, vscale) for each in sides)
            return ModulePair(source, output, command, self._platform)

        return [_InModule(pair_at, name) for name in module.functions] or [_OnlyData(pair_at(0))]

    def pair(self, source: Environment, output: Environment) -> Unit:
        """Two functions, whatever else their modules have."""
        return _Alone(source, output, self._platform)


class _InModule(NamedTuple):
    pair_at: Callable[[int], ModulePair]  # a value of vscale, or 0
    spelling: str

    @property
    def name(self) -> str:
        return unquote(self.spelling)

    def verdict(self, judge: Judge) -> Judgement | None:
        pair, name = self.pair_at(0), self.spelling
        sides = (side for side in (pair.source, pair.output) if "vscale" in side.text)
        if not any(scalable.is_used_by(side, reachable(side, [name])) for side in sides):
            return pair.verdict(name, judge)
        return _at_some_lengths(
            pair.source.functions[name], lambda n: self.pair_at(n).verdict(name, judge)
        )

    def excerpts(self) -> list[str]:
        return self.pair_at(0).excerpts(self.spelling)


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
        def at(vscale: int) -> Judgement:
            source, output = (scalable.environment_at(each, vscale) for each in sides)
            return judged(IRCase(source, output, self.platform, Globals()), judge)

        sides = self.source, self.output
        if any(
            scalable.is_used_by(e.module, reachable(e.module, [e.function.name])) for e in sides
        ):
            return _at_some_lengths(self.source.function, at) or at(0)
        return at(0)

    def excerpts(self) -> list[str]:
        return [""]


def _at_some_lengths(
    source: Function, verdict_at: Callable[[int], Judgement | None]
) -> Judgement | None:
    """What holds at some is not proved for all. Without a vector, each is cheap."""
    allowed, found = scalable.vscale_range(source), []
    has_vectors = "<vscale" in "".join([source.header, *(inst.text for inst in source)])
    powers = [1 << n for n in range(allowed.stop.bit_length()) if 1 << n in allowed]
    for vscale in scalable.two_of(allowed) if has_vectors else powers:
        if not (judgement := verdict_at(vscale)):
            return None
        match judgement.evidence:
            case Counterexample(notes=notes) as fault:
                return Judgement(replace(fault, notes=(*notes, f"with vscale = {vscale}")))
            case Agreement() as agreement if len(allowed) > 1:
                obstacle = "only some values of vscale are tried"
                judgement = Judgement(
                    replace(agreement, basis=Basis.SAMPLED, turns=0, obstacle=obstacle)
                )
        found.append(judgement)
    return worst(found)
