"""Simplifying a term does not change its value."""

from random import Random

from harness.verify.smt import terms
from harness.verify.smt.floats import as_bits, as_float, converted, negated, rounded
from harness.verify.smt.rules import SIMPLIFICATIONS
from harness.verify.smt.solver import Solver
from harness.verify.smt.terms import binary, either, equal, joined, less, number, resized, unknown

HALF, SINGLE = (5, 11), (8, 24)
OPS = "and or xor add add sub sub mul shl shr ashr".split()


def pool(chance):
    """Terms of 16 bits that share their parts, as the rules need them to."""
    words = [unknown(name, 16) for name in "xy"] + [terms.make("choice", (0, 16), (), (0,))]
    truths = [unknown(name, 1) for name in "pq"]
    for _ in range(14):
        constant = number(chance.choice([0, 1, 2, 7, 0x7FFF, 0x8000, 0xFFFF]), 16)
        a, b = chance.choice(words[-4:]), chance.choice([*words, constant, constant])
        p, q, cut = chance.choice(truths[-3:]), chance.choice(truths), chance.choice([1, 8, 15])
        halves = [as_float(each, HALF) for each in (a, b)]
        wide = converted(negated(negated(halves[0])), SINGLE)
        words.append(
            chance.choice(
                [
                    *(binary(f"bv_{op}", a, b) for op in OPS),
                    *[either(p, a, b), either(~p, b, a), ~a],
                    joined([a.bits(0, cut), b.bits(cut, 16 - cut)]),
                    joined([a, b]).bits(cut, 16),
                    joined(
                        [
                            either(p, a.bits(0, 8), b.bits(0, 8)),
                            either(p, a.bits(8, 8), b.bits(0, 8)),
                        ]
                    ),
                    resized(resized(a.bits(0, 8), 24, is_signed=True), 16),
                    as_bits(rounded("fp_rti", converted(wide, HALF)), b | 0x7E00),
                    as_bits(halves[1], words[2] | 0x7E00) ^ 0x8000,
                    as_bits(
                        rounded(chance.choice(["fp_mul", "fp_div"]), negated(halves[0]), halves[1]),
                        a | 0x7E00,
                    ),
                    as_bits(halves[1], a | 0x7C01) & 0x7FFF,
                ]
            )
        )
        ways = [
            equal(a, b),
            less(a, b),
            less(b, a, True),
            p & q,
            p | q,
            ~p,
            p & q | p & ~q,
            equal(p, q),
        ]
        truths.append(
            chance.choice(
                [*ways, either(p, q, terms.truth(cut == 1)), either(p, terms.truth(cut == 1), q)]
            )
        )
    return [*words, *truths]


def values(seed, rules, inputs):
    with terms.workspace(10**6, rules):
        made = pool(Random(seed))
        given = terms.all_of(
            equal(each, bits) for each, bits in zip([*made[:3], *made[17:19]], inputs)
        )
        model = Solver(10**6).model(given, made)
        return [model[each] for each in made]


def test_the_rules_keep_the_value(fuzz_scale):
    chance = Random(0)
    for seed in range(300 * fuzz_scale):
        words = chance.choices(
            [0, 1, 2, 0x3C00, 0x7C01, 0x7E00, 0x8000, 0xFFFF, chance.getrandbits(16)], k=3
        )
        inputs = [*words, *chance.choices([0, 1], k=2)]
        assert values(seed, SIMPLIFICATIONS, inputs) == values(seed, {}, inputs), (seed, inputs)
