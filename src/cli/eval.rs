//! `rabona eval`

use std::fmt;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::{Value, json};

use super::options::{
    Gait, GaitChoice, Jobs, MotionFolder, RulesChoice, TeamFileOption, TypeChoice, Watch,
};
use crate::embedding::Examination;
use crate::env::posture_start::Start;
use crate::env::registry::Registry;
use crate::env::simulation::Setup;
use crate::env::task::{Purpose, Task};
use crate::env::weights::Weights;
use crate::launch;
use crate::team::Team;
use crate::training::eval::{Evaluation, cell};
use crate::util::estimate::Estimate;
use crate::util::statistics::{derive_seed, rounded};
use crate::util::verdict::Verdict;
use crate::viewer::{Controls, Telemetry, Watched};

/// Measure a skill through the agent's own code
#[derive(Debug, clap::Args)]
// A page and a server each play one episode at a time.
#[command(mut_arg("watch", |watch| watch.conflicts_with("jobs")))]
#[command(after_help = "Examples:
  rabona eval walk --type 3 --gait ik
  rabona eval get-up --episodes 1000 --motions my-motions --json
  rabona eval long_kick --type 4 --motions my-motions
  rabona eval duck.py --type 4 --motions my-motions
  rabona eval kick --server 'rcssserver3d --agent-port {agent_port} --server-port {monitor_port}'")]
pub struct Arguments {
    /// What to measure: one of these, any motion by its name, or a task in Python as FILE.py[:CLASS]
    #[arg(value_name = "TASK")]
    skill: String,
    #[command(flatten)]
    robot_type: TypeChoice,
    /// [default: 20 for walk, 100 for get-up and dive, 40 for the others]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    episodes: Option<u32>,
    /// Decides every episode
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
    /// For a motion by name: play it from this posture, and see whether it ends on its feet
    #[arg(long, value_name = "POSTURE", ignore_case = true)]
    posture: Option<Start>,
    #[command(flatten)]
    gait: GaitChoice,
    #[command(flatten)]
    team_file: TeamFileOption,
    #[command(flatten)]
    motions: MotionFolder,
    #[command(flatten)]
    rules: RulesChoice,
    /// Measure on the server that this command starts, with {agent_port} and {monitor_port} filled in
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["rules", "jobs"])]
    server: Option<String>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    watch: Watch,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self, program: &Team, registry: &Registry) -> Result<()> {
        // With a flag that conflicts with `--watch`, the parser no longer demands that.
        ensure!(self.watch.watch || self.watch.watch_port == 0, "--watch-port needs --watch");
        self.jobs.start()?;
        let file = self.team_file.read(program.clone(), &self.motions)?;
        let team = file.with_gait(self.gait.gait).playable_team()?;
        let robot_type = self.robot_type.of(team.robot());
        self.rules.check(team.robot())?;
        team.motions().warn([robot_type]);
        let repertoire = team.motions().of(robot_type).clone();
        let rules = self.rules.rules.unwrap_or_default();
        let setup = Setup::of(&team, robot_type, rules);
        let examination = self.examination(program, &setup)?;
        let task = match &examination {
            Some(examination) => examination.task.clone(),
            None => registry.find(&self.skill, &repertoire, self.posture)?,
        };
        let has_learned = repertoire.has_learned_gait() || repertoire.policies.contains(task.name);
        ensure!(
            has_learned || self.gait.gait != Some(Gait::Learned),
            "type {robot_type} has no learned gait; `train` makes one"
        );
        let episodes = self.episodes.unwrap_or(task.default_episodes);
        let evaluate = |setup, is_watched| match self.server.is_some() || is_watched {
            true => self.play_in_turn(&task, task.setup(setup), episodes, is_watched),
            false => Evaluation::on_twin(&task, &task.setup(setup), episodes, self.seed),
        };
        let evaluation = evaluate(setup, self.watch.watch)?;
        let gain = examination.map(|Examination { baseline, is_baseline_trained, .. }| {
            let baseline = evaluate(baseline, false);
            baseline.map(|baseline| Gain::new(&evaluation, &baseline, is_baseline_trained))
        });
        let gain = gain.transpose()?;

        let place = if self.server.is_some() { "server" } else { "twin" };
        if self.json {
            let mut report = json!({
                "task": task.name,
                "robot": team.robot().to_string(),
                "type": robot_type.index(),
                "gait": if has_learned { Some("learned") } else { team.has_ik_gait().then_some("ik") },
                "on": place,
                "episodes": episodes,
                "seed": self.seed,
                "counts": evaluation.counts(),
            });
            if let Value::Object(report) = &mut report {
                report.extend(evaluation.to_json());
                if let Some(gain) = gain {
                    report.extend([
                        ("verdict".into(), json!(gain.verdict())),
                        ("gain".into(), json!(gain)),
                    ]);
                }
            }
            say!("{report}");
        } else {
            say!("{}, type {}, {episodes} episodes on the {place}\n", task.name, robot_type);
            for (name, figure) in evaluation.figures() {
                let spread = evaluation
                    .spread(name)
                    .map(|[low, high]| format!("   median; 8 in 10 from {low} to {high}"));
                say!("{name:<20}{:>10}{}", cell(figure), spread.unwrap_or_default());
            }
            if let Some(gain) = gain {
                say!("\n{gain}");
            }
        }
        self.watch.linger();
        Ok(())
    }

    /// For a task in Python. What plays now is the team without `--motions`.
    fn examination(&self, program: &Team, setup: &Setup) -> Result<Option<Examination>> {
        if !Examination::is_named_by(&self.skill) {
            return Ok(None);
        }
        ensure!(
            self.posture.is_none(),
            "--posture is for a single motion, not for a task in Python"
        );
        let now = self.motions.motions.as_ref().map(|_| {
            let file = self.team_file.read(program.clone(), &MotionFolder { motions: None })?;
            let team = file.with_gait(self.gait.gait).team();
            anyhow::Ok(Setup::of(&team, setup.repertoire.robot_type(), setup.rules))
        });
        Examination::new(&self.skill, setup, now.transpose()?.unwrap_or(setup.clone())).map(Some)
    }

    /// Plays the episodes one after the other in one simulation, which a page may show.
    fn play_in_turn(
        &self,
        task: &Task,
        setup: Setup,
        episodes: u32,
        is_watched: bool,
    ) -> Result<Evaluation> {
        let title = format!("{}, type {}", task.name, setup.repertoire.robot_type());
        let sim = launch::open(self.server.as_deref(), &setup, self.seed)?;
        let controls = Controls { pause: self.server.is_none(), ..Controls::TRIAL };
        let mut telemetry = Telemetry::default();
        if is_watched {
            telemetry = self.watch.add_to(telemetry, controls)?;
        }
        let mut watched = Watched { sim, telemetry: &mut telemetry };
        let mut evaluation = Evaluation { measures: task.measures.clone(), episodes: Vec::new() };
        let caption = |progress: String, evaluation: &Evaluation| {
            [vec![progress], evaluation.tallies()].concat().join("; ")
        };
        for index in 0..episodes {
            let result = caption(format!("episode {} of {episodes}", index + 1), &evaluation);
            watched.telemetry.set_caption(&title, &result);
            let seed = derive_seed(self.seed, index.into());
            evaluation.episodes.push(task.play(&mut watched, Purpose::Measuring, seed)?);
        }
        drop(watched);
        telemetry.set_caption(&title, &caption(format!("{episodes} episodes"), &evaluation));
        telemetry.finish()?;
        Ok(evaluation)
    }
}

