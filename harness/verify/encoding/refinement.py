"""Holds the formulas of the output to those of the source, and lists how it can go wrong."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from harness.ir.types import FloatType, PointerType, Type
from harness.verify.encoding import promises
from harness.verify.encoding.entry import encode
from harness.verify.encoding.faults import Aim, Fault, jointly
from harness.verify.encoding.formats import FORMATS, SolverFormat
from harness.verify.encoding.givens import SHARED, Givens
from harness.verify.encoding.memory import MOST_BYTES, Span, Write
from harness.verify.encoding.objects import origins
from harness.verify.encoding.run import Event, Machine, Run
from harness.verify.encoding.values import NO_ORIGIN, NULL, Freedom, Scalar, Scalars
from harness.verify.langref import rights
from harness.verify.model import scalars
from harness.verify.smt.rules import same_floats
from harness.verify.smt.terms import (
    FALSE,
    TRUE,
    Term,
    all_of,
    any_of,
    equal,
    joined,
    less,
    spend,
    truth,
    unknown,
)


class Refinement:
    def __init__(self, givens: Givens, machine: Machine, turns: int) -> None:
        """A loop of the output may take one more turn, as one that is no longer rotated does."""
        self.givens = givens
        self.source = Run(givens, False, machine, turns)
        self.output = Run(givens, True, machine, turns + 1)
        encode(self.source)
        encode(self.output)
        promises.check_signatures(self.source.entry, self.output)
        self._restricted = self._origins_with_promises()
        self.faults = [each for each in self._faults() if each.holds is not FALSE]

    @property
    def assumed(self) -> Term:
        givens, sees_addresses = self.givens, self.source.inspected or self.output.inspected
        return all_of([*givens.assumptions, *(givens.distinct if sees_addresses else ())])

    def _faults(self) -> Iterator[Fault]:
        source, output, is_running = self.source, self.output, self.givens.is_running
        yield from map(Fault, [*output.undefined, output.beyond])
        if output.beyond is not FALSE:
            self.givens.leave_out("the later iterations of the output's loops")
        one_goes_on = is_running(source.all_events) | is_running(output.all_events)
        yield Fault(one_goes_on & ~equal(source.all_events, output.all_events))
        for pair in product(source.trace, output.trace):
            spend(1)
            yield from self._of_events(*pair)
        returns = source.is_here
        types = scalars.scalar_types(source.entry.function.result_type)
        results = zip(types, source.results, output.results)
        yield from jointly(self._of_values(returns, *each) for each in results)
        ends = len(source.memory.log), len(output.memory.log)
        yield from jointly(self._of_memories(returns, *ends, is_end=True))
        yield from self._of_tags()
        for reach, origin in (
            (*output.inspected, *output.read_as_numbers) if self._restricted else ()
        ):
            yield Fault(reach & self._is_among(origin, is_new=True))

    def _of_events(self, expected: Event, actual: Event) -> Iterator[Fault]:
        if (in_turn := equal(expected.number, actual.number)) is FALSE:
            return
        both = in_turn & expected.reach & actual.reach & self.givens.is_running(expected.number)
        is_seen_alike = (expected.time is None) == (actual.time is None)
        if expected.kind != actual.kind or actual.promises - expected.promises or not is_seen_alike:
            yield Fault(both)
            return
        pairs = zip(expected.values, actual.values)
        yield from jointly(self._of_values(both, *wanted, given) for wanted, (_, given) in pairs)
        if expected.time is not None and actual.time is not None:
            yield from jointly(self._of_memories(both, expected.time, actual.time, is_end=False))

    def _of_values(self, reach: Term, type_: Type, expected: Scalar, actual: Scalar) -> Fault:
        format_ = SolverFormat.of(type_) if isinstance(type_, FloatType) else None
        if format_ and (expected.bits.choices or actual.bits.choices):
            is_same = same_floats(expected.bits, actual.bits, format_.sort)
        else:
            is_same = equal(expected.bits, actual.bits)
        if isinstance(type_, PointerType):
            is_null = equal(actual.bits, 0) & truth(not type_.address_space)
            is_null &= truth("null_pointer_is_valid" not in self.source.entry.function.attributes)
            is_free = is_null | origins(expected.origin).get(NO_ORIGIN, FALSE)
            is_same &= is_free | equal(expected.origin, actual.origin)
            if expected.origin is not actual.origin:
                self.givens.leave_out("which pointers are based on one object")
        is_wrong = ~expected.poison & (actual.poison | ~is_same) | self._is_leaked(expected, actual)
        return Fault(reach & is_wrong, (Aim(expected.bits, actual.bits, format_),))

    def _of_memories(self, reach: Term, before: int, after: int, is_end: bool) -> Iterator[Fault]:
        """As they are at those times. They can only differ where one side has written."""
        source, output = self.source.memory, self.output.memory
        ours, theirs = self.source.new_uses(), self.output.new_uses()
        for write in (*source.writes(before, reach), *output.writes(after, reach)):
            region = write.owner.region
            if write.owner.is_local and (is_end or region not in self.output.escaping_allocas):
                continue
            span = _probe(write, reach)
            expected = source.read(span, ours, before)
            actual = output.read(span, theirs, after)
            # Memory that the source leaves alone may be read-only, or another thread's.
            pairs = zip(source.is_written(span, before), output.is_written(span, after))
            is_stray = equal(region, SHARED) & any_of(now & ~was for was, now in pairs)
            is_visible = equal(region, SHARED) if is_end else TRUE
            is_wrong = is_stray | is_visible & self._are_other_bytes(expected, actual)
            wanted, given = (joined(each.bits for each in side) for side in (expected, actual))
            is_float = any(each.detail.freedom is Freedom.NAN for each in wanted.choices)
            format_ = FORMATS.get(wanted.width) if is_float else None
            yield Fault(span.reach & is_wrong, (Aim(wanted, given, format_),))

    def _are_other_bytes(self, expected: Scalars, actual: Scalars) -> Term:
        found = FALSE
        is_whole = len({each.poison for each in expected}) == 1
        for wanted, given in zip(expected, actual):
            is_free = origins(wanted.origin).get(NO_ORIGIN, FALSE)
            is_same = is_free | equal(wanted.origin, given.origin)
            is_same &= TRUE if is_whole else equal(wanted.bits, given.bits)
            found |= ~wanted.poison & (given.poison | ~is_same) | self._is_leaked(wanted, given)
        if is_whole:
            sides = (joined(each.bits for each in side) for side in (expected, actual))
            found |= ~expected[0].poison & ~equal(*sides)
        return found

    def _of_tags(self) -> Iterator[Fault]:
        """A `!tbaa` speaks of other functions too, so the source must make the same access."""
        for new in (each for each in self.output.accesses if each.tag):
            alike = (
                old for old in self.source.accesses if old.tag == new.tag and old.size is new.size
            )
            is_known = any_of(
                old.reach & equal(old.address, new.address) & equal(old.events, new.events)
                for old in alike
                if old.writes >= new.writes
            )
            yield Fault(new.reach & ~is_known)

    def _origins_with_promises(self) -> dict[Term, bool]:
        """The arguments that the output promises not to capture, and whether that is new."""
        found, captures = {}, rights.STORING | rights.RETURNING
        for origin, own in self.output.objects.items():
            if captures & ~own.rights:
                old = self.source.objects.get(origin)
                found[origin] = bool(not old or old.rights & captures & ~own.rights)
        return found

    def _is_among(self, origin: Term, is_new: bool) -> Term:
        return any_of(
            condition
            for each, condition in origins(origin).items()
            if each in self._restricted and self._restricted[each] >= is_new
        )

    def _is_leaked(self, expected: Scalar, actual: Scalar) -> Term:
        """In place of poison or of a mere number, the output may not show what it must not."""
        is_free = expected.poison | origins(expected.origin).get(NO_ORIGIN, FALSE)
        is_secret = self._is_among(actual.origin, is_new=False)
        if "noalias" in self.output.entry.signature.keywords:
            is_secret = ~any_of(
                origins(actual.origin).get(each, FALSE) for each in (NULL, NO_ORIGIN)
            )
        return ~actual.poison & (is_free & is_secret | self._is_among(actual.origin, is_new=True))


def _probe(write: Write, reach: Term) -> Span:
    """All the bytes of a short write, or any one of a long one."""
    reach &= write.reach
    if (size := write.length.value) and size <= MOST_BYTES:
        return Span(write.owner, write.address, size, write.align, reach)
    offset = unknown("probe", write.address.width)
    return Span(write.owner, write.address + offset, 1, 1, reach & less(offset, write.length))
