//! From the start of a fall until the robot stands again.

use rabona_kinematics::{BodySide, Joint, Joints};
use rabona_protocol::CYCLE;

use crate::motion::{BRACE, GET_UP_BACK, GET_UP_FRONT, GET_UP_SIDE, Playback, Repertoire};
use crate::world::{Lying, Posture, World};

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
const POSTURES: [Lying; 4] =
    [Lying::Front, Lying::Back, Lying::Side(BodySide::Left), Lying::Side(BodySide::Right)];

#[derive(Clone, Debug, Default)]
pub struct Recovery {
    playback: Option<Playback>,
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
        (self.playback, self.from, self.seconds_up) = (None, None, 0.0);
    }

    /// Counts a cycle on the feet.
    pub fn stay_up(&mut self) {
        self.seconds_up += CYCLE;
        if self.seconds_up > RECOVERED_SECONDS {
            self.attempts = 0;
        }
    }

    pub fn is_getting_up(&self) -> bool {
        self.from.is_some()
            && self.playback.as_ref().is_some_and(|playback| !playback.is_finished())
    }

    pub fn advance(
        &mut self,
        repertoire: &Repertoire,
        world: &World,
        angles: &Joints<f64>,
        targets: &mut Joints<f64>,
    ) {
        let play = |name, is_mirrored| {
            Some(Playback::new(
                repertoire.robot_type().model(),
                repertoire.shipped(name).clone(),
                is_mirrored,
                angles,
            ))
        };
        match world.posture() {
            _ if self.is_getting_up() => {}
            _ if self.from.is_some() || self.playback.is_none() => {
                (self.playback, self.from, self.seconds_braced) = (play(BRACE, false), None, 0.0);
            }
            Posture::Down(sensed) if self.is_settled(world) => {
                let lying = self.guess(sensed);
                self.playback = play(lying.get_up(), lying == Lying::Side(BodySide::Right));
                (self.from, self.attempts) = (Some(lying), self.attempts + 1);
            }
            _ => self.seconds_braced += CYCLE,
        }
        if let Some(playback) = &mut self.playback {
            playback.advance(targets);
            let is_there =
                |joint: &Joint| (targets[*joint] - angles[*joint]).abs() < BRACE_TOLERANCE;
            self.is_in_pose = playback.is_finished()
                && Joint::ALL[Joint::LeftShoulderPitch as usize..].iter().all(is_there);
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
