"""Makes object files: of a listing with the suite's assembler, and of our own IR with LLVM 22."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from functools import lru_cache
from importlib.resources import files
from string import Template

import llvmlite.binding as binding

from harness.errors import Error
from harness.files import decode, encode
from harness.ir import llvm
from harness.ir.source import Source
from harness.runner.launcher import DEFAULT_TIMEOUT, Finished, Launcher
from harness.verify.targets.cpu import helpers, memory_map, script
from harness.verify.targets.cpu.architectures.row import Architecture, Register
from harness.verify.targets.cpu.elf import Elf
from harness.verify.targets.cpu.machine import Machine, RegisterFile, Subtarget
from harness.verify.targets.cpu.memory_map import ANSWERS, NOISE, ORDERS, STATE, VARIABLES
from harness.verify.verdicts import NotChecked

STUB_SIZE = 16
_FEWEST_STUBS = 64
_HELPERS: dict[tuple[str, Subtarget], bytes | None] = {}  # they outlast a module
_PLACES = {name: at for name, at in vars(memory_map).items() if isinstance(at, int)}


def run(words: Sequence[str], stdin: bytes = b"") -> Finished:
    return Launcher(timeout=DEFAULT_TIMEOUT).run(words, stdin)


def assemble(assembler: str, subtarget: Subtarget, lines: Sequence[str], *options: str) -> Finished:
    said = zip(("triple", "mcpu", "mattr", "target-abi"), subtarget)
    own = [f"--{name}={value}" for name, value in said if value]
    return run([assembler, "--filetype=obj", "--no-warn", *own, *options], encode("\n".join(lines)))


def compile_all(modules: Sequence[tuple[str, Subtarget]]) -> list[bytes | None]:
    """None for each that LLVM cannot compile, which it says by ending the process."""
    if not modules:
        return []
    try:
        return llvm.apart(lambda: [_compiled(*each) for each in modules], Source("", b""))
    except (Error, RuntimeError):
        return [compile_all([each])[0] for each in modules] if modules[1:] else [None]


def compile_with(llc: str, text: str, subtarget: Subtarget) -> bytes | None:
    said = zip(("mtriple", "mcpu", "mattr", "target-abi"), subtarget)
    options = [f"-{name}={value}" for name, value in said if value]
    finished = run([llc, "-O1", "-filetype=obj", "-relocation-model=pic", *options], encode(text))
    return None if finished.status else finished.stdout


def _compiled(text: str, subtarget: Subtarget) -> bytes:
    triple, cpu, features, abi = subtarget
    target = binding.Target.from_triple(triple)
    binding.initialize_all_asmprinters()
    with target.create_target_machine(cpu, features, 1, "pic", "default", abiname=abi) as machine:
        prelude = f'target datalayout = "{machine.target_data}" target triple = "{triple}"\n'
        with llvm.parsed(prelude + text) as module:
            module.verify()
            return bytes(machine.emit_object(module))


def compiled_helpers(names: Set[str], machine: Machine, elf_flags: int) -> dict[str, bytes]:
    """Of those names, the ones that we have a helper for."""
    row, table = machine.architecture, helpers.table()
    features, has_floats = row.helpers(machine.features)
    subtarget = Subtarget(machine.subtarget.triple, "", features, row.abi_of(elf_flags))
    wanted = [n for n in sorted(names & table.keys()) if has_floats or not table[n].has_floats]
    new = [name for name in wanted if (name, subtarget) not in _HELPERS]
    modules = [(table[name].module(name, f"i{row.word_bits}"), subtarget) for name in new]
    for name, code in zip(new, compile_all(modules)):
        needs = [n for n, each in Elf(code).symbols.items() if not each.section] if code else []
        _HELPERS[name, subtarget] = code if needs == [helpers.GARBLE] else None
    return {name: code for name in wanted if (code := _HELPERS[name, subtarget])}


def driver(assembler: str, machine: Machine, stubs: int) -> list[bytes]:
    """With so many stubs at least."""
    row, count = machine.architecture, max(_FEWEST_STUBS, 1 << stubs.bit_length())
    return [_driver_assembly(assembler, row, tuple(machine.file.offsets), count), _driver_code(row)]


def stub_code(assembler: str, machine: Machine) -> bytes:
    file = Elf(driver(assembler, machine, 1)[0])
    symbol = file.symbols["harness.stubs"]
    return file.bytes_of(file.sections[symbol.section], symbol.value, STUB_SIZE)


@lru_cache
def _driver_code(row: Architecture) -> bytes:
    own = {name: VARIABLES + 8 * n for n, name in enumerate(("CURSOR", "STATUS", "HANGS"))}
    text = Template(files(__package__).joinpath("driver.ll").read_text()).substitute(
        _PLACES | own | row.calls._asdict() | {order.name: order.value for order in script.Order},
        word=f"i{row.word_bits}",
        WORD=row.word,
        ORDERS=ORDERS.start,
        ANSWERS=ANSWERS.start,
        AREA=len(ORDERS),
        SECOND_AREA=len(ORDERS) // (memory_map.PAGE if row.word == 4 else 1),
        NOTHING=memory_map.SCRIPT + 64,  # zeros
        ADDRESS_IN_INFO=8 + row.word,
        PC_IN_CONTEXT=row.pc_in_context,
        MOST_HANGS=script.MOST_HANGS,
        OUT_OF_TIME=int(script.OUT_OF_TIME),
    )
    return _compiled(text, Subtarget(f"{row.names[0]}-unknown-linux"))


@lru_cache
def _driver_assembly(
    assembler: str, row: Architecture, registers: tuple[Register, ...], stubs: int
) -> bytes:
    """All that IR cannot say. `harness.garble` spoils what a C function may."""
    offsets, code = RegisterFile(registers).offsets, row.code
    spoilt = [
        each
        for each in registers
        if each.is_data and each.name != row.link and not re.fullmatch(row.saved_in_c, each.name)
    ]

    def filled(text: str, base: int = STATE, **more: object) -> str:
        return text.format(**_PLACES, base=base, **more)

    def loads(which: Sequence[Register], base: int) -> list[str]:
        each = (filled(r.load, base, at=offsets[r]) for r in reversed(which))
        return [filled(code.base, base), *each]

    routines = {
        "system": [code.system_call],
        "enter": [*loads(registers, STATE), filled(code.enter)],
        "leave": [
            filled(code.leave),
            *(filled(each.save, at=offsets[each]) for each in registers),
            filled(code.own_stack, to="harness.left"),
        ],
        "garble": [*loads(spoilt, NOISE), "ret"],
        "stubs": [f".rept {stubs}", filled(code.stub), f".balign {STUB_SIZE}", ".endr"],
    }
    lines = [
        line
        for name, body in routines.items()
        for line in (f".globl harness.{name}; .balign {STUB_SIZE}; harness.{name}:", *body)
    ]
    # After these, the listing's data has no more alignment than it asks for.
    lines += [".section .rodata; .byte 1", ".data; .byte 1", ".bss; .zero 1"]
    subtarget = Subtarget(f"{row.names[0]}-unknown-linux", features=row.driver_features)
    finished = assemble(assembler, subtarget, lines)
    if finished.status:
        complaint = decode(finished.stderr).partition("\n")[0]
        raise NotChecked(f"{assembler} cannot assemble our driver: {complaint}")
    return finished.stdout
