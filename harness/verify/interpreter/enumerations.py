"""Internal variables that only ever hold one of a few constants.

Memory holds the number of the constant. So whatever is there stands for a value that the variable
can have, and two sides may spell that value in different ways, as when it has become an `i1`.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from harness.ir.symbols import variable_at
from harness.ir.types import Type, integer
from harness.ir.values import Local, Value
from harness.verify.interpreter.state import State
from harness.verify.model.arrays import Bits, filled
from harness.verify.model.choices import Choices, Seen, either
from harness.verify.verdicts import NotChecked, Reason


def at(state: State, pointer: Value) -> Sequence[Value]:
    """The constants of the variable that it names, if that is such a one."""
    if not (known := state.world.plan.enumerations):
        return ()
    return known.get((state.world.modules.index(state.module), variable_at(pointer)), ())


def load(state: State, constants: Sequence[Value], address: Bits, type_: Type) -> Choices:
    def chosen(numbers: Bits) -> Choices:
        found = state[constants[0]][0]
        for number, constant in enumerate(constants[1:], 1):
            found = either(numbers % len(constants) == number, state[constant][0], found)
        return found

    def fresh() -> Choices:
        numbers = state.world.inputs.noise("state", len(state.world.drawn)) % len(constants)
        state.world.drawn.append(
            Seen(f"%{state.frame.inst.name or 'load'}", type_, chosen(numbers))
        )
        return Choices.exactly(numbers)

    return chosen(state.heap.memory.read(address, 1, state.active, fresh).first)


def number_of(state: State, constants: Sequence[Value], stored: Value) -> Local:
    (value,), numbers = state[stored], filled(state.count, len(constants))
    for number, constant in enumerate(constants):
        is_it = value.is_settled & (value.first == state[constant][0].first)
        numbers = np.where(is_it, np.uint64(number), numbers)
    if (state.active & (numbers == len(constants))).any():
        cause = "'{}' stores what we do not expect of that variable"
        raise NotChecked(cause, state.frame.inst.text, Reason.UNEXPLAINED)
    state.frame.values[byte := Local(integer(8))] = [Choices.exactly(numbers)]
    return byte
