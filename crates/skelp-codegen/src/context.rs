//! What every pass may read while it works on one function.

use skelp_ir::{
    FunctionAttributes, FunctionFlags, GlobalFlags, GlobalId, GlobalKind, Linkage, Module, ThreadLocalModel,
};

use crate::statistics::Statistics;
use crate::{Counter, Level, Mechanism, Options, Target};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Module,
    pub options: &'a Options,
    /// The target with this function's features.
    pub target: &'a dyn Target,
    pub attributes: &'a FunctionAttributes,
    /// The level of the options, or `None` if the function is `optnone`.
    pub level: Level,
    pub statistics: &'a Statistics,
}

impl Context<'_> {
    #[inline]
    pub fn optimizes(&self) -> bool {
        self.level != Level::None
    }

    /// Whether the function is `optsize` or `minsize`.
    #[inline]
    pub fn favors_size(&self) -> bool {
        self.attributes.flags.intersects(FunctionFlags::OPTIMIZE_SIZE | FunctionFlags::MINIMIZE_SIZE)
    }

    /// Whether the user has left `mechanism` on. The pass decides at which levels it applies.
    #[inline]
    pub fn allows(&self, mechanism: Mechanism) -> bool {
        !self.options.disabled.contains(mechanism)
    }

    #[inline]
    pub fn applied(&self, mechanism: Mechanism) {
        self.statistics.mechanisms[mechanism as usize].update(|count| count + 1);
    }

    /// Counts `mechanism` and returns true, unless it is switched off: the last test before applying it.
    #[inline]
    pub fn apply(&self, mechanism: Mechanism) -> bool {
        let allowed = self.allows(mechanism);
        if allowed {
            self.applied(mechanism);
        }
        allowed
    }

    #[inline]
    pub fn count(&self, counter: Counter, amount: usize) {
        self.statistics.counters[counter as usize].update(|count| count + amount as u64);
    }

    /// The fastest way to reach the thread-local `global` that the module or the kind of output allows.
    pub fn thread_local_model(&self, global: GlobalId) -> ThreadLocalModel {
        let in_library = self.options.position_independent && !self.module.flags.executable;
        let global = &self.module.globals[global];
        let inferred = match (in_library, global.flags.contains(GlobalFlags::DSO_LOCAL)) {
            (true, false) => ThreadLocalModel::GeneralDynamic,
            (true, true) => ThreadLocalModel::LocalDynamic,
            (false, false) => ThreadLocalModel::InitialExec,
            (false, true) => ThreadLocalModel::LocalExec,
        };
        global.thread_local.map_or(inferred, |stated| stated.max(inferred))
    }

    /// Whether `global` is sure to be in the same executable or shared library as this code, at a real address.
    #[inline]
    pub fn is_near(&self, global: GlobalId) -> bool {
        let global = &self.module.globals[global];
        let may_be_null = !global.is_defined() && global.linkage == Linkage::Weak;
        global.flags.contains(GlobalFlags::DSO_LOCAL)
            && !(may_be_null && self.options.position_independent)
            && !matches!(global.kind, GlobalKind::IndirectFunction { .. })
    }
}
