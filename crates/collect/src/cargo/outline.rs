//! What a Rust file's tokens say about its lines: which hold code, in which function, and which
//! are tests.
//!
//! Tokens are enough for that, in any edition and inside macros, where a parser sees no items.

use std::ops::RangeInclusive;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// Real code nests far less, and deeper groups are left to their surroundings.
const DEEPEST_GROUP: usize = 200;

#[derive(Clone, Copy, Debug, Default)]
struct Line {
    /// It has more than comments, brackets and separators.
    has_code: bool,
    is_test: bool,
    function: Option<u32>,
}

/// A `mod NAME;`, whose items are in another file.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Module {
    /// The inline modules around it, then its name.
    pub(super) names: Vec<String>,
    /// The value of `#[path]`.
    pub(super) path: Option<String>,
    pub(super) is_test: bool,
}

#[derive(Debug, Default)]
pub(super) struct Outline {
    lines: Vec<Line>,
    functions: Vec<String>,
    pub(super) modules: Vec<Module>,
    /// Each test function's path within the file, and its line.
    pub(super) tests: Vec<(String, u32)>,
    /// A `static` may be a cache, so what a test runs may depend on the tests before it.
    pub(super) keeps_state: bool,
    /// The tests guard something with a lock, which only works within one process.
    pub(super) takes_turns: bool,
}

/// What lies around a token.
#[derive(Clone, Default)]
struct Context {
    modules: Vec<String>,
    /// The type of an `impl`, or a trait.
    owner: Option<String>,
    is_test: bool,
}

/// The item that the latest tokens have begun.
#[derive(Default)]
struct Item {
    first_line: Option<usize>,
    is_test: bool,
    is_test_function: bool,
    path: Option<String>,
    /// Its keyword, and the keyword's position.
    keyword: Option<(&'static str, usize)>,
}

impl Outline {
    /// `None` if the text is not made of Rust's tokens.
    pub(super) fn of(source: &str) -> Option<Self> {
        let mut outline = Self {
            lines: vec![Line::default(); source.lines().count() + 2],
            ..Self::default()
        };
        outline.read(source.parse().ok()?, &Context::default(), 0);
        Some(outline)
    }

    pub(super) fn has_code(&self, line: usize) -> bool {
        self.lines.get(line).is_some_and(|line| line.has_code)
    }

    pub(super) fn is_test(&self, line: usize) -> bool {
        self.lines.get(line).is_some_and(|line| line.is_test)
    }

    /// The innermost named function, as `function` or `Type::method`.
    pub(super) fn function_at(&self, line: usize) -> Option<&str> {
        let index = self.lines.get(line)?.function?;
        Some(&self.functions[index as usize])
    }

    fn lines_in(&mut self, range: RangeInclusive<usize>) -> &mut [Line] {
        self.lines.get_mut(range).unwrap_or_default()
    }

