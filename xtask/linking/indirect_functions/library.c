static int twice(int value) { return 2 * value; }
static int thrice(int value) { return 3 * value; }
static void *choose_twice(void) { return twice; }
static void *choose_thrice(void) { return thrice; }

int exported(int) __attribute__((ifunc("choose_twice")));
static int local(int) __attribute__((ifunc("choose_thrice")));
int (*volatile stored)(int) = local;

int both(int value) { return local(exported(value)) + stored(1); }
int tail(int value) { return local(value); }
