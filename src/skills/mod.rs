//! What a player can be told to do.

mod adapter;
mod avoidance;
mod dribble;
pub(crate) mod execution;
mod fat_proxy;
mod gaze;
mod get_up;
mod go_to;
mod goal;
mod goal_net;
mod goalkeeping;
mod kick;
mod learned;
mod locomotion;
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab writes team files"))]
pub(crate) mod parameters;
pub(crate) mod policy_runner;
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab writes team files"))]
pub(crate) mod tunable;
pub(crate) mod weighed_options;

use std::sync::Arc;

use arrayvec::ArrayString;
use gaze::Gaze;
use get_up::Recovery;
use go_to::Route;
pub use goal::Goal;
pub use kick::Kick;
use kick::Kicker;
use locomotion::Integrator;
use policy_runner::PolicyRunner;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joints, Model, Pose, Vec2, wrap_angle};
use rabona_protocol::{Command, Speech};
use weighed_options::WeighedOptions;
#[cfg(feature = "lab")]
pub(crate) use {kick::KickRequest, parameters::WALKING_PACE};

use crate::motion::{
    GOALKEEPING, Gait, JointController, Motion, Playback, Repertoire, SPRINT, Twist, WALK,
};
use crate::world::Intent;

/// A target that moves by less is still the same, in metres and radians.
const SAME_GOAL: f64 = 0.05;
/// A gait's average speed over a few metres, as a share of its top speed.
const AVERAGE_SPEED_SHARE: f64 = 0.8;
/// The same for a `sprint` and a `walk`, which store no speed. In m/s.
const SPRINTING_SPEED: f64 = 2.5;
const WALKING_SPEED: f64 = 1.5;

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would allocate in the middle of a match")]
pub(crate) enum Order {
    Stand,
    Walk {
        twist: Twist,
        integrator: Integrator,
    },
    Sprint {
        heading: f64,
    },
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
    /// Stops a shot with the `goalkeeping` policy.
    Save,
    Perform {
        name: &'static str,
        goal: Goal,
    },
    Play {
        motion: Arc<Motion>,
        is_mirrored: bool,
    },
    /// Joint targets for one cycle.
    Pose(Joints<Option<f64>>),
}

/// What has control of the joints.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would allocate in the middle of a match")]
pub(crate) enum Activity {
    Walking(Gait),
    Learned(PolicyRunner),
    Kicking(Playback),
    Playing(Playback),
    Posing,
    Recovering,
    Beaming { pose: Pose<Field>, cycles: u32 },
}

