//! A team policy's inputs, which docs/formats.md defines. Stored policies depend on every number
//! here, so a term never changes: a new meaning gets a new name.

use arrayvec::ArrayVec;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

use super::spec::{Spec, Term};
use crate::soccer::{Play, Player, World};

/// Observed velocities are divided by this, in m/s, and positions by half of the pitch's length.
const SPEED: f64 = 5.0;
/// An older sighting of the ball counts as this old, in seconds.
const OLDEST_SIGHTING: f64 = 5.0;

/// It has room for every term once, with eleven a side.
pub type Observation = ArrayVec<f32, 96>;

impl Spec {
    /// What one of its learners believes, in its team's frame.
    pub fn observe(&self, world: &World) -> Observation {
        let (here, ball, game) = (world.pose(), world.ball(), world.game());
        let scaled = |vector: Vec2<Field>, unit: f64| [vector.x() / unit, vector.y() / unit];
        let place = |position| scaled(position, world.pitch().length / 2.0);
        let sighting = |player: Option<&Player>| match player.filter(|it| it.is_recent()) {
            Some(player) => [place(player.position)[0], place(player.position)[1], 1.0],
            None => [0.0; 3],
        };
        let mut observation = Observation::new();
        let mut add = |values: &[f64]| observation.extend(values.iter().map(|&it| it as f32));
        for term in &self.terms {
            match term {
                Term::Position => add(&place(here.position)),
                Term::Heading => add(&[here.heading.cos(), here.heading.sin()]),
                Term::Velocity => add(&scaled(world.body.velocity.xy(), SPEED)),
                Term::Upright => add(&[(!world.is_down()).into()]),
                Term::Ball => add(&place(ball.position())),
                Term::BallVelocity => add(&scaled(ball.velocity().xy(), SPEED)),
                Term::BallHeight => add(&[ball.height()]),
                Term::BallAge => add(&[(ball.age() / OLDEST_SIGHTING).min(1.0)]),
                Term::SetPlay => {
                    let play = game.play();
                    add(&[matches!(play, Play::Ours(_)), matches!(play, Play::Theirs(_))]
                        .map(f64::from));
                }
                Term::Lead => add(&[f64::from(game.our_goals()) - f64::from(game.their_goals())]),
                Term::Progress => add(&[(game.clock() / self.seconds).min(1.0)]),
                Term::TeamMates => {
                    for &unum in self.players.iter().filter(|&&unum| Some(unum) != world.unum()) {
                        add(&sighting(world.team_mates().find(|it| it.unum == unum)));
                    }
                }
                Term::Opponents => {
                    for &unum in &self.players {
                        add(&sighting(world.opponents().find(|it| it.unum == unum)));
                    }
                }
                Term::BallOffset => add(&place(ball.position() - here.position)),
                Term::NearestTeamMate => add(&sighting(world.nearest_team_mate(ball.position()))),
                Term::NearestOpponent => add(&sighting(world.nearest_opponent(ball.position()))),
            }
        }
        observation
    }
}
