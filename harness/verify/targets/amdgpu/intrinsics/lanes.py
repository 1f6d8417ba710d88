"""The intrinsics that look beyond their own lane. Only whole waves can give them a meaning."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from harness.ir.types import I1
from harness.ir.values import Const, Inst
from harness.verify.interpreter.state import Meaning, Scalars, State
from harness.verify.langref.names import operation
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, bit_count, ones, unsigned
from harness.verify.model.behaviour import Event
from harness.verify.model.choices import UNKNOWN, Choices, either, exact_combinations
from harness.verify.targets.amdgpu import gcn, waves
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.intrinsics.context import gpu
from harness.verify.targets.amdgpu.memory_model.actions import Kind
from harness.verify.targets.amdgpu.waves import Waves
from harness.verify.verdicts import NotChecked, unexplained

IN_WAVES: dict[str, Meaning] = {}
CROSSING = (
    "readlane writelane ds.bpermute ds.permute ds.swizzle update.dpp mov.dpp permlane16 permlanex16"
    " permlane64 wqm.vote"
).split()
# These pace the hardware, and must stay.
PACING = (
    "s.barrier s.sleep s.setprio s.dcache.inv s.dcache.inv.vol s.dcache.wb s.dcache.wb.vol".split()
)
_FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split()
_INTEGER_PREDICATES = "eq ne ugt uge ult ule sgt sge slt sle".split()


def in_waves(*names: str) -> Callable[[Meaning], Meaning]:
    def register(meaning: Meaning) -> Meaning:
        IN_WAVES.update({f"llvm.amdgcn.{name}": meaning for name in names})
        return meaning

    return register


def immediate(inst: Inst, position: int) -> int:
    if not isinstance(operand := inst.operands[position], Const):
        raise NotChecked("cannot model '{}'", inst.text)
    return operand.bits


def must_be_given(state: State, name: str) -> None:
    """What the hardware or the caller sets up."""
    environment = GpuEnvironment.of(state.frame.environment)
    # A kernel always has its ids in x, so clang says that it does without them.
    is_always = environment.is_kernel and name in ("workitem-id-x", "workgroup-id-x")
    if f"amdgpu-no-{name}" in environment.function.attributes and not is_always:
        state.undefined_for(state.active, f"needs the {name}, which it says it does not")
    if gpu(state).waves and (
        environment.is_shader or "amdgpu_gfx" in environment.function.keywords
    ):
        raise NotChecked("cannot model '{}' in a shader", state.frame.inst.text)


def _waves(state: State) -> Waves:
    found = gpu(state).waves
    assert found
    return found


def _lane(state: State) -> Numbers:
    return _waves(state).lane.astype(int)


def _exact(state: State, value: Choices) -> Bits:
    state.abandon(~value.is_settled, "what other lanes see of it is no one value")
    return value.first


def _uniform(state: State, value: Choices) -> Bits:
    """An operand that must be the same in all lanes."""
    bits = _exact(state, value)
    state.abandon(
        bits != bits[_waves(state).first_of(state.active)], "a lane number is not uniform"
    )
    return bits


def _from_lane(state: State, values: Scalars, lane: Numbers) -> tuple[Scalars, Mask]:
    """With whether that lane is active. What another holds is nobody's to know."""
    inputs = _waves(state).input_of(lane)
    is_active = (lane >= 0) & state.active[inputs]
    return [each.at(inputs).marked(UNKNOWN, ~is_active) for each in values], is_active


@in_waves("readfirstlane")
def _first_lane(state: State, inst: Inst) -> Scalars:
    return [each.at(_waves(state).first_of(state.active)) for each in state[inst.operands[0]]]


@in_waves("readlane")
def _read_lane(state: State, inst: Inst) -> Scalars:
    lane = _uniform(state, state[inst.operands[1]][0]) % _waves(state).shape.lanes
    return _from_lane(state, state[inst.operands[0]], lane.astype(int))[0]


