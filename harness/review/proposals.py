"""Runs the tests, and compares their checks with those that `harness update` would write."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from harness.cache import Cache
from harness.errors import Error
from harness.files import encode, write_atomically
from harness.gate import failures
from harness.review.changes import (
    NOT_CHECKED,
    OUTSIDE,
    Change,
    Concern,
    Kind,
    Review,
    Variant,
    diff_of,
)
from harness.review.comparison import changes_between
from harness.review.opinions import judged
from harness.review.recorded import Recorded
from harness.review.splice import spliced
from harness.runner.drafts import with_text
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.parallel import in_parallel
from harness.runner.recording import Plan, record, run_for_verdict
from harness.runner.testfile import TestFile
from harness.runner.transcript import Transcript
from harness.update import header, updater
from harness.verify.suite import cells

_REQUEST = updater.UpdateRequest(verify=False, fix_prefixes=True)


@dataclass
class Proposal:
    """For one test."""

    path: str
    texts: tuple[Recorded, Recorded] | None = None  # the old and the new, if they differ
    changes: list[Change] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)
    subjects: list[cells.Subject] = field(default_factory=list)
    left_out: str = ""  # the reason
    is_shared: bool = False  # several builds run its file
    accepted: set[str] = field(default_factory=set)
    written: str | None = None  # the file's text, once we have written it

    def obstacle(self, change: Change) -> str:
        """Why it may not be accepted."""
        if change.opinion.is_miscompile:
            return "a miscompile is never recorded"
        if self.is_shared:
            return "several builds run this file; review them one at a time"
        is_unjudged = change.opinion.verdict in ("", NOT_CHECKED)
        if is_unjudged and any(each.opinion.is_miscompile for each in self.changes):
            return "it was not judged, and may be the cause of the miscompile in its file"
        return "its checks have not changed" if change.kind is Kind.UNCHANGED else ""

    def accept(self, functions: Sequence[str]) -> None:
        assert self.texts
        (old, new), accepted = self.texts, self.accepted | {*functions}
        is_all = all(c.function in accepted for c in self.changes if c.kind is not Kind.UNCHANGED)
        text = new.file.text if is_all else spliced(old, new, accepted)
        if TestFile(old.file.path).text != (self.written or old.file.text):
            raise Error("the file has changed since its test ran, so it was left alone", self.path)
        write_atomically(old.file.path, encode(text))
        self.accepted, self.written = accepted, text


def proposals(
    tests: Sequence[LitTest], options: Sequence[str], cache: Cache, jobs: int
) -> list[Proposal]:
    """The options are those that another command needs to use the same tools."""
    found = list(in_parallel(partial(_proposal, options=options), tests, "Running tests", jobs))
    subjects = [subject for each in found for subject in each.subjects]
    verdicts = iter(list(cells.verify_all(subjects, cells.Request(cache=cache), jobs)))
    files = Counter(os.path.realpath(each.path) for each in found)
    for each in found:
        each.is_shared = files[os.path.realpath(each.path)] > 1
        own = [cell for done in islice(verdicts, len(each.subjects)) for cell in done.cells]
        each.changes = list(judged(each.changes, own, options))
    return found


def review_of(found: Sequence[Proposal]) -> Review:
    left_out = defaultdict[str, list[str]](list)
    for each in found:
        left_out[each.left_out].append(each.path)
    compared = left_out.pop("", [])
    changes = [change for each in found for change in each.changes]
    return Review(changes, [c for each in found for c in each.concerns], len(compared), left_out)


def _proposal(test: LitTest, options: Sequence[str]) -> Proposal:
    proposal = Proposal(str(test.path))
    try:
        _fill(proposal, test, options)
    except Error as error:
        proposal.concerns.append(Concern(proposal.path, 0, "error", error.message, error.excerpt))
    return proposal


def _fill(proposal: Proposal, test: LitTest, options: Sequence[str]) -> None:
    transcript = verdict = _as_lit_runs_it(test)
    if verdict.outcome.code in ("XFAIL", "UNSUPPORTED"):
        proposal.left_out = verdict.outcome.code
        return
    if verdict.outcome.is_failure:  # lit may have stopped before the last RUN line
        transcript = record(test, read_script(test), Plan())
    proposal.subjects = list(cells.subjects(transcript))
    outcome = updater.settled(test, updater.proposal_from(transcript, _REQUEST), _REQUEST)
    if outcome.state is updater.State.STALE:
        with with_text(test, outcome.new) as draft:
            proposal.texts = Recorded(transcript.script), Recorded(read_script(draft))
            verdict = _as_lit_runs_it(draft)
        proposal.changes = _changes(*proposal.texts)
        proposal.concerns += _failure(verdict, "fails even with new checks", options)
    elif outcome.state is updater.State.FAILED:
        message = "its checks cannot be generated"
        proposal.concerns.append(Concern(proposal.path, 0, "fails", message, outcome.detail))
    else:
        is_ours = header.is_generated(transcript.script.file.text)
        lead = "fails" if is_ours else "fails, and its checks are not ours to generate"
        proposal.concerns += _failure(verdict, lead, options)


def _as_lit_runs_it(test: LitTest) -> Transcript:
    test = replace(test, is_for_verdict=True)
    return run_for_verdict(test, read_script(test))


def _changes(old: Recorded, new: Recorded) -> list[Change]:
    changes = [replace(c, line=old.line_of(c.function)) for c in changes_between(old, new)]
    if added := sorted(new.prefixes - old.prefixes):
        note = f"RUN lines now print different things, and gain the prefixes {', '.join(added)}"
        users = {new.owners[n] for n, each in new.directives.items() if each.prefix in added}
        changes = [replace(c, note=note) if c.function in users else c for c in changes]
    diff = diff_of(old.file.text.splitlines(), new.file.text.splitlines())
    return changes or [Change(str(old.file.path), 1, OUTSIDE, [Variant((), Kind.RESTATED, diff)])]


def _failure(transcript: Transcript, lead: str, options: Sequence[str]) -> list[Concern]:
    if not (problems := failures.problems(transcript, options)):
        return []
    first = problems[0]
    more = f" (and {len(problems) - 1} more)" if problems[1:] else ""
    return [
        Concern(first.path, first.line, "fails", f"{lead}: {first.message}{more}", first.detail)
    ]
