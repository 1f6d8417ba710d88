"""The conventions that a module needs. Those that are new are probed in its program."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from harness.verify.langref.environment import Environment
from harness.verify.langref.sites import Site
from harness.verify.targets.cpu import building
from harness.verify.targets.cpu.conventions import Convention
from harness.verify.targets.cpu.elf import Elf
from harness.verify.targets.cpu.emulator import Emulator, Stopped
from harness.verify.targets.cpu.machine import Machine
from harness.verify.targets.cpu.probe_code import CALLEE, CALLER, DECLARATIONS, STUB, ProbeCode
from harness.verify.targets.cpu.probes import Probe
from harness.verify.targets.cpu.shapes import Shape
from harness.verify.verdicts import NotChecked

_KNOWN: dict[tuple[object, ...], Convention] = {}


class Catalogue:
    def __init__(self, machine: Machine, sources: Sequence[Environment], other_llc: str) -> None:
        self._machine, self._llc, self._layout = machine, other_llc, sources[0].module.layout
        self._probes: dict[Shape, ProbeCode] = {}
        for shape in dict.fromkeys(shape for source in sources for shape in _shapes_in(source)):
            if self._key(shape) not in _KNOWN:
                with suppress(NotChecked):  # it is raised again for the function that has it
                    self._probes[shape] = self._code(shape)

    def objects(self) -> list[bytes]:
        """One for all, or else one for each that LLVM can compile."""
        texts = [code.text(number) for number, code in enumerate(self._probes.values())]
        if not texts:
            return []
        whole, subtarget = DECLARATIONS + "\n".join(texts), self._machine.subtarget
        found = building.compile_with(self._llc, whole, subtarget) if self._llc else None
        if found := found or building.compile_all([(whole, subtarget)])[0]:
            return [found]
        alone = [(DECLARATIONS + text, subtarget) for text in texts]
        return list(filter(None, building.compile_all(alone)))

    def convention(self, shape: Shape, image: Elf, emulator: Emulator) -> Convention:
        if (key := self._key(shape)) not in _KNOWN:
            code, number = (
                self._probes.get(shape) or self._code(shape),
                [*self._probes, shape].index(shape),
            )
            names = f"{CALLEE}{number}", f"{CALLER}{number}", STUB
            if names[0] not in image.symbols:
                raise NotChecked(f"cannot compile a caller and a callee for its {shape.convention}")
            try:
                _KNOWN[key] = Probe(
                    emulator, code, *(image.symbols[n].value for n in names)
                ).convention()
            except Stopped:
                raise NotChecked(f"QEMU has ended in a call of {shape.convention}") from None
        return _KNOWN[key]

    def _code(self, shape: Shape) -> ProbeCode:
        return ProbeCode(shape, self._machine.architecture, self._layout)

    def _key(self, shape: Shape) -> tuple[object, ...]:
        return shape, self._machine.subtarget, self._llc, *self._machine.file.offsets


def _shapes_in(source: Environment) -> Iterator[Shape]:
    yield Shape.of_function(source)
    for inst in source.function:
        if inst.call and not inst.callee.startswith(("llvm.", "asm ")):
            yield Shape.of_call(Site(inst, inst.callee, source.module), source)
