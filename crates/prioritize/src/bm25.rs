//! Okapi BM25 retrieval, with the constants and the floor on idf of gensim 3.8.

use rustc_hash::FxHashMap;

const SATURATION: f64 = 1.5;
const LENGTH_WEIGHT: f64 = 0.75;
/// A word in over half of the documents gets this share of the mean idf, not a negative one.
const COMMON_WORD_SHARE: f64 = 0.25;

/// Splits an identifier into lower-case words of two letters or more: `fs.defaultFS` gives `fs`
/// and `default`.
pub(crate) fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    for letter in text.chars() {
        if !letter.is_ascii_lowercase() {
            words.push(String::new());
        }
        if letter.is_ascii_alphabetic()
            && let Some(word) = words.last_mut()
        {
            word.push(letter.to_ascii_lowercase());
        }
    }
    words.retain(|word| word.len() > 1);
    words
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    /// Per word, the documents that hold it, ascending, and how often.
    postings: FxHashMap<String, Vec<(usize, f64)>>,
    lengths: Vec<f64>,
}

impl Index {
    /// Adds a document of words and their counts, in which a word may repeat, and numbers it.
    pub(crate) fn push<'w>(&mut self, words: impl IntoIterator<Item = (&'w str, f64)>) -> usize {
        let document = self.lengths.len();
        let mut length = 0.0;
        for (word, count) in words {
            length += count;
            match self.postings.get_mut(word) {
                Some(postings) => match postings.last_mut() {
                    Some((last, sum)) if *last == document => *sum += count,
                    _ => postings.push((document, count)),
                },
                None => {
                    _ = self
                        .postings
                        .insert(word.to_owned(), vec![(document, count)])
                }
            }
        }
        self.lengths.push(length);
        document
    }

    /// Every document's score. A word that the query repeats counts each time.
    pub(crate) fn scores(&self, query: impl IntoIterator<Item = String>) -> Vec<f64> {
        let documents = self.lengths.len() as f64;
        let idf = |postings: &Vec<(usize, f64)>| {
            let holders = postings.len() as f64;
            (documents - holders + 0.5).ln() - (holders + 0.5).ln()
        };
        let mean_idf = self.postings.values().map(idf).sum::<f64>() / self.postings.len() as f64;
        let mean_length = self.lengths.iter().sum::<f64>() / documents;

        let mut scores = vec![0.0; self.lengths.len()];
        for postings in query
            .into_iter()
            .filter_map(|word| self.postings.get(&word))
        {
            let idf = match idf(postings) {
                negative if negative < 0.0 => COMMON_WORD_SHARE * mean_idf,
                idf => idf,
            };
            for &(document, count) in postings {
                let length = self.lengths[document] / mean_length;
                let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * length);
                scores[document] += idf * count * (SATURATION + 1.0) / (count + damping);
            }
        }
        scores
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn identifiers_split_at_capitals_and_punctuation() {
        assert_eq!(super::words("fs.defaultFS"), ["fs", "default"]);
        assert_eq!(super::words("s3aURLPath_é_max"), ["path", "max"]);
    }
}
