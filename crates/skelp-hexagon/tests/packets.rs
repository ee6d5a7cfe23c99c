//! The packetiser and the packet checker, which describe the same rules apart, against each other.

use skelp_codegen::machine::{
    Block, BlockData, Edge, Exit, Function, Instruction, Memory, Operand, Register, Role, Width,
};
use skelp_codegen::schedule::{Demand, Guard, Member, Members, Packing, Resources, Room, Scheduler, Sum};
use skelp_codegen::{Context, Level, Options};
use skelp_hexagon::Hexagon;
use skelp_hexagon::registers::{LR, p, r};
use skelp_hexagon::table::{Details, Row};
use skelp_ir::{FunctionAttributes, Module, Span};

fn hexagon() -> Hexagon {
    Hexagon::new("hexagonv67", "").unwrap()
}

fn build(function: &mut Function, instruction: Instruction, results: &[Register], sources: &[Register]) -> Instruction {
    let results = results.iter().map(|&result| Operand::physical(Role::Definition, result));
    let operands: Vec<_> = results.chain(sources.iter().map(|&source| source.into())).collect();
    function.with_operands(instruction, &operands)
}

fn access(row: Row, offset: i32) -> Instruction {
    row.at(Width::Bits32).with_address(Memory::based(r(0), offset).address)
}

/// One instruction of each class, with results of its own for the `place` that it has in a packet.
fn samples(function: &mut Function, place: u8) -> Vec<Instruction> {
    let (result, [a, b]) = (&[r(8 + place)][..], [r(1), r(2)]);
    let rows: [(_, &[_], &[_]); 10] = [
        (Row::Add.plain(), result, &[a, b]),
        (Row::Set.numbered(1 << 20), result, &[]),
        (Row::Multiply.plain(), result, &[a, b]),
        (access(Row::Load, 4), result, &[a]),
        (access(Row::Store, 4), &[], &[a, b]),
        (access(Row::AddToMemory, 4), &[], &[a, b]),
        (Row::JumpIf.plain(), &[], &[p(3)]),
        (Row::JumpRegister.plain(), &[], &[a]),
        (Row::DeallocateReturn.plain(), &[], &[]),
        (Row::Loop0.plain(), &[], &[a]),
    ];
    rows.map(|(instruction, results, sources)| build(function, instruction, results, sources)).into()
}

fn sealed(function: &Function, instructions: &[Instruction]) -> Members {
    let mut members: Members = instructions.iter().map(|&instruction| Member::padding(instruction)).collect();
    (0..).zip(&mut members).for_each(|(origin, member)| member.origin = origin);
    hexagon().seal(function, &mut members);
    members
}

#[test]
fn every_packet_that_has_room_passes_the_check() {
    let (target, mut function) = (hexagon(), Function::default());
    let places: Vec<_> = (0..4).map(|place| samples(&mut function, place)).collect();
    let (mut pending, mut admitted) = (vec![(Vec::new(), Room::new(target.resources()))], 0);
    while let Some((packet, room)) = pending.pop() {
        for &next in places.get(packet.len()).into_iter().flatten() {
            let Some(room) = room.after(&target.demand(&function, &next).unwrap()) else { continue };
            let packet = [&packet[..], &[next]].concat();
            let rows: Vec<_> = packet.iter().map(Row::of).collect();
            assert_eq!(target.check(&function, &sealed(&function, &packet)), Ok(()), "{rows:?}");
            admitted += 1;
            pending.push((packet, room));
        }
    }
    assert!(admitted > 1000, "only {admitted} packets had room");
}

#[test]
fn packets_against_the_rules_fail_the_check() {
    let mut function = Function::default();
    let [first, second] = [0, 1].map(|place| samples(&mut function, place));
    let [add, set, multiply, load, store, update, branch, jump, leave, start] = first[..] else { unreachable!() };
    for (packet, rule) in [
        (&[add, add][..], "it writes a register twice"),
        (&[multiply, branch, jump], "its slots are not in order"),
        (&[load, store, second[3]], "its slots are not in order"),
        (&[set, second[1], store], "it has more than four words"),
        (&[store, update], "it cannot have a store in slot 1"),
        (&[branch, jump], "its jumps cannot be together"),
        (&[start, leave], "a loop cannot start in it"),
    ] {
        assert_eq!(hexagon().check(&function, &sealed(&function, packet)), Err(rule));
    }
}

/// A fault in what a target tells the scheduler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    None,
    GuardsTheWrongWay,
    TakesTheOldGuard,
    TakesTheOldValue,
    DropsTheOffset,
}

