"""The symbols and the data that a listing has."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from harness.ir.symbols import Variable
from harness.ir.tokens import unquote
from harness.verify.emitted import Emitted, Storage
from harness.verify.interpreter.state import Platform
from harness.verify.langref.environment import Environment
from harness.verify.model.arrays import ones
from harness.verify.model.inputs import Inputs
from harness.verify.model.places import Places
from harness.verify.model.world import World
from harness.verify.targets.amdgpu import gcn
from harness.verify.targets.amdgpu.directives import Datum
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.platform import GpuPlatform
from harness.verify.verdicts import Judgement, NotChecked, differs


class GpuData(Emitted):
    def __init__(self, listing: Listing, anyone: Environment) -> None:
        super().__init__(anyone)
        self._listing = listing

    def faults_for(self, function: str) -> Iterator[Judgement]:
        if self._listing.is_whole:
            yield from super().faults_for(function)

    def needs_storage(self, variable: Variable) -> bool:
        is_in_lds = variable.keywords.get("addrspace") == str(gcn.LDS_SPACE)
        return super().needs_storage(variable) and not is_in_lds

    def binding(self, name: str) -> str:
        return self._listing.binding(unquote(name))

    def is_referred_to(self, name: str) -> bool:
        return self._listing.refers_to(unquote(name))

    def storage(self, name: str) -> Storage | None:
        if not (datum := self._data.get(unquote(name))):
            return None
        if datum.unreadable:
            raise NotChecked("cannot tell the bytes of '{}'", datum.unreadable)
        size = min(datum.size, datum.stated_size or datum.size)
        return Storage(size, datum.align, datum.is_loaded, datum.is_writable)

    def contents(self, name: str) -> bytes | Judgement:
        datum = self._data[unquote(name)]
        if datum.holds_only_zeros and (datum.pointers or any(datum.contents)):
            return differs(f"@{name} lies in a section that can hold only zeros")
        emitted = bytearray(datum.contents)
        for at, (symbol, addend, length) in datum.pointers.items():
            if not (target := self.module.spelling(self._listing.name_of(symbol))):
                return differs(f"@{name} points to {symbol}, which the IR does not have")
            address = int(self.state.world.place(target).low[0]) + addend
            emitted[at : at + length] = (address & ones(8 * length)).to_bytes(length, "little")
        return bytes(emitted)

    def setting(self, inputs: Inputs) -> tuple[World, Platform]:
        world = World(inputs, Places(inputs), [self.anyone])
        return world, GpuPlatform(self.anyone, world)

    @cached_property
    def _data(self) -> dict[str, Datum]:
        return {self._listing.name_of(symbol): each for symbol, each in self._listing.data.items()}
