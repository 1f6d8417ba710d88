"""The walk through the changes on a terminal. Each answer is written at once."""

from __future__ import annotations

import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from harness.errors import Error
from harness.markup import printable
from harness.messages import counted, show
from harness.review import render
from harness.review.changes import Change, Review
from harness.review.proposals import Proposal

_ACCEPT, _SKIP, _ACCEPT_ALL, _SKIP_ALL, _QUIT = "a", "s", "A", "S", "q"
_WORDS = {"accept": _ACCEPT, "y": _ACCEPT, "skip": _SKIP, "n": _SKIP, "quit": _QUIT, "Q": _QUIT}
_COLOURS = {"+": "32", "-": "31", "@": "36"}
_BOLD = "1"
_OTHER_ROWS = 6  # of the first screen, for the counts and the question


def is_possible() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


class Walk:
    def __init__(self, review: Review, proposals: Sequence[Proposal]) -> None:
        self._review, self._proposals = review, {each.path: each for each in proposals}
        self._seen = 0

    @property
    def accepted(self) -> int:
        return sum(len(each.accepted) for each in self._proposals.values())

    def run(self) -> None:
        try:
            if self._first_screen() and all(map(self._through, self._review.groups)):
                for concern in self._review.concerns:
                    self._show(f"{concern.path}: {concern.message}", concern.detail)
        finally:
            files = sum(bool(each.accepted) for each in self._proposals.values())
            left = len(self._review.changes) - self.accepted
            show(f"\nAccepted {self.accepted}, in {counted(files, 'file')}; {left} left\n")

    def _first_screen(self) -> bool:
        """Whether to go on."""
        headline, *lines = render.summary(self._review)
        room = _fitting(lines)
        while True:
            rest = [f"  ... {len(lines) - room} more lines"] if lines[room:] else []
            show("\n".join([_styled(headline, _BOLD), *lines[:room], *rest, "", ""]))
            whole = ", [l]ist all" if rest else ""
            answer = _ask(f"Enter to walk through the diffs, worst first{whole}, [q]uit: ")
            if answer != "l":
                return answer != _QUIT
            room = len(lines)

    def _through(self, group: list[Change]) -> bool:
        """Whether to go on."""
        free = [each for each in group if not self._proposals[each.path].obstacle(each)]
        for change in (each for each in group if each not in free):
            self._show_change([change])
            self._seen += 1
            obstacle = self._proposals[change.path].obstacle(change)
            if _ask(f"It cannot be accepted: {obstacle}. Enter to go on, [q]uit: ") == _QUIT:
                return False
        while free:
            self._show_change(free)
            if (answer := _choice(len(free))) == _QUIT:
                return False
            count = len(free) if answer in (_ACCEPT_ALL, _SKIP_ALL) else 1
            if answer in (_ACCEPT, _ACCEPT_ALL):
                self._accept(free[:count])
            self._seen, free = self._seen + count, free[count:]
        return True

    def _accept(self, changes: Sequence[Change]) -> None:
        by_file = defaultdict[str, list[str]](list)
        for change in changes:
            by_file[change.path].append(change.function)
        for path, functions in by_file.items():
            try:
                self._proposals[path].accept(functions)
            except Error as error:
                show(error.render(path))
            except OSError as error:
                show(Error(str(error.strerror)).render(path))

    def _show_change(self, group: Sequence[Change]) -> None:
        position = f"[{self._seen + 1}/{len(self._review.changes)}]"
        self._show(f"{position} {render.row(group)}", render.detail(group[:1]))

    def _show(self, title: str, body: str) -> None:
        lines = (_styled(line, _COLOURS.get(line[:1], "")) for line in printable(body).splitlines())
        show("\n".join(["", _styled(printable(title), _BOLD), *lines, ""]))


def _fitting(lines: Sequence[str]) -> int:
    """How many of them the terminal has room for, though some wrap."""
    columns, rows = shutil.get_terminal_size()
    used = accumulate(max(-(-len(line) // columns), 1) for line in lines)
    return sum(each <= rows - _OTHER_ROWS for each in used)


def _choice(alike: int) -> str:
    more = f", [A]ccept or [S]kip all {alike} like this" if alike > 1 else ""
    while True:
        answer = _ask(f"[a]ccept, [s]kip{more}, [q]uit: ")
        if answer in (_ACCEPT, _SKIP, _ACCEPT_ALL, _SKIP_ALL, _QUIT):
            return answer


def _ask(prompt: str) -> str:
    show(prompt)
    answer = os.fsdecode(sys.stdin.buffer.readline())
    return _WORDS.get(answer.strip(), answer.strip()) if answer else _QUIT


def _styled(text: str, style: str) -> str:
    is_plain = not style or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if is_plain else f"\x1b[{style}m{text}\x1b[0m"
