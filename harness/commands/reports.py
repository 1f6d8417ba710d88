"""The files that commands write their reports to. A report only ever replaces a report."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from harness.errors import Error
from harness.files import encode, is_a_stream, write_atomically
from harness.options import Arguments, Option
from harness.runner.command import Command

if TYPE_CHECKING:
    from harness.review.changes import Review

REVIEW_OPTIONS = [
    Option("markdown", "Write a summary for a pull request", "FILE"),
    Option("json", "Write the changes as JSON", "FILE"),
]
_OPENING = re.compile(
    rb"""\s*\{\s*"format_version":\s*\d+,\s*"(status|counts)":
    | \#\#\ Review:\ (\d|No\ function)
    | <\?xml[^>]*>\s*<testsuites>\s*<testsuite\ name="harness\ gate"
    | \#\#\ (The\ gate|Shard\ \d+/\d+)\ is\ (green|red)
    | \s*\{[^[]*"runs":\s*\[\s*\{\s*"tool":\s*\{\s*"driver":\s*\{\s*"name":\s*"harness\ audit"
    """,
    re.VERBOSE,
)


class ReviewFiles:
    """Those that `review` or `diff` is asked for."""

    def __init__(self, arguments: Arguments) -> None:
        wanted = [
            (each.name, text) for each in REVIEW_OPTIONS for text in arguments.given[each.name]
        ]
        self._formats = [name for name, _ in wanted]
        self._paths = report_files([text for _, text in wanted])

    def write(self, review: Review) -> None:
        from harness.review import render

        for name, path in zip(self._formats, self._paths):
            text = render.markdown(review) if name == "markdown" else render.as_json(review)
            write_atomically(path, encode(text))


def remove_earlier(
    words: Sequence[str], options: Iterable[str], kept: Collection[str] = ()
) -> None:
    """To be called before anything can fail, so that no old report passes for this run's.

    That is also before the command line is known to be valid, so this reads the bare words.
    """
    inputs = {Path(each).resolve() for each in kept}
    for name in options:
        for path in map(Path, filter(None, Command(("", *words)).values(name))):
            if _is_report(path) and path.resolve() not in inputs:
                path.resolve().unlink()


def report_files(texts: Sequence[str]) -> list[Path]:
    """To be asked for before the work, so that none is done in vain."""
    paths = list(map(output_file, texts))
    for index, path in enumerate(paths):
        if path.is_dir():
            raise Error(f"{path}: this is a folder, and a report is a file")
        if is_a_stream(path):
            continue
        if path.exists() and path.stat().st_size and not _is_report(path):
            raise Error(f"{path}: this file is no report of ours, so it will not be overwritten")
        if path.resolve() in map(Path.resolve, paths[:index]):
            raise Error(f"{path}: two reports cannot go to one file")
    return paths


def output_file(text: str) -> Path:
    if not Path(text).parent.is_dir():
        raise Error(f"{text}: its folder does not exist")
    return Path(text)


def _is_report(path: Path) -> bool:
    if not path.is_file() or is_a_stream(path):
        return False
    with path.open("rb") as file:
        return bool(_OPENING.match(file.read(1000)))
