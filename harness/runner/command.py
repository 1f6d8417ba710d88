"""One command of a RUN line, and what its options say about the files that it reads and writes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

COMPILERS = ("opt", "llc")  # we have one of each
MLIR_TOOLS = ("mlir-opt", "xdsl-opt")
JUDGED = (*COMPILERS, *MLIR_TOOLS)
CHECKER = "FileCheck"
STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")
STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1")

_TOOL = re.compile(
    r"(?:harness[- ]|%)?(opt|llc|mlir-opt|xdsl-opt|FileCheck|filecheck)(?:-[\d.]+)?(?:\.exe)?"
)
_STARTER = re.compile(r"^((uv|poetry|pdm|pipx) run |uvx )?(python[\d.]*(\.exe)? (-\w )*)?")
_LONGEST_NAME = 7  # in words, as in `uv run python -P -m harness opt`
# They run the command that follows their own options.
_WRAPPERS = frozenset(
    "not ! env timeout time nice nohup setsid stdbuf xargs valgrind command exec {".split()
    + "if then elif else while until do".split()
)
_INTERPRETER = re.compile(r"(ba|da|z)?sh|python[\d.]*|perl|ruby|node|make|cmake|source|\.")
# They start no other program.
_UTILITIES = frozenset(
    """: cat cd cmp count cp cut diff echo export false grep head ln ls mkdir mv popd printf pushd
    rm sed sort split-file tail tee test touch tr true uniq wc""".split()
)
# The options of LLVM's tools whose value, as the next word, could be taken for the input.
_NAMES_A_FILE = re.compile(r"o|load(-pass-plugin)?|(?!disable).*-(output|file|list|path)")
_WRITES_A_FILE = re.compile(r"(?!disable).*-output(-file)?|(stats|time-trace|.*-bitcode)-file")
_CHECKER_VALUES = re.compile(
    r"input-file|(check|comment)-prefix(es)?|implicit-check-not|dump-input(-\w+)?|D"
)
# With these a compiler writes its code nowhere, or not as text.
_HIDES_CODE = ("filetype", "disable-output")


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]  # from the program on; a compiler or checker has its usual name
    redirects: tuple[tuple[str, str], ...] = ()  # such as ("<", FILE) and ("2>&", "1")
    is_negated: bool = False  # it is meant to fail
    site: int | None = None  # which of the script's compilers and checkers it is

    @property
    def program(self) -> str:
        return self.words[0]

    @property
    def may_hide_calls(self) -> bool:
        """Whether it could start a compiler or a checker."""
        return self.site is None and os.path.basename(self.program) not in _UTILITIES

    @property
    def runs_script(self) -> bool:
        if not self.may_hide_calls:
            return False
        if _INTERPRETER.fullmatch(os.path.basename(self.program)):
            return True
        with suppress(OSError), open(self.program, "rb") as file:
            return file.read(2) == b"#!"
        return self.program.endswith((".sh", ".py"))

    def values(self, name: str) -> list[str]:
        """Those of `-name=VALUE` and `-name VALUE`; "" if it is the last word."""
        return [
            word.partition("=")[2] if "=" in word else following
            for word, following in self._options.get(name, ())
        ]

    @cached_property
    def _options(self) -> Mapping[str, Sequence[tuple[str, str]]]:
        """By name, each word that gives the option, and the word after it."""
        found: dict[str, list[tuple[str, str]]] = {}
        for word, following in zip(self.words[1:], (*self.words[2:], "")):
            found.setdefault(_option_name(word), []).append((word, following))
        return found

    def option(self, name: str) -> str | None:
        return next(reversed(self.values(name)), None)

    def switch(self, name: str) -> bool:
        """Whether `-name` is given, and not as `-name=0` or `-name=false`."""
        values = [word.partition("=")[2] for word, _ in self._options.get(name, ())]
        return bool(values) and values[-1].lower() not in ("0", "false")

    def redirected(self, *operators: str) -> str | None:
        targets = (target for operator, target in self.redirects[::-1] if operator in operators)
        return next(targets, None)

    @property
    def operands(self) -> list[str]:
        """The words that are no option, nor certainly the value of one."""
        return [self.words[index] for index in self._operand_places()]

    def _operand_places(self) -> Iterator[int]:
        takes_value = _CHECKER_VALUES if self.program == CHECKER else _NAMES_A_FILE
        for index, (before, word) in enumerate(zip(self.words, self.words[1:]), 1):
            is_value = "=" not in before and takes_value.fullmatch(_option_name(before))
            if not is_value and (word == "-" or not word.startswith("-")):
                yield index

    def without(self, operand: str | None, *options: str) -> list[str]:
        """The arguments, less one operand and less these options with their values."""
        dropped = {index for index in self._operand_places() if self.words[index] == operand}
        for index, word in enumerate(self.words):
            if (name := _option_name(word)) in options:
                dropped.add(index)
                if "=" not in word and name != "disable-output":
                    dropped.add(index + 1)
        return [word for index, word in enumerate(self.words) if index and index not in dropped]

    @property
    def prefixes(self) -> list[str]:
        """Those of a checker, in the order in which they are written."""
        found = [
            prefix
            for word, following in zip(self.words, (*self.words[1:], ""))
            if _option_name(word) in ("check-prefix", "check-prefixes")
            for prefix in (word.partition("=")[2] or following).split(",")
        ]
        return list(dict.fromkeys(found)) or ["CHECK"]

    def destination(self, source: str | None) -> str:
        """The file to which a compiler writes, given the one that it reads."""
        if (named := self.option("o")) is not None:
            return named
        if self.program == "llc" and source not in (None, *STANDARD_INPUT):
            return re.sub(r"\.(ll|bc|mir)$", "", source or "") + ".s"
        return "-"

    @property
    def hides_code(self) -> bool:
        is_mixed = any(self.option(name) in STANDARD_OUTPUT for name in self._reports)
        is_text = self.option("filetype") in (None, "asm")
        return self.switch("disable-output") or is_mixed or not is_text

    def as_filter(self, source: str | None) -> list[str]:
        """A compiler's arguments if it is to read standard input and print its code."""
        reports = self._reports
        silenced = (f"--{name}={os.devnull}" for name in reports)
        return [*self.without(source, "o", *_HIDES_CODE, *reports), *silenced]

    @property
    def _reports(self) -> list[str]:
        """The options that name a file for a compiler to write beside its code."""
        return list(filter(_WRITES_A_FILE.fullmatch, dict.fromkeys(map(_option_name, self.words))))

    @property
    def verifies_diagnostics(self) -> bool:
        """Whether it holds its messages to comments such as `expected-error`, as clang can."""
        names = set(map(_option_name, self.words[1:]))
        is_llvms = self.program in COMPILERS or os.path.basename(self.program).startswith("llvm-")
        return "verify-diagnostics" in names or ("verify" in names and not is_llvms)

    @property
    def only_lists_options(self) -> bool:
        """Whether it only prints its help or the like, without reading its input."""
        names = map(_option_name, self.words[1:])
        return any(re.fullmatch(r"version|h|help.*|print-passes", name) for name in names)

    @property
    def only_describes_itself(self) -> bool:
        is_asked = self.only_lists_options or self.switch("print-pipeline-passes")
        return is_asked or "help" in (self.option("mcpu"), self.option("mattr"))


