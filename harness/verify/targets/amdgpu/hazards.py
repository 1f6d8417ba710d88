"""The wait states that the hardware does not insert by itself, before gfx10.

Each rule is a kind of instruction, a kind that may not follow it closely, and the distance.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from harness.verify.targets.amdgpu.listing import Code
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import EXEC, M0, VCC, Instruction, Register

Uses = Callable[[Instruction], Collection[object]]

_VECTOR_MEMORY = re.compile(r"t?buffer_|image_|flat_|global_|scratch_")


def _alu_results(inst: Instruction) -> list[Register]:
    if not inst.name.startswith("v_") or not inst.operands:
        return []
    found = [register for each in inst.operands[: inst.result_count] for register in each.registers]
    return [*found, ("s", EXEC)] if inst.name.startswith("v_cmpx") else found


def _scalar_result(inst: Instruction) -> list[Register]:
    is_alu = re.match(r"s_(?!cmp|bitcmp|load|setreg|set_gpr)", inst.name) and inst.operands
    return inst.operands[0].registers if is_alu else []


def _sources(
    names: str | re.Pattern[str], bank: str, start: int = 0
) -> Callable[[Instruction], list[Register]]:
    def uses(inst: Instruction) -> list[Register]:
        operands = inst.operands[start:] if re.match(names, inst.name) else ()
        return [register for each in operands for register in each.registers if register[0] == bank]

    return uses


def _implicit(names: str, index: int) -> Uses:
    return lambda inst: [("s", index)] if re.search(names, inst.text) else []


def _wide_store_data(inst: Instruction) -> list[Register]:
    is_buffer = "buffer_" in inst.name
    if not re.match(r"(t?buffer|flat|global|scratch)_(store|atomic)", inst.name):
        return []
    data = [each for each in inst.operands[: 1 if is_buffer else 3] if each.bank == "v"][-1:]
    has_scalar_offset = is_buffer and inst.operands[-1].bank
    return data[0].registers if data and data[0].count > 2 and not has_scalar_offset else []


def _dpp_source(inst: Instruction) -> list[Register]:
    found = _sources("v_", "v", 1)(inst) if inst.encoding == "dpp" else []
    return found[:1]


def _hardware_register(names: str) -> Uses:
    return lambda inst: re.findall(r"HW_REG_\w+", inst.text) if re.match(names, inst.name) else []


class _Rule(NamedTuple):
    first: Uses
    second: Uses
    states: int
    generations: range


_ALL = range(6, 10)
_RULES = [
    _Rule(_alu_results, _sources(_VECTOR_MEMORY, "s"), 5, range(8, 10)),
    _Rule(_alu_results, _sources("s_(buffer_)?load", "s", 1), 4, range(6, 7)),
    _Rule(_alu_results, _sources("v_(read|write)lane", "s", 2), 4, _ALL),
    _Rule(_alu_results, _implicit("^v_div_fmas", VCC), 4, _ALL),
    _Rule(_alu_results, _dpp_source, 2, _ALL),
    _Rule(_alu_results, _implicit(r"^\w+_dpp", EXEC), 5, _ALL),
    _Rule(_wide_store_data, _alu_results, 1, range(7, 10)),
    _Rule(_hardware_register("s_setreg"), _hardware_register("s_getreg"), 2, _ALL),
    _Rule(_hardware_register("s_setreg"), _hardware_register("s_setreg"), 1, _ALL),
    _Rule(_scalar_result, _implicit(r"^s_sendmsg| gds\b", M0), 1, range(8, 10)),
    _Rule(_scalar_result, _implicit("^s_movrel|^v_interp", M0), 1, range(9, 10)),
]


def faults(code: Code, processor: Processor) -> Iterator[str]:
    rules = [rule for rule in _RULES if processor.generation in rule.generations]
    instructions, before = code.instructions, defaultdict(list)
    for number, inst in enumerate(instructions):
        if not re.match("s_(branch|setpc|endpgm)", inst.name):
            before[number + 1].append(number)
        if "branch" in inst.name and inst.operands and inst.operands[0].text in code.labels:
            before[code.labels[inst.operands[0].text]].append(number)
    for number, inst in enumerate(instructions):
        for rule in rules:
            if not (used := set(rule.second(inst))):
                continue
            work = [(earlier, 0) for earlier in before[number]]
            while work:
                earlier, passed = work.pop()
                if used.intersection(rule.first(instructions[earlier])):
                    nop, first = f"s_nop {rule.states - passed - 1}", instructions[earlier]
                    yield f"'{inst.text}' needs an '{nop}' after '{first.text}'"
                if (passed := passed + _wait_states(instructions[earlier])) < rule.states:
                    work += [(each, passed) for each in before[earlier]]


def _wait_states(inst: Instruction) -> int:
    if inst.name == "asm":
        lines = (line.strip() for line in inst.text.splitlines())
        return sum(bool(line) and not line.startswith(";") for line in lines)
    has_count = inst.name == "s_nop" and inst.operands and isinstance(inst.operands[0].number, int)
    return 1 + int(inst.operands[0].number or 0) if has_count else 1
