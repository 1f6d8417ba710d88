"""Puts FileCheck's variables in place of the values of LLVM IR, with the names that LLVM gives."""

from __future__ import annotations

import re
from collections.abc import Sequence

from harness.dialects.dialect import Context
from harness.dialects.escaping import PATTERN
from harness.dialects.names import (
    HOLE,
    MAX_BACK_REFERENCE,
    Template,
    assign_names,
    read_templates,
    unused_name,
)

_NAME = r"[-\w$.]+"
VALUE = re.compile(
    rf'"[^"]*"|{PATTERN}|(?:(![\w.]+) )?(?<![\w!])(%{_NAME}|[#@!]\d+)(?=[,\s(){{}}]|$)', re.ASCII
)
_LABEL = re.compile(rf"({_NAME}):$")
_DEFINED = re.compile(rf"\s*(%{_NAME}) = ")
_GLOBAL_STEMS = {"#": "ATTR", "@": "GLOB", "!": "META"}
_ATTACHMENT_STEMS = {
    "!dbg": "DBG",
    "!DIAssignID": "DIASSIGNID",
    "!prof": "PROF",
    "!tbaa": "TBAA",
    "!tbaa.struct": "TBAA_STRUCT",
    "!range": "RNG",
    "!llvm.loop": "LOOP",
    "!llvm.access.group": "ACC_GRP",
}
_PATTERNS = {"%": "%.*", "!": "![0-9]+", "#": "[0-9]+", "@": "[0-9]+"}


def globals_in(lines: Sequence[str]) -> set[str]:
    """Those that only have numbers."""
    return {
        value for line in lines for _, value in VALUE.findall(line) if value[:1] in _GLOBAL_STEMS
    }


def with_variables(lines: Sequence[str], context: Context, in_function: bool) -> list[str]:
    """A function's first line is its signature. The context's globals gain the new ones."""
    if context.format.has("preserve-names"):
        return list(map(context.escaper.literal, lines))
    return _Block(lines, context, in_function).filled()


class _Block:
    def __init__(self, lines: Sequence[str], context: Context, in_function: bool) -> None:
        self.lines, self.context, self.in_function = lines, context, in_function
        labels = {f"%{found[1]}" for found in map(_LABEL.match, lines) if found}
        self.labels = labels if context.format.version >= 5 else set()
        self.stems: dict[str, str] = {}
        self.templates = list(map(self._template, lines))
        self.used = {v for text, values in self.templates if text != f"{HOLE}:" for v in values}
        self.names = self._names()
        self.defined = set(context.globals)

    def filled(self) -> list[str]:
        self.context.globals.update((value, self.names[value]) for value in self.stems)
        return list(map(self._fill, self.templates))

    def _template(self, line: str) -> Template:
        if (label := _LABEL.match(line)) and f"%{label[1]}" in self.labels:
            return f"{HOLE}:", [f"%{label[1]}"]
        values: list[str] = []

        def hole(found: re.Match[str]) -> str:
            if (value := found[2]) is None or (value[0] == "%" and not self.in_function):
                return found[0]
            if value[0] != "%":
                self.stems.setdefault(
                    value, _ATTACHMENT_STEMS.get(found[1], _GLOBAL_STEMS[value[0]])
                )
            values.append(value)
            return found[0].removesuffix(value) + value[0] * (value[0] in "#@") + HOLE

        return self.context.escaper.literal(VALUE.sub(hole, line)), values

    def _names(self) -> dict[str, str]:
        context, natural = self.context, dict(self.context.globals)
        taken = set(natural.values())
        for value in (value for _, values in self.templates for value in values):
            if value not in natural:
                name = context.escaper.variable(self._natural_name(value))
                natural[value] = unused_name(name, taken) if name in taken else name
                taken.add(natural[value])
        # Those whose definitions are checked may keep an earlier name.
        free = {found[1] for found in map(_DEFINED.match, self.lines) if found} | self.labels
        free |= {value for value in self.templates[0][1] if value[0] == "%"}
        if context.format.checked_globals != "none":
            free |= {value for value in self.stems if value[0] == "!"} - context.globals.keys()
        return assign_names(
            self.templates, read_templates(context.old), natural, natural.keys() - free
        )

    def _natural_name(self, value: str) -> str:
        if value in self.stems:
            return self.stems[value] + value[1:]
        name = re.sub(r"^\.", "dot", value[1:])
        if name.isdigit():
            return ("BB" if value in self.labels else "TMP") + name
        if re.fullmatch(r"tmp\d+", name, re.IGNORECASE):
            name = self.context.format.value("prefix-filecheck-ir-name") + name
        return re.sub(r"[-.$]", "_", name).upper()

    def _fill(self, template: Template) -> str:
        text, values = template
        if text == f"{HOLE}:" and values[0] not in self.used:
            return f"[[{self.names[values[0]]}:.*:]]"
        line, *pieces = text.split(HOLE)
        defined_here: list[str] = []
        for value, piece in zip(values, pieces):
            sigil = "%" if value in self.labels and text != f"{HOLE}:" else ""
            name = f"${self.names[value]}" if value in self.context.lasting else self.names[value]
            if value in defined_here[MAX_BACK_REFERENCE:]:
                line += value.lstrip("#@")
            elif value in self.defined:
                line += f"{sigil}[[{name}]]"
            else:
                line += f"{sigil}[[{name}:{'.*' if value in self.labels else _PATTERNS[value[0]]}]]"
                self.defined.add(value)
                defined_here.append(value)
            line += piece
        return line
