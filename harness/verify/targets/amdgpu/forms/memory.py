"""The forms of the instructions that reach memory, the caches or an export."""

from __future__ import annotations

import re

from harness.verify.targets.amdgpu.atomics import Atomic
from harness.verify.targets.amdgpu.forms.slots import FLAG, Form, Matching, Numbers, Slot, Values
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import EXEC, M0, NULL, Instruction
from harness.verify.targets.amdgpu.transfers import Payload, returns_old_value

_ACCESS = re.compile(r"(s|s_buffer|t?buffer|flat|global|scratch)_(load|store|atomic)_(\w+)")
_LDS = re.compile(r"ds_(read|write|load|store)(2|_2addr)?(?:st64|_stride64)?_(\w+)")
_OFF, _ANY = Slot("o"), Numbers(-(1 << 23), 1 << 23)  # `encodings` knows each unit's offsets
_SCOPES = ("SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS")
_HINTS = {
    "load": Matching("TH_LOAD_(NT|HT|LU|NT_RT|RT_NT|NT_HT)"),
    "store": Matching("TH_STORE_(NT|HT|WB|RT_WB|NT_RT|RT_NT|NT_HT|NT_WB)"),
    "atomic": Matching("TH_ATOMIC_(RETURN|NT|NT_RETURN|CASCADE_RT|CASCADE_NT)"),
}
_FORMAT = Matching(r"\[BUF_\w+(,BUF_\w+)?\]|\d\d?|1[01]\d|12[0-7]")
# How many coordinates each has, and how many of them a derivative.
_DIMENSIONS = {"1D": (1, 1), "2D": (2, 2), "3D": (3, 3), "CUBE": (3, 2), "1D_ARRAY": (2, 1)}
_DIMENSIONS |= {"2D_ARRAY": (3, 2), "2D_MSAA": (3, 2), "2D_MSAA_ARRAY": (4, 2)}


def form(inst: Instruction, processor: Processor) -> Form | None:
    banks = [each.bank for each in inst.operands if each.bank in ("v", "a")]
    if "a" in banks and banks.count("v") > 1:  # all but the address must be of one kind
        return None
    if found := _ACCESS.fullmatch(inst.name):
        return _access(inst, processor, *found.groups())
    if inst.name.startswith("ds_"):
        return _lds(inst, processor)
    if inst.name.startswith("image_"):
        return _image(inst, processor)
    if inst.name in ("exp", "export"):
        return _export(processor)
    if processor.generation >= 12:
        return Form([], {"scope": _SCOPES})
    has_scope = processor.is_cdna3 and inst.name in ("buffer_inv", "buffer_wbl2")
    return Form([], dict.fromkeys(("sc0", "sc1") * has_scope, FLAG))


def _vectors(processor: Processor, words: int) -> Slot:
    return Slot("va" if processor.aligns_vgprs else "v", 32 * words)


def _policy(inst: Instruction, processor: Processor, verb: str) -> dict[str, Values]:
    generation, is_scalar = processor.generation, inst.name.startswith("s_")
    if generation >= 12:
        is_bypass = inst.modifiers.get("scope") == "SCOPE_SYS"
        hints = (
            Matching(f"TH_{verb.upper()}_(BYPASS|NT|HT|NT_RT|RT_NT|NT_HT|NT_WB)")
            if is_bypass and verb != "atomic"
            else _HINTS[verb]
        )
        return {"th": Matching("TH_LOAD_(NT|HT|LU)") if is_scalar else hints, "scope": _SCOPES}
    if is_scalar:
        names = ["glc"] * (generation >= 8) + ["dlc"] * (generation >= 10)
    elif processor.is_cdna3:
        names = ["sc0", "nt", "sc1"]
    else:
        names = ["glc", "slc"] + ["dlc"] * (generation >= 10)
    # These may come in any order.
    return dict.fromkeys((name for name in inst.modifiers if name in names), FLAG)


