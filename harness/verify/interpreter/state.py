"""The state of one interpretation, and the table through which instructions find their meaning."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from operator import and_
from weakref import WeakKeyDictionary

import numpy as np

from harness.ir.symbols import Symbols
from harness.ir.types import VOID, PointerType, Type
from harness.ir.values import Call, Constant, Inst, Local, Value
from harness.verify.compare.refinement import Comparison, lost
from harness.verify.interpreter.exclusions import Exclusions
from harness.verify.interpreter.parameters import Parameter
from harness.verify.langref import rights
from harness.verify.langref.aliasing import Scopes, Tag
from harness.verify.langref.environment import Environment
from harness.verify.langref.meanings import Meanings
from harness.verify.langref.sites import Site
from harness.verify.model import scalars
from harness.verify.model.arrays import WORD, Bits, Mask, filled
from harness.verify.model.behaviour import Behaviour, Event, View
from harness.verify.model.choices import BETWEEN, PARTIAL, POISON, UNKNOWN, Choices, Seen, either
from harness.verify.model.chooser import Chooser
from harness.verify.model.footprints import Footprint
from harness.verify.model.memory import Memory
from harness.verify.model.objects import Objects, Reach
from harness.verify.model.places import Allocation, Kind
from harness.verify.model.timeline import Timeline
from harness.verify.model.world import World
from harness.verify.verdicts import NotChecked, Reason, Why

Scalars = list[Choices]
Meaning = Callable[["State", Inst], Scalars]
Elementwise = Callable[..., Choices]

_RECENT = 16  # stores of pointers, among which a loop is likely to repeat one


class Table(Meanings[Meaning]):
    @staticmethod
    def of(*tables: Table) -> Table:
        return Table(item for table in tables for item in table.items())

    def elementwise(self, *names: str) -> Callable[[Elementwise], Elementwise]:
        """Register a function of the state, the instruction, and one element of each operand."""

        def register(compute: Elementwise) -> Elementwise:
            def meaning(state: State, inst: Inst) -> Scalars:
                length = inst.type.lanes
                operands = [state[each] * (length // each.type.lanes) for each in inst.operands]
                return [compute(state, inst, *elements) for elements in zip(*operands)]

            self.means(*names)(meaning)
            return compute

        return register


class Platform:
    """What the LangRef leaves to a machine, for one run. This one adds nothing."""

    meanings: Table
    runs_callees = True  # those that the module defines; otherwise they are unknown, like the rest

    def meaning_of(self, state: State, site: Site) -> Meaning | None:
        """That of an intrinsic, or of a function for which the machine has an instruction."""
        is_intrinsic = site.callee.startswith("llvm.")
        return self.meanings.get(self.meanings.name_of(site.callee)) if is_intrinsic else None

    def is_library(self, name: str) -> bool:
        """Whether compilers for it know a function of this name, beyond those of C."""
        return False

    def in_memory(self, address: Bits, space: int) -> Bits:
        """One address for each byte, even if several address spaces have it."""
        return address

    def is_constant(self, space: int) -> bool:
        """Whether nothing ever writes to this address space."""
        return False

    def cast(self, inst: Inst, address: Bits, old: PointerType, new: PointerType) -> Bits:
        if old.bits != new.bits:
            raise NotChecked("cannot model '{}'", inst.text)
        return address

    def rough_inverse(
        self, state: State, inst: Inst, type_: Type, value: Choices
    ) -> Choices | None:
        """That by which `afn` may multiply in place of a division, if the machine has one."""
        return None

    def before_access(self, state: State, space: int, inputs: Mask, start: Bits | None) -> None:
        """Of memory that only an integer names. Without a `start`, it only has to exist."""

    def note_access(
        self, state: State, pointer: Choices, space: int, size: Bits | int, right: int
    ) -> None:
        """One that the active inputs may make."""

    def after_read(self, state: State, address: Bits, value: Choices) -> None:
        pass

    def before_call(self, state: State) -> None:
        """Of a function that we do not run, and that the output must call in its turn."""

    def after_unknown_write(self, state: State) -> None:
        pass

    def atomically(self, state: State, address: Bits, step: Callable[[], Scalars]) -> Scalars:
        return step()

    def after_update(self, state: State, type_: Type, old: Scalars, new: Scalars) -> None:
        """Of the inputs whose turn it is."""

    def must_be_uniform(self, state: State, bits: Bits, what: str) -> None:
        """Notes an operand of which the machine takes one value for inputs that run together."""


class Frame:
    """One call of a function."""

    def __init__(self, environment: Environment, caller: Frame | None = None) -> None:
        self.environment = environment
        self._callers = caller.stack if caller else []
        # That it touches no memory is no promise that its callees do not synchronize.
        self.rights = rights.of_function(
            {**environment.signature.attributes, "convergent": ""}
        ).general
        self.parameters: list[Parameter] = []  # those of which it has promised something
        self.is_restricted = False  # a callee's attributes rule out some use of memory
        self.first_allocation = 0  # the number of the first that it may have made
        self.scopes: dict[str, Exclusions[Scopes]] = {}  # by their domain
        self.fast_math = environment.fast_math
        self.values: dict[Value, Scalars] = {}
        self.inst = Inst("entry", VOID)  # the one that is running
        # The terms of those sums and products that `contract` or `reassoc` may take apart.
        self.terms: WeakKeyDictionary[Choices, tuple[Summand, ...]] = WeakKeyDictionary()
        # The operands of those divisions that `arcp` may turn round.
        self.quotients: WeakKeyDictionary[Choices, tuple[Choices, Choices]] = WeakKeyDictionary()
        if caller:
            self.terms, self.quotients = caller.terms, caller.quotients

    def merged(self, inputs: Mask, new: Choices, old: Choices) -> Choices:
        """Either value, which may still be taken apart if both may."""
        pick = partial(either, inputs)
        if (value := pick(new, old)) is new or value is old:
            return value
        if new in self.quotients and old in self.quotients:
            (a, b), (c, d) = self.quotients[new], self.quotients[old]
            self.quotients[value] = pick(a, c), pick(b, d)
        ours, theirs = self.terms.get(new, ()), self.terms.get(old, ())
        if ours and len(ours) == len(theirs):
            self.terms[value] = tuple(one.or_else(inputs, two) for one, two in zip(ours, theirs))
        return value

    def is_barred(self, allocation: Allocation) -> bool:
        """Whether the running instruction is a tail call, and this an alloca of its function."""
        is_tail = bool(self.inst.call and self.inst.call.tail in ("tail", "musttail"))
        is_own = allocation.kind is Kind.STACK and allocation.number >= self.first_allocation
        return is_tail and is_own

    @property
    def depth(self) -> int:
        return len(self._callers)

    @property
    def stack(self) -> list[Frame]:
        """The running functions, the outermost first."""
        return [*self._callers, self]


class Heap:
    """Memory, its objects, and what has been promised about them."""

    def __init__(self, environment: Environment, world: World, source: Objects | None) -> None:
        self.memory = Memory(world.unknown, environment.module.layout.is_big_endian)
        self.objects = Objects(world.places, source)
        self.tags = Exclusions[Tag | None](
            world.unknown.own_bases, lambda a, b: bool(a and b and not a.may_alias(b))
        )
        self.devices = Footprint(world.unknown.own_bases)  # where a volatile load found news
        self.pointers: list[tuple[Bits, int, Mask]] = []  # in memory: address, size and inputs
        self.groups: dict[tuple[Value, Type], tuple[Bits, Scalars, Mask]] = {}  # their first access
        self.sites: dict[Inst, tuple[Hashable, int]] = {}  # the slot and alignment to allocate at
        self.slots_used: dict[Hashable, Bits] = {}
        self.stack_used: dict[Hashable, Bits] = {}  # the same, where a callee gives it back
        self.initialized: set[str] = set()  # globals

    def note_pointer(self, address: Bits, size: int, inputs: Mask) -> None:
        for number, (at, length, others) in enumerate(self.pointers[-_RECENT:][::-1], 1):
            if length == size and (at == address).all():
                self.pointers[-number] = at, size, inputs | others
                return
        self.pointers.append((address, size, inputs))


class Observer:
    """What a run has shown. With a `comparison` it is the output's, which is judged as it goes."""

    def __init__(self, heap: Heap, comparison: Comparison | None) -> None:
        nobody = np.zeros(heap.memory.count, bool)
        end = View(heap.memory, Reach(heap.objects.places, nobody), [])
        self.behaviour = Behaviour(
            nobody,
            nobody,
            nobody,
            nobody,
            nobody,
            heap.objects,
            end,
            nobody,
            Timeline(heap.memory.unknown.own_bases),
        )
        self.comparison = comparison
        self.visits = Counter[Hashable]()  # of what gives a new answer each time
        self.volatile_loads = self.weak_exchanges = np.zeros(len(nobody), WORD)  # so far
        self.asm_runs = defaultdict[str, Bits](lambda: np.zeros(len(nobody), WORD))  # by text
        # Whether each of the output's tags follows from one of the source's.
        self.traced_tags: dict[tuple[Inst, Tag | None], bool] = {}


