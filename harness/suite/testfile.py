"""A test file and its RUN lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lit import ShUtil

from harness.errors import Error
from harness.files import decode
from harness.ir.tokens import unquote

COMPILERS = ("opt", "llc")
IGNORED_FOLDERS = ("Inputs", "Output", "build", "venv", ".venv")
_PREFIX_OPTION = re.compile(r"--?check-prefix(es)?")
_FUNCTION = re.compile(r'^\s*define\b[^@]*@("[^"]*"|[-\w.$]+)\s*\(')


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    redirects: tuple[tuple[str, str], ...] = ()  # such as ("<", "%s") and ("2>&", "1")

    @property
    def program(self) -> str:
        return self.words[0]

    def option(self, name: str) -> str | None:
        """The last value of `-name=VALUE` or `-name VALUE`; "" if it is the last word."""
        values = [
            word.partition("=")[2] if "=" in word else following
            for word, following in zip(self.words[1:], (*self.words[2:], ""))
            if word.startswith("-") and word.lstrip("-").partition("=")[0] == name
        ]
        return values[-1] if values else None

    def switch(self, name: str) -> bool:
        """Whether `-name` is given, and not as `-name=0` or `-name=false`."""
        given = [word.lstrip("-").partition("=") for word in self.words[1:] if word[:1] == "-"]
        values = [value.lower() for found, _, value in given if found == name]
        return bool(values) and values[-1] not in ("0", "false")


@dataclass(frozen=True)
class RunLine:
    lines: tuple[int, ...]  # from 1; several if it is continued with backslashes
    text: str

    @cached_property
    def pipelines(self) -> list[list[Command]]:
        """More than one if `&&`, `||` or `;` joins them; none if lit cannot parse the line."""
        try:
            return list(_pipelines(ShUtil.ShParser(self.text).parse()))
        except ValueError:
            return []

    @property
    def commands(self) -> list[Command]:
        return [command for pipeline in self.pipelines for command in pipeline]

    @property
    def prefixes(self) -> list[str]:
        """Those of every FileCheck on the line."""
        found = []
        for command in self.commands:
            if "FileCheck" in command.words:
                own = [
                    prefix
                    for word, following in zip(command.words, (*command.words[1:], ""))
                    if _PREFIX_OPTION.fullmatch(word.partition("=")[0])
                    for prefix in (word.partition("=")[2] or following).split(",")
                ]
                found += own or ["CHECK"]
        return list(dict.fromkeys(found))

    @property
    def producers(self) -> list[Command]:
        """The commands before the final FileCheck, if the line is one pipeline that ends in it."""
        is_checked = len(self.pipelines) == 1 and self.commands[-1].program == "FileCheck"
        return self.commands[:-1] if is_checked else []

    @property
    def compiler(self) -> Command | None:
        """The last `opt` or `llc` whose output is checked. One that is meant to fail is none."""
        programs = [command.program for command in self.producers]
        compilers = [command for command in self.producers if command.program in COMPILERS]
        return compilers[-1] if compilers and "not" not in programs else None


def _pipelines(node: object) -> Iterator[list[Command]]:
    if isinstance(node, ShUtil.Seq):
        yield from _pipelines(node.lhs)
        yield from _pipelines(node.rhs)
    elif isinstance(node, ShUtil.Pipeline):
        yield [
            Command(
                tuple(map(_word, command.args)),
                tuple(
                    ("".join(map(str, operator[::-1])), _word(target))
                    for operator, target in command.redirects
                ),
            )
            for command in node.commands
        ]


def _word(word: object) -> str:
    return str(word.pattern if isinstance(word, ShUtil.GlobItem) else word)


class TestFile:
    __test__ = False  # whatever pytest makes of its name

    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self.text = decode(path.read_bytes()) if text is None else text
        self.lines: list[str] = re.findall(r"[^\n]*\n|[^\n]+", self.text)  # with their ends

    @cached_property
    def run_lines(self) -> list[RunLine]:
        """As lit reads them: `RUN:` anywhere in a line, up to a line that ends in `END.`."""
        if re.search(r"RUN:[^\r\n]*\r[^\n]", self.text):
            raise Error("its lines end in CR alone, which lit cannot read", self.place(1))
        runs: list[RunLine] = []
        for number, line in enumerate(self.lines, 1):
            _, found, text = line.partition("RUN:")
            if found and runs and runs[-1].text.endswith("\\"):
                last = runs.pop()
                runs.append(RunLine((*last.lines, number), f"{last.text[:-1]} {text.strip()}"))
            elif found:
                runs.append(RunLine((number,), text.strip()))
            elif line.rstrip().endswith("END."):
                break
        return runs

    @cached_property
    def functions(self) -> dict[str, int]:
        """The line number of each definition."""
        found = (_FUNCTION.match(line.removeprefix("\ufeff")) for line in self.lines)
        return {unquote(match[1]): number for number, match in enumerate(found, 1) if match}

    def place(self, line: int) -> str:
        return f"{self.path}:{line}"


def find_tests(paths: Iterable[str], any_suffix: bool = False) -> list[Path]:
    """The files among the paths, and the .ll files in the folders. No path may yield nothing.

    With `any_suffix`, also the other files in the folders that open a comment with `RUN:`.
    """
    tests: list[Path] = []
    for path in map(Path, paths):
        if not path.exists():
            raise Error(f"{path}: No such file or directory")
        found = [
            test
            for test in sorted(path.rglob("*" if any_suffix else "*.ll"))
            if not any(p in IGNORED_FOLDERS or p[0] == "." for p in test.relative_to(path).parts)
            and test.is_file()
            and (test.suffix == ".ll" or _has_run_line(test))
        ]
        if path.is_dir() and not found:
            raise Error(f"{path}: there are no tests in this folder")
        tests += found if path.is_dir() else [path]
    return list({test.resolve(): test for test in tests}.values())


def _has_run_line(path: Path) -> bool:
    is_test = path.suffix not in (".md", ".rst", ".py", ".pyc")
    return is_test and bool(re.search(rb"^[^\w\n]*RUN:", path.read_bytes(), re.MULTILINE))
