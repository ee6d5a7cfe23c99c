//! The first pass over the file: finds where each thing is defined, skimming whatever stands in brackets.
//!
//! A definition ends where the next begins, at a keyword such as `define` or at a name and `=`. That needs no grammar,
//! and so no knowledge of the types and attributes, which may come later.

use std::borrow::Cow;
use std::sync::OnceLock;

use memchr::memmem::Finder;
use rustc_hash::FxHashSet;
use skelp_ir::{CallFlags, Result};

use super::Index;
use super::body::BlockNumbers;
use super::cursor::Cursor;
use super::names::{Name, Names};
use crate::program::SymbolKind;

/// The text of one global.
#[derive(Default)]
pub struct Entity {
    pub kind: SymbolKind,
    pub start: usize,
    /// Where its `@` is.
    pub name: usize,
    /// Where a function's body starts, or what follows a variable's initialiser.
    pub tail: usize,
    pub end: usize,
    /// Filled when a `blockaddress` first names the function.
    pub blocks: OnceLock<Box<Result<BlockNumbers>>>,
}

/// What only the top level needs. Numbers are places in the text.
pub struct Outline<'a> {
    pub layout: (Cow<'a, [u8]>, usize),
    pub triple: Cow<'a, [u8]>,
    pub source_name: Cow<'a, [u8]>,
    pub assembly: Vec<u8>,
    /// The name and the body of each named type.
    pub types: Vec<(usize, usize)>,
    /// Gives a position in `comdats`, which holds the selection kinds.
    pub comdat_names: Names<'a>,
    pub comdats: Vec<&'a [u8]>,
    /// The tuples of `!llvm.module.flags`, `!llvm.ident` and `!llvm.dependent-libraries`.
    pub flags: Vec<usize>,
    pub producers: Vec<usize>,
    pub libraries: Vec<usize>,
    /// Those of `!llvm.dbg.cu`.
    pub units: Vec<usize>,
    /// The intrinsics that are called without a declaration. They are the last of the entities.
    pub undeclared: usize,
}

struct Skimmer<'a> {
    text: Cursor<'a>,
    index: Index<'a>,
    outline: Outline<'a>,
    entities: Vec<(Name<'a>, Entity)>,
    /// The names that start with `llvm.` in bodies, and where each is first used.
    prefix: Finder<'static>,
    intrinsics: FxHashSet<&'a [u8]>,
    intrinsic_uses: Vec<usize>,
}

impl<'a> Outline<'a> {
    pub fn read(text: &'a [u8]) -> Result<(Index<'a>, Self)> {
        let names = || Names::new(text.len());
        let index = Index {
            text,
            entities: Default::default(),
            globals: names(),
            type_names: names(),
            types: Vec::new(),
            group_names: names(),
            groups: Vec::new(),
            nodes: names(),
        };
        let outline = Self {
            layout: Default::default(),
            triple: Default::default(),
            source_name: Default::default(),
            assembly: Vec::new(),
            types: Vec::new(),
            comdat_names: names(),
            comdats: Vec::new(),
            flags: Vec::new(),
            producers: Vec::new(),
            libraries: Vec::new(),
            units: Vec::new(),
            undeclared: 0,
        };
        let mut skimmer = Skimmer {
            text: Cursor::new(text, 0),
            index,
            outline,
            entities: Vec::new(),
            prefix: Finder::new("llvm."),
            intrinsics: FxHashSet::default(),
            intrinsic_uses: Vec::new(),
        };
        while !skimmer.text.is_at_end() {
            skimmer.definition()?;
        }
        skimmer.number_globals()?;
        Ok((skimmer.index, skimmer.outline))
    }
}

