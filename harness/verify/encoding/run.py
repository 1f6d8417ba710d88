"""The state of one side while it is encoded, and the table of what instructions mean."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Set
from contextlib import contextmanager
from typing import NamedTuple

from harness.ir.symbols import Symbols
from harness.ir.types import VOID, Type
from harness.ir.values import Block, Constant, Inst, Local, Value
from harness.verify.encoding.givens import Givens, Object
from harness.verify.encoding.memory import Memory
from harness.verify.encoding.values import (
    SMALL,
    Choice,
    Freedom,
    Scalar,
    Scalars,
    Uses,
    choices_in,
    passing,
)
from harness.verify.langref.environment import Environment
from harness.verify.langref.meanings import Meanings
from harness.verify.model.paths import Outcome
from harness.verify.smt.terms import FALSE, TRUE, Term, any_of, either, equal, number

Meaning = Callable[["Run", Inst], Scalars]
Typed = list[tuple[Type, Scalar]]
Elementwise = Callable[..., Scalar]


class Table(Meanings[Meaning]):
    def elementwise(self, *names: str) -> Callable[[Elementwise], Elementwise]:
        """Registers a function of the run, the instruction, and one element of each operand.

        Its result is poison if an operand is.
        """

        def register(compute: Elementwise) -> Elementwise:
            def meaning(run: Run, inst: Inst) -> Scalars:
                length, operands = inst.type.lanes, run.apart(*(run[e] for e in inst.operands))
                return [
                    compute(run, inst, *elements).poisoned(any_of(each.poison for each in elements))
                    for elements in zip(*(own * (length // len(own)) for own in operands))
                ]

            self.means(*names)(meaning)
            return compute

        return register


class Machine:
    """What the LangRef leaves to a machine. This one adds nothing."""

    meanings: Table

    def __init__(self, source: Environment) -> None:
        self.source = source

    def meaning_of(self, inst: Inst) -> Meaning | None:
        """That of a call which the table does not have."""
        return None

    def have_same_addresses(self, spaces: Set[int]) -> bool:
        return len(spaces) <= 1


class Event(NamedTuple):
    """A call, or another operation that must happen in its turn."""

    reach: Term
    number: Term  # how many came before it
    kind: Hashable  # two can only match if this is the same
    promises: Set[object]  # of which the output may make fewer
    values: Typed
    time: int | None  # of the memory that it sees


class Access(NamedTuple):
    reach: Term
    owner: Object
    address: Term
    size: Term
    writes: bool
    tag: str  # its `!tbaa`
    events: Term  # how many came before it


class Reading(NamedTuple):
    """An input, where the interpreter would draw it."""

    place: Hashable  # an argument's number, or an instruction
    reach: Term
    values: Typed


class Run:
    def __init__(self, givens: Givens, is_output: bool, machine: Machine, turns: int) -> None:
        """It follows each loop for so many turns."""
        self.givens, self.is_output, self.machine, self.turns = givens, is_output, machine, turns
        self.environment = self.entry = givens.sides[is_output]  # the first follows calls
        self.layout = self.entry.module.layout
        self.is_lenient = False  # what we cannot encode may do anything, as suits a search
        self.callees: list[str] = []  # that are running
        self.evaluate: Callable[[Value], Scalars]

        # Of the path that is being encoded:
        self.inst = Inst("entry", VOID)
        self.values: dict[Value, Scalars] = {}
        self.reach = TRUE
        self.events = number(0, SMALL)  # how many have happened
        self.uses = Uses(is_output)

        self.memory = Memory(givens, is_output, self.layout.is_big_endian)
        self.objects: dict[Term, Object] = {}  # by origin
        self.contents: dict[int, Scalars] = {}  # of constants, by the identity of the initializer
        self.undefined: list[Term] = []
        self.beyond = FALSE  # a loop goes on for more turns than we follow
        self.all_events = self.events  # when it ends
        self.trace: list[Event] = []
        self.accesses: list[Access] = []
        self.results: Scalars = []
        self.readings: list[Reading] = []
        self.outcomes = defaultdict[Outcome | Block, list[Term]](list)
        self.has_callees = False  # other than the intrinsics that only compute
        self.inspected: list[tuple[Term, Term]] = []  # the origins whose addresses it looks at
        self.read_as_numbers: list[tuple[Term, Term]] = []  # and those whose bytes it does
        self.escaping_allocas: list[Term] = []  # their origins
        self._lasting = Uses(is_output)

    @property
    def module(self) -> Symbols:
        return self.entry.module

    def __getitem__(self, value: Value) -> Scalars:
        return self.evaluate(value) if isinstance(value, Constant) else self.values[value]

    def new_uses(self) -> Uses:
        self.uses = Uses(self.is_output)
        return self.uses

    def apart(self, *operands: Scalars) -> list[Scalars]:
        """Begins an operation."""
        return list(map(self.new_uses().take_together, operands))

    def as_separate(self, values: Scalars) -> Scalars:
        """For an operation that takes each element as a use, which gives the source too much."""
        is_tied = sum(len(passing(each.choices)) for each in values) > len(
            passing(choices_in(values))
        )
        return self.fixed(values) if is_tied and not self.is_output else values

    def stand_in(self, type_: Type, values: Scalars) -> Local:
        self.values[local := Local(type_)] = values
        return local

    @property
    def is_here(self) -> Term:
        return self.reach & self.givens.is_running(self.events)

    @property
    def is_last_event(self) -> Term:
        """Whether the next one does not return."""
        return equal(self.events, self.givens.last_event)

    @contextmanager
    def only(self, condition: Term) -> Iterator[None]:
        outer, self.reach = self.reach, self.reach & condition
        yield
        self.reach = outer

    def undefined_if(self, condition: Term) -> None:
        if (found := self.is_here & condition) is not FALSE:
            self.undefined.append(found)

    def suspect(self, condition: Term, what: str) -> None:
        """We cannot tell whether that is undefined. It is for the output, to be safe."""
        if condition is not FALSE:
            self.givens.leave_out(what)
            self.undefined_if(condition if self.is_output else FALSE)

    def end_path(self) -> None:
        self.all_events = either(self.reach, self.events, self.all_events)

    def choose_once(self, width: int = 1, freedom: Freedom = Freedom.ROUNDING) -> Term:
        self.givens.has_choices = True
        return self._lasting.next_of(Choice(self.is_output, freedom, 0, width, is_lasting=True))

    def fixed(self, values: Scalars) -> Scalars:
        """With their choices made once and for all."""
        lasting = {
            each: self._lasting.next_of(each.detail.series._replace(is_lasting=True))
            for each in passing(choices_in(values))
        }
        return [each.choosing(lasting) for each in values]

    def settle(self, value: Scalar) -> Scalar:
        """It must be neither poison nor undef, as an address or a condition must."""
        one = value.without_undef
        self.undefined_if(value.poison | ~equal(value.bits, one.bits))
        return Scalar(one.bits, FALSE, one.origin)

    def note_outcome(self, element: int, way: int, condition: Term) -> None:
        self.outcomes[Outcome(self.inst, element, way)].append(self.is_here & condition)

    def record(
        self,
        kind: Hashable,
        values: Typed,
        promises: Set[object] = frozenset(),
        sees_memory: bool = False,
    ) -> None:
        time = len(self.memory.log) if sees_memory else None
        self.trace.append(Event(self.reach, self.events, kind, promises, values, time))
        self.events += 1
