//! A clang command line, taken apart.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, bail};

use super::flags::{ASSEMBLER_DEFAULTS, CHOICES, EXTENSIONS, LANGUAGES, WITH_VALUE, WITHOUT_CODE, fit};

/// Where clang stops. The earliest that is asked for counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    NoCode,
    Assembly,
    Object,
    Program,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// What `-x` says of it.
    pub language: OsString,
}

#[derive(Debug)]
pub enum Item {
    Flag(OsString, Option<OsString>),
    Input(Input),
}

#[derive(Debug)]
pub struct Line {
    /// In order, as that matters to the linker; without `-c`, `-S`, `-o` and `-x`.
    pub items: Vec<Item>,
    pub goal: Goal,
    pub output: Option<PathBuf>,
}

const BY_EXTENSION: &str = "none";

const SMALL_FILE_BYTES: u64 = 256 << 10;

impl Input {
    pub fn object(path: PathBuf) -> Self {
        Self { path, language: BY_EXTENSION.into() }
    }

    /// Whether clang would turn it into IR.
    pub fn is_source(&self) -> bool {
        match self.language == BY_EXTENSION {
            true => self.path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own == *known)),
            false => LANGUAGES.iter().any(|known| self.language == *known),
        }
    }

    /// Whether clang is likely to be quick with it. The size of a C++ file says nothing of that.
    pub fn is_small_c_file(&self) -> bool {
        self.path.extension().is_some_and(|own| own == "c")
            && self.path.metadata().is_ok_and(|file| file.len() <= SMALL_FILE_BYTES)
    }

    /// Whether it is assembly text for the preprocessor, which has dependencies as a source does.
    pub fn is_preprocessed_assembly(&self) -> bool {
        let by_extension = || self.path.extension().is_some_and(|own| own == "S" || own == "sx");
        self.language == "assembler-with-cpp" || self.language == BY_EXTENSION && by_extension()
    }

    /// `language` is the one in force, since clang warns of an `-x` that changes nothing.
    pub fn write(&self, words: &mut Vec<OsString>, language: &mut Option<OsString>) {
        if language.as_deref().unwrap_or(BY_EXTENSION.as_ref()) != self.language {
            words.extend(["-x".into(), language.insert(self.language.clone()).clone()]);
        }
        words.push(self.path.clone().into());
    }

    /// A file in the current folder that is named after it.
    fn namesake(&self, extension: &str) -> PathBuf {
        Path::new(self.path.file_name().unwrap_or_default()).with_extension(extension)
    }
}

impl Line {
    pub fn parse(words: Vec<OsString>) -> Self {
        let mut line = Self { items: Vec::new(), goal: Goal::Program, output: None };
        let (mut words, mut language) = (words.into_iter(), OsString::from(BY_EXTENSION));
        while let Some(word) = words.next() {
            let bytes = word.as_bytes();
            let mut value_of = |short: &str, long: &str| {
                let attached = [short.to_owned(), format!("{long}=")].map(|start| bytes.strip_prefix(start.as_bytes()));
                match attached {
                    _ if word == short || word == long => Some(words.next()),
                    [Some(value), _] | [_, Some(value)] => Some(Some(OsStr::from_bytes(value).to_owned())),
                    _ => None,
                }
            };
            // A missing value is for clang to complain of.
            let mut goal = Goal::Program;
            if let Some(value) = value_of("-o", "--output") {
                goal = if value.is_some() { goal } else { Goal::NoCode };
                line.output = value.map(PathBuf::from);
            } else if let Some(value) = value_of("-x", "--language") {
                goal = if value.is_some() { goal } else { Goal::NoCode };
                language = value.unwrap_or_default();
            } else if fit(&["-c", "--compile"], bytes).is_some() {
                goal = Goal::Object;
            } else if fit(&["-S", "--assemble"], bytes).is_some() {
                goal = Goal::Assembly;
            } else if word == "--" {
                let inputs = words.by_ref().map(|path| Input { path: path.into(), language: language.clone() });
                line.items.extend(inputs.map(Item::Input));
            } else if let [b'-', _, ..] = bytes {
                goal = if fit(WITHOUT_CODE, bytes).is_some() { Goal::NoCode } else { goal };
                let value = fit(WITH_VALUE, bytes).and_then(|_| words.next());
                line.items.push(Item::Flag(word, value));
            } else {
                line.items.push(Item::Input(Input { path: word.into(), language: language.clone() }));
            }
            line.goal = line.goal.min(goal);
        }
        line
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.items.iter().filter_map(|item| if let Item::Input(input) = item { Some(input) } else { None })
    }

