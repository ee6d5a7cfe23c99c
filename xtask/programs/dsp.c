/* Signal-processing kernels in plain C, in fixed and floating point. Each does about the same share of the work. */
#include "workload.h"

#define KERNEL __attribute__((noinline))

static inline int16_t saturate(int32_t value) { return value > 32767 ? 32767 : value < -32768 ? -32768 : value; }

KERNEL void fir(int16_t *restrict out, const int16_t *in, int count, const int16_t *taps, int length) {
    for (int i = 0; i < count; i++) {
        int32_t sum = 1 << 14;
        for (int k = 0; k < length; k++) sum += in[i + k] * taps[k];
        out[i] = saturate(sum >> 15);
    }
}

struct biquad { int16_t b0, b1, b2, a1, a2, x1, x2, y1, y2; };

KERNEL void iir(int16_t *samples, int count, struct biquad *sections, int length) {
    for (struct biquad *section = sections; section < sections + length; section++) {
        struct biquad s = *section;
        for (int i = 0; i < count; i++) {
            int16_t x = samples[i];
            int16_t y = saturate((s.b0 * x + s.b1 * s.x1 + s.b2 * s.x2 - s.a1 * s.y1 - s.a2 * s.y2) >> 14);
            s.x2 = s.x1, s.x1 = x, s.y2 = s.y1, s.y1 = y;
            samples[i] = y;
        }
        *section = s;
    }
}

struct complex { int16_t real, imaginary; };

KERNEL void fft(struct complex *points, int size, const struct complex *twiddles) {
    for (int i = 1, j = 0; i < size; i++) {
        int bit = size >> 1;
        for (; j & bit; bit >>= 1) j ^= bit;
        j ^= bit;
        if (i < j) {
            struct complex other = points[i];
            points[i] = points[j], points[j] = other;
        }
    }
    for (int half = 1, stride = size / 2; half < size; half *= 2, stride /= 2)
        for (int start = 0; start < size; start += 2 * half)
            for (int k = 0; k < half; k++) {
                struct complex w = twiddles[k * stride], a = points[start + k], b = points[start + k + half];
                int32_t real = (b.real * w.real - b.imaginary * w.imaginary) >> 15;
                int32_t imaginary = (b.real * w.imaginary + b.imaginary * w.real) >> 15;
                points[start + k] = (struct complex){(a.real + real) >> 1, (a.imaginary + imaginary) >> 1};
                points[start + k + half] = (struct complex){(a.real - real) >> 1, (a.imaginary - imaginary) >> 1};
            }
}

KERNEL int64_t dot_product(const int32_t *left, const int32_t *right, int count) {
    int64_t sum = 0;
    for (int i = 0; i < count; i++) sum += (int64_t)left[i] * right[i];
    return sum;
}

KERNEL void matrix_multiply(float *restrict out, const float *left, const float *right, int size) {
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) {
            float sum = 0;
            for (int k = 0; k < size; k++) sum += left[row * size + k] * right[k * size + column];
            out[row * size + column] = sum;
        }
}

KERNEL void convolve(uint8_t *restrict out, const uint8_t *image, int width, int height, const int8_t *mask) {
    for (int y = 0; y < height - 2; y++)
        for (int x = 0; x < width - 2; x++) {
            int sum = 0;
            for (int down = 0; down < 3; down++)
                for (int across = 0; across < 3; across++)
                    sum += image[(y + down) * width + x + across] * mask[3 * down + across];
            sum >>= 4;
            out[y * width + x] = sum < 0 ? 0 : sum > 255 ? 255 : sum;
        }
}

KERNEL uint32_t crc(const uint8_t *bytes, int count) {
    uint32_t table[256], rest = ~0u;
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t entry = byte;
        for (int bit = 0; bit < 8; bit++) entry = entry & 1 ? entry >> 1 ^ 0xedb88320 : entry >> 1;
        table[byte] = entry;
    }
    for (int i = 0; i < count; i++) rest = table[(rest ^ bytes[i]) & 255] ^ rest >> 8;
    return ~rest;
}

enum { STATES = 64, MOST_STEPS = 512 };

/* Decodes a convolutional code of rate 1/2. `codes` has the pair of bits that each state of the lower half sends. */
KERNEL void viterbi(uint8_t *restrict bits, const uint8_t *symbols, int steps, const uint8_t *codes) {
    static uint8_t choices[MOST_STEPS][STATES];
    int32_t metrics[2][STATES] = {0};
    for (int step = 0; step < steps; step++) {
        int first = symbols[2 * step], second = symbols[2 * step + 1];
        int32_t costs[4] = {first + second, first + 255 - second, 255 - first + second, 510 - first - second};
        const int32_t *old = metrics[step & 1];
        int32_t *new = metrics[~step & 1];
        for (int state = 0; state < STATES / 2; state++) {
            int32_t same = costs[codes[state]], other = 510 - same, low = old[state], high = old[state + STATES / 2];
            choices[step][2 * state] = high + other < low + same;
            new[2 * state] = high + other < low + same ? high + other : low + same;
            choices[step][2 * state + 1] = high + same < low + other;
            new[2 * state + 1] = high + same < low + other ? high + same : low + other;
        }
    }
    for (int step = steps, state = 0; step--;) {
        bits[step] = state & 1;
        state = state >> 1 | choices[step][state] * (STATES / 2);
    }
}

