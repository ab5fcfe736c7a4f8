//! Mutants stored compactly: their text repeats, so each string is kept once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::mutant::{Mutant, Span, Status};

/// Numbers distinct strings in order of first appearance.
#[derive(Debug, Clone, Default)]
pub(crate) struct Strings {
    texts: Vec<Arc<str>>,
    numbers: FxHashMap<Arc<str>, u32>,
}

impl Strings {
    pub(crate) fn intern(&mut self, text: &str) -> u32 {
        if let Some(&number) = self.numbers.get(text) {
            return number;
        }
        let number = self.texts.len() as u32;
        let text: Arc<str> = text.into();
        self.texts.push(Arc::clone(&text));
        self.numbers.insert(text, number);
        number
    }

    pub(crate) fn get(&self, number: u32) -> &str {
        &self.texts[number as usize]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(|text| &**text)
    }
}

const TEXT_FIELDS: usize = 9;

#[derive(Debug, Clone)]
struct Row {
    texts: [u32; TEXT_FIELDS],
    line: Option<u32>,
    span: Option<Span>,
    status: Status,
    killer_count: u32,
    first_killer: usize,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Store {
    strings: Strings,
    rows: Vec<Row>,
    killers: Vec<u32>,
}

impl Store {
    pub(crate) fn push(&mut self, mutant: &Mutant<'_>) {
        let fields = [
            mutant.file,
            mutant.class,
            mutant.function,
            mutant.descriptor,
            mutant.operator,
            mutant.description,
            mutant.replacement,
            mutant.site,
            mutant.status_name,
        ];
        // Neighbouring mutants share most of their text, and comparing is cheaper than hashing.
        let previous = self.rows.last();
        let texts = std::array::from_fn(|field| match previous {
            Some(row) if self.strings.get(row.texts[field]) == fields[field] => row.texts[field],
            _ => self.strings.intern(fields[field]),
        });
        self.rows.push(Row {
            texts,
            line: mutant.line,
            span: mutant.span,
            status: mutant.status,
            killer_count: mutant.killed_by.len() as u32,
            first_killer: self.killers.len(),
        });
        self.killers.extend_from_slice(mutant.killed_by);
    }

    pub(crate) fn get(&self, index: usize) -> Mutant<'_> {
        let row = &self.rows[index];
        let [
            file,
            class,
            function,
            descriptor,
            operator,
            description,
            replacement,
            site,
            status_name,
        ] = row.texts.map(|number| self.strings.get(number));
        Mutant {
            file,
            class,
            function,
            descriptor,
            line: row.line,
            span: row.span,
            operator,
            description,
            replacement,
            site,
            status: row.status,
            status_name,
            killed_by: &self.killers[row.first_killer..][..row.killer_count as usize],
        }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Mutant<'_>> + Clone {
        (0..self.rows.len()).map(|index| self.get(index))
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Mutant<'_>) -> bool) {
        let kept: Vec<bool> = self.iter().map(|mutant| keep(&mutant)).collect();
        let mut kept = kept.into_iter();
        self.rows.retain(|_| kept.next() == Some(true));
    }
}