@in_waves("writelane")
def _write_lane(state: State, inst: Inst) -> Scalars:
    new, lane, old = (state[operand] for operand in inst.operands)
    is_own = _uniform(state, lane[0]) % _waves(state).shape.lanes == _waves(state).lane
    for each in new:
        _uniform(state, each)
    return [either(is_own, *pair) for pair in zip(new, old)]


@in_waves("ballot", "icmp", "fcmp")
def _ballot(state: State, inst: Inst) -> Scalars:
    operands, name = [(each.type, state[each][0]) for each in inst.operands], operation(inst)[-4:]
    holds = operands[0][1]
    if len(operands) > 1:
        table = dict(
            enumerate(_INTEGER_PREDICATES, 32) if name == "icmp" else enumerate(_FLOAT_PREDICATES)
        )
        if immediate(inst, 2) not in table:
            return [state.poison(inst.type)]
        holds = state.compute(f"{name} {table[immediate(inst, 2)]}", I1, *operands[:2])
    is_set, own = _exact(state, holds) == 1, _waves(state)
    bits = own.ballot(is_set & state.active) & np.where(
        own.is_whole, WORD(ones(64)), WORD(1) << own.lane
    )
    return [Choices.exactly(unsigned(bits, inst.type.bits))]


@in_waves("inverse.ballot")
def _own_bit(state: State, inst: Inst) -> Scalars:
    return [Choices.exactly(_uniform(state, state[inst.operands[0]][0]) >> _waves(state).lane & 1)]


@in_waves("wqm.vote")
def _vote(state: State, inst: Inst) -> Scalars:
    is_set = (_exact(state, state[inst.operands[0]][0]) == 1) & state.active
    return [Choices.exactly(unsigned(is_set.reshape(-1, 4).any(1).repeat(4), 1))]


@in_waves("mbcnt.lo", "mbcnt.hi")
def _count_below(state: State, inst: Inst) -> Scalars:
    mask, base = exact_combinations(*(state[operand][0] for operand in inst.operands))
    below = ((WORD(1) << _waves(state).lane) - 1 >> 32 * inst.callee.endswith("hi"))[mask.owner]
    return [mask.with_bits(bit_count(mask.bits & below) + base.bits & ones(32))]


@in_waves("update.dpp", "mov.dpp")
def _dpp(state: State, inst: Inst) -> Scalars:
    control, rows, banks, is_bound = (immediate(inst, n) for n in range(-4, 0))
    source = state[inst.operands[-5]]
    old = (
        state[inst.operands[0]]
        if "update" in inst.callee
        else [state.poison(inst.type.scalar)] * len(source)
    )
    moved, is_there = _from_lane(state, source, waves.dpp_source(control, _lane(state)))
    is_on = waves.is_in_dpp_masks(rows, banks, _lane(state)) & (is_there | bool(is_bound))
    return [either(is_on, either(is_there, a, state.constant(0)), b) for a, b in zip(moved, old)]


@in_waves("permlane16", "permlanex16")
def _permlane(state: State, inst: Inst) -> Scalars:
    low, high = (_uniform(state, state[operand][0]) for operand in inst.operands[2:4])
    lane = waves.permlane_source(low | high << 32, "x16" in inst.callee, _lane(state))
    moved, is_there = _from_lane(state, state[inst.operands[1]], lane)
    others = [state.constant(0)] * len(moved) if immediate(inst, 5) else state[inst.operands[0]]
    return [either(is_there | bool(immediate(inst, 4)), *pair) for pair in zip(moved, others)]


@in_waves("permlane64")
def _other_half(state: State, inst: Inst) -> Scalars:
    lane = _lane(state) ^ 32 * (_waves(state).shape.lanes == 64)
    return _from_lane(state, state[inst.operands[0]], lane)[0]


@in_waves("ds.bpermute", "ds.swizzle")
def _pull(state: State, inst: Inst) -> Scalars:
    if "swizzle" in inst.callee:
        value, lane = inst.operands[0], waves.swizzle_source(immediate(inst, 1), _lane(state))
    else:
        address, value = _exact(state, state[inst.operands[0]][0]), inst.operands[1]
        lane = waves.permute_lane(
            address, GpuEnvironment.of(state.frame.environment).permute_span, _lane(state)
        )
    (moved,), is_there = _from_lane(state, state[value], lane)
    return [either(is_there, moved, state.constant(0))]