    fn flags(&self) -> impl DoubleEndedIterator<Item = (&OsString, Option<&OsString>)> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Flag(flag, value) = item { Some((flag, value.as_ref())) } else { None })
    }

    fn has(&self, patterns: &[&str]) -> bool {
        self.flags().any(|(flag, _)| fit(patterns, flag.as_bytes()).is_some())
    }

    /// Where the object or assembly text of `input` goes, unless the line links.
    pub fn output_of(&self, input: &Input) -> PathBuf {
        self.output.clone().unwrap_or_else(|| input.namesake(if self.goal == Goal::Assembly { "s" } else { "o" }))
    }

    /// What clang needs to handle `input` alone, but for the goal and the output. The files that it would name after
    /// the real output are named outright.
    pub fn words_for(&self, input: &Input) -> Result<Vec<OsString>> {
        let mut words: Vec<_> =
            self.flags().flat_map(|(flag, value)| [flag].into_iter().chain(value)).cloned().collect();
        let output = self.output.clone().unwrap_or_else(|| input.namesake("o"));
        if self.has(&["-MD", "-MMD", "--write-dependencies", "--write-user-dependencies", "-Wp,-MD*", "-Wp,-MMD*"]) {
            if !self.has(&["-MF*", "-Wp,-MD,*", "-Wp,-MMD,*"]) {
                words.extend(["-MF".into(), output.with_extension("d").into()]);
            }
            if !self.has(&["-MT*", "-MQ*"]) {
                words.extend(["-MQ".into(), output.clone().into()]);
            }
        }
        if self.has(&["--coverage", "-coverage", "-ftest-coverage", "-fprofile-arcs"]) {
            let mut stem = OsString::new();
            if self.goal == Goal::Program {
                stem.extend([self.output.as_deref().unwrap_or("a".as_ref()).as_os_str(), "-".as_ref()]);
            }
            stem.push(if self.goal == Goal::Program { input.namesake("o") } else { output });
            for (file, extension, askers) in [("notes", "gcno", "-ftest-coverage"), ("data", "gcda", "-fprofile-arcs")]
            {
                if self.has(&["--coverage", "-coverage", askers]) {
                    let mut flag = OsString::from(format!("-coverage-{file}-file="));
                    flag.push(path::absolute(Path::new(&stem).with_extension(extension))?);
                    words.extend(["-Xclang".into(), flag]);
                }
            }
        }
        if self.goal == Goal::Program {
            words.push("-Qunused-arguments".into());
        }
        input.write(&mut words, &mut None);
        Ok(words)
    }

    /// The flags for skelp, or the name of one of clang's that it has no equal for.
    pub fn back_end_flags(&self) -> Result<Vec<&'static str>> {
        let file_type = if self.goal == Goal::Assembly { "-filetype=asm" } else { "-filetype=obj" };
        let mut flags = vec![file_type, "-O0", "-relocation-model=pic"];
        for choice in CHOICES {
            let mut fits =
                self.flags().map(|(flag, _)| (flag, [choice.on, choice.off].map(|side| fit(side, flag.as_bytes()))));
            if let Some((flag, [on, off])) = fits.rfind(|(_, fits)| *fits != [None, None])
                && on > off
            {
                let Some(forwarded) = choice.forwarded else { bail!("unsupported flag {}", flag.display()) };
                flags.push(forwarded);
            }
        }
        for (flag, value) in self.flags() {
            let passed = value.filter(|_| flag == "-Xassembler").map(|value| value.as_bytes());
            let list = passed.or(flag.as_bytes().strip_prefix(b"-Wa,"));
            let mut passed = list.into_iter().flat_map(|list| list.split(|&byte| byte == b','));
            if let Some(unknown) = passed.find(|flag| fit(ASSEMBLER_DEFAULTS, flag).is_none()) {
                bail!("unsupported flag -Wa,{}", unknown.escape_ascii());
            }
        }
        Ok(flags)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Line {
        Line::parse(text.split(' ').map(OsString::from).collect())
    }

    #[test]
    fn tells_sources_from_values_and_other_inputs() {
        let line = parse("-include a.c -I b.c c.c d.S e.o -xc++ f.txt - -x c-header g.c -x none h.cpp -oi.c");
        let sources: Vec<_> =
            line.inputs().filter(|input| input.is_source()).map(|input| input.path.as_os_str()).collect();
        assert_eq!(sources, ["c.c", "f.txt", "-", "h.cpp"]);
        assert_eq!((line.goal, line.output), (Goal::Program, Some("i.c".into())));
        assert_eq!(
            ["-S -c a.c", "-c -E a.c", "a.c -o"].map(|text| parse(text).goal),
            [Goal::Assembly, Goal::NoCode, Goal::NoCode]
        );
    }

    #[test]
    fn forwards_or_refuses_the_last_word_on_each_choice() {
        let outcome =
            |text| parse(text).back_end_flags().map_or_else(|error| error.to_string(), |flags| flags[3..].join(" "));
        for (text, expected) in [
            ("-O2 -O0 -flto -fno-lto -gz=none -Wa,--noexecstack", ""),
            ("-O1 -Os -fPIC -fno-pie", "-O2 -relocation-model=static"),
            ("-O3 -Og -fno-pic -fPIC -fdata-sections", "-O2 -O1 -data-sections"),
            ("-fno-lto -flto=thin", "unsupported flag -flto=thin"),
            ("-Wa,--64,-mx86-used-note=yes", "unsupported flag -Wa,-mx86-used-note=yes"),
        ] {
            assert_eq!(outcome(text), expected, "{text}");
        }
    }

    #[test]
    fn names_dependency_files_as_clang_would() {
        let words = |text| {
            let line = parse(text);
            line.words_for(line.inputs().next().unwrap()).unwrap().join(" ".as_ref() as &OsStr)
        };
        assert_eq!(words("-c -MD s/a.c"), "-MD -MF a.d -MQ a.o s/a.c");
        assert_eq!(words("-c -MMD -MT t a.c -o b/c.x.o"), "-MMD -MT t -MF b/c.x.d a.c");
        assert_eq!(words("-c -Wp,-MD,deps a.c -o b.o"), "-Wp,-MD,deps -MQ b.o a.c");
    }
}
