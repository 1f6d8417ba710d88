"""RUN lines that would pass whatever the compiler did."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from fnmatch import fnmatch

from harness.audit.findings import Finding
from harness.files import decode
from harness.runner import flow
from harness.runner.command import CHECKER, COMPILERS, STANDARD_OUTPUT, Command
from harness.runner.launcher import is_crash
from harness.runner.script import RunLine, Script
from harness.runner.tools import Tools
from harness.runner.transcript import Transcript

# Those of LLVM 22. For any other, its tools only warn, and compile for a generic one.
AMDGCN_PROCESSORS = """generic generic-hsa tahiti pitcairn verde oland hainan kaveri hawaii kabini
mullins bonaire carrizo iceland tonga tongapro fiji polaris10 polaris11 stoney gfx600 gfx601 gfx602
gfx700 gfx701 gfx702 gfx703 gfx704 gfx705 gfx801 gfx802 gfx803 gfx805 gfx810 gfx900 gfx902 gfx904
gfx906 gfx908 gfx909 gfx90a gfx90c gfx942 gfx950 gfx1010 gfx1011 gfx1012 gfx1013 gfx1030 gfx1031
gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152
gfx1153 gfx1200 gfx1201 gfx1250 gfx1251 gfx9-generic gfx9-4-generic gfx10-1-generic gfx10-3-generic
gfx11-generic gfx12-generic""".split()

_PRODUCERS = (*COMPILERS, "llvm-dis", "llvm-mc", "llvm-objdump", "llvm-readobj")
_FILTERS = ("cat", "sed", "sort", "tee", "tr", "head", "tail", "awk", "cut")
_EXPECTATION = re.compile(r"\w-(error|warning|remark|note)(-re)?\b.*\{\{|\w-no-diagnostics")
_COMPLAINT = re.compile(
    r"unexpected (error|warning|note|remark)|not produced|but not (seen|expected)"
)
_PRINTED = ("", *STANDARD_OUTPUT)
_NO_OUTPUT = ("-disable-output", "--disable-output", "-filetype=null", "--filetype=null")


def unchecked(script: Script, tools: Tools, compilers: Collection[str]) -> Iterator[Finding]:
    own = {words[0]: name for name, words in tools.programs.items() if name != CHECKER}
    for check in flow.checks(script):
        pipeline = next(each for each in check.run.pipelines if check.checker in each)
        printers = [c for c in pipeline if c.program in COMPILERS and _destination(c) in _PRINTED]
        if printers and check.checker.option("input-file") not in (None, "-", "/dev/stdin"):
            problem = f"FileCheck reads its --input-file, not what {printers[-1].program} writes"
            yield Finding(check.run.number, "run-without-check", problem, "remove that option")
    for run in script.lines:
        if _ignores_filecheck(run):
            problem = "this line succeeds even if FileCheck fails"
            yield Finding(run.number, "ignored-status", problem, "remove what follows FileCheck")
        for pipeline in run.pipelines:
            producer = next((c for c in reversed(pipeline) if c.program not in _FILTERS), None)
            if producer is None or producer.is_negated or _verifies(producer, script):
                continue
            name = own.get(producer.program) or os.path.basename(producer.program)
            needs_a_check = name in (*_PRODUCERS, *compilers, *own.values())
            if needs_a_check and _is_unread(_destination(pipeline[-1]), script):
                problem = f"nothing checks what {name} writes on this RUN line"
                fix = "pipe it into FileCheck, or say with -o /dev/null that it only must not crash"
                yield Finding(run.number, "run-without-check", problem, fix)


def negated_verifiers(script: Script) -> Iterator[Finding]:
    """Such a tool fails if the comments are wrong, and `not` turns that into a pass."""
    for run in script.possible_lines:
        # A test of the verifier itself looks for its complaints.
        is_meant = "--crash" in run.plain or (
            run.has_checker and _COMPLAINT.search(script.file.text)
        )
        for command in run.commands:
            if command.is_negated and _verifies(command, script) and not is_meant:
                name = os.path.basename(command.program)
                problem = f"this line passes only if {name} does not print the expected diagnostics"
                yield Finding(run.number, "negated-verifier", problem, "remove the `not`")


def _verifies(command: Command, script: Script) -> bool:
    """Other tools have an option `-verify` too, but no comments for it."""
    return command.verifies_diagnostics and bool(
        _EXPECTATION.search(script.file.text) or command.switch("verify-diagnostics")
    )


def hidden_crashes(transcript: Transcript) -> Iterator[Finding]:
    """`not` cannot tell a Python exception from an error message, nor in lit 18 any other crash."""
    script = transcript.script
    for call in (*transcript.compilers, *transcript.checkers):
        run, is_checker = script.line_of(call.site), call.command.program == CHECKER
        output = decode((call.input or b"") if is_checker else call.complaint)
        is_negated = any(each.is_negated and each.program != CHECKER for each in run.commands)
        if (
            not is_negated
            or "--crash" in run.plain
            or not is_crash(0 if is_checker else call.status, output)
        ):
            continue
        # A test may be about that very exception.
        exceptions = re.findall(r"^(?:\w+\.)*(\w+(?:Error|Exception))\b", output, re.MULTILINE)
        if not any(name in script.file.text for name in exceptions[-1:]):
            fix = "fix the crash, or check for the exception by its name"
            yield Finding(run.number, "hidden-crash", "`not` hides a crash on this RUN line", fix)


def _ignores_filecheck(run: RunLine) -> bool:
    unquoted = re.sub(r"""'[^']*'|"[^"]*\"""", "", run.plain)
    return bool(re.search(r"\bFileCheck\b[^|;&]*(\|\||;)\s*(?!false\b|exit\b)\S", unquoted))


