//! Shots, passes, saves and goals. Each is decided by where the ball goes after a touch, and by who
//! touches it next.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Robot, Vec2, Vec3};
use rabona_protocol::{GRAVITY, League, Phase, Pitch, PlayMode, PlayerId, Side, Unum};

use super::event::{Event, EventKind, Moment, Outcome};
use super::touches::Touch;

/// A ball that is to cross the goal line within this of a post is a shot, in metres.
const SHOT_MARGIN: f64 = 1.5;
/// A shot is at least this long, in metres. A shorter one counts only if it is this fast, in m/s,
/// is taken within this many metres of the goal, and is stopped on target or leaves the pitch.
const SHOT_LENGTH: f64 = 1.0;
const SHOT_SPEED: f64 = 4.0;
const CLOSE_RANGE: f64 = 4.0;
/// A ball that changes course within this of a goal, in metres, may have hit its frame. That is
/// what a shot covers between two frames of a sparse log.
const FRAME_DISTANCE: f64 = 3.5;
/// A pass is at least this long, in metres, and this fast, in m/s.
const PASS_LENGTH: f64 = 1.5;
const PASS_SPEED: f64 = 1.5;
/// Touches by one player within this time are one contact.
const CONTACT_SECONDS: f64 = 0.1;
/// A shot that an opponent has touched is still the shooter's goal if it goes in within this time.
const DEFLECTION_SECONDS: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub struct Plays {
    pub robot: Robot,
    pub pitch: Pitch,
    flight: Option<Flight>,
    stopped_shot: Option<StoppedShot>,
}

/// The ball's path since the last touch.
#[derive(Clone, Copy, Debug)]
struct Flight {
    touch: Touch,
    ball: Vec2<Field>,
    /// Where the ball would come to rest if nothing were in its way.
    destination: Vec2<Field>,
    top_speed: f64,
    /// How fast the ball came to the player, in m/s.
    arrival_speed: f64,
    is_deflected: bool,
}

impl Flight {
    /// Whether the player has driven the ball, which has not just bounced off him.
    fn is_kick(&self) -> bool {
        self.top_speed >= PASS_SPEED && self.top_speed > self.arrival_speed
    }
}

/// A shot that an opponent has touched, and that may yet go in.
#[derive(Clone, Debug)]
struct StoppedShot {
    shot: Event,
    stop: Touch,
}

/// What ends a flight.
#[derive(Clone, Copy, Debug)]
enum End {
    Touch(Touch),
    /// Play has stopped, and is in this mode.
    Stoppage(PlayMode),
}

impl Plays {
    pub fn touch(&mut self, touch: Touch, events: &mut Vec<Event>) {
        if self.stopped_shot.as_ref().is_some_and(|stopped| stopped.shot.side == touch.player.side)
        {
            self.confirm_stop(events);
        }
        // One bounce off a robot can span several frames.
        let same_contact = self.flight.filter(|flight| {
            flight.touch.player == touch.player
                && touch.moment.time - flight.touch.moment.time < CONTACT_SECONDS
        });
        let arrival_speed = same_contact.map_or(touch.arrival_speed, |flight| flight.arrival_speed);
        self.end_flight(End::Touch(touch), events);
        self.flight = Some(Flight {
            touch,
            ball: touch.place,
            destination: touch.place,
            top_speed: 0.0,
            arrival_speed,
            is_deflected: false,
        });
    }

    /// The ball has changed course with nobody near. If it has hit a post or the net, its course no
    /// longer says where it was aimed.
    pub fn deflect(&mut self) {
        if let Some(flight) = &mut self.flight {
            let ball = flight.touch.player.side.view(flight.ball);
            flight.is_deflected |= ball.distance(self.pitch.their_goal()) < FRAME_DISTANCE;
        }
    }

    pub fn follow(
        &mut self,
        moment: Moment,
        ball: Vec3<Field>,
        velocity: Vec3<Field>,
        events: &mut Vec<Event>,
    ) {
        let is_over =
            |stopped: &StoppedShot| moment.time - stopped.stop.moment.time > DEFLECTION_SECONDS;
        if self.stopped_shot.as_ref().is_some_and(is_over) {
            self.confirm_stop(events);
        }
        let Some(flight) = &mut self.flight else { return };
        flight.ball = ball.xy();
        if !flight.is_deflected {
            let height = (ball.z() - self.pitch.ball_radius).max(0.0);
            let airborne =
                (velocity.z() + (velocity.z().powi(2) + 2.0 * GRAVITY * height).sqrt()) / GRAVITY;
            let League { ball_air_decay: air, ball_rolling_decay: rolling, .. } =
                League::of(self.robot);
            let kept = (-air * airborne).exp();
            flight.destination = ball.xy() + velocity.xy() * ((1.0 - kept) / air + kept / rolling);
            flight.top_speed = flight.top_speed.max(velocity.xy().length());
        }
    }

