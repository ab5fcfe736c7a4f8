//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Replaces `path` with what `write` produces, creating its folder if needed.
///
/// A failure, a full disk or a kill at any moment leaves the earlier file as it was.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    replace(path, write, File::sync_data)
}

/// Like [`write_atomically`], but does not wait for the disk, so a power cut may damage the file.
/// For one that can be made again, and whose reader notices damage.
pub fn write_disposable(path: &Path, content: &[u8]) -> io::Result<()> {
    replace(path, |file| file.write_all(content), |_| Ok(()))
}

fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    settle: fn(&File) -> io::Result<()>,
) -> io::Result<()> {
    // Renaming would replace a link, a pipe or /dev/null instead of writing to it.
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return write(&mut File::create(path)?);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;

    // `create_new` gives the usual permissions, where a temporary file would be private.
    let mut draft = tempfile::Builder::new()
        .prefix(".testsift-")
        .make_in(folder, |draft| File::create_new(draft))?;
    let mut buffered = BufWriter::with_capacity(1 << 16, draft.as_file_mut());
    write(&mut buffered)?;
    settle(buffered.into_inner()?)?;
    draft.persist(&path)?;
    Ok(())
}

/// Leaves an unchanged file alone, so that build tools see no reason to rebuild.
pub fn write_if_changed(path: &Path, content: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|present| present == content) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, content)
}
