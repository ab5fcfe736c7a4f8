use std::path::{Path, PathBuf};

/// Like `fs::canonicalize`, without the `\\?\` of Windows that many tools reject.
pub fn canonical(path: &Path) -> std::io::Result<PathBuf> {
    let resolved = path.canonicalize()?;
    let plain = resolved
        .to_str()
        .and_then(|text| text.strip_prefix(r"\\?\"));
    Ok(plain
        .filter(|text| !text.starts_with("UNC"))
        .map_or_else(|| resolved.clone(), PathBuf::from))
}
