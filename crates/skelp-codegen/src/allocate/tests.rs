//! Random functions for an imaginary machine, whose allocations the checker must accept.

use fastrand::Rng;
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{ErrorKind, FunctionAttributes, GlobalId, Module, PadId, Result, Span};

use super::Allocator;
use crate::control_flow::{Dominators, LoopId, Search};
use crate::machine::*;
use crate::observer::Observer;
use crate::statistics::{Mechanisms, Statistics};
use crate::target::{Home, Registers, Rewriting};
use crate::{Context, Level, Mechanism, Options, Target};

/// Eight general registers and eight vector ones. Calls preserve the last three general ones.
struct Imaginary;

const ORDER: [Register; 16] = {
    let (mut order, mut number) = ([Register(0); 16], 0);
    while number < 16 {
        order[number] = Register(number as u8);
        number += 1;
    }
    order
};
const CALLEE_SAVED: RegisterSet = RegisterSet(0xe0);
const OPERATION: Opcode = Opcode(Opcode::FIRST_OF_TARGET);
/// Has a memory form and a three-operand form.
const FLEXIBLE: Opcode = Opcode(Opcode::FIRST_OF_TARGET + 1);

impl Target for Imaginary {
    fn registers(&self) -> &dyn Registers {
        self
    }

    fn rewriting(&self) -> &dyn Rewriting {
        self
    }

    fn legality(&self) -> &dyn crate::legalize::Legality {
        unreachable!()
    }

    fn selecting(&self) -> &dyn crate::select::Selecting {
        unreachable!()
    }

    fn framing(&self) -> &dyn crate::frame::Framing {
        unreachable!()
    }

    fn emitting(&self) -> &dyn crate::emit::Emitting {
        unreachable!()
    }
}

impl Registers for Imaginary {
    fn allocation_order(&self, class: Class) -> &'static [Register] {
        &ORDER[8 * class as usize..][..8]
    }

    fn class_of(&self, register: Register) -> Class {
        Class::ALL[register.index() / 8]
    }

    fn reserved(&self, _: &Context, _: &Function) -> RegisterSet {
        RegisterSet::EMPTY
    }

    fn dwarf_number(&self, register: Register) -> u16 {
        register.0.into()
    }

    fn register_name(&self, register: Register) -> &'static str {
        &"abcdefghABCDEFGH"[register.index()..][..1]
    }
}

impl Rewriting for Imaginary {
    fn memory_form(&self, _: &Function, instruction: &Instruction, _: usize) -> Option<Width> {
        (instruction.opcode == FLEXIBLE && instruction.address.anchor == Anchor::None).then_some(instruction.width)
    }

    fn fold(&self, function: &mut Function, instruction: &Instruction, position: usize, home: Home) -> Instruction {
        let mut operands = function.operands_of(instruction).to_vec();
        if operands.remove(position).role == Role::TiedDefinition {
            operands.remove(position);
        }
        function.with_operands(Instruction { address: home.address, ..*instruction }, &operands)
    }

    fn untie(&self, function: &mut Function, instruction: &Instruction, source: Register) -> Option<Instruction> {
        let &[result, tied, other] = function.operands_of(instruction) else { return None };
        let tied = Operand { role: Role::Use, register: source, ..tied };
        let operands = [
            Operand { role: Role::Definition, ..result },
            tied,
            if other.register == result.register { tied } else { other },
        ];
        (instruction.opcode == FLEXIBLE).then(|| function.with_operands(*instruction, &operands))
    }

    fn invert_branch(&self, _: &mut Instruction) {}

    fn opcode_name(&self, _: &Instruction) -> &'static str {
        "operation"
    }
}

struct Generator {
    random: Rng,
    function: Function,
    /// The values whose definitions dominate the present point.
    available: Vec<Virtual>,
}

impl Generator {
    fn generate(seed: u64) -> Function {
        let mut generator = Self { random: Rng::with_seed(seed), function: Function::default(), available: Vec::new() };
        generator.function.reset(GlobalId::from_raw(0));
        generator.function.frame.callee_saved = CALLEE_SAVED;
        generator.function.clobbers.extend([RegisterSet(0xffff) - CALLEE_SAVED, RegisterSet(0x104)]);
        generator.make_blocks();
        generator.fill_blocks();
        generator.function
    }

