//! A run's result beside its start and beside what plays now, and the verdict from that.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::eval::{Evaluation, cell};
use crate::env::simulation::Setup;
use crate::env::task::Task;
use crate::env::tasks::score;
use crate::env::weights::Weights;
use crate::skills::Repertoire;
use crate::util::estimate;
use crate::util::statistics::{mean, rounded};
use crate::util::verdict::Verdict;

const STRIKER_EPISODES: u32 = 20;

/// A mean, with its 95 % confidence interval.
#[derive(Clone, Copy, Debug, Serialize)]
struct Estimate {
    mean: f64,
    ci95: [f64; 2],
}

impl Estimate {
    fn of(values: &[f64]) -> Self {
        let interval = estimate::Estimate::of(values.iter().copied()).fixed_interval();
        let ci95 = interval.unwrap_or([f64::NAN; 2]).map(|end| rounded(end, 3));
        Self { mean: rounded(mean(values), 3), ci95 }
    }

    /// The gain in score. Both played the same seeds, so the episodes are compared in pairs.
    fn gain(new: &Evaluation, old: &Evaluation, weights: &Weights) -> Self {
        let pairs = new.scores(weights).into_iter().zip(old.scores(weights));
        Self::of(&Vec::from_iter(pairs.map(|(new, old)| new - old)))
    }

    fn verdict(self) -> Verdict {
        Verdict::from_interval(self.ci95)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mean, ci95: [low, high] } = self;
        write!(f, "{mean:+} (95 % interval {low:+} to {high:+})")
    }
}

/// What a result costs beyond its own task, because learned skills no longer play with it.
#[derive(Debug, Serialize)]
struct LostSkills {
    skills: Vec<String>,
    /// The medians of `eval score`.
    goal_s_after: Option<f64>,
    goal_s_now: Option<f64>,
    seconds_saved: Estimate,
}

impl LostSkills {
    fn measure(now: &Setup, after: &Setup, seed: u64) -> Result<Option<Self>> {
        let skills = now.repertoire.policies_missing_from(&after.repertoire);
        if skills.is_empty() {
            return Ok(None);
        }
        let evaluate = |setup| Evaluation::on_twin(&score::task(), setup, STRIKER_EPISODES, seed);
        let (after, now) = (evaluate(after)?, evaluate(now)?);
        Ok(Some(Self {
            skills,
            goal_s_after: after.figure("goal_s"),
            goal_s_now: now.figure("goal_s"),
            seconds_saved: Estimate::gain(&after, &now, &Weights::new(&[("goal_s", -1.0)])),
        }))
    }
}

/// Three evaluations on the same seeds, which the run has not seen.
#[derive(Debug)]
pub struct Comparison {
    before: Evaluation,
    after: Evaluation,
    now: Evaluation,
    /// Of the score.
    weights: Weights,
    lost_skills: Option<LostSkills>,
    /// Over what the output folder plays without the result, if that is not what plays now.
    gain_over_folder: Option<Estimate>,
}

impl Comparison {
    /// For a run that started from what plays now.
    pub fn new(now: Evaluation, after: Evaluation, weights: Weights) -> Self {
        Self { before: now.clone(), after, now, weights, lost_skills: None, gain_over_folder: None }
    }

    /// Evaluates a run's start and its result beside the motions of `now`, and those of the
    /// output folder as it is.
    pub fn of_motions(
        task: &Task,
        now: &Setup,
        [before, after, folder]: &[Arc<Repertoire>; 3],
        weights: &Weights,
        seed: u64,
    ) -> Result<Self> {
        // Several of them are often the same motions, which need to play only once.
        let mut played = BTreeMap::<u32, Evaluation>::new();
        let mut evaluate = |motions: &Arc<Repertoire>| -> Result<Evaluation> {
            let key = motions.fingerprint();
            let evaluation = match played.remove(&key) {
                Some(known) => known,
                None => Evaluation::on_twin(task, &now.with(motions), task.default_episodes, seed)?,
            };
            Ok(played.entry(key).or_insert(evaluation).clone())
        };
        let gain_over_folder = match folder.fingerprint() == now.repertoire.fingerprint() {
            true => None,
            false => Some(Estimate::gain(&evaluate(after)?, &evaluate(folder)?, weights)),
        };
        Ok(Self {
            before: evaluate(before)?,
            after: evaluate(after)?,
            now: evaluate(&now.repertoire)?,
            weights: weights.clone(),
            lost_skills: LostSkills::measure(now, &now.with(after), seed)?,
            gain_over_folder,
        })
    }

    fn gain_over(&self, other: &Evaluation) -> Estimate {
        Estimate::gain(&self.after, other, &self.weights)
    }

    /// Whether the output folder plays better without the result.
    pub fn weakens_folder(&self) -> bool {
        self.gain_over_folder.is_some_and(|gain| gain.verdict() == Verdict::Worse)
    }

    /// Against what plays now. A result that slows the striker down is worse, whatever its score.
    pub fn verdict(&self) -> Verdict {
        match self.lost_skills.as_ref().map(|cost| cost.seconds_saved.verdict()) {
            Some(Verdict::Worse) => Verdict::Worse,
            _ if self.weakens_folder() => Verdict::Worse,
            _ => self.gain_over(&self.now).verdict(),
        }
    }

    pub fn to_json(&self) -> Value {
        let column = |evaluation: &Evaluation| {
            let mut figures = evaluation.to_json();
            figures.insert("score".into(), json!(Estimate::of(&evaluation.scores(&self.weights))));
            figures
        };
        json!({
            "verdict": self.verdict(),
            "episodes": self.after.episodes.len(),
            "gain_over_now": self.gain_over(&self.now),
            "gain_over_before": self.gain_over(&self.before),
            "gain_over_folder": self.gain_over_folder,
            "displaces": self.lost_skills,
            "before": column(&self.before),
            "after": column(&self.after),
            "now": column(&self.now),
        })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = [&self.before, &self.after, &self.now];
        writeln!(
            f,
            "On the twin, over {} episodes with unseen seeds:\n",
            self.after.episodes.len()
        )?;
        let mut row = |name: &str, [before, after, now]: [String; 3]| {
            writeln!(f, "{name:<20}{before:>12}{after:>12}{now:>12}")
        };
        row("", ["before", "after", "plays now"].map(String::from))?;
        for (name, _) in self.after.figures() {
            row(name, columns.map(|column| cell(column.figure(name))))?;
        }
        let scores = columns.map(|column| Estimate::of(&column.scores(&self.weights)));
        row("score", scores.map(|score| score.mean.to_string()))?;
        row("  95 % interval", scores.map(|score| format!("±{:.3}", score.ci95[1] - score.mean)))?;
        writeln!(f, "\nGain in score over the start:      {}", self.gain_over(&self.before))?;
        write!(f, "Gain in score over what plays now: {}", self.gain_over(&self.now))?;
        if let Some(gain) = self.gain_over_folder {
            write!(f, "\nGain over --out as it is:          {gain}")?;
        }
        let Some(cost) = &self.lost_skills else { return Ok(()) };
        write!(
            f,
            "\nThe result displaces learned skills: {}. A lone striker then scores in {} s, and now in {} s.",
            cost.skills.join(", "),
            cell(cost.goal_s_after),
            cell(cost.goal_s_now)
        )
    }
}
