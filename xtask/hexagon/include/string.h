#pragma once
#include <stddef.h>
void *memchr(const void *bytes, int wanted, size_t size);
int memcmp(const void *left, const void *right, size_t size);
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
char *strcat(char *to, const char *from);
char *strchr(const char *text, int wanted);
int strcmp(const char *left, const char *right);
char *strcpy(char *to, const char *from);
size_t strlen(const char *text);
int strncmp(const char *left, const char *right, size_t size);
char *strncpy(char *to, const char *from, size_t size);
char *strrchr(const char *text, int wanted);
