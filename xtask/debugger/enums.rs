// Rust's enumerations, slices and modules.
// levels: 0

mod shapes {
    pub enum Shape {
        Empty,
        Circle(f32),
        Rectangle(u16, i64),
    }

    #[repr(i8)]
    #[derive(Clone, Copy)]
    pub enum Sign {
        Minus = -1,
        Plus = 1,
    }

    pub static mut MEASURED: u32 = 6;

    impl Shape {
        pub fn area(&self, sign: Sign) -> i64 {
            let area = match *self {
                Self::Empty => 0,
                Self::Circle(radius) => (3.0 * radius * radius) as i64,
                Self::Rectangle(width, height) => {
                    width as i64 * height // @rectangle
                }
            };
            unsafe { MEASURED += 1 };
            area * sign as i64
        }
    }
}

use shapes::{Shape, Sign};

fn main() {
    let all = [Shape::Rectangle(3, -4), Shape::Circle(1.5), Shape::Empty];
    let (name, nothing) = (Some("three"), None::<&u8>);
    let nested: Result<Option<bool>, u128> = Ok(Some(true));
    let total = all[0].area(Sign::Minus) + all[1].area(Sign::Plus); // @total
    std::hint::black_box((total, name, nothing, &nested));
}

// (gdb) break @rectangle
// (gdb) run
// enums::shapes::Shape::area (self=
// sign=enums::shapes::Sign::Minus)
// (gdb) info locals
// width = 3
// height = -4
// (gdb) print enums::shapes::MEASURED
// = 6
// (gdb) up
// enums::main () at
// enums.rs:@total
// (gdb) print all[0]
// enums::shapes::Shape::Rectangle(3, -4)
// (gdb) print all[1]
// Circle(1.5)
// (gdb) print all[2]
// Empty
// (gdb) print name
// Some("three")
// (gdb) print nothing
// None
// (gdb) print nested
// Ok(core::option::Option<bool>::Some(true))
