//! tilebench with one more algorithm, `subject`: A*, made `$SLOWDOWN` percent slower by spinning.

use std::time::Instant;

use tilebench::{Algorithm, Answer, Instance, Limit, Meter, Registry, Session, Solver};

struct Slowed {
    astar: Session,
    factor: f64,
}

impl Solver for Slowed {
    fn solve(&mut self, instance: Instance, _meter: &mut Meter) -> Result<Answer, Limit> {
        let started = Instant::now();
        let answer = self.astar.solve(instance);
        let due = started.elapsed().mul_f64(self.factor);
        while started.elapsed() < due {}
        answer
    }
}

fn main() -> std::process::ExitCode {
    let factor = 1.0 + std::env::var("SLOWDOWN").map_or(0.0, |percent| percent.parse().unwrap()) / 100.0;
    let every_goal = tilebench::workloads().remove(0).instances;
    let make = move || Slowed {
        astar: Registry::builtin().get("astar").unwrap().session(&every_goal).unwrap(),
        factor,
    };
    tilebench::main(Registry::builtin().with(Algorithm::solver("subject", make)))
}
