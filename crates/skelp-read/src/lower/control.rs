//! Terminators and landing pads. Until the body is finished, the target of an edge is a label.

use skelp_ir::{
    Block, BlockData, Build, Case, Clause, Condition, Edge, Flags, GlobalId, Instruction, LandingPad, Op, PadId,
    Result, Sign, Span, Type, Value,
};

use super::safepoint::Token;
use super::{Builder, Home, Label, Operand, Reference, expect, expect_pointer, expect_that};
use crate::program::{Constant, ConstantId, SourceType};

impl Builder<'_> {
    #[inline(always)]
    pub(super) fn add_edge(&mut self, label: Label) {
        self.out.edges.push(Edge::to(Block::from_raw(label)));
    }

    /// Ends the block with the edges added since the last one ended.
    #[inline(always)]
    pub(super) fn terminate(&mut self, terminator: Instruction) -> Result<Operand> {
        self.out.append(terminator);
        self.end_block();
        Ok(Operand::VOID)
    }

    #[inline(always)]
    fn end_block(&mut self) {
        let parameters = if self.state.parameters.is_empty() { Span::EMPTY } else { self.list_parameters() };
        let out = &mut *self.out;
        let instructions = Span::new(std::mem::replace(&mut self.block_start, out.order.len()), out.order.len());
        let edges = Span::new(std::mem::replace(&mut self.first_edge, out.edges.len()), out.edges.len());
        out.blocks.push(BlockData { parameters, instructions, edges, pad: std::mem::take(&mut self.pad) });
        self.home = Home::within(out.blocks.next_idx());
    }

    #[inline(never)]
    fn list_parameters(&mut self) -> Span {
        let parameters = self.out.list(&self.state.parameters);
        self.state.parameters.clear();
        parameters
    }

    #[inline(always)]
    pub fn jump(&mut self, label: Label) -> Result<Operand> {
        self.add_edge(label);
        self.terminate(Instruction::new(Op::Jump, Type::VOID, []))
    }

    #[inline(always)]
    pub fn branch(&mut self, condition: Operand, if_true: Label, if_false: Label) -> Result<Operand> {
        let condition = expect(condition, SourceType::I1)?;
        if if_true == if_false {
            std::hint::cold_path();
            return self.jump(if_true);
        }
        self.out.edges.extend_from_slice(&[if_true, if_false].map(|label| Edge::to(Block::from_raw(label))));
        self.terminate(Instruction::new(Op::Branch, Type::VOID, [condition]))
    }

    pub fn unreachable(&mut self) -> Result<Operand> {
        self.terminate(Instruction::new(Op::Unreachable, Type::VOID, []))
    }

    pub fn leave(&mut self, result: Operand) -> Result<Operand> {
        expect(result, self.result)?;
        let first = self.out.lists.len();
        if result.ty != SourceType::VOID {
            self.list_leaves(result)?;
        }
        let results = Span::new(first, self.out.lists.len());
        self.terminate(Instruction::listed(Op::Return, Type::VOID, results))
    }

    /// Adds one edge for each distinct label, the default's first, and a case for each of `cases`.
    fn add_cases(&mut self, default: Option<Label>, cases: impl Iterator<Item = (u64, Label)>) -> Span {
        self.state.stamp += 1;
        let (first_case, first_edge) = (self.out.cases.len(), self.out.edges.len());
        let edge_to = |this: &mut Self, label: Label| {
            let edges = &mut this.state.label_edges;
            if edges.len() <= label as usize {
                edges.resize(label as usize + 1, (0, 0));
            }
            if edges[label as usize].0 != this.state.stamp {
                edges[label as usize] = (this.state.stamp, (this.out.edges.len() - first_edge) as u32);
                this.add_edge(label);
            }
            this.state.label_edges[label as usize].1
        };
        if let Some(default) = default {
            edge_to(self, default);
        }
        for (value, label) in cases {
            let edge = edge_to(self, label);
            self.out.cases.push(Case { value, edge, weight: 0 });
        }
        Span::new(first_case, self.out.cases.len())
    }

    /// Switches to the `n`th of `labels`, counting from 1.
    pub(super) fn switch_on_position(
        &mut self,
        position: Value,
        default: Label,
        labels: impl Iterator<Item = Label>,
    ) -> Result<Operand> {
        let cases = self.add_cases(Some(default), (1..).zip(labels));
        self.terminate(Instruction::new(Op::Switch, Type::VOID, [position]).with_span(cases))
    }

    pub fn switch(&mut self, operand: Operand, default: Label, cases: &[(ConstantId, Label)]) -> Result<Operand> {
        let value = expect_that(operand, SourceType::is_integer, "an integer")?;
        if operand.ty.ir.bits() > 64 {
            let mut position = self.out.constant(Type::I32, 0);
            for (number, &(case, _)) in (1..).zip(cases) {
                let case = self.resolve(Reference::Constant(case), operand.ty)?.value;
                let is_equal = self.out.compare(Condition::Equal, value, case);
                let number = self.out.constant(Type::I32, number);
                position = self.out.select(is_equal, number, position);
            }
            return self.switch_on_position(position, default, cases.iter().map(|case| case.1));
        }
        let mut numbers = std::mem::take(&mut self.state.numbers);
        numbers.clear();
        for &(case, _) in cases {
            let case = self.scope.constant(case)?;
            let number = self.scope.integer(case).filter(|_| case.0 == operand.ty);
            numbers.push(number.ok_or_else(|| case.0.unexpected(format_args!("a number of {}", operand.ty)))?);
        }
        let cases = self.add_cases(Some(default), numbers.iter().zip(cases).map(|(&number, case)| (number, case.1)));
        numbers.sort_unstable();
        require!(numbers.windows(2).all(|pair| pair[0] != pair[1]), "a switch has two cases for one value");
        self.state.numbers = numbers;
        self.terminate(Instruction::new(Op::Switch, Type::VOID, [value]).with_span(cases))
    }

    /// The values of the cases are set once the labels' blocks are known.
    pub fn indirect_jump(&mut self, address: Operand, labels: &[Label]) -> Result<Operand> {
        let address = expect_pointer(address)?;
        if labels.is_empty() {
            return self.unreachable();
        }
        let first_edge = self.out.edges.len();
        let repeated = self.add_cases(None, labels.iter().map(|&label| (0, label)));
        self.out.cases.truncate(repeated.start as usize);
        let edges = 0..(self.out.edges.len() - first_edge) as u32;
        let cases = Span::append(&mut self.out.cases, edges.map(|edge| Case { value: 0, edge, weight: 0 }));
        self.state.edges.indirect_jumps.push(self.block());
        self.terminate(Instruction::new(Op::IndirectJump, Type::VOID, [address]).with_span(cases))
    }

    /// The exception pointer and the selector become the block's last two parameters.
    pub fn landing_pad(&mut self, ty: SourceType, cleanup: bool, clauses: &[ConstantId]) -> Result<Operand> {
        let is_first = self.block() != Block::ENTRY && self.out.order.len() == self.block_start;
        require!(is_first && self.pad == PadId::NONE, "a landingpad must be first in a block, after any phis");
        let has_personality = self.program.symbols[self.out.global].personality.is_some();
        require!(has_personality, "a function with a landingpad needs a personality");
        let clauses = clauses.iter().map(|&clause| self.clause(clause)).collect::<Result<_>>()?;
        self.pad = self.out.pads.push(LandingPad { cleanup, clauses });
        let parameters = [self.out.pointer, Type::I32].map(|ty| self.out.add(Instruction::new(Op::Parameter, ty, [])));
        self.state.parameters.extend(parameters);
        if ty == SourceType::TOKEN {
            let pad = Token::Pad(self.block());
            return Ok(self.state.safepoints.token(pad));
        }
        self.flatten(ty)?;
        let is_pair =
            matches!(self.state.flattened[..], [(first, _), (second, _)] if first.is_integer() && second.is_integer());
        refuse!(!is_pair, "a landingpad whose type is not a pointer and an integer");
        self.build(ty, |this, index, ty, _| this.out.resize(parameters[index], Sign::Unsigned, ty))
    }

    fn clause(&mut self, clause: ConstantId) -> Result<Clause> {
        let (ty, constant) = self.scope.constant(clause)?;
        if ty.is_leaf() {
            return Ok(Clause::Catch(self.exception_type((ty, constant))?));
        }
        self.charge(ty)?;
        let types = 0..self.scope.aggregate(ty)?.length();
        let types = types.map(|index| self.exception_type(self.scope.element(ty, constant, index)?));
        Ok(Clause::Filter(types.collect::<Result<_>>()?))
    }

    fn exception_type(&self, constant: (SourceType, Constant)) -> Result<Option<GlobalId>> {
        self.program.checked(self.scope.global_or_null(constant)?)
    }

    pub fn resume(&mut self, exception: Operand) -> Result<Operand> {
        let pointer = (self.leaf_count(exception.ty) > 0).then(|| self.leaf(exception, 0));
        let Some(pointer) = pointer.filter(|&pointer| self.out.type_of(pointer) == self.out.pointer) else {
            return Err(exception.ty.unexpected("the value of a landingpad"));
        };
        self.out.resume(pointer);
        self.unreachable()
    }

    /// Applies `!prof` weights, one per successor as the input lists them, to a block that has ended.
    pub fn set_weights(&mut self, block: Block, weights: &[u64]) {
        let terminator = self.out[self.out.terminator(block)];
        let edges = self.out.blocks[block].edges.of_mut(&mut self.out.edges);
        let total = weights.iter().fold(0u64, |total, &weight| total.saturating_add(weight));
        let scaled = |weight: u64| (weight / (total / u64::from(u32::MAX / 2) + 1)) as u32;
        match (terminator.op, weights) {
            (Op::Branch | Op::Invoke, &[first, second]) => {
                (edges[0].weight, edges[1].weight) = (scaled(first), scaled(second))
            }
            (Op::Switch, [default, weights @ ..]) if weights.len() == terminator.span().len() => {
                edges[0].weight = scaled(*default);
                for (case, &weight) in terminator.span().of_mut(&mut self.out.cases).iter_mut().zip(weights) {
                    case.weight = scaled(weight);
                    let edge = &mut edges[case.edge as usize];
                    edge.weight = edge.weight.saturating_add(case.weight);
                }
            }
            _ => {}
        }
    }

    pub fn set_unpredictable(&mut self, instruction: Value) {
        if matches!(self.out[instruction].op, Op::Select | Op::Branch) {
            self.out[instruction].flags |= Flags::UNPREDICTABLE;
        }
    }
}
