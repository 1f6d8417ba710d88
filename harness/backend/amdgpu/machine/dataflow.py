"""Forward dataflow over the blocks of a function."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TypeVar

from harness.backend.amdgpu.machine.mir import MBlock, MFunction, MInst

Owner = TypeVar("Owner")
State = TypeVar("State")
# For each owner, such as a counter, how long ago each thing that it tracks came about.
Ages = dict[Owner, dict[Hashable, int]]


def settle(
    function: MFunction,
    start: State,
    step: Callable[[MBlock, State], State],
    merge: Callable[[State, State], State],
    bank: str = "s",
) -> None:
    """Steps through each block that can be reached, the last time with all that can precede it.

    Neither `step` nor `merge` may change a state that it is given.
    """
    on_entry, stale = {function.blocks[0]: start}, {function.blocks[0]}
    while stale:
        for block in function.blocks:
            if block not in stale:
                continue
            stale.remove(block)
            state = step(block, on_entry[block])
            for successor in block.edges(bank):
                merged = merge(on_entry[successor], state) if successor in on_entry else state
                if merged != on_entry.get(successor):
                    on_entry[successor] = merged
                    stale.add(successor)


def insert_by_age(
    function: MFunction,
    start: Ages[Owner],
    extended: Callable[[list[MInst], Ages[Owner]], list[MInst]],
) -> None:
    """`extended` gives a block's new instructions, and brings the ages up to its end."""
    code: dict[MBlock, list[MInst]] = {}

    def step(block: MBlock, on_entry: Ages[Owner]) -> Ages[Owner]:
        ages = {owner: dict(own) for owner, own in on_entry.items()}
        code[block] = extended(block.instructions, ages)
        return ages

    settle(function, start, step, _youngest)
    for block, instructions in code.items():
        block.instructions = instructions


def _youngest(first: Ages[Owner], second: Ages[Owner]) -> Ages[Owner]:
    return {
        owner: own | {key: min(age, own.get(key, age)) for key, age in second[owner].items()}
        for owner, own in first.items()
    }
