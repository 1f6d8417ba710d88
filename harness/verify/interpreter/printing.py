"""What `printf`, `fputs` and their kin print, if nobody uses their results."""

from __future__ import annotations

import re

from harness.files import encode
from harness.ir.tokens import unquote
from harness.ir.types import IntType, PointerType, integer
from harness.ir.values import Const, Inst, Value, Verbatim
from harness.verify.interpreter import strings
from harness.verify.interpreter.state import Meaning, Scalars, State
from harness.verify.langref import rights
from harness.verify.model import scalars
from harness.verify.model.behaviour import Event
from harness.verify.model.choices import Choices, Seen

# Which operand is the stream, if one is, and what is printed, unless the next operand says that.
PRINTERS: dict[str, tuple[int | None, bytes | None]] = {
    "printf": (None, None),
    "puts": (None, b"%s\n"),
    "putchar": (None, b"%c"),
    "fprintf": (0, None),
    "fputs": (1, b"%s"),
    "fputc": (1, b"%c"),
    "fwrite": (3, None),
}
_TAKES = {b"%s": PointerType, b"%c": IntType}


def meaning_of(state: State, inst: Inst) -> Meaning | None:
    (stream, format_), numbers = PRINTERS[inst.callee], list(range(len(inst.operands)))
    if inst.users or inst.op != "call" or (stream or 0) not in numbers:
        return None
    numbers = [number for number in numbers if number != stream]
    if inst.callee == "fwrite":
        format_ = _written(state, *inst.operands[:3])
    elif format_ is None and numbers:
        text = _constant(state, inst.operands[numbers.pop(0)])
        format_ = text.partition(b"\0")[0] if b"\0" in text else None
    if format_ is None:
        return None
    parts = re.findall(rb"%.?|.", format_, re.DOTALL)
    wanted = [_TAKES.get(part) for part in parts if part[:1] == b"%" and part != b"%%"]
    if wanted != [type(inst.operands[n].type) for n in numbers[: len(wanted)]]:
        return None

    def meaning(state: State, inst: Inst) -> Scalars:
        given = (inst.operands[number] for number in numbers)
        where = [] if stream is None else state.seen("stream", inst.operands[stream])
        for part in parts:
            if part == b"%s":
                for byte, inputs in strings.characters(state, next(given)):
                    with state.only(inputs):
                        _print(state, Choices.exactly(byte), where)
            elif part == b"%c":
                _print(state, state.settle(next(given)), where)
            else:
                _print(state, state.constant(part[0]), where)
        result = Choices.exactly(state.world.inputs.noise("printed"))
        return [scalars.resized(result, each.bits) for each in scalars.scalar_types(inst.type)]

    return meaning


def _written(state: State, pointer: Value, size: Value, count: Value) -> bytes | None:
    """The format that prints what `fwrite` does, if that is a constant."""
    if not (isinstance(size, Const) and isinstance(count, Const)):
        return None
    text, length = _constant(state, pointer), size.bits * count.bits
    return text[:length].replace(b"%", b"%%") if length <= len(text) else None


def _constant(state: State, pointer: Value) -> bytes:
    """As much as we know of what it points to."""
    name = pointer.text[1:] if isinstance(pointer, Verbatim) else ""
    variable = state.module.variable(name)
    if not variable or variable.kind != "constant" or variable.is_replaceable:
        return b""
    text = variable.initializer.text if isinstance(variable.initializer, Verbatim) else ""
    if text.startswith('c"'):
        return encode(unquote(text[1:]))
    return b"\0" * (text == "zeroinitializer")


def _print(state: State, character: Choices, stream: list[Seen]) -> None:
    seen = Seen("character", integer(8), scalars.resized(character, 8).distinct())
    state.needs(rights.WRITE | rights.WRITE_HIDDEN, state.active)
    kind = "print to a stream" if stream else "print"
    state.record(Event(kind, state.frame.inst.text, state.active, [seen, *stream]))
