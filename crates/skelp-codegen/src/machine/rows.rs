//! The part of an instruction table that is the same for each target that lists its rows in one place.

/// Defines `Row`, with a variant for each name. Each row has an opcode, and the description that follows its name.
#[macro_export]
macro_rules! define_rows {
    ($kind:ty; $($(#[$note:meta])* $name:ident = $description:expr,)*) => {
        /// A row of the table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u16)]
        pub enum Row { $($(#[$note])* $name,)* }

        static TABLE: [$kind; Row::ALL.len()] = [$($description,)*];

        impl Row {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// `None` for the opcodes that all targets share.
            #[inline]
            pub fn with_opcode(opcode: $crate::machine::Opcode) -> Option<Self> {
                Self::ALL.get(usize::from(opcode.0.wrapping_sub($crate::machine::Opcode::FIRST_OF_TARGET))).copied()
            }

            #[inline]
            pub const fn opcode(self) -> $crate::machine::Opcode {
                $crate::machine::Opcode(self as u16 + $crate::machine::Opcode::FIRST_OF_TARGET)
            }

            #[inline]
            pub fn description(self) -> &'static $kind {
                &TABLE[self as usize]
            }

            pub fn name(self) -> &'static str {
                [$(stringify!($name),)*][self as usize]
            }
        }
    };
}
