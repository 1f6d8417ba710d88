"""A listing that is linked with the driver, and the process that runs it.

Every function's symbol is a stub, also that of one which the listing has: its code starts after
that. So each call is held to the convention, and each function is judged by itself.
"""

from __future__ import annotations

from collections.abc import Sequence

from harness.verify.langref.environment import Environment
from harness.verify.targets.cpu import building, helpers, linking
from harness.verify.targets.cpu.assembling import Assembled, symbol_of
from harness.verify.targets.cpu.building import STUB_SIZE
from harness.verify.targets.cpu.catalogue import Catalogue
from harness.verify.targets.cpu.conventions import Convention
from harness.verify.targets.cpu.emulator import Emulator
from harness.verify.targets.cpu.listing import Lines, Listing
from harness.verify.targets.cpu.machine import Machine
from harness.verify.targets.cpu.probe_code import STUB
from harness.verify.targets.cpu.shapes import Shape
from harness.verify.toolchain import ASSEMBLER, LINKER, Toolchain
from harness.verify.verdicts import NotChecked, Reason


class Program:
    def __init__(
        self, listing: Listing, machine: Machine, sources: Sequence[Environment], tools: Toolchain
    ) -> None:
        self.machine, self.module = machine, sources[0].module
        needed = ASSEMBLER, LINKER, f"qemu-{machine.architecture.names[0]}"
        assembler, linker, self._qemu = map(tools.require, needed)
        self.own = own = Assembled(listing, self.module, machine, assembler)
        self.stub_code = building.stub_code(assembler, machine)
        self.helpers = building.compiled_helpers(own.undefined, machine, own.file.flags)
        self._catalogue = Catalogue(machine, sources, tools.other_llc)
        self._externals = dict(linking.externals(self.module, own.file, machine))
        called = own.undefined.union(self._declared()).difference(self.helpers, self._externals)
        stubs = [STUB, *sorted(called)]
        values = {name: f"harness.stubs + {STUB_SIZE * n}" for n, name in enumerate(stubs)}
        values |= {name: helpers.PREFIX + name for name in self.helpers}
        values |= {name: hex(address) for name, address in self._externals.items()}
        driver = building.driver(assembler, machine, len(stubs))
        ours = [*driver, *self.helpers.values(), *self._catalogue.objects()]
        self.image = linking.link(linker, machine, ours, own.file, values)
        self.lines = Lines(listing, self.image)
        if call := self.lines.system_call(machine.architecture, own.file):
            raise NotChecked("we run no listing that may make a system call, as in '{}'", call)
        self.back = self.image.symbols[STUB].value  # to which the code is to return
        functions = [*called, *(symbol_of(self.module, name) for name in self.module.functions)]
        self.stubs = {each.value: n for n in functions if (each := self.image.symbols.get(n))}
        self._emulator: Emulator | None = None

    @property
    def emulator(self) -> Emulator:
        if not (self._emulator and self._emulator.is_usable):
            self._emulator = Emulator(self._qemu, self.machine, self.image)
        return self._emulator

    def convention(self, shape: Shape) -> Convention:
        return self._catalogue.convention(shape, self.image, self.emulator)

    def address_of(self, name: str) -> int:
        """Of a global of the IR."""
        if (symbol := symbol_of(self.module, name)) in self._externals:
            return self._externals[symbol]
        found = self.image.symbols.get(symbol)
        if not found or not found.section or found.is_per_thread:
            raise NotChecked(f"cannot find @{name} in the output", reason=Reason.UNSEEN)
        return found.value

    def entry_of(self, function: str) -> int:
        return self.address_of(function) + STUB_SIZE

    def _declared(self) -> list[str]:
        """The functions that the listing does not even name."""
        module = self.module
        names = (n for n in module.names if module.signature(n) and not n.startswith("llvm."))
        return [own for n in names if (own := symbol_of(module, n)) not in self.own.file.symbols]
