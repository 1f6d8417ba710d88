"""The text of a module: sections, symbols and labels around the instructions."""

from __future__ import annotations

import re

from harness.backend.amdgpu.emit import descriptors, metadata
from harness.backend.amdgpu.machine.mir import MBlock, MFunction
from harness.backend.amdgpu.machine.printer import Printer
from harness.backend.amdgpu.target import linkage
from harness.backend.amdgpu.target.unit import Convention
from harness.backend.target import Target
from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote

_COMMENT_COLUMN = 40


def labels(function: MFunction, number: int = 0) -> dict[MBlock, str]:
    return {block: f".LBB{number}_{index}" for index, block in enumerate(function.blocks)}


def instructions(function: MFunction, number: int = 0) -> str:
    printer = Printer(function.unit, labels(function, number))
    targets, lines = {inst.target for inst in function}, []
    for index, block in enumerate(function.blocks):
        marker = f"{printer.labels[block]}:" if block in targets else f"; %bb.{index}:"
        lines.append(_commented(marker, f"%{block.name}") if block.name else marker)
        lines += (f"\t{printer.instruction(inst)}" for inst in block.instructions)
    return "\n".join(lines) + "\n"


def module_text(
    functions: list[MFunction], data: list[str], module: Symbols, target: Target
) -> str:
    lines = metadata.heading(module, target)
    for number, function in enumerate(functions):
        lines += _function_lines(function, number)
    return "".join(
        f"{line}\n" for line in (*lines, *data, *metadata.note(functions, module, target))
    )


def _function_lines(function: MFunction, number: int) -> list[str]:
    unit = function.unit
    source, end = unit.function, f".Lfunc_end{number}"
    name, is_entry = linkage.symbol_name(source.name), unit.convention is not Convention.CALLABLE
    placing = re.sub(r'"[^"]*"', '"', source.header).rpartition(")")[2]
    own_section = (
        re.findall(r' section ("[^"]*")', source.header)[-1:] if "section" in placing else []
    )
    section = "\t.text"
    if own_section:
        section = f'\t.section\t{linkage.quoted(unquote(own_section[0]))},"ax",@progbits'
    alignment = max([256 if is_entry else 4, *map(int, re.findall(r" align (\d+)", placing))])
    lines = (
        descriptors.config_section(function)
        if is_entry and unit.os not in ("amdhsa", "amdpal")
        else []
    )
    lines += [section, _commented("", f"-- Begin function {name}")]
    lines += [
        *linkage.directives(name, source.keywords),
        f"\t.p2align\t{alignment.bit_length() - 1}",
    ]
    lines += [f"\t.type\t{name},@function", _commented(f"{name}:", f"@{source.name}")]
    lines.append(instructions(function, number).removesuffix("\n"))
    if is_entry and unit.os == "amdhsa":
        lines += [*descriptors.kernel_descriptor(function, name), section]
    lines += [f"{end}:", f"\t.size\t{name}, {end}-{name}", _commented("", "-- End function")]
    lines += [
        f"; Num{bank.upper()}gprs: {descriptors.register_count(function, bank)}" for bank in "sv"
    ]
    return lines


def _commented(line: str, comment: str) -> str:
    return f"{line}{' ' * max(1, _COMMENT_COLUMN - len(line.expandtabs()))}; {comment}"
