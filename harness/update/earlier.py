"""Finds the block that a new one replaces, so that variables can keep their names."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence

from harness.dialects import Listing, sources
from harness.dialects.dialect import unnumbered
from harness.update.prefixes import PrefixLists
from harness.update.skeleton import OldBlock


class EarlierChecks:
    def __init__(self, blocks: Sequence[OldBlock], lists: PrefixLists) -> None:
        self._lists = lists
        self._labelled = defaultdict[tuple[str, str], deque[OldBlock]](deque)
        self._within = defaultdict[tuple[str, str], list[str]](list)
        for block in blocks:
            self._within[block.prefix, block.function] += block.patterns
            is_ahead_of_label = block.patterns[0].startswith("Function Attrs:")
            name = sources.labelled(block.label)
            if not is_ahead_of_label and (name or not block.label):
                self._labelled[block.prefix, name].append(block)

    def take(self, prefix: str, name: str, listing: Listing) -> list[str]:
        """Under this prefix or one of a RUN line that has it: by label, or else by place."""
        related = [prefix, *(other for names in self._lists if prefix in names for other in names)]
        for other in related:
            blocks = self._labelled[other, unnumbered(name) if listing.header else ""]
            if blocks:
                return (blocks.popleft() if other == prefix else blocks[0]).patterns
        return next(filter(None, (self._within[other, name] for other in related if name)), [])
