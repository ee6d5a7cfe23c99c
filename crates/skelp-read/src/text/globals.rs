//! The second pass over the top level: from the outline to the program.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use skelp_ir::{ComdatId, Error, GlobalFlags, GlobalId, Result, ThreadLocalModel, Visibility};
use smallvec::smallvec;

use super::cursor::Cursor;
use super::metadata::Item;
use super::names::Name;
use super::outline::{Entity, Outline};
use super::{Index, Parser};
use crate::ReadOptions;
use crate::program::attributes::text;
use crate::program::layout::Layout;
use crate::program::{
    AttributeList, AttributeSet, Constant, Declaration, FlagValue, Form, Program, Scope, Shape, StatedLinkage,
    SymbolKind,
};

/// The parser of the top level, which adds to the module's own types and constants.
type TopParser<'a, 'p, 's> = Parser<'a, &'p mut Scope<'s>>;

pub fn read(index: &mut Index<'_>, outline: &Outline<'_>, options: ReadOptions) -> Result<Program> {
    let start = Cursor::new(index.text, 0);
    let layout = Layout::parse(&outline.layout.0, &outline.triple, options)
        .map_err(|error| start.locate(error, outline.layout.1))?;
    let mut program = Program::new(options, layout, index.text.len());
    program.reserve(index.entities.len(), 0);
    let module = &mut program.module;
    module.triple = text(&outline.triple).into_owned();
    module.source_name = module.intern(&outline.source_name);
    module.assembly = outline.assembly.clone();

    let mut scope = program.scope();
    for global in index.entities.indices() {
        scope.add_constant(scope.pointer(0)?, Constant::Global(global));
    }
    index.define_types(&outline.types, &mut scope)?;
    index.define_groups(&mut scope)?;

    let comdats = vec![None; outline.comdats.len()];
    let mut reader = ModuleReader {
        index,
        outline,
        program,
        comdats,
        sets: FxHashMap::default(),
        associations: Vec::new(),
        signatures: Vec::new(),
    };
    for global in index.entities.indices() {
        reader.declare(global).map_err(|error| index.blame(error, global))?;
    }
    for global in index.entities.indices() {
        reader.read_directive(global).map_err(|error| index.blame(error, global))?;
    }
    reader.program.link().map_err(|error| index.locate_by_name(error))?;
    reader.read_metadata()?;
    Ok(reader.program)
}

impl Index<'_> {
    fn name_of(&self, global: GlobalId) -> Result<Name<'_>> {
        Cursor::new(self.text, self.entities[global].name).name()
    }

    /// Names the global as the text does, and gives its place unless the error has a better one.
    #[cold]
    pub fn blame(&self, error: Error, global: GlobalId) -> Error {
        let name = self.name_of(global).map_or_else(|_| String::new(), |name| name.to_string());
        Cursor::new(self.text, 0).locate(error.in_symbol(name.as_bytes()), self.entities[global].start)
    }

    #[cold]
    fn locate_by_name(&self, error: Error) -> Error {
        match error.symbol().and_then(|name| self.globals.get(&Name::Text(name.as_bytes().into()))) {
            Some(global) => self.blame(error, GlobalId::from_raw(global)),
            None => error,
        }
    }
}

struct ModuleReader<'a> {
    index: &'a Index<'a>,
    outline: &'a Outline<'a>,
    program: Program,
    /// As in bitcode, comdats are numbered by their first use.
    comdats: Vec<Option<ComdatId>>,
    /// For each run of attributes, by its text, the position of its set in the program.
    sets: FxHashMap<&'a [u8], u32>,
    /// The node of each `!associated`.
    associations: Vec<(GlobalId, usize)>,
    /// The node of each `!func_sanitize`.
    signatures: Vec<(GlobalId, usize)>,
}

/// What the text says of one global, and the program is yet to be told.
#[derive(Default)]
struct Header<'a> {
    declaration: Declaration<'a>,
    address_space: u64,
    list: AttributeList,
    /// Where its run of attributes is.
    attributes: std::ops::Range<usize>,
    section: Cow<'a, [u8]>,
    /// Where the comdat's name stands.
    comdat: Option<usize>,
    associated: Option<usize>,
    /// Where each `!dbg` node stands.
    debug: Vec<usize>,
    signature: Option<usize>,
}

