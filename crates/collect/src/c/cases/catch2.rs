//! Catch2's command line, in versions 2 and 3.

use super::Case;

pub(super) const OLD_LISTING: &str = "--list-test-names-only";
/// An exit code of version 3.
pub(super) const ALL_SKIPPED: i32 = 4;

const WITH_VALUE: &str = "-o --out -r --reporter -n --name -x --abortx -w --warn -d --durations -D \
    --min-duration -v --verbosity --order --rng-seed --use-colour --colour-mode --wait-for-keypress \
    --benchmark-samples --benchmark-resamples --benchmark-confidence-interval --benchmark-warmup-time \
    -c --section -f --input-file --shard-count --shard-index";
/// These would change the form of a list.
const OF_OUTPUT: &str = "-o --out -r --reporter -v --verbosity";
/// With these, a case's name does not say what runs.
const UNSPLIT: &str = "-c --section -f --input-file --shard-count --shard-index -l -t";
/// What may stand between an option and its value, within one word.
const JOINTS: [char; 3] = ['=', ' ', ':'];

fn is_among(word: &str, names: &str) -> bool {
    names
        .split_whitespace()
        .any(|name| word.split(JOINTS).next() == Some(name))
}

/// Each option with its value, and each choice of tests.
fn grouped(mut rest: &[String]) -> impl Iterator<Item = &[String]> {
    std::iter::from_fn(move || {
        let has_value = is_among(rest.first()?, WITH_VALUE) && !rest[0].contains(JOINTS);
        rest.split_off(..rest.len().min(1 + usize::from(has_value)))
    })
}

pub(super) fn options(arguments: &[String]) -> Vec<String> {
    grouped(arguments)
        .filter(|it| it[0].starts_with('-'))
        .flatten()
        .cloned()
        .collect()
}

pub(super) fn listing(arguments: &[String], is_old: bool) -> Option<Vec<String>> {
    let ours = match is_old {
        true => [OLD_LISTING, "--verbosity", "high"],
        false => ["--list-tests", "--reporter", "xml"],
    };
    let kept = grouped(arguments).filter(|it| !is_among(&it[0], OF_OUTPUT));
    let words = kept.flatten().cloned().chain(ours.map(String::from));
    grouped(arguments)
        .all(|it| !is_among(&it[0], UNSPLIT))
        .then(|| words.collect())
}

pub(super) fn cases(list: &str, is_old: bool) -> Vec<Case> {
    match is_old {
        true => list.lines().filter_map(old_case).collect(),
        false => list.split("<TestCase>").skip(1).filter_map(case).collect(),
    }
}

/// `name\t@file:line`, with quotes around a name that starts with `#`.
fn old_case(line: &str) -> Option<Case> {
    let (name, place) = line.rsplit_once("\t@")?;
    let (file, line) = place.rsplit_once(':')?;
    let quoted = name.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    Some(Case {
        name: quoted
            .filter(|it| it.starts_with('#'))
            .unwrap_or(name)
            .to_owned(),
        place: Some((file.into(), line.parse().ok()?)),
    })
}

fn case(element: &str) -> Option<Case> {
    let text = |tag: &str| {
        let (text, _) = element.split_once(&format!("<{tag}>"))?.1.split_once('<')?;
        quick_xml::escape::unescape(text).ok()
    };
    Some(Case {
        name: text("Name")?.into_owned(),
        place: Some((text("File")?.as_ref().into(), text("Line")?.parse().ok()?)),
    })
}

pub(super) fn choice<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let escaped = |name: &str| {
        let mut text = String::new();
        for (at, character) in name.char_indices() {
            let is_special = "\\,[]\"~".contains(character) || (at == 0 && character == '-');
            text.extend(is_special.then_some('\\').into_iter().chain([character]));
        }
        // No escape keeps a star at either end from being a wildcard, but a second one is itself.
        let star = |has: bool| if has { "*" } else { "" };
        [
            star(name.starts_with('*')),
            &text,
            star(name.ends_with('*')),
        ]
        .concat()
    };
    Vec::from_iter(names.map(escaped)).join(",")
}