class State:
    """One run of a function, on all inputs at once."""

    def __init__(
        self,
        environment: Environment,
        world: World,
        platform: Platform,
        chooser: Chooser,
        comparison: Comparison | None = None,
    ) -> None:
        self.world, self.platform, self.chooser = world, platform, chooser
        self.count, self.layout = world.count, environment.module.layout
        self.frame = Frame(environment)
        self.heap = Heap(environment, world, comparison.source.objects if comparison else None)
        self.observer = Observer(self.heap, comparison)
        self.nobody = np.zeros(self.count, bool)
        self.active: Mask = comparison.judged if comparison else ~self.nobody  # who is running
        self.unwinding = self.nobody  # out of the last call
        self.evaluate: Callable[[Constant], Scalars]

    @property
    def module(self) -> Symbols:
        return self.frame.environment.module

    def __getitem__(self, value: Value) -> Scalars:
        if value in self.frame.values:
            return self.frame.values[value]
        if isinstance(value, Constant):
            return self.frame.values.setdefault(value, self.evaluate(value))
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
        inst.text, inst.predicate = self.frame.inst.text, predicate
        inst.call = Call(op) if op.startswith("llvm.") else None
        self.frame.values.update(zip(locals_, ([value] for _, value in operands)))
        (result,) = self.platform.meanings[op](self, inst)
        for local in locals_:
            del self.frame.values[local]
        return result

    @contextmanager
    def only(self, inputs: Mask) -> Iterator[None]:
        others, self.active = self.active & ~inputs, self.active & inputs
        yield
        self.active = self.active | others

    def undefined_for(self, inputs: Mask, why: str, culprit: Value | None = None) -> None:
        if (inputs := inputs & self.active).any():
            self.observer.behaviour.undefined = self.observer.behaviour.undefined | inputs
            self.active = self.active & ~inputs
            if self.observer.comparison:
                place = (
                    f"'{self.frame.inst.text.splitlines()[0]}'"
                    if self.frame.inst.text
                    else "on entry, it"
                )
                what = f"the output has undefined behaviour: {place} {why}"
                self.observer.comparison.complain(
                    inputs, what, Seen("", VOID, self.constant(0), culprit)
                )

    def abandon(self, inputs: Mask, why: str) -> None:
        if (inputs := inputs & self.active).any():
            self.observer.behaviour.abandoned = self.observer.behaviour.abandoned | inputs
            self.observer.behaviour.obstacle = why
            self.observer.behaviour.paths.left.update(
                frame.inst.block for frame in self.frame.stack if frame.inst.block
            )
            self.active = self.active & ~inputs
            if self.observer.comparison:
                self.observer.comparison.give_up(inputs, lost(why))

    def spin(self, inputs: Mask) -> None:
        """Abandons inputs that never end. They could not have come to any other block."""
        paths = self.observer.behaviour.paths
        left = set(paths.left)
        self.abandon(inputs, "it never ends")
        paths.left = left

    def run_out(self, inputs: Mask, why: str) -> None:
        """A larger budget might have done."""
        self.observer.behaviour.paths.is_over_budget |= bool((inputs & self.active).any())
        self.abandon(inputs, why)

    def give_up(self, inputs: Mask, why: Why) -> None:
        """On some inputs of the output."""
        if comparison := self.observer.comparison:
            comparison.give_up(inputs & self.active, why)
            self.active = self.active & comparison.judged

    def breaks(self, right: int, inputs: Mask, why: str) -> None:
        """A promise that compilers do not hold their input to, and so only counts if it is new."""
        broken, comparison = self.observer.behaviour.broken, self.observer.comparison
        broken[right] = inputs & self.active | broken.get(right, False)
        if comparison:
            self.undefined_for(inputs & ~comparison.source.broken.get(right, self.nobody), why)

    def needs(self, right: int, inputs: Mask) -> None:
        """Each running function must have that right, or one of those."""
        for frame in self.frame.stack:
            if right and not frame.rights & right:
                name = frame.environment.function.name
                self.breaks(right, inputs, f"may {rights.verb(right)}, which @{name} must not")

    @property
    def rights(self) -> int:
        """What all the running functions may do."""
        return reduce(and_, (frame.rights for frame in self.frame.stack))

    def doubt(self, text: str, inputs: Mask | bool = True, instruction: str = "") -> None:
        """The compiler may know more than we do, so a difference proves nothing."""
        doubts = (
            self.observer.comparison.doubts
            if self.observer.comparison
            else self.observer.behaviour.doubts
        )
        if (inputs := self.active & inputs).any():
            why = Why(Reason.UNEXPLAINED, text, instruction)
            doubts[why] = inputs | doubts.get(why, False)

    def depends_on(self, inputs: Mask) -> None:
        """Another choice might have taken them another way."""
        self.observer.behaviour.is_open = self.observer.behaviour.is_open | inputs & self.active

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
        self.observer.behaviour.trace.append(event)
        if self.observer.comparison:
            self.observer.comparison.match(event)
            self.active = self.active & self.observer.comparison.judged


class Summand:
    """One term of a sum: its value as the IR computes it and, if it may be fused, its factors."""

    def __init__(self, value: Choices, factors: tuple[Choices, Choices] | None = None) -> None:
        self.value = value
        self.factors = factors

    def or_else(self, inputs: Mask, other: Summand) -> Summand:
        """This one for those inputs."""
        merged = Summand(either(inputs, self.value, other.value))
        if self.factors and other.factors:
            (a, b), (c, d) = self.factors, other.factors
            merged.factors = either(inputs, a, c), either(inputs, b, d)
        return merged