impl<'a> ModuleReader<'a> {
    fn declare(&mut self, global: GlobalId) -> Result<()> {
        let (entity, name) = (&self.index.entities[global], self.index.name_of(global)?);
        let mut header = Header::default();
        header.declaration.symbol.kind = entity.kind;
        if global.index() < self.index.entities.len() - self.outline.undeclared {
            let mut scope = self.program.scope();
            self.index.parser(entity.start, &mut scope).header(entity, &mut header)?;
            scope.set_type_of_constant(global.raw(), scope.pointer(header.address_space)?);
        }
        let mut declaration = Declaration { name: name.spelling(), ..header.declaration };
        if entity.kind == SymbolKind::Function || !header.attributes.is_empty() {
            header.list.set = self.set(header.attributes)?;
            declaration.symbol.attributes = self.program.add_list(header.list);
        }
        if !header.section.is_empty() {
            declaration.global.section = self.program.module.intern(&header.section);
        }
        declaration.global.comdat = header.comdat.map(|position| self.comdat(position)).transpose()?;
        self.associations.extend(header.associated.map(|node| (global, node)));
        self.signatures.extend(header.signature.filter(|_| declaration.has_definition).map(|node| (global, node)));
        self.program.declare(declaration)?;
        for node in header.debug {
            self.program.attach_debug_node(global, self.index.node_id(node)?);
        }
        Ok(())
    }

    fn set(&mut self, run: std::ops::Range<usize>) -> Result<u32> {
        let spelling = &self.index.text[run.clone()];
        if spelling.is_empty() {
            return Ok(0);
        }
        // The comment that follows a declaration is about the next one, and would make each run look new.
        let is_plain = !spelling.contains(&b'"');
        let spelling = if is_plain && let Some(end) = comment_at_end(spelling) { &spelling[..end] } else { spelling };
        if let Some(&set) = self.sets.get(spelling) {
            return Ok(set);
        }
        let mut set = AttributeSet::default();
        self.index.parser(run.start, &mut self.program.scope()).attribute_set(&mut set, false)?;
        Ok(*self.sets.entry(spelling).or_insert(self.program.add_set(set)))
    }

    fn comdat(&mut self, position: usize) -> Result<ComdatId> {
        let mut text = Cursor::new(self.index.text, position);
        let name = text.name()?;
        let Some(number) = self.outline.comdat_names.get(&name) else {
            return Err(text.error_at(position, format_args!("the comdat ${name} is not defined")));
        };
        Ok(match &mut self.comdats[number as usize] {
            Some(comdat) => *comdat,
            unused => *unused.insert(self.program.add_comdat(name.spelling(), self.outline.comdats[number as usize])?),
        })
    }

    /// Parses the initialiser of a variable such as `llvm.used`, which linking needs.
    fn read_directive(&mut self, global: GlobalId) -> Result<()> {
        let symbol = &self.program.symbols[global];
        let (ty, extent) = (symbol.ty, symbol.extent.clone());
        if symbol.kind == SymbolKind::Variable
            && !extent.is_empty()
            && self.program.module.name_of(global).starts_with(b"llvm.")
        {
            let contents = self.index.parser(extent.start, &mut self.program.scope()).initializer(ty, extent.end)?;
            self.program.symbols[global].contents = Some(contents);
        }
        Ok(())
    }

    fn tuple(&mut self, node: usize, most: usize) -> Result<Vec<Item<'a>>> {
        self.index.parser(node, &mut self.program.scope()).tuple(node, most)
    }

    fn read_metadata(&mut self) -> Result<()> {
        let index = self.index;
        for (lists, add) in [
            (&self.outline.producers, Program::add_producer as fn(&mut _, &[u8]) -> _),
            (&self.outline.libraries, Program::add_library),
        ] {
            for &list in lists {
                for item in self.tuple(list, usize::MAX)? {
                    let text = index.parser(list, &mut self.program.scope()).text_of(item)?;
                    add(&mut self.program, &text)?;
                }
            }
        }
        for &list in &self.outline.units {
            for item in self.tuple(list, usize::MAX)? {
                if let Item::Node(node) = item {
                    self.program.module.debug.units.push(index.node_id(node)?);
                }
            }
        }
        for &list in &self.outline.flags {
            for item in self.tuple(list, usize::MAX)? {
                if let Item::Node(node) = item {
                    self.read_flag(node)?;
                }
            }
        }
        for (global, node) in std::mem::take(&mut self.signatures) {
            if let [Item::Constant(magic), Item::Constant(hash)] = self.tuple(node, 3)?[..] {
                self.program
                    .set_function_signature(global, [magic, hash])
                    .map_err(|error| index.blame(error, global))?;
            }
        }
        for (global, node) in std::mem::take(&mut self.associations) {
            if let [Item::Constant(other)] = self.tuple(node, 2)?[..] {
                self.program.associate(global, other).map_err(|error| index.blame(error, global))?;
            }
        }
        Ok(())
    }

    fn read_flag(&mut self, node: usize) -> Result<()> {
        let [_, Item::Text(flag), value] = &self.tuple(node, 4)?[..] else { return Ok(()) };
        let mut scope = self.program.scope();
        let mut parser = self.index.parser(node, &mut scope);
        let (definition, number) = (parser.definition_of(node)?, parser.integer_of(value));
        let value = if let Item::Text(text) = value {
            FlagValue::Text(text)
        } else {
            number.map_or(FlagValue::Other, FlagValue::Number)
        };
        self.program.set_flag(flag, value).map_err(|error| definition.locate(error, definition.position()))
    }
}

