//! The metadata on instructions that optimisation uses: branch weights and `!unpredictable`.
//!
//! A body lists its attachments after its instructions, each under the position of its instruction. Nearly all of them
//! are about aliasing, and are passed over.

use skelp_ir::{Block, Result, Value};

use super::codes::attachment;
use super::metadata::{BodyMetadata, Item};
use super::record::{CommonRecord, Record};
use super::stream::Cursor;
use crate::lower::Builder;

/// An instruction that metadata may say something useful about.
#[derive(Clone, Copy)]
pub struct Mark {
    /// Counting all the body's instructions.
    pub position: u32,
    pub instruction: Value,
    /// The block that it ends, or `NONE`.
    pub ended: Block,
}

#[derive(Default)]
pub struct Attachments {
    marks: Vec<Mark>,
    /// The few nodes decoded last, since one set of weights often serves many branches.
    weights: [(Option<u64>, Vec<u64>); 4],
    node: Record,
}

impl Attachments {
    pub fn clear(&mut self) {
        self.marks.clear();
        self.weights.iter_mut().for_each(|(node, _)| *node = None);
    }

    pub fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    #[inline(always)]
    pub fn mark(&mut self, mark: Mark) {
        self.marks.push(mark);
    }

    pub fn read(
        &mut self,
        mut cursor: Cursor<'_, '_>,
        record: &mut Record,
        metadata: &mut BodyMetadata<'_, '_>,
        builder: &mut Builder<'_>,
    ) -> Result<()> {
        let mut common = CommonRecord::new();
        loop {
            let fields = match cursor.next_common(&mut common) {
                Some((_, fields)) => fields,
                None if cursor.next_record(record)?.is_some() => record,
                None => return Ok(()),
            };
            // Those of the function itself have no position, and so an even length.
            let Some((&position, pairs)) = fields.split_first() else { continue };
            let (pairs, []) = pairs.as_chunks() else { continue };
            for &[kind, node] in pairs {
                if let attachment::PROFILE | attachment::UNPREDICTABLE = kind {
                    self.apply([position, kind, node], metadata, builder)?;
                }
            }
        }
    }

    #[inline(never)]
    fn apply(
        &mut self,
        [position, kind, node]: [u64; 3],
        metadata: &mut BodyMetadata<'_, '_>,
        builder: &mut Builder<'_>,
    ) -> Result<()> {
        let Ok(found) = self.marks.binary_search_by_key(&position, |mark| mark.position.into()) else { return Ok(()) };
        let Mark { instruction, ended, .. } = self.marks[found];
        if kind == attachment::UNPREDICTABLE {
            builder.set_unpredictable(instruction);
        } else if ended != Block::NONE {
            let (cached, weights) = &mut self.weights[node as usize % 4];
            if cached.replace(node) != Some(node) {
                weights.clear();
                let items = metadata.visible(node)?.tuple(node, &mut self.node)?;
                if let [Item::Text(b"branch_weights"), items @ ..] = &items[..] {
                    weights.extend(items.iter().filter_map(|item| match *item {
                        Item::Constant(id) => builder.scope.integer(builder.scope.constant(id).ok()?),
                        _ => None,
                    }));
                }
            }
            builder.set_weights(ended, weights);
        }
        Ok(())
    }
}
