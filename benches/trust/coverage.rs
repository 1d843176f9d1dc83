//! How often the 95% interval holds the true ratio, in samples of a large run's times: `coverage RESULTS.csv`.

use std::collections::{BTreeMap, HashMap};

fn main() -> anyhow::Result<()> {
    let mut times = BTreeMap::<String, Vec<u64>>::new();
    for row in csv::Reader::from_path(std::env::args().nth(1).unwrap_or_default())?.deserialize() {
        let row: HashMap<String, String> = row?;
        times.entry(row["algorithm"].clone()).or_default().push(row["time_ns"].parse()?);
    }
    let times: Vec<_> = times.into_values().collect();
    let pairs = (0..times.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
    let pairs: Vec<Vec<_>> =
        pairs.map(|(a, b)| times[a].iter().zip(&times[b]).map(|(&a, &b)| [a, b]).collect()).collect();
    for sample_len in [15, 20, 50, 200] {
        let coverage = |pair: &Vec<_>| tilebench::internals::interval_coverage(pair, sample_len);
        let mut shares: Vec<_> = pairs.iter().filter_map(coverage).collect();
        shares.sort_by(f64::total_cmp);
        #[expect(clippy::print_stdout, reason = "it is an experiment's result")]
        {
            println!(
                "{sample_len} instances: least {:.3}, median {:.3}",
                shares[0],
                shares[shares.len() / 2]
            );
        }
    }
    Ok(())
}
