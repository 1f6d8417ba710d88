"""Which values differ between the lanes of a wave, and the way that the wave takes.

Each depends on the other. A wave visits the blocks in one order, and runs the earliest that a lane
wants. The other lanes *wait* for theirs, in a mask. So lanes meet again as soon as they can, a
uniform branch stays a branch, and no graph needs restructuring. This is Moll and Hack's partial
control-flow linearization (PLDI 2018).

A phi is divergent if lanes can come to it while others wait there. A value that is used after its
loop is divergent if lanes can leave that loop while others go on.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

from harness.backend.amdgpu.analysis.flow import Flow
from harness.backend.amdgpu.graph.nodes import Detailed, LiveIn
from harness.ir import cfg
from harness.ir.values import Block, Inst, Value

_PER_LANE = frozenset({"interp_p1", "interp_p2", "mbcnt_lo", "mbcnt_hi"})
_UNIFORM = frozenset({"readfirstlane"})


@dataclass(eq=False)
class Stop:
    """A place on the wave's way: a block or, after a loop's last block, the jump to its start."""

    index: int
    block: Block  # or the loop's header
    ends_loop: bool = False
    # The stops that lanes may be waiting for, as the wave comes and while it runs this one.
    on_arrival: set[Stop] = field(default_factory=set)
    waiting: set[Stop] = field(default_factory=set)
    is_entered_with_lanes: bool = False  # otherwise all its lanes have waited for it
    may_be_empty: bool = False
    merges_lanes: bool = False
    has_stragglers: bool = False  # at a loop's end: some lanes may have left the loop already

    @property
    def skips_to(self) -> Stop | None:
        """Where the wave goes if no lane wants this stop."""
        others = self.on_arrival - {self}
        return earliest(others) if others and self.may_be_empty else None


def earliest(stops: Collection[Stop]) -> Stop:
    return min(stops, key=lambda stop: stop.index)


class Divergence:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.stops: list[Stop] = []
        self.stop_of: dict[Block, Stop] = {}
        self._end_of: dict[Block, Stop] = {}
        for block, following in zip(flow.order, [*flow.order[1:], None]):
            self.stop_of[block] = self._add(block)
            for header in reversed(flow.loops[block]):
                if not following or header not in flow.loops[following]:
                    self._end_of[header] = self._add(header, ends_loop=True)
        self._divergent: set[Value] = set()
        # Nothing is ever taken back, and only a loop's end tells an earlier stop anything.
        self._is_settled = False
        while not self._is_settled:
            self._is_settled = True
            for stop in self.stops:
                self._visit(stop)

    def is_divergent(self, value: Value) -> bool:
        return value.bank == "v" if isinstance(value, LiveIn) else value in self._divergent

    def mark(self, node: Inst) -> None:
        self._divergent.add(node)

    def leaves_divergent_loop(self, value: Value, user: Block) -> bool:
        loops = self.flow.loops
        around = loops[value.block] if isinstance(value, Inst) and value.block else ()
        return any(self._end_of[h].has_stragglers and h not in loops[user] for h in around)

    def targets(self, block: Block) -> list[Stop]:
        """For each successor, the stop that a lane goes to."""
        loops = self.flow.loops[block]
        return [(self._end_of if s in loops else self.stop_of)[s] for s in cfg.successors(block)]

    def _add(self, block: Block, ends_loop: bool = False) -> Stop:
        self.stops.append(Stop(len(self.stops), block, ends_loop))
        return self.stops[-1]

    def _visit(self, stop: Stop) -> None:
        stop.waiting |= stop.on_arrival - {stop}
        if empty_way := stop.skips_to:
            empty_way.on_arrival |= stop.on_arrival - {stop}
            empty_way.may_be_empty = True
        block = stop.block
        if stop.ends_loop:
            header = self.stop_of[block]
            self._is_settled &= stop.waiting <= header.waiting
            self._is_settled &= header.merges_lanes or not stop.merges_lanes
            header.waiting |= stop.waiting
            header.merges_lanes |= stop.merges_lanes
            return
        for node in block:
            if node not in self._divergent and self._differs(node, stop):
                self._divergent.add(node)
                self._is_settled &= (
                    not any(user.op == "phi" for user in node.users) or not self._end_of
                )
        targets = self.targets(block)
        if block.end.previous in self._divergent and targets:
            self._go(stop, targets)
        else:
            for target in targets:
                self._go(stop, [target])

    def _differs(self, node: Inst, stop: Stop) -> bool:
        if node.op in _UNIFORM:
            return False
        if isinstance(node, Detailed) and node.is_source_of_divergence:
            return True
        return (
            node.op in _PER_LANE
            or (node.op == "phi" and stop.merges_lanes)
            or any(
                self.is_divergent(x) or self.leaves_divergent_loop(x, stop.block)
                for x in node.operands
            )
        )

    def _go(self, stop: Stop, targets: list[Stop]) -> None:
        """The lanes of a stop go on to these."""
        following = earliest({*stop.waiting, *targets})
        following.on_arrival |= stop.waiting | {each for each in targets if each is not following}
        following.is_entered_with_lanes |= following in targets
        following.may_be_empty |= targets != [following]
        for target in targets:
            target.merges_lanes |= target in stop.waiting
            for header in self.flow.loops[stop.block]:
                end = self._end_of[header]
                if following.index <= end.index < target.index and not end.has_stragglers:
                    end.has_stragglers, self._is_settled = True, False
