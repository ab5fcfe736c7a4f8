use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use testsift_generate::{
    EvoSuite, Generator, GeneratorError, JavaSetup, JavaTest, Pynguin, Request, compile_suite,
};
use testsift_project::java::Jdk;

fn tool(variable: &str) -> PathBuf {
    let path = std::env::var_os(variable);
    path.unwrap_or_else(|| panic!("{variable} is not set: source .ci/env"))
        .into()
}

fn testdata(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../testdata/campaign")
        .join(path)
}

fn folder() -> TempDir {
    TempDir::with_prefix("généré tests ").unwrap()
}

/// A search ends at full coverage, within seconds. The long budget is for a busy machine.
fn request(folder: &TempDir) -> Request {
    Request::new(Duration::from_secs(200), 7, folder.path().join("out"))
}

/// Java 8 with the compiled parcel class, and EvoSuite's jar for its JUnit.
fn parcel(folder: &Path) -> JavaSetup {
    let jdk = Jdk::find(Some(&tool("TESTSIFT_JAVA8"))).unwrap();
    let mut java = JavaSetup::new(&jdk, [tool("TESTSIFT_EVOSUITE_JAR")]);
    let source = testdata("parcel-java/src/main/java/shop/Parcel.java");
    let subject = compile_suite(&java, &[source], &folder.join("subject")).unwrap();
    java.classpath.insert(0, subject.classes);
    java
}

#[test]
#[ignore = "needs Java 8 and EvoSuite"]
fn evosuite_survives_a_missing_class_and_its_tests_compile() {
    let folder = TempDir::with_prefix("generated tests ").unwrap();
    let java = parcel(folder.path());
    let subject = JavaSetup::new(&java.jdk, &java.classpath[..1]);
    let suite = EvoSuite::new(subject, tool("TESTSIFT_EVOSUITE_JAR"))
        .class("shop.Missing")
        .methods("shop.Parcel", ["cents(Z)I"])
        // A search for some methods never ends early, so the budget counts statements instead.
        .arguments(["-Dcriterion=BRANCH", "-Dstopping_condition=MaxStatements"])
        .generate(&request(&folder))
        .unwrap();
    assert_eq!(suite.version.as_deref(), Some("EvoSuite 1.0.6"));
    assert!(
        suite.commands[1].contains("-Dsearch_budget=100"),
        "{:?}",
        suite.commands
    );
    assert!(suite.failures.len() == 1 && suite.failures[0].starts_with("shop.Missing: "));

    let compiled = compile_suite(&java, &suite.files, &folder.path().join("build")).unwrap();
    assert_eq!(compiled.test_classes(), ["shop.Parcel_ESTest"]);
    assert_eq!(compiled.dropped, []);
}

#[test]
#[ignore = "needs Java 8 and EvoSuite"]
fn only_what_does_not_compile_is_dropped() {
    let folder = TempDir::with_prefix("generated tests ").unwrap();
    let mixed = "package t;\nimport org.junit.Test;\nimport shop.Gone;\npublic class Mixed {\n\
        @Test\npublic void test00() {\nnew shop.Parcel(1).cents(\"}\");\n}\n\
        @Test\npublic void test01() {\nnew shop.Parcel(1);\n}\n\
        @Test\npublic void test02() {\nnew Gone();\n}\n}\n";
    let hopeless =
        "public class Hopeless extends Gone {\n@org.junit.Test\npublic void lost() {}\n}";
    let files = [("Mixed.java", mixed), ("Hopeless.java", hopeless)].map(|(name, text)| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let compiled = compile_suite(&parcel(folder.path()), &files, &folder.path().join("b")).unwrap();

    let names = |tests: &[JavaTest]| {
        let mut names: Vec<_> = tests
            .iter()
            .map(|t| format!("{}#{}", t.class, t.method))
            .collect();
        names.sort();
        names
    };
    assert_eq!(names(&compiled.tests), ["t.Mixed#test01"]);
    assert_eq!(
        names(&compiled.dropped),
        ["Hopeless#lost", "t.Mixed#test00", "t.Mixed#test02"]
    );
    assert!(compiled.classes.join("t/Mixed.class").is_file());
    assert_eq!(fs::read_to_string(&files[0]).unwrap(), mixed);
}

#[test]
#[ignore = "needs Pynguin"]
fn pynguin_writes_assertions_and_leaves_the_subject_alone() {
    let folder = folder();
    let suite = Pynguin::new(tool("TESTSIFT_PYNGUIN_PYTHON"), testdata("parcel-python"))
        .module("shop.parcel")
        .assertions(true)
        .danger_aware(true)
        .generate(&request(&folder))
        .unwrap();
    assert_eq!(suite.version.as_deref(), Some("Pynguin 0.48.0"));
    assert_eq!(suite.files, [folder.path().join("out/test_shop_parcel.py")]);
    assert!(
        fs::read_to_string(&suite.files[0])
            .unwrap()
            .contains("assert ")
    );
    assert!(!testdata("parcel-python/shop/__pycache__").exists());
}

#[test]
#[ignore = "needs a JDK"]
fn a_missing_jar_is_named() {
    let evosuite = EvoSuite::new(
        JavaSetup::new(&Jdk::find(None).unwrap(), ["classes"]),
        "absent.jar",
    )
    .class("A");
    let error = evosuite.generate(&request(&folder())).unwrap_err();
    assert!(matches!(error, GeneratorError::Io { path, .. } if path == Path::new("absent.jar")));
}

#[cfg(unix)]
mod any_command {
    use testsift_generate::AnyCommand;
    use testsift_process::Ending;

    use super::*;

    #[test]
    fn gets_its_values_and_never_reuses_a_suite() {
        let folder = folder();
        let script = r#"touch litter.py; echo "$1 $TESTSIFT_SEED" > "$0/test_a.py""#;
        let command = AnyCommand::new(["sh", "-c", script, "{output}", "{budget} {x} {other}"])
            .value("x", "{seed}");
        let suite = command.generate(&request(&folder)).unwrap();
        assert_eq!(suite.files.len(), 1);
        assert_eq!(
            fs::read_to_string(&suite.files[0]).unwrap(),
            "200 {seed} {other} 7\n"
        );
        let again = command.generate(&request(&folder));
        assert!(matches!(again, Err(GeneratorError::StaleOutput(_))));
    }

    #[test]
    fn failures_are_told_apart() {
        let folder = folder();
        let mut request = request(&folder);
        let run = |script: &str, request: &Request| {
            AnyCommand::new(["sh", "-c", script, "{output}"])
                .generate(request)
                .unwrap_err()
        };
        assert!(matches!(
            run("true", &request),
            GeneratorError::NoTests { .. }
        ));
        let failed = run(r#"touch "$0/half.py"; echo broke; exit 3"#, &request);
        assert_eq!(
            failed.to_string(),
            "the generator exited with code 3:\nbroke"
        );
        (request.budget, request.overtime) = (Duration::from_secs(1), Some(Duration::ZERO));
        let late = run("sleep 600", &request);
        assert!(matches!(
            late,
            GeneratorError::Failed {
                ending: Ending::TimedOut,
                ..
            }
        ));
    }
}
