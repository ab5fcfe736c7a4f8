//! Runs many tests in one process, which costs far less than a process for each.
//!
//! libtest writes a test's name, then its verdict, then a newline. Its output goes into a pipe that
//! holds one write, so when we have read a verdict the harness cannot get past the next name, and
//! the counters in the profile stand still. A test for which this goes wrong is left unsettled.

use std::time::{Duration, Instant};

use testsift_core::Outcome;

use super::attempt::Attempt;
use super::libtest;
use super::profile::{Profiles, writing_to};
use super::suite::Suite;
use crate::Error;
use crate::session::Session;

const PATIENCE: Duration = Duration::from_millis(10);
/// Of a longer output, the rest is dropped, and the failures that it held are left unsettled.
const OUTPUT_LIMIT: usize = 64 << 20;

/// A test that the harness has announced.
struct Turn {
    index: usize,
    began: Instant,
    /// With the length of the output up to its verdict.
    ended: Option<(Attempt, usize)>,
}

/// An attempt for each test, in the order given; `None` for one that must run alone.
pub(super) fn run(
    session: &Session<'_>,
    suite: &Suite,
    tests: &[&str],
    profiles: &mut Profiles<'_>,
) -> Result<Vec<Option<Attempt>>, Error> {
    let mut attempts: Vec<Option<Attempt>> = tests.iter().map(|_| None).collect();
    let command = writing_to(
        profiles.folder(),
        &suite.command(&["--test-threads=1"], tests),
    );
    let Some((mut child, mut writes)) = command.spawn_in_lockstep()? else {
        return Ok(attempts);
    };
    let mut turns: Vec<Turn> = Vec::new();
    let mut output = String::new();
    let mut latest = Instant::now();
    let mut limit = session.setup_limit();
    while latest.elapsed() < limit {
        let Some(write) = writes.next_within(PATIENCE) else {
            if child.has_ended() {
                break;
            }
            child.wait_for(Duration::from_micros(100))?;
            continue;
        };
        let write = String::from_utf8_lossy(write);
        if output.len() < OUTPUT_LIMIT {
            output += &write;
        }
        let announced =
            libtest::announced(&write).and_then(|name| tests.iter().position(|test| *test == name));
        if let Some(index) = announced {
            let name = suite.program.full_name(tests[index]);
            session.begin(&name);
            (latest, limit) = (Instant::now(), session.time_limit(&name));
            turns.push(Turn {
                index,
                began: latest,
                ended: None,
            });
        } else if let Some(turn) = turns.last_mut().filter(|turn| turn.ended.is_none())
            && let Some(outcome) = libtest::verdict(&write)
        {
            let attempt = Attempt {
                duration: Some(turn.began.elapsed()),
                trace: profiles.take()?,
                ..Attempt::new(outcome)
            };
            turn.ended = Some((attempt, output.len()));
            session.end(&suite.program.full_name(tests[turn.index]));
            session.progress().advance(1);
            latest = Instant::now();
        } else if session.has_seen_enough() {
            break;
        }
    }
    let finished = child.stop()?;
    let mut rest = Some(profiles.take()?);

    // The lines of a test whose verdict we missed or mistook are mixed with those of the next.
    let mut began_clean = true;
    let last = turns.last().map(|turn| turn.index);
    for Turn {
        index,
        began,
        ended,
    } in turns
    {
        let ended = ended.filter(|&(_, length)| is_followed_by_harness(&output[length..]));
        let is_sound = std::mem::replace(&mut began_clean, ended.is_some());
        attempts[index] = match ended {
            _ if !is_sound => None,
            Some((attempt, _)) if attempt.outcome != Outcome::Failed => Some(attempt),
            Some((attempt, _)) => {
                // After the user's stop, there is no second chance for the message.
                let printed = libtest::captured(&output, tests[index]);
                let printed = printed.or(session.has_seen_enough().then_some(""));
                printed.map(|printed| Attempt {
                    printed: printed.to_owned(),
                    ..attempt
                })
            }
            // A crash is cheap to repeat alone, where its message is not lost. A hang is not.
            None if finished.timed_out() && Some(index) == last => Some(Attempt {
                duration: Some(began.elapsed()),
                trace: rest.take().unwrap_or_default(),
                ..Attempt::crashed(
                    session,
                    &suite.program.full_name(tests[index]),
                    finished.ending,
                )
            }),
            None => None,
        };
    }
    Ok(attempts)
}

/// Tells a verdict from a test's own `ok`.
fn is_followed_by_harness(rest: &str) -> bool {
    ["\ntest ", "\n\nfailures:\n", "\n\ntest result: "]
        .iter()
        .any(|next| rest.starts_with(next))
}
