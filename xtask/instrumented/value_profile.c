// flags: -fprofile-generate
// reports: odd [41]
static int even(int value) { return value / 2; }
static int odd(int value) { return 3 * value + 1; }
int (*volatile rules[])(int) = {even, odd};

int main(void) {
    for (int value = 27; value != 1;) value = rules[value % 2](value);
}
