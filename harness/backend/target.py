"""What a run of `opt` or `llc` compiles for, and how it is observed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from harness.backend.amdgpu.target.features import subtarget
from harness.backend.amdgpu.target.subtarget import Subtarget
from harness.backend.rules import Switchboard
from harness.ir.values import Function


@dataclass
class Target:
    triple: str = ""
    cpu: str = ""
    simplifies_ir: bool = True  # false with -start-before, which skips LLVM's passes on the IR
    invalidates_caches: bool = True  # at a fence that acquires
    code_object_version: int = 0  # if the command line names one
    features: list[str] = field(default_factory=list)
    # Function attributes that the command line supplies; a function's own win.
    attributes: dict[str, str] = field(default_factory=dict)

    @property
    def is_amdgpu(self) -> bool:
        return self.triple.partition("-")[0] == "amdgcn"

    @property
    def os(self) -> str:
        return "".join(self.triple.split("-")[2:3]).replace("unknown", "")

    def cpu_of(self, function: Function) -> str:
        return function.attributes.get("target-cpu", self.cpu)

    def features_of(self, function: Function) -> list[str]:
        own = function.attributes.get("target-features", "").split(",")
        return [*filter(None, own), *self.features]

    def subtarget(self, cpu: str, features: list[str]) -> Subtarget:
        return subtarget(cpu, tuple(features), hsa=self.os == "amdhsa")


@dataclass
class Observer:
    """The debugging options that both tools share."""

    board: Switchboard = field(default_factory=Switchboard)
    print_after: frozenset[str] = frozenset()
    on_dump: Callable[[str], None] = lambda text: None

    def after(self, pass_name: str, dump: Callable[[], str]) -> None:
        if pass_name in self.print_after:
            self.on_dump(f"; *** IR Dump After {pass_name} on {self.board.function} ***\n{dump()}")
