//! The files and lines that the text of a failure points to, innermost first.
//!
//! Python's and pytest's tracebacks are read, the JVM's traces with their causes, and any
//! `path:line`, as JavaScript, Rust, Go and the sanitizers print it.

use crate::Frame;

/// No path is longer.
const LONGEST_PATH: usize = 1024;
const BEFORE_PATH: [char; 7] = [' ', '\t', '(', '[', '"', '\'', ':'];

/// The frames in `text`, for a reader who cannot look at the files. A path in `path:line` is taken
/// to have no spaces.
///
/// ```
/// let frames = testsift_core::stack::frames("at shop.Cart.add(Cart.java:3)");
/// assert_eq!((frames[0].file.as_str(), frames[0].line), ("shop/Cart.java", 3));
/// ```
pub fn frames(text: &str) -> Vec<Frame> {
    let frame = |place: Place<'_>| {
        let path = if place.is_quoted {
            place.head.to_owned()
        } else {
            last_path(place.head)
        };
        Frame::new(path.replace('\\', "/"), place.line)
    };
    places(text).into_iter().map(frame).collect()
}

/// The frames in `text` whose file `exists`. A path may hold spaces and brackets, so only that can
/// tell where it starts.
pub fn frames_among(text: &str, exists: impl Fn(&str) -> bool) -> Vec<Frame> {
    let frame = |Place { head, line, .. }: Place<'_>| {
        let starts = head.match_indices(BEFORE_PATH).map(|(at, _)| at + 1);
        let mut paths = [0].into_iter().chain(starts).map(|start| &head[start..]);
        Some(Frame::new(paths.find(|path| exists(path))?, line))
    };
    // A longer line of output is data.
    let lines = text.lines().filter(|line| line.len() <= LONGEST_PATH);
    let text = lines.collect::<Vec<_>>().join("\n");
    places(&text).into_iter().filter_map(frame).collect()
}

struct Place<'a> {
    /// Text that ends with the path.
    head: &'a str,
    /// All of `head` is the path.
    is_quoted: bool,
    line: u32,
}

fn places(text: &str) -> Vec<Place<'_>> {
    let is_python = |place: &Place<'_>| place.is_quoted || place.head.ends_with(".py");
    // A root cause is printed last, and is the deepest.
    let lines = text.rsplit("Caused by:").flat_map(str::lines);
    let (mut places, others): (Vec<_>, Vec<_>) = lines.flat_map(places_on).partition(is_python);
    places.reverse();
    places.extend(others);
    places
}

/// `File "a.py", line 3`, or each `a.c:3`.
fn places_on(line: &str) -> impl Iterator<Item = Place<'_>> {
    let quoted = line.split_once("File \"").and_then(|(_, rest)| {
        let (head, rest) = rest.split_once("\", line ")?;
        Some(Place {
            head,
            is_quoted: true,
            line: leading_number(rest)?,
        })
    });
    let bare = line.match_indices(':').filter_map(|(at, _)| {
        let number = leading_number(&line[at + 1..])?;
        let head = &line[line.ceil_char_boundary(at.saturating_sub(LONGEST_PATH))..at];
        let before_extension = head.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
        (before_extension.ends_with('.') && before_extension.len() < head.len()).then_some(Place {
            head,
            is_quoted: false,
            line: number,
        })
    });
    quoted.into_iter().chain(bare)
}

fn leading_number(text: &str) -> Option<u32> {
    let mut parts = text.split(|c: char| !c.is_ascii_digit());
    parts.next()?.parse().ok()
}

/// The path that ends `head`. The JVM's `org.Cart.add(Cart.java` has its folders in the method.
fn last_path(head: &str) -> String {
    let word = head.rsplit(char::is_whitespace).next().unwrap_or(head);
    let (method, path) = word.rsplit_once('(').unwrap_or(("", word));
    let path = path.rsplit([':', '"', '\'']).next().unwrap_or(path);
    let class = method.rsplit('/').next().unwrap_or(method);
    match class.rsplitn(3, '.').nth(2) {
        Some(package) => format!("{}/{path}", package.replace('.', "/")),
        None => path.trim_start_matches("./").to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(frames: &[Frame]) -> String {
        let show = |frame: &Frame| format!("{}:{}", frame.file, frame.line);
        frames.iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn reads_each_languages_traces_innermost_first() {
        for (text, expected) in [
            (
                "E at app//a.b.C$D.f(C.java:3) at T.t(T.java:9) Caused by: E at a.G.<init>(G.java:1)",
                "a/G.java:1 a/b/C.java:3 T.java:9",
            ),
            (
                "  File \"t.py\", line 9, in t\n  File \"s\\a b.py\", line 3, in f",
                "s/a b.py:3 t.py:9",
            ),
            ("t.py:9: in t\n    f()\na.py:3: KeyError", "a.py:3 t.py:9"),
            (
                "Error\n at f (/ci/a.js:3:7)\n at /ci/t.js:9:1",
                "/ci/a.js:3 /ci/t.js:9",
            ),
            ("panicked at ./src/a.rs:3:7:\nno", "src/a.rs:3"),
            ("p.f(...)\n\t/ci/p.go:7 +0x1d", "/ci/p.go:7"),
        ] {
            assert_eq!(shown(&frames(text)), expected);
        }
    }

    #[test]
    fn finds_paths_with_spaces_among_other_words() {
        let text =
            "check: /my app/a.c:12: main: Assertion failed\n  at f (b.js:3:9) on host.com:80";
        let exists = |path: &str| ["/my app/a.c", "b.js"].contains(&path);
        assert_eq!(shown(&frames_among(text, exists)), "/my app/a.c:12 b.js:3");
    }
}
