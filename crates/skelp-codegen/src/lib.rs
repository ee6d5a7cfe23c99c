//! The target-independent passes of the skelp compiler back end.
