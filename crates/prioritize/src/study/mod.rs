//! Compares 84 techniques on the Ctest dataset of configuration changes.
//!
//! A [`Dataset`] loads one project's [`Study`], which draws orders by each [`Technique`] and scores
//! them in a [`Log`]. [`Results`] reads logs or tables back; its [`Comparison`] gives means, Tukey's
//! letters and the paper's [`Summary`] tables.
//!
//! ```no_run
//! use testsift_prioritize::study::{Dataset, Fidelity, Group, Metric};
//!
//! let group: Group = "final".parse()?;
//! let dataset = Dataset::open("ctest_prio_art".as_ref())?;
//! let study = dataset.study("hadoop-common", group.techniques(), Fidelity::Corrected)?;
//! let log = study.run(100, 32, &testsift_core::Silent);
//! for &technique in group.techniques() {
//!     println!("{technique}: {:?}", log.mean(technique, Metric::Apmdc));
//! }
//! # Ok::<(), testsift_prioritize::Error>(())
//! ```

mod comparison;
#[cfg(test)]
mod conformance;
mod dataset;
mod documents;
mod evidence;
mod exact_mean;
mod group;
mod layout;
mod log;
mod metric;
mod note;
mod project;
mod records;
mod results;
mod run;
mod summary;
mod technique;

pub use comparison::{Comparison, Standing};
pub use dataset::{Dataset, Fidelity, MissingInput};
pub use group::Group;
pub use log::Log;
pub use metric::Metric;
pub use note::Note;
pub use results::{Choice, Results};
pub use run::Study;
pub use summary::{Series, Summary};
pub use technique::Technique;

/// The paper's projects in the order of its tables, with their titles there.
const PAPER_PROJECTS: [(&str, &str); 5] = [
    ("hadoop-common", "HCommon"),
    ("hadoop-hdfs", "HDFS"),
    ("hbase-server", "HBase"),
    ("zookeeper-server", "ZooKeeper"),
    ("alluxio-core", "Alluxio"),
];

/// Puts the paper's projects first, in its order.
fn sort_projects(projects: &mut Vec<String>) {
    projects.sort_by_cached_key(|project| {
        let place = PAPER_PROJECTS.iter().position(|(name, _)| name == project);
        (place.unwrap_or(usize::MAX), project.clone())
    });
    projects.dedup();
}

fn check_project(project: &str, known: &[String]) -> Result<(), crate::Error> {
    if known.iter().any(|name| name == project) {
        return Ok(());
    }
    Err(crate::Error::UnknownProject {
        project: project.to_owned(),
        known: known.to_vec(),
    })
}
