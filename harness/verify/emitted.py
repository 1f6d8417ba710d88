"""Holds the symbols and the data of a compiler's assembly to the module's globals."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from harness.ir.symbols import Variable
from harness.verify.interpreter.constants import MAX_INITIALIZER, bytes_in, constant
from harness.verify.interpreter.state import Platform, State
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import DISCARDABLE, reachable
from harness.verify.model.arrays import WORD
from harness.verify.model.choices import POISON
from harness.verify.model.chooser import Chooser
from harness.verify.model.inputs import Draw, Inputs, Sample
from harness.verify.model.world import World
from harness.verify.verdicts import Judgement, NotChecked, Reason, differs, not_checked

_WEAK = {"weak", "weak_odr", "linkonce", "linkonce_odr"}
_NOT_EMITTED = {"available_externally", "appending"}


class Storage(NamedTuple):
    """What the output gives a variable."""

    size: int
    align: int
    is_loaded: bool
    is_writable: bool


class Emitted(ABC):
    """A target says what its output has. All names are as the IR spells them."""

    def __init__(self, anyone: Environment) -> None:
        """Any function of the module will do."""
        self.anyone, self.module = anyone, anyone.module

    @abstractmethod
    def binding(self, name: str) -> str:
        """The directive that exports it, `globl` or `weak`. Empty if there is none."""

    @abstractmethod
    def storage(self, name: str) -> Storage | None: ...

    @abstractmethod
    def contents(self, name: str) -> bytes | Judgement:
        """With pointers as they are in the world of `state`; or why it can have none."""

    @abstractmethod
    def is_referred_to(self, name: str) -> bool: ...

    @abstractmethod
    def setting(self, inputs: Inputs) -> tuple[World, Platform]:
        """For `state`."""

    def needs_storage(self, variable: Variable) -> bool:
        return variable.kind in ("global", "constant") and bool(variable.initializer)

    def of_symbol(self, name: str) -> Judgement | None:
        """What else the linker is told of a global, as far as the target can see that."""
        return None

    def faults_for(self, function: str) -> Iterator[Judgement]:
        """Those of all that it refers to. What no function refers to counts against each."""
        yield from filter(None, [self._of_binding(function), self.of_symbol(function)])
        if self._faults:
            own = reachable(self.module, [function])
            referred_to = reachable(self.module, self.module.functions)
            yield from (f for n, f in self._faults.items() if n in own or n not in referred_to)

    @cached_property
    def state(self) -> State:
        """In which to evaluate initializers."""
        inputs = Inputs([self.anyone.function], Sample(1, [0], Draw.CONCRETE, most=0))
        state = State(self.anyone, *self.setting(inputs), Chooser(inputs))
        state.evaluate = partial(constant, state)
        return state

    @cached_property
    def _faults(self) -> dict[str, Judgement]:
        found: dict[str, Judgement] = {}
        for name, variable in self.module.variables.items():
            try:
                fault = self._of_variable(name, variable) or self.of_symbol(name)
            except NotChecked as obstacle:
                fault = Judgement(obstacle.why)
            found |= {name: fault} if fault else {}
        return found

    def _of_binding(self, name: str) -> Judgement | None:
        keywords = self.module.keywords(name).keys()
        if self.module.is_local(name) or "common" in keywords:
            return None
        if not (found := self.binding(name)):
            return differs(f"@{name} is not exported")
        if (found == "weak") != bool(keywords & _WEAK):
            return not_checked(Reason.UNEXPLAINED, f"@{name} has become .{found}")
        return None

    def _of_variable(self, name: str, variable: Variable) -> Judgement | None:
        if name in ("llvm.global_ctors", "llvm.global_dtors"):
            raise NotChecked("cannot model constructors in assembly")
        is_only_for_llvm = variable.keywords.keys() & _NOT_EMITTED or name.startswith("llvm.")
        if is_only_for_llvm or not self.needs_storage(variable):
            return None
        if not (storage := self.storage(name)):
            may_go = variable.keywords.keys() & DISCARDABLE and not self.is_referred_to(name)
            return None if may_go else differs(f"@{name} is not in the output")
        size = self.module.layout.store_size(variable.type)
        if storage.size < size:
            return differs(f"@{name} has {storage.size} bytes, and needs {size}")
        if not storage.is_loaded and not variable.section:
            return differs(f"@{name} lies in a section that is not loaded")
        if storage.align < (align := variable.align or self.module.layout.alignment(variable.type)):
            return differs(f"@{name} is aligned to {storage.align} bytes, and needs {align}")
        if variable.kind == "global" and not storage.is_writable:
            return differs(f"@{name} may be written, but lies in a read-only section")
        return self._of_binding(name) or self._of_contents(name, variable, size)

    def _of_contents(self, name: str, variable: Variable, size: int) -> Judgement | None:
        assert variable.initializer
        if size > MAX_INITIALIZER:
            raise NotChecked(f"cannot model @{name}, which is over {MAX_INITIALIZER >> 20} MB")
        references = bytes_in(self.state, variable.initializer)
        if isinstance(emitted := self.contents(name), Judgement):
            return emitted
        if not size:
            return None
        allowed = self.state.world.unknown.contents.read(references[:, None])
        given = np.frombuffer(emitted, np.uint8)[:size].astype(WORD)
        is_right = allowed.inputs_with((allowed.bits ^ given[allowed.owner]) & ~allowed.loose == 0)
        if (is_wrong := ~is_right & ~allowed.has(POISON)).any():
            at = int(is_wrong.argmax())
            values = f"expected {int(allowed.first[at]):#04x}", f"actual {int(given[at]):#04x}"
            return differs(f"@{name} starts with the wrong value in byte {at}", *values)
        return None
