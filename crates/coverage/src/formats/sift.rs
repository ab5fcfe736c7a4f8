//! testsift's own file. Its layout is in [`crate::sift`].

use crate::sift;
use crate::spec::{Output, Reader, Spec, Writer};

pub(super) const SPEC: Spec = Spec {
    name: "sift",
    short_name: "sift",
    title: "a .sift file",
    recognizes: |head| head.bytes.starts_with(sift::MAGIC),
    reader: Reader::matrix(|path, _, _| sift::read(path)),
    writer: Some(Writer {
        extensions: &["sift"],
        check: |_| Ok(()),
        has_skipped_tests: true,
        output: Output::Path(|spectrum, path, _| sift::write(spectrum, path)),
    }),
};
