//! A kick strikes a ball that still rolls.

use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::Left;
use rabona::simulator::Simulator;
use rabona::{Skills, World};

use super::{scenario, team};

/// The ball's speed as the first swing begins, in m/s. It rolls along x from `start`, and passes
/// the player at a distance of `aside`.
fn speed_at_swing(start: f64, aside: f64) -> f64 {
    let (mut scenario, ball) = (scenario(), Vec2::new(start, 0.0));
    let kicker = team(Left).with_behaviour(|_: &World, skills: &mut Skills| skills.kick(0.0));
    let player = scenario.add(&kicker, 4, Pose::new(0.0, aside, 0.0));
    scenario.place_ball(ball);
    scenario.run(0.7);
    scenario.place(player, Pose::facing(Vec2::new(0.0, aside), ball));
    scenario.roll_ball(ball, Vec2::new(-6.0 * start.signum(), 0.0));
    assert!(scenario.run_until(10.0, |scenario| scenario.skills(player).is_kicking()));
    scenario.twin().ball_velocity().length()
}

#[test]
fn it_does_not_wait_for_a_pass_or_a_clearance_to_stop() {
    // It must get round a ball that comes from the front, so it strikes fewer of those early.
    for (start, least) in [(-8.0, 5), (8.0, 3)] {
        let speeds = [-3.0, -2.0, -1.0, 1.0, 2.0, 3.0].map(|aside| speed_at_swing(start, aside));
        let early = speeds.iter().filter(|&&speed| speed > 1.0).count();
        assert!(early >= least, "from x = {start}: {speeds:?}");
    }
}
