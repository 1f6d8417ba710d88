"""Simple inline assembly: at most one output, and operands in any VGPR or SGPR."""

from __future__ import annotations

import re

from harness.backend.amdgpu.graph.lower.scalars import Scalars, from_words, to_words
from harness.backend.amdgpu.graph.nodes import GraphBuilder
from harness.backend.amdgpu.machine.details import PLACEHOLDER, InlineAsm
from harness.backend.amdgpu.machine.words import word_count, words_type
from harness.backend.amdgpu.target.unit import Unsupported
from harness.ir.tokens import unquote
from harness.ir.types import VOID
from harness.ir.values import Const, Inst

_MAX_WORDS = 4


def _parse(callee: str) -> InlineAsm:
    template, constraints = map(unquote, re.findall(r'"[^"]*"', callee))
    # Every asm statement is taken to clobber these.
    wanted = [c for c in constraints.split(",") if c not in ("", "~{memory}", "~{scc}")]
    output = wanted.pop(0)[1:] if wanted and wanted[0] in ("=v", "=s", "=&v", "=&s") else ""
    for constraint in wanted:
        if constraint not in ("v", "s", "i", "n"):
            raise Unsupported(f"the asm constraint '{constraint}'")
    for name in PLACEHOLDER.findall(template):
        if name != "$" and not (name and int(name.strip("{}")) < len(wanted) + bool(output)):
            raise Unsupported(f"the asm operand '${name}'")
    return InlineAsm(template, output, wanted)


def lower_asm(b: GraphBuilder, inst: Inst, operands: list[Scalars]) -> Scalars:
    asm, values = _parse(inst.callee), []
    for type_ in (value.type for value in (inst, *inst.operands) if value.type is not VOID):
        if type_.scalar.bits < 8 or word_count(type_) > _MAX_WORDS:
            raise Unsupported(f"an asm operand of type '{type_}'")
    for constraint, operand, scalars in zip(asm.inputs, inst.operands, operands):
        if constraint in "vs":
            values.append(b.build(to_words(b, operand.type, scalars)))
        elif isinstance(operand, Const):
            values.append(operand)
        else:
            raise Unsupported(f"a variable for the asm constraint '{constraint}'")
    node = b.detailed("asm", words_type(word_count(inst.type)) if asm.output else VOID, values, asm)
    return from_words(b, inst.type, b.parts(node)) if asm.output else []
