//! Tests by elements.

use ndarray::Array2;

use crate::element::ElementTable;
use crate::packed::Rows;
use crate::{Counts, Element, ElementId, Provenance, Row, SpectrumBuilder, Test, TestId};

/// Which elements each test covered, with the tests' outcomes. Make one with a
/// [`SpectrumBuilder`].
#[derive(Clone, Debug, Default)]
pub struct Spectrum {
    pub(crate) tests: Vec<Test>,
    pub(crate) elements: ElementTable,
    pub(crate) rows: Rows,
    pub(crate) provenance: Provenance,
}

impl Spectrum {
    /// The number of tests, whatever their outcome.
    pub fn test_count(&self) -> usize {
        self.tests.len()
    }

    /// The number of elements, covered or not.
    pub fn element_count(&self) -> usize {
        self.elements.len()
    }

    /// All tests, in the order of their ids.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// All tests, to set their outcomes or durations.
    pub fn tests_mut(&mut self) -> &mut [Test] {
        &mut self.tests
    }

    /// One test.
    ///
    /// # Panics
    /// If `id` is from another, larger spectrum.
    pub fn test(&self, id: TestId) -> &Test {
        &self.tests[id.index()]
    }

    /// The ids of all tests.
    pub fn test_ids(&self) -> impl ExactSizeIterator<Item = TestId> + Clone + use<> {
        (0..self.test_count()).map(TestId::new)
    }

    /// The ids of the tests that failed.
    pub fn failing(&self) -> impl Iterator<Item = TestId> + Clone + '_ {
        self.test_ids().filter(|&id| self.test(id).failed())
    }

    /// The ids of the tests that passed.
    pub fn passing(&self) -> impl Iterator<Item = TestId> + Clone + '_ {
        self.test_ids().filter(|&id| self.test(id).passed())
    }

    /// One element.
    #[inline]
    pub fn element(&self, id: ElementId) -> Element<'_> {
        self.elements.get(id.index())
    }

    /// The ids of all elements.
    pub fn element_ids(&self) -> impl ExactSizeIterator<Item = ElementId> + Clone + use<> {
        (0..self.element_count()).map(ElementId::new)
    }

    /// All elements, in the order of their ids.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = Element<'_>> + Clone {
        self.element_ids().map(|id| self.element(id))
    }

    /// The distinct files of the elements.
    pub fn files(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.elements.files.len()).filter_map(|index| self.elements.files.get(index))
    }

    /// What one test covers.
    pub fn row(&self, id: TestId) -> Row<'_> {
        Row::new(
            self.rows.get(id.index()).unwrap_or_default(),
            self.element_count(),
        )
    }

    /// For each element, how many failing and how many passing tests cover it.
    pub fn counts(&self) -> Counts {
        Counts::of(self)
    }

    /// For each element, how many of `tests` cover it.
    pub fn cover_counts(&self, tests: impl IntoIterator<Item = TestId>) -> Vec<u32> {
        crate::counts::cover_counts(self, &tests.into_iter().collect::<Vec<_>>())
    }

    /// The coverage as a dense matrix of tests by elements, at a byte a cell.
    pub fn to_ndarray(&self) -> Array2<bool> {
        let mut matrix = Array2::from_elem((self.test_count(), self.element_count()), false);
        for (id, mut cells) in self.test_ids().zip(matrix.rows_mut()) {
            self.row(id)
                .iter()
                .for_each(|element| cells[element.index()] = true);
        }
        matrix
    }

    /// A spectrum of these tests alone, in this order. Element ids stay valid.
    #[must_use]
    pub fn with_tests(&self, tests: impl IntoIterator<Item = TestId>) -> Self {
        let mut kept = Self {
            elements: self.elements.clone(),
            provenance: self.provenance.clone(),
            ..Self::default()
        };
        for id in tests {
            kept.tests.push(self.test(id).clone());
            kept.rows
                .bytes
                .extend(self.rows.get(id.index()).unwrap_or_default());
            kept.rows.ends.push(kept.rows.bytes.len() as u64);
        }
        kept
    }

    /// A spectrum of these distinct elements alone, in this order. Test ids stay valid.
    #[must_use]
    pub fn with_elements(&self, elements: &[ElementId]) -> Self {
        let mut builder = SpectrumBuilder::new();
        let mut renamed = vec![None; self.element_count()];
        for &id in elements {
            if let Some(new) = renamed.get_mut(id.index()) {
                *new = Some(builder.push_element(self.element(id)));
            }
        }
        for id in self.test_ids() {
            let covered = self
                .row(id)
                .iter()
                .filter_map(|element| renamed[element.index()]);
            builder.add_test(self.test(id).clone(), covered);
        }
        Self {
            provenance: self.provenance.clone(),
            ..builder.build()
        }
    }

    /// What it remembers of the run that made it.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The same, to be filled in.
    pub fn provenance_mut(&mut self) -> &mut Provenance {
        &mut self.provenance
    }

    /// Gives each line of an element, a test or a frame the number that `today` has for its file
    /// and line. An element that gets none keeps its former place as its name. All ids stay valid.
    pub fn renumber_lines(&mut self, today: impl Fn(&str, u32) -> Option<u32>) {
        let mut builder = SpectrumBuilder::new();
        for element in self.elements() {
            let place = element.file.zip(element.line);
            let line = place.map_or(element.line, |(file, line)| today(file, line));
            let former = (place.filter(|_| line.is_none()))
                .map(|(file, line)| format!("{file}:{line} (as measured)"));
            builder.push_element(Element {
                name: element.name.or(former.as_deref()),
                line,
                ..element
            });
        }
        self.elements = builder.build().elements;
        for test in &mut self.tests {
            if let (Some(file), Some(line)) = (&test.file, test.line) {
                test.line = today(file, line);
            }
            test.frames.retain_mut(|frame| {
                let line = today(&frame.file, frame.line);
                line.map(|line| frame.line = line).is_some()
            });
        }
    }
}

impl PartialEq for Spectrum {
    fn eq(&self, other: &Self) -> bool {
        self.tests == other.tests
            && self.elements().eq(other.elements())
            && self
                .test_ids()
                .all(|id| self.row(id).iter().eq(other.row(id).iter()))
    }
}

impl Eq for Spectrum {}
