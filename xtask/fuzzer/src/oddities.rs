//! Small modules that no front end would write: a few instructions with odd types, constants and attributes. Many are
//! not valid, and mutation would take long to find those that are. `oddities.txt` is their grammar.

use std::sync::LazyLock;

use fastrand::Rng;
use rustc_hash::FxHashMap;

static RULES: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut rules = FxHashMap::<_, Vec<_>>::default();
    let lines = include_str!("oddities.txt").lines().filter(|line| !line.starts_with(';'));
    for (name, choices) in lines.filter_map(|line| line.split_once(": ")) {
        rules.entry(name).or_default().extend(choices.split('|').map(str::trim));
    }
    rules
});

pub fn module(random: &mut Rng) -> String {
    let mut writer = Writer { random, fixed: Vec::new(), values: Vec::new(), parameters: Vec::new(), body: Vec::new() };
    for _ in 0..[1, 1, 2, 3][writer.random.usize(..4)] {
        writer.instruction();
    }
    let (ty, value) = writer.values.last().cloned().unwrap_or(("void".into(), String::new()));
    let [layout, head, attributes, globals, extra] =
        ["Layout", "Head", "Attributes", "Globals", "Extra"].map(|name| writer.rule(name));
    let (parameters, body) = (writer.parameters.join(", "), writer.body.join("\n"));
    let (ty, ending) = match ty == "void" || writer.random.bool() {
        true => (&*ty, format!("ret {ty} {value}")),
        false => ("void", format!("store {ty} {value}, ptr @g\nret void")),
    };
    format!("{layout}\n{globals}\ndefine {head} {ty} @f({parameters}) {attributes} {{\n{body}\n{ending}\n}}\n{extra}\n")
}

struct Writer<'a> {
    random: &'a mut Rng,
    /// What each rule with a name of one letter has become.
    fixed: Vec<(&'static str, String)>,
    /// The type and the name of each.
    values: Vec<(String, String)>,
    parameters: Vec<String>,
    body: Vec<String>,
}

impl Writer<'_> {
    fn choose(&mut self, name: &str) -> &'static str {
        RULES[name][self.random.usize(..RULES[name].len())]
    }

    fn instruction(&mut self) {
        let family = self.choose("Instruction");
        let text = self.choose(family);
        let (ty, text) = text.split_once(" := ").unwrap_or(("", text));
        let (ty, text) = (self.expand(ty), self.expand(text));
        let name = (!ty.is_empty()).then(|| format!("%v{}", self.body.len()));
        let text = text.replace("LABEL", &format!("l{}", self.body.len()));
        self.body.push(name.as_ref().map_or(text.clone(), |name| format!("{name} = {text}")));
        self.values.extend(name.map(|name| (ty, name)));
    }

    fn rule(&mut self, name: &'static str) -> String {
        if let Some((_, text)) = self.fixed.iter().find(|(known, _)| *known == name) {
            return text.clone();
        }
        let choice = self.choose(name);
        let text = match choice.split_once(" of ") {
            Some((shape, lane)) => self.expand(shape).replace('?', &self.expand(lane)),
            None => self.expand(choice),
        };
        self.fixed.extend((name.len() == 1).then(|| (name, text.clone())));
        text
    }

    fn expand(&mut self, mut text: &'static str) -> String {
        let mut out = String::new();
        while let Some(sign) = text.chars().next() {
            text = &text[1..];
            let length = text.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(text.len());
            if length == 0 || !"$%^`".contains(sign) || !RULES.contains_key(&text[..length]) {
                out.push(sign);
                continue;
            }
            let made = self.rule(&text[..length]);
            text = &text[length..];
            out += &match sign {
                '%' => format!("{made} {}", self.value(&made)),
                '^' => self.value(&made),
                '`' => self.constant(&made),
                _ => made,
            };
        }
        out
    }

    /// An earlier value, a constant, a load or a parameter.
    fn value(&mut self, ty: &str) -> String {
        let earlier = self.values.iter().rev().find(|(known, _)| known == ty);
        let name = match (self.random.u8(..8), earlier) {
            (0..3, Some((_, name))) => return name.clone(),
            (3..5, _) => return self.constant(ty),
            (5, _) => {
                self.body.push(format!("%v{} = load {ty}, ptr @g", self.body.len()));
                format!("%v{}", self.body.len() - 1)
            }
            _ => {
                self.parameters.push(format!("{ty} %p{}", self.parameters.len()));
                format!("%p{}", self.parameters.len() - 1)
            }
        };
        self.values.insert(0, (ty.into(), name.clone()));
        name
    }

    fn constant(&mut self, ty: &str) -> String {
        let vector = ty.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')?.split_once(" x "));
        match (vector.and_then(|(lanes, lane)| Some((lanes.parse().ok()?, lane))), self.random.u8(..4)) {
            (_, 0) => self.rule("Blank"),
            (Some((_, lane)), 1) | (Some((65.., lane)), _) => format!("splat ({lane} {})", self.constant(lane)),
            (Some((lanes, lane)), _) => {
                let lanes: Vec<_> = (0..lanes).map(|_: u32| format!("{lane} {}", self.constant(lane))).collect();
                format!("<{}>", lanes.join(", "))
            }
            _ if ty.starts_with('i') => self.rule("Number"),
            _ if RULES.contains_key(ty) => {
                let choice = self.choose(ty);
                self.expand(choice)
            }
            _ => self.rule("Blank"),
        }
    }
}
