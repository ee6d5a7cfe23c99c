//! Prints the members of a JSON object whose names match a pattern.

use std::error::Error;
use std::{env, io};

fn main() -> Result<(), Box<dyn Error>> {
    let pattern = regex::Regex::new(&env::args().nth(1).unwrap_or_default())?;
    let document: serde_json::Map<_, _> = serde_json::from_reader(io::stdin())?;
    document.iter().filter(|(name, _)| pattern.is_match(name)).for_each(|(_, value)| println!("{value:#}"));
    Ok(())
}
