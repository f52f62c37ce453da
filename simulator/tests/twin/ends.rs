//! A change of ends at half time, as rcssserver3d makes it.

use rabona_kinematics::{Pose, RobotType};
use rabona_protocol::Phase::KickOff;
use rabona_protocol::PlayMode::{For, PlayOn};
use rabona_protocol::Side::{Left, Right};
use rabona_protocol::TrainerCommand;

use crate::scene::{Scene, assert_near};

#[test]
fn names_scores_beams_and_newcomers_change_ends_but_no_robot_is_told() {
    let mut scene = Scene::with(|settings| (settings.changes_ends, settings.noise) = (true, false));
    let robot = scene.player(Left, 9, -5.0, 3.0);
    scene.twin.sense(robot);
    scene.twin.apply(TrainerCommand::KickOff(None));
    scene.mode(PlayOn);
    scene.twin.apply(TrainerCommand::SetScore([2, 0]));
    scene.twin.apply(TrainerCommand::SetClock(299.9));
    scene.run(0.2);

    let game = scene.twin.sense(robot).game.unwrap();
    assert_eq!((game.side, game.score), (None, Some([0, 2])));
    let snapshot = scene.twin.snapshot();
    assert_eq!((snapshot.teams, snapshot.players[0].id.side), (["".into(), "left".into()], Right));
    assert!(scene.position(robot).x() > 0.0);
    scene.order(robot, |command| command.set_beam(Pose::new(-7.0, 1.0, 0.0)));
    scene.run(0.1);
    assert_near(scene.position(robot), [7.0, -1.0], 0.01);

    for (team, side) in [("left", Right), ("right", Left)] {
        let newcomer = scene.twin.spawn(RobotType::default());
        assert_eq!(scene.twin.enrol(newcomer, None, team.parse().unwrap()).unwrap().side, side);
    }
    // The other team kicks off, from the same end.
    scene.twin.apply(TrainerCommand::KickOff(None));
    assert_eq!(scene.twin.mode(), For(Left, KickOff));
}
