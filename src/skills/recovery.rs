//! From the start of a fall until the robot stands again.

use rabona_kinematics::{BodySide, Joint, Joints, Limb};
use rabona_protocol::CYCLE;

use super::names::{BRACE, GET_UP, GET_UP_BACK, GET_UP_FRONT, GET_UP_SIDE};
use super::repertoire::Repertoire;
use super::runner::{Base, PolicyRunner};
use crate::motion::{Playback, PolicyCommand};
use crate::soccer::{Lying, Posture, World};

/// After this many failed get-ups, every second one assumes a different posture than the sensed one.
const TRUSTED_ATTEMPTS: u32 = 3;
/// A robot that has stayed up for this many seconds has recovered.
const RECOVERED_SECONDS: f64 = 1.5;
/// A fallen robot has settled once its joints are this near to the brace pose, in radians,
const BRACE_TOLERANCE: f64 = 0.1;
/// it turns slower than this, in rad/s,
const SETTLED_SPIN: f64 = 1.2;
/// and the sine of its torso's angle to the ground is below this.
const FLAT: f64 = 0.25;
/// One that lies on the ball or on another robot never settles, so it gets up after this long.
const MAX_BRACE_SECONDS: f64 = 1.0;
/// A policy has no last keyframe. It is done once the robot has been calm in its new posture for
/// `POLICY_CALM_SECONDS`, and has failed after `MAX_POLICY_SECONDS`.
const POLICY_CALM_SECONDS: f64 = 0.3;
const MAX_POLICY_SECONDS: f64 = 4.0;
/// A robot that a policy has brought to its feet tilts by less than 20°. This is the cosine.
const STANDING_UPRIGHTNESS: f64 = 0.94;
/// A torso above this share of its standing height is over the feet, whether they are sensed or not.
const STANDING_SHARE: f64 = 0.85;
const POSTURES: [Lying; 4] =
    [Lying::Front, Lying::Back, Lying::Side(BodySide::Left), Lying::Side(BodySide::Right)];

/// A get-up that a policy plays, in place of the keyframes of its name.
#[derive(Clone, Debug)]
struct LearnedGetUp {
    runner: PolicyRunner,
    seconds: f64,
    calm_seconds: f64,
}

impl LearnedGetUp {
    /// Counts a cycle, and says whether the get-up is over.
    fn watch(&mut self, world: &World) -> bool {
        let has_arrived = match world.posture() {
            Posture::Upright => {
                let standing = STANDING_SHARE * world.robot_type().model().standing_height();
                let is_on_feet = BodySide::BOTH.iter().any(|&foot| world.load(foot) > 0.0)
                    || world.torso().origin().z() > standing;
                is_on_feet && world.up().z() > STANDING_UPRIGHTNESS
            }
            Posture::Down(Lying::Front | Lying::Back) => self.runner.learned.name == GET_UP_SIDE,
            _ => false,
        };
        let is_calm = has_arrived && world.spin().length() < SETTLED_SPIN;
        self.calm_seconds = if is_calm { self.calm_seconds + CYCLE } else { 0.0 };
        self.seconds += CYCLE;
        self.calm_seconds > POLICY_CALM_SECONDS || self.seconds > MAX_POLICY_SECONDS
    }
}

#[derive(Clone, Debug, Default)]
pub struct Recovery {
    playback: Option<Playback>,
    learned: Option<LearnedGetUp>,
    /// The posture that the playing get-up starts from, or none while the robot braces.
    pub from: Option<Lying>,
    /// How many get-up motions have been started since the robot last stood firmly.
    pub attempts: u32,
    seconds_up: f64,
    seconds_braced: f64,
    /// Whether the joints have reached the end of the playing motion.
    is_in_pose: bool,
}

impl Recovery {
    pub fn begin(&mut self) {
        (self.playback, self.learned, self.from, self.seconds_up) = (None, None, None, 0.0);
    }

    /// Counts a cycle on the feet.
    pub fn stay_up(&mut self) {
        self.seconds_up += CYCLE;
        if self.seconds_up > RECOVERED_SECONDS {
            self.attempts = 0;
        }
    }

