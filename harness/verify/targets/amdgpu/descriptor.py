"""What the hardware is told about a kernel or a shader, in any of the four ways to say it.

The fields have the names of the `.amdhsa_` directives. What the assembly leaves unsaid, as it
does for a callable function, follows from the function's attributes.
"""

from __future__ import annotations

import re

from harness.ir.layout import align_up
from harness.ir.tokens import unquote
from harness.verify.model.arrays import ones
from harness.verify.model.ieee import DOUBLE, SINGLE
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.processors import Processor

Fields = dict[str, int]

# In their order, with the registers that each takes.
USER_SGPRS = {"private_segment_buffer": 4, "dispatch_ptr": 2, "queue_ptr": 2}
USER_SGPRS |= {"kernarg_segment_ptr": 2, "dispatch_id": 2, "flat_scratch_init": 2}
USER_SGPRS |= {"private_segment_size": 1}

_HSA_DEFAULTS = {"float_denorm_mode_32": 0, "float_denorm_mode_16_64": 3, "dx10_clamp": 1}
_HSA_DEFAULTS |= {"ieee_mode": 1, "system_sgpr_workgroup_id_x": 1, "group_segment_fixed_size": 0}
_HSA_DEFAULTS |= {"private_segment_fixed_size": 0}
# The registers, with the first bit and the length of each field.
_COMPUTE_RSRC1, _COMPUTE_RSRC2, _PS_INPUT_ADDR = 0xB848, 0xB84C, 0x286D0
_SHADER_RSRC1 = (0xB028, 0xB128, 0xB228, 0xB328, 0xB428, 0xB528)
_MODES = {"float_round_mode_32": (12, 2), "float_round_mode_16_64": (14, 2)}
_MODES |= {"float_denorm_mode_32": (16, 2), "float_denorm_mode_16_64": (18, 2)}
_MODES |= {"dx10_clamp": (21, 1), "ieee_mode": (23, 1)}
_INPUTS = {"system_sgpr_private_segment_wavefront_offset": (0, 1), "user_sgpr_count": (1, 5)}
_INPUTS |= {f"system_sgpr_workgroup_id_{axis}": (7 + n, 1) for n, axis in enumerate("xyz")}
_INPUTS |= {"system_sgpr_workgroup_info": (10, 1), "system_vgpr_workitem_id": (11, 2)}
_KERNEL_CODE = {f"enable_sgpr_{name}": f"user_sgpr_{name}" for name in USER_SGPRS}
_KERNEL_CODE |= {"workgroup_group_segment_byte_size": "group_segment_fixed_size"}
_KERNEL_CODE |= {"workitem_private_segment_byte_size": "private_segment_fixed_size"}
_KERNEL_CODE |= {"is_dynamic_callstack": "uses_dynamic_stack"}


def describe(listing: Listing, environment: GpuEnvironment, processor: Processor) -> Fields:
    name = unquote(environment.function.name)
    if name in listing.kernels and environment.is_kernel:
        stated = re.findall(r"\.amdhsa_(\w+) (.*)", listing.kernels[name])
        return _HSA_DEFAULTS | {field: listing.evaluate(value) for field, value in stated}
    fields = _from_attributes(environment, processor)
    if not environment.is_callable:
        for register, word in _registers(listing, environment, name).items():
            fields |= _decoded(register, word, processor)
        for field, value in re.findall(r"^\s*(\w+) = (.*)", listing.bodies[name], re.MULTILINE):
            if field in _KERNEL_CODE:
                fields[_KERNEL_CODE[field]] = listing.evaluate(value)
    return fields


def _registers(listing: Listing, environment: GpuEnvironment, name: str) -> dict[int, int]:
    words = list(map(listing.evaluate, re.findall(r"\.long\s+(.*)", listing.configs[name])))
    found = dict(zip(words[::2], words[1::2]))
    # PAL has one set of registers for a whole file, so it is only right for a file with one entry.
    if environment.module.has_one_entry:
        found |= {4 * int(register, 0): int(word, 0) for register, word in listing.pal_registers}
    return found


def _decoded(register: int, word: int, processor: Processor) -> Fields:
    def fields(places: dict[str, tuple[int, int]]) -> Fields:
        return {name: word >> at & ones(length) for name, (at, length) in places.items()}

    budget = {"next_free_vgpr": ((word & 63) + 1) * vgpr_granule(processor)}
    budget |= {"next_free_sgpr": ((word >> 6 & 15) + 1) * 8}
    if register == _COMPUTE_RSRC1:
        return budget | fields(_MODES)
    if register in _SHADER_RSRC1:
        return budget  # the driver adds the modes
    if register == _COMPUTE_RSRC2:
        return fields(_INPUTS) | {"lds_blocks": word >> 15 & 511}
    return {"ps_inputs": word} if register == _PS_INPUT_ADDR else {}


def vgpr_granule(processor: Processor) -> int:
    return 8 if processor.lanes == 32 or processor.aligns_vgprs else 4


def lds_size(fields: Fields, processor: Processor) -> int | None:
    if "group_segment_fixed_size" in fields:
        return fields["group_segment_fixed_size"]
    block = 256 if processor.generation == 6 else 1280 if processor.family == "gfx950" else 512
    return fields["lds_blocks"] * block if fields.get("lds_blocks") else None


def register_budgets(fields: Fields, processor: Processor) -> dict[str, int]:
    """From gfx10 on, a wave has all the scalar registers."""
    found = {"v": align_up(fields.get("next_free_vgpr", 256), vgpr_granule(processor))}
    if split := fields.get("accum_offset"):  # the two kinds share one file
        found = {"v": min(split, found["v"]), "a": found["v"] - split}
    if processor.generation < 10 and "next_free_sgpr" in fields:
        found["s"] = align_up(max(fields["next_free_sgpr"], 1), 8)
    return found


def _from_attributes(environment: GpuEnvironment, processor: Processor) -> Fields:
    def wants(name: str) -> bool:
        return f"amdgpu-no-{name}" not in environment.function.attributes

    fields: Fields = {
        "ieee_mode": environment.mode_bit("ieee", default=not environment.is_shader),
        "dx10_clamp": environment.mode_bit("dx10-clamp", default=True),
    }
    for name, format_ in (("32", SINGLE), ("16_64", DOUBLE)):
        results, operands = (
            mode != "preserve-sign" for mode in environment.denormals(format_.width)
        )
        fields[f"float_denorm_mode_{name}"] = 2 * results + operands
    if environment.is_kernel:
        has_runtime = processor.os in ("amdhsa", "mesa3d")
        has_arguments = bool(environment.function.arguments) or wants("implicitarg-ptr")
        inputs = {
            "private_segment_buffer": has_runtime and not processor.has_flat_stack,
            "dispatch_ptr": wants("dispatch-ptr"),
            "queue_ptr": wants("queue-ptr"),
            "kernarg_segment_ptr": has_arguments,
            "dispatch_id": wants("dispatch-id"),
            "flat_scratch_init": processor.has_flat_stack and not processor.sets_up_scratch,
        }
        fields |= {f"user_sgpr_{name}": is_on for name, is_on in inputs.items()}
        fields |= {
            f"system_sgpr_workgroup_id_{a}": a == "x" or wants(f"workgroup-id-{a}") for a in "xyz"
        }
        fields["system_vgpr_workitem_id"] = 2
        if processor.name in ("gfx1100", "gfx1102") and processor.lanes == 32:  # they need sixteen
            fields["user_sgpr_count"] = 15 - wants("workgroup-id-y") - wants("workgroup-id-z")
    return fields
