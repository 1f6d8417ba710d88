/* A brightness histogram for 8-bit greyscale images. */
#include <stddef.h>
#include <stdint.h>

#define LEVELS 256

static uint32_t bins[LEVELS];
size_t histogram_pixels;

void histogram_clear(void) {
    for (int i = 0; i < LEVELS; i++)
        bins[i] = 0;
    histogram_pixels = 0;
}

void histogram_add(const uint8_t *image, size_t width, size_t height, size_t stride) {
    for (size_t y = 0; y < height; y++) {
        const uint8_t *row = image + y * stride;
        for (size_t x = 0; x < width; x++)
            bins[row[x]]++;
    }
    histogram_pixels += width * height;
}

int histogram_mode(void) {
    int best = 0;
    for (int i = 1; i < LEVELS; i++)
        if (bins[i] > bins[best])
            best = i;
    return best;
}

double histogram_mean(void) {
    uint64_t total = 0;
    if (histogram_pixels == 0)
        return 0.0;
    for (unsigned i = 0; i < LEVELS; i++)
        total += (uint64_t)bins[i] * i;
    return (double)total / (double)histogram_pixels;
}