@in_waves("ds.permute")
def _push(state: State, inst: Inst) -> Scalars:
    address, sender = _exact(state, state[inst.operands[0]][0]), np.full(state.count, -1)
    lane = waves.permute_lane(
        address, GpuEnvironment.of(state.frame.environment).permute_span, _lane(state)
    )
    sender[_waves(state).input_of(lane)[state.active]] = np.flatnonzero(state.active)
    return [either(sender >= 0, state[inst.operands[1]][0].at(sender), state.constant(0))]


@in_waves("wavefrontsize")
def _size(state: State, inst: Inst) -> Scalars:
    return [state.constant(_waves(state).shape.lanes)]


@in_waves("wqm", "softwqm", "set.inactive")
def _same(state: State, inst: Inst) -> Scalars:
    """They only change what the lanes have that we do not judge."""
    return state[inst.operands[0]]


@in_waves("wwm", "strict.wwm", "strict.wqm")
def _whole_wave(state: State, inst: Inst) -> Scalars:
    if _waves(state).shape.crosses_lanes:
        reason = "cannot follow the IR into the lanes that are inactive"
        state.observer.behaviour.doubts[unexplained(reason)] = ~state.nobody
    return state[inst.operands[0]]


@in_waves("kill", "wqm.demote")
def _kill(state: State, inst: Inst) -> Scalars:
    if _waves(state).shape.crosses_lanes:
        state.observer.behaviour.doubts[
            unexplained("cannot follow the IR into the lanes that only help")
        ] = ~state.nobody
    with state.only(state.settle(inst.operands[0]).bits == 0):
        state.unwinding, state.active = state.active, state.nobody
    return []


@in_waves("live.mask", "ps.live")
def _is_live(state: State, inst: Inst) -> Scalars:
    return [state.constant(1)]


@in_waves("is.shared", "is.private")
def _is_in_aperture(state: State, inst: Inst) -> Scalars:
    aperture = gcn.SHARED_APERTURE if "shared" in inst.callee else gcn.PRIVATE_APERTURE
    (pointer,) = exact_combinations(state[inst.operands[0]][0])
    return [pointer.with_bits(unsigned(pointer.bits >> 32 == aperture >> 32, 1))]


@in_waves("dispatch.ptr", "queue.ptr", "implicitarg.ptr", "kernarg.segment.ptr")
def _runtime_pointer(state: State, inst: Inst) -> Scalars:
    name = operation(inst).removeprefix("llvm.amdgcn.").removesuffix(".ptr")
    environment = GpuEnvironment.of(state.frame.environment)
    must_be_given(state, f"{name}-ptr")
    is_there = environment.is_kernel if "kernarg" in name else not environment.is_shader
    if not is_there or (name != "implicitarg" and "kernarg" not in name and not environment.is_hsa):
        raise NotChecked("cannot model '{}' here", inst.text)
    return [state.constant(gpu(state).dispatch.pointers[name])]


@in_waves("dispatch.id")
def _dispatch_id(state: State, inst: Inst) -> Scalars:
    must_be_given(state, "dispatch-id")
    return [Choices.exactly(gpu(state).dispatch.id)]


@in_waves(*PACING)
def _pace(state: State, inst: Inst) -> Scalars:
    name = operation(inst).removeprefix("llvm.amdgcn.")
    if name == "s.barrier":
        gpu(state).note(state, Kind.BARRIER)
    if name != "s.barrier" or _waves(state).shape.has_several_waves:
        state.record(Event(name.replace(".", "_"), inst.text, state.active))
    return []


@in_waves("wave.barrier", "sched.barrier", "sched.group.barrier", "iglp.opt")
def _hint(state: State, inst: Inst) -> Scalars:
    return []
