//! The names of a body's values and blocks, as `llvm-dis` would print them. Only messages need them.

use rustc_hash::FxHashMap;
use skelp_ir::Error;

use super::Index;
use super::record::{Record, bytes_of};
use super::stream::Block;
use crate::lower::{Builder, Use};
use crate::program::attributes::text;

/// The codes of a symbol table's records.
const VALUE: u64 = 1;
const BLOCK: u64 = 2;

impl Index<'_> {
    /// `table` is the body's symbol table, and `parameters` the number of the function's.
    #[cold]
    pub(super) fn undominated(
        &self,
        builder: &Builder<'_>,
        table: Option<Block<'_>>,
        parameters: u32,
        used: Use,
    ) -> Error {
        let (mut names, mut record) = (FxHashMap::default(), Record::new());
        if let Some(mut cursor) = table.map(|table| self.block_info.enter(table)) {
            while let Ok(Some(code)) = cursor.next_record(&mut record)
                && let [number, name @ ..] = &record[..]
            {
                names.insert((code, *number as u32), text(&bytes_of(name)).escape_debug().to_string());
            }
        }

        // What has no name is numbered in order: the parameters, and then each block and its results.
        let first = builder.program.first_slot;
        let results = builder.value_slots().filter(|&slot| slot >= first + parameters);
        let results = results.map(|slot| (builder.block_of_slot(slot).raw(), (VALUE, slot)));
        let mut items: Vec<_> =
            (0..builder.block().raw()).map(|block| (block, (BLOCK, block))).chain(results).collect();
        items.sort_by_key(|&(block, _)| block);
        let items = (first..first + parameters).map(|slot| (VALUE, slot)).chain(items.iter().map(|item| item.1));
        let unnamed = items.filter(|item| !names.contains_key(item));
        let [value, block] = [(VALUE, used.slot), (BLOCK, used.block.raw())].map(|wanted| {
            let number = || unnamed.clone().take_while(|&item| item != wanted).count().to_string();
            names.get(&wanted).cloned().unwrap_or_else(number)
        });
        Use::error(value, block)
    }
}
