"""The addresses of global variables."""

from __future__ import annotations

import re

from harness.backend.amdgpu.graph.lower import memory
from harness.backend.amdgpu.graph.nodes import GraphBuilder
from harness.backend.amdgpu.machine.details import Access, Space, Symbol
from harness.backend.amdgpu.target.linkage import LDS_SPACE, is_preemptible, space_of, symbol_name
from harness.backend.amdgpu.target.unit import Convention, Unsupported
from harness.ir.layout import AMDGPU, align_up
from harness.ir.symbols import Variable
from harness.ir.tokens import NAME
from harness.ir.types import I32, I64
from harness.ir.values import Const, Undef, Value


class Variables:
    def __init__(self, b: GraphBuilder) -> None:
        self.b, self.unit = b, b.unit
        self._lds: dict[str, int] = {}

    def address(self, name: str) -> Value:
        variable = self.unit.module.variable(name)
        if variable is None or variable.kind in ("alias", "ifunc"):
            raise Unsupported(f"the address of @{name}")
        if space_of(variable) == LDS_SPACE:
            self._lds = self._lds or self._lay_out_lds()
            return Const(I32, self._lds[name])
        symbol = Symbol(symbol_name(name, variable.keywords), is_preemptible(variable.keywords))
        address = self.b.detailed("address", I64, [], symbol)
        if symbol.is_indirect:
            return memory.load_node(self.b, [address], Access(Space.CONSTANT, 64))
        return address

    def _lay_out_lds(self) -> dict[str, int]:
        """The most aligned first. Those without a size share what the dispatch adds at the end."""
        unit = self.unit
        if unit.convention is Convention.CALLABLE:
            raise Unsupported("an LDS variable outside a kernel or shader")
        names = re.findall(rf"@({NAME})", "\n".join(inst.text for inst in unit.function))
        found = {name: unit.module.variable(name) for name in names}
        used = {name: each for name, each in found.items() if each and space_of(each) == LDS_SPACE}
        sizes = {name: AMDGPU.allocation_size(each.type) for name, each in used.items()}
        offsets = {}
        for name in sorted(used, key=lambda n: (not sizes[n], -_alignment(used[n]), -sizes[n], n)):
            if not isinstance(used[name].initializer, Undef | None):
                raise Unsupported(f"an initialiser for @{name}, which is in the LDS")
            offsets[name] = align_up(unit.lds_size, _alignment(used[name]))
            unit.lds_size = offsets[name] + sizes[name]
        if unit.lds_size > unit.subtarget.lds_size:
            raise Unsupported(f"{unit.lds_size} bytes of LDS, of {unit.subtarget.lds_size}")
        return offsets


def _alignment(variable: Variable) -> int:
    """Enough for the widest access that fits into it."""
    widest = min(1 << max(AMDGPU.allocation_size(variable.type) - 1, 0).bit_length(), 16)
    return max(variable.align or AMDGPU.alignment(variable.type), widest)
