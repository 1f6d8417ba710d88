"""Landing pads. Here each takes every exception, so we compare what they claim to catch."""

from __future__ import annotations

import re

from harness.ir.types import Type
from harness.ir.values import Inst
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.langref import rights

TABLE = Table()


def _exception(state: State, type_: Type) -> Scalars:
    return state.world.answer(
        (("exception", type_.text), 0), "the exception", type_, {"noundef": ""}
    )


def clauses(inst: Inst) -> list[str]:
    return (
        re.findall(r"(?:catch|filter) .*?(?=, !|$)", inst.text, re.M)
        if inst.op == "landingpad"
        else []
    )


@TABLE.means("landingpad")
def _landing_pad(state: State, inst: Inst) -> Scalars:
    caught = state.observer.behaviour.caught
    for clause in clauses(inst):
        state.doubt("cannot model which exceptions a landingpad catches")
        caught[clause] = state.active | caught.get(clause, False)
    return _exception(state, inst.type)


def resume(state: State, inst: Inst) -> None:
    for operand in inst.operands:
        for given, own in zip(state[operand], _exception(state, operand.type)):
            is_other = ~given.is_settled | (given.first != own.first)
            state.breaks(rights.UNWIND, is_other, "resumes what it has not caught")
    state.unwinding = state.active
