"""What a linker and a loader are told about globals. No run shows that, so we compare the text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set

from harness.ir.symbols import Symbols, mentioned
from harness.runner.command import Command
from harness.verify.langref import libc
from harness.verify.langref.modules import DISCARDABLE, relinks
from harness.verify.targets.ir.pairing import CONSTRUCTORS, Pairing, constructors
from harness.verify.verdicts import Judgement, Reason, differs, not_checked

_LINKAGES = {*DISCARDABLE, "weak", "weak_odr", "common", "appending", "extern_weak"}
_OURS = {"internal", "private"}  # with plain external linkage, no other definition replaces these
_OF_SYMBOLS = {"dso_local", "hidden", "protected", "dllimport", "dllexport", "thread_local"}
_OF_VARIABLES = {"constant", "alias", "ifunc", "addrspace", "externally_initialized"}
# What may follow a function's parameters or a variable's initializer, each with its value.
_TRAILING = re.compile(
    r"""(?:section|partition|code_model|gc) "[^"]*"|comdat(?: \( \$ (?:"[^"]*"|\S+) \)| \( \S+ \))?
    |addrspace \( \d+ \)|(?:prefix|prologue) .*|personality ptr \S+
    |![-\w.]+ !\d+|(?<!\S)(?:no_)?sanitize_\w+
    |(?<!\S)unnamed_addr|"[^"]*"(?: = "[^"]*")?""".replace("\n    ", "")
)
_FOR_TOOLS = ("!dbg", "!prof", "!section_prefix", "!guid", "!PGOFuncName", "!PGOName")
_KEPT_ALIVE = ("llvm.used", "llvm.compiler.used")
_NAMED_NODE = re.compile(r"^!([-\w.$]+) = !\{(.*)\}$", re.M)
_ONLY_DESCRIBES = re.compile(r"llvm\.(dbg|ident|debugify|commandline|gcov)|\"(Debug|Dwarf|debug-)")


def _unexplained(text: str) -> Judgement:
    return not_checked(Reason.UNEXPLAINED, text)


def of_symbol(pairing: Pairing, name: str, command: Command) -> Judgement | None:
    """The fault in what the output says about one of the source's globals."""
    source, output = pairing.sides
    if name.startswith("llvm."):
        return _of_special(pairing, name) if source.variable(name) else None
    if source.is_local(name) and pairing.key(0, name) != pairing.key(1, name):
        return None
    is_exported = source.defines(name) and not source.keywords(name).keys() & DISCARDABLE
    if is_exported and (output.is_local(name) or not output.defines(name)):
        if relinks(command):
            return not_checked(Reason.UNSEEN, f"the output no longer exports @{name}")
        return differs(f"other modules may use @{name}, which the output no longer exports")
    if not output.heading(name):
        return None
    if source.is_local(name) and not output.defines(name):
        return differs(f"the output refers to @{name}, which it no longer defines")
    before, after = _properties(source, name), _properties(output, name)
    if _is_thread_local(before) != _is_thread_local(after) and _has_state(pairing, name):
        was = "no longer" if _is_thread_local(before) else "now"
        return differs(f"@{name} is {was} thread_local")
    if is_exported and "constant" in after - before:
        return differs(f"other modules may write @{name}, which is now constant")
    changed = before ^ after
    if len(routines := {each for each in changed if each.startswith("personality")}) == 1:
        changed -= routines  # it comes and goes with landing pads
    if source.is_local(name) and output.is_local(name):
        # Only the module itself can compare the address of what it has not let escape.
        changed -= {"internal", "private", "unnamed_addr"}
        if "unnamed_addr" in after - before and pairing.key(0, name) not in pairing.hidden:
            changed.add("unnamed_addr")
    elif "available_externally" in before and not output.defines(name):
        changed -= {"available_externally", "a definition"}
    if changed:
        was, now = (", ".join(sorted(each & changed)) or "plain" for each in (before, after))
        return _unexplained(f"cannot tell whether @{name} may change from {was} to {now}")
    return _of_extent(pairing, name)


def of_new_variables(pairing: Pairing, keys: Set[str]) -> Judgement | None:
    """Those of the output among them take the place of those of the source."""
    before, after = (
        {
            "thread_local" in each.keywords
            for n, each in m.variables.items()
            if pairing.key(side, n) in keys
        }
        for side, m in enumerate(pairing.sides)
    )
    if before and after - before:
        return differs("the internal variables that it uses have changed their thread-locality")
    return None


def _is_thread_local(properties: set[str]) -> bool:
    return any(each.startswith("thread_local") for each in properties)


def _has_state(pairing: Pairing, name: str) -> bool:
    key = pairing.key(0, name)
    return key not in pairing.own or key in pairing.changing


