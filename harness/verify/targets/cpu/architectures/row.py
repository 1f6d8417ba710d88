"""What there is to say about an architecture. Calling conventions are found out by `probes`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from harness.verify.model.arrays import ones

NEVER = "(?!)"  # a pattern


class Features(NamedTuple):
    """What the command line, the module and the listing say about the processor."""

    text: str  # all of that, to search in
    vector_bytes: int = 16  # in a register of scalable length
    is_second_length: bool = False


class Register(NamedTuple):
    """Its statements find its value at `{at}` from `{base}`, and may use a register before it."""

    name: str
    size: int
    load: str
    save: str
    is_data: bool = True
    default: int = 0  # on entry
    garbage: int = 0  # the bits that are not at their default, if it is no data
    kept: int = 0  # the bits that a function must leave, whatever its convention
    is_boxed: bool = False  # a float that is narrower than it has ones above

    @property
    def free(self) -> int:
        return ones(8 * self.size) if self.is_data else self.garbage


def control(
    name: str, load: str, save: str, default: int = 0, garbage: int = 0, kept: int = 0
) -> Register:
    return Register(name, 8, load, save, False, default, garbage, kept)


class SystemCalls(NamedTuple):
    """Linux's numbers."""

    read: int
    write: int
    exit: int
    mmap: int
    munmap: int
    mprotect: int
    sigaction: int
    sigaltstack: int
    setitimer: int


GENERIC_CALLS = SystemCalls(63, 64, 94, 222, 215, 226, 134, 132, 103)


class Code(NamedTuple):
    """The driver's assembly. The names in braces are those of `memory_map`."""

    base: str  # makes the registers' statements refer to `{base}`
    own_stack: str  # goes to the driver's stack, and on to the function `{to}`
    system_call: str  # a C function of a number and six words
    stub: str  # goes to the address at `LEAVE`, wherever it lies, and changes no argument
    leave: str  # before the registers are saved: sets the base, `EXIT` and `SP`
    enter: str  # after they are loaded: takes `SP`, and goes to `PC`


class Extension(NamedTuple):
    """To how many bits at least an integer is extended."""

    argument: int  # if it is `zeroext` or `signext`
    result: int
    boolean: int = 1  # an i1 that is an argument, whatever it has
    is_on_stack: bool = True  # as in a register
    not_in: tuple[str, ...] = ()  # these conventions extend only an i1, to a byte


class Helpers(NamedTuple):
    """How to compile the run-time helpers, so that instructions do their work."""

    features: str
    has_floats: bool = True  # with those features, floats are still passed as the code does


@dataclass(frozen=True, eq=False)
class Architecture:
    names: Sequence[str]  # in a triple or after -march; QEMU's comes first
    word_bits: int
    registers: Callable[[Features], list[Register]]  # all but the stack pointer
    code: Code
    calls: SystemCalls
    pc_in_context: int  # the offset in what a signal handler gets
    processors: Callable[[Features], list[str]]  # QEMU's -cpu, for each release that we know
    helpers: Callable[[Features], Helpers]
    extension: Extension

    frame_pointer: str
    link: str  # the register with the return address, which is otherwise on the stack
    saved_in_c: str  # a pattern for registers

    # Patterns for the text of an instruction:
    trap: str
    system_call: str
    estimate: str  # of a reciprocal or a root
    system_call_bytes: bytes

    misread: str = NEVER  # a pattern for features whose encodings QEMU takes for others
    unreliable: str = NEVER  # and one for code that QEMU 7.2 may run wrongly
    overreads: str = NEVER  # and one for a load that it faults on, though it must not
    driver_features: str = ""  # for all the registers
    assembler_features: str = ""  # so that a function's own features assemble
    has_all: Callable[[Features], bool] = lambda features: False  # QEMU, of those instructions
    abi_of: Callable[[int], str] = lambda elf_flags: ""
    # Of scalable vectors:
    vscale_bits: int = 0
    scalable: str = NEVER  # a pattern for code that depends on their length
    lengths: Callable[[str], range] = lambda features: range(128, 129)  # in bits, that it may have

    # The lines of a listing, with more where QEMU would keep what may be garbage.
    with_garbage: Callable[[Sequence[str]], Sequence[str]] = lambda lines: lines

    sret_register: str = ""  # that hands the `sret` pointer back
    vector_count_register: str = ""  # for a variadic callee
    home_areas: tuple[str, ...] = ()  # the conventions that give a callee room for four arguments
    passes_varargs_as_words: bool = False

    @property
    def word(self) -> int:
        return self.word_bits // 8

    @property
    def return_slot(self) -> int:
        """The bytes of the return address on the stack."""
        return 0 if self.link else self.word
