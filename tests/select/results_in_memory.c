#include <assert.h>
#include <string.h>

typedef float floats2 __attribute__((vector_size(8)));
typedef int ints4 __attribute__((vector_size(16)));

struct nested {
  char first;
  struct { char first; long second; } inner;
  char third;
  __int128 wide;
  floats2 vectors[3];
  unsigned odd : 24;
  long rest[2];
};
struct __attribute__((packed)) packed { char first; long second; ints4 vector; short fourth; long rest[6]; char last; };
struct aligned { long first[9]; _Alignas(64) float vector[16]; };
struct bits { long first[9]; unsigned short lanes : 12; char last; };
struct gapped { long first; _Alignas(16) long rest[8]; };
struct array { long all[9]; };

struct nested nested(const struct nested *), passed_on(void), read_and_passed_on(long *);
struct packed packed(const struct packed *);
struct bits bits(const struct bits *);
struct array moved(void);
void take_nested(struct nested *), take_packed(struct packed *);
float take_aligned(void);

static const struct nested NESTED = {1, {2, 3}, 4, (__int128)5 << 64 | 6, {{7, 8}, {9, 10}, {11, 12}}, 13, {14, 15}};
static const struct packed PACKED = {1, 2, {3, 4, 5, 6}, 7, {8, 9, 10, 11, 12, 13}, 14};

struct nested nested_from_c(void) { return NESTED; }
struct packed packed_from_c(void) { return PACKED; }
struct gapped gapped_from_c(void) { return (struct gapped){1, {2}}; }
struct aligned aligned_from_c(void) { return (struct aligned){.vector[15] = 16}; }

static void check_nested(struct nested got) {
  assert(got.first == 1 && got.inner.first == 2 && got.inner.second == 3 && got.third == 4 && got.wide == NESTED.wide);
  assert(!memcmp(got.vectors, NESTED.vectors, sizeof got.vectors) && got.odd == 13 && got.rest[1] == 15);
}

int main(void) {
  struct nested taken;
  take_nested(&taken);
  check_nested(taken);
  check_nested(nested(&NESTED));
  check_nested(passed_on());
  long inner;
  check_nested(read_and_passed_on(&inner));
  assert(inner == 3);

  struct packed given = packed(&PACKED), stored;
  take_packed(&stored);
  assert(!memcmp(&given, &PACKED, sizeof PACKED) && !memcmp(&stored, &PACKED, sizeof PACKED));

  struct bits some = bits(&(struct bits){.lanes = 0xa53, .last = 7});
  assert(some.lanes == 0xa53 && some.last == 7);
  assert(take_aligned() == 16 && moved().all[1] == 2);
}
