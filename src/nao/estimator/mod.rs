//! Fills the [`World`] from the Nao's percepts: a set of small estimators, each fed the same one.

mod camera;
mod ends;
mod localiser;
mod sensors;

use camera::Camera;
use ends::EndsDetector;
use localiser::Localiser;
use rabona_kinematics::frames::{Field, Head};
use rabona_kinematics::{Model, Pose, Transform};
use rabona_protocol::simspark::{GameState, Percept, SeenPlayer, VisiblePart, Vision};
use rabona_protocol::{CYCLE, Pitch};
use sensors::Sensors;

use super::speech;
use crate::soccer::{Announcement, FallDetector, Intent, Play, Sighting, World};

/// A head lower than this belongs to a fallen robot, in metres.
const LOWEST_STANDING_HEAD: f64 = 0.3;
/// While a team mate has the ball in open play, millimetres of the pose matter only within this
/// distance of it, in metres.
const PRECISE_RANGE: f64 = 3.0;
/// A sighting from farther away is nonsense, in metres.
const FARTHEST: f64 = 100.0;
/// The standard deviation of a sighting of the ball: a constant in metres, and a share of its distance.
const BALL_NOISE: f64 = 0.003;
const RELATIVE_BALL_NOISE: f64 = 0.003;

#[derive(Clone, Debug)]
pub struct Estimator {
    sensors: Sensors,
    camera: Camera,
    localiser: Localiser,
    falls: FallDetector,
    ends: EndsDetector,
}

impl Estimator {
    pub fn new(model: &'static Model, pitch: Pitch) -> Self {
        Self {
            sensors: Sensors::new(model),
            camera: Camera::default(),
            localiser: Localiser::new(pitch),
            falls: FallDetector::default(),
            ends: EndsDetector::default(),
        }
    }

    pub fn perceive(&mut self, percept: &Percept<'_>, world: &mut World) {
        let now = percept.now.unwrap_or(world.now() + CYCLE);
        // The server's clock is an `f32`, so single steps read 0.01 to 0.03 s.
        if (now - world.now()).abs() > 2.5 * CYCLE {
            self.localiser.reset_covariance();
        }
        self.perceive_game(percept, world);
        world.advance(now);
        self.sensors.perceive(percept);
        self.localiser.advance(&self.sensors);
        if let Some(vision) = &percept.vision {
            self.see(vision, world);
        }
        let body = &mut world.body;
        body.place(self.localiser.torso(), self.localiser.pose, self.localiser.up);
        (body.is_localised, body.velocity) =
            (self.localiser.is_localised, self.localiser.velocity());
        (body.angles, body.spin, body.loads) =
            (self.sensors.angles, self.sensors.spin, self.sensors.loads);
        // In free fall, the feet carry no load either.
        let is_held_up = self.sensors.acceleration.is_some_and(|it| it.length() > 3.0);
        let is_off_feet = is_held_up && body.loads == [0.0; 2];
        body.posture = self.falls.update(self.localiser.up, body.spin, is_off_feet);
        percept.heard.iter().for_each(|heard| speech::hear(heard, world));
    }

    /// Takes in a beam that we have asked for.
    pub fn note_beam(&mut self, pose: Pose<Field>, pitch: &Pitch) {
        self.ends.beam(pose, pitch);
    }

    fn perceive_game(&mut self, percept: &Percept<'_>, world: &mut World) {
        let GameState { clock, mode, score, unum, side, .. } = percept.game.unwrap_or_default();
        let foul = percept.fouls.last().copied();
        world.game.update(Announcement { clock, mode, score, unum, side, foul });
        let has_score_swapped = self.ends.perceive(&world.game);
        if side.is_some() || world.game.is_shoot_out() {
            self.ends.dismiss();
        } else if has_score_swapped {
            self.change_ends(world);
        }
    }

    fn see(&mut self, vision: &Vision<'_>, world: &mut World) {
        self.camera.calibrate(vision, world.unum(), &self.sensors);
        let mount = self.camera.mount(&self.sensors);
        let to_ball = self.localiser.pose.position.distance(world.ball.position());
        let is_off_ball = world.game.play() == Play::On
            && to_ball > PRECISE_RANGE
            && world.team_mates().any(|mate| mate.intent == Intent::OnBall);
        self.localiser.see(vision, &mount, world.game.side(), !is_off_ball);
        if !self.localiser.is_localised {
            return;
        }
        let camera = self.localiser.torso() * mount;
        if let Some(ball) = vision.ball.filter(|ball| (0.0..FARTHEST).contains(&ball.distance)) {
            let noise = BALL_NOISE + RELATIVE_BALL_NOISE * ball.distance;
            world.ball.see(camera.point(ball.point()), noise);
        }
        for player in &vision.players {
            if let Some(sighting) = sighting(player, &camera) {
                world.see_player(player.team, player.unum, sighting);
            }
        }
        // The lines alone look the same from both ends.
        if vision.landmarks.iter().any(Option::is_some) {
            let ball = vision.ball.map(|ball| camera.point(ball.point()).xy());
            if self.ends.see(&world.game, world.pitch(), self.localiser.pose.position, ball) {
                self.change_ends(world);
            }
        }
    }

    fn change_ends(&mut self, world: &mut World) {
        self.localiser.turn_field_round();
        world.change_ends();
    }
}

fn sighting(player: &SeenPlayer<'_>, camera: &Transform<Head, Field>) -> Option<Sighting> {
    // The head comes first, and any other part is within a hand's width of it.
    let part = player.parts.iter().flatten().find(|part| part.distance.abs() < FARTHEST)?;
    let point = camera.point(part.point());
    let is_head = player.parts[VisiblePart::Head as usize].is_some();
    Some(Sighting {
        position: point.xy(),
        is_down: is_head.then(|| point.z() < LOWEST_STANDING_HEAD),
    })
}
