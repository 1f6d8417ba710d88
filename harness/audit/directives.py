"""Directives that no FileCheck will ever read."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from harness.audit.findings import Finding
from harness.filecheck import lint
from harness.filecheck.directives import SUFFIXES
from harness.filecheck.run import CheckFile
from harness.filecheck.settings import Settings
from harness.filecheck.source import CheckError, Source, canonical
from harness.files import encode
from harness.suite.testfile import TestFile

SUFFIX = rf"(?:-({'|'.join(SUFFIXES)}|COUNT-\d+))?(?:\{{LITERAL\}})?"

_DIRECTIVE = re.compile(rf"(?:^[^\w\n]*|(?:;|//|#)[ \t]*)([A-Za-z][\w-]*?){SUFFIX}:(.*)", re.ASCII)
_OTHER_KEYWORDS = frozenset(
    """RUN COM REQUIRES UNSUPPORTED XFAIL DEFINE REDEFINE ALLOW_RETRIES UTC_ARGS NOTE NB TODO FIXME
    XXX HACK BUG WARNING IMPORTANT""".split()
)
_CODE = re.compile(r"\{\{|\[\[|^\s*(%|@|\w+_\w+|(ret|store|call|define|br) )")


def used_prefixes(test: TestFile) -> set[str]:
    """Erring on the side of used: a substitution may stand for a FileCheck of its own."""
    texts = [run.text for run in test.run_lines] + [s for s in test.lines if "DEFINE:" in s]
    used = lint.declared_prefixes("\n".join(texts))
    for run in test.run_lines:
        used.update(run.prefixes)
        is_hidden = any(re.match(r"%|.+FileCheck", command.program) for command in run.commands)
        used.update(["CHECK"] * (is_hidden or not run.commands))
    return used


def lost(test: TestFile) -> Iterator[Finding]:
    text, settings = encode(test.text).decode("latin-1"), Settings()
    prefixes = used_prefixes(test) - _meant_to_fail(test)
    settings.check_prefixes = sorted(filter(_is_valid, prefixes | {"CHECK"}))
    found = list(lint.lost_directives(Source("", canonical(text, True)), settings))
    for run in test.run_lines if re.search(r"\\[dswDSW]", text) else ():
        settings.check_prefixes, settings.allow_unused_prefixes = run.prefixes, True
        with suppress(CheckError):  # FileCheck will say so itself
            found += lint.perl_classes(CheckFile("", text, settings).steps) if run.prefixes else ()
    for each in found:
        assert each.source
        yield Finding(each.source.position(each.start)[0], each.name, each.problem, each.fix)


def unused_prefixes(test: TestFile) -> Iterator[Finding]:
    if re.search(r"-check-prefix(es)?[= ]\S*%", test.text):
        return  # a substitution says which are used
    used, lines, certain = used_prefixes(test), defaultdict(list), set()
    names = "|".join(map(re.escape, ("RUN", "COM", *used)))
    is_read = re.compile(rf"(?<![\w-])(?:{names}){SUFFIX}{SUFFIX}:")
    for number, line in enumerate(test.lines, 1):
        found = None if ":" not in line or is_read.search(line) else _DIRECTIVE.search(line)
        if not found or found[1] in used or found[1] in _OTHER_KEYWORDS:
            continue
        prefix, suffix, pattern = found.groups()
        if not prefix.isupper() and not suffix:
            continue
        lines[prefix].append(number)
        # A heading in capitals is no directive, unless it looks like one or like its neighbours.
        is_related = any(
            _stem(prefix) == _stem(other)
            or (len(other) > 2 and lint.typing_distance(prefix, other) == 1)
            for other in used | {"CHECK"}
        )
        if suffix or _CODE.search(pattern) or (is_related and pattern.strip()):
            certain.add(prefix)
    for prefix in certain:
        count = len(lines[prefix])
        ignored = f"its {count} directives are" if count > 1 else "this directive is"
        problem = f"no RUN line uses the prefix {prefix}, so {ignored} ignored"
        yield Finding(
            lines[prefix][0], "unused-prefix", problem, "add it to --check-prefixes, or delete them"
        )


def _meant_to_fail(test: TestFile) -> set[str]:
    """The prefixes with which a test of FileCheck itself provokes an error."""
    commands = (command for run in test.run_lines for command in run.commands)
    failing = (" ".join(each.words) for each in commands if {"not", "FileCheck"} <= {*each.words})
    return lint.declared_prefixes("\n".join(failing))


def _stem(prefix: str) -> str:
    return re.split(r"[-_\d]", prefix)[0]


def _is_valid(prefix: str) -> bool:
    return bool(re.fullmatch(r"[\w-]+", prefix, re.ASCII)) and prefix not in ("RUN", "COM")
