"""The changes between two texts of one test."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator

from harness.review.changes import OUTSIDE, Change, Kind, Variant, compared, diff_of, merged
from harness.review.recorded import Reader, Recorded

# A RUN line is the one that it was if it has the same command, or else the same prefixes.
_IDENTITIES: tuple[Callable[[Reader], Hashable], ...] = (
    lambda reader: (reader.command, *reader.prefixes),
    lambda reader: reader.command,
    lambda reader: tuple(reader.prefixes),
    lambda reader: reader.prefixes[0],
)


def changes_between(old: Recorded | None, new: Recorded) -> list[Change]:
    """One for each function whose directives differ, unless the function itself is gone."""
    variants = defaultdict[str, list[Variant]](list)
    for earlier, reader in _paired(old.readers if old else [], new.readers):
        before, after = old.code(earlier) if old and earlier else {}, new.code(reader)
        for name in before | after:
            variant = compared(before.get(name), after.get(name), reader.line)
            variants[name] += [] if variant.kind is Kind.UNCHANGED else [variant]
    was, is_now = old.written() if old else {}, new.written()
    for name in was | is_now:
        if not variants[name] and (diff := diff_of(was.get(name, []), is_now.get(name, []))):
            variants[name].append(Variant((), Kind.RESTATED, diff))
    removed = (old.file.starts.keys() if old else set()) - new.file.starts.keys() - {OUTSIDE}
    return [
        Change(str(new.file.path), new.line_of(name), name, merged(own))
        for name, own in variants.items()
        if own and name not in removed
    ]


def _paired(old: list[Reader], new: list[Reader]) -> Iterator[tuple[Reader | None, Reader]]:
    unpaired, pairs = list(old), dict[int, Reader]()
    for identity in _IDENTITIES:
        for index, reader in enumerate(new):
            twin = next((each for each in unpaired if identity(each) == identity(reader)), None)
            if twin and index not in pairs:
                pairs[index] = twin
                unpaired.remove(twin)
    return ((pairs.get(index), reader) for index, reader in enumerate(new))
