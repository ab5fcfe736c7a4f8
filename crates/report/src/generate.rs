//! What became of the generated tests.

use serde::Serialize;
use testsift_engine::generate::tests::Generated;

use crate::render::Render;
use crate::table::Table;

impl Render for Generated {
    fn table(&self) -> Table {
        let (manifest, dropped) = (&self.manifest, &self.manifest.dropped);
        let mut table = Table::new(["Suite", &manifest.id]);
        table.push(["Folder", &self.folder.display().to_string()]);
        table.push(["Generator", &manifest.generator]);
        let mut counts = vec![
            ("Targets", manifest.targets.len()),
            ("Tests kept", manifest.kept),
            ("Dropped: do not compile", dropped.not_compiling.len()),
            ("Dropped: flaky", dropped.flaky.len()),
            ("Dropped: cover nothing", dropped.covering_nothing.len()),
        ];
        if let Some(revealing) = &manifest.revealing {
            counts.push(("Fail on the fixed version", revealing.len()));
            counts.push(("Broken on the fixed version", manifest.broken.len()));
        }
        for (title, count) in counts {
            table.push([title, &count.to_string()]);
        }
        table
    }

    fn json(&self) -> impl Serialize {
        self
    }
}
