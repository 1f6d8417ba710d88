"""Has lit parse a test and expand its RUN lines."""

from __future__ import annotations

import os
import re
import shlex
import uuid
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from lit import ShUtil, TestRunner
from lit.formats import ShTest

from harness.errors import Error
from harness.files import decode
from harness.options import with_response_files
from harness.runner import lifetime
from harness.runner.command import CHECKER, JUDGED, Command
from harness.runner.lit_adapter import versions
from harness.runner.lit_adapter.test import LitTest
from harness.runner.script import (
    SUITE_TOOL,
    Condition,
    RunLine,
    Script,
    Site,
    command_from,
    mark_sites,
)
from harness.runner.testfile import TestFile

KEYWORDS = ("RUN", "XFAIL", "REQUIRES", "UNSUPPORTED", "ALLOW_RETRIES", "DEFINE", "REDEFINE")
FEATURE = re.compile(r"(?:\{\{.*?\}\}|[-+=.\w])+")

_MOST_VARIED = 4  # features of `%if` whose every combination is expanded
_NO_TESTS = (".md", ".rst", ".patch", ".diff", ".orig", ".rej", ".bak", ".log")
_MOST_READ = 1 << 20  # bytes of a file that may be anything
_LONG_STRING = re.compile(rb"(\"{3}|'{3}).*?\1", re.DOTALL)
_PATH = re.compile(r"""@path(\d+)@|\\.|["']""")


def is_prose_file(path: Path) -> bool:
    """Whether it is text for people, or a leftover such as a backup."""
    return path.suffix in _NO_TESTS or path.name.endswith("~")


def first_run_line(path: Path) -> int:
    """The first that a comment opens with, or 0. A text about tests has none."""
    if is_prose_file(path):
        return 0
    with path.open("rb") as file:
        return run_line_in(path, file.read(_MOST_READ))


def run_line_in(path: Path, text: bytes) -> int:
    """The number of the first RUN line, or 0, if the file had this text."""
    if path.suffix == ".py":
        text = _LONG_STRING.sub(lambda string: b"\n" * string[0].count(b"\n"), text)
    found = b"\0" not in text and re.search(rb"""^[^\w\n"'`]*RUN:""", text, re.MULTILINE)
    return text.count(b"\n", 0, found.start()) + 1 if found else 0


def tool_pattern(name: str) -> str:
    """The substitution that `configure` has for a tool's program."""
    return re.escape(f"%{{tool:{name}}}")


def has_plain_format(test: LitTest) -> bool:
    """Whether it runs RUN lines as lit does. Another format has to be asked to run them."""
    execute = type(test.inner.config.test_format or ShTest()).execute
    return execute is ShTest.execute or execute.__module__.startswith("harness.")


def read_script(test: LitTest) -> Script:
    inner, folder = test.inner, lifetime.scratch() / uuid.uuid4().hex
    cwd, base = places(test, folder)
    is_file = test.path.is_file()  # a unit test of GoogleTest's is none
    file = TestFile(test.path, decode((test.draft or test.path).read_bytes()) if is_file else "")
    script = Script(file, test.argument, inner.getSourcePath(), f"{base}.tmp", cwd, folder)
    script.needs_run_line = isinstance(inner.config.test_format, ShTest | None)
    if not (script.needs_run_line or (is_file and first_run_line(test.path))):
        return script
    _read_keywords(script)
    if re.search(r"RUN:[^\r\n]*\r[^\n]", script.file.text):
        raise Error("its lines end in CR alone, which lit cannot read", script.file.place(1))
    try:
        directives = TestRunner._parseKeywords(script.source, require_script=False)["RUN:"] or []
        script.lines = _run_lines(test, directives, base, test.features, script.sites)
        for features in _other_features(script, test.features):
            others = _run_lines(test, directives, base, features, [])
            script.untaken += others
    except (ValueError, re.error, Error) as error:
        place = script.file.place(int("".join(re.findall(r"line (\d+)", str(error))[:1]) or 1))
        script.error = Error(" ".join(str(error).splitlines()), place)
    return script


