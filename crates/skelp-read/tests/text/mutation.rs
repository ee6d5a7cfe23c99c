//! No change to a valid module makes the reader panic, or give an error without a place.

use skelp_ir::ErrorKind;

use crate::{CURRENT, TYPED, describe};

fn mutate(text: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@!._".contains(byte);
    let mut word = || {
        let middle = random.usize(..text.len());
        let start = text[..middle].iter().rposition(|byte| !is_word(byte)).map_or(0, |before| before + 1);
        start..middle + text[middle..].iter().take_while(|byte| is_word(byte)).count().max(1)
    };
    let (here, there) = (word(), word());
    let numbers = ["0", "-1", "65536", "4294967295", "4294967296", "18446744073709551615", "99999999999999999999"];
    let types = ["void", "i1", "i999", "ptr", "label", "token", "metadata", "{}", "<3 x i1>", "[0 x i8]", "i8 (i8)"];
    let new = match random.u8(..8) {
        0 => Vec::new(),
        1 => vec![random.u8(..)],
        2 => vec![*random.choice(b"\"\\;/*(){}[]<>,:=%@!#$^\n").unwrap()],
        3 => random.choice(numbers).unwrap().into(),
        4 => random.choice(types).unwrap().into(),
        _ => text[there].to_vec(),
    };
    text.splice(here, new);
}

fn check(text: &[u8]) -> bool {
    let result = std::panic::catch_unwind(|| describe(text));
    let is_sound = match &result {
        Ok(Err(error)) => error.position().is_some() && error.kind() != ErrorKind::Internal,
        other => other.is_ok(),
    };
    assert!(is_sound, "{result:?} for:\n{}", String::from_utf8_lossy(text));
    matches!(result, Ok(Ok(_)))
}

/// `SKELP_MUTATIONS` sets another number of rounds.
#[test]
fn mutations() {
    let rounds = std::env::var("SKELP_MUTATIONS").map_or(2000, |rounds| rounds.parse().unwrap());
    let accepted = (0..rounds).filter(|&seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = Vec::from(if seed % 4 == 0 { TYPED } else { CURRENT });
        for _ in 0..random.u8(1..3) {
            mutate(&mut text, &mut random);
        }
        check(&text)
    });
    assert!((1..rounds).contains(&(accepted.count() as u64)));
}

#[test]
fn truncations() {
    for text in [CURRENT, TYPED] {
        for length in (0..text.len()).step_by(7) {
            check(&text.as_bytes()[..length]);
        }
    }
}