def _option_name(word: str) -> str:
    return word.lstrip("-").partition("=")[0] if word.startswith("-") else ""


def usual_name(word: str) -> str:
    """That of a tool that we judge or of FileCheck, if the program is one; or else nothing."""
    found = _TOOL.fullmatch(os.path.basename(word))
    return found[1].replace("filecheck", CHECKER) if found else ""


def tool_in(words: Sequence[str], aliases: Mapping[str, str]) -> tuple[str, int]:
    """The usual name of the tool that a command starts with, and how many words name it."""
    for count in range(1, min(len(words), _LONGEST_NAME) + 1):
        spelt = _STARTER.sub("", " ".join(map(os.path.basename, words[:count])))
        if name := aliases.get(spelt) or usual_name(spelt):
            return name, count
    return "", 0


def program_index(words: Sequence[str]) -> int:
    """Where the program stands, after the likes of `not` and `env A=1`."""
    is_wrapped = False
    for index, word in enumerate(words):
        is_setting = re.match(r"\w+=", word)
        is_argument = re.fullmatch(r"-.*|[\d.]+[smhd]?", word) or words[index - 1] == "-u"
        if os.path.basename(word) in _WRAPPERS:
            is_wrapped = True
        elif not (is_setting or (is_wrapped and is_argument)):
            return index
    return len(words)
