//! The 95% interval, by simulation on real times: three algorithms each on uniform 3x3 pairs, on pairs of every
//! depth, and on 4x4 walks.

use tilebench::internals::interval_coverage;

#[test]
fn the_interval_holds_the_true_ratio_wherever_it_is_shown() {
    let mut file = csv::Reader::from_reader(&include_bytes!("../fixtures/times.csv")[..]);
    let rows: Vec<(String, [u64; 3])> = file.deserialize().map(Result::unwrap).collect();
    for set in rows.chunk_by(|a, b| a.0 == b.0) {
        for pair in [[0, 1], [0, 2], [1, 2]] {
            let times: Vec<_> = set.iter().map(|(_, times)| pair.map(|algorithm| times[algorithm])).collect();
            assert_eq!(interval_coverage(&times, 14), None);
            for sample_len in [15, 20, 50, 200] {
                let coverage = interval_coverage(&times, sample_len).unwrap();
                assert!(coverage >= 0.93, "{coverage} on {sample_len} of {} for {pair:?}", set[0].0);
            }
        }
    }
}
