/* Checksums for short messages. */
#include <stddef.h>
#include <stdint.h>

static uint32_t crc_table[256];
static int crc_ready;

static void build_crc_table(void) {
    for (uint32_t i = 0; i < 256; i++) {
        uint32_t c = i;
        for (int bit = 0; bit < 8; bit++)
            c = (c & 1) ? (c >> 1) ^ 0xedb88320u : c >> 1;
        crc_table[i] = c;
    }
    crc_ready = 1;
}

uint32_t checksum_crc32(const uint8_t *data, size_t len) {
    uint32_t crc = 0xffffffffu;
    if (!crc_ready)
        build_crc_table();
    while (len--)
        crc = crc_table[(crc ^ *data++) & 0xff] ^ (crc >> 8);
    return ~crc;
}

uint16_t checksum_fletcher16(const uint8_t *data, size_t len) {
    unsigned low = 0, high = 0;
    for (size_t i = 0; i < len; i++) {
        low = (low + data[i]) % 255;
        high = (high + low) % 255;
    }
    return (uint16_t)(high << 8 | low);
}

/* The bytes of a valid 20-byte header add up to zero. */
int checksum_header_ok(const uint8_t *header) {
    uint8_t sum = 0;
    for (int i = 0; i < 20; i++)
        sum += header[i];
    return sum == 0;
}
