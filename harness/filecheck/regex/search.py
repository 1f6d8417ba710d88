"""Finds the leftmost match, then the longest, then where each group lies within it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from harness.filecheck.regex.nodes import (
    BackReference,
    Choice,
    Literal,
    Mark,
    Node,
    Repeat,
    Series,
    Window,
)

# Where each group opens (group, False) and closes (group, True). Group 0 is the whole match.
Marks = dict[tuple[int, bool], int]

_LARGEST_STRIDE = 1 << 14


def search(parts: Sequence[Node], text: str, subject: str, start: int, end: int) -> Marks | None:
    """Search `subject[start:end]`. The subject is `text`, with its case folded if need be."""
    pattern, stride = Series(parts), 0
    # Every match contains this, so most lines need not be looked at.
    needle = max((part.text for part in parts if isinstance(part, Literal)), key=len, default="")
    while start <= end:
        found = subject.find(needle, start, end)
        if found < 0:
            return None
        if not pattern.has_newline:
            start = max(start, subject.rfind("\n", start, found) + 1)
        stop = subject.find("\n", min(found + stride, end), end)
        stop = end if stop < 0 else stop
        window = Window(subject[start:stop])
        if pattern.refers_back:
            marks = _Backtracker(window, text[start:stop]).search(pattern)
        else:
            marks = _search_window(pattern, window)
        # The lines that follow may hold the end of a longer match, or of an earlier one.
        if stop < end and pattern.has_newline:
            earliest = 2 * (1 << marks[0, False]) - 1 if marks else window.everywhere
            pattern.forward(earliest, window)
        if stop < end and window.cut_short:
            stride = 2 * stride + 256
        elif marks:
            return {mark: start + offset for mark, offset in marks.items()}
        else:
            start, stride = stop + 1, min(2 * stride + 64, _LARGEST_STRIDE)
    return None


def _search_window(pattern: Series, window: Window) -> Marks | None:
    starts = pattern.backward(window.everywhere, window)
    if not starts:
        return None
    position = starts & -starts
    end = pattern.forward(position, window).bit_length() - 1
    marks = {(0, False): position.bit_length() - 1, (0, True): end}
    parts = pattern.children
    if not any(isinstance(part, Mark) for part in parts):
        return marks
    # Each part in turn takes as much as it can while the rest still reaches the end.
    viable = [1 << end]
    for part in parts[:0:-1]:
        viable.append(part.backward(viable[-1], window))
    for part, allowed in zip(parts, reversed(viable)):
        if isinstance(part, Mark):
            marks[part.group, part.closes] = position.bit_length() - 1
        else:
            position = 1 << (part.forward(position, window) & allowed).bit_length() - 1
    return marks


def _descending(positions: int) -> Iterator[int]:
    while positions:
        yield (highest := positions.bit_length() - 1)
        positions ^= 1 << highest


class _Backtracker:
    """Back-references need one. Sets of positions still rule out most of what it would try."""

    def __init__(self, window: Window, text: str) -> None:
        self.window = window
        self.text = text  # a back-reference minds the case even when nothing else does

    def search(self, pattern: Series) -> Marks | None:
        parts, viable = pattern.children, [self.window.everywhere]
        for part in reversed(parts):
            viable.append(part.backward(viable[-1], self.window))
        viable.reverse()
        referenced = {node.group for node in _walk(pattern) if isinstance(node, BackReference)}
        for start in reversed(list(_descending(viable[0]))):
            # States that agree in all that lies ahead are alike; the first is the preferred one.
            states: list[tuple[int, Marks]] = [(start, {(0, False): start})]
            for part, allowed in zip(parts, viable[1:]):
                distinct: dict[object, tuple[int, Marks]] = {}
                for state in states:
                    for at, marks in self._ways(part, *state, allowed):
                        remembered = (item for item in marks.items() if item[0][0] in referenced)
                        distinct.setdefault((at, *remembered), (at, marks))
                states = list(distinct.values())
            if states:
                end, marks = max(states, key=lambda state: state[0])
                return marks | {(0, True): end}
        return None

    def _ways(
        self, part: Node, at: int, marks: Marks, allowed: int = -1
    ) -> Iterator[tuple[int, Marks]]:
        """Where the part can end, among the allowed positions, in order of preference."""
        if isinstance(part, Mark):
            yield at, marks | {(part.group, part.closes): at}
        elif isinstance(part, BackReference):
            if (part.group, True) in marks:
                earlier = self.text[marks[part.group, False] : marks[part.group, True]]
                if self.text.startswith(earlier, at) and allowed >> at + len(earlier) & 1:
                    yield at + len(earlier), marks
        elif isinstance(part, Choice):
            for branch in part.children:
                yield from self._ways(branch, at, marks, allowed)
        elif isinstance(part, Series):
            states = [(at, marks)]
            for child in part.children:
                states = [way for state in states for way in self._ways(child, *state)]
            yield from (state for state in states if allowed >> state[0] & 1)
        elif isinstance(part, Repeat) and isinstance(part.body, Series | BackReference):
            yield from self._repetitions(part, at, marks, allowed)
        else:
            for end in _descending(part.forward(1 << at, self.window) & allowed):
                yield end, marks

    def _repetitions(
        self, part: Repeat, at: int, marks: Marks, allowed: int
    ) -> Iterator[tuple[int, Marks]]:
        found = {(at, *marks.items()): (at, marks)} if part.optional else {}
        pending = [(at, marks)]
        while pending:
            for end, inner in self._ways(part.body, *pending.pop()):
                if (key := (end, *inner.items())) not in found:
                    found[key] = end, inner
                    pending.append((end, inner))
        longest_first = sorted(found.values(), key=lambda state: -state[0])
        return (state for state in longest_first if allowed >> state[0] & 1)


def _walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from _walk(child)
