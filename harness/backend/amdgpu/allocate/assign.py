"""Gives each virtual register a physical one, and turns the remaining copies into moves.

Registers that are copied to or from a physical one get it if they can. The others take the lowest
free run, widest first and then in program order. Nothing is spilled.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from harness.backend.amdgpu.allocate.liveness import live_ranges, rename
from harness.backend.amdgpu.machine.legality import violation
from harness.backend.amdgpu.machine.mir import MFunction, MInst
from harness.backend.amdgpu.machine.opcodes import OPCODES, Family
from harness.backend.amdgpu.machine.registers import FILES, VCC, Ref, Register, in_bank
from harness.backend.amdgpu.target import abi
from harness.errors import Error


class OutOfRegisters(Error):
    pass


def allocate(function: MFunction) -> None:
    allocator = _Allocator(function)
    registers = list(
        dict.fromkeys(
            register
            for inst in function
            for register, _ in inst.reads() + inst.writes()
            if not register.is_physical
        )
    )
    registers.sort(key=lambda register: -register.size)
    for register in registers:
        allocator.place(register, allocator.preferences(register))
    for register in registers:
        choices = chain(allocator.preferences(register), allocator.usable[register.bank])
        if not allocator.place(register, choices):
            count = len(allocator.usable[register.bank])
            raise OutOfRegisters(
                f"ran out of registers: it needs more than {count} {register.bank.upper()}GPRs"
            )
    rename(function, allocator.physical)
    subtarget = function.unit.subtarget
    for inst in function:
        if inst.is_copy:
            _make_move(inst)
        elif subtarget.half_registers and inst.encoding == "e32" and violation(inst, subtarget):
            inst.encoding = "e64"  # it has been given a register that only this can name


class _Allocator:
    def __init__(self, function: MFunction) -> None:
        self.ranges = live_ranges(function)
        self.alignment = function.unit.subtarget.alignment
        self.usable = {bank: abi.allocatable(function.unit, bank) for bank in FILES}
        self.start: dict[Register, int] = dict.fromkeys(FILES.values(), 0)
        # For each register, the others that it is copied to or from, and at what distance.
        self.partners: defaultdict[Register, list[tuple[Register, int]]] = defaultdict(list)
        # The short encodings keep their lane mask in vcc. Other masks leave it to those.
        self.wants_vcc: set[Register] = set()
        for inst in function:
            if _could_be_short(inst):
                self.wants_vcc.update(r for r, _ in inst.reads() + inst.writes() if r.is_mask)
            if inst.is_copy and isinstance(source := inst.sources[0].value, Ref):
                for own, other in ((source, inst.results[0]), (inst.results[0], source)):
                    if own.register.bank == other.register.bank:
                        self.partners[own.register].append(
                            (other.register, other.offset - own.offset)
                        )

    def preferences(self, register: Register) -> list[int]:
        placed = [(other, gap) for other, gap in self.partners[register] if other in self.start]
        starts = [self.start[other] + gap for other, gap in placed]
        return [VCC.offset, *starts] if register in self.wants_vcc else starts

    def place(self, register: Register, choices: Iterable[int]) -> bool:
        if register in self.start:
            return True
        file, usable = FILES[register.bank], self.usable[register.bank]
        needs = [self.ranges[word] for word in register.whole.words]
        for start in choices:
            if start % self.alignment(register.bank, register.size):
                continue
            is_vcc = register.is_mask and start == VCC.offset
            if all(
                (is_vcc or index in usable) and not self.ranges[file, index] & need
                for index, need in enumerate(needs, start)
            ):
                for index, need in enumerate(needs, start):
                    self.ranges[file, index] |= need
                self.start[register] = start
                return True
        return False

    def physical(self, ref: Ref) -> Ref:
        return Ref(FILES[ref.register.bank], self.start[ref.register] + ref.offset, ref.size)


def _could_be_short(inst: MInst) -> bool:
    is_plain = inst.family is Family.VOP12 and all(source.is_plain for source in inst.sources)
    candidates = inst.sources[0 if inst.opcode.commuted else 1 : 2]
    return is_plain and any(in_bank(source.value, "v") for source in candidates)


def _make_move(inst: MInst) -> None:
    if in_bank(inst.results[0], "v"):
        inst.opcode, inst.encoding = OPCODES["v_mov_b32"], "e32"
    else:
        is_per_lane = in_bank(inst.sources[0].value, "v")
        inst.opcode = OPCODES["v_readfirstlane_b32" if is_per_lane else "s_mov_b32"]
