//! Which files git ignores.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;
use testsift_process::{Command, OnStop};

/// The rules are read here, so that they hold where git is absent or distrusts the checkout.
#[derive(Debug, Default)]
pub(crate) struct Ignored(Mutex<Known>);

#[derive(Debug, Default)]
struct Known {
    checkouts: FxHashMap<PathBuf, bool>,
    /// By folder, the weightiest first.
    rules: FxHashMap<PathBuf, Vec<Gitignore>>,
    /// By checkout, the files that are committed although a rule matches them.
    forced: FxHashMap<PathBuf, Vec<PathBuf>>,
}

impl Ignored {
    /// Whether git ignores `file`, which lies in the project `root`. Both are canonical.
    pub(crate) fn contains(&self, root: &Path, file: &Path) -> bool {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(checkout) = file.ancestors().skip(1).find(|it| known.is_checkout(it)) else {
            return false;
        };
        // A project that is ignored whole only happens to lie in that checkout.
        if !known.matches(checkout, file, false) || known.matches(checkout, root, true) {
            return false;
        }
        let forced = known.forced.entry(checkout.to_owned());
        let forced = forced.or_insert_with(|| committed_against_the_rules(checkout));
        !forced.iter().any(|other| other == file)
    }
}

impl Known {
    fn is_checkout(&mut self, folder: &Path) -> bool {
        let known = self.checkouts.entry(folder.to_owned());
        *known.or_insert_with(|| folder.join(".git").exists())
    }

    /// Whether the rules exclude `path`, or a folder around it.
    fn matches(&mut self, checkout: &Path, path: &Path, is_folder: bool) -> bool {
        let is_inside = |path: &&Path| path.starts_with(checkout);
        let chain: Vec<&Path> = path.ancestors().take_while(is_inside).collect();
        (1..chain.len()).any(|above| {
            let verdict = chain[above..].iter().find_map(|&folder| {
                let rules = self.rules.entry(folder.to_owned());
                let rules = rules.or_insert_with(|| rules_of(folder, folder == checkout));
                (rules.iter())
                    .map(|rules| rules.matched(chain[above - 1], is_folder || above > 1))
                    .find(|verdict| !verdict.is_none())
                    .map(|verdict| verdict.is_ignore())
            });
            verdict == Some(true)
        })
    }
}

fn rules_of(folder: &Path, is_checkout: bool) -> Vec<Gitignore> {
    let read = |file: &Path| {
        let mut rules = GitignoreBuilder::new(folder);
        // Git, too, passes over a missing file and a line that makes no sense.
        let _ = rules.add(folder.join(file));
        rules.build().unwrap_or_else(|_| Gitignore::empty())
    };
    let mut rules = vec![read(".gitignore".as_ref())];
    if is_checkout {
        let (global, _) = GitignoreBuilder::new(folder).build_global();
        rules.extend([read(&excludes_of(folder)), global]);
    }
    rules
}

/// In a linked worktree or a submodule, `.git` is a file that says where the repository is.
fn excludes_of(checkout: &Path) -> PathBuf {
    let said = |file: PathBuf| std::fs::read_to_string(file).unwrap_or_default();
    let pointer = said(checkout.join(".git"));
    let own = checkout.join(pointer.trim().strip_prefix("gitdir: ").unwrap_or(".git"));
    own.join(said(own.join("commondir")).trim())
        .join("info/exclude")
}

/// None, if git cannot say.
fn committed_against_the_rules(checkout: &Path) -> Vec<PathBuf> {
    let listing = Command::new("git")
        .args([
            "ls-files",
            "-z",
            "--cached",
            "--ignored",
            "--exclude-standard",
        ])
        .current_dir(checkout)
        .on_stop(OnStop::Finish)
        .run();
    let listing = listing.ok().filter(|run| run.success());
    let listing = listing.map(|run| run.stdout_text().into_owned());
    let paths = listing.iter().flat_map(|text| text.split_terminator('\0'));
    paths.map(|path| checkout.join(path)).collect()
}
