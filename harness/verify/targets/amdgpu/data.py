"""Holds the symbols and the data of a listing to the module's globals."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from harness.ir.layout import AMDGPU
from harness.ir.symbols import Variable
from harness.ir.tokens import unquote
from harness.verify.interpreter.constants import MAX_INITIALIZER, bytes_in, constant
from harness.verify.interpreter.state import State
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import DISCARDABLE, reachable
from harness.verify.model.arrays import WORD, ones
from harness.verify.model.choices import POISON
from harness.verify.model.chooser import Chooser
from harness.verify.model.inputs import Draw, Inputs, Sample
from harness.verify.model.places import Places
from harness.verify.model.world import World
from harness.verify.targets.amdgpu import gcn
from harness.verify.targets.amdgpu.directives import Datum
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.platform import GpuPlatform
from harness.verify.verdicts import Judgement, NotChecked, Reason, differs, not_checked

_WEAK = {"weak", "weak_odr", "linkonce", "linkonce_odr"}
_NOT_EMITTED = {"available_externally", "appending"}


class Data:
    def __init__(self, listing: Listing, anyone: Environment) -> None:
        """Any function of the module will do."""
        self._listing, self._anyone, self._module = listing, anyone, anyone.module

    def faults_for(self, function: str) -> Iterator[Judgement]:
        """Those of all that it refers to. What no function refers to counts against each."""
        yield from filter(None, [self._of_binding(function)])
        if self._faults:
            own = reachable(self._module, [function])
            referred_to = reachable(self._module, self._module.functions)
            yield from (f for n, f in self._faults.items() if n in own or n not in referred_to)

    @cached_property
    def _faults(self) -> dict[str, Judgement]:
        found: dict[str, Judgement] = {}
        for name, variable in self._module.variables.items() if self._listing.is_whole else ():
            try:
                fault = self._of_variable(name, variable)
            except NotChecked as obstacle:
                fault = Judgement(obstacle.why)
            found |= {name: fault} if fault else {}
        return found

    @cached_property
    def _emitted(self) -> dict[str, Datum]:
        return {self._listing.name_of(symbol): each for symbol, each in self._listing.data.items()}

    def _of_binding(self, name: str) -> Judgement | None:
        keywords, found = self._module.keywords(name).keys(), self._listing.binding(unquote(name))
        if not self._listing.is_whole or self._module.is_local(name) or keywords & {"common"}:
            return None
        if not found:
            return differs(f"@{name} is not exported")
        if (found == "weak") != bool(keywords & _WEAK):
            return not_checked(Reason.UNEXPLAINED, f"@{name} has become .{found}")
        return None

    def _of_variable(self, name: str, variable: Variable) -> Judgement | None:
        if name in ("llvm.global_ctors", "llvm.global_dtors"):
            raise NotChecked("cannot model constructors in assembly")
        is_in_lds = variable.keywords.get("addrspace") == str(gcn.LDS_SPACE)
        has_none = is_in_lds or variable.keywords.keys() & _NOT_EMITTED or name.startswith("llvm.")
        if has_none or not variable.initializer or variable.kind not in ("global", "constant"):
            return None
        if not (datum := self._emitted.get(unquote(name))):
            may_go = variable.keywords.keys() & DISCARDABLE and not self._listing.refers_to(
                unquote(name)
            )
            return None if may_go else differs(f"@{name} is not in the output")
        if datum.unreadable:
            raise NotChecked("cannot tell the bytes of '{}'", datum.unreadable)
        size = AMDGPU.store_size(variable.type)
        if (given := min(datum.size, datum.stated_size or datum.size)) < size:
            return differs(f"@{name} has {given} bytes, and needs {size}")
        if not datum.is_loaded and "section" not in variable.keywords:
            return differs(f"@{name} lies in a section that is not loaded")
        if datum.holds_only_zeros and (datum.pointers or any(datum.contents)):
            return differs(f"@{name} lies in a section that can hold only zeros")
        if datum.align < (align := variable.align or AMDGPU.alignment(variable.type)):
            return differs(f"@{name} is aligned to {datum.align} bytes, and needs {align}")
        if variable.kind == "global" and not datum.is_writable:
            return differs(f"@{name} may be written, but lies in a read-only section")
        return self._of_binding(name) or self._of_contents(name, variable, datum, size)

    def _of_contents(
        self, name: str, variable: Variable, datum: Datum, size: int
    ) -> Judgement | None:
        assert variable.initializer
        if size > MAX_INITIALIZER:
            raise NotChecked(f"cannot model @{name}, which is over {MAX_INITIALIZER >> 20} MB")
        state, emitted = self._state, bytearray(datum.contents)
        references = bytes_in(state, variable.initializer)
        for at, (symbol, addend, length) in datum.pointers.items():
            if not (target := self._module.spelling(self._listing.name_of(symbol))):
                return differs(f"@{name} points to {symbol}, which the IR does not have")
            address = int(state.world.place(target).low[0]) + addend
            emitted[at : at + length] = (address & ones(8 * length)).to_bytes(length, "little")
        if not size:
            return None
        allowed = state.world.unknown.contents.read(references[:, None])
        given = np.frombuffer(emitted, np.uint8)[:size].astype(WORD)
        is_right = allowed.inputs_with((allowed.bits ^ given[allowed.owner]) & ~allowed.loose == 0)
        if (is_wrong := ~is_right & ~allowed.has(POISON)).any():
            at = int(is_wrong.argmax())
            values = f"expected {int(allowed.first[at]):#04x}", f"actual {int(given[at]):#04x}"
            return differs(f"@{name} starts with the wrong value in byte {at}", *values)
        return None

    @cached_property
    def _state(self) -> State:
        """In which to evaluate initializers."""
        source = self._anyone
        inputs = Inputs([source.function], Sample(1, [0], Draw.CONCRETE, most=0))
        world = World(inputs, Places(inputs), [source])
        state = State(source, world, GpuPlatform(source, world), Chooser(inputs))
        state.evaluate = partial(constant, state)
        return state
