"""The targets of a suite's `llc`, under the names that LLVM's `lit.local.cfg` files ask for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from harness.files import decode
from harness.runner.launcher import DEFAULT_TIMEOUT, Launcher
from harness.runner.tools import is_ours

# Where `llc --version` does not list one under its own name in lower case.
_LISTED_AS = {"AMDGPU": "amdgcn", "PowerPC": "ppc32", "WebAssembly": "wasm32"}
TARGETS = """AArch64 AMDGPU ARC ARM AVR BPF CSKY DirectX Hexagon Lanai LoongArch M68k Mips MSP430
NVPTX PowerPC RISCV Sparc SPIRV SystemZ VE WebAssembly X86 XCore Xtensa""".split()


def targets_of(llc: Sequence[str]) -> list[str]:
    """A program that cannot tell us gets all, so that no test is skipped on a guess."""
    if is_ours(llc):
        return ["AMDGPU"]
    if not re.fullmatch(r"llc(-\d+)?(\.exe)?", Path(llc[0]).name):
        return TARGETS
    version = decode(Launcher(timeout=DEFAULT_TIMEOUT).run([llc[0], "--version"], b"").stdout)
    listed = version.partition("Registered Targets:")[2]
    names = {name: _LISTED_AS.get(name, name.lower()) for name in TARGETS}
    found = [name for name in TARGETS if re.search(rf"^ +{names[name]}(32|64)? ", listed, re.M)]
    return found or TARGETS


def feature_of(target: str) -> str:
    return f"{target.lower()}-registered-target"
