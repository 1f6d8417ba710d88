"""Everything that a function can read: its arguments, memory, and what its callees answer.

Each value is made when it is first asked for, and every run then gets the same one.
"""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from harness.ir import types
from harness.ir.symbols import mentioned
from harness.ir.tokens import Attributes
from harness.ir.types import PointerType, Type
from harness.ir.values import Function, Value, Verbatim
from harness.verify.langref.environment import Environment
from harness.verify.model import scalars
from harness.verify.model.arrays import filled
from harness.verify.model.choices import POISON, UNDEF, Choices, Seen, either
from harness.verify.model.inputs import Inputs
from harness.verify.model.memory import Unknown
from harness.verify.model.places import Allocation, Kind, Places
from harness.verify.model.witness import Given, WitnessKey
from harness.verify.verdicts import NotChecked


@dataclass(frozen=True)
class Globals:
    """Which globals of the two sides are one object. By default, those of the same name are."""

    keys: Mapping[tuple[int, str], str] = field(default_factory=dict)  # by side and name
    # Each of these has keys:
    hidden: Set[str] = frozenset()  # only the module's own functions have their addresses
    unseen: Set[str] = frozenset()  # nothing else reads or writes them, so each side has its own
    inert: Set[str] = frozenset()  # they are only read, or only written
    initial: Set[str] = frozenset()  # they start with their initializers, not with any value
    shifting: Set[str] = frozenset()  # unseen, but others may enter the module and write them
    # By side and name, the constants that a variable may hold. Those at one place correspond.
    enumerations: Mapping[tuple[int, str], Sequence[Value]] = field(default_factory=dict)

    def key(self, side: int, name: str) -> str:
        return self.keys.get((side, name), name)

    def names(self, side: int, key: str) -> list[str]:
        """Those under which that side may have it."""
        named = [name for (own, name), each in self.keys.items() if (own, each) == (side, key)]
        return named if (side, key) in self.keys else [key, *named]


