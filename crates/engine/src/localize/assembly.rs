//! The last stage: as much of a ranking as the options ask for, as values that stand alone.

use testsift_collect::Warning::CacheUsersUnknown;
use testsift_core::{ElementId, Frame, Spectrum, TestId};
use testsift_localize::sift::Reason;
use testsift_localize::{Diagnosis, Faults, Level, Suspect, causes};
use testsift_project::Secrets;

use super::evaluation::Evaluation;
use super::excerpts::{TIED_BLOCKS, cut_after, excerpts};
use super::experiments::Shown;
use super::findings::{
    Block, Cause, Conclusion, Confidence, Entry, Failure, Findings, Folders, Line,
};
use super::listing::{ListedSource, Listing};
use super::options::{Extent, Options};
use super::subject::Subject;
use crate::shown_sources::ShownSources;
use crate::warning::Warning;

/// The page's list ends here. Every line still shows its rank in the source.
const LISTED_BLOCKS: usize = 1000;
const FAILURES_PER_BLOCK: usize = 10;
/// Nobody reads past so many suspects, so no group and no warning names a later one if it need not.
const LEADING: usize = 20;

pub(super) fn assemble(
    subject: &Subject,
    diagnosis: &Diagnosis<'_>,
    shown: &Shown,
    faults: Option<&Faults>,
    options: &Options,
) -> Findings {
    let (spectrum, extent) = (&subject.spectrum, options.extent);
    let mut assembly = Assembly {
        spectrum,
        diagnosis,
        shown,
        failing: spectrum.failing().collect(),
        sources: ShownSources::new(&subject.sources),
    };
    let conclusion = assembly.conclusion(&subject.warnings);
    let if_ranked = |count: usize| {
        if conclusion == Conclusion::Ranked {
            count
        } else {
            0
        }
    };
    let listed = if extent.listing { LISTED_BLOCKS } else { 0 };
    let blocks = match if_ranked(extent.blocks.max(listed)) {
        0 => Vec::new(),
        count => assembly.blocks_of_one_reason(count.saturating_add(TIED_BLOCKS)),
    };
    let groups_failures = options.method.groups_failures();
    let entries = diagnosis.ranking.suspects().take(if_ranked(extent.entries));
    let ties = options.ties.unwrap_or_default();
    let (top, folders) = (assembly.blocks(&blocks, extent), Folders::of(&subject.root));
    let rerun = subject.run.as_ref().and_then(|run| run.rerun.as_deref());
    let rerun = rerun.filter(|_| !assembly.failing.is_empty());

    let mut findings = Findings {
        conclusion,
        is_partial: spectrum.provenance().is_partial,
        method: options.method.name(),
        level: options.level,
        ties: options.ties,
        tests: spectrum.test_count(),
        passing: diagnosis.counts.passing() as usize,
        affected: subject.run.as_ref().and_then(|run| run.affected.clone()),
        elements: spectrum.element_count(),
        failures: assembly.failures(),
        verdicts: Vec::new(),
        experiments: 0,
        causes: if groups_failures {
            assembly.causes()
        } else {
            Vec::new()
        },
        confidence: assembly
            .confidence()
            .filter(|_| conclusion == Conclusion::Ranked),
        excerpts: excerpts(&top, &mut assembly.sources),
        blocks: top,
        rerun: rerun.map(|line| folders.command_from_here(line)),
        ranking: entries.map(|suspect| assembly.entry(suspect)).collect(),
        evaluation: (faults.filter(|_| !assembly.failing.is_empty()))
            .map(|faults| Evaluation::new(&diagnosis.ranking, faults, ties)),
        costs: diagnosis.costs.clone(),
        listing: extent.listing.then(|| assembly.listing(&blocks)),
        folders,
        coverage: (subject.run.is_none())
            .then(|| options.input.path.canonicalize().ok())
            .flatten(),
        warnings: (subject.warnings.iter())
            .filter_map(|it| assembly.narrowed(it))
            .collect(),
    };
    let doubts = assembly.doubts(&findings);
    findings.warnings.extend(doubts);
    findings
}

struct Assembly<'a> {
    spectrum: &'a Spectrum,
    diagnosis: &'a Diagnosis<'a>,
    shown: &'a Shown,
    failing: Vec<TestId>,
    sources: ShownSources<'a>,
}