def _data_words(inst: Instruction, processor: Processor, verb: str, suffix: str) -> int:
    if "format" in suffix:
        channels = len(suffix.rpartition("_")[2])
        is_packed = "d16" in suffix and not processor.has_unpacked_d16
        return (-(-channels // 2) if is_packed else channels) + ("tfe" in inst.modifiers)
    if verb == "atomic":
        atomic = Atomic.named(suffix)
        return atomic.size // 4 * (1 + (atomic.name == "cmpswap")) if atomic else 0
    data = Payload.named(suffix)
    return -(-data.size // 4) if data else 0


def _access(inst: Instruction, processor: Processor, unit: str, verb: str, suffix: str) -> Form:
    words, policy = _data_words(inst, processor, verb, suffix), _policy(inst, processor, verb)
    data = _vectors(processor, words)._replace(has_halves=False)
    if unit in ("s", "s_buffer"):
        return _scalar_load(inst, processor, words, policy)
    if unit.endswith("buffer"):
        return _buffer(inst, processor, data, policy)
    has_result = verb == "load" or (verb == "atomic" and returns_old_value(inst))
    result = _vectors(processor, words // (1 + ("cmpswap" in suffix)))
    is_based = bool(inst.operands) and inst.operands[-1].bank == "s"
    base: list[Slot | Values] = [
        Slot("so", 64 if unit == "global" else 32, not_special=(EXEC, EXEC + 1, M0, NULL))
    ]
    if unit == "scratch":
        has_both = processor.is_cdna3 or processor.generation >= 11
        is_optional = has_both or processor.family == "gfx1030"
        address = (
            Slot("vo")
            if has_both or (is_optional and not is_based)
            else _OFF
            if is_based
            else Slot("v")
        )
    else:
        address = Slot("v", 32 if is_based else 64)
    slots = [result] * has_result + [address] + [data] * (verb != "load") + base * (unit != "flat")
    return Form(slots, ({"offset": _ANY} if processor.generation >= 9 else {}) | policy)


def _scalar_load(
    inst: Instruction, processor: Processor, words: int, policy: dict[str, Values]
) -> Form:
    generation, is_buffer = processor.generation, "buffer" in inst.name
    limit = 1 << {6: 8, 7: 32, 12: 23}.get(generation, 20)
    offsets = Numbers(-limit if generation >= 9 and not is_buffer else 0, limit)
    is_register = bool(inst.operands) and bool(inst.operands[-1].bank)
    result = Slot("s", 32 * words, not_special=(M0, EXEC, EXEC + 1, NULL))
    base = Slot("s", 128 if is_buffer else 64, not_special=(NULL,))
    modifiers: dict[str, Values] = {"offset": offsets} if is_register and generation >= 9 else {}
    return Form([result, base, Slot("s") if is_register else offsets], modifiers | policy)


def _buffer(inst: Instruction, processor: Processor, data: Slot, policy: dict[str, Values]) -> Form:
    generation, given = processor.generation, inst.modifiers.keys()
    modes = ["addr64"] if generation < 8 and "addr64" in given else ["idxen", "offen"]
    words = 2 if modes == ["addr64"] else len(given & set(modes))
    offset = (
        Slot("s")
        if generation >= 12
        else Slot("sc")
        if not any(each.is_literal for each in inst.operands)
        else _OFF
    )
    modifiers: dict[str, Values] = {"format": _FORMAT} if inst.name.startswith("t") else {}
    modifiers |= dict.fromkeys(modes, FLAG) | {"offset": _ANY} | policy
    if (
        "_load_" in inst.name
        and "format" in inst.name
        and inst.name[0] != "t"
        and not processor.aligns_vgprs
    ):
        modifiers["tfe"] = FLAG
    return Form([data, Slot("v", 32 * words) if words else _OFF, Slot("s", 128), offset], modifiers)


def _lds(inst: Instruction, processor: Processor) -> Form | None:
    address, word = Slot("v"), _vectors(processor, 1)
    offset: dict[str, Values] = {"offset": Numbers(1 << 16)}
    if inst.name == "ds_swizzle_b32":
        return Form([word, address], {"offset": Matching(r"swizzle\(.*\)|\d{1,4}|[1-5]\d{4}")})
    if "permute" in inst.name:
        return Form([word, address, word], offset)
    if found := _LDS.fullmatch(inst.name):
        if not (data := Payload.named(found[3])):
            return None
        words, count = -(-data.size // 4), 2 if found[2] else 1
        offset = dict.fromkeys(("offset0", "offset1"), Numbers(256)) if found[2] else offset
        if found[1] in ("read", "load"):
            return Form([_vectors(processor, words * count), address], offset)
        return Form([address, *[_vectors(processor, words)] * count], offset)
    if not (atomic := Atomic.named(inst.name.removeprefix("ds_"))):
        return None
    value = _vectors(processor, atomic.size // 4)
    values = [value] * (1 + (atomic.name == "cmpswap"))
    return Form([*[value] * ("_rtn" in inst.name), address, *values], offset)


def _image(inst: Instruction, processor: Processor) -> Form | None:
    generation, name, given = processor.generation, inst.name, inst.modifiers
    if len(inst.operands) < 3 or given.get("dmask", "0") not in Numbers(16):
        return None
    channels, address = inst.number("dmask").bit_count(), inst.operands[1]
    is_gather = "gather4" in name or ("msaa" in name and generation >= 11)
    if (is_gather and channels != 1) or (generation >= 10 and "dim" not in given):
        return None
    if len(address.registers) not in _address_words(inst, processor):
        return None
    words = 4 if is_gather else max(channels, 1)
    words = -(-words // 2) if "d16" in given and not processor.has_unpacked_d16 else words
    words += "tfe" in given or (
        generation < 10
        and "lwe" in given
        and inst.operands[0].count > words
        and not processor.aligns_vgprs
    )
    slots: list[Slot | Values] = [
        _vectors(processor, words),
        Slot("v", 32 * address.count),
        Slot("s", 256),
    ]
    if (
        generation >= 10
        and address.parts
        and all(Slot("v", 32 * each.count).holds(each, processor) for each in address.parts)
    ):
        slots[1] = (address.text,)
    slots += [Slot("s", 128)] * bool(re.match("image_(sample|gather4|get_lod)", name))
    verb = "atomic" if "atomic" in name else "store" if "store" in name else "load"
    modifiers: dict[str, Values] = {
        "dmask": ("0x1", "0x3", "0xf") if verb == "atomic" else Numbers(16)
    }
    modifiers |= (
        {"dim": [f"SQ_RSRC_IMG_{each}" for each in _DIMENSIONS]} if generation >= 10 else {}
    )
    modifiers |= {"unorm": FLAG} if generation < 12 or len(slots) == 4 else {}
    flags = ["a16"] * (generation >= 9) + ["tfe"] * (not processor.aligns_vgprs)
    flags += ["lwe"] * (generation < 12 or len(slots) == 4) + ["da"] * (generation < 10)
    flags += ["d16"] * (generation >= 8 and verb != "atomic" and "get_" not in name)
    return Form(slots, modifiers | _policy(inst, processor, verb) | dict.fromkeys(flags, FLAG))


def _address_words(inst: Instruction, processor: Processor) -> set[int]:
    """Without a `dim`, it may have any."""
    parts = set(inst.name.split("_"))
    stated = inst.modifiers.get("dim", "").removeprefix("SQ_RSRC_IMG_")
    found, has_level = set(), bool(parts & {"l", "cl", "mip", "resinfo"})
    for coordinates, slopes in (
        [_DIMENSIONS.get(stated, (0, 0))] if stated else _DIMENSIONS.values()
    ):
        for is_a16 in ["a16" in inst.modifiers] if stated else [False, True]:
            is_g16 = "g16" in parts or (is_a16 and processor.generation < 10)
            slopes_words = 2 * (-(-slopes // 2) if is_g16 else slopes) * bool(parts & {"d", "cd"})
            places = coordinates * ("resinfo" not in parts) + has_level
            words = (
                len(parts & {"o", "b", "c"})
                + slopes_words
                + (-(-places // 2) if is_a16 else places)
            )
            found.add(words)
            if not inst.operands[1].parts and words > 4:  # a sequence may be padded
                found.add(8 if words <= 8 else 16 if words > 12 else words)
    return found


def _export(processor: Processor) -> Form:
    generation = processor.generation
    targets = "mrt[0-7z]|pos[0-3]" + "|pos4|prim" * (generation >= 10)
    targets += "|dual_src_blend[01]" if generation >= 11 else r"|null|param([12]?\d|3[01])"
    flags = ["done"] + ["compr", "vm"] * (generation < 11)
    return Form([Matching(targets), *[Slot("vo")] * 4], dict.fromkeys(flags, FLAG))
