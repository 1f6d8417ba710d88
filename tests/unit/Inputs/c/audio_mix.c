/* Mixing and metering blocks of audio samples. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define BLOCK 128

float master_gain = 0.8f;

static float clip(float x) {
    if (x > 1.0f)
        return 1.0f;
    return x < -1.0f ? -1.0f : x;
}

void mix_block(float *restrict out, const float *restrict in, float gain) {
    for (int i = 0; i < BLOCK; i++)
        out[i] += in[i] * gain;
}

void to_pcm16(int16_t *restrict out, const float *restrict in, size_t n) {
    for (size_t i = 0; i < n; i++)
        out[i] = (int16_t)(clip(in[i] * master_gain) * 32767.0f);
}

double rms_level(const float *samples, size_t n) {
    double energy = 0.0;
    for (size_t i = 0; i < n; i++)
        energy += (double)samples[i] * samples[i];
    return n ? sqrt(energy / (double)n) : 0.0;
}

float smoothed_level(float sample) {
    static float level;
    level += 0.125f * (fabsf(sample) - level);
    return level;
}
