"""A wave waits at a barrier until the others of its group have come to one, or have ended."""

from __future__ import annotations

import numpy as np

from harness.verify.model.arrays import Mask
from harness.verify.targets.amdgpu.memory_model.actions import Issue, Kind
from harness.verify.targets.amdgpu.syntax import Instruction
from harness.verify.targets.amdgpu.wave import Wave


class Barriers:
    def __init__(self, wave: Wave) -> None:
        self._wave = wave
        self._resuming: dict[int, Mask] = {}  # the waves that wait, by where they will go on
        self._signals: list[tuple[Issue, Mask]] = []  # with the waves that have yet to wait

    @property
    def waiting(self) -> Mask:
        return np.logical_or.reduce([*self._resuming.values(), self._wave.running & False])

    def meet(self, inst: Instruction, following: int, gone: Mask) -> list[tuple[int, Mask]] | None:
        """gfx12 has one instruction to say that a wave has come, and another to wait."""
        wave = self._wave
        if (
            inst.operands and inst.operands[0].number != -1
        ):  # a named barrier, or the trap handler's
            raise inst.unsupported()
        if inst.name != "s_barrier_wait":
            for _, waves in self._signals:
                wave.complain(wave.running & waves, f"{wave.doing} signals a barrier twice")
            self._signals.append((wave.note(Kind.BARRIER, inst), wave.running))
        if inst.name == "s_barrier_signal":
            return None
        unannounced = wave.running
        for issue, waves in self._signals:
            issue.passed = np.where(waves & wave.running, wave.steps, issue.passed)
            unannounced = unannounced & ~waves
        self._signals = [(i, left) for i, w in self._signals if (left := w & ~wave.running).any()]
        wave.complain(unannounced, f"{wave.doing} waits for a barrier that it has not signalled")
        self._resuming[following] = wave.running | self._resuming.get(following, False)
        return self.released(gone)

    def released(self, gone: Mask) -> list[tuple[int, Mask]]:
        if not self._resuming:
            return []
        waves = self._wave.waves
        is_behind = waves.any(self._wave.comparison.judged) & ~(self.waiting | gone)
        must_wait, resuming = waves.any_in_group(is_behind), self._resuming
        self._resuming = {
            at: own & must_wait for at, own in resuming.items() if (own & must_wait).any()
        }
        return [(at, own & ~must_wait) for at, own in resuming.items()]
