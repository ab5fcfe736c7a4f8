//! Seeded input generators, and drivers for test generators.
