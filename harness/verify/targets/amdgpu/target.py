"""AMDGPU's assembly, as a target of the judge."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.runner.command import Command
from harness.verify.langref.environment import Environment, architecture
from harness.verify.langref.modules import missing
from harness.verify.targets.amdgpu.check import Assembly
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.verdicts import Judgement, NotChecked, Reason, Trials


class AmdgpuTarget:
    def takes(self, command: Command, module: Symbols) -> bool:
        return command.program == "llc" and architecture(command, module) in ("amdgcn", "")

    def read(self, output: Source, module: Symbols) -> CompiledModule:
        return CompiledModule(_listing(output))


@lru_cache(maxsize=4)
def _listing(output: Source) -> Listing:
    return Listing(output.text)


class CompiledModule:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing

    def cases(self, source: Environment, trials: Trials) -> Iterator[Assembly]:
        readings = [own := GpuEnvironment.of(source)]
        if source.command.switch("global-isel"):
            readings.append(replace(own, passes_half_bits=True))
        for reading in readings:
            assembly = Assembly(self._listing, reading, trials.is_traced)
            for layout in assembly.layouts():
                assembly.layout = layout
                yield assembly
        if assembly.doubt:  # no reading has agreed
            raise NotChecked(assembly.doubt, reason=Reason.UNEXPLAINED)

    def without(self, source: Environment) -> Judgement | None:
        is_there = unquote(source.function.name) in self._listing.bodies
        return None if is_there else missing(source, is_renamed=False)

    def excerpts(self, name: str, module: Symbols) -> list[str]:
        return [module.excerpt(name, module.mentions(name)), self._listing.excerpt(name)]
