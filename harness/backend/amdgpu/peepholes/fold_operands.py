"""Machine rules that merge an instruction with the one that feeds it. The code is still SSA."""

from __future__ import annotations

from collections import Counter

from harness.backend.amdgpu.machine.legality import attempt
from harness.backend.amdgpu.machine.mir import MFunction, MInst, remove_dead_code
from harness.backend.amdgpu.machine.opcodes import OPCODES, VECTOR_ALU, VOP12_NAMES
from harness.backend.amdgpu.machine.registers import Imm, Modified, Ref, in_bank
from harness.backend.rules import RuleSet, Switchboard
from harness.ir.types import F16, FloatType

_FIELDS = {(0, 16): "WORD_0", (16, 16): "WORD_1"} | {(8 * n, 8): f"BYTE_{n}" for n in range(4)}


class Definitions:
    """Who writes each virtual register, and how many instructions read it."""

    def __init__(self, function: MFunction) -> None:
        self.subtarget = function.unit.subtarget
        self.writer = {result: inst for inst in function for result in inst.results}
        self.readers = Counter(word for inst in function for word in set(inst.reads()))

    def of(self, source: Modified) -> MInst | None:
        if isinstance(source.value, Ref) and not source.value.register.is_physical:
            return self.writer.get(source.value)
        return None

    def feeding_only(self, source: Modified) -> MInst | None:
        """The vector instruction behind a plain source, if nothing else reads its result."""
        feeder = self.of(source)
        if feeder is None or feeder.family not in VECTOR_ALU or not source.is_plain:
            return None
        return feeder if all(self.readers[word] == 1 for word in feeder.results[0].words) else None

    def absorb(self, inst: MInst, feeder: MInst) -> None:
        """Have `feeder` write the result of `inst`, which is left as dead code."""
        inst.results[0], feeder.results[0] = feeder.results[0], inst.results[0]
        self.writer[feeder.results[0]] = feeder


fold = RuleSet[MInst, Definitions, bool]("fold-operands")


def fold_operands(function: MFunction, board: Switchboard) -> None:
    definitions = Definitions(function)
    for inst in function:
        fold.apply(inst.opcode.name, inst, definitions, board)
    remove_dead_code(function)


@fold.on("v_max_f16", "v_max_f32", "v_max_f64")
def clamp_modifier(inst: MInst, definitions: Definitions) -> bool:
    """clamp (op x) -> op x clamp, when nothing else wants the unclamped result."""
    if not inst.clamp or inst.sources[0] != inst.sources[1]:
        return False
    feeder = definitions.feeding_only(inst.sources[0])
    if not feeder or feeder.opcode.results != inst.opcode.results or feeder.result_select:
        return False
    feeder.clamp = True
    definitions.absorb(inst, feeder)
    return True


@fold.on("v_and_b32")
def high_half_already_clear(inst: MInst, definitions: Definitions) -> bool:
    """(16-bit op) & 0xffff -> the op alone, on processors where it clears the high half."""
    feeder = definitions.of(inst.sources[0])
    if not (feeder and definitions.subtarget.zeroes_high_half and _field(inst) == "WORD_0"):
        return False
    if feeder.opcode.results != (F16,) or feeder.result_select:
        return False
    inst.opcode, inst.sources = OPCODES["copy"], inst.sources[:1]
    return True


@fold.on("v_lshlrev_b32")
def sdwa_result(inst: MInst, definitions: Definitions) -> bool:
    """(op x) << 16 -> op_sdwa x, writing the high half."""
    amount, value = inst.sources
    feeder = definitions.feeding_only(value)
    if amount.value != Imm(16) or not feeder or feeder.result_select:
        return False
    if feeder.opcode.results[0].bits > 16 and isinstance(feeder.opcode.results[0], FloatType):
        return False
    if not attempt(feeder, definitions.subtarget, encoding="sdwa", result_select="WORD_1"):
        return False
    definitions.absorb(inst, feeder)
    return True


@fold.on(*VOP12_NAMES)
def sdwa_source(inst: MInst, definitions: Definitions) -> bool:
    """op (a byte or half of x) -> op_sdwa x, selecting that part."""
    sources = list(inst.sources)
    for index, (type_, source) in enumerate(zip(inst.opcode.sources, sources)):
        feeder = definitions.of(source)
        field = _field(feeder) if feeder else None
        if feeder and field and not (isinstance(type_, FloatType) and type_ is not F16):
            whole = feeder.sources[1 if feeder.opcode.name == "v_lshrrev_b32" else 0].value
            if in_bank(whole, "v"):
                sources[index] = source._replace(value=whole, select=field)
    if sources == inst.sources:
        return False
    if not attempt(inst, definitions.subtarget, encoding="sdwa", sources=sources):
        return False
    for source in sources:
        if source.select and isinstance(source.value, Ref):
            definitions.readers.update(source.value.words)
    return True


def _field(inst: MInst) -> str | None:
    """The part of a register that the instruction moves to the bottom, clearing the rest."""
    if inst.encoding == "sdwa":
        return None
    match inst.opcode.name, [source.value for source in inst.sources]:
        case "v_lshrrev_b32", [Imm(start), _]:
            return _FIELDS.get((start, 32 - start))
        case "v_and_b32", [_, Imm(0xFF | 0xFFFF as mask)]:
            return _FIELDS[0, mask.bit_length()]
        case "v_bfe_u32", [_, Imm(start), Imm(width)]:
            return _FIELDS.get((start, width))
    return None
