char zeros[1 << 20];
int numbers[1 << 15] = {1, [(1 << 15) - 1] = 2};
static const short constants[1 << 16] = {3, [(1 << 16) - 1] = 4};
static char own[1 << 17];

int look_up(int index) { return constants[index] + own[index]++ + zeros[index]; }
