"""What the judge is asked and what it answers. This loads without numpy."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

DEFAULT_COUNT = 1000
MAX_COUNT = 1_000_000  # all the inputs are in memory at once


class Verdict(Enum):
    AGREES = "agrees"
    DIFFERS = "differs"
    NOT_CHECKED = "not checked"


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    detail: str = ""  # the reason, the counterexample, or how many inputs were judged
    is_cached: bool = False


@dataclass(frozen=True)
class Trials:
    count: int = DEFAULT_COUNT
    seed: int = 0
    is_traced: bool = False  # a counterexample in assembly comes with its whole run
    is_capped: bool = False  # no more than `count`, even where all could be tried
