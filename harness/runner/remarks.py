"""Comments that speak to us, such as waivers. Only the exact form counts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from harness.filecheck.lint import typing_distance
from harness.runner.testfile import TestFile

_MARKERS = r";+|//+!?|/\*+|#+(?!\d)|--(?=\s)"
_COMMENT = re.compile(rf"""[^\w\n"]*(?=[A-Za-z])|(?:"[^"]*"|[^"])*?(?:{_MARKERS})[ \t]*""")
_FIRST_WORDS = re.compile(r"([A-Za-z]+)([-_ ]*)([A-Za-z]*)(\([^)]*\))?([ \t]*:)?")


class Remark(NamedTuple):
    line: int
    rest: str | None  # what follows the keyword; None if the comment only nearly starts with it


def remarks(test: TestFile, keyword: str) -> Iterator[Remark]:
    """A sentence that merely mentions the keyword is none."""
    stem, _, ending = keyword.partition("-")
    if not re.search(f"{stem[:3]}|{ending[:3]}", test.text, re.IGNORECASE):
        return
    for number, line in enumerate(test.lines, 1):
        if not (found := _COMMENT.match(line)):
            continue
        comment = line[found.end() :].rstrip()
        if re.match(rf"{keyword}[:(]", comment):
            yield Remark(number, comment.removeprefix(keyword))
        elif _is_near(comment, keyword):
            yield Remark(number, None)


def _is_near(comment: str, keyword: str) -> bool:
    if re.search(rf"\b{keyword}(\([^)]*\))?:", comment):
        return not re.match(r"[\w-]+:", comment) or comment.startswith(("TODO", "FIXME", "NOTE"))
    if (
        not (words := _FIRST_WORDS.match(comment))
        or abs(len(words[1] + words[3]) - len(keyword)) > 3
    ):
        return False
    first, joint, second, _, colon = words.groups("")
    is_one_word = bool(joint.strip()) or bool(colon)
    spellings = (f"{first}-{second}".lower(), f"{second}-{first}".lower())
    return is_one_word and min(typing_distance(each, keyword) for each in spellings) <= 2
