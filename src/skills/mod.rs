//! What a player can be told to do.

mod gaze;
mod get_up;
mod go_to;
mod kick;

use std::sync::Arc;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joints, Model, Pose, Vec2, wrap_angle};
use rabona_protocol::{Command, Speech};

use crate::motion::{Gait, JointController, KICK, Motion, Playback, Repertoire, Twist};
use crate::world::{Posture, World};
use gaze::Gaze;
pub(crate) use get_up::Recovery;
use go_to::Route;
use kick::Kicker;

/// A beam is repeated while the joints find the standing pose, and then the robot drops and sees
/// where it is. In cycles.
const BEAM_CYCLES: u32 = 20;
const LANDING_CYCLES: u32 = 10;

#[derive(Clone, Debug)]
enum Order {
    Stand,
    Walk(Twist),
    GoTo(Pose<Field>),
    TurnTo(f64),
    /// The angle that is left, which may be several turns.
    TurnBy(f64),
    Kick { direction: f64 },
    Play { motion: Arc<Motion>, is_mirrored: bool },
}

/// What has control of the joints.
#[derive(Clone, Debug)]
enum Activity {
    Walking(Gait),
    Kicking(Playback),
    Playing(Playback),
    Recovering,
    Beaming { pose: Pose<Field>, cycles: u32 },
}

/// A player's body, as its behaviour commands it.
///
/// An order stands until another replaces it or it is done. Whatever the order, a fallen robot
/// first gets up, and a kick that has begun is finished.
#[derive(Clone, Debug)]
pub struct Skills {
    model: &'static Model,
    repertoire: Arc<Repertoire>,
    order: Order,
    activity: Activity,
    has_arrived: bool,
    last_heading: f64,
    kicker: Kicker,
    recovery: Recovery,
    gaze: Gaze,
    controller: JointController,
    command: Command,
}

impl Skills {
    pub(crate) fn new(repertoire: Arc<Repertoire>) -> Self {
        let model = repertoire.robot_type().model();
        Self {
            model,
            repertoire,
            order: Order::Stand,
            activity: Activity::Walking(Gait::new(model, Joints::default())),
            has_arrived: false,
            last_heading: 0.0,
            kicker: Kicker::default(),
            recovery: Recovery::default(),
            gaze: Gaze::default(),
            controller: JointController::new(model),
            command: Command::default(),
        }
    }

    /// Stops.
    pub fn stand(&mut self) {
        self.order = Order::Stand;
    }

    /// Walks at a velocity, or as near to it as the gait can.
    pub fn walk(&mut self, twist: Twist) {
        self.order_if(twist.linear.length().is_finite() && twist.turn.is_finite(), Order::Walk(twist));
    }

    /// Goes to a pose, forwards, backwards or sideways, whichever is quickest, and stops there.
    pub fn go_to(&mut self, pose: Pose<Field>) {
        self.order_if(pose.position.length().is_finite() && pose.heading.is_finite(), Order::GoTo(pose));
    }

    /// Turns on the spot to a heading, the shorter way.
    pub fn turn_to(&mut self, heading: f64) {
        self.order_if(heading.is_finite(), Order::TurnTo(heading));
    }

    /// Turns on the spot by an angle from the present heading, left positive.
    pub fn turn_by(&mut self, angle: f64) {
        self.order_if(angle.is_finite(), Order::TurnBy(angle));
    }

    /// Walks up to the ball and kicks it once in a direction, with whichever foot is nearer.
    pub fn kick(&mut self, direction: f64) {
        self.order_if(direction.is_finite(), Order::Kick { direction });
    }

    /// Plays a motion or its mirror image once. A fall does not end it, but another order does.
    pub fn play(&mut self, motion: Arc<Motion>, is_mirrored: bool) {
        self.order = Order::Play { motion, is_mirrored };
    }

    /// Has the server put the robot at a pose, standing. It is granted before a kick-off only, and
    /// takes 0.6 s, in which further beams are ignored.
    pub fn beam(&mut self, pose: Pose<Field>) {
        if !matches!(self.activity, Activity::Beaming { .. }) {
            (self.order, self.activity) = (Order::Stand, Activity::Beaming { pose, cycles: 0 });
        }
    }

    /// Looks at a point in this cycle. Otherwise the head follows the ball, or searches for it.
    pub fn look_at(&mut self, point: Vec2<Field>) {
        self.gaze.look_at(point);
    }

    /// Says something in this cycle.
    pub fn say(&mut self, speech: Speech) {
        self.command.set_speech(speech);
    }

    /// Asks for pass mode in this cycle.
    pub fn ask_for_pass(&mut self) {
        self.command.set_pass();
    }

    /// Whether the last order has been carried out, and the robot stands still.
    pub fn is_done(&self) -> bool {
        let is_still = matches!(&self.activity, Activity::Walking(gait) if !gait.is_stepping());
        is_still && (matches!(self.order, Order::Stand) || self.has_arrived)
    }

    /// Whether the leg is swinging for a kick.
    pub fn is_kicking(&self) -> bool {
        matches!(self.activity, Activity::Kicking(_))
    }

    /// The robot's motions.
    pub fn repertoire(&self) -> &Repertoire {
        &self.repertoire
    }

