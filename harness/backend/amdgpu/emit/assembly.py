"""The text around the instructions: symbols, and how the hardware is to start a kernel."""

from __future__ import annotations

import re

from harness.backend.amdgpu.machine.mir import MFunction
from harness.backend.amdgpu.machine.printer import Printer
from harness.backend.amdgpu.machine.registers import VCC
from harness.backend.amdgpu.target import abi
from harness.backend.amdgpu.target.unit import Convention, Unit
from harness.ir.layout import align_up
from harness.ir.tokens import unquote

_COMMENT_COLUMN = 40
_WEAK = {"weak", "weak_odr", "linkonce", "linkonce_odr"}
_LOCAL = {"internal", "private"}
_COMPUTE_PGM_RSRC1, _COMPUTE_PGM_RSRC2 = 0xB848, 0xB84C
_SPECIAL_SGPRS = 6  # vcc, flat_scratch and the xnack mask take space above the numbered ones


def instructions(function: MFunction) -> str:
    printer = Printer(function.unit)
    lines = []
    for number, block in enumerate(function.blocks):
        marker = f"; %bb.{number}:"
        lines.append(_commented(marker, f"%{block.name}") if block.name else marker)
        lines += (f"\t{printer.instruction(inst)}" for inst in block.instructions)
    return "\n".join(lines) + "\n"


def function_text(function: MFunction, number: int) -> str:
    unit = function.unit
    source, end = unit.function, f".Lfunc_end{number}"
    name, is_kernel = _symbol(source.name), unit.convention is Convention.KERNEL
    lines = _config_section(function) if is_kernel and not unit.os else []
    lines += ["\t.text", _commented("", f"-- Begin function {name}")]
    if not source.keywords & _LOCAL:
        lines.append(f"\t.{'weak' if source.keywords & _WEAK else 'globl'}\t{name}")
    lines.append(f"\t.p2align\t{2 if unit.convention is Convention.CALLABLE else 8}")
    lines += [f"\t.type\t{name},@function", _commented(f"{name}:", f"@{source.name}")]
    lines.append(instructions(function).removesuffix("\n"))
    if is_kernel and unit.os == "amdhsa":
        lines += _kernel_descriptor(function, name)
    lines += [f"{end}:", f"\t.size\t{name}, {end}-{name}", _commented("", "-- End function")]
    lines += [f"; Num{bank.upper()}gprs: {_register_count(function, bank)}" for bank in "sv"]
    return "\n".join(lines) + "\n"


def _symbol(name: str) -> str:
    plain = f"__unnamed_{int(name) + 1}" if name.isdecimal() else unquote(name)
    if re.fullmatch(r"[A-Za-z_.$][\w.$]*", plain, re.ASCII):
        return plain
    return '"' + re.sub(r'["\\]', r"\\\g<0>", plain).replace("\n", "\\n") + '"'


def _commented(line: str, comment: str) -> str:
    return f"{line}{' ' * max(1, _COMMENT_COLUMN - len(line.expandtabs()))}; {comment}"


def _register_count(function: MFunction, bank: str) -> int:
    used = [
        index
        for inst in function
        for register, index in inst.reads() + inst.writes()
        if register.bank == bank and (bank == "v" or index < VCC.offset)
    ]
    if function.unit.convention is Convention.KERNEL:
        # The dispatcher writes the three workgroup ids and the three workitem ids.
        used.append(2 + (abi.user_sgprs(function.unit)["end"] if bank == "s" else 0))
    return max(used, default=-1) + 1


def _denormal_modes(unit: Unit) -> tuple[int, int]:
    return (0 if unit.mode.flush_f32 else 3), (0 if unit.mode.flush_f16_f64 else 3)


def _config_section(function: MFunction) -> list[str]:
    unit = function.unit
    is_wave32, (single, other) = unit.subtarget.wave32, _denormal_modes(unit)
    vgpr_blocks = (_register_count(function, "v") - 1) // (8 if is_wave32 else 4)
    sgpr_blocks = 0 if is_wave32 else (_register_count(function, "s") + _SPECIAL_SGPRS - 1) // 8
    resources = vgpr_blocks | sgpr_blocks << 6 | single << 16 | other << 18
    resources |= unit.mode.dx10_clamp << 21 | unit.mode.ieee << 23 | (0b111 * is_wave32) << 29
    inputs = abi.user_sgprs(unit)["end"] << 1 | 0b111 << 7 | 2 << 11
    words = (_COMPUTE_PGM_RSRC1, resources, _COMPUTE_PGM_RSRC2, inputs)
    return ['\t.section\t.AMDGPU.config,"",@progbits', *(f"\t.long\t{word}" for word in words)]


def _kernel_descriptor(function: MFunction, name: str) -> list[str]:
    unit = function.unit
    inputs, (single, other) = abi.user_sgprs(unit), _denormal_modes(unit)
    fields = {
        "kernarg_size": align_up(abi.kernel_argument_offsets(unit)[-1], 4),
        "user_sgpr_count": inputs.pop("end"),
        **{f"user_sgpr_{input_name}": 1 for input_name in inputs},
        **{f"system_sgpr_workgroup_id_{dimension}": 1 for dimension in "xyz"},
        "system_vgpr_workitem_id": 2,
        "next_free_vgpr": _register_count(function, "v"),
        "next_free_sgpr": _register_count(function, "s"),
        "float_denorm_mode_32": single,
        "float_denorm_mode_16_64": other,
        "dx10_clamp": int(unit.mode.dx10_clamp),
        "ieee_mode": int(unit.mode.ieee),
    }
    return [
        '\t.section\t.rodata,"a",@progbits',
        "\t.p2align\t6, 0x0",
        f"\t.amdhsa_kernel {name}",
        *(f"\t\t.amdhsa_{field} {value}" for field, value in fields.items()),
        "\t.end_amdhsa_kernel",
        "\t.text",
    ]
