//! From the paths of a report to those of the project on this machine.

use testsift_coverage::{ReadOptions, read_run};

use crate::files::{Scratch, sample};

fn mapped(project: &Scratch, files: &[&str]) -> Vec<String> {
    let report: String = files
        .iter()
        .map(|file| format!("SF:{file}\nDA:1,1\nend_of_record\n"))
        .collect();
    let options = ReadOptions::in_project(project.path("project"));
    read_run(&project.write("lcov.info", report), &options)
        .unwrap()
        .files
        .into_keys()
        .collect()
}

#[test]
fn paths_of_any_machine_lead_into_the_project() {
    let scratch = Scratch::new();
    let here = scratch
        .write("project/src/größe und maß.c", "")
        .display()
        .to_string();
    for file in [
        &here,
        "/ci/job 1/src/größe und maß.c",
        r"D:\a\repo\src\größe und maß.c",
        "./build/../src/größe und maß.c",
    ] {
        assert_eq!(mapped(&scratch, &[file]), ["src/größe und maß.c"], "{file}");
    }
}

#[test]
fn a_dependencys_file_is_not_taken_for_the_projects() {
    let scratch = Scratch::new();
    scratch.write("project/src/lib.rs", "");
    scratch.write("project/src/own.rs", "");
    let files = mapped(
        &scratch,
        &[
            "/ci/p/src/lib.rs",
            "/ci/p/src/own.rs",
            "/registry/dep/src/lib.rs",
        ],
    );
    assert_eq!(
        files,
        ["/registry/dep/src/lib.rs", "src/lib.rs", "src/own.rs"]
    );
}

#[test]
fn a_path_that_leaves_the_project_is_not_resolved() {
    let scratch = Scratch::new();
    scratch.write("project/src/a.c", "");
    scratch.write("outside.c", "");
    assert_eq!(mapped(&scratch, &["src/../../outside.c"]), ["../outside.c"]);
}

#[test]
fn modules_and_source_folders_are_resolved() {
    let scratch = Scratch::new();
    scratch.write("go.mod", "module example.com/fares // fares\n");
    scratch.write("core/pom.xml", "");
    for (report, source) in [
        ("go.out", "fare.go"),
        ("jacoco.xml", "core/src/main/java/shop/Fare.java"),
        ("cobertura.xml", "src/fare.py"),
    ] {
        scratch.write(source, "");
        let run = read_run(
            &sample("runs").join(report),
            &ReadOptions::in_project(scratch.path("")),
        )
        .unwrap();
        assert_eq!(Vec::from_iter(run.files.keys()), [source]);
    }
}
