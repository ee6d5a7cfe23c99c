// Breakpoints, stepping, and the types and variables of C.
// levels: 0

typedef unsigned long size;
enum colour { RED = -1, GREEN = 5, BLUE };
struct point { int x, y; };
struct shape {
    const char *name;
    struct point corners[2];
    enum colour colour;
    unsigned is_filled : 1;
    int depth : 5;
    union { float ratio; unsigned bits; };
    struct shape *next;
};
struct large { long words[4]; };

struct shape square = {"square", {{1, 2}, {3, 4}}, RED, 1, -3, {0.5f}, &square};
static double table[2][2] = {{1.5, 2.5}, {3.5, 4.5}};

int area(const struct shape *shape, int scale) {
    static int calls = 40;
    int width = shape->corners[1].x - shape->corners[0].x; // @width
    int height = shape->corners[1].y - shape->corners[0].y; // @height
    calls++;
    {
        long width = 77;
        scale += width - 77; // @shadowed
    }
    return width * height * scale;
}

long many(int a, int b, int c, int d, int e, int f, int g, int h, char ninth, struct large large) {
    _Alignas(64) int aligned = a + b + c + d + e + f + g + h;
    return aligned + ninth + large.words[3]; // @many
}

int squares(size count) {
    int values[count];
    for (size index = 0; index < count; index++)
        values[index] = index * index;
done: // @done
    return values[count - 1];
}

int main(void) {
    int (*measure)(const struct shape *, int) = area;
    int total = measure(&square, 3); // @call
    total += many(1, 2, 3, 4, 5, 6, 7, 8, 'z', (struct large){{9, 10, 11, 12}}); // @next
    return total + squares(4) + table[0][0] == 0;
}

// (gdb) break area
// line @width.
// (gdb) run
// scale=3) at
// (gdb) backtrace
// #0  area (shape=
// main () at
// locals.c:@call
// (gdb) print *shape
// corners = {{x = 1, y = 2}, {x = 3, y = 4}}, colour = RED, is_filled = 1, depth = -3, {ratio = 0.5
// (gdb) next
// @height
// (gdb) print width
// = 2
// (gdb) advance @shadowed
// (gdb) info locals
// width = 77
// width = 2
// height = 2
// calls = 41
// (gdb) finish
// Value returned is $3 = 12
// (gdb) print measure
// (int (*)(const struct shape *, int))
// (gdb) next
// @next
// (gdb) print table
// {{1.5, 2.5}, {3.5, 4.5}}
// (gdb) step
// many (a=1, b=2, c=3, d=4, e=5, f=6, g=7, h=8, ninth=122 'z', large=...)
// (gdb) next
// (gdb) print aligned + large.words[1]
// = 46
// (gdb) break squares:done
// line @done.
// (gdb) continue
// (gdb) print values
// = {0, 1, 4, 9}
// (gdb) whatis count
// type = size
