"""Memory accesses and exports in LLVM's assembly syntax."""

from __future__ import annotations

from itertools import product

from harness.backend.amdgpu.machine.details import Access, Export, Image
from harness.backend.amdgpu.machine.mir import MInst
from harness.backend.amdgpu.machine.opcodes import Family
from harness.backend.amdgpu.target.subtarget import Policy, Subtarget

_GLC = {"glc": 1, "slc": 2}
# The bits that each policy has, and those that make a load and a store miss every cache that could
# hide another agent's accesses.
_POLICIES = {
    Policy.GLC: (_GLC, 1, 0),
    Policy.GLC_SCC: (_GLC | {"scc": 16}, 1, 0),
    Policy.GLC_DLC: (_GLC | {"dlc": 4}, 5, 0),
    Policy.GLC_DLC_ON_STORES: (_GLC | {"dlc": 4}, 5, 4),
    Policy.SCOPE_BITS: ({"sc0": 1, "nt": 2, "sc1": 16}, 17, 17),
    Policy.HINT_AND_SCOPE: ({}, 24, 24),
}
_HINTS = {
    "LOAD": ("", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", ""),
    "STORE": ("", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"),
}
_SCOPES = ("", "SE", "DEV", "SYS")
_DIMENSIONS = {"1darray": "1D_ARRAY", "2darray": "2D_ARRAY", "2dmsaa": "2D_MSAA"}
_DIMENSIONS |= {"2darraymsaa": "2D_MSAA_ARRAY"}
_LAYOUTS = """INVALID 8 16 8_8 32 16_16 10_11_11 11_11_10 10_10_10_2 2_10_10_10 8_8_8_8 32_32
    16_16_16_16 32_32_32 32_32_32_32 RESERVED_15""".split()
_NUMBERS = ("UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "", "FLOAT")
EXPORT_TARGETS = {8: "mrtz", 9: "null", 20: "prim", 21: "dual_src_blend0", 22: "dual_src_blend1"}
for _name, _first, _count in (("mrt", 0, 8), ("pos", 12, 5), ("param", 32, 32)):
    EXPORT_TARGETS |= {_first + n: f"{_name}{n}" for n in range(_count)}


def access_text(
    name: str, inst: MInst, results: list[str], address: list[str], subtarget: Subtarget
) -> str:
    access = inst.access
    data = [address.pop()] if inst.opcode.is_store else []
    offset = [f"offset:{access.offset}"] if access.offset else []
    policy = _policy(access, bool(results), subtarget)
    if inst.family is Family.SMEM:
        policy = ["glc" if bit == "sc0" else bit for bit in policy]
        operands, words = [*results, *address], policy
        if len(address) == 1:
            operands.append(hex(access.offset // (4 if subtarget.scalar_offset_in_dwords else 1)))
        elif subtarget.scalar_offset_sum:
            words = [f"offset:{access.offset:#x}", *policy]
    elif inst.family is Family.LDS:
        operands, words = [*results, *address, *data], offset
    elif access.image:
        count = inst.opcode.banks.index("s")
        coordinates = address[0] if count == 1 else f"[{', '.join(address[:count])}]"
        operands = [*results, *data, coordinates, *address[count:]]
        words = _image_words(access, access.image, policy, subtarget)
    elif inst.family is Family.BUFFER:
        operands = [*results, *data, *["off", *address][-3:]]
        forms = {"idxen": access.has_index, "offen": access.has_offset_register}
        forms["addr64"] = len(address) == 3 and not any(forms.values())
        words = [*_format(access, subtarget), *_those(forms), *offset, *policy]
        words += _those({"tfe": access.tfe})
    else:
        scalar_base = (address[1:] or ["off"]) if inst.family is Family.GLOBAL else []
        operands, words = [*results, address[0], *data, *scalar_base], offset + policy
    return " ".join([name, ", ".join(operands), *words])


def export_text(name: str, export: Export, sources: list[str], subtarget: Subtarget) -> str:
    channels = (source if export.enabled >> n & 1 else "off" for n, source in enumerate(sources))
    flags = {"done": export.is_last, "compr": export.is_packed}
    flags["vm"] = export.has_valid_mask and subtarget.generation < 11
    return " ".join([name, EXPORT_TARGETS[export.target], ", ".join(channels), *_those(flags)])


def _those(flags: dict[str, bool]) -> list[str]:
    return [name for name, is_set in flags.items() if is_set]


def _policy(access: Access, is_load: bool, subtarget: Subtarget) -> list[str]:
    names, for_loads, for_stores = _POLICIES[subtarget.policy]
    bits = access.policy | ((for_loads if is_load else for_stores) if access.is_volatile else 0)
    if subtarget.policy is not Policy.HINT_AND_SCOPE:
        return [name for name, bit in names.items() if bits & bit]
    kind, scope = "LOAD" if is_load else "STORE", _SCOPES[bits >> 3 & 3]
    hint = "BYPASS" if bits & 31 == 0b11011 else _HINTS[kind][bits & 7]
    return _those({f"th:TH_{kind}_{hint}": bool(hint), f"scope:SCOPE_{scope}": bool(scope)})


def _image_words(
    access: Access, image: Image, policy: list[str], subtarget: Subtarget
) -> list[str]:
    words = [f"dmask:{image.dmask:#x}"] if image.dmask else []
    if subtarget.names_dimension:
        dimension = _DIMENSIONS.get(image.dimension, image.dimension.upper())
        words.append(f"dim:SQ_RSRC_IMG_{dimension}")
    is_layered = "array" in image.dimension or image.dimension == "cube"
    flags = {"a16": image.a16, "tfe": access.tfe, "lwe": image.lwe}
    flags |= {"da": is_layered and not subtarget.names_dimension, "d16": access.d16}
    return [*words, *_those({"unorm": image.unorm}), *policy, *_those(flags)]


def _format(access: Access, subtarget: Subtarget) -> list[str]:
    code = access.format.code if access.format else None
    if code is None or code == 1:
        return []
    if subtarget.generation >= 10:
        names = ["INVALID", *_unified_formats(subtarget.generation)]
        return [f"format:[BUF_FMT_{names[code]}]" if code < len(names) else f"format:{code}"]
    layout, number = code & 15, code >> 4
    reserved = "SNORM_OGL" if subtarget.generation < 8 else "RESERVED_6"
    fields = {f"BUF_DATA_FORMAT_{_LAYOUTS[layout]}": layout != 1}
    fields[f"BUF_NUM_FORMAT_{_NUMBERS[number] or reserved}"] = number != 0
    return [f"format:[{','.join(_those(fields))}]"]


def _unified_formats(generation: int) -> list[str]:
    """gfx10 numbers the pairs that make sense, and gfx11 drops the rarer ones."""
    names = []
    for layout, number in product(_LAYOUTS[1:-1], filter(None, _NUMBERS)):
        widths = set(layout.split("_"))
        if number == "FLOAT":
            exists = not widths.isdisjoint({"11", "16", "32"})
        else:
            is_rare = "11" in widths or (layout == "10_10_10_2" and number.endswith("SCALED"))
            exists = ("32" not in widths or number.endswith("INT")) and not (
                is_rare and generation > 10
            )
        if exists:
            names.append(f"{layout}_{number}")
    return names
