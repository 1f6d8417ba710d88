"""Calls of functions that we know only by their attributes.

In the source such a call does whatever those allow. In the output it must stand for one of the
source's, and then does the same.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from harness.ir.types import I64, METADATA, PointerType, integer
from harness.ir.values import Value, Verbatim
from harness.verify.compare.refinement import fitting
from harness.verify.interpreter import library, reaches
from harness.verify.interpreter.addresses import accessed, is_dereferenceable
from harness.verify.interpreter.constants import address_of
from harness.verify.interpreter.reaches import Given
from harness.verify.interpreter.state import Scalars, State
from harness.verify.interpreter.visibility import check_published, find_escapes
from harness.verify.langref import limits, rights
from harness.verify.langref.rights import ACCESS, HALT, READ, UNWIND, WRITE
from harness.verify.langref.sites import Site
from harness.verify.langref.vocabulary import passing
from harness.verify.model import scalars
from harness.verify.model.arrays import WORD, Mask, Numbers, filled, scramble, unsigned
from harness.verify.model.behaviour import Callee, Event, View
from harness.verify.model.choices import POISON, Choices, Seen, either
from harness.verify.model.memory import Write
from harness.verify.model.objects import HIDDEN_ADDRESS, OTHER_ADDRESS, PROBED
from harness.verify.model.places import ANYWHERE, Kind
from harness.verify.verdicts import NotChecked

_ONLY_EFFECTS = ("llvm.trap", "llvm.debugtrap", "llvm.ubsantrap", "llvm.sideeffect")
_UNMODELLED_METADATA = {"tbaa", "noalias", "alias.scope"}
_WITHOUT_ADDRESS = ("llvm.", "asm ")
_MAX_COPY = 256  # bytes of a byval argument


def call(state: State, site: Site, arguments: list[Scalars]) -> Scalars:
    inst, name = site.inst, site.callee
    if name.startswith("llvm."):
        state.observer.behaviour.abstract = inst.text
    if (name.startswith("llvm.") and name not in _ONLY_EFFECTS) or (
        library.is_known(state, name) and not state.world.inputs.is_for_code
    ):
        state.doubt("cannot model '{}'", instruction=inst.text)
    elif site.call.bundles or inst.attachments.keys() & _UNMODELLED_METADATA:
        state.doubt("cannot model the bundles or the metadata of '{}'", instruction=inst.text)
    if site.has("allocsize") or site.has("allockind"):
        state.doubt(f"cannot model the allocator @{name}")
    handed_over = reaches.handed_over(state, site, arguments) if state.heap.pointers else []
    find_escapes(state, handed_over)
    for allocation, inputs in state.heap.objects.exposed.items():
        state.doubt(f"cannot tell whether {allocation.name} escapes as an integer", inputs)
    seen = list(_observed(state, site, arguments))
    general, pointers, given = reaches.rights_of(state, site, arguments)
    reaches.check_parameters(state, site, arguments)
    stated = site.rights
    may_end = bool(stated.general & (HALT | UNWIND))
    is_ordered = bool(stated.general & rights.ANY_WRITE or (stated.arguments & WRITE and may_end))
    is_ordered |= site.has("convergent") or name.startswith("asm sideeffect")
    before = View(state.heap.memory.snapshot(), reaches.of(state, general, given, READ), [])
    if state.heap.pointers and not state.world.inputs.is_for_code:
        uses = stated.general & ACCESS | rights.KEEP * bool(stated.general & rights.ANY_WRITE)
        check_published(
            state, replace(before.reach, spans=[*before.reach.spans, *handed_over]), uses
        )
    objects = (
        state.heap.objects.live()
        if state.observer.comparison
        else reaches.own_objects(state, before.reach)
    )
    callee = Callee(
        [general, *pointers],
        View(before.memory, before.reach, objects),
        is_ordered,
        state.active & (is_ordered or may_end),
        state.nobody,
        state.nobody,
        site,
    )
    if state.world.has_orderings:
        reads_shared = before.reach.outside.copy()
        for allocation, inputs, allowed in given:
            is_private = state.heap.objects.private.get(allocation, state.nobody)
            reads_shared |= (
                inputs & ~is_private & bool(allowed & READ and allocation.kind is not Kind.CONSTANT)
            )
        callee.releases = state.observer.behaviour.timeline.released * reads_shared
    event = Event(_kind(site), inst.text, state.active, seen, callee)
    callee.results = list(map(state.poison, scalars.scalar_types(inst.type)))
    if state.observer.comparison:
        matches = state.observer.comparison.match(event, may_be_new=site.has("speculatable"))
        state.active = state.active & state.observer.comparison.judged
    else:
        earlier = [(e, e.active) for e in state.observer.behaviour.trace if e.kind == event.kind]
        earlier = [pair for pair in earlier if not (is_ordered or pair[0].is_ordered)]
        earlier += _just_before(state, site) if is_ordered else []
        matches = list(fitting(earlier, event, state.world.places, both_ways=True))
    state.observer.behaviour.trace.append(event)
    if is_ordered:
        state.platform.before_call(state)
    is_new = state.active
    for other, inputs in matches:
        assert other.callee
        _repeat(callee, other.callee, inputs, may_end=bool(state.observer.comparison))
        is_new = is_new & ~inputs
    callee.is_needed = callee.is_needed & is_new
    if is_new.any():
        _invent(state, site, callee, given, is_new)
    results = _take_effect(state, site, callee, arguments, given)
    callee.ended = state.heap.memory.time
    if site.has("allocsize") and not state.observer.comparison:
        _holds_its_size(state, site, results[0], arguments)
    return results


def _just_before(state: State, site: Site) -> list[tuple[Event, Mask]]:
    """The last call, if making it once more would change nothing."""
    if state.world.inputs.is_for_code or site.rights.may_read_what_it_writes:
        return []
    time, must_stay = (
        state.heap.memory.time,
        site.has("convergent") or site.callee.startswith(_WITHOUT_ADDRESS),
    )
    last = [] if must_stay else state.observer.behaviour.trace[-1:]
    return [(e, e.active) for e in last if e.callee and e.callee.ended == time]


def _holds_its_size(state: State, site: Site, result: Choices, arguments: list[Scalars]) -> None:
    numbers = next(each["allocsize"] for each in site.function if "allocsize" in each).split(",")
    size = math.prod(unsigned(arguments[int(number)][0].first, 64) for number in numbers)
    if isinstance(site.inst.type, PointerType):
        state.undefined_for(result.has(POISON) | result.is_undef, "returns no pointer")
        with state.only(result.first != 0):
            is_short = ~is_dereferenceable(state, result, site.inst.type, size)
            state.undefined_for(is_short, "returns less than its allocsize")


def _kind(site: Site) -> str:
    """Two calls can only be the same if this is."""
    parts = [passing(site.returned), site.inst.type.text if site.inst.type.depth == 0 else ""]
    for number, operand in enumerate(site.arguments):
        is_text = operand.type is METADATA and isinstance(operand, Verbatim)
        shape = operand.text if is_text else scalars.scalar_types(operand.type)  # type: ignore[attr-defined]
        parts += [str(shape), passing(site.parameter(number))]
    name = site.callee if site.callee.startswith(_WITHOUT_ADDRESS) else ""
    return f"call {name}{parts}{site.call.bundles}"


def _observed(state: State, site: Site, arguments: list[Scalars]) -> Iterator[Seen]:
    if not site.callee.startswith(_WITHOUT_ADDRESS):
        callee = state[site.pointer][0] if site.pointer else address_of(state, site.callee)
        yield Seen("callee", I64, callee.based_on(None))
    for number, (operand, values) in enumerate(zip(site.arguments, arguments)):
        name = f"argument {number + 1}"
        if "byval" in site.parameter(number):
            yield from _copied(state, name, operand, site.parameter(number)["byval"])
        elif values:
            named = zip(
                scalars.names(name, operand.type), scalars.scalar_types(operand.type), values
            )
            yield from (Seen(*each, operand) for each in named)
    for tag, operands in site.bundles:
        yield from (seen for operand in operands for seen in state.seen(f"{tag} operand", operand))


def _copied(state: State, name: str, pointer: Value, type_: str) -> Iterator[Seen]:
    size = state.layout.store_size(state.module.type(type_))
    if size > _MAX_COPY:
        raise NotChecked(f"cannot model passing more than {_MAX_COPY} bytes byval")
    address, _ = accessed(state, pointer, size, READ, is_copied=True)
    for at in range(size):
        yield Seen(
            f"byte {at} of {name}",
            integer(8),
            state.heap.memory.read(address + at, 1, state.active),
        )


def _repeat(callee: Callee, other: Callee, inputs: Mask, may_end: bool) -> None:
    callee.results = [either(inputs, *pair) for pair in zip(other.results, callee.results)]
    callee.writes += [(reach, active & inputs, key) for reach, active, key in other.writes]
    callee.frees += [(allocation, active & inputs) for allocation, active in other.frees]
    if may_end:
        callee.halts = callee.halts | other.halts & inputs
        callee.unwinds = callee.unwinds | other.unwinds & inputs


def _invent(state: State, site: Site, callee: Callee, given: Given, inputs: Mask) -> None:
    inst, general = site.inst, callee.rights[0]
    key = inst, state.observer.visits[inst]
    state.observer.visits[inst] += 1
    noise = state.world.inputs.uniform(
        state.world.inputs.noise("call", len(state.observer.behaviour.trace))
    )
    allowed = {**site.returned, **limits.of_metadata(inst, state.module)}
    name = f"%{inst.name}" if inst.name else f"@{site.callee}()"
    is_used = bool(inst.users) and key[1] < 4
    results = state.world.answer(key, name, inst.type, allowed, is_used)
    if isinstance(inst.type, PointerType) and inst.type.bits <= 64 and "noalias" not in allowed:
        results = [_or_a_known_object(state, inst.type, results[0], given, noise >> 20)]
    callee.results = [either(inputs, *pair) for pair in zip(results, callee.results)]
    must_end = general & rights.RETURN == 0
    if state.world.inputs.is_for_code:  # nothing unwinds, and no lane can stay behind alone
        general = np.where(must_end, general | HALT, general & ~HALT) & ~UNWIND
    # For half of the inputs every call returns if it can, so that they come to the end.
    may_end = must_end | (state.world.inputs.noise("ends") % 2 == 0)
    may_halt, may_unwind = (may_end & (general & right != 0) for right in (HALT, UNWIND))
    unwinds = may_unwind & (
        (noise % (4 if inst.op == "invoke" else 32) == 0) | must_end & ~may_halt
    )
    callee.unwinds = callee.unwinds | inputs & unwinds
    callee.halts = callee.halts | inputs & may_halt & ~unwinds & ((noise % 32 == 1) | must_end)
    if not state.rights & HALT:
        state.doubt("a function that will return may still unwind", inputs & must_end)
    written = reaches.of(state, general, given, WRITE)
    if not written.is_empty:
        salt = int(scramble(filled(1, len(state.observer.behaviour.trace)), "writes")[0])
        callee.writes.append((written, inputs & (noise >> 8 & 3 != 0), salt))
    # Few inputs ever see a callee free something, since most functions go on to use it.
    frees = inputs & (state.world.inputs.noise("frees") % 8 == 0) & (noise >> 12 & 1 == 0)
    if frees.any() and not state.world.inputs.is_for_code:
        callee.frees += reaches.freeable(state, general, given, frees)


def _or_a_known_object(
    state: State, type_: PointerType, result: Choices, given: Given, noise: Numbers
) -> Choices:
    known = [(each, inputs) for each, inputs, allowed in given if allowed & rights.HAND_BACK]
    for number, (allocation, inputs) in enumerate((*known, *state.heap.objects.escaped())):
        if allocation.space == type_.address_space and allocation.number != ANYWHERE:
            # The output has its own allocation at that address.
            pointer = (
                allocation.pointer.based_on(None) if allocation.is_local else allocation.pointer
            )
            result = either(inputs & (noise >> WORD(2 * number % 40) & 3 == 0), pointer, result)
    return result


def _take_effect(
    state: State, site: Site, callee: Callee, arguments: list[Scalars], given: Given
) -> Scalars:
    objects, memory, text = state.heap.objects, state.heap.memory, site.inst.text
    for reach, inputs, key in callee.writes:
        memory.forget(reach, inputs, key)
        probes = [filled(state.count, at) for at in (HIDDEN_ADDRESS, OTHER_ADDRESS)]
        for address in (*probes, *(allocation.address for allocation, _, _ in given)):
            memory.note(Write(text, address, PROBED, inputs, None, False, callee.is_ordered))
    for allocation, inputs in callee.frees:
        heap = [each for each in objects.own if each.kind is Kind.HEAP]
        for own in heap if allocation.is_local else [allocation]:
            objects.set_dead(own, inputs & (own.low == allocation.low))
    if site.rights.general & rights.ANY_WRITE:
        state.platform.after_unknown_write(state)
    for allocation, inputs, allowed in given:
        if (
            allowed & rights.KEEP
            and site.rights.general & rights.ANY_WRITE | site.rights.arguments & WRITE
        ):
            objects.escape(allocation, inputs)
    if "noalias" in site.returned and isinstance(site.inst.type, PointerType):
        for allocation, _ in objects.owners(callee.results[0], state.active):
            if allocation.kind is Kind.FRESH and allocation not in objects.private:
                objects.private[allocation] = ~state.nobody
                objects.writable.append(allocation)
    state.observer.behaviour.halted = state.observer.behaviour.halted | state.active & callee.halts
    state.unwinding = state.active & callee.unwinds
    state.active = state.active & ~(callee.halts | callee.unwinds)
    for number, values in enumerate(arguments):
        if "returned" in site.parameter(number) and site.arguments[number].type is site.inst.type:
            if (
                state.observer.comparison
            ):  # it is the output's promise, so the source must bear it out
                is_other = callee.results[0].first != values[0].first
                is_defined = callee.results[0].is_settled
                state.undefined_for(
                    is_other & is_defined, "does not return its `returned` argument"
                )
            else:
                callee.results = values
            return values
    return callee.results
