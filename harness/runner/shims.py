"""Puts the recorder in front of the compilers and checkers that a test's own scripts call."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from harness.files import encode
from harness.runner.command import tool_in

_ABSOLUTE_PATH = re.compile(r"""(?<![^\s'"|;&(=`])/[^\s'"|;&<>()`]+""")


class Shims:
    """Small scripts with the tools' names. `recorder` gives the words for a name and a program."""

    def __init__(
        self,
        folder: Path,
        aliases: Mapping[str, str],
        recorder: Callable[[str, str], Sequence[str]],
    ) -> None:
        self._folder, self._aliases, self._recorder = folder, aliases, recorder
        self._by_path: dict[str, str] = {}

    def put_on(self, search_path: str, also: Iterable[str]) -> str:
        """The PATH on which they come first. `also` has names that it need not have had."""
        programs = {name: name for name in also} | tools_on(search_path, self._aliases)
        for file, program in programs.items():
            self._write(self._folder / file, program)
        return os.pathsep.join([str(self._folder), search_path]) if programs else search_path

    def within(self, text: str) -> str:
        """The line, with one for each tool that a substitution has made an absolute path."""

        def shim(found: re.Match[str]) -> str:
            program = found[0]
            if not (tool_in([program], self._aliases)[0] and _is_executable(program)):
                return program
            if program not in self._by_path:
                file = self._folder / str(len(self._by_path)) / os.path.basename(program)
                self._by_path[program] = self._write(file, program)
            return self._by_path[program]

        # It may stand within any quotes, so it must need none.
        is_plain = shlex.quote(str(self._folder)) == str(self._folder)
        return _ABSOLUTE_PATH.sub(shim, text) if is_plain else text

    def _write(self, file: Path, program: str) -> str:
        words = self._recorder(tool_in([program], self._aliases)[0], shlex.quote(program))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(encode(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n'))
        file.chmod(0o755)
        return str(file)


def tools_on(search_path: str, aliases: Mapping[str, str]) -> dict[str, str]:
    """The compilers and checkers that a script would find, each with its path."""
    folders = reversed(list(filter(os.path.isabs, search_path.split(os.pathsep))))
    return {
        file: os.path.join(folder, file)
        for folder in folders
        for file in _tools_in(folder, *aliases.items())
    }


@cache
def _tools_in(folder: str, *aliases: tuple[str, str]) -> list[str]:
    with suppress(OSError):
        named = (file for file in os.listdir(folder) if tool_in([file], dict(aliases))[0])
        return [file for file in named if _is_executable(os.path.join(folder, file))]
    return []


def _is_executable(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)
