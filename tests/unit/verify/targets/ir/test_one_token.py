"""Changes one token anywhere in an output that agrees. Only a harmless change may still agree."""

import random
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from verifying import AGREES, in_modules

from harness.errors import Error
from harness.ir import llvm
from harness.ir.source import Source

TOKEN = re.compile(r'[c!]?"[^"]*"|\b(?:captures|memory)\([^)]*\)|[@%#!]?[-\w.]+')
ALIKE = [
    "private internal weak weak_odr linkonce_odr available_externally external extern_weak",
    "hidden protected dso_local thread_local unnamed_addr local_unnamed_addr",
    "global constant",
    "any largest nodeduplicate",
    "unordered monotonic acquire release acq_rel seq_cst",
    "noundef nonnull noalias readonly writeonly readnone nofree signext zeroext inreg",
    "captures(none) captures(address)",
    "nounwind noinline willreturn nosync norecurse noreturn speculatable nocallback cold",
    "memory(none) memory(read)",
    "add sub mul xor or",
    "ult ule slt eq",
    "true false",
    "i8 i16 i32 i64",
]
PROMISES = r"noundef|nonnull|readonly|nounwind|captures\(.*|memory\(.*"
# Each has a pattern for the line, in which the change stands as «old|new».
HARMLESS = {
    "an attribute that only rules things out may be dropped or weakened": (
        rf"«({PROMISES})\|(|cold|noinline)»|«captures\(none\)\|captures\(address\)»"
        r"|«memory\(argmem: read\)\|memory\(read\)»|«readonly\|nofree»"
    ),
    "inlining, coldness and branch weights are hints": r"«(noinline|#1)\|(|cold)»|branch_weights",
    "a promise that the body keeps is none too many": (
        r"^attributes #1 = . «noinline\|(no[^r]|norec|will)|^define internal .*«#1\|#0»"
        r"|^define .*«no\w+\|(noundef|nofree|writeonly)» %(data|x)"
    ),
    "a function that is only called has its callers' processor": r"«#1\|#2»",
    "nobody sees the bytes that an internal variable gains": r"^@calls.*«i32\|i64»",
    "an access may claim less alignment": r"(load|store) .* align «4\|[12]»",
    "a definition may be aligned further": r"^@.* align «(1\|\d|2\|[48]|4\|[58]|8\|16)»",
    "a stronger ordering allows fewer executions": r"«(acquire|release)\|seq_cst»",
    "a wider range makes fewer values poison": r"^!5 = .*«(100\|(101|200)|0\|-1)»",
    "a char, or a type with another root, may alias anything": r"^!4 = |^!1 = .*«!2\|!3»",
    "private and internal both hide a symbol": r"«private\|internal»|«internal\|private»",
    "local_unnamed_addr says only what the module itself does": r"«\|local_unnamed_addr»",
    "an address may be kept apart, and a hidden one has no meaning": (
        r"«unnamed_addr\|(|local_unnamed_addr|dso_local)»|^@calls.*«\|unnamed_addr»"
    ),
}


class Change(NamedTuple):
    start: int
    end: int
    new: str

    def applied(self, text):
        return f"{text[: self.start]}{self.new}{' ' * (self.start == self.end)}{text[self.end :]}"

    def line(self, text):
        before, after = text[: self.start].rpartition("\n")[2], text[self.end :].partition("\n")[0]
        return f"{before}«{text[self.start : self.end]}|{self.new}»{after}"


def others(token, text):
    if re.fullmatch(r"-?\d+", token):
        return {str(n) for n in (int(token) + 1, int(token) - 1, int(token) * 2, int(token) // 2)}
    if token.endswith('"'):
        return {re.sub(r'"\w|"\.', '"z', token, count=1)}
    if token[0] in "@%#!":
        return {each for each in TOKEN.findall(text) if each[0] == token[0]}
    groups = (words.split() for words in ALIKE)
    is_memory = token.startswith("memory(")
    return {
        w for words in groups if token in words or (is_memory and "(r" in words[1]) for w in words
    }


def changes(text):
    """A token is replaced or dropped, or one is added to what declares a global."""
    for found in TOKEN.finditer(text):
        line = text[: found.start()].rpartition("\n")[2] + found[0]
        if not line.startswith((";", "source_filename")):
            for new in sorted({"", *others(found[0], text)} - {found[0]}):
                yield Change(*found.span(), new)
        if re.match(r"@\S+ = (\w+ )*\w+$|de(clare|fine) \w+$", line):
            for new in " ".join(ALIKE[:2]).split():
                yield Change(found.start(), found.start(), new)


def canonical(text):
    try:
        return llvm.load(Source("changed.ll", text.encode()))
    except Error:
        return None


def test_only_harmless_changes_agree(fuzz_scale):
    text = canonical((Path(__file__).parents[3] / "Inputs/every-part.ll").read_text())
    assert {each.verdict.value for each in in_modules(text, text).values()} == {AGREES}
    candidates, outcomes, missed = list(changes(text)), Counter(), []
    random.Random(0).shuffle(candidates)
    for change in candidates:
        if outcomes.total() >= 200 * fuzz_scale:
            break
        if (changed := canonical(change.applied(text))) in (None, text):
            continue  # what does not parse always differs
        if any(each.verdict.value != AGREES for each in in_modules(text, changed).values()):
            outcomes["noticed"] += 1
            continue
        outcomes["harmless"] += 1
        if not any(re.search(pattern, change.line(text)) for pattern in HARMLESS.values()):
            missed.append(change.line(text))
    print(dict(outcomes))
    assert not missed, "\n".join(missed)
    assert outcomes["noticed"] > 3 * outcomes["harmless"] > 0
