"""The forms of the vector ALU's instructions."""

from __future__ import annotations

import re

from harness.verify.targets.amdgpu.forms.slots import FLAG, Form, Matching, Numbers, Slot, Values
from harness.verify.targets.amdgpu.operations import OPERATIONS
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import EXEC, M0, Instruction

_VGPR, _SCALAR, _SGPR = Slot("v"), Slot("sc"), Slot("s", not_special=(M0,))
_LANE = Slot("sc")
_FIXED: dict[str, list[Slot | Values]] = {
    "nop": [],
    "readfirstlane_b32": [_SGPR, _VGPR],
    "readlane_b32": [_SGPR, _VGPR, _LANE],
    "writelane_b32": [_VGPR, _SCALAR, _LANE],
    "swap_b32|movrels_b32|permlane64_b32": [_VGPR, _VGPR],
    "accvgpr_read_b32": [_VGPR, Slot("a")],
    "accvgpr_mov_b32": [Slot("a"), Slot("a")],
    "interp_p[12]_f32": [_VGPR, _VGPR, Matching(r"attr([1-5]?\d|6[0-3])\.[xyzw]")],
}
# The result and the sources of those that `OPERATIONS` does not have. `*` is the name's own type.
_SIGNATURES = {
    r"mbcnt_\w+": "u32 u32 u32",
    r"movreld_b32": "u32 u32",
    r"dot\dc_\w+": "u32 u32 u32",
    r"dot\d_\w+": "u32 u32 u32 u32",
    r"pk_(mov_b|add_f|mul_f)32": "u64 u64 u64",
    r"pk_fma_f32": "u64 u64 u64 u64",
    r"(mad|fma)_mix\w+": "f32 f32 f32 f32",
    r"div_scale_\w+": "* mask * * *",
    r"div_(fmas|fixup)_\w+": "* * * *",
    r"mad(_co)?_[iu]64_[iu]32": "u64 mask u32 u32 u64",
}
_PACKED = re.compile(r"v_(pk_|dot\d_|\w+_mix)")
_WITH_CONSTANT = re.compile(r"v_(fma|mad)(ak|mk)_")
_SATURATES = re.compile(
    r"v_(pk_)?((add|sub|mad)(rev)?(_nc|_co|_legacy)?_[iu](16|32)|dot\d_|\w+_mix)"
)
_SELECTS_HALVES = re.compile(
    r"v_((mad|fma|div_fixup|min3|max3|med3|add|sub)(_nc)?_[fiu]16|mad_.32_.16|pack_b32|cvt_pk_?norm_.16_f16|alignb)"
)
_PART = ("BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD")
_DUAL = re.compile(
    r"v_((fmac|fmaak|fmamk|mul|add|sub|subrev|mul_dx9_zero|(max|min)(_num)?)_f32|(mov|cndmask)_b32)"
)
_ONLY_SECOND = ("v_add_nc_u32", "v_lshlrev_b32", "v_and_b32")


def form(inst: Instruction, processor: Processor, encoding: str) -> Form | None:
    """The `encoding` is the one that it has, even if its name does not say."""
    name = inst.name.removeprefix("v_")
    for pattern, slots in _FIXED.items():
        if re.fullmatch(pattern, name):
            is_plain = inst.encoding in ("", "e32") and _fits_the_bus(inst, processor)
            return Form(slots) if is_plain else None
    if name == "accvgpr_write_b32":
        return Form([Slot("a"), Slot("vsc" if processor.aligns_vgprs else "vc")])
    if name.startswith("permlane"):
        return Form([_VGPR, _VGPR, _SCALAR, _SCALAR], {"op_sel": _flags(2)})
    if not (kinds := _signature(inst, processor, encoding)):
        return None
    results = 0 if name.startswith("cmpx") and processor.generation >= 10 else inst.result_count
    if encoding.endswith("dpp") and not _dpp(inst, processor):
        return None
    if processor.generation >= 11 and not _has_fitting_halves(inst, processor, encoding, kinds):
        return None
    slots = [
        _result(inst, processor, encoding, kind)
        if number < results
        else _source(inst, processor, encoding, kind, number - results)
        for number, kind in enumerate(kinds)
    ]
    return Form(slots, _modifiers(inst, processor, encoding, kinds[:results], kinds[results:]))


def _fits_the_bus(inst: Instruction, processor: Processor) -> bool:
    """The number of a lane is never a literal, and m0 is free."""
    sources = inst.operands[1:]
    scalars = {each.index for each in sources if each.bank == "s" and each.index != M0}
    is_old = processor.generation < 10
    has_literal = any(each.is_literal for each in sources[0 if is_old else 1 :])
    return not (has_literal or (is_old and len(scalars) > 1))


