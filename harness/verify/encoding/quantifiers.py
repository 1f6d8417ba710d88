"""The output must be right whatever it chooses, and the source may choose to suit it.

So a counterexample must hold for all of the source's choices. Mostly a guess at the right ones
shows that there is none, and the solver is spared the quantifiers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from harness.verify.encoding import guesses
from harness.verify.encoding.faults import Fault
from harness.verify.encoding.guesses import Guess, Open
from harness.verify.encoding.refinement import Refinement
from harness.verify.encoding.values import NAN_BITS, Freedom, passing
from harness.verify.smt.terms import Term, all_of, any_of, in_order, quantified, substituted

_NAN_SIGN = 1 << NAN_BITS - 1


def _of_side(choices: Iterable[Term], is_output: bool) -> list[Term]:
    own = in_order(each for each in choices if each.detail.is_output == is_output)
    return sorted(own, key=lambda each: (each.detail.is_lasting, each.detail.number))


def _under(formula: Term, ways: Iterable[Guess]) -> list[Term]:
    distinct = {tuple(guess.items()): guess for guess in ways}
    return [substituted([formula], guess)[0] for guess in distinct.values()]


def _must_come_first(formula: Term) -> Iterator[Term]:
    """The lasting choices that may not depend on what the output chooses at its uses."""
    uses = {each.detail.freedom for each in passing(formula.choices) if each.detail.is_output}
    for choice in formula.choices:
        # If an operand has undef bits, each use is a new result, with a NaN or a zero of its own.
        is_of_floats = choice.detail.freedom in (Freedom.NAN, Freedom.ROUNDING)
        if choice.detail.is_lasting and uses - ({Freedom.INPUT} if is_of_floats else set()):
            yield choice


class Quantifiers:
    def __init__(self, refinement: Refinement) -> None:
        self._assumed, self._faults = refinement.assumed, refinement.faults
        self._excuses = [*refinement.source.undefined, refinement.source.beyond]
        formulas = [*self._excuses, *(each.holds for each in self._faults)]
        counts = Counter(choice for formula in formulas for choice in formula.choices)
        self.ours, self.theirs = _of_side(counts, False), _of_side(counts, True)
        # The source makes these for all formulas at once, and all others for each by itself.
        self._common = {each for each in counts if each.detail.is_lasting and counts[each] > 1}
        self._common.update(each for formula in formulas for each in _must_come_first(formula))

    def formulas(self) -> Iterator[Term]:
        """Each is true of every counterexample. The later ones are harder, and true of less."""
        common = self._common_guess()
        yield self._guessed(guesses.few, common)
        if not self.ours:
            return
        if nans := self._common_nans():
            signs = {each: common[each] ^ (common[each] ^ nans[each]) & _NAN_SIGN for each in nans}
            yield self._guessed(guesses.many, common | signs)
        yield (guessed := self._guessed(guesses.many, common | nans))
        if 0 < sum(each.detail.freedom is Freedom.INPUT for each in self.ours) < len(self.ours):
            yield guessed & self._quantified(guesses_inputs=True)
        yield guessed & self._quantified(guesses_inputs=False)

    def _open_in(self, fault: Fault) -> Open:
        ours, theirs = (_of_side(fault.holds.choices, side) for side in (False, True))
        ours = [each for each in ours if each not in self._common]
        return Open(ours, sorted(theirs, key=self._common.__contains__), fault.aims)

    def _common_guess(self) -> Guess:
        lasting = (each for each in self.theirs if each.detail.is_lasting)
        theirs = sorted(lasting, key=lambda each: each not in self._common)
        return guesses.in_turn(Open([each for each in self.ours if each in self._common], theirs))

    def _common_nans(self) -> Guess:
        nans = [e for e in self.ours if e in self._common and e.detail.freedom is Freedom.NAN]
        aims = [aim.without_undef for fault in self._faults for aim in fault.aims]
        return guesses.aimed(Open(nans, [], aims))

    def _guessed(self, ways: Callable[[Open], list[Guess]], common: Guess) -> Term:
        faults = (all_of(_under(each.holds, ways(self._open_in(each)))) for each in self._faults)
        return substituted([self._assumed & ~self._is_excused() & any_of(faults)], common)[0]

    def _is_excused(self) -> Term:
        """Undefined behaviour is an excuse if any choice has it, so we try what the output may."""
        found = []
        for excuse in self._excuses:
            open_ = self._open_in(Fault(excuse))
            found += _under(excuse, guesses.extreme(open_._replace(theirs=self.theirs)))
        return any_of(found)

    def _quantified(self, guesses_inputs: bool) -> Term:
        if guesses_inputs:
            is_defined = ~self._is_excused()
        else:
            is_defined = all_of(self._despite_all(Fault(~each), False) for each in self._excuses)
        body = is_defined & any_of(self._despite_all(e, guesses_inputs) for e in self._faults)
        if common := self._common.intersection(self.ours):
            body = quantified("forall", quantified("exists", body, passing(self.theirs)), common)
        return body

    def _despite_all(self, fault: Fault, guesses_inputs: bool) -> Term:
        open_ = self._open_in(fault)
        guess = guesses.aimed(open_.only(Freedom.NAN))
        guess |= guesses.in_turn(open_.only(Freedom.INPUT)) if guesses_inputs else {}
        return quantified("forall", substituted([fault.holds], guess)[0], set(open_.ours))
