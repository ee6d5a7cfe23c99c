//! Turns the shared opcodes and the pseudo rows into real instructions, and picks the best of equivalent ones.

use std::marker::PhantomData;

use skelp_codegen::emit::Output;
use skelp_codegen::machine::{Address, Instruction, Opcode, Register, Traits, Width};
use skelp_ir::{Error, Result};

use super::Writer;
use super::concrete::{Concrete, Place};
use crate::Features;
use crate::registers::{RAX, RDI, RSP, is_vector};
use crate::table::{Condition, Form, Properties, Reach, Row, Shape};

/// How many instructions are searched for a reader of the flags.
const FLAGS_LOOK_AHEAD: usize = 16;

const REGISTERS: Form = Form::empty();
const LOAD: Form = Form::MEMORY;
const STORE: Form = LOAD.union(Form::MEMORY_FIRST);
const IMMEDIATE: Form = Form::IMMEDIATE;
const STORE_IMMEDIATE: Form = STORE.union(IMMEDIATE);
const SYMBOL: Form = IMMEDIATE.union(Form::SYMBOL);

pub struct Expansion<'a, 'b, W> {
    output: &'a mut Output<'b>,
    features: Features,
    /// The form of the vector instructions that are made here.
    vector_form: Form,
    writer: PhantomData<W>,
}

/// Whether the flags are known to be dead before `rest`, which runs to the end of its block.
fn flags_are_dead(rest: &[Instruction]) -> bool {
    let mut traits = rest.iter().take(FLAGS_LOOK_AHEAD).map(|instruction| instruction.traits);
    match traits.find(|traits| traits.intersects(Traits::READS_FLAGS | Traits::WRITES_FLAGS)) {
        Some(traits) => !traits.contains(Traits::READS_FLAGS),
        None => rest.len() <= FLAGS_LOOK_AHEAD,
    }
}

impl<'a, 'b, W: Writer> Expansion<'a, 'b, W> {
    pub fn new(features: Features, output: &'a mut Output<'b>) -> Self {
        let vector_form = if features.contains(Features::AVX) { Form::VEX } else { Form::empty() };
        Self { output, features, vector_form, writer: PhantomData }
    }

    pub fn run(&mut self, instructions: &[Instruction], count: usize) -> Result<()> {
        for (index, instruction) in instructions[..count].iter().enumerate() {
            let rest = &instructions[index + 1..];
            // Most instructions have one of these rows and forms. Given them as constants, the compiler reads
            // the table itself, and reduces the general path to a few tests and stores.
            let is_common = W::IS_SPECIALIZED && matches!(instruction.width, Width::Bits32 | Width::Bits64);
            macro_rules! specialize {
                ($($row:ident: $($form:ident)*,)*) => {
                    match (Row::of(instruction), Form::of(instruction)) {
                        $($((Some(Row::$row), $form) if is_common => self.row(Row::$row, $form, instruction, rest),)*)*
                        (Some(row), _) => self.any_row(row, instruction, rest),
                        (None, _) => self.shared(instruction),
                    }
                };
            }
            specialize! {
                Mov: LOAD STORE IMMEDIATE STORE_IMMEDIATE,
                Movzx8: LOAD,
                Lea: LOAD,
                Add: REGISTERS IMMEDIATE,
                Sub: REGISTERS IMMEDIATE,
                And: IMMEDIATE,
                Cmp: REGISTERS IMMEDIATE STORE_IMMEDIATE,
                Test: REGISTERS,
                Call: SYMBOL,
                Push: REGISTERS,
                Pop: REGISTERS,
                Ret: REGISTERS,
            }?;
        }
        Ok(())
    }

    #[inline(never)]
    fn write(&mut self, instruction: &Concrete) -> Result<()> {
        W::instruction(self.output, instruction)
    }

    #[inline(always)]
    fn shared(&mut self, instruction: &Instruction) -> Result<()> {
        match (instruction.opcode, self.output.function.operands_of(instruction)) {
            (Opcode::NOTHING | Opcode::LIFETIME_START | Opcode::LIFETIME_END | Opcode::UNREACHABLE, _) => Ok(()),
            (Opcode::COPY, [to, from]) if to.register.0 < 32 && to.register.0 ^ from.register.0 < 16 => {
                self.copy(instruction.width, to.register, from.register)
            }
            (Opcode::SPILL, [value, ..]) if value.register.0 < 32 => self.transfer(STORE, value.register, instruction),
            (Opcode::RELOAD, [value, ..]) if value.register.0 < 32 => self.transfer(LOAD, value.register, instruction),
            (opcode, operands) => Err(Error::internal(format_args!("cannot emit {opcode:?} on {operands:?}"))),
        }
    }

