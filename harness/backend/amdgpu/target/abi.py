"""LLVM 22's calling conventions: which registers hold what on entry and on return."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cache
from itertools import chain

from harness.backend.amdgpu.target.unit import Convention, Unit, Unsupported
from harness.ir.layout import AMDGPU, FAT_POINTER_SPACE, align_up
from harness.ir.types import holds_pointer

RETURN_ADDRESS = 30
WORKITEM_IDS_VGPR = 31  # of a callable function, ten bits for each dimension
WORKGROUP_IDS_SGPR = 12  # of a callable function
CALLABLE_INPUTS = {"dispatch_ptr": 4, "queue_ptr": 6, "implicitarg_ptr": 8, "dispatch_id": 10}
_PIXEL_INPUTS = 16
_PADDED_USER_SGPRS = 13  # gfx1100 must initialise sixteen SGPRs, three of them workgroup ids


def argument_registers(unit: Unit) -> tuple[Iterator[int], Iterator[int]]:
    """The SGPRs for `inreg` arguments, and the VGPRs for the others."""
    if unit.convention is Convention.SHADER:
        is_forced = unit.stage == "ps" and lacks_interpolation(pixel_inputs(unit))
        return iter(range(_stack_sgprs(unit), 44)), iter(range(2 if is_forced else 0, 136))
    free_below_inputs = range(4 if unit.subtarget.flat_stack else 0)
    return chain(free_below_inputs, range(16, 30)), iter(range(WORKITEM_IDS_VGPR))


def _stack_sgprs(unit: Unit) -> int:
    """Those ahead of a shader's arguments, which tell it where its stack is."""
    needs_base = unit.subtarget.flat_stack and not unit.subtarget.architected_scratch
    return (2 if unit.os == "mesa3d" else 0) + (2 if needs_base and unit.os != "amdpal" else 0)


def result_registers(unit: Unit) -> tuple[Iterator[int], Iterator[int]]:
    """The SGPRs for a shader's integer results, and the VGPRs for all others."""
    return iter(range(44)), iter(range(136 if unit.convention is Convention.SHADER else 32))


def pixel_inputs(unit: Unit) -> int:
    """A bit for each per-lane argument of a pixel shader that gets registers."""
    initial = unit.attributes.get("InitialPSInputAddr", "0")
    if not initial.isdecimal():
        raise Unsupported(f"InitialPSInputAddr '{initial}'")
    per_lane = [
        argument for argument in unit.function.arguments if "inreg" not in argument.attributes
    ]
    used = (n for n, argument in enumerate(per_lane) if argument.users or n >= _PIXEL_INPUTS)
    return int(initial) | sum(1 << n for n in used)


def lacks_interpolation(inputs: int) -> bool:
    """The hardware needs an interpolation mode, so then the first is forced into v[0:1]."""
    return not inputs & 0x7F or bool(not inputs & 0xF and inputs & 1 << 11)


def user_sgprs(unit: Unit) -> dict[str, int]:
    """The first register of each value that the dispatcher gives a kernel, then their "end"."""
    hsa, subtarget = unit.os == "amdhsa", unit.subtarget
    own_scratch = hsa and not subtarget.architected_scratch
    inputs = [
        ("private_segment_buffer", 4, hsa and not subtarget.flat_stack),
        ("dispatch_ptr", 2, "amdgpu-no-dispatch-ptr" not in unit.attributes),
        ("queue_ptr", 2, "amdgpu-no-queue-ptr" not in unit.attributes),
        ("kernarg_segment_ptr", 2, True),
        ("dispatch_id", 2, "amdgpu-no-dispatch-id" not in unit.attributes),
        (
            "flat_scratch_init",
            2,
            own_scratch and subtarget.flat and "amdgpu-no-flat-scratch-init" not in unit.attributes,
        ),
    ]
    registers, end = {}, 0
    for name, size, enabled in inputs:
        if enabled:
            registers[name], end = end, end + size
    is_padded = subtarget.padded_user_sgprs and subtarget.wave_size == 32
    return registers | {"end": _PADDED_USER_SGPRS if is_padded else end}


def kernel_argument_offsets(unit: Unit) -> list[int]:
    """Where each argument starts in the kernarg segment, then where the last one ends."""
    offsets, end = [], 0
    for argument in unit.function.arguments:
        if holds_pointer(argument.type, FAT_POINTER_SPACE):
            raise Unsupported("a fat pointer among a kernel's arguments")
        offsets.append(align_up(end, AMDGPU.alignment(argument.type)))
        end = offsets[-1] + AMDGPU.allocation_size(argument.type)
    # Without an operating system, nine words of grid sizes come first.
    start = 0 if unit.os in ("amdhsa", "amdpal") else 36
    return [start + offset for offset in (*offsets, end)]


def implicit_arguments_offset(unit: Unit) -> int:
    return align_up(kernel_argument_offsets(unit)[-1], 8 if unit.os == "amdhsa" else 4)


def _vgpr_budget(unit: Unit) -> int:
    """All the waves of a workgroup must fit into the four SIMDs that they run on."""
    subtarget, lanes = unit.subtarget, unit.subtarget.wave_size
    waves = align_up(unit.group_size, 4 * lanes) // (4 * lanes)
    granule = subtarget.vgpr_file // lanes // 64
    return min(subtarget.vgpr_file // lanes // waves // granule * granule, 256)


def allocatable(unit: Unit, bank: str) -> Collection[int]:
    """The registers that the function may overwrite, in order. We never save a callee-saved one."""
    count = _vgpr_budget(unit) if bank == "v" else unit.subtarget.scalar_registers
    if unit.convention is not Convention.CALLABLE:
        return range(count)
    return _caller_saved(bank, 0 if unit.subtarget.flat_stack else 4, count)


@cache
def _caller_saved(bank: str, first_sgpr: int, count: int) -> Collection[int]:
    """Above the argument registers, runs of eight belong to caller and callee in turn."""
    if bank == "v":
        return dict.fromkeys(n for n in range(count) if n < 40 or n // 8 % 2 == 0)
    sgprs = range(first_sgpr, count)
    return dict.fromkeys(n for n in sgprs if n < RETURN_ADDRESS or (40 <= n < 96 and n // 8 % 2))
