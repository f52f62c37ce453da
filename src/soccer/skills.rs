//! What a player can be told to do.

use std::mem::{discriminant, take};
use std::sync::Arc;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{BodySide, Pose, Vec2, wrap_angle};

use super::canvas::{Canvas, Label, label};
use super::messages::Outbox;
use super::{
    Capabilities, Focus, Goal, Intent, Kick, Order, Status, Twist, WeighedOption, WeighedOptions,
    World,
};

/// A target that moves by less is still the same, in metres and radians.
const SAME_GOAL: f64 = 0.05;
/// A dribble's target is taken to be this far ahead of the ball, in metres.
const DRIBBLE_LEAD: f64 = 1.0;

/// Takes a behaviour's orders, and tells what the robot can do and how far it has got.
///
/// An order stands until another replaces it or it is done. Whatever the order, a fallen robot
/// first gets up, and a kick that has begun is finished.
#[derive(Clone, Debug)]
pub struct Skills {
    pub(crate) capabilities: Arc<Capabilities>,
    pub(crate) status: Status,
    /// The executor puts `Stand` in its place once it is done.
    pub(crate) order: Order,
    /// Set by an order of another kind than the last, until the executor clears it.
    pub(crate) is_new_order: bool,
    /// In m/s.
    pub(crate) speed_limit: f64,
    pub(crate) may_beam: bool,
    pub(crate) outbox: Outbox,
    // These are for one cycle, and the robot's body takes them out.
    pub(crate) beam: Option<Pose<Field>>,
    pub(crate) focus: Option<Focus>,
    pub(crate) asks_for_pass: bool,
    pub(crate) report: Option<Intent>,
    pub(crate) kick_target: Option<Vec2<Field>>,
    // These are for the viewer.
    pub(crate) role: Label,
    pub(crate) canvas: Canvas,
    pub(crate) options: WeighedOptions,
    has_new_options: bool,
}

impl Skills {
    pub(crate) fn new(capabilities: Capabilities) -> Self {
        Self {
            capabilities: capabilities.into(),
            status: Status::default(),
            order: Order::Stand,
            is_new_order: false,
            speed_limit: f64::INFINITY,
            may_beam: true,
            outbox: Outbox::default(),
            beam: None,
            focus: None,
            asks_for_pass: false,
            report: None,
            kick_target: None,
            role: Label::new(),
            canvas: Canvas::default(),
            options: WeighedOptions::default(),
            has_new_options: false,
        }
    }

    /// Stops.
    pub fn stand(&mut self) {
        self.set_order(Order::Stand);
    }

