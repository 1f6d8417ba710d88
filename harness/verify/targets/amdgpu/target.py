"""AMDGPU's assembly, as a target of the judge."""

from __future__ import annotations

import re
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
from harness.verify.targets.amdgpu.data import GpuData
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.processors import FAMILY_OF
from harness.verify.verdicts import (
    Counterexample,
    Judgement,
    NotChecked,
    Reason,
    Verdict,
    not_checked,
    worst,
)


class AmdgpuTarget:
    def takes(self, command: Command, module: Symbols) -> bool:
        return command.program == "llc" and architecture(command, module) in ("amdgcn", "")

    def units(self, module: Symbols, output: Source, command: Command) -> list[Compiled]:
        sources, listing = environments(module, command), _listing(output)
        data = GpuData(listing, sources[0]) if sources else None
        return [Compiled(source, listing, data) for source in sources]


@lru_cache(maxsize=4)
def _listing(output: Source) -> Listing:
    return Listing(output.text)


class Compiled:
    def __init__(self, source: Environment, listing: Listing, data: GpuData | None = None) -> None:
        """The functions of one module may share their `data`."""
        self.name, self._source, self._listing = unquote(source.function.name), source, listing
        self._data = data or GpuData(listing, source)

    def verdict(self, judge: Judge) -> Judgement:
        if self.name not in self._listing.bodies:
            return missing(self._source)
        found = list(self._data.faults_for(self._source.function.name))
        if not any(each.verdict is Verdict.DIFFERS for each in found):
            found += [self._of_code(judge), *self._of_processor()]
        return worst(found)

    def excerpts(self) -> list[str]:
        name, module = self.name, self._source.module
        if name not in self._listing.bodies:
            return [""]
        return [module.excerpt(name, module.mentions(name)), self._listing.excerpt(name)]

    def _of_code(self, judge: Judge) -> Judgement:
        own = replace(GpuEnvironment.of(self._source), output_target=self._listing.target)
        found = _in_its_layout(Assembly(self._listing, own, judge.trials.is_traced), judge)
        if found.verdict is Verdict.DIFFERS and own.command.switch("global-isel"):
            other = Assembly(self._listing, replace(own, passes_half_bits=True))
            if (second := _in_its_layout(other, judge)).verdict is not Verdict.DIFFERS:
                return second
        return found

    def _of_processor(self) -> Iterator[Judgement]:
        asked, named = (
            self._source.command.option("mcpu") or "",
            self._listing.target.partition(":")[0],
        )
        is_known = asked in FAMILY_OF and named in FAMILY_OF and "generic" not in asked
        if is_known and FAMILY_OF[asked] != FAMILY_OF[named]:
            yield not_checked(
                Reason.UNEXPLAINED, f"it is compiled for {named}, and not for {asked}"
            )


def _in_its_layout(assembly: Assembly, judge: Judge) -> Judgement:
    """A compiler may put the LDS variables anywhere. Mostly they are where LLVM has them."""
    lds, environment = assembly.lds, assembly.environment
    if lds.sizes and environment.is_callable:
        if re.search(r"s_trap|s_endpgm", assembly.code) and not environment.has_calling_kernel:
            cause = "no kernel calls it, so its LDS variables have no place and it traps"
            return not_checked(Reason.NO_EVIDENCE, cause)
        if "lds.offset.table" in assembly.code:
            raise NotChecked("its LDS variables lie where the calling kernel says")
    found = [judge.case(assembly)]
    if isinstance(found[0].evidence, Counterexample) and not found[0].evidence.notes:
        return found[0]  # it needed no run
    if found[0].is_mismatch and lds.likely:
        layouts = lds.worked_out(list(assembly.rehearsed(judge.trials.seed)))
        for layout in (each for each in layouts if each != lds.likely):
            assembly.use(layout)
            found.append(judge.case(assembly))
            if not found[-1].is_mismatch:
                return found[-1]
        if layouts and layouts[0] != lds.likely:
            found.pop(0)  # the fault is to be shown in the layout that fits best
    if found[0].verdict is not Verdict.DIFFERS:
        return found[0]
    if assembly.has_helpers:
        cause = "its operations across lanes may see helper lanes, for which we do not run the IR"
        return not_checked(Reason.UNEXPLAINED, cause)
    if not lds.is_certain or (lds.dynamic and environment.is_callable):
        return not_checked(Reason.UNEXPLAINED, "cannot tell where the output has its LDS variables")
    return found[0]
