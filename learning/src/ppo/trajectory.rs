//! What a policy observed, did and got.

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub log_density: f32,
    pub reward: f32,
    /// From this step to the next.
    pub discount: f32,
}

/// Successive steps of one episode.
#[derive(Clone, Debug, Default)]
pub struct Trajectory {
    pub(super) observations: Vec<f32>,
    pub(super) privileged: Vec<f32>,
    pub(super) actions: Vec<f32>,
    pub(super) steps: Vec<Step>,
    /// How many of the steps have had a reward.
    rewarded: usize,
    pub(super) is_terminal: bool,
}

impl Trajectory {
    /// Adds a step, with the log density that [`Sampler::explore`](crate::Sampler::explore) gave.
    /// Only the critic sees the `privileged` inputs.
    pub fn push(
        &mut self,
        observation: &[f32],
        privileged: &[f32],
        action: &[f32],
        log_density: f32,
    ) {
        self.observations.extend(observation);
        self.privileged.extend(privileged);
        self.actions.extend(action);
        self.steps.push(Step { log_density, reward: 0.0, discount: 1.0 });
    }

    /// Spreads a reward and a discount evenly over the steps since the last reward. If there has
    /// been no step since, they are added to the last one's.
    pub fn reward(&mut self, reward: f32, discount: f32) {
        let first = self.rewarded.min(self.steps.len().saturating_sub(1));
        let share = 1.0 / (self.steps.len() - first) as f32;
        let discount = discount.powf(share);
        for step in &mut self.steps[first..] {
            step.reward += step.discount * reward * share;
            step.discount *= discount;
        }
        self.rewarded = self.steps.len();
    }

    /// Marks the episode terminal, so its value is not bootstrapped. Otherwise the last step only
    /// serves as the state to bootstrap from.
    pub fn terminate(&mut self) {
        self.is_terminal = true;
    }

    /// The number of steps.
    pub fn decisions(&self) -> usize {
        self.steps.len()
    }
}
