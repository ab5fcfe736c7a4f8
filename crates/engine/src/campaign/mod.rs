//! Compares test generators by the coverage that they reach.
