// The function in the explorer's screenshot: it has more values than the registers that survive a call.
void report(long);

long weigh(const long *items, long count, long scale, long bias, long mask) {
    long sum = 0, odd = 0, most = 0;
    for (long i = 0; i < count; i++) {
        long weight = items[i] * scale + bias;
        if (__builtin_expect(weight < 0, 0)) report(i);
        sum += weight;
        odd ^= weight & mask;
        most |= sum;
    }
    return sum + odd * most;
}
