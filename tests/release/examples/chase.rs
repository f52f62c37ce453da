//! A team that chases the ball:  `cargo run --release --example chase -- match --right random`

use std::process::ExitCode;

use rabona::kinematics::Pose;
use rabona::{Skills, Team, World};

fn chase(world: &World, skills: &mut Skills) {
    let number = world.unum().map_or(0.0, |unum| f64::from(unum.get()));
    let home = Pose::new(-3.0, 1.5 * (number - 6.0), 0.0);
    if world.game().mode().allows_beam() {
        skills.beam(home);
    } else if world.am_nearest_to_ball() {
        let shot = world.pitch().their_goal() - world.ball().position();
        skills.kick_over(shot.angle(), shot.length() + 2.0);
    } else {
        skills.go_to(home);
    }
}

fn main() -> ExitCode {
    rabona::cli::main(Team::new("Chasers".parse().expect("the name is plain"), chase))
}
