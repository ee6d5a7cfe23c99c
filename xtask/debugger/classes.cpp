// The classes, templates and namespaces of C++.
// levels: 0

namespace geometry {
enum class Unit : unsigned char { metre = 200, foot };
inline namespace current {
constexpr int sides = 4;
}

struct Named {
    virtual int weight() const { return 1; }
    int tag = 7;
};

template <typename Number, int dimensions> class Box : public virtual Named {
  public:
    explicit Box(Number edge) : edge(edge) { made++; }
    int weight() const override;
    static int made;
    static const int limit = -9;
    Unit unit = Unit::foot;

  private:
    Number edge;
};

template <typename Number, int dimensions> int Box<Number, dimensions>::made = 10;

template <typename Number, int dimensions> int Box<Number, dimensions>::weight() const {
    return edge * dimensions * sides; // @weight
}
} // namespace geometry

using namespace geometry;

int weigh(const Named &named) { return named.weight(); }

int main() {
    Box<short, 3> box(5);
    int Named::*field = &Named::tag;
    int bonus = 2;
    auto add = [&bonus](int value) {
        return value + bonus; // @lambda
    };
    return add(weigh(box)) + box.*field + box.limit == 0;
}

// (gdb) break geometry::Box<short, 3>::weight
// line @weight.
// (gdb) run
// (gdb) print *this
// <geometry::Named> = {
// tag = 7
// unit = geometry::Unit::foot, edge = 5
// static made = 11, static limit = -9}
// (gdb) print dimensions
// = 3
// (gdb) frame function weigh
// weigh (named=...)
// (gdb) print named.tag
// = 7
// (gdb) ptype named
// virtual int weight(void) const;
// (gdb) up
// (gdb) print field
// &geometry::Named::tag
// (gdb) print Unit::metre
// geometry::Unit::metre
// (gdb) break @lambda
// (gdb) continue
// value=60)
// (gdb) print bonus
// : 2
