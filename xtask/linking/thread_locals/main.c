// Each model of thread-local storage gives each thread its own, rightly initialised copy.
#include <pthread.h>
#include <stdint.h>
#include "../check.h"

extern __thread int general, initial;
extern __thread long zeros[100];
extern __thread char aligned;
__thread int in_program = 6;
static __thread const char *text = "text";
int *address_of_general(void);
double step(int, double);

static void *work(void *index) {
    CHECK(general == 1 && initial == 2 && aligned == 5 && !strcmp(text++, "text"));
    CHECK(address_of_general() == &general && OPAQUE((uintptr_t)&aligned) % 64 == 0);
    in_program++;
    CHECK(step((intptr_t)index, 0.5) == 0.5 * (13 + 2 + 6 + 1 + 2 + 7) + 9);
    CHECK(general == 2 && initial == 3 && zeros[(intptr_t)index] == 1);
    return &general;
}

int main(void) {
    void *own = work((void *)9), *other;
    pthread_t thread;
    CHECK(!pthread_create(&thread, 0, work, (void *)9) && !pthread_join(thread, &other) && own != other);
}
