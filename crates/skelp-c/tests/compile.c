#include <assert.h>
#include <skelp.h>
#include <string.h>

static SkelpError *compile(const char *source, const SkelpOptions *options, SkelpBuffer *output) {
    return skelp_compile((const uint8_t *)source, strlen(source), options, output);
}

static void expect(SkelpError *error, SkelpErrorKind kind, const char *words) {
    assert(error && error->kind == kind && strstr(error->message, words));
    skelp_error_free(error);
}

int main(void) {
    const char *source = "declare void @g()\ndefine void @f() {\n  call void @g()\n  ret void\n}\n";
    SkelpBuffer output = {0};
    expect(compile("\nnonsense", NULL, &output), SKELP_ERROR_KIND_MALFORMED, "2:1");
    expect(compile(source, &(SkelpOptions){.level = "9"}, &output), SKELP_ERROR_KIND_UNSUPPORTED, "level 9");
    expect(compile(source, &(SkelpOptions){.triple = "vax"}, &output), SKELP_ERROR_KIND_UNSUPPORTED, "vax");
    assert(!output.bytes);

    assert(!compile(source, NULL, &output) && output.size > 4 && !memcmp(output.bytes, "\177ELF", 4));
    skelp_buffer_free(output);
    assert(!compile(source, &(SkelpOptions){.assembly = true, .triple = "aarch64"}, &output));
    assert(memmem(output.bytes, output.size, "\tbl\tg", 5));
    skelp_buffer_free(output);
    assert(!skelp_compile(NULL, 0, NULL, &output));
    skelp_buffer_free(output);
    skelp_jit_free(NULL);
    skelp_error_free(NULL);
}
