"""Takes from a function all that its fault does not need."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from harness.fuzz import retype
from harness.fuzz.draft import Draft, edit_head, is_number, rewrite, zero
from harness.fuzz.trial import Bench, Fate, Result
from harness.ir import cfg
from harness.ir.types import VOID, PointerType
from harness.ir.values import Block, Inst

Step = Callable[[Draft], object]
_AT_ONCE = 6
_TRIES, _TRIES_OF_A_HANG, _TIMEOUT_OF_A_HANG = 1500, 40, 3
_ENDS = ("ret", "br", "switch", "unreachable", "invoke", "resume")


def reduced(bench: Bench, fault: Result) -> Result:
    """It keeps its kind of fault and, for a crash, its message."""
    budget, at_once, seen = _TRIES, _AT_ONCE, set[str]()
    if fault.fate is Fate.HANGS:
        budget, at_once = _TRIES_OF_A_HANG, 1
        bench = replace(bench, timeout=min(bench.timeout, _TIMEOUT_OF_A_HANG))
    smaller, has_shrunk = _smaller(fault.function, bench, seen), False
    while budget > 0 and (some := list(islice(smaller, at_once))):
        budget -= len(some)
        if found := next((each for each in bench.results(some) if _is_same(each, fault)), None):
            fault, has_shrunk = found, True
            smaller = _smaller(fault.function, bench, seen)
    return next(bench.results([fault.function])) if has_shrunk else fault


def gist(result: Result) -> str:
    """What tells one crash from another: its message, without names and numbers."""
    if result.fate is not Fate.CRASHES:
        return ""
    lines = [
        line for line in result.detail.splitlines() if re.search(r"(?i)error|assert|\*\*\*", line)
    ]
    lines = [line for line in lines if "internal error; please" not in line]
    # A traceback ends with its cause, and LLVM's report starts with it.
    line = "".join(lines[-1:] if "Traceback" in result.detail else lines[:1])
    line = re.sub(r"^\S+: error: (in function \S+ )?", "", line)
    return re.sub(r"[%@][-\w.]+|\b\w*\d\w*\b", "_", ":".join(line.split(":")[:3]))[:100]


def _is_same(result: Result, fault: Result) -> bool:
    return result.fate is fault.fate and gist(result) == gist(fault)


def _size(function: str) -> tuple[int, int]:
    return function.count("\n"), len(re.findall(r"[^\s,()]+", function))


def _smaller(function: str, bench: Bench, seen: set[str]) -> Iterator[str]:
    """The smallest first, without those that have been tried."""
    found = []
    for step in _steps(Draft(function, bench.parts)):
        step(draft := Draft(function, bench.parts))
        _tidy(draft)
        found.append(draft.text())
    for text in sorted(dict.fromkeys(found), key=_size):
        if (
            _size(text) < _size(function)
            and (key := re.sub(r"@\w+\(", "", text, count=1)) not in seen
        ):
            seen.add(key)
            yield text


def _steps(draft: Draft) -> Iterator[Step]:
    """Each is applied to a fresh copy, so it knows an instruction by its number."""
    yield lambda copy: None
    for n, inst in enumerate(draft.instructions):
        if inst.op in ("br", "switch"):
            count = sum(isinstance(operand, Block) for operand in inst.operands)
            yield from (partial(_branch_always, n, way) for way in range(count if count > 1 else 0))
        elif inst.op not in _ENDS:
            yield partial(_cut, n)
        if is_number(inst.type) and inst.op not in _ENDS:
            yield partial(_end_with, n)
            same = (k for k, operand in enumerate(inst.operands) if operand.type is inst.type)
            yield from (partial(_bypass, n, k) for k in same)
        yield from (partial(_drop_flag, n, flag) for flag in sorted(inst.flags))
    yield from (partial(_drop_attribute, n) for n in range(len(draft.attributes)))
    yield from (partial(_drop_words, n) for n in range(len(draft.parameters)))
    yield from (partial(_retype, n) for n, _ in enumerate(retype.changes(draft)))
    yield _drop_convention


def _cut(number: int, draft: Draft) -> None:
    inst = draft.instructions[number]
    if inst.users:
        is_passable = is_number(inst.type) or isinstance(inst.type, PointerType)
        inst.replace_uses_with(draft.argument(inst.type) if is_passable else zero(inst.type))
    inst.erase()


def _bypass(number: int, operand: int, draft: Draft) -> None:
    inst = draft.instructions[number]
    if inst.operands[operand] is not inst:
        inst.replace_uses_with(inst.operands[operand])
        inst.erase()


def _end_with(number: int, draft: Draft) -> None:
    """It becomes an ordinary function that returns this value."""
    inst = position = draft.instructions[number]
    while position.next.op == "phi":
        position = position.next
    block = inst.block
    assert block
    draft.split(position.next, "rest")
    draft.add(block.end, VOID, f"ret {inst.type} $", inst)
    for each in draft.instructions:
        if each.op == "ret" and each.block is not block:
            rewrite(each, f"ret {inst.type} $", [zero(inst.type)])
    convention = (
        "amdgpu_ps " if "amdgpu_ps" in draft.head and inst.type.scalar.text == "float" else ""
    )
    draft.head = f"define {convention}{inst.type} "


def _branch_always(number: int, way: int, draft: Draft) -> None:
    inst = draft.instructions[number]
    rewrite(inst, "br label $", [[each for each in inst.operands if isinstance(each, Block)][way]])


def _drop_flag(number: int, flag: str, draft: Draft) -> None:
    edit_head(draft.instructions[number], rf"\b({flag}|fast) ", "")


def _drop_attribute(number: int, draft: Draft) -> None:
    del draft.attributes[number]


def _drop_words(number: int, draft: Draft) -> None:
    argument = list(draft.parameters)[number]
    draft.parameters[argument] = argument.type.text


def _retype(number: int, draft: Draft) -> None:
    retype.apply(draft, list(retype.changes(draft))[number])


def _drop_convention(draft: Draft) -> None:
    draft.head = f"define {draft.function.result_type} "


def _tidy(draft: Draft) -> None:
    function = draft.function
    reached = cfg.reverse_postorder(function)
    for inst in (inst for block in function.blocks if block not in reached for inst in list(block)):
        inst.erase()
    function.blocks = [block for block in function.blocks if block in reached]
    for phi in [inst for inst in function if inst.op == "phi"]:
        _drop_lost_edges(phi, reached)
    for block in reached:
        while block in function.blocks and (following := _sole_successor(block, draft)):
            block.end.previous.erase()
            following.replace_uses_with(block)
            for inst in list(following):
                inst.unlink()
                block.append(inst)
            function.blocks.remove(following)
    draft.drop_unused()
    draft.parameters = {each: text for each, text in draft.parameters.items() if each.users}


def _drop_lost_edges(phi: Inst, reached: list[Block]) -> None:
    incoming = dict(zip(phi.operands[1::2], phi.operands[::2]))
    ways = [block for block in reached for each in cfg.successors(block) if each is phi.block]
    pairs = [(incoming[block], block) for block in ways if block in incoming]
    if len(pairs) == 1 and pairs[0][0] is not phi:
        phi.replace_uses_with(pairs[0][0])
        phi.erase()
    elif 2 * len(pairs) != len(phi.operands):
        template = f"phi {phi.type} {', '.join(['[ $, $ ]'] * len(pairs))}"
        rewrite(phi, template, [each for pair in pairs for each in pair])


def _sole_successor(block: Block, draft: Draft) -> Block | None:
    """One that has no other predecessor."""
    successors = cfg.successors(block)
    edges = (each for other in draft.function.blocks for each in cfg.successors(other))
    is_sole = len(successors) == 1 and sum(each is successors[0] for each in edges) == 1
    return successors[0] if is_sole and successors[0] is not block else None
