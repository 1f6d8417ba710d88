"""What `!tbaa` and alias scopes say, in terms that two modules share."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from harness.ir.symbols import Symbols
from harness.ir.values import Inst


class Tag(NamedTuple):
    """A type is known by all that its node says, since node numbers differ between modules."""

    path: tuple[
        tuple[str, int], ...
    ]  # the types that lie around the access, and its offset in each
    scalars: tuple[str, ...]  # the accessed type, then each more general one
    is_immutable: bool

    def may_alias(self, other: Tag) -> bool:
        common = next((each for each in self.scalars if each in other.scalars), None)
        if not common:
            return True
        for outer, inner in ((self, other), (other, self)):
            if outer.path[0][0] == outer.scalars[0] == common:
                return True
            (base, offset), path = inner.path[0], dict(outer.path)
            if base in path:
                return base in (outer.scalars[0], inner.scalars[0]) or path[base] == offset
        return False

    def follows_from(self, other: Tag) -> bool:
        """Whether it says no more than that one."""
        is_general = self.path[0] in other.path or self.path[0][0] in other.scalars
        is_typed = self.scalars[0] in other.scalars
        return is_general and is_typed and self.is_immutable <= other.is_immutable


class Field(NamedTuple):
    offset: int
    size: int  # or 0, for the whole access
    tag: Tag | None


class Scopes(NamedTuple):
    """Of one domain."""

    own: frozenset[str]
    avoided: frozenset[str]

    def avoids(self, other: Scopes) -> bool:
        return bool(other.own) and other.own <= self.avoided


@lru_cache(maxsize=4096)
def fields(inst: Inst, module: Symbols) -> list[Field]:
    nodes = inst.attachments
    if "tbaa" in nodes or "tbaa.struct" not in nodes:
        return [Field(0, 0, _tag(module, nodes["tbaa"]) if "tbaa" in nodes else None)]
    words = [word.split()[-1] for word in module.node(nodes["tbaa.struct"])]
    triples = zip(words[::3], words[1::3], words[2::3])
    return [Field(int(at), int(size), _tag(module, node)) for at, size, node in triples]


@lru_cache(maxsize=4096)
def scopes(inst: Inst, module: Symbols) -> dict[str, Scopes]:
    """By their domain."""
    lists = [module.node(inst.attachments.get(kind, "")) for kind in ("alias.scope", "noalias")]
    domain_of = {scope: module.node(scope)[1] for each in lists for scope in each}
    return {
        domain: Scopes(*(frozenset(s for s in each if domain_of[s] == domain) for each in lists))
        for domain in domain_of.values()
    }


def _tag(module: Symbols, node: str) -> Tag | None:
    if len(operands := module.node(node)) < 3:
        return None
    base, access, offset, *rest = operands
    rest = rest[_has_sizes(module, base) :]
    scalars = tuple(name for name, _ in _path(module, access, 0))
    return Tag(_path(module, base, int(offset.split()[1])), scalars, rest == ["i64 1"])


def _path(module: Symbols, type_: str, offset: int) -> tuple[tuple[str, int], ...]:
    """The types that lie at the offset, from the outermost to the root."""
    found: dict[str, int] = {}
    while type_ and type_ not in found:
        found[type_] = offset
        inner = [(at, field) for at, field in _members(module, type_) if at <= offset]
        at, type_ = inner[-1] if inner else (0, "")
        offset -= at
    return tuple((module.expanded(node), at) for node, at in found.items())


def _has_sizes(module: Symbols, type_: str) -> bool:
    """In the newer of the two formats, a type starts with its parent and not with its name."""
    operands = module.node(type_)
    return len(operands) >= 3 and operands[0][1:2].isdigit()


def _members(module: Symbols, type_: str) -> list[tuple[int, str]]:
    """Each with its offset. A scalar has its parent for one."""
    first, *rest = module.node(type_) or [""]
    if _has_sizes(module, type_):
        return [(int(at.split()[1]), node) for node, at in zip(rest[2::3], rest[3::3])] or [
            (0, first)
        ]
    starts = [int(word.split()[1]) for word in rest[1::2]] or [0]
    return list(zip(starts, rest[::2]))
