"""Links a listing's object with ours, and finds a place for the variables that it only declares."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.files import decode, encode
from harness.ir.layout import align_up
from harness.ir.symbols import Symbols
from harness.runner import lifetime
from harness.verify.targets.cpu import building
from harness.verify.targets.cpu.assembling import symbol_of
from harness.verify.targets.cpu.elf import LOADED, Elf
from harness.verify.targets.cpu.machine import Machine
from harness.verify.targets.cpu.memory_map import PAGE
from harness.verify.verdicts import NotChecked, Reason

UNKNOWN_SIZE = 1 << 16  # the room for an array that is declared without a length
_OPTIONS = """-static -O0 --threads=1 --no-relax --discard-none -z norelro -z separate-code
    --unresolved-symbols=ignore-all -e harness.main""".split()


def externals(module: Symbols, own: Elf, machine: Machine) -> Iterator[tuple[str, int]]:
    """Each has its alignment and no more, and ends near a page that is never mapped."""
    end, layout = machine.externals.start, module.layout
    for name, variable in module.variables.items():
        symbol = own.symbols.get(symbol_of(module, name))
        is_declared = not variable.initializer or "available_externally" in variable.keywords
        if not is_declared or (symbol and symbol.section) or "thread_local" in variable.keywords:
            continue
        size = layout.allocation_size(variable.type) or UNKNOWN_SIZE
        align = variable.align or layout.alignment(variable.type)
        following = align_up(end + PAGE + size + 3 * align, max(2 * align, PAGE))
        if following in machine.externals:
            end, step = following, 2 * align
            yield symbol_of(module, name), (end - size - align) // step * step + align


def link(
    linker: str, machine: Machine, ours: Sequence[bytes], own: Elf, values: Mapping[str, str]
) -> Elf:
    """`values` has an expression for each symbol that is to be defined."""
    definitions = "".join(f'"{name}" = {to};\n' for name, to in values.items() if '"' not in name)
    # The linker wants all to say the same of their floats, though ours pass none to each other.
    inputs = [*(Elf(each).with_flags(own.flags) for each in ours), own.data, encode(definitions)]
    with TemporaryDirectory(dir=lifetime.scratch()) as folder:
        paths = [Path(folder, f"{number}.o") for number in range(len(inputs))]
        for path, data in zip(paths, inputs):
            path.write_bytes(data)
        words = [linker, *_OPTIONS, f"--image-base={machine.image.start}", "-o", f"{folder}/a"]
        finished = building.run([*words, *map(str, paths)])
        if finished.status:
            complaint = decode(finished.stderr).partition("\n")[0].rpartition(".o:")[2]
            raise NotChecked(f"cannot link the output: {complaint}")
        image = Elf(Path(folder, "a").read_bytes())
    loaded = (each for each in image.sections if each.flags & LOADED)
    if any(each.address + each.size > machine.image.stop for each in loaded):
        cause = f"its code and data take more than our budget of {len(machine.image) >> 20} MB"
        raise NotChecked(cause, reason=Reason.TOO_LARGE)
    return image
