"""Which inputs went where, and which parts of a function no input was followed through."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.ir import cfg, ops
from harness.ir.types import VectorType
from harness.ir.values import Block, Const, Function, Inst, Local, Value
from harness.verify.langref.names import operation
from harness.verify.model.arrays import Mask

Edge = tuple[Block | None, Block]  # from nowhere, for a function's entry


class Outcome(NamedTuple):
    """One way in which a comparison, a select, a minimum or a branch can go."""

    inst: Inst
    element: int
    way: int  # a truth value; for a branch, the number of a case, and the default comes last


def decided_by(inst: Inst) -> Value | None:
    """The truth value of a comparison, or that of a select."""
    if inst.op in ops.COMPARISONS:
        return inst
    is_select = inst.op == "select" and isinstance(inst.operands[0], Local)
    return (
        inst.operands[0]
        if is_select and getattr(inst.operands[0], "op", "") not in ops.COMPARISONS
        else None
    )


def edge_case(inst: Inst) -> tuple[Value, Value] | None:
    """Two values whose being equal decides what an intrinsic does, as if it compared them."""
    name = operation(inst) if inst.call else ""
    if name in ("llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"):
        return inst, inst.operands[1]
    if name in ("llvm.ctlz", "llvm.cttz") and not isinstance(inst.type, VectorType):
        return inst.operands[0], Const(inst.type, 0)
    return None


def outcomes_of(inst: Inst) -> list[Outcome]:
    if inst.op in ("br", "switch") and len(inst.operands) > 1:
        return (
            [Outcome(inst, 0, way) for way in range(len(cfg.successors(inst.block)))]
            if inst.block
            else []
        )
    decided = inst if edge_case(inst) else decided_by(inst)
    elements = range(decided.type.lanes if decided else 0)
    return [Outcome(inst, element, way) for element in elements for way in (0, 1)]


@dataclass
class Paths:
    """Of one run."""

    taken: dict[Edge, Mask] = field(default_factory=dict)
    outcomes: dict[Outcome, Mask] = field(default_factory=dict)
    outside_uses: int = 0  # whether it reads, and whether it writes, memory that is not its own
    left: set[Block] = field(default_factory=set)  # in which we abandoned an input
    # The blocks that may leave a loop, and whether they do so at the same turn for all inputs.
    is_counted: dict[Block, bool] = field(default_factory=dict)
    cut_short: Mask | bool = False  # abandoned, but judged as far as their last call
    is_over_budget: bool = False
    is_undefined_later: bool = False  # some are judged only up to a call, for what follows it

    def add_abandoned(self, earlier: Paths, inputs: Mask) -> None:
        """Those of another run, which this one has gone without."""
        self.left |= earlier.left
        self.is_over_budget |= earlier.is_over_budget
        for edge, own in earlier.taken.items():
            self.take(edge, own & inputs)

    def decide(self, outcome: Outcome, inputs: Mask) -> None:
        self.outcomes[outcome] = inputs | self.outcomes.get(outcome, False)

    def take(self, edge: Edge, inputs: Mask) -> None:
        self.taken[edge] = self.taken[edge] | inputs if edge in self.taken else inputs


class Coverage:
    """Of all the runs of one side."""

    def __init__(self) -> None:
        self._followed: set[Edge] = set()
        self._lost: dict[Edge, None] = {}
        self._entered: set[Block] = set()
        self._left: set[Block] = set()
        self._seen: set[Outcome] = set()
        self.dead: set[Outcome | Block] = (
            set()
        )  # no input on which the function is defined has them

    def add(self, paths: Paths, judged: Mask, abandoned: Mask) -> None:
        self._left |= paths.left
        new = (item for item in paths.outcomes.items() if item[0] not in self._seen)
        self._seen.update([outcome for outcome, inputs in new if (inputs & judged).any()])
        for edge, inputs in paths.taken.items():
            self._entered.add(edge[1])
            if (inputs & (judged > paths.cut_short)).any():
                self._followed.add(edge)
            elif (inputs & (abandoned | paths.cut_short)).any():
                self._lost[edge] = None

    def has_followed(self, block: Block) -> bool:
        return any(target is block for _, target in self._followed)

    def missed(self, functions: Iterable[Function]) -> list[Outcome | Block]:
        """What no input was followed through, though one may exist."""
        found: list[Outcome | Block] = []
        known = {*self._seen, *self.dead, *(target for _, target in self._followed)}
        for block in (block for each in functions for block in cfg.reverse_postorder(each)):
            found += [block] if block.end.next.op != "unreachable" else []
            found += (outcome for inst in block for outcome in outcomes_of(inst))
        return [each for each in found if each not in known]

    def has_followed_all(self, blocks: Iterable[Block]) -> bool:
        """Whether some input was followed along each branch that leads anywhere."""
        edges = ((block, target) for block in blocks for target in _successors(block))
        return all(e in self._followed or e[1].end.previous.op == "unreachable" for e in edges)

    @property
    def has_come_to_a_return(self) -> bool:
        return any(block.end.previous.op == "ret" for block in self._entered)

    def gaps(self) -> Iterator[Inst]:
        """Instructions that only abandoned inputs came to, or might have come to later."""
        for start, target in self._lost:
            if (start, target) not in self._followed:
                yield start.end.previous if start and self.has_followed(target) else target.end.next
        seen, work = set(self._left), sorted(self._left, key=lambda block: block.end.next.text)
        for block in work:
            if block not in self._entered and block.end.next.op != "unreachable":
                yield block.end.next
            new = [each for each in _successors(block) if each not in seen]
            seen.update(new)
            work += new


def _successors(block: Block) -> list[Block]:
    match block.end.previous:
        case Inst("br", [Const(bits), *_]):
            return [cfg.successors(block)[0 if bits else 1]]
    return cfg.successors(block)
