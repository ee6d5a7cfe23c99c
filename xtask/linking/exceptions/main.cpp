// Catches, filters and clean-ups work across objects, libraries, languages and compilers.
// flags: -std=c++14
#include <exception>
#include <unistd.h>
#include "shared.h"

namespace { struct Unrelated {}; }

__attribute__((noinline)) static void filtered(int kind) throw(int, Base) { Guard guard{100}; raise_kind(kind); }
__attribute__((noinline)) static void sealed(int kind) noexcept { raise_kind(kind); }
static void again(int kind) { try { raise_kind(kind); } catch (Unrelated &) { CHECK(false); } catch (...) { throw; } }
extern "C" __attribute__((visibility("hidden"))) int unused_catcher() {
    try { raise_kind(0); } catch (long) { return 1; }
    return 0;
}

int main() {
    const int expected[] = {1, 7, 3, 4, 40, 50};
    for (int kind = 0; kind < 6; kind++) {
        destroyed = 0;
        CHECK(classify<int>(raise_kind, kind) == expected[kind]);
        CHECK(classify<int>(again, kind) == expected[kind]);
        CHECK(classify_in_library(kind) == expected[kind]);
        CHECK(classify_in_gcc(kind) == expected[kind]);
        CHECK(destroyed == (kind == 5 ? 4 : 44));
    }

    int cleaned = 0;
    try { through_c(raise_kind, 0, &cleaned); } catch (int value) { cleaned += value; }
    CHECK(cleaned == 6);

    std::set_unexpected([] { throw 9; });
    destroyed = 0;
    CHECK(classify<int>(filtered, 1) == 7);
    CHECK(classify<int>(filtered, 2) == 1);
    CHECK(destroyed == 222);

    std::set_terminate([] { _exit(0); });
    try { sealed(0); } catch (...) {}
    return 1;
}
