"""A listing that is linked with the driver, and the process that runs it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.dialects import DIALECTS
from harness.files import decode, encode
from harness.ir.layout import align_up
from harness.ir.symbols import Symbols, Variable
from harness.ir.tokens import unquote
from harness.runner import lifetime
from harness.verify.langref.environment import Environment
from harness.verify.langref.sites import Site
from harness.verify.targets.cpu import building, helpers, probe_code
from harness.verify.targets.cpu.building import STUB_SIZE
from harness.verify.targets.cpu.conventions import Convention
from harness.verify.targets.cpu.elf import LOADED, Elf
from harness.verify.targets.cpu.emulator import Emulator, Stopped
from harness.verify.targets.cpu.listing import Lines, Listing
from harness.verify.targets.cpu.machine import Machine, Subtarget
from harness.verify.targets.cpu.memory_map import EXTERNALS, IMAGE, PAGE
from harness.verify.targets.cpu.probe_code import ProbeCode
from harness.verify.targets.cpu.probes import Probe
from harness.verify.targets.cpu.shapes import Shape
from harness.verify.toolchain import ASSEMBLER, LINKER, Toolchain
from harness.verify.verdicts import NotChecked, Reason

UNKNOWN_SIZE = 1 << 16  # the room for an array that is declared without a length
_ERROR = re.compile(r"^<stdin>:(\d+):\d+: error: (.*)", re.MULTILINE)
_FEWEST_STUBS = 64
_LINKERS_OWN = "_GLOBAL_OFFSET_TABLE_"

# These outlast a module, since many have the same.
_CONVENTIONS: dict[tuple[object, ...], Convention] = {}
_HELPERS: dict[tuple[str, Subtarget], bytes | None] = {}


def symbol_of(module: Symbols, name: str) -> str:
    plain = unquote(name)
    if plain.startswith("\1"):
        return plain[1:]
    return ".L" * ("private" in module.keywords(name)) + plain


class Program:
    def __init__(
        self, listing: Listing, machine: Machine, sources: Sequence[Environment], tools: Toolchain
    ) -> None:
        self.machine, self.module, self._tools = machine, sources[0].module, tools
        row = machine.architecture
        assembler, linker, self._qemu = map(
            tools.require, (ASSEMBLER, LINKER, f"qemu-{row.names[0]}")
        )
        self.unassembled: dict[str, str] = {}  # why, by the function's name
        self.object = self._assembled(listing, assembler)
        self.undefined = {
            name
            for name, symbol in self.object.symbols.items()
            if not (symbol.section or symbol.is_per_thread or name == _LINKERS_OWN)
        }
        self._probes = self._wanted_probes(sources)
        self.helpers = self._compiled_helpers()
        self._externals = dict(self._placed_externals())
        declared = (symbol_of(self.module, n) for n in self.module.names if self._is_declared(n))
        called = self.undefined.union(declared).difference(self.helpers, self._externals)
        self._stubs = [probe_code.STUB, *sorted(called)]
        stubs = max(_FEWEST_STUBS, 1 << len(self._stubs).bit_length())
        objects = [
            building.driver_assembly(assembler, row, tuple(machine.file.offsets), stubs),
            building.driver_code(row),
            *self.helpers.values(),
            *self._compiled_probes(),
        ]
        self.image = self._linked(linker, objects)
        self.lines = Lines(listing, self.image)
        if call := self.lines.system_call(row, self.object):
            raise NotChecked("we run no listing that may make a system call, as in '{}'", call)
        self.back = self.image.symbols[probe_code.STUB].value  # to which the code is to return
        self._emulator: Emulator | None = None

    @property
    def emulator(self) -> Emulator:
        if not (self._emulator and self._emulator.is_usable):
            handler = self.image.symbols["harness.signalled"].value
            self._emulator = Emulator(self._qemu, self.machine, self.image.data, handler)
        return self._emulator

    def address_of(self, name: str) -> int:
        """Of a global of the IR."""
        symbol = symbol_of(self.module, name)
        if symbol in self._externals:
            return self._externals[symbol]
        if (
            not (found := self.image.symbols.get(symbol))
            or not found.section
            or found.is_per_thread
        ):
            raise NotChecked(f"cannot find @{name} in the output", reason=Reason.UNSEEN)
        return found.value

    def stub_at(self, address: int) -> str:
        """The symbol, if the address is that of a function which we do not have."""
        number, rest = divmod(address - self.back, STUB_SIZE)
        return self._stubs[number] if 0 < number < len(self._stubs) and not rest else ""

    @cached_property
    def stub_code(self) -> bytes:
        section = self.image.section_of(self.image.symbols["harness.stubs"])
        assert section
        return self.image.bytes_of(section, self.back - section.address, STUB_SIZE)

    def convention(self, shape: Shape) -> Convention:
        if (key := self._key(shape)) not in _CONVENTIONS:
            code = self._probes.get(shape) or ProbeCode(
                shape, self.machine.architecture, self.module.layout
            )
            number = [*self._probes, shape].index(shape)
            ends = [
                self.image.symbols.get(f"{n}{number}")
                for n in (probe_code.CALLEE, probe_code.CALLER)
            ]
            if not (ends[0] and ends[1]):
                raise NotChecked(f"cannot compile a caller and a callee for its {shape.convention}")
            try:
                probe = Probe(self.emulator, code, ends[0].value, ends[1].value, self.back)
                _CONVENTIONS[key] = probe.convention()
            except Stopped:
                raise NotChecked(f"QEMU has ended in a call of {shape.convention}") from None
        return _CONVENTIONS[key]

    def _key(self, shape: Shape) -> tuple[object, ...]:
        return shape, self.machine.subtarget, self._tools.other_llc, *self.machine.file.offsets

    def _is_declared(self, name: str) -> bool:
        is_function = self.module.signature(name) and not name.startswith("llvm.")
        return bool(is_function) and symbol_of(self.module, name) not in self.object.symbols

    def _assembled(self, listing: Listing, assembler: str) -> Elf:
        """Without the lines that do not assemble, so that those cost only their functions."""
        subtarget = self.machine.subtarget
        features = filter(None, (subtarget.features, self.machine.architecture.assembler_features))
        subtarget = subtarget._replace(features=",".join(features))
        lines = listing.labelled(self.machine.architecture)
        for is_last in (False, True):
            finished = building.assemble(
                assembler, subtarget, "\n".join(lines), "--save-temp-labels"
            )
            errors = _ERROR.findall(report := decode(finished.stderr))
            if not finished.status:
                return Elf(finished.stdout)
            owners = DIALECTS["asm"].owners(listing.text)
            if is_last or not all(int(number) in owners for number, _ in errors):
                break
            for number, message in errors:
                self.unassembled.setdefault(owners[int(number)], message)
                lines[int(number) - 1] = ""
        complaint = errors[0][1] if errors else report.partition("\n")[0]
        raise NotChecked(f"cannot assemble the output: {complaint}")

    def _wanted_probes(self, sources: Sequence[Environment]) -> dict[Shape, ProbeCode]:
        found: dict[Shape, ProbeCode] = {}
        for shape in (shape for source in sources for shape in _shapes_in(source)):
            if shape not in found and self._key(shape) not in _CONVENTIONS:
                with suppress(NotChecked):  # it is raised again for the function that has it
                    found[shape] = ProbeCode(shape, self.machine.architecture, self.module.layout)
        return found

    def _compiled_probes(self) -> list[bytes]:
        texts = [code.text(number) for number, code in enumerate(self._probes.values())]
        whole, subtarget = probe_code.DECLARATIONS + "\n".join(texts), self.machine.subtarget
        if not texts:
            return []
        llc = self._tools.other_llc
        found = building.compile_with(llc, whole, subtarget) if llc else None
        if found := found or building.compile_all([(whole, subtarget)])[0]:
            return [found]
        alone = building.compile_all(
            [(probe_code.DECLARATIONS + text, subtarget) for text in texts]
        )
        return list(filter(None, alone))

    def _compiled_helpers(self) -> dict[str, bytes]:
        row, table = self.machine.architecture, helpers.table()
        features, has_floats = row.helpers(self.machine.features)
        subtarget = Subtarget(
            self.machine.subtarget.triple, "", features, row.abi_of(self.object.flags)
        )
        wanted = [
            n
            for n in sorted(self.undefined & table.keys())
            if has_floats or not table[n].has_floats
        ]
        new = [name for name in wanted if (name, subtarget) not in _HELPERS]
        modules = [(table[name].module(name, f"i{row.word_bits}"), subtarget) for name in new]
        for name, code in zip(new, building.compile_all(modules)):
            needs = (
                {n for n, each in Elf(code).symbols.items() if not each.section} if code else {""}
            )
            _HELPERS[name, subtarget] = code if needs == {helpers.GARBLE} else None
        return {name: code for name in wanted if (code := _HELPERS[name, subtarget])}

    def _placed_externals(self) -> Iterator[tuple[str, int]]:
        """Each ends near the end of a page, before one that is never mapped."""
        end = EXTERNALS.start
        for name, variable in self.module.variables.items():
            symbol = symbol_of(self.module, name)
            is_elsewhere = symbol in self.undefined or symbol not in self.object.symbols
            if is_elsewhere and (
                not variable.initializer or "available_externally" in variable.keywords
            ):
                size, align = self._extent(variable)
                step = max(2 * align, PAGE)
                following = align_up(end + PAGE + size + 3 * align, step)
                if following < EXTERNALS.stop and "thread_local" not in variable.keywords:
                    end = following
                    yield symbol, (end - size - align) // (2 * align) * 2 * align + align

    def _extent(self, variable: Variable) -> tuple[int, int]:
        layout = self.module.layout
        size = layout.allocation_size(variable.type) or UNKNOWN_SIZE
        return size, variable.align or layout.alignment(variable.type)

    def _linked(self, linker: str, others: Sequence[bytes]) -> Elf:
        values = {name: f"harness.stubs + {STUB_SIZE * n}" for n, name in enumerate(self._stubs)}
        values |= {name: helpers.PREFIX + name for name in self.helpers}
        values |= {name: hex(address) for name, address in self._externals.items()}
        definitions = "".join(
            f'"{name}" = {value};\n' for name, value in values.items() if '"' not in name
        )
        # The linker wants all to say the same of their floats, though ours pass none to each other.
        objects = [self.object.data, *(Elf(each).with_flags(self.object.flags) for each in others)]
        with TemporaryDirectory(dir=lifetime.scratch()) as folder:
            paths = [Path(folder, f"{number}.o") for number in range(len(objects) + 1)]
            for path, data in zip(paths, (*objects, encode(definitions))):
                path.write_bytes(data)
            options = (
                "-static -O0 --threads=1 --no-relax --discard-none -z norelro -z separate-code"
            )
            options += (
                f" --unresolved-symbols=ignore-all -e harness.main --image-base={IMAGE.start}"
            )
            finished = building.run(
                [linker, *options.split(), *map(str, paths), "-o", f"{folder}/a"]
            )
            if finished.status:
                complaint = decode(finished.stderr).partition("\n")[0].rpartition(f"{folder}/")[2]
                raise NotChecked(f"cannot link the output: {complaint.removeprefix('0.o:')}")
            image = Elf(Path(folder, "a").read_bytes())
        if any(
            each.flags & LOADED and each.address + each.size > IMAGE.stop for each in image.sections
        ):
            cause = f"its code and data take more than our budget of {len(IMAGE) >> 20} MB"
            raise NotChecked(cause, reason=Reason.TOO_LARGE)
        return image


def _shapes_in(source: Environment) -> Iterator[Shape]:
    """Its own, and those of its calls that may come to a stub."""
    yield Shape.of_function(source)
    for inst in source.function:
        is_known = inst.callee in source.module.functions or inst.callee.startswith(
            ("llvm.", "asm ")
        )
        if inst.call and not is_known:
            yield Shape.of_call(Site(inst, inst.callee, source.module), source)
