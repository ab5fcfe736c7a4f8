use testsift_syntax::{edits, is_well_formed};

/// In each, line 3 is a branch, 4 an assignment and 6 gives the result.
const PROGRAMS: [(&str, &str); 7] = [
    (
        "a.py",
        "N = 1 + 2\ndef f(a, b):\n if a < 3 and b:\n  a += g(a)\n\n return a * 2\n",
    ),
    (
        "a.rs",
        "const N: u8 = 1 + 2;\nfn f() {\nif a < 3 && b {\na += g(a);\n}\nreturn a * 2;\n}",
    ),
    (
        "a.go",
        "package p; const N = 1 + 2\nfunc f() {\nif a < 3 && b {\na += g(a)\n}\nreturn a * 2\n}\n",
    ),
    (
        "A.java",
        "class A { int N = 1 + 2;\nint f() {\nif (a < 3 && b)\na += g(a);\nelse h();\nreturn a * 2;\n} }",
    ),
    (
        "a.js",
        "const N = 1 + 2\nfunction f() {\nif (a < 3 && b)\na += g(a)\nelse h()\nreturn a * 2\n}",
    ),
    (
        "a.c",
        "int N = 1 + 2;\nint f() {\nif (a < 3 && b)\na += g(a);\nelse h();\nreturn a * 2;\n}",
    ),
    (
        "a.cpp",
        "int N = 1 + 2;\nint f() {\nif (a < 3 && b)\na += g(a);\nelse h();\nreturn a * 2;\n}",
    ),
];

fn described(file: &str, text: &str, line: u32) -> Vec<String> {
    let edits = edits(file, text, line).into_iter();
    edits.map(|edit| edit.description).collect()
}

#[test]
fn every_language_has_the_same_kinds_of_edit_inside_functions() {
    for (file, text) in PROGRAMS {
        assert_eq!(described(file, text, 1), [""; 0], "{file}");
        let of_branch = described(file, text, 3);
        assert_eq!(
            of_branch[..4],
            [
                "always meet the condition",
                "never meet the condition",
                "negate the condition",
                "ignore `a < 3`"
            ],
            "{file}"
        );
        assert_eq!(of_branch[5..], ["replace `3` by `4`"], "{file}");
        assert_eq!(
            described(file, text, 4),
            [
                "skip the statement",
                "replace `+=` by `-=`",
                "replace `g(a)` by `(a)`"
            ],
            "{file}"
        );
    }
}

#[test]
fn an_edited_text_differs_on_its_line_and_is_well_formed() {
    for (file, text) in PROGRAMS {
        for line in 1..=6 {
            for edit in edits(file, text, line) {
                let edited = edit.apply(text);
                let pairs = (1..).zip(text.lines().zip(edited.lines()));
                let differing = pairs.filter(|(_, (old, new))| old != new);
                assert_eq!(differing.map(|(at, _)| at).collect::<Vec<u32>>(), [line]);
                assert_eq!(is_well_formed(file, &edited), Some(true), "{edited}");
            }
        }
        assert_eq!(is_well_formed(file, &text.replace(")", "")), Some(false));
    }
    assert_eq!(is_well_formed("a.txt", "("), None);
}

#[test]
fn a_loop_is_never_made_endless_and_a_pattern_is_not_negated() {
    let of_loop = described("a.py", "def f():\n while a:\n  pass", 2);
    assert_eq!(of_loop, ["never meet the condition"]);
    assert!(described("a.rs", "fn f() {\nif let A = a {}\n}", 2).is_empty());
}
