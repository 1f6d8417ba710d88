/* Dice rolls and shuffles from a small pseudo-random generator. */
#include <stdint.h>

#define DEFAULT_SEED 0x1badd1ceu

static uint32_t seed = DEFAULT_SEED;

static uint32_t next_random(void) {
    seed ^= seed << 13;
    seed ^= seed >> 17;
    seed ^= seed << 5;
    return seed;
}

void dice_seed(uint32_t value) {
    seed = value ? value : DEFAULT_SEED;
}

unsigned dice_roll(unsigned count, unsigned sides) {
    unsigned total = 0;
    if (sides == 0)
        return 0;
    while (count-- > 0)
        total += 1 + next_random() % sides;
    return total;
}

double dice_fraction(void) {
    return next_random() / 4294967296.0;
}

void dice_new_deck(uint8_t deck[52]) {
    for (int i = 0; i < 52; i++)
        deck[i] = (uint8_t)i;
    for (unsigned i = 51; i > 0; i--) {
        unsigned j = next_random() % (i + 1);
        uint8_t card = deck[i];
        deck[i] = deck[j];
        deck[j] = card;
    }
}
