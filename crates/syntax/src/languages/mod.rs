//! A module per language, and the endings of its files.

mod c;
mod go;
pub(crate) mod java;
mod javascript;
mod python;
pub(crate) mod rust;

use testsift_core::outline::Outline;

use crate::language::Language;

/// The language of a file, by the ending of its name.
pub fn language_of(path: &str) -> Option<Language> {
    let (_, ending) = path.rsplit_once('.')?;
    Some(match ending.to_ascii_lowercase().as_str() {
        "py" | "pyi" | "pyw" => Language::PYTHON,
        "rs" => Language::RUST,
        "go" => Language::GO,
        "java" => Language::JAVA,
        "js" | "mjs" | "cjs" | "jsx" | "tsx" => Language::TSX,
        "ts" | "mts" | "cts" => Language::TYPESCRIPT,
        "c" => Language::C,
        "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "inl" | "ipp" => Language::CPP,
        _ => return None,
    })
}

/// The outline of the file `path`, which holds `text`, if its language is known.
pub fn outline(path: &str, text: &str) -> Option<Outline> {
    language_of(path)?.outline_of_file(path, text)
}

/// Whether the file `path`, which holds `text`, has no syntax error, if its language is known. C's
/// and C++'s macros can make a sound file look wrong.
pub fn is_well_formed(path: &str, text: &str) -> Option<bool> {
    let is_python = path.ends_with(".py");
    Some(language_of(path)?.is_well_formed(text)? && (!is_python || python::is_well_indented(text)))
}
