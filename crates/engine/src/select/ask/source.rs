//! Cuts one test out of its file, going by indentation, which serves any language.

use testsift_core::{Test, TestName};

use crate::shown_sources::ShownSources;

const MOST_LINES: usize = 200;

pub(super) fn of(test: &Test, sources: &mut ShownSources<'_>) -> Option<String> {
    let name = TestName::parse(&test.name);
    let outer_class = name.class().and_then(|class| class.split('$').next());
    let java_file = outer_class.map(|class| format!("{}.java", class.replace('.', "/")));
    let mut files = [test.file.as_deref(), name.file(), java_file.as_deref()]
        .into_iter()
        .flatten();
    files.find_map(|file| excerpt(sources.file(file).lines.as_ref()?, test.line, name.title()))
}

fn excerpt(lines: &[String], line: Option<u32>, name: &str) -> Option<String> {
    let lines = Vec::from_iter(lines.iter().map(String::as_str));
    let is_annotation = |line: &&&str| line.trim_start().starts_with(['@', '#']);
    let declaration = format!(" {name}(");
    let given = line
        .map(|line| line.saturating_sub(1) as usize)
        .filter(|&index| index < lines.len());
    let start = given.or_else(|| lines.iter().position(|line| line.contains(&declaration)))?;
    let first = start
        - lines[..start]
            .iter()
            .rev()
            .take_while(is_annotation)
            .count();
    let head = start + lines[start..].iter().take_while(is_annotation).count();

    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let depth = indent(lines.get(head)?);
    let mut end = head + 1;
    for line in lines[end..].iter().take(MOST_LINES) {
        let code = line.trim();
        if !code.is_empty() && indent(line) <= depth && !code.starts_with(['{', ')']) {
            end += usize::from(indent(line) == depth && code.starts_with('}'));
            break;
        }
        end += 1;
    }
    let shown: Vec<&str> = lines[first..end]
        .iter()
        .map(|line| line[indent(line).min(depth)..].trim_end())
        .collect();
    Some(shown.join("\n").trim_end().to_owned())
}
