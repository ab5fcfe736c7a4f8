//! Ranks the lines most likely to blame for failing tests.
