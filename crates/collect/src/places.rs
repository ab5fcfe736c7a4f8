//! The files and lines that a failure's text points to.

use testsift_core::{Frame, stack};

use crate::session::Session;

impl Session<'_> {
    /// The frames in the text that name a file of the project.
    pub(crate) fn frames_in(&self, text: &str) -> Vec<Frame> {
        let exists = |path: &str| self.root().join(path).is_file();
        let frames = stack::frames_among(text, exists).into_iter();
        frames
            .filter_map(|frame| self.frame(frame.file.as_str(), frame.line))
            .collect()
    }
}
