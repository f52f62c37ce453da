//! What a player can be told to do.

mod dribble;
mod gaze;
mod get_up;
mod go_to;
mod kick;
#[cfg(feature = "lab")]
mod mind;

use std::sync::Arc;

use arrayvec::ArrayString;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joints, Model, Pose, Vec2, wrap_angle};
use rabona_protocol::{Command, Speech};

use crate::motion::{Gait, JointController, Motion, Playback, Repertoire, Twist};
use crate::world::{Intent, Posture, World};
use gaze::Gaze;
pub(crate) use get_up::Recovery;
use go_to::Route;
pub use kick::Kick;
use kick::Kicker;
#[cfg(feature = "lab")]
pub(crate) use mind::Mind;

/// A beam is repeated while the joints find the standing pose, and then the robot drops and sees
/// where it is. In cycles.
const BEAM_CYCLES: u32 = 20;
const LANDING_CYCLES: u32 = 10;
/// A goal that moves by less is still the same, in metres and radians.
const SAME_GOAL: f64 = 0.05;

#[derive(Clone, Debug)]
enum Order {
    Stand,
    Walk(Twist),
    GoTo(Pose<Field>),
    TurnTo(f64),
    /// The angle that is left, which may be several turns.
    TurnBy(f64),
    Kick {
        kick: Kick,
        direction: f64,
    },
    Dribble {
        direction: f64,
    },
    Play {
        motion: Arc<Motion>,
        is_mirrored: bool,
    },
    /// For one cycle.
    Pose(Joints<Option<f64>>),
}

