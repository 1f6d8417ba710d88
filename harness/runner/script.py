"""A test's RUN lines as lit has expanded them, with each compiler and checker marked."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from harness.errors import Error
from harness.files import encode
from harness.runner import split_file
from harness.runner.command import CHECKER, JUDGED, Command, program_index, tool_in
from harness.runner.testfile import TestFile

# What a suite's substitution for a tool becomes here, in place of the program.
SUITE_TOOL = "@tool@"

_MARK = re.compile(r"@site(\d+):([-\w]+)@")
_TOKEN = re.compile(r"""(?:[^\s'"|&;<>()\\]|\\.|'[^']*'|"(?:\\.|[^"\\])*")+|[<>]&|&>|\S""", re.S)
_SEPARATORS = ("|", "&", ";", "(")


class Site(NamedTuple):
    """A place in the script that calls a compiler or a checker."""

    name: str
    line: int
    written: str  # the program as the line has it; empty if the suite's tools decide
    indirect: Command | None = None  # what was called, if only a run has shown it


class Condition(NamedTuple):
    line: int
    keyword: str  # REQUIRES, UNSUPPORTED, XFAIL or %if
    expression: str


@dataclass(frozen=True)
class RunLine:
    lines: range  # from 1; several if it is continued with backslashes
    written: str  # before any substitution, with its keyword
    marked: str  # after them, with a mark for each site
    pipelines: list[list[Command]] = field(compare=False)  # none if lit's shell cannot parse it

    @property
    def number(self) -> int:
        return self.lines[0]

    @property
    def commands(self) -> list[Command]:
        return [command for pipeline in self.pipelines for command in pipeline]

    def text(self, program: Callable[[int], str]) -> str:
        """The line with a program in place of each mark."""
        return _MARK.sub(lambda mark: program(int(mark[1])), self.marked)

    @property
    def plain(self) -> str:
        """The line with each tool under its usual name."""
        return _MARK.sub(r"\2", self.marked)

    @property
    def changes_folder(self) -> bool:
        return not self.pipelines or any(c.program in ("cd", "pushd") for c in self.commands)

    @property
    def has_only_sites(self) -> bool:
        """Whether it runs compilers or checkers, and no other program."""
        return bool(self.commands) and all(command.site is not None for command in self.commands)

    @property
    def has_checker(self) -> bool:
        return any(command.program == CHECKER for command in self.commands)

    @property
    def may_hide_calls(self) -> bool:
        return self._is_unparsed or any(command.may_hide_calls for command in self.commands)

    @property
    def runs_script(self) -> bool:
        return self._is_unparsed or any(command.runs_script for command in self.commands)

    @property
    def _is_unparsed(self) -> bool:
        return bool(self.marked) and not self.pipelines

    @property
    def is_meant_to_fail(self) -> bool:
        """In some part, which may also be within the quotes of `sh -c`."""
        is_quoted = self.runs_script and re.search(r"""(^|[\s'"/])(not|!) """, self.marked)
        return bool(is_quoted) or any(command.is_negated for command in self.commands)

    @property
    def only_checks(self) -> bool:
        """Whether it makes nothing that another line could need."""
        writes = (c.redirected(">", ">>", "&>", "2>") or c.option("o") for c in self.commands)
        return (
            len(self.pipelines) == 1
            and self.commands[-1].program == CHECKER
            and self.has_only_sites
            and all(target in (None, "-", "/dev/null") for target in writes)
        )


