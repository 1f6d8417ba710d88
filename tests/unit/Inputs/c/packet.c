/* Encoding and decoding the header of a simple wire format. */
#include <stdint.h>
#include <string.h>

enum { HEADER_SIZE = 8, PING = 1, DATA, ACK, CLOSE };

struct header {
    uint8_t kind;
    uint16_t length;
    uint32_t sequence;
};

static uint32_t next_sequence;

struct header packet_header(uint8_t kind, uint16_t length) {
    return (struct header){kind, length, next_sequence++};
}

size_t packet_encode(uint8_t *restrict out, struct header h, const void *restrict body) {
    out[0] = 0xa5;
    out[1] = h.kind;
    out[2] = (uint8_t)(h.length >> 8);
    out[3] = (uint8_t)h.length;
    for (int i = 0; i < 4; i++)
        out[4 + i] = (uint8_t)(h.sequence >> (24 - 8 * i));
    if (h.length)
        memcpy(out + HEADER_SIZE, body, h.length);
    return (size_t)HEADER_SIZE + h.length;
}

int packet_decode(struct header *h, const uint8_t *in, size_t size) {
    if (size < HEADER_SIZE || in[0] != 0xa5)
        return -1;
    h->kind = in[1];
    h->length = (uint16_t)(in[2] << 8 | in[3]);
    h->sequence = 0;
    for (int i = 4; i < HEADER_SIZE; i++)
        h->sequence = h->sequence << 8 | in[i];
    return h->length <= size - HEADER_SIZE ? 0 : -2;
}

const char *packet_kind_name(int kind) {
    switch (kind) {
    case PING: return "ping";
    case DATA: return "data";
    case ACK: return "ack";
    case CLOSE: return "close";
    default: return "unknown";
    }
}
