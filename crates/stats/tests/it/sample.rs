use testsift_stats::{mean, mean_interval, median, quantile, variance};

use crate::assert_close;

const SAMPLE: [f64; 7] = [12.5, 9.1, 14.0, 11.2, 10.4, 18.3, 9.9];

#[test]
fn moments_and_quantiles_agree_with_numpy() {
    assert_close(mean(&SAMPLE).unwrap(), 12.2);
    assert_close(variance(&SAMPLE).unwrap(), 9.946666666666667);
    assert_close(quantile(&SAMPLE, 0.25).unwrap(), 10.15);
    assert_close(median(&SAMPLE).unwrap(), 11.2);
    assert_close(quantile(&SAMPLE, 0.9).unwrap(), 15.72);
    assert_close(quantile(&SAMPLE, 1.0).unwrap(), 18.3);
}

#[test]
fn intervals_agree_with_scipy() {
    let interval = mean_interval(&SAMPLE, 0.95).unwrap();
    assert_close(interval.low, 9.283190361590837);
    assert_close(interval.high, 15.116809638409165);
    assert_close(
        mean_interval(&SAMPLE[..2], 0.99).unwrap().high,
        119.01645997688159,
    );
}

#[test]
fn undefined_statistics_are_none() {
    assert_eq!(mean(&[]), None);
    assert_eq!(median(&[]), None);
    assert_eq!(variance(&[1.0]), None);
    assert_eq!(mean_interval(&[1.0], 0.95), None);
    assert_eq!(mean_interval(&SAMPLE, 1.0), None);
    assert_eq!(quantile(&SAMPLE, f64::NAN), None);
}