    #[inline(always)]
    fn copy(&mut self, width: Width, to: Register, from: Register) -> Result<()> {
        if to == from {
            Ok(())
        } else if is_vector(to) {
            self.write(
                &Concrete::new(Row::Movaps, width.max(Width::Bits128), self.vector_form).with_registers(to, from),
            )
        } else {
            let width = if width > Width::Bits32 { Width::Bits64 } else { Width::Bits32 };
            W::instruction(self.output, &Concrete::new(Row::Mov, width, REGISTERS).with_registers(to, from))
        }
    }

    /// A spill or a reload.
    #[inline(always)]
    fn transfer(&mut self, form: Form, register: Register, instruction: &Instruction) -> Result<()> {
        let (function, width) = (self.output.function, instruction.width);
        let place = Place::resolve(function, instruction.address, function.operands_of(instruction))?;
        if !is_vector(register) {
            return W::instruction(self.output, &Concrete { register, place, ..Concrete::new(Row::Mov, width, form) });
        }
        let row = if width > Width::Bits64 { Row::Movups } else { Row::Movss.scalar(width) };
        self.write(&Concrete { register, place, ..Concrete::new(row, width, form | self.vector_form) })
    }

    #[inline(never)]
    fn any_row(&mut self, row: Row, instruction: &Instruction, rest: &[Instruction]) -> Result<()> {
        self.row(row, Form::of(instruction), instruction, rest)
    }

    #[inline(always)]
    fn row(&mut self, row: Row, form: Form, instruction: &Instruction, rest: &[Instruction]) -> Result<()> {
        let description = row.description();
        let mut concrete = Concrete::of(self.output.function, row, form, instruction)?;
        if !self.features.contains(description.features) || concrete.width > Width::Bits128 {
            self.require(row, concrete.width)?;
        }
        if description.properties.intersects(Properties::PSEUDO | Properties::ADJUSTED) {
            return self.special(concrete, instruction);
        }
        if row == Row::Mov && form - Form::WIDE == IMMEDIATE {
            if form.contains(Form::WIDE) {
                concrete.immediate = instruction.wide_immediate();
            }
            if concrete.immediate == 0 && flags_are_dead(rest) {
                return W::instruction(
                    self.output,
                    &Concrete::new(Row::Xor, Width::Bits32, REGISTERS).on(concrete.source),
                );
            }
            if concrete.width == Width::Bits64 && u32::try_from(concrete.immediate).is_ok() {
                (concrete.width, concrete.form) = (Width::Bits32, IMMEDIATE);
            }
        }
        W::instruction(self.output, &concrete)
    }

    #[cold]
    fn require(&self, row: Row, width: Width) -> Result<()> {
        let missing = row.description().features_at(width) - self.features;
        match missing.iter_names().next() {
            None => Ok(()),
            Some((name, _)) => Err(Error::unsupported(format_args!(
                "the instruction {row:?} without the feature {}",
                name.to_lowercase()
            ))),
        }
    }

    #[inline(never)]
    fn special(&mut self, mut concrete: Concrete, instruction: &Instruction) -> Result<()> {
        let Concrete { register, source, form, .. } = concrete;
        match concrete.row {
            Row::Cmov | Row::Set if concrete.condition >= Condition::EqualAndNoParity as u8 => {
                if concrete.row != Row::Cmov || concrete.condition != Condition::NotEqualOrParity as u8 {
                    return Err(concrete.fault("a condition that it cannot test"));
                }
                self.write(&Concrete { condition: Condition::NotEqual as u8, ..concrete })?;
                concrete.condition = Condition::Parity as u8;
            }
            Row::MovqToVector | Row::MovqFromVector if form.contains(Form::MEMORY) => concrete.row = Row::Movq,

            Row::TailJump if instruction.immediate != 0 => {
                let pop = Concrete::new(Row::Add, Width::Bits64, Form::IMMEDIATE);
                self.write(&Concrete { source: RSP, immediate: instruction.immediate.into(), ..pop })?;
                concrete.immediate = 0;
            }
            Row::PoppingCall => {
                self.write(&Concrete { row: Row::Call, immediate: 0, ..concrete })?;
                let push = Concrete::new(Row::Sub, Width::Bits64, Form::IMMEDIATE);
                concrete = Concrete { source: RSP, immediate: instruction.immediate.into(), ..push };
            }
            Row::CmovVector => return self.vector_select(&concrete),
            Row::GeneralDynamic | Row::LocalDynamic => return self.thread_local(&concrete),
            Row::GotAddress => {
                let table = Reach::GotStart.apply(self.output.external(GLOBAL_OFFSET_TABLE));
                concrete = load_address(source, table);
            }
            Row::FarGotAddress => return self.far_got_address(register, source),
            Row::ProbeLoop => return self.probe_loop(source, concrete.immediate),
            Row::Ud1 => {
                const ADDRESS_SIZE: u8 = 0x67;
                W::prefixes(self.output, &[ADDRESS_SIZE]);
                let address =
                    Address { displacement: instruction.address.displacement, has_base: true, ..Address::default() };
                concrete = Concrete { place: Place::at(address), ..Concrete::new(Row::Ud1Load, Width::Bits32, LOAD) };
            }
            Row::InlineAssembly => return W::template(self.output, instruction),
            row => match row.description().shape {
                Shape::Idiom => concrete = concrete.on(register),
                Shape::Convert => concrete.vex = self.merged_register(&concrete)?,
                _ if row.description().properties.contains(Properties::PSEUDO) => {
                    return Err(concrete.fault("no encoding of its own"));
                }
                _ => {}
            },
        }
        self.write(&concrete)
    }

