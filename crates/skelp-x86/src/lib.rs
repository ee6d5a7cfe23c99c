//! The x86-64 target of the skelp compiler back end.
