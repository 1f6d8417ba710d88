/* Word-level bit manipulation. */
#include <stdint.h>

int count_ones(uint64_t word) {
    int n = 0;
    for (; word; word &= word - 1)
        n++;
    return n;
}

uint32_t round_up_pow2(uint32_t n) {
    if (n <= 1)
        return 1;
    n--;
    for (int shift = 1; shift < 32; shift *= 2)
        n |= n >> shift;
    return n + 1;
}

uint32_t rotate_left(uint32_t word, unsigned by) {
    return word << (by & 31) | word >> (-by & 31);
}

uint32_t swap_bytes(uint32_t word) {
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

uint8_t mirror_byte(uint8_t byte) {
    static const uint8_t nibble[16] = {0, 8, 4, 12, 2, 10, 6, 14,
                                       1, 9, 5, 13, 3, 11, 7, 15};
    return (uint8_t)(nibble[byte & 15] << 4 | nibble[byte >> 4]);
}
