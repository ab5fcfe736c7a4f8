//! Shards, joined.

use testsift_coverage::merge;

use crate::files::{fares, rows, sample, spectrum_at, spectrum_in};

#[test]
fn shards_in_any_order_give_the_whole_run() {
    let whole = spectrum_at(&sample("stored/fares.sift"));
    let shard = |rest| whole.with_tests(whole.test_ids().filter(|id| id.index() % 2 == rest));
    let merged = merge(&[shard(0), shard(1)]);
    assert_eq!(merged, merge(&[shard(1), shard(0)]));
    assert!(merged.elements().eq(whole.elements()));
    let mut expected = fares();
    expected.sort();
    assert_eq!(rows(&merged), expected);
}

#[test]
fn a_test_in_two_shards_covers_both_and_fails_if_either_does() {
    let one = spectrum_in("test,outcome,b.c:1,a.c:2\nt,pass,1,0\n").unwrap();
    let other = spectrum_in("test,outcome,a.c:10,a.c:2\nt,fail,1,0\nu,skip,0,1\n").unwrap();
    assert_eq!(
        rows(&merge(&[one, other])),
        ["t Failed: a.c:10 b.c:1", "u Skipped: a.c:2"]
    );
}