    /// About how fast the robot walks forwards, in m/s.
    pub fn top_speed(&self) -> f64 {
        self.repertoire.gait.limits.forward
    }

    /// About how far a kick goes, in metres.
    pub fn kick_distance(&self) -> f64 {
        self.repertoire.shipped(KICK).approach.map_or(0.0, |approach| approach.distance)
    }

    fn order_if(&mut self, is_finite: bool, order: Order) {
        self.has_arrived &= matches!((&self.order, &order), (Order::GoTo(old), Order::GoTo(new)) if old.position.distance(new.position) < 0.05 && wrap_angle(old.heading - new.heading).abs() < 0.05)
            || matches!((&self.order, &order), (Order::TurnTo(old), Order::TurnTo(new)) if wrap_angle(old - new).abs() < 0.05);
        self.order = if is_finite { order } else { Order::Stand };
    }

    /// Carries the order one cycle further.
    pub(crate) fn act(&mut self, world: &World) -> Command {
        let angles = self.controller.predict(world.angles());
        let mut targets = angles;
        self.gaze.advance(world, &mut targets);
        self.choose_activity(world, &angles);
        let wanted = self.steer(world);
        match &mut self.activity {
            Activity::Walking(gait) => gait.advance(&self.repertoire.gait, wanted, world, &mut targets),
            Activity::Kicking(playback) | Activity::Playing(playback) => playback.advance(&mut targets),
            Activity::Recovering => self.recovery.advance(&self.repertoire, world.posture(), &angles, &mut targets),
            Activity::Beaming { pose, cycles } => {
                Gait::stand(self.model, &self.repertoire.gait, &mut targets);
                if *cycles < BEAM_CYCLES && world.game().mode().allows_beam() {
                    self.command.set_beam(*pose);
                }
                *cycles += 1;
            }
        }
        let mut command = std::mem::take(&mut self.command);
        self.controller.drive(&angles, &targets, &mut command);
        command
    }

    fn choose_activity(&mut self, world: &World, angles: &Joints<f64>) {
        let is_upright = world.posture() == Posture::Upright;
        let is_over = match (&self.activity, &self.order) {
            (Activity::Walking(_), _) => false,
            (Activity::Kicking(playback), _) => playback.is_finished(),
            (Activity::Playing(playback), Order::Play { .. }) => playback.is_finished(),
            (Activity::Playing(_), _) => true,
            (Activity::Recovering, _) => is_upright && !self.recovery.is_getting_up(),
            (Activity::Beaming { cycles, .. }, _) => *cycles >= BEAM_CYCLES + LANDING_CYCLES,
        };
        if is_over {
            if let (Activity::Kicking(_), Order::Kick { .. }) | (Activity::Playing(_), Order::Play { .. }) = (&self.activity, &self.order) {
                self.order = Order::Stand;
            }
            self.activity = Activity::Walking(Gait::new(self.model, *angles));
        }
        let playback = |motion: &Arc<Motion>, is_mirrored| Playback::new(self.model, motion.clone(), is_mirrored, angles);
        match (&self.activity, &self.order) {
            (Activity::Walking(_) | Activity::Recovering, Order::Play { motion, is_mirrored }) => {
                self.activity = Activity::Playing(playback(motion, *is_mirrored));
            }
            (Activity::Walking(_), _) if !is_upright => {
                self.recovery.begin();
                self.activity = Activity::Recovering;
            }
            (Activity::Walking(gait), order) => {
                self.recovery.stay_up();
                if let Order::Kick { direction } = *order
                    && let Some(is_mirrored) = self.kicker.is_ready(&self.repertoire, gait, world, direction)
                {
                    self.activity = Activity::Kicking(playback(self.repertoire.shipped(KICK), is_mirrored));
                }
            }
            _ => {}
        }
    }

    /// The velocity that the order asks of the gait.
    fn steer(&mut self, world: &World) -> Option<Twist> {
        let here = world.pose();
        let turned = wrap_angle(here.heading - std::mem::replace(&mut self.last_heading, here.heading));
        let Activity::Walking(gait) = &self.activity else { return None };
        let route = match &mut self.order {
            Order::Stand | Order::Play { .. } => return None,
            Order::Walk(twist) => return Some(*twist),
            Order::Kick { direction } => {
                let route = self.kicker.route(&self.repertoire, world, *direction);
                return Some(route.twist(&self.repertoire.gait, gait.twist()));
            }
            Order::GoTo(pose) => Route::to(here, *pose).past_players(world),
            Order::TurnTo(heading) => Route::turn(wrap_angle(*heading - here.heading)),
            Order::TurnBy(angle) => {
                *angle -= turned;
                Route::turn(*angle)
            }
        };
        self.has_arrived = route.is_at_end(self.has_arrived);
        (!self.has_arrived).then(|| route.twist(&self.repertoire.gait, gait.twist()))
    }
}

#[cfg(feature = "lab")]
impl Skills {
    pub(crate) fn recovery(&self) -> &Recovery {
        &self.recovery
    }

    pub(crate) fn is_playing(&self) -> bool {
        matches!(self.order, Order::Play { .. })
    }

    pub(crate) fn set_repertoire(&mut self, repertoire: Arc<Repertoire>) {
        self.repertoire = repertoire;
    }
}
