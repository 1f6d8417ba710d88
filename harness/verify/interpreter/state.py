"""The state of one interpretation, and the table through which instructions find their meaning."""

from __future__ import annotations

import re
from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from harness.ir.types import Type
from harness.ir.values import Aggregate, Const, Inst, Local, Undef, Value, Verbatim
from harness.verify.environment import Environment
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, Mask, filled
from harness.verify.model.behaviour import Behaviour, Event, Seen
from harness.verify.model.choices import POISON, Choices
from harness.verify.model.inputs import Inputs
from harness.verify.model.memory import InitialMemory, Memory

Scalars = list[Choices]
Meaning = Callable[["State", Inst], Scalars]

MEANINGS: dict[str, Meaning] = {}  # by op, or by an intrinsic's name without its types

_TYPE_SUFFIXES = re.compile(r"(\.(v\d+)?(b?f\d+|i\d+|p\d+|sl_\w+))+$")


def means(*names: str) -> Callable[[Meaning], Meaning]:
    def register(meaning: Meaning) -> Meaning:
        MEANINGS.update(dict.fromkeys(names, meaning))
        return meaning

    return register


def lanewise(*names: str) -> Callable[[Callable[..., Choices]], Callable[..., Choices]]:
    """Register a function of the state, the instruction, and one lane of each operand."""

    def register(compute: Callable[..., Choices]) -> Callable[..., Choices]:
        def meaning(state: State, inst: Inst) -> Scalars:
            lanes = inst.type.lanes
            operands = [state[each] * (lanes // each.type.lanes) for each in inst.operands]
            return [compute(state, inst, *lane) for lane in zip(*operands)]

        means(*names)(meaning)
        return compute

    return register


def operation(inst: Inst) -> str:
    if inst.callee in MEANINGS:  # the end of `interp.p1` is no pointer type
        return inst.callee
    return _TYPE_SUFFIXES.sub("", inst.callee) if inst.call else inst.op


class State:
    def __init__(self, environment: Environment, inputs: Inputs, initial: InitialMemory) -> None:
        self.environment = environment
        self.fast_math = environment.fast_math
        self.inputs = inputs
        self.count = inputs.count
        self.memory = Memory(initial)
        self.active: Mask = np.ones(self.count, bool)  # the inputs that run this instruction
        self.behaviour = Behaviour(undefined=~self.active, abandoned=~self.active)
        self.epoch = filled(self.count, 0)  # how often buffers and images may have changed
        self.values: dict[Value, Scalars] = {
            argument: list(map(Choices.exactly, bits))
            for argument, bits in zip(environment.function.arguments, inputs.arguments.values())
        }
        # The terms of those sums and products that `contract` or `reassoc` may take apart.
        self.terms: WeakKeyDictionary[Choices, tuple[Term, ...]] = WeakKeyDictionary()

    def __getitem__(self, value: Value) -> Scalars:
        if value not in self.values:
            self.values[value] = self._constant(value)
        return self.values[value]

    def constant(self, bits: int) -> Choices:
        return Choices.exactly(filled(self.count, bits))

    def poison(self, scalar: Type) -> Choices:
        return Choices.anything(self.count, scalars.width(scalar), POISON)

    def undefined_for(self, inputs: Mask) -> None:
        self.behaviour.undefined |= inputs & self.active
        self.active = self.active & ~inputs

    def abandon(self, inputs: Mask) -> None:
        self.behaviour.abandoned |= inputs & self.active
        self.active = self.active & ~inputs

    def settle(self, value: Choices) -> Bits:
        """An address or a condition. We give up on the inputs for which it has several values."""
        self.undefined_for(value.has(POISON))
        self.abandon(~value.is_settled)
        return value.first

    def seen(self, name: str, value: Value) -> list[Seen]:
        names, types = scalars.names(name, value.type), scalars.scalar_types(value.type)
        return list(map(Seen, names, types, self[value]))

    def record(self, kind: str, inst: Inst, values: list[Seen]) -> None:
        self.behaviour.trace.append(Event(kind, inst.text, self.active, values))

    def _constant(self, value: Value) -> Scalars:
        types = scalars.scalar_types(value.type)
        widths = list(map(scalars.width, types))
        match value:
            case Const(bits):
                return [self.constant(bits)]
            case Undef(poison=is_poison):
                return [Choices.anything(self.count, n, POISON * is_poison) for n in widths]
            case Aggregate(elements):
                return [scalar for element in elements for scalar in self[element]]
            case Verbatim(text="zeroinitializer"):
                return [self.constant(0)] * len(types)
            case Verbatim(text=text) if text.startswith("0xR"):  # a bfloat
                return [self.constant(int(text[3:], 16))]
            case Verbatim(text=text):
                # A global or an expression: it has some value, which the compiler may know.
                self.behaviour.abstract = text
                self.behaviour.doubt = f"cannot model the constant {text}"
                return [Choices.exactly(self.inputs.unknown(text, scalar)) for scalar in types]
        assert isinstance(value, Local)  # of a block that no input has reached
        return list(map(self.poison, types))


class Term:
    """One term of a sum: its value as the IR computes it and, if it may be fused, its factors."""

    def __init__(self, value: Choices, factors: tuple[Choices, Choices] | None = None) -> None:
        self.value = value
        self.factors = factors