    pub fn is_getting_up(&self) -> bool {
        let is_playing = self.playback.as_ref().is_some_and(|playback| !playback.is_finished());
        self.from.is_some() && (is_playing || self.learned.is_some())
    }

    /// The policy that gets the robot up in this cycle.
    pub fn runner(&self) -> Option<&PolicyRunner> {
        self.learned.as_ref().map(|learned| &learned.runner)
    }

    #[cfg(feature = "lab")]
    pub fn rebind(&mut self, repertoire: &Repertoire) {
        self.learned.iter_mut().for_each(|learned| learned.runner.rebind(repertoire));
    }

    pub fn advance(
        &mut self,
        repertoire: &Repertoire,
        world: &World,
        angles: &Joints<f64>,
        action: &[f32],
        targets: &mut Joints<f64>,
    ) {
        if let Some(learned) = &mut self.learned {
            learned.runner.apply(action, repertoire, angles, targets);
            self.learned.take_if(|learned| learned.watch(world));
            return;
        }
        let model = repertoire.robot_type().model();
        let play = |name, is_mirrored| {
            Some(Playback::new(model, repertoire.motion(name)?.clone(), is_mirrored, targets))
        };
        // A policy for all sides has learned to start from any state.
        let is_ready = |lying: Lying| {
            repertoire.learned_get_up(lying.get_up()).is_some_and(|it| it.name == GET_UP)
                || self.is_settled(world)
        };
        match world.posture() {
            _ if self.is_getting_up() => {}
            _ if self.from.is_some() || self.playback.is_none() => {
                (self.playback, self.from, self.seconds_braced) = (play(BRACE, false), None, 0.0);
            }
            Posture::Down(sensed) if is_ready(sensed) => {
                let lying = self.guess(sensed);
                let name = lying.get_up();
                if let Some(learned) = repertoire.learned_get_up(name) {
                    // The command that it was trained on: that of `perform` without a goal.
                    let command = PolicyCommand::stop(repertoire.parameters.gait.walk_pace);
                    let runner =
                        PolicyRunner { command, ..PolicyRunner::new(learned, Base::Joints) };
                    self.learned = Some(LearnedGetUp { runner, seconds: 0.0, calm_seconds: 0.0 });
                } else {
                    self.playback = play(name, lying == Lying::Side(BodySide::Right));
                }
                (self.from, self.attempts) = (Some(lying), self.attempts + 1);
            }
            _ => self.seconds_braced += CYCLE,
        }
        if let Some(playback) = &mut self.playback {
            playback.advance(targets);
            let is_there = |joint: Joint| {
                joint.limb() == Limb::Head
                    || (targets[joint] - angles[joint]).abs() < BRACE_TOLERANCE
            };
            self.is_in_pose =
                playback.is_finished() && targets.iter().all(|(joint, _)| is_there(joint));
        }
    }

    /// Get-ups are open loop, so they need the same starting state every time.
    fn is_settled(&self, world: &World) -> bool {
        let is_flat =
            world.up().z().abs() < FLAT && world.up().x().abs().min(world.up().y().abs()) < FLAT;
        self.is_in_pose && is_flat && world.spin().length() < SETTLED_SPIN
            || self.seconds_braced > MAX_BRACE_SECONDS
    }

    fn guess(&self, sensed: Lying) -> Lying {
        let doubts = self.attempts.checked_sub(TRUSTED_ATTEMPTS).filter(|doubts| doubts % 2 == 0);
        let mut others = POSTURES.into_iter().filter(|&other| other != sensed);
        doubts.and_then(|doubts| others.nth(doubts as usize / 2 % 3)).unwrap_or(sensed)
    }
}

impl Lying {
    /// The name of the motion that gets up from here.
    pub(crate) fn get_up(self) -> &'static str {
        match self {
            Self::Front => GET_UP_FRONT,
            Self::Back => GET_UP_BACK,
            Self::Side(_) => GET_UP_SIDE,
        }
    }
}
