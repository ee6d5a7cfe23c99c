#include "shared.h"

int destroyed;
Base::~Base() {}
Derived::~Derived() {}
namespace { struct Private {}; }

void raise_kind(int kind) {
    Guard guard{10};
    if (kind == 0) throw 5;
    if (kind == 1) throw Derived();
    if (kind == 2) throw "text";
    if (kind == 3) throw Private();
}

int classify_in_library(int kind) { return classify<int>(raise_kind, kind); }
