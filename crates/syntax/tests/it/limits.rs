use testsift_core::outline::Token;
use testsift_syntax::outline;

const FILES: [&str; 8] = [
    "a.py", "a.rs", "a.go", "A.java", "a.js", "a.ts", "a.c", "a.cpp",
];

#[test]
fn deep_nesting_overflows_no_stack() {
    let depth = 20_000;
    for file in FILES {
        for (open, close) in [("(", ")"), ("{", "}")] {
            let text = format!("x = m!{}1{};", open.repeat(depth), close.repeat(depth));
            assert!(outline(file, &text).unwrap().has_code(1), "{file}");
        }
    }
}

#[test]
fn a_huge_file_or_an_unknown_language_has_no_outline() {
    assert!(outline("a.py", &"a = 1\n".repeat(2 << 20)).is_none());
    assert!(outline("a.sh", "a=1").is_none());
}

#[test]
fn every_start_of_a_muddled_text_has_its_tokens_in_order() {
    let text = "\u{feff}#[cfg(test)] m!{ #[a] $( fn $é()* impl\r\n#define A(b) \\\n 1\nclass A { f\"{x}\" `${y}` def f(: func (*) /* '";
    for file in FILES {
        for (end, _) in text.char_indices() {
            let tokens = outline(file, &text[..end]).unwrap().tokens;
            let in_order =
                |a: &Token, b: &Token| a.bytes.end <= b.bytes.start && a.last_line <= b.line;
            assert!(tokens.is_sorted_by(in_order), "{file}: {}", &text[..end]);
        }
    }
}