    /// Chooses the register that supplies the other lanes of a conversion's result, and sees that the conversion need
    /// not wait for whatever last wrote it.
    fn merged_register(&mut self, conversion: &Concrete) -> Result<Register> {
        let &Concrete { register, source, .. } = conversion;
        if register == source || is_vector(source) && conversion.has(Form::VEX) {
            return Ok(source);
        }
        if !self.output.context.favors_size() {
            self.write(&Concrete::new(Row::Xorps, Width::Bits128, self.vector_form).on(register))?;
        }
        Ok(register)
    }

    fn vector_select(&mut self, select: &Concrete) -> Result<()> {
        let output = &mut *self.output;
        let skips = match Condition::from_number(select.condition) {
            Condition::EqualAndNoParity => {
                [Some(W::begin_skip(output, Condition::NotEqual)), Some(W::begin_skip(output, Condition::Parity))]
            }
            Condition::NotEqualOrParity => {
                let to_move = W::begin_skip(output, Condition::NotEqual);
                let past = W::begin_skip(output, Condition::NoParity);
                W::end_skip(output, to_move);
                [Some(past), None]
            }
            condition => [Some(W::begin_skip(output, condition.inverted())), None],
        };
        self.copy(select.width, select.register, select.source)?;
        skips.into_iter().flatten().for_each(|skip| W::end_skip(self.output, skip));
        Ok(())
    }

    /// The linker rewrites these sequences in place, so their bytes are laid down by the ABI.
    fn thread_local(&mut self, access: &Concrete) -> Result<()> {
        let (reach, before, between): (_, &[u8], &[u8]) = match access.row {
            Row::GeneralDynamic => (Reach::GeneralDynamic, &[0x66], &[0x66, 0x66, 0x48]),
            _ => (Reach::LocalDynamic, &[], &[]),
        };
        W::prefixes(self.output, before);
        self.write(&load_address(RDI, reach.apply(access.place.address)))?;
        W::prefixes(self.output, between);
        let place = Place::at(Reach::Plt.apply(self.output.external("__tls_get_addr")));
        self.write(&Concrete { place, ..Concrete::new(Row::Call, Width::Bits64, SYMBOL) })
    }

    fn probe_loop(&mut self, limit: Register, interval: i64) -> Result<()> {
        let top = Place { base: RSP, ..Place::at(Address { has_base: true, ..Address::default() }) };
        let touch = Concrete::new(Row::Or, Width::Bits64, STORE_IMMEDIATE);
        let again = self.output.here();
        self.write(&Concrete {
            source: RSP,
            immediate: interval,
            ..Concrete::new(Row::Sub, Width::Bits64, IMMEDIATE)
        })?;
        self.write(&Concrete { place: top, ..touch })?;
        self.write(&Concrete::new(Row::Cmp, Width::Bits64, REGISTERS).with_registers(RSP, limit))?;
        W::branch_back(self.output, Condition::Above, again);
        Ok(())
    }

    fn far_got_address(&mut self, result: Register, scratch: Register) -> Result<()> {
        self.write(&load_address(result, Reach::NextInstruction.apply(Address::default())))?;
        let place = Place::at(Reach::GotStart64.apply(self.output.external(GLOBAL_OFFSET_TABLE)));
        let distance = Concrete::new(Row::Mov, Width::Bits64, SYMBOL);
        self.write(&Concrete { place, ..distance.with_registers(RAX, scratch) })?;
        self.write(&Concrete::new(Row::Add, Width::Bits64, REGISTERS).with_registers(result, scratch))
    }
}

const GLOBAL_OFFSET_TABLE: &str = "_GLOBAL_OFFSET_TABLE_";

fn load_address(register: Register, address: Address) -> Concrete {
    Concrete { register, place: Place::at(address), ..Concrete::new(Row::Lea, Width::Bits64, LOAD) }
}
