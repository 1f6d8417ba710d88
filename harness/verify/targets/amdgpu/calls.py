"""Calls of functions that we do not run, and inline asm."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from harness.ir.layout import AMDGPU
from harness.verify.interpreter.inline_asm import InlineAsm
from harness.verify.langref.sites import Site
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, Mask
from harness.verify.model.behaviour import Event, View
from harness.verify.model.choices import Choices, Seen, either
from harness.verify.targets.amdgpu import conventions, scratch
from harness.verify.targets.amdgpu.conventions import GRAPHICS, STACK_POINTER, Convention
from harness.verify.targets.amdgpu.counters import STORE_COUNTERS, Pending
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.gcn import PRIVATE_APERTURE, STACK_LIMIT
from harness.verify.targets.amdgpu.launch import read_parts, stack_address, write_parts
from harness.verify.targets.amdgpu.memory_model.actions import Kind
from harness.verify.targets.amdgpu.spaces import Spaces
from harness.verify.targets.amdgpu.syntax import M0, NULL, TTMP, Instruction, Operand, operand
from harness.verify.targets.amdgpu.wave import SCC, Wave
from harness.verify.verdicts import NotChecked


def call_unknown(
    spaces: Spaces, environment: GpuEnvironment, inst: Instruction, address: Bits
) -> Mask:
    """It does what it did for the IR. Gives the waves that it returns to."""
    wave, comparison = spaces.wave, spaces.wave.comparison
    lanes = wave.active & comparison.judged
    calls = (*comparison.expected_next(lanes), *comparison.source.trace)
    model = next(
        (e for e in calls if e.callee and (e.values[0].value.first == address)[lanes].all()), None
    )
    if not (model and model.callee and lanes.any()):
        wave.complain(lanes, f"{wave.doing} makes a call that the IR does not")
        return wave.running & False
    site, values = model.callee.site, [Choices.exactly(address)]
    convention = Convention(wave.processor, environment.module, site.returned)
    parameters = [(each.type, site.parameter(n)) for n, each in enumerate(site.arguments)]
    _check_implicit_inputs(spaces, environment, site, lanes)
    # The callee waits for all but the stores that have a counter of their own, and leaves such.
    names = {name for access in wave.counters.pending for name in access.unfinished}
    for counter in names.union(wave.counters.busy).difference(STORE_COUNTERS):
        wave.counters.wait(counter, 0, wave.running, wave.steps + 1)
    if model.callee.is_ordered:
        issue, left = wave.note(Kind.CALL, inst), Pending(wave.doing, in_order=False)
        wave.start(left, ["storecnt"] * (wave.generation >= 10), [issue] * (wave.generation >= 10))
    wave.steps += 1
    for (_, attributes), parts in zip(parameters, convention.arguments(parameters)):
        if "byval" in attributes:
            (start,), size = parts[0].places, AMDGPU.store_size(parts[0].type)
            assert isinstance(start, int)
            addresses = (stack_address(spaces, start + at) for at in range(size))
            values += [Choices.exactly(spaces.read(each, 1, lanes)) for each in addresses]
        else:
            expected = model.values[len(values) :]
            values += read_parts(spaces, parts, f"an argument of {wave.doing}", expected)
    seen = [replace(each, value=value, of=None) for each, value in zip(model.values, values)]
    view = View(spaces.memory.snapshot(), model.callee.before.reach, [])
    event = Event(
        model.kind, wave.doing.strip("'"), lanes, seen, replace(model.callee, before=view)
    )
    results, halts = model.callee.results, lanes & False
    for found, inputs in wave.take_turns(comparison.match(event)):
        assert found.callee
        results = [either(inputs, *pair) for pair in zip(found.callee.results, results)]
        halts = halts | inputs & found.callee.halts
        for reach, active, key in found.callee.writes:
            spaces.memory.forget(reach, active & inputs, key)
    spaces.clobber_stack(stack_address(spaces, 0), lanes)
    for register in list(wave.registers):
        is_special = register[0] == "s" and register[1] >= TTMP and register[1] != M0
        if not (is_special or conventions.is_callee_saved(register, wave.processor, site.returned)):
            wave.poke(
                register,
                wave.garbage(*register, wave.steps) & (1 if register == SCC else ~np.uint64(0)),
            )
    write_parts(spaces, convention.results(site.inst.type), results)
    return wave.running & ~wave.waves.any(halts)


def _check_implicit_inputs(
    spaces: Spaces, environment: GpuEnvironment, site: Site, lanes: Mask
) -> None:
    """The callee needs a stack, and each fact of the launch that neither side has waived."""
    wave, launch = spaces.wave, spaces.wave.world.dispatch

    def require(name: str, is_right: Mask) -> None:
        wave.complain(lanes & ~is_right, f"{wave.doing} does not pass the callee its {name}")

    def is_wanted(name: str) -> bool:
        waiver = f"amdgpu-no-{name}"
        return not (site.has(waiver) or waiver in environment.function.attributes)

    start = stack_address(spaces, 0) - PRIVATE_APERTURE
    is_set = environment.is_callable or STACK_POINTER in wave.writers
    require("stack pointer", is_set & (spaces.stack.start <= start) & (start < STACK_LIMIT))
    wave.complain(lanes & (start >= spaces.stack.stop), f"{wave.doing} leaves the callee no stack")
    has_flat_pointers = environment.is_hsa and wave.generation > 6
    if wave.processor.has_flat_stack or (has_flat_pointers and is_wanted("flat-scratch-init")):
        scratch.must_be_set_up(wave, lanes)
    if not wave.processor.has_flat_stack:
        words = [wave.peek(("s", number)) for number in range(4)]
        require("stack's descriptor", scratch.is_own_descriptor(wave.processor, words))
    if environment.is_shader or GRAPHICS in (*site.returned, *environment.signature.keywords):
        return
    for name, (first, count, bits) in conventions.implicit_inputs(launch).items():
        if is_wanted(name) and not (wave.processor.has_ids_in_ttmp and "workgroup" in name):
            require(name, wave.mask_of(Operand("", "s", first, count)) == bits)
    for number, axis in enumerate("xyz"):
        if is_wanted(name := f"workitem-id-{axis}"):
            own = wave.peek(conventions.WORKITEM_IDS) >> 10 * number & 1023
            require(name, own == launch.workitem[axis])


def inline_asm(wave: Wave, inst: Instruction, statements: list[InlineAsm]) -> None:
    """One of the IR's statements that has this text gives the operands' types."""
    fitting = [
        (asm, found) for asm in statements if (found := asm.operands_in(inst.text)) is not None
    ]
    if not fitting:
        raise NotChecked("cannot find the asm statement '{}' in the IR", inst.text)
    asm, printed = next((each for each in fitting if _is_as_wide(*each)), fitting[0])
    statements.remove(asm)
    statements.append(asm)  # the others of its text come first, unless it is in a loop
    observed: list[Seen] = []
    for number, value in asm.observed.items():
        place, types = operand(printed[number]), scalars.scalar_types(value.type)
        if place.bank:
            words = [
                wave.word(register) >> 16 * (place.half == "h") for register in place.registers
            ]
        else:
            words = [wave.read(place, 64) >> shift & 0xFFFF_FFFF for shift in (0, 32)]
        if len(words) * 32 < value.type.bits or value.type.bits == 1:
            raise inst.unsupported()
        observed += map(
            Seen,
            scalars.names(f"${number}", value.type),
            types,
            conventions.unpack(value.type, words),
        )
    if asm.has_side_effects:
        wave.events.append(Event(asm.kind, inst.text, wave.active & wave.live, observed))
        wave.asm_runs[asm.kind] = wave.asm_runs[asm.kind] + (wave.active & wave.live)
    for register in (each for name in asm.clobbered for each in operand(name).registers):
        if register[0] != "s" or register[1] < NULL:
            wave.poke(register, wave.garbage(*register, wave.steps))
    runs = wave.asm_runs[asm.kind]
    if asm.has_scalar_result:
        runs = runs[wave.waves.first_of(wave.active & wave.live)]
    results = iter(asm.results(wave.inputs, observed, runs))
    for number, type_ in enumerate(asm.outputs):
        elements = [next(results).bits for _ in range(type_.lanes)]
        if number in printed:
            place = operand(printed[number])
            if place.half or type_.bits == 1 or not place.bank:
                raise inst.unsupported()
            for register, word in zip(
                place.registers, conventions.pack(type_, elements, wave.garbage("s", inst.text))
            ):
                wave.set_word(register, word)


def _is_as_wide(asm: InlineAsm, printed: dict[int, str]) -> bool:
    types = {**dict(enumerate(asm.outputs)), **{n: value.type for n, value in asm.observed.items()}}
    places = {n: operand(text) for n, text in printed.items() if n in types}
    return all(
        not place.bank or place.count == -(-types[n].bits // 32) for n, place in places.items()
    )
