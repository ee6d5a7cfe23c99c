//! Gives each instruction a point of the input, a scope and a line.
//!
//! Code that has no source position, such as a reload, counts with the code before it, or at the start of a block with
//! the code after it. Until the first instruction that has a position, it is the function's opening.

use skelp_ir::Location;
use skelp_ir::debug::{Body, Point, ScopeId, Source};
use skelp_object::dwarf::Row;

use super::extents::Extents;
use crate::emit::Trace;
use crate::machine::Opcode;

/// Makes the rows of the line table, and tells `extents` of each stretch of code.
pub fn find_rows(body: &Body, trace: &Trace, extents: &mut Extents, rows: &mut Vec<Row>) {
    let point_at = |location: Location| &body.points[location.0 as usize];
    let opening = Point { scope: ScopeId::FUNCTION, source: body.start, ..Point::default() };
    rows.push(Row { offset: 0, source: body.start, is_statement: true, ends_prologue: false, begins_epilogue: false });
    let (mut shown, mut last_line, mut is_opening) = (opening, (body.start.file, body.start.line), true);
    for position in 0..trace.blocks.len() {
        let has_code = |opcode| !matches!(opcode, Opcode::NOTHING | Opcode::UNREACHABLE);
        let steps =
            trace.steps_of(position).filter(|&(step, end)| step.offset < end && has_code(step.instruction.opcode));
        let mut locations = trace.steps_of(position).map(|(step, _)| step.instruction.location);
        let mut location = locations.clone().find(|&location| location != Location::default()).unwrap_or_default();
        let mut point = match locations.find(|&location| point_at(location).scope != ScopeId::NONE) {
            _ if is_opening => opening,
            Some(first) => *point_at(first),
            None => Point { source: Source { file: shown.source.file, ..Source::default() }, ..opening },
        };
        let (mut is_first, mut is_leaving) = (true, false);
        for (step, _) in steps.filter(|(step, _)| !step.joins_packet) {
            if step.instruction.location != Location::default() {
                location = step.instruction.location;
                let own = point_at(location);
                if own.scope != ScopeId::NONE && !(is_opening && own.source.line == 0) {
                    point = *own;
                }
            }
            extents.extend(step.offset, location, point.scope);

            let (source, ends_prologue) = (point.source, is_opening && point.block != opening.block);
            let begins_epilogue = step.is_in_epilogue && !std::mem::replace(&mut is_leaving, true);
            if source != shown.source || point.scope != shown.scope && is_first || ends_prologue || begins_epilogue {
                let is_new_line = source.line != 0
                    && (std::mem::replace(&mut last_line, (source.file, source.line)) != last_line || is_first);
                let is_statement = is_new_line || ends_prologue;
                rows.push(Row { offset: step.offset, source, is_statement, ends_prologue, begins_epilogue });
            }
            (shown, is_first) = (point, false);
            is_opening &= !ends_prologue;
        }
    }
}
