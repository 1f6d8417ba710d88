"""The files other than the test from which its checkers take their directives."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness.filecheck.lint import declared_prefixes
from harness.files import decode, encode
from harness.runner import flow, split_file
from harness.runner.command import Command
from harness.runner.lit_adapter import first_run_line
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.runner.transcript import Transcript


def kept_file(script: Script, path: str) -> Path | None:
    """The file, if the suite keeps it, as opposed to the test itself and what the test makes."""
    is_kept = os.path.isfile(path) and not path.startswith((script.temporary, str(script.folder)))
    return (
        Path(os.path.relpath(path))
        if is_kept and not os.path.samefile(path, script.source)
        else None
    )


def part_lines(script: Script, checker: Command) -> range | None:
    """Those of the test, if its check file is a part that `split-file` makes of them."""
    name = script.part_read_by(checker)
    return split_file.part_lines(encode(script.file.text))[name] if name else None


def with_checks_from(script: Script, file: TestFile) -> Script:
    """The same RUN lines, with that file in the test's place."""
    return replace(script, file=file, source=os.path.abspath(file.path), keyword_lines=frozenset())


def kept(script: Script, transcript: Transcript | None) -> Iterator[Script]:
    """One for each that the suite keeps."""
    paths = [check.check_file for check in flow.checks(script, script.possible_lines)]
    paths += (call.check_file for call in transcript.checkers) if transcript else ()
    for path in dict.fromkeys(filter(None, (kept_file(script, each) for each in paths))):
        yield with_checks_from(script, TestFile(path))


def made(transcript: Transcript) -> Iterator[tuple[int, Script]]:
    """One for each that the test has made, with the RUN line that reads it."""
    script = transcript.script
    known = [encode(each.file.text) for each in (script, *kept(script, transcript))]
    for call in transcript.checkers:
        if not any((call.checks or b"").strip() in text for text in known):
            file = TestFile(script.file.path, decode(call.checks or b""))
            yield (
                script.sites[call.site].line,
                replace(script, file=file, keyword_lines=frozenset()),
            )


def prefixes_of_other_readers(file: Path, test: Path, root: Path) -> set[str]:
    """Those that the suite's other tests may use on it."""
    near = Path(
        os.path.commonpath([file.absolute().resolve().parent, test.absolute().resolve().parent])
    )
    near = near if near.is_relative_to(root.resolve()) else root
    prefixes, name = set[str](), encode(file.name)
    for parent, folders, names in os.walk(near):
        folders[:] = [each for each in folders if each[0] != "." and each != "Output"]
        for path in filter(Path.is_file, (Path(parent, each) for each in names)):
            is_reader = first_run_line(path) and (name in path.read_bytes() or path.samefile(file))
            if is_reader and not path.samefile(test):
                prefixes |= {"CHECK", *declared_prefixes(decode(path.read_bytes()))}
    return prefixes
