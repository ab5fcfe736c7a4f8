//! What git knows of a project. Nothing here writes to the repository.

mod repository;

pub use repository::Repository;
