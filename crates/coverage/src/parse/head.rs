//! The start of a file, by which its format is told.

use quick_xml::events::Event;

use super::without_colours;

pub(crate) struct Head<'a> {
    pub(crate) bytes: &'a [u8],
    text: String,
}

impl<'a> Head<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let text = testsift_files::decode(bytes);
        let text = without_colours(&text).into_owned();
        Self { bytes, text }
    }

    pub(crate) fn text(&self) -> &str {
        self.text.trim()
    }

    pub(crate) fn has_xml_root(&self, names: &[&str]) -> bool {
        let mut reader = quick_xml::Reader::from_str(self.text());
        while self.text().starts_with('<') {
            match reader.read_event() {
                Ok(Event::Start(root) | Event::Empty(root)) => {
                    return names.contains(&root.local_name().into_inner());
                }
                Ok(Event::Eof) | Err(_) => break,
                Ok(_) => {}
            }
        }
        false
    }

    pub(crate) fn has_json_keys(&self, keys: &[&str]) -> bool {
        let has = |key: &&str| self.text.contains(&format!("\"{key}\""));
        self.text().starts_with('{') && keys.iter().all(has)
    }

    /// The text, unless it is XML or JSON.
    pub(crate) fn plain_text(&self) -> &str {
        Some(self.text())
            .filter(|text| !text.starts_with(['<', '{']))
            .unwrap_or_default()
    }

    /// The lines of [plain text](Self::plain_text) that are not blank, trimmed.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.plain_text().split(['\n', '\r']).map(str::trim);
        lines.filter(|line| !line.is_empty())
    }

    /// The first line that is no `#` comment, or nothing.
    pub(crate) fn first_line(&self) -> &str {
        let first = self.lines().find(|line| !line.starts_with('#'));
        first.unwrap_or_default()
    }
}
