// flags: -fexceptions
static void mark(int **flag) { ++**flag; }

void through_c(void (*action)(int), int kind, int *cleaned) {
    __attribute__((cleanup(mark))) int *flag = cleaned;
    action(kind);
}
