use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use testsift_project::Mirror;

use crate::checkout::{commit, write};
use crate::untouched::Untouched;

fn text(root: &Path, path: &str) -> Option<String> {
    fs::read_to_string(root.join(path)).ok()
}

#[test]
fn a_copy_follows_the_project_and_keeps_its_own_builds() {
    let [project, cache] = [(); 2].map(|()| TempDir::new().unwrap());
    let root = project.path();
    for path in ["pom.xml", "a.txt", "same.txt", "old/b.txt", "target/theirs"] {
        write(root, path, "1");
    }
    let mut copy = Mirror::sync(root, cache.path()).unwrap();
    assert_eq!(text(copy.root(), "target/theirs"), None);
    write(copy.root(), "target/ours", "built");
    let time = |copy: &Mirror| copy.root().join("same.txt").metadata().unwrap().modified();
    let (unchanged, digest) = (time(&copy).unwrap(), copy.digest());
    copy.edit("pom.xml", None).unwrap();
    copy.edit("new/c.txt", Some(b"edit")).unwrap();
    assert_eq!(Mirror::sync(root, cache.path()).unwrap().digest(), digest);

    write(root, "a.txt", "22");
    fs::remove_dir_all(root.join("old")).unwrap();
    let copy = Mirror::sync(root, cache.path()).unwrap();
    let texts = ["pom.xml", "a.txt", "target/ours"].map(|path| text(copy.root(), path).unwrap());
    assert_eq!(texts, ["1", "22", "built"]);
    assert!(!copy.root().join("old").exists() && !copy.root().join("new").exists());
    assert_eq!(time(&copy).unwrap(), unchanged);
    assert_ne!(copy.digest(), digest);
}

#[test]
fn nothing_done_in_a_copy_reaches_the_project() {
    let [project, cache] = [(); 2].map(|()| TempDir::new().unwrap());
    let root = &project.path().join("app");
    write(project.path(), ".gitignore", ".env\nnode_modules\n");
    write(project.path(), "sibling/s.txt", "s");
    for path in [".env", "packages/a/index.js", "node_modules/dep/index.js"] {
        write(root, path, "1");
    }
    symlink("../packages/a", root.join("node_modules/a")).unwrap();
    symlink(root.join("packages"), root.join("absolute")).unwrap();
    commit(project.path());
    let untouched = Untouched::of(&project);

    let mut copy = Mirror::sync(root, cache.path()).unwrap();
    let inside = copy.root().to_owned();
    copy.edit("packages/a/index.js", Some(b"2")).unwrap();
    for path in ["node_modules/a/index.js", "absolute/a/index.js"] {
        assert_eq!(text(&inside, path).unwrap(), "2");
    }
    assert_eq!(text(&inside, "../sibling/s.txt").unwrap(), "s");
    for path in ["node_modules/dep/index.js", "../sibling/s.txt", "/tmp/x"] {
        assert!(copy.edit(path, None).is_err(), "{path}");
    }
    for words in ["log -1", "tag made-in-copy", "add packages"] {
        let mut git = Command::new("git");
        let run = git.args(words.split(' ')).current_dir(&inside).output();
        assert!(run.unwrap().status.success(), "{words}");
    }
    assert_eq!(text(&inside, ".env").unwrap(), "1");
    drop(copy);
    assert_eq!(text(&inside, ".env"), None);
    untouched.check();
}

#[test]
fn a_copy_knows_the_addresses_of_the_remotes_but_cannot_reach_them() {
    let [project, cache, remote] = [(); 3].map(|()| TempDir::new().unwrap());
    let git = |folder: &Path, words: &[&str]| {
        let run = Command::new("git").args(words).current_dir(folder).output();
        let run = run.unwrap();
        run.status
            .success()
            .then(|| String::from_utf8(run.stdout).unwrap())
    };
    write(project.path(), "a.txt", "1");
    commit(project.path());
    git(remote.path(), &["init", "-q", "--bare"]).unwrap();
    let near = remote.path().to_str().unwrap();
    for (name, url) in [
        ("near", near),
        ("origin", "https://me:secret@example.org/a#b"),
    ] {
        git(project.path(), &["remote", "add", name, url]).unwrap();
    }
    let untouched = Untouched::of(&remote);

    let copy = Mirror::sync(project.path(), cache.path()).unwrap();
    let listed = git(copy.root(), &["remote", "-v"]).unwrap();
    assert!(
        listed.contains("origin\thttps://example.org/a#b (fetch)"),
        "{listed}"
    );
    assert_eq!(git(copy.root(), &["push", "near", "HEAD"]), None);
    assert_eq!(git(copy.root(), &["fetch", "near"]), None);
    untouched.check();
    assert!(git(project.path(), &["push", "near", "HEAD"]).is_some());
}
