"""What two versions of a compiler make of the same tests, function by function."""

from __future__ import annotations

import io
import re
import subprocess
import sys
import tarfile
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from harness.errors import Error
from harness.files import decode
from harness.suite.compilation import compile_line, compiling_commands
from harness.suite.listing import function_spans, listings
from harness.suite.testfile import COMPILERS, RunLine, TestFile
from harness.suite.tools import Tools

OUTSIDE = "outside the functions"

_INSTRUCTION = re.compile(r"  [^.;#]")
_RUN_FROM = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); import harness.cli as c; sys.exit(c.main())"
)


class Change(NamedTuple):
    """One function under one RUN line. Without a diff, it is the same in both."""

    place: str
    subject: str
    before: int  # instructions
    after: int
    diff: str


def changes(test: TestFile, run: RunLine, before: Tools, after: Tools) -> Iterator[Change]:
    old, new = (_pieces(test, run, tools) for tools in (before, after))
    if isinstance(old, Error) and isinstance(new, Error):
        raise new
    if isinstance(old, Error) or isinstance(new, Error):
        failure, when = (old, "before") if isinstance(old, Error) else (new, "after")
        assert isinstance(failure, Error)
        place = test.place(run.lines[0])
        yield Change(place, f"fails only {when} the change", 0, 0, failure.render(place))
        return
    # Declarations and kernel settings follow from the functions, so they only matter by themselves.
    if any(old.get(name) != new.get(name) for name in old | new if name != OUTSIDE):
        del old[OUTSIDE], new[OUTSIDE]
    for name in old | new:
        sides = old.get(name, ()), new.get(name, ())
        diff = "".join(f"{line}\n" for line in list(unified_diff(*sides, lineterm=""))[2:])
        counts = (
            sum(map(bool, map(_INSTRUCTION.match, side))) * (name != OUTSIDE) for side in sides
        )
        subject = f"{'@' * (name != OUTSIDE)}{name} (RUN line {run.lines[0]})"
        if diff or name != OUTSIDE:
            place = test.place(test.functions.get(name, run.lines[0]))
            yield Change(place, subject, next(counts), next(counts), diff)


def _pieces(test: TestFile, run: RunLine, tools: Tools) -> dict[str, Sequence[str]] | Error:
    try:
        compilation = compile_line(test, _as_text(run), tools)
    except Error as error:
        return error
    compiler, output = compilation.compiler.program, decode(compilation.output)
    found: dict[str, Sequence[str]] = {
        name: (listing.header, *listing.lines)
        for name, listing in listings(compiler, output).items()
    }
    for span in reversed(function_spans(compiler, output).values()):
        output = output[: span.start] + output[span.stop :]
    lines = (" ".join(line.partition(";")[0].split()) for line in output.splitlines())
    return found | {OUTSIDE: [line for line in lines if line and not line.startswith(".ident")]}


def _as_text(run: RunLine) -> RunLine:
    """The line with an `opt` that writes text, not bitcode."""
    last = compiling_commands(run)[-1]
    if last.program != "opt" or last.switch("S"):
        return run
    return RunLine(run.lines, re.sub(r"(?<![^\s|])opt(?=\s)", "opt -S", run.text))


def backend_in(folder: Path) -> dict[str, list[str]]:
    """The commands for the `opt` and `llc` of the package in that folder."""
    return {name: [sys.executable, "-P", "-c", _RUN_FROM, str(folder), name] for name in COMPILERS}


def repository() -> Path:
    root = Path(decode(_git("rev-parse", "--show-toplevel")).strip())
    if not (root / "harness" / "backend").is_dir():
        raise Error("--base is for this backend's repository; for another, name two binaries")
    return root


def export(root: Path, revision: str, folder: Path) -> None:
    """Copy the package as it was at a revision, which touches neither the tree nor the index."""
    archive = _git("-C", str(root), "archive", "--end-of-options", revision, "harness")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for member in files:
            if content := member.isfile() and files.extractfile(member):
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(content.read())


def _git(*words: str) -> bytes:
    done = subprocess.run(["git", *words], capture_output=True)
    if done.returncode:
        raise Error(f"git failed: {decode(done.stderr).strip()}")
    return done.stdout
