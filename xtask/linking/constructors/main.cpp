// Constructors and destructors run once each, in the order of their priorities.
// flags: -std=c++17
#include <unistd.h>
#include "shared.h"

extern char notes[16];

__attribute__((constructor(2000))) static void later() { note('b'); }
__attribute__((constructor)) static void last() { note('c'); }
__attribute__((constructor(300))) static void sooner() { note('a'); }
__attribute__((destructor(2000))) static void second_out() { note('y'); }
__attribute__((destructor)) static void first_out() { note('x'); }

__attribute__((destructor(300))) static void last_out() {
    char *inline_note = strchr(notes, 'i');
    memmove(inline_note, inline_note + 1, strlen(inline_note));
    _exit(strcmp(notes, "abcmxy") != 0);
}

int main() {
    CHECK(once == 'i');
    return note('m');
}
