"""The output must be right whatever it chooses, and the source may choose to suit it.

So a counterexample must hold for all of the source's choices. Mostly a guess at the right ones
shows that there is none, and the solver is spared the quantifiers.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from harness.verify.encoding.refinement import Fault, Refinement
from harness.verify.encoding.values import Choice, Freedom, passing
from harness.verify.smt.terms import (
    Term,
    all_of,
    any_of,
    either,
    equal,
    in_order,
    quantified,
    substituted,
)

_ROTATIONS = 4


def _of(is_output: bool, terms: Iterable[Term]) -> list[Term]:
    choices = frozenset[Term]().union(*(each.choices for each in terms))
    own = in_order(each for each in choices if each.detail.is_output == is_output)
    return sorted(own, key=lambda each: each.detail.number)


def _by_series(choices: Iterable[Term]) -> dict[Choice, list[Term]]:
    found = defaultdict(list)
    for each in choices:
        found[each.detail.series._replace(is_output=True)].append(each)
    return found


def _paired(ours: list[Term], theirs: list[Term], rotation: int = 0) -> dict[Term, Term]:
    """For each of the source's choices, the output's that has its place; or else zero."""
    wanted, offered = _by_series(ours), _by_series(theirs)
    spare, found = [series for series in offered if series not in wanted], dict[Term, Term]()
    for series, own in wanted.items():
        # One input can have two names, as memory does whose address is computed in two ways.
        alike = [each for each in spare if each._replace(input=0) == series._replace(input=0)]
        if series not in offered and alike:
            spare.remove(alike[0])
        options = (
            offered.get(series) or offered.get(alike[0] if alike else series) or [own[0].like(0)]
        )
        found |= {each: options[(n + rotation) % len(options)] for n, each in enumerate(own)}
    return found


def _aimed(fault: Fault, choice: Term) -> Term | None:
    """The choice that would give the output's value, if nothing changed it on its way."""
    if fault.actual is None:
        return None
    if choice.detail.freedom is Freedom.NAN:
        return fault.format.nan_in_common_form(fault.actual) if fault.format else None
    is_fit = choice.detail.freedom is Freedom.UNDEF and choice.width == fault.actual.width
    return fault.actual if is_fit else None


class Quantifiers:
    def __init__(self, refinement: Refinement) -> None:
        self._refinement, source = refinement, refinement.source
        self._excuses = [*source.undefined, source.beyond]
        everything = [*self._excuses, *(each.holds for each in refinement.faults)]
        self.ours, self.theirs = _of(False, everything), _of(True, everything)
        self._lasting = [each for each in self.ours if each.detail.is_lasting]

    @property
    def guessed(self) -> Term:
        """True of every counterexample, and maybe of more."""
        lasting = _paired(self._lasting, [each for each in self.theirs if each.detail.is_lasting])
        excuses = [each for excuse in self._excuses for each in self._instances(excuse)]
        faults = [all_of(self._guesses(each)) for each in self._refinement.faults]
        formula = self._refinement.assumed & ~any_of(excuses) & any_of(faults)
        return substituted([formula], lasting)[0]

    def _instances(self, excuse: Term) -> list[Term]:
        """Undefined behaviour is an excuse if any choice has it, so we try what the output may."""
        if not (ours := [each for each in _of(False, [excuse]) if not each.detail.is_lasting]):
            return [excuse]
        # What the output has frozen is one of the values too.
        theirs = _by_series(self.theirs)
        ways = [{each: each.like(0) for each in ours}]
        for rotation in range(_ROTATIONS):
            for is_lasting in (False, True):
                way: dict[Term, Term] = {}
                for series, own in _by_series(ours).items():
                    options = theirs.get(series._replace(is_lasting=is_lasting)) or [own[0].like(0)]
                    way |= {c: options[(n + rotation) % len(options)] for n, c in enumerate(own)}
                ways.append(way)
        for other in (each for each in self.theirs if each.detail.freedom is Freedom.VERSION):
            series = other.detail._replace(is_output=False, is_lasting=False, number=0)
            ways.append(
                {each: other if each.detail.series == series else each.like(0) for each in ours}
            )
        distinct = {tuple(way[each] for each in ours): way for way in ways}
        return [substituted([excuse], way)[0] for way in distinct.values()]

    def _guesses(self, fault: Fault) -> list[Term]:
        ours = [each for each in _of(False, [fault.holds]) if not each.detail.is_lasting]
        theirs = _of(True, [fault.holds])
        paired = _paired(ours, [each for each in theirs if not each.detail.is_lasting])
        for each in ours:  # the output may have frozen what the source uses as it is
            frozen = each.detail.series._replace(is_output=True, is_lasting=True).term
            if paired[each].op == "value" and frozen in theirs:
                paired[each] = frozen
        aimed = {each: found for each in ours if (found := _aimed(fault, each)) is not None}
        (first,) = substituted([fault.holds], paired)
        return [first, *(substituted([fault.holds], paired | aimed) if aimed else ())]

    @property
    def exact(self) -> Term:
        """The choices of a `freeze` come after the output's own, but before any use."""
        faults = any_of(map(self._for_all_uses, self._refinement.faults))
        excuses = (self._for_all_uses(Fault(~each)) for each in self._excuses)
        body = all_of(excuses) & faults
        if self._lasting:
            body = quantified("exists", body, set(passing(self.theirs)))
            body = self._for_all(
                body, self._lasting, [t for t in self.theirs if t.detail.is_lasting]
            )
        return self._refinement.assumed & body

    def _for_all_uses(self, fault: Fault) -> Term:
        ours = [each for each in _of(False, [fault.holds]) if not each.detail.is_lasting]
        nans = (each for each in ours if each.detail.freedom is Freedom.NAN)
        aimed = {each: found for each in nans if (found := _aimed(fault, each)) is not None}
        (body,) = substituted([fault.holds], aimed)
        return self._for_all(body, ours, _of(True, [body]) or self.theirs)

    def _for_all(self, body: Term, ours: list[Term], theirs: list[Term]) -> Term:
        """At worst, an input has just its plain value and those that the output's uses take."""
        versions = [each for each in theirs if each.detail.freedom is Freedom.VERSION]
        picks = {}
        for choice in (each for each in ours if each.detail.freedom is Freedom.VERSION):
            own = [each for each in versions if each.detail.input == choice.detail.input]
            picks[choice] = choice.like(0)
            for number, version in enumerate(own or versions, 1):
                picks[choice] = either(equal(choice.bits(0, 6), number), version, picks[choice])
        return quantified("forall", substituted([body], picks)[0], set(ours))
