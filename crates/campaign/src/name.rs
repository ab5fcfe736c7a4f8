//! The names of subjects and conditions, which become parts of file names and cells of CSV files.

pub(crate) fn check(name: &str) -> Result<(), String> {
    // Beyond ASCII, accents and vowel signs may be characters of their own.
    let is_allowed = |c: char| match c.is_ascii() {
        true => c.is_ascii_alphanumeric() || "-+.() ".contains(c),
        false => !c.is_control() && !c.is_whitespace(),
    };
    let is_valid = name.starts_with(char::is_alphanumeric)
        && !name.ends_with(['.', ' '])
        && name.chars().all(is_allowed);
    is_valid.then_some(()).ok_or_else(|| {
        format!(
            "`{name}` cannot be a name: start with a letter or digit, and go on with those or \
             `-+.()` (an underscore separates the parts of a data file's name)"
        )
    })
}

/// Letter case is ignored, as some file systems do.
pub(crate) fn same(a: &str, b: &str) -> bool {
    a.chars()
        .flat_map(char::to_lowercase)
        .eq(b.chars().flat_map(char::to_lowercase))
}
