use serde::Serialize;
use testsift_engine::mutation::{Difference, abbreviate};

use super::cells::Reader;
use crate::render::Render;
use crate::table::Table;

impl Render for Difference {
    fn table(&self) -> Table {
        changes(self, Reader::Program)
    }

    fn text(&self) -> String {
        let [before, after] = [self.before, self.after].map(|run| Reader::Person.share(run.score));
        let (survivors, killed) = (self.new_survivors.len(), self.newly_killed.len());
        let headline = format!(
            "score {before} -> {after}, new survivors {survivors}, newly killed {killed}\n"
        );
        match survivors + killed {
            0 => headline,
            _ => format!("{headline}\n{}", changes(self, Reader::Person)),
        }
    }

    fn json(&self) -> impl Serialize {
        self
    }
}

fn changes(difference: &Difference, reader: Reader) -> Table {
    let mut table = Table::new(["mutant", "news", "before", "after", "location", "change"]);
    for (news, mutants) in [
        ("new survivor", &difference.new_survivors),
        ("newly killed", &difference.newly_killed),
    ] {
        let ids = abbreviate(mutants.iter().map(|mutant| &mutant.facts.id));
        for (id, mutant) in ids.iter().zip(mutants) {
            let [before, after] = [&mutant.before, &mutant.after]
                .map(|status| status.as_deref().unwrap_or(reader.nothing()));
            let change = reader.change(&mutant.facts);
            table.push([id, news, before, after, &mutant.facts.location, &change]);
        }
    }
    table
}
