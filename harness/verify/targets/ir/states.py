"""The values that internal variables can have between two calls, where we can tell."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace
from functools import cached_property

from harness.ir.symbols import Symbols, mentioned, variable_at
from harness.ir.types import I1, FloatType, IntType, PointerType
from harness.ir.values import Const, Inst, Value, Verbatim
from harness.verify.model.world import Globals
from harness.verify.targets.ir.pairing import Pairing

_MOST_VALUES = 64
_Values = list[list[Value]]  # for each side that has the variable


class States:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing

    @cached_property
    def rearranged(self) -> set[str]:
        """The keys of the variables that change, and that the output has in another form."""
        pairing, (source, output) = self._pairing, self._pairing.sides
        lone = pairing.unpaired & pairing.own & pairing.changing - self.enumerated
        new = [name for name in output.variables if pairing.key(1, name) in lone]
        # LLVM names the parts of a variable after it.
        old = [n for n in source.variables if any(f"{each}.".startswith(f"{n}.") for each in new)]
        return lone & {*(pairing.key(1, n) for n in new), *(pairing.key(0, n) for n in old)}

    @cached_property
    def enumerated(self) -> set[str]:
        return {self._pairing.key(side, name) for name in self._values for side in (0, 1)}

    def plan(self, reached: Set[str], is_narrowed: bool) -> Globals:
        """If it `is_narrowed`, the variables that both sides have also keep to what we know."""
        pairing = self._pairing
        plan = pairing.plan(reached, pairing.own - pairing.changing if is_narrowed else set())
        keys, shared = dict(plan.keys), set[str]()
        enumerations: dict[tuple[int, str], list[Value]] = {}
        for name, values in self._values.items():
            key = pairing.key(0, name)
            if key in reached and (is_narrowed or key in pairing.unpaired):
                enumerations |= {(side, name): own for side, own in enumerate(values)}
                if len(values) == 2:
                    shared |= {key, pairing.key(1, name)}
                    keys |= {(0, name): key, (1, name): key}
        dropped = (plan.unseen & pairing.changing) - shared - self.rearranged
        return replace(
            plan,
            keys=keys,
            unseen=plan.unseen - shared,
            initial=plan.initial - shared - dropped,
            shifting=dropped,
            enumerations=enumerations,
        )

    @cached_property
    def _values(self) -> dict[str, _Values]:
        pairing = self._pairing
        keys, (before, after) = pairing.own & pairing.changing, pairing.constructors
        if before != after:  # then the compiler has run one, and its start is not the source's
            keys -= pairing.keys_from([*before, *after])
        names = (name for name in pairing.sides[0].variables if pairing.key(0, name) in keys)
        return {name: values for name in names if (values := self._values_of(name))}

    def _values_of(self, name: str) -> _Values:
        source, output = self._pairing.sides
        before, after = source.variables[name], output.variable(name)
        if (stored := _stored(source, name)) is None or not _is_plain(before.initializer):
            return []
        assert before.initializer
        values = list(dict.fromkeys([before.initializer, *filter(_is_plain, stored)]))
        are_all = all(map(_is_plain, stored)) and len(values) <= _MOST_VALUES
        if not after:
            is_renamed = any(each.startswith(f"{name}.") for each in output.variables)
            return [values] if are_all and not is_renamed else []
        if after.kind != "global" or _stored(output, name) is None:
            return []
        if after.type is before.type:
            is_same = after.initializer == before.initializer
            return [values, values] if are_all and is_same else []
        # Each store of every function is checked, so we may guess the value that is true.
        if len(values) == 1 and isinstance(before.type, IntType):
            values.append(Const(before.type, 1))
        is_flag = after.initializer == Const(I1, 0) and len(set(values)) == 2
        return [values, [Const(I1, 0), Const(I1, 1)]] if is_flag else []


def _is_plain(value: Value | None) -> bool:
    is_number = isinstance(value, Const) and value.type.bits <= 64
    is_address = isinstance(value, Verbatim) and value.text[0] == "@"
    return is_number or is_address


def _stored(module: Symbols, name: str) -> list[Value] | None:
    """What is stored in a scalar; None unless it is only ever loaded and stored, whole."""
    type_, found = module.variables[name].type, []
    if not isinstance(type_, IntType | FloatType | PointerType):
        return None
    for inst in (inst for function in module.functions.values() for inst in function):
        named = [n for n, operand in enumerate(inst.operands) if variable_at(operand) == name]
        if variable_at(inst) == name or not (named or name in mentioned(inst.text)):
            continue
        match inst, named:
            case Inst("load" | "atomicload"), [0] if inst.type is type_:
                pass
            case Inst("store" | "atomicstore", [value, _]), [1] if value.type is type_:
                found.append(value)
            case _:
                return None
        if "volatile" in inst.flags:
            return None
    return found
