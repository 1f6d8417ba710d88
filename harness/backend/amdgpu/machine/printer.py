"""Instructions in LLVM's assembly syntax."""

from __future__ import annotations

import re
from collections.abc import Mapping

from harness.backend.amdgpu.machine.constants import inline_spelling
from harness.backend.amdgpu.machine.details import PLACEHOLDER, Attribute, Export, InlineAsm, Symbol
from harness.backend.amdgpu.machine.legality import has_short_encoding
from harness.backend.amdgpu.machine.memory_syntax import access_text, export_text
from harness.backend.amdgpu.machine.mir import Delay, MBlock, MInst, Wait
from harness.backend.amdgpu.machine.opcodes import MEMORY, OPCODES, Family
from harness.backend.amdgpu.machine.registers import (
    EXEC,
    M0,
    NULL,
    SGPRS,
    TTMP,
    VCC,
    Imm,
    Modified,
    Ref,
    Register,
)
from harness.backend.amdgpu.target import abi
from harness.backend.amdgpu.target.subtarget import Erratum
from harness.backend.amdgpu.target.unit import Convention, Unit
from harness.ir.types import Type

_SPECIAL = {VCC: "vcc", VCC.word(0): "vcc_lo", VCC.word(1): "vcc_hi", M0: "m0", NULL: "null"}
_SPECIAL |= {EXEC: "exec", EXEC.word(0): "exec_lo"}
_SPECIAL |= {TTMP.word(index): f"ttmp{index}" for index in range(TTMP.size)}
_RETURNS = {
    Convention.CALLABLE: f"s_setpc_b64 s[{abi.RETURN_ADDRESS}:{abi.RETURN_ADDRESS + 1}]",
    Convention.KERNEL: "s_endpgm",
    Convention.SHADER: "; return to shader part epilog",
}


class Printer:
    """Prints the instructions of one function. Virtual registers are numbered as they appear."""

    def __init__(self, unit: Unit, labels: Mapping[MBlock, str]) -> None:
        self.labels = labels
        self.unit = unit
        self.subtarget = unit.subtarget
        self._virtual: dict[Register, int] = {}

    def instruction(self, inst: MInst) -> str:
        name = inst.opcode.spelling(self.subtarget.generation)
        if inst.family in (Family.CONTROL, Family.CACHE):
            return self._control(name, inst)
        if isinstance(inst.detail, Symbol):
            return self._symbol_address(inst.results[0], inst.detail)
        if inst.family is Family.PSEUDO and not inst.is_copy:
            return self._pseudo(inst)
        results = list(map(self.register, inst.results))
        sources = [
            self._source(source, type_, inst)
            for index, (source, type_) in enumerate(zip(inst.sources, inst.opcode.sources))
            if index != inst.opcode.tied
        ]
        if isinstance(inst.detail, Export):
            return export_text(name, inst.detail, sources, self.subtarget)
        if inst.family in MEMORY:
            return access_text(name, inst, results, sources, self.subtarget)
        if has_short_encoding(inst, self.subtarget):
            name += f"_{inst.encoding}"
        elif isinstance(inst.detail, Attribute):
            name += "_e32" if self.subtarget.generation >= 8 else ""
            sources.append(f"attr{inst.detail.number}.{'xyzw'[inst.detail.channel]}")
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

    def _source(self, source: Modified, type_: Type, inst: MInst) -> str:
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
        if inst.clamp:
            words.append("clamp")
        if inst.encoding == "sdwa":
            words += [f"dst_sel:{inst.result_select or 'DWORD'}", "dst_unused:UNUSED_PAD"]
            words += [f"src{n}_sel:{source.select or 'DWORD'}" for n, source in enumerate(sources)]
        return words

    def _control(self, name: str, inst: MInst) -> str:
        match inst.detail:
            case MBlock() as target:
                return f"{name} {self.labels[target]}"
            case Wait(counts) if next(iter(counts)).instruction:
                ((counter, count),) = counts.items()
                return f"{counter.instruction} {count:#x}"
            case Wait(counts):
                return "s_waitcnt " + " ".join(f"{c.name}({count})" for c, count in counts.items())
            case Delay(dependences, skip):
                fields = [f"instid{slot}({each})" for slot, each in enumerate(dependences)]
                if skip:
                    fields.insert(1, f"instskip({'NEXT' if skip == 1 else f'SKIP_{skip - 1}'})")
                return f"{name} {' | '.join(fields)}"
            case int(mode) if name == "set_f32_denormals":
                if self.subtarget.denorm_mode_inst:
                    return f"s_denorm_mode {mode}"
                return f"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), {mode & 3}"
            case int(number):
                return f"{name} {number:#x}" if name == "s_clause" else f"{name} {number}"
        return name

    def _symbol_address(self, result: Ref, symbol: Symbol) -> str:
        """The assembler counts from each literal, and s_getpc from its own end."""
        pair, low, high = map(self.register, (result, result.word(0), result.word(1)))
        add, add_carry = (
            OPCODES[name].spelling(self.subtarget.generation)
            for name in ("s_add_u32", "s_addc_u32")
        )
        target = f"{symbol.name}@{'gotpcrel32' if symbol.is_indirect else 'rel32'}"
        wait = ["s_wait_alu 0xfffe"] if Erratum.SGPR_CACHE in self.subtarget.errata else []
        start = [*wait, f"s_sext_i32_i16 {high}, {high}"] if self.subtarget.short_pc else []
        first = 4 * len(start) + 4
        lines = [f"s_getpc_b64 {pair}", *start, f"{add} {low}, {low}, {target}@lo+{first}", *wait]
        lines.append(f"{add_carry} {high}, {high}, {target}@hi+{first + 8 + 4 * len(wait)}")
        return "\n\t".join(lines)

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

        assert isinstance(inst.detail, InlineAsm)
        return f";;#ASMSTART\n\t{PLACEHOLDER.sub(operand, inst.detail.template)}\n\t;;#ASMEND"
