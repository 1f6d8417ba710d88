"""Keeps whatever a test or a program printed plain text, on a terminal and in Markdown."""

import re

GITHUB_LIMIT = 65_000  # bytes of a comment on a pull request; a job's summary may have more
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Control characters and bytes that are not UTF-8 as escapes."""
    return _UNPRINTABLE.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", text)


def fence(text: str) -> str:
    return "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))


def code_block(text: str, language: str = "") -> str:
    return f"{fence(text)}{language}\n{text}\n{fence(text)}"


def code_span(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`*", text))) + 1)
    return f"{ticks} {' '.join(text.splitlines())} {ticks}"
