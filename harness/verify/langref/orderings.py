"""The orderings and scopes of atomic accesses and fences."""

from __future__ import annotations

import re
from typing import NamedTuple

_GUARANTEES = {
    "": set(),
    "unordered": set(),
    "monotonic": {"order"},
    "acquire": {"order", "acquire"},
    "release": {"order", "release"},
    "acq_rel": {"order", "acquire", "release"},
    "seq_cst": {"order", "acquire", "release", "total order"},
}
# Each takes in those before it. The LangRef has the first and the last, and GPUs the others.
_SCOPES = ("singlethread", "wavefront", "workgroup", "cluster", "agent", "")


class Ordering(NamedTuple):
    name: str
    scope: str  # empty for the whole system

    @staticmethod
    def of(text: str, has_failed: bool = False) -> Ordering:
        """A `cmpxchg` has a second one, for when it fails."""
        names = text.rpartition(")")[2].split() or [""]
        return Ordering(names[-1 if has_failed else 0], "".join(re.findall('"(.*)"', text)))

    def __str__(self) -> str:
        return f'syncscope("{self.scope}") {self.name}' if self.scope else self.name

    @property
    def is_ordered(self) -> bool:
        return bool(_GUARANTEES[self.name])

    @property
    def acquires(self) -> bool:
        return "acquire" in _GUARANTEES[self.name]

    @property
    def releases(self) -> bool:
        return "release" in _GUARANTEES[self.name]

    def includes(self, other: Ordering) -> bool:
        return _GUARANTEES[self.name] >= _GUARANTEES[other.name] and self._reaches(other.scope)

    def _reaches(self, scope: str) -> bool:
        if self.scope in (scope, "") or scope == "singlethread":
            return True
        own, other = (re.sub("-?one-as$", "", each) for each in (self.scope, scope))
        is_narrower = own != self.scope and other == scope  # it orders just one address space
        are_known = own in _SCOPES and other in _SCOPES
        return are_known and not is_narrower and _SCOPES.index(own) >= _SCOPES.index(other)
