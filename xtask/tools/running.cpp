// What a C++ program needs of a loader: constructors, thread-locals, exceptions and exit handlers.
#include <cstdio>
#include <mutex>
#include <stdexcept>
#include <thread>

struct Global {
    Global() { std::puts("first"); }
    ~Global() { std::puts("last"); }
} global;

thread_local struct Counter {
    int count = 0;
    ~Counter() { std::puts("thread ends"); }
} counter;

extern "C" __attribute__((noinline)) void thrower() { throw std::runtime_error("thrower"); }

extern "C" __attribute__((noinline)) void relay() {
    counter.count++;
    thrower();
}

int main(int count, char **) {
    // This reaches thread-local variables of libstdc++.
    std::once_flag once;
    std::call_once(once, [] { counter.count++; });
    std::thread([] { std::printf("thread %d\n", ++counter.count); }).join();
    if (count > 1) relay();
    try {
        relay();
    } catch (const std::exception &error) {
        std::printf("caught %s\n", error.what());
    }
    std::printf("main %d\n", counter.count);
}
