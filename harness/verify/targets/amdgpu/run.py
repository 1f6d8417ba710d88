"""Takes every wave through the code, each along its own path."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from harness.ir.tokens import unquote
from harness.verify.compare.refinement import lost
from harness.verify.interpreter.inline_asm import InlineAsm
from harness.verify.model.arrays import Mask, filled, scramble
from harness.verify.model.behaviour import Event
from harness.verify.targets.amdgpu import (
    addressing,
    calls,
    crossing,
    encodings,
    scalar,
    vector,
)
from harness.verify.targets.amdgpu.barriers import Barriers
from harness.verify.targets.amdgpu.conventions import RETURN_ADDRESS
from harness.verify.targets.amdgpu.counters import Pending
from harness.verify.targets.amdgpu.descriptor import Fields
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.launch import CALLER, Launch
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.memory_model.actions import Kind
from harness.verify.targets.amdgpu.program import Program
from harness.verify.targets.amdgpu.resources import FORMATTED, IMAGE, Resources
from harness.verify.targets.amdgpu.syntax import Instruction
from harness.verify.targets.amdgpu.transfers import Transfers
from harness.verify.targets.amdgpu.wave import SCC, Step
from harness.verify.verdicts import NotChecked, unexplained

MAX_STEPS = 60_000

Jumps = list[tuple[int, Mask]]
_FLOW = re.compile(r"s_(c?branch\w*|(set|swap|get)pc_b64|endpgm|barrier(_wait|_signal)?|trap)|end")
_CONDITIONS = re.compile(r"s_cbranch_(scc|vcc|exec)(0|1|z|nz)")
# These keep clauses and the pipeline in order. `hazards` says where they are needed.
_NO_EFFECT = re.compile(
    r"[sv]_nop|s_(clause|delay_alu|waitcnt_depctr|wait_alu|inst_prefetch|set_inst_prefetch_distance)"
    r"|s_(sleep|setprio|dcache_\w+|prefetch_inst_pc_rel)"
)
_ON_CACHES = re.compile(r"buffer_(wbinvl1\w*|gl[01]_inv|wbl2|invl2|inv)|global_(inv|wb|wbinv)")
_LEARNS_NOTHING = re.compile(r"v_|s_(?!load|buffer|barrier|swappc|endpgm|trap)")
_LONGEST_CIRCLE = 200  # instructions, of a loop that we can tell never ends


class Run:
    def __init__(
        self,
        transfers: Transfers,
        listing: Listing,
        environment: GpuEnvironment,
        fields: Fields,
        vet: Callable[[str], None],
    ) -> None:
        """`vet` is shown each function that the waves come to."""
        self._vet = vet
        self.transfers, self.spaces, self.wave = transfers, transfers.spaces, transfers.wave
        self.environment = environment
        self.resources = Resources(self.transfers, "amdgpu_ps" in environment.function.keywords)
        self.program = Program(listing, environment, self.wave.world)
        self.wave.resolve = lambda operand: self.program.resolve(operand, self._position)
        self._paced = {event.kind for event in self.wave.comparison.source.trace}
        self._statements: list[InlineAsm] = []
        self._handlers: dict[str, Callable[[Instruction], Jumps | None]] = {}
        self._position = self._load(unquote(environment.function.name))
        self.launch = Launch(self.transfers, environment, fields)
        nobody = np.zeros(self.wave.count, bool)
        self.returned = self.ended = nobody  # the waves that have
        self.barriers = Barriers(self.wave)
        self.followed: set[int] = set()  # the instructions that a live lane came to
        self.most_steps = min(  # enough for an instruction to become a loop over the lanes
            3 * len(self.program.instructions) + 100 * (30 + self.wave.comparison.source.steps),
            MAX_STEPS,
        )

    def finish(self) -> None:
        wave = self.wave
        waiting = {self._position: wave.running}
        while waiting:
            # Taking the earliest first lets waves meet again before they go on.
            self._position = min(waiting)
            wave.run(waiting.pop(self._position) & wave.waves.any(wave.comparison.judged))
            if wave.steps > self.most_steps:
                waves = wave.running
                wave.complain(self._going_in_circles(), "it never ends")
                reason = lost(f"it runs more than {self.most_steps:,} instructions")
                wave.comparison.give_up(waves, reason)
                continue
            jumps = None if wave.running.any() else Jumps()
            while jumps is None:
                if self._position not in self.followed and (wave.active & wave.live).any():
                    self.followed.add(self._position)
                jumps = self._step(self.program.instructions[self._position])
                self._position += 1
                if jumps is None and self._position in waiting:
                    jumps = [(self._position, wave.running)]
            for position, waves in jumps:
                if waves.any():
                    waiting[position] = waves | waiting.get(position, False)
        wave.comparison.give_up(
            self.barriers.waiting,
            unexplained("cannot follow waves that wait at a barrier for ever"),
        )

    def _going_in_circles(self) -> Mask:
        """The running waves that come back here with the registers that they have now."""
        wave, start, before = self.wave, self._position, dict(self.wave.registers)
        for _ in range(_LONGEST_CIRCLE if wave.running.any() else 0):
            if not _LEARNS_NOTHING.match((inst := self.program.instructions[self._position]).name):
                break
            if (jumps := self._step(inst)) is None:
                self._position += 1
            elif jumps := [jump for jump in jumps if jump[1].any()]:
                self._position, waves = jumps[0]
                wave.run(waves)
            else:
                break
            if self._position == start:
                changes = [bits != before.get(r, bits) for r, bits in wave.registers.items()]
                return wave.running & ~wave.waves.any(np.any(changes, axis=0))
        return wave.running & False

    def _load(self, name: str) -> int:
        if name not in self.program.starts:
            self._vet(name)
            function = self.environment.module.functions[self.environment.module.spelling(name)]
            self._statements += (InlineAsm.of(i) for i in function if i.callee.startswith("asm "))
        return self.program.load(name)

    def _step(self, inst: Instruction) -> Jumps | None:
        wave = self.wave
        wave.doing, wave.steps = f"'{inst.text}'", wave.steps + 1
        if wave.log is not None and inst.name != "end":
            wave.log.append(Step(inst.text, wave.running, []))
        if inst.name not in self._handlers:
            self._handlers[inst.name] = self._handler(inst.name)
        kind = "s_barrier" if inst.name == "s_barrier_wait" else inst.name
        if kind in self._paced:
            wave.events.append(Event(kind, inst.text, wave.active & wave.live))
        try:
            return self._handlers[inst.name](inst)
        except (ValueError, TypeError, IndexError, KeyError):  # the wrong operands for its name
            if encodings.has_known_form(inst, wave.processor):
                raise  # the operands are right, so the fault is ours
            raise inst.unsupported() from None

    def _handler(self, name: str) -> Callable[[Instruction], Jumps | None]:
        wave, transfers = self.wave, self.transfers
        units: list[tuple[re.Pattern[str] | str, Callable[[Instruction], Jumps | None]]] = [
            (_FLOW, self._flow),
            (_NO_EFFECT, lambda inst: None),
            (_ON_CACHES, self._on_caches),
            ("asm", partial(calls.inline_asm, wave, statements=self._statements)),
            (addressing.ACCESS, partial(addressing.access, transfers)),
            (FORMATTED, self.resources.formatted),
            (IMAGE, self.resources.image),
            ("exp|export", self.resources.export),
            ("ds_(b?permute|swizzle)_b32", partial(crossing.through_lds, transfers)),
            ("ds_.*", partial(addressing.lds, transfers)),
            ("v_(readfirst|read|write)lane_b32", partial(crossing.lane_access, wave)),
            ("v_permlane(x?16|64)_b32", partial(crossing.permlane, wave)),
            ("v_.*", partial(vector.execute, wave)),
        ]
        scalar_unit = partial(scalar.execute, wave)
        if "_format_" in name and not FORMATTED.fullmatch(name):
            return scalar_unit  # which rejects it
        return next((handler for names, handler in units if re.fullmatch(names, name)), scalar_unit)

    def _on_caches(self, inst: Instruction) -> None:
        """A write-back counts as a store, and an invalidation with a scope as a load."""
        inst.allow("sc0", "sc1", "scope")
        counters = ["storecnt"] if inst.name in ("buffer_wbl2", "global_wb", "global_wbinv") else []
        counters += ["loadcnt"] * (inst.name in ("global_inv", "buffer_inv"))
        issue = self.wave.note(Kind.CACHE, inst)
        if counters:
            self.wave.start(Pending(f"'{inst.text}'", is_access=False), counters, [issue])

    def _flow(self, inst: Instruction) -> Jumps | None:
        wave, running, following = self.wave, self.wave.running, self._position + 1
        if inst.name == "s_branch":
            return [(self._target(inst), running)]
        if found := _CONDITIONS.fullmatch(inst.name):
            bits = wave.word(SCC) if found[1] == "scc" else wave.read(getattr(wave, found[1]))
            is_taken = (bits == 0) == (found[2] in ("0", "z"))
            if wave.issues is not None:
                wave.path = np.where(running & is_taken, scramble(wave.path, following), wave.path)
            return [
                (self._target(inst), running & is_taken),
                (following, running & ~is_taken),
            ]
        if inst.name == "s_getpc_b64":
            if not any(
                each.is_symbol
                for i in self.program.instructions[following:][:4]
                for each in i.operands
            ):
                raise NotChecked("cannot model what '{}' points to", inst.text)
            wave.write(inst.operands[0], filled(wave.count, self.program.address(following)))
            return None
        if inst.name in ("s_setpc_b64", "s_swappc_b64"):
            return list(self._jump(inst))
        if inst.name.startswith("s_barrier"):
            return self.barriers.meet(inst, following, gone=self.ended | self.returned)
        if inst.name == "s_endpgm":
            self._check_last_export()
            self.ended = self.ended | running
            return self.barriers.released(gone=self.ended | self.returned)
        if inst.name == "end" and self.environment.is_shader:
            self.returned = self.returned | running
        elif inst.name in ("end", "s_trap"):
            wave.complain(running, "it runs past its end" if inst.name == "end" else "it traps")
        else:
            raise inst.unsupported()
        return []

    def _target(self, branch: Instruction) -> int:
        if (label := branch.operands[0].text) not in self.program.labels:
            raise branch.unsupported()
        return self.program.labels[label]

    def _check_last_export(self) -> None:
        """The hardware waits for a pixel shader's, also from a wave whose lanes are all killed."""
        wave = self.wave
        if "amdgpu_ps" in self.environment.function.keywords and any(
            each.name in ("exp", "export") and "done" in each.modifiers
            for each in self.program.instructions
        ):
            is_killed = ~wave.waves.any(wave.live & ~wave.comparison.source.unwound)
            is_silent = wave.running & is_killed & ~self.resources.has_exported_last
            wave.complain(is_silent, "a wave whose lanes are killed ends without its last export")

    def _jump(self, inst: Instruction) -> Iterator[tuple[int, Mask]]:
        wave, everyone = self.wave, self.wave.running
        targets = wave.read(inst.operands[-1])
        back = filled(wave.count, self.program.address(self._position + 1))
        if inst.name == "s_swappc_b64":
            wave.write(inst.operands[0], back)
        work = [(targets, everyone)]
        while work:
            targets, left = work.pop()
            for address in np.unique(targets[left]).tolist():
                wave.run(left & (targets == address))
                if address == CALLER:
                    self.returned = self.returned | wave.running
                    yield from self.barriers.released(gone=self.ended | self.returned)
                elif (position := self.program.position(address)) is not None:
                    yield position, wave.running
                elif name := self.program.function_at(address):
                    yield self._load(name), wave.running
                else:  # and it returns to where s[30:31] says
                    back = wave.read(RETURN_ADDRESS)
                    work.append(
                        (back, calls.call_unknown(self.spaces, self.environment, inst, targets))
                    )
