//! Compares paths that different tools wrote from different roots.

/// Whether one path is the other, or the other with folders before it.
pub fn same_file(left: &str, right: &str) -> bool {
    let ends_with = |long: &str, short: &str| {
        long.strip_suffix(short)
            .is_some_and(|folders| folders.is_empty() || folders.ends_with('/'))
    };
    ends_with(left, right) || ends_with(right, left)
}

/// Those of `files` that `path` can mean: itself if it is there, else any with the same ending.
pub fn matching_files<'a>(path: &str, files: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut matches: Vec<&str> = files.filter(|file| same_file(file, path)).collect();
    if matches.contains(&path) {
        matches.retain(|file| *file == path);
    }
    matches
}
