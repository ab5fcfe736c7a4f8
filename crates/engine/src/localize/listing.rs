//! Every line and every source, for a page to browse.

use serde::{Serialize, Serializer};
use serde_json::json;
use testsift_core::{Place, Spectrum};
use testsift_localize::sift::Reason;

/// Every line and every source. Elements are given by their position in the spectrum.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// Which tests ran each line.
    #[serde(serialize_with = "as_runs")]
    pub spectrum: Spectrum,
    /// The score of each element.
    pub scores: Vec<f64>,
    /// The elements that have reasons, with those.
    pub reasons: Vec<(usize, Vec<Reason>)>,
    /// The first thousand blocks, each with its elements.
    pub blocks: Vec<(Place, Vec<usize>)>,
    /// The measured files that were found.
    pub sources: Vec<ListedSource>,
}

/// A measured file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ListedSource {
    /// Its name in the spectrum.
    pub file: String,
    /// Its path from the project's folder.
    pub path: String,
    /// Its lines, unless git ignores it or it is too large.
    pub lines: Option<Vec<String>>,
}

fn as_runs<S: Serializer>(spectrum: &Spectrum, serializer: S) -> Result<S::Ok, S::Error> {
    let elements = spectrum.elements().map(|element| {
        json!({ "name": element.name, "file": element.file, "line": element.line, "function": element.function })
    });
    let tests = spectrum.failing().chain(spectrum.passing()).map(|id| {
        let runs = Vec::from_iter(spectrum.row(id).runs().map(|run| [run.start, run.end]));
        json!({ "name": spectrum.test(id).name, "failed": spectrum.test(id).failed(), "runs": runs })
    });
    json!({ "elements": Vec::from_iter(elements), "tests": Vec::from_iter(tests) })
        .serialize(serializer)
}
