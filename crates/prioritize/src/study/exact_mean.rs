//! A mean that is rounded once, as Python's and R's are.
//!
//! Its last bit matters: it decides between tests whose scores per second would otherwise tie, and
//! it shows in a table's fifteenth digit.

/// `values` must not be empty.
pub(super) fn exact_mean(values: &[f64]) -> f64 {
    let (mut sum, mut lost) = (0.0_f64, 0.0);
    for &value in values {
        // Knuth's two-sum: the exact error of one addition.
        let next = sum + value;
        let taken = next - sum;
        lost += (sum - (next - taken)) + (value - taken);
        sum = next;
    }
    let count = values.len() as f64;
    let rough = sum / count;
    rough + (rough.mul_add(-count, sum) + lost) / count
}

#[cfg(test)]
mod tests {
    use super::exact_mean;

    #[test]
    fn matches_pythons_statistics_module() {
        assert_eq!(exact_mean(&[0.1; 10]), 0.1);
        assert_eq!(exact_mean(&[1e16, 1.0, -1e16, 3.0]), 1.0);
    }
}
