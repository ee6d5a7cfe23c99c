// A table of distances reaches a function outside its library through a stub. GNU ld 2.40 can do this only for x86.
int call_relative(int offset);
int in_program(void) { return 8; }

int main(void) { return call_relative(4) != 8; }
