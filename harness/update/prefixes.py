"""Which prefix carries a function's checks for each RUN line, and what to do if none can."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.errors import Error
from harness.filecheck.directives import SUFFIXES
from harness.runner.command import CHECKER
from harness.runner.testfile import TestFile
from harness.update.outputs import Checked

# For each RUN line: its prefixes, and what it printed for one function (None for nothing).
PrefixLists = Sequence[Sequence[str]]
Outputs = Sequence[Hashable | None]
_PREFIX_OPTION = re.compile(r"(?<=\s)(--?check-prefix)(?:es)?(=|\s+)(['\"]?[\w,-]+)")
_DIRECTIVE_SUFFIX = re.compile(rf"-({'|'.join(SUFFIXES)}|COUNT)\b")


class Agreement(NamedTuple):
    """On one function."""

    printing: frozenset[int]  # the RUN lines that print it
    prefixes: Collection[str]  # those whose RUN lines all print the same


def users(prefix: str, lists: PrefixLists) -> list[int]:
    return [run for run, prefixes in enumerate(lists) if prefix in prefixes]


def choose(
    lists: PrefixLists, printing: frozenset[int], agreeing: Collection[str]
) -> list[str] | None:
    """Prefixes that give each RUN line exactly one block. As in LLVM, a line prefers its first."""
    if not printing:
        return []
    for prefix in lists[min(printing)]:
        runs = frozenset(users(prefix, lists))
        is_free = prefix in agreeing and runs <= printing
        if is_free and (rest := choose(lists, printing - runs, agreeing)) is not None:
            return [prefix, *rest]
    return None


def unchecked(lists: PrefixLists, printing: frozenset[int], agreeing: Collection[str]) -> list[int]:
    """The RUN lines that are left over when the most widely shared prefixes are taken."""
    left = set(printing)
    for runs in sorted(
        (users(prefix, lists) for prefix in sorted(agreeing)), key=len, reverse=True
    ):
        if left >= set(runs):
            left -= set(runs)
    return sorted(left)


def _agreement(lists: PrefixLists, outputs: Outputs) -> Agreement:
    names = {prefix for own in lists for prefix in own}
    return Agreement(
        frozenset(run for run, output in enumerate(outputs) if output is not None),
        {name for name in names if len({outputs[run] for run in users(name, lists)}) == 1},
    )


def additions(
    test: TestFile, runs: Sequence[Checked], functions: Sequence[Outputs]
) -> dict[int, str]:
    """A new prefix for each RUN line that needs one. Lines that always agree share theirs."""
    lists = [list(run.prefixes) for run in runs]
    added: dict[int, str] = {}
    for outputs in functions:
        while choose(lists, *(agreement := _agreement(lists, outputs))) is None:
            candidates = (*unchecked(lists, *agreement), *range(len(runs)))
            run = next(run for run in candidates if run not in added)
            twins = [
                other
                for other in range(len(runs))
                if other not in added and all(each[other] == each[run] for each in functions)
            ]
            name = _new_name(runs[run], [r for n, r in enumerate(runs) if n not in twins])
            taken = {*added.values(), *re.findall(r"[\w-]+", test.text)}
            name = next(
                n for n in (name, *(f"{name}-{k}" for k in range(2, 999))) if n not in taken
            )
            for twin in twins:
                added[twin] = name
                lists[twin].append(name)
    return dict(sorted(added.items()))


def _new_name(run: Checked, others: Sequence[Checked]) -> str:
    """The line's last prefix, and the options that tell it from the others that have that."""
    base = run.prefixes[-1]
    rivals = [set(other.words) for other in others if base in other.prefixes]
    distinct = [word for word in run.words if any(word not in rival for rival in rivals)]
    tags = [
        re.sub(r"[^A-Z0-9]+", "-", word.rpartition("=")[2].upper()).strip("-") for word in distinct
    ]
    return _DIRECTIVE_SUFFIX.sub(
        r"_\1", "-".join([base, *(list(filter(None, tags))[:2] or ["DEFAULT"])])
    )


def with_additions(
    path: Path, lines: Sequence[str], runs: Sequence[Checked], added: Mapping[int, str]
) -> list[str]:
    lines = list(lines)
    for index, prefix in added.items():
        run, call = runs[index].run, runs[index].call
        numbers = [number - 1 for number in reversed(run.lines)]
        with_option = [number for number in numbers if _PREFIX_OPTION.search(lines[number])]
        with_checker = [number for number in numbers if CHECKER in lines[number]]
        is_alone = sum(command.program == CHECKER for command in run.commands) == 1
        has_option = any(map(call.command.values, ("check-prefix", "check-prefixes")))
        if not is_alone or not (with_option if has_option else with_checker):
            message = f"cannot tell where to add the prefix {prefix} to this RUN line; please do"
            raise Error(message, f"{path}:{run.number}")
        if has_option:
            line = lines[number := with_option[0]]
            *_, option = _PREFIX_OPTION.finditer(line)
            longer = f"{option[1]}es{option[2]}{option[3]},{prefix}"
            lines[number] = line[: option.start()] + longer + line[option.end() :]
        else:
            before, _, after = lines[number := with_checker[0]].rpartition(CHECKER)
            lines[number] = f"{before}{CHECKER} --check-prefixes=CHECK,{prefix}{after}"
    return lines
