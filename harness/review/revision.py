"""Compares the tests at a git revision with today's, and runs nothing."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harness import git
from harness.audit.baseline import is_baseline
from harness.dialects.dialect import unnumbered
from harness.errors import Error
from harness.files import decode, encode
from harness.review import concerns
from harness.review.changes import OUTSIDE, Change, Concern, Kind, Review
from harness.review.comparison import changes_between
from harness.review.recorded import Recorded
from harness.runner.drafts import with_text
from harness.runner.lit_adapter import LitTest, is_prose_file, read_script, run_line_in

_LARGEST_OTHER_FILE = 16 << 20  # bytes


def review_since(commit: str, tests: Sequence[LitTest], scope: Sequence[Path]) -> Review:
    """`tests` are those that there are today in the files and folders of the scope."""
    review, scope = Review(tests=len(tests)), list(map(_real, scope))
    by_path = {test.path.resolve(): test for test in tests}  # what a link leads to, too
    by_path |= {_real(test.path): test for test in tests}
    edits = git.edits_since(commit, next((each for each in scope if each.exists()), Path()))
    for earlier, path in edits:
        if path and (test := by_path.get(path)):
            _add_test(review, test, _text_at(commit, earlier) if earlier else None)
            review.concerns += _under_other_configuration(test, earlier) if earlier else ()
        else:
            review.concerns += _in_other_file(commit, earlier, path, scope)
    return review


def changed_functions(revision: str, tests: Sequence[LitTest]) -> dict[str, set[str]]:
    """For each test, those whose checks the branch has added or changed since it left there."""
    scope = [test.path for test in tests]
    review = review_since(git.commit_named(f"{revision}...", scope[0]), tests, scope)
    if error := next((each for each in review.concerns if each.name == "error"), None):
        raise Error(error.message, error.path, error.detail)
    found = defaultdict[str, set[str]](set)
    for change in review.changes:
        if change.kind is not Kind.RESTATED:
            found[change.path].add(unnumbered(change.function))
    # The checks of attributes and metadata follow from those of the functions.
    return {path: names - {OUTSIDE} or names for path, names in found.items()}


def _add_test(review: Review, test: LitTest, text: str | None) -> None:
    try:
        new, old = _recorded(test), None
        if text is not None:
            with with_text(test, text) as draft:
                old = _recorded(draft)
        review.concerns += concerns.in_test(old, new)
        review.changes += (_with_note(each, old, new) for each in changes_between(old, new))
    except Error as error:
        message = f"cannot compare it: {error.message}"
        review.concerns.append(Concern(str(test.path), 0, "error", message, error.excerpt))


def _under_other_configuration(test: LitTest, earlier: Path) -> Iterator[Concern]:
    """That of the folder to which it has moved may switch it off."""
    for config in (each.resolve() for each in test.config_files):
        if not earlier.is_relative_to(config.parent) and not test.path.is_symlink():
            message = (
                f"it was {os.path.relpath(earlier)}, and is now under {os.path.relpath(config)}"
            )
            yield Concern(str(test.path), 0, "configuration-changed", message)


def _recorded(test: LitTest) -> Recorded:
    if (script := read_script(test)).error:
        raise script.error
    return Recorded(script)


def _with_note(change: Change, old: Recorded | None, new: Recorded) -> Change:
    if not old or change.kind is Kind.NEW:
        return change
    is_edited = _source(old, change.function) != _source(new, change.function)
    return replace(change, note="the function itself was edited too") if is_edited else change


def _source(test: Recorded, function: str) -> list[str]:
    own = (each for each in test.file.definitions if each.name == function)
    numbers = (n for each in own for n in range(each.first, each.last + 1) if n not in test.owners)
    return "".join(test.file.lines[number - 1] for number in numbers).split()


def _in_other_file(
    commit: str, earlier: Path | None, path: Path | None, scope: Sequence[Path]
) -> Iterator[Concern]:
    own = earlier or path
    assert own
    is_inside = any(map(own.is_relative_to, scope))
    is_above = any(each.is_relative_to(own.parent) for each in scope)
    is_text = path and path.is_file() and path.stat().st_size < _LARGEST_OTHER_FILE
    new = decode(path.read_bytes()) if path and is_text else ""
    if not (is_inside or is_above or is_baseline(new)):
        return
    old, shown = _text_at(commit, earlier) if earlier else "", Path(os.path.relpath(own))
    may_be_test = is_inside and "Inputs" not in shown.parts and not is_prose_file(own)
    was_test = may_be_test and run_line_in(own, encode(old))
    if was_test and path != earlier:
        moved = f"is now {os.path.relpath(path)}, no test in these paths" if path else "is removed"
        yield Concern(str(shown), 0, "test-removed", f"this test {moved}")
    else:
        yield from concerns.in_other_file(shown, old, new, is_inside)


def _text_at(commit: str, path: Path) -> str:
    return decode(git.file_at(commit, path))


def _real(path: Path) -> Path:
    """As git names it: a link to a file is a file of its own."""
    whole = Path(os.path.abspath(path))
    return whole.resolve() if whole.is_dir() else whole.parent.resolve() / whole.name
