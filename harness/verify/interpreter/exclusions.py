"""Promises that two accesses do not overlap: `noalias` arguments, alias scopes and `!tbaa`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from harness.ir.symbols import Symbols
from harness.ir.values import Inst
from harness.verify.langref import rights
from harness.verify.model.arrays import Bits, Mask, Numbers
from harness.verify.model.choices import Choices
from harness.verify.model.places import ANYWHERE
from harness.verify.verdicts import NotChecked, Reason

_MAX_PAIRS = 200_000


class _Tag(NamedTuple):
    base: str
    access: str
    offset: int


class _Access(NamedTuple):
    text: str
    start: Bits
    end: Bits
    origin: Numbers
    inputs: Mask
    writes: bool
    scopes: frozenset[str]
    avoided: frozenset[str]
    tag: _Tag | None


class Exclusions:
    def __init__(self, module: Symbols) -> None:
        self._module = module
        self.restricted: list[int] = []  # the origins of `noalias` arguments
        self._earlier: list[_Access] = []
        self._pairs = 0

    def broken(
        self, inst: Inst, pointer: Choices, size: Bits | int, right: int, inputs: Mask
    ) -> Iterator[tuple[str, Mask]]:
        nodes = inst.attachments if inst.metadata else {}
        scopes, avoided = (
            frozenset(self._module.node(nodes.get(kind, ""))) for kind in ("alias.scope", "noalias")
        )
        tag = self._tag(nodes["tbaa"]) if "tbaa" in nodes else None
        if not (self.restricted or scopes or avoided or tag):
            return
        origin = np.zeros(len(inputs), int) if pointer.origin is None else pointer.origin
        start, writes = pointer.bits, bool(right & rights.WRITE)
        new = _Access(inst.text, start, start + size, origin, inputs, writes, scopes, avoided, tag)
        for old in self._earlier:
            may_be_apart = self.restricted or old.avoided or avoided or old.tag != tag
            if (old.writes or writes) and may_be_apart:
                self._pairs += 1
                overlaps = inputs & old.inputs & (old.start < new.end) & (new.start < old.end)
                if overlaps.any():
                    why = f"overlaps '{old.text}', which it promises not to"
                    yield why, overlaps & self._are_apart(old, new)
        if self._pairs > _MAX_PAIRS:
            raise NotChecked(
                f"it has more than {_MAX_PAIRS:,} pairs of accesses to keep apart",
                reason=Reason.TOO_LARGE,
            )
        self._earlier.append(new)

    def renew(self, node: str, inputs: Mask) -> None:
        """The scopes say nothing about accesses before their declaration."""
        scopes = frozenset(self._module.node(node))
        for number, old in enumerate(list(self._earlier)):
            if scopes & (old.scopes | old.avoided) and (old.inputs & inputs).any():
                self._earlier[number] = old._replace(inputs=old.inputs & ~inputs)
                rest = {"scopes": old.scopes - scopes, "avoided": old.avoided - scopes}
                self._earlier.append(old._replace(inputs=old.inputs & inputs, **rest))  # type: ignore[arg-type]

    def _are_apart(self, a: _Access, b: _Access) -> Mask | bool:
        if self._avoids(a, b) or self._avoids(b, a):
            return True
        if a.tag and b.tag and not self._may_alias(a.tag, b.tag):
            return True
        is_restricted = np.isin(a.origin, self.restricted) | np.isin(b.origin, self.restricted)
        is_known = (a.origin != ANYWHERE) & (b.origin != ANYWHERE)
        return is_restricted & is_known & (a.origin != b.origin)

    def _avoids(self, a: _Access, b: _Access) -> bool:
        """Within some domain, `a` avoids all the scopes that `b` is in."""
        domains: dict[str, set[str]] = {}
        for scope in b.scopes:
            domains.setdefault(self._module.node(scope)[1], set()).add(scope)
        return any(scopes <= a.avoided for scopes in domains.values())

    def _tag(self, node: str) -> _Tag:
        base, access, offset, *_ = self._module.node(node)
        if self._module.node(base)[0][1] != '"':
            raise NotChecked("cannot model !tbaa whose types have sizes")
        return _Tag(base, access, int(offset.split()[1]))

    def _path(self, type_: str, offset: int = 0) -> dict[str, int]:
        """The types that lie at the offset, from the outermost to the root, each with its own."""
        found = {}
        while type_ and type_ not in found:
            found[type_] = offset
            _, *rest = self._module.node(type_) or [""]
            starts = [int(word.split()[1]) for word in rest[1::2]] or [0]
            fields = [(at, field) for at, field in zip(starts, rest[::2]) if at <= offset]
            at, type_ = fields[-1] if fields else (0, "")
            offset -= at
        return found

    def _may_alias(self, a: _Tag, b: _Tag) -> bool:
        common = next((t for t in self._path(a.access) if t in self._path(b.access)), None)
        if not common:
            return True
        for outer, inner in ((a, b), (b, a)):
            if outer.base == outer.access == common:
                return True
            if inner.base in (path := self._path(outer.base, outer.offset)):
                is_accessed = inner.base in (outer.access, inner.access)
                return is_accessed or path[inner.base] == inner.offset
        return False
