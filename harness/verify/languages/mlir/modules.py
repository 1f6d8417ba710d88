"""The symbols of a module of MLIR, however deep in other modules they lie."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.verify.languages.mlir import syntax
from harness.verify.languages.mlir.syntax import Operation

_INDEX_WIDTH = re.compile(r"\bindex\s*[=,]\s*(\d+)")

Path = tuple[str, ...]  # the names of the modules around a symbol, and then its own


class Symbol(NamedTuple):
    path: Path
    op: Operation
    index_bits: int

    @property
    def has_body(self) -> bool:
        return any(self.op.regions)

    @property
    def is_private(self) -> bool:
        return self.op.get("sym_visibility") in ('"private"', '"nested"')

    @property
    def signature(self) -> tuple[list[str], list[str]]:
        return syntax.signature(self.op["function_type"])


def functions_within(symbol: Symbol) -> Iterator[str]:
    """The names of those in the modules that a function holds, which are none of the `symbols`."""
    for op in symbol.op.walk():
        stated = op.attributes | op.properties  # `get` would note them as understood
        is_function = {"sym_name", "function_type"} <= stated.keys() and any(op.regions)
        if is_function and op is not symbol.op:
            yield stated["sym_name"][1:-1]


def symbols(operations: Sequence[Operation]) -> dict[Path, Symbol]:
    """In their order. A module without a name is known by its number."""
    return {each.path: each for each in _symbols(operations, (), 64)}


def _symbols(operations: Sequence[Operation], path: Path, index_bits: int) -> Iterator[Symbol]:
    unnamed = 0
    for op in operations:
        name = (op.get("sym_name") or "")[1:-1]
        if name and "module" not in op.name:
            yield Symbol((*path, name), op, index_bits)
        elif op.regions:
            unnamed += not name
            width = _INDEX_WIDTH.search(op.get("dlti.dl_spec") or "")
            inner = [each for region in op.regions for block in region for each in block.operations]
            yield from _symbols(
                inner, (*path, name or f"#{unnamed}"), int(width[1]) if width else index_bits
            )


def referred_to(reference: str, user: Path) -> Path:
    """`@a::@b` is looked up in the module around the user."""
    names = re.findall(rf"@({syntax.STRING}|[\w$.-]+)", reference)
    return (*user[:-1], *(name.strip('"') for name in names))
