"""The intrinsics that take the place of `shufflevector` for scalable vectors, and `vscale`."""

from __future__ import annotations

from harness.ir.types import I1, ScalableType, Type, integer
from harness.ir.values import Const, Inst
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.langref.names import operation
from harness.verify.verdicts import NotChecked

TABLE = Table()
_FACTORS = range(2, 9)


@TABLE.means("llvm.vscale")
def _vscale(state: State, inst: Inst) -> Scalars:
    if not (vscale := state.layout.vscale) or inst.type != inst.type.scalar:
        raise NotChecked("cannot model '{}'", inst.text)
    fits = vscale >> inst.type.bits == 0
    return [state.constant(vscale, inst.type.bits) if fits else state.poison(inst.type)]


def _immediate(inst: Inst) -> int:
    last = inst.operands[-1]
    assert isinstance(last, Const)
    return last.bits


def _part(inst: Inst, type_: Type) -> slice:
    start = _immediate(inst) * (type_.vscale if isinstance(type_, ScalableType) else 1)
    return slice(start, start + type_.lanes)


@TABLE.means("llvm.vector.extract")
def _extract(state: State, inst: Inst) -> Scalars:
    whole, part = state[inst.operands[0]], _part(inst, inst.type)
    poison = [state.poison(inst.type.scalar)] * inst.type.lanes
    return whole[part] if part.stop <= len(whole) else poison


@TABLE.means("llvm.vector.insert")
def _insert(state: State, inst: Inst) -> Scalars:
    whole, part = list(state[inst.operands[0]]), _part(inst, inst.operands[1].type)
    if part.stop > len(whole):
        return [state.poison(inst.type.scalar)] * len(whole)
    whole[part] = state[inst.operands[1]]
    return whole


@TABLE.means("llvm.vector.splice.left", "llvm.vector.splice.right")
def _splice(state: State, inst: Inst) -> Scalars:
    length, is_left = inst.type.lanes, operation(inst).endswith("left")
    start = _immediate(inst) if is_left else length - _immediate(inst)
    return [*state[inst.operands[0]], *state[inst.operands[1]]][start : start + length]


@TABLE.means(*(f"llvm.vector.interleave{factor}" for factor in _FACTORS))
def _interleave(state: State, inst: Inst) -> Scalars:
    return [each for row in zip(*(state[operand] for operand in inst.operands)) for each in row]


@TABLE.means(*(f"llvm.vector.deinterleave{factor}" for factor in _FACTORS))
def _deinterleave(state: State, inst: Inst) -> Scalars:
    factor, whole = int(operation(inst)[-1]), state[inst.operands[0]]
    return [each for start in range(factor) for each in whole[start::factor]]


@TABLE.means("llvm.get.active.lane.mask")
def _lane_mask(state: State, inst: Inst) -> Scalars:
    """`base + i < n`, without overflow."""
    type_ = inst.operands[0].type
    base, end = ((type_, state[operand][0]) for operand in inst.operands)
    left = state.compute("llvm.usub.sat", type_, end, base)
    wide = integer(max(type_.bits, inst.type.lanes.bit_length()))
    numbers = ((wide, state.constant(n, wide.bits)) for n in range(inst.type.lanes))
    return [state.compute("icmp ult", I1, number, (wide, left)) for number in numbers]