    /// Each block has an edge from an earlier one, and may have more to anywhere but the entry.
    fn make_blocks(&mut self) {
        let count = self.random.usize(1..14);
        let mut successors = vec![Vec::new(); count];
        for block in 1..count {
            successors[self.random.usize(block.saturating_sub(2)..block)].push(block);
        }
        for mut targets in successors {
            targets.extend((0..self.random.usize(..count.min(3))).map(|_| self.random.usize(1..count)));
            let frequency = [0.1, 1.0, 1.0, 8.0, 60.0][self.random.usize(..5)];
            let edges =
                targets.iter().map(|&target| Edge::to(Block::from_usize(target), frequency / targets.len() as f32));
            let edges = Span::append(&mut self.function.edges, edges);
            let exit = match targets.len() {
                0 => Exit::Return,
                1 => Exit::Jump,
                2 if self.random.bool() => Exit::Invoke(PadId::from_raw(0)),
                2 => Exit::Branch,
                _ => Exit::Indirect,
            };
            let innermost = if frequency > 1.0 { LoopId::from_raw(0) } else { LoopId::NONE };
            let wanted = if self.function.blocks.is_empty() { 0 } else { self.random.usize(..5) };
            let parameters: Vec<Virtual> = (0..wanted).map(|_| self.new_value(None)).collect();
            let parameters = Span::append(&mut self.function.parameters, parameters);
            self.function.blocks.push(BlockData {
                edges,
                parameters,
                exit,
                frequency,
                innermost,
                ..BlockData::default()
            });
        }
    }

    fn fill_blocks(&mut self) {
        let (mut search, mut dominators) = (Search::default(), Dominators::default());
        search.run(&self.function, 0);
        dominators.run(&search);
        for (block, dominator) in dominators.pairs(&search) {
            self.function.blocks[Block::from_raw(block)].dominator = Block::from_raw(dominator);
        }
        let mut at_ends = IndexVec::<Block, Vec<Virtual>>::new();
        for block in self.function.blocks.indices() {
            let (data, start) = (self.function.blocks[block], self.function.instructions.len());
            self.available = at_ends.get(data.dominator).cloned().unwrap_or_default();
            self.available.extend(self.function.parameters_of(block));
            if block == Function::ENTRY {
                let arrivals = [0, 1, 3, 8].map(|number| self.fixed_definition(Register(number)));
                self.push(Instruction::new(Opcode::NOTHING, Width::Bits8), &arrivals);
            }
            (0..self.random.usize(..12)).for_each(|_| self.instruction());
            self.terminator(data);
            self.function.blocks[block].instructions = Span::new(start, self.function.instructions.len());
            at_ends.push(std::mem::take(&mut self.available));
        }
    }

    fn class(&mut self) -> Class {
        Class::ALL[usize::from(self.random.u32(..5) == 0)]
    }

    fn new_value(&mut self, class: Option<Class>) -> Virtual {
        let class = class.unwrap_or_else(|| self.class());
        self.function.new_virtual(class, if self.random.u32(..4) == 0 { Width::Bits32 } else { Width::Bits64 })
    }

    /// Recent values are likelier.
    fn old_value(&mut self, class: Class) -> Virtual {
        let fitting = self.available.iter().rev().filter(|&&value| self.function.virtuals[value].class == class);
        let reach = if self.random.bool() { 3 } else { usize::MAX };
        self.random.choice(fitting.take(reach).copied().collect::<Vec<_>>()).expect("the entry defines both classes")
    }

    fn constant(&mut self, class: Class) -> Virtual {
        let (value, is_load) = (self.new_value(Some(class)), self.random.bool());
        let address = if is_load { Address::anchored(Anchor::Constant, value.raw()) } else { Address::default() };
        let instruction = Instruction { address, ..Instruction::new(FLEXIBLE, self.function.virtuals[value].width) };
        self.function.virtuals[value].recipe = self.function.recipes.push(Recipe { instruction, is_load });
        value
    }

    /// A value for a use that copies it.
    fn source(&mut self, class: Class) -> Virtual {
        if self.random.u32(..6) != 0 {
            return self.old_value(class);
        }
        let value = self.constant(class);
        self.function.virtuals[value].floating = true;
        value
    }

    fn fixed_definition(&mut self, register: Register) -> Operand {
        Operand::fixed_definition(self.new_value(Some(Imaginary.class_of(register))), register)
    }

    fn fixed_uses(&mut self) -> Vec<Operand> {
        let registers = [0, 1, 2, 8].map(Register).into_iter().filter(|_| self.random.bool()).collect::<Vec<_>>();
        registers.into_iter().map(|to| Operand::fixed_use(self.source(Imaginary.class_of(to)), to)).collect()
    }

