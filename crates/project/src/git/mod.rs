//! What git knows of a project. Nothing here writes to the repository.

mod differences;
mod history;
mod repository;

pub use history::Commit;
pub use repository::Repository;
