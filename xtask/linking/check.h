/* Ends the program, and says where, unless a condition holds. */
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(ok) ((ok) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #ok), exit(1)))

/* A value that the optimiser knows nothing about. */
#define OPAQUE(value) ({ __typeof__(value) volatile copy = (value); copy; })
