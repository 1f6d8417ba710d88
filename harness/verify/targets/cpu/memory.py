"""The memory of the emulated process, for some inputs.

The bytes that the source accesses are written before a run and read after it. Their pages are
otherwise full of noise, as are all variables, and must stay so. No other page is mapped.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from harness.ir.layout import align_up
from harness.verify.model.arrays import WORD, Mask, Numbers, scramble
from harness.verify.model.behaviour import Behaviour
from harness.verify.model.places import Kind
from harness.verify.model.world import World
from harness.verify.targets.cpu.elf import LOADED, PER_THREAD, WRITABLE
from harness.verify.targets.cpu.memory_map import NOISE, PAGE
from harness.verify.targets.cpu.platform import NotedAccess, can_be_mapped, on_stack
from harness.verify.targets.cpu.program import Program
from harness.verify.targets.cpu.script import Script
from harness.verify.targets.cpu.spreads import Spread
from harness.verify.verdicts import NotChecked, Reason

_MOST_DATA = 16 << 20
_CHECKED_EACH_TIME = 4 * PAGE  # larger data is checked once, after all inputs
_OF_AN_OBJECT = 256  # bytes of one on the stack that a callee writes, besides those that are used
_SPECULATED = 8 * PAGE
_READ_ONLY, _DATA, _CODE = 1, 3, 7  # protections


class ProcessMemory:
    def __init__(
        self,
        program: Program,
        world: World,
        source: Behaviour,
        accesses: Sequence[NotedAccess],
        planted: Sequence[NotedAccess],
        inputs: Mask,
    ) -> None:
        """`planted` says where the code calls a pointer, so that a stub must be."""
        self._program, self._world, self._source = program, world, source
        machine = program.machine
        shown = on_stack(machine, source.objects.own)
        heads = [
            NotedAccess(o.low, np.minimum(o.high - o.low, _OF_AN_OBJECT), inputs) for o in shown
        ]
        self.tracked = Spread.of([*accesses, *heads], inputs)
        self._outside = self.tracked.where(~self.tracked.within(machine.stack.span))
        self._planted = Spread.of(planted, inputs)
        # What is said to be dereferenceable may be read, even if the source does not.
        promised = source.objects.touched if source.objects.lasting else []
        spans = [NotedAccess(a, b - a, own & (b - a <= _SPECULATED)) for a, b, own in promised]
        spans = [*accesses, *spans, *planted]
        mappable = (
            NotedAccess(a, n, own & can_be_mapped(machine, a, a + n)) for a, n, own in spans
        )
        self._pages = Spread.of(mappable, inputs, PAGE)
        # Inputs that need the same pages run one after the other.
        self._needs = np.zeros(world.count, WORD)
        np.add.at(self._needs, self._pages.inputs, scramble(self._pages.addresses + 1, "page"))
        self._order = np.flatnonzero(inputs)[np.argsort(self._needs[inputs], kind="stable")]
        self.turns = np.zeros(world.count, int)
        self.turns[self._order] = np.arange(len(self._order))
        # Some of the inputs on which the source writes nothing get memory that cannot be written.
        self._is_quiet = (
            inputs & (world.inputs.noise("read-only") % 4 == 0) & (not len(self._planted))
        )
        for write in source.end.memory.writes:
            self._is_quiet &= ~write.active | world.places.is_local(write.address)
        self._models: dict[range, int] = {}  # the address of a copy of each range of data

    def set_up(self, script: Script) -> None:
        self._set_up_data(script)
        new = self._at_an_end(first=True)
        script.map(new.inputs, new.addresses, PAGE, _CODE if len(self._planted) else _DATA)
        script.copy(new.inputs, new.addresses, NOISE, PAGE)
        self._outside.write(script, self._source.end.memory.blank())
        if len(planted := self._planted):
            code = np.frombuffer(self._program.stub_code, np.uint8)
            (start,) = script.give(code[None])
            planted.restore(script, start + np.arange(len(planted)) % len(code))
        self._protect(script, _READ_ONLY)

    def _protect(self, script: Script, protection: int) -> None:
        """Only so can we see a store of the value that is there already."""
        pages, inputs = (
            self._pages.where(self._is_quiet[self._pages.inputs]),
            np.flatnonzero(self._is_quiet),
        )
        script.protect(pages.inputs, pages.addresses, PAGE, protection)
        for span in self._models:
            start = span.start // PAGE * PAGE
            script.protect(inputs, start, align_up(span.stop, PAGE) - start, protection)

    def clean_up(self, script: Script, inputs: Numbers) -> None:
        """What is then not as it was has been written by mistake."""
        self._protect(script, _DATA)
        for spread in (self._outside, self._planted):
            models = NOISE + spread.addresses % PAGE
            for span, copy in self._models.items():
                models = np.where(spread.within(span), spread.addresses - span.start + copy, models)
            spread.restore(script, models)
        script.check(self._pages.inputs, self._pages.addresses, NOISE, PAGE)
        for span, copy in self._models.items():
            when = inputs if len(span) <= _CHECKED_EACH_TIME else script.after
            script.check(when, span.start, copy, len(span))
            if span.start in self._program.machine.externals:
                script.unmap(script.after, span.start, len(span))
        old = self._at_an_end(first=False)
        script.unmap(old.inputs, old.addresses, PAGE)

    def _at_an_end(self, first: bool) -> Spread:
        """The pages of the first or last of each row of inputs that need the same."""
        changes = np.diff(self._needs[self._order]) != 0
        is_end = np.zeros(self._world.count, bool)
        is_end[self._order] = np.append(True, changes) if first else np.append(changes, True)
        return self._pages.where(is_end[self._pages.inputs])

    def _set_up_data(self, script: Script) -> None:
        machine, sections = self._program.machine, self._program.image.sections
        own = [
            s for s in sections if s.flags & (LOADED | WRITABLE | PER_THREAD) == LOADED | WRITABLE
        ]
        spans = [range(s.address // 8 * 8, align_up(s.address + s.size, 8)) for s in own if s.size]
        spans = [range(min(s.start for s in spans), max(s.stop for s in spans))] if spans else []
        variables = []
        for each in self._world.globals.values():
            low, high = int(each.low[0]), int(each.high[0])
            if low in machine.externals:
                spans.append(range(low // PAGE * PAGE, align_up(high, PAGE)))
                variables.append(spans[-1])
                script.map(script.before, spans[-1].start, len(spans[-1]))
            elif low in machine.image and each.kind is Kind.GLOBAL:
                variables.append(range(low, high))
        if sum(map(len, spans)) > _MOST_DATA:
            cause = f"its variables take more than our budget of {_MOST_DATA >> 20} MB"
            raise NotChecked(cause, reason=Reason.TOO_LARGE)
        for span in variables:
            script.garble_once(span)
        for span in spans:
            self._models[span] = int(script.read(script.before, span.start, len(span)).addresses[0])
