//! A robot as a point that runs, lines up behind the ball, and falls. Places are the server's.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, wrap_angle};
use rabona_protocol::PlayerId;

use super::model::{Model, STEP_SECONDS};
use crate::soccer::{Ball, Kick};

/// A robot runs to where a slow ball will be this much later, in seconds.
const LEAD_SECONDS: f64 = 0.4;
/// Once it lines up, it goes on until the ball is this many times as far.
const LINE_UP_HYSTERESIS: f64 = 1.4;

/// What is left of an order.
#[derive(Clone, Copy, Debug)]
pub enum Task {
    GoTo(Vec2<Field>),
    /// Without a kick, it is a dribble. A ball that is still fast is waited for at `meeting`.
    PlayBall {
        kick: Option<Kick>,
        direction: f64,
        meeting: Vec2<Field>,
    },
    Save,
}

#[derive(Clone, Debug)]
pub struct Runner {
    pub id: PlayerId,
    pub position: Vec2<Field>,
    pub velocity: Vec2<Field>,
    pub heading: f64,
    pub task: Task,
    /// In m/s.
    pub top_speed: f64,
    pub speed_limit: f64,
    /// Until it is up again.
    pub down_seconds: f64,
    /// The share of its last steps that it has made, while it is at the ball.
    pub line_up: Option<f64>,
}

impl Runner {
    pub fn new(id: PlayerId, position: Vec2<Field>, top_speed: f64) -> Self {
        Self {
            id,
            position,
            velocity: Vec2::zero(),
            heading: 0.0,
            task: Task::GoTo(position),
            top_speed,
            speed_limit: top_speed,
            down_seconds: 0.0,
            line_up: None,
        }
    }

    pub fn is_down(&self) -> bool {
        self.down_seconds > 0.0
    }

    pub fn goes_for_ball(&self) -> bool {
        matches!(self.task, Task::PlayBall { .. })
    }

    pub fn fall(&mut self, model: &Model) {
        (self.down_seconds, self.line_up) = (model.recovery_seconds, None);
        self.velocity = Vec2::zero();
    }

    pub fn put_at(&mut self, position: Vec2<Field>) {
        *self = Self::new(self.id, position, self.top_speed);
    }

    /// Moves it by a step. It plays the ball from `stance` metres behind it, and its last steps
    /// make `pace` times their usual progress.
    pub fn advance(&mut self, ball: &Ball, model: &Model, stance: f64, pace: impl FnOnce() -> f64) {
        if self.is_down() {
            return self.down_seconds -= STEP_SECONDS;
        }
        let line_up = self.line_up.take();
        match self.task {
            Task::GoTo(place) => self.run_to(place, 0.0, model.support_share, model),
            Task::Save => {
                let across = ball.velocity().xy().perpendicular().with_length(1.0);
                let way = across * across.dot(ball.position() - self.position);
                self.velocity = (way / STEP_SECONDS).capped(model.save_speed);
            }
            Task::PlayBall { direction, meeting, .. } => {
                let (to_ball, roll) = (ball.position() - self.position, ball.velocity());
                let is_dribbling = line_up.is_some_and(|share| share >= 1.0);
                let range = model.line_up_distance * line_up.map_or(1.0, |_| LINE_UP_HYSTERESIS);
                if roll.length() > model.fastest_ball && !is_dribbling {
                    self.run_to(meeting - Vec2::from_angle(direction) * stance, 0.0, 1.0, model);
                } else if to_ball.length() > range {
                    let place = ball.position() + roll.xy() * LEAD_SECONDS;
                    self.run_to(place, model.fastest_ball, 1.0, model);
                } else {
                    self.heading = line_up.map_or(to_ball.angle(), |_| self.heading);
                    let (turn, most) =
                        (wrap_angle(direction - self.heading), STEP_SECONDS / model.orbit_seconds);
                    self.heading += turn.clamp(-most, most);
                    let spare = STEP_SECONDS * (1.0 - turn.abs() / most).max(0.0);
                    let share = line_up.unwrap_or(0.0) + pace() * spare / model.line_up_seconds;
                    // A dribble goes on only along its direction.
                    self.line_up = Some(if spare > 0.0 { share } else { share.min(0.8) });
                    let behind =
                        stance + (model.line_up_distance - stance) * (0.5 - share).max(0.0);
                    let way = to_ball - Vec2::from_angle(self.heading) * behind;
                    self.velocity = (roll.xy() + way / STEP_SECONDS / 2.0).capped(self.top_speed);
                }
            }
        }
        self.position += self.velocity * STEP_SECONDS;
    }

    /// It brakes so as to arrive at `final_speed`, and does all with a share of its strength.
    fn run_to(&mut self, place: Vec2<Field>, final_speed: f64, share: f64, model: &Model) {
        let (way, acceleration) = (place - self.position, share * model.acceleration);
        let braking = (final_speed * final_speed + acceleration * way.length()).sqrt();
        let speed = braking.min(share * self.top_speed).min(self.speed_limit);
        let wanted = (way / STEP_SECONDS / 2.0).capped(speed);
        self.velocity += (wanted - self.velocity).capped(acceleration * STEP_SECONDS);
    }
}
