"""Holds the output to the IR's atomics, fences and barriers, one lane at a time.

What comes before a release must have finished, and been written back, when the instruction that
publishes it starts. After an acquire, the atomic must have finished and the caches be invalidated
before any later access starts. A fence has no instruction, and takes the atomics beside it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from harness.verify.model.behaviour import NEVER
from harness.verify.targets.amdgpu.memory_model import values
from harness.verify.targets.amdgpu.memory_model.actions import Kind
from harness.verify.targets.amdgpu.memory_model.coherence import (
    CacheOperation,
    Coherence,
    Scope,
    has_bits,
)
from harness.verify.targets.amdgpu.memory_model.threads import Done, Fault, Thread, Wanted
from harness.verify.targets.amdgpu.syntax import Instruction

_END = Done(Kind.CALL, Instruction("the end", "end"), NEVER)


class _Reach(NamedTuple):
    """What one release or acquire orders."""

    scope: Scope
    has_global: bool
    has_lds: bool  # and orders it against all else, for the LDS keeps its own order

    def includes(self, done: Done) -> bool:
        return self.has_lds if done.is_lds else self.has_global


def check(thread: Thread, coherence: Coherence) -> None:
    """Raises `Fault` for the first rule that is broken."""
    checker, wanted = _Checker(thread, coherence), thread.wanted
    for each in wanted:
        if each.anchor and each.address is not None:
            checker.atomic(each, each.anchor)
    # Each takes over where the last one of the same reach left off.
    for order, applies, rule in (
        (range(len(wanted)), "releases", checker.release),
        (range(len(wanted) - 1, -1, -1), "acquires", checker.acquire),
    ):
        last: dict[_Reach, int] = {}
        for number in order:
            if getattr(wanted[number].action.ordering, applies):
                reach = checker.reach(wanted[number])
                rule(number, reach, last.get(reach))
                last[reach] = number


def _said(done: Done) -> str:
    return done.inst.text if done.inst.name in ("end", "entry") else f"'{done.inst.text}'"


class _Checker:
    def __init__(self, thread: Thread, coherence: Coherence) -> None:
        self.wanted, self._thread, self._coherence = thread.wanted, thread, coherence
        self._done = thread.done
        self._cache_operations = [each for each in thread.done if each.kind is Kind.CACHE]

    def reach(self, sync: Wanted) -> _Reach:
        name, only = sync.action.ordering.scope, sync.action.only_space
        is_lds, is_one_space = bool(sync.anchor and sync.anchor.is_lds), name.endswith("one-as")
        has_global = only != "local" and not (is_one_space and is_lds)
        has_lds = only != "global" and not is_one_space and self._coherence.has_lds
        return _Reach(self._coherence.scope(name, is_lds), has_global, has_lds)

    def atomic(self, wanted: Wanted, done: Done) -> None:
        ordering = wanted.action.ordering
        scope = self._coherence.scope(ordering.scope) if ordering.is_ordered else Scope.WAVE
        if not done.is_lds and not has_bits(done.inst, bits := self._bits(done, scope)):
            raise Fault(f"{_said(done)} needs '{bits}' for {ordering}")
        if done.kind is not Kind.LOAD:
            values.check(self._thread, wanted, done)
        if wanted.kind is Kind.LOAD and ordering.name == "seq_cst":
            reach, earlier = self.reach(wanted), self.wanted[: self.wanted.index(wanted)]
            for each in earlier:
                if each.anchor and (each.action.ordering == ordering or each.kind is Kind.CALL):
                    self._finished(each.anchor, done, reach, wanted)

    def _bits(self, done: Done, scope: Scope) -> str:
        return self._coherence.atomic_bits(done.kind, scope)

    def release(self, number: int, reach: _Reach, since: int | None) -> None:
        sync = self.wanted[number]
        if sync.kind is Kind.LOAD or (sync.kind is Kind.BARRIER and not sync.anchor):
            return
        is_total = sync.action.ordering.name == "seq_cst"
        publishers = (
            each.anchor for each in self.wanted[number:] if is_total or each.kind is not Kind.LOAD
        )
        publisher, last_store = next(filter(None, publishers), _END), -1
        # What an LDS atomic has published need not have finished.
        start = 0 if since is None or self._is_in_lds(since) else since
        for each in self.wanted[start:number]:
            for done in self._instructions(each, 0):
                if each.is_movable and (each.kind is Kind.LOAD or done.step > publisher.step):
                    continue
                if reach.includes(done) or sync.kind is Kind.BARRIER or done.kind is Kind.CALL:
                    self._finished(done, publisher, reach, sync, is_release=True)
                    last_store = (
                        last_store if done.kind is Kind.LOAD else max(last_store, done.step)
                    )
        self._published(start, number, reach, publisher)
        if reach.has_global and (operation := self._coherence.write_back(reach.scope)):
            if not (found := self._first(operation, last_store, publisher.step)):
                raise Fault(f"{sync} needs a '{operation}' before {_said(publisher)}")
            self._finished(found, publisher, reach, sync)

    def _is_in_lds(self, release: int) -> bool:
        anchors = (each.anchor for each in self.wanted[release:] if each.anchor)
        return next(anchors, _END).is_lds

    def _published(self, start: int, number: int, reach: _Reach, publisher: Done) -> None:
        """A value that is later overwritten counts too, if others had their turn in between."""
        stores = {w.address: w for w in self.wanted[start:number] if w.kind is Kind.STORE}
        if reach.scope is Scope.WAVE or not stores:
            return
        is_published = has_acquired = False
        for later in self.wanted[number:]:
            if later.is_plain and later.kind is Kind.STORE and later.address in stores:
                store = stores.pop(later.address)
                if has_acquired and store.is_plain and store.address and not store.is_movable:
                    self._last_store_is(store, reach, publisher)
            is_published |= later.anchor is publisher
            has_acquired |= is_published and later.action.ordering.acquires

    def _last_store_is(self, store: Wanted, reach: _Reach, publisher: Done) -> None:
        own = [d for d in self._done if d.kind is Kind.STORE and d.covers(store.address, 1)]
        before = [done for done in own if done.step < publisher.step]
        if own and reach.includes(own[0]):
            if not before:
                raise Fault(f"{store} does not happen before {_said(publisher)}")
            values.check(self._thread, store, before[-1])

    def acquire(self, number: int, reach: _Reach, until: int | None) -> None:
        sync = self.wanted[number]
        if sync.kind is Kind.STORE or (sync.kind is Kind.BARRIER and not sync.anchor):
            return
        paired = [sync.anchor] if sync.anchor else self._paired_with_fence(number, reach)
        end = len(self.wanted) if until is None else until + 1
        later = list(self._later(number, end, reach, is_paired=bool(paired)))
        firsts = [
            min((done for done in later if done.is_lds == is_lds), key=_step, default=_END)
            for is_lds in (False, True)
        ]
        for done in paired:
            for first in firsts:
                if first is not _END or sync.anchor or done.kind is not Kind.CALL:
                    self._finished(done, first, reach, sync)
        if not reach.has_global:
            return
        # A store needs no fresh cache, but whoever it releases to may count on one.
        readers = (done for done in later if not done.is_lds and done.kind is not Kind.STORE)
        reader, step = min(readers, key=_step, default=_END), -1
        for done in paired:
            step = max(step, done.step, done.passed, *self._ends(done, reader, reach))
        for operation in self._coherence.invalidations(reach.scope):
            if not (found := self._first(operation, step, reader.step)):
                when = "once it has finished" if sync.anchor else "after the atomics before it"
                raise Fault(f"{sync} needs a '{operation}' {when}, and before {_said(reader)}")
            step = found.step

    def _paired_with_fence(self, number: int, reach: _Reach) -> list[Done]:
        found = []
        for each in reversed(self.wanted[:number]):
            done = each.anchor
            if done and each.kind is not Kind.STORE and (reach.includes(done) or not done.size):
                found.append(done)
            is_fence = each.kind is Kind.FENCE and each.action.ordering.acquires
            if is_fence and self.reach(each) == reach:
                break
        return found

    def _later(self, number: int, end: int, reach: _Reach, is_paired: bool) -> Iterator[Done]:
        sync = self.wanted[number]
        for each in self.wanted[number + 1 : end]:
            if each.is_movable:
                continue
            if each.is_plain and each.kind is Kind.LOAD and not any(each.candidates):
                self._may_be_forwarded(each, number, reach)
            for done in self._instructions(each, -1):
                if done.is_scalar and is_paired and reach.has_global and reach.scope > Scope.GROUP:
                    cause = f"goes through the scalar cache, which {sync} does not invalidate"
                    raise Fault(f"{_said(done)} {cause}")
                if not done.is_scalar and (reach.includes(done) or not done.size):
                    yield done

    def _may_be_forwarded(self, load: Wanted, number: int, reach: _Reach) -> None:
        """Not from a store that was released, since others may have written after that."""
        if not (load.action.inst.users and reach.has_global and reach.scope > Scope.GROUP):
            return
        is_released = False
        for each in reversed(self.wanted[: self.wanted.index(load)]):
            if each.kind is Kind.STORE and each.address == load.address:
                if is_released and any(not d.is_lds for d in self._instructions(each, 0)):
                    raise Fault(f"{load} does not happen after {self.wanted[number]}")
                return
            is_earlier = self.wanted.index(each) <= number
            is_released |= is_earlier and each.action.ordering.releases

    @staticmethod
    def _instructions(wanted: Wanted, which: int) -> list[Done]:
        """Where we cannot tell, the earliest or the latest of those that it may be."""
        return [wanted.anchor] if wanted.anchor else [c[which] for c in wanted.candidates if c]

    def _first(self, operation: CacheOperation, after: int, before: int) -> Done | None:
        found = (each for each in self._cache_operations if after < each.step < before)
        return next((each for each in found if operation.is_done_by(each.inst)), None)

    def _ends(self, done: Done, then: Done, reach: _Reach, is_release: bool = False) -> list[int]:
        """The steps at which it has finished, as far as it must have before `then` starts."""
        coherence, found = self._coherence, []
        waits = coherence.release_waits if is_release else coherence.spans_caches
        if done.in_global is not None and reach.has_global and waits(reach.scope):
            found.append(done.in_global)
        if done.in_lds is not None and reach.has_lds and reach.scope and not then.is_lds:
            found.append(done.in_lds)
        return [] if done.is_scalar else found

    def _finished(
        self, done: Done, then: Done, reach: _Reach, sync: Wanted, is_release: bool = False
    ) -> None:
        if max(done.step, done.passed) > then.step and not done.is_scalar:
            raise Fault(f"{_said(then)} comes before {_said(done)}, against {sync}")
        if any(step >= then.step for step in self._ends(done, then, reach, is_release)):
            raise Fault(f"{_said(then)} comes before a wait for {_said(done)}, against {sync}")


def _step(done: Done) -> int:
    return done.step
