#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

typedef struct {
  int32_t roots, described;
  const char *metadata[];
} Map;

typedef struct Frame {
  struct Frame *next;
  const Map *map;
  long roots[];
} Frame;

extern Frame *llvm_gc_root_chain;

void visit(void) {
  if (!llvm_gc_root_chain) puts("empty");
  for (Frame *frame = llvm_gc_root_chain; frame; frame = frame->next) {
    for (int root = 0; root < frame->map->roots; root++) {
      printf("%c%ld", root ? ' ' : '[', frame->roots[root]);
      frame->roots[root] += frame->roots[root] != 0;
      if (root >= frame->map->described) continue;
      const char *metadata = frame->map->metadata[root];
      printf(":%s", metadata == (const char *)-1 ? "-1" : metadata);
    }
    printf("]%c", frame->next ? ' ' : '\n');
  }
}

static _Unwind_Reason_Code pass_frame(int version, _Unwind_Action actions, _Unwind_Exception_Class class,
                                      struct _Unwind_Exception *exception, struct _Unwind_Context *frame, void *unused) {
  if (actions & _UA_END_OF_STACK) abort();
  return _URC_NO_REASON;
}

void raise_exception(void) {
  static struct _Unwind_Exception exception;
  _Unwind_ForcedUnwind(&exception, pass_frame, NULL);
}
