//! Runs a project's tests and records what each one covers.