def _has_fitting_halves(
    inst: Instruction, processor: Processor, encoding: str, kinds: list[str]
) -> bool:
    """It names the halves of all its 16-bit registers or of none; a short one in 7 bits."""
    narrow = [
        each for each, kind in zip(inst.operands, kinds) if each.bank == "v" and _bits(kind) == 16
    ]
    is_too_high = not encoding.startswith("e64") and any(each.index > 127 for each in narrow)
    may_name = {inst.name == "v_mov_b16", _names_halves(processor)}
    named = {bool(each.half) for each in narrow}
    if "op_sel" in inst.modifiers and not _PACKED.match(inst.name):
        result, *sources = inst.operands
        selects = zip([*sources, result], inst.flags("op_sel"))
        if any(each.half and (each.half == "h") != is_high for each, is_high in selects):
            return False
    return len(named) < 2 and named <= may_name and not is_too_high


def _signature(inst: Instruction, processor: Processor, encoding: str) -> list[str]:
    name = inst.name.replace("v_cmpx", "v_cmp")
    takes_carry = bool(re.match(r"v_(addc|subb|\w+_ci_)", name))
    is_old_sum = processor.generation < 9 and re.fullmatch(r"v_(add|sub|subrev)_[iu]32", name)
    if takes_carry or is_old_sum or re.fullmatch(r"v_(add|sub|subrev)_co_u32", name):
        return ["u32", "mask", "u32", "u32", *["mask"] * takes_carry]
    for pattern, signature in _SIGNATURES.items():
        if re.fullmatch(f"v_{pattern}", name):
            return signature.replace("*", name[-3:]).split()
    is_packed = name not in OPERATIONS and name.startswith("v_pk_")
    if not (operation := OPERATIONS.get(name.replace("_pk", "") if is_packed else name)):
        return []
    kinds = [operation.result, *operation.sources[: -1 if operation.accumulates else None]]
    if encoding == "dual" and kinds[-1] == "mask":
        return kinds[:-1]
    if "cmpx" in inst.name and processor.generation >= 10:
        return kinds[1:]
    return [f"{kind[0]}32" for kind in kinds] if is_packed else kinds


def _bits(kind: str) -> int:
    return {"16": 16, "64": 64}.get(kind[1:], 32)


def _mask(processor: Processor, is_free: bool, is_result: bool) -> Slot | Values:
    if not is_free:
        return ("vcc" if processor.lanes == 64 else "vcc_lo",)
    return Slot("s", processor.lanes, not_special=(M0,) if is_result else (M0, EXEC, EXEC + 1))


def _result(inst: Instruction, processor: Processor, encoding: str, kind: str) -> Slot | Values:
    if kind == "mask":
        is_compare = (
            inst.name.startswith("v_cmp") and encoding == "sdwa" and processor.generation > 8
        )
        return _mask(processor, is_compare or encoding.startswith("e64"), is_result=True)
    if inst.name.startswith("v_s_"):
        return Slot("s", not_special=(EXEC, EXEC + 1))
    return Slot("v", _bits(kind), has_halves=_bits(kind) == 16 and processor.generation >= 11)


def _source(
    inst: Instruction, processor: Processor, encoding: str, kind: str, number: int
) -> Slot | Values:
    if kind == "mask":
        return _mask(processor, encoding.startswith("e64"), is_result=False)
    if _WITH_CONSTANT.match(inst.name) and number == (2 if "ak_" in inst.name else 1):
        return Slot("c", _bits(kind))
    if "_mix" in inst.name:
        return Slot("vsc", 16 if inst.flags("op_sel_hi")[number] else 32, "neg")
    reads_half = _bits(kind) == 16 or (number == 2 and "alignb" in inst.name)
    reads_half |= number == 1 and inst.name.endswith("class_f16")
    return Slot(
        _source_kinds(inst, processor, encoding, kind, number),
        _bits(kind),
        _source_modifier(inst, encoding, kind),
        has_halves=reads_half and _names_halves(processor),
    )


def _names_halves(processor: Processor) -> bool:
    return processor.generation == 11 or processor.features.get("real-true16", False)


def _source_kinds(
    inst: Instruction, processor: Processor, encoding: str, kind: str, number: int
) -> str:
    if inst.name.startswith("v_s_"):
        return "sc"
    if encoding in ("e32", "dual"):
        return "v" if number else "vsc"
    if encoding == "e64_dpp":
        return "vsc" if number and processor.family != "gfx1100" else "v"
    if encoding == "dpp" or (encoding == "sdwa" and processor.generation == 8):
        return "v"
    return "vs" if _bits(kind) == 16 and processor.generation < 8 else "vsc"


