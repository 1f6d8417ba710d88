"""Holds each use of a pointer to what all the running functions have promised."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from harness.verify.interpreter.exclusions import Exclusions, Group
from harness.verify.interpreter.parameters import Parameter
from harness.verify.interpreter.state import Frame, State
from harness.verify.langref import aliasing, rights
from harness.verify.model.arrays import Bits, Mask, Numbers
from harness.verify.model.choices import Choices
from harness.verify.model.places import ANYWHERE, Allocation, Kind
from harness.verify.verdicts import unproven


def through(state: State, pointer: Choices) -> Iterator[tuple[Parameter, Mask]]:
    """The parameters of the running functions, each with who has the pointer from it."""
    if any(frame.parameters for frame in state.frame.stack):
        lineage = state.world.places.lineage(pointer)
        for frame in state.frame.stack:
            yield from ((each, lineage.get(each.origin, state.nobody)) for each in frame.parameters)


def permitted(state: State, pointer: Choices, allocation: Allocation) -> Numbers:
    """What each input may do with a pointer to that object."""
    allowed = np.full(state.count, state.heap.objects.rights_of(allocation))
    callees = [frame for frame in state.frame.stack[1:] if frame.is_restricted]
    if callees and allocation.kind is not Kind.CONSTANT:
        lineage = state.world.places.lineage(pointer)
        for frame in callees:
            is_own = allocation.is_new and allocation.number >= frame.first_allocation
            own: Numbers | int = rights.ANY_USE if is_own else rights.outside(frame.rights)
            for parameter in frame.parameters:
                own = np.where(lineage.get(parameter.origin, False), parameter.rights, own)
            allowed &= own
    return allowed


def require(
    state: State, pointer: Choices, allocation: Allocation, right: int, inputs: Mask
) -> None:
    if state.frame.depth or right & ~state.heap.objects.rights_of(allocation):
        denied = (right & ~permitted(state, pointer, allocation)) * inputs
        if denied.any():
            verb = rights.verb(int(denied.max()))
            state.undefined_for(denied != 0, f"may not {verb} at {allocation.name}")


def inspect(state: State, pointer: Choices, right: int, inputs: Mask) -> None:
    """It looks at an address. If only the output does, nothing that it shows depends on that."""
    behaviour, comparison = state.observer.behaviour, state.observer.comparison
    for allocation, own in state.heap.objects.owners(pointer, state.active & inputs):
        use, denied = (
            (allocation.name, right),
            own & (permitted(state, pointer, allocation) & right == 0),
        )
        behaviour.inspected[use] = behaviour.inspected.get(use, False) or bool(denied.any())
        if not comparison:
            # The LangRef does not make that undefined, but a caller may rely on the promise.
            why = f"a callee looks at the address of {allocation.name}, which it must not"
            state.doubt(why, denied & bool(state.frame.depth))
        elif comparison.source.inspected.get(use) is False:
            state.give_up(denied, unproven("captures"))


def act_as_volatile(state: State, writes: bool) -> None:
    """Such an access may synchronize and touch inaccessible memory. A store need not return."""
    for right in (rights.SYNCHRONIZE, rights.ACCESS << rights.HIDDEN, rights.HALT * writes):
        state.needs(right, state.active)


def check_access(
    state: State, pointer: Choices, size: Bits | int, writes: bool, is_plain_local: bool
) -> Mask:
    """Gives the inputs that read what `initializes` has not yet written, which is poison."""
    inst, is_stale = state.frame.inst, state.nobody
    for parameter, is_through in through(state, pointer):
        if exclusions := parameter.exclusions:
            is_apart = ~is_through & (state.world.places.root(pointer) != ANYWHERE)
            for group, inputs in ((True, is_through), (False, is_apart)):
                if (inputs := inputs & state.active).any():
                    _keep_clear(state, exclusions, group, pointer.bits, size, writes, inputs)
        if parameter.unwritten:
            found = parameter.unwritten.among(pointer.bits, size, state.active & is_through, writes)
            if not writes:
                is_stale = is_stale | found
            if inst.ordering or "volatile" in inst.flags:
                state.undefined_for(found, f"is no plain store, but initializes {parameter.name}")
    for frame in state.frame.stack:
        _check_scopes(state, frame, pointer.bits, size, writes)
    if state.world.has_tags and not is_plain_local:
        for offset, length, tag in aliasing.fields(inst, state.module):
            start = pointer.bits + offset
            _keep_clear(state, state.heap.tags, tag, start, length or size, writes, state.active)
            _trace_tag(state, tag, start, length or size)
    return is_stale


def _check_scopes(state: State, frame: Frame, start: Bits, size: Bits | int, writes: bool) -> None:
    """Those of a call hold for all that its callee does."""
    if "alias" in frame.inst.metadata:
        for domain, scopes in aliasing.scopes(frame.inst, state.module).items():
            if domain not in frame.scopes:
                bases = state.world.unknown.own_bases
                frame.scopes[domain] = Exclusions(bases, lambda a, b: a.avoids(b) or b.avoids(a))
            _keep_clear(state, frame.scopes[domain], scopes, start, size, writes, state.active)


def _keep_clear(
    state: State,
    exclusions: Exclusions[Group],
    group: Group,
    start: Bits,
    size: Bits | int,
    writes: bool,
    inputs: Mask,
) -> None:
    for other, found in exclusions.note(group, state.frame.inst.text, start, size, writes, inputs):
        state.undefined_for(
            found, f"overlaps an access such as '{other}', which it promises not to"
        )


def _trace_tag(state: State, tag: aliasing.Tag | None, start: Bits, size: Bits | int) -> None:
    """A tag also speaks of the caller's accesses, so the output's must come from the source's."""
    comparison, use = state.observer.comparison, (state.frame.inst, tag)
    if not (comparison and tag) or state.observer.traced_tags.get(use):
        return
    shared = state.active & ~state.world.places.is_local(start)
    for other, footprint in comparison.source.tagged:
        if (shared & footprint.overlaps(start, size)).any():
            state.observer.traced_tags[use] = bool(other and tag.follows_from(other))
            if state.observer.traced_tags[use]:
                return
