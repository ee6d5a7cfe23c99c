//! Writes the smallest bitcode that has a body, for records that LLVM would not write.

/// A code and its numbers.
pub type Record<'a> = (u64, &'a [u64]);

pub struct Writer {
    bytes: Vec<u8>,
    bits: usize,
    width: u32,
}

impl Writer {
    /// A module with one function, `void @f()`, which declares one block and then has these records.
    pub fn module(producer: &str, body: &[Record<'_>]) -> Vec<u8> {
        let mut writer = Self { bytes: b"BC\xc0\xde".to_vec(), bits: 32, width: 2 };
        let producer: Vec<u64> = producer.bytes().map(u64::from).collect();
        writer.block(13, |writer| writer.records(&[(1, &producer), (2, &[0])]));
        writer.block(8, |writer| {
            writer.records(&[(1, &[2])]);
            writer.block(17, |writer| writer.records(&[(2, &[]), (7, &[32]), (21, &[0, 0])]));
            writer.records(&[(8, &[0, 1, 2, 0, 0, 0, 0, 0, 0, 0])]);
            writer.block(12, |writer| writer.records(&[&[(1, &[1][..])], body].concat()));
        });
        writer.block(23, |writer| {
            // An abbreviation of the literal 1 and a blob, and then a blob of one byte.
            for (number, width) in [(2, 3), (2, 5), (1, 1), (1, 8), (0, 1), (5, 3), (4, 3), (1, 6)] {
                writer.fixed(number, width);
            }
            writer.align();
            writer.fixed(b'f'.into(), 32);
        });
        writer.bytes
    }

    fn fixed(&mut self, number: u64, width: u32) {
        for bit in 0..width {
            self.bytes.resize(self.bits / 8 + 1, 0);
            self.bytes[self.bits / 8] |= ((number >> bit & 1) as u8) << (self.bits % 8);
            self.bits += 1;
        }
    }

    fn variable(&mut self, mut number: u64) {
        while number >= 32 {
            self.fixed(number & 31 | 32, 6);
            number >>= 5;
        }
        self.fixed(number, 6);
    }

    fn align(&mut self) {
        self.fixed(0, (self.bits.next_multiple_of(32) - self.bits) as u32);
    }

    fn records(&mut self, records: &[Record<'_>]) {
        for &(code, numbers) in records {
            self.fixed(3, self.width);
            [code, numbers.len() as u64].iter().chain(numbers).for_each(|&number| self.variable(number));
        }
    }

    fn block(&mut self, kind: u64, contents: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.width, 3);
        [(1, outer), (kind, 8), (3, 4)].into_iter().for_each(|(number, width)| self.fixed(number, width));
        self.align();
        self.fixed(0, 32);
        let start = self.bytes.len();
        contents(self);
        self.fixed(0, 3);
        self.align();
        let words = (self.bytes.len() - start) as u32 / 4;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        self.width = outer;
    }
}