/// Where the line comments start that `spelling`, which has no strings, ends with.
fn comment_at_end(spelling: &[u8]) -> Option<usize> {
    let start = spelling.iter().position(|&byte| byte == b';' || byte == b'/')?;
    Cursor::new(spelling, start).is_at_end().then_some(start)
}

impl<'a> TopParser<'a, '_, '_> {
    fn header(&mut self, entity: &Entity, header: &mut Header<'a>) -> Result<()> {
        if entity.kind == SymbolKind::Function {
            self.function(entity, header)?;
        } else {
            self.text.skip_token()?;
            self.text.expect(b'=')?;
            let is_external = self.properties(&mut header.declaration)?;
            header.declaration.has_definition = !is_external;
            match entity.kind {
                SymbolKind::Variable => self.variable(entity, header)?,
                _ => self.alias(header)?,
            }
            while self.text.eat(b',') {
                if !self.option(entity, header)? {
                    return Err(self.text.expected("a property of a global"));
                }
            }
            self.attribute_run(header)?;
        }
        if self.text.position() == entity.end { Ok(()) } else { Err(self.text.expected("the next definition")) }
    }

    /// Reads linkage, visibility and the like. Returns whether the linkage is stated to be external.
    fn properties(&mut self, declaration: &mut Declaration<'_>) -> Result<bool> {
        let (global, mut is_external) = (&mut declaration.global, false);
        loop {
            let word = self.text.peek_word();
            match word {
                b"external" => is_external = true,
                b"extern_weak" => (declaration.linkage, is_external) = (StatedLinkage::ExternalWeak, true),
                b"private" => declaration.linkage = StatedLinkage::Private,
                b"internal" => declaration.linkage = StatedLinkage::Internal,
                b"available_externally" => declaration.linkage = StatedLinkage::AvailableExternally,
                b"linkonce" | b"linkonce_odr" | b"weak" | b"weak_odr" => declaration.linkage = StatedLinkage::Weak,
                b"common" => declaration.linkage = StatedLinkage::Common,
                b"appending" => declaration.linkage = StatedLinkage::Appending,
                b"dso_local" => global.flags |= GlobalFlags::DSO_LOCAL,
                b"hidden" => global.visibility = Visibility::Hidden,
                b"protected" => global.visibility = Visibility::Protected,
                b"unnamed_addr" => global.flags |= GlobalFlags::UNNAMED_ADDRESS,
                b"thread_local" => global.thread_local = Some(ThreadLocalModel::GeneralDynamic),
                b"dso_preemptable" | b"default" | b"dllimport" | b"dllexport" | b"local_unnamed_addr" => {}
                _ => return Ok(is_external),
            }
            self.text.pass(word);
            if word == b"thread_local" && self.text.eat(b'(') {
                global.thread_local = Some(self.text.keyword("a thread-local model", thread_local_model)?);
                self.text.expect(b')')?;
            }
        }
    }

    fn variable(&mut self, entity: &Entity, header: &mut Header<'a>) -> Result<()> {
        header.address_space = self.address_space()?;
        self.text.eat_word(b"externally_initialized");
        let declaration = &mut header.declaration;
        if self.text.eat_word(b"constant") {
            declaration.global.flags |= GlobalFlags::CONSTANT;
        } else if !self.text.eat_word(b"global") {
            return Err(self.text.expected("`global` or `constant`"));
        }
        declaration.symbol.ty = self.ty()?;
        if declaration.has_definition {
            declaration.symbol.extent = self.text.position()..entity.tail;
            if declaration.symbol.extent.is_empty() {
                return Err(self.text.expected("an initialiser"));
            }
            self.text.move_to(entity.tail);
        }
        Ok(())
    }

    /// Also an ifunc.
    fn alias(&mut self, header: &mut Header<'a>) -> Result<()> {
        self.text.keyword("`alias` or `ifunc`", |word| matches!(word, b"alias" | b"ifunc").then_some(()))?;
        header.declaration.symbol.ty = self.ty()?;
        self.text.expect(b',')?;
        // These expressions show their own types.
        let target = if matches!(self.text.peek_word(), b"getelementptr" | b"bitcast" | b"addrspacecast" | b"inttoptr")
        {
            let (ty, constant) = self.keyword_constant(self.host.pointer(0)?)?;
            self.host.add_constant(ty, constant)
        } else {
            self.typed_constant()?
        };
        let ty = self.host.constant(target)?.0;
        if !ty.is_pointer() {
            return Err(ty.unexpected("a pointer"));
        }
        header.address_space = ty.address_space().into();
        (header.declaration.has_definition, header.declaration.symbol.contents) = (true, Some(target));
        Ok(())
    }

