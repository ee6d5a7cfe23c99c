//! The optimisations that can be switched off, and the counters that show them at work.

use std::cell::Cell;

/// Defines an enumeration whose variants have a name for the command line and a description.
macro_rules! catalogue {
    ($(#[$attribute:meta])* $catalogue:ident { $($variant:ident $name:literal $description:literal,)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $catalogue { $(#[doc = $description] $variant,)* }

        impl $catalogue {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            pub fn description(self) -> &'static str {
                [$($description,)*][self as usize]
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|entry| entry.name() == name)
            }
        }
    };
}
pub(crate) use catalogue;

catalogue! {
    /// An optimisation. Each has a switch, and counts the times that it applied.
    Mechanism {
        // Preparation.
        Promotion "promotion" "locals promoted to values",
        Folding "folding" "instructions folded away after promotion",
        Reuse "reuse" "repeated computations and loads removed after promotion",
        LoadMerging "load-merging" "numbers loaded at once rather than byte by byte",
        StoreMerging "store-merging" "groups of neighbouring stores done as one",
        EdgeForwarding "edge-forwarding" "edges led past a block that only jumps",
        JumpThreading "jump-threading" "branches decided or repeated in a predecessor",
        ReturnDuplication "return-duplication" "returns repeated after a tail call",
        BlockMerging "block-merging" "blocks joined to their only predecessor",
        ShortCircuits "short-circuits" "branches on an `and` or `or` split in two",
        KnownArguments "known-arguments" "constants on an edge replaced by the value just found equal to them",
        BranchToSelect "branch-to-select" "branches that only chose a value turned into selects",
        SelectToBranch "select-to-branch" "selects with a costly arm turned into branches",
        JumpTables "jump-tables" "groups of switch cases reached through a table",
        BitTests "bit-tests" "groups of switch cases told apart by testing a bit",
        CasePeeling "case-peeling" "hot switch cases tested before the rest",
        BranchHints "branch-hints" "branches whose odds were guessed from their test and their arms",
        Sinking "sinking" "instructions moved to a colder block",
        StrengthReduction "strength-reduction" "loops whose addresses were given counters or bases of their own",
        LoopTests "loop-tests" "tests that end a loop changed to use the new value, or zero",
        CounterSharing "counter-sharing" "pointers in a loop replaced by an index that keeps pace with them",
        CounterSteps "counter-steps" "loop counters whose old value was kept from outliving their step",

        // Legalisation.
        InlineMemory "inline-memory" "memory copies, fills and comparisons done in line",
        ConstantDivision "constant-division" "divisions by a constant done by multiplying or shifting",

        // Selection.
        AddressFolding "address-folding" "address computations folded into accesses",
        LoadFolding "load-folding" "loads folded into their only user",
        ReadModifyWrite "read-modify-write" "loads, operations and stores done as one instruction",
        BitWidths "bit-widths" "extensions and masks left out, and narrower operations used",
        FlagReuse "flag-reuse" "comparisons left out because the flags hold their answer",
        ConstantHoisting "constant-hoisting" "constants and addresses made before their loop",
        VectorIdioms "vector-idioms" "runs of vector operations done by one special instruction",
        InterleavedAccesses "interleaved-accesses" "loads and stores that also sort structures by field",
        FrameBases "frame-bases" "accesses to far locals made through a base register",
        OperandFolding "operand-folding" "shifts and extensions done by the instruction that uses them",
        MultiplyAdd "multiply-add" "products done by the addition that uses them",
        BitFields "bit-fields" "masks and shifts joined in one bit-field instruction",
        FusedBranches "fused-branches" "branches that test a register or a bit themselves",
        ComparisonChains "comparison-chains" "comparisons made conditional on the one before",
        Guards "guards" "instructions done under a predicate, in place of a choice or a branch",
        AccessPairs "access-pairs" "neighbouring loads or stores made one instruction",
        IndexedAccesses "indexed-accesses" "additions done by the load or store that uses their address",
        Sharing "sharing" "constants, extensions and scaled indices made once for several uses",
        RootKeeping "root-keeping" "values of a stack map left in the slot that the safepoint before gave them",
        SiblingCalls "sibling-calls" "calls before a return made jumps",

        // Register allocation.
        ExactLiveness "exact-liveness" "functions whose values are live only in the blocks that need them",
        Coalescing "coalescing" "values merged to share a location",
        Commuting "commuting" "operands exchanged so that the one overwritten needs no copy",
        Eviction "eviction" "live ranges that took the register of less busy ones",
        RegionSplitting "region-splitting" "live ranges split round loops, calls and regions",
        LocalSplitting "local-splitting" "live ranges split into runs of uses within blocks",
        Recoloring "recoloring" "live ranges moved to the register that they are copied to or from",
        ColdCalls "cold-calls" "live ranges split round rare calls rather than given a callee-saved register",
        SlotPromotion "slot-promotion" "spilled live ranges moved to a register that stayed free",
        EdgeHoisting "edge-hoisting" "copies for an edge made before the branch, so that it needs no block",
        Rematerialization "rematerialization" "constants, addresses and stack arguments made again rather than kept",
        SpillFolding "spill-folding" "spills and reloads done by the instruction that needs them",
        StorePlacement "store-placement" "spills moved to where they run least",
        SpillSlotSharing "spill-slot-sharing" "spilled values that reuse another's slot",
        Untying "untying" "copies absorbed by a three-operand form of an instruction",

        // The frame.
        SlotColoring "slot-coloring" "stack slots that share another's space",
        SlotOrder "slot-order" "frames whose busiest slots were given the shortest offsets",
        OffsetReuse "offset-reuse" "far accesses that found their base still in a scratch register",
        CopyPropagation "copy-propagation" "reads of a copy turned into reads of its original",
        UpperHalves "upper-halves" "clearings of the upper halves of vector registers",

        // Layout.
        Forwarding "forwarding" "empty blocks bypassed",
        ShrinkWrapping "shrink-wrapping" "prologues moved off a path that needs no frame",
        TailMerging "tail-merging" "blocks whose last instructions are shared with another's",
        Placement "placement" "functions whose blocks were placed by frequency",
        LoopRotation "loop-rotation" "loops laid out from a block other than their header",
        TailDuplication "tail-duplication" "jumps replaced by a copy of their target",
        RepeatedCompares "repeated-compares" "comparisons whose flags were still set from the block before",
        LoopAlignment "loop-alignment" "tops of loops aligned",

        // Scheduling.
        HardwareLoops "hardware-loops" "loops counted and repeated by the hardware",
        IfConversion "if-conversion" "arms of branches moved up under a guard",
        SideExits "side-exits" "regions continued past a conditional branch",
        Renaming "renaming" "results moved to a register that is free sooner",
        Scheduling "scheduling" "packets that take an instruction out of order",
        Packets "packets" "instructions that share a packet with one before them",
        Disambiguation "disambiguation" "loads moved above a store to other memory",
        Speculation "speculation" "instructions run before a branch that they do not need",
        Guarding "guarding" "instructions moved up to a branch under its opposite guard",
        NewGuards "new-guards" "guards taken from a comparison in the same packet",
        NewValues "new-values" "stores and branches that take a value from their own packet",
        Bypassing "bypassing" "instructions that read the source of a copy or sum in their own packet",
        Compounds "compounds" "branches and returns made one word with the instruction before",

        // Emission.
        ShortBranches "short-branches" "branches given a short encoding",
    }
}

