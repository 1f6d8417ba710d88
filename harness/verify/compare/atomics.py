"""Finds, for an atomic access or a fence of the output, the source's that it stands for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from harness.verify.compare import differences
from harness.verify.compare.refinement import Comparison
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import FENCE, Event, Sync
from harness.verify.verdicts import unexplained

LOAD, STORE, UPDATE = "atomic load", "atomic store", "atomic update"
_NEW_FENCE = unexplained("cannot tell whether a new fence stands for an ordering that is gone")


def match(comparison: Comparison, actual: Event) -> Iterator[tuple[Sync, Mask]]:
    """More loads and fences than the source has change nothing that it allows."""
    assert actual.sync
    left, found = actual.active & comparison.judged, actual.active & False
    for expected, inputs in comparison.upcoming(left):
        if expected.sync and (expected.kind == actual.kind or actual.kind not in (LOAD, FENCE)):
            found = found | inputs
            yield _take(comparison, expected, actual, inputs)
    if actual.kind == FENCE:
        comparison.doubt(_NEW_FENCE, left & ~found)
        yield from _adjoining(comparison, actual, found)
    elif actual.kind != LOAD:
        comparison.complain(left & ~found, f"'{actual.text}' happens, but not then in the input")


def _adjoining(comparison: Comparison, fence: Event, inputs: Mask) -> Iterator[tuple[Sync, Mask]]:
    """One fence serves for several, if nothing stands between them."""
    assert fence.sync
    while inputs.any():
        upcoming, inputs = comparison.upcoming(inputs), inputs & False
        for expected, own in upcoming:
            sync = expected.sync
            if sync and expected.kind == FENCE and fence.sync.ordering.includes(sync.ordering):
                inputs = inputs | own & sync.adjoins
                yield _take(comparison, expected, fence, own & sync.adjoins)


def _take(
    comparison: Comparison, expected: Event, actual: Event, inputs: Mask
) -> tuple[Sync, Mask]:
    wanted, given = expected.sync, actual.sync
    assert wanted and given
    comparison.note(differences.of_events(expected, actual, inputs, comparison.places))
    if not given.ordering.includes(wanted.ordering):
        comparison.complain(inputs, f"'{actual.text}' is weaker than {wanted.ordering}")
    if wanted.ordering.releases:
        holes = comparison.source.timeline.rewritten(wanted.acquired, wanted.released)
        view = replace(wanted.view, reach=replace(wanted.view.reach, holes=holes))
        when = f"at '{actual.text}', "
        comparison.note(differences.of_views(view, given.view, inputs, when, comparison.settled))
    comparison.advance(expected, inputs)
    return wanted, inputs & comparison.judged
