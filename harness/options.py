"""Command lines in LLVM's style: one dash or two, `=VALUE` or the next word, no abbreviations.

argparse guesses at single-dash abbreviations, and takes longer to import than FileCheck to run.
"""

from __future__ import annotations

import os

from harness import __version__
from harness.errors import Error, unknown_name

_DEEPEST_RESPONSE = 20
_TRUTH = {"true": True, "TRUE": True, "True": True, "1": True, "": True}
_TRUTH |= {"false": False, "FALSE": False, "False": False, "0": False}


class Option:
    """A switch or, when `value` names a placeholder, an option with a value; N is a number."""

    def __init__(
        self,
        name: str,
        summary: str,
        value: str = "",
        *,
        choices: tuple[str, ...] = (),
        alias: str = "",
        joined: bool = False,
    ) -> None:
        self.name = name
        self.summary = summary
        self.value = value or "|".join(choices)
        self.choices = choices
        self.alias = alias
        self.joined = joined  # its value follows its one letter directly, as in -DNAME


class BadValue(Error):
    """These messages have LLVM's wording and form, which its tests look for."""

    def __init__(self, option: Option, complaint: str) -> None:
        super().__init__(f"for the {_dashed(option.name)} option: {complaint}")

    def render(self, program: str) -> str:
        return f"{program.split()[-1]}: {self.message}\n"


def _dashed(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name}"


class Arguments:
    """What a command line said. Asking for an option that was not declared is a KeyError."""

    def __init__(self, options: list[Option]) -> None:
        self.given: dict[str, list[str]] = {option.name: [] for option in options}
        self.positional: list[str] = []

    def flag(self, name: str) -> bool:
        return bool(self.given[name]) and _TRUTH[self.given[name][-1]]

    def value(self, name: str, default: str = "") -> str:
        return self.given[name][-1] if self.given[name] else default

    def items(self, name: str) -> list[str]:
        """The comma-separated items of every occurrence."""
        return [item for value in self.given[name] for item in value.split(",") if item]


def parse(usage: str, options: list[Option], words: list[str]) -> Arguments:
    """Read `words`. Asked for help or the version, print it and exit."""
    tells_version = all(option.name != "version" for option in options)
    options = [
        *options,
        Option("help", "Show this text", alias="h"),
        Option("help-list", "The same"),
    ]
    if tells_version:
        options.append(Option("version", "Show the version of the harness"))
    by_name = {name: option for option in options for name in (option.name, option.alias) if name}
    arguments = Arguments(options)
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            arguments.positional += remaining
        elif word == "-" or not word.startswith("-"):
            arguments.positional.append(word)
        else:
            dashes = "--" if word.startswith("--") else "-"
            name, equals, value = word[len(dashes) :].partition("=")
            is_count = name[:1] in by_name and name[1:].isdecimal()  # as in -j4
            if is_count or (name[:1] in by_name and by_name[name[0]].joined):
                name, equals, value = name[0], "joined", word[len(dashes) + 1 :]
            if name not in by_name:
                raise unknown_name("option", dashes + name, [dashes + known for known in by_name])
            option = by_name[name]
            if option.value and not equals:
                following = next(remaining, None)
                if following is None:
                    raise Error(f"option '{word}' needs a value")
                value = following
            _check_value(option, value)
            arguments.given[option.name].append(value)
    if arguments.flag("help") or arguments.flag("help-list"):
        print(_help(usage, options), flush=True)
        raise SystemExit(0)
    if tells_version and arguments.flag("version"):
        print(f"harness {__version__}", flush=True)
        raise SystemExit(0)
    return arguments


def with_response_files(words: list[str], depth: int = 0) -> list[str]:
    """With each `@FILE` replaced by the words in it. As in LLVM, it stays if there is no file."""
    expanded = []
    for word in words:
        if not (word.startswith("@") and os.path.isfile(word[1:])):
            expanded.append(word)
            continue
        import shlex

        if depth > _DEEPEST_RESPONSE:
            raise Error(f"the response file {word[1:]} includes itself")
        with open(word[1:], encoding="utf-8-sig", errors="surrogateescape") as file:
            try:
                expanded += with_response_files(shlex.split(file.read()), depth + 1)
            except ValueError as error:
                raise Error(f"in the response file {word[1:]}: {error}") from None
    return expanded


def _check_value(option: Option, value: str) -> None:
    if option.choices and value not in option.choices:
        choices = f"The choices are: {', '.join(option.choices)}"
        raise BadValue(option, f"Cannot find option named '{value}'!\n{choices}")
    if option.joined and not value:
        raise BadValue(option, "requires a value!")
    if option.value == "N" and not (value.isascii() and value.isdecimal()):
        raise BadValue(option, f"'{value}' value invalid for uint argument!")
    if not option.value and value not in _TRUTH:
        raise Error(f"option '--{option.name}' is a switch: '{value}' is neither true nor false")


def _help(usage: str, options: list[Option]) -> str:
    lines = [usage.strip(), "", "Options take one dash or two."]
    for option in options:
        names = [_dashed(name) for name in (option.alias, option.name) if name]
        equals = "=" if option.value and not option.joined else ""
        form = ", ".join(names) + equals + option.value
        gap = "\n" + " " * 30 if len(form) > 26 else " " * (28 - len(form))
        lines.append(f"  {form}{gap}{option.summary}")
    return "\n".join(lines)
