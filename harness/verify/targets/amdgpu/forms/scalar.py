"""The forms of the scalar unit's instructions, but for its loads."""

from __future__ import annotations

import re

from harness.verify.targets.amdgpu.forms.slots import Form, Matching, Numbers, Slot, Values
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import Instruction

_SHORT, _LABEL = Numbers(-(1 << 15), 1 << 16), Matching(r"(\.L|BB)[\w.$]+")
_FIELD = Matching(r"hwreg\(\w+(, ([12]?\d|3[01]), ([1-9]|[12]\d|3[0-2]))?\)")
_COUNTERS = Matching(
    r"depctr_((hold_cnt|sa_sdst|va_vcc|va_ssrc)\([01]\)|(vm_vsrc|va_sdst)\([0-7]\)|va_vdst\((1[0-5]|\d)\))"
)
_DELAY = r"\((VALU_DEP_[1-4]|TRANS32_DEP_[1-3]|SALU_CYCLE_[1-3]|NO_DEP|FMA_ACCUM_CYCLE_1)\)"
_DELAYS = re.compile(
    rf"s_delay_alu instid0{_DELAY}( \| instskip\((SAME|NEXT|SKIP_[1-4])\))?( \| instid1{_DELAY})?"
)
_RESULT, _SOURCE = Slot("s"), Slot("sc")
_PAIR, _WIDE = Slot("s", 64), Slot("sc", 64)
_FIXED: dict[str, list[Slot | Values]] = {
    r"endpgm|barrier|dcache_\w+|set_gpr_idx_off": [],
    r"c?branch\w*": [_LABEL],
    r"nop|sleep|setprio|trap|clause|denorm_mode|(set_)?inst_prefetch\w*|wait_\w+cnt": [_SHORT],
    r"barrier_(signal|wait)": [("-1",)],
    r"waitcnt_\w+cnt": [("null",), _SHORT],
    r"sendmsg": [("sendmsg(MSG_DEALLOC_VGPRS)",)],
    r"(get|set)pc_b64": [_PAIR],
    r"swappc_b64": [_PAIR, _PAIR],
    r"getreg_b32": [_RESULT, _FIELD],
    r"setreg_b32": [_FIELD, _RESULT],
    r"setreg_imm32_b32": [_FIELD, Numbers(-(1 << 31), 1 << 32)],
    r"set_gpr_idx_on": [_SOURCE, Matching(r"gpr_idx\((SRC0|DST)\)")],
    r"cmpk_\w+_u32": [_RESULT, Numbers(1 << 16)],
    r"(mov|add|mul|cmp)k_\w+": [_RESULT, _SHORT],
    r"movrels_b32": [_RESULT, _RESULT],
    r"movrels_b64": [_PAIR, _PAIR],
    r"bitset[01]_b64": [_PAIR, _SOURCE],
    r"bitcmp[01]_b64": [_WIDE, _SOURCE],
    r"bfm_b64": [_PAIR, _SOURCE, _SOURCE],
    r"(lsh[lr]|ashr|bfe)_\w64": [_PAIR, _WIDE, _SOURCE],
    r"(bcnt[01]|ff1|flbit|clz|ctz|cls)_i32_\w64": [_RESULT, _WIDE],
    r"fma(ak|mk)_f32": [_RESULT, _SOURCE, _SOURCE, _SOURCE],
    r"prefetch_inst_pc_rel": [_SHORT, ("null",), Numbers(32)],
}
_UNARY = re.compile(
    r"s_(c?mov|not|wqm|brev|bcnt|ff1|flbit|clz|ctz|cls|sext|abs_|bitset|\w+exec_|cvt_(?!pk)"
    r"|ceil|floor|trunc|rndne)"
)


def form(inst: Instruction, processor: Processor) -> Form:
    name, count = inst.name.removeprefix("s_"), len(inst.operands)
    if name == "waitcnt":
        limits = {"vmcnt": 64 if processor.generation >= 9 else 16, "expcnt": 8}
        limits["lgkmcnt"] = 64 if processor.generation >= 10 else 16
        named = {each: Numbers(limits.get(each, 0)) for each in inst.modifiers}
        return Form([] if named else [_SHORT], named)
    if _DELAYS.fullmatch(inst.text):
        return Form([(each.text,) for each in inst.operands])
    if name in ("waitcnt_depctr", "wait_alu", "delay_alu"):
        is_named = count and inst.operands[0].number is None and name != "delay_alu"
        return Form([_COUNTERS] * count if is_named else [_SHORT])
    for pattern, slots in _FIXED.items():
        if re.fullmatch(pattern, name):
            return Form(slots)
    bits = 64 if name.endswith("64") else 32
    source = Slot("sc", 16 if name.endswith("_f16") and "pk" not in name else bits)
    if name.startswith(("cmp", "bitcmp")):
        return Form([source, source])
    return Form([Slot("s", bits), *[source] * (1 if _UNARY.match(inst.name) else 2)])
