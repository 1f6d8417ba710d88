"""LLVM IR, as `opt` and `llc` read it."""

from __future__ import annotations

from collections.abc import Sequence

from harness.ir.source import Source
from harness.runner.command import COMPILERS, Command
from harness.verify.judge import Target, Unit
from harness.verify.langref.modules import read


class LLVMIR:
    def __init__(self, targets: Sequence[Target]) -> None:
        self._targets = targets

    def takes(self, command: Command) -> bool:
        return command.program in COMPILERS

    def units(self, before: Source, after: Source, command: Command) -> Sequence[Unit]:
        module = read(before, command.option("mtriple") or "", command.option("data-layout") or "")
        target = next(each for each in self._targets if each.takes(command, module))
        return target.units(module, after, command)
