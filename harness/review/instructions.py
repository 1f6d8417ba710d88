"""What a line of code reads and writes, as far as its text tells, in any dialect.

In doubt a name is kept and a line may not move, so that a change to it shows.
"""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import NamedTuple

from harness.review.sizes import is_instruction

_VIRTUAL = re.compile(r"[%^$][-\w.$]+|^[-\w.$]+(?=:$)")
_PHYSICAL = re.compile(
    r"(?<![\w.@])(?:[vsa]\[\d+:\d+\]|%?(?:f[ast]|[xyz]mm|[a-z])\d{1,3}[dwb]?\b|%[a-z]{2,3}\d*\b)"
    r"|\.?\bL(?:BB|tmp|CPI|JTI|pcrel_hi)\d+(?:_\d+)?"
)
_X86 = re.compile(r"%(?:[re]?([abcd])[xl]|[re]?(si|di|bp|sp)l?|[xyz](mm\d+))$")
_STORES_OR_COMPARES = re.compile(
    r"\S*(store|_write_|bitcmp)|s_cmp|(c\.|f)?s[bhwdq]\b|vs[a-z]*\d+\S*\.v"
    r"|v?st|f?c?cm[pn]|test|tst|teq|v?u?comi"
)
# Branches, and what has operands that it does not name.
_IS_OPAQUE = re.compile(
    r"\S*(_cmpx|saveexec|pc_b64)|s_(set|send)|exp\b|v?(push|pop)|[ct]bn?z|b(?!f|ic|s|clr|ext|inv|rev)"
    r"|j|call|ret|tail|vseti?vl|(i?div|mul)[bwlq]$"
)
_CONDITION = r"\w{3,}(eq|ne|cs|cc|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)(\.\w+)*$"
_UPDATES = re.compile(
    rf"\S*(mac|mla|mls|writelane)|movk|movt|bf[ix]|ins|s_(add|mul)k|s_cmov|{_CONDITION}"
)
_X86_OVERWRITES = re.compile(r"mov|lea|v(?!fn?m|perm[it]2|pternlog)|cvt|[lt]zcnt|pshuf")
_X86_KEEPS_FLAGS = re.compile(r"mov|lea|v|p|cvt|\w+[ps][sd]$")
_HAS_EFFECTS = re.compile(
    r"\S*atomic|amo|l[lr]\.|sc\.|ld(a|x|add|clr|set|eor)|cas|swp|ds_(?!read|load)|s_(?!mov|load)"
    r"|f?csr|(add|sub|and|bic|neg|mov|orr|eor|ls[lr]|asr|rsb|mul)s\b|adc|sbc|rsc|\S+\.$"
)
_HAS_HIDDEN_INPUTS = re.compile(rf"\S*(load|read|sample)|v?ld|f?cs|cin[cv]|cneg|{_CONDITION}")
_IR_HAS_EFFECTS = re.compile(
    r"call|invoke|atomic|cmpxchg|volatile|implicit-def|store|alloc|va_arg|write|\{$"
)
_IR_HAS_HIDDEN_INPUTS = re.compile(r"load|read|div|rem|implicit|::")
_COMMENT = re.compile(r"\s(?:;|//|#|@) .*|^(?:;|//|#|@ ).*")


class Order(Enum):
    """How far it may move, besides what its operands allow."""

    FREE = auto()
    OBSERVES = auto()  # memory or flags, so it may not pass what changes them
    CHANGES = auto()
    FIXED = auto()  # nothing may pass it


class Line(NamedTuple):
    form: str  # without its names
    names: list[str]  # in their order
    reads: list[str]
    writes: list[str]
    order: Order

    @property
    def is_label(self) -> bool:
        return self.form.endswith(":") and bool(self.names)


def in_ir(text: str) -> Line:
    def names(part: str) -> list[str]:
        return [each if each[0] in "%^$" else f"%{each}" for each in _VIRTUAL.findall(part)]

    form, (results, equals, rest) = _VIRTUAL.sub("%", text), text.partition(" = ")
    if not (equals and re.match(r"(\w+ )*[%$]", results)):
        results, rest = "", text
    if text.startswith("^"):  # a block of MLIR, with its arguments
        return Line(form, names(text), names(text)[:1], names(text)[1:], Order.FIXED)
    if results and not _IR_HAS_EFFECTS.search(form):
        order = Order.OBSERVES if _IR_HAS_HIDDEN_INPUTS.search(form) else Order.FREE
    else:
        order = Order.CHANGES if results or "store" in form else Order.FIXED
    # These may be the names of types or of stack slots, which no line defines, and so are kept.
    return Line(form, names(text), names(rest), names(results), order)


def in_assembly(text: str) -> Line:
    text = _COMMENT.sub("", text)
    mnemonic = text.partition(" ")[0] if is_instruction(text) else ""
    words = _PHYSICAL.findall(text, len(mnemonic))
    operands = list(map(_registers, words))
    form = mnemonic + _PHYSICAL.sub(lambda found: _kind(found[0]), text[len(mnemonic) :])
    names = [name for own in operands for name in own]
    is_x86 = any(map(_X86.match, words)) or bool(re.match(r"\w+[bwlq] .*%r\d", text))
    last_or_first = -1 if is_x86 else 0
    target = text[len(mnemonic) :].strip().split(", ")[last_or_first]
    if not mnemonic:
        return Line(form, names, names, [], Order.FIXED if text.endswith(":") else Order.FREE)
    if _IS_OPAQUE.match(mnemonic):
        return Line(form, names, names, [], Order.FIXED)
    if _STORES_OR_COMPARES.match(mnemonic) or (is_x86 and target.endswith(")")):
        return Line(form, names, names, [], Order.CHANGES)
    if target.partition(".")[0] not in words:
        return Line(form, names, names, [], Order.CHANGES if "vcc" in target else Order.FIXED)
    is_update = not _X86_OVERWRITES.match(mnemonic) if is_x86 else _UPDATES.match(mnemonic)
    written = operands.pop(last_or_first)
    reads = names if is_update else [name for own in operands for name in own]
    return Line(form, names, reads, written, _order(mnemonic, form, is_x86))


def _order(mnemonic: str, form: str, is_x86: bool) -> Order:
    has_effects = not _X86_KEEPS_FLAGS.match(mnemonic) if is_x86 else _HAS_EFFECTS.match(mnemonic)
    if has_effects or re.search(r"vcc|\]!|\], #", form):
        return Order.CHANGES
    observes = _HAS_HIDDEN_INPUTS.match(mnemonic) or re.search(r"[([]|\bsp\b", form)
    return Order.OBSERVES if observes else Order.FREE


def _registers(word: str) -> list[str]:
    """Those that it is, or is a part of."""
    if span := re.fullmatch(r"(\w)\[(\d+):(\d{1,4})\]", word):
        return [f"{span[1]}{number}" for number in range(int(span[2]), int(span[3]) + 1)]
    if x86 := _X86.match(word):
        return ["".join(x86.groups(""))]
    return [re.sub(r"(?<=\d)[dwb]$", "", re.sub("^w", "x", word))]


def _kind(word: str) -> str:
    """What stays of a register in any renaming: its file and its width."""
    if x86 := _X86.match(word):
        width = {"e": "d", "r": ""}.get(word[1], "b" if word.endswith("l") else "w")
        return f"<{word[:2]}>" if x86[3] else f"<%r{width}>"
    letters = re.sub(r"[^%a-zA-Z]", "", word)
    # RISC-V names the registers of one file a, s and t.
    return f"<{re.sub('[ast]$', 's', letters)}{len(_registers(word)) if '[' in word else ''}>"
