"""Takes from a pipeline all the passes that a fault does not need."""

from __future__ import annotations

from dataclasses import replace

from harness.fuzz.reduce import is_same
from harness.fuzz.trial import Bench, Fate, Result
from harness.runner.pipelines import Pipeline, pipeline_of

_TRIES, _TRIES_OF_A_HANG = 400, 16


def with_fewer_passes(bench: Bench, fault: Result) -> tuple[Bench, Result]:
    """It drops halves of the pipeline, then quarters, and so on, each time from the end."""
    if not (whole := pipeline_of(bench.call)):
        return bench, fault
    kept = list(range(len(whole.passes)))
    size, tries = len(kept) // 2, _TRIES_OF_A_HANG if fault.fate is Fate.HANGS else _TRIES
    while size and tries:
        count = len(kept)
        for end in range(count, 0, -size):
            if not (fewer := kept[: max(end - size, 0)] + kept[end:]) or not tries:
                continue
            tries -= 1
            if found := _shown_by(whole.only(fewer), bench, fault):
                (bench, fault), kept = found, fewer
        size = size // 2 or int(len(kept) < count)
    # `opt` adds the adaptors by itself, where it can.
    bare = replace(whole, text=",".join(whole.only(kept).passes))
    return (len(kept) < len(whole.passes) and _shown_by(bare, bench, fault)) or (bench, fault)


def _shown_by(pipeline: Pipeline, bench: Bench, fault: Result) -> tuple[Bench, Result] | None:
    other = replace(bench, call=pipeline.as_call())
    result = other.alone(fault.function, fault.name)
    return (other, result) if is_same(result, fault) else None
