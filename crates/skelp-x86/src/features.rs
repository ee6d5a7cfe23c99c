//! Processor features, and the processors that have them.

bitflags::bitflags! {
    /// The features beyond SSE2 that change the code, and SSE2 itself, which kernels switch off.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        const X87 = 1 << 0;
        const SSE2 = 1 << 1;
        const SSE3 = 1 << 2;
        const SSSE3 = 1 << 3;
        const SSE41 = 1 << 4;
        const SSE42 = 1 << 5;
        const AVX = 1 << 6;
        const AVX2 = 1 << 7;
        const AVX512F = 1 << 8;
        const FMA = 1 << 9;
        const F16C = 1 << 10;
        const BMI = 1 << 11;
        const BMI2 = 1 << 12;
        const LZCNT = 1 << 13;
        const POPCNT = 1 << 14;
        const MOVBE = 1 << 15;
        const CX16 = 1 << 16;
        const PRFCHW = 1 << 17;
    }
}
