//! From a small Lisp to LLVM IR.
//!
//! Every value is `nil` or points to an object, so arithmetic allocates too. Variables and the operands in hand form a
//! stack of *cells*, each an `alloca`. A call reports all the cells to the collector, and stores back what they became.

use std::fmt::Write;

const POINTER: &str = "ptr addrspace(1)";

/// An object's kind is its first word; two fields follow.
const NUMBER: u8 = 1;
const PAIR: u8 = 2;

const PRELUDE: &str = "\
declare ptr addrspace(1) @allocate(i64)
declare ptr addrspace(1) @print(ptr addrspace(1))
declare ptr addrspace(1) @throw()
declare i32 @__gcc_personality_v0(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.result.p1(token)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
@__LLVM_StackMaps = external global i8
@stack_maps = constant ptr @__LLVM_StackMaps
";

type Result<T = ()> = std::result::Result<T, String>;

#[derive(Debug)]
enum Form<'a> {
    Word(&'a str),
    List(Vec<Form<'a>>),
}
use Form::{List, Word};

/// Without `statepoints`, calls are plain, for `opt -passes=mem2reg,rewrite-statepoints-for-gc` to rewrite.
pub fn translate(source: &str, statepoints: bool) -> Result<String> {
    let code = source.lines().map(|line| line.split(';').next().unwrap_or_default());
    let spaced = code.collect::<Vec<_>>().join(" ").replace('(', " ( ").replace(')', " ) ");
    let mut module = PRELUDE.to_owned();
    for form in parse(&spaced)? {
        let List(parts) = &form else { return Err(format!("{form:?} is not a definition")) };
        let [Word("define"), List(head), body @ ..] = &parts[..] else { return Err("expected a definition".into()) };
        module += &Function { statepoints, ..Function::default() }.define(head, body)?;
    }
    Ok(module)
}

fn parse(spaced: &str) -> Result<Vec<Form<'_>>> {
    let (mut open, mut forms) = (Vec::new(), Vec::new());
    for word in spaced.split_whitespace() {
        match word {
            "(" => open.push(std::mem::take(&mut forms)),
            ")" => {
                let list = std::mem::replace(&mut forms, open.pop().ok_or("a `)` closes nothing")?);
                forms.push(List(list));
            }
            _ => forms.push(Word(word)),
        }
    }
    if open.is_empty() { Ok(forms) } else { Err("a `(` is never closed".into()) }
}

#[derive(Clone, Copy)]
struct Cell<'a> {
    /// Empty for an operand.
    name: &'a str,
    /// The cell that points to the start of the object: itself, unless it holds the address of a field.
    base: usize,
}

#[derive(Default)]
struct Function<'a> {
    statepoints: bool,
    code: String,
    names: usize,
    cells: Vec<Cell<'a>>,
    most_cells: usize,
    /// The label of each enclosing `try`'s handler, and the number of cells that it keeps.
    handlers: Vec<(String, usize)>,
}

impl<'a> Function<'a> {
    fn define(mut self, head: &[Form<'a>], body: &[Form<'a>]) -> Result<String> {
        let [Word(name), parameters @ ..] = head else { return Err("a definition needs a name".into()) };
        let mut list = Vec::new();
        for (position, parameter) in parameters.iter().enumerate() {
            let Word(parameter) = parameter else { return Err(format!("{parameter:?} is not a name")) };
            list.push(format!("{POINTER} %p{position}"));
            self.push(&format!("%p{position}"));
            self.cells[position].name = parameter;
        }
        self.sequence(body)?;
        let (result, list, code) = (self.pop(), list.join(", "), &self.code);
        let cells: String = (0..self.most_cells).map(|cell| format!("  %c{cell} = alloca {POINTER}\n")).collect();
        let head = format!("define {POINTER} @\"{name}\"({list}) gc \"statepoint-example\"");
        Ok(format!("\n{head} personality ptr @__gcc_personality_v0 {{\n{cells}{code}  ret {POINTER} {result}\n}}\n"))
    }

