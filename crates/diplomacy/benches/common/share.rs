/// The mean of each game's share of the wins, with its margin at 95% confidence.
pub fn with_margin(shares: &[f64]) -> String {
    let games = shares.len() as f64;
    let mean = shares.iter().sum::<f64>() / games;
    let variance = shares.iter().map(|won| (won - mean).powi(2)).sum::<f64>() / games;
    format!("{:.1}% ± {:.1}", 100.0 * mean, 100.0 * 1.96 * (variance / games).sqrt())
}
