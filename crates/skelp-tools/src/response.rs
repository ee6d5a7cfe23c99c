//! Response files, in the syntax of GCC and clang: `@FILE` stands for the words in the file.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::process::Command;
use std::{fs, mem};

use anyhow::{Result, ensure};
use tempfile::NamedTempFile;

/// The most response files in one command, which stops one that names itself.
const FILE_LIMIT: usize = 2000;

/// The most bytes of arguments to pass directly. Linux allows at least this much.
const DIRECT_LIMIT: usize = 100 << 10;

/// As in GCC, a word that names no readable file stays as it is.
pub fn expand(mut words: Vec<OsString>) -> Result<Vec<OsString>> {
    let (mut expanded, mut files) = (Vec::new(), 0);
    words.reverse();
    while let Some(word) = words.pop() {
        match word.as_bytes().strip_prefix(b"@").and_then(|path| fs::read(OsStr::from_bytes(path)).ok()) {
            Some(text) => {
                files += 1;
                ensure!(files <= FILE_LIMIT, "{} includes itself, or there are too many such files", word.display());
                words.extend(split(text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&text)).into_iter().rev());
            }
            None => expanded.push(word),
        }
    }
    Ok(expanded)
}

/// Unlike in a shell, a backslash works inside either kind of quotes, and `#` starts no comment.
fn split(text: &[u8]) -> Vec<OsString> {
    let (mut words, mut word, mut quote) = (Vec::new(), Vec::new(), None);
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => word.extend(bytes.next()),
            _ if quote == Some(byte) => quote = None,
            b'\'' | b'"' if quote.is_none() => quote = Some(byte),
            _ if quote.is_none() && byte.is_ascii_whitespace() => words.push(mem::take(&mut word)),
            _ => word.push(byte),
        }
    }
    words.into_iter().chain([word]).filter(|word| !word.is_empty()).map(OsString::from_vec).collect()
}

/// Adds `words` to `command`, through a file if they are many. Keep the result until the command has run.
pub fn pass(command: &mut Command, words: &[OsString]) -> Result<Option<NamedTempFile>> {
    if words.iter().map(|word| word.len() + 1 + size_of::<usize>()).sum::<usize>() < DIRECT_LIMIT {
        command.args(words);
        return Ok(None);
    }
    let mut file = NamedTempFile::new()?;
    file.write_all(&join(words))?;
    command.arg([OsStr::new("@"), file.path().as_os_str()].join(OsStr::new("")));
    Ok(Some(file))
}

fn join(words: &[OsString]) -> Vec<u8> {
    let mut text = Vec::new();
    for word in words {
        for &byte in word.as_bytes() {
            text.extend((byte.is_ascii_whitespace() || b"\\'\"".contains(&byte)).then_some(b'\\'));
            text.push(byte);
        }
        text.push(b'\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_and_it_write() {
        let words = split(b"-DA='x y'  \"it's\"\r\n a\\ b '\\'' #");
        assert_eq!(words, ["-DA=x y", "it's", "a b", "'", "#"]);
        assert_eq!(split(&join(&words)), words);
    }

    #[test]
    fn follows_nested_files_but_not_for_ever() {
        let [inner, outer] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let [at_inner, at_outer] = [&inner, &outer].map(|file| format!("@{}", file.path().display()));
        fs::write(&inner, "\u{feff}b c").unwrap();
        fs::write(&outer, format!("a {at_inner} @none")).unwrap();
        assert_eq!(expand(vec![(&at_outer).into(), "d".into()]).unwrap(), ["a", "b", "c", "@none", "d"]);
        fs::write(&inner, at_outer).unwrap();
        assert!(expand(vec![at_inner.into()]).is_err());
    }
}
