"""What a change takes away from a suite, and is easily overlooked in a diff."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from itertools import takewhile
from pathlib import Path

from harness.audit.baseline import is_baseline
from harness.messages import counted, listed
from harness.review.changes import Concern, diff_of
from harness.review.recorded import Recorded, without_prefixes
from harness.runner.remarks import remarks
from harness.runner.testfile import TestFile
from harness.runner.touched import SETTINGS_NAMES, is_config
from harness.update import header

_WAIVERS = ("verify-waive", "audit-waive")
_KEYWORD = re.compile(r"(XFAIL|UNSUPPORTED|REQUIRES|ALLOW_RETRIES|(RE)?DEFINE):.*|END\.\s*$")
_DIRECTIVE = re.compile(r"\W*[A-Z][A-Z0-9_-]+(\{[A-Z ,]+\})?:")
_DIAGNOSTIC = re.compile(r"\b[\w-]+-(error|warning|note|remark)\b.*\{\{.*")
_DEFINITION = re.compile(r"(RE)?DEFINE:.*")
_WILDCARD = re.compile(r"\s*(\{\{\.[*+]\}\}\s*)+$")


def in_test(old: Recorded | None, new: Recorded) -> Iterator[Concern]:
    path = str(new.file.path)
    for line, (_, text) in _added(_switches(old) if old else {}, _switches(new)):
        name = "new-waiver" if text.startswith(_WAIVERS) else "new-condition"
        yield Concern(path, line, name, f"new: {text}")
    if not old:
        return
    if gone := [f"@{name}" for name in old.file.starts if name not in new.file.starts]:
        message = f"{counted(len(gone), 'function')} removed: {listed(gone)}"
        yield Concern(path, 0, "function-removed", message, "\n".join(gone) if gone[10:] else "")
    yield from _run_lines(old, new)
    if (was := _note(old.file)) and was != (now := _note(new.file)):
        message = "its checks are " + ("generated in another way" if now else "no longer generated")
        yield Concern(path, 1, "note-changed", message, diff_of([was], [now] if now else []))
    before, after = _directives(old, new, only_hand_written=True), _directives(new, new)
    lost = [old.file.lines[line - 1].strip() for line, _ in _added(after, before)]
    if lost := list(dict.fromkeys([*lost, *_lost(_DIAGNOSTIC, old, new)])):
        message = f"{counted(len(lost), 'hand-written directive')} removed or changed"
        yield Concern(path, 0, "directive-removed", message, "".join(f"-{x}\n" for x in lost))


def in_other_file(path: Path, old: str, new: str, is_in_suite: bool) -> Iterator[Concern]:
    """For one that is no test, and lies in the suite or above it."""
    before, after = old.splitlines(), new.splitlines()
    if is_baseline(new):
        entries = _entries(after) - _entries(before)
        if entries:
            count = f"{entries.total()} new {'entry' if entries.total() == 1 else 'entries'}"
            detail = "".join(f"+{entry}\n" for entry in entries)
            yield Concern(str(path), 0, "new-baseline-entry", f"the baseline has {count}", detail)
    elif is_config(path) or (path.name in SETTINGS_NAMES and _has_settings(path, old + new)):
        message = "the suite's configuration has changed"
        yield Concern(str(path), 0, "configuration-changed", message, diff_of(before, after))
    elif is_in_suite:
        lost = [line for line in (Counter(before) - Counter(after)) if _DIRECTIVE.match(line)]
        if lost:
            message = f"{counted(len(lost), 'directive')} removed or changed"
            detail = "".join(f"-{line}\n" for line in lost)
            yield Concern(str(path), 0, "directive-removed", message, detail)


def _has_settings(path: Path, text: str) -> bool:
    return path.name == "harness.toml" or "tool.harness" in text


def _entries(lines: list[str]) -> Counter[str]:
    found = Counter[str]()
    for fields in (line.split("\t") for line in lines if not line.startswith("#")):
        count = fields[-1].strip()
        found["  ".join(fields[:-1])] += int(count) if count.isdecimal() else 0
    return found


def _added(
    old: Mapping[int, Hashable], new: Mapping[int, tuple[str, str]]
) -> Iterator[tuple[int, tuple[str, str]]]:
    """The lines that have something more often than before."""
    left = Counter(old.values())
    for line, item in new.items():
        left[item] -= 1
        if left[item] < 0:
            yield line, item


def _switches(test: Recorded) -> dict[int, tuple[str, str]]:
    """The comments that excuse something or decide what runs, each with its function."""
    file, found = test.file, dict[int, tuple[str, str]]()
    for keyword in _WAIVERS:
        for number, rest in remarks(file, keyword):
            found[number] = _scope(test, keyword, number), keyword + (rest or "")
    for number, line in enumerate(file.lines, 1):
        if switch := _KEYWORD.search(line) or re.search(r"UTC_ARGS: *--disable", line):
            found[number] = "", " ".join(switch[0].split())
        elif "COM:" in line and any(prefix in line for prefix in test.prefixes):
            found[number] = "", " ".join(line[line.index("COM:") :].split())
        elif (own := test.directives.get(number)) and _WILDCARD.match(own.pattern):
            found[number] = (
                test.owners[number],
                f"a directive that matches anything, {own.pattern.strip()}",
            )
    return dict(sorted(found.items()))


def _scope(test: Recorded, keyword: str, line: int) -> str:
    """What a waiver covers. For other lines or another function, it is a new one."""
    if keyword == "verify-waive":
        return next((each.name for each in test.file.definitions if line <= each.last), "")
    covered = enumerate(takewhile(str.strip, test.file.lines[line:]), line + 1)
    generated = {number for number, each in test.directives.items() if each.is_generated}
    return " ".join(text.strip() for number, text in covered if number not in generated)


def _lost(pattern: re.Pattern[str], old: Recorded, new: Recorded) -> list[str]:
    before, after = (
        Counter(" ".join(found[0].split()) for found in pattern.finditer(each.file.text))
        for each in (old, new)
    )
    return list((before - after).elements())


def _run_lines(old: Recorded, new: Recorded) -> Iterator[Concern]:
    """A line may gain prefixes, as when checks are generated."""
    before, after = ([run.written for run in each.script.lines] for each in (old, new))
    unmatched = list(after)
    lost = _lost(_DEFINITION, old, new)
    for text in before:
        if twin := next((each for each in unmatched if _is_kept_in(each, text)), None):
            unmatched.remove(twin)
        else:
            lost.append(text)
    if lost:
        message = f"{counted(len(lost), 'RUN line')} removed{' or changed' * bool(unmatched)}"
        detail = "".join([*(f"-{each}\n" for each in lost), *(f"+{each}\n" for each in unmatched)])
        yield Concern(str(new.file.path), 0, "run-line-removed", message, detail)


def _is_kept_in(new: str, old: str) -> bool:
    def prefixes(text: str) -> set[str]:
        named = re.findall(r"-check-prefix(?:es)?[= ]+(\S+)", text)
        return {each for names in named for each in names.split(",")} or {"CHECK"}

    return without_prefixes(new) == without_prefixes(old) and prefixes(old) <= prefixes(new)


def _note(file: TestFile) -> str:
    line = next(filter(header.is_note, file.lines), "") if header.script_of(file.text) else ""
    return line.strip()


def _directives(
    test: Recorded, now: Recorded, only_hand_written: bool = False
) -> dict[int, tuple[str, str]]:
    """Those of the functions that there are now."""
    gone = test.file.starts.keys() - now.file.starts.keys()
    return {
        number: (
            test.owners[number],
            f"{each.prefix}-{each.suffix} {' '.join(each.pattern.split())}",
        )
        for number, each in test.directives.items()
        if test.owners[number] not in gone and not (only_hand_written and each.is_generated)
    }
