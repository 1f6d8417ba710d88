"""Assembles a listing, and tells what became of its globals."""

from __future__ import annotations

import re

from harness.dialects import DIALECTS
from harness.files import decode
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.verify.targets.cpu import building
from harness.verify.targets.cpu.elf import Elf
from harness.verify.targets.cpu.listing import Listing
from harness.verify.targets.cpu.machine import Machine
from harness.verify.verdicts import NotChecked

_ERROR = re.compile(r"^<stdin>:(\d+):\d+: error: (.*)", re.MULTILINE)
_LINKERS_OWN = "_GLOBAL_OFFSET_TABLE_"


def symbol_of(module: Symbols, name: str) -> str:
    plain = unquote(name)
    if plain.startswith("\1"):
        return plain[1:]
    return ".L" * ("private" in module.keywords(name)) + plain


class Assembled:
    """Without the lines that do not assemble, so that those cost only their functions."""

    def __init__(self, listing: Listing, module: Symbols, machine: Machine, assembler: str) -> None:
        self.complaints: dict[str, str] = {}  # by the function's name
        functions = {symbol_of(module, name) for name in module.functions}
        stub = building.stub_code(assembler, machine)
        lines = listing.labelled(machine.architecture, functions, stub)
        self.file = self._assembled(lines, listing.text, machine, assembler)
        self.undefined = {
            name
            for name, symbol in self.file.symbols.items()
            if not (symbol.section or symbol.is_per_thread or name == _LINKERS_OWN)
        }

    def _assembled(self, lines: list[str], text: str, machine: Machine, assembler: str) -> Elf:
        features = filter(
            None, (machine.subtarget.features, machine.architecture.assembler_features)
        )
        subtarget = machine.subtarget._replace(features=",".join(features))
        for is_last in (False, True):
            finished = building.assemble(assembler, subtarget, lines, "--save-temp-labels")
            errors = _ERROR.findall(report := decode(finished.stderr))
            if not finished.status:
                return Elf(finished.stdout)
            owners = DIALECTS["asm"].owners(text)
            if is_last or not all(int(number) in owners for number, _ in errors):
                break
            for number, message in errors:
                self.complaints.setdefault(owners[int(number)], message)
                lines[int(number) - 1] = ""
        complaint = errors[0][1] if errors else report.partition("\n")[0]
        raise NotChecked(f"cannot assemble the output: {complaint}")
