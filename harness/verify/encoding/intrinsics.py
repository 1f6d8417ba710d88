"""The intrinsics that say something to the optimiser, and the table of all meanings."""

from __future__ import annotations

from harness.ir.values import Inst
from harness.verify.encoding import access, floats, integers, objects, pointers, vectors
from harness.verify.encoding.pointers import is_dereferenceable
from harness.verify.encoding.rounding import under_flags
from harness.verify.encoding.run import Run, Table
from harness.verify.encoding.values import Scalars
from harness.verify.langref.sites import Site
from harness.verify.smt.terms import Unsupported, equal, resized

LANGREF = Table()
for _module in (access, floats, integers, objects, pointers, vectors):
    LANGREF.update(_module.TABLE)


@LANGREF.means("llvm.assume")
def _assume(run: Run, inst: Inst) -> Scalars:
    run.undefined_if(~run.settle(run[inst.operands[0]][0]).bits)
    for tag, operands in Site(inst, inst.callee, run.module).bundles:
        if tag in ("ignore", "cold"):
            continue
        first, *numbers = (run.settle(each) for operand in operands for each in run[operand])
        sizes = [resized(each.bits, first.bits.width) for each in numbers if tag != "noundef"]
        if tag == "nonnull":
            run.undefined_if(equal(first.bits, 0))
        elif tag == "align" and (align := sizes[0].value) and align.bit_count() == 1:
            address = first.bits - sizes[1] if sizes[1:] else first.bits
            run.undefined_if(~equal(address & align - 1, 0))
        elif tag == "dereferenceable":
            holds = is_dereferenceable(run, first, operands[0].type, sizes[0])
            run.undefined_if(~holds & ~equal(sizes[0], 0))
        elif tag != "noundef":
            raise Unsupported(f'the bundle "{tag}"')
    return []


@LANGREF.means("llvm.expect", "llvm.expect.with.probability", "llvm.ssa.copy")
@LANGREF.means("llvm.threadlocal.address")
def _identity(run: Run, inst: Inst) -> Scalars:
    return [under_flags(run, inst, inst.type.scalar, each) for each in run[inst.operands[0]]]


# An output with alias scopes is not encoded, and the source's only rule out inputs.
@LANGREF.means("llvm.donothing", "llvm.experimental.noalias.scope.decl")
def _nothing(run: Run, inst: Inst) -> Scalars:
    return []
