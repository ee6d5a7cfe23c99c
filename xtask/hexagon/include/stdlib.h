#pragma once
#include <stddef.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
void abort(void) __attribute__((noreturn));
int abs(int number);
void *calloc(size_t count, size_t size);
void exit(int status) __attribute__((noreturn));
void free(void *block);
long labs(long number);
long long llabs(long long number);
void *malloc(size_t size);
void *realloc(void *old, size_t size);
