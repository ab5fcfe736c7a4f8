//! What each technique may know of the tests of one change.

use super::Fidelity;
use super::project::{Change, Failure, Project, common};
use super::records::ByTest;
use super::technique::{Base, Criterion, Evidence, Link, Scope};
use crate::sets::Sets;

impl Project {
    pub(super) fn evidence(&self, base: Base, change: usize, fidelity: Fidelity) -> Evidence {
        let Change {
            parameters, tests, ..
        } = &self.changes[change];
        match base {
            Base::Random | Base::Quickest => Evidence::Nothing,
            Base::Retrieval(tokens) => {
                Evidence::Scores(self.documents[&tokens].scores(parameters, tests))
            }
            Base::Total(criterion) | Base::Additional(criterion) => {
                let set = |test: &String| self.set(criterion, test, change, fidelity);
                Evidence::Sets(tests.iter().map(set).collect::<Sets>())
            }
        }
    }

    fn set(&self, criterion: Criterion, test: &str, change: usize, fidelity: Fidelity) -> Vec<u32> {
        let changed = &self.changes[change].parameter_numbers;
        let read = self.reads.read_by(test);
        let failures = of(&self.failures, test).iter();
        match criterion {
            Criterion::Statements => of(&self.statements, test).to_vec(),
            Criterion::Methods => of(&self.methods, test).to_vec(),
            Criterion::Parameters(Scope::System) => read.to_vec(),
            Criterion::Parameters(Scope::Change) => common(read, changed).collect(),
            Criterion::StackTraces(scope) => (of(&self.traces, test).iter())
                .filter(|trace| scope == Scope::System || changed.contains(&trace.parameter))
                .flat_map(|trace| trace.methods.iter().copied())
                .collect(),
            Criterion::PeerChanges(link) => failures
                .filter(|failure| failure.change != change)
                .filter(|failure| {
                    let mut links = self.links(link, failure, read, changed);
                    link == Link::Nothing || links.next().is_some()
                })
                .map(|failure| failure.change as u32)
                .collect(),
            // The published figures count the very failures that the order is meant to predict.
            Criterion::PeerParameters(link) => failures
                .filter(|failure| failure.change != change || fidelity == Fidelity::AsPublished)
                .flat_map(|failure| self.links(link, failure, read, changed))
                .collect(),
        }
    }

    /// The changed parameters that tie another failure to this change.
    fn links<'a>(
        &'a self,
        link: Link,
        failure: &'a Failure,
        read: &'a [u32],
        changed: &'a [u32],
    ) -> impl Iterator<Item = u32> + 'a {
        let theirs = match link {
            Link::RootCause => &failure.causes,
            _ => &self.changes[failure.change].parameter_numbers,
        };
        common(theirs, changed)
            .filter(move |number| link != Link::ReadParameter || read.binary_search(number).is_ok())
    }
}

fn of<'a, T>(table: &'a ByTest<Vec<T>>, test: &str) -> &'a [T] {
    table.get(test).map_or(&[], Vec::as_slice)
}
