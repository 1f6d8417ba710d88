"""Instructions that the processor does not have, or whose operands it cannot encode."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import resources

from harness.verify.targets.amdgpu.forms import memory, scalar, vector
from harness.verify.targets.amdgpu.listing import Code
from harness.verify.targets.amdgpu.processors import FAMILIES, Processor
from harness.verify.targets.amdgpu.syntax import NULL, VCC, Instruction, Operand, register_name
from harness.verify.verdicts import NotChecked

# Features that add no instruction and take no limit away.
_PLAIN_FEATURES = re.compile(
    r"wavefrontsize\d+|xnack|sramecc|cumode|tgsplit|real-true16|promote-alloca|flat-for-global"
    r"|enable-\w+.*|unaligned-.*|max-private-element-size-\d+|trap-handler|load-store-opt"
)
_WITH_LITERAL = re.compile(r"v_(fma|mad)(ak|mk)_\w+")
_SHIFTS_PAIRS = re.compile(r"v_(lsh[lr]|ashr)rev_[bi]64")


@cache
def availability() -> dict[str, set[str]]:
    """The families that have each instruction."""
    order, found = [names[0] for names in FAMILIES], dict[str, set[str]]()
    text = resources.files(__package__).joinpath("instructions.txt").read_text()
    for heading, names in re.findall(r"^(gfx.*):\n((?:  .*\n)+)", text, re.MULTILINE):
        spans = (span.split("..") for span in heading.split())
        having = {
            f for ends in spans for f in order[order.index(ends[0]) : order.index(ends[-1]) + 1]
        }
        found |= dict.fromkeys(names.split(), having)
    return found


def faults(code: Code, processor: Processor, budgets: dict[str, int]) -> Iterator[str]:
    added = [
        name
        for name, is_on in processor.features.items()
        if is_on and not _PLAIN_FEATURES.fullmatch(name)
    ]
    for whole in code.instructions:
        for inst in filter(None, (whole, whole.partner)):
            if inst.name in ("end", "asm"):
                continue
            if inst.name not in availability():
                raise inst.unsupported()
            if processor.family not in availability()[inst.name]:
                if added:
                    raise NotChecked(f"cannot tell whether +{added[0]} brings {inst.name}")
                yield f"{processor.name} has no {inst.name}"
            yield from (f"'{whole.text}' {fault}" for fault in _faults(inst, processor, budgets))


def unknown_form(code: Code, processor: Processor) -> Instruction | None:
    """The first of which we cannot tell whether an assembler takes it."""
    for inst in (each for each in code.instructions if each.name not in ("end", "asm")):
        halves = list(filter(None, (inst, inst.partner)))
        is_whole = len(halves) == 1 + (inst.encoding == "dual")
        if not (is_whole and all(has_known_form(each, processor) for each in halves)):
            return inst
    return None


@lru_cache(maxsize=8192)
def _encoding(inst: Instruction, processor: Processor) -> str:
    """An assembler takes the short one if that holds the operands."""
    if inst.encoding or not inst.name.startswith("v_"):
        return inst.encoding
    if _WITH_LITERAL.fullmatch(inst.name):
        return "e32"
    has_short = processor.family in availability().get(f"{inst.name}_e32", ())
    is_short = (
        has_short and (form := vector.form(inst, processor, "e32")) and form.fits(inst, processor)
    )
    return "e32" if is_short else "e64"


@lru_cache(maxsize=8192)
def has_known_form(inst: Instruction, processor: Processor) -> bool:
    if not inst.name.startswith("v_"):
        is_memory = not inst.name.startswith("s_") or "load" in inst.name.split("_")
        form = (memory.form if is_memory else scalar.form)(inst, processor)
        return (
            not (inst.encoding or inst.partner) and form is not None and form.fits(inst, processor)
        )
    encoding = _encoding(inst, processor)
    if encoding not in ("e64", "dual") and processor.family not in availability().get(
        f"{inst.name}_{encoding}", ()
    ):
        return False
    if encoding == "e64" and (
        _WITH_LITERAL.fullmatch(inst.name) or ("dot" in inst.name and "c_" in inst.name)
    ):
        return False
    if inst.partner and not (
        encoding == "dual" and vector.may_pair(inst, inst.partner, processor.generation)
    ):
        return False
    form = vector.form(inst, processor, encoding)
    return form is not None and form.fits(inst, processor)


def _faults(inst: Instruction, processor: Processor, budgets: dict[str, int]) -> Iterator[str]:
    generation = processor.generation
    has = {"sdwa": 8 <= generation <= 10, "dpp": generation >= 8, "e64_dpp": generation >= 11}
    if not (has | {"dual": generation >= 11 and processor.lanes == 32}).get(inst.encoding, True):
        yield f"has an encoding that {processor.name} lacks"
    for operand in (part for each in inst.operands for part in each.parts or [each]):
        yield from _register_faults(operand, processor, budgets)
    if inst.name.startswith("v_") and "lane" not in inst.name:
        yield from _source_faults(inst, generation, _encoding(inst, processor))
    elif re.match(
        r"s_(?!wait|load|buffer|[sg]etreg|clause|delay|cbranch|branch|prefetch)", inst.name
    ):
        if len({each.text for each in inst.operands if each.is_literal}) > 1:
            yield "has two literals"
        if any(each.bank == "v" for each in inst.operands):
            yield "gives the scalar unit a vector register"
    if not inst.name.startswith(("s_", "ds_swizzle")):
        for name in inst.modifiers.keys() & {"offset", "offset0", "offset1"}:
            if inst.number(name) not in _offsets(inst.name, name, generation):
                yield "has an offset that does not fit"


def _register_faults(
    operand: Operand, processor: Processor, budgets: dict[str, int]
) -> Iterator[str]:
    last = operand.index + operand.count - 1
    if operand.bank == "s" and operand.index < VCC:
        if operand.index % (4 if operand.count > 2 else operand.count):
            yield f"has the misaligned {operand.text}"
        if last >= {6: 104, 7: 104, 8: 102, 9: 102}.get(processor.generation, VCC):
            yield f"has {operand.text}, which {processor.name} lacks"
    elif operand.bank == "s":
        return
    if (
        operand.bank in ("v", "a")
        and operand.count > 1
        and operand.index % 2
        and processor.aligns_vgprs
    ):
        yield f"has the misaligned {operand.text}"
    if operand.bank and last >= (most := min(budgets.get(operand.bank, 256), 256)):
        name = register_name((operand.bank, last))
        yield f"uses {name}, but the hardware is asked for only {most}"


def _source_faults(inst: Instruction, generation: int, encoding: str) -> Iterator[str]:
    has_no_result = inst.name.startswith("v_cmpx") and generation >= 10
    sources = inst.operands[0 if has_no_result else inst.result_count :]
    if inst.encoding in ("e32", "dual") and not inst.name.startswith(("v_interp", "v_accvgpr")):
        plain = [
            each
            for each in sources
            if not (
                _WITH_LITERAL.fullmatch(inst.name)
                and each.number is not None
                and each is not sources[0]
            )
        ]
        if len(plain) > 1 and plain[1].bank != "v":
            yield "needs a vector register for its second source"
        if any(each.bank and (each.neg or each.abs) for each in sources) or inst.modifiers:
            yield "has a modifier, which the short encoding cannot hold"
    literals = {each.text if each.is_symbol else each.number for each in sources if each.is_literal}
    scalars = {
        (each.index, each.count) for each in sources if each.bank == "s" and each.index != NULL
    }
    is_long = encoding not in ("e32", "dual")
    if literals and is_long and (generation < 10 or encoding in ("sdwa", "dpp", "e64_dpp")):
        yield "has a literal, which its encoding cannot hold"
    if inst.name.startswith("v_div_fmas") and (generation < 10 or (VCC, 1) not in scalars):
        scalars.add((VCC, 2))
    limit = 2 if generation >= 10 and not _SHIFTS_PAIRS.fullmatch(inst.name) else 1
    if len(literals) > 1 or len(literals) + len(scalars) > limit:
        yield "reads more scalars and literals than the constant bus carries"
    if (
        inst.encoding == "sdwa"
        and generation == 8
        and any(each.bank != "v" and each.text != "vcc" for each in sources)
    ):
        yield "needs vector registers for its sources"


def _offsets(name: str, modifier: str, generation: int) -> range:
    if name.startswith("ds_"):
        return range(1 << 16 if modifier == "offset" else 256)
    if "buffer_" in name:
        return range(1 << 23 if generation >= 12 else 4096)
    half = {9: 4096, 10: 2048, 11: 4096, 12: 1 << 23}.get(generation, 1)
    return range(0 if name.startswith("flat") and generation < 12 else 1 - half - (half > 1), half)
