"""The "possible intended match": where the input is closest to a pattern that failed."""

from __future__ import annotations

_REACH = 4096
_WORST_DISTANCE = 50
_LINES_PER_EDIT = 100


def nearest_offset(example: str, text: str, start: int, end: int) -> int:
    """How far from `start` the best place is; 0 if it is right there, or nowhere is close."""
    distance_to = EditDistance(example)
    best_offset, best_score = 0, _WORST_DISTANCE * _LINES_PER_EDIT
    lines = at_least = 0
    for offset, character in enumerate(text[start : min(start + _REACH, end)]):
        if character == "\n":
            lines, at_least = lines + 1, 0
        # Moving on by one character drops one and adds one, so it mends two edits at most.
        at_least -= 2
        if character in " \t" or at_least * _LINES_PER_EDIT + lines >= best_score:
            continue
        at = start + offset
        candidate = text[at : min(at + len(example), end)].partition("\n")[0]
        at_least = len(example) - len(candidate)
        if at_least * _LINES_PER_EDIT + lines < best_score:
            at_least = distance_to(candidate)
        if (score := at_least * _LINES_PER_EDIT + lines) < best_score:
            best_offset, best_score = offset, score
        if character == "\n":
            at_least = 0
    return best_offset


class EditDistance:
    """Levenshtein distance from one string, a column of the table at a time (Myers, 1999)."""

    def __init__(self, example: str) -> None:
        self.length = len(example)
        self.places: dict[str, int] = {}
        for index, character in enumerate(example):
            self.places[character] = self.places.get(character, 0) | 1 << index

    def __call__(self, candidate: str) -> int:
        everything = (1 << self.length) - 1
        rises, falls = everything, 0  # between neighbouring cells of the column
        for character in candidate:
            equal = self.places.get(character, 0)
            same_diagonal = ((equal & rises) + rises ^ rises) | equal | falls
            rises_across = (falls | ~(same_diagonal | rises)) << 1 | 1
            falls_across = (rises & same_diagonal) << 1
            rises = (falls_across | ~(same_diagonal | rises_across)) & everything
            falls = rises_across & same_diagonal & everything
        return len(candidate) + rises.bit_count() - falls.bit_count()
