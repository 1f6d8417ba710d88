"""The symbols and the data that a listing has, once it is assembled and linked."""

from __future__ import annotations

from harness.ir.symbols import Variable
from harness.verify.emitted import Emitted, Storage
from harness.verify.interpreter.state import Platform
from harness.verify.langref.environment import Environment
from harness.verify.model.inputs import Inputs
from harness.verify.model.world import World
from harness.verify.targets.cpu.elf import LOADED, WRITABLE, Symbol
from harness.verify.targets.cpu.platform import CpuPlatform
from harness.verify.targets.cpu.program import Program, symbol_of
from harness.verify.targets.cpu.world import CpuPlaces, world_of
from harness.verify.verdicts import NotChecked, Reason


class Data(Emitted):
    def __init__(self, program: Program, anyone: Environment) -> None:
        super().__init__(anyone)
        self._program = program

    def needs_storage(self, variable: Variable) -> bool:
        return super().needs_storage(variable) and variable.section != "llvm.metadata"

    def binding(self, name: str) -> str:
        return symbol.binding if (symbol := self._symbol(name)) else ""

    def is_referred_to(self, name: str) -> bool:
        return symbol_of(self.module, name) in self._program.undefined

    def storage(self, name: str) -> Storage | None:
        if name.isdigit():
            raise NotChecked(f"cannot find @{name} in the output", reason=Reason.UNSEEN)
        if not (symbol := self._symbol(name)):
            return None
        if not (section := self._program.object.section_of(symbol)):  # it is common
            return Storage(symbol.size, symbol.value, is_loaded=True, is_writable=True)
        size = min(symbol.size or section.size, section.size - symbol.value)
        offset = symbol.value | max(section.align, 1)
        return Storage(
            size, offset & -offset, bool(section.flags & LOADED), bool(section.flags & WRITABLE)
        )

    def contents(self, name: str) -> bytes:
        image = self._program.image
        symbol = image.symbols.get(symbol_of(self.module, name))
        if not symbol or not (section := image.section_of(symbol)) or symbol.is_per_thread:
            raise NotChecked(
                f"cannot find the bytes of @{name} in the output", reason=Reason.UNSEEN
            )
        size = self.module.layout.store_size(self.module.variables[name].type)
        return image.bytes_of(section, symbol.value - section.address, size)

    def setting(self, inputs: Inputs) -> tuple[World, Platform]:
        places = CpuPlaces(inputs, self._program, {}, [0])
        return world_of(inputs, places, self.anyone), CpuPlatform(self._program.machine, 1)

    def _symbol(self, name: str) -> Symbol | None:
        symbol = self._program.object.symbols.get(symbol_of(self.module, name))
        return symbol if symbol and symbol.section else None
