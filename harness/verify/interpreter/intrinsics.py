"""The intrinsics that say something to the optimiser, and those that reduce a vector."""

from __future__ import annotations

from harness.ir.types import METADATA
from harness.ir.values import Const, Inst, Verbatim
from harness.verify.interpreter.addresses import is_dereferenceable
from harness.verify.interpreter.floats import under_flags
from harness.verify.interpreter.state import Meaning, Scalars, State, Table
from harness.verify.langref.names import REDUCTIONS, operation
from harness.verify.langref.sites import Site
from harness.verify.model.behaviour import Event
from harness.verify.model.choices import Choices
from harness.verify.verdicts import NotChecked

TABLE = Table()


@TABLE.means("llvm.assume")
def _assume(state: State, inst: Inst) -> Scalars:
    state.undefined_for(state.settle(inst.operands[0]).bits == 0, "is false")
    for tag, operands in Site(inst, inst.callee, state.module).bundles:
        if tag in ("ignore", "cold"):
            continue
        if tag == "noundef":
            for element in range(len(state[operands[0]])):
                state.settle(operands[0], element)
            continue
        if tag not in ("nonnull", "align", "dereferenceable"):
            raise NotChecked(f'cannot model the bundle "{tag}"')
        pointer, *numbers = (state.settle(operand) for operand in operands)
        state.depends_on(state.world.places.is_local(pointer.bits) & (tag == "align"))
        if tag == "nonnull":
            holds = pointer.bits != 0
        elif tag == "align":
            align, address = numbers[0].bits, pointer.bits - sum(each.bits for each in numbers[1:])
            is_power = (align != 0) & (align & align - 1 == 0)
            holds = (address == 0) | is_power & (address & align - 1 == 0)
        else:
            size = numbers[0].bits
            holds = (size == 0) | is_dereferenceable(state, pointer, operands[0].type, size)
        state.undefined_for(~holds, f'is false in its "{tag}"')
    return []


@TABLE.means(
    "llvm.expect", "llvm.expect.with.probability", "llvm.ssa.copy", "llvm.threadlocal.address"
)
@TABLE.means("llvm.launder.invariant.group", "llvm.strip.invariant.group")
def _identity(state: State, inst: Inst) -> Scalars:
    return [under_flags(state, inst, inst.type.scalar, each) for each in state[inst.operands[0]]]


@TABLE.means("llvm.is.constant")
def _is_constant(state: State, inst: Inst) -> Scalars:
    """It is true of a plain constant, and may be of anything else."""
    if isinstance(inst.operands[0], Const):
        return [state.constant(1)]
    return [Choices.anything(state.count, 1)]


@TABLE.means("llvm.experimental.guard")
def _guard(state: State, inst: Inst) -> Scalars:
    """If it fails, the function goes on elsewhere. It may also do so when it need not."""
    state.doubt("a guard may be widened")
    with state.only(state.settle(inst.operands[0]).bits == 0):
        seen = [each for operand in inst.operands[1:] for each in state.seen("operand", operand)]
        state.record(Event("deoptimize", inst.text, state.active, seen))
        state.unwinding, state.active = state.active, state.nobody
    return []


def unconstrained(state: State, inst: Inst) -> Meaning | None:
    """For a constrained intrinsic that rounds as usual and ignores exceptions."""
    name = operation(inst).removeprefix("llvm.experimental.constrained.")
    texts = [
        each.text.strip('!"')
        for each in inst.operands
        if each.type is METADATA and isinstance(each, Verbatim)
    ]
    op = "fcmp" if name == "fcmps" else name if name in state.platform.meanings else f"llvm.{name}"
    predicate = texts.pop(0) if op == "fcmp" else ""
    if op not in state.platform.meanings or texts not in (
        ["fpexcept.ignore"],
        ["round.tonearest", "fpexcept.ignore"],
    ):
        return None

    def meaning(state: State, inst: Inst) -> Scalars:
        operands = [
            [(o.type.scalar, each) for each in state[o]]
            for o in inst.operands
            if o.type is not METADATA
        ]
        name = f"{op} {predicate}"
        return [
            state.compute(name, inst.type.scalar, *own, flags=inst.flags) for own in zip(*operands)
        ]

    return meaning


@TABLE.means("llvm.invariant.start")
def _start_invariant(state: State, inst: Inst) -> Scalars:
    state.doubt("cannot model what llvm.invariant.start rules out")
    return [state.constant(0)]


@TABLE.means("llvm.donothing", "llvm.invariant.end", "llvm.prefetch")
def _nothing(state: State, inst: Inst) -> Scalars:
    return []


@TABLE.means("llvm.experimental.noalias.scope.decl")
def _declare_scope(state: State, inst: Inst) -> Scalars:
    assert isinstance(inst.operands[0], Verbatim)
    # The scopes say nothing about accesses before their declaration.
    for scope in state.module.node(inst.operands[0].text):
        exclusions = state.frame.scopes.get(state.module.node(scope)[1])
        for group, footprint in exclusions.footprints() if exclusions else ():
            if scope in group.own | group.avoided:
                footprint.clear(state.active)
    return []


@TABLE.means("llvm.vector.reverse")
def _reverse(state: State, inst: Inst) -> Scalars:
    return _identity(state, inst)[::-1]


@TABLE.means("llvm.stepvector")
def _steps(state: State, inst: Inst) -> Scalars:
    width = inst.type.scalar.bits
    return [state.constant(n % (1 << width), width) for n in range(inst.type.lanes)]


@TABLE.means(*(f"llvm.vector.reduce.{name}" for name in REDUCTIONS))
def _reduce(state: State, inst: Inst) -> Scalars:
    op, type_ = REDUCTIONS[operation(inst).rpartition(".")[2]], inst.type
    total, *rest = (element for operand in inst.operands for element in state[operand])
    for element in rest:
        total = state.compute(op, type_, (type_, total), (type_, element), flags=inst.flags)
    return [total if rest else under_flags(state, inst, type_, total)]
