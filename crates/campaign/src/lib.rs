//! Coverage experiments that compare test generators.
