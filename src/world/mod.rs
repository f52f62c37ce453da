//! What an agent believes: a set of small estimators, each fed the same percept.

mod ball;
mod body;
mod camera;
mod ends;
mod game;
mod localiser;
mod players;
mod posture;
mod queries;
mod radio;

pub use ball::Ball;
use body::Body;
use camera::Camera;
use ends::EndsDetector;
pub use game::{Game, OwnFoul, Play};
use localiser::Localiser;
pub use players::Player;
use players::Players;
use posture::FallDetector;
pub use posture::{Lying, Posture};
pub use queries::Interception;
use rabona_kinematics::frames::{Field, Ground, Torso};
use rabona_kinematics::{BodySide, Joints, Pose, RobotType, Transform, Vec2, Vec3};
use rabona_protocol::{CYCLE, Heard, Percept, Pitch, Speech, TeamName, Unum};
pub use radio::Intent;
pub(crate) use radio::REPORT_INTERVAL;
use radio::Report;

/// One player's model of the game, in its team's frame: the opponents' goal is at positive x.
#[derive(Clone, Debug)]
pub struct World {
    team: TeamName,
    robot_type: RobotType,
    pitch: Pitch,
    now: f64,
    game: Game,
    ends: EndsDetector,
    body: Body,
    camera: Camera,
    localiser: Localiser,
    falls: FallDetector,
    ball: Ball,
    players: Players,
    heard: Option<Speech>,
}

impl World {
    /// The beliefs of a robot that has perceived nothing yet.
    pub fn new(team: TeamName, robot_type: RobotType, pitch: Pitch) -> Self {
        Self {
            team,
            robot_type,
            pitch,
            now: 0.0,
            game: Game::default(),
            ends: EndsDetector::default(),
            body: Body::new(robot_type.model()),
            camera: Camera::default(),
            localiser: Localiser::new(pitch),
            falls: FallDetector::default(),
            ball: Ball::new(pitch.ball_radius),
            players: Players::new(team),
            heard: None,
        }
    }

    /// Takes in the next percept. None may be skipped.
    pub fn perceive(&mut self, percept: &Percept<'_>) {
        let now = percept.now.unwrap_or(self.now + CYCLE);
        // The server's clock is an `f32`, so single steps read 0.01 to 0.03 s.
        if (now - self.now).abs() > 2.5 * CYCLE {
            self.localiser.reset_covariance();
        }
        self.now = now;
        self.perceive_game(percept);
        self.body.perceive(percept);
        self.localiser.advance(&self.body);
        self.ball.advance();
        self.players.advance();
        if let Some(vision) = &percept.vision {
            self.camera.calibrate(vision, self.game.unum(), &self.body);
            let mount = self.camera.mount(&self.body);
            self.localiser.see(vision, &mount, self.game.side());
            if self.localiser.is_localised() {
                let camera = self.localiser.torso() * mount;
                self.ball.see(vision.ball, &camera);
                self.players.see(&vision.players, self.game.unum(), &camera);
                // The lines alone look the same from both ends.
                if vision.landmarks.iter().any(Option::is_some) {
                    let ball = vision.ball.map(|ball| camera.point(ball.point()).xy());
                    if self.ends.see(&self.game, &self.pitch, self.pose().position, ball) {
                        self.change_ends();
                    }
                }
            }
        }
        self.falls.update(self.localiser.up(), &self.body);
        percept.heard.iter().for_each(|heard| self.hear(heard));
    }

    fn perceive_game(&mut self, percept: &Percept<'_>) {
        self.game.perceive(percept);
        let has_score_swapped = self.ends.perceive(&self.game);
        let is_side_told = percept.game.is_some_and(|state| state.side.is_some());
        if is_side_told || self.game.is_shoot_out() {
            self.ends.dismiss();
        } else if has_score_swapped {
            self.change_ends();
        }
    }

    /// Turns the team's frame round. Everybody else is about to be moved, and so is forgotten.
    fn change_ends(&mut self) {
        self.game.change_ends();
        self.localiser.turn_field_round();
        self.ball = Ball::new(self.pitch.ball_radius);
        self.players = Players::new(self.team);
    }

    /// Takes in a beam that we have asked for.
    pub(crate) fn note_beam(&mut self, pose: Pose<Field>) {
        self.ends.beam(pose, &self.pitch);
    }

    pub(crate) fn enter_shoot_out(&mut self) {
        self.game.enter_shoot_out();
    }

