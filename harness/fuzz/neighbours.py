"""The changes that make a neighbour of a function. Each says whether it found a place."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from random import Random
from typing import TypeVar

from harness.fuzz import constants, retype, surroundings
from harness.fuzz.draft import Draft, edit_head, is_number, splat, zero
from harness.fuzz.module import Parts
from harness.fuzz.places import data_operands, free_operands, in_range, inner
from harness.ir import ops
from harness.ir.types import (
    F16,
    F32,
    I1,
    I32,
    VOID,
    FloatType,
    IntType,
    VectorType,
    integer,
    pointer,
)
from harness.ir.values import Aggregate, Const, Constant, Inst, Local, Undef, Value, lanes_of
from harness.runner.calls import CompilerCall

Item = TypeVar("Item")
Change = Callable[[Draft, Random], bool]

_OPCODES = """add sub mul | and or xor add | shl lshr ashr | udiv sdiv urem srem
| fadd fsub fmul fdiv | zext sext | uitofp sitofp | fptoui fptosi"""
_INTRINSICS = """minnum maxnum minimum maximum copysign | fma fmuladd | smin smax umin umax
| fabs canonicalize floor ceil trunc rint round sqrt | sin cos | exp2 log2 | ctlz cttz | fshl fshr
| uadd.sat sadd.sat usub.sat ssub.sat | ctpop bitreverse | amdgcn.rcp amdgcn.fract amdgcn.rsq
| uadd.with.overflow sadd.with.overflow usub.with.overflow ssub.with.overflow
| amdgcn.ubfe amdgcn.sbfe | amdgcn.mul.u24 amdgcn.mul.i24"""
_FLOAT_PAIRS = "fadd fsub fmul minnum maxnum copysign".split()
_INTEGER_PAIRS = "add sub mul and or xor shl lshr ashr smin umin".split()
_PREDICATES = {
    "icmp": "eq ne ugt uge ult ule sgt sge slt sle".split(),
    "fcmp": "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno".split(),
}
_FLAGS = {
    **dict.fromkeys(("add", "sub", "mul", "shl", "trunc"), ("nuw", "nsw")),
    **dict.fromkeys(("udiv", "sdiv", "lshr", "ashr"), ("exact",)),
    "or": ("disjoint",),
    "zext": ("nneg",),
    "uitofp": ("nneg",),
    "icmp": ("samesign",),
    "load": ("volatile",),
    "store": ("volatile",),
    "getelementptr": ("inbounds", "nuw"),
}
# Not reassoc, of whose results we can judge few.
_FAST_MATH = ("nsz", "nsz", "contract", "contract", "nnan", "ninf", "arcp", "afn")
_TAKE_FAST_MATH = {*ops.FLOAT_BINARY, "fneg", "fpext", "fptrunc", "call", "select"}
_FLOAT_OF_WIDTH = {16: F16, 32: F32}
_CAN_GATHER = re.compile(r"llvm\.amdgcn\.image\.sample(\.(b|c|cl|l|lz|o))*\.(2d|2darray|cube)\b")
_PROMISES_NO_STORE = re.compile(r"memory\(|speculatable")


def _changes_under(call: CompilerCall) -> dict[Change, int]:
    """Those that this compiler can be expected to bear, with how often each is drawn."""
    # Started late, LLVM's llc relies on the form that its earlier passes give to branches.
    is_late = call.command.option("start-before") or call.command.option("start-after")
    return _CHANGES | ({_put_behind_a_branch: 0} if is_late and not call.is_ours else {})


def neighbour(function: str, parts: Parts, call: CompilerCall, chance: Random) -> str:
    """With one change or a few, and now and then in other surroundings, or only that."""
    draft, changes = Draft(function, parts), _changes_under(call)
    is_moved = surroundings.vary(draft, call, chance)
    left = chance.choice([0] * is_moved + [1, 1, 1, 1, 2, 2, 3])
    for change in chance.choices(list(changes), list(changes.values()), k=20):
        if not left:
            break
        if change(draft, chance) and (left := left - 1):
            draft = Draft(draft.text(), parts)
    return draft.text()


def _any(chance: Random, items: Iterable[Item]) -> Item | None:
    return chance.choice(listed) if (listed := list(items)) else None


def _move_constant(draft: Draft, chance: Random) -> bool:
    places = [(inst, n) for inst, n in data_operands(draft) if lanes_of(inst.operands[n])]
    if not (place := _any(chance, places)):
        return False
    inst, index = place
    others = [e for i, n in places for e in lanes_of(i.operands[n]) or () if isinstance(e, Const)]
    old = inst.operands[index]
    elements, at = list(lanes_of(old) or ()), chance.randrange(old.type.lanes)
    element = elements[at]
    moved = constants.near(
        element if isinstance(element, Const) else Const(element.type, 0), others, chance
    )
    new: Value = in_range(inst, index, moved, chance)
    is_mask = inst.op == "shufflevector" and index == 2
    if chance.random() < (0.2 if is_mask else 0.05) and (
        inst.op in ops.LISTED or len(elements) > 1
    ):
        new = Undef(element.type, is_mask or chance.random() < 0.5)
    elements[at] = new
    if len(set(lanes_of(old) or ())) == 1 and chance.random() < 0.5:
        elements = [new] * len(elements)
    inst.set_operand(
        index, Aggregate(old.type, tuple(elements)) if isinstance(old.type, VectorType) else new
    )
    return inst.operands[index] != old


def _flags_for(inst: Inst) -> tuple[str, ...]:
    is_float = isinstance(inst.type.scalar, FloatType) and inst.op in _TAKE_FAST_MATH
    return _FAST_MATH if is_float or inst.op == "fcmp" else _FLAGS.get(inst.op, ())


def _add_flag(draft: Draft, chance: Random) -> bool:
    absent = ((i, flag) for i in draft.function for flag in _flags_for(i) if flag not in i.flags)
    if not (place := _any(chance, absent)):
        return False
    inst, flag = place
    return edit_head(inst, rf"\b{inst.op} ", f"{inst.op} {flag} ")


def _drop_flag(draft: Draft, chance: Random) -> bool:
    present = ((i, flag) for i in draft.function for flag in _flags_for(i) if flag in i.flags)
    if not (place := _any(chance, present)):
        return False
    inst, flag = place
    # A fold may be content with the flag on any one of its instructions.
    for each in chance.choice([[inst], [i for i in draft.function if flag in i.flags]]):
        edit_head(each, r"\bfast ", " ".join([*sorted(ops.FAST_MATH), ""]))
        edit_head(each, rf"\b{flag} ", "")
    return True


def _toggle_policy(draft: Draft, chance: Random) -> bool:
    """Volatile, glc or swizzled: in one access of an image or a buffer, or in all of its kind."""
    calls = (i for i in draft.function if re.match(r"llvm\.amdgcn\..*(image|buffer)\.", i.callee))
    inst = _any(chance, (each for each in calls if each.operands))
    if not (inst and isinstance(policy := inst.operands[-1], Const) and policy.type is I32):
        return False
    can_swizzle = "raw." in inst.callee or "struct." in inst.callee
    toggled = Const(I32, policy.bits ^ chance.choice([1 << 31, 1 << 31, 1, *[8] * can_swizzle]))
    alike = [each for each in draft.function if each.callee == inst.callee]
    for each in chance.choice([[inst], alike]) if len(alike) > 1 else alike:
        each.set_operand(len(each.operands) - 1, toggled)
    return True


def _gather(draft: Draft, chance: Random) -> bool:
    """Four texels of one channel, for four channels of one texel."""
    samples = (i for i in draft.function if _CAN_GATHER.match(i.callee) and i.type.lanes == 4)
    if not (inst := _any(chance, samples)):
        return False
    inst.set_operand(0, Const(I32, 1 << chance.randrange(4)))
    return edit_head(inst, r"\.sample\.", ".gather4.")


def _toggle_argument(draft: Draft, chance: Random) -> bool:
    """`inreg` makes it uniform."""
    if not (argument := _any(chance, (each for each in draft.parameters if each.users))):
        return False
    words = ["noundef", *(["inreg"] * 3 if draft.is_for_gpu and not draft.is_kernel else [])]
    if (
        isinstance(argument.type, IntType)
        and argument.type.bits < 32
        and "amdgpu_" not in draft.head
    ):
        words += ["zeroext", "signext"]
    word, text = f" {chance.choice(words)}", draft.parameters[argument]
    plain = re.sub(" (zero|sign)ext", "", text) if word.endswith("ext") else text
    draft.parameters[argument] = text.replace(word, "") if word in text else plain + word
    return True


def _toggle_divergence(draft: Draft, chance: Random) -> bool:
    if not (draft.is_for_gpu and "amdgpu_" not in draft.head.replace("amdgpu_kernel", "")):
        return False
    ids = [inst for inst in draft.function if "workitem.id" in inst.callee]
    if inst := _any(chance, ids):
        return edit_head(inst, "workitem", "workgroup")
    if not (
        place := _any(chance, (p for p in free_operands(draft) if p[0].operands[p[1]].type is I32))
    ):
        return False
    inst, index = place
    lane = draft.add(inst, I32, "call i32 @llvm.amdgcn.workitem.id.x()")
    inst.set_operand(index, draft.add(inst, I32, "xor i32 $, $", inst.operands[index], lane))
    return True


def _swap_operands(draft: Draft, chance: Random) -> bool:
    places = free_operands(draft)
    pairs = (
        (inst, a, b)
        for inst, a in places
        for b in range(a)
        if (inst, b) in places and inst.operands[a].type is inst.operands[b].type
    )
    if not (pair := _any(chance, pairs)):
        return False
    inst, a, b = pair
    operands = list(inst.operands)
    operands[a], operands[b] = operands[b], operands[a]
    inst.set_operands(operands)
    return operands[a] != operands[b]


def _exchange_for_sibling(draft: Draft, chance: Random) -> bool:
    def siblings(inst: Inst) -> list[tuple[str, str]]:
        if inst.op in _PREDICATES:
            return [(rf"\b{inst.predicate} ", f"{each} ") for each in _PREDICATES[inst.op]]
        families = (_INTRINSICS if inst.callee else _OPCODES).split("|")
        families += ["fma amdgcn.fmed3"] * (draft.is_for_gpu and inst.type is F32)
        # The flags of one integer operation need not suit another.
        flags = "" if inst.op in ops.FLOAT_BINARY else "((nuw|nsw|exact|disjoint|nneg) )*"
        form, new = (r"@llvm\.{}(?=[.(])", "@llvm.{}") if inst.callee else ("^{} " + flags, "{} ")
        return [
            (form.format(old), new.format(other))
            for family in map(str.split, families)
            for old in family
            if re.search(form.format(old), inst.text)
            for other in family
            if other != old
        ]

    if not (inst := _any(chance, filter(siblings, draft.function))):
        return False
    # A fold often wants the same operation twice.
    alike = [each for each in draft.function if (each.op, each.callee) == (inst.op, inst.callee)]
    exchange = chance.choice(siblings(inst))
    for each in chance.choice([[inst], alike]):
        edit_head(each, *exchange)
    return True


def _exchange_for_stranger(draft: Draft, chance: Random) -> bool:
    """Any other operation on two numbers, be it an instruction or an intrinsic."""
    pairs = (i for i in inner(draft) if [x.type for x in i.operands] == [i.type] * 2)
    if not (inst := _any(chance, (each for each in pairs if is_number(each.type)))):
        return False
    type_, (x, y) = inst.type, inst.operands
    names = _FLOAT_PAIRS if isinstance(type_.scalar, FloatType) else _INTEGER_PAIRS
    op = chance.choice(names + ["amdgcn.fmul.legacy"] * 2 * (type_ is F32 and draft.is_for_gpu))
    if op in ops.SHIFTS and isinstance(y, Const):
        y = Const(type_, y.bits % type_.bits)
    is_call = op not in ops.BINARY
    template = f"call {type_} @llvm.{op}({type_} $, {type_} $)" if is_call else f"{op} {type_} $, $"
    inst.replace_uses_with(draft.add(inst, type_, template, x, y))
    inst.erase()
    return True


def _change_type(draft: Draft, chance: Random) -> bool:
    if change := _any(chance, retype.changes(draft)):
        retype.apply(draft, change)
    return bool(change)


def _change_source_type(draft: Draft, chance: Random) -> bool:
    """One cast starts from another width, to which its source is first resized."""
    if not (inst := _any(chance, (i for i in inner(draft) if i.op in retype.RESIZES))):
        return False
    source = inst.operands[0]
    widths = (each for each in retype.widths(source.type.scalar) if each is not inst.type.scalar)
    between = source.type.with_scalar(chance.choice(list(widths)))
    for type_ in (between, inst.type):
        cast = retype.resize(inst.op, source.type, type_)
        source = draft.add(inst, type_, f"{cast} {source.type} $ to {type_}", source)
    inst.replace_uses_with(source)
    inst.erase()
    return True


def _use_again(draft: Draft, chance: Random) -> bool:
    if not (inst := _any(chance, (each for each in inner(draft) if is_number(each.type)))):
        return False
    following, value = inst.next, inst
    if inst.type.scalar is I1:
        wide = inst.type.with_scalar(I32)
        value = draft.add(following, wide, f"zext {inst.type} $ to {wide}", inst)
    elif chance.random() < 0.4:
        value = _operated_on(draft, following, inst, chance)
    draft.attributes = [each for each in draft.attributes if not _PROMISES_NO_STORE.match(each)]
    address = draft.argument(pointer(int(draft.is_for_gpu), 64))
    draft.add(following, VOID, f"store {value.type} $, {address.type} $", value, address)
    return True


def _operated_on(draft: Draft, before: Inst, value: Value, chance: Random) -> Inst:
    """The value after one more operation, of those that folds look through."""
    type_, scalar = value.type, value.type.scalar
    is_float = isinstance(scalar, FloatType)
    if isinstance(type_, VectorType) and chance.random() < 0.35:
        picks = tuple(Const(I32, chance.randrange(2 * type_.lanes)) for _ in range(type_.lanes))
        mask = Aggregate(type_.with_scalar(I32), picks)
        other = (
            draft.argument(type_) if chance.random() < 0.3 else chance.choice([value, zero(type_)])
        )
        template = f"shufflevector {type_} $, {type_} $, {mask.type} $"
        return draft.add(before, type_, template, value, other, mask)
    widths = (F16, F32) if is_float else map(integer, (8, 16, 32))
    narrower = [each for each in widths if each.bits < scalar.bits]
    if narrower and chance.random() < 0.25:
        narrow = type_.with_scalar(chance.choice(narrower))
        down, up = ("fptrunc", "fpext") if is_float else ("trunc", chance.choice(["zext", "sext"]))
        value = draft.add(before, narrow, f"{down} {type_} $ to {narrow}", value)
        return draft.add(before, type_, f"{up} {narrow} $ to {type_}", value)
    twin = integer(scalar.bits) if is_float else _FLOAT_OF_WIDTH.get(scalar.bits)
    if twin and chance.random() < 0.15:  # one on its bits, taken for the other kind of number
        as_twin = type_.with_scalar(twin)
        value = draft.add(before, as_twin, f"bitcast {type_} $ to {as_twin}", value)
        value = _operated_on(draft, before, value, chance)
        return draft.add(before, type_, f"bitcast {as_twin} $ to {type_}", value)
    constant = constants.boundary(scalar, chance)
    op = chance.choice(
        "fneg fneg fabs fabs canonicalize fmul fadd".split()
        if is_float
        else "and and or xor add shl lshr ashr".split()
    )
    if op == "fneg":
        return draft.add(before, type_, f"fneg {type_} $", value)
    if op in ("fabs", "canonicalize"):
        return draft.add(before, type_, f"call {type_} @llvm.{op}({type_} $)", value)
    if op in ops.SHIFTS:
        constant = Const(scalar, chance.choice([1, 4, 8, 16, 24, 31, 32]) % scalar.bits)
    return draft.add(before, type_, f"{op} {type_} $, $", value, splat(type_, constant))


def _insert_operation(draft: Draft, chance: Random) -> bool:
    places = (p for p in free_operands(draft) if isinstance(p[0].operands[p[1]], Local))
    if not (place := _any(chance, places)):
        return False
    inst, index = place
    inst.set_operand(index, _operated_on(draft, inst, inst.operands[index], chance))
    return True


def _replace_operand(draft: Draft, chance: Random) -> bool:
    """By a constant, by a value that we know nothing of, or by another that is there."""
    if not (place := _any(chance, free_operands(draft))):
        return False
    inst, index = place
    old, way = inst.operands[index], chance.random()
    others = [each for each in draft.available(inst, old.type) if each is not old]
    if others and way < 0.45:
        inst.set_operand(index, chance.choice(others))
    elif isinstance(old, Constant) or (isinstance(old, Inst) and way < 0.7):
        inst.set_operand(index, draft.argument(old.type))
    else:
        constant = in_range(inst, index, constants.boundary(old.type.scalar, chance), chance)
        inst.set_operand(index, splat(old.type, constant))
    draft.drop_unused()
    return True


def _put_behind_a_branch(draft: Draft, chance: Random) -> bool:
    plain = (inst for inst in inner(draft) if inst.op not in ("alloca", "opaque"))
    movable = (inst for inst in plain if inst.type is VOID or is_number(inst.type))
    if not (inst := _any(chance, movable)):
        return False
    before, join, guarded = inst.block, draft.split(inst.next, "join"), draft.split(inst, "then")
    assert before
    selector = draft.argument(I32)
    if draft.is_for_gpu and not draft.is_kernel and chance.random() < 0.4:
        draft.parameters[selector] += " inreg"
    taken = draft.add(before.end, I1, "icmp slt i32 $, $", selector, Const(I32, 1))
    draft.add(before.end, VOID, "br i1 $, label $, label $", taken, guarded, join)
    draft.add(guarded.end, VOID, "br label $", join)
    if inst.type is not VOID:
        skipped = zero(inst.type)
        merged = draft.add(
            join.end.next,
            inst.type,
            f"phi {inst.type} [ $, $ ], [ $, $ ]",
            skipped,
            guarded,
            skipped,
            before,
        )
        inst.replace_uses_with(merged)
        merged.set_operand(0, inst)
    return True


_CHANGES: dict[Change, int] = {
    _move_constant: 8,
    _drop_flag: 10,
    _add_flag: 2,
    _exchange_for_sibling: 4,
    _exchange_for_stranger: 2,
    _replace_operand: 4,
    _use_again: 3,
    _insert_operation: 5,
    _change_type: 4,
    _change_source_type: 3,
    _swap_operands: 2,
    _toggle_argument: 2,
    _toggle_policy: 2,
    _gather: 2,
    _toggle_divergence: 1,
    _put_behind_a_branch: 1,
}