def _source_modifier(inst: Instruction, encoding: str, kind: str) -> str:
    if encoding in ("e32", "dual") or "dpp8" in inst.modifiers or _PACKED.match(inst.name):
        return ""
    if inst.name.startswith("v_div_scale") and any(each.abs for each in inst.operands):
        return ""
    if kind[0] == "f" or (kind[0] == "b" and "mov" not in inst.name):
        return "neg"
    return "sext" if encoding == "sdwa" else ""


def _flags(*counts: int) -> Values:
    return Matching("|".join(rf"\[[01](,[01]){{{count - 1}}}\]" for count in counts))


def _modifiers(
    inst: Instruction, processor: Processor, encoding: str, results: list[str], sources: list[str]
) -> dict[str, Values]:
    found: dict[str, Values] = {}
    generation, name, is_long = processor.generation, inst.name, encoding.startswith("e64")
    is_float = bool(results) and results[0][0] == "f"
    is_packed = bool(_PACKED.match(name))
    if is_packed:
        has_selects = not re.match(r"v_dot[48]", name)
        has_signs = "_mix" not in name and "_f" in name
        names = ["op_sel", "op_sel_hi"] * has_selects + ["neg_lo", "neg_hi"] * has_signs
        found |= dict.fromkeys(names, _flags(len(sources)))
    elif is_long and _has_op_sel(inst, generation):
        found["op_sel"] = _flags(len([each for each in (*results, *sources) if each != "mask"]))
    if is_long or encoding == "sdwa":
        if (
            (is_float and "mov" not in name)
            or (_SATURATES.match(name) and generation >= 8)
            or (name.startswith("v_pk_") and "_f" in name)
        ):
            found["clamp"] = FLAG
        if is_float and not is_packed and (is_long or generation > 8):
            found |= {"mul": ("2", "4"), "div": ("2",)}
    if encoding == "sdwa":
        if results and results[0] != "mask":
            found |= {
                "dst_sel": _PART,
                "dst_unused": ("UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"),
            }
        found |= {f"src{n}_sel": _PART for n, kind in enumerate(sources[:2]) if kind != "mask"}
    return found | (_dpp(inst, processor) if encoding.endswith("dpp") else {})


def _has_op_sel(inst: Instruction, generation: int) -> bool:
    if generation >= 11:
        return any(each.half for each in inst.operands)
    return (
        generation >= 9
        and bool(_SELECTS_HALVES.match(inst.name))
        and not re.match(r"v_(add|sub)_[fu]16", inst.name)
    )


def _dpp(inst: Instruction, processor: Processor) -> dict[str, Values]:
    """It has just one of the controls."""
    controls: dict[str, Values] = {"quad_perm": Matching(r"\[[0-3](,[0-3]){3}\]")}
    controls |= dict.fromkeys(("row_shl", "row_shr", "row_ror"), Numbers(1, 16))
    controls |= dict.fromkeys(("row_mirror", "row_half_mirror"), FLAG)
    if processor.generation < 10:
        controls |= dict.fromkeys(("wave_shl", "wave_shr", "wave_rol", "wave_ror"), ("1",))
        controls["row_bcast"] = ("15", "31")
    else:
        controls |= dict.fromkeys(("row_share", "row_xmask"), Numbers(16))
    if processor.aligns_vgprs:
        is_wide = any(each.count > 1 and each.bank == "v" for each in inst.operands)
        controls = ({} if is_wide else controls) | {"row_newbcast": Numbers(16)}
    fetches: dict[str, Values] = {"fi": ("0", "1")} if processor.generation >= 10 else {}
    if "dpp8" in inst.modifiers and fetches:
        return {"dpp8": Matching(r"\[[0-7](,[0-7]){7}\]")} | fetches
    if not (own := next((name for name in inst.modifiers if name in controls), None)):
        return {}
    masks = dict.fromkeys(("row_mask", "bank_mask"), Numbers(16))
    return {own: controls[own], **masks, "bound_ctrl": ("0", "1"), **fetches}


def may_pair(first: Instruction, second: Instruction, generation: int) -> bool:
    """The halves of a v_dual take their registers from different banks."""
    if not (
        _DUAL.fullmatch(first.name)
        and (_DUAL.fullmatch(second.name) or second.name in _ONLY_SECOND)
    ):
        return False
    both = [*first.operands, *second.operands]
    literals = {each.text for each in both if each.is_literal}
    scalars = {each.index for each in both if each.bank == "s"}
    scalars |= {-1} if "cndmask" in first.name + second.name else set()
    if len(literals) > 1 or len(literals) + len(scalars) > 2 or second.encoding != "dual":
        return False
    are_moves = generation >= 12 and first.name == second.name == "v_mov_b32"
    for number, (one, other) in enumerate(zip(first.operands, second.operands)):
        banks = 2 if number in (0, 3) else 4
        if (
            one.bank == other.bank == "v"
            and (one.index - other.index) % banks == 0
            and not (number and are_moves)
        ):
            return False
    return True
