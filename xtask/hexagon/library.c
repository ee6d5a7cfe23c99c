// As much of the C library as the tests need. Output is not buffered, and memory is never given back.
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OPEN = 56, READ = 63, WRITE = 64, EXIT = 93 };
enum { THIS_FOLDER = -100, ABORTED = 134 };
long system_call(long first, long second, long third, long number);

int errno;

int main(int count, char **arguments);
extern void (*__init_array_start[])(void), (*__init_array_end[])(void);

void start_program(void) {
    static char *arguments[] = {"program", 0};
    for (void (**constructor)(void) = __init_array_start; constructor < __init_array_end; constructor++) (*constructor)();
    exit(main(1, arguments));
}

void exit(int status) {
    for (;;) system_call(status, 0, 0, EXIT);
}

void abort(void) { exit(ABORTED); }
int abs(int number) { return number < 0 ? -number : number; }
long labs(long number) { return abs(number); }
long long llabs(long long number) { return number < 0 ? -number : number; }
int isdigit(int character) { return '0' <= character && character <= '9'; }
int isprint(int character) { return ' ' <= character && character <= '~'; }

// Memory. Each block follows its size.

typedef uint64_t __attribute__((may_alias)) word;

void *malloc(size_t size) {
    static word heap[8 << 20], *next = heap;
    size_t words = size / sizeof(word) + 2;
    if (words > (size_t)(heap + sizeof heap / sizeof *heap - next)) return 0;
    *next = size;
    next += words;
    return next - words + 1;
}

void free(void *block) {}
void *calloc(size_t count, size_t size) { return malloc(count * size); }

void *realloc(void *old, size_t size) {
    void *block = malloc(size);
    size_t old_size = old ? ((word *)old)[-1] : 0;
    return block ? memcpy(block, old, old_size < size ? old_size : size) : 0;
}

void *memcpy(void *to, const void *from, size_t size) {
    size_t done = 0;
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(word) == 0)
        for (; size - done >= sizeof(word); done += sizeof(word)) *(word *)(to + done) = *(const word *)(from + done);
    for (; done < size; done++) ((char *)to)[done] = ((const char *)from)[done];
    return to;
}

void __hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
}

void *memmove(void *to, const void *from, size_t size) {
    if ((uintptr_t)to - (uintptr_t)from >= size) return memcpy(to, from, size);
    while (size--) ((char *)to)[size] = ((const char *)from)[size];
    return to;
}

void *memset(void *to, int byte, size_t size) {
    size_t done = 0;
    if ((uintptr_t)to % sizeof(word) == 0)
        for (; size - done >= sizeof(word); done += sizeof(word)) *(word *)(to + done) = (uint8_t)byte * (-1ull / 255);
    for (; done < size; done++) ((char *)to)[done] = byte;
    return to;
}

int memcmp(const void *left, const void *right, size_t size) {
    for (const uint8_t *one = left, *other = right; size--; one++, other++)
        if (*one != *other) return *one - *other;
    return 0;
}

int bcmp(const void *left, const void *right, size_t size) { return memcmp(left, right, size); }

void *memchr(const void *bytes, int wanted, size_t size) {
    for (const char *byte = bytes; size--; byte++)
        if (*byte == (char)wanted) return (void *)byte;
    return 0;
}

// Strings.

size_t strlen(const char *text) { return (char *)memchr(text, 0, SIZE_MAX) - text; }
char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }
char *stpcpy(char *to, const char *from) { return strcpy(to, from) + strlen(from); }
char *strcat(char *to, const char *from) { return strcpy(to + strlen(to), from), to; }
char *strchr(const char *text, int wanted) { return memchr(text, wanted, strlen(text) + 1); }
int strcmp(const char *left, const char *right) { return strncmp(left, right, SIZE_MAX); }

char *strrchr(const char *text, int wanted) {
    for (size_t index = strlen(text) + 1; index--;)
        if (text[index] == (char)wanted) return (char *)text + index;
    return 0;
}

char *strncpy(char *to, const char *from, size_t size) {
    for (size_t index = 0; index < size; index++) to[index] = *from ? *from++ : 0;
    return to;
}

