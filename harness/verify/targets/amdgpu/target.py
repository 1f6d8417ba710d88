"""AMDGPU's assembly, as a target of the judge."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.runner.command import Command
from harness.verify.judge import Judge
from harness.verify.langref.environment import Environment, architecture, environments
from harness.verify.langref.modules import missing
from harness.verify.targets.amdgpu.check import Assembly
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.verdicts import Judgement, Reason, Trials, Verdict, not_checked


class AmdgpuTarget:
    def takes(self, command: Command, module: Symbols) -> bool:
        return command.program == "llc" and architecture(command, module) in ("amdgcn", "")

    def units(self, module: Symbols, output: Source, command: Command) -> list[Compiled]:
        return [Compiled(source, _listing(output)) for source in environments(module, command)]


@lru_cache(maxsize=4)
def _listing(output: Source) -> Listing:
    return Listing(output.text)


class Compiled:
    def __init__(self, source: Environment, listing: Listing) -> None:
        self.name, self._source, self._listing = unquote(source.function.name), source, listing

    def verdict(self, judge: Judge) -> Judgement:
        """It is right if it agrees under any reading of what the output leaves open."""
        if self.name not in self._listing.bodies:
            return missing(self._source)
        found = []
        for assembly in self._readings(judge.trials):
            found.append(judge.case(assembly))
            if found[-1].verdict is not Verdict.DIFFERS:
                return found[-1]
        return not_checked(Reason.UNEXPLAINED, assembly.doubt) if assembly.doubt else found[0]

    def excerpts(self) -> list[str]:
        name, module = self.name, self._source.module
        if name not in self._listing.bodies:
            return [""]
        return [module.excerpt(name, module.mentions(name)), self._listing.excerpt(name)]

    def _readings(self, trials: Trials) -> Iterator[Assembly]:
        readings = [own := GpuEnvironment.of(self._source)]
        if self._source.command.switch("global-isel"):
            readings.append(replace(own, passes_half_bits=True))
        for reading in readings:
            assembly = Assembly(self._listing, reading, trials.is_traced)
            for layout in assembly.layouts():
                assembly.layout = layout
                yield assembly
