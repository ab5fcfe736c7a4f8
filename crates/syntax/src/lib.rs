//! A source file's functions, statements, definitions and test code.
