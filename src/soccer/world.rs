//! What a player believes. A robot's estimators fill it.

use nalgebra::UnitQuaternion;
use rabona_kinematics::frames::{Field, Ground, Torso};
use rabona_kinematics::{BodySide, Joints, Pose, RobotType, Transform, Vec2, Vec3};
use rabona_protocol::{CYCLE, Pitch, TeamName, Unum};

use super::messages::Inbox;
use super::players::Players;
use super::radio::{Radio, Report};
use super::{Ball, Game, Intent, Player, Posture, Profile, Reach, Rules, Sighting};

/// What a player believes about its own robot. [`World`] documents each value.
#[derive(Clone, Debug)]
pub struct BodyState {
    pub is_localised: bool,
    pub velocity: Vec3<Field>,
    pub spin: Vec3<Torso>,
    pub posture: Posture,
    pub angles: Joints<f64>,
    pub loads: [f64; 2],
    torso: Transform<Torso, Field>,
    /// These follow from the torso, and are asked for many times in a cycle.
    pose: Pose<Field>,
    forward: Vec2<Field>,
    up: Vec3<Torso>,
}

impl Default for BodyState {
    fn default() -> Self {
        Self {
            is_localised: false,
            velocity: Vec3::zero(),
            spin: Vec3::zero(),
            posture: Posture::Upright,
            angles: Joints::default(),
            loads: [0.0; 2],
            torso: Transform::new(Vec3::zero(), UnitQuaternion::identity()),
            pose: Pose::new(0.0, 0.0, 0.0),
            forward: Vec2::new(1.0, 0.0),
            up: Vec3::new(0.0, 0.0, 1.0),
        }
    }
}

impl BodyState {
    /// Sets where the torso is, with its pose on the ground and the up vector in its frame.
    pub fn place(&mut self, torso: Transform<Torso, Field>, pose: Pose<Field>, up: Vec3<Torso>) {
        (self.torso, self.pose, self.up) = (torso, pose, up);
        self.forward = Vec2::from_angle(pose.heading);
    }
}

/// One player's model of the game, in its team's frame: the opponents' goal is at positive x.
#[derive(Clone, Debug)]
pub struct World {
    team: TeamName,
    robot_type: RobotType,
    pitch: Pitch,
    profile: &'static Profile,
    pub(crate) radio: Radio,
    now: f64,
    players: Players,
    pub(crate) game: Game,
    pub(crate) body: BodyState,
    pub(crate) ball: Ball,
    pub(crate) inbox: Inbox,
}

impl World {
    /// The beliefs of a robot that has perceived nothing yet.
    pub(crate) fn new(
        team: TeamName,
        robot_type: RobotType,
        pitch: Pitch,
        profile: &'static Profile,
    ) -> Self {
        Self {
            team,
            robot_type,
            pitch,
            profile,
            radio: Radio::new(profile.radio, team, profile.rules.team_size, &pitch),
            now: 0.0,
            players: Players::default(),
            game: Game::default(),
            body: BodyState::default(),
            ball: Ball::new(&profile.ball, pitch.ball_radius),
            inbox: Inbox::default(),
        }
    }

    /// Begins a cycle, before anything is seen or heard in it.
    pub(crate) fn advance(&mut self, now: f64) {
        self.now = now;
        self.ball.advance();
        self.players.advance(CYCLE);
    }

    /// Turns the team's frame round. Everybody else is about to be moved, and so is forgotten.
    pub(crate) fn change_ends(&mut self) {
        self.game.change_ends();
        self.ball = Ball::new(&self.profile.ball, self.pitch.ball_radius);
        self.players = Players::default();
    }

    /// Takes in a sighting of a robot, unless it is of our own limbs.
    pub(crate) fn see_player(&mut self, team: &str, unum: Unum, sighting: Sighting) {
        let is_ours = team == self.team.as_str();
        if !is_ours || Some(unum) != self.unum() {
            self.players.see(is_ours, unum, sighting);
        }
    }

    /// Takes in a radio message, and says whether it is a report of our team. `is_plausible` is
    /// asked about the position that its sender claims.
    pub(crate) fn hear_report(
        &mut self,
        message: u128,
        is_plausible: impl Fn(Vec2<Field>) -> bool,
    ) -> bool {
        let decoded = self.radio.decode(message, self.now);
        let Some((unum, report, age)) = decoded.filter(|it| is_plausible(it.1.pose.position))
        else {
            return false;
        };
        if Some(unum) != self.unum() {
            self.players.hear(unum, &report, age);
            self.ball.hear(&report, age);
            self.inbox.has_heard = true;
        }
        true
    }

    /// Our radio message, if it is our turn to send one.
    pub(super) fn report(&self, intent: Intent, kick_target: Option<Vec2<Field>>) -> Option<u128> {
        let turn = self.radio.turn_of(self.unum()?, self.now).filter(|_| self.is_localised())?;
        let report = Report {
            pose: self.pose(),
            is_down: self.is_down(),
            intent,
            ball: self.ball.position(),
            ball_velocity: self.ball.velocity().xy(),
            ball_age: self.ball.seconds_unseen(),
            kick: kick_target.map_or(Vec2::zero(), |to| to - self.ball.position()),
        };
        Some(self.radio.encode(&report, turn))
    }

