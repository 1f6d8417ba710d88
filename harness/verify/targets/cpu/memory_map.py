"""Where things lie in the emulated process. What the driver names by its address is low."""

from __future__ import annotations

import numpy as np

from harness.verify.model.places import local_span

PAGE = 4096
# The linked program, and then the variables that the module only declares. Code that may lie
# anywhere has them high, so that no part of an address can be left out.
LOW_IMAGE, HIGH_IMAGE, IMAGE_SIZE = 0x20_0000, 0x12_3420_0000, 62 << 20

# Two areas are shared with the driver. It can only read the first.
ORDERS, ANSWERS = range(0x6000_0000, 0x6C00_0000), range(0x6C00_0000, 0x7800_0000)
NOISE = ORDERS.start  # two pages, each with `NOISE_PAGE`
THREAD = NOISE + PAGE  # what the thread pointer has, for a stack protector's sake
SCRIPT = NOISE + 2 * PAGE  # the address of the first order
LEAVE = SCRIPT + 8  # that of the driver's routine to which each stub goes
FREE_ORDERS = SCRIPT + PAGE
STATE = ANSWERS.start  # the registers of the code, while the driver runs
VARIABLES, DRIVER_STACK, SIGNAL_STACK, PROBED, FREE_ANSWERS = (
    STATE + (n << 16) for n in (1, 3, 4, 5, 6)
)

# The first words of the state, as offsets in bytes.
EXIT, PC, SP, HELPER_SP, REGISTERS = range(0, 40, 8)

# Without zeros, which a stray store is likeliest to write, and without a system call's bytes.
_BYTES = np.setdiff1d(np.arange(256), [0, 0x0F, 0x73, 0xCD, 0xD4]).astype(np.uint8)
NOISE_PAGE = np.random.default_rng(0).choice(_BYTES, PAGE)

STACK_SIZE, LARGEST_FRAME = 8 << 20, 1 << 19
ARGUMENT_ROOM = 1 << 16  # on the stack; and as much for the arguments that go by their address


class Stack:
    """It lies where the interpreter has a function's own objects, so those can move onto it."""

    def __init__(self, pointer_bits: int) -> None:
        top = local_span(pointer_bits).stop - (1 << 20)
        self.span = range(top - STACK_SIZE, top)
        self.buffers = top - ARGUMENT_ROOM
        self.arguments = self.buffers - ARGUMENT_ROOM  # at a page's start
