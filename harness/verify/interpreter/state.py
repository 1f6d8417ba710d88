"""The state of one interpretation, and the table through which instructions find their meaning."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from harness.ir.types import VOID, Type
from harness.ir.values import Call, Constant, Inst, Local, Value
from harness.verify.environment import Environment
from harness.verify.interpreter.exclusions import Exclusions
from harness.verify.model import rights, scalars
from harness.verify.model.arrays import Bits, Mask, filled
from harness.verify.model.behaviour import Behaviour, Event, Seen, View
from harness.verify.model.choices import BETWEEN, PARTIAL, POISON, UNKNOWN, Choices
from harness.verify.model.chooser import Chooser
from harness.verify.model.memory import Memory
from harness.verify.model.objects import Objects, Reach
from harness.verify.model.world import World
from harness.verify.refinement import Comparison

Scalars = list[Choices]
Meaning = Callable[["State", Inst], Scalars]

MEANINGS: dict[str, Meaning] = {}  # by op, or by an intrinsic's name without its types

_TYPE_SUFFIX = re.compile(r"\.(v\d+)?(b?f\d+|ppcf128|i\d+|p\d+|sl_\w+)$")


def means(*names: str) -> Callable[[Meaning], Meaning]:
    def register(meaning: Meaning) -> Meaning:
        MEANINGS.update(dict.fromkeys(names, meaning))
        return meaning

    return register


def elementwise(*names: str) -> Callable[[Callable[..., Choices]], Callable[..., Choices]]:
    """Register a function of the state, the instruction, and one element of each operand."""

    def register(compute: Callable[..., Choices]) -> Callable[..., Choices]:
        def meaning(state: State, inst: Inst) -> Scalars:
            length = inst.type.lanes
            operands = [state[each] * (length // each.type.lanes) for each in inst.operands]
            return [compute(state, inst, *elements) for elements in zip(*operands)]

        means(*names)(meaning)
        return compute

    return register


def operation(inst: Inst) -> str:
    return _without_types(inst.callee) if inst.call else inst.op


@lru_cache(maxsize=4096)
def _without_types(callee: str) -> str:
    # The end of `interp.p1` is no pointer type, nor that of `mul.i24` an integer's.
    while callee not in MEANINGS and _TYPE_SUFFIX.search(callee):
        callee = callee.rpartition(".")[0]
    return callee


class State:
    """With a `comparison`, this is the output's run, which is judged as it goes."""

    def __init__(
        self,
        environment: Environment,
        world: World,
        chooser: Chooser,
        comparison: Comparison | None = None,
    ) -> None:
        self.world = world
        self.inputs = world.inputs
        self.count = world.count
        self.layout = environment.module.layout
        self.chooser = chooser
        self.comparison = comparison
        self.evaluate: Callable[[Constant], Scalars]
        self.hints: Callable[[Inst, int], list[Bits]] = lambda inst, element: []
        self.sites: dict[Inst, tuple[Hashable, int]] = {}  # the slot and alignment to allocate at

        # Of the function that is running:
        self.environment = environment
        self.fast_math = environment.fast_math
        self.values: dict[Value, Scalars] = {}
        self.inst = Inst("entry", VOID)
        self.depth = 0

        nobody = self.nobody = np.zeros(self.count, bool)
        self.active: Mask = comparison.judged if comparison else ~nobody  # who runs the instruction
        self.unwinding = nobody  # out of the last call
        self.steps = 0
        self.visits = Counter[Hashable]()
        # That it touches no memory is no promise that its callees do not synchronize.
        self.rights = rights.of_function({**environment.signature.attributes, "convergent": ""})
        self.memory = Memory(world.unknown, self.layout.is_big_endian)
        self.objects = Objects(world.places, comparison.source.objects if comparison else None)
        self.exclusions = Exclusions(environment.module)
        self.pointers_in_memory: list[tuple[Bits, int, Mask]] = []  # address, size and inputs
        self.invariants: list[tuple[str, Bits, int, Mask]] = []  # loads of what never changes
        self.groups: dict[tuple[Value, Type], tuple[Bits, Scalars, Mask]] = {}  # their first access
        self.slots_used: dict[Hashable, Bits] = {}
        self.constants_defined: set[str] = set()
        self.epoch = filled(self.count, 0)  # how often buffers and images may have changed
        self.stores = self.epoch  # of texels
        end = View(self.memory, Reach(world.places, nobody), [])
        self.behaviour = Behaviour(
            nobody, nobody, nobody, nobody, nobody, self.objects, end, nobody
        )
        # The terms of those sums and products that `contract` or `reassoc` may take apart.
        self.terms: WeakKeyDictionary[Choices, tuple[Term, ...]] = WeakKeyDictionary()

    def __getitem__(self, value: Value) -> Scalars:
        if value in self.values:
            return self.values[value]
        if isinstance(value, Constant):
            return self.values.setdefault(value, self.evaluate(value))
        return list(map(self.poison, scalars.scalar_types(value.type)))  # nobody has reached it

    def constant(self, bits: int, width: int = 64) -> Choices:
        return Choices.exactly(filled(self.count, bits, width))

    def poison(self, scalar: Type) -> Choices:
        return Choices.poison(self.count, scalars.width(scalar))

    def compute(
        self,
        name: str,
        type_: Type,
        *operands: tuple[Type, Choices],
        flags: frozenset[str] = frozenset(),
    ) -> Choices:
        """What the instruction or intrinsic of that name makes of some scalars."""
        locals_ = [Local(each) for each, _ in operands]
        op, _, predicate = name.partition(" ")
        inst = Inst(op, type_, locals_, flags)
        inst.text, inst.predicate = self.inst.text, predicate
        inst.call = Call(op) if op.startswith("llvm.") else None
        self.values.update(zip(locals_, ([value] for _, value in operands)))
        (result,) = MEANINGS[op](self, inst)
        for local in locals_:
            del self.values[local]
        return result

    @contextmanager
    def only(self, inputs: Mask) -> Iterator[None]:
        others, self.active = self.active & ~inputs, self.active & inputs
        yield
        self.active = self.active | others

    def undefined_for(self, inputs: Mask, why: str, culprit: Value | None = None) -> None:
        if (inputs := inputs & self.active).any():
            self.behaviour.undefined = self.behaviour.undefined | inputs
            self.active = self.active & ~inputs
            if self.comparison:
                place = f"'{self.inst.text.splitlines()[0]}'" if self.inst.text else "on entry, it"
                what = f"the output has undefined behaviour: {place} {why}"
                self.comparison.complain(inputs, what, Seen("", VOID, self.constant(0), culprit))

    def abandon(self, inputs: Mask, why: str) -> None:
        if (inputs := inputs & self.active).any():
            self.behaviour.abandoned = self.behaviour.abandoned | inputs
            self.behaviour.obstacle = why
            self.active = self.active & ~inputs
            if self.comparison:
                self.comparison.give_up(inputs, f"cannot follow the output where {why}")

    def must_be_uniform(self, bits: Bits, what: str) -> None:
        """It goes in a scalar register, so the IR does not say whose value counts."""
        if waves := self.inputs.waves:
            is_other = self.active & (bits != bits[waves.first_of(self.active)])
            self.abandon(waves.any(is_other), f"{what} differs between lanes")

    def doubt(self, reason: str, inputs: Mask | bool = True) -> None:
        """The compiler may know more than we do, so a difference proves nothing."""
        doubts = self.comparison.doubts if self.comparison else self.behaviour.doubts
        if (inputs := self.active & inputs).any():
            doubts[reason] = inputs | doubts.get(reason, False)

    def depends_on(self, inputs: Mask) -> None:
        """Another choice might have taken them another way."""
        self.behaviour.is_open = self.behaviour.is_open | inputs & self.active

    def settle(self, operand: Value, element: int = 0) -> Choices:
        """An address or a condition, which must have one value."""
        value = self[operand][element]
        if value.is_single and not (value.marks.any() or value.loose.any()):
            return value
        self.undefined_for(value.has(POISON), "depends on poison", operand)
        self.undefined_for(value.is_undef, "depends on undef")
        self.abandon(value.has(UNKNOWN | BETWEEN), "it depends on an approximation")
        value = self.chooser.one_of(value, operand.type.scalar, self.active)
        self.depends_on(value.has(PARTIAL))
        return Choices.exactly(value.first).based_on(value.origin)

    def seen(self, name: str, value: Value) -> list[Seen]:
        names, types = scalars.names(name, value.type), scalars.scalar_types(value.type)
        return [Seen(*each, value) for each in zip(names, types, self[value])]

    def record(self, event: Event) -> None:
        """Something that must happen in its turn."""
        self.behaviour.trace.append(event)
        if self.comparison:
            self.comparison.match(event)
            self.active = self.active & self.comparison.judged


class Term:
    """One term of a sum: its value as the IR computes it and, if it may be fused, its factors."""

    def __init__(self, value: Choices, factors: tuple[Choices, Choices] | None = None) -> None:
        self.value = value
        self.factors = factors
