#include "../check.h"

struct Base { virtual ~Base(); int code = 7; };
struct Derived : Base { ~Derived() override; };
extern int destroyed;
struct Guard { int weight; ~Guard() { destroyed += weight; } };

// Every object has a copy, with an exception table and a jump table that must be dropped along with it.
template <class T> __attribute__((noinline)) int classify(void (*action)(int), int kind) {
    try {
        Guard guard{1};
        switch (kind) {
        case 0: action(0); break;
        case 1: action(1); puts("1"); break;
        case 2: action(2); putchar('2'); break;
        case 3: action(3); printf("%d", kind); break;
        case 4: action(4); return 40;
        case 5: return 50;
        }
    } catch (const T &) { return 1;
    } catch (const Base &base) { return base.code;
    } catch (const char *) { return 3;
    } catch (...) { return 4; }
    return 0;
}

void raise_kind(int kind);
int classify_in_library(int kind);
int classify_in_gcc(int kind);
extern "C" void through_c(void (*action)(int), int kind, int *cleaned);