struct Faulty(Hexagon, Fault);

impl Packing for Faulty {
    fn guarded(&self, function: &mut Function, instruction: &Instruction, guard: Guard) -> Instruction {
        let guard = if self.1 == Fault::GuardsTheWrongWay { guard.opposite() } else { guard };
        self.0.guarded(function, instruction, guard)
    }

    fn with_new_guard(&self, instruction: &Instruction) -> Instruction {
        if self.1 == Fault::TakesTheOldGuard { *instruction } else { self.0.with_new_guard(instruction) }
    }

    fn with_new_value(&self, function: &Function, store: &Instruction, register: Register) -> Option<Instruction> {
        if self.1 == Fault::TakesTheOldValue { Some(*store) } else { self.0.with_new_value(function, store, register) }
    }

    fn bypassing(&self, function: &mut Function, instruction: &Instruction, sum: Sum) -> Option<Instruction> {
        let addend = if self.1 == Fault::DropsTheOffset { 0 } else { sum.addend };
        self.0.bypassing(function, instruction, Sum { addend, ..sum })
    }

    fn resources(&self) -> &'static Resources {
        self.0.resources()
    }

    fn demand(&self, function: &Function, instruction: &Instruction) -> Option<Demand> {
        self.0.demand(function, instruction)
    }

    fn fused(&self, function: &mut Function, pair: [&Instruction; 2], new: Option<Register>) -> Option<Instruction> {
        self.0.fused(function, pair, new)
    }

    fn aimed(&self, branch: &Instruction, distance: u32, is_likely: bool) -> Instruction {
        self.0.aimed(branch, distance, is_likely)
    }

    fn as_sum(&self, function: &Function, instruction: &Instruction) -> Option<Sum> {
        self.0.as_sum(function, instruction)
    }

    fn seal(&self, function: &Function, packet: &mut Members) {
        self.0.seal(function, packet);
    }

    fn check(&self, function: &Function, packet: &[Member]) -> Result<(), &'static str> {
        self.0.check(function, packet)
    }
}

/// `if (r0 != 0) r0[0] = r0[1] * r2;`, which needs each of the forms.
fn guarded_update() -> Function {
    let mut function = Function::default();
    function.reset(Default::default());
    let leave = (Row::JumpRegister.plain(), &[][..], &[LR][..]);
    let test = [(Row::EqualImmediate.with(0), &[p(0)][..], &[r(0)][..]), (Row::JumpIf.plain(), &[], &[p(0)])];
    let update = [
        (Row::AddImmediate.numbered(4), &[r(1)][..], &[r(0)][..]),
        (access(Row::Load, 0), &[r(3)], &[r(1)]),
        (Row::Multiply.plain(), &[r(4)], &[r(3), r(2)]),
        (access(Row::Store, 0), &[], &[r(4), r(0)]),
        leave,
    ];
    function.edges.extend([2, 1].map(|target| Edge::to(Block::from_raw(target), 0.5)));
    for (rows, exit) in [(&test[..], Exit::Branch), (&update, Exit::Return), (&[leave], Exit::Return)] {
        let built: Vec<_> =
            rows.iter().map(|&(row, results, sources)| build(&mut function, row, results, sources)).collect();
        let edges = if exit == Exit::Branch { Span::new(0, 2) } else { Span::EMPTY };
        let instructions = Span::append(&mut function.instructions, built);
        function.layout.push(function.blocks.push(BlockData { instructions, edges, exit, ..BlockData::default() }));
    }
    function
}

#[test]
fn packets_that_compute_something_else_fail_the_check() {
    let context = Context {
        module: &Module::default(),
        options: &Options { verify: true, ..Options::default() },
        target: &hexagon(),
        attributes: &FunctionAttributes::default(),
        level: Level::Full,
        statistics: &Default::default(),
    };
    let schedule = |fault| Scheduler::default().run(&context, &Faulty(hexagon(), fault), &mut guarded_update());
    schedule(Fault::None).unwrap();
    for (fault, rule) in [
        (Fault::GuardsTheWrongWay, "it has another guard"),
        (Fault::TakesTheOldGuard, "it has another guard"),
        (Fault::TakesTheOldValue, "it reads another value"),
        (Fault::DropsTheOffset, "it has another offset"),
    ] {
        let message = schedule(fault).unwrap_err().to_string();
        assert!(message.ends_with(rule), "{fault:?}: {message}");
    }
}
