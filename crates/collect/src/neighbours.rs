//! The projects in a repository's folders, beside the one at its top.

use std::path::Path;

use testsift_project::SourceTree;
use walkdir::{DirEntry, WalkDir};

use crate::framework::{Framework, text_of};
use crate::pytest::{has_python_test_files, is_python_project};

const DEEPEST: usize = 3;
/// Without one of these, a folder is no project in another language than Python.
const MANIFESTS: [&str; 9] = [
    "CMakeLists.txt",
    "Cargo.toml",
    "build.gradle",
    "build.gradle.kts",
    "go.mod",
    "meson.build",
    "package.json",
    "pom.xml",
    "settings.gradle.kts",
];
/// Words in the names of folders whose projects are data, or somebody else's. Each may end in `s`.
const PASSED: &str = "bench benche benchmark demo dep doc example extern external fixture fuzz node_module \
    sample target template test testdata testing third_party thirdparty 3rdparty vendor vendored";

/// Each as `folder (framework)`. A part of a project around it, such as a module, is none.
pub(crate) fn projects_below(
    root: &Path,
    ran: Option<&dyn Framework>,
    frameworks: &[&dyn Framework],
) -> Vec<String> {
    let tree = SourceTree::new(root);
    let is_entered =
        |entry: &DirEntry| entry.depth() == 0 || (entry.file_type().is_dir() && !is_passed(entry));
    let mut folders = (WalkDir::new(root).max_depth(DEEPEST).sort_by_file_name())
        .into_iter()
        .filter_entry(is_entered);
    let mut found = Vec::new();
    while let Some(entry) = folders.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.depth() > 0) else {
            continue;
        };
        let folder = entry.path();
        let name = folder.strip_prefix(root).unwrap_or(folder);
        let name = name.to_string_lossy().replace('\\', "/");
        let is_project = MANIFESTS.iter().any(|file| is_manifest(folder, file))
            || (is_python_project(folder) && has_python_test_files(folder));
        let framework = (frameworks.iter()).find(|it| is_project && it.detects(folder));
        if let Some(framework) = framework {
            folders.skip_current_dir();
            // The packages of a workspace may each have another runner.
            let is_package = |folder: &Path| folder.join("package.json").is_file();
            let is_member = is_package(folder) && is_package(root) && !is_python_project(root);
            let is_part = ran.is_some_and(|ran| {
                is_member || (ran.detects(folder) && !is_left_out(root, &name, ran))
            });
            if !is_part && !tree.is_ignored(&format!("{name}/file")) {
                found.push(format!("{name} ({})", framework.name()));
            }
        }
    }
    found
}

/// CMake and Meson have a file of the same name in each folder of a project.
fn is_manifest(folder: &Path, file: &str) -> bool {
    let names_project = || {
        let text = text_of(folder, &[file]).to_lowercase().replace(' ', "");
        text.lines().any(|line| line.starts_with("project("))
    };
    folder.join(file).is_file()
        && (!matches!(file, "CMakeLists.txt" | "meson.build") || names_project())
}

/// Whether the files in which the project lists its parts are silent on a folder.
fn is_left_out(root: &Path, folder: &str, framework: &dyn Framework) -> bool {
    let top = folder.split('/').next().unwrap_or(folder);
    let lists = |text: &String| [top, "\"*", "\".\""].iter().any(|word| text.contains(word));
    (framework.list_of_parts(root)).is_some_and(|text| !lists(&text))
}

fn is_passed(folder: &DirEntry) -> bool {
    let name = folder.file_name().to_string_lossy().to_lowercase();
    let words = format!("_{}_", name.replace(['-', '.', ' '], "_")).replace("s_", "_");
    name.starts_with(['.', '_'])
        || (PASSED.split(' ')).any(|word| words.contains(&format!("_{word}_")))
        || folder.path().join("pyvenv.cfg").exists()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_of_a_cmake_project_is_no_project() {
        let folder = tempfile::tempdir().unwrap();
        let is_project = |text: &str| {
            std::fs::write(folder.path().join("CMakeLists.txt"), text).unwrap();
            is_manifest(folder.path(), "CMakeLists.txt")
        };
        assert!(!is_project("# project(a)\nadd_test(NAME a COMMAND a)"));
        assert!(is_project(
            "cmake_minimum_required(VERSION 3.21)\r\nPROJECT (a)"
        ));
    }
}