@dataclass
class Script:
    file: TestFile
    argument: str  # that names the test to lit and to our commands
    source: str  # what %s stands for
    temporary: str  # and %t
    cwd: str
    folder: Path  # ours, for one run
    lines: list[RunLine] = field(default_factory=list)
    untaken: list[RunLine] = field(default_factory=list)  # what `%if` gives with other features
    sites: list[Site] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    keyword_lines: frozenset[int] = frozenset()  # those that speak to lit
    needs_run_line: bool = True  # in other formats than ShTest, a test may have none
    error: Error | None = None  # why lit cannot read it

    @property
    def possible_lines(self) -> list[RunLine]:
        """With those that `%if` leaves out here."""
        return [*self.lines, *self.untaken]

    def line_of(self, site: int) -> RunLine:
        own = [run for run in self.lines if run.number == self.sites[site].line]
        # All the lines of a preamble have the number 0.
        return next((run for run in own if f"@site{site}:" in run.marked), own[0])

    def written(self, line: int) -> str:
        """The command of the RUN line that starts there."""
        return "".join(run.written.partition(" ")[2] for run in self.lines if run.number == line)

    @cached_property
    def negated(self) -> set[int | None]:
        """The sites of the tools that are meant to fail."""
        commands = [command for run in self.lines for command in run.commands]
        within = set(range(len(self.sites))) - {command.site for command in commands}
        negated = {command.site for command in commands if command.is_negated}
        return negated | {site for site in within if self.line_of(site).is_meant_to_fail}

    @cached_property
    def compilers(self) -> list[int]:
        """The sites of those that are meant to succeed."""
        sites = (index for index, site in enumerate(self.sites) if site.name in JUDGED)
        return [site for site in sites if site not in self.negated]

    @cached_property
    def is_split(self) -> bool:
        """Whether `split-file` makes several files of the test."""
        words = (word for run in self.lines for c in run.commands for word in c.words[:4])
        return any(re.search(r"\bsplit[-_]file(-\d+)?$", word) for word in words)

    def part_read_by(self, checker: Command) -> str:
        """The part that `split-file` makes its check file, if there is one."""
        if not self.is_split or self.source in checker.operands:
            return ""
        parts, paths = split_file.part_lines(encode(self.file.text)), checker.operands
        named = [name for name in parts for path in paths if f"/{path}".endswith(f"/{name}")]
        return max(named, key=len, default="")

    def stage(self, site: int) -> str:
        """What to call a compiler that is not the only one on its line."""
        name, line, *_ = self.sites[site]
        others = [n for n, s in enumerate(self.sites) if s.line == line and s.name in JUDGED]
        twins = [other for other in others if self.sites[other].name == name]
        if len(twins) > 1:
            return f"in {name} {twins.index(site) + 1}"
        return f"in {name}" if len(others) > 1 else ""

    def needed_for(self, *wanted: RunLine) -> list[RunLine]:
        """These lines, and those before them that may make what they read."""
        lines = self.lines[: max(map(self.lines.index, wanted)) + 1]
        return [run for run in lines if run in wanted or not run.only_checks]


def cell_name(function: str, written: str) -> str:
    """For a function under the command of a RUN line. It stays if either moves."""
    return f"@{function} under {written}"


def mark_sites(
    text: str, line: int, sites: list[Site], others: Mapping[str, str], aliases: Mapping[str, str]
) -> str:
    """The expanded line with a mark for each compiler and checker, which `sites` gains.

    `others` has the commands that are to take the place of other programs, by their names.
    """

    def marked(name: str, written: str = "") -> str:
        sites.append(Site(name, line, written))
        return f"@site{len(sites) - 1}:{name}@"

    def suites_own(found: re.Match[str]) -> str:
        return marked(aliases[found[1]], found[1]) if found[1] in aliases else marked(found[1])

    pieces, done, tokens = [], 0, list(_words(text))
    for index, (token, is_program, before) in enumerate(tokens):
        word, end = _unquoted(token[0]), token.end()
        words = _adjacent(text, [each for each, _, _ in tokens[index:]]) if is_program else []
        name, count = tool_in(words, aliases)
        if token.start() < done:
            continue
        if name:
            new, end = marked(name, shlex.join(words[:count])), tokens[index + count - 1][0].end()
        elif is_program and Path(word).name in others:
            new = others[Path(word).name]
        elif is_program or not re.fullmatch(r"-[-\w]*\w", before):
            new = re.sub(rf"{SUITE_TOOL}([-+.\w]+)", suites_own, token[0])
        else:
            continue  # the value of an option has to stay one word
        pieces += [text[done : token.start()], new]
        done = end
    return "".join(pieces) + text[done:]


def _adjacent(text: str, tokens: list[re.Match[str]]) -> list[str]:
    """The first words, up to an operator."""
    words = [tokens[0][0]]
    for before, token in pairwise(tokens):
        if text[before.end() : token.start()].strip():
            break
        words.append(token[0])
    return list(map(_unquoted, words))


def _words(text: str) -> Iterator[tuple[re.Match[str], bool, str]]:
    """Each word, whether it names its command's program, and the word before it."""
    words: list[str] = []
    is_target = False
    for token in _TOKEN.finditer(text):
        if token[0] in _SEPARATORS:
            words = []
        elif token[0] in ("<", ">", "<&", ">&", "&>"):
            is_target = True
            continue
        elif not is_target:
            words.append(_unquoted(token[0]))
            yield token, program_index(words) == len(words) - 1, "".join(words[-2:-1])
        is_target = False


def _unquoted(word: str) -> str:
    return word if len(word) == 1 else "".join(shlex.split(word))


def command_from(words: list[str], redirects: tuple[tuple[str, str], ...]) -> Command:
    """One of a marked line, as lit's shell has parsed it."""
    marks = ((index, _MARK.fullmatch(word)) for index, word in enumerate(words))
    start, site = next(((index, int(mark[1])) for index, mark in marks if mark), (0, None))
    if site is None:
        start = min(program_index(words), len(words) - 1)
    negations = sum(Path(word).name in ("not", "!") for word in words[:start])
    named = (_MARK.sub(r"\2", word) for word in words[start:])
    return Command(tuple(named), redirects, negations % 2 == 1, site)
