//! The JIT through the library, and through `skelp run`.

#![cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
#![expect(unsafe_code, reason = "calling compiled code")]

mod run;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::ptr::NonNull;
use std::{fs, mem, panic, thread};

use skelp::jit::{self, Host, Module};
use skelp::{ErrorKind, Level, Options};

thread_local! {
    /// The bytes that this thread has allocated and not freed.
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    /// The digits that modules have passed to `note`.
    static NOTES: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        unsafe { System.dealloc(memory, layout) }
    }
}

extern "C" fn note(digit: u64) {
    NOTES.set(10 * NOTES.get() + digit);
}

extern "C-unwind" fn fail() {
    panic::resume_unwind(Box::new(7_u8));
}

static NUMBERS: [i64; 2] = [40, 2];

fn try_load(source: &str, options: &Options) -> skelp::Result<Module> {
    let resolver = |name: &CStr| match name.to_bytes() {
        b"note" => NonNull::new(note as *mut c_void),
        b"fail" => NonNull::new(fail as *mut c_void),
        b"numbers" => Some(NonNull::from(&NUMBERS).cast()),
        _ => None,
    };
    unsafe {
        jit::load(source.as_bytes(), options, &Host { resolver: Some(&resolver), debugger: true, ..Host::default() })
    }
}

fn load(source: &str) -> Module {
    try_load(source, &Options::default()).unwrap()
}

fn call(module: &Module, name: &str) -> i64 {
    let function: extern "C-unwind" fn() -> i64 = unsafe { mem::transmute(module.address(name).unwrap()) };
    function()
}

#[test]
fn reaches_the_host_whatever_the_front_end_assumed() {
    let source = r#"
        @numbers = external dso_local global [2 x i64]
        @second = constant ptr getelementptr (i64, ptr @numbers, i64 1)
        @text = private constant [4 x i8] c"abc\00"
        @absent = extern_weak global i8
        declare dso_local i64 @strlen(ptr)
        declare hidden double @cbrt(double)
        define i64 @f() {
          %a = load i64, ptr @numbers
          %p = load ptr, ptr @second
          %b = load i64, ptr %p
          %c = call i64 @strlen(ptr @text)
          %r = call double @cbrt(double 64.0)
          %d = fptosi double %r to i64
          %e = ptrtoint ptr @absent to i64
          %ab = add i64 %a, %b
          %cd = mul i64 %c, %d
          %s = add i64 %ab, %cd
          %t = add i64 %s, %e
          ret i64 %t
        }
        !llvm.module.flags = !{!0}
        !0 = !{i32 7, !"PIE Level", i32 2}"#;
    for level in [Level::None, Level::Full] {
        for code_model in [None, Some(skelp::CodeModel::Large)] {
            let module = try_load(source, &Options { level, code_model, ..Options::default() }).unwrap();
            assert_eq!(call(&module, "f"), 54);
            assert!(module.address("text").is_none() && module.address("strlen").is_none());
        }
    }
}

