"""`ub`."""

from __future__ import annotations

from harness.verify.languages.mlir.builder import Builder, Table
from harness.verify.languages.mlir.syntax import Operation
from harness.verify.languages.mlir.types import Value
from harness.verify.verdicts import NotChecked

TABLE = Table("ub")


@TABLE.means("poison")
def _poison(b: Builder, op: Operation) -> list[Value]:
    if (kind := op.get("value")) not in (None, "#ub.poison"):
        raise NotChecked(f"cannot model the poison {kind}")
    return b.assembled(op.result_types, ["poison"] * len(b.part_types(op.result_types)))


@TABLE.means("unreachable")
def _unreachable(b: Builder, op: Operation) -> list[Value]:
    b.effect("unreachable")
    return []
