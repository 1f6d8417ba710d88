"""The rule set of instcombine, and the builder that its rules are given."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set

from harness.backend.amdgpu.target.subtarget import Subtarget
from harness.backend.instcombine.lanes import Mask, mask_constant
from harness.backend.intrinsics import is_lanewise_call, is_plain_read
from harness.backend.rewrite import Builder
from harness.backend.rules import RuleSet
from harness.ir import ops
from harness.ir.types import I64, Type, vector
from harness.ir.values import Block, Call, Const, Inst, Undef, Value

_LOCATION = re.compile(r", !dbg !\d+")
# These describe the range or the layout of a value of one particular type.
_TYPED_METADATA = re.compile(r", !(?:nofpclass|tbaa\.struct) !\d+")


class IRBuilder(Builder):
    def __init__(
        self, subtarget: Subtarget | None, reachable: Set[Block], *, big_endian: bool
    ) -> None:
        super().__init__()
        self.subtarget = subtarget  # None unless the target is AMDGPU
        self.big_endian = big_endian
        self._reachable = reachable

    def is_removable(self, inst: Inst) -> bool:
        return inst.op in ops.PURE or is_lanewise_call(inst) or is_plain_read(inst)

    def revisit(self, *values: Value) -> None:
        # Unreachable code may use its own result, and a rule would chase that for ever.
        super().revisit(*(v for v in values if isinstance(v, Inst) and v.block in self._reachable))

    def make(
        self, op: str, type_: Type, operands: Sequence[Value], flags: frozenset[str] = frozenset()
    ) -> Inst:
        inst = super().make(op, type_, operands, flags)
        inst.metadata = "".join(_LOCATION.findall(self.position.metadata))
        inst.debug_records, self.position.debug_records = self.position.debug_records, ()
        return inst

    def replace(self, old: Inst, new: Value) -> None:
        """An instruction that was made to replace `old` inherits its name."""
        if isinstance(new, Inst) and not (new.text or new.name or new.users):
            new.name = old.name
        super().replace(old, new)

    def remake(self, old: Inst, type_: Type, operands: Sequence[Value]) -> Inst:
        """The operation of `old`, with its flags and metadata, on other operands."""
        inst = self.make(old.op, type_, operands, old.flags)
        inst.predicate = old.predicate
        inst.metadata = old.metadata if type_ is old.type else _TYPED_METADATA.sub("", old.metadata)
        return inst

    def remake_call(self, old: Inst, callee: str, type_: Type, arguments: Sequence[Value]) -> Inst:
        """A call that takes over the name of `old`. LLVM's parser mangles and declares `callee`.

        Attributes of the result and the arguments were promises about other values, so they go.
        """
        assert old.call
        inst = self.remake(old, type_, arguments)
        inst.call = Call(callee, old.call.tail, function_attributes=old.call.function_attributes)
        inst.name, old.name = old.name, ""
        return inst

    def extract(self, source: Value, lane: int) -> Inst:
        return self.make("extractelement", source.type.scalar, [source, Const(I64, lane)])

    def insert_into_poison(self, type_: Type, scalar: Value, lane: int) -> Inst:
        return self.make("insertelement", type_, [Undef(type_), scalar, Const(I64, lane)])

    def shuffle(self, sources: Sequence[Value], mask: Mask) -> Inst:
        """A shuffle of one or two vectors."""
        first, second, *_ = *sources, Undef(sources[0].type)
        type_ = vector(first.type.scalar, len(mask))
        return self.make("shufflevector", type_, [first, second, mask_constant(mask)])

    def bitcast(self, value: Value, type_: Type) -> Value:
        return value if value.type is type_ else self.make("bitcast", type_, [value])


instcombine = RuleSet[Inst, IRBuilder, Value]("instcombine")
