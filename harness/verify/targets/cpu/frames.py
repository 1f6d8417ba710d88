"""Finds out where the output has those of a function's own objects that others get to see.

The source may have such an object anywhere. So once the output shows its address, the object moves
there and the runs start anew. From then on it is compared and written like all other memory.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from harness.ir.values import Const, Inst
from harness.verify.compare.differences import CHOICE, MOVED, Difference
from harness.verify.compare.refinement import Comparison
from harness.verify.langref.environment import Environment
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour, Differs, View
from harness.verify.model.choices import UNDEF, Seen
from harness.verify.model.places import Allocation
from harness.verify.targets.cpu.machine import Machine
from harness.verify.targets.cpu.platform import on_stack, overlapping
from harness.verify.targets.cpu.world import CpuPlaces
from harness.verify.verdicts import Reason, Why

_UNPLACED = Why(Reason.UNMODELLED, "cannot tell where the output has {}, which others can reach")


class Moved(Exception):
    """An object is now where the output has it."""


class Frames:
    def __init__(self, machine: Machine, source: Environment) -> None:
        self.machine, self._source = machine, source
        self.moved: dict[Hashable, int] = {}  # the new slot of each

    def check(self, source: Behaviour) -> None:
        objects = source.objects
        for each in on_stack(self.machine, objects.own):
            alloca = objects.made_by.get(each)
            if alloca and int(each.low.max()) % alloca.align:
                raise Differs(f"{each.name} is not aligned to {alloca.align} bytes")
        for pair in overlapping(self.machine, objects.own):
            users = (
                user for each in pair for user in getattr(objects.made_by.get(each), "users", ())
            )
            if not any(user.callee.startswith("llvm.lifetime") for user in users):
                raise Differs(f"{pair[0].name} and {pair[1].name} overlap on the stack")

    def learn(self, places: CpuPlaces, own: Allocation, expected: int, actual: int) -> None:
        """Raises `Moved`, unless its place may change from one time to the next."""
        low = int(own.low.max())
        slot = max(start for start in places.sites if start <= low)
        if self._has_one_place(site := places.sites[slot]):
            self.moved[site] = slot + actual - expected
            raise Moved

    def _has_one_place(self, site: Hashable) -> bool:
        function = self._source.function
        if not isinstance(site, Inst):  # the copy of an argument
            return isinstance(site, tuple) and not site[0]
        return site.block is function.blocks[0] and all(isinstance(n, Const) for n in site.operands)


class Placing(Comparison):
    """Takes a wrong address of an object that has not yet moved for news of its place."""

    def __init__(self, source: Behaviour, inputs: Mask, frames: Frames) -> None:
        super().__init__(source, inputs)
        self.movable: dict[Why, Mask] = {}  # the inputs that have a call which may move or go
        self.wishes: list[Seen] = []  # what the source may yet choose
        self._frames, self._stack = frames, frames.machine.stack.span

    def note(self, found: Iterable[Difference]) -> None:
        for each in found:
            if (inputs := each.inputs & self.judged).any() and each.expected and each.actual:
                each = self._placed(each, each.expected, each.actual, int(inputs.argmax()))
                if each.excuse is CHOICE and each.expected and each.actual:
                    self.wishes.append(each.actual)
                    # Of what undef allows we list only a part, so there a mismatch says nothing.
                    self.leave_out(inputs & each.expected.value.has(UNDEF))
            super().note([each])

    def leave_out(self, inputs: Mask) -> None:
        """They are no evidence either way."""
        self.judged = self.judged & ~inputs

    def doubt_unplaced(self, view: View, inputs: Mask) -> list[tuple[Why, Mask]]:
        """Gives why some of the inputs cannot be followed further."""
        placed = on_stack(self._frames.machine, [each for each, _ in view.objects])
        lost = [(_why(each), inputs & own) for each, own in view.objects if each not in placed]
        for why, own in lost:
            self.doubt(why, own)
        return lost

    def _placed(self, found: Difference, expected: Seen, actual: Seen, input_: int) -> Difference:
        if expected.type.bits != self._frames.machine.architecture.word_bits:
            return found
        wanted, given = int(expected.value.first[input_]), int(actual.value.first[input_])
        objects = (each for each in self.source.objects.made_by.keys() | {*self.source.objects.own})
        own = next((o for o in objects if 0 < o.low[input_] <= wanted <= o.high[input_]), None)
        if not own or (wanted in self._stack and found.excuse is not MOVED):
            return found
        if wanted in self._stack or given not in self._stack:
            if found.excuse is MOVED and not self.source.is_open[input_]:
                raise Differs(found.what, input_, expected, actual)
            return found
        assert isinstance(self.places, CpuPlaces)
        self._frames.learn(self.places, own, wanted, given)
        return found._replace(excuse=_why(own))


def _why(unplaced: Allocation) -> Why:
    return _UNPLACED._replace(text=_UNPLACED.text.replace("{}", unplaced.name))
