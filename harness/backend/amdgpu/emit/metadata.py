"""What a loader reads: the target, the version of the code object, and the note of HSA or PAL."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from harness.backend.amdgpu.emit import descriptors
from harness.backend.amdgpu.machine.mir import MFunction
from harness.backend.amdgpu.target import abi
from harness.backend.amdgpu.target.linkage import plain_name
from harness.backend.amdgpu.target.unit import Convention, Unit
from harness.backend.target import Target
from harness.errors import Error
from harness.ir.layout import AMDGPU
from harness.ir.symbols import Symbols
from harness.ir.types import PointerType, Type

_SPACES = {0: "generic", 1: "global", 2: "region", 3: "local", 4: "constant", 5: "private"}
# The implicit arguments that the runtime fills in, with their offsets and sizes.
_HIDDEN = {
    f"{name}_{axis}": (start + n * size, size)
    for name, start, size in (
        ("block_count", 0, 4),
        ("group_size", 12, 2),
        ("remainder", 18, 2),
        ("global_offset", 40, 8),
    )
    for n, axis in enumerate("xyz")
}
_HIDDEN |= {"grid_dims": (64, 2), "hostcall_buffer": (80, 8), "multigrid_sync_arg": (88, 8)}
_HIDDEN |= {"heap_v1": (96, 8), "default_queue": (104, 8), "completion_action": (112, 8)}
_HIDDEN |= {"dynamic_lds_size": (120, 4), "queue_ptr": (200, 8)}
_HIDDEN_BEFORE_5 = {f"global_offset_{axis}": (8 * n, 8) for n, axis in enumerate("xyz")}
# The register and the bit that tell PAL that a stage runs waves of 32 lanes.
_STAGES_ENABLED = 0x28B54, "VGT_SHADER_STAGES_EN"
_WAVE32 = {
    "cs": ((0xB800, "COMPUTE_DISPATCH_INITIATOR"), 15),
    "ps": ((0x286D8, "SPI_PS_IN_CONTROL"), 15),
}
_WAVE32 |= {"hs": (_STAGES_ENABLED, 21), "gs": (_STAGES_ENABLED, 22), "vs": (_STAGES_ENABLED, 23)}


def heading(module: Symbols, target: Target) -> list[str]:
    if target.os not in ("amdhsa", "amdpal"):
        return []
    lines = [f'\t.amdgcn_target "{_target_id(target)}"']
    if target.os == "amdhsa":
        lines.append(f"\t.amdhsa_code_object_version {_version(module, target)}")
    return lines


def note(functions: list[MFunction], module: Symbols, target: Target) -> list[str]:
    entries = [each for each in functions if each.unit.convention is not Convention.CALLABLE]
    if target.os == "amdhsa":
        version = _version(module, target)
        document = {
            "amdhsa.kernels": [_kernel(each, version) for each in entries],
            "amdhsa.target": _target_id(target),
            "amdhsa.version": [1, 1 if version == 4 else 2],
        }
        return _directive("amdgpu_metadata", document)
    if target.os == "amdpal":
        return _directive("amdgpu_pal_metadata", {"amdpal.pipelines": [_pipeline(entries)]})
    return []


def _version(module: Symbols, target: Target) -> int:
    version = target.code_object_version or module.flag("amdhsa_code_object_version") // 100 or 6
    if version not in (4, 5, 6):
        raise Error(f"code object version {version} is not supported; 4, 5 and 6 are")
    return version


def _target_id(target: Target) -> str:
    triple = "-".join([*target.triple.split("-"), ""][:4])
    switches = {feature[1:]: feature[0] for feature in target.features}
    subtarget = target.subtarget(target.cpu, [])
    has = {"sramecc": subtarget.sram_ecc, "xnack": subtarget.xnack}
    modes = "".join(f":{name}{switches[name]}" for name in has if has[name] and name in switches)
    return f"{triple}-{'gfx600' if subtarget.name == 'generic' else subtarget.name}{modes}"


def _kernel(function: MFunction, version: int) -> dict[str, Any]:
    unit, name = function.unit, plain_name(function.unit.function.name)
    alignments = (AMDGPU.alignment(argument.type) for argument in unit.function.arguments)
    return {
        ".args": list(_arguments(unit, version)),
        ".group_segment_fixed_size": unit.lds_size,
        ".kernarg_segment_align": max([8 if unit.uses_implicit_arguments else 4, *alignments]),
        ".kernarg_segment_size": descriptors.kernarg_size(unit),
        ".max_flat_workgroup_size": unit.group_size,
        ".name": name,
        ".private_segment_fixed_size": 0,
        **({".reqd_workgroup_size": unit.required_size} if unit.required_size else {}),
        ".sgpr_count": descriptors.sgpr_total(function),
        ".symbol": f"{name}.kd",
        ".vgpr_count": descriptors.register_count(function, "v"),
        ".wavefront_size": unit.subtarget.wave_size,
    }


def _arguments(unit: Unit, version: int) -> Iterator[dict[str, Any]]:
    for argument, offset in zip(unit.function.arguments, abi.kernel_argument_offsets(unit)):
        fields = {".offset": offset, ".size": AMDGPU.allocation_size(argument.type)}
        yield fields | _kind(argument.type)
    if not unit.uses_implicit_arguments:
        return
    hidden = _HIDDEN if version > 4 else _HIDDEN_BEFORE_5
    for name, (offset, size) in hidden.items():
        offset += abi.implicit_arguments_offset(unit)
        yield {".offset": offset, ".size": size, ".value_kind": f"hidden_{name}"}


def _kind(type_: Type) -> dict[str, Any]:
    if not isinstance(type_, PointerType):
        return {".value_kind": "by_value"}
    space = _SPACES.get(type_.address_space)
    named = {".address_space": space} if space else {}
    if space == "local":
        return named | {".value_kind": "dynamic_shared_pointer", ".pointee_align": 16}
    return named | {".value_kind": "global_buffer"}


def _pipeline(entries: list[MFunction]) -> dict[str, Any]:
    """PAL expects one entry for each stage. Of several, the last counts."""
    stages, registers = {}, descriptors.Registers()
    for function in entries:
        unit = function.unit
        stages[f".{unit.stage}"] = {
            ".entry_point_symbol": plain_name(unit.function.name),
            ".lds_size": unit.lds_size,
            ".scratch_memory_size": 0,
            ".sgpr_count": descriptors.sgpr_total(function),
            ".vgpr_count": descriptors.register_count(function, "v"),
        }
        registers |= descriptors.registers(function)
        if unit.subtarget.wave_size == 32 and unit.stage in _WAVE32:
            register, bit = _WAVE32[unit.stage]
            registers[register] = registers.get(register, 0) | 1 << bit
    named = {f"'{at // 4:#x} ({name})'": word for (at, name), word in sorted(registers.items())}
    return {".hardware_stages": stages, ".registers": named}


def _directive(name: str, document: dict[str, Any]) -> list[str]:
    return [f"\t.{name}", "---", *_yaml(document), "...", f"\t.end_{name}"]


def _yaml(node: dict[str, Any] | list[Any]) -> Iterator[str]:
    """Block style, with JSON for the leaves."""
    items = (
        ((f"{k}:", v) for k, v in node.items())
        if isinstance(node, dict)
        else (("-", v) for v in node)
    )
    for lead, value in items:
        if not (value and isinstance(value, dict | list)):
            yield f"{lead} {json.dumps(value, ensure_ascii=False)}"
            continue
        first, *rest = _yaml(value)
        yield from [f"- {first}"] if lead == "-" else [lead, f"  {first}"]
        yield from (f"  {line}" for line in rest)
