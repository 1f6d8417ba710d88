"""Puts a judgement on the translation into the test's own names and lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness.dialects.mlir import without_comment
from harness.verify.languages.mlir.emitter import Line
from harness.verify.languages.mlir.modules import Symbol
from harness.verify.languages.mlir.syntax import Place
from harness.verify.languages.mlir.translation import Translation
from harness.verify.languages.mlir.types import Numeric, type_of
from harness.verify.verdicts import Agreement, Counterexample, Judgement, Why

_VALUE = r"%[-\w$.]+"
_QUOTED = re.compile(r"'([^']*)'( is false[^,]*)?")
_OURS = re.compile(r"%(?:[so]\d+\.|a)\d+")
_LONGEST_QUOTE = 70


class Wording:
    def __init__(
        self, function: Symbol, sides: Sequence[tuple[Translation, Sequence[str]]]
    ) -> None:
        """Each side has the lines of its text, and the source comes first."""
        self._function, self._lines = function, sides[0][1]
        self._instructions: dict[str, tuple[str, str]] = {}  # the quotation, and what may be wrong
        self._names: dict[str, str] = {}
        for number, (side, text) in reversed(list(enumerate(sides))):
            for name, lines in side.lines.items():
                own = (line for line in lines if not line.text.endswith(":"))
                for inst, line in zip(side.module.functions[name], own):
                    self._note(inst.text, inst.name, line, text, is_output=bool(number))
        self._name_arguments(sides[0][0])

    def of(self, judgement: Judgement) -> Judgement:
        match judgement.evidence:
            case Counterexample(fault, values, notes):
                rows = tuple((self._text(name), value) for name, value in values)
                return Judgement(
                    Counterexample(self._text(fault), rows, tuple(map(self._text, notes)))
                )
            case Why(reason, text, instruction):
                quoted = text.replace("{}", instruction) if instruction else text
                return Judgement(Why(reason, self._text(quoted)))
            case Agreement() as agreement:
                blocks = ("a branch of one of its operations",) * bool(agreement.missed_blocks)
                return Judgement(
                    replace(
                        agreement, obstacle=self._text(agreement.obstacle), missed_blocks=blocks
                    )
                )

    def _note(
        self, text: str, name: str, line: Line, lines: Sequence[str], is_output: bool
    ) -> None:
        op, number = line.origin, line.origin.place[0]
        written = without_comment(lines[number - 1]).strip() if 0 < number <= len(lines) else ""
        quote = written[:_LONGEST_QUOTE] + "..." * (len(written) > _LONGEST_QUOTE) or op.name
        place = " of the output" * is_output
        place = f" (line {number}{place})" if number else place
        self._instructions[text] = f"'{quote}'{place}", line.fault
        if name:
            result = re.match(rf"{_VALUE}(?=.* = )", written)
            self._names[f"%{name}"] = (
                result[0] if result else op.results[0] if op.results else op.name
            ) + place

    def _name_arguments(self, source: Translation) -> None:
        arguments, texts = self._function.op.regions[0][0].arguments, self._function.signature[0]
        for name, number, part in source.parameters:
            printed, _, place = arguments[number]
            own = self._written_at(place) or printed
            self._names[name] = _part_names(own, texts[number], self._function.index_bits)[part]

    def _written_at(self, place: Place) -> str:
        line, column = place
        found = 0 < line <= len(self._lines) and re.match(
            _VALUE, self._lines[line - 1][column - 1 :]
        )
        return found[0] if found else ""

    def _text(self, text: str) -> str:
        def quoted(found: re.Match[str]) -> str:
            known = self._instructions.get(re.sub(rf"^{_VALUE} = ", "", found[1]))
            return f"{known[0]}{(found[2] and f' {known[1]}') or ''}" if known else found[0]

        def result(found: re.Match[str]) -> str:
            texts, bits = self._function.signature[1], self._function.index_bits
            names = [f"result {number}" if texts[1:] else "result" for number in range(len(texts))]
            return [part for pair in zip(names, texts) for part in _part_names(*pair, bits)][
                int(found[1])
            ]

        text = re.sub(r"\bresult\[(\d+)\]", result, text)
        text = re.sub(
            r"@mlir\.(?:\w+\.)*(\w+)",
            lambda found: f"@{bytes.fromhex(found[1]).decode(errors='replace')}",
            _QUOTED.sub(quoted, text),
        )
        return _OURS.sub(lambda found: self._names.get(found[0], found[0]), text).replace(
            "the IR", "the source"
        )


def _part_names(name: str, text: str, index_bits: int) -> list[str]:
    type_ = type_of(text, index_bits)
    if isinstance(type_, Numeric):
        return [name + (str(list(at)) if at else "") for at in np.ndindex(type_.shape)]
    stated = {"offset": type_.offset}
    stated |= {f"size {number}": size for number, size in enumerate(type_.sizes)}
    stated |= {f"stride {number}": step for number, step in enumerate(type_.strides or ())}
    return [name, *(f"{part} of {name}" for part, number in stated.items() if number is None)]
