//! The scripts that the binary carries for Node.

use crate::Error;
use crate::session::Session;

macro_rules! scripts {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("scripts/", $name)))),*]
    };
}

const SCRIPTS: &[(&str, &str)] = scripts![
    "child.cjs",
    "columns.cjs",
    "imports.mjs",
    "instrumenter.cjs",
    "jest-reporter.cjs",
    "jest-runtime.cjs",
    "jest-sequencer.cjs",
    "jest.cjs",
    "journal.cjs",
    "launch.cjs",
    "measuring.cjs",
    "offspring.cjs",
    "plan.cjs",
    "probing.cjs",
    "requires.cjs",
    "spawning.cjs",
    "table.cjs",
    "vitest-provider.mjs",
    "vitest-reporter.mjs",
    "vitest-runner.mjs",
    "vitest-tasks.cjs",
    "vitest.cjs",
];

pub(super) fn install(session: &Session<'_>) -> Result<(), Error> {
    for (name, text) in SCRIPTS {
        session.write(name, text)?;
    }
    // Vite reads no file outside the project, but leaves those in `node_modules` to Node.
    for name in ["vitest-provider.mjs", "vitest-reporter.mjs"] {
        let text = format!("export {{ default }} from '../../{name}';\n");
        session.write(&format!("node_modules/testsift/{name}"), text)?;
    }
    #[cfg(unix)]
    install_shim(session)?;
    Ok(())
}

#[cfg(unix)]
fn install_shim(session: &Session<'_>) -> Result<(), Error> {
    use std::os::unix::fs::PermissionsExt;

    let quoted = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
    let text = include_str!("scripts/node.sh")
        .replace(
            "@SHIMS@",
            &quoted(&session.folder().join("bin").to_string_lossy()),
        )
        .replace("@PRELOAD@", &quoted(&super::invocation::preload(session)));
    let shim = session.write("bin/node", text)?;
    std::fs::set_permissions(&shim, PermissionsExt::from_mode(0o755)).map_err(Error::io(&shim))
}
