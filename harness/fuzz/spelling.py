"""Writes a compiler's command as a RUN line had it, with `%plugin` and the like."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from harness.runner.lit_adapter import LitTest, expanded_words
from harness.runner.script import RunLine

_WORD = re.compile(r"""(?:[^\s'"|&;<>]|'[^']*'|"[^"]*")+""")
_OWN_FILES = re.compile(r"%[/:]?[stT]\b|%basename_t|%\{[/:]?[stT]:")


class Spelling(NamedTuple):
    words: tuple[str, ...]  # that lit makes of it
    written: str


def spellings(test: LitTest, run: RunLine) -> list[Spelling]:
    """Those that would mean the same in another test of the suite, the longest first."""
    written = (word for word in _WORD.findall(run.written) if not _OWN_FILES.search(word))
    found = (Spelling(tuple(expanded_words(test, word)), word) for word in dict.fromkeys(written))
    return sorted((each for each in found if each.words), key=lambda each: -len(each.words))


def spelt(words: Sequence[str], known: Sequence[Spelling]) -> list[str]:
    """As a RUN line has to have them."""
    pieces, rest = [], tuple(words)
    while rest:
        plain = Spelling(rest[:1], shlex.quote(rest[0]).replace("%", "%%"))
        own = next((each for each in known if rest[: len(each.words)] == each.words), plain)
        pieces.append(own.written)
        rest = rest[len(own.words) :]
    return pieces
