use std::env;

use serde::Serialize;
use testsift_engine::mutation::Runs;

use super::cells::Reader;
use crate::render::Render;
use crate::table::Table;

impl Render for Runs {
    fn table(&self) -> Table {
        scores(self, Reader::Program)
    }

    fn text(&self) -> String {
        scores(self, Reader::Person).to_string()
    }

    fn json(&self) -> impl Serialize {
        &self.scores
    }
}

fn scores(runs: &Runs, reader: Reader) -> Table {
    let here = env::current_dir().unwrap_or_default();
    let mut table = Table::new([
        "tool", "total", "killed", "live", "score", "report", "mutators",
    ]);
    for run in &runs.scores {
        let path = run.path.strip_prefix(&here).unwrap_or(&run.path);
        table.push([
            run.tool.to_string(),
            run.counts.total.to_string(),
            run.counts.killed.to_string(),
            run.counts.live.to_string(),
            reader.share(run.counts.score),
            path.display().to_string(),
            (run.mutators.as_deref().unwrap_or(reader.nothing())).to_owned(),
        ]);
    }
    table
}
