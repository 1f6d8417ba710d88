"""The new text of a test, from what its RUN lines print."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from harness.dialects import LLVM_IR, Context, Listing
from harness.dialects.dialect import described, scrubbed, unnumbered
from harness.dialects.escaping import Escaper
from harness.dialects.format import CheckFormat
from harness.dialects.ir_checks import ATTRIBUTES, METADATA, VARIABLES
from harness.dialects.ir_variables import globals_in
from harness.dialects.sources import Slot
from harness.errors import Error
from harness.runner import flow
from harness.runner.lit_adapter import KEYWORDS
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.update import prefixes
from harness.update.earlier import EarlierChecks
from harness.update.hand_written import HandWritten
from harness.update.header import footer
from harness.update.outputs import Checked
from harness.update.skeleton import Skeleton

_SECTIONS = (VARIABLES, ATTRIBUTES, METADATA)


class Conflict(Error):
    """RUN lines that share all their prefixes print different things."""

    def __init__(self, message: str, location: str, excerpt: str, added: dict[int, str]) -> None:
        super().__init__(message, location, excerpt)
        self.added = added


class Generator:
    def __init__(
        self,
        script: Script,
        test: TestFile,
        runs: Sequence[Checked],
        format_: CheckFormat,
        only: Collection[str],
        kept: HandWritten,
        is_new: bool,
    ) -> None:
        """`test` is the part of the script's file that the checkers read.

        A file `is_new` to us if its checks are not generated. Then none of them is kept.
        """
        self.script, self.test, self.runs = script, test, runs
        self.format, self.only = format_, only
        self.lists = [run.prefixes for run in runs]
        self.prefixes = {prefix for names in self.lists for prefix in names}
        self.at_end = format_.has("include-generated-funcs")
        everything = is_new or self.at_end or any(run.is_ours_alone for run in runs)
        self.skeleton = Skeleton(test, script.keyword_lines, self.prefixes, only, everything, kept)
        self.earlier = EarlierChecks(self.skeleton.old, self.lists)
        others = (prefix for check in flow.checks(script) for prefix in check.checker.prefixes)
        self.escaper = Escaper(
            {*self.prefixes, *others},
            KEYWORDS,
            _own_folders(script),
            format_.values("scrub"),
            format_.values("replace-value-regex"),
        )
        self.outputs = list(map(self._listings, runs))
        self.globals: list[dict[str, str]] = [{} for _ in runs]
        self.lasting = self._lasting_globals()

    def text(self) -> str:
        slots = self._slots()
        blocks = {name: self._common(name) for name in slots}
        chosen = {
            name: prefixes.choose(self.lists, *self._agreement(name, blocks)) for name in slots
        }
        if conflicts := [name for name, choice in chosen.items() if choice is None]:
            raise self._conflict(conflicts, list(slots))
        order = [(name, prefix) for name in slots for prefix in chosen[name] or ()]
        used = {prefix for _, prefix in order}
        if self.at_end and all(len(used & set(names)) <= 1 for names in self.lists):
            rank = list(dict.fromkeys(prefix for names in self.lists for prefix in names))
            order.sort(key=lambda block: _place(block[0], rank.index(block[1])))
        if self.at_end:
            self.skeleton.drop_trailing_separators()
        inserted = defaultdict[int, list[str]](list)
        for name, prefix in order:
            self._add(inserted[slots[name].before], slots[name], name, prefix, blocks[name][prefix])
        inserted[self.skeleton.end.before] += self._footer(self.prefixes - used)
        return self.skeleton.filled(inserted)

    def _listings(self, run: Checked) -> dict[str, Listing]:
        """All that is to be checked of one output, in its order."""
        found = run.dialect.listings(run.output, self.format, run.architecture)
        is_whole = self.at_end or run.is_ours_alone
        if not found and not (is_whole or self.format.checked_globals == "all"):
            raise Error("this RUN line prints no function", self.test.place(run.run.number))
        excluded = {*self.skeleton.excluded}
        # What has no name opens the module of the next function, and is left out with that.
        excluded |= {a for a, b in pairwise(found) if b in excluded and not unnumbered(a)}
        found = {
            name: listing
            for name, listing in found.items()
            if (is_whole or name in self.skeleton.slots)
            and name not in excluded
            and (not self.only or name in self.only)
        }
        if run.dialect is LLVM_IR and not self.only:
            found |= LLVM_IR.sections(run.output, list(found.values()), self.format)
        return {name: scrubbed(listing, self.escaper) for name, listing in found.items()}

    def _slots(self) -> dict[str, Slot]:
        """Each function's own, or else that of the next one; in the order of the file."""
        skeleton = self.skeleton
        names = merged_order([[name for name in o if name not in _SECTIONS] for o in self.outputs])
        own = {name: slot for name, slot in skeleton.slots.items() if name in names}
        if not any(self.at_end or run.is_ours_alone for run in self.runs):
            names = list(own)
        self.at_end |= [name for name in names if name in own] != list(own)
        slots, slot = {}, skeleton.end
        for name in reversed(names):
            slots[name] = slot = slot if self.at_end else own.get(name, slot)
        first = skeleton.before_functions if own and not self.at_end else skeleton.end
        slots = {VARIABLES: first} | dict(reversed(slots.items()))
        slots |= {ATTRIBUTES: skeleton.end, METADATA: skeleton.end}
        return {name: slot for name, slot in slots.items() if any(name in o for o in self.outputs)}

    def _common(self, name: str) -> dict[str, Listing]:
        """For each prefix whose RUN lines agree, what they print."""
        found = {}
        for prefix in self.prefixes:
            runs = prefixes.users(prefix, self.lists)
            listings = [self.outputs[run][name] for run in runs if name in self.outputs[run]]
            dialect, *others = {self.runs[run].dialect for run in runs}
            if len(listings) == len(runs) and not others and (common := dialect.common(listings)):
                found[prefix] = common
        return found

    def _agreement(self, name: str, blocks: dict[str, dict[str, Listing]]) -> prefixes.Agreement:
        printing = frozenset(run for run, output in enumerate(self.outputs) if name in output)
        return prefixes.Agreement(printing, blocks[name].keys())

    def _lasting_globals(self) -> set[str]:
        """With --enable-var-scope, FileCheck forgets all other variables at the next label."""
        lasting = set[str]()
        for run, output in zip(self.runs, self.outputs):
            if run.dialect is LLVM_IR and run.has_option("enable-var-scope"):
                blocks = (globals_in([each.header, *each.lines]) for each in output.values())
                counts = Counter(value for values in blocks for value in values)
                lasting |= {value for value, count in counts.items() if count > 1}
        return lasting

    def _add(self, lines: list[str], slot: Slot, name: str, prefix: str, listing: Listing) -> None:
        runs = prefixes.users(prefix, self.lists)
        run, (first, *others) = self.runs[runs[0]], (self.globals[each].items() for each in runs)
        context = Context(
            self.format,
            self.escaper,
            self.earlier.take(prefix, name, listing),
            {value: known for value, known in first if all((value, known) in o for o in others)},
            self.lasting,
            slot.is_in_only_block,
            run.is_exact,
        )
        comment = (run.dialect.indent(context) if slot.marker == ";" else "") or slot.indent
        comment += slot.marker
        lead, separator = (f"{comment} {prefix}", [comment]) if slot.marker else (prefix, [])
        if name in _SECTIONS:
            rule = f"{comment}."
            if lines[-1:] != [rule]:
                lines.append(rule)
            lines += [*(lead + each for each in LLVM_IR.section(listing, context)), rule]
        elif block := [lead + each for each in run.dialect.block(listing, context)]:
            follows_block = bool(lines) and lines[-1] != f"{comment}."
            if follows_block and (
                self.format.has("include-generated-funcs") or lines[-1] != comment
            ):
                lines += separator
            lines += block + (separator if run.dialect.ends_each_block else [])
        for each in runs:
            self.globals[each] |= context.globals

    def _footer(self, unused: set[str]) -> list[str]:
        """LLVM's script for MIR writes none."""
        unused = unused - self.skeleton.kept_prefixes
        is_needless = all(
            run.dialect.name == "mir" and run.has_option("allow-unused-prefixes")
            for run in self.runs
        )
        if not unused or is_needless or self.format.has("no-generate-body-for-unused-prefixes"):
            return []
        return footer(self.test.comment_marker, sorted(unused))

    def _conflict(self, names: list[str], everything: list[str]) -> Conflict:
        first = names[0]
        agreement = self._agreement(first, {first: self._common(first)})
        lines = [
            str(self.runs[run].run.number) for run in prefixes.unchecked(self.lists, *agreement)
        ]
        subject = first if first in _SECTIONS else described(first)
        message = f"{subject} would have no checks on the RUN {'lines' if lines[1:] else 'line'} "
        message += f"at {', '.join(lines)}: RUN lines that share a prefix print different things"
        added = prefixes.additions(
            self.script.file, self.runs, list(map(self._variants, everything))
        )
        notes = [f"likewise: {', '.join(names[1:])}"] if names[1:] else []
        notes.append("these prefixes would do, and --fix-prefixes writes them:")
        for run, new in added.items():
            line, wanted = self.runs[run].run.number, ",".join([*self.lists[run], new])
            notes.append(f"  line {line}: --check-prefixes={wanted}")
        place = self.test.place(self.test.starts.get(first, 1))
        return Conflict(message, place, "\n".join(notes), added)

    def _variants(self, name: str) -> list[int | None]:
        """For each RUN line, the first one that it could share these checks with."""

        def agree(one: int, other: int) -> bool:
            listings = [self.outputs[n][name] for n in (one, other) if name in self.outputs[n]]
            dialect = self.runs[one].dialect
            is_alike = dialect is self.runs[other].dialect and len(listings) == 2
            return is_alike and bool(dialect.common(listings))

        runs = range(len(self.runs))
        return [next((other for other in runs if agree(run, other)), None) for run in runs]


def merged_order(orders: Sequence[Sequence[str]]) -> list[str]:
    """One that fits them all, if there is one."""
    names = list(dict.fromkeys(name for order in orders for name in order))
    sorter = TopologicalSorter[str](dict.fromkeys(names, ()))
    for earlier, later in (pair for order in orders for pair in pairwise(order)):
        sorter.add(later, earlier)
    with suppress(CycleError):
        return list(sorter.static_order())
    return names


def _place(name: str, rank: int) -> tuple[int, int]:
    """Functions go by their prefix's rank, after the global variables and before the rest."""
    return (2 * _SECTIONS.index(name), 0) if name in _SECTIONS else (1, rank)


def _own_folders(script: Script) -> set[str]:
    """Those that differ from one checkout or run to the next."""
    files = (script.source, os.path.abspath(script.file.path), script.temporary)
    folders = [script.cwd, *map(os.path.dirname, files)]
    return {form for each in folders for form in (each, os.path.realpath(each)) if len(form) > 1}
