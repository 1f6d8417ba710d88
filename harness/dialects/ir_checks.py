"""The blocks of checks for a function's IR, and for the metadata that functions refer to."""

from __future__ import annotations

import re
from collections.abc import Sequence

from harness.dialects.dialect import Listing
from harness.dialects.escaping import Escaper
from harness.dialects.names import HOLE, Template, assign_names, read_templates, shape, unused_name
from harness.errors import Error

_NAME = r"[-\w$.]+"
_VALUE = re.compile(
    rf'"[^"]*"|(?:(![\w.]+) )?(?<![\w!])(%{_NAME}|[#@!]\d+)(?=[,\s(){{}}]|$)', re.ASCII
)
_LABEL = re.compile(rf"({_NAME}):$")
_DEFINED = re.compile(rf"\s*(%{_NAME}) = ")
_METADATA = re.compile(r"^(!\d+) = .*", re.M)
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
_MAX_BACK_REFERENCE = 9


class IRChecks:
    """Writes the blocks of one file. Numbered globals have the same variable in all of them."""

    def __init__(self, version: int, has_signatures: bool, escaper: Escaper) -> None:
        self.version = version
        self.has_signatures = has_signatures
        self.escaper = escaper
        self.global_names: dict[str, str] = {}

    def function(
        self, prefix: str, listing: Listing, old: Sequence[str], defined: set[str]
    ) -> list[str]:
        """`defined` has the globals whose variables are set already, and gains the new ones."""
        label, signature = self._split_header(listing.header)
        lines = [signature, *listing.lines]
        if self.version >= 6 and any("!tbaa " in line for line in lines):
            raise Error("version 6 names TBAA metadata by its type, which is not supported; use 5")
        labels = {f"%{found[1]}" for found in map(_LABEL.match, listing.lines) if found}
        labels = labels if self.version >= 5 else set()
        templates = [self._template(line, labels) for line in lines]
        names = self._names(templates, lines, labels, read_templates(old))
        used = {value for text, values in templates if text != f"{HOLE}:" for value in values}
        filled = [self._fill(template, names, defined, labels, used) for template in templates]
        defined.difference_update([value for value in defined if value[0] == "%"])

        block = [f"; {prefix}-LABEL: {label}"]
        if "[[" in filled[0]:
            block.append(f"; {prefix}-SAME: {filled[0]}")
        else:
            block[0] += filled[0]
        for previous, line in zip(["header", *filled[1:]], filled[1:]):
            if line:
                block.append(
                    f"; {prefix}-NEXT:  {line}" if previous else f"; {prefix}:       {line}"
                )
        return block

    def metadata(self, prefix: str, definitions: Sequence[str], defined: set[str]) -> list[str]:
        templates = [self._template(line, set()) for line in definitions]
        return [
            f"; {prefix}: {self._fill(template, self.global_names, defined, set(), set())}"
            for template in templates
        ]

    def _split_header(self, header: str) -> tuple[str, str]:
        """The pattern of the LABEL, and the rest of the line if that is checked."""
        found = re.match(rf'(define [^@]*)(@(?:"[^"]*"|{_NAME}))\(', header)
        assert found
        start, name, rest = found[1], self.escaper.literal(found[2]), header[found.end() :]
        if not self.has_signatures:
            return f"{name}(", ""
        start = "define {{[^@]+}}" if self.version < 2 else self.escaper.literal(start)
        return (f"{start}{name}", f"({rest}") if self.version < 3 else (f"{start}{name}(", rest)

    def _template(self, line: str, labels: set[str]) -> Template:
        if (label := _LABEL.match(line)) and f"%{label[1]}" in labels:
            return f"{HOLE}:", [f"%{label[1]}"]
        values: list[str] = []

        def hole(found: re.Match[str]) -> str:
            if (value := found[2]) is None:
                return found[0]
            if value[0] != "%":
                stem = _ATTACHMENT_STEMS.get(found[1], _GLOBAL_STEMS[value[0]])
                self.global_names.setdefault(value, stem + value[1:])
            values.append(value)
            return found[0].removesuffix(value) + value[0] * (value[0] in "#@") + HOLE

        return self.escaper.literal(_VALUE.sub(hole, line)), values

    def _names(
        self, templates: list[Template], lines: list[str], labels: set[str], old: list[Template]
    ) -> dict[str, str]:
        natural = dict(self.global_names)
        taken = set(natural.values())
        for value in (value for _, values in templates for value in values):
            if value not in natural:
                name = self.escaper.variable(_natural_name(value, value in labels))
                natural[value] = unused_name(name, taken) if name in taken else name
                taken.add(natural[value])
        results = {found[1] for found in map(_DEFINED.match, lines) if found}
        fixed = natural.keys() - results - labels - {v for v in templates[0][1] if v[0] == "%"}
        with_values = [(shape(text), values) for text, values in templates if values]
        return assign_names(with_values, [line for line in old if line[1]], natural, fixed)

    def _fill(
        self,
        template: Template,
        names: dict[str, str],
        defined: set[str],
        labels: set[str],
        used: set[str],
    ) -> str:
        text, values = template
        if text == f"{HOLE}:" and values[0] not in used:
            return f"[[{names[values[0]]}:.*:]]"
        line, *pieces = text.split(HOLE)
        defined_here: list[str] = []
        for value, piece in zip(values, pieces):
            sigil = "%" if value in labels and text != f"{HOLE}:" else ""
            if value in defined_here[_MAX_BACK_REFERENCE:]:
                line += value.lstrip("#@")  # FileCheck cannot refer back that far
            elif value in defined:
                line += f"{sigil}[[{names[value]}]]"
            else:
                regex = (
                    ".*"
                    if value in labels
                    else {"%": "%.*", "!": "![0-9]+"}.get(value[0], "[0-9]+")
                )
                line += f"{sigil}[[{names[value]}:{regex}]]"
                defined.add(value)
                defined_here.append(value)
            line += piece
        return line


def _natural_name(value: str, is_label: bool) -> str:
    name = re.sub(r"^\.", "dot", value[1:])
    if name.isdigit():
        return ("BB" if is_label else "TMP") + name
    return re.sub(r"[-.$]", "_", name).upper()


def referenced_metadata(output: str, listings: Sequence[Listing]) -> tuple[str, ...]:
    """The definitions of the metadata that these functions refer to, directly or not."""
    definitions = {found[1]: found[0].rstrip() for found in _METADATA.finditer(output)}
    pending, wanted = [line for each in listings for line in (each.header, *each.lines)], set()
    while pending:
        for _, value in _VALUE.findall(pending.pop()):
            if value in definitions and value not in wanted:
                wanted.add(value)
                pending.append(definitions[value])
    return tuple(line for value, line in definitions.items() if value in wanted)