    /// Leaves the value of `form` in a new cell.
    fn evaluate(&mut self, form: &Form<'a>) -> Result {
        let parts = match form {
            Word("nil") => return self.sequence(&[]),
            Word(word) if let Ok(number) = word.parse::<i64>() => return self.number(&number.to_string()),
            Word(name) => {
                let value = self.load(self.variable(name)?);
                self.push(&value);
                return Ok(());
            }
            List(parts) => &parts[..],
        };
        match parts {
            [Word("let"), Word(name), value, body @ ..] => {
                self.evaluate(value)?;
                self.cells.last_mut().into_iter().for_each(|cell| cell.name = name);
                self.sequence(body)?;
                self.keep_last(2);
            }
            [Word("set!"), Word(name), value] => {
                self.evaluate(value)?;
                let value = self.load(self.cells.len() - 1);
                self.store(self.variable(name)?, &value);
            }
            [Word("if"), condition, yes, no] => {
                let ([first, second, end], depth) = (self.labels(), self.cells.len());
                self.branch(condition, &first, &second)?;
                for (label, arm) in [(first, yes), (second, no)] {
                    self.cells.truncate(depth);
                    self.begin(&label);
                    self.evaluate(arm)?;
                    self.line(format!("br label %{end}"));
                }
                self.begin(&end);
            }
            [Word("while"), condition, body @ ..] => {
                let [test, trip, end] = self.labels();
                self.line(format!("br label %{test}"));
                self.begin(&test);
                self.branch(condition, &trip, &end)?;
                self.begin(&trip);
                self.sequence(body)?;
                self.cells.pop();
                self.line(format!("br label %{test}"));
                self.begin(&end);
                self.push("null");
            }
            [Word("try"), attempt, rescue] => {
                let [handler, end] = self.labels();
                self.handlers.push((handler.clone(), self.cells.len()));
                self.evaluate(attempt)?;
                self.handlers.pop();
                self.cells.pop();
                self.line(format!("br label %{end}"));
                self.begin(&handler);
                self.evaluate(rescue)?;
                self.line(format!("br label %{end}"));
                self.begin(&end);
            }
            // The address of the field is a derived pointer while the value is computed.
            [Word(setter @ ("set-car!" | "set-cdr!")), pair, value] => {
                self.evaluate(pair)?;
                let base = self.cells.len() - 1;
                let field = self.field(base, *setter == "set-cdr!");
                self.push(&field);
                self.cells[base + 1].base = base;
                self.evaluate(value)?;
                let (value, field) = (self.load(base + 2), self.load(base + 1));
                self.line(format!("store {POINTER} {value}, {POINTER} {field}"));
                self.keep_last(3);
            }
            [Word(name), operands @ ..] => {
                let first = self.cells.len();
                operands.iter().try_for_each(|operand| self.evaluate(operand))?;
                self.apply(name, first)?;
            }
            _ => return Err(format!("{form:?} cannot be evaluated")),
        }
        Ok(())
    }

    /// Replaces the cells from `first` on by what the function `name` makes of them.
    fn apply(&mut self, name: &str, first: usize) -> Result {
        let result = match (name, self.cells.len() - first) {
            ("car" | "cdr", 1) => self.read(first, name == "cdr", POINTER),
            ("cons", 2) => {
                self.call("allocate", &[format!("i64 {PAIR}")]);
                for second in [false, true] {
                    let (value, field) = (self.load(first + usize::from(second)), self.field(first + 2, second));
                    self.line(format!("store {POINTER} {value}, {POINTER} {field}"));
                }
                self.pop()
            }
            ("+" | "-" | "*" | "<", 2) => {
                let operands =
                    format!("i64 {}, {}", self.read(first, false, "i64"), self.read(first + 1, false, "i64"));
                let operations = [("+", "add"), ("-", "sub"), ("*", "mul")];
                if let Some((_, operation)) = operations.iter().find(|(symbol, _)| *symbol == name) {
                    let number = self.value(format!("{operation} {operands}"));
                    self.cells.truncate(first);
                    return self.number(&number);
                }
                let (holds, left) = (self.value(format!("icmp slt {operands}")), self.load(first));
                self.value(format!("select i1 {holds}, {POINTER} {left}, {POINTER} null"))
            }
            _ => {
                let cells = first..self.cells.len();
                let arguments: Vec<_> = cells.map(|cell| format!("{POINTER} {}", self.load(cell))).collect();
                self.cells.truncate(first);
                self.call(name, &arguments);
                return Ok(());
            }
        };
        self.cells.truncate(first);
        self.push(&result);
        Ok(())
    }

