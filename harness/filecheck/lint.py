"""--lint: lines that were meant as directives, and that every FileCheck passes over in silence."""

from __future__ import annotations

import re
from collections.abc import Iterator

from harness.filecheck.directives import SUFFIXES, Step
from harness.filecheck.nearest import EditDistance
from harness.filecheck.run import CheckFile
from harness.filecheck.settings import Settings
from harness.filecheck.source import CheckError, Message, Source, canonical

# A word at the start of a line, or of the comment that the line consists of or ends in.
_CANDIDATE = re.compile(
    rf"""(?P<leader> ^[^\w\n]* | (?:;|//|\#)[ \t]* )
    (?P<word> [A-Za-z][\w-]* (?:[ \t.](?:{"|".join(SUFFIXES)})(?=:))? ) (?P<modifiers>\{{\w*\}})?
    (?P<gap> [ \t]* ) (?P<colon> :? ) (?=(?P<rest> .* ))""",
    re.MULTILINE | re.VERBOSE | re.ASCII,
)
_DECLARED = re.compile(r"-(?:check|comment)-prefix(?:es)?[= ]\s*['\"]?([\w,-]+)")
_COUNT = re.compile(r"COUNT-[0-9]+")
_WORDS = re.compile(r"(?:[A-Za-z']+[,.]?(?: |$)){4}")
_SMALL_WORDS = frozenset(
    """a all also an and are as but by can cannot directive directives do does for has have if in
    is it line lines may must needs no of on only or prefix prefixes should that the these
    this to uses was when which will with would""".split()
)
_PERL_CLASSES = {"d": "0-9", "s": "[:space:]", "w": "[:alnum:]_"}
_REGEX_TOKEN = re.compile(r"\\(.)|\[\^?\]?(?:\[:\w+:\]|[^]])*\]")


class Finding(Message):
    """`name` says which kind of slip it is, and does not change between releases."""

    def __init__(
        self, name: str, problem: str, fix: str, source: Source, start: int, end: int
    ) -> None:
        super().__init__("error", f"{problem}; {fix} [{name}]", source, start, end)
        self.name, self.problem, self.fix = name, problem, fix


def read_with_lint(name: str, text: str, settings: Settings) -> CheckFile:
    """Like `CheckFile`, but any finding is a fault too."""
    # Unlike LLVM's diagnostics, these have the columns of the file as it was written.
    findings = list(lost_directives(Source(name, canonical(text, True)), settings))
    try:
        checks = CheckFile(name, text, settings)
    except CheckError as error:
        # A lost directive is often the cause of the error.
        raise CheckError(*findings, *error.messages) if findings else error from None
    findings += perl_classes(checks.steps)
    if findings:
        raise CheckError(*findings)
    return checks


def declared_prefixes(text: str) -> set[str]:
    """Those that any option in the text names."""
    return {name for names in _DECLARED.findall(text) for name in names.split(",")}


def lost_directives(source: Source, settings: Settings) -> Iterator[Finding]:
    # `GCN-SAFE:` is no misspelling of `GCN-SAME:` if another RUN line has that prefix.
    known = {*declared_prefixes(source.text), *settings.checks, *settings.comments, "CHECK"}
    prefixes = sorted(settings.checks, key=len, reverse=True)
    taken_until = 0
    for found in _CANDIDATE.finditer(source.text):
        word, start = found["word"], found.start("word")
        if start < taken_until:
            continue
        owners = [prefix for prefix in known if _is_directive(word, prefix)]
        if (
            owners
            and found["colon"]
            and not found["gap"]
            and found["modifiers"] in (None, "{LITERAL}")
        ):
            taken_until = found.end("rest")  # a proper directive or comment, whatever it says
            continue
        if any(prefix in settings.checks for prefix in owners):
            slip = _punctuation(found, is_bare=word in settings.checks)
        else:
            slip = None if owners else _spelling(found, prefixes)
        if slip:
            yield Finding(*slip, source, start, found.end("word"))


