"""What a pass may change around a function that leaves us unable to compare it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from harness.verify.languages.mlir import attributes, syntax
from harness.verify.languages.mlir.modules import Path, Symbol
from harness.verify.verdicts import NotChecked


def promises(function: Symbol, key: str = "arg_attrs") -> set[tuple[int, str]]:
    """The attributes of LLVM's, such as `llvm.noalias`, with the numbers of their arguments."""
    listed = syntax.split(syntax.inside(function.op.get(key) or "[]"))
    return {(n, each) for n, own in enumerate(listed) for each in re.findall(r"llvm\.[^,}]+", own)}


def require_same(before: Sequence[Symbol], after: Mapping[Path, Symbol]) -> None:
    """For the symbols that a function reaches, and all those of the output."""
    for old in before:
        new, name = after.get(old.path), f"@{old.path[-1]}"
        is_variable = old.op.name == "memref.global" and not _is_constant(old)
        if is_variable and old.is_private and (not new or _is_constant(new)):
            raise NotChecked(f"the pass may know all the stores to {name}")
        if not new:
            continue
        if new.is_private and not old.is_private:
            raise NotChecked(f"the pass makes {name} private")
        for key in ("arg_attrs", "res_attrs"):
            if added := promises(new, key) - promises(old, key):
                raise NotChecked(f"cannot tell whether the new {min(added)[1]} of {name} holds")


def require_same_callees(before: Mapping[Path, Symbol], after: Sequence[Symbol]) -> None:
    """For all the symbols of the source, and those that the output's function reaches."""
    for new in after:
        old, name = before.get(new.path), f"@{new.path[-1]}"
        if new.op.name == "func.func" and not new.has_body:
            if not old or old.has_body:
                raise NotChecked(f"cannot tell what the new callee {name} does")
            if old.signature != new.signature:
                raise NotChecked(f"the pass changes the signature of {name}")


def require_same_alignment(before: Sequence[Symbol], after: Sequence[Symbol]) -> None:
    """A run cannot tell memory that must be aligned from memory that happens to be."""
    for name in ("memref.alloc", "memref.alloca", "memref.global"):
        old, new = (
            [
                attributes.number(op.get("alignment") or "1")
                for symbol in side
                for op in symbol.op.walk()
                if op.name == name
            ]
            for side in (before, after)
        )
        if old and new and (max(new) < max(old) or min(new) < min(old)):
            raise NotChecked(f"cannot tell whether a {name} may have less alignment")


def _is_constant(variable: Symbol) -> bool:
    return variable.op.get("constant") is not None