/// What has control of the joints.
#[derive(Clone, Debug)]
enum Activity {
    Walking(Gait),
    Kicking(Playback),
    Playing(Playback),
    Posing,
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
    report: Option<Intent>,
    role: ArrayString<40>,
    /// Where the robot walks now.
    route: Option<Route>,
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
            report: None,
            role: ArrayString::new(),
            route: None,
        }
    }

    /// Stops.
    pub fn stand(&mut self) {
        self.order = Order::Stand;
    }

    /// Walks at a velocity, or as near to it as the gait can.
    pub fn walk(&mut self, twist: Twist) {
        self.order_if(
            twist.linear.length().is_finite() && twist.turn.is_finite(),
            Order::Walk(twist),
        );
    }

    /// Goes to a pose, forwards, backwards or sideways, whichever is quickest, and stops there.
    pub fn go_to(&mut self, pose: Pose<Field>) {
        self.order_if(
            pose.position.length().is_finite() && pose.heading.is_finite(),
            Order::GoTo(pose),
        );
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
        self.kick_with(Kick::standard(&self.repertoire), direction);
    }

    /// Likewise, with one of [`Self::kicks`].
    pub fn kick_with(&mut self, kick: Kick, direction: f64) {
        self.order_if(direction.is_finite(), Order::Kick { kick, direction });
    }

    /// Gets behind the ball, and walks it in a direction.
    pub fn dribble(&mut self, direction: f64) {
        self.order_if(direction.is_finite(), Order::Dribble { direction });
    }

    /// Plays a motion or its mirror image once. A fall does not end it, but another order does.
    pub fn play(&mut self, motion: Arc<Motion>, is_mirrored: bool) {
        self.order = Order::Play { motion, is_mirrored };
    }

    /// Drives joints towards these angles in this cycle, as fast as their motors can. The others
    /// hold still. A skill of one's own calls it in every cycle, and a fall does not end that.
    pub fn set_joints(&mut self, angles: Joints<Option<f64>>) {
        self.order = Order::Pose(angles);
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

    /// Tells the team our pose, the ball and this intent, if it is our turn and we say nothing else.
    /// Called in every cycle, it gets through every 0.44 s.
    pub fn report(&mut self, intent: Intent) {
        self.report = Some(intent);
    }

    /// Names the player's role for those who watch, in up to 40 bytes.
    pub fn show_role(&mut self, role: &str) {
        self.role = ArrayString::from(&role[..role.floor_char_boundary(self.role.capacity())])
            .unwrap_or_default();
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

    /// Whether a motion that was ordered with [`Self::play`] has yet to end.
    pub fn is_playing(&self) -> bool {
        matches!(self.order, Order::Play { .. })
    }

    /// The robot's motions.
    pub fn repertoire(&self) -> &Repertoire {
        &self.repertoire
    }

    /// About how fast the robot walks forwards, in m/s.
    pub fn top_speed(&self) -> f64 {
        self.repertoire.gait.limits.forward
    }

    /// The robot's kicks.
    pub fn kicks(&self) -> impl Iterator<Item = Kick> + Clone {
        Kick::all(&self.repertoire)
    }

    fn order_if(&mut self, is_finite: bool, order: Order) {
        let is_alike = |old: f64, new: f64| wrap_angle(old - new).abs() < SAME_GOAL;
        self.has_arrived &= match (&self.order, &order) {
            (Order::GoTo(old), Order::GoTo(new)) => {
                old.position.distance(new.position) < SAME_GOAL
                    && is_alike(old.heading, new.heading)
            }
            (Order::TurnTo(old), Order::TurnTo(new)) => is_alike(*old, *new),
            _ => false,
        };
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
            Activity::Walking(gait) => {
                gait.advance(&self.repertoire.gait, wanted, world, &mut targets)
            }
            Activity::Kicking(playback) | Activity::Playing(playback) => {
                playback.advance(&mut targets)
            }
            Activity::Posing => {
                if let Order::Pose(wanted) = std::mem::replace(&mut self.order, Order::Stand) {
                    targets = Joints::from_fn(|joint| wanted[joint].unwrap_or(targets[joint]));
                }
            }
            Activity::Recovering => {
                self.recovery.advance(&self.repertoire, world, &angles, &mut targets)
            }
            Activity::Beaming { pose, cycles } => {
                Gait::stand(self.model, &self.repertoire.gait, &mut targets);
                if *cycles < BEAM_CYCLES && world.game().mode().allows_beam() {
                    self.command.set_beam(*pose);
                }
                *cycles += 1;
            }
        }
        let mut command = std::mem::take(&mut self.command);
        let report = self.report.take().filter(|_| command.speech().is_none());
        if let Some(speech) = report.and_then(|intent| world.report(intent)) {
            command.set_speech(speech);
        }
        self.controller.drive(&angles, &targets, &mut command);
        command
    }

    fn choose_activity(&mut self, world: &World, angles: &Joints<f64>) {
        let is_upright = world.posture() == Posture::Upright;
        let is_over = match (&self.activity, &self.order) {
            (Activity::Walking(_), _) => false,
            (Activity::Kicking(playback), _) => playback.is_finished(),
            (Activity::Playing(playback), Order::Play { motion, is_mirrored })
                if playback.plays(motion, *is_mirrored) =>
            {
                if playback.is_finished() {
                    self.order = Order::Stand;
                }
                !self.is_playing()
            }
            (Activity::Posing, Order::Pose(_)) => false,
            (Activity::Playing(_) | Activity::Posing, _) => true,
            (Activity::Recovering, _) => is_upright && !self.recovery.is_getting_up(),
            (Activity::Beaming { cycles, .. }, _) => *cycles >= BEAM_CYCLES + LANDING_CYCLES,
        };
        if is_over {
            if let (Activity::Kicking(_), Order::Kick { .. }) = (&self.activity, &self.order) {
                self.order = Order::Stand;
            }
            self.activity = Activity::Walking(Gait::new(self.model, *angles));
        }
        let playback = |motion: &Arc<Motion>, is_mirrored| {
            Playback::new(self.model, motion.clone(), is_mirrored, angles)
        };
        match (&self.activity, &self.order) {
            (Activity::Walking(_) | Activity::Recovering, Order::Play { motion, is_mirrored }) => {
                self.activity = Activity::Playing(playback(motion, *is_mirrored));
            }
            (Activity::Walking(_) | Activity::Recovering, Order::Pose(_)) => {
                self.activity = Activity::Posing
            }
            (Activity::Walking(_), _) if !is_upright => {
                self.recovery.begin();
                self.activity = Activity::Recovering;
            }
            (Activity::Walking(gait), order) => {
                self.recovery.stay_up();
                if let Order::Kick { kick, direction } = order
                    && let Some(is_mirrored) = self.kicker.is_ready(kick, *direction, gait, world)
                {
                    self.activity =
                        Activity::Kicking(playback(kick.motion(&self.repertoire), is_mirrored));
                }
            }
            _ => {}
        }
    }

    /// The velocity that the order asks of the gait.
    fn steer(&mut self, world: &World) -> Option<Twist> {
        let here = world.pose();
        let turned =
            wrap_angle(here.heading - std::mem::replace(&mut self.last_heading, here.heading));
        self.route = None;
        let Activity::Walking(gait) = &self.activity else { return None };
        let speed = self.top_speed();
        let route = match &mut self.order {
            Order::Stand | Order::Play { .. } | Order::Pose(_) => return None,
            Order::Walk(twist) => return Some(*twist),
            Order::Kick { kick, direction } => self.kicker.route(kick, *direction, world, speed),
            Order::Dribble { direction } => dribble::route(world, *direction, speed),
            Order::GoTo(pose) => Route::to(here, *pose).past_obstacles(world),
            Order::TurnTo(heading) => Route::turn(wrap_angle(*heading - here.heading)),
            Order::TurnBy(angle) => {
                *angle -= turned;
                Route::turn(*angle)
            }
        };
        let has_end = !matches!(self.order, Order::Kick { .. } | Order::Dribble { .. });
        (self.has_arrived, self.route) =
            (has_end && route.is_at_end(self.has_arrived), Some(route));
        let twist =
            (!self.has_arrived).then(|| route.twist(&self.repertoire.gait, gait.twist()))?;
        Some(go_to::careful(twist, world, !has_end))
    }
}

#[cfg(feature = "lab")]
impl Skills {
    pub(crate) fn recovery(&self) -> &Recovery {
        &self.recovery
    }

    pub(crate) fn set_repertoire(&mut self, repertoire: Arc<Repertoire>) {
        self.repertoire = repertoire;
    }
}
