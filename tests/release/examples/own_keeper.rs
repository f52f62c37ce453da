//! Our tactics with another keeper, who waves his arms while the ball is far away:
//! `cargo run --release --example own_keeper -- match --right rabona --watch`

use std::process::ExitCode;

use rabona::kinematics::{Joint, Joints};
use rabona::{Behaviour, Duty, Posture, Skills, Tactics, Team, World};

#[derive(Clone, Default)]
struct WavingKeeper(Tactics);

impl Behaviour for WavingKeeper {
    fn think(&mut self, world: &World, skills: &mut Skills) {
        self.0.think(world, skills);
        let is_idle = world.ball().position().x() > 0.0 && world.velocity().length() < 0.1;
        if self.0.duty() == Duty::Keeper && world.posture() == Posture::Upright && is_idle {
            let mut angles = Joints::default();
            for (joint, phase) in
                [(Joint::LeftShoulderPitch, 0.0), (Joint::RightShoulderPitch, 3.0)]
            {
                angles[joint] = Some(1.2 + 0.3 * (4.0 * world.now() + phase).sin());
            }
            skills.set_joints(angles);
        }
    }
}

fn main() -> ExitCode {
    rabona::cli::main(Team::new(
        "Wavers".parse().expect("the name is plain"),
        WavingKeeper::default(),
    ))
}