    fn push(&mut self, instruction: Instruction, operands: &[Operand]) {
        let instruction = self.function.with_operands(instruction, operands);
        self.function.instructions.push(instruction);
        let definitions = operands.iter().filter(|operand| operand.role.is_definition());
        self.available.extend(definitions.map(|operand| operand.value).filter(|&value| value != Virtual::NONE));
    }

    fn instruction(&mut self) {
        let class = self.class();
        let (result, used) = (self.new_value(Some(class)), Operand::used(self.old_value(class)));
        let width = self.function.virtuals[result].width;
        let mut instruction = Instruction::new(if self.random.bool() { FLEXIBLE } else { OPERATION }, width);
        let tied = [Operand::new(Role::TiedDefinition, result), Operand::new(Role::TiedUse, self.source(class))];
        let operands = match self.random.u32(..12) {
            0 => {
                let value = self.constant(class);
                instruction = self.function.recipes[self.function.virtuals[value].recipe].instruction;
                vec![Operand::defined(value)]
            }
            1 if width <= self.function.virtuals[used.value].width => {
                instruction.opcode = Opcode::COPY;
                vec![Operand::defined(result), used]
            }
            2 => vec![used, Operand::used(self.old_value(class))],
            3 | 4 => vec![Operand::defined(result), used, Operand::used(self.old_value(Class::General))],
            5 => {
                (instruction.opcode, instruction.clobbers) = (OPERATION, 1);
                let results = [0, 2, 8].map(|number| self.fixed_definition(Register(number)));
                [&[used][..self.random.usize(..2)], &self.fixed_uses(), &results[..self.random.usize(..4)]].concat()
            }
            6 => {
                // Like inline assembly.
                (instruction.opcode, instruction.clobbers) = (OPERATION, 2 * self.random.u8(..2));
                let early = Operand::new(Role::EarlyDefinition, self.new_value(None));
                let late =
                    [Operand::defined(self.new_value(None)), Operand::fixed_definition(Virtual::NONE, Register(3))];
                let count = Operand::fixed_use(self.source(Class::General), Register(1));
                [&tied[..], &[count, early, used][..self.random.usize(1..4)], &late[..self.random.usize(..3)]].concat()
            }
            _ => {
                instruction.traits.set(Traits::COMMUTES, self.random.bool());
                vec![tied[0], tied[1], used]
            }
        };
        self.push(instruction, &operands);
    }

    fn terminator(&mut self, data: BlockData) {
        let (instruction, tested) = (Instruction::new(OPERATION, Width::Bits64), self.old_value(Class::General));
        let (is_invoke, fixed) = (matches!(data.exit, Exit::Invoke(_)), self.fixed_uses());
        match data.exit {
            Exit::Jump => self.push(Instruction::jump(), &[]),
            Exit::Branch | Exit::Indirect => self.push(instruction, &[Operand::used(tested)]),
            _ => self.push(Instruction { clobbers: is_invoke.into(), ..instruction }, &fixed),
        }
        for edge in data.edges.range() {
            let parameters = self.function.parameters_of(self.function.edges[edge].target).to_vec();
            let arguments: Vec<Argument> = (parameters.iter())
                .map(|&parameter| match (self.random.u32(..10), self.function.virtuals[parameter].class) {
                    (0, _) => Argument::Undefined,
                    (1 | 2, class) if is_invoke => {
                        Argument::Register(Imaginary.allocation_order(class)[self.random.usize(..2)])
                    }
                    (_, class) => Argument::Value(self.source(class)),
                })
                .collect();
            self.function.edges[edge].arguments = Span::append(&mut self.function.arguments, arguments);
        }
    }
}

#[derive(Default)]
struct Bench {
    allocator: Allocator,
    statistics: Statistics,
    options: Options,
}

impl Bench {
    fn with_context<T>(&mut self, level: Level, body: impl FnOnce(&Context, &mut Allocator) -> T) -> T {
        let (module, attributes) = (&Module::default(), &FunctionAttributes::default());
        let Self { options, statistics, allocator } = self;
        body(&Context { module, options, target: &Imaginary, attributes, level, statistics }, allocator)
    }

    fn allocate(&mut self, level: Level, function: &mut Function) -> Result<()> {
        self.with_context(level, |context, allocator| allocator.run(context, &mut Observer::default(), function))
    }
}

