//! A disk that fills, a kill in the middle of a write, a read-only folder and scarce memory.
#![cfg(target_os = "linux")]

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;

use assert_cmd::Command;
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;

use crate::program::{Printed, repository};

const PROGRAM: &str = env!("CARGO_BIN_EXE_testsift");
const EARLIER: &str = "an earlier result";
/// Each is followed by the file to write.
const WRITERS: [&str; 6] = [
    "coverage convert coverage/stored/gzoltar --to sift -o",
    "coverage convert coverage/stored/fares.sift --to lcov -o",
    "localize coverage/stored/fares.sift --format sarif -o",
    "localize coverage/stored/fares.sift --html",
    "mutation table mutation/reports/pit-base.xml --format csv -o",
    "prioritize order coverage/stored/fares.sift -o",
];

/// The program in `testdata`, after the shell has run `limits`.
fn limited(limits: &str, arguments: &str, file: &Path) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", &format!("{limits}; exec \"$@\""), "sh", PROGRAM])
        .args(arguments.split(' '))
        .arg(file)
        .current_dir(repository("testdata"));
    command
}

#[test]
fn a_write_that_fails_or_is_killed_leaves_the_earlier_result() {
    for arguments in WRITERS {
        let folder = TempDir::new().unwrap();
        let result = folder.path().join("result");
        fs::write(&result, EARLIER).unwrap();

        // Past the limit on its size, a write kills the process, or fails as on a full disk.
        let mut full = limited("trap '' XFSZ; ulimit -f 0", arguments, &result);
        assert!(full.assert().code(1).err().contains("result"));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "{arguments}");
        let mut killed = limited("ulimit -c 0; ulimit -f 0", arguments, &result);
        killed.assert().interrupted();
        assert_eq!(fs::read_to_string(&result).unwrap(), EARLIER);

        limited(":", arguments, &result).assert().success();
        assert_ne!(fs::read(&result).unwrap(), EARLIER.as_bytes());
    }
}

#[test]
fn a_read_only_folder_is_named_and_keeps_its_result() {
    const NOBODY: u32 = 65534;
    let folder = TempDir::new().unwrap();
    let [program, input, result] =
        ["testsift", "in.sift", "result.csv"].map(|name| folder.path().join(name));
    // A copy made here could be open in another test's child, and so be too busy to run.
    let copy = Command::new("cp").arg(PROGRAM).arg(&program).assert();
    copy.success();
    fs::copy(repository("testdata/coverage/stored/fares.sift"), &input).unwrap();
    fs::write(&result, EARLIER).unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o555)).unwrap();

    let mut command = std::process::Command::new(program);
    command.args(["coverage", "convert"]).arg(input);
    command.arg("-o").arg(&result);
    // No folder is read-only to root.
    if result.metadata().unwrap().uid() == 0 {
        command.uid(NOBODY);
    }
    let run = Command::from_std(command).assert();
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
    let error = run.code(1).err();
    assert!(error.contains("result.csv: Permission denied"), "{error}");
    assert_eq!(fs::read_to_string(&result).unwrap(), EARLIER);
}

/// `start`, then 4 GiB of `filler`.
fn bomb(start: &str, filler: u8) -> Vec<u8> {
    let packed = |bytes: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let member = packed(&vec![filler; 1 << 20]);
    [packed(start.as_bytes()), member.repeat(4096)].concat()
}

#[test]
fn input_past_a_limit_is_refused_within_a_gibibyte() {
    let cap = "ulimit -v 1048576; export RAYON_NUM_THREADS=2";
    let nested = |start: &str, level: &str| (start.to_owned() + &level.repeat(100_000)).into();
    let (coverage, mutants) = ("coverage show", "mutation summary");
    let cases: [(&str, Vec<u8>, &str); 7] = [
        (
            coverage,
            "TN:a\nSF:a.c\nDA:4000000000,1\nend_of_record\n".into(),
            "as a line number",
        ),
        (
            coverage,
            "mode: set\na.go:1.1,9000000.2 1 1\n".into(),
            "in one block",
        ),
        (coverage, nested("<coverage>", "<a>"), "nesting"),
        (coverage, bomb("TN:", b'a'), "in one line"),
        (coverage, bomb("<coverage>", b'a'), "XML node"),
        (coverage, bomb("TN:a\n", b'\n'), "unpack"),
        (mutants, nested("<mutations><mutation>", "<a>"), "nesting"),
    ];
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("input");
    for (arguments, content, cause) in cases {
        fs::write(&file, content).unwrap();
        let error = limited(cap, arguments, &file).assert().code(3).err();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}
