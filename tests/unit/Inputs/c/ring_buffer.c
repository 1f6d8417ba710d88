/* A byte queue for a serial port, kept in a static ring buffer. */
#include <stdbool.h>
#include <stddef.h>

#define RING_SIZE 64u

static unsigned char ring[RING_SIZE];
static unsigned head, tail;
unsigned long ring_overruns;

static unsigned used(void) {
    return head - tail;
}

bool ring_put(unsigned char byte) {
    if (used() == RING_SIZE) {
        ring_overruns++;
        return false;
    }
    ring[head++ % RING_SIZE] = byte;
    return true;
}

int ring_get(void) {
    if (used() == 0)
        return -1;
    return ring[tail++ % RING_SIZE];
}

size_t ring_read(unsigned char *out, size_t max) {
    size_t n = 0;
    int c;
    while (n < max && (c = ring_get()) >= 0)
        out[n++] = (unsigned char)c;
    return n;
}

void ring_reset(void) {
    head = tail = 0;
    ring_overruns = 0;
}
