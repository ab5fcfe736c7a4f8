//! A Java subject, compiled once for a whole campaign.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use testsift_files::Lock;
use testsift_project::java::{JavaProject, Jdk};
use testsift_project::{Cache, Mirror, copy_tree};

use super::definition::Subject;
use crate::error::Error;
use crate::site::Site;
use crate::stored::{read_json, write_json};
use crate::tracker::{Event, Observer};

/// A compiled project. It is stored, so that no shard or task compiles it while another's trials run.
#[derive(Serialize, Deserialize)]
pub(super) struct Build {
    pub(super) folder: PathBuf,
    java_home: PathBuf,
    pub(super) classes: Vec<PathBuf>,
    pub(super) dependencies: Vec<PathBuf>,
    pub(super) environment: Vec<(String, String)>,
}

impl Build {
    pub(super) fn of(folder: &Path, jdk: &Jdk, classes: Vec<PathBuf>) -> Self {
        Self {
            folder: folder.to_owned(),
            java_home: jdk.home().to_owned(),
            classes,
            dependencies: Vec::new(),
            environment: Vec::new(),
        }
    }

    pub(super) fn stored_or_new(
        subject: &Subject,
        site: &Site,
        jdk: &Jdk,
        observer: Observer<'_>,
    ) -> Result<Self, Error> {
        let (store, folder) = (site.store(), subject.folder(site));
        let _turn = store.lock("build", Lock::exclusive)?;
        let file = store.build_file(&subject.name);
        let still_holds = |build: &Self| {
            let mut paths = build.classes.iter().chain(&build.dependencies);
            build.folder == folder
                && build.java_home == jdk.home()
                && paths.all(|path| path.exists())
        };
        if let Some(build) = read_json(&file)?.filter(still_holds) {
            return Ok(build);
        }
        observer(Event::Preparing(&format!("Compiling {}", subject.name)));
        let build = Self::compile(&folder, jdk, &file.with_extension("classes"))?;
        if !build.classes.is_empty() {
            write_json(&file, &build)?;
        }
        Ok(build)
    }

    /// The build runs in the cache. What trials need of it goes into `kept`, since a campaign takes
    /// days, and other machines must measure the same classes.
    fn compile(folder: &Path, jdk: &Jdk, kept: &Path) -> Result<Self, Error> {
        let cache = Cache::find()?;
        let scratch = cache.scratch()?;
        let mirror = Mirror::sync(folder, scratch.path())?;
        let project = JavaProject::build(mirror.root(), jdk)?;
        if kept.exists() {
            fs::remove_dir_all(kept).map_err(Error::io(kept))?;
        }
        let mut places = (1..).map(|number: u32| kept.join(number.to_string()));
        let mut keep = |entry: PathBuf| -> Result<PathBuf, Error> {
            let is_cached = entry.starts_with(cache.folder());
            let (true, Some(place), Some(name)) = (is_cached, places.next(), entry.file_name())
            else {
                return Ok(entry);
            };
            copy_tree(&entry, &place.join(name))?;
            Ok(place.join(name))
        };
        let is_own = |entry: &PathBuf| {
            (project.modules.iter())
                .any(|module| module.classes.contains(entry) || module.test_classes.contains(entry))
        };
        let classes = project.classes().into_iter().map(&mut keep);
        let mut build = Self::of(folder, jdk, classes.collect::<Result<_, _>>()?);
        let dependencies = project.test_classpath().into_iter();
        let dependencies = dependencies.filter(|entry| !is_own(entry)).map(keep);
        build.dependencies = dependencies.collect::<Result<_, _>>()?;
        build.environment = project.environment;
        Ok(build)
    }
}
