__thread int general = 1;
__thread long zeros[100];
__attribute__((tls_model("initial-exec"))) __thread int initial = 2;
__attribute__((visibility("hidden"))) __thread short hidden = 3;
static __thread char first = 4, second;
__thread _Alignas(64) char aligned = 5;
extern __thread int other_name __attribute__((alias("general")));
extern __thread int in_program;

int *address_of_general(void) { return &other_name; }

// The arguments are live across each call that finds an address.
double step(int index, double scale) {
    first += index, second += 2, hidden += 3, zeros[index] += general++;
    return scale * (first + second + hidden + zeros[index] + initial++ + in_program) + index;
}
