"""Machine IR, as `llc -run-pass` and `-stop-after` print it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from harness.dialects.dialect import LABEL, Context, Dialect, Listing, Piece, Written
from harness.dialects.format import CheckFormat
from harness.dialects.names import HOLE, assign_names, filled, read_templates

NAME = r"name: *('(?:[^']|'')*'|\"[^\"]*\"|[^\s#]+)"
_DOCUMENT = re.compile(rf"^---\n{NAME}\n((?:(?!\.\.\.\n).*\n)*?)body: *\|.*\n((?: .*\n|\n)*)", re.M)
_FIXED_STACK = re.compile(r"^fixedStack:.*\n((?: .*\n)*)", re.M)
_REGISTER = r"%\d+\b"
_RESULT = rf"(?:dead |undef )*{_REGISTER}(?:\.\w+)?(?::\w+)?(?:\([<>a-z0-9 ]+\))?"
# Flags are in lower case. So is the first letter of Thumb's opcodes.
_DEFINITION = re.compile(rf" *({_RESULT}(?:, {_RESULT})*) = (?:[a-z-]+ )*([A-Zt]\w+)")
_STEMS = {
    "IMPLICIT_DEF": "DEF",
    "GLOBAL_VALUE": "GV",
    "MERGE_VALUES": "MV",
    "UNMERGE_VALUES": "UV",
    "INSERT_VECTOR_ELT": "IVEC",
    "EXTRACT_VECTOR_ELT": "EVEC",
    "SHUFFLE_VECTOR": "SHUF",
    **dict.fromkeys(("CONSTANT", "FCONSTANT"), "C"),
    **dict.fromkeys(("INTRINSIC", "INTRINSIC_W_SIDE_EFFECTS"), "INT"),
}


class MIR(Dialect):
    name = "mir"
    script = "utils/update_mir_test_checks.py"

    def pieces(self, output: str, format_: CheckFormat, architecture: str) -> Iterator[Piece]:
        for found in _DOCUMENT.finditer(output):
            name, fields, body = found.groups()
            stack = _FIXED_STACK.search(fields) if format_.has("print-fixed-stack") else None
            lines = format_.filtered(body.rstrip("\n").split("\n"))
            extras = ("fixedStack:", *stack[1].splitlines()) if stack else ()
            yield Piece(name.strip("'\""), *found.span(), Listing(name, tuple(lines), extras))

    def indent(self, context: Context) -> str:
        return "    " if context.is_in_only_block else "  "

    def could_write(self, written: Written, format_: CheckFormat) -> bool:
        return written.text.startswith(("-LABEL:", "-NEXT:", ":"))

    def block(self, listing: Listing, context: Context) -> list[str]:
        literal, is_filtered = context.escaper.literal, context.format.is_filtered
        lines = listing.lines[1:] if context.is_in_only_block and not is_filtered else listing.lines
        block = [f"{LABEL}name: {literal(listing.header)}"]
        block += [f"{'-NEXT' if n else ''}: {literal(x)}" for n, x in enumerate(listing.extras)]
        natural, results = _registers(lines)
        natural = {register: context.escaper.variable(name) for register, name in natural.items()}
        templates, known = [], set[str]()
        for line, own in zip(lines, results):
            known.update(own)
            text = re.sub(_REGISTER, lambda each: HOLE if each[0] in known else each[0], line)
            templates.append(
                (literal(text), [r for r in re.findall(_REGISTER, line) if r in known])
            )
        names = assign_names(templates, read_templates(context.old), natural, set())
        start, margin = ": ", len(self.indent(context))
        for line in filled(templates, names, lambda _: ("", "%[0-9]+"), results):
            if line.strip():
                block.append(start + re.sub(rf"^ {{0,{margin}}}", "", line).rstrip())
                start = start if is_filtered else "-NEXT: "
            elif not is_filtered:  # it has blanks, so CHECK-EMPTY would not do
                block.append(f"-NEXT: {{{{{line}$}}}}")
        return block if block[1:] else []


def _registers(lines: Sequence[str]) -> tuple[dict[str, str], list[list[str]]]:
    """A name for each virtual register, after its first opcode, and those that each line writes."""
    names, stems, results = dict[str, str](), Counter[str](), []
    for definition in map(_DEFINITION.match, lines):
        results.append(re.findall(_REGISTER, definition[1]) if definition else [])
        for register in results[-1]:
            if definition and register not in names:
                stem = _stem(definition[2])
                names[register] = f"{stem}{stems[stem] or ''}"
                stems[stem] += 1
    return names, results


def _stem(opcode: str) -> str:
    stem = opcode.removeprefix("G_")
    if opcode.endswith("_PSEUDO"):
        stem = stem[:7]  # LLVM's script keeps as many letters as it means to drop
    stem = _STEMS.get(stem, stem)
    return f"{stem}_" if stem[-1].isdigit() else stem
