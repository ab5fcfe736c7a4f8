//! Two runs compared across edits to the code.

use std::collections::{BTreeMap, VecDeque};
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compare::{incomparable, require_same_tool};
use crate::error::Error;
use crate::identity::MutantId;
use crate::mutant::{Mutant, Verdict};
use crate::report::Report;

/// A mutant whose verdict differs between two runs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Change<'a> {
    /// Its identity in the later run, or in the earlier one if the later does not list it.
    pub id: MutantId,
    /// The mutant, from the same run as `id`.
    pub mutant: Mutant<'a>,
    /// Its status in the earlier run, in the tool's words, unless that run does not list it.
    pub before: Option<&'a str>,
    /// The same for the later run.
    pub after: Option<&'a str>,
}

/// What changed from one run of a tool to a later one.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Diff<'a> {
    /// Mutants that are live now, and were killed or did not exist.
    pub new_survivors: Vec<Change<'a>>,
    /// Mutants that were live, and are killed now.
    pub newly_killed: Vec<Change<'a>>,
    /// The classes or files whose mutants differ, where matching goes by kind and order.
    pub edited: Vec<&'a str>,
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    id: MutantId,
    mutant: Mutant<'a>,
}

/// The entries of the earlier run and of the later run that have no partner yet.
type Unpaired<'a> = [Vec<Entry<'a>>; 2];

impl<'a> Diff<'a> {
    /// Compares two runs of one tool. They must have some class or file in common.
    ///
    /// Mutants are matched by identity. An edit moves them, so in a class or file whose mutants
    /// differ, those that make the same change in the same function are matched in source order.
    pub fn new(before: &'a Report, after: &'a Report) -> Result<Self, Error> {
        require_same_tool(before, after)?;
        let (old_units, new_units) = (before.units(), after.units());
        if !old_units.is_empty() && !new_units.is_empty() && old_units.is_disjoint(&new_units) {
            let reason = "they are of different code: no class or file is in both".to_owned();
            return Err(incomparable(before, after, reason));
        }
        let identifies_killed = before.tool.identifies_killed();
        let mut units = BTreeMap::<&str, Unpaired<'a>>::new();
        for (side, report) in [before, after].into_iter().enumerate() {
            for (id, mutant) in report.ids().into_iter().zip(report.mutants()) {
                if identifies_killed || mutant.verdict() == Verdict::Live {
                    units.entry(mutant.unit()).or_default()[side].push(Entry { id, mutant });
                }
            }
        }
        let mut diff = Diff::default();
        for (unit, mut entries) in units {
            let edited = if identifies_killed {
                let old: FxHashSet<MutantId> = entries[0].iter().map(|entry| entry.id).collect();
                old.len() != entries[1].len() || entries[1].iter().any(|new| !old.contains(&new.id))
            } else {
                before.class_sizes.get(unit) != after.class_sizes.get(unit)
            };
            if edited {
                diff.edited.push(unit);
                diff.pair_across_edit(&mut entries, identifies_killed);
            } else {
                diff.pair_by(&mut entries, |entry| Some(entry.id));
            }
            let [gone, added] = entries;
            added
                .into_iter()
                .for_each(|new| diff.record(None, Some(new)));
            // Where only live mutants are listed, one that leaves an unchanged class was killed.
            if !identifies_killed && !edited {
                gone.into_iter()
                    .for_each(|old| diff.record(Some(old), None));
            }
        }
        for changes in [&mut diff.new_survivors, &mut diff.newly_killed] {
            changes.sort_by_key(|change| (change.mutant.file, change.mutant.line, change.id));
        }
        Ok(diff)
    }

    fn pair_across_edit(&mut self, entries: &mut Unpaired<'a>, identifies_killed: bool) {
        let kind = |Entry { mutant: m, .. }: &Entry<'a>| {
            (
                m.function,
                m.descriptor,
                m.operator,
                m.description,
                m.replacement,
            )
        };
        let mut counts = FxHashMap::<_, [usize; 2]>::default();
        for (side, entries) in entries.iter_mut().enumerate() {
            entries.sort_by_key(|Entry { mutant: m, .. }| (m.line, m.span, m.site.len(), m.site));
            for entry in entries {
                counts.entry(kind(entry)).or_default()[side] += 1;
            }
        }
        // Order identifies a mutant only if none of its kind came or went.
        self.pair_by(entries, |entry| {
            let [old, new] = counts[&kind(entry)];
            (identifies_killed && old == new).then(|| kind(entry))
        });
        self.pair_by(entries, |entry| {
            Some((entry.id, kind(entry), entry.mutant.verdict()))
        });
        self.pair_by(entries, |entry| Some((kind(entry), entry.mutant.verdict())));
        self.pair_by(entries, |entry| Some(kind(entry)));
    }

    /// Pairs entries with equal keys in order, and leaves the rest.
    fn pair_by<K: Hash + Eq>(
        &mut self,
        entries: &mut Unpaired<'a>,
        key: impl Fn(&Entry<'a>) -> Option<K>,
    ) {
        let [old, new] = entries;
        let mut waiting = FxHashMap::<K, VecDeque<usize>>::default();
        for (index, entry) in old.iter().enumerate() {
            if let Some(key) = key(entry) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        let mut paired = vec![false; old.len()];
        new.retain(|entry| {
            let partner = key(entry).and_then(|key| waiting.get_mut(&key)?.pop_front());
            if let Some(index) = partner {
                paired[index] = true;
                self.record(Some(old[index]), Some(*entry));
            }
            partner.is_none()
        });
        let mut paired = paired.into_iter();
        old.retain(|_| paired.next() == Some(false));
    }

    fn record(&mut self, old: Option<Entry<'a>>, new: Option<Entry<'a>>) {
        let Some(Entry { id, mutant }) = new.or(old) else {
            return;
        };
        let [before, after] = [old, new].map(|entry| entry.map(|entry| entry.mutant));
        let changes = match (before.map(|m| m.verdict()), after.map(|m| m.verdict())) {
            (Some(Verdict::Live), Some(Verdict::Killed) | None) => &mut self.newly_killed,
            (Some(Verdict::Live), _) => return,
            (_, Some(Verdict::Live)) => &mut self.new_survivors,
            _ => return,
        };
        let [before, after] = [before, after].map(|mutant| mutant.map(|m| m.status_name));
        changes.push(Change {
            id,
            mutant,
            before,
            after,
        });
    }
}
