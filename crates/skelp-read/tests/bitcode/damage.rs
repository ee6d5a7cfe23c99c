//! Damaged bitcode gives an error or a well-formed function, and never a panic.

use skelp_ir::ErrorKind;
use skelp_read::Scratch;

use crate::{TOURS, read_all};

/// Returns whether the module was refused.
fn check(input: &[u8], scratch: &mut Scratch, context: impl std::fmt::Debug) -> bool {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read_all(input, scratch, |_, _| {})));
    let Err(error) = outcome.unwrap_or_else(|_| panic!("{context:?} caused a panic")) else { return false };
    assert!(error.kind() != ErrorKind::Internal, "{context:?} gave {error}");
    true
}

#[test]
fn changed_bits_never_cause_a_panic() {
    let rounds = std::env::var("SKELP_MUTATIONS").map_or(3000, |rounds| rounds.parse().unwrap());
    let (mut scratch, mut refused) = (Scratch::default(), 0);
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut input = TOURS[random.usize(..TOURS.len())].to_vec();
        for _ in 0..random.usize(1..=3) {
            let position = random.usize(4..input.len());
            match random.u8(..8) {
                0 => input[position] = random.u8(..),
                1 => input[position] = input[random.usize(..input.len())],
                _ => input[position] ^= 1 << random.u8(..8),
            }
        }
        refused += u64::from(check(&input, &mut scratch, ("the seed", seed)));
    }
    assert!((rounds / 4..rounds * 9 / 10).contains(&refused), "{refused} of {rounds} were refused");
}

#[test]
fn a_truncated_file_is_refused() {
    let tour = TOURS[2];
    for length in (4..tour.len() - 4).step_by(7) {
        assert!(check(&tour[..length], &mut Scratch::default(), ("the length", length)));
    }
}
