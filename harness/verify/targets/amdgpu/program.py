"""The code of a listing at its addresses, and the values of the symbols that it names."""

from __future__ import annotations

import re

from harness.ir.tokens import unquote
from harness.verify.model.arrays import filled, ones
from harness.verify.model.choices import Choices
from harness.verify.targets.amdgpu import dispatch
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.scratch import SCRATCH_BASE
from harness.verify.targets.amdgpu.syntax import Instruction, Operand
from harness.verify.targets.amdgpu.world import GpuWorld
from harness.verify.verdicts import NotChecked

_CODE, _STEP = 0x5000_0000_0000, 16  # any address will do for an instruction
_LARGEST_TABLE = 4096
_RELOCATION = re.compile(r'\(?("[^"]*"|[^@]+)@(abs32|rel32|gotpcrel32)@(lo|hi)\)?([-+]\d+)?')


class Program:
    """A function is loaded when it is first called."""

    def __init__(self, listing: Listing, environment: GpuEnvironment, world: GpuWorld) -> None:
        self.listing, self._module, self._world = listing, environment.module, world
        self.instructions: list[Instruction] = []
        self.labels: dict[str, int] = {}
        self.starts: dict[str, int] = {}
        self._table: dict[int, int] = {}  # where the global offset table has each address
        self._own_data: dict[str, int] = {}

    def load(self, name: str) -> int:
        if name not in self.starts:
            code, start = self.listing.code(name), len(self.instructions)
            self.starts[name] = start
            self.labels |= {label: start + number for label, number in code.labels.items()}
            self.instructions += code.instructions
        return self.starts[name]

    def place(self, position: int) -> tuple[str, int]:
        """The function, and the number of the instruction in it."""
        name = max(
            (n for n in self.starts if self.starts[n] <= position), key=self.starts.__getitem__
        )
        return name, position - self.starts[name]

    @staticmethod
    def address(position: int) -> int:
        return _CODE + _STEP * position

    def position(self, address: int) -> int | None:
        position, rest = divmod(address - _CODE, _STEP)
        return position if not rest and 0 <= position < len(self.instructions) else None

    def function_at(self, address: int) -> str | None:
        """One that the IR runs as well."""
        for name, allocation in self._world.globals.items():
            signature = self._module.signature(name)
            if allocation.low[0] == address and name in self._module.functions and signature:
                return None if signature.is_replaceable else unquote(name)
        return None

    def resolve(self, operand: Operand, position: int) -> int:
        if operand.text.startswith("SCRATCH_RSRC_DWORD"):
            return SCRATCH_BASE >> 32 * int(operand.text[-1]) & ones(32)
        if not (found := _RELOCATION.fullmatch(operand.text)):
            labels = {label: self.address(at) for label, at in self.labels.items()}
            return self.listing.evaluate(operand.text, labels)
        address = self._symbol(found[1])
        if found[2] == "gotpcrel32":
            address = self._entry_for(address)
        address += int(found[4] or 0)
        if found[2] != "abs32":
            address -= self._address_of_literal(position)
        return address >> 32 * (found[3] == "hi") & ones(32)

    def _symbol(self, symbol: str) -> int:
        if name := self._module.spelling(self.listing.name_of(symbol)):
            return int(self._world.place(name).low[0])
        if symbol not in self._own_data:
            self._own_data[symbol] = self._lay_down(symbol)
        return self._own_data[symbol]

    def _lay_down(self, symbol: str) -> int:
        """A table that the compiler has made for itself."""
        datum = self.listing.data.get(symbol)
        start = dispatch.TABLES + _LARGEST_TABLE * len(self._own_data)
        if not datum or datum.pointers or len(datum.contents) > _LARGEST_TABLE:
            raise NotChecked(f"cannot find the symbol {symbol} in the IR")
        for at, byte in enumerate(datum.contents):
            self._world.unknown.put(start + at, 1, Choices.exactly(filled(self._world.count, byte)))
        return start

    def _entry_for(self, address: int) -> int:
        if address not in self._table:
            count, entry = self._world.count, dispatch.GOT + (address >> 2) % 0x1FFF7 * 8
            self._table[address] = entry
            self._world.unknown.put(entry, 8, Choices.exactly(filled(count, address)))
        return self._table[address]

    def _address_of_literal(self, position: int) -> int:
        """It counts in real bytes from the s_getpc before it."""
        distance = 4
        for before in reversed(range(position)):
            inst = self.instructions[before]
            if inst.name == "s_getpc_b64":
                return self.address(before + 1) + distance
            if not inst.name.startswith("s_") or inst.name.startswith("s_load"):
                break
            has_literal = not re.match("s_(wait|delay|nop)", inst.name) and any(
                each.is_literal for each in inst.operands
            )
            distance += 8 if has_literal else 4
        raise NotChecked("cannot tell where '{}' lies", self.instructions[position].text)
