//! A `.git` for the copy, since builds ask git for versions. Nothing in it leads back to the user's
//! refs, index or hooks. Its remotes have their addresses, but cannot be reached.

use std::fs;
use std::path::Path;

use testsift_files::write_if_changed;

use crate::Error;
use crate::git::Repository;

pub(super) fn borrow(repository: &Repository, top: &Path) -> Result<(), Error> {
    let git = top.join(".git");
    let text = |words: &[&str]| repository.text(words);
    let question =
        "rev-parse --show-object-format --git-path objects --git-path index --git-path shallow";
    let answers = text(&Vec::from_iter(question.split(' ')))?;
    let answer = |number| answers.lines().nth(number).unwrap_or_default();
    let path_of = |number| repository.root().join(answer(number));
    let branch = text(&["symbolic-ref", "-q", "HEAD"]).map(|name| format!("ref: {name}"));
    let head = branch.or_else(|_| text(&["rev-parse", "HEAD"]))?;
    let format = match answer(0) {
        "sha256" => "repositoryformatversion = 1\n[extensions]\nobjectformat = sha256",
        _ => "repositoryformatversion = 0",
    };
    let refs = text(&["for-each-ref", "--format=%(objectname) %(refname)"])?;
    let objects = path_of(1).to_string_lossy().into_owned();
    let files = [
        ("HEAD", head),
        (
            "config",
            format!("[core]\nbare = false\n{format}{}", remotes(repository)),
        ),
        ("packed-refs", refs),
        ("objects/info/alternates", objects),
    ];
    for (name, content) in files {
        let content = if content.is_empty() {
            content
        } else {
            content + "\n"
        };
        write_if_changed(&git.join(name), content.as_bytes()).map_err(Error::io(&git))?;
    }
    fs::create_dir_all(git.join("refs/heads")).map_err(Error::io(&git))?;
    for (name, number) in [("index", 2), ("shallow", 3)] {
        match fs::read(path_of(number)) {
            Ok(content) => write_if_changed(&git.join(name), &content).map_err(Error::io(&git))?,
            Err(_) => drop(fs::remove_file(git.join(name))),
        }
    }
    Ok(())
}

/// Tools make links from them. With a `vcs` that does not exist, git neither fetches nor pushes.
fn remotes(repository: &Repository) -> String {
    let listing = [
        "config",
        "-z",
        "--local",
        "--get-regexp",
        r"^remote\..*\.url$",
    ];
    let listed = repository.text(&listing).unwrap_or_default();
    let section = |entry: &str| {
        let (key, url) = entry.split_once('\n')?;
        let name = key.strip_prefix("remote.")?.strip_suffix(".url")?;
        let [name, url] = [name, &without_credentials(url)].map(quoted);
        Some(format!(
            "\n[remote {name}]\nurl = {url}\nvcs = none-in-a-copy"
        ))
    };
    listed.split_terminator('\0').filter_map(section).collect()
}

fn without_credentials(url: &str) -> String {
    let parts = url.split_once("://").and_then(|(scheme, rest)| {
        let authority = rest.split('/').next()?;
        Some((scheme, &rest[authority.rfind('@')? + 1..]))
    });
    parts.map_or_else(
        || url.to_owned(),
        |(scheme, rest)| format!("{scheme}://{rest}"),
    )
}

fn quoted(text: &str) -> String {
    let escaped = text
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('\n', r"\n");
    format!("\"{escaped}\"")
}
