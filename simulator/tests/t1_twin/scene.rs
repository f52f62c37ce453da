//! Robots that stand still, and ways to move them and the ball.

use rabona_kinematics::t1::SPAWN_HEIGHT;
use rabona_kinematics::{Joint, Limb, RobotType, Vec3};
use rabona_protocol::TrainerCommand;
use rabona_protocol::mujoco::{Command, Motor};
use rabona_simulator::mujoco::Twin;
use rabona_simulator::{RobotId, Settings, Simulator};

/// Holds every joint at zero.
pub fn stand() -> Command {
    let mut command = Command::default();
    for joint in Joint::T1 {
        let bears_weight = matches!(joint.limb(), Limb::Leg(_) | Limb::Waist);
        let (kp, kd) = if bears_weight { (200.0, 3.0) } else { (30.0, 1.0) };
        command.set_motor(joint, Motor { kp, kd, ..Motor::default() });
    }
    command
}

pub fn join(twin: &mut Twin, team: &str, unum: u8) -> RobotId {
    let robot = twin.spawn(RobotType::T1);
    twin.enrol(robot, unum.to_string().parse().ok(), team.parse().unwrap()).unwrap();
    twin.act(robot, &stand());
    robot
}

pub fn twin() -> Twin {
    let mut exact = Settings::default();
    exact.noise = false;
    Twin::new(exact)
}

pub fn run(twin: &mut Twin, cycles: usize) {
    (0..cycles).for_each(|_| twin.step());
}

pub fn put(twin: &mut Twin, robot: RobotId, x: f64, y: f64) {
    let (player, position) = (twin.player(robot).unwrap(), Vec3::new(x, y, SPAWN_HEIGHT));
    twin.apply(TrainerCommand::MovePlayer { player, position, heading: None });
}

pub fn launch(twin: &mut Twin, position: [f64; 3], velocity: [f64; 3]) {
    let [position, velocity] = [position, velocity].map(|it| Some(Vec3::from_raw(it.into())));
    twin.apply(TrainerCommand::MoveBall { position, velocity });
}
