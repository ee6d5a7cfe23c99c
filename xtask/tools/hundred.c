// A function of about 100 IR instructions, with loops, branches, memory and a call.
#include <string.h>

long scan(const char *text, long *counts, long limit) {
    long length = strlen(text), words = 0, number = 0, depth = 0;
    unsigned long hash = 5381;
    for (long i = 0; i < length && i < limit; i++) {
        unsigned char c = text[i];
        if (c >= '0' && c <= '9') {
            number = number * 10 + (c - '0');
        } else if (c == '(') {
            counts[depth++ & 7] += number;
        } else if (c == ')') {
            number += counts[--depth & 7] >> 1;
        } else if (c == ' ') {
            counts[hash % 7] ^= words++;
            hash = 5381;
        } else {
            hash = hash * 33 ^ c;
        }
    }
    for (long i = 1; i < 8 && i < limit; i++) {
        long key = counts[i], j = i;
        for (; j > 0 && counts[j - 1] > key; j--) counts[j] = counts[j - 1];
        counts[j] = key;
    }
    long spread = 0;
    for (long i = 0; i < 7 && i < limit; i++) {
        long gap = counts[i + 1] - counts[i];
        spread += gap > depth ? gap * 3 : gap / 5;
    }
    return words * number + counts[3] + spread;
}
