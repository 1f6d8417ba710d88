"""The worklist driver, which applies rules to a function's instructions until none fires."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from harness.backend.rules import RuleSet, Switchboard
from harness.ir.types import Type
from harness.ir.values import Function, Inst, Local, Value

# Far beyond any real function; only two rules that undo each other get here.
_FIRINGS_PER_INSTRUCTION = 200


class Builder:
    """What a rule changes the function through, so that the driver sees every change."""

    position: Inst  # new instructions go before this one

    def __init__(self) -> None:
        self.worklist: dict[Inst, None] = {}  # a stack without duplicates

    def make(
        self, op: str, type_: Type, operands: Sequence[Value], flags: frozenset[str] = frozenset()
    ) -> Inst:
        inst = Inst(op, type_, operands, flags)
        inst.insert_before(self.position)
        self.revisit(inst)
        return inst

    def replace(self, old: Inst, new: Value) -> None:
        """Give all uses of `old` to `new`, and erase it."""
        self.revisit(*old.users, new)
        old.replace_uses_with(new)
        old.replacement = new
        self.erase(old)

    def erase(self, inst: Inst) -> None:
        operands = inst.operands
        inst.erase()
        self.revisit(*operands)
        for operand in operands:
            # A rule that waited for this to have a single use may fire now.
            if isinstance(operand, Local) and len(operand.users) == 1:
                self.revisit(*operand.users)

    def revisit(self, *values: Value) -> None:
        for value in values:
            if isinstance(value, Inst):
                self.worklist.pop(value, None)
                self.worklist[value] = None

    def is_removable(self, inst: Inst) -> bool:
        """Whether the instruction may go once nothing uses it."""
        raise NotImplementedError


B = TypeVar("B", bound=Builder)


def rewrite(
    function: Function,
    rules: RuleSet[Inst, B, Value],
    builder: B,
    board: Switchboard,
    *,
    users_first: bool = False,
) -> bool:
    """Run the rules to a fixed point, deleting dead code. Returns whether anything changed.

    A rule returns the value that replaces its instruction, the instruction itself if it made
    its changes in place, or None.
    """
    budget = _FIRINGS_PER_INSTRUCTION * (sum(1 for _ in function) + 1)
    changed, fired = False, True
    # A rule may look further than the worklist follows, so sweep until a sweep finds nothing.
    while fired:
        fired = False
        instructions = list(function)
        changed |= _erase_dead(instructions, builder)
        builder.worklist = dict.fromkeys(instructions if users_first else reversed(instructions))
        while builder.worklist:
            inst, _ = builder.worklist.popitem()
            if inst.block is None or _erase_dead([inst], builder):
                continue
            builder.position, operands = inst, inst.operands
            result = rules.apply(inst.op, inst, builder, board)
            if result is None:
                continue
            if result is inst:
                builder.revisit(*operands, *inst.users, inst)
            else:
                builder.replace(inst, result)
            _erase_dead([value for value in operands if isinstance(value, Inst)], builder)
            changed = fired = True
            budget -= 1
            assert budget, f"the rules do not settle on @{function.name}; try --trace-rules"
    return changed


def _erase_dead(candidates: list[Inst], builder: Builder) -> bool:
    """Erase the unused candidates and all that only they used, so that use counts stay true."""
    erased, pending = False, list(candidates)
    while pending:
        inst = pending.pop()
        if inst.block is not None and not inst.users and builder.is_removable(inst):
            pending += (value for value in inst.operands if isinstance(value, Inst))
            builder.erase(inst)
            erased = True
    return erased
