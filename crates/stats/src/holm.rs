//! The correction for multiple tests.

/// Holm's step-down adjustment of a family of p-values, in the order given.
///
/// Rejecting where the adjusted value is at most α keeps the chance of any false rejection in the
/// family at α or less, however the tests depend on one another.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![1.0; p_values.len()];
    let mut floor = 0.0_f64;
    for (step, &index) in order.iter().enumerate() {
        let remaining = (p_values.len() - step) as f64;
        floor = floor.max((remaining * p_values[index]).min(1.0));
        adjusted[index] = floor;
    }
    adjusted
}