    /// Calls `name` at a safepoint, and leaves its result in a new cell.
    fn call(&mut self, name: &str, arguments: &[String]) {
        let mut call = format!("{POINTER} @\"{name}\"({})", arguments.join(", "));
        if self.statepoints {
            let types: Vec<_> = arguments.iter().filter_map(|argument| Some(argument.rsplit_once(' ')?.0)).collect();
            let target = format!("ptr elementtype({POINTER} ({})) @\"{name}\", i32 {}", types.join(", "), types.len());
            let arguments: String = arguments.iter().map(|argument| format!("{argument}, ")).collect();
            let live: Vec<_> = (0..self.cells.len()).map(|cell| format!("{POINTER} {}", self.load(cell))).collect();
            call = format!(
                "token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, {target}, \
                 i32 0, {arguments}i32 0, i32 0) [\"gc-live\"({})]",
                live.join(", ")
            );
        }
        let mut result = match self.handlers.last().cloned() {
            None => self.value(format!("call {call}")),
            Some((handler, kept)) => {
                let [normal, pad] = self.labels();
                let token = self.value(format!("invoke {call} to label %{normal} unwind label %{pad}"));
                self.begin(&pad);
                let landed = self.value("landingpad token cleanup".into());
                self.relocate(&landed, kept);
                self.line(format!("br label %{handler}"));
                self.begin(&normal);
                token
            }
        };
        self.relocate(&result, self.cells.len());
        if self.statepoints {
            result = self.value(format!("call {POINTER} @llvm.experimental.gc.result.p1(token {result})"));
        }
        self.push(&result);
    }

    fn relocate(&mut self, token: &str, count: usize) {
        for cell in 0..if self.statepoints { count } else { 0 } {
            let arguments = format!("token {token}, i32 {}, i32 {cell}", self.cells[cell].base);
            let moved = self.value(format!("call {POINTER} @llvm.experimental.gc.relocate.p1({arguments})"));
            self.store(cell, &moved);
        }
    }

    fn sequence(&mut self, forms: &[Form<'a>]) -> Result {
        self.push("null");
        for form in forms {
            self.cells.pop();
            self.evaluate(form)?;
        }
        Ok(())
    }

    fn branch(&mut self, condition: &Form<'a>, yes: &str, no: &str) -> Result {
        self.evaluate(condition)?;
        let value = self.pop();
        let holds = self.value(format!("icmp ne {POINTER} {value}, null"));
        self.line(format!("br i1 {holds}, label %{yes}, label %{no}"));
        Ok(())
    }

    fn number(&mut self, number: &str) -> Result {
        self.call("allocate", &[format!("i64 {NUMBER}")]);
        let field = self.field(self.cells.len() - 1, false);
        self.line(format!("store i64 {number}, {POINTER} {field}"));
        Ok(())
    }

    fn field(&mut self, cell: usize, second: bool) -> String {
        let object = self.load(cell);
        self.value(format!("getelementptr i64, {POINTER} {object}, i64 {}", 1 + u8::from(second)))
    }

    fn read(&mut self, cell: usize, second: bool, ty: &str) -> String {
        let field = self.field(cell, second);
        self.value(format!("load {ty}, {POINTER} {field}"))
    }

    fn variable(&self, name: &str) -> Result<usize> {
        self.cells.iter().rposition(|cell| cell.name == name).ok_or_else(|| format!("{name} is not a variable"))
    }

    fn push(&mut self, value: &str) {
        self.store(self.cells.len(), value);
        self.cells.push(Cell { name: "", base: self.cells.len() });
        self.most_cells = self.most_cells.max(self.cells.len());
    }

    fn pop(&mut self) -> String {
        self.cells.pop();
        self.load(self.cells.len())
    }

    /// Replaces the last `count` cells by the last one.
    fn keep_last(&mut self, count: usize) {
        let last = self.pop();
        self.cells.truncate(self.cells.len() + 1 - count);
        self.push(&last);
    }

    fn load(&mut self, cell: usize) -> String {
        self.value(format!("load {POINTER}, ptr %c{cell}"))
    }

    fn store(&mut self, cell: usize, value: &str) {
        self.line(format!("store {POINTER} {value}, ptr %c{cell}"));
    }

    fn labels<const N: usize>(&mut self) -> [String; N] {
        self.names += N;
        std::array::from_fn(|position| format!("n{}", self.names - position))
    }

    fn value(&mut self, instruction: String) -> String {
        let [name] = self.labels();
        self.line(format!("%{name} = {instruction}"));
        format!("%{name}")
    }

    fn begin(&mut self, label: &str) {
        _ = writeln!(self.code, "{label}:");
    }

    fn line(&mut self, instruction: String) {
        _ = writeln!(self.code, "  {instruction}");
    }
}
