/* The C interface of skelp. Generated from src/lib.rs by `cargo xtask tools header --bless`. */

#ifndef SKELP_H
#define SKELP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum SkelpErrorKind {
  // The input is not valid LLVM IR.
  SKELP_ERROR_KIND_MALFORMED = 1,
  // The input or the options ask for something that skelp does not do.
  SKELP_ERROR_KIND_UNSUPPORTED,
  // The system assembler could not be run, or rejected inline assembly.
  SKELP_ERROR_KIND_ASSEMBLER,
  // The JIT found no definition for a symbol, or could not put the module in memory.
  SKELP_ERROR_KIND_LINK,
  // A fault in skelp.
  SKELP_ERROR_KIND_INTERNAL,
} SkelpErrorKind;

// A module in this process's memory.
typedef struct SkelpModule SkelpModule;

// Memory that is kept from one compilation for the next, which makes small ones faster. Threads can share it.
typedef struct SkelpWorkspace SkelpWorkspace;

// Why a call failed. The library owns it until `skelp_error_free`.
typedef struct SkelpError {
  enum SkelpErrorKind kind;
  // In UTF-8, with the line, column and function where they are known.
  char *message;
} SkelpError;

// What to compile for. All zeros, or a null pointer in its place, gives an object for a fixed address at -O2.
typedef struct SkelpOptions {
  // "0", "1", "2" or "3", as after -O. Any of the strings may be null.
  const char *level;
  // Replaces the module's target triple.
  const char *triple;
  // The processor for functions that name none, such as "x86-64-v3" or "native".
  const char *cpu;
  // Changes to each function's features, such as "+avx2,-bmi".
  const char *features;
  // Null, or memory to reuse.
  const struct SkelpWorkspace *workspace;
  // The most threads to use, or 0 for one for each core.
  size_t threads;
  // Text for GNU as, in place of an ELF object.
  bool assembly;
  bool position_independent;
  bool function_sections;
  bool data_sections;
} SkelpOptions;

// Bytes that the library owns until `skelp_buffer_free`.
typedef struct SkelpBuffer {
  uint8_t *bytes;
  size_t size;
} SkelpBuffer;

// What a JIT module is linked to, beside the process's dynamic symbols. It may be all zeros, or a null pointer.
typedef struct SkelpHost {
  // Gives the address for a name that the module declares, or null to let the search go on.
  void *(*resolve)(void *context, const char *name);
  void *context;
  // Whether to show the module to gdb.
  bool debugger;
  // Whether to list its functions in /tmp/perf-PID.map.
  bool perf;
} SkelpHost;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

struct SkelpWorkspace *skelp_workspace_new(void);

// # Safety
//
// `workspace` is null or has not been freed.
void skelp_workspace_free(struct SkelpWorkspace *workspace);

// Compiles one module of LLVM bitcode or text into `output`. Returns null, or an error and leaves `output` alone.
//
// # Safety
//
// `input` leads to `size` bytes, `options` is null or valid, and `output` can be written.
struct SkelpError *skelp_compile(const uint8_t *input,
                                 size_t size,
                                 const struct SkelpOptions *options,
                                 struct SkelpBuffer *output);

// # Safety
//
// `buffer` is all zeros, or came from `skelp_compile` and has not been freed.
void skelp_buffer_free(struct SkelpBuffer buffer);

// Compiles one module into this process, and runs its constructors. Returns null, or an error and leaves `module`
// alone.
//
// # Safety
//
// `input` leads to `size` bytes, `options` and `host` are null or valid, and `module` can be written.
struct SkelpError *skelp_jit_load(const uint8_t *input,
                                  size_t size,
                                  const struct SkelpOptions *options,
                                  const struct SkelpHost *host,
                                  struct SkelpModule **module);

// The address of a function or variable, or null if the module has none of that name or it is internal, private or
// thread-local.
//
// # Safety
//
// `module` has not been freed, and `name` is a string.
void *skelp_jit_address(const struct SkelpModule *module, const char *name);

// Runs the module's destructors, and frees its memory.
//
// # Safety
//
// `module` is null or has not been freed. None of its code is running, or runs later.
void skelp_jit_free(struct SkelpModule *module);

// # Safety
//
// `error` is null or has not been freed.
void skelp_error_free(struct SkelpError *error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SKELP_H */
