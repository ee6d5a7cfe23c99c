// Compiles a function that calls back into this program, and runs it.

#include <skelp.h>
#include <stdio.h>
#include <string.h>

static const char source[] = "declare void @report(i64)\n"
                             "define i64 @square(i64 %x) {\n"
                             "  call void @report(i64 %x)\n"
                             "  %y = mul i64 %x, %x\n"
                             "  ret i64 %y\n"
                             "}\n";

static void report(long number) { printf("squaring %ld\n", number); }

static void *resolve(void *context, const char *name) {
    (void)context;
    return strcmp(name, "report") == 0 ? (void *)report : NULL;
}

int main(void) {
    SkelpHost host = {.resolve = resolve};
    SkelpModule *module;
    SkelpError *error = skelp_jit_load((const uint8_t *)source, strlen(source), NULL, &host, &module);
    if (error) {
        fprintf(stderr, "%s\n", error->message);
        skelp_error_free(error);
        return 1;
    }
    long (*square)(long) = (long (*)(long))skelp_jit_address(module, "square");
    printf("%ld\n", square(12));
    skelp_jit_free(module);
}
