//! collect_jvm
