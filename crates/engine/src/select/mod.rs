//! Picks the test most worth judging next.