def _is_directive(word: str, prefix: str) -> bool:
    suffix = word.removeprefix(f"{prefix}-")
    return word == prefix or (
        suffix != word and (suffix in SUFFIXES or bool(_COUNT.fullmatch(suffix)))
    )


def _punctuation(found: re.Match[str], is_bare: bool) -> tuple[str, str, str] | None:
    word, rest = found["word"], found["rest"]
    if found["colon"] and found["gap"]:
        return (
            "space-before-colon",
            "a space before the colon hides this directive",
            f"write '{word}:'",
        )
    if found["colon"]:
        return (
            "misspelt-directive",
            f"'{found['modifiers']}' is no modifier",
            f"write '{word}{{LITERAL}}:'",
        )
    if not found["gap"] and rest[:1] not in ("", ";"):
        return None
    is_heading = is_bare and re.fullmatch("[A-Z ]*", rest)
    if is_heading or is_prose(rest):
        return None
    word += found["modifiers"] or ""
    return "missing-colon", f"'{word}' has no colon, so it is no directive", f"write '{word}:'"


def is_prose(text: str) -> bool:
    first, _, more = text.partition(" ")
    return bool(more and first in _SMALL_WORDS) or bool(_WORDS.match(text))


def _spelling(found: re.Match[str], prefixes: list[str]) -> tuple[str, str, str] | None:
    word, rest = found["word"], found["rest"].strip()
    if not found["colon"] or found["gap"]:
        return None
    for prefix in prefixes:
        spellings = [prefix, *(f"{prefix}-{suffix}" for suffix in SUFFIXES)]
        spellings += [f"{prefix}-COUNT-{count}" for count in re.findall(r"[0-9]+$", word) or ["N"]]
        for spelling in spellings:
            # A label in the test's own code, or a remark, can be called `check:` too.
            is_remark = spelling == prefix and (rest[:1] in ("", ";") or is_prose(rest))
            if word.upper() == spelling.upper() and not is_remark:
                return "wrong-case", f"'{word}' is in the wrong case", f"write '{spelling}:'"
        distance, spelling = min((typing_distance(word, right), right) for right in spellings)
        if _is_slip(word, prefix, spelling, distance):
            return "misspelt-directive", f"'{word}' is no directive", f"did you mean '{spelling}:'?"
    return None


def typing_distance(word: str, right: str) -> int:
    """The edit distance, in which two letters that changed places count as one slip."""
    swaps = (word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(len(word) - 1))
    return 1 if right in swaps else EditDistance(right)(word.upper() if right.isupper() else word)


def _is_slip(word: str, prefix: str, spelling: str, distance: int) -> bool:
    if word.startswith(prefix) and spelling != prefix:
        # Two slips in a short suffix make another word, such as a prefix that has been retired.
        return distance <= (2 if len(spelling) - len(prefix) > len("-NEXT") else 1)
    # Prefixes such as GFX9 and GFX8, or SI and CI, are one slip apart by design.
    is_word = prefix.isalpha() and len(prefix) >= len("CHECK")
    return is_word and word.isupper() and distance == 1 and not re.search(r"[0-9]", word)


def perl_classes(steps: list[Step]) -> Iterator[Finding]:
    directives = dict.fromkeys(d for step in steps for d in (*step.preceding, step.directive))
    for regex in (regex for directive in directives for regex in directive.pattern.regexes):
        source = regex.source
        for token in _REGEX_TOKEN.finditer(source.text, regex.start, regex.end):
            # In brackets a backslash is itself, and `[\\d]` may well mean that.
            for escape in re.finditer(r"\\\\|\\([dswDSW])", token[0]):
                if letter := escape[1]:
                    members = "^" * letter.isupper() + _PERL_CLASSES[letter.lower()]
                    fix = (
                        f"write '[{members}]'" if token[1] else f"write '{members}' in the brackets"
                    )
                    problem = f"in a POSIX regex '\\{letter}' matches the letter {letter}"
                    start = token.start() + escape.start()
                    yield Finding("perl-class", problem, fix, source, start, start + 2)
