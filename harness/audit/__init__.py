"""Finds the ways in which a test file can pass while checking less than it seems to."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.audit import (
    check_files,
    directives,
    exclusions,
    functions,
    inputs,
    keywords,
    portable,
    runs,
)
from harness.audit.findings import NAMES, SHOWN_BY_A_RUN, Finding, without_waived
from harness.files import encode, write_atomically
from harness.runner.lit_adapter import LitTest, first_run_line, read_script
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.runner.transcript import Transcript
from harness.verify.suite import waivers

__all__ = ["Finding", "Policy", "audit", "audit_with_run", "mend", "uncollected"]

_MOST_ROUNDS = 5  # a mended directive may show another fault


@dataclass(frozen=True)
class Policy:
    compilers: Collection[str] = ()  # further programs whose output must be checked
    portable: bool = False


def audit_with_run(test: LitTest, transcript: Transcript, policy: Policy) -> list[Finding]:
    """Those that only the run shows are marked so."""
    found = audit(test, transcript.script, policy, transcript)
    without = audit(test, read_script(test), policy) if found else []
    return [each._replace(needs_a_run=each not in without) for each in found]


def audit(
    test: LitTest, script: Script, policy: Policy, transcript: Transcript | None = None
) -> list[Finding]:
    """A transcript, where the test has run, shows a little more than its lines."""
    if error := script.error:
        line = int(error.location.rpartition(":")[2])
        found = [Finding(line, "unreadable-test", error.message, "lit cannot run it like this")]
        return _settled(script.file, found, NAMES)
    found = list(dict.fromkeys(_all(test, script, policy, transcript)))
    has_run = transcript and transcript.outcome.code in ("PASS", "FLAKYPASS")
    own = [each for each in found if not each.file]
    hides_calls = any(run.may_hide_calls for run in script.lines)
    unsought = (*SHOWN_BY_A_RUN, *(functions.NAMES if hides_calls else ()))
    settled = _settled(script.file, own, () if has_run else unsought)
    for other in check_files.kept(script, transcript):
        path = other.file.path
        shared = check_files.prefixes_of_other_readers(path, test.path, test.source_root)
        own = [*_in_directives(test, other, policy, shared), *(f for f in found if f.file == path)]
        # Its waivers may be for any of its readers.
        settled += (each._replace(file=path) for each in _settled(other.file, own, NAMES))
    return settled


def _settled(file: TestFile, found: list[Finding], unsought: Collection[str]) -> list[Finding]:
    kept = (_with_subjects(file, each) for each in without_waived(file, found, unsought))
    return sorted(kept, key=lambda each: each[:3])


def _in_directives(
    test: LitTest, script: Script, policy: Policy, also_used: Collection[str] = ()
) -> Iterator[Finding]:
    lost = list(directives.lost(script))
    yield from lost
    reported = {finding.line for finding in lost}
    yield from (f for f in directives.unused_prefixes(script, also_used) if f.line not in reported)
    yield from portable.perl_classes(test, script)
    yield from portable.differences(test, script) if policy.portable else ()


def _in_made_files(transcript: Transcript) -> Iterator[Finding]:
    """Those on lines that the test does not have as they are."""
    written = set(map(str.strip, transcript.script.file.lines))
    for run_line, made in check_files.made(transcript):
        for each in directives.lost(made):
            if (text := made.file.lines[each.line - 1].strip()) not in written:
                problem = f"in the check file that this line reads, {each.problem}"
                yield Finding(run_line, each.name, problem, each.fix, (text,))


def _all(
    test: LitTest, script: Script, policy: Policy, transcript: Transcript | None
) -> Iterator[Finding]:
    yield from _in_directives(test, script, policy)
    if transcript:
        yield from _in_made_files(transcript)
        yield from exclusions.misplaced(transcript)
        yield from runs.hidden_crashes(transcript)
    yield from runs.negated_verifiers(script)
    yield from directives.misplaced_note(script.file)
    yield from functions.unchecked(script, transcript.indirect_checks if transcript else ())
    yield from inputs.missing(script, transcript)
    yield from inputs.own_text(script, transcript)
    yield from keywords.lost(script)
    yield from keywords.unknown_features(script, test.possible_features)
    yield from runs.unchecked(script, test.tools, policy.compilers)
    yield from runs.unknown_processors(script)
    for each in waivers.read(script.file):
        if each.fault:
            yield Finding(each.line, "bad-waiver", each.fault, waivers.USAGE)


def _with_subjects(test: TestFile, finding: Finding) -> Finding:
    own_line = "".join(test.lines[finding.line - 1 : finding.line])
    return finding._replace(subjects=finding.subjects or (own_line,))


def uncollected(path: Path) -> list[Finding]:
    problem = "lit never collects this file, so its RUN lines do not run"
    fix = f"add '{path.suffix or path.name}' to config.suffixes, or the file to config.excludes"
    found = Finding(first_run_line(path), "uncollected", problem, fix, ("",))
    return [each for each in without_waived(TestFile(path), [found]) if each is found]


def mend(test: LitTest, policy: Policy, ignored: Collection[str]) -> list[Finding]:
    """Applies each fix that has one reading, and gives the findings that it was for."""
    mended: list[Finding] = []
    for _ in range(_MOST_ROUNDS):
        found = audit(test, read_script(test), policy)
        fixes = [each for each in found if each.rewrite and each.name not in ignored]
        for path in dict.fromkeys(each.file or test.path for each in fixes):
            own = {each.line: each for each in fixes if (each.file or test.path) == path}
            lines = enumerate(TestFile(path).lines, 1)
            write_atomically(
                path, encode("".join(own[n].rewrite if n in own else x for n, x in lines))
            )
            mended += own.values()
        if not fixes:
            break
    return mended
