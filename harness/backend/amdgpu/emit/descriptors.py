"""How the hardware is to start a kernel or a shader: its registers, modes and inputs."""

from __future__ import annotations

from functools import lru_cache

from harness.backend.amdgpu.machine.mir import MFunction
from harness.backend.amdgpu.machine.registers import VCC
from harness.backend.amdgpu.target import abi
from harness.backend.amdgpu.target.unit import Convention, Unit
from harness.ir.layout import align_up

IMPLICIT_ARGUMENTS_SIZE = 256
# Where each stage has its two resource registers, and the bit that keeps its accesses in order.
_STAGES = {"ps": (0xB028, 25), "vs": (0xB128, 27), "gs": (0xB228, 25), "es": (0xB328, 0)}
_STAGES |= {"hs": (0xB428, 24), "ls": (0xB528, 0), "cs": (0xB848, 30)}
_PS_INPUT_ENA, _PS_INPUT_ADDR = 0x286CC, 0x286D0
Registers = dict[tuple[int, str], int]  # by address and name


@lru_cache(maxsize=2)  # its code is final, and several fields ask
def register_count(function: MFunction, bank: str) -> int:
    """It includes what the hardware writes on entry, used or not."""
    unit = function.unit
    used = [
        index
        for inst in function
        for register, index in inst.reads() + inst.writes()
        if register.bank == bank and (bank == "v" or index < VCC.offset)
    ]
    if unit.convention is Convention.KERNEL:
        # The three workgroup ids and the three workitem ids.
        used.append(2 + (abi.user_sgprs(unit)["end"] if bank == "s" else 0))
    elif unit.convention is Convention.SHADER:
        used += (index for own, index in unit.argument_registers if own == bank)
        used.append(1 if bank == "v" and unit.stage == "ps" else 0)
    return max(used, default=-1) + 1


def sgpr_total(function: MFunction) -> int:
    subtarget = function.unit.subtarget
    return subtarget.fixed_sgpr_count or register_count(function, "s") + subtarget.special_sgprs


def kernarg_size(unit: Unit) -> int:
    if unit.uses_implicit_arguments:
        return abi.implicit_arguments_offset(unit) + IMPLICIT_ARGUMENTS_SIZE
    return align_up(abi.kernel_argument_offsets(unit)[-1], 4)


def _denormal_modes(unit: Unit) -> tuple[int, int]:
    return (0 if unit.mode.flush_f32 else 3), (0 if unit.mode.flush_f16_f64 else 3)


def registers(function: MFunction) -> Registers:
    unit, subtarget = function.unit, function.unit.subtarget
    (address, ordered_bit), (single, other) = _STAGES[unit.stage], _denormal_modes(unit)
    first = (register_count(function, "v") - 1) // subtarget.vgpr_granule
    first |= single << 16 | other << 18
    if subtarget.mode_bits:
        first |= unit.mode.dx10_clamp << 21 | unit.mode.ieee << 23
    if subtarget.special_sgprs:
        first |= (sgpr_total(function) - 1) // 8 << 6
    elif unit.stage == "cs":
        first |= 0b111 << 29  # workgroup processor mode, ordered accesses, forward progress
    elif ordered_bit:
        first |= 1 << ordered_bit
    lds_blocks = align_up(unit.lds_size, subtarget.lds_granule) // subtarget.lds_granule
    second = lds_blocks << {"cs": 15, "ps": 8}[unit.stage] if unit.stage in ("cs", "ps") else 0
    if unit.convention is Convention.KERNEL:
        second |= abi.user_sgprs(unit)["end"] << 1 | 0b111 << 7 | 2 << 11
    name = (
        "COMPUTE_PGM_RSRC{}"
        if unit.stage == "cs"
        else f"SPI_SHADER_PGM_RSRC{{}}_{unit.stage.upper()}"
    )
    found = {(address, name.format(1)): first, (address + 4, name.format(2)): second}
    if unit.stage == "ps":
        inputs = abi.pixel_inputs(unit)
        inputs = (inputs | abi.lacks_interpolation(inputs)) & 0xFFFF
        found[_PS_INPUT_ENA, "SPI_PS_INPUT_ENA"] = inputs
        found[_PS_INPUT_ADDR, "SPI_PS_INPUT_ADDR"] = inputs
    return found


def config_section(function: MFunction) -> list[str]:
    words = (
        word for (address, _), value in registers(function).items() for word in (address, value)
    )
    return ['\t.section\t.AMDGPU.config,"",@progbits', *(f"\t.long\t{word}" for word in words)]


def kernel_descriptor(function: MFunction, name: str) -> list[str]:
    unit, subtarget = function.unit, function.unit.subtarget
    inputs, (single, other) = abi.user_sgprs(unit), _denormal_modes(unit)
    vgprs = register_count(function, "v")
    fields = {
        "group_segment_fixed_size": unit.lds_size,
        "kernarg_size": kernarg_size(unit),
        "user_sgpr_count": inputs.pop("end"),
        **{f"user_sgpr_{input_name}": 1 for input_name in inputs},
        **{f"system_sgpr_workgroup_id_{dimension}": 1 for dimension in "xyz"},
        "system_vgpr_workitem_id": 2,
        "next_free_vgpr": vgprs,
        "next_free_sgpr": register_count(function, "s"),
        "float_denorm_mode_32": single,
        "float_denorm_mode_16_64": other,
    }
    if subtarget.mode_bits:
        fields |= {"dx10_clamp": int(unit.mode.dx10_clamp), "ieee_mode": int(unit.mode.ieee)}
    if subtarget.can_run_32_lanes:
        fields["wavefront_size32"] = int(subtarget.wave_size == 32)
    if subtarget.aligned_vgprs:
        fields["accum_offset"] = align_up(vgprs, 4)
    return [
        '\t.section\t.rodata,"a",@progbits',
        "\t.p2align\t6, 0x0",
        f"\t.amdhsa_kernel {name}",
        *(f"\t\t.amdhsa_{field} {value}" for field, value in fields.items()),
        "\t.end_amdhsa_kernel",
    ]
