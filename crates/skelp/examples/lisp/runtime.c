// A copying collector that moves every object at every allocation, and overwrites the space that it leaves. So a root
// that the compiler misreports, or a stale copy that the code uses, shows at once.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

enum { NUMBER = 1, PAIR, MOVED };

typedef struct Object {
  int64_t kind;
  union {
    int64_t number;
    struct Object *car, *copy;
  };
  struct Object *cdr;
} Object;

// Spaces take turns, so that an old address stays wrong for many collections.
enum { SPACES = 31, CAPACITY = 1 << 14, POISON = 0xdb };
static Object spaces[SPACES][CAPACITY];
static size_t current, used;
static long roots_in_registers, derived_roots;

static void fail(const char *message) {
  fprintf(stderr, "lisp: %s\n", message);
  exit(1);
}

// The section .llvm_stackmaps, version 3.

typedef struct {
  uint32_t version, functions, constants, records;
} Header;

typedef struct {
  uint64_t address, frame_size, records;
} Function;

enum { REGISTER = 1, DIRECT, INDIRECT, CONSTANT };

typedef struct {
  uint16_t kind, size, number, reserved;
  int32_t offset;
} Location;

typedef struct {
  uint64_t id;
  uint32_t offset;
  uint16_t flags, count;
  Location locations[];
} Record;

typedef struct {
  uintptr_t return_address;
  const Record *record;
} Site;

extern const Header *const stack_maps;
static Site *sites;

static int compare_sites(const void *left, const void *right) {
  uintptr_t first = ((const Site *)left)->return_address, second = ((const Site *)right)->return_address;
  return (first > second) - (first < second);
}

static void read_stack_maps(void) {
  const Function *function = (const Function *)(stack_maps + 1), *end = function + stack_maps->functions;
  const char *next = (const char *)end + 8 * stack_maps->constants;
  Site *site = sites = calloc(stack_maps->records, sizeof(Site));
  if (!sites || stack_maps->version != 3) fail("cannot read the stack maps");
  for (; function < end; function++) {
    for (uint64_t count = function->records; count > 0; count--) {
      const Record *record = (const Record *)next;
      *site++ = (Site){function->address + record->offset, record};
      // A statepoint lists no live registers, which takes one more word.
      next += (sizeof(Record) + record->count * sizeof(Location) + 7) / 8 * 8 + 8;
    }
  }
  qsort(sites, stack_maps->records, sizeof(Site), compare_sites);
}

// The unwinder finds the frames, and knows where their callees saved each register.

typedef struct _Unwind_Context Frame;

static uintptr_t *slot_of(Frame *frame, Location location) {
  int is_stack_pointer = location.number == __builtin_dwarf_sp_column();
  return (uintptr_t *)((is_stack_pointer ? _Unwind_GetCFA(frame) : _Unwind_GetGR(frame, location.number)) +
                       location.offset);
}

static uintptr_t get(Frame *frame, Location location) {
  if (location.kind == REGISTER) return _Unwind_GetGR(frame, location.number);
  return location.kind == INDIRECT ? *slot_of(frame, location) : (uintptr_t)location.offset;
}

static void set(Frame *frame, Location location, uintptr_t value) {
  if (location.kind == REGISTER) {
    _Unwind_SetGR(frame, location.number, value);
    roots_in_registers++;
  } else if (location.kind == INDIRECT) {
    *slot_of(frame, location) = value;
  }
}

// The collector.

static Object *forward(Object *object) {
  if (!object) return NULL;
  Object *old = spaces[(current + SPACES - 1) % SPACES];
  if (object < old || object >= old + CAPACITY || object->kind < NUMBER || object->kind > MOVED)
    fail("a pointer leads to no object");
  if (object->kind != MOVED) {
    spaces[current][used] = *object;
    *object = (Object){.kind = MOVED, .copy = &spaces[current][used++]};
  }
  return object->copy;
}

static _Unwind_Reason_Code move_roots(Frame *frame, void *unused) {
  (void)unused;
  const Site *site = bsearch(&(Site){_Unwind_GetIP(frame), NULL}, sites, stack_maps->records, sizeof(Site), compare_sites);
  if (!site) return _URC_NO_REASON;
  // The convention, the flags, the number of deoptimisation values, those values, and then the pairs.
  const Location *locations = site->record->locations, *pairs = locations + 3 + locations[2].offset;
  size_t count = (locations + site->record->count - pairs) / 2;
  // A base may be the derived pointer of another pair, so all are read before any is written.
  uintptr_t moved[count + 1];
  for (size_t pair = 0; pair < count; pair++) {
    uintptr_t base = get(frame, pairs[2 * pair]), derived = get(frame, pairs[2 * pair + 1]);
    moved[pair] = (uintptr_t)forward((Object *)base) + (derived - base);
    derived_roots += derived != base;
  }
  for (size_t pair = 0; pair < count; pair++) set(frame, pairs[2 * pair + 1], moved[pair]);
  return _URC_NO_REASON;
}

static void collect(void) {
  Object *old = spaces[current];
  size_t old_count = used;
  current = (current + 1) % SPACES;
  used = 0;
  _Unwind_Backtrace(move_roots, NULL);
  for (Object *object = spaces[current]; object < spaces[current] + used; object++) {
    if (object->kind == PAIR) {
      object->car = forward(object->car);
      object->cdr = forward(object->cdr);
    }
  }
  memset(old, POISON, old_count * sizeof(Object));
}

// What programs call.

Object *allocate(int64_t kind) {
  collect();
  if (used == CAPACITY) fail("the heap is full");
  spaces[current][used] = (Object){.kind = kind};
  return &spaces[current][used++];
}

static void show(const Object *object) {
  if (object && object->kind == NUMBER) {
    printf("%" PRId64, object->number);
    return;
  }
  putchar('(');
  for (; object && object->kind == PAIR; object = object->cdr) {
    show(object->car);
    if (object->cdr) fputs(object->cdr->kind == PAIR ? " " : " . ", stdout);
  }
  if (object && object->kind != NUMBER) fail("a pointer leads to no object");
  if (object) show(object);
  putchar(')');
}

Object *print(Object *object) {
  show(object);
  putchar('\n');
  return NULL;
}

static _Unwind_Reason_Code pass_frame(int version, _Unwind_Action actions, _Unwind_Exception_Class class,
                                      struct _Unwind_Exception *exception, Frame *frame, void *unused) {
  (void)version, (void)class, (void)exception, (void)frame, (void)unused;
  if (actions & _UA_END_OF_STACK) fail("nothing catches a throw");
  return _URC_NO_REASON;
}

// Lands at the nearest `try`, whose roots have moved too.
Object *throw(void) {
  static struct _Unwind_Exception exception;
  collect();
  _Unwind_ForcedUnwind(&exception, pass_frame, NULL);
  abort();
}

Object *start(void);

int main(void) {
  read_stack_maps();
  start();
  fprintf(stderr, "roots moved in registers: %ld\nderived roots moved: %ld\n", roots_in_registers, derived_roots);
  return 0;
}
