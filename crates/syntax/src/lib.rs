//! Reads source code with tree-sitter: Python, Rust, Go, Java, JavaScript, TypeScript, C and C++.
//!
//! [`outline`](fn@outline) gives a file's [`Outline`]: its functions, statements, definitions and
//! test code, as plain values. A program that needs one language calls [`Language::outline`] on
//! that language's constant, and links no other grammar. [`RustFile`] and [`JavaFile`] add what only
//! those languages have, and [`edits`](fn@edits) lists the small edits that fit a line.
//!
//! ```
//! let text = "LIMIT = 3\n\nclass Cart:\n    def is_full(self):\n        return len(self) > LIMIT\n";
//! let outline = testsift_syntax::outline("cart.py", text).unwrap();
//!
//! assert_eq!(outline.function_at(5).unwrap().path("."), "Cart.is_full");
//! assert_eq!(outline.definitions[0].names, ["LIMIT"]);
//! ```
//!
//! A file with syntax errors gives what can be made of it. One of more than 8 MiB, or one that takes
//! more than 20 seconds, gives nothing.

mod assembly;
mod dialect;
mod edits;
mod joined_lines;
mod language;
mod languages;
mod marks;
mod place;
mod recent;
mod targets;
mod tokens;

pub use edits::{Edit, edits};
pub use language::Language;
pub use languages::java::{JavaClass, JavaFile, JavaTest};
pub use languages::rust::{RustFile, RustModule};
pub use languages::{is_well_formed, language_of, outline};
pub use testsift_core::outline::Outline;
