//! A criterion benchmark of your own algorithm, on the instances of tilebench's own. In your crate this
//! file goes in benches/, with `harness = false`.
//!
//!     cargo run --release --example own_bench -- --bench

#[expect(dead_code, reason = "its `main` is for when it runs alone")]
#[path = "own_solver.rs"]
mod own_solver;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = criterion::Criterion::default().sample_size(10).configure_from_args();
    for workload in tilebench::workloads() {
        let instances = &workload.instances[..20];
        let mut session = own_solver::algorithm().session(instances)?;
        criterion.bench_function(&format!("{}/my-bfs", workload.name), |bencher| {
            bencher.iter(|| instances.iter().map(|&instance| session.solve(instance)).collect::<Vec<_>>());
        });
    }
    Ok(())
}