    fn read(&mut self, stream: TokenStream, outer: &Context, depth: usize) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut item = Item::default();
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let line = token.span().start().line;
            let first_line = *item.first_line.get_or_insert(line);
            let mut ends_item = false;
            match (token, &tokens[at + 1..]) {
                (TokenTree::Punct(hash), [TokenTree::Group(attribute), ..])
                    if hash.as_char() == '#' =>
                {
                    self.read_attribute(attribute, &mut item);
                    at += 1;
                }
                (
                    TokenTree::Punct(hash),
                    [TokenTree::Punct(_), TokenTree::Group(attribute), ..],
                ) if hash.as_char() == '#' => {
                    self.read_attribute(attribute, &mut item);
                    // An inner attribute is about all that follows.
                    if item.is_test {
                        let last = tokens.last().map_or(line, |last| last.span().end().line);
                        self.mark_tests(line..=last);
                    }
                    item = Item::default();
                    at += 2;
                }
                (TokenTree::Group(group), _) if depth < DEEPEST_GROUP => {
                    ends_item = group.delimiter() == Delimiter::Brace;
                    let mut inner = outer.clone();
                    inner.is_test |= item.is_test;
                    if let (true, Some((keyword, start))) = (ends_item, item.keyword) {
                        self.enter(keyword, &tokens[start..=at], &item, &mut inner);
                    }
                    self.read(group.stream(), &inner, depth + 1);
                }
                (TokenTree::Punct(mark), _) if matches!(mark.as_char(), ';' | ',') => {
                    // Fields, arguments and the arms of a match end with a comma.
                    ends_item = mark.as_char() == ';' || item.keyword.is_none();
                    if let (true, Some((keyword, start))) = (ends_item, item.keyword) {
                        self.declare(keyword, &tokens[start + 1..at], &item, outer);
                    }
                }
                (TokenTree::Group(_), _) => {}
                _ => {
                    self.lines_in(line..=line)
                        .iter_mut()
                        .for_each(|line| line.has_code = true);
                    item.keyword = item
                        .keyword
                        .or_else(|| Some((keyword_at(&tokens, at)?, at)));
                }
            }
            if ends_item {
                if item.is_test {
                    self.mark_tests(first_line..=token.span().end().line);
                }
                item = Item::default();
            }
            at += 1;
        }
    }

    fn mark_tests(&mut self, range: RangeInclusive<usize>) {
        self.lines_in(range)
            .iter_mut()
            .for_each(|line| line.is_test = true);
    }

    fn read_attribute(&mut self, attribute: &Group, item: &mut Item) {
        let tokens: Vec<TokenTree> = attribute.stream().into_iter().collect();
        let path = tokens
            .iter()
            .take_while(|token| !matches!(token, TokenTree::Group(_)));
        match tokens.as_slice() {
            [name, TokenTree::Group(condition)] if is_word(name, "cfg") => {
                item.is_test |= needs_test(condition, 0);
            }
            [name, _, TokenTree::Literal(value)] => {
                if is_word(name, "path") {
                    item.path = serde_json::from_str(&value.to_string()).ok();
                }
            }
            _ => match path.last().map(ToString::to_string).as_deref() {
                Some("test" | "bench" | "rstest" | "test_case" | "quickcheck") => {
                    (item.is_test, item.is_test_function) = (true, true);
                }
                Some("serial") => self.takes_turns = true,
                _ => {}
            },
        }
    }

    /// `tokens` go from the keyword to the body.
    fn enter(&mut self, keyword: &str, tokens: &[TokenTree], item: &Item, inner: &mut Context) {
        let [first, header @ .., body] = tokens else {
            return;
        };
        let name = || header.first().map(name_of).unwrap_or_default();
        match keyword {
            "mod" => inner.modules.push(name()),
            "trait" => inner.owner = Some(name()),
            "impl" => inner.owner = implemented_type(header),
            "fn" => {
                let line = first.span().start().line;
                if item.is_test_function {
                    let path = [inner.modules.as_slice(), &[name()]].concat().join("::");
                    self.tests.push((path, line as u32));
                }
                let index = self.functions.len() as u32;
                let owner = inner.owner.take();
                self.functions
                    .push(owner.map_or_else(name, |owner| format!("{owner}::{}", name())));
                for line in self.lines_in(line..=body.span().end().line) {
                    line.function = Some(index);
                }
            }
            _ => self.declare(keyword, header, item, inner),
        }
    }

    /// `header` goes from after the keyword to the semicolon.
    fn declare(&mut self, keyword: &str, header: &[TokenTree], item: &Item, outer: &Context) {
        let is_test = outer.is_test || item.is_test;
        match (keyword, header) {
            ("mod", [name]) => self.modules.push(Module {
                names: [outer.modules.as_slice(), &[name_of(name)]].concat(),
                path: item.path.clone(),
                is_test,
            }),
            ("static", _) => {
                for word in header
                    .iter()
                    .filter(|token| matches!(token, TokenTree::Ident(_)))
                {
                    let word = word.to_string();
                    let is_lock = word == "Mutex" || word == "RwLock";
                    self.keeps_state |= is_lock
                        || matches!(word.as_str(), "mut" | "ref")
                        || word.ends_with("Cell")
                        || ["Once", "Lazy"].iter().any(|start| word.starts_with(start));
                    // A lock around nothing stands for a file, a port or the like.
                    self.takes_turns |= is_lock && header.iter().any(is_unit);
                }
            }
            _ => {}
        }
    }
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn is_unit(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis && group.stream().is_empty())
}

fn name_of(token: &TokenTree) -> String {
    if is_mark(token, '$') {
        return "{macro}".to_owned();
    }
    token.to_string().trim_start_matches("r#").to_owned()
}

/// The keyword that begins an item. `'static`, `fn(u8)` and `x: impl Read` begin none.
fn keyword_at(tokens: &[TokenTree], at: usize) -> Option<&'static str> {
    let keyword = ["fn", "mod", "impl", "trait", "static"]
        .into_iter()
        .find(|keyword| is_word(&tokens[at], keyword))?;
    let is_type = at.checked_sub(1).is_some_and(|before| {
        matches!(&tokens[before], TokenTree::Punct(mark) if !matches!(mark.as_char(), ';' | '*'))
    });
    let is_pointer = keyword == "fn" && matches!(tokens.get(at + 1), Some(TokenTree::Group(_)));
    (!is_type && !is_pointer).then_some(keyword)
}

/// Whether a condition holds only in tests: `test`, or `all(test, ...)`.
fn needs_test(condition: &Group, depth: usize) -> bool {
    let tokens: Vec<TokenTree> = condition.stream().into_iter().collect();
    tokens
        .split(|token| is_mark(token, ','))
        .any(|term| match term {
            [word] => is_word(word, "test"),
            [word, TokenTree::Group(terms)] => {
                is_word(word, "all") && depth < DEEPEST_GROUP && needs_test(terms, depth + 1)
            }
            _ => false,
        })
}

/// `Parser` in `<T> fmt::Debug for crate::Parser<T> where T: Read`.
fn implemented_type(header: &[TokenTree]) -> Option<String> {
    let (mut depth, mut name) = (0, None);
    for (at, token) in header.iter().enumerate() {
        let is_arrow = at > 0 && is_mark(&header[at - 1], '-');
        match token {
            _ if is_mark(token, '<') => depth += 1,
            _ if is_mark(token, '>') && !is_arrow => depth -= 1,
            _ if is_word(token, "where") => break,
            TokenTree::Ident(_) if depth == 0 => name = Some(name_of(token)),
            TokenTree::Group(group) if depth == 0 => name = Some(group.to_string()),
            _ => {}
        }
    }
    name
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
            let function = outline.function_at(line).unwrap_or("?");
            let is_measured = outline.has_code(line) && !outline.is_test(line);
            let found = if is_measured { function } else { "-" };
            assert_eq!(Some(found), text.rsplit("// ").next(), "{text}");
        }
        assert_eq!(outline.tests, [("tests::waits".to_owned(), 25)]);
        let module = Module {
            names: vec!["checks".to_owned()],
            path: Some("other.rs".to_owned()),
            is_test: true,
        };
        assert_eq!(outline.modules, [module]);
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