int strncmp(const char *left, const char *right, size_t size) {
    for (; size--; left++, right++)
        if (*left != *right || !*left) return (uint8_t)*left - (uint8_t)*right;
    return 0;
}

// A stream is its descriptor, a file can only be read, and formats have no floating point.

FILE *stdout = (FILE *)1, *stderr = (FILE *)2;

FILE *fopen(const char *name, const char *mode) {
    long descriptor = *mode == 'r' ? system_call(THIS_FOLDER, (long)name, 0, OPEN) : -1;
    return descriptor < 0 ? 0 : (FILE *)descriptor;
}

size_t fread(void *bytes, size_t size, size_t count, FILE *stream) {
    long length = system_call((long)stream, (long)bytes, size * count, READ);
    return length <= 0 ? 0 : length / size;
}

int fflush(FILE *stream) { return 0; }

struct sink {
    char *text;
    size_t room, length;
};

static void put(struct sink *sink, char character, int times) {
    for (; times > 0; times--, sink->length++)
        if (sink->length + 1 < sink->room) sink->text[sink->length] = character;
}

int vsnprintf(char *text, size_t room, const char *format, va_list rest) {
    struct sink sink = {text, room, 0};
    for (; *format; format++) {
        if (*format != '%' || *++format == '%') {
            put(&sink, *format, 1);
            continue;
        }
        char fill = *format == '0' ? '0' : ' ', digits[24], *end = digits + sizeof digits, *start = end;
        int width = 0, longs = 0;
        for (; isdigit(*format); format++) width = 10 * width + *format - '0';
        for (; *format == 'l' || *format == 'z'; format++) longs++;
        if (*format == 's') {
            start = va_arg(rest, char *);
            end = start + strlen(start);
        } else if (*format == 'c') {
            *--start = va_arg(rest, int);
        } else if (strchr("diuoxXp", *format)) {
            int is_signed = *format == 'd' || *format == 'i', base = is_signed || *format == 'u' ? 10 : 16;
            long long number = longs > 1 ? va_arg(rest, long long) : va_arg(rest, int);
            int is_negative = is_signed && number < 0;
            uint64_t size = is_negative ? -(uint64_t)number : longs > 1 ? (uint64_t)number : (unsigned)number;
            if (*format == 'o') base = 8;
            do *--start = (*format == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[size % base];
            while (size /= base);
            if (is_negative) *--start = '-';
        } else {
            abort();
        }
        put(&sink, fill, width - (end - start));
        while (start < end) put(&sink, *start++, 1);
    }
    if (room) text[sink.length < room ? sink.length : room - 1] = 0;
    return sink.length;
}

size_t fwrite(const void *bytes, size_t size, size_t count, FILE *stream) {
    system_call((long)stream, (long)bytes, size * count, WRITE);
    return count;
}

int vfprintf(FILE *stream, const char *format, va_list rest) {
    char text[1024];
    size_t length = vsnprintf(text, sizeof text, format, rest);
    if (length >= sizeof text) abort();
    return fwrite(text, 1, length, stream);
}

#define WITH_REST(call) \
    va_list rest; \
    va_start(rest, format); \
    return call

int snprintf(char *text, size_t room, const char *format, ...) { WITH_REST(vsnprintf(text, room, format, rest)); }
int sprintf(char *text, const char *format, ...) { WITH_REST(vsnprintf(text, SIZE_MAX, format, rest)); }
int fprintf(FILE *stream, const char *format, ...) { WITH_REST(vfprintf(stream, format, rest)); }
int printf(const char *format, ...) { WITH_REST(vfprintf(stdout, format, rest)); }
int vprintf(const char *format, va_list rest) { return vfprintf(stdout, format, rest); }
int fputs(const char *text, FILE *stream) { return fwrite(text, 1, strlen(text), stream); }
int fputc(int character, FILE *stream) { return fwrite(&character, 1, 1, stream), (uint8_t)character; }
int putchar(int character) { return fputc(character, stdout); }
int puts(const char *text) { return fputs(text, stdout), putchar('\n'); }