catalogue! {
    /// A quantity that is counted but is not an optimisation.
    Counter {
        Functions "functions" "functions compiled",
        Instructions "instructions" "IR instructions read",

        // Preparation.
        ConstantBranches "constant-branches" "branches and switches on constants turned into jumps",
        Protected "protected" "functions given a stack protector",

        // Legalisation.
        Scalarized "scalarized" "vector operations done lane by lane",

        // Selection.
        Safepoints "safepoints" "statepoints and stack maps",
        Roots "roots" "pointers reported to the collector, at statepoints and in the shadow stack",
        RegisterRoots "register-roots" "those of them that are in callee-saved registers",

        // Register allocation.
        Spills "spills" "stores to spill slots",
        Reloads "reloads" "loads from spill slots",
        Moves "moves" "copies between registers",

        // The frame.
        Scavenged "scavenged" "scratch registers found after allocation",
        EmergencySpills "emergency-spills" "those of them that had to be saved first",

        // Scheduling.
        PacketsMade "packets-made" "packets in scheduled code",

        // Emission.
        CodeBytes "code-bytes" "bytes of machine code",
    }
}

/// A set of mechanisms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mechanisms(u128);

impl Mechanisms {
    pub fn insert(&mut self, mechanism: Mechanism) {
        self.0 |= 1 << mechanism as u32;
    }

    #[inline]
    pub fn contains(self, mechanism: Mechanism) -> bool {
        self.0 >> mechanism as u32 & 1 != 0
    }
}

/// One worker's counts.
#[derive(Clone, Debug)]
pub struct Statistics {
    pub mechanisms: [Cell<u64>; Mechanism::ALL.len()],
    pub counters: [Cell<u64>; Counter::ALL.len()],
}

impl Default for Statistics {
    fn default() -> Self {
        Self { mechanisms: std::array::from_fn(|_| Cell::new(0)), counters: std::array::from_fn(|_| Cell::new(0)) }
    }
}
