"""Where each checker's input comes from, through pipes and files, without running anything."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.runner.command import CHECKER, JUDGED, STANDARD_INPUT, Command
from harness.runner.script import RunLine, Script

_COPIES = ("cat", "tee", "cp", "mv", "ln")
_FILTERS = (*_COPIES, "sed", "sort", "tr", "head", "tail", "awk", "cut", "grep")
_VIEWER = re.compile(
    r"llvm-(as|dis|mc|objdump|readobj|readelf|cxxfilt|extract)\b|objdump|c\+\+filt"
)


class Origin(NamedTuple):
    compilers: tuple[Command, ...] = ()  # those that it has passed through, in their order
    is_code: bool = False  # the last one's, and not a report about it
    is_test: bool = False  # the test file itself, as it is
    is_remade: bool = False  # since the last one, by a program that may be a compiler too


class Check(NamedTuple):
    run: RunLine
    checker: Command
    origin: Origin
    reads_test: bool  # its directives are those of the test file
    check_file: str

    @property
    def compiler(self) -> Command | None:
        """The one whose code it checks. One that is meant to fail is none."""
        compilers = self.origin.compilers
        return compilers[-1] if self.origin.is_code and not compilers[-1].is_negated else None


def checks(script: Script, lines: Sequence[RunLine] | None = None) -> list[Check]:
    return list(_Flow(script).follow(script.lines if lines is None else lines))


class _Flow:
    def __init__(self, script: Script) -> None:
        self.folders = [script.cwd]
        self.test = self._path(script.source)
        self.files = {self.test: Origin(is_test=True)}

    def follow(self, lines: Sequence[RunLine]) -> Iterator[Check]:
        for run in lines:
            for pipeline in run.pipelines:
                origin = Origin()
                for command in pipeline:
                    if (source := command.redirected("<")) is not None:
                        origin = self._read(source)
                    if command.program == CHECKER:
                        yield self._check(run, command, origin)
                    origin = self._run(command, origin)

    def _check(self, run: RunLine, checker: Command, origin: Origin) -> Check:
        if (named := checker.option("input-file")) not in (None, *STANDARD_INPUT):
            origin = self._read(named or "")
        stdin = checker.redirected("<") or "-"
        names = [stdin if name in STANDARD_INPUT else name for name in checker.operands]
        reads_test = any(self._read(name).is_test for name in names)
        return Check(run, checker, origin, reads_test, self._path("".join(names[:1])))

    def _run(self, command: Command, piped: Origin) -> Origin:
        """Notes the files that the command writes, and gives the origin of what it prints."""
        program, operands = command.program, command.operands
        targets = [command.redirected(">", ">>", "&>", ">&"), command.option("o")]
        if program in ("cd", "pushd"):
            self.folders += map(self._path, operands[:1])
        elif program == "popd":
            self.folders = self.folders[:-1] or self.folders
        sources = [piped, *map(self._read, operands)]
        source = max(sources, key=lambda origin: (len(origin.compilers), origin.is_test))
        if program in JUDGED:
            result = Origin((*source.compilers, command), is_code=True)
            targets += map(command.destination, operands)
            # An option may name a file for a report, such as of remarks.
            reports = [word for word in command.words[1:] if word not in operands]
            for word in (*reports, command.redirected("2>") or ""):
                path = self._path(word.rpartition("=")[2])
                self.files.setdefault(path, result._replace(is_code=False))
        else:
            # Whatever stands in the compiler's own pipeline is taken for a filter.
            is_code = source.is_code and (program in _FILTERS or source is piped)
            is_test = source.is_test and program in _COPIES
            is_faithful = not command.may_hide_calls or _VIEWER.match(os.path.basename(program))
            is_remade = source.is_remade or not (is_faithful or program in _FILTERS)
            result = Origin(source.compilers, is_code, is_test, is_remade)
            targets += operands[-1:] if program in _COPIES and program != "cat" else []
        for target in filter(None, targets):
            self.files[self._path(target)] = result
        return result

    def _read(self, word: str) -> Origin:
        return self.files.get(self._path(word), Origin())

    def _path(self, word: str) -> str:
        return os.path.normpath(os.path.join(self.folders[-1], word))
