"""Where a function may be changed, and within which limits, for it to stay valid and defined."""

from __future__ import annotations

from random import Random

from harness.fuzz.draft import Draft, is_number
from harness.ir import ops
from harness.ir.types import I1, I32, VOID
from harness.ir.values import Const, Inst


def inner(draft: Draft) -> list[Inst]:
    """Those that need be neither the first nor the last of their block."""
    bodies = (list(block)[:-1] for block in draft.function.blocks)
    return [inst for body in bodies for inst in body if inst.op not in ("phi", "landingpad")]


def data_operands(draft: Draft) -> list[tuple[Inst, int]]:
    """The places that hold a number which is data, as opposed to a part of the instruction."""
    return [
        (inst, index)
        for inst in draft.function
        for index, operand in enumerate(inst.operands[: _data_count(inst)])
        if is_number(operand.type) and inst.op != "opaque"
    ]


def free_operands(draft: Draft) -> list[tuple[Inst, int]]:
    """Those that may be any value."""
    return [
        (inst, index)
        for inst, index in data_operands(draft)
        if inst.op != "phi"
        and not _must_be_constant(inst, index)
        and not _is_descriptor(inst, index)
    ]


def _must_be_constant(inst: Inst, index: int) -> bool:
    operand = inst.operands[index]
    if inst.op == "shufflevector":
        return index == 2
    is_dmask = ".image." in inst.callee and index == (inst.type is VOID)
    is_option = operand.type is I1 or any(
        word in inst.callee for word in ("interp", "fpclass", ".exp.")
    )
    return inst.op == "call" and isinstance(operand, Const) and (is_dmask or is_option)


def in_range(inst: Inst, index: int, constant: Const, chance: Random) -> Const:
    """Beyond its range, an operand would make the whole function poison, or invalid."""
    first, type_ = inst.operands[0].type, constant.type
    if inst.op in ops.SHIFTS and index == 1:
        return Const(type_, constant.bits % first.scalar.bits)
    if inst.op == "shufflevector" and index == 2:
        return Const(type_, chance.randrange(2 * first.lanes))
    if inst.op in ("extractelement", "insertelement") and index == len(inst.operands) - 1:
        return Const.of_int(type_, chance.randrange(first.lanes + (chance.random() < 0.2)))
    if ".image." in inst.callee and _must_be_constant(inst, index):
        data = first if inst.type is VOID else inst.type
        count = (
            1
            if "gather4" in inst.callee
            else chance.choice([data.lanes, chance.randint(0, data.lanes)])
        )
        return Const(type_, sum(chance.sample([1, 2, 4, 8], min(count, 4))))
    if ".interp." in inst.callee and type_ is I32:
        return Const(type_, constant.bits % 4)
    if ".buffer." in inst.callee and type_ is I32 and index:
        return Const(type_, constant.bits & 0x3FFFFFFC)
    return Const(type_, constant.bits or 1) if inst.op in ops.DIVISIONS else constant


def _data_count(inst: Inst) -> int:
    """Cache policies and the like come last."""
    if inst.callee.startswith("llvm.amdgcn.image."):
        return next((n for n, each in enumerate(inst.operands) if n and each.type.lanes > 1), 0)
    if ".buffer." in inst.callee or ".tbuffer." in inst.callee:
        return len(inst.operands) - 1 - (".tbuffer." in inst.callee)
    is_typed = inst.op == "getelementptr" and inst.source_type.depth
    return 2 if is_typed else 1 if inst.op == "switch" else len(inst.operands)


def _is_descriptor(inst: Inst, index: int) -> bool:
    return "buffer." in inst.callee and index == (inst.type is VOID)
