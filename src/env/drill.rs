//! A task that gives its orders and rewards in code, frame by frame.

use std::fmt;

use super::episode::Episode;

/// A task of one's own, for `eval`, `tune` and `train`.
///
/// `train` learns the policy of the drill's name, which [`Skills::perform`](crate::Skills::perform)
/// plays. `tune` searches the keyframe motion of that name. Both maximise the weighted sum of the
/// reward terms. Each episode is played on a clone of the drill, and ends if a learner falls.
pub trait Drill: Clone + Send + Sync + 'static {
    /// The names of its reward terms. A task file can give each a weight.
    const MEASURES: &'static [&'static str];
    /// An episode is truncated after this many seconds.
    const SECONDS: f64;
    /// How many robots play, up to 7. They are team mates of one type; see [`Episode::robot`].
    const ROBOTS: usize = 1;
    /// How many of the robots, from the first on, are learners. They share the policy in training,
    /// and each has its own rewards.
    const LEARNERS: usize = 1;
    /// The text of its default task file: PPO's settings, the weights of its rewards, what its policy
    /// observes, and the `[episode]` that [`Episode::number`] and [`Episode::draw`] read.
    const CONFIG: &'static str = "";

    /// Sets an episode up. The first robot stands at (-5, 0), each further one 1.5 m to the left of
    /// the one before, and the ball lies on the centre spot.
    fn begin(&mut self, _episode: &mut Episode<'_>) {}

    /// Gives orders and rewards, every 0.04 s.
    fn coach(&mut self, episode: &mut Episode<'_>);
}

/// The constants of a [`Drill`].
#[derive(Clone, Copy, Debug)]
pub struct DrillSpec {
    pub measures: &'static [&'static str],
    pub seconds: f64,
    pub robots: usize,
    pub learners: usize,
    pub config: &'static str,
}

/// A [`Drill`] as a trait object.
pub trait AnyDrill: Send + Sync {
    fn boxed(&self) -> Box<dyn AnyDrill>;
    fn spec(&self) -> DrillSpec;
    fn reset(&mut self, episode: &mut Episode<'_>);
    fn step(&mut self, episode: &mut Episode<'_>);
}

impl<D: Drill> AnyDrill for D {
    fn boxed(&self) -> Box<dyn AnyDrill> {
        Box::new(self.clone())
    }

    fn spec(&self) -> DrillSpec {
        DrillSpec {
            measures: D::MEASURES,
            seconds: D::SECONDS,
            robots: D::ROBOTS,
            learners: D::LEARNERS,
            config: D::CONFIG,
        }
    }

    fn reset(&mut self, episode: &mut Episode<'_>) {
        self.begin(episode);
    }

    fn step(&mut self, episode: &mut Episode<'_>) {
        self.coach(episode);
    }
}

impl Clone for Box<dyn AnyDrill> {
    fn clone(&self) -> Self {
        self.as_ref().boxed()
    }
}

impl fmt::Debug for dyn AnyDrill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec().fmt(f)
    }
}
