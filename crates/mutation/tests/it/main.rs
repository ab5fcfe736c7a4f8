//! Tests of the public interface.

mod comparison;
mod conformance;
mod pit_xml;
mod readers;