    fn hear(&mut self, heard: &Heard<'_>) {
        let is_team_mate = heard.team.is_none_or(|team| team == self.team.as_str());
        if !is_team_mate || heard.bearing.is_none() {
            return;
        }
        match Report::decode(heard.text, self.team, self.now) {
            Some((unum, report, age)) if Some(unum) != self.unum() => {
                self.players.hear(unum, &report, age);
                self.ball.hear(&report, age);
            }
            None if heard.team.is_some() => self.heard = heard.text.parse().ok(),
            _ => {}
        }
    }

    /// Our radio report, if it is our turn to send one.
    pub(crate) fn report(
        &self,
        intent: Intent,
        kick_target: Option<Vec2<Field>>,
    ) -> Option<Speech> {
        let turn = radio::turn_at(self.now);
        let is_new_turn = turn != radio::turn_at(self.now - CYCLE);
        (is_new_turn && self.unum() == Some(radio::speaker(turn)) && self.is_localised()).then(
            || {
                let report = Report {
                    pose: self.pose(),
                    is_down: self.posture() != Posture::Upright,
                    intent,
                    ball: self.ball.position(),
                    ball_velocity: self.ball.velocity().xy(),
                    ball_age: self.ball.seconds_unseen(),
                    kick: kick_target.map_or(Vec2::zero(), |to| to - self.ball.position()),
                };
                report.encode(self.team, turn)
            },
        )
    }

    /// Clears the message that the behaviour has now had the chance to read.
    pub(crate) fn end_cycle(&mut self) {
        self.heard = None;
    }

    /// What a team mate has said since we last acted, other than a [`Skills::report`](crate::Skills::report).
    pub fn heard(&self) -> Option<&str> {
        self.heard.as_ref().map(Speech::as_str)
    }

    /// Our team's name.
    pub fn team(&self) -> TeamName {
        self.team
    }

    /// Seconds since the server started.
    pub fn now(&self) -> f64 {
        self.now
    }

    /// The sizes of pitch, goal and ball.
    pub fn pitch(&self) -> &Pitch {
        &self.pitch
    }

    /// Side, clock, play mode and score.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Our number, once the server has told it.
    pub fn unum(&self) -> Option<Unum> {
        self.game.unum()
    }

    /// Our robot type.
    pub fn robot_type(&self) -> RobotType {
        self.robot_type
    }

    /// Our joints' angles.
    pub fn angles(&self) -> &Joints<f64> {
        &self.body.angles
    }

    /// Whether what we see agrees with where we believe to be. After a beam or a referee's move it
    /// does not, until a flag or a post comes into view.
    pub fn is_localised(&self) -> bool {
        self.localiser.is_localised()
    }

    /// Our torso's position and orientation.
    pub fn torso(&self) -> Transform<Torso, Field> {
        self.localiser.torso()
    }

    /// Where we stand.
    pub fn pose(&self) -> Pose<Field> {
        self.localiser.pose()
    }

    /// Turns an offset on the field into our own frame, without the trigonometry of [`Pose`].
    pub(crate) fn to_local(&self, offset: Vec2<Field>) -> Vec2<Ground> {
        self.localiser.to_local(offset)
    }

    /// Our torso's horizontal velocity, in m/s.
    pub fn velocity(&self) -> Vec2<Ground> {
        self.to_local(self.localiser.velocity().xy())
    }

    /// How fast our torso rises, in m/s.
    pub(crate) fn climb(&self) -> f64 {
        self.localiser.velocity().z()
    }

    /// The ground's force on one of our feet, in newtons.
    pub fn load(&self, foot: BodySide) -> f64 {
        self.body.loads[foot as usize]
    }

    /// The unit vector that points up, in our torso's frame.
    pub fn up(&self) -> Vec3<Torso> {
        self.localiser.up()
    }

    /// Our torso's angular velocity, in rad/s.
    pub fn spin(&self) -> Vec3<Torso> {
        self.body.spin
    }

    /// Whether we stand, fall or lie.
    pub fn posture(&self) -> Posture {
        self.falls.posture()
    }

    /// The ball. Until it has been seen, it is taken to be on the centre spot.
    pub fn ball(&self) -> &Ball {
        &self.ball
    }

    /// The team mates that we have seen or heard, where they last were.
    pub fn team_mates(&self) -> impl Iterator<Item = &Player> {
        self.players.team_mates()
    }

    /// The opponents that we have seen, where we last saw them.
    pub fn opponents(&self) -> impl Iterator<Item = &Player> {
        self.players.opponents()
    }
}
