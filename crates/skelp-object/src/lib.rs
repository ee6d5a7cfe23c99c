//! Object files and assembly text for the skelp compiler back end.
