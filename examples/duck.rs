//! A new skill: supporters duck, so that high balls pass over them. Train it, and then play it:
//!
//! ```sh
//! cargo run --release --example duck -- train duck --type 4 --minutes 1 --out ducks
//! cargo run --release --example duck -- match --motions ducks --right rabona --watch
//! ```

use std::process::ExitCode;

use rabona::cli::Drills;
use rabona::{Behaviour, Drill, Duty, Episode, Goal, Skills, Tactics, Team, World};

const DUCK: &str = "duck";

#[derive(Clone)]
struct Ducking;

impl Drill for Ducking {
    const MEASURES: &[&str] = &["lowness", "stillness"];
    const SECONDS: f64 = 3.0;
    const CONFIG: &str = include_str!("duck.toml");

    fn coach(&mut self, episode: &mut Episode<'_>) {
        episode.skills().perform(DUCK, Goal::default());
        let (height, speed) = (episode.torso().origin().z(), episode.velocity().xy().length());
        let height = height.max(episode.number("lowest"));
        episode.reward_rate("lowness", 50.0 * (0.4 - height));
        episode.reward_rate("stillness", 1.0 - speed);
    }
}

#[derive(Clone, Default)]
struct Ducker(Tactics);

impl Behaviour for Ducker {
    fn think(&mut self, world: &World, skills: &mut Skills) {
        self.0.think(world, skills);
        let ball = world.ball();
        let is_overhead =
            ball.height() > 0.4 && ball.position().distance(world.pose().position) < 3.0;
        if self.0.duty() == Duty::Support && is_overhead && skills.has_learned(DUCK) {
            skills.perform(DUCK, Goal::default());
        }
    }
}

fn main() -> ExitCode {
    let team = Team::new("Ducks".parse().expect("the name is plain"), Ducker::default());
    rabona::cli::main_with_drills(team, Drills::default().with(DUCK, Ducking))
}
