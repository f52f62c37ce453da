//! One robot alone in a scenario.

use rabona::kinematics::frames::Field;
use rabona::kinematics::{Pose, RobotType, Vec2};
use rabona::{Behaviour, Scenario, Skills, Team, World};

pub fn idle(_: &World, _: &mut Skills) {}

/// Gives an order once, when the robot has found its feet and knows where it is.
pub fn once(
    order: impl Fn(&mut Skills) + Clone + Send + Sync,
) -> impl Behaviour + Clone + Send + Sync {
    let mut cycles = 0;
    move |_: &World, skills: &mut Skills| {
        cycles += 1;
        if cycles == 40 {
            order(skills);
        }
    }
}

/// One left player of this type, whose index is 0.
pub fn solo(
    robot_type: RobotType,
    pose: Pose<Field>,
    behaviour: impl Behaviour + Clone + Send + Sync + 'static,
) -> Scenario {
    let team = Team::new("left".parse().unwrap(), behaviour).with_line_up([robot_type; 11]);
    let mut scenario = Scenario::new(1);
    scenario.add(&team, 9, pose);
    scenario
}

/// That player's true pose.
pub fn pose(scenario: &Scenario) -> Pose<Field> {
    scenario.torso(0).on_ground()
}

/// Pushes it until no step can save it.
pub fn fell(scenario: &mut Scenario, direction: f64) {
    for push in 0..20 {
        if push >= 4 && scenario.torso(0).uprightness() < 0.7 {
            break;
        }
        let robot = scenario.robot(0);
        scenario.twin_mut().push(robot, (Vec2::from_angle(direction) * 0.6).with_z(0.0));
        scenario.run(0.06);
    }
}
