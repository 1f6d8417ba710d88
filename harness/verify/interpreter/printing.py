"""What `printf`, `puts` and `putchar` print, if nobody uses their results."""

from __future__ import annotations

import re

from harness.files import encode
from harness.ir.tokens import unquote
from harness.ir.types import IntType, PointerType, integer
from harness.ir.values import Inst, Value, Verbatim
from harness.verify.interpreter import strings
from harness.verify.interpreter.state import Meaning, Scalars, State
from harness.verify.langref import rights
from harness.verify.model import scalars
from harness.verify.model.behaviour import Event
from harness.verify.model.choices import Choices, Seen

_FORMATS = {"puts": b"%s\n", "putchar": b"%c"}
_TAKES = {b"%s": PointerType, b"%c": IntType}


def meaning_of(state: State, inst: Inst) -> Meaning | None:
    operands, format_ = list(inst.operands), _FORMATS.get(inst.callee)
    if inst.callee == "printf" and operands:
        format_ = _constant_string(state, operands.pop(0))
    if format_ is None or inst.users:
        return None
    parts = re.findall(rb"%.?|.", format_, re.DOTALL)
    wanted = [_TAKES.get(part) for part in parts if part[:1] == b"%" and part != b"%%"]
    if wanted != [type(each.type) for each in operands[: len(wanted)]]:
        return None

    def meaning(state: State, inst: Inst) -> Scalars:
        given = iter(inst.operands[inst.callee == "printf" :])
        for part in parts:
            if part == b"%s":
                for byte, inputs in strings.characters(state, next(given)):
                    with state.only(inputs):
                        _print(state, Choices.exactly(byte))
            else:
                _print(
                    state, state.settle(next(given)) if part == b"%c" else state.constant(part[0])
                )
        return [state.constant(0) for _ in scalars.scalar_types(inst.type)]

    return meaning


def _constant_string(state: State, pointer: Value) -> bytes | None:
    name = pointer.text[1:] if isinstance(pointer, Verbatim) else ""
    variable = state.module.variable(name)
    if not variable or variable.kind != "constant" or variable.is_replaceable:
        return None
    text = variable.initializer.text if isinstance(variable.initializer, Verbatim) else ""
    data = (
        encode(unquote(text[1:])) if text.startswith('c"') else b"\0" * (text == "zeroinitializer")
    )
    return data.partition(b"\0")[0] if b"\0" in data else None


def _print(state: State, character: Choices) -> None:
    seen = Seen("character", integer(8), scalars.resized(character, 8).distinct())
    state.needs(rights.WRITE | rights.WRITE_HIDDEN, state.active)
    state.record(Event("print", state.frame.inst.text, state.active, [seen]))
