"""Has a test load another build of the plugin that it loads."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace

from harness.errors import Error
from harness.runner.script import Script
from harness.runner.tools import Tools

_LOADS = re.compile(
    r"""((?<!\S)(?:--?load(?:-pass-plugin|-dialect-plugin)?[= ]\s*|-f(?:pass-)?plugin=))"""
    r"""((?:'[^']*'|"[^"]*"|[^\s|;&<>])+)"""
)


def with_plugin(script: Script, tools: Tools, plugin: str) -> tuple[Script, Tools] | None:
    """None if it loads none. Of several, this one replaces that with the same name."""
    commands = {name: shlex.join(tools.command(name)) for name in tools.names}
    texts = [*(run.marked for run in script.lines), *commands.values()]
    loaded = {_path(found) for text in texts for found in _LOADS.finditer(text)}
    if not (earlier := _replaced(sorted(loaded), plugin, script)):
        return None

    def swapped(text: str) -> str:
        return _LOADS.sub(
            lambda found: found[1] + shlex.quote(plugin) if _path(found) in earlier else found[0],
            text,
        )

    lines = [replace(run, marked=swapped(run.marked)) for run in script.lines]
    programs = {n: shlex.split(swapped(c)) for n, c in commands.items() if swapped(c) != c}
    return replace(script, lines=lines), replace(tools, overrides={**tools.overrides, **programs})


def _path(found: re.Match[str]) -> str:
    return "".join(shlex.split(found[2]))


def _replaced(loaded: Sequence[str], plugin: str, script: Script) -> Sequence[str]:
    namesakes = [each for each in loaded if os.path.basename(each) == os.path.basename(plugin)]
    if not namesakes and len(loaded) > 1:
        message = f"it loads several plugins, and none is named {os.path.basename(plugin)}"
        raise Error(message, str(script.file.path))
    return namesakes or loaded
