//! The words inside names, code and messages.

/// Endings that a test's name and a function's name often differ by.
const ENDINGS: [&str; 6] = ["ing", "ed", "es", "er", "s", "e"];
const SHORTEST_STEM: usize = 3;

/// The runs of letters in `text`, split again at camel case: `parseHTTPDate2` has three.
pub(super) fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphabetic());
        let mut letters = rest.char_indices().peekable();
        let (_, mut previous) = letters.next()?;
        let mut end = rest.len();
        while let Some((index, letter)) = letters.next() {
            let leads_lower_case = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
            let is_hump = letter.is_uppercase() && (!previous.is_uppercase() || leads_lower_case);
            if is_hump || !letter.is_alphabetic() {
                end = index;
                break;
            }
            previous = letter;
        }
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    })
}

/// A word in lower case and without its ending, unless it is `test`, which says nothing.
pub(super) fn stem(word: &str) -> Option<String> {
    let mut word = word.to_lowercase();
    if matches!(word.as_str(), "test" | "tests") {
        return None;
    }
    let mut stems = ENDINGS.iter().filter_map(|end| word.strip_suffix(end));
    let length = stems.find(|stem| stem.len() >= SHORTEST_STEM).map(str::len);
    word.truncate(length.unwrap_or(word.len()));
    Some(word)
}

/// The distinct stems of some texts, sorted.
pub(super) fn stems<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut stems: Vec<String> = texts.into_iter().flat_map(split).filter_map(stem).collect();
    stems.sort_unstable();
    stems.dedup();
    stems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_humps_digits_and_punctuation() {
        let words: Vec<&str> = split("parseHTTPDate2 über_Größe.X").collect();
        assert_eq!(words, ["parse", "HTTP", "Date", "über", "Größe", "X"]);
    }

    #[test]
    fn forms_of_a_word_share_a_stem() {
        assert_eq!(stems(["testParsing", "parsed_parser", "parse"]), ["pars"]);
        assert_eq!(stems(["is", "uses"]), ["is", "use"]);
    }
}
