//! What a Rust file says about its lines and about how its tests may be run.

use testsift_syntax::{RustFile, RustModule};

pub(super) struct Outline {
    lines: testsift_syntax::Outline,
    pub(super) modules: Vec<RustModule>,
    /// Each test function's path within the file, and its line.
    pub(super) tests: Vec<(String, u32)>,
    /// A `static` may be a cache, so what a test runs may depend on the tests before it.
    pub(super) keeps_state: bool,
    /// The tests guard something with a lock, which only works within one process.
    pub(super) takes_turns: bool,
}

impl Outline {
    /// `None` if the text is too long to parse.
    pub(super) fn of(source: &str) -> Option<Self> {
        let file = RustFile::parse(source)?;
        let (mut keeps_state, mut takes_turns) = (false, file.has_serial_tests);
        let tokens = &file.outline.tokens;
        let from = |byte| tokens.partition_point(|token| (token.bytes.start as usize) < byte);
        for bytes in &file.statics {
            let tokens = tokens[from(bytes.start)..from(bytes.end)].iter();
            let words = tokens.map(|token| token.text(source));
            let head: Vec<&str> = words.take_while(|word| *word != "{").collect();
            let is_lock = head.iter().any(|word| matches!(*word, "Mutex" | "RwLock"));
            keeps_state |= is_lock || head.iter().any(|word| is_changeable(word));
            // A lock around nothing stands for a file, a port or the like.
            takes_turns |= is_lock && head.windows(3).any(|words| words == ["<", "(", ")"]);
        }
        Some(Self {
            lines: file.outline,
            modules: file.modules,
            tests: file.tests,
            keeps_state,
            takes_turns,
        })
    }

    pub(super) fn has_code(&self, line: usize) -> bool {
        self.lines.has_code(line as u32)
    }

    pub(super) fn is_test(&self, line: usize) -> bool {
        self.lines.is_test(line as u32)
    }

    /// The innermost named function, as `function` or `Type::method`.
    pub(super) fn function_at(&self, line: usize) -> Option<String> {
        Some(self.lines.functions_at(line as u32).next()?.path("::"))
    }
}

fn is_changeable(word: &str) -> bool {
    matches!(word, "mut" | "ref")
        || word.ends_with("Cell")
        || ["Once", "Lazy"].iter().any(|start| word.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line ends with a comment that has its function, or `-` if it is not measured.
    const ANNOTATED: &str = r#"
/// A comment with fn fake() { in it.              // -
impl<'a, F: Fn() -> u8> fmt::Debug for a::Parser<'a, F> where F: Copy { // ?
    pub fn show(&self, x: impl Read) -> &'static str { // Parser::show
        let call: fn(u8) = |_| {                   // Parser::show
            "}"                                    // Parser::show
        };                                         // -
        fn inner() {}                              // inner
        #[cfg(test)]                               // -
        log();                                     // -
        // A remark.                               // -
        match x { #[cfg(test)] A => 1,             // -
            B => 2 }                               // Parser::show
    }                                              // -
}                                                  // -
trait Shape { fn area(&self); }                    // ?
wrap! { fn wrapped() { 1 } }                       // wrapped
#[cfg(not(test))] fn real() {}                     // real
#[cfg(any(test, unix))] fn both() {}               // both
#[cfg(all(unix, test))] fn support<A, B>() {}      // -
#[cfg(test)] #[path = "other.rs"] mod checks;      // -
#[cfg(test)]                                       // -
mod tests {                                        // -
    #[tokio::test(start_paused = true)]            // -
    async fn waits() { go() }                      // -
}                                                  // -
fn r#last() {}                                     // last
"#;

    #[test]
    fn finds_functions_and_tests() {
        let outline = Outline::of(ANNOTATED).unwrap();
        for (line, text) in (1..).zip(ANNOTATED.lines()).skip(1) {
            let function = outline.function_at(line).unwrap_or("?".into());
            let is_measured = outline.has_code(line) && !outline.is_test(line);
            let found = if is_measured { &function } else { "-" };
            assert_eq!(Some(found), text.rsplit("// ").next(), "{text}");
        }
        assert_eq!(outline.tests, [("tests::waits".to_owned(), 25)]);
        let [module] = &outline.modules[..] else {
            panic!("{:?}", outline.modules);
        };
        assert_eq!(module.names, ["checks"]);
        assert!(module.is_test && module.path.as_deref() == Some("other.rs"));
    }

    #[test]
    fn notices_state_that_outlives_a_test() {
        for (source, keeps_state, takes_turns) in [
            (
                "static NAMES: &[&str] = &[]; fn f(x: &'static mut u8) {}",
                false,
                false,
            ),
            (
                "pub static TABLE: LazyLock<u8> = LazyLock::new(|| { 1 });",
                true,
                false,
            ),
            (
                "lazy_static! { static ref WORD: Regex = word(); }",
                true,
                false,
            ),
            ("static PORT: Mutex<()> = Mutex::new(());", true, true),
            ("static IDS: AtomicU8 = AtomicU8::new(0);", false, false),
            ("#[test] #[serial] fn alone() {}", false, true),
        ] {
            let outline = Outline::of(source).unwrap();
            let found = (outline.keeps_state, outline.takes_turns);
            assert_eq!(found, (keeps_state, takes_turns), "{source}");
        }
    }
}
