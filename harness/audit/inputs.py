"""Tools that are not given what the test is about."""

from __future__ import annotations

import re
from collections.abc import Iterator

from harness.audit.directives import patterns
from harness.audit.findings import Finding
from harness.filecheck import check
from harness.files import encode
from harness.runner import flow
from harness.runner.command import COMPILERS, STANDARD_INPUT, Command
from harness.runner.script import Script
from harness.runner.transcript import Transcript


def missing(script: Script, transcript: Transcript | None) -> Iterator[Finding]:
    """A compiler makes an empty module of no input, in which CHECK-NOT finds nothing."""
    calls = transcript.compilers if transcript else ()
    empty = {call.site for call in calls if call.input is not None and not call.input.strip()}
    for run in script.lines:
        for pipeline in run.pipelines:
            for command in pipeline:
                if command.program not in COMPILERS or _is_meant(command):
                    continue
                is_unfed = command is pipeline[0] and not _names_input(command, script)
                if is_unfed or command.site in empty:
                    problem = f"{command.program} is given no input on this RUN line"
                    fix = "give it '< %s', or say with '< /dev/null' that it needs none"
                    yield Finding(run.number, "no-input", problem, fix)


def _is_meant(command: Command) -> bool:
    is_explicit = "/dev/null" in (*command.operands, command.redirected("<"))
    return is_explicit or command.is_negated or command.only_describes_itself


def _names_input(command: Command, script: Script) -> bool:
    """A plain word may be the value of an option, as in `-mcpu gfx900`."""
    files = (word for word in command.operands if word not in STANDARD_INPUT)
    is_moved = any(run.changes_folder for run in script.lines)
    return command.redirected("<") is not None or any(
        is_moved or re.search(r"[/%@]|\.\w+$", word) for word in files
    )


def own_text(script: Script, transcript: Transcript | None) -> Iterator[Finding]:
    """FileCheck on the test itself, where a directive finds its own pattern."""
    text = encode(script.file.text)
    fed = {call.site for call in transcript.checkers if call.input == text} if transcript else ()
    for each in flow.checks(script):
        checker = each.checker
        is_own = each.reads_test and (each.origin.is_test or checker.site in fed)
        # After a compiler, that its output goes unread is the better finding.
        follows_compiler = any(command.program in COMPILERS for command in each.run.commands)
        if not is_own or checker.is_negated or (follows_compiler and checker.option("input-file")):
            continue
        found = list(patterns(script, checker.prefixes))
        # A NOT that misses its own line is about the rest of the file.
        is_positive = found and all(p.suffix != "NOT" for p in found)
        if is_positive and _pass_alone([script.file.lines[p.line - 1] for p in found], checker):
            problem = "FileCheck's input is the test itself, where each check finds its own line"
            yield Finding(each.run.number, "checks-itself", problem, "give it a tool's output")


def _pass_alone(directives: list[str], checker: Command) -> bool:
    text = "".join(f"{line}\n" for line in directives)
    return bool(
        check(
            text,
            text,
            check_prefixes=checker.prefixes,
            allow_unused_prefixes=True,
            match_full_lines=checker.switch("match-full-lines"),
        )
    )