/// Carries out a behaviour's orders.
///
/// An order stands until another replaces it or it is done. Whatever the order, a fallen robot
/// first gets up, and a kick that has begun is finished.
#[derive(Clone, Debug)]
pub struct Skills {
    model: &'static Model,
    pub(crate) repertoire: Arc<Repertoire>,
    pub(crate) order: Order,
    pub(crate) activity: Activity,
    has_arrived: bool,
    last_heading: f64,
    kicker: Kicker,
    pub(crate) recovery: Recovery,
    gaze: Gaze,
    controller: JointController,
    command: Command,
    report: Option<Intent>,
    /// Where the next kick is to go, for this cycle's report.
    kick_target: Option<Vec2<Field>>,
    pub(crate) role: ArrayString<40>,
    /// What the behaviour has evaluated, for the viewer. They lapse unless renewed in each cycle.
    pub(crate) options: WeighedOptions,
    has_new_options: bool,
    /// Where the robot walks now.
    pub(crate) route: Option<Route>,
    /// In m/s.
    speed_limit: f64,
    pub(crate) may_beam: bool,
    /// Whether orders become commands for the fat proxy, and not for motors.
    uses_fat_proxy: bool,
    /// For how many cycles the fat proxy has been told to kick.
    proxy_kick_cycles: u32,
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
            kick_target: None,
            role: ArrayString::new(),
            options: WeighedOptions::default(),
            has_new_options: false,
            route: None,
            speed_limit: f64::INFINITY,
            may_beam: true,
            uses_fat_proxy: false,
            proxy_kick_cycles: 0,
        }
    }

    /// Stops.
    pub fn stand(&mut self) {
        self.set_order(Order::Stand);
    }

    /// Walks at a velocity, or as near to it as the gait can.
    pub fn walk(&mut self, twist: Twist) {
        let integrator = match self.order {
            Order::Walk { integrator, .. } => integrator,
            _ => Integrator::default(),
        };
        self.order_if(
            twist.linear.length().is_finite() && twist.turn.is_finite(),
            Order::Walk { twist, integrator },
        );
    }

    /// Runs flat out along a heading, whatever is in the way.
    pub fn sprint(&mut self, heading: f64) {
        self.order_if(heading.is_finite(), Order::Sprint { heading });
    }

    /// Limits the speed on the way to poses and to the ball from now on, in m/s.
    pub fn limit_speed(&mut self, speed: f64) {
        self.speed_limit = speed.max(0.0);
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

    /// Walks up to the ball and kicks it once in a direction, as far as it can, with either foot.
    pub fn kick(&mut self, direction: f64) {
        self.kick_over(direction, f64::INFINITY);
    }

    /// Likewise, over 3 m or more. A robot without a learned kick always kicks as far as it can.
    pub fn kick_over(&mut self, direction: f64, distance: f64) {
        let kick = match self.uses_fat_proxy {
            true => Self::proxy_kick(distance),
            false => Kick::over(&self.repertoire, distance),
        };
        self.kick_with(kick, direction);
    }

    /// Likewise, with one of [`Self::kicks`].
    pub fn kick_with(&mut self, kick: Kick, direction: f64) {
        self.order_if(direction.is_finite(), Order::Kick { kick, direction });
    }

    /// Gets behind the ball, and walks it in a direction.
    pub fn dribble(&mut self, direction: f64) {
        self.order_if(direction.is_finite(), Order::Dribble { direction });
    }

    /// Steps or dives into the way of a shot at our goal, and says whether the robot has learned
    /// that. A fall does not end it, but another order does.
    pub(crate) fn save(&mut self) -> bool {
        let has_learned = self.repertoire.direct_policy(GOALKEEPING).is_some();
        if has_learned && !self.uses_fat_proxy {
            self.set_order(Order::Save);
        }
        matches!(self.order, Order::Save)
    }

    /// Plays a learned skill of one's own, until the next order. A robot that has not learned it
    /// just goes to the goal's pose.
    pub fn perform(&mut self, name: &'static str, goal: Goal) {
        self.order_if(goal.is_finite(), Order::Perform { name, goal });
    }

    /// Plays a motion or its mirror image once. A fall does not end it, but another order does.
    pub fn play(&mut self, motion: Arc<Motion>, is_mirrored: bool) {
        self.set_order(Order::Play { motion, is_mirrored });
    }

    /// Drives joints towards these angles in this cycle, as fast as their motors can. The others
    /// hold still. A skill of one's own calls it in every cycle, and a fall does not end that.
    pub fn set_joints(&mut self, angles: Joints<Option<f64>>) {
        self.set_order(Order::Pose(angles));
    }

    /// Asks the server to stand the robot at a pose. That is granted only before a kick-off, and
    /// takes 0.6 s, in which further beams are ignored. A player that may not beam stands.
    pub fn beam(&mut self, pose: Pose<Field>) {
        if !self.may_beam {
            self.stand();
        } else if !matches!(self.activity, Activity::Beaming { .. }) {
            self.stand();
            self.activity = Activity::Beaming { pose, cycles: 0 };
        }
    }

    /// Looks at a point in this cycle. Otherwise the head follows the ball, or searches for it.
    pub fn look_at(&mut self, point: Vec2<Field>) {
        self.gaze.look_at(point);
    }

    /// Sweeps the head from shoulder to shoulder in this cycle, to see who is near.
    pub fn look_around(&mut self) {
        self.gaze.look_around();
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

    /// Adds to this cycle's report where our kick is to go.
    pub(crate) fn announce_kick(&mut self, target: Vec2<Field>) {
        self.kick_target = Some(target);
    }

    /// Names the player's role in the viewer, in up to 40 bytes.
    pub fn show_role(&mut self, role: &str) {
        self.role = ArrayString::from(&role[..role.floor_char_boundary(self.role.capacity())])
            .unwrap_or_default();
    }

    pub(crate) fn show_options(&mut self, options: &WeighedOptions) {
        (self.options, self.has_new_options) = (options.clone(), true);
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
            || self.proxy_kick_cycles > 0
            || self.runner().is_some_and(PolicyRunner::is_kicking)
    }

    /// Whether the robot has a policy for the skill of this name.
    pub fn has_learned(&self, name: &str) -> bool {
        self.repertoire.policy_for(name).is_some()
    }

    /// Whether a motion that was ordered with [`Self::play`] has yet to end.
    pub fn is_playing(&self) -> bool {
        matches!(self.order, Order::Play { .. })
    }

    /// The robot's motions.
    pub fn repertoire(&self) -> &Repertoire {
        &self.repertoire
    }

    /// About how fast the robot covers ground, in m/s.
    pub fn top_speed(&self) -> f64 {
        if self.uses_fat_proxy {
            return Self::PROXY_SPEED;
        }
        if let Some(mobility) = self.mobility().filter(|_| !self.has_adapted_gait()) {
            return AVERAGE_SPEED_SHARE * mobility.speed;
        }
        match (self.has_learned(SPRINT), self.has_learned(WALK)) {
            (true, _) => SPRINTING_SPEED,
            (false, true) => WALKING_SPEED,
            (false, false) => self.repertoire.gait.limits.forward,
        }
    }

    /// The robot's kicks.
    pub fn kicks(&self) -> impl Iterator<Item = Kick> + Clone {
        let own = (!self.uses_fat_proxy).then(|| Kick::all(&self.repertoire));
        own.into_iter()
            .flatten()
            .chain(self.uses_fat_proxy.then(Self::proxy_kicks).into_iter().flatten())
    }

    pub(crate) fn runner(&self) -> Option<&PolicyRunner> {
        if let Activity::Learned(runner) = &self.activity { Some(runner) } else { None }
    }

    /// Whether the policy of this name plays.
    fn is_running(&self, name: &str) -> bool {
        self.runner().is_some_and(|runner| runner.name == name)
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
        self.set_order(if is_finite { order } else { Order::Stand });
    }

    /// An order that follows [`Self::show_options`] overrules the option that was chosen.
    fn set_order(&mut self, order: Order) {
        self.order = order;
        self.options.overrule();
    }
}
