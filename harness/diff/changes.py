"""Compares what compilers print, or other programs give to a checker, function by function."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from harness.cache import Cache
from harness.dialects import TEXT, dialect_of, llvm_ir
from harness.diff.plugins import with_plugin
from harness.errors import Error
from harness.review.changes import OUTSIDE, Change, Code, Concern, Kind, Variant, compared, merged
from harness.review.opinions import judged
from harness.runner import flow
from harness.runner.command import COMPILERS, JUDGED
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.recording import Plan, record
from harness.runner.script import Script
from harness.runner.tools import Tools
from harness.runner.transcript import Transcript
from harness.verify.suite import cells

# Declarations and a kernel's resources follow from the code, so they only matter by themselves.
_CONSEQUENCES = re.compile(
    r"""^declare\ .*
    | ^\s*\.section\s+\.AMDGPU\.config.*(\s+\.long.*)*
    | ^\s*\.set\ \S*(num_[asv]gpr|max_num|numbered_sgpr|private_seg_size|uses_vcc).*
    | ^\s*\.amdhsa_(next_free_|reserve_|accum_offset|private_segment_fixed_size|inst_pref).*
    | ^\s*-?\ *\.([asv]gpr_(spill_)?count|private_segment_fixed_size):.*
    """,
    re.MULTILINE | re.VERBOSE,
)


class Sides(NamedTuple):
    """The tools are changes to the suite's own."""

    before: Tools
    after: Tools
    plugin: str = ""  # that is loaded before the change


@dataclass
class Comparison:
    """Of one test."""

    cells: list[tuple[str, Variant]] = field(default_factory=list)  # with those that are the same
    changes: list[Change] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)
    errors: list[Error] = field(default_factory=list)  # of calls that fail on both sides


def comparison(test: LitTest, sides: Sides, options: Sequence[str], cache: Cache) -> Comparison:
    """The options are those that another command needs for the tools after the change."""
    found = Comparison()
    try:
        if both := _run_twice(test, sides):
            _compare(found, *both)
            found.changes = _judged(found, both[1], options, cache)
    except Error as error:
        found.errors.append(error)
    return found


def _run_twice(test: LitTest, sides: Sides) -> tuple[Transcript, Transcript, list[int]] | None:
    """With the sites of the calls to compare."""
    before, after, plugin = sides
    others = {name: words for name, words in before.overrides.items() if name not in JUDGED}
    script, tools = read_script(test), test.tools.under(before)
    earlier = read_script(replace(test, asked=test.asked.under(Tools(overrides=others))))
    if plugin and not script.error:
        if not (swapped := with_plugin(earlier, tools, plugin)):
            return None
        earlier, tools = swapped
    is_same = all(before.overrides.get(name) == after.overrides.get(name) for name in JUDGED)
    names = JUDGED if plugin else (*COMPILERS, *before.overrides)
    compares_compilers, checkers = not (others and is_same), _checkers(earlier, script)
    if plugin:  # a compiler's own output is compared anyway
        checkers = [
            c.checker.site
            for c in flow.checks(script)
            if c.checker.site in checkers and not c.compiler
        ]
    may_compile = _compilers(script, names) or any(run.may_hide_calls for run in script.lines)
    if not (checkers or script.error or (compares_compilers and may_compile)):
        return None
    old = record(test, earlier, Plan(tools))
    new = record(test, script, Plan(test.tools.under(after)))
    compilers = _compilers(new.script, names) if compares_compilers else []
    return old, new, sorted([*compilers, *checkers])


def _compilers(script: Script, names: Sequence[str]) -> list[int]:
    """The sites of these. Another opt or llc cannot change what a tool of MLIR prints."""
    return [site for site in script.compilers if script.sites[site].name in names]


