"""lit's own keywords: those that it will not see, and features that it will never have."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from harness.audit.directives import used_prefixes
from harness.audit.findings import Finding
from harness.filecheck.lint import is_prose, typing_distance
from harness.runner.lit_adapter import FEATURE, TARGETS, feature_of
from harness.runner.script import Script

_KEYWORDS = ("RUN", "REQUIRES", "UNSUPPORTED", "XFAIL")
_OPENING = re.compile(r"[^\w\n]*?(?:;|//|#)+[ \t]*([A-Za-z]+)([ \t]*[:;]?)(.*)")
_COMMAND = re.compile(r"%[sSt]\b|\| *FileCheck")

_OURS = "harness-backend llvm-backend harness-filecheck llvm-filecheck pypi-filecheck".split()
_COMMON_IN_LLVM = [
    *"asserts shell zlib zstd default_triple native plugins object-emission thread_support".split(),
    *"asan msan ubsan tsan hwasan expensive_checks backtrace reverse_iteration".split(),
    *(f"system-{name}" for name in "linux windows darwin aix zos freebsd netbsd solaris".split()),
    *map(feature_of, TARGETS),
]


def lost(script: Script) -> Iterator[Finding]:
    prefixes, has_lost_run = used_prefixes(script), False
    for number, line in enumerate(script.file.lines, 1):
        found = _OPENING.match(line)
        if not found or found[1] in prefixes or number in script.keyword_lines:
            continue
        word, mark, rest = found[1], found[2].strip(), found[3].strip()
        if word in _KEYWORDS and found[2] == ":":
            continue  # it stands after `END.`
        for keyword in _KEYWORDS:
            is_near = word.upper() == keyword or (
                word.isupper()
                and mark
                and abs(len(word) - len(keyword)) < 2
                and typing_distance(word, keyword) == 1
            )
            if is_near and _suits(keyword, word, mark, rest):
                has_lost_run |= keyword == "RUN"
                problem = f"lit ignores '{word}{found[2].rstrip()}'"
                rewrite = f"{line[: found.start(1)]}{keyword}: {line[found.start(3) :].lstrip()}"
                yield Finding(number, "lost-keyword", problem, f"write '{keyword}:'", (), rewrite)
    if script.needs_run_line and not script.lines and not has_lost_run:
        yield Finding(1, "no-run-line", "nothing runs this file", "add a RUN line", ("",))


def _suits(keyword: str, word: str, mark: str, rest: str) -> bool:
    """Whether the rest of the line is what the keyword would take, and not a remark."""
    if keyword == "RUN":
        return bool(_COMMAND.search(rest)) and (word.isupper() or bool(mark) or not is_prose(rest))
    is_expression = re.fullmatch(r"[!(]*[^\s,]+(\s*(,|&&|\|\|)\s*[^\s,]+)*", rest)
    return bool(is_expression) and (word.isupper() or bool(mark))


def unknown_features(script: Script, features: Collection[str] | None) -> Iterator[Finding]:
    """Where the suite's features are not known, only a near miss of a common one is certain."""
    known = sorted({*_OURS, *_COMMON_IN_LLVM, *(features or ()), "true"})
    for number, keyword, expression in script.conditions:
        for name in FEATURE.findall(expression):
            # What another suite may have, this one still cannot give to a test that needs it.
            is_never_met = (
                features is not None
                and keyword == "REQUIRES"
                and "!" not in expression
                and "||" not in expression
            )
            candidates = [*_OURS, *(features or ()), "true"] if is_never_met else known
            if name in candidates or "{{" in name or ("=" in name and not is_never_met):
                continue
            distance, nearest = min((typing_distance(name, each), each) for each in known)
            if name not in known and distance <= (2 if len(name) > 8 else len(name) > 4):
                problem = f"there is no feature '{name}'"
                yield Finding(number, "unknown-feature", problem, f"did you mean '{nearest}'?")
            elif features is not None:
                problem = f"this suite never has the feature '{name}'"
                yield Finding(
                    number, "unknown-feature", problem, "remove it, or add it in lit.cfg.py"
                )
