"""For each processor, the kinds of instruction that may not follow each other closely.

Those before gfx10, and gfx942's, need wait states, as in the tables of AMD's manuals. The later
ones are errata, which a wait for one of the ALUs' counters or some other instruction ends.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from harness.verify.targets.amdgpu.hazards.uses import (
    WAIT_FOR_VECTOR_ALU,
    drains_vector_alu,
    is_lds,
    is_scalar_alu,
    is_scalar_load,
    is_transcendental,
    is_vector_alu,
    is_vector_memory,
    reads_vcc_unnamed,
    uses,
    wait_states,
    waits_for,
)
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import EXEC, M0, VCC, Instruction, Operand, Register

Keys = Callable[[Instruction], Collection[Any]]  # mostly registers, which both ends must share
Test = Callable[[Instruction], object]


class Clock(NamedTuple):
    """A hazard is over once the instructions after its start have ticked so often."""

    ticks: Callable[[Instruction], int]
    limit: int = 1


@dataclass(frozen=True, eq=False)
class Rule:
    first: Keys
    second: Keys
    clocks: Sequence[Clock]
    remedy: str = ""  # by default, an s_nop
    # Some need a third instruction before the first, which is the `first` of another rule.
    primed_by: Rule | None = None
    priming_keys: Callable[[set[Any]], Iterable[Any]] = set  # from those that the two share
    primes_itself: bool = False  # the first may be the third as well
    is_inherited: bool = False  # the caller may have started it


def _named(pattern: str) -> Test:
    return lambda inst: re.match(pattern, inst.name)


def _if(applies: Test, keys: Keys = lambda inst: "!") -> Keys:
    return lambda inst: keys(inst) if applies(inst) else ()


def _reads(applies: Test, bank: str) -> Keys:
    return _if(applies, lambda inst: [each for each in uses(inst).reads if each[0] == bank])


def _writes(applies: Test, bank: str = "") -> Keys:
    return _if(applies, lambda inst: [r for r in uses(inst).writes if bank in ("", r[0])])


def _special(applies: Test, index: int) -> Keys:
    return _if(applies, lambda inst: [("s", index)])


def _source(applies: Test, position: int, bank: str) -> Keys:
    def keys(inst: Instruction) -> list[Register]:
        found = (r for each in inst.operands[position : position + 1] for r in each.registers)
        return [register for register in found if register[0] == bank]

    return _if(applies, keys)


def _states(first: Keys, second: Keys, count: int) -> Rule:
    return Rule(first, second, [Clock(wait_states, count)])


def _until(*tests: Test) -> Clock:
    return Clock(lambda inst: any(test(inst) for test in tests))


def _waiting(counter: str) -> Test:
    return partial(waits_for, counter=counter)


def _first_operand(inst: Instruction) -> list[Register]:
    return inst.operands[0].registers if inst.operands else []


def _is_dpp(inst: Instruction) -> bool:
    return inst.encoding.endswith("dpp")


def _wide_store_data(inst: Instruction) -> list[Register]:
    is_buffer = "buffer_" in inst.name
    if not re.match(r"(t?buffer|flat|global|scratch)_(store|atomic)", inst.name):
        return []
    data = [each for each in inst.operands[: 1 if is_buffer else 3] if each.bank == "v"][-1:]
    has_scalar_offset = is_buffer and any(each.bank for each in inst.operands[-1:])
    return data[0].registers if data and data[0].count > 2 and not has_scalar_offset else []


def _hardware_register(name: str) -> Keys:
    return _if(_named(name), lambda inst: re.findall(r"HW_REG_\w+", inst.text))


_VALU_RESULTS, _SALU_RESULTS = _writes(is_vector_alu), _writes(is_scalar_alu)


def _before_gfx10(processor: Processor) -> Iterator[Rule]:
    generation, sets = processor.generation, _hardware_register("s_setreg")
    yield _states(_VALU_RESULTS, _source(_named("v_(read|write)lane"), 2, "s"), 4)
    yield _states(_VALU_RESULTS, _special(_named("v_div_fmas"), VCC), 4)
    yield _states(_VALU_RESULTS, _reads(_is_dpp, "v"), 2)
    yield _states(_VALU_RESULTS, _special(_is_dpp, EXEC), 5)
    yield _states(sets, _hardware_register("s_getreg"), 2)
    yield _states(sets, sets, 1 if generation < 8 else 2)
    if generation == 6:
        yield _states(_VALU_RESULTS, _reads(is_scalar_load, "s"), 4)
    else:
        yield _states(_wide_store_data, _VALU_RESULTS, 2 if processor.is_cdna3 else 1)
    if generation >= 8:
        yield _states(_VALU_RESULTS, _reads(is_vector_memory, "s"), 5)
        yield _states(_SALU_RESULTS, _special(_named("s_sendmsg"), M0), 1)
    if generation == 9:
        yield _states(_SALU_RESULTS, _special(_named("s_movrel|v_interp"), M0), 1)


def _writes_part(inst: Instruction) -> bool:
    """Of a register, other than its low half."""
    is_selected = inst.modifiers.get("dst_sel", "DWORD") != "DWORD"
    is_plain = not re.match(r"v_(pk_|\w+_mix|dot|perm)", inst.name)
    is_high = is_plain and len(inst.operands) < 5 and inst.flags("op_sel")[len(inst.operands) - 1]
    return is_vector_alu(inst) and (is_selected or bool(is_high) or "mixhi" in inst.name)


def _of_gfx942() -> Iterator[Rule]:
    """Some results cannot be forwarded to the next instruction."""
    takes_lane = _named("v_(readfirst|read|write)lane")
    is_ordinary = _if(lambda inst: not is_transcendental(inst), _reads(is_vector_alu, "v"))
    yield _states(_writes(is_transcendental), is_ordinary, 1)
    yield _states(_writes(_writes_part, "v"), _reads(is_vector_alu, "v"), 1)
    yield _states(_VALU_RESULTS, _reads(is_vector_alu, "s"), 2)
    yield _states(_VALU_RESULTS, _source(_named("v_read(first)?lane"), 1, "v"), 1)
    yield _states(_VALU_RESULTS, _special(takes_lane, EXEC), 4)


def _in_clause(kind: Test) -> Iterator[Rule]:
    """After a page fault, a whole run of accesses starts again, and must do the same."""
    ends = [Clock(lambda inst: not kind(inst))]
    addresses = _if(kind, lambda inst: uses(inst).reads if uses(inst).writes else ())
    yield Rule(addresses, _writes(kind), ends, "s_nop 0")
    yield Rule(
        _if(kind, _if(_named(r"\w+_load"))), _if(kind, _if(_named(r"\w+_store"))), ends, "s_nop 0"
    )


def _after_dot_product() -> Rule:
    is_dot = _named("v_dot")
    reads = _reads(lambda inst: not is_dot(inst), "v")
    return _states(_writes(is_dot, "v"), reads, 3)


def _is_per_lane_access(inst: Instruction) -> bool:
    return is_vector_memory(inst) or is_lds(inst)


def _ends_scalar_loads(inst: Instruction) -> bool:
    is_program_control = re.match(
        r"s_(wait|nop|c?branch|clause|barrier|sleep|setprio|inst_)", inst.name
    )
    is_wait = inst.modifiers.get("lgkmcnt") == "0" or inst.text in (
        "s_waitcnt 0",
        "s_waitcnt_lgkmcnt null, 0x0",
    )
    return is_wait or (is_scalar_alu(inst) and not is_program_control)


def _waits_for_everything(inst: Instruction) -> bool:
    return inst.text in ("s_waitcnt 0", "s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)")


def _of_gfx1010() -> Iterator[Rule]:
    scalars = _if(
        _is_per_lane_access, lambda i: [*_reads(_is_per_lane_access, "s")(i), ("s", EXEC)]
    )
    ends = _until(is_vector_alu, _waits_for_everything, _waiting("vm_vsrc"))
    named_result = _if(_named("s_"), lambda inst: uses(inst).writes & set(_first_operand(inst)))
    yield Rule(scalars, named_result, [ends], "s_waitcnt_depctr depctr_vm_vsrc(0)")
    ends = _until(_ends_scalar_loads)
    yield Rule(
        _reads(is_scalar_load, "s"), _writes(is_vector_alu, "s"), [ends], "s_mov_b32 null, 0"
    )
    sets_exec = _if(is_vector_alu, lambda inst: uses(inst).writes & {("s", EXEC)})
    ends = _until(_writes(is_vector_alu, "s"), _waiting("sa_sdst"))
    yield Rule(_reads(_named("s_"), "s"), sets_exec, [ends], "s_waitcnt_depctr depctr_sa_sdst(0)")
    # Across a branch, an access to the LDS and one to memory may overtake each other.
    remedy = "s_waitcnt_vscnt null, 0x0"
    is_remedy: Test = lambda inst: inst.text == remedy  # noqa: E731
    is_addressed, is_flat = _named("t?buffer_|image_|global_|scratch_"), _named("flat_")
    for one, other in ((is_lds, is_addressed), (is_addressed, is_lds)):
        earlier = Rule(_if(other), _if(one), [_until(one, is_flat, is_remedy)])
        ends = _until(one, other, is_flat, is_remedy)
        yield Rule(_if(_named("s_c?branch")), _if(one), [ends], remedy, earlier)
    is_scattered = _if(
        lambda i: i.name.startswith("image") and any(len(o.parts) > 5 for o in i.operands)
    )
    yield _states(is_scattered, _if(lambda i: "buffer_" in i.name and i.number("offset") & 6), 1)


def _of_gfx10() -> Iterator[Rule]:
    ends = [Clock(wait_states, 3), _until(is_vector_alu, _named("s_waitcnt"))]
    yield Rule(_if(_named(r"\w+_atomic_f")), _if(_named("s_denorm_mode")), ends)


def _before_permlane() -> Rule:
    ends = _until(lambda inst: is_vector_alu(inst) and inst.name != "v_nop")
    return Rule(_if(_named("v_cmpx")), _if(_named("v_permlane")), [ends], "v_mov_b32 v0, v0")


def _halves(operands: Iterable[Operand]) -> list[tuple[Register, str]]:
    return [(r, half) for each in operands for r in each.registers for half in each.half or "lh"]


def _after_transcendental() -> Rule:
    results = _if(is_transcendental, lambda inst: _halves(inst.operands[:1]))
    sources = _if(is_vector_alu, lambda inst: _halves(uses(inst).sources))
    ends = [_until(drains_vector_alu), Clock(is_vector_alu, 6), Clock(is_transcendental, 2)]
    return Rule(results, sources, ends, WAIT_FOR_VECTOR_ALU)


def _lane_masks(inst: Instruction) -> list[Register]:
    if reads_vcc_unnamed(inst) and is_vector_alu(inst):
        return [("s", VCC), ("s", VCC + 1)]
    has_mask = "cndmask" in inst.name or (inst.has_carry and len(inst.operands) > 4)
    return (
        [r for each in inst.operands[-1:] for r in each.registers if r[1] < M0] if has_mask else []
    )


def _scalars(registers: Iterable[Register]) -> list[Register]:
    """The general ones and vcc."""
    return [each for each in registers if each[0] == "s" and each[1] < VCC + 2]


_SCALARS = _scalars(("s", index) for index in range(128))


def _stale_scalars(rule: Callable[..., Rule], wait: str, drains: Test) -> Iterator[Rule]:
    """A write to one that the vector unit has read needs a wait before its use or a call."""

    def reads(applies: Test, is_vcc: bool | None = None) -> Keys:
        def keys(inst: Instruction) -> list[Register]:
            leaves = inst.name in ("s_setpc_b64", "s_swappc_b64")
            found = _SCALARS if leaves else _scalars(uses(inst).reads) if applies(inst) else []
            return [each for each in found if is_vcc in (None, each[1] >= VCC)]

        return keys

    ends, any_alu = _until(drains, _waiting("sa_sdst")), _named("[sv]_(?!load|buffer)")
    yield rule(_SALU_RESULTS, reads(any_alu), [ends], f"{wait} depctr_sa_sdst(0)")
    for is_vcc, counter in ((True, "va_vcc"), (False, "va_sdst")):
        ends = _until(drains, _waiting(counter), reads(is_scalar_alu, is_vcc))
        yield rule(
            _VALU_RESULTS, reads(is_vector_alu, is_vcc), [ends], f"{wait} depctr_{counter}(0)"
        )


def _of_two_passes() -> Iterator[Rule]:
    """gfx11 runs a wave of 64 lanes as two halves, and the second may see a later mask."""

    def reads_another_scalar(inst: Instruction) -> bool:
        has_literal = any(each.is_literal for each in inst.operands)
        return is_vector_alu(inst) and (has_literal or bool(_reads(is_vector_alu, "s")(inst)))

    masks = Rule(
        _lane_masks,
        _lane_masks,
        [_until(reads_another_scalar, _writes(is_vector_alu, "s"), _waiting("sa_sdst"))],
    )
    yield from _stale_scalars(
        partial(Rule, primed_by=masks), "s_waitcnt_depctr", _named("s_swappc")
    )


def _of_gfx12() -> Iterator[Rule]:
    """The vector unit may keep a copy of any pair of scalar registers that it has read."""

    def pairs(registers: Iterable[Register]) -> list[int]:
        return [index // 2 for _, index in _scalars(registers)]

    tracked = _if(is_vector_alu, lambda inst: pairs(uses(inst).reads))
    after_a_read = partial(
        Rule,
        primed_by=Rule(tracked, tracked, [], is_inherited=True),
        priming_keys=pairs,
        primes_itself=True,
    )
    drains = _named("s_(buffer_)?load|t?buffer_|image_|s_swappc")
    return _stale_scalars(after_a_read, "s_wait_alu", drains)


def _after_exports() -> Iterator[Rule]:
    """A wave must lower its priority after a run of exports, and idle for two states."""
    exports, lowers = _if(_named("exp")), _if(lambda inst: inst.text == "s_setprio 0")
    at_once = [Clock(lambda inst: 1)]
    yield Rule(
        exports, _if(lambda inst: not (exports(inst) or lowers(inst))), at_once, "s_setprio 0"
    )
    idling = Clock(lambda inst: wait_states(inst) * (inst.name == "s_nop"), 2)
    works = _if(_named("(?!s_nop|s_waitcnt)"))
    yield Rule(lowers, works, [idling], primed_by=Rule(exports, lowers, at_once))


def rules_for(processor: Processor, is_compute: bool) -> Iterator[Rule]:
    generation, family = processor.generation, processor.family
    yield from _before_gfx10(processor) if generation < 10 else ()
    yield from _of_gfx942() if processor.is_cdna3 else ()
    yield from [_after_dot_product()] if processor.aligns_vgprs else ()
    yield from _in_clause(is_scalar_load) if processor.may_replay else ()
    yield from _in_clause(is_vector_memory) if processor.may_replay and generation < 10 else ()
    yield from _of_gfx10() if generation == 10 else ()
    yield from _of_gfx1010() if family.startswith("gfx101") else ()
    if generation > 10 or family.startswith("gfx101"):
        yield _before_permlane()
    if family == "gfx1100":
        yield _after_transcendental()
    yield from _of_two_passes() if generation == 11 and processor.lanes == 64 else ()
    yield from _after_exports() if family == "gfx1150" and not is_compute else ()
    yield from _of_gfx12() if generation == 12 else ()
