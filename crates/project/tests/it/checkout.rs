use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use testsift_project::Error;
use testsift_project::{SourceTree, changed_lines};

pub(crate) fn write(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

pub(crate) fn commit(root: &Path) {
    for words in [
        "init -q",
        "config diff.mnemonicPrefix true",
        "add -A",
        "-c user.name=t -c user.email=t@example.org commit -qm t",
    ] {
        assert!(
            Command::new("git")
                .args(words.split(' '))
                .current_dir(root)
                .status()
                .unwrap()
                .success()
        );
    }
}

#[test]
fn edits_insertions_deletions_and_new_files_are_changes() {
    let checkout = TempDir::new().unwrap();
    let root = checkout.path();
    write(root, "app/größe a.py", "1\n2\n-- x\n4\n5\n6\n7\n8\n");
    write(root, "app/gone.py", "gone\n");
    write(root, "other.py", "1\n");
    commit(root);
    write(root, "app/größe a.py", "1\n2\n++ y\n4\n5\nnew\n6\n8\n");
    write(root, "app/new.py", "a\nb\n");
    write(root, "other.py", "2\n");
    fs::remove_file(root.join("app/gone.py")).unwrap();

    let change = changed_lines(&root.join("app"), "HEAD").unwrap();
    let lines = |lines: &BTreeSet<u32>| lines.iter().copied().collect::<Vec<_>>();
    let found: Vec<_> = change
        .files
        .iter()
        .map(|file| {
            (
                file.path.as_str(),
                lines(&file.old_lines),
                lines(&file.new_lines),
            )
        })
        .collect();
    assert_eq!(
        found,
        [
            ("gone.py", vec![1], vec![]),
            ("größe a.py", vec![3, 5, 6, 7], vec![3, 6, 7, 8]),
            ("new.py", vec![], vec![1, 2])
        ]
    );
}

#[test]
fn a_revision_is_never_an_option() {
    let checkout = TempDir::new().unwrap();
    write(checkout.path(), "a.py", "1\n");
    commit(checkout.path());
    assert!(matches!(
        changed_lines(checkout.path(), "--output=stolen"),
        Err(Error::Git { .. })
    ));
    assert!(!checkout.path().join("stolen").exists());
}

#[test]
fn sources_are_found_from_other_roots_but_only_inside_the_project() {
    let folder = TempDir::new().unwrap();
    for path in [
        "secret.py",
        "project/src/main/org/A.java",
        "project/lib/b.py",
        "project/x/c.py",
        "project/y/c.py",
    ] {
        write(folder.path(), path, "text");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(
        folder.path().join("secret.py"),
        folder.path().join("project/link.py"),
    )
    .unwrap();

    let sources = SourceTree::new(&folder.path().join("project"));
    assert_eq!(
        sources.locate("org/A.java").as_deref(),
        Some("src/main/org/A.java")
    );
    assert_eq!(
        sources.locate("/ci/build/lib/b.py").as_deref(),
        Some("lib/b.py")
    );
    let absolute = folder.path().join("secret.py");
    for name in [
        "c.py",
        "../secret.py",
        "link.py",
        absolute.to_str().unwrap(),
    ] {
        assert_eq!(sources.text(name), None, "{name}");
    }
}
