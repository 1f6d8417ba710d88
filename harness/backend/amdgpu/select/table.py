"""One-to-one selection: the instruction for each node, with no rule involved."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from harness.backend.amdgpu.graph.nodes import detail_of
from harness.backend.amdgpu.machine.details import Access, InlineAsm, Space
from harness.backend.amdgpu.machine.mir import MInst, copies
from harness.backend.amdgpu.machine.opcodes import OPCODES
from harness.backend.amdgpu.machine.registers import FILES, Imm, Modified, Ref, Register
from harness.backend.amdgpu.select import control, division, floats, integers, memory, resources
from harness.backend.amdgpu.select.selector import Selector, Words, is_undefined, split
from harness.errors import Error
from harness.ir.types import F32
from harness.ir.values import Const, Inst


def _regroup(node: Inst, s: Selector) -> Words:
    return tuple(word for operand in node.operands for word in s.words(operand))


def _part(node: Inst, s: Selector) -> Words:
    whole, index = node.operands
    assert isinstance(index, Const)
    return (s.words(whole)[index.bits],)


def _freeze(node: Inst, s: Selector) -> Words:
    """A register holds one value however poisoned it is; only an unwritten one can change."""
    return tuple(Imm(0) if is_undefined(word) else word for word in _regroup(node, s))


def _fence(node: Inst, s: Selector) -> Words:
    words = _regroup(node, s)
    s.code.append(MInst(OPCODES["fence"], sources=list(map(Modified, words))))
    return words


def _select(node: Inst, s: Selector) -> Words:
    condition, if_true, if_false = node.operands
    if node.type is F32:
        return s.result("v_cndmask_b32", s.modified(if_false), s.modified(if_true), condition)
    return s.result("v_cndmask_b32", if_false, if_true, condition)


def _asm(node: Inst, s: Selector) -> Words:
    asm, sources = detail_of(node, InlineAsm), []
    for constraint, operand in zip(asm.inputs, node.operands):
        if isinstance(operand, Const) and constraint in "in":
            sources.append(Modified(Imm(operand.signed)))
        else:
            sources.append(Modified(s.gather(s.words(operand), constraint)))
    s.in_m0 = None
    results = [Register(asm.output[-1], s.size_of(node.type)).whole] if asm.output else []
    s.code.append(
        MInst(OPCODES["asm"], results, sources, early_clobber="&" in asm.output, detail=asm)
    )
    return split(results[0]) if results else ()


def _first_lane(node: Inst, s: Selector) -> Words:
    return (s.gather(_regroup(node, s), "s"),)


def _access(node: Inst, s: Selector) -> Words:
    access = detail_of(node, Access)
    if access.image:
        return resources.image(node, s)
    return resources.buffer(node, s) if access.space is Space.RESOURCE else memory.access(node, s)


def _return(node: Inst, s: Selector) -> Words:
    registers = [Ref(FILES[bank], index) for bank, index in s.graph.results]
    for register, word in zip(registers, _regroup(node, s), strict=True):
        s.code += copies(register, word)
    s.code.append(MInst(OPCODES["return"], sources=list(map(Modified, registers))))
    return ()


_TABLE: dict[str, Callable[[Inst, Selector], Words]] = {
    **dict.fromkeys(integers.BINARY, integers.binary),
    "sext_inreg": integers.sign_extend,
    **dict.fromkeys(integers.DIRECT, integers.direct),
    "class": partial(floats.of_operand_type, "cmp_class"),
    "cvt_pkrtz": partial(floats.of_operand_type, "cvt_pkrtz_f16"),
    **{
        op: partial(floats.of_operand_type, op)
        for op in ("cvt_pknorm_i16", "cvt_pknorm_u16", "frexp_exp_i32")
    },
    "icmp": lambda node, s: s.result(f"v_cmp_{integers.condition_name(node)}", *node.operands),
    **dict.fromkeys(floats.ARITHMETIC, floats.arithmetic),
    **dict.fromkeys(("fpext", "fptrunc", "uitofp", "sitofp", "fptoui", "fptosi"), floats.convert),
    **dict.fromkeys(("fneg", "fabs", "copysign"), floats.sign_operation),
    **dict.fromkeys(("canonicalize", "clamp"), floats.canonicalize),
    **dict.fromkeys(("interp_p1", "interp_p2"), floats.interpolate),
    "cvt_ubyte": floats.convert_byte,
    **dict.fromkeys(("cvt_u16", "cvt_i16"), floats.convert_short),
    "fcmp": floats.compare,
    "fdiv": division.divide,
    "lane": floats.lane,
    "pack": floats.pack,
    "load": _access,
    "store": _access,
    "export": resources.export,
    "address": memory.address_of_symbol,
    "barrier": memory.barrier,
    "memory_fence": memory.fence,
    "readfirstlane": _first_lane,
    "per_lane": control.per_lane,
    "bitcast": _regroup,
    "build": _regroup,
    "part": _part,
    "freeze": _freeze,
    "fence": _fence,
    "select": _select,
    "asm": _asm,
    "ret": _return,
}


def select_node(node: Inst, s: Selector) -> Words:
    if node.op not in _TABLE:
        raise Error(f"no instruction is selected for the node '{node.op}'; see select/table.py")
    return _TABLE[node.op](node, s)
