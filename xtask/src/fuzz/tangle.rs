//! A knot of nearly empty blocks that branch on two small numbers, which they mostly set to constants.
//!
//! Jump threading and block merging feed on such code, and a cycle in it may be dead or empty. It burns no fuel, so
//! only a tangle that ends from each of its four starts is kept.

use fastrand::Rng;

use super::writer::{Value, WORD, Writer, uniform};

const STARTS: u8 = 4;
const MOST_STEPS: usize = 60;

/// The numbers are the locals `%knot0` and `%knot1`.
#[derive(Clone, Copy)]
enum Step {
    Set(usize, u8),
    Increment(usize),
    /// Leaves a trace in memory.
    Record(usize),
}

struct Knot {
    steps: Vec<Step>,
    tested: usize,
    /// The next block for the values 0, 1 and so on, and last for any other.
    targets: Vec<usize>,
}

fn random_knots(random: &mut Rng) -> Vec<Knot> {
    let count = random.usize(3..12);
    let knot = |_| {
        let steps = (0..random.usize(..5).saturating_sub(2)).map(|_| match (random.u8(..4), random.usize(..2)) {
            (0, which) => Step::Increment(which),
            (1, which) => Step::Record(which),
            (_, which) => Step::Set(which, random.u8(..3)),
        });
        let (steps, ways) = (steps.collect(), [1, 1, 2, 2, 2, 3, 5][random.usize(..7)]);
        Knot { steps, tested: random.usize(..2), targets: (0..ways).map(|_| random.usize(..=count)).collect() }
    };
    (0..count).map(knot).collect()
}

fn ends(knots: &[Knot], start: u8) -> bool {
    let (mut numbers, mut position) = ([start, 0], 0);
    for _ in 0..MOST_STEPS {
        let Some(knot) = knots.get(position) else { return true };
        for &step in &knot.steps {
            match step {
                Step::Set(which, number) => numbers[which] = number,
                Step::Increment(which) => numbers[which] += 1,
                Step::Record(_) => {}
            }
        }
        position = knot.targets[usize::from(numbers[knot.tested]).min(knot.targets.len() - 1)];
    }
    false
}

impl Writer<'_> {
    pub fn tangle(&mut self) {
        let knots = loop {
            let knots = random_knots(&mut self.random);
            if (0..STARTS).all(|start| ends(&knots, start)) {
                break knots;
            }
        };
        let labels: Vec<_> = (0..=knots.len()).map(|_| self.new_name()).collect();
        let start = self.operand(WORD, 1);
        let start = self.binary("and", &start, &uniform(WORD, (STARTS - 1).into()));
        let known = self.available.len();
        self.line(format_args!("store {start}, ptr %knot0\n  store i64 0, ptr %knot1\n  br label %{}", labels[0]));
        for (knot, label) in knots.iter().zip(&labels) {
            self.label(label);
            knot.steps.iter().for_each(|&step| self.take_step(step));
            let targets: Vec<_> = knot.targets.iter().map(|&target| format!("label %{}", labels[target])).collect();
            self.leave_knot(knot.tested, &targets);
        }
        self.available.truncate(known);
        self.label(&labels[knots.len()]);
        (0..2).for_each(|which| self.take_step(Step::Record(which)));
    }

    fn knot_number(&mut self, which: usize) -> Value {
        self.define(WORD, format_args!("load i64, ptr %knot{which}"))
    }

    fn take_step(&mut self, step: Step) {
        match step {
            Step::Set(which, number) => self.line(format_args!("store i64 {number}, ptr %knot{which}")),
            Step::Increment(which) => {
                let old = self.knot_number(which);
                let new = self.binary("add", &old, &uniform(WORD, 1));
                self.line(format_args!("store {new}, ptr %knot{which}"));
            }
            Step::Record(which) => {
                let (number, offset) = (self.knot_number(which), 8 * self.random.u32(..32));
                let place = self.offset("%memory", offset);
                self.store(&number, &place);
            }
        }
    }

    fn leave_knot(&mut self, tested: usize, targets: &[String]) {
        match targets {
            [] => {}
            [only] => self.line(format_args!("br {only}")),
            [zero, other] => {
                let number = self.knot_number(tested);
                let is_zero = self.compare("eq", &number, &uniform(WORD, 0));
                self.line(format_args!("br {is_zero}, {zero}, {other}"));
            }
            [cases @ .., other] => {
                let number = self.knot_number(tested);
                let cases: String =
                    cases.iter().zip(0..).map(|(label, case)| format!("i64 {case}, {label} ")).collect();
                self.line(format_args!("switch {number}, {other} [ {cases}]"));
            }
        }
    }
}