/// The mean gain in an episode's return over a baseline that has played the same seeds.
#[derive(Serialize)]
struct Gain {
    over: &'static str,
    mean: f64,
    /// One episode has none.
    ci95: Option<[f64; 2]>,
}

impl Gain {
    fn new(new: &Evaluation, baseline: &Evaluation, is_baseline_trained: bool) -> Self {
        let weights = Weights::ones(&[Examination::SCORE]);
        let pairs = new.scores(&weights).into_iter().zip(baseline.scores(&weights));
        let estimate = Estimate::of(pairs.map(|(new, old)| new - old));
        Self {
            over: if is_baseline_trained { "what plays now" } else { "an untrained policy" },
            mean: rounded(estimate.mean().unwrap_or_default(), 3),
            ci95: estimate.fixed_interval().map(|ends| ends.map(|end| rounded(end, 3))),
        }
    }

    fn verdict(&self) -> Verdict {
        self.ci95.map_or(Verdict::Unclear, Verdict::from_interval)
    }
}

impl fmt::Display for Gain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Gain in return over {}: {:+}", self.over, self.mean)?;
        if let Some([low, high]) = self.ci95 {
            write!(f, " (95 % interval {low:+} to {high:+})")?;
        }
        match self.verdict() {
            Verdict::Unclear => write!(f, "\nVerdict: unclear. More --episodes may settle it."),
            verdict => write!(f, "\nVerdict: {verdict} than {}.", self.over),
        }
    }
}
