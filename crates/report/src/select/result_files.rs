//! The CSV files of a simulation, with the columns of the FDG artifact's tables.

use std::io::{self, Write};

use testsift_engine::select::simulate::{Run, Simulation, Verdict};
use testsift_engine::select::summarize::RUNS_MARK;
use testsift_files::CsvWriter;

type Csv<'a> = CsvWriter<&'a mut dyn Write>;

/// One of the [`result_files`].
#[derive(Clone, Copy, Debug)]
pub struct ResultFile<'a> {
    simulation: &'a Simulation,
    content: Content<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Content<'a> {
    Summary,
    Oracle,
    Matrix,
    Tests(&'a Run),
    Ranks(&'a Run),
    Record(&'a Run),
}

/// The files of a simulation that holds its entries. The matrix is among them if it holds coverage.
pub fn result_files(simulation: &Simulation) -> Vec<ResultFile<'_>> {
    let mut contents = vec![Content::Summary, Content::Oracle];
    contents.extend((!simulation.lines.is_empty()).then_some(Content::Matrix));
    for run in &simulation.runs {
        contents.extend([Content::Tests(run), Content::Ranks(run)]);
        contents.extend((!simulation.faults.is_empty()).then_some(Content::Record(run)));
    }
    (contents.into_iter().map(|content| ResultFile {
        simulation,
        content,
    }))
    .collect()
}

impl ResultFile<'_> {
    /// A name that no other run on the subject has, and that any file system takes.
    pub fn name(&self) -> String {
        let (kind, setting) = match self.content {
            Content::Summary => ("-summary", ""),
            Content::Oracle => ("-oracle", ""),
            Content::Matrix => ("-covmat", ""),
            Content::Tests(run) => ("-tests-", &*run.setting),
            Content::Ranks(run) => ("-ranks-", &*run.setting),
            Content::Record(run) => (RUNS_MARK, &*run.setting),
        };
        let is_odd = |c: char| !c.is_alphanumeric() && !"._-".contains(c);
        format!("{}{kind}{setting}.csv", self.simulation.subject).replace(is_odd, "_")
    }

    /// Writes it a row at a time, as the matrix can be gigabytes.
    pub fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        let (simulation, mut csv) = (self.simulation, CsvWriter::new(output));
        match self.content {
            Content::Summary => {
                csv.row(["name", "value"])?;
                for &(measure, value) in &simulation.summary {
                    csv.row([measure, &value.to_string()])?;
                }
            }
            Content::Oracle => {
                csv.row(["origin", "name", "value"])?;
                for test in &simulation.tests {
                    csv.row([&*test.origin, &test.name, code(Some(test.verdict))])?;
                }
            }
            Content::Matrix => matrix(simulation, &mut csv)?,
            Content::Tests(run) => questions(run, &mut csv)?,
            Content::Ranks(run) => ranks(simulation, run, &mut csv)?,
            Content::Record(run) => {
                let (titles, cells): (Vec<_>, Vec<_>) = run.record.row().into_iter().unzip();
                csv.row(titles)?;
                csv.row(cells)?;
            }
        }
        csv.finish().map(drop)
    }
}

fn matrix(simulation: &Simulation, csv: &mut Csv<'_>) -> io::Result<()> {
    let lines = simulation.lines.iter().map(String::as_str);
    csv.row(["origin", "name"].into_iter().chain(lines))?;
    let mut cells = vec!["0"; simulation.lines.len()];
    for test in &simulation.tests {
        cells.fill("0");
        (test.covered.iter()).for_each(|run| cells[run.clone()].fill("1"));
        csv.row([&*test.origin, &test.name].iter().chain(&cells))?;
    }
    Ok(())
}

fn questions(run: &Run, csv: &mut Csv<'_>) -> io::Result<()> {
    csv.row(["iteration", "test", "fitness", "oracle", "response"])?;
    for (number, it) in run.iterations.iter().enumerate().skip(1) {
        let fitness = it.fitness.unwrap_or_default().to_string();
        csv.row([
            &*number.to_string(),
            &it.test,
            &fitness,
            code(it.oracle),
            code(it.response),
        ])?;
    }
    Ok(())
}

fn ranks(simulation: &Simulation, run: &Run, csv: &mut Csv<'_>) -> io::Result<()> {
    let titles =
        (0..run.iterations.len()).flat_map(|it| [format!("rank-{it}"), format!("score-{it}")]);
    csv.row(
        ["method", "is_buggy"]
            .map(String::from)
            .into_iter()
            .chain(titles),
    )?;
    for (entry, (name, is_faulty)) in simulation.entries.iter().enumerate() {
        let labels = [name.as_str(), if *is_faulty { "True" } else { "False" }].map(String::from);
        let history = run.iterations.iter().map(|it| it.standings[entry]);
        let history = history.flat_map(|(rank, score)| [rank.to_string(), score.to_string()]);
        csv.row(labels.into_iter().chain(history))?;
    }
    Ok(())
}

/// The artifact's numbers for a verdict.
fn code(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        Some(Verdict::Fail) => "0",
        Some(Verdict::Pass) => "1",
        _ => "3",
    }
}
