"""Machine rules that choose a shorter encoding. They run again once registers are known."""

from __future__ import annotations

from harness.backend.amdgpu.machine.constants import is_inline
from harness.backend.amdgpu.machine.legality import attempt
from harness.backend.amdgpu.machine.memory_opcodes import LONGEST_ADDRESS, with_addresses
from harness.backend.amdgpu.machine.mir import MFunction, MInst
from harness.backend.amdgpu.machine.opcodes import OPCODES, VOP12_NAMES, Family
from harness.backend.amdgpu.machine.registers import Imm, Modified, Ref, Word, in_bank
from harness.backend.rules import RuleSet, Switchboard
from harness.ir.types import I32

_ACCUMULATING = {"v_mad_f32": "v_mac_f32", "v_fma_f32": "v_fmac_f32", "v_fma_f16": "v_fmac_f16"}


class Neighbourhood:
    """What the rules need to know of the code around an instruction."""

    def __init__(self, function: MFunction) -> None:
        self.subtarget = function.unit.subtarget
        self.last_reader: dict[Word, MInst] = {w: inst for inst in function for w in inst.reads()}
        # The physical register that a value arrives in, and the one that it leaves in.
        self.arrival: dict[Ref | Imm, Ref] = {}
        self.departure: dict[Ref | Imm, Ref] = {}
        for inst in function:
            if inst.is_copy and isinstance(source := inst.sources[0].value, Ref):
                if source.register.is_physical:
                    self.arrival[inst.results[0]] = source
                if inst.results[0].register.is_physical:
                    self.departure[source] = inst.results[0]


shrinking = RuleSet[MInst, Neighbourhood, bool]("shrink")


def shrink(function: MFunction, board: Switchboard) -> None:
    around = Neighbourhood(function)
    for inst in function:
        while shrinking.apply(
            "image" if inst.family is Family.IMAGE else inst.opcode.name, inst, around, board
        ):
            pass


def _both_orders(sources: list[Modified]) -> tuple[list[Modified], list[Modified]]:
    return sources, [*sources[1::-1], *sources[2:]]


@shrinking.on(*VOP12_NAMES)
def short_encoding(inst: MInst, around: Neighbourhood) -> bool:
    """op_e64 -> op_e32, exchanging the operands if that puts a VGPR second."""
    if inst.encoding != "e64":
        return False
    opcodes = [inst.opcode, *([OPCODES[inst.opcode.commuted]] if inst.opcode.commuted else [])]
    return any(
        attempt(inst, around.subtarget, encoding="e32", opcode=opcode, sources=sources)
        for opcode, sources in zip(opcodes, _both_orders(inst.sources))
    )


@shrinking.on("v_mad_f32", "v_fma_f32")
def multiply_add_literal(inst: MInst, around: Neighbourhood) -> bool:
    """v_mad x, y, K -> v_madak; v_mad x, K, z -> v_madmk; likewise for fma from gfx10 on."""
    subtarget, stem = around.subtarget, inst.opcode.name.removesuffix("_f32")
    if stem == "v_fma" and not subtarget.fmac_f16:
        return False
    return any(
        isinstance(constant := sources[slot].value, Imm)
        and not is_inline(constant.bits, I32, subtarget)
        and attempt(inst, subtarget, opcode=OPCODES[f"{stem}{form}_f32"], sources=sources)
        for form, slot in (("ak", 2), ("mk", 1))
        for sources in _both_orders(inst.sources)
    )


@shrinking.on(*_ACCUMULATING)
def multiply_accumulate(inst: MInst, around: Neighbourhood) -> bool:
    """v_mad x, y, z -> v_mac z, x, y, when z dies here and sharing its register costs no move."""
    subtarget, name = around.subtarget, _ACCUMULATING[inst.opcode.name]
    if not {"v_fmac_f32": subtarget.fmac_f32, "v_fmac_f16": subtarget.fmac_f16}.get(name, True):
        return False
    addend, result = inst.sources[2].value, inst.results[0]
    if not isinstance(addend, Ref) or not in_bank(addend, "v"):
        return False
    if result.register.is_physical:
        is_free = addend == result
    else:
        homes = {around.arrival.get(addend), around.departure.get(result)} - {None}
        is_free = around.last_reader[addend.words[0]] is inst and len(homes) < 2
    return is_free and any(
        attempt(inst, subtarget, encoding="e32", opcode=OPCODES[name], sources=sources)
        for sources in _both_orders(inst.sources)
    )


@shrinking.on("s_mov_b32", "v_mov_b32")
def move_without_literal(inst: MInst, around: Neighbourhood) -> bool:
    """mov K -> s_movk_i32 for 16 bits, or the bit reversal of an inline constant."""
    constant, is_scalar = inst.sources[0].value, inst.family is Family.SALU
    if not isinstance(constant, Imm) or is_inline(constant.bits, I32, around.subtarget):
        return False
    reversed_bits = int(f"{constant.bits:032b}"[::-1], 2)
    if is_scalar and (constant.bits + 0x8000) % (1 << 32) < 0x10000:
        inst.opcode = OPCODES["s_movk_i32"]
    elif is_inline(reversed_bits, I32, around.subtarget):
        inst.opcode = OPCODES["s_brev_b32" if is_scalar else "v_bfrev_b32"]
        inst.sources = [Modified(Imm(reversed_bits))]
    else:
        return False
    return True


@shrinking.on("image")
def image_addresses_in_a_run(inst: MInst, around: Neighbourhood) -> bool:
    """image_op [v4, v5, v6] -> image_op v[4:6], which is a shorter encoding."""
    if around.subtarget.only_separate_addresses:
        return False
    count = inst.opcode.banks.index("s")
    parts = [source.value for source in inst.sources[:count] if isinstance(source.value, Ref)]
    run = parts[0]._replace(size=sum(part.size for part in parts))
    if count == 1 or run.size > LONGEST_ADDRESS or run.words != [w for p in parts for w in p.words]:
        return False
    inst.sources[:count] = [Modified(run)]
    inst.opcode = with_addresses(inst.opcode, (run.size,))
    return True
