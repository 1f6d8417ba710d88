"""The error that every command reports without a traceback."""

from __future__ import annotations


class Error(Exception):
    """Something that the user can put right: a message and, if there is one, its place."""

    def __init__(self, message: str, location: str = "", excerpt: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.location = location
        self.excerpt = excerpt

    def render(self, program: str) -> str:
        text = f"{self.location or program}: error: {self.message}\n"
        return f"{text}{self.excerpt}\n" if self.excerpt else text


def unknown_name(kind: str, name: str, known: list[str]) -> Error:
    """The error for a name that is not among the known ones, suggesting the nearest."""
    hint = suggestion(name, known)
    return Error(f"unknown {kind} '{name}'" + (f"; {hint}" if hint else ""))


def suggestion(name: str, known: list[str]) -> str:
    """Asks whether the nearest of the known names was meant. It is empty if there are none."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, known, n=1, cutoff=0)
    return f"did you mean '{nearest[0]}'?" if nearest else ""
