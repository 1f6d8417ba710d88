"""Judges IR that no RUN line made: one file against another, or `@tgt` against `@src`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.errors import Error, unknown_name
from harness.ir.source import Source
from harness.ir.tokens import unquote
from harness.runner.command import Command
from harness.verify.suite import modules
from harness.verify.suite.cells import Cell
from harness.verify.suite.modules import Request
from harness.verify.verdicts import InvalidOutput, Judgement

_NO_OPTIONS = Command(("opt",))


def has_pairs(functions: Iterable[str]) -> bool:
    return any(name.startswith(("src", "tgt")) for name in functions)


def compare(path: Path, lines: Mapping[str, int], after: Path, request: Request) -> list[Cell]:
    before = Source(str(path), path.read_bytes())
    output = Source(str(after), after.read_bytes())
    try:
        judged = modules.judgements(before, output, _NO_OPTIONS, request)
    except InvalidOutput as fault:
        judged = dict.fromkeys(
            [request.function] if request.function else lines or ["*"], fault.judgement
        )
    if request.function not in ("", *lines, *judged):
        raise unknown_name("function", request.function, list(lines))
    return [_cell(path, lines, *each) for each in judged.items()]


def compare_pairs(path: Path, lines: Mapping[str, int], request: Request) -> list[Cell]:
    """`@src` goes with `@tgt`, `@src_2` with `@tgt_2`, and so on."""
    from harness.verify.judge import Judge  # see `modules` for why so late
    from harness.verify.langref.environment import Environment
    from harness.verify.langref.modules import read
    from harness.verify.parts import ENGINES, IR

    module = read(Source(str(path), path.read_bytes()))
    sides = {
        unquote(name): Environment(function, _NO_OPTIONS, module)
        for name, function in module.functions.items()
    }
    found = []
    for name in sides:
        partner = {"src": "tgt", "tgt": "src"}.get(name[:3])
        if partner and partner + name[3:] not in sides:
            raise Error(f"@{name} has no @{partner}{name[3:]}", f"{path}:{lines.get(name, 1)}")
        if partner == "tgt" and request.function in ("", name):
            unit = IR.pair(sides[name], sides[partner + name[3:]])
            judgement = Judge(ENGINES, request.trials).unit(unit)
            assert judgement
            found.append(_cell(path, lines, name, judgement))
    return found


def _cell(path: Path, lines: Mapping[str, int], name: str, judgement: Judgement) -> Cell:
    return Cell(path, 0, name, lines.get(name, 1), judgement)
