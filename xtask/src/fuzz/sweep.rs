//! Each scalar operation, at each width, on the values at which something changes, against computed answers.
//!
//! A seed is one operation at one width. It gets a function whose operands come from memory, with noise above their
//! bits; one for each edge value as each operand; and some that are all constants. The driver reads what to pass and
//! what to expect from the file `rows`.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use fastrand::Rng;
use num_bigint::{BigInt, Sign};

use super::judge::{Oracle, Specimen};
use super::operations::{self, Operation, from_float, power, to_float, wrap};
use super::writer::{Type, Value, Writer};
use super::{Campaign, Sample};
use crate::toolchain::Flavor;

pub(super) const CAMPAIGN: Campaign = Campaign {
    name: "sweep",
    packages: &[],
    batch: 100,
    count: || OPERATIONS.len() as u64,
    write,
    parts: |_| Ok(Vec::new()),
    oracle: Oracle::Driver { driver: "sweep.cpp" },
};

/// In no order, so that any run of seeds is a fair sample.
static OPERATIONS: LazyLock<Vec<Operation>> = LazyLock::new(|| {
    let mut all = operations::all();
    Rng::with_seed(0).shuffle(&mut all);
    all
});

/// The bytes of each number in a row, as in `sweep.cpp`.
const CELL: usize = 32;

#[derive(Default)]
struct Sweep {
    text: String,
    declarations: BTreeSet<String>,
    /// Each function and its name.
    table: Vec<String>,
    /// Five cells each: the function's number, three operands and the answer.
    rows: Vec<u8>,
}

fn write(sample: &Sample, flavors: &[Flavor], folder: &Path) -> Result<Vec<Specimen>> {
    let mut sweep = Sweep::default();
    sample.seeds.clone().for_each(|seed| sweep.add_operation(seed));
    let Sweep { text, declarations, table, rows } = sweep;
    let table = format!("@functions = constant [{} x ptr] [{}]\n", 2 * table.len(), table.join(", "));
    let text = text + &table + &String::from_iter(declarations);
    std::fs::write(folder.join("rows"), rows)?;
    Specimen::portable(folder, flavors, &text)
}

fn noise(random: &mut Rng) -> BigInt {
    BigInt::from_bytes_le(Sign::Plus, &[(); CELL].map(|()| random.u8(..)))
}

fn edge_values(operation: &Operation, random: &mut Rng) -> Vec<BigInt> {
    let (ty, bits) = (operation.operand, operation.operand.bits);
    let values: BTreeSet<_> = if ty.is_float {
        let limit = 2f64.powi(operation.result.bits as i32);
        let numbers = [0.0, 0.5, 1.0, 2.5, limit / 2.0, limit, f64::INFINITY, 1e3 * random.f64()];
        let mut values: BTreeSet<_> =
            numbers.iter().flat_map(|&number| [number, -number]).map(|number| from_float(number, ty)).collect();
        let below = [0.5, limit / 2.0, limit, f64::INFINITY].map(|number| from_float(number, ty) - 1);
        values.extend(below.into_iter().chain([1.into(), from_float(f64::NAN, ty)]));
        values
    } else {
        let (top, middle) = (power(bits - 1), power(bits / 2));
        let small = [0, 1, 2, 7, 64, -1, -2, i64::from(bits / 2), i64::from(bits - 1)].map(BigInt::from);
        let any = [noise(random), noise(random) >> (8 * CELL as u32 - random.u32(..bits))];
        let large = [&top - 1, &top + 1, top, &middle - 1, middle];
        // Just past the halfway point between two floats.
        let ties = [24, 53].into_iter().filter(|&digits| operation.result.is_float && bits > digits + 1);
        let ties = ties.map(|digits| power(bits - 1) + power(bits - 1 - digits) + 1);
        small.into_iter().chain(large).chain(any).chain(ties).map(|value| wrap(&value, bits)).collect()
    };
    Vec::from_iter(values)
}

fn cell(number: &BigInt) -> [u8; CELL] {
    let (bytes, mut cell) = (number.to_bytes_le().1, [0; CELL]);
    let length = bytes.len().min(CELL);
    cell[..length].copy_from_slice(&bytes[..length]);
    cell
}

impl Sweep {
    fn add_operation(&mut self, seed: u64) {
        let (operation, random) = (&OPERATIONS[seed as usize % OPERATIONS.len()], &mut Rng::with_seed(seed));
        let (values, arity) = (edge_values(operation, random), operation.arity());
        let cells: Vec<_> =
            values.iter().map(|value| cell(&(noise(random) << operation.operand.bits | value))).collect();

        // Each choice of operands that has an answer, by their positions in `values`.
        let choices = (0..values.len().pow(arity as u32)).filter_map(|number| {
            let choice = [0, 1, 2].map(|place| number / values.len().pow(place) % values.len());
            let answer = operation.answer(&choice.map(|position| &values[position])[..arity])?;
            Some((choice, [cells[choice[0]], cells[choice[1]], cells[choice[2]], cell(&answer)]))
        });
        let choices: Vec<_> = choices.collect();

        let mut forms = BTreeSet::from([[None; 3]]);
        for (choice, _) in &choices {
            forms.extend((0..arity).map(|fixed| [0, 1, 2].map(|place| (place == fixed).then_some(choice[place]))));
        }
        for (choice, _) in random.choose_multiple(&choices, values.len()) {
            forms.insert([0, 1, 2].map(|place| (place < arity).then_some(choice[place])));
        }
        for form in forms {
            let number = cell(&self.table.len().into());
            for (choice, row) in &choices {
                if (0..arity).all(|place| form[place].is_none_or(|position| position == choice[place])) {
                    self.rows.extend_from_slice(&number);
                    self.rows.extend_from_slice(row.as_flattened());
                }
            }
            self.add_function(operation, &form.map(|position| position.map(|position| &values[position]))[..arity]);
        }
    }

    /// An operand that is `None` is loaded.
    fn add_function(&mut self, operation: &Operation, constants: &[Option<&BigInt>]) {
        let (ty, number) = (operation.operand, self.table.len());
        let in_words = |ty: Type| Type::integer(ty.bits.next_multiple_of(64));
        let mut out = Writer::new(0, std::mem::take(&mut self.text), &mut self.declarations);
        out.text += &format!("define void @f{number}(ptr %operands, ptr %result) {{\n");
        let operands = constants.iter().enumerate().map(|(place, constant)| match constant {
            Some(bits) if ty.is_float => Value { ty, name: format!("0x{:016X}", to_float(bits, ty).to_bits()) },
            Some(bits) => Value { ty, name: bits.to_string() },
            None => {
                let address = out.offset("%operands", (CELL * place) as u32);
                let loaded = if ty.is_float { ty } else { in_words(ty) };
                let loaded = out.define(loaded, format_args!("load volatile {loaded}, ptr {address}"));
                out.cast("trunc", &loaded, ty)
            }
        });
        let operands: Vec<_> = operands.collect();
        let result = operation.write(&mut out, &Vec::from_iter(&operands));
        let result = out.cast("zext", &result, in_words(result.ty));
        out.line(format_args!("store {result}, ptr %result\n  ret void\n}}"));

        let name = format!("{} from {ty} to {} in f{number}", operation.name, operation.result);
        self.text = out.text + &format!("@name{number} = private constant [{} x i8] c\"{name}\\00\"\n", name.len() + 1);
        self.table.push(format!("ptr @f{number}, ptr @name{number}"));
    }
}