    fn function(&mut self, entity: &Entity, header: &mut Header<'a>) -> Result<()> {
        let has_definition = self.text.eat_word(b"define") || !self.text.eat_word(b"declare");
        header.declaration.has_definition = has_definition;
        while self.text.peek() == b'!' {
            self.attachment(header)?;
        }
        self.properties(&mut header.declaration)?;
        header.declaration.symbol.convention = self.text.convention()?;
        header.list.set_result(&self.value_attributes()?);
        let mut shape = Shape { form: Form::Function { variadic: false }, parts: smallvec![self.ty()?] };
        if self.text.position() != entity.name {
            return Err(self.text.expected("the function's name"));
        }
        self.text.skip_token()?;
        let parameters = self.text.position();
        self.text.expect(b'(')?;
        self.list(b')', |this| {
            if this.eat_ellipsis()? {
                shape.form = Form::Function { variadic: true };
                return Ok(());
            }
            shape.parts.push(this.ty()?);
            let attributes = this.value_attributes()?;
            header.list.set_parameter(this.host, shape.parts.len() as u32 - 2, &attributes);
            if this.text.peek() == b'%' { this.text.skip_token() } else { Ok(()) }
        })?;
        header.declaration.symbol.ty = self.host.intern(shape)?;
        self.properties(&mut header.declaration)?;
        header.address_space = self.address_space()?;
        self.attribute_run(header)?;
        while self.text.position() < entity.end && self.option(entity, header)? {}
        if has_definition {
            if self.text.position() != entity.tail {
                return Err(self.text.expected("the body of the function, in braces"));
            }
            header.declaration.symbol.extent = parameters..entity.end;
            self.text.move_to(entity.end);
        }
        Ok(())
    }

    fn attribute_run(&mut self, header: &mut Header<'_>) -> Result<()> {
        let start = self.text.position();
        self.call_attributes()?;
        header.attributes = start..self.text.position();
        Ok(())
    }

    /// Reads one of the properties that end a header, if there is one.
    fn option(&mut self, entity: &Entity, header: &mut Header<'a>) -> Result<bool> {
        let (before, word, declaration) = (self.text, self.text.peek_word(), &mut header.declaration);
        let is_function = entity.kind == SymbolKind::Function;
        self.text.pass(word);
        match word {
            b"" if before.peek() == b'!' => self.attachment(header)?,
            b"section" => header.section = self.text.string()?,
            b"partition" => refuse!(!self.text.string()?.is_empty(), "a partition"),
            b"align" => {
                self.text = before;
                declaration.alignment = Some(self.text.alignment()?);
            }
            b"comdat" if self.text.eat(b'(') => {
                header.comdat = Some(self.text.position());
                self.text.skip_token()?;
                self.text.expect(b')')?;
            }
            b"comdat" => header.comdat = Some(entity.name),
            b"code_model" => match &*self.text.string()? {
                b"small" => declaration.global.flags |= GlobalFlags::SMALL,
                b"large" => declaration.global.flags |= GlobalFlags::LARGE,
                _ => {}
            },
            b"no_sanitize_address" | b"no_sanitize_hwaddress" | b"sanitize_address_dyninit" | b"sanitize_memtag" => {}
            b"gc" if is_function => declaration.collector = Some(self.text.string()?.into()),
            b"prefix" if is_function => declaration.symbol.prefix = Some(self.typed_constant()?),
            b"prologue" if is_function => declaration.symbol.prologue = Some(self.typed_constant()?),
            b"personality" if is_function => declaration.symbol.personality = Some(self.typed_constant()?),
            _ => {
                self.text = before;
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn attachment(&mut self, header: &mut Header<'_>) -> Result<()> {
        let (kind, node) = self.text.attachment()?;
        match kind {
            b"absolute_symbol" => return Err(Error::unsupported("!absolute_symbol")),
            b"associated" => header.associated = Some(node),
            b"dbg" => header.debug.push(node),
            b"func_sanitize" => header.signature = Some(node),
            b"exclude" => header.declaration.global.flags |= GlobalFlags::EXCLUDED,
            _ => {}
        }
        Ok(())
    }
}

fn thread_local_model(word: &[u8]) -> Option<ThreadLocalModel> {
    match word {
        b"localdynamic" => Some(ThreadLocalModel::LocalDynamic),
        b"initialexec" => Some(ThreadLocalModel::InitialExec),
        b"localexec" => Some(ThreadLocalModel::LocalExec),
        _ => None,
    }
}
