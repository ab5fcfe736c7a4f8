//! The `.sift` file, which stores a spectrum whole.
//!
//! All numbers are little-endian. The header is the 8 bytes of [`MAGIC`], the format version (u32)
//! and the CRC-32 of the payload (u32). The payload is a list of sections, each led by its size in
//! bytes (u64): the tests in bincode, then the columns of the element table and the compressed rows
//! as plain arrays, which are read straight into place. Version 2 adds a last section, the
//! provenance in bincode.

use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use testsift_core::packed::{self, ElementTable, Rows, Strings};
use testsift_core::{Caveat, Frame, Outcome, Provenance, Spectrum, Test};

use crate::{Error, ErrorKind};
use testsift_files::{open_bytes, write_atomically};

/// The bytes that a `.sift` file starts with.
pub const MAGIC: &[u8; 8] = b"\x89SIFT\r\n\x1a";
const VERSION: u32 = 2;
/// Sections are read in pieces that stay in the cache until they are checksummed.
const PIECE_SIZE: usize = 1 << 18;

const _: () = assert!(
    cfg!(target_endian = "little"),
    "arrays are stored as they lie in memory"
);

/// Reads a `.sift` file.
pub fn read(path: &Path) -> Result<Spectrum, Error> {
    let input = open_bytes(path).map_err(|cause| Error::new(path, cause))?;
    decode(input).map_err(|kind| match kind {
        ErrorKind::Io(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
            Error::new(path, damaged("it ends too early"))
        }
        kind => Error::new(path, kind),
    })
}

/// Writes a `.sift` file, atomically.
pub fn write(spectrum: &Spectrum, path: &Path) -> Result<(), Error> {
    write_atomically(path, |output| encode(spectrum, output))
        .map_err(|cause| Error::new(path, cause))
}

/// Writes what a `.sift` file holds.
pub fn encode(spectrum: &Spectrum, output: &mut dyn Write) -> io::Result<()> {
    use bytemuck::cast_slice;

    let tests: Vec<StoredTest<'_>> = spectrum.tests().iter().map(StoredTest::from).collect();
    let tests = packed_bytes(tests)?;
    let provenance = packed_bytes(StoredProvenance::from(spectrum.provenance()))?;
    let (elements, rows) = packed::parts(spectrum);
    let mut sections: Vec<&[u8]> = vec![&tests];
    for strings in [&elements.files, &elements.functions, &elements.names] {
        sections.extend([strings.text.as_bytes(), cast_slice(&strings.ends)]);
    }
    for column in [&elements.file_of, &elements.function_of, &elements.line_of] {
        sections.push(cast_slice(column));
    }
    sections.extend([&rows.bytes, cast_slice(&rows.ends), &provenance]);

    let mut checksum = crc32fast::Hasher::new();
    for section in &sections {
        checksum.update(&(section.len() as u64).to_le_bytes());
        checksum.update(section);
    }
    output.write_all(MAGIC)?;
    output.write_all(&VERSION.to_le_bytes())?;
    output.write_all(&checksum.finalize().to_le_bytes())?;
    for section in sections {
        output.write_all(&(section.len() as u64).to_le_bytes())?;
        output.write_all(section)?;
    }
    Ok(())
}

fn packed_bytes(value: impl Serialize) -> io::Result<Vec<u8>> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).map_err(io::Error::other)
}

fn unpacked<'a, T: Deserialize<'a>>(bytes: &'a [u8], what: &str) -> Result<T, ErrorKind> {
    bincode::serde::borrow_decode_from_slice(bytes, bincode::config::standard())
        .map(|(value, _)| value)
        .map_err(|_| damaged(&format!("its {what} is unreadable")))
}

fn decode(mut input: impl Read) -> Result<Spectrum, ErrorKind> {
    if &read_array(&mut input)? != MAGIC {
        return Err(ErrorKind::Malformed("not a .sift file".into()));
    }
    let version = u32::from_le_bytes(read_array(&mut input)?);
    if !(1..=VERSION).contains(&version) {
        return Err(ErrorKind::Malformed(format!(
            "a .sift file of format version {version}, which this testsift does not know; upgrade it"
        )));
    }
    let expected_checksum = u32::from_le_bytes(read_array(&mut input)?);

    let mut payload = Payload {
        input,
        checksum: crc32fast::Hasher::new(),
    };
    let tests = payload.bytes()?;
    let elements = ElementTable {
        files: payload.strings()?,
        functions: payload.strings()?,
        names: payload.strings()?,
        file_of: payload.numbers()?,
        function_of: payload.numbers()?,
        line_of: payload.numbers()?,
    };
    let rows = Rows {
        bytes: payload.bytes()?,
        ends: payload.numbers()?,
    };
    let provenance = (version >= 2).then(|| payload.bytes()).transpose()?;
    if payload.checksum.finalize() != expected_checksum || payload.input.read(&mut [0])? != 0 {
        return Err(damaged("its checksum does not match"));
    }

    let tests: Vec<StoredTest<'_>> = unpacked(&tests, "list of tests")?;
    // Rows that overlapped could make a small file stand for a huge matrix.
    if tests.len() != rows.ends.len() || !rows.ends.is_sorted() {
        return Err(damaged("its rows do not match its tests"));
    }
    let tests = tests.into_iter().map(Test::from).collect();
    let mut spectrum = packed::assemble(tests, elements, rows);
    if let Some(bytes) = provenance {
        *spectrum.provenance_mut() = unpacked::<StoredProvenance<'_>>(&bytes, "provenance")?.into();
    }
    Ok(spectrum)
}

