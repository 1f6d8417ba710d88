"""Which calls of a checker have their directives generated, and in which lines of the test."""

from __future__ import annotations

import re
from collections.abc import Sequence

from harness.dialects import OWN_SCRIPT, TEXT
from harness.errors import Error
from harness.files import encode
from harness.runner import flow, split_file
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.update.header import is_generated, recorded_functions, script_of
from harness.update.outputs import Checked, Owned
from harness.update.owners import directive_pattern, owners_of

_PLAIN_PIPELINE = re.compile(r"[:|]\s*(opt|llc)\b[^&;]*(&1[^&;]*)?\|\s*FileCheck\b[^&;|]*$")
_SIGNS = r"-(LABEL|SAME|EMPTY):|: {7}|: ?(\{\{\.\*?\}\}\s*$|\[\[\$?\w+\d)|-NOT: +\{\{\.\}\}"
_AS_GENERATED = re.compile(rf"{_SIGNS}|-NEXT:")
_GLOBAL_SECTION = re.compile(r"^;\.\s*\n(?:; \S+: .*\n)+(?=;\.)", re.MULTILINE)


class LeftAlone(Exception):
    """The message is the reason."""


def span_of(owned: Owned, test: TestFile) -> range:
    """The numbers of the lines that it takes its directives from."""
    if owned.part:
        return split_file.part_lines(encode(test.text))[owned.part]
    return range(1, len(test.lines) + 1)


def owned_checks(script: Script, force: bool, function: str = "") -> list[Owned]:
    """As far as one can tell before the test has run. `function` is the only one to update."""
    text = script.file.text
    is_own, writer = is_generated(text), script_of(text)
    if writer and not (is_own or force):
        raise LeftAlone(
            f"{writer} wrote its checks, and we do not implement it; --force replaces them"
        )
    readers = readers_in(script)
    # One function may be generated among hand-written ones.
    recorded = recorded_functions(script.file)
    if function and (recorded or not is_own) and function not in recorded and not force:
        if function in _owners(script, readers):
            raise LeftAlone(f"the checks of @{function} are hand-written; --force replaces them")
        force = True
    force |= bool(recorded)
    owned = [each for each in readers if each.compilers and not each.checker.is_negated]
    others = [each for each in readers if not (each.compilers or each.checker.is_negated)]
    if not owned or writer in ("", OWN_SCRIPT):
        wanted = [each for each in others if _is_waiting(script, each, is_own)]
        if not (owned or wanted) and (force or writer == OWN_SCRIPT):
            wanted = others
        owned = [each for each in readers if each in owned or each in wanted]
    if not owned:
        reason = "no RUN line gives an output to FileCheck"
        if any(check.compiler for check in flow.checks(script, script.untaken)):
            raise LeftAlone(f"{reason}, with the features that the suite has here")
        if is_own:
            raise Error(
                f"its checks are generated, but {reason} as {writer} would", script.file.place(1)
            )
        raise LeftAlone("its checks are hand-written; --force replaces them" if others else reason)
    if not (is_own or force) and any(_directives(script, each) for each in owned):
        raise LeftAlone("its checks are hand-written; --force replaces them")
    if len({not each.part for each in owned}) > 1:
        raise Error("FileCheck reads both the whole test and a part of it", script.file.place(1))
    return owned


def without_hand_written(script: Script, runs: Sequence[Checked]) -> list[Checked]:
    """A script of LLVM's knows only plain pipelines of one kind. People check others by hand."""
    writer = script_of(script.file.text)
    sections = "".join(_GLOBAL_SECTION.findall(script.file.text))

    def is_hand_written(each: Checked) -> bool:
        if writer == each.dialect.script and _PLAIN_PIPELINE.search(each.run.written):
            return False
        if each.dialect is TEXT and writer != OWN_SCRIPT:
            return True
        if each.is_ours_alone or each.dialect.name == "mir":
            return not _is_waiting(script, each.owned, is_own=True)
        lines = _directives(script, each.owned)
        return not all(_AS_GENERATED.search(line) or line in sections for line in lines)

    kept = list(runs)
    if is_generated(script.file.text) and not recorded_functions(script.file):
        kept = [each for each in runs if not is_hand_written(each)]
        if not kept and writer != OWN_SCRIPT and all(each.dialect is TEXT for each in runs):
            raise Error("this RUN line prints no function", script.file.place(runs[0].run.number))
        shared = {prefix for each in kept for prefix in each.prefixes}
        kept = [each for each in runs if not shared or shared & {*each.prefixes}]
    ours = {(prefix, each.owned.part) for each in kept for prefix in each.prefixes}
    sites = {each.call.site for each in kept}
    for other in readers_in(script):
        common = [prefix for prefix in other.checker.prefixes if (prefix, other.part) in ours]
        if common and other.checker.site not in sites:
            raise Error(
                f"this RUN line shares the prefix {min(common)} with generated checks, "
                "but does not check the code from opt or llc",
                script.file.place(other.run.number),
            )
    return kept


def has_other_checks(script: Script, function: str) -> bool:
    """Whether the test has directives that are not that function's."""
    return any(owner != function for owner in _owners(script, readers_in(script)))


def _owners(script: Script, readers: Sequence[Owned]) -> set[str]:
    test, prefixes = script.file, {prefix for each in readers for prefix in each.checker.prefixes}
    owners = owners_of(test, directive := directive_pattern(test, prefixes or {"CHECK"}))
    lines = (n for n, line in enumerate(test.lines, 1) if directive.search(line))
    return {owners.get(number, "") for number in lines if number not in script.keyword_lines}


def readers_in(script: Script) -> list[Owned]:
    """Every checker that takes its directives from the test."""
    return [
        Owned(check.run, check.checker, check.origin.compilers if check.compiler else (), part)
        for check in flow.checks(script)
        if (part := script.part_read_by(check.checker)) or check.reads_test
    ]


def _is_waiting(script: Script, owned: Owned, is_own: bool) -> bool:
    """It has no directives but needs some, or has a generated file's that look like ours."""
    directives = _directives(script, owned)
    if not directives:
        return owned.checker.option("implicit-check-not") is None
    signs = [re.search(rf"{_SIGNS}|-NEXT: {{2}}", line) for line in directives]
    return is_own and bool(signs[0] and (signs[-1] or "-LABEL" in directives[0]))


def _directives(script: Script, owned: Owned) -> list[str]:
    numbers = (n for n in span_of(owned, script.file) if n not in script.keyword_lines)
    lines = (script.file.lines[number - 1] for number in numbers)
    names = "|".join(map(re.escape, owned.checker.prefixes))
    directive = rf"(?!.*COM:).*(?<![\w-])({names})(-[A-Z]+(-\d+)?)?(\{{LITERAL\}})?:"
    return list(filter(re.compile(directive).match, lines))
