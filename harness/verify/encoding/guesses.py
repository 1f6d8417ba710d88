"""What the source should choose, so as to do what the output does. A wrong guess does no harm."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from harness.verify.encoding.faults import Aim
from harness.verify.encoding.values import NAN_BITS, Choice, Freedom
from harness.verify.smt.rules import as_nan
from harness.verify.smt.terms import Term, joined, number, substituted

Guess = dict[Term, Term]
_MOST_USES = 4  # of the output's, that a guess picks from
_MOST_GUESSES = 32


class Open(NamedTuple):
    """Some of the source's choices, and what there is to go by."""

    ours: Sequence[Term]
    theirs: Sequence[Term]  # the output's, the likeliest first
    aims: Sequence[Aim] = ()

    def only(self, freedom: Freedom) -> Open:
        return self._replace(ours=[each for each in self.ours if each.detail.freedom is freedom])


def in_turn(open_: Open) -> Guess:
    """Each choice is the output's that has its place."""
    return {
        choice: options[place % len(options)]
        for own, options in _counterparts(open_)
        for place, choice in enumerate(own)
    }


def aimed(open_: Open) -> Guess:
    """The choices that give the output's value, if nothing changes them on their way."""
    found: Guess = {}
    for expected, actual, format_ in open_.aims:
        for choice in filter(expected.choices.__contains__, open_.ours):
            if choice.detail.freedom is Freedom.NAN and format_:
                found.setdefault(choice, format_.nan_in_common_form(actual) ^ _flip(expected))
            elif choice.detail.freedom in (Freedom.UNDEF, Freedom.FROZEN):
                found |= {choice: actual} if choice.width == actual.width else {}
    return found


def _flip(expected: Term) -> Term:
    """What becomes of the sign of a NaN on its way, in the place of that sign."""
    sign = as_nan(expected).sign
    (sign,) = substituted([sign], {each: each.like(0) for each in sign.choices})
    return joined([number(0, NAN_BITS - 1), sign])


def few(open_: Open) -> list[Guess]:
    first = in_turn(open_)
    return [first, first | aimed(open_)]


def many(open_: Open) -> list[Guess]:
    """The `few` guesses, and those with all uses of an input alike or one choice changed."""
    first, best = few(open_)
    found = [first, best, *(best | each for each in _all_alike(open_))]
    for own, options in _counterparts(open_):
        for choice in own if own[0].detail.freedom is not Freedom.NAN else ():
            is_input = choice.detail.freedom is Freedom.INPUT
            others = options if is_input else dict.fromkeys(map(choice.like, (0, 1, -1)))
            found += (best | {choice: other} for other in others)
    return found[:_MOST_GUESSES]


def extreme(open_: Open) -> list[Guess]:
    """Those that are likely to be undefined, if any is."""
    if not open_.ours:
        return [{}]
    plain, flipped = ({each: each.like(bits) for each in open_.ours} for bits in (0, -1))
    alone = (plain | {each: flipped[each]} for each in open_.ours[: _MOST_GUESSES // 2])
    first = in_turn(open_)
    return [plain, flipped, *alone, first, *(first | each for each in _all_alike(open_))]


def _all_alike(open_: Open) -> list[Guess]:
    pairs = list(_counterparts(open_.only(Freedom.INPUT)))
    return [
        {choice: options[place % len(options)] for own, options in pairs for choice in own}
        for place in range(_MOST_USES)
    ]


def _counterparts(open_: Open) -> Iterator[tuple[list[Term], list[Term]]]:
    """Each series of the source's choices, with the output's that is about the same thing."""
    wanted, offered = _by_series(open_.ours), _by_series(open_.theirs)
    spare = [series for series in offered if series not in wanted]
    for series, own in wanted.items():
        # One input can have two names, as memory does whose address is computed in two ways.
        alike = (each for each in spare if each._replace(input=0) == series._replace(input=0))
        if series not in offered and (other := next(alike, None)):
            spare.remove(series := other)
        yield own, offered.get(series, [own[0].like(0)])


def _by_series(choices: Iterable[Term]) -> dict[Choice, list[Term]]:
    found = defaultdict(list)
    for each in choices:
        found[each.detail.series._replace(is_output=False, is_lasting=False)].append(each)
    return found
