"""What an access leaves where others may look, even if it is overwritten before the end."""

from __future__ import annotations

import numpy as np

from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, ones
from harness.verify.targets.amdgpu.memory_model.actions import Issue, Kind
from harness.verify.targets.amdgpu.memory_model.threads import Done, Fault, Thread, Wanted


def check(thread: Thread, wanted: Wanted, done: Done) -> None:
    """Raises `Fault` if it is wrong for any of the lanes that took the thread's path."""
    action, issue = wanted.action, done.issue
    if not issue or action.address is None or issue.address is None or wanted.size > 8:
        return
    lanes = thread.peers[issue.lanes[thread.peers]]
    lanes = lanes[action.address[lanes] - issue.address[lanes] < issue.size]
    offsets = action.address[lanes] - issue.address[lanes]
    if done.kind is Kind.UPDATE:
        is_wrong = _wrongly_updated(thread, wanted, issue, lanes, offsets)
    else:
        is_wrong = _wrongly_stored(wanted, issue, lanes, offsets)
    if is_wrong.any():
        what = f"'{done.inst.text}' stores another value than {wanted}"
        raise Fault(what, int(lanes[is_wrong.argmax()]))


def _wrongly_stored(wanted: Wanted, issue: Issue, lanes: Numbers, offsets: Bits) -> Mask:
    stored, is_wrong = wanted.action.stored, np.zeros(len(lanes), bool)
    if len(stored) != 1 or not issue.stored:
        return is_wrong
    words, value = np.array([word[lanes] for word in issue.stored]), stored[0].first[lanes]
    bits = wanted.action.inst.operands[0].type.bits
    for byte in range(wanted.size):
        at = np.minimum(offsets + byte, issue.size - 1)
        given = words[at // 4, np.arange(len(lanes))] >> 8 * (at % 4)
        unlike = (given ^ value >> 8 * byte) & (ones(bits) >> 8 * byte & 0xFF)
        is_wrong |= (unlike != 0) & (offsets + byte < issue.size)
    return is_wrong & stored[0].is_settled[lanes]


def _wrongly_updated(
    thread: Thread, wanted: Wanted, issue: Issue, lanes: Numbers, offsets: Bits
) -> Mask:
    """Lanes may take their turns in another order, so this asks only those that found the same."""
    expected, actual = wanted.action.change, issue.change
    if not expected or not actual:
        return np.zeros(len(lanes), bool)
    mask = WORD(ones(8 * wanted.size))
    found, left = (each[lanes] >> 8 * offsets & mask for each in (actual.found, actual.left))
    is_wrong = expected.is_known[lanes] & (found == expected.found[lanes])
    is_wrong &= left != expected.left[lanes]
    if issue.size > wanted.size:  # a cmpswap may fail for the other bytes of the word
        is_wrong &= np.broadcast_to(issue.succeeds, issue.lanes.shape)[lanes]
    if is_wrong.any():
        # One lane may do it for its wave, and leave what the last of them would.
        waves = thread.waves
        is_alone = waves.first_of(issue.lanes) == waves.last_of(issue.lanes)
        last = waves.last_of(wanted.action.lanes)[lanes]
        is_wrong &= ~(is_alone[lanes] & (~expected.is_known[last] | (left == expected.left[last])))
    return is_wrong
