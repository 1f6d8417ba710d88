"""LLVM IR, as `opt` and `llc` read it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from harness.ir import llvm
from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.runner.command import COMPILERS, Command
from harness.verify.judge import Target, Unit
from harness.verify.langref.environment import architecture
from harness.verify.langref.modules import read
from harness.verify.toolchain import Toolchain

_OF_AMDGPU = re.compile(r"^\s*[sv]_\w|amdgcn|amdgpu|\A\s*\Z", re.MULTILINE | re.IGNORECASE)


class LLVMIR:
    def __init__(self, targets: Sequence[Target]) -> None:
        self._targets = targets

    def takes(self, command: Command) -> bool:
        return command.program in COMPILERS

    def units(
        self, before: Source, after: Source, command: Command, tools: Toolchain
    ) -> Sequence[Unit]:
        module = read(before, command.option("mtriple") or "", command.option("data-layout") or "")
        if command.program == "llc":
            module = _as_llc_has_it(module, before, after, command)
        target = next(each for each in self._targets if each.takes(command, module))
        return target.units(module, after, command)


def _as_llc_has_it(module: Symbols, before: Source, after: Source, command: Command) -> Symbols:
    """It takes the host's triple for want of one, and always its machine's own data layout."""
    name = architecture(command, module)
    if name == "amdgcn" or (not name and _OF_AMDGPU.search(after.text)):  # ours needs no triple
        return module
    first, _, rest = (module.triple or llvm.host_triple()).partition("-")
    triple = "-".join(filter(None, (name.replace("x86-64", "x86_64") or first, rest)))
    layout = llvm.data_layout(triple)
    is_as_read = (triple, layout) == (module.triple, module.layout.text)
    return read(before, triple, layout) if layout and not is_as_read else module
