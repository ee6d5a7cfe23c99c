/* Numeric kernels: n bodies, a Fourier transform, LU decomposition, a stencil, a sparse product and a sieve. */
#include "workload.h"
#include <math.h>

#define KERNEL __attribute__((noinline)) static

static double uniform(void) { return next_random() / 2147483648.0 - 0.5; }

struct body { double place[3], speed[3], mass; };

KERNEL void attract(struct body *bodies, int count, double step) {
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++) {
            double apart[3], square = 0.01;
            for (int k = 0; k < 3; k++) {
                apart[k] = bodies[i].place[k] - bodies[j].place[k];
                square += apart[k] * apart[k];
            }
            double pull = step / (square * sqrt(square));
            for (int k = 0; k < 3; k++) {
                bodies[i].speed[k] -= apart[k] * bodies[j].mass * pull;
                bodies[j].speed[k] += apart[k] * bodies[i].mass * pull;
            }
        }
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) bodies[i].place[k] += step * bodies[i].speed[k];
}

KERNEL void transform(double *real, double *imaginary, int size) {
    for (int i = 1, j = 0; i < size; i++) {
        int bit = size >> 1;
        for (; j & bit; bit >>= 1) j ^= bit;
        j ^= bit;
        if (i < j) {
            double r = real[i], m = imaginary[i];
            real[i] = real[j], imaginary[i] = imaginary[j], real[j] = r, imaginary[j] = m;
        }
    }
    for (int half = 1; half < size; half *= 2) {
        double turn_real = cos(M_PI / half), turn_imaginary = sin(M_PI / half);
        for (int start = 0; start < size; start += 2 * half) {
            double wr = 1, wi = 0;
            for (int a = start, b = start + half; a < start + half; a++, b++) {
                double r = real[b] * wr - imaginary[b] * wi, m = real[b] * wi + imaginary[b] * wr;
                real[b] = (real[a] - r) * M_SQRT1_2, imaginary[b] = (imaginary[a] - m) * M_SQRT1_2;
                real[a] = (real[a] + r) * M_SQRT1_2, imaginary[a] = (imaginary[a] + m) * M_SQRT1_2;
                r = wr * turn_real - wi * turn_imaginary, wi = wr * turn_imaginary + wi * turn_real, wr = r;
            }
        }
    }
}

KERNEL void decompose(double **rows, int size) {
    for (int column = 0; column < size; column++) {
        int pivot = column;
        for (int row = column + 1; row < size; row++)
            if (fabs(rows[row][column]) > fabs(rows[pivot][column])) pivot = row;
        double *top = rows[pivot];
        rows[pivot] = rows[column], rows[column] = top;
        for (int row = column + 1; row < size; row++) {
            double factor = rows[row][column] /= top[column];
            for (int k = column + 1; k < size; k++) rows[row][k] -= factor * top[k];
        }
    }
}

KERNEL void diffuse(float *restrict to, const float *restrict from, int size) {
    for (int y = 1; y < size - 1; y++)
        for (int x = 1; x < size - 1; x++) {
            const float *here = from + y * size + x;
            to[y * size + x] = 0.2f * (here[0] + here[-1] + here[1] + here[-size] + here[size]);
        }
}

KERNEL void multiply(double *to, const double *from, const double *entries, const int *columns, const int *ends, int size) {
    for (int row = 0, at = 0; row < size; row++) {
        double sum = 0;
        for (; at < ends[row]; at++) sum += entries[at] * from[columns[at]];
        to[row] = sum;
    }
}

KERNEL uint64_t sum_prime_powers(int limit, uint64_t modulus) {
    char *composite = calloc(limit, 1);
    uint64_t sum = 0;
    for (int64_t n = 2; n < limit; n++) {
        if (composite[n]) continue;
        for (int64_t multiple = n * n; multiple < limit; multiple += n) composite[multiple] = 1;
        uint64_t power = 1;
        for (uint64_t base = n, exponent = n; exponent; exponent /= 2, base = base * base % modulus)
            if (exponent % 2) power = power * base % modulus;
        sum += power;
    }
    return sum;
}

enum { BODIES = 64, POINTS = 4096, ORDER = 300, SIDE = 200, ROWS = 4000, PER_ROW = 12 };
static struct body bodies[BODIES];
static double real[POINTS], imaginary[POINTS], matrix[ORDER][ORDER], entries[ROWS * PER_ROW], product[ROWS];
static float grids[2][SIDE * SIDE];
static int columns[ROWS * PER_ROW], ends[ROWS];

int main(int count, char **words) {
    for (int i = 0; i < BODIES; i++) bodies[i] = (struct body){{uniform(), uniform(), uniform()}, {0}, 1 + uniform()};
    for (int round = 0; round < 6000; round++) attract(bodies, BODIES * count, 0.001);

    for (int i = 0; i < POINTS; i++) real[i] = uniform();
    for (int round = 0; round < 1000; round++) transform(real, imaginary, POINTS * count);

    double *rows[ORDER];
    for (int round = 0; round < 25; round++) {
        for (int i = 0; i < ORDER * ORDER; i++) (rows[i / ORDER] = matrix[i / ORDER])[i % ORDER] = uniform();
        decompose(rows, ORDER * count);
    }

    for (int i = 0; i < SIDE * SIDE; i++) grids[0][i] = grids[1][i] = 2 + uniform();
    for (int round = 0; round < 6000; round++) diffuse(grids[~round & 1], grids[round & 1], SIDE * count);

    for (int row = 0, at = 0; row < ROWS; ends[row++] = at)
        for (int n = next_random() % PER_ROW; n >= 0; n--) entries[at] = uniform(), columns[at++] = next_random() % POINTS;
    for (int round = 0; round < 3000; round++) multiply(product, real, entries, columns, ends, ROWS * count);

    printf("%llx %llx %llx %llx %llx %llu\n", checksum(bodies, sizeof bodies), checksum(real, sizeof real),
           checksum(matrix, sizeof matrix), checksum(grids, sizeof grids), checksum(product, sizeof product),
           (unsigned long long)sum_prime_powers(5000000, 1000000006u + count));
}