class World:
    def __init__(
        self,
        inputs: Inputs,
        places: Places,
        sides: Sequence[Environment],
        plan: Globals | None = None,
    ) -> None:
        """The source comes first among the sides."""
        self.inputs = inputs
        self.count = inputs.count
        self.places = places
        places.has_valid_null = "null_pointer_is_valid" in sides[0].function.attributes
        self.unknown = Unknown(inputs, self.places)
        self.drawn: list[Seen] = []  # for reports
        self.plan = plan or Globals()
        self.globals: dict[str, Allocation] = {}  # by their keys
        self.modules = [side.module for side in sides]
        self._answers: dict[Hashable, list[Choices]] = {}
        # What neither side has, the interpreter need not keep track of.
        self.has_tags = self.has_orderings = False

    def place_globals(
        self, functions: Iterable[Function], side: int = 0, elsewhere: Container[str] = ()
    ) -> None:
        """Those that the arguments may point to."""
        instructions = [inst for function in functions for inst in function]
        operands = (each for inst in instructions for each in inst.operands)
        text = " ".join(each.text for each in operands if isinstance(each, Verbatim))
        nodes = (inst.attachments.get("callees", "") for inst in instructions if inst.metadata)
        text += "".join(f" {word}" for node in nodes for word in self.modules[side].node(node))
        for name in dict.fromkeys(mentioned(text)):
            variable = self.modules[side].variable(name)
            if (not variable or variable.kind == "global") and name not in elsewhere:
                self.place(name, side)

    def draw(
        self, name: str, scalar: Type, allowed: Attributes, key: WitnessKey, is_used: bool = True
    ) -> Choices:
        """A new input. A `noalias` among its attributes must be that of a result."""
        given = self.inputs.witness.get(key)
        value = given and self._as_given(name, scalar, allowed, given)
        if value and given and given.varies and not isinstance(scalar, PointerType):
            varies = self.inputs.uniform(self.inputs.some(3))
            value = either(varies, self._at_random(name, scalar, allowed, is_used), value)
        value = value or self._at_random(name, scalar, allowed, is_used)
        if is_used:
            self.drawn.append(Seen(name, scalar, value))
        return value

    def _as_given(
        self, name: str, scalar: Type, allowed: Attributes, given: Given
    ) -> Choices | None:
        bits, undef = (filled(self.count, each, scalar.bits) for each in given[:2])
        value = Choices.exactly(bits).with_bits(bits, undef)
        value = value.marked(UNDEF * bool(given.undef) | POISON * given.is_poison)
        if not (isinstance(scalar, PointerType) and 16 <= scalar.bits <= 64):
            return value
        if "noalias" in allowed or self.inputs.is_for_code:
            return None
        pointer = self.places.given(name, scalar, given.bits, given.low, given.high)
        return pointer and value.based_on(pointer.origin)

    def _at_random(self, name: str, scalar: Type, allowed: Attributes, is_used: bool) -> Choices:
        if isinstance(scalar, PointerType) and 16 <= scalar.bits <= 64:
            kind = Kind.FRESH if "noalias" in allowed else Kind.OUTSIDE
            value = self.places.pointer(name, scalar, allowed, kind, "inreg" in allowed)
        else:
            bits = self.inputs.number(scalar, allowed, is_used)
            value = Choices.exactly(self.inputs.uniform(bits) if "inreg" in allowed else bits)
        return self.inputs.tainted(value, scalar, allowed)

    def answer(
        self,
        key: tuple[Hashable, int],
        name: str,
        type_: Type,
        allowed: Attributes,
        is_used: bool = True,
    ) -> list[Choices]:
        """The key is who asks, and how often it has before."""
        if key not in self._answers:
            named = enumerate(zip(scalars.names(name, type_), scalars.scalar_types(type_)))
            self._answers[key] = [
                self.draw(*pair, allowed, (*key, n), is_used) for n, pair in named
            ]
        return self._answers[key]

    def argument(self, function: Function, number: int) -> list[Choices]:
        """The source must ask first."""
        if ("argument", number) not in self._answers:
            argument = function.arguments[number]
            signature = self.modules[0].signature(function.name)
            assert signature
            allowed = {k: v for k, v in signature.parameters[number][1].items() if k != "noalias"}
            named = scalars.names(f"%{argument.name or number}", argument.type)
            self._answers["argument", number] = [
                self._new_argument(name, scalar, allowed, (number, 0, n), bool(argument.users))
                for n, (name, scalar) in enumerate(zip(named, scalars.scalar_types(argument.type)))
            ]
        return self._answers["argument", number]

    def fix_argument(self, number: int, values: list[Choices]) -> None:
        self._answers["argument", number] = values

    def _new_argument(
        self, name: str, scalar: Type, allowed: Attributes, key: WitnessKey, is_used: bool
    ) -> Choices:
        return self.draw(name, scalar, allowed, key, is_used)

    def place(self, name: str, side: int = 0) -> Allocation:
        """A global. Either module may have aligned it further."""
        if (key := self.plan.key(side, name)) not in self.globals:
            self.globals[key] = allocation = self._variable(name, key) or self._function(name)
            if allocation.kind is not Kind.CONSTANT and key not in self.plan.hidden:
                self.places.aliased.append(allocation)
        return self.globals[key]

    def _function(self, name: str) -> Allocation:
        signature = next(filter(None, (module.signature(name) for module in self.modules)))
        if "extern_weak" in signature.keywords:
            raise NotChecked(f"cannot model @{name}, which may be null")
        pointer = types.pointer(0, self.modules[0].layout.pointer_bits(0))
        return self.places.variable(f"@{name}", Kind.NONE, pointer, 0, 4)

    def _variable(self, name: str, key: str) -> Allocation | None:
        found = [
            variable
            for side, module in enumerate(self.modules)
            for variable in map(module.variable, self.plan.names(side, key))
            if variable
        ]
        if not found:
            return None
        first, layout = found[0], self.modules[0].layout
        if odd := first.keywords.keys() & {"extern_weak", "absolute_symbol", "ifunc", "alias"}:
            raise NotChecked(f"cannot model the {min(odd)} @{name}")
        size: int | None = layout.allocation_size(first.type)
        if not size and not first.initializer:  # as C declares an array of unknown length
            size = None
        # Without a stated alignment, a definition gets at least the one that is preferred.
        unstated = max(layout.alignment(first.type), 16 if first.is_placed_here else 1)
        align = max(each.align or unstated for each in found)
        space = int(first.keywords.get("addrspace", 0))
        kind = Kind.CONSTANT if first.kind == "constant" else Kind.GLOBAL
        pointer = types.pointer(space, layout.pointer_bits(space))
        return self.places.variable(f"@{name}", kind, pointer, size, align)