const LEVELS: [Level; 3] = [Level::None, Level::Less, Level::Full];

const MECHANISMS: [Mechanism; 15] = [
    Mechanism::ExactLiveness,
    Mechanism::ColdCalls,
    Mechanism::SlotPromotion,
    Mechanism::EdgeHoisting,
    Mechanism::Coalescing,
    Mechanism::Commuting,
    Mechanism::Eviction,
    Mechanism::RegionSplitting,
    Mechanism::LocalSplitting,
    Mechanism::Recoloring,
    Mechanism::Rematerialization,
    Mechanism::SpillFolding,
    Mechanism::StorePlacement,
    Mechanism::SpillSlotSharing,
    Mechanism::Untying,
];

/// `SKELP_SEEDS` asks for a longer run.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SKELP_SEEDS").map_or(300, |count| count.parse().expect("SKELP_SEEDS is a number"))
}

#[test]
fn the_checker_accepts_every_allocation() {
    let mut bench = Bench::default();
    for seed in seeds() {
        let mut disabled = Mechanisms::default();
        match seed % 8 {
            1 => disabled.insert(Mechanism::ExactLiveness),
            3 | 7 => disabled.insert(MECHANISMS[seed as usize / 4 % MECHANISMS.len()]),
            _ => {}
        }
        bench.options = Options { verify: true, few_registers: seed % 3 == 0, disabled, ..Options::default() };
        for level in LEVELS {
            let mut function = Generator::generate(seed);
            if let Err(error) = bench.allocate(level, &mut function) {
                let show = |context: &Context, _: &mut _| {
                    format!("{}\n{}", print(context, &Generator::generate(seed)), print(context, &function))
                };
                panic!("seed {seed} at {level:?}: {error}\n{}", bench.with_context(level, show));
            }
        }
    }
    for mechanism in MECHANISMS {
        assert_ne!(bench.statistics.mechanisms[mechanism as usize].get(), 0, "{mechanism:?} never applied");
    }
}

#[test]
fn earlier_functions_leave_no_trace() {
    let mut reused = Bench::default();
    for (seed, level) in seeds().zip(LEVELS.into_iter().cycle()) {
        let [first, second] = [&mut reused, &mut Bench::default()].map(|bench| {
            let mut function = Generator::generate(seed);
            bench.allocate(level, &mut function).unwrap();
            (function.instructions, function.operands)
        });
        assert!(first == second, "seed {seed}");
    }
}

#[test]
fn the_checker_rejects_a_wrong_register_and_a_missing_store() {
    let mut bench = Bench::default();
    let (mut rejected, mut tried) = (0, 0);
    for seed in 0..100 {
        let (original, mut function) = (Generator::generate(seed), Generator::generate(seed));
        bench.allocate(Level::Full, &mut function).unwrap();
        let wanted = if seed % 2 == 0 { Opcode::SPILL } else { Opcode::RELOAD };
        let Some(victim) = function.instructions.iter_mut().find(|instruction| instruction.opcode == wanted) else {
            continue;
        };
        match wanted {
            Opcode::SPILL => *victim = Instruction::new(Opcode::NOTHING, Width::Bits8),
            _ => function.operands[victim.first_operand as usize].register.0 ^= 1,
        }
        let check = |context: &Context, allocator: &mut Allocator| {
            super::check::check(context, &original, &function, &allocator.output.folds)
        };
        rejected += usize::from(bench.with_context(Level::Full, check).is_err());
        tried += 1;
    }
    // A move may serve only a value that nothing reads.
    assert!(tried > 50 && rejected * 10 > tried * 8, "{rejected} of {tried}");
}