def places(test: LitTest, folder: Path) -> tuple[str, str]:
    """Where the test runs, and the start of the names of its temporary files."""
    inner, name = test.inner, test.inner.path_in_suite[-1]
    if not has_plain_format(test):
        return os.path.dirname(inner.getExecPath()), str(TestRunner.getTempPaths(inner)[1])
    if test.setup and not test.is_stray and inner.config.test_exec_root == test.setup.exec_root:
        return str(folder / "run"), str(folder / "run" / "Output" / name)
    base = TestRunner.getTempPaths(inner)[1] if test.is_for_verdict else folder / "Output" / name
    return os.path.dirname(inner.getExecPath()), str(base)


def _read_keywords(script: Script) -> None:
    lines, keywords = set(), [*(f"{keyword}:" for keyword in KEYWORDS), "END."]
    for number, found, text in TestRunner.parseIntegratedTestScriptCommands(
        script.source, keywords
    ):
        if found == "END." and not text.strip():
            break
        if found in ("XFAIL:", "REQUIRES:", "UNSUPPORTED:"):
            script.conditions.append(Condition(number, found[:-1], text))
        for expression in re.findall(r"%if (.*?)(?:%\{|$)", text):
            script.conditions.append(Condition(number, "%if", expression))
        if found != "END.":
            lines.add(number)
    script.keyword_lines = frozenset(lines)


def _other_features(script: Script, features: set[str]) -> Iterator[set[str]]:
    tested = (each.expression for each in script.conditions if each.keyword == "%if")
    # A regular expression stands for the feature that is its own literal text.
    names = sorted({re.sub(r"\{\{.*?\}\}", "", n) for e in tested for n in FEATURE.findall(e)})
    if len(names) > _MOST_VARIED:
        choices = [{*names}, set(), *({name} for name in names)]
    else:
        picks = product((False, True), repeat=len(names))
        choices = [{name for name, on in zip(names, pick) if on} for pick in picks]
    return (chosen for on in choices if (chosen := features - {*names} | on) != features)


def _run_lines(
    test: LitTest,
    directives: list[Any],
    base: str,
    features: Collection[str],
    sites: list[Site],
) -> list[RunLine]:
    marker = Marker(test)
    preamble = list(getattr(test.inner.config.test_format, "preamble_commands", ()))
    texts = expand(test, [*preamble, *directives], base, features, marker.marks)
    commands = [each for each in directives if isinstance(each, TestRunner.CommandDirective)]
    spans = [(range(1), text) for text in preamble] + [
        (range(each.start_line_number, each.end_line_number + 1), each.command) for each in commands
    ]
    return [marker.line(text, *span, sites, base) for span, text in zip(spans, texts, strict=True)]


class Marker:
    """Finds the compilers and checkers in expanded lines."""

    def __init__(self, test: LitTest) -> None:
        self._test, overrides = test, test.asked.overrides
        self._names = sorted({*JUDGED, CHECKER, *test.asked.aliases}, key=len, reverse=True)
        self._others = {n: shlex.join(w) for n, w in overrides.items() if n not in self._names}
        # The substitutions to expand them with, in place of those that `configure` has made.
        self.marks = {tool_pattern(name): SUITE_TOOL + name for name in self._names}
        for name, command in self._others.items():
            self.marks[tool_pattern(name)] = versions.as_substitution(command)

    def line(
        self, text: str, lines: range, written: str, sites: list[Site], base: str = ""
    ) -> RunLine:
        """`base` is the start of the names of temporary files, which are not written yet."""
        test = self._test
        marked = mark_sites(_without_label(text), lines[0], sites, self._others, test.asked.aliases)
        for name in self._names:
            if SUITE_TOOL + name in marked:
                marked = marked.replace(SUITE_TOOL + name, shlex.join(test.tools.command(name)))
        try:
            pipelines = list(_pipelines(parse(test, marked))) if marked else []
        except ValueError:
            pipelines = []
        read = [[_with_response_files(each, base) for each in own] for own in pipelines]
        return RunLine(lines, f"RUN: {_without_label(written)}", marked, read)