    /// Play has stopped without a goal.
    pub fn stop(&mut self, mode: PlayMode, events: &mut Vec<Event>) {
        self.confirm_stop(events);
        self.end_flight(End::Stoppage(mode), events);
    }

    pub fn goal(&mut self, moment: Moment, side: Side, ball: Vec2<Field>, events: &mut Vec<Event>) {
        let deflected = self.stopped_shot.take_if(|stopped| stopped.shot.side == side);
        self.confirm_stop(events);
        let last_touch = self.flight.take().map(|flight| flight.touch);
        let direct = last_touch
            .filter(|touch| touch.player.side == side)
            .map(|touch| begun_by(touch, EventKind::Shot));
        let shot = direct.or(deflected.map(|stopped| stopped.shot));
        let unum = shot.as_ref().and_then(|shot| shot.unum);
        let own_goal_by = last_touch.filter(|_| shot.is_none()).map(|it| it.player.unum.get());
        events.extend(shot.map(|shot| shot.ending(ball, Outcome::Goal)));
        events.push(Event {
            unum,
            own_goal_by,
            ..Event::of_team(EventKind::Goal, moment, side, ball)
        });
    }

    fn confirm_stop(&mut self, events: &mut Vec<Event>) {
        let Some(StoppedShot { shot, stop }) = self.stopped_shot.take() else { return };
        let is_saved = shot.outcome == Some(Outcome::Saved);
        events.push(shot);
        events.extend(is_saved.then(|| begun_by(stop, EventKind::Save)));
    }

    fn end_flight(&mut self, end: End, events: &mut Vec<Event>) {
        let Some(flight) = self.flight.take() else { return };
        let (kicker, length) = (flight.touch.player, flight.touch.place.distance(flight.ball));
        if let Some(outcome) = self.shot_outcome(&flight, end) {
            let shot = begun_by(flight.touch, EventKind::Shot).ending(flight.ball, outcome);
            self.confirm_stop(events);
            match end {
                End::Touch(stop) => self.stopped_shot = Some(StoppedShot { shot, stop }),
                End::Stoppage(_) => events.push(shot),
            }
        } else if length >= PASS_LENGTH && flight.is_kick() {
            events.extend(pass(&flight, kicker, end));
        }
    }

    /// How a flight that was no goal has ended, if it was a shot.
    fn shot_outcome(&self, flight: &Flight, end: End) -> Option<Outcome> {
        let (side, start) = (flight.touch.player.side, flight.touch.place);
        let miss = self.miss(flight).filter(|&miss| miss < SHOT_MARGIN)?;
        let is_on_target = miss <= 0.0 && !flight.is_deflected;
        let outcome = match end {
            End::Touch(touch) if touch.player.side == side => return None,
            End::Touch(touch) if is_on_target && touch.player.unum == Unum::KEEPER => {
                Outcome::Saved
            }
            End::Touch(_) if is_on_target => Outcome::Blocked,
            _ => Outcome::OffTarget,
        };
        let is_out =
            matches!(end, End::Stoppage(PlayMode::For(_, Phase::GoalKick | Phase::CornerKick)));
        let is_point_blank = flight.top_speed >= SHOT_SPEED
            && side.view(start).distance(self.pitch.their_goal()) < CLOSE_RANGE
            && (outcome != Outcome::OffTarget || is_out);
        (start.distance(flight.ball) >= SHOT_LENGTH || is_point_blank).then_some(outcome)
    }

    /// How far outside a post the ball is to cross the opponents' goal line, if it gets that far.
    /// It is negative between the posts.
    fn miss(&self, flight: &Flight) -> Option<f64> {
        let [from, to] = [flight.touch.place, flight.destination]
            .map(|point| flight.touch.player.side.view(point));
        let line = self.pitch.their_goal().x();
        (from.x() < line && to.x() >= line).then(|| {
            let crossing = from + (to - from) * ((line - from.x()) / (to.x() - from.x()));
            crossing.y().abs() - self.pitch.goal_width / 2.0
        })
    }
}

/// A player who reaches his own ball first has not passed it.
fn pass(flight: &Flight, kicker: PlayerId, end: End) -> Option<Event> {
    let (outcome, receiver) = match end {
        End::Touch(touch) if touch.player == kicker => return None,
        End::Touch(touch) if touch.player.side == kicker.side => {
            (Outcome::Completed, Some(touch.player.unum.get()))
        }
        End::Touch(_) => (Outcome::Intercepted, None),
        End::Stoppage(PlayMode::For(_, Phase::KickIn | Phase::CornerKick | Phase::GoalKick)) => {
            (Outcome::Out, None)
        }
        End::Stoppage(_) => (Outcome::Unclaimed, None),
    };
    Some(Event { receiver, ..begun_by(flight.touch, EventKind::Pass).ending(flight.ball, outcome) })
}

fn begun_by(touch: Touch, kind: EventKind) -> Event {
    Event::of_player(kind, touch.moment, touch.player, touch.place)
}
