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
_AT_ONCE = 4
_BUDGET = 15_000  # instructions to compile and judge: about half a minute
_TRIES_OF_A_HANG, _TIMEOUT_OF_A_HANG = 20, 3
_ENDS = ("ret", "br", "switch", "unreachable", "invoke", "resume")


def reduced(bench: Bench, fault: Result) -> Result:
    """It keeps its kind of fault and, for a crash, its message."""
    budget, at_once, seen = _BUDGET, _AT_ONCE, set[str]()
    if fault.fate is Fate.HANGS:
        budget, at_once = _TRIES_OF_A_HANG * _size(fault.function)[0], 1
        bench = replace(bench, timeout=min(bench.timeout, _TIMEOUT_OF_A_HANG))
    # It goes round the steps, and after a success goes on from the same one.
    smaller = _smaller(fault.function, bench, seen, 0)
    while budget > 0 and (some := dict(islice(smaller, at_once))):
        for position, result in zip(some, bench.results(list(some.values()))):
            budget -= _size(result.function)[0]
            if is_same(result, fault):
                fault, smaller = result, _smaller(result.function, bench, seen, position)
                break
            seen.add(_key(result.function))
    return fault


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


def is_same(result: Result, fault: Result) -> bool:
    return result.fate is fault.fate and gist(result) == gist(fault)


def _size(function: str) -> tuple[int, int]:
    return function.count("\n"), len(re.findall(r"[^\s,()]+", function))


def _key(function: str) -> str:
    return re.sub(r"@\S+\(", "", function, count=1)


def _smaller(function: str, bench: Bench, seen: set[str], start: int) -> Iterator[tuple[int, str]]:
    """What each step makes of it, with the step's position."""
    steps, made = list(enumerate(_steps(Draft(function, bench.parts)))), set[str]()
    for position, step in (*steps[start:], *steps[:start]):
        step(draft := Draft(function, bench.parts))
        _tidy(draft)
        text = draft.text()
        if _size(text) < _size(function) and _key(text) not in seen and text not in made:
            made.add(text)
            yield position, text


def _steps(draft: Draft) -> Iterator[Step]:
    """The boldest first. Each is applied to a fresh copy, so it knows an instruction by number."""
    numbered = list(enumerate(draft.instructions))
    inner = [n for n, inst in numbered if inst.op not in _ENDS]
    values = [(n, inst) for n, inst in numbered if is_number(inst.type) and inst.op not in _ENDS]
    yield lambda copy: None
    for n, inst in numbered:
        count = sum(
            isinstance(each, Block) for each in inst.operands if inst.op in ("br", "switch")
        )
        yield from (partial(_branch_always, n, way) for way in range(count if count > 1 else 0))
    for size in (1 << power for power in reversed(range((len(inner) // 2 or 1).bit_length()))):
        yield from (partial(_cut, inner[n : n + size]) for n in range(0, len(inner), size))
    yield from (partial(_end_with, n) for n, _ in values)
    for n, inst in values:
        same = (k for k, operand in enumerate(inst.operands) if operand.type is inst.type)
        yield from (partial(_bypass, n, k) for k in same)
    yield from (partial(_drop_flag, n, flag) for n, inst in numbered for flag in sorted(inst.flags))
    yield from (partial(_drop_attribute, n) for n in range(len(draft.attributes)))
    yield from (partial(_drop_words, n) for n in range(len(draft.parameters)))
    yield from (partial(_retype, n) for n, _ in enumerate(retype.changes(draft)))
    yield _drop_convention


def _cut(numbers: list[int], draft: Draft) -> None:
    """An argument stands for each value that is still needed."""
    instructions = draft.instructions
    for inst in (instructions[number] for number in reversed(numbers)):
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