#[test]
fn the_checker_rejects_misplaced_roots_and_moves() {
    let mut original = Function::default();
    original.reset(GlobalId::from_raw(0));
    original.clobbers.push(RegisterSet(0xffff) - CALLEE_SAVED);
    let [old, after, new] = [(); 3].map(|()| original.new_virtual(Class::General, Width::Bits64));
    let slot = super::places::add_spill_slot(&mut original.frame, Width::Bits64);
    original.safepoints = Safepoints {
        list: vec![Safepoint { recorded: Span::new(0, 1), is_call: true, patch_bytes: 0 }],
        recorded: vec![Recorded { berth: Berth::Slot(slot), moves: true, before: old, after }],
        reloaded: vec![(new, after)],
    };
    let plain = |opcode| Instruction::new(opcode, Width::Bits64);
    let access = |opcode| Instruction { address: Address::of_slot(slot), ..plain(opcode) };
    let code: [(_, &[Operand]); 7] = [
        (plain(OPERATION), &[Operand::defined(old)]),
        (access(Opcode::SPILL), &[Operand::used(old)]),
        (Instruction { traits: Traits::CALL, ..plain(Opcode::SAFEPOINT) }, &[]),
        (Instruction { traits: Traits::CALL, clobbers: 1, ..plain(OPERATION) }, &[]),
        (access(Opcode::RELOAD), &[Operand::defined(new)]),
        (plain(OPERATION), &[Operand::used(new), Operand::used(old)]),
        (plain(OPERATION), &[]),
    ];
    let code = code.map(|(instruction, operands)| original.with_operands(instruction, operands));
    let instructions = Span::append(&mut original.instructions, code);
    original.blocks.push(BlockData { instructions, exit: Exit::Return, frequency: 1.0, ..BlockData::default() });

    let (mut bench, mut allocated) = (Bench::default(), original.clone());
    bench.allocate(Level::Full, &mut allocated).unwrap();
    let mut verdict = |function: &Function| {
        let outcome =
            bench.with_context(Level::Full, |context, _| super::check::check(context, &original, function, &[]));
        outcome.map_or_else(|error| error.to_string(), |()| "right".into())
    };
    assert_eq!(verdict(&allocated), "right");
    let mut unstored = allocated.clone();
    unstored.retain_instructions(|instruction| instruction.opcode != Opcode::SPILL);
    assert!(verdict(&unstored).contains("not where the stack map reports it"));
    let mut overrun = allocated.clone();
    let late = overrun.instructions[4];
    overrun.instructions.push(late);
    overrun.blocks[Function::ENTRY].instructions.end += 1;
    assert!(verdict(&overrun).contains("code follows its terminator"));
    let mut misplaced = allocated.clone();
    misplaced.frame.slots[slot].kind = crate::machine::SlotKind::Outgoing;
    assert!(verdict(&misplaced).contains("not a spill slot"));
    // The slot is not written between the store and the reload, so without a collector this would do.
    let reload = code[4].first_operand as usize;
    let stale = allocated.operands[reload + 2].register;
    allocated.operands[reload + 1].register = stale;
    assert!(verdict(&allocated).contains("not where it is read"));
}

#[test]
fn intervals_report_a_use_that_its_definition_does_not_dominate() {
    // For each block of a diamond, whether a use there of a value that block 1 defines is sound.
    for (user, is_sound) in [(0, false), (1, true), (2, false), (3, false)] {
        for level in [Level::Less, Level::Full] {
            let mut function = Function::default();
            function.reset(GlobalId::from_raw(0));
            let value = function.new_virtual(Class::General, Width::Bits64);
            for (block, targets) in [&[1, 2][..], &[3], &[3], &[]].into_iter().enumerate() {
                let operands = [(block == 1, Operand::defined(value)), (block == user, Operand::used(value))];
                let operation = Instruction::new(OPERATION, Width::Bits64);
                let body =
                    operands.iter().filter(|entry| entry.0).map(|entry| function.with_operands(operation, &[entry.1]));
                let code: Vec<_> =
                    body.chain([if targets.len() == 1 { Instruction::jump() } else { operation }]).collect();
                let edges = targets.iter().map(|&target| Edge::to(Block::from_raw(target), 1.0));
                function.blocks.push(BlockData {
                    instructions: Span::append(&mut function.instructions, code),
                    edges: Span::append(&mut function.edges, edges),
                    exit: [Exit::Return, Exit::Jump, Exit::Branch][targets.len()],
                    ..BlockData::default()
                });
            }
            let outcome = Bench::default().allocate(level, &mut function).map_err(|error| error.kind());
            assert_eq!(outcome, if is_sound { Ok(()) } else { Err(ErrorKind::Internal) }, "block {user} at {level:?}");
        }
    }
}

#[test]
fn no_slot_is_shared_if_a_call_returns_twice() {
    let mut bench = Bench::default();
    for seed in 0..100 {
        let mut function = Generator::generate(seed);
        function.frame.needs |= FrameNeeds::RETURNS_TWICE;
        bench.allocate(Level::Full, &mut function).unwrap();
    }
    for mechanism in [Mechanism::SpillSlotSharing, Mechanism::Coalescing] {
        assert_eq!(bench.statistics.mechanisms[mechanism as usize].get(), 0);
    }
}
