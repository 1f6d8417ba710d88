"""Instructions in LLVM's assembly syntax."""

from __future__ import annotations

import re

from harness.backend.amdgpu.graph.lower.inline_asm import PLACEHOLDER
from harness.backend.amdgpu.machine.constants import inline_spelling
from harness.backend.amdgpu.machine.legality import has_short_encoding
from harness.backend.amdgpu.machine.mir import MInst
from harness.backend.amdgpu.machine.opcodes import MEMORY, Family
from harness.backend.amdgpu.machine.registers import (
    M0,
    NULL,
    SGPRS,
    VCC,
    Imm,
    Ref,
    Register,
    Source,
)
from harness.backend.amdgpu.target import abi
from harness.backend.amdgpu.target.unit import Convention, Unit
from harness.ir.types import Type

_SPECIAL = {VCC: "vcc", VCC.word(0): "vcc_lo", VCC.word(1): "vcc_hi", M0: "m0", NULL: "null"}
_RETURNS = {
    Convention.CALLABLE: f"s_setpc_b64 s[{abi.RETURN_ADDRESS}:{abi.RETURN_ADDRESS + 1}]",
    Convention.KERNEL: "s_endpgm",
    Convention.SHADER: "; return to shader part epilog",
}


class Printer:
    """Prints the instructions of one function. Virtual registers are numbered as they appear."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.subtarget = unit.subtarget
        self._virtual: dict[Register, int] = {}

    def instruction(self, inst: MInst) -> str:
        name = inst.opcode.spelling(self.subtarget.generation)
        if inst.family is Family.CONTROL:
            return inst.text
        if inst.family is Family.PSEUDO and not inst.is_copy:
            return self._pseudo(inst)
        results = list(map(self.register, inst.results))
        sources = [
            self._source(source, type_, inst)
            for index, (source, type_) in enumerate(zip(inst.sources, inst.opcode.sources))
            if index != inst.opcode.tied
        ]
        if inst.family in MEMORY:
            return self._access(name, inst, results, sources)
        if has_short_encoding(inst, self.subtarget):
            name += f"_{inst.encoding}"
        elif inst.family is Family.INTERP:
            name += "_e32" if self.subtarget.generation >= 8 else ""
            sources.append(inst.text)
        return " ".join([name, ", ".join(results + sources), *self._modifiers(inst)])

    def register(self, ref: Ref) -> str:
        register, first, last = ref.register, ref.offset, ref.offset + ref.size - 1
        if register is SGPRS and ref in _SPECIAL:
            return _SPECIAL[ref]
        span = f"[{first}:{last}]" if ref.size > 1 else str(first)
        if register.is_physical:
            return register.bank + span
        name = f"%{register.bank}{self._virtual.setdefault(register, len(self._virtual))}"
        return name if ref.size == register.size else f"{name}.{span}"

    def _source(self, source: Source, type_: Type, inst: MInst) -> str:
        value = source.value
        if isinstance(value, Ref):
            text = self.register(value)
        elif inst.opcode.name == "s_movk_i32":
            text = hex(value.bits & 0xFFFF)
        else:
            text = inline_spelling(value.bits, type_, self.subtarget) or hex(value.bits)
        text = f"|{text}|" if source.abs else text
        if not source.neg or inst.family is Family.PACKED:
            return text
        return f"neg({text})" if isinstance(value, Imm) and not source.abs else f"-{text}"

    def _modifiers(self, inst: MInst) -> list[str]:
        sources = inst.sources[:3]
        lists: dict[str, list[bool]] = {}
        if inst.family is Family.MIX:
            lists["op_sel"] = [source.select == "WORD_1" for source in sources]
            lists["op_sel_hi"] = [bool(source.select) for source in sources]
        elif inst.family is Family.PACKED:
            lists["neg_lo"] = lists["neg_hi"] = [source.neg for source in sources]
        words = [
            f"{name}:[{','.join(str(int(bit)) for bit in bits)}]"
            for name, bits in lists.items()
            if any(bits)
        ]
        words += ["clamp"] * inst.clamp
        if inst.encoding == "sdwa":
            words += [f"dst_sel:{inst.result_select or 'DWORD'}", "dst_unused:UNUSED_PAD"]
            words += [f"src{n}_sel:{source.select or 'DWORD'}" for n, source in enumerate(sources)]
        return words

    def _access(self, name: str, inst: MInst, results: list[str], address: list[str]) -> str:
        data = [address.pop()] if inst.opcode.is_store else []
        if inst.family is Family.SMEM:
            offset = inst.offset // 4 if self.subtarget.scalar_offset_in_dwords else inst.offset
            return f"{name} {results[0]}, {address[0]}, {offset:#x}"
        words = [f"offset:{inst.offset}"] if inst.offset else []
        if inst.family is Family.BUFFER:
            operands = [*results, *data, *["off", *address][-2:], "0"]
            words = ["addr64"] * (len(address) - 1) + words
        else:
            scalar_base = (address[1:] or ["off"]) if name.startswith("global") else []
            operands = [*results, address[0], *data, *scalar_base]
        if inst.volatile:
            # These make the access miss every cache that could hide another agent's.
            words += ["glc"] * bool(results)
            words += ["dlc"] * (self.subtarget.generation >= (10 if results else 11))
        return " ".join([name, ", ".join(operands), *words])

    def _pseudo(self, inst: MInst) -> str:
        if inst.opcode.name == "fence":
            return ";ARITH_FENCE"
        if inst.opcode.name == "return":
            is_final = self.unit.convention is Convention.SHADER and not inst.sources
            return "s_endpgm" if is_final else _RETURNS[self.unit.convention]
        operands = [*inst.results, *(source.value for source in inst.sources)]

        def operand(placeholder: re.Match[str]) -> str:
            if placeholder[1] == "$":
                return "$"
            value = operands[int(placeholder[1].strip("{}"))]
            if isinstance(value, Ref):
                return self.register(value)
            return str(value.bits) if -16 <= value.bits <= 64 else hex(value.bits % (1 << 64))

        return f";;#ASMSTART\n\t{PLACEHOLDER.sub(operand, inst.text)}\n\t;;#ASMEND"
