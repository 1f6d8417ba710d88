"""Which pass of a pipeline is the first after which a function is wrong."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from harness.dialects import llvm_ir
from harness.files import encode
from harness.runner import pipelines
from harness.runner.calls import CompilerCall
from harness.verify.verdicts import Verdict

VerdictOn = Callable[[CompilerCall], Verdict]
_MOST_IN_TURN = 64


def culprit(call: CompilerCall, function: str, verdict_on: VerdictOn) -> str:
    """A sentence, or nothing if the call runs no pipeline of passes."""
    pipeline = pipelines.pipeline_of(call)
    if not pipeline or not (pipeline.passes[1:] or any(map(pipelines.is_preset, pipeline.passes))):
        return ""

    def after(count: int) -> Verdict:
        made = pipeline.only(range(count)).as_call().again()
        return Verdict.NOT_CHECKED if made.status else verdict_on(made)

    passes = pipeline.passes
    if not any(map(pipelines.is_preset, passes)) and after(len(passes)) is Verdict.DIFFERS:
        return _first_wrong(passes, after, f"of the {len(passes)} in the pipeline")
    # A plugin may add passes to a preset that have no name in a pipeline.
    alone = encode(llvm_ir.with_only([function], llvm_ir.as_text(call.input or b"")))
    if (small := call.again(source=alone)).status or verdict_on(small) is not Verdict.DIFFERS:
        small = call
    stages = [("", small.input), *pipelines.stages(small)]

    def at(count: int) -> Verdict:
        return verdict_on(replace(small, output=stages[count][1]))

    if not stages[1:] or at(len(stages) - 1) is not Verdict.DIFFERS:
        return "cannot tell which pass is at fault"
    return _first_wrong([name for name, _ in stages[1:]], at, "of those that change the module")


def _first_wrong(passes: Sequence[str], after: Callable[[int], Verdict], among: str) -> str:
    """`after` gives the verdict after so many passes."""
    after = cache(after)
    count = bisect_left(range(len(passes)), True, key=lambda n: after(n) is Verdict.DIFFERS)
    if count <= _MOST_IN_TURN:  # a later pass may have hidden an earlier fault for a while
        count = next((n for n in range(count) if after(n) is Verdict.DIFFERS), count)
    if not count:
        return "no pass is at fault: it also differs without any"
    name, place = passes[count - 1].partition("<")[0], f"(number {count} {among})"
    if after(count - 1) is Verdict.AGREES:
        return f"the pass {name} is at fault {place}"
    return f"it differs after the pass {name} {place}, and is not checked just before that"
