#pragma once
#include <stddef.h>
#define EOF (-1)
typedef struct stream FILE;
extern FILE *stdout, *stderr;
int fflush(FILE *stream);
FILE *fopen(const char *name, const char *mode);
int fprintf(FILE *stream, const char *format, ...);
int fputc(int character, FILE *stream);
int fputs(const char *text, FILE *stream);
size_t fread(void *bytes, size_t size, size_t count, FILE *stream);
size_t fwrite(const void *bytes, size_t size, size_t count, FILE *stream);
int printf(const char *format, ...);
int putchar(int character);
int puts(const char *text);
int snprintf(char *text, size_t room, const char *format, ...);
int sprintf(char *text, const char *format, ...);
int vfprintf(FILE *stream, const char *format, __builtin_va_list rest);
int vprintf(const char *format, __builtin_va_list rest);
int vsnprintf(char *text, size_t room, const char *format, __builtin_va_list rest);
