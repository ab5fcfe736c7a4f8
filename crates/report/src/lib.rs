//! Tables, plots and pages, from plain values.
//!
//! A [`Table`] becomes aligned text or CSV, a [`plot::Figure`] a PNG or SVG image, and a [`Page`]
//! an HTML file that shows a ranking.
//! Users' text stays text in each of them.
//!
//! ```
//! use testsift_report::Table;
//!
//! let mut table = Table::new(["Test", "Seconds"]);
//! table.push(["=parses", "-0.5"]);
//! assert_eq!(table.to_csv(), "Test,Seconds\n'=parses,-0.5\n");
//! ```

mod document;
mod escape;
mod page;
pub mod plot;
mod table;

pub use document::Document;
pub use escape::{spreadsheet_text, terminal_text};
pub use page::Page;
pub use table::Table;