def _destination(command: Command) -> str:
    if any(word in _NO_OUTPUT for word in command.words):
        return "/dev/null"
    if command.program == "tee" and command.operands:
        return command.operands[-1]
    return command.redirected(">", ">>", "&>", "1>") or command.option("o") or ""


def _is_unread(target: str, script: Script) -> bool:
    """A temporary file counts as read if it, its folder or a pattern for it is named again."""
    if not target.startswith(script.temporary):
        return target in _PRINTED
    commands = (command for run in script.possible_lines for command in run.commands)
    words = (word for c in commands for word in (*c.words, *(to for _, to in c.redirects)))
    named = (word[word.find(script.temporary) :] for word in words if script.temporary in word)
    mentions = sum(w == target or fnmatch(target, w) or target.startswith(f"{w}/") for w in named)
    return mentions < 2


def unknown_processors(script: Script) -> Iterator[Finding]:
    test, named = script.file, []
    is_amdgcn = bool(re.search(r'^target triple = "amdgcn', test.text, re.MULTILINE))
    for run in script.possible_lines:
        for command in run.commands:
            target = command.option("mtriple") or command.option("march")
            name = command.option("mcpu") or ""
            is_ours = target.startswith("amdgcn") if target else is_amdgcn
            # A test of the complaint itself looks at standard error.
            is_meant = command.is_negated or command.only_describes_itself
            is_meant |= ("2>&", "1") in command.redirects
            is_plain = name and not re.search("[%/]", name)  # not from a substitution that we lack
            if (is_ours or name.startswith("gfx")) and is_plain and not is_meant:
                named.append((run.number, name))
    for number, line in enumerate(test.lines, 1):
        code = line.partition(";")[0]
        named += [(number, name) for name in re.findall(r'"target-cpu"="(gfx[^"]*)"', code)]
    for line_number, name in named:
        if name not in AMDGCN_PROCESSORS:
            (nearest,) = get_close_matches(name, AMDGCN_PROCESSORS, n=1, cutoff=0)
            problem = f"there is no processor '{name}', and LLVM would test a generic one instead"
            yield Finding(line_number, "unknown-cpu", problem, f"did you mean '{nearest}'?")