fn damaged(why: &str) -> ErrorKind {
    ErrorKind::Malformed(format!(
        "this .sift file is damaged: {why}; collect or convert it again"
    ))
}

fn read_array<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}

struct Payload<R> {
    input: R,
    checksum: crc32fast::Hasher,
}

impl<R: Read> Payload<R> {
    /// Memory grows with the bytes that arrive, whatever size the section claims.
    fn numbers<T: bytemuck::Pod>(&mut self) -> Result<Vec<T>, ErrorKind> {
        let size = read_array(&mut self.input)?;
        self.checksum.update(&size);
        let count =
            usize::try_from(u64::from_le_bytes(size)).unwrap_or(usize::MAX) / size_of::<T>();
        let mut numbers = Vec::new();
        while numbers.len() < count {
            let start = numbers.len();
            numbers.resize(count.min(start + PIECE_SIZE / size_of::<T>()), T::zeroed());
            let piece = bytemuck::cast_slice_mut(&mut numbers[start..]);
            self.input.read_exact(piece)?;
            self.checksum.update(piece);
        }
        Ok(numbers)
    }

    fn bytes(&mut self) -> Result<Vec<u8>, ErrorKind> {
        self.numbers()
    }

    fn strings(&mut self) -> Result<Strings, ErrorKind> {
        let text = String::from_utf8(self.bytes()?).map_err(|_| damaged("a name is not UTF-8"))?;
        Ok(Strings {
            text,
            ends: self.numbers()?,
        })
    }
}

/// A [`Provenance`] as version 2 stores it.
#[derive(Serialize, Deserialize)]
struct StoredProvenance<'a> {
    #[serde(borrow)]
    sources: Vec<(&'a str, Vec<u32>)>,
    is_partial: bool,
    caveats: Vec<(&'a str, &'a str)>,
}

impl<'a> From<&'a Provenance> for StoredProvenance<'a> {
    fn from(provenance: &'a Provenance) -> Self {
        let (sources, caveats) = (provenance.sources.iter(), provenance.caveats.iter());
        Self {
            sources: sources
                .map(|(file, lines)| (&**file, lines.clone()))
                .collect(),
            is_partial: provenance.is_partial,
            caveats: caveats.map(|it| (&*it.kind, &*it.message)).collect(),
        }
    }
}

impl From<StoredProvenance<'_>> for Provenance {
    fn from(stored: StoredProvenance<'_>) -> Self {
        let (sources, caveats) = (stored.sources.into_iter(), stored.caveats.into_iter());
        let mut provenance = Self::default();
        provenance.sources = sources.map(|(file, lines)| (file.into(), lines)).collect();
        provenance.is_partial = stored.is_partial;
        provenance.caveats = caveats
            .map(|(kind, text)| Caveat::new(kind, text))
            .collect();
        provenance
    }
}

/// A test as version 1 stores it, which must not follow changes to [`Test`].
#[derive(Serialize, Deserialize)]
struct StoredTest<'a> {
    name: &'a str,
    outcome: StoredOutcome,
    duration: Option<Duration>,
    file: Option<&'a str>,
    line: Option<u32>,
    failure: Option<&'a str>,
    frames: Vec<(&'a str, u32)>,
}

#[derive(Serialize, Deserialize)]
enum StoredOutcome {
    Passed,
    Failed,
    Skipped,
    Unknown,
}

impl<'a> From<&'a Test> for StoredTest<'a> {
    fn from(test: &'a Test) -> Self {
        Self {
            name: &test.name,
            outcome: match test.outcome {
                Outcome::Passed => StoredOutcome::Passed,
                Outcome::Failed => StoredOutcome::Failed,
                Outcome::Skipped => StoredOutcome::Skipped,
                _ => StoredOutcome::Unknown,
            },
            duration: test.duration,
            file: test.file.as_deref(),
            line: test.line,
            failure: test.failure.as_deref(),
            frames: test
                .frames
                .iter()
                .map(|frame| (frame.file.as_str(), frame.line))
                .collect(),
        }
    }
}

impl From<StoredTest<'_>> for Test {
    fn from(stored: StoredTest<'_>) -> Self {
        let outcome = match stored.outcome {
            StoredOutcome::Passed => Outcome::Passed,
            StoredOutcome::Failed => Outcome::Failed,
            StoredOutcome::Skipped => Outcome::Skipped,
            StoredOutcome::Unknown => Outcome::Unknown,
        };
        let mut test = Test::new(stored.name, outcome);
        test.duration = stored.duration;
        test.file = stored.file.map(String::from);
        test.line = stored.line;
        test.failure = stored.failure.map(String::from);
        test.frames = stored
            .frames
            .into_iter()
            .map(|(file, line)| Frame::new(file, line))
            .collect();
        test
    }
}
