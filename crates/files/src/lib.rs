//! The plumbing of files, each kind once.
//!
//! [`open_text`] and [`decode`] give UTF-8 whatever a file was saved in, and [`Lines`] numbers it.
//! A [`Table`] reads rows as spreadsheets save them, and a [`CsvWriter`] writes rows that no
//! spreadsheet will run. A [`Journal`] follows a file that another process is still writing.
//! [`write_atomically`] and [`Lock`] keep results whole.
//!
//! ```
//! use testsift_files::Table;
//!
//! let text = "Timings of Monday\r\n\r\nTest;Seconds\r\nadds;0,25\r\n;\r\n";
//! let mut table = Table::parse(text, |row| row.column("seconds").is_some())?;
//! let seconds = table.column("seconds").unwrap();
//! let row = table.next().unwrap()?;
//! assert_eq!((row.line(), row.cell(0), row.number(seconds)?), (4, "adds", 0.25));
//! assert!(table.next().is_none());
//! # Ok::<(), testsift_files::ReadError>(())
//! ```

mod atomic;
mod csv_writer;
mod encoding;
mod error;
mod journal;
mod lines;
mod lock;
mod row;
mod table;
mod text;

pub use atomic::{write_atomically, write_disposable, write_if_changed};
pub use csv_writer::{CsvWriter, guard_formula, to_csv, unguard_formula};
pub use encoding::{decode, decoder};
pub use error::{ReadError, ReadErrorKind};
pub use journal::Journal;
pub use lines::{Line, Lines};
pub use lock::Lock;
pub use row::Row;
pub use table::Table;
pub use text::{open_bytes, open_text, read_text};