#[test]
fn says_why_it_cannot_link() {
    let failure = |source| try_load(source, &Options::default()).map(drop).unwrap_err();
    let missing = failure("declare void @nowhere()\ndefine void @f() {\n call void @nowhere()\n ret void\n}");
    assert_eq!((missing.kind(), missing.message()), (ErrorKind::Link, "undefined symbol @nowhere"));
    assert_eq!(failure("@vast = global [1125899906842624 x i8] zeroinitializer").kind(), ErrorKind::Unsupported);
    assert!(failure(r#"module asm ".section .both,\22awx\22; nop""#).message().contains("writable and executable"));
    if cfg!(feature = "aarch64") {
        assert!(failure("target triple = \"aarch64-linux-gnu\"").message().contains("another architecture"));
    }
}

#[test]
fn protects_each_kind_of_memory() {
    let module = load(
        "@fixed = constant ptr @f\n@varied = global i8 1, align 65536\n@shared = common global i64 0, align 64\n\
         define void @f() {\n ret void\n}",
    );
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    for (name, access, alignment) in
        [("f", "r-x", 1), ("fixed", "r--", 8), ("varied", "rw-", 65536), ("shared", "rw-", 64)]
    {
        let address = module.address(name).unwrap().addr().get();
        let holds = |line: &&str| {
            let mut bounds = line.split(['-', ' ']).map(|bound| usize::from_str_radix(bound, 16).unwrap());
            (bounds.next().unwrap()..bounds.next().unwrap()).contains(&address)
        };
        assert!(maps.lines().find(holds).unwrap().contains(access) && address.is_multiple_of(alignment), "{name}");
    }
}

#[test]
fn runs_constructors_by_priority_and_exit_handlers_on_drop() {
    let noting = |digit| format!("define internal void @n{digit}() {{\n call void @note(i64 {digit})\n ret void\n}}\n");
    let list = |name, first, second| {
        let entry = "{ i32, ptr, ptr }";
        format!(
            "@llvm.global_{name} = appending global [2 x {entry}] \
             [{entry} {{ i32 1000, ptr @{first}, ptr null }}, {entry} {{ i32 200, ptr @{second}, ptr null }}]\n"
        )
    };
    let source = (1..=5).map(noting).collect::<String>()
        + &list("ctors", "n2", "n1")
        + &list("dtors", "n4", "n5")
        + "declare void @note(i64)\ndeclare i32 @atexit(ptr)\n\
           define i64 @f() {\n %s = call i32 @atexit(ptr @n3)\n %t = sext i32 %s to i64\n ret i64 %t\n}";
    let module = load(&source);
    assert_eq!((call(&module, "f"), NOTES.get()), (0, 12));
    drop(module);
    assert_eq!(NOTES.get(), 12345);
}

const COUNTER: &str = "
    @count = dso_local thread_local(localexec) global i64 10
    @zero = internal thread_local global i64 0, align 128
    define i64 @next() uwtable {
      %old = load i64, ptr @count
      %z = load i64, ptr @zero
      %low = ptrtoint ptr @zero to i7
      %misaligned = zext i7 %low to i64
      %nothing = add i64 %z, %misaligned
      %one = add i64 %nothing, 1
      %new = add i64 %old, %one
      store i64 %new, ptr @count
      ret i64 %new
    }";

#[test]
fn gives_each_thread_and_module_its_own_thread_locals() {
    let (first, second) = (load(COUNTER), load(COUNTER));
    assert_eq!([call(&first, "next"), call(&first, "next"), call(&second, "next")], [11, 12, 11]);
    assert_eq!(thread::scope(|scope| scope.spawn(|| call(&first, "next")).join().unwrap()), 11);
    assert_eq!(call(&first, "next"), 13);
}

#[test]
fn unwinds_through_its_frames() {
    let module = load(
        "declare void @fail()\ndeclare void @note(i64)\ndeclare i32 @__gcc_personality_v0(...)
        define i64 @f() personality ptr @__gcc_personality_v0 {
          invoke void @fail() to label %done unwind label %clean
        done:
          ret i64 0
        clean:
          %e = landingpad { ptr, i32 } cleanup
          call void @note(i64 9)
          resume { ptr, i32 } %e
        }",
    );
    let cause = panic::catch_unwind(panic::AssertUnwindSafe(|| call(&module, "f"))).unwrap_err();
    assert_eq!((cause.downcast_ref(), NOTES.get()), (Some(&7_u8), 9));
}

#[test]
fn links_ifuncs_section_bounds_and_inline_assembly() {
    let module = load(
        r#"@a = global i64 1, section "listed"
        @b = global i64 2, section "listed"
        @__start_listed = external global i64
        @__stop_listed = external global i64
        @chosen = ifunc i64 (), ptr @choose
        define internal ptr @choose() {
          ret ptr @size
        }
        define internal i64 @size() {
          %end = ptrtoint ptr @__stop_listed to i64
          %start = ptrtoint ptr @__start_listed to i64
          %size = sub i64 %end, %start
          ret i64 %size
        }
        define i64 @f() {
          %size = call i64 @chosen()
          %more = call i64 asm "incq $0", "=r,0"(i64 %size)
          ret i64 %more
        }"#,
    );
    assert_eq!([call(&module, "chosen"), call(&module, "f")], [16, 17]);
}

#[test]
fn frees_its_memory_on_drop() {
    let round = || {
        let module = load(COUNTER);
        assert_eq!(call(&module, "next"), 11);
        module.address("next").unwrap()
    };
    round();
    let before = LIVE_BYTES.get();
    let mut addresses: Vec<_> = (0..200).map(|_| round()).collect();
    addresses.sort();
    addresses.dedup();
    assert!(addresses.len() < 100, "the pages are not reused");
    drop(addresses);
    assert_eq!(LIVE_BYTES.get(), before);
}
