"""RUN lines that would pass whatever the compiler did."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from fnmatch import fnmatch

from harness.audit.findings import Finding
from harness.suite.testfile import COMPILERS, Command, RunLine, TestFile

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
_NO_OUTPUT = ("-disable-output", "--disable-output", "-filetype=null", "--filetype=null")
_TEMPORARY = re.compile(r"%t[^\s|;&<>]*")


def unchecked(test: TestFile, own_tools: Collection[str]) -> Iterator[Finding]:
    texts = " ".join(run.text for run in test.run_lines)
    for run in test.run_lines:
        if _ignores_filecheck(run):
            problem = "this line succeeds even if FileCheck fails"
            yield Finding(run.lines[0], "ignored-status", problem, "remove what follows FileCheck")
        if run.compiler and run.commands[-1].option("input-file") not in (None, "-"):
            problem = f"FileCheck reads its --input-file, not what {run.compiler.program} writes"
            yield Finding(run.lines[0], "run-without-check", problem, "remove that option")
        for pipeline in run.pipelines:
            producer = next((c for c in reversed(pipeline) if c.program not in _FILTERS), None)
            if producer is None or producer.program not in (*_PRODUCERS, *own_tools):
                continue
            target = destination(pipeline[-1])
            is_read_later = _TEMPORARY.fullmatch(target) and _is_mentioned_again(target, texts)
            if target in ("", "-") or (_TEMPORARY.fullmatch(target) and not is_read_later):
                problem = f"nothing checks what {producer.program} writes on this RUN line"
                fix = "pipe it into FileCheck, or say with -o /dev/null that it only must not crash"
                yield Finding(run.lines[0], "run-without-check", problem, fix)


def _ignores_filecheck(run: RunLine) -> bool:
    unquoted = re.sub(r"""'[^']*'|"[^"]*\"""", "", run.text)
    return bool(re.search(r"\bFileCheck\b[^|;&]*(\|\||;)\s*(?!false\b|exit\b)\S", unquoted))


def destination(command: Command) -> str:
    if any(word in _NO_OUTPUT for word in command.words):
        return "/dev/null"
    files = [
        target for operator, target in command.redirects if operator in (">", ">>", "&>", "1>")
    ]
    if command.program == "tee":
        files += command.words[1:]
    return "".join(files[-1:]) or command.option("o") or ""


def _is_mentioned_again(target: str, texts: str) -> bool:
    """A pattern that matches it, or its folder, counts too."""
    mentions = (word.strip("\"'") for word in _TEMPORARY.findall(texts))
    return sum(fnmatch(target, word) or target.startswith(f"{word}/") for word in mentions) > 1


def unknown_processors(test: TestFile) -> Iterator[Finding]:
    is_amdgcn = bool(re.search(r'^target triple = "amdgcn', test.text, re.MULTILINE))
    named = []
    for run in test.run_lines:
        for command in run.commands:
            target = command.option("mtriple") or command.option("march") or "amdgcn" * is_amdgcn
            name = command.option("mcpu") or ""
            is_ours = target.startswith("amdgcn") or name.startswith("gfx")
            # A test of the complaint itself looks at standard error.
            is_meant = command.program == "not" or ("2>&", "1") in command.redirects
            if is_ours and name and not is_meant and "%" not in name:
                named.append((run.lines[0], name))
    for number, line in enumerate(test.lines, 1):
        code = line.partition(";")[0]
        named += [(number, name) for name in re.findall(r'"target-cpu"="(gfx[^"]*)"', code)]
    for line_number, name in named:
        if name not in AMDGCN_PROCESSORS:
            (nearest,) = get_close_matches(name, AMDGCN_PROCESSORS, n=1, cutoff=0)
            problem = f"there is no processor '{name}', and LLVM would test a generic one instead"
            yield Finding(line_number, "unknown-cpu", problem, f"did you mean '{nearest}'?")
