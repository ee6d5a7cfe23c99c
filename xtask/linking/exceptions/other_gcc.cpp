#include "shared.h"

int classify_in_gcc(int kind) { return classify<int>(raise_kind, kind); }
