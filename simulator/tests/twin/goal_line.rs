//! Which balls at the edge of a goal score. The expected outcomes are rcssserver3d 0.7.4's, for the
//! same trainer commands.

use rabona_kinematics::Vec3;
use rabona_protocol::TrainerCommand;

use crate::scene::Scene;

/// `G` for each ball that scores within 0.24 s, and `.` for each other.
fn goals(count: u32, shot: impl Fn(f64) -> [[f64; 3]; 2]) -> String {
    let outcome = |index: u32| {
        let [position, velocity] = shot(index.into()).map(|[x, y, z]| Some(Vec3::new(x, y, z)));
        let mut scene = Scene::new();
        scene.twin.apply(TrainerCommand::MoveBall { position, velocity });
        scene.run(0.24);
        if scene.twin.snapshot().score == [0, 0] { '.' } else { 'G' }
    };
    (0..count).map(outcome).collect()
}

#[test]
fn a_ball_that_sinks_into_the_crossbar_scores_if_it_reaches_the_goals_sensor() {
    // It rebounds to x = 14.97 and z = 0.817.
    assert_eq!(goals(1, |_| [[14.955, -0.212, 0.816], [2.55, 1.43, 0.2]]), "G");
    let at_bar =
        |x: f64| goals(11, |i| [[x, 0.0, 0.79 + 0.006 * i], [2.55_f64.copysign(x), 0.0, 0.2]]);
    assert_eq!([at_bar(14.955), at_bar(-14.955)], ["GGGGGG.....", "GGGGGG..G.."]);
    assert_eq!([at_bar(14.94), at_bar(14.97)], ["..........."; 2]);
}

#[test]
fn a_fast_ball_is_traced_backwards_at_the_right_goal_and_forwards_at_the_left() {
    let outcomes = |sign: f64| {
        let (x, speed) = (14.9 * sign, 16.0 * sign);
        [
            goals(6, |i| [[x, 0.6 + 0.1 * i, 0.4], [speed, 6.0, 0.0]]),
            goals(6, |i| [[x, 1.05 + 0.1 * i, 0.4], [speed, -6.0, 0.0]]),
            goals(6, |i| [[x, 0.0, 0.85 + 0.06 * i], [speed, 0.0, -3.0]]),
        ]
    };
    assert_eq!(outcomes(1.0), ["GGGGG.", "GG.G..", "GGG..."]);
    assert_eq!(outcomes(-1.0), ["GGGG..", "GG.GGG", "G.GGGG"]);
}
