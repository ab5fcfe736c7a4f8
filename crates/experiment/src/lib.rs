//! What to rerun next, and the verdict that the outcomes support.