    /// Walks at a velocity, or as near to it as the gait can.
    pub fn walk(&mut self, twist: Twist) {
        self.order_if(
            twist.linear.length().is_finite() && twist.turn.is_finite(),
            Order::Walk(twist),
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
        self.kick_with(self.capabilities.kick_over(distance), direction);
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
    pub fn save(&mut self) -> bool {
        if self.capabilities.can_save {
            self.set_order(Order::Save);
        }
        self.capabilities.can_save
    }

    /// Plays the keeper's keyframe dive to one side, and says whether the robot has one.
    pub fn dive(&mut self, side: BodySide) -> bool {
        let Some(motion) = self.capabilities.dive.clone() else { return false };
        self.set_order(Order::Play { motion, is_mirrored: side == BodySide::Right });
        true
    }

    /// Plays a learned skill of one's own, until the next order. A robot that has not learned it
    /// just goes to the goal's pose.
    pub fn perform(&mut self, name: &'static str, goal: Goal) {
        self.order_if(goal.is_finite(), Order::Perform { name, goal });
    }

    /// Asks the server to stand the robot at a pose. That is granted only before a kick-off, and
    /// takes 0.6 s, in which further beams are ignored. A player that may not beam stands.
    pub fn beam(&mut self, pose: Pose<Field>) {
        if !self.may_beam {
            self.stand();
        } else if !self.status.is_beaming {
            self.stand();
            self.beam = Some(pose);
            self.status =
                Status { is_moving: true, is_kicking: false, is_beaming: true, ..self.status };
        }
    }

    /// Looks at a point in this cycle. Otherwise the head follows the ball, or searches for it.
    pub fn look_at(&mut self, point: Vec2<Field>) {
        self.focus = point.is_finite().then_some(Focus::Point(point));
    }

    /// Sweeps the head from shoulder to shoulder in this cycle, to see who is near.
    pub fn look_around(&mut self) {
        self.focus = Some(Focus::AllRound);
    }

    /// Tells the team our pose, the ball and this intent, if it is our turn. Called in every cycle,
    /// it gets through every 0.04 s times the team size, but for turns that [`Self::say`] takes.
    pub fn report(&mut self, intent: Intent) {
        self.report = Some(intent);
    }

    /// Adds to this cycle's [report](Self::report) where our kick is to go. Team mates find it in
    /// [`Player::kick_target`](crate::Player::kick_target). Without a report, it sends one as the
    /// player on the ball.
    pub fn announce_kick(&mut self, target: Vec2<Field>) {
        self.kick_target = target.is_finite().then_some(target);
        self.report.get_or_insert(Intent::OnBall);
    }

    /// Names the player's role in the viewer, in up to 40 bytes.
    pub fn show_role(&mut self, role: &str) {
        self.role = label(role);
    }

    /// Draws what the behaviour has weighed in the viewer, in this cycle. Call it after the order:
    /// a later one overrules the chosen option.
    pub fn show_options(&mut self, options: &WeighedOptions) {
        (self.options, self.has_new_options) = (options.clone(), true);
    }

    /// Asks for pass mode in this cycle.
    pub fn ask_for_pass(&mut self) {
        self.asks_for_pass = true;
    }

    /// Whether the last order has been carried out, and the robot stands still.
    pub fn is_done(&self) -> bool {
        !self.status.is_moving && (matches!(self.order, Order::Stand) || self.status.has_arrived)
    }

    /// Whether the leg is swinging for a kick.
    pub fn is_kicking(&self) -> bool {
        self.status.is_kicking
    }

    /// Whether the robot has a policy for the skill of this name.
    pub fn has_learned(&self, name: &str) -> bool {
        self.capabilities.learned.iter().any(|learned| learned == name)
    }

    /// Whether a motion that was ordered with [`Self::play`] has yet to end.
    pub fn is_playing(&self) -> bool {
        matches!(self.order, Order::Play { .. })
    }

    /// About how fast the robot covers ground, in m/s.
    pub fn top_speed(&self) -> f64 {
        self.capabilities.top_speed
    }

    /// The robot's kicks.
    pub fn kicks(&self) -> impl Iterator<Item = Kick> + Clone {
        self.capabilities.kicks.iter().copied()
    }

    /// The name that [`Self::show_role`] last gave the player.
    pub fn role(&self) -> &str {
        &self.role
    }

    /// Where the present order is to take the robot, or else the ball.
    pub fn target(&self, world: &World) -> Option<Vec2<Field>> {
        let from_ball = |direction: f64, distance: f64| {
            Some(world.ball().position() + Vec2::from_angle(direction) * distance)
        };
        match self.order {
            Order::GoTo(pose) => Some(pose.position),
            Order::Perform { goal, .. } => goal.pose.map(|pose| pose.position),
            Order::Kick { kick, direction } => from_ball(direction, kick.distance()),
            Order::Dribble { direction } => from_ball(direction, DRIBBLE_LEAD),
            _ => None,
        }
    }

    /// What [`Self::show_options`] last showed, best first, until that lapses.
    pub fn options(&self) -> &[WeighedOption] {
        &self.options.0
    }

    /// How the present order plays the ball: the chosen option's label, or else "kick" or "dribble".
    pub fn choice(&self) -> Option<&'static str> {
        let chosen = self.options().iter().find(|option| option.is_chosen);
        match self.order {
            Order::Kick { .. } => Some(chosen.map_or("kick", |option| option.label)),
            Order::Dribble { .. } => Some(chosen.map_or("dribble", |option| option.label)),
            _ => None,
        }
    }

    /// How many messages are waiting for the radio.
    pub fn unsent_messages(&self) -> usize {
        self.outbox.waiting().len()
    }

    /// Whether the player must wait for its turn to speak. One that has the channel to itself need not.
    pub(crate) fn takes_turns(&self, world: &World) -> bool {
        self.outbox.has_reported || world.inbox.has_heard
    }

    /// Lets options and drawings lapse that the behaviour has not shown again in this cycle.
    pub(crate) fn end_thinking(&mut self) {
        self.canvas.end_thinking();
        if !take(&mut self.has_new_options) {
            self.options.clear();
        }
    }

    /// This cycle's radio message, if a report was ordered and it is our turn.
    pub(crate) fn take_report(&mut self, world: &World) -> Option<u128> {
        let kick_target = self.kick_target.take();
        self.outbox.has_reported |= self.report.is_some();
        world.report(self.report.take()?, kick_target)
    }

    fn order_if(&mut self, is_finite: bool, order: Order) {
        let is_alike = |old: f64, new: f64| wrap_angle(old - new).abs() < SAME_GOAL;
        self.status.has_arrived &= match (&self.order, &order) {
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
    pub(crate) fn set_order(&mut self, order: Order) {
        self.is_new_order |= discriminant(&order) != discriminant(&self.order);
        self.order = order;
        self.options.overrule();
    }
}
