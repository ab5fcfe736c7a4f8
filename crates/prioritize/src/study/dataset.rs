//! The dataset's folder: which projects it has, and which techniques its files allow.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::layout::{self, Input, Layout};
use super::project::Project;
use super::{Study, Technique, check_project, sort_projects};
use crate::Error;

/// Whether to keep the two defects that the paper's figures depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fidelity {
    /// A change is never its own peer, and a class inherits each ancestor's words once.
    Corrected,
    /// `pf_pcc` and `pf_rcc` see the failures that they are to predict, and ancestors are merged
    /// again for each descendant.
    AsPublished,
}

/// An absent file, and the techniques that need it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct MissingInput {
    /// Where it should be; `archive.zip/member` for a zipped one.
    pub path: PathBuf,
    /// The techniques that cannot run.
    pub techniques: Vec<Technique>,
}

impl fmt::Display for MissingInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.techniques.iter().map(Technique::to_string).collect();
        write!(f, "{}, for {}", self.path.display(), names.join(", "))
    }
}

/// A folder with `ctestData/` and `testInfo/`, as the Ctest dataset is published.
#[derive(Clone, Debug)]
pub struct Dataset {
    root: PathBuf,
    projects: Vec<String>,
}

impl Dataset {
    /// Lists the projects, and reads nothing else.
    pub fn open(root: &Path) -> Result<Self, Error> {
        let mut projects = layout::projects(root)?;
        sort_projects(&mut projects);
        let root = root.to_owned();
        Ok(Self { root, projects })
    }

    /// The projects' names.
    pub fn projects(&self) -> &[String] {
        &self.projects
    }

    /// The files that `techniques` need and the project lacks.
    pub fn missing(
        &self,
        project: &str,
        techniques: &[Technique],
    ) -> Result<Vec<MissingInput>, Error> {
        let layout = self.layout(project)?;
        let mut users: BTreeMap<Input, Vec<Technique>> = BTreeMap::new();
        for &technique in techniques {
            for input in Input::needed_by(technique) {
                users.entry(input).or_default().push(technique);
            }
        }
        let absent = |(input, techniques)| {
            let file = layout.locate(input);
            let path = file.shown();
            (!file.exists()).then_some(MissingInput { path, techniques })
        };
        Ok(users.into_iter().filter_map(absent).collect())
    }

    /// Reads what `techniques` need of one project, once.
    pub fn study(
        &self,
        project: &str,
        techniques: &[Technique],
        fidelity: Fidelity,
    ) -> Result<Study, Error> {
        let missing = self.missing(project, techniques)?;
        if !missing.is_empty() {
            return Err(Error::MissingInputs(missing));
        }
        let study = Study {
            name: project.to_owned(),
            project: Project::load(&self.layout(project)?, techniques, fidelity)?,
            techniques: techniques.to_vec(),
            fidelity,
        };
        if study.changes().next().is_none() {
            return Err(Error::Incomparable(format!(
                "{project} has no change in which a test finds a misconfiguration"
            )));
        }
        Ok(study)
    }

    fn layout<'a>(&'a self, project: &'a str) -> Result<Layout<'a>, Error> {
        check_project(project, &self.projects)?;
        let root = &self.root;
        Ok(Layout { root, project })
    }
}
