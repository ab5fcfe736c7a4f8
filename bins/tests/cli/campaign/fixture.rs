//! A campaign on a Python package, whose generator is a script that each test steers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use super::{campaign, read, scratch, tool};
use crate::program::{Printed, repository};

/// The generator's script ends with this, whose test covers 5 of 7 lines and 2 of 4 branches.
const WRITE_TEST: &str = r#"printf 'from shop.parcel import cents\ndef test_a():\n    cents(1, False)\n' > "$TESTSIFT_OUTPUT/test_a.py""#;
/// Script that waits, from the second attempt on, for as long as the file `hold` exists.
pub(super) const HOLD_AFTER_FIRST: &str = r#"
    [ "$(head -n 1 seeds)" = "$TESTSIFT_SEED" ] ||
        while [ -e hold ]; do echo $$ > pid.$$ && mv pid.$$ held; sleep 0.1; done"#;

pub(super) struct Fixture(TempDir);

impl Fixture {
    /// Each attempt adds its seed to the file `seeds`, and runs `script` in the fixture's folder.
    pub(super) fn new(settings: &str, script: &str) -> Self {
        let fixture = Self(scratch());
        let python = tool("TESTSIFT_PYNGUIN_PYTHON");
        let subject = repository("testdata/campaign/parcel-python");
        fixture.write(
            "campaign.toml",
            &format!(
                "times = [1]\npython = {python:?}\n{settings}\n\
                 [[subject]]\nname = 'Shop'\npath = {subject:?}\n\
                 [[condition]]\nname = 'Mine'\ncommand = ['sh', '{{root}}/generator.sh']\n"
            ),
        );
        let script =
            format!("cd \"$TESTSIFT_ROOT\"\necho $TESTSIFT_SEED >> seeds\n{script}\n{WRITE_TEST}");
        fixture.write("generator.sh", &script);
        fixture.write("hold", "");
        fixture
    }

    pub(super) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(super) fn write(&self, file: &str, text: &str) {
        fs::write(self.path(file), text).unwrap();
    }

    pub(super) fn seeds(&self) -> Vec<String> {
        read(self, "seeds").lines().map(str::to_owned).collect()
    }

    /// How many trials are measured, failed and pending.
    pub(super) fn counts(&self) -> [u64; 3] {
        let status = campaign(self, "run --dry-run --format json")
            .success()
            .json();
        ["measured", "failed", "pending"].map(|key| status[key].as_u64().unwrap())
    }

    pub(super) fn record(&self, trial: u32) -> Value {
        let file = format!("experiments/trials/Individual/Shop/Mine/1s-{trial}/trial.json");
        serde_json::from_str(&read(self, &file)).unwrap()
    }

    /// Starts a run, and returns once its first trial is stored and another is held.
    pub(super) fn start_until_held(&self, mut run: Command) -> Child {
        let child = run
            .current_dir(self)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        wait_until(|| self.path("held").exists() && self.counts()[0] == 1);
        child
    }

    pub(super) fn release(&self) {
        fs::remove_file(self.path("hold")).unwrap();
    }

    pub(super) fn held_generator_is_alive(&self) -> bool {
        let state = Command::new("ps")
            .args(["-o", "stat=", "-p", read(self, "held").trim()])
            .output();
        !matches!(
            state.unwrap().stdout.trim_ascii().first(),
            None | Some(b'Z')
        )
    }
}

impl AsRef<Path> for Fixture {
    fn as_ref(&self) -> &Path {
        self.0.path()
    }
}

pub(super) fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(300);
    while !condition() {
        assert!(Instant::now() < deadline, "waited in vain");
        thread::sleep(Duration::from_millis(100));
    }
}

/// Presses Ctrl-C, and gives the exit code.
pub(super) fn interrupt(mut child: Child) -> Option<i32> {
    let pid = child.id().to_string();
    assert!(
        Command::new("kill")
            .args(["-INT", &pid])
            .status()
            .unwrap()
            .success()
    );
    child.wait().unwrap().code()
}
