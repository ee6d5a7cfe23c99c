// The source of the modules beside it:
//   clang-N -g -O1 -fno-exceptions -fdebug-compilation-dir=/tour -c -emit-llvm tour.cpp -o tour-N.bc
//   llvm-dis-N tour-N.bc

namespace shapes {
enum class Turn : signed char { left = -3, right = 100 };
template <typename Number, int sides> struct Polygon {
    Number lengths[sides];
    unsigned is_closed : 1;
    Turn turn;
    static int made;
    Number perimeter() const {
        Number total = 0;
        for (int side = 0; side < sides; side++) total += lengths[side];
        return total;
    }
};
template <typename Number, int sides> int Polygon<Number, sides>::made = 1;
} // namespace shapes

using shapes::Polygon;
struct Pair { long first, second; };
void observe(long, void *);

long measure(Polygon<long, 9> &polygon, Pair pair, int count) {
    static thread_local int calls;
    char buffer[count];
    long kept = pair.first + count + Polygon<long, 9>::made;
again:
    observe(pair.second, buffer);
    observe(++calls, &kept);
    if (kept < 0) goto again;
    return polygon.perimeter();
}
