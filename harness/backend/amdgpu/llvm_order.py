"""Orders that are no better than any other, and that we keep to only to print what LLVM prints."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from harness.backend.amdgpu.machine.registers import Imm
from harness.backend.rules import RuleSet, Switchboard

Item = TypeVar("Item")

_ordering = RuleSet[Sequence[Any], None, Sequence[int]]("order")


def in_order(kind: str, items: Sequence[Item], board: Switchboard) -> list[tuple[int, Item]]:
    """The items with their positions, in the order in which to make their code."""
    order = _ordering.apply(kind, items, None, board) or range(len(items))
    return [(position, items[position]) for position in order]


@_ordering.on("operands")
def llvm_order_operands(operands: Sequence[Any], _: None) -> Sequence[int] | None:
    """Convert or quieten the last operand first. Only to print what LLVM prints."""
    return range(len(operands))[::-1] if len(operands) > 1 else None


@_ordering.on("arguments")
def llvm_order_arguments(arguments: Sequence[Any], _: None) -> Sequence[int] | None:
    """Unpack the last argument first. Only to print what LLVM prints."""
    return range(len(arguments))[::-1] if len(arguments) > 1 else None


@_ordering.on("words")
def llvm_order_constants(words: Sequence[Any], _: None) -> Sequence[int] | None:
    """Fill a run's constants first, from the top down. Only to print what LLVM prints."""
    order = sorted(range(len(words)), key=lambda n: -n if isinstance(words[n], Imm) else 0)
    return None if order == sorted(order) else order