/* Adapts a filter by least mean squares, and returns the last error. */
KERNEL float adapt(float *restrict weights, int length, const float *in, const float *wanted, int count) {
    float error = 0;
    for (int i = 0; i < count; i++) {
        error = wanted[i];
        for (int k = 0; k < length; k++) error -= weights[k] * in[i + k];
        float step = error * 0.015625f;
        for (int k = 0; k < length; k++) weights[k] += step * in[i + k];
    }
    return error;
}

/* The offset of the 16 by 16 block of `image` that differs least from `block`. */
KERNEL int match_block(const uint8_t *block, const uint8_t *image, int width, int reach) {
    int best = 0, least = INT32_MAX;
    for (int down = 0; down < reach; down++)
        for (int across = 0; across < reach; across++) {
            int sum = 0;
            for (int y = 0; y < 16; y++)
                for (int x = 0; x < 16; x++) sum += abs(block[y * width + x] - image[(y + down) * width + x + across]);
            if (sum < least) least = sum, best = down * width + across;
        }
    return best;
}

/* Adaptive differential coding, at four bits a sample. */
KERNEL void encode_differences(uint8_t *restrict codes, const int16_t *samples, int count, const int16_t *steps) {
    int predicted = 0, index = 0;
    for (int i = 0; i < count; i++) {
        int difference = samples[i] - predicted, step = steps[index], change = step >> 3, code = 0;
        if (difference < 0) code = 8, difference = -difference;
        for (int bit = 4; bit; bit >>= 1, step >>= 1)
            if (difference >= step) code |= bit, difference -= step, change += step;
        predicted = saturate(code & 8 ? predicted - change : predicted + change);
        index += code & 4 ? 2 * (code & 3) + 2 : -1;
        index = index < 0 ? 0 : index > 63 ? 63 : index;
        codes[i] = code;
    }
}

enum { SAMPLES = 2048, SIDE = 64, TAPS = 32, ROUNDS = 8 };

int main(void) {
    static int16_t samples[SAMPLES + TAPS], filtered[SAMPLES], taps[TAPS], steps[64];
    static int32_t words[SAMPLES];
    static float reals[SAMPLES], product[TAPS * TAPS], weights[TAPS];
    static uint8_t image[SIDE * SIDE], bytes[SIDE * SIDE], codes[STATES / 2];
    static struct complex points[1024], twiddles[512];
    static const int8_t mask[9] = {-1, -3, -1, -3, 32, -3, -1, -3, -1};
    struct biquad sections[4];
    for (int i = 0; i < SAMPLES; i++) {
        samples[i] = next_random() % 8192 - 4096 + (i & 64 ? 64 - (i & 63) : i & 63) * 256;
        words[i] = (int32_t)(next_random() % (1 << 24)) - (1 << 23);
        reals[i] = ((int)(next_random() % 2048) - 1024) * 0x1p-10f;
    }
    for (int i = 0; i < SIDE * SIDE; i++) image[i] = i % SIDE * 3 + next_random() % 64;
    for (int i = 0; i < TAPS; i++) taps[i] = next_random() % 4096 - 2048, codes[i] = next_random() % 4;
    for (int i = 0, step = 16; i < 64; i++, step += step / 8) steps[i] = step;
    for (int i = 0; i < 4; i++) sections[i] = (struct biquad){4096 + 64 * i, 8192, 4096, -6000, 3000 - 100 * i};
    for (int64_t i = 0, real = 32767 << 15, imaginary = 0; i < 512; i++) {
        twiddles[i] = (struct complex){real >> 15, imaginary >> 15};
        int64_t turned = (real * 1073721611 + imaginary * 6588356) >> 30;
        imaginary = (imaginary * 1073721611 - real * 6588356) >> 30, real = turned;
    }

    int64_t total = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 2; i++) fir(filtered, samples + i, SAMPLES - 1, taps, TAPS);
        for (int i = 0; i < 2; i++) iir(filtered, SAMPLES, sections, 4);
        memcpy(points, filtered, sizeof points);
        for (int i = 0; i < 2; i++) fft(points, 1024, twiddles);
        for (int i = 0; i < 64; i++) total += dot_product(words, words + i + round, SAMPLES - 64 - ROUNDS);
        for (int i = 0; i < 3; i++) matrix_multiply(product, reals + i, reals + round, TAPS);
        for (int i = 0; i < 3; i++) convolve(bytes, image, SIDE, SIDE, mask);
        for (int i = 0; i < 6; i++) total += crc(bytes + i, sizeof bytes - 8);
        viterbi(bytes, image + round, MOST_STEPS, codes);
        total += (int)(1024 * adapt(weights, TAPS, reals, reals + 7, 1024));
        total += match_block(image + 9 * SIDE + round, bytes, SIDE, 20);
        for (int i = 0; i < 3; i++) encode_differences(bytes + SAMPLES, samples + i, SAMPLES, steps);
    }
    for (int i = 0; i < TAPS * TAPS; i++) total += (int)(256 * product[i]);
    printf("%llx %llx %llx\n", (unsigned long long)total, checksum(points, sizeof points), checksum(bytes, sizeof bytes));
}
