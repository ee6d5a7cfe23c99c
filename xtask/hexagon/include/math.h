#pragma once
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
double ceil(double value);
double fabs(double value);
float fabsf(float value);
double floor(double value);
float floorf(float value);
double sqrt(double value);
float sqrtf(float value);
double trunc(double value);
