"""The rule set of instcombine, and the builder that its rules are given."""

from __future__ import annotations

from harness.backend.rewrite import Builder
from harness.backend.rules import RuleSet
from harness.backend.subtarget import Subtarget
from harness.ir import ops
from harness.ir.values import Inst, Value


class IRBuilder(Builder):
    def __init__(self, subtarget: Subtarget | None) -> None:
        super().__init__()
        self.subtarget = subtarget  # None unless the target is AMDGPU

    def is_removable(self, inst: Inst) -> bool:
        return inst.op in ops.PURE


instcombine = RuleSet[Inst, IRBuilder, Value]("instcombine")
