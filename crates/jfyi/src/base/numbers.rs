//! Figures as JFYI reports them.

pub(crate) fn round(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale
}

/// A mean or a rate. It is `None` when the count is zero, because no data is not the same as 0.
pub(crate) fn mean(sum: f64, count: u32, decimals: i32) -> Option<f64> {
    // Subtracting from a running sum of floats can leave it slightly below zero.
    (count > 0).then(|| round(sum.abs() / f64::from(count), decimals))
}
