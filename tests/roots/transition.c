#include "../../crates/skelp/examples/lisp/runtime.c"
