//! Finds the file, function and line in the name of a matrix's column.

use std::path::Path;

use rustc_hash::FxHashMap;
use testsift_core::{Element, SpectrumBuilder};

use crate::paths::{self, PathMap};

/// What a name says before its line number. Neighbouring columns nearly always share it.
#[derive(Debug, Default, PartialEq)]
struct Place {
    file: Option<String>,
    function: Option<String>,
    /// Whether the name is `file:line`, which an element displays as without being told.
    is_path: bool,
}

/// A builder with a column for each name, in order.
pub(crate) fn builder_with(names: &[String], root: Option<&Path>) -> SpectrumBuilder {
    let neighbours = || names.chunk_by(|one, next| split_line(one).0 == split_line(next).0);
    let places: Vec<Place> = neighbours()
        .map(|names| place_of(split_line(&names[0]).0))
        .collect();
    let mut files: Vec<&str> = places
        .iter()
        .filter_map(|place| place.file.as_deref())
        .collect();
    files.sort_unstable();
    files.dedup();
    let map = PathMap::new(root, &files, &[]);
    let mapped: FxHashMap<&str, String> =
        files.iter().map(|&file| (file, map.apply(file))).collect();

    let mut builder = SpectrumBuilder::new();
    for (names, place) in neighbours().zip(&places) {
        let file = place.file.as_deref().map(|file| mapped[file].as_str());
        for name in names {
            let mut element = Element::named(name).in_function(place.function.as_deref());
            element.line = split_line(name).1;
            match (place.is_path, element.line) {
                (true, Some(_)) => (element.name, element.file) = (None, file),
                (true, None) => {}
                (false, _) => element.file = file,
            }
            builder.push_element(element);
        }
    }
    builder
}

/// Whether a name has a line, or a function with its file.
pub(crate) fn names_a_place(name: &str) -> bool {
    split_line(name).1.is_some() || place_of(name).function.is_some()
}

/// The name up to and with the `:` or `#` before its line, and the line.
fn split_line(name: &str) -> (&str, Option<u32>) {
    let head = name.trim_end_matches(|character: char| character.is_ascii_digit());
    match name[head.len()..].parse() {
        Ok(line) if line > 0 && head.len() > 1 && head.ends_with([':', '#']) => (head, Some(line)),
        _ => (name, None),
    }
}

fn place_of(head: &str) -> Place {
    let subject = head.strip_suffix([':', '#']).unwrap_or(head);
    if let Some(place) = java_place(subject, head.ends_with('#')) {
        return place;
    }
    let looks_like_path = |text: &str| text.contains(['.', '/', '\\']);
    match subject.split_once("::") {
        Some((file, function)) if looks_like_path(file) => Place {
            file: Some(paths::normalize(file)),
            function: Some(function.into()),
            is_path: false,
        },
        _ if looks_like_path(subject) => Place {
            file: Some(paths::normalize(subject)),
            function: None,
            is_path: true,
        },
        _ => Place::default(),
    }
}

fn java_place(subject: &str, is_old_gzoltar: bool) -> Option<Place> {
    let (owner, method) = if let Some(parts) = subject.split_once('#') {
        // GZoltar: `pkg$Class$Inner#method(int)`.
        parts
    } else if subject.ends_with(')') {
        // FLITSR: `pkg.Class$Inner:method(int)`.
        subject.split_once(':')?
    } else if subject.ends_with('>') {
        // Matrices made from Cobertura: `pkg.Class$Inner$method<I>`.
        let dollar = subject[..subject.find('<')?].rfind('$')?;
        (&subject[..dollar], &subject[dollar + 1..])
    } else {
        is_old_gzoltar.then_some((subject, ""))?
    };
    if owner.is_empty()
        || !owner
            .chars()
            .all(|character| character.is_alphanumeric() || "._$".contains(character))
    {
        return None;
    }
    let (outer, _) = owner.split_once('$').unwrap_or((owner, ""));
    let (package, class) = match owner.split_once('$') {
        Some(parts) if subject.contains('#') && !is_old_gzoltar => parts,
        _ => outer
            .rfind('.')
            .map_or(("", owner), |dot| (&owner[..dot], &owner[dot + 1..])),
    };
    let outermost = class.split('$').find(|name| !name.is_empty())?;
    let folder = package.replace('.', "/") + if package.is_empty() { "" } else { "/" };
    Some(Place {
        file: Some(format!("{folder}{outermost}.java")),
        function: (!method.is_empty()).then(|| format!("{class}.{method}")),
        is_path: false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_place_in_each_tools_names() {
        let java = Some("a/b/C.java");
        let cases = [
            (
                "a.b$C#f(int,a.b.C$D):7",
                java,
                Some("C.f(int,a.b.C$D)"),
                Some(7),
            ),
            (
                "a.b$C$1#<clinit>():7",
                java,
                Some("C$1.<clinit>()"),
                Some(7),
            ),
            ("a.b$C#f()", java, Some("C.f()"), None),
            ("$C#f():7", Some("C.java"), Some("C.f()"), Some(7)),
            ("a.b.C$D#7", java, None, Some(7)),
            ("a.b.C$D:f():7", java, Some("C$D.f()"), Some(7)),
            (
                "a.b.C$D$f<La/b/C$D;>:7",
                java,
                Some("C$D.f<La/b/C$D;>"),
                Some(7),
            ),
            ("a.b.C$<init><>:7", java, Some("C.<init><>"), Some(7)),
            ("src/a b.rs:7", Some("src/a b.rs"), None, Some(7)),
            ("src/a.rs::T::f:7", Some("src/a.rs"), Some("T::f"), Some(7)),
            ("l2", None, None, None),
            ("1.5", None, None, None),
        ];
        let names: Vec<String> = cases.iter().map(|case| case.0.to_owned()).collect();
        let spectrum = builder_with(&names, None).build();
        for (element, case) in spectrum.elements().zip(cases) {
            assert_eq!(
                (
                    element.to_string().as_str(),
                    element.file,
                    element.function,
                    element.line
                ),
                case
            );
        }
    }
}
