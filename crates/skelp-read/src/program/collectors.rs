//! The strategies that functions name with `gc`, and the globals that the shadow stack adds to a module.

use skelp_ir::{Alignment, Error, FunctionFlags, Global, GlobalFlags, GlobalId, GlobalKind, Linkage, Result};

use super::attributes::text;
use super::{Program, Symbol};

const CHAIN: &[u8] = b"llvm_gc_root_chain";

/// It runs cleanups for an exception of any language.
const PERSONALITY: &[u8] = b"__gcc_personality_v0";

/// The two counts that a frame's map starts with.
const MAP_HEADER_BYTES: u64 = 8;

#[derive(Default)]
pub struct Collectors {
    /// The functions that keep a shadow stack, in order. Their maps are the globals from `first_map` on.
    functions: Vec<GlobalId>,
    first_map: GlobalId,
    pub chain: GlobalId,
    /// Whether the input left the chain for skelp to define.
    defines_chain: bool,
}

/// A variable that is not in the input.
pub enum Added {
    Chain,
    MapOf(GlobalId),
}

impl Collectors {
    /// Notes the `strategy` of a function that is defined.
    pub(super) fn add(&mut self, function: GlobalId, strategy: &[u8]) -> Result<()> {
        match strategy {
            b"statepoint-example" | b"coreclr" => {}
            b"shadow-stack" => self.functions.push(function),
            _ => return Err(Error::unsupported(format_args!("the collector strategy \"{}\"", text(strategy)))),
        }
        Ok(())
    }

    pub fn map_of(&self, function: GlobalId) -> Option<GlobalId> {
        self.functions.binary_search(&function).ok().map(|position| self.first_map + position)
    }

    #[inline]
    pub fn added(&self, global: GlobalId) -> Option<Added> {
        if self.defines_chain && global == self.chain {
            return Some(Added::Chain);
        }
        self.functions.get(global.index().checked_sub(self.first_map.index())?).map(|&function| Added::MapOf(function))
    }
}

impl Program {
    /// Comes after all of the input's own globals and constants have their numbers.
    pub fn add_shadow_stack(&mut self) -> Result<()> {
        if self.collectors.functions.is_empty() {
            return Ok(());
        }
        let size = u64::from(self.layout.pointer.bytes());
        let (variable, alignment) = (GlobalKind::Variable { size }, Alignment::at_least(size));
        self.collectors.chain = self.find_or_declare(CHAIN, variable.clone());
        let chain = &mut self.module.globals[self.collectors.chain];
        require!(matches!(chain.kind, GlobalKind::Variable { .. }), "@llvm_gc_root_chain must be a variable");
        if !chain.is_defined() {
            (chain.kind, chain.linkage, chain.alignment) = (variable, Linkage::Weak, alignment);
            chain.flags = chain.flags & GlobalFlags::DSO_LOCAL | GlobalFlags::DEFINED;
            self.collectors.defines_chain = true;
        }

        // An exception that passes through a frame must unlink it.
        let personality = self.find_or_declare(PERSONALITY, GlobalKind::Function(Default::default()));
        self.collectors.first_map = self.module.globals.next_idx();
        for position in 0..self.collectors.functions.len() {
            if let GlobalKind::Function(attributes) = &mut self.module.globals[self.collectors.functions[position]].kind
                && !attributes.flags.contains(FunctionFlags::NO_UNWIND)
            {
                attributes.personality.get_or_insert(personality);
            }
            let flags = GlobalFlags::DEFINED | GlobalFlags::CONSTANT | GlobalFlags::DSO_LOCAL | GlobalFlags::SMALL;
            let kind = GlobalKind::Variable { size: MAP_HEADER_BYTES };
            self.add(Global { kind, linkage: Linkage::Private, flags, alignment, ..Global::default() });
        }
        Ok(())
    }

    fn find_or_declare(&mut self, name: &[u8], kind: GlobalKind) -> GlobalId {
        self.module.globals.indices().find(|&global| self.module.name_of(global) == name).unwrap_or_else(|| {
            let name = self.module.intern(name);
            self.add(Global { name, kind, ..Global::default() })
        })
    }

    fn add(&mut self, global: Global) -> GlobalId {
        self.symbols.push(Symbol::default());
        self.module.globals.push(global)
    }
}
