"""MLIR, as a language of the judge."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from harness.ir.source import Source
from harness.runner.command import MLIR_TOOLS, Command
from harness.runner.testfile import TestFile
from harness.verify.judge import Judge, Target, Unit
from harness.verify.languages.mlir import modules, syntax
from harness.verify.languages.mlir.cell import MlirCell, Side
from harness.verify.languages.mlir.printing import lost_operation, printed
from harness.verify.toolchain import Toolchain
from harness.verify.verdicts import InvalidOutput, Judgement, NotChecked, Reason, Why, differs

_NESTED = Why(Reason.UNMODELLED, "cannot model a function within a function")


class MLIR:
    def __init__(self, target: Target) -> None:
        """The target is for the translations."""
        # Each share of a module's functions asks for the units of them all.
        self._units = lru_cache(maxsize=2)(partial(_units, target=target))

    def takes(self, command: Command) -> bool:
        return command.program in MLIR_TOOLS

    def units(
        self, before: Source, after: Source, command: Command, tools: Toolchain
    ) -> Sequence[Unit]:
        return self._units(before, after, command, tools)


def _units(
    before: Source, after: Source, command: Command, tools: Toolchain, target: Target
) -> Sequence[Unit]:
    """One for each function of the text, so that none goes unmentioned."""
    file = TestFile(Path("input.mlir"), "" if before.data.startswith(b"ML\xefR") else before.text)
    try:
        cells, why = _cells(file, before, after, command, tools, target)
    except NotChecked as obstacle:
        cells, why = {}, obstacle.why
    is_meant_to_fail = why.reason is Reason.UNREADABLE and command.verifies_diagnostics
    others = () if is_meant_to_fail else (name for name in file.bodies if name not in cells)
    units: list[Unit] = [*cells.values(), *(_Unjudged(name, why) for name in others)]
    return sorted(units, key=lambda unit: file.starts.get(unit.name.partition("::@")[0], 0))


def _cells(
    file: TestFile,
    before: Source,
    after: Source,
    command: Command,
    tools: Toolchain,
    target: Target,
) -> tuple[dict[str, Unit], Why]:
    """A unit for each function that the tool prints, and why the others have none."""
    assert tools.printer
    if (
        command.program == "xdsl-opt"
        and (command.option("t") or command.option("target") or "mlir") != "mlir"
    ):
        raise NotChecked("its output is not MLIR", reason=Reason.FOREIGN)
    source, output = (printed(s.data, command, tools.printer, s is after) for s in (before, after))
    if source.complaint and not "".join(source.parts).strip():
        raise NotChecked(
            f"cannot get its generic form: {source.complaint}", reason=Reason.UNREADABLE
        )
    if output.complaint and not source.complaint:
        raise InvalidOutput(differs(f"the output is no valid MLIR: {output.complaint}"))
    if len(source.parts) != len(output.parts):
        raise NotChecked("cannot tell which part of the output is for which of the input")
    lines = file.text.split("\n"), after.data.decode(errors="replace").split("\n")
    cells, taken = dict[str, Unit](), set[str]()
    for texts in zip(source.parts, output.parts):
        old, new = (Side(modules.symbols(syntax.parse(t)), own) for t, own in zip(texts, lines))
        for path, symbol in old.symbols.items():
            name = _name_in(file, symbol, taken)
            is_rejected = command.verifies_diagnostics and not (
                texts[1].strip() or output.complaint
            )
            if symbol.has_body and not is_rejected:
                misread = _misread(file, name, texts[0])
                cells[name] = misread or MlirCell(name, path, (old, new), command, target)
                for inner in modules.functions_within(symbol):
                    nested = _nested_name(name, inner, taken)
                    cells[nested] = _Unjudged(nested, _NESTED)
    if source.complaint or command.verifies_diagnostics:
        return cells, Why(
            Reason.UNREADABLE, f"its part of the file is no valid MLIR: {source.complaint}"
        )
    return cells, Why(Reason.UNSEEN, "cannot find it in the generic form")


def _misread(file: TestFile, name: str, generic: str) -> Unit | None:
    for each in file.definitions_by_name.get(name.partition("#")[0], []):
        lines = file.lines[each.first - 1 : each.last]
        if each.name == name and (lost := lost_operation(lines, generic)):
            cause = f"the tool loses its {lost} even when it runs no pass"
            return _Unjudged(name, Why(Reason.UNEXPLAINED, cause))
    return None


def _name_in(file: TestFile, symbol: modules.Symbol, taken: set[str]) -> str:
    """The test's own, which tells functions of one name apart by their number."""
    plain, line = symbol.path[-1], symbol.op.place[0]
    alike = file.definitions_by_name.get(plain, [])
    named = [each.name for each in alike if each.first <= line <= each.last]
    named += [each.name for each in alike] + [plain, f"{plain}#{len(taken)}"]
    taken.add(name := next(each for each in named if each not in taken))
    return name


def _nested_name(outer: str, inner: str, taken: set[str]) -> str:
    name = f"{outer}::@{inner}"
    if name in taken:
        name += f"#{len(taken)}"
    taken.add(name)
    return name


class _Unjudged(NamedTuple):
    name: str
    why: Why

    def verdict(self, judge: Judge) -> Judgement:
        return Judgement(self.why)

    def excerpts(self) -> list[str]:
        return [""]