def _properties(module: Symbols, name: str) -> set[str]:
    variable = module.variable(name)
    symbol = variable or module.signature(name)
    assert symbol
    known = _LINKAGES | _OF_SYMBOLS | (_OF_VARIABLES | {"unnamed_addr"} if variable else set())
    found = {
        f"{word}({value})" if value else word
        for word, value in symbol.keywords.items()
        if word in known
    }
    for item in _TRAILING.findall(" ".join(symbol.trailer)):
        if item.startswith("comdat"):
            found.add(_comdat(module, re.sub(r"comdat|[ ()$]", "", item) or name))
        elif item.startswith("!") and not item.startswith(_FOR_TOOLS):
            kind, node = item.split()
            found.add(f"{kind} {module.expanded(node)}")
        elif not item.startswith("!"):
            found.add(item)
    found |= {"a variable"} if variable else set()
    return found | ({"a definition"} if module.defines(name) else set())


def _comdat(module: Symbols, name: str) -> str:
    kinds = re.findall(rf"^\${re.escape(name)} = comdat (\w+)", module.text, re.M)
    return f"comdat {name} {''.join(kinds)}"


def _of_extent(pairing: Pairing, name: str) -> Judgement | None:
    """Whoever defines an object may align it further. Nobody else may assume that."""
    (size, align), (new_size, new_align) = (_extent(side, name) for side in pairing.sides)
    source = pairing.sides[0]
    is_ours = source.defines(name) and not source.keywords(name).keys() & _LINKAGES - _OURS
    if size != new_size:
        return _unexplained(f"@{name} had {size} bytes, and now has {new_size}")
    if new_align < align or (new_align > align and not is_ours):
        return _unexplained(f"the alignment of @{name} was {align}, and is now {new_align}")
    before, after = (side.variable(name) for side in pairing.sides)
    if not (before and after and before.kind in ("alias", "ifunc")):
        return None
    if repr(before.initializer) != repr(after.initializer):
        return _unexplained(f"the {before.kind} @{name} now stands for something else")
    return None


def _extent(module: Symbols, name: str) -> tuple[int, int]:
    if variable := module.variable(name):
        if variable.kind in ("alias", "ifunc"):
            return 0, 1
        layout = module.layout
        align = variable.align or layout.alignment(variable.type)
        return layout.allocation_size(variable.type), align
    signature = module.signature(name)
    assert signature
    words = signature.trailer
    return 0, int(words[words.index("align") + 1]) if "align" in words else 1


def _of_special(pairing: Pairing, name: str) -> Judgement | None:
    source, output = pairing.sides
    if name in _KEPT_ALIVE:
        kept = {each for own in ("llvm.used", name) for each in mentioned(output.heading(own))}
        if lost := set(mentioned(source.heading(name))) - kept:
            return _unexplained(f"@{min(lost)} is no longer in @{name}")
    elif name == CONSTRUCTORS:
        # We run them, but cannot show when they run among those of other modules.
        before, after = ({each.function: each for each in constructors(m)} for m in pairing.sides)
        is_moved = any(before.get(function, each) != each for function, each in after.items())
        if is_moved or (after and source.keywords(name) != output.keywords(name)):
            return _unexplained("cannot tell whether its constructors still run when they did")
    elif source.heading(name) != output.heading(name):
        return _unexplained(f"cannot tell whether @{name} may change")
    return None


def of_module(pairing: Pairing, command: Command) -> Iterator[Judgement]:
    """The faults that belong to no one global."""
    source, output = pairing.sides
    triples = [side.triple for side in pairing.sides]
    if command.option("mtriple"):  # LLVM spells out what the option leaves open
        triples = [triple.partition("-")[0] for triple in triples]
    if all(triples) and triples[0] != triples[1]:
        yield _unexplained(f"its triple was {source.triple}, and is now {output.triple}")
    before, after = (re.findall(r"^module asm .*", side.text, re.M) for side in pairing.sides)
    if before != after:
        yield _unexplained("cannot tell whether its module's asm may change")
    if lost := _named_metadata(source) - _named_metadata(output):
        yield _unexplained(f"cannot tell whether !{min(lost)[0]} may change")
    for name in (*output.variables, *output.functions):
        is_elsewhere = source.heading(name) or name in libc.VARIABLES or libc.guarantees(name)
        if is_elsewhere and not source.defines(name) and _is_strong(output, name):
            yield _unexplained(f"its module now exports @{name}, which another one defines")
    if output.heading("llvm.global_dtors") and not source.heading("llvm.global_dtors"):
        yield _unexplained("its module has new destructors")


def _is_strong(module: Symbols, name: str) -> bool:
    return module.defines(name) and not module.keywords(name).keys() & _LINKAGES


def _named_metadata(module: Symbols) -> set[tuple[str, str]]:
    return {
        (name, module.expanded(node))
        for name, nodes in _NAMED_NODE.findall(module.text)
        for node in re.findall(r"!\d+", nodes)
        if not (name.isdigit() or _ONLY_DESCRIBES.search(f"{name} {module.node(node)}"))
    }