impl Cursor<'_> {
    /// Passes one token, unless a definition starts here or the text ends.
    fn skip_within_definition(&mut self) -> Result<bool> {
        let before = *self;
        let is_start = match self.peek() {
            b'd' => self.is_at(b"define") || self.is_at(b"declare"),
            b'a' => self.is_at(b"attributes"),
            b's' => self.is_at(b"source_filename"),
            b'm' => self.is_at(b"module"),
            b'u' => self.is_at(b"uselistorder") || self.is_at(b"uselistorder_bb"),
            _ => self.is_at_end(),
        };
        if is_start {
            return Ok(false);
        }
        self.skip_token()?;
        let is_start = match before.peek() {
            b'%' | b'@' | b'$' | b'!' | b'^' => self.peek() == b'=',
            _ => before.is_at(b"target") && self.peek() != b'(',
        };
        if is_start {
            *self = before;
        }
        Ok(!is_start)
    }

    fn skip_definition(&mut self) -> Result<()> {
        while self.skip_within_definition()? {}
        Ok(())
    }

    pub fn expect_end_of_definition(mut self) -> Result<()> {
        let before = self;
        if self.skip_within_definition()? { Err(before.expected("the next definition")) } else { Ok(()) }
    }
}

impl<'a> Skimmer<'a> {
    fn definition(&mut self) -> Result<()> {
        let (start, text) = (self.text.position(), &mut self.text);
        match text.peek() {
            b'!' => return self.metadata(),
            b'@' | b'%' | b'$' | b'^' => return self.named_definition(),
            _ => {}
        }
        if text.eat_word(b"define") || text.eat_word(b"declare") {
            self.function(start)?;
        } else if text.eat_word(b"attributes") {
            let start = text.position();
            if text.peek() != b'#' {
                return Err(text.expected("`#` and a number"));
            }
            if !self.index.group_names.insert(text.name()?, self.index.groups.len()) {
                return Err(text.name_error(start, "is defined twice"));
            }
            text.expect(b'=')?;
            self.index.groups.push((text.position(), CallFlags::empty()));
            text.skip_group()?;
        } else if text.eat_word(b"target") {
            let is_triple = text.keyword("`triple` or `datalayout`", |word| {
                matches!(word, b"triple" | b"datalayout").then_some(word == b"triple")
            })?;
            text.expect(b'=')?;
            match is_triple {
                true => self.outline.triple = text.string()?,
                false => self.outline.layout = (text.string()?, start),
            }
        } else if text.eat_word(b"source_filename") {
            text.expect(b'=')?;
            self.outline.source_name = text.string()?;
        } else if text.eat_word(b"module") {
            text.expect_word(b"asm")?;
            let assembly = &mut self.outline.assembly;
            assembly.extend_from_slice(&text.string()?);
            assembly.extend(assembly.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
        } else if text.eat_word(b"uselistorder") || text.eat_word(b"uselistorder_bb") {
            text.skip_definition()?;
        } else {
            return Err(text.expected("a definition or declaration of LLVM IR"));
        }
        Ok(())
    }

    fn named_definition(&mut self) -> Result<()> {
        let (start, sign, text) = (self.text.position(), self.text.peek(), &mut self.text);
        let name = text.name()?;
        text.expect(b'=')?;
        let is_new = match sign {
            b'@' => {
                return self
                    .variable(name.clone(), start)
                    .map_err(|error| error.in_symbol(name.to_string().as_bytes()));
            }
            b'%' => {
                text.expect_word(b"type")?;
                self.outline.types.push((start, text.position()));
                text.skip_definition()?;
                self.index.type_names.insert(name, self.outline.types.len() - 1)
            }
            b'$' => {
                text.expect_word(b"comdat")?;
                self.outline.comdats.push(text.keyword("a selection kind", |word| (!word.is_empty()).then_some(word))?);
                self.outline.comdat_names.insert(name, self.outline.comdats.len() - 1)
            }
            // An entry of a summary for link-time optimisation.
            _ => return text.skip_definition(),
        };
        if is_new { Ok(()) } else { Err(text.name_error(start, "is defined twice")) }
    }

    fn metadata(&mut self) -> Result<()> {
        let (start, text) = (self.text.position(), &mut self.text);
        let is_numbered = text.peek_second().is_ascii_digit();
        let name = if is_numbered { text.name()? } else { Name::Text(text.metadata_name()?.into()) };
        text.expect(b'=')?;
        text.eat_word(b"distinct");
        let node = text.position();
        text.skip_node()?;
        match name.spelling() {
            b"llvm.module.flags" => self.outline.flags.push(node),
            b"llvm.dbg.cu" => self.outline.units.push(node),
            b"llvm.ident" => self.outline.producers.push(node),
            b"llvm.dependent-libraries" => self.outline.libraries.push(node),
            _ if is_numbered && !self.index.nodes.insert(name.clone(), node) => {
                return Err(text.name_error(start, "is defined twice"));
            }
            _ => {}
        }
        Ok(())
    }

    /// Also an alias or an ifunc.
    fn variable(&mut self, name: Name<'a>, start: usize) -> Result<()> {
        let text = &mut self.text;
        let (mut kind, mut tail, mut is_array) = (SymbolKind::Variable, None, false);
        loop {
            match text.peek() {
                b'a' if text.is_at(b"alias") => kind = SymbolKind::Alias,
                b'i' if text.is_at(b"ifunc") => kind = SymbolKind::IndirectFunction,
                b'"' if is_array => {}
                b',' | b'#' | b'"' => tail = tail.or(Some(text.position())),
                _ => {}
            }
            is_array = text.is_at(b"c");
            if !text.skip_within_definition()? {
                break;
            }
        }
        let end = text.position();
        self.entities
            .push((name, Entity { kind, start, name: start, tail: tail.unwrap_or(end), end, ..Entity::default() }));
        Ok(())
    }

    fn function(&mut self, start: usize) -> Result<()> {
        while self.text.peek() != b'@' {
            if !self.text.skip_within_definition()? {
                return Err(self.text.error_at(start, "this function has no name that starts with `@`"));
            }
        }
        let mut entity = Entity { kind: SymbolKind::Function, start, name: self.text.position(), ..Entity::default() };
        let name = self.text.name()?;
        entity.tail = self.find_body().map_err(|error| error.in_symbol(name.to_string().as_bytes()))?;
        entity.end = self.text.position();
        self.entities.push((name, entity));
        Ok(())
    }

    /// The body is the last group in braces: prefix data may have some too.
    fn find_body(&mut self) -> Result<usize> {
        let mut body = 0;
        loop {
            if self.text.peek() == b'{' {
                body = self.text.position();
                self.text.skip_group()?;
                self.note_intrinsics(body);
            } else if !self.text.skip_within_definition()? {
                return Ok(body);
            }
        }
    }

    /// Looks through the body just skimmed. A name in a comment or a string counts too, which does no harm.
    fn note_intrinsics(&mut self, start: usize) {
        let body = &self.text.bytes()[start..self.text.position()];
        for found in self.prefix.find_iter(body) {
            let ([.., b'@'] | [.., b'@', b'"']) = body[..found] else { continue };
            let sign = start + found - 1 - usize::from(body[found - 1] == b'"');
            let name = self.text.peek_name(start + found);
            let is_whole = body[found - 1] == b'@' || self.text.byte_at(start + found + name.len()) == b'"';
            if is_whole && self.intrinsics.insert(name) {
                self.intrinsic_uses.push(sign);
            }
        }
    }

    /// As in bitcode: variables, functions, aliases and ifuncs, each in the order of the text.
    fn number_globals(&mut self) -> Result<()> {
        use SymbolKind::*;
        let Index { entities, globals, .. } = &mut self.index;
        entities.reserve(self.entities.len());
        globals.expect(self.entities.len());
        for kind in [Variable, Function, Alias, IndirectFunction] {
            for (name, entity) in self.entities.extract_if(.., |entry| entry.1.kind == kind) {
                let is_nameless = matches!(&name, Name::Text(spelling) if spelling.is_empty());
                if !is_nameless && !globals.insert(name, entities.len()) {
                    return Err(self.text.name_error(entity.name, "is defined twice"));
                }
                entities.push(entity);
            }
        }
        for &start in &self.intrinsic_uses {
            if let Ok(name) = Cursor::new(self.text.bytes(), start).name()
                && globals.get(&name).is_none()
            {
                globals.insert(name, entities.len());
                entities.push(Entity { kind: Function, start, name: start, ..Entity::default() });
                self.outline.undeclared += 1;
            }
        }
        Ok(())
    }
}
