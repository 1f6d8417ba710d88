"""Which global of the output is which of the source's, and what each starts with."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Set
from functools import cached_property
from typing import NamedTuple

from harness.ir.symbols import Symbols, Variable, mentioned
from harness.ir.tokens import NAME
from harness.verify.langref.modules import reachable
from harness.verify.model.world import Globals
from harness.verify.targets.ir import uses
from harness.verify.targets.ir.uses import Use

CONSTRUCTORS = "llvm.global_ctors"
_ENTRY = re.compile(rf"\{{ i32 (-?\d+), ptr[^@,]* @({NAME}), ([^}}]*)")


class Pairing:
    """Each global has a key, which it shares with the one that it is or becomes."""

    def __init__(self, source: Symbols, output: Symbols) -> None:
        self.sides = source, output
        self._uses = [uses.of_locals(side) for side in self.sides]
        self.keys = self._by_content()
        for side, own in enumerate(self._uses):
            for name in own:
                if (side, name) not in self.keys and self._has_changed(name):
                    self.keys[side, name] = f"{name} of side {side}"
        self._use_of: list[dict[str, Use]] = [{}, {}]
        for side, own in enumerate(self._uses):
            for name, use in own.items():
                key = self.key(side, name)
                self._use_of[side][key] = use | self._use_of[side].get(key, Use.NONE)

    def key(self, side: int, name: str) -> str:
        return self.keys.get((side, name), name)

    def keys_from(self, names: Iterable[str]) -> set[str]:
        """Those of all that these globals lead to, on either side."""
        return {
            self.key(side, name)
            for side, module in enumerate(self.sides)
            for name in reachable(module, names)
        }

    @cached_property
    def hidden(self) -> set[str]:
        """If the source lets an address escape and the output does not, a run will show it."""
        before, after = self._use_of
        exported = {name for m in self.sides for name in m.names if not m.is_local(name)}
        local = (before.keys() | after.keys()) - exported
        return {key for key in local if Use.ESCAPES not in after.get(key, Use.NONE)}

    @cached_property
    def own(self) -> set[str]:
        """The variables that nothing but the module's own instructions read and write."""
        variables = self._keys_of_kind("global")
        return {key for key in self.hidden & variables if Use.LENT not in self._use(key)}

    @cached_property
    def unpaired(self) -> set[str]:
        """The local globals that only one side has."""
        before, after = (
            {self.key(side, name) for name in module.names}
            for side, module in enumerate(self.sides)
        )
        return (before ^ after) & {key for own in self._use_of for key in own}

    @cached_property
    def changing(self) -> set[str]:
        """The local variables through which one call may affect the next."""
        variables = self._keys_of_kind("global") & {key for own in self._use_of for key in own}
        read = (key for key in variables if Use.READ in self._use(key))
        return {key for key in read if self._use(key) & (Use.SET | Use.WRITTEN)}

    @cached_property
    def constructors(self) -> list[list[str]]:
        """Each side's, in the order in which they run."""
        return [[each.function for each in constructors(side)] for side in self.sides]

    def plan(self, reached: Set[str], apart: Set[str], initial: Set[str] = frozenset()) -> Globals:
        """The variables that are `apart` or unpaired start anew, and are not compared."""
        hidden = self.hidden & reached
        unseen = (apart | self.unpaired) & self.own & reached
        fresh = self.unpaired & self._keys_of_kind("global") & reached
        inert = (self.own & reached) - self.changing
        return Globals(self.keys, hidden, unseen, inert, unseen | fresh | initial)

    def _use(self, key: str) -> Use:
        return self._use_of[0].get(key, Use.NONE) | self._use_of[1].get(key, Use.NONE)

    def _keys_of_kind(self, kind: str) -> set[str]:
        return {
            self.key(side, name)
            for side, module in enumerate(self.sides)
            for name in self._uses[side]
            if (variable := module.variable(name)) and variable.kind == kind
        }

    def _by_content(self) -> dict[tuple[int, str], str]:
        """A constant whose address means nothing may be merged with another, or renamed."""
        groups = defaultdict[str, list[tuple[int, str]]](list)
        for side, module in enumerate(self.sides):
            for name in module.variables if any(self._uses) else ():
                groups[_content(module, name)].append((side, name))
        found: dict[tuple[int, str], str] = {}
        for content, members in groups.items():
            # One whose address matters may take the others in, but no second such one.
            fixed = [member for member in members if not self._may_merge(*member)]
            if len({side for side, _ in fixed}) < len(fixed):
                members, fixed = [member for member in members if member not in fixed], []
            exported = (name for side, name in fixed if not self.sides[side].is_local(name))
            if content and len({side for side, _ in members}) == 2:
                key = next(exported, content)
                found |= {each: key for each in members if self.sides[each[0]].is_local(each[1])}
        return found

    def _may_merge(self, side: int, name: str) -> bool:
        is_unnamed = "unnamed_addr" in self.sides[side].keywords(name)
        use = self._uses[side].get(name)
        return use is not None and (is_unnamed or not use & (Use.ESCAPES | Use.COMPARED))

    def _has_changed(self, name: str) -> bool:
        """Whether the two sides mean different objects by this name."""
        if any((side, name) in self.keys for side in (0, 1)):
            return True
        before, after = (side.variable(name) for side in self.sides)
        if not (before and after):
            return bool(before or after) and all(side.heading(name) for side in self.sides)
        is_own = not self._uses[1].get(name, Use.ANY) & (Use.ESCAPES | Use.LENT)
        return is_own and name in self._uses[0] and self._shape(before) != self._shape(after)

    def _shape(self, variable: Variable) -> tuple[str, int, bool]:
        size = self.sides[0].layout.allocation_size(variable.type)
        return variable.kind, size, variable.type.bits == 1


def _content(module: Symbols, name: str) -> str:
    variable = module.variable(name)
    if not variable or variable.kind != "constant" or mentioned(module.heading(name)):
        return ""
    if variable.is_replaceable or not variable.initializer:
        return ""
    space, size = variable.keywords.get("addrspace"), module.layout.allocation_size(variable.type)
    return f"{space} {size} {variable.section} {variable.initializer!r}"


class Constructor(NamedTuple):
    priority: int
    function: str
    condition: str  # it runs only if the linker keeps this global


def constructors(module: Symbols) -> list[Constructor]:
    entries = _ENTRY.findall(module.heading(CONSTRUCTORS))
    found = (Constructor(int(priority), *rest) for priority, *rest in entries)
    return sorted(found, key=lambda each: each.priority)
