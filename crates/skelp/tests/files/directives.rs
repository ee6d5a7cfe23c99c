//! What a test file asks for, in comment lines such as `; RUN` and `; FLAGS: -mattr=+avx2`.

use std::path::PathBuf;

#[derive(Debug, Default)]
pub struct Test {
    pub path: PathBuf,
    pub architecture: String,
    pub flags: Vec<String>,
    pub runs: bool,
    pub prints: String,
    pub link: Vec<String>,
    pub needs: Vec<String>,
    pub is_pinned: bool,
    pub has: Vec<String>,
    pub lacks: Vec<String>,
    pub refusal: Option<String>,
    pub shows: Vec<String>,
    pub counts: Vec<(String, u64)>,
}

impl Test {
    pub fn read(path: PathBuf, architecture: String) -> Result<Self, String> {
        let bytes = std::fs::read(&path).map_err(|error| error.to_string())?;
        let mut test = Self { path, architecture, ..Self::default() };
        for comment in String::from_utf8_lossy(&bytes).lines().filter_map(|line| line.trim().strip_prefix("; ")) {
            let (name, value) = comment.split_once(':').unwrap_or((comment, ""));
            if name.len() > 2 && name.bytes().all(|letter| letter.is_ascii_uppercase()) {
                test.add(name, value.trim())?;
            }
        }
        if !(test.runs || test.refusal.is_some() || test.looks_at_assembly()) {
            return Err("the file checks nothing: see docs/testing.md".into());
        }
        Ok(test)
    }

    fn add(&mut self, name: &str, value: &str) -> Result<(), String> {
        let words = value.split_whitespace().map(str::to_owned);
        match name {
            "FLAGS" => self.flags.extend(words),
            "RUN" => self.runs = true,
            "PRINTS" => {
                self.runs = true;
                self.prints.extend([value, "\n"]);
            }
            "LINK" => self.link.extend(words),
            "NEEDS" => self.needs.extend(words),
            "PIN" => self.is_pinned = true,
            "HAS" => self.has.push(value.into()),
            "LACKS" => self.lacks.push(value.into()),
            "REFUSES" => self.refusal = Some(value.into()),
            "SHOWS" => self.shows.extend(words),
            "COUNTS" => {
                let count = value.split_once(' ').and_then(|(name, count)| Some((name.into(), count.parse().ok()?)));
                self.counts.push(count.ok_or("COUNTS takes a counter and a number")?);
            }
            _ => return Err(format!("{name} is not a directive: see docs/testing.md")),
        }
        Ok(())
    }

    /// Whether its target has position-independent code, and a `cc` to link with.
    pub fn is_hosted(&self) -> bool {
        self.architecture != "hexagon"
    }

    pub fn looks_at_assembly(&self) -> bool {
        self.is_pinned || self.has.len() + self.lacks.len() + self.shows.len() + self.counts.len() > 0
    }
}
