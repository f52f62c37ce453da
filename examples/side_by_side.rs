//! A task for two robots: both learn one policy that takes them down the pitch, level and a metre
//! apart.
//!
//! ```sh
//! cargo run --release --example side_by_side -- train side_by_side --type 4 --minutes 2 --out pair
//! cargo run --release --example side_by_side -- eval side_by_side --type 4 --motions pair --watch
//! ```

use std::process::ExitCode;

use rabona::cli::Drills;
use rabona::kinematics::{Pose, Vec2};
use rabona::{Drill, Episode, Goal, Team};

const NAME: &str = "side_by_side";
/// The distance to keep, and how far ahead of its place a robot is sent, in metres.
const GAP: f64 = 1.0;
const LEAD: f64 = 1.0;

#[derive(Clone)]
struct SideBySide;

impl Drill for SideBySide {
    const MEASURES: &[&str] = &["progress", "formation"];
    const SECONDS: f64 = 4.0;
    const ROBOTS: usize = 2;
    const LEARNERS: usize = 2;

    fn coach(&mut self, episode: &mut Episode<'_>) {
        for (index, other, left) in [(0, 1, -GAP), (1, 0, GAP)] {
            let place = episode.robot(other).torso().origin().xy() + Vec2::new(0.0, left);
            let mut robot = episode.robot(index);
            let target = Pose { position: place + Vec2::new(LEAD, 0.0), heading: 0.0 };
            robot.skills().perform(NAME, Goal::default().with_pose(target));

            let (speed, miss) = (robot.velocity().x(), robot.torso().origin().xy().distance(place));
            robot.reward_rate("progress", speed.min(1.5));
            robot.reward_rate("formation", (-miss).exp());
        }
    }
}

fn main() -> ExitCode {
    rabona::cli::main_with_drills(Team::default(), Drills::default().with(NAME, SideBySide))
}
