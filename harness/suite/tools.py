"""Which programs the names in RUN lines stand for, and running a RUN line's compiler."""

from __future__ import annotations

import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.errors import Error
from harness.files import decode
from harness.suite.processes import HARNESS, Finished, Launcher
from harness.suite.testfile import COMPILERS, Command, RunLine, TestFile

_SUBSTITUTION = re.compile(r"%(%|[sSp]|[tT{])")


@dataclass(frozen=True)
class Tools:
    """Ours, unless `programs` has another command for a name."""

    programs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    disabled_rules: tuple[str, ...] = ()
    launcher: Launcher = field(default_factory=Launcher)

    def is_ours(self, name: str) -> bool:
        return name not in self.programs

    def command(self, name: str) -> list[str]:
        if name in self.programs:
            return list(self.programs[name])
        if name in COMPILERS:
            return [*HARNESS, name, *(f"--disable-rule={rule}" for rule in self.disabled_rules)]
        return [*HARNESS, "filecheck", "--diff"] if name == "FileCheck" else [name]

    @property
    def options(self) -> list[str]:
        """How to ask `harness update` or `harness verify` for these tools."""
        others = [
            (name, shlex.join(self.programs[name])) for name in COMPILERS if name in self.programs
        ]
        rules = [f"--disable-rule={rule}" for rule in self.disabled_rules]
        return [*(f"--{name}-binary={words}" for name, words in others), *rules]

    def without(self, rules: Sequence[str]) -> Tools:
        return replace(self, disabled_rules=(*self.disabled_rules, *rules))

    def remembering(self) -> Tools:
        """Tools that run no command twice, for work during which no file changes."""
        if self.launcher.memory is not None:
            return self
        return replace(self, launcher=replace(self.launcher, memory={}))

    def tracing(self) -> Tools:
        return replace(self, launcher=replace(self.launcher, traces_rules=True))

    def output(self, test: TestFile, run: RunLine, commands: Sequence[Command]) -> bytes:
        """What the commands, which are part of the RUN line, write as a pipeline."""
        data = b""
        for command in commands:
            data = self.succeed(test, run, command, data).stdout
        return data

    def succeed(self, test: TestFile, run: RunLine, command: Command, stdin: bytes) -> Finished:
        place, excerpt = test.place(run.lines[0]), f"RUN: {run.text}"
        try:
            finished = self.execute(command, test.path, stdin)
        except (Error, OSError) as error:
            raise Error(f"cannot run {command.program}: {error}", place, excerpt) from None
        if finished.status:
            message = f"{command.program} {describe_failure(finished)}"
            raise Error(message, place, f"{excerpt}\n{decode(finished.stderr)}".rstrip())
        return finished

    def input_of(self, compiler: Command, path: Path, stdin: bytes) -> bytes:
        """The module that a compiler in a RUN line of the file at `path` would read."""
        named = [word for word in compiler.words[1:] if word.startswith(("%s", "%S", "%p"))]
        named += [target for operator, target in compiler.redirects if operator == "<"]
        return Path(_substituted(named[0], path)).read_bytes() if named else stdin

    def execute(self, command: Command, path: Path, stdin: bytes = b"") -> Finished:
        """Run one command of a RUN line of the file at `path`."""
        merge_stderr = False
        for operator, target in command.redirects:
            if operator == "<":
                stdin = Path(_substituted(target, path)).read_bytes()
            elif (operator, target) == ("2>&", "1"):
                merge_stderr = True
            elif (operator, target) != ("2>", "/dev/null"):
                raise Error(f"the redirection '{operator}{target}' is not supported here")
        arguments = [_substituted(word, path) for word in command.words[1:]]
        return self.launcher.run([*self.command(command.program), *arguments], stdin, merge_stderr)


def describe_failure(finished: Finished) -> str:
    if finished.timed_out:
        return "timed out"
    if finished.status < 0:
        return f"crashed with signal {-finished.status}"
    return f"failed with status {finished.status}"


def program(text: str) -> list[str]:
    """A program that the user named, which may come with arguments."""
    words = [text] if shutil.which(text) else shlex.split(text)
    if not words or not (found := shutil.which(words[0])):
        raise Error(f"there is no program '{text}'")
    return [str(Path(found).absolute()), *words[1:]]


def _substituted(word: str, path: Path) -> str:
    folder = str(path.absolute().parent)
    values = {"%": "%", "s": str(path.absolute()), "S": folder, "p": folder}

    def value(found: re.Match[str]) -> str:
        if found[1] not in values:
            raise Error(f"the substitution '{found[0]}' is not supported here")
        return values[found[1]]

    return _SUBSTITUTION.sub(value, word)
