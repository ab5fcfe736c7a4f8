//! collect_languages
