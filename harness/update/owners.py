"""Which function each directive of a test is for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise

from harness.dialects import llvm_ir, sources
from harness.filecheck.directives import ANY_SUFFIX
from harness.runner.testfile import TestFile

ATTRIBUTES_REMARK = "Function Attrs:"


def directive_pattern(test: TestFile, prefixes: Collection[str]) -> re.Pattern[str]:
    """Matches a comment that is a directive. The groups are its prefix, suffix and pattern."""
    names = "|".join(map(re.escape, sorted(prefixes, key=len, reverse=True)))
    markers = "|".join(f"(?:{re.escape(each)})+" if each else "^" for each in markers_of(test))
    return re.compile(rf"[ \t]*(?:{markers})[ \t]*({names}){ANY_SUFFIX}:([^\r\n]*)")


def markers_of(test: TestFile) -> list[str]:
    return [test.comment_marker, *([";"] if test.language == ".mir" else [])]


def owners_of(test: TestFile, directive: re.Pattern[str]) -> dict[int, str]:
    """For each line from 1: the function that it is in, is labelled for, or stands beside."""
    inside = {n: name for name, first, last in test.definitions for n in range(first, last + 1)}
    owners = _labelled(test, directive, inside) | _beside(test, directive) | inside
    return owners | {n: owners[n + 1] for n in headings(test, directive) if n + 1 in owners}


def headings(test: TestFile, directive: re.Pattern[str]) -> list[int]:
    """The lines that check a function's attributes, which stand just before its LABEL."""
    pairs = enumerate(pairwise(map(directive.match, test.lines)), 1)
    return [
        number
        for number, (own, following) in pairs
        if own and following and following[2] == "LABEL" and ATTRIBUTES_REMARK in own[3]
    ]


def _labelled(test: TestFile, directive: re.Pattern[str], inside: dict[int, str]) -> dict[int, str]:
    """Between functions, a LABEL holds up to the next one, or to a rule or a footer."""
    owners, current, markers = dict[int, str](), "", markers_of(test)
    for number, line in enumerate(test.lines, 1):
        found = None if number in inside else directive.match(line)
        if found and found[2] == "LABEL":
            current = _named(test, found[3], number)
        elif number in inside or line.strip().startswith(
            (f"{markers[0]}.", f"{markers[0] * 2} NOTE")
        ):
            current = ""
        if current and (found or (line.strip() and line.strip() in markers)):
            owners[number] = current
    return owners


def _named(test: TestFile, label: str, line: int) -> str:
    """Of several functions with that name, the nearest."""
    if not test.definitions:
        return sources.labelled(label) or label.strip().removesuffix(":")
    names = llvm_ir.names_in(label)
    named = [each for name in names for each in test.definitions_by_name.get(name, ())]
    # MLIR has its checks ahead of the function, so their last line counts.
    while named[1:] and test.language == ".mlir" and _is_comment(test, line + 1):
        line += 1
    nearest = min(named[::-1], key=lambda e: max(e.first - line, line - e.last), default=None)
    return nearest.name if nearest else ""


def _is_comment(test: TestFile, line: int) -> bool:
    return line <= len(test.lines) and test.lines[line - 1].lstrip().startswith(test.comment_marker)


def _beside(test: TestFile, directive: re.Pattern[str]) -> dict[int, str]:
    """Checks without a LABEL that touch a function: ahead of it in MLIR, or after its one line."""
    owners, lines, markers = dict[int, str](), test.lines, markers_of(test)
    for name, first, last in test.definitions:
        step, edge, run = (-1, first, []) if test.language == ".mlir" else (1, last, list[int]())
        while (step < 0 or first == last) and 0 < (edge := edge + step) <= len(lines):
            found, text = directive.match(lines[edge - 1]), lines[edge - 1].strip()
            if found and found[2] == "LABEL":
                run = run if step > 0 else []
                break
            if not (found or (text and text in markers)):
                break
            run.append(edge)
        owners |= dict.fromkeys(run, name)
    return owners


def changed_functions(old: TestFile, new: TestFile, prefixes: Collection[str]) -> list[str]:
    """Those whose directives differ; "" stands for all that is outside any function."""

    def by_function(test: TestFile) -> dict[str, list[str]]:
        owners = owners_of(test, directive_pattern(test, prefixes))
        groups = defaultdict[str, list[str]](list)
        for number, line in enumerate(test.lines, 1):
            groups[owners.get(number, "")] += [line.rstrip()] if line.strip() else []
        return groups

    before, after = by_function(old), by_function(new)
    return [name for name in before | after if before.get(name, []) != after.get(name, [])] or [""]
