"""The symbols and the data that a listing has, once it is assembled and linked."""

from __future__ import annotations

from itertools import pairwise

from harness.ir.symbols import Variable
from harness.ir.tokens import unquote
from harness.verify.emitted import Emitted, Storage
from harness.verify.interpreter.constants import address_of
from harness.verify.interpreter.state import Platform
from harness.verify.langref.environment import Environment
from harness.verify.model.inputs import Inputs
from harness.verify.model.world import World
from harness.verify.targets.cpu.assembling import symbol_of
from harness.verify.targets.cpu.elf import LOADED, WRITABLE, Symbol
from harness.verify.targets.cpu.platform import CpuPlatform
from harness.verify.targets.cpu.program import Program
from harness.verify.targets.cpu.world import CpuPlaces, world_of
from harness.verify.verdicts import Judgement, NotChecked, Reason, differs

_VISIBILITIES = ("hidden", "protected")


class CpuData(Emitted):
    def __init__(self, program: Program, anyone: Environment) -> None:
        super().__init__(anyone)
        self._program = program

    def needs_storage(self, variable: Variable) -> bool:
        return super().needs_storage(variable) and variable.section != "llvm.metadata"

    def of_symbol(self, name: str) -> Judgement | None:
        symbol, keywords = self._symbol(name), self.module.keywords(name)
        variable, signature = self.module.variable(name), self.module.signature(name)
        if not symbol:
            return None
        if self.module.is_local(name) and symbol.binding:
            return differs(f"@{name} is exported, though it is internal")
        if not self.module.is_local(name) and symbol.visibility != next(
            (w for w in _VISIBILITIES if w in keywords), ""
        ):
            return differs(f"@{name} has the wrong visibility")
        if variable and variable.kind == "alias":
            is_right = address_of(self.state, name).first[0] == self._program.address_of(name)
            return None if is_right else differs(f"the alias @{name} has the wrong address")
        trailer = variable.trailer if variable else signature.trailer if signature else ()
        stated, file = dict(pairwise(trailer)), self._program.own.file
        if not (section := file.section_of(symbol)):
            return None
        if "section" in stated and file.name_of(section) != unquote(stated["section"]):
            return differs(f"@{name} is not in the section {stated['section']}")
        is_at_its_start = not {"prefix", "patchable-function-prefix"} & {
            *trailer,
            *(signature.attributes if signature else ()),
        }
        if (
            signature
            and is_at_its_start
            and (symbol.value | section.align) % int(stated.get("align", 1))
        ):
            return differs(f"@{name} is not aligned to {stated['align']} bytes")
        return None

    def binding(self, name: str) -> str:
        return symbol.binding if (symbol := self._symbol(name)) else ""

    def is_referred_to(self, name: str) -> bool:
        return symbol_of(self.module, name) in self._program.own.undefined

    def storage(self, name: str) -> Storage | None:
        if name.isdigit():
            raise NotChecked(f"cannot find @{name} in the output", reason=Reason.UNSEEN)
        if not (symbol := self._symbol(name)):
            return None
        if not (section := self._program.own.file.section_of(symbol)):  # it is common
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
        symbol = self._program.own.file.symbols.get(symbol_of(self.module, name))
        return symbol if symbol and symbol.section else None
