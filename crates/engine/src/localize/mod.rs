//! From a project or its coverage to what is to blame.