    /// Moves on from the message that the behaviour has now had the chance to read.
    pub(crate) fn end_cycle(&mut self) {
        self.inbox.advance();
    }

    /// The next message of a team mate's [`Skills::say`](crate::Skills::say). Each shows for one
    /// cycle, in the order of their arrival.
    pub fn heard(&self) -> Option<&str> {
        self.inbox.current()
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

    /// The players of a full team.
    pub fn team_size(&self) -> u8 {
        self.rules().team_size
    }

    pub(crate) fn rules(&self) -> &'static Rules {
        &self.profile.rules
    }

    pub(crate) fn reach(&self) -> &'static Reach {
        &self.profile.reach
    }

    /// The seconds between two reports of one player.
    pub(crate) fn report_interval(&self) -> f64 {
        self.radio.report_interval()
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
        self.body.is_localised
    }

    /// Our torso's position and orientation.
    pub fn torso(&self) -> Transform<Torso, Field> {
        self.body.torso
    }

    /// Where we stand.
    pub fn pose(&self) -> Pose<Field> {
        self.body.pose
    }

    /// Turns an offset on the field into our own frame, without the trigonometry of [`Pose`].
    pub(crate) fn to_local(&self, offset: Vec2<Field>) -> Vec2<Ground> {
        Vec2::new(offset.dot(self.body.forward), offset.dot(self.body.forward.perpendicular()))
    }

    /// Our torso's horizontal velocity, in m/s.
    pub fn velocity(&self) -> Vec2<Ground> {
        self.to_local(self.body.velocity.xy())
    }

    /// How fast our torso rises, in m/s.
    pub(crate) fn climb(&self) -> f64 {
        self.body.velocity.z()
    }

    /// The ground's force on one of our feet, in newtons.
    pub fn load(&self, foot: BodySide) -> f64 {
        self.body.loads[foot as usize]
    }

    /// The unit vector that points up, in our torso's frame.
    pub fn up(&self) -> Vec3<Torso> {
        self.body.up
    }

    /// Our torso's angular velocity, in rad/s.
    pub fn spin(&self) -> Vec3<Torso> {
        self.body.spin
    }

    /// Whether we stand, fall or lie.
    pub fn posture(&self) -> Posture {
        self.body.posture
    }

    /// Whether we fall or lie, as [`Player::is_down`] says of the others.
    pub fn is_down(&self) -> bool {
        self.posture() != Posture::Upright
    }

    /// The ball. Until it has been seen, it is taken to be on the centre spot.
    pub fn ball(&self) -> &Ball {
        &self.ball
    }

    /// The team mates that we have seen or heard, where they last were.
    pub fn team_mates(&self) -> impl Iterator<Item = &Player> {
        self.players.ours.iter().flatten()
    }

    /// The opponents that we have seen, where we last saw them.
    pub fn opponents(&self) -> impl Iterator<Item = &Player> {
        self.players.theirs.iter().flatten()
    }
}

/// For the abstract game, which has neither cycles nor a radio.
#[cfg(feature = "lab")]
impl World {
    pub(crate) fn skip_to(&mut self, now: f64) {
        self.players.advance(now - std::mem::replace(&mut self.now, now));
    }

    pub(crate) fn learn_of_team_mate(&mut self, unum: Unum, report: &Report) {
        self.players.hear(unum, report, 0.0);
    }

    pub(crate) fn learn_of_opponent(&mut self, unum: Unum, sighting: Sighting) {
        self.players.see(false, unum, sighting);
    }
}

#[cfg(test)]
impl World {
    /// A localised player of the team "Us", in a game of round numbers.
    pub(crate) fn staged(pose: Pose<Field>) -> Self {
        const PROFILE: Profile = Profile {
            rules: Rules {
                team_size: 11,
                set_play_seconds: 15.0,
                indirect: &[rabona_protocol::Phase::KickIn],
                circle_bans: &[],
                is_goal_kick_one_touch: true,
                corner_share: 1.0,
                pass_mode: None,
            },
            reach: Reach {
                stance: 0.2,
                touch: 0.25,
                line_up: 0.4,
                clearance: 0.5,
                half_width: 0.15,
                height: 0.5,
            },
            ball: super::BallModel {
                kept_velocity: 0.99,
                kept_spin: 0.95,
                drag: 0.0,
                rolling_deceleration: 0.0,
                grip_share: 0.3,
                bounce: 0.8,
                least_bounce_speed: 0.8,
                top_speed: 20.0,
            },
            radio: super::radio::RadioBudget::Bits80,
        };
        let mut world =
            Self::new("Us".parse().unwrap(), RobotType::default(), Pitch::default(), &PROFILE);
        world.body.place(world.torso(), pose, world.up());
        world.body.is_localised = true;
        world
    }
}
