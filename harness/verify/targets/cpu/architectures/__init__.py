"""A row of data for each architecture. A new one is added here, and its QEMU in `toolchain.py`."""

from harness.verify.targets.cpu.architectures.aarch64 import AARCH64
from harness.verify.targets.cpu.architectures.riscv import RISCV32, RISCV64
from harness.verify.targets.cpu.architectures.x86_64 import X86_64

ARCHITECTURES = {name: row for row in (X86_64, AARCH64, RISCV64, RISCV32) for name in row.names}