def _compare(found: Comparison, old: Transcript, new: Transcript, sites: Sequence[int]) -> None:
    script, path = new.script, str(new.script.file.path)
    if [site[:2] for site in old.script.sites] != [site[:2] for site in script.sites]:
        message = "its scripts call other tools than before the change"
        found.concerns.append(Concern(path, 1, "other-calls", message))
        return
    for site in sites:
        line = script.sites[site].line
        failed_before, failed_after = (_failure(each, site) for each in (old, new))
        if failed_before and failed_after:
            found.errors.append(failed_after)
        elif failure := failed_before or failed_after:
            message = f"fails only {'before' if failed_before else 'after'} the change"
            found.concerns.append(Concern(path, line, "fails", message, failure.render(path)))
        elif any(_is_unseen(each, site) for each in (old, new)):
            message = f"cannot get {script.sites[site].name} to print its code"
            found.errors.append(Error(message, script.file.place(line)))
        else:
            stage = script.stage(site) if site in script.compilers else ""
            for before, after in zip(_outputs(old, site), _outputs(new, site)):
                own = _functions(before, after, line)
                found.cells += ((name, replace(each, stage=stage)) for name, each in own)


def _judged(
    found: Comparison, after: Transcript, options: Sequence[str], cache: Cache
) -> list[Change]:
    """Only the RUN lines under which something has changed are judged."""
    variants, file = defaultdict[str, list[Variant]](list), after.script.file
    for name, variant in found.cells:
        if variant.kind is not Kind.UNCHANGED:
            variants[name].append(variant)
    changes = [
        Change(str(file.path), file.starts.get(name, own[0].run_lines[0]), name, merged(own))
        for name, own in variants.items()
    ]
    lines = {line for own in variants.values() for each in own for line in each.run_lines}
    subjects = (each for each in cells.subjects(after) if each.run_line in lines)
    own = [cell for each in subjects for cell in cells.verify(each, cells.Request(cache=cache))]
    return list(judged(changes, own, options))


def _checkers(earlier: Script, script: Script) -> list[int]:
    """Those from the first line on that runs another program than before."""
    pairs = zip(earlier.lines, script.lines)
    changed = [
        new.number
        for old, new in pairs
        if _portable(old.plain, earlier) != _portable(new.plain, script)
    ]
    later = (check for check in flow.checks(script) if changed and check.run.number >= changed[0])
    return [check.checker.site for check in later if check.checker.site is not None]


def _portable(text: str, script: Script) -> str:
    """Each run has a temporary folder of its own."""
    return text.replace(str(script.folder), "%T")


def _failure(transcript: Transcript, site: int) -> Error | None:
    if site in transcript.script.compilers:
        return transcript.failure_at(site)
    line = transcript.script.sites[site].line
    return transcript.failure_at(site) or transcript.failure_before(line)


def _is_unseen(transcript: Transcript, site: int) -> bool:
    calls = (call for call in transcript.compilers if call.site == site)
    silent = (call for call in calls if call.output is None and not call.status)
    return any(not call.command.only_describes_itself for call in silent)


def _outputs(transcript: Transcript, site: int) -> list[str]:
    found = [call.output for call in transcript.compilers if call.site == site]
    found += [call.input for call in transcript.checkers if call.site == site]
    texts = (llvm_ir.as_text(each) for each in found if each is not None)
    return [_portable(text, transcript.script) for text in texts]


def _functions(before: str, after: str, line: int) -> Iterator[tuple[str, Variant]]:
    old, new = _code(before), _code(after)
    variants = {name: compared(old.get(name), new.get(name), line) for name in old | new}
    yield from variants.items()
    is_alone = all(each.kind is Kind.UNCHANGED for each in variants.values())
    texts = (text if is_alone else _CONSEQUENCES.sub("", text) for text in (before, after))
    sides = (Code("", dialect_of(text).outside_functions(text), False) for text in texts)
    outside = compared(next(sides), next(sides), line)
    yield from [(OUTSIDE, outside)] if outside.diff or not variants else ()


def _code(output: str) -> dict[str, Code]:
    dialect = dialect_of(output)
    listings, remarks = dialect.listings(output), dialect.trailers(output)
    return {
        name: Code(each.header, each.lines, dialect is not TEXT and bool(each.header), following)
        for (name, each), following in zip(listings.items(), remarks)
    }
