//! The walk over a block that has been scheduled. Its packets already hold the prologue, the epilogue and every jump.

use skelp_ir::Result;

use super::Walk;
use crate::machine::{Block, Exit};
use crate::schedule::Member;

impl Walk<'_> {
    pub(super) fn packets(&mut self, position: usize) -> Result<()> {
        let function = self.output.function;
        let schedule = &function.schedule;
        for packet in schedule.blocks[position].of(&schedule.packets) {
            if packet.has_epilogue && !std::mem::replace(&mut self.trace.is_in_epilogue, true) {
                self.unwinding.begin_epilogue(&mut self.output, position);
            }
            self.packet(packet.members.of(&schedule.members))?;
            for step in packet.steps.of(&schedule.steps) {
                self.output.unwind(function.frame.unwind[step.immediate as usize]);
            }
        }
        let block = function.layout[position];
        if function.blocks[block].exit == Exit::Unreachable {
            return self.close(position, &function.instructions[function.blocks[block].instructions.end as usize - 1]);
        }
        Ok(())
    }

    fn packet(&mut self, members: &[Member]) -> Result<()> {
        let start = self.output.fragment.code.len();
        let is_traced = std::mem::take(&mut self.trace.is_on);
        for member in members {
            if member.target == Block::NONE {
                self.write_one(&member.instruction)?;
            } else {
                self.branch(&member.instruction, member.target)?;
            }
        }
        self.trace.is_on = is_traced;
        if is_traced {
            let mut members: smallvec::SmallVec<[_; 8]> = members.iter().collect();
            members.sort_by_key(|member| member.origin);
            let instructions = members.iter().map(|member| &member.instruction);
            self.trace.note_packet(start..self.output.fragment.code.len(), instructions);
        }
        Ok(())
    }
}
