"""usage: harness audit [OPTION...] [FILE|FOLDER...]

Find what makes a lit test pass while checking less than it seems to: lost directives and RUN
lines, unused prefixes, unchecked functions, unknown features and processors, uncollected files.
Exits with 1 if there is a finding, and with 2 if it could not run.
"""

import sys
from collections.abc import Collection
from functools import partial
from pathlib import Path

from harness.audit import Finding, Policy, audit, mend, uncollected
from harness.audit.findings import NOT_PORTABLE, SHOWN_BY_A_RUN
from harness.audit.sarif import sarif
from harness.commands.reports import remove_earlier, report_files
from harness.commands.selection import SELECTION, baseline_from, selected
from harness.commands.suite_options import (
    BUILD,
    JOBS,
    PARAMETER,
    build_from,
    jobs_from,
    parameters_from,
    read_arguments,
    settings_from,
)
from harness.files import encode, write_atomically
from harness.messages import counted, listed, show
from harness.options import Option
from harness.runner.launcher import DEFAULT_TIMEOUT
from harness.runner.lit_adapter import Lit, LitTest, read_script
from harness.runner.parallel import in_parallel

ERROR_STATUS = 2
OPTIONS = [
    Option("fix", "Apply each fix that has one reading"),
    Option("portable", "Also list what LLVM's FileCheck, or ours, would judge differently"),
    Option("sarif", "Write the findings as SARIF", "FILE"),
    *SELECTION,
    PARAMETER,
    BUILD,
    JOBS,
]


def main(words: list[str]) -> int:
    remove_earlier(words, ["sarif"])
    arguments = read_arguments(__doc__, OPTIONS, words)
    settings = settings_from(arguments)
    policy = Policy(settings.compilers, arguments.flag("portable"))
    baseline = baseline_from(arguments, settings)
    reports = report_files(arguments.given["sarif"])
    tools = settings.tools
    build = build_from(arguments, settings)
    lit = Lit(parameters_from(arguments), tools, None, DEFAULT_TIMEOUT, not policy.portable, build)
    found = selected(arguments, settings, lit, for_verdict=False)

    work = partial(_examine, policy, settings.ignore, arguments.flag("fix"))
    findings = [(path, each) for path in found.uncollected for each in uncollected(path)]
    counts = dict.fromkeys(("fixed", "ignored", "in the baseline"), 0)
    results = in_parallel(work, found.tests, "Auditing", jobs_from(arguments))
    for test, (mended, own) in zip(found.tests, results, strict=True):
        show("".join(_line(test.path, "fixed", each) for each in mended))
        counts["fixed"] += len(mended)
        findings += ((test.path, each) for each in own)
    new = []
    for path, each in findings:
        if each.name in settings.ignore:
            counts["ignored"] += 1
        elif baseline and baseline.accepts(path, f"audit/{each.name}", each.subjects):
            counts["in the baseline"] += 1
        else:
            new.append((path, each))
    new = list({_line(path, "error", each): (path, each) for path, each in new}.values())
    show("".join(_line(path, "error", each) for path, each in new))
    if baseline:
        for entry in baseline.conclude(found, partial(_is_sought, policy, settings.ignore)):
            show(f"{baseline.file}: note: no longer needed: {entry}\n")
    for report in reports:
        write_atomically(report, encode(sarif(new)))

    files = counted(len(found.tests) + len(found.uncollected), "file")
    summary = [f"{counted(len(new), 'finding')} in {files}"]
    summary += (f"{count} {what}" for what, count in counts.items() if count)
    if found.passed_over:
        untouched = counted(len(found.passed_over), "untouched test")
        summary.append(
            f"did not look at {untouched}: {listed([test.path for test in found.passed_over])}"
        )
    show("; ".join(summary) + "\n", sys.stderr)
    return int(bool(new))


def _examine(
    policy: Policy, ignored: Collection[str], fixes: bool, test: LitTest
) -> tuple[list[Finding], list[Finding]]:
    mended = mend(test, policy, ignored) if fixes else []
    return mended, audit(test, read_script(test), policy)


def _is_sought(policy: Policy, ignored: Collection[str], path: Path, kind: str) -> bool:
    stage, _, name = kind.partition("/")
    is_left_out = name in (*SHOWN_BY_A_RUN, *ignored) or (
        name == NOT_PORTABLE and not policy.portable
    )
    return stage == "audit" and not is_left_out


def _line(path: Path, severity: str, finding: Finding) -> str:
    return (
        f"{finding.file or path}:{finding.line}: {severity}: {finding.message} [{finding.name}]\n"
    )
