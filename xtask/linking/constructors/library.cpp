// flags: -std=c++17
#include "shared.h"

char notes[16];
int note(char letter) { return notes[strlen(notes)] = letter; }