def _with_response_files(command: Command, base: str) -> Command:
    """Only of the files that the suite keeps. The recorder reads the others."""
    if command.site is None or not base:
        return command
    words = []
    for word in command.words:
        is_kept = word.startswith("@/") and not word.startswith(f"@{base}")
        words += with_response_files([word]) if is_kept else [word]
    return replace(command, words=tuple(words))


def expand(
    test: LitTest,
    directives: list[Any],
    base: str,
    features: Collection[str],
    changes: Mapping[str, str] | None = None,
) -> list[str]:
    """lit's substitutions, with `changes` to some of them."""
    config, paths = test.inner.config, list[str]()
    built_in = TestRunner.getDefaultSubstitutions(test.inner, os.path.dirname(base), base)
    substitutions = list(getattr(config.test_format, "extra_substitutions", ()))
    for index, (pattern, value) in enumerate(built_in):
        if value is None and config.unsupported:
            continue  # as for a program that the configuration has not found
        if value is None:
            raise ValueError(f"the suite's substitution for '{pattern}' is None")
        # lit puts paths in as they are, so one with a blank, a quote or `%s` would fall apart.
        is_path = index >= len(config.substitutions)
        if test.setup and is_path and (shlex.quote(value) != value or "%" in value):
            paths.append(value)
            value = f"@path{len(paths) - 1}@"
        substitutions.append((pattern, (changes or {}).get(pattern, value)))
    lines = TestRunner.applySubstitutions(
        directives, substitutions, dict.fromkeys(features, True), config.recursiveExpansionLimit
    )
    return [_with_paths(line, paths) for line in lines]


def expanded_words(test: LitTest, text: str) -> list[str]:
    """What the suite makes of a piece of a RUN line; nothing if that means nothing by itself."""
    try:
        (line,) = expand(test, [text], str(lifetime.scratch() / "unused"), test.features)
        return shlex.split(line)
    except ValueError:
        return []


def _with_paths(line: str, paths: list[str]) -> str:
    """Each path is quoted as its place in the line demands."""
    quote = ""

    def replacement(found: re.Match[str]) -> str:
        nonlocal quote
        if found[1]:
            return quote + shlex.quote(paths[int(found[1])]) + quote
        if found[0] in "\"'" and quote in ("", found[0]):
            quote = "" if quote else found[0]
        elif found[0] == "\\'" and quote == "'":
            quote = ""  # there, a backslash escapes nothing
        return found[0]

    return _PATH.sub(replacement, line) if paths else line


def _without_label(text: str) -> str:
    labelled = re.fullmatch(TestRunner.kPdbgRegex, text)
    return (labelled[2] if labelled else text).strip()


def parse(test: LitTest, text: str) -> Any:
    """A ValueError says that lit's shell cannot."""
    try:
        return ShUtil.ShParser(text, test.lit_config.isWindows, test.inner.config.pipefail).parse()
    except (AssertionError, IndexError):
        raise ValueError(text) from None


def _pipelines(node: Any) -> Iterator[list[Command]]:
    if isinstance(node, ShUtil.Seq):
        yield from _pipelines(node.lhs)
        yield from _pipelines(node.rhs)
        return
    yield [
        command_from(
            list(map(word_of, command.args)),
            tuple(("".join(map(str, how[::-1])), word_of(to)) for how, to in command.redirects),
        )
        for command in node.commands
    ]


def word_of(word: Any) -> str:
    return str(word.pattern if isinstance(word, ShUtil.GlobItem) else word)
