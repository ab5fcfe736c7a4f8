//! A stand-in for the person who judges tests.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use testsift_core::{Outcome, TestId};

use crate::{Metric, Session};

/// One turn of a simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Question {
    /// The test that was picked.
    pub test: TestId,
    /// What the metric gave it.
    pub fitness: f64,
    /// Its true verdict.
    pub oracle: Outcome,
    /// The verdict that the session was given.
    pub response: Outcome,
}

/// Knows the true verdict on each test, and may give the wrong one.
#[derive(Clone, Debug)]
pub struct Oracle {
    verdicts: Vec<Outcome>,
    noise: f64,
    seed: u64,
}

impl Oracle {
    /// Answers with these verdicts, one per test of the spectrum. A question on a test that neither
    /// passes nor fails is spent for nothing.
    pub fn new(verdicts: impl IntoIterator<Item = Outcome>) -> Self {
        Self {
            verdicts: verdicts.into_iter().collect(),
            noise: 0.0,
            seed: 0,
        }
    }

    /// Inverts each answer with probability `noise`.
    ///
    /// The draw depends on the seed, the test and the initial test. So all metrics meet the same
    /// mistakes, and subjects that share a seed meet independent ones.
    #[must_use]
    pub fn with_noise(self, noise: f64, seed: u64) -> Self {
        Self {
            noise,
            seed,
            ..self
        }
    }

    /// Answers the session's next pick, if a candidate is left.
    pub fn answer_next(
        &self,
        session: &mut Session<'_>,
        metric: &(impl Metric + ?Sized),
    ) -> Option<Question> {
        let pick = session.pick(metric)?;
        let oracle = self
            .verdicts
            .get(pick.test.index())
            .copied()
            .unwrap_or(Outcome::Unknown);
        let errs = self.draw(pick.test, session) < self.noise;
        let response = match oracle {
            Outcome::Passed if errs => Outcome::Failed,
            Outcome::Failed if errs => Outcome::Passed,
            _ => oracle,
        };
        session.answer(pick.test, response).ok()?;
        Some(Question {
            test: pick.test,
            fitness: pick.fitness,
            oracle,
            response,
        })
    }

    fn draw(&self, test: TestId, session: &Session<'_>) -> f64 {
        let subject = &session.spectrum().test(session.failing.tests[0]).name;
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random
            .set_stream(u64::from(crc32fast::hash(subject.as_bytes())) << 32 | test.index() as u64);
        random.random()
    }
}
