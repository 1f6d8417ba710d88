"""What has become of each function, as values. `review` and `diff` both report these."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from enum import Enum
from typing import NamedTuple

from harness.review.dataflow import Flow, gist
from harness.review.sizes import Size, size_of

OUTSIDE = ""  # in place of a function's name, for all that belongs to none
# Worst first.
DIFFERS, UNEXPLAINED, WAIVED, NOT_CHECKED, AGREES = VERDICTS = (
    "differs",
    "unexplained",
    "waived",
    "not checked",
    "agrees",
)


class Opinion(NamedTuple):
    verdict: str = ""  # none, if the judge was not asked or has no cell for it
    reason: str = ""
    report: str = ""  # on a mismatch, as `harness verify` prints it
    run_line: int = 0

    @property
    def is_miscompile(self) -> bool:
        return self.verdict == DIFFERS

    @property
    def is_mismatch(self) -> bool:
        return self.verdict in (DIFFERS, UNEXPLAINED)

    @property
    def alarm(self) -> int:
        """The lower, the more urgent."""
        return VERDICTS.index(self.verdict if self.is_mismatch else AGREES)


class Kind(Enum):
    """Worst first. A function is of the worst kind that it has under any RUN line."""

    GONE = "no longer checked"
    WORSE = "worse"
    BETTER = "better"
    SAME_SIZE = "the same size"
    UNMEASURED = "not measured"  # it is no function's code, or people wrote the checks
    NEW = "new"
    REORDERED = "only reordered"
    RENAMED = "only renamed"
    RESTATED = "only restated"  # other checks, for the same code
    UNCHANGED = "unchanged"  # and so only of interest if it is miscompiled

    @property
    def rank(self) -> int:
        return list(Kind).index(self)

    @property
    def is_set_apart(self) -> bool:
        return self in (Kind.REORDERED, Kind.RENAMED, Kind.RESTATED)


class Code(NamedTuple):
    """A function under one RUN line, as a compiler printed it or as its checks record it."""

    header: str
    lines: Sequence[str]
    is_whole: bool = True  # so that it can be measured
    remarks: Sequence[str] = ()  # on its size


@dataclass(frozen=True)
class Variant:
    """The change under those RUN lines that have the same one."""

    run_lines: tuple[int, ...]
    kind: Kind
    diff: str
    before: Size | None = None
    after: Size | None = None
    gist: Hashable = ""  # equal for the same change to other functions
    stage: str = ""  # the compiler, if the RUN line has several

    @property
    def rank(self) -> tuple[int, tuple[int, ...]]:
        growth = self.after.minus(self.before) if self.before and self.after else Size()
        # Of the better ones too, the largest change comes first.
        sign = 1 if self.kind is Kind.BETTER else -1
        return self.kind.rank, tuple(sign * each for each in growth)


@dataclass(frozen=True)
class Change:
    path: str
    line: int
    function: str
    variants: Sequence[Variant]  # worst first
    opinion: Opinion = field(default_factory=Opinion)
    note: str = ""

    @property
    def kind(self) -> Kind:
        return self.variants[0].kind

    @property
    def rank(self) -> tuple[object, ...]:
        return self.opinion.alarm, self.variants[0].rank, self.path, self.line

    @property
    def likeness(self) -> Hashable:
        """Equal for the functions that are shown once. Each mismatch stands by itself."""
        if self.opinion.is_mismatch:
            return self.path, self.function, self.variants[0].run_lines
        gists = () if self.kind.is_set_apart else frozenset(each.gist for each in self.variants)
        return self.kind, gists, self.opinion.verdict, self.note


class Concern(NamedTuple):
    """Something for the reader to know that is no change to a function's code."""

    path: str
    line: int
    name: str
    message: str
    detail: str = ""


@dataclass
class Review:
    changes: list[Change] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)
    tests: int = 0  # that were compared
    left_out: dict[str, list[str]] = field(default_factory=dict)  # the other tests, by the reason

    @property
    def groups(self) -> list[list[Change]]:
        """The functions that have the same change, worst first."""
        groups = defaultdict[Hashable, list[Change]](list)
        for change in sorted(self.changes, key=lambda each: each.rank):
            groups[change.likeness].append(change)
        return list(groups.values())

    @property
    def counts(self) -> Counter[Kind]:
        """Of those that are not miscompiled: wrong code is no better for being shorter."""
        return Counter(each.kind for each in self.changes if not each.opinion.is_miscompile)


def compared(before: Code | None, after: Code | None, run_line: int) -> Variant:
    old, new = (_text(each) if each else [] for each in (before, after))
    variant = Variant((run_line,), Kind.UNCHANGED, diff_of(old, new), _size(before), _size(after))
    if not (before and after):
        kind = Kind.GONE if before else Kind.NEW
        return replace(variant, kind=kind, gist=variant.diff)
    if not (variant.before and variant.after):
        kind = Kind.UNMEASURED if variant.diff else Kind.UNCHANGED
        return replace(variant, kind=kind, before=None, after=None, gist=_edits(old, new))
    if not variant.diff and variant.before == variant.after:
        return variant
    flows = Flow(before.header, before.lines), Flow(after.header, after.lines)
    growth = variant.after.minus(variant.before)
    kind = Kind.WORSE if max(growth) > 0 else Kind.BETTER if min(growth) < 0 else _likeness(*flows)
    return replace(variant, kind=kind, gist=(gist(*flows) or _edits(old, new), growth))


def _likeness(before: Flow, after: Flow) -> Kind:
    known = dict[Hashable, int]()
    old, new = before.values(known), after.values(known)
    is_alike = Counter(old) == Counter(new) and before.preserved() == after.preserved()
    if not (is_alike and before.has_same_paths(after)):
        return Kind.SAME_SIZE
    return Kind.RENAMED if old == new else Kind.REORDERED


def merged(variants: Iterable[Variant]) -> list[Variant]:
    """Worst first, with one for all the RUN lines that have the same change."""
    found = dict[Variant, tuple[int, ...]]()
    for each in variants:
        key = replace(each, run_lines=())
        found[key] = (*found.get(key, ()), *each.run_lines)
    whole = (replace(each, run_lines=tuple(dict.fromkeys(lines))) for each, lines in found.items())
    return sorted(whole, key=lambda each: each.rank)


def diff_of(old: Sequence[str], new: Sequence[str]) -> str:
    return "".join(f"{line}\n" for line in list(unified_diff(old, new, lineterm=""))[2:])


def _size(code: Code | None) -> Size | None:
    return size_of(code.lines, code.remarks) if code and code.is_whole else None


def _text(code: Code) -> list[str]:
    return [*filter(None, [code.header]), *code.lines]


def _edits(old: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
    lines = list(unified_diff(old, new, n=0, lineterm=""))[2:]
    return tuple(line for line in lines if not line.startswith("@@"))
