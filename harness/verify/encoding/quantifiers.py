"""The output must be right whatever it chooses, and the source may choose to suit it.

So a counterexample must hold for all of the source's choices. Mostly a guess at the right ones
shows that there is none, and the solver is spared the quantifiers.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from harness.verify.encoding.refinement import Fault, Refinement
from harness.verify.encoding.values import Choice, Freedom, passing
from harness.verify.smt.terms import Term, all_of, any_of, in_order, quantified, substituted

Guess = dict[Term, Term]
_MOST_USES = 4  # of the output's, that a guess picks from
_MOST_GUESSES = 32


def _choices(terms: Iterable[Term], is_output: bool) -> list[Term]:
    every = frozenset[Term]().union(*(each.choices for each in terms))
    own = in_order(each for each in every if each.detail.is_output == is_output)
    return sorted(own, key=lambda each: (each.detail.is_lasting, each.detail.number))


def _lasting(choices: Iterable[Term]) -> list[Term]:
    return [each for each in choices if each.detail.is_lasting]


def _by_series(choices: Iterable[Term]) -> dict[Choice, list[Term]]:
    found = defaultdict(list)
    for each in choices:
        found[each.detail.series._replace(is_output=False, is_lasting=False)].append(each)
    return found


def _counterparts(ours: list[Term], theirs: list[Term]) -> Iterator[tuple[list[Term], list[Term]]]:
    """Each series of the source's choices, with the output's that is about the same thing."""
    wanted, offered = _by_series(ours), _by_series(theirs)
    spare = [series for series in offered if series not in wanted]
    for series, own in wanted.items():
        # One input can have two names, as memory does whose address is computed in two ways.
        alike = (each for each in spare if each._replace(input=0) == series._replace(input=0))
        if series not in offered and (other := next(alike, None)):
            spare.remove(series := other)
        yield own, offered.get(series, [own[0].like(0)])


def _guesses(ours: list[Term], theirs: list[Term]) -> list[Guess]:
    """Each use does as the output's at its place does; or all do as one of the output's."""
    in_turn: Guess = {}
    as_one: list[Guess] = [{} for _ in range(_MOST_USES)]
    for own, options in _counterparts(ours, theirs):
        in_turn |= {each: options[place % len(options)] for place, each in enumerate(own)}
        for place, guess in enumerate(as_one):
            is_input = own[0].detail.freedom is Freedom.INPUT
            guess |= {e: options[place % len(options)] if is_input else in_turn[e] for e in own}
    return [in_turn, *as_one]


def _aimed(fault: Fault, ours: list[Term]) -> Guess:
    """The choices that give the output's value, if nothing changes them on their way."""
    found = {}
    for choice in ours if fault.actual is not None else ():
        assert fault.actual is not None
        if choice.detail.freedom is Freedom.NAN and fault.format:
            found[choice] = fault.format.nan_in_common_form(fault.actual)
        elif choice.detail.freedom is Freedom.UNDEF and choice.width == fault.actual.width:
            found[choice] = fault.actual
    return found


def _under(formula: Term, guesses: Iterable[Guess]) -> list[Term]:
    distinct = {tuple(guess.items()): guess for guess in guesses}
    return [substituted([formula], guess)[0] for guess in distinct.values()]


def _own(fault: Fault) -> tuple[list[Term], list[Term]]:
    """The source's choices at its uses, and all of the output's."""
    ours = [each for each in _choices([fault.holds], False) if not each.detail.is_lasting]
    return ours, _choices([fault.holds], True)


def _few_guesses(fault: Fault) -> list[Guess]:
    ours, theirs = _own(fault)
    first, *_ = _guesses(ours, theirs)
    return [first, first | _aimed(fault, ours)]


def _more_guesses(fault: Fault) -> list[Guess]:
    """Also with any one choice made otherwise."""
    ours, theirs = _own(fault)
    found = [each | _aimed(fault, ours) for each in _guesses(ours, theirs)]
    for own, options in _counterparts(ours, theirs):
        for choice in own if own[0].detail.freedom is not Freedom.NAN else ():
            others = (
                options
                if choice.detail.freedom is Freedom.INPUT
                else [choice.like(0), choice.like(1), choice.like(-1)]
            )
            found += (found[0] | {choice: other} for other in others)
    return found[:_MOST_GUESSES]


def _despite_all(fault: Fault, guesses_inputs: bool) -> Term:
    ours, theirs = _own(fault)
    guess = _aimed(fault, [each for each in ours if each.detail.freedom is Freedom.NAN])
    if guesses_inputs:
        guess |= _guesses([each for each in ours if each.detail.freedom is Freedom.INPUT], theirs)[
            0
        ]
    return quantified("forall", substituted([fault.holds], guess)[0], set(ours))


class Quantifiers:
    def __init__(self, refinement: Refinement) -> None:
        self._refinement = refinement
        self._excuses = [*refinement.source.undefined, refinement.source.beyond]
        everything = [*self._excuses, *(each.holds for each in refinement.faults)]
        self.ours, self.theirs = _choices(everything, False), _choices(everything, True)

    def formulas(self) -> Iterator[Term]:
        """Each is true of every counterexample. Each is harder than the last, and true of less."""
        formula = self._guessed(_few_guesses)
        yield formula
        if self.ours:
            yield (formula := formula & self._guessed(_more_guesses))
            if 0 < sum(each.detail.freedom is Freedom.INPUT for each in self.ours) < len(self.ours):
                yield formula & self._quantified(guesses_inputs=True)
            yield formula & self._quantified(guesses_inputs=False)

    def _guessed(self, guesses: Callable[[Fault], list[Guess]]) -> Term:
        is_excused = any_of(each for excuse in self._excuses for each in self._tried(excuse))
        faults = (all_of(_under(each.holds, guesses(each))) for each in self._refinement.faults)
        frozen, *_ = _guesses(_lasting(self.ours), _lasting(self.theirs))
        return substituted([self._refinement.assumed & ~is_excused & any_of(faults)], frozen)[0]

    def _tried(self, excuse: Term) -> list[Term]:
        """Undefined behaviour is an excuse if any choice has it, so we try what the output may."""
        ours = passing(_choices([excuse], False))
        plain, flipped = ({each: each.like(bits) for each in ours} for bits in (0, -1))
        alone = [plain | {each: flipped[each]} for each in ours[: _MOST_USES**2]]
        return _under(
            excuse, [plain, flipped, *alone, *_guesses(ours, self.theirs if ours else [])]
        )

    def _quantified(self, guesses_inputs: bool) -> Term:
        """The choices of a `freeze` come after the output's own, but before any use."""
        if guesses_inputs:
            is_defined = ~any_of(each for excuse in self._excuses for each in self._tried(excuse))
        else:
            is_defined = all_of(_despite_all(Fault(~each), False) for each in self._excuses)
        body = is_defined & any_of(_despite_all(e, guesses_inputs) for e in self._refinement.faults)
        if frozen := set(_lasting(self.ours)):
            body = quantified("exists", body, set(passing(self.theirs)))
            body = quantified("forall", body, frozen)
        return body
