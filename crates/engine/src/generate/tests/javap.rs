//! Which methods hold which lines.

use std::collections::BTreeSet;

/// The methods that hold any of `lines`, as `name(descriptor)`, from the output of `javap -p -s -l`.
pub(super) fn methods_at(listing: &str, lines: &BTreeSet<u32>) -> BTreeSet<String> {
    let mut methods = BTreeSet::new();
    let (mut class, mut name, mut descriptor) = ("", "", "");
    for line in listing.lines() {
        let text = line.trim();
        if let Some(given) = text.strip_prefix("descriptor: ") {
            descriptor = given;
        } else if let Some((number, _)) = text
            .strip_prefix("line ")
            .and_then(|entry| entry.split_once(':'))
        {
            if number.parse().is_ok_and(|number| lines.contains(&number)) {
                methods.insert(format!("{name}{descriptor}"));
            }
        } else if text.ends_with('{') {
            let mut words = text
                .split([' ', '<'])
                .skip_while(|word| !["class", "interface"].contains(word));
            class = words.nth(1).unwrap_or_default();
        } else if text == "static {};" {
            name = "<clinit>";
        } else if let Some((head, _)) = text.split_once('(').filter(|_| text.ends_with(';')) {
            let last = head.rsplit(' ').next().unwrap_or(head);
            name = if last == class { "<init>" } else { last };
        }
    }
    methods
}