impl Assembly<'_> {
    fn conclusion(&self, warnings: &[Warning]) -> Conclusion {
        let (spectrum, best) = (self.spectrum, self.diagnosis.ranking.suspects().next());
        let has_lines = |id: TestId| !spectrum.row(id).is_empty();
        if self.failing.is_empty() {
            Conclusion::without_failures(spectrum.provenance(), warnings)
        } else if spectrum.failing().any(has_lines) || best.is_some_and(|it| self.has_evidence(it))
        {
            Conclusion::Ranked
        } else if spectrum.test_ids().any(has_lines) {
            Conclusion::FailuresRanNoLine
        } else {
            Conclusion::NothingMeasured
        }
    }

    fn has_evidence(&self, Suspect { element, .. }: Suspect) -> bool {
        self.diagnosis.counts.failed_at(element) > 0
            || self.shown.contains_key(&element)
            || !self.diagnosis.reasons(element).is_empty()
    }

    fn failures(&self) -> Vec<Failure> {
        let tests = self.failing.iter().map(|&id| self.spectrum.test(id));
        let failures = tests.map(|test| Failure {
            test: test.name.clone(),
            message: test.failure.clone().unwrap_or_default(),
            file: test.file.clone(),
            line: test.line.or_else(|| {
                let is_own = |frame: &&Frame| Some(&frame.file) == test.file.as_ref();
                Some(test.frames.iter().rfind(is_own)?.line)
            }),
        });
        failures.collect()
    }

    fn confidence(&mut self) -> Option<Confidence> {
        let confidence = self.diagnosis.confidence.as_ref();
        let confidence = confidence.filter(|_| self.shown.is_empty())?;
        let function = |&(id, chance): &(ElementId, f64)| Some((self.line_at(id)?, chance));
        Some(Confidence {
            certainty: confidence.certainty,
            chance: confidence.chance,
            functions: confidence.functions.iter().filter_map(function).collect(),
        })
    }

    fn causes(&mut self) -> Vec<Cause> {
        let (spectrum, diagnosis) = (self.spectrum, self.diagnosis);
        let first = self.leading();
        let is_run_by = |id: ElementId, tests: &[TestId]| {
            diagnosis.counts.failed_at(id) as usize == tests.len()
                && tests.iter().all(|&test| spectrum.row(test).contains(id))
        };
        // Coverage alone may part the failures of one changed line by the ways that lead to it.
        let common = first.first().filter(|&&id| {
            is_run_by(id, &self.failing) && diagnosis.reasons(id).contains(&Reason::Changed)
        });
        let mut found = Vec::from_iter(
            causes(spectrum, &diagnosis.counts)
                .into_iter()
                .map(|it| (it.tests, it.elements)),
        );
        if let (Some(&id), 2..) = (common, found.len()) {
            found = vec![(self.failing.clone(), vec![id])];
        }
        let score = |id: &&ElementId| diagnosis.ranking.scores()[id.index()];
        let describe = |(tests, elements): (Vec<TestId>, Vec<ElementId>)| {
            let leading = first.iter().find(|&&id| is_run_by(id, &tests));
            let best = || elements.iter().min_by(|a, b| score(b).total_cmp(&score(a)));
            let through = leading.or_else(best).and_then(|&id| self.line_at(id));
            let name = |&id: &ElementId| spectrum.element(id).to_string();
            Cause {
                failures: (tests.iter().flat_map(|id| self.failing.binary_search(id))).collect(),
                elements: elements.iter().map(name).collect(),
                through,
            }
        };
        found.into_iter().map(describe).collect()
    }

    /// The diagnosis knows nothing of the reasons that experiments have given.
    fn blocks_of_one_reason(&self, count: usize) -> Vec<Vec<Suspect>> {
        let reason = |suspect: &Suspect| self.shown.get(&suspect.element);
        let mut blocks = Vec::new();
        for mut rest in self.diagnosis.blocks(count) {
            while let Some(first) = rest.first().map(reason) {
                let alike;
                (alike, rest) = rest.into_iter().partition(|it| reason(it) == first);
                blocks.push(alike);
            }
        }
        blocks.truncate(count);
        blocks
    }

    fn blocks(&mut self, blocks: &[Vec<Suspect>], extent: Extent) -> Vec<Block> {
        let is_shown =
            |block: &&Vec<Suspect>| extent.blocks == Extent::ALL || self.has_evidence(block[0]);
        let last = extent.blocks.checked_sub(1).and_then(|it| blocks.get(it));
        let ties = |block: &&Vec<Suspect>| last.is_some_and(|it| it[0].place == block[0].place);
        let tied = blocks.iter().skip(extent.blocks).take(TIED_BLOCKS);
        let asked = blocks.iter().take(extent.blocks);
        let blocks = Vec::from_iter(asked.chain(tied.take_while(ties)).filter(is_shown));
        let failures = self.failures_at(blocks.iter().map(|block| block[0].element));
        let shown = blocks.into_iter().zip(failures).map(|(block, failures)| {
            let lines = block.iter().take(extent.lines_per_block.max(1));
            Block {
                lines: lines.map(|&suspect| self.line(suspect)).collect(),
                size: block.len(),
                failures,
            }
        });
        let mut shown = shown.collect();
        cut_after(&mut shown, extent.blocks);
        shown
    }

    /// For each element, the first failures that ran it. Each row is read once.
    fn failures_at(&self, elements: impl Iterator<Item = ElementId>) -> Vec<Vec<usize>> {
        let mut rising = Vec::from_iter(elements.map(ElementId::index).zip(0_usize..));
        rising.sort_unstable();
        let mut found = vec![Vec::new(); rising.len()];
        for (failure, &test) in self.failing.iter().enumerate() {
            for run in self.spectrum.row(test).runs() {
                let from = &rising[rising.partition_point(|&(element, _)| element < run.start)..];
                for &(_, position) in from.iter().take_while(|(element, _)| *element < run.end) {
                    if found[position].len() < FAILURES_PER_BLOCK {
                        found[position].push(failure);
                    }
                }
            }
        }
        found
    }

    /// That very line, with the rank of the entry that it is part of.
    fn line_at(&mut self, element: ElementId) -> Option<Line> {
        let mut suspect = self.diagnosis.ranking.suspect_of(element)?;
        suspect.element = element;
        Some(self.line(suspect))
    }

    fn line(&mut self, suspect: Suspect) -> Line {
        let entry = self.entry(suspect);
        let file = entry.file.as_deref().map(|name| self.sources.file(name));
        Line {
            path: file.and_then(|file| file.path.clone()),
            text: file
                .and_then(|file| file.line(entry.line?))
                .map(String::from),
            entry,
        }
    }

    fn entry(&mut self, suspect: Suspect) -> Entry {
        let Diagnosis {
            ranking, counts, ..
        } = self.diagnosis;
        let element = self.spectrum.element(suspect.element);
        Entry {
            name: ranking.name(suspect),
            file: element.file.map(String::from),
            line: element.line,
            function: (element.function.filter(|_| ranking.level() != Level::File))
                .map(String::from),
            place: suspect.place,
            score: suspect.score.clamp(f64::MIN, f64::MAX),
            failing: counts.failed_at(suspect.element),
            passing: counts.passed_at(suspect.element),
            reasons: self.reasons(suspect.element),
        }
    }

    /// With a mask for what they quote of a file that git ignores.
    fn reasons(&mut self, element: ElementId) -> Vec<Reason> {
        let mut reasons = self.diagnosis.reasons(element);
        reasons.splice(0..0, self.shown.get(&element).cloned());
        reasons.dedup();
        let file = self.spectrum.element(element).file;
        for reason in &mut reasons {
            if let Reason::Defines { name: text, .. }
            | Reason::SharesWord(text)
            | Reason::NeverRead(text) = reason
                && file.is_some_and(|name| self.sources.file(name).is_ignored)
            {
                Secrets::MASK.clone_into(text);
            }
        }
        reasons
    }

    fn listing(&mut self, blocks: &[Vec<Suspect>]) -> Listing {
        let spectrum = self.spectrum;
        let blocks = blocks
            .iter()
            .take(LISTED_BLOCKS)
            .filter(|block| self.has_evidence(block[0]));
        let blocks = blocks.map(|block| {
            (
                block[0].place,
                block.iter().map(|it| it.element.index()).collect(),
            )
        });
        let blocks = blocks.collect();
        let reasons = spectrum
            .element_ids()
            .map(|id| (id.index(), self.reasons(id)));
        let reasons = reasons.filter(|(_, reasons)| !reasons.is_empty()).collect();
        let sources = spectrum.files().filter_map(|name| {
            let file = self.sources.file(name);
            Some(ListedSource {
                file: name.to_owned(),
                path: file.path.clone()?,
                lines: file.lines.clone(),
            })
        });
        Listing {
            sources: sources.collect(),
            spectrum: spectrum.clone(),
            scores: self.diagnosis.ranking.scores().to_vec(),
            reasons,
            blocks,
        }
    }

    fn leading(&self) -> Vec<ElementId> {
        let suspects = self.diagnosis.ranking.suspects().take(LEADING);
        suspects.map(|it| it.element).collect()
    }

    /// That a cache's lines may rank too high matters only where they rank high.
    fn narrowed(&self, warning: &Warning) -> Option<Warning> {
        let Warning::Run(CacheUsersUnknown { places }) = warning else {
            return Some(warning.clone());
        };
        let first = (self.leading().into_iter()).map(|id| self.spectrum.element(id));
        let leading = Vec::from_iter(first.filter_map(|it| it.function.or(it.file)));
        let mut places = places.clone();
        places.retain(|place| leading.contains(&place.as_str()));
        (!places.is_empty()).then_some(Warning::Run(CacheUsersUnknown { places }))
    }

    /// What weakens the ranking, or is missing from it.
    fn doubts(&self, findings: &Findings) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if findings.conclusion == Conclusion::Ranked {
            warnings.extend((findings.passing == 0).then_some(Warning::NoPassingTest));
            let bare = self
                .failing
                .iter()
                .filter(|&&id| self.spectrum.row(id).is_empty());
            let tests = Vec::from_iter(bare.map(|&id| self.spectrum.test(id).name.clone()));
            warnings.extend((!tests.is_empty()).then_some(Warning::FailuresWithoutLines { tests }));
        }
        let faults = findings.evaluation.iter().flat_map(|it| &it.faults);
        let missed = faults.filter(|fault| fault.place.is_none());
        warnings.extend(missed.map(|fault| Warning::FaultNotCovered {
            fault: fault.name.clone(),
        }));
        warnings.extend(self.sources.warning());
        warnings
    }
}
