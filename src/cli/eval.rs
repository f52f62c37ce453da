//! `rabona eval`

use anyhow::{Result, ensure};
use rabona_kinematics::RobotType;
use serde_json::{Map, Value, json};

use super::options::{Gait, GaitChoice, Jobs, MotionFolder, Watch};
use crate::env::arena::open_arena;
use crate::env::tasks::Task;
use crate::motion::{SPRINT, WALK};
use crate::team::Team;
use crate::training::eval::Evaluation;
use crate::viewer::{Controls, Telemetry, Watched};

/// Measure a skill through the agent's own code
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona eval walk --type 3 --gait ik
  rabona eval get-up --trials 1000 --motions my-motions --json
  rabona eval kick --server 'rcssserver3d --agent-port {agent_port} --server-port {monitor_port}'")]
pub struct Arguments {
    /// What to measure
    #[arg(value_name = "TASK", value_parser = super::task_parser(&[], |_| true))]
    skill: Task,
    /// The robot type, 0 to 4
    #[arg(long = "type", value_name = "T", default_value_t)]
    robot_type: RobotType,
    /// [default: 20 for walk, 100 for get-up and dive, 40 for the others]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    trials: Option<u32>,
    /// Decides every trial
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
    #[command(flatten)]
    gait: GaitChoice,
    #[command(flatten)]
    motions: MotionFolder,
    /// Measure on the server that this command starts, with {agent_port} and {monitor_port} filled in
    #[arg(long, value_name = "COMMAND")]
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
    pub fn run(self, team: &Team) -> Result<()> {
        self.jobs.start()?;
        let team = self.gait.apply(team.clone().with_motions(self.motions.read(team)?));
        let repertoire = team.motions().of(self.robot_type).clone();
        let has_learned = [WALK, SPRINT, self.skill.name()]
            .iter()
            .any(|&name| repertoire.policies.contains_key(name));
        ensure!(
            has_learned || self.gait.gait != Some(Gait::Learned),
            "type {} has no learned gait; `train` makes one",
            self.robot_type
        );
        let trials = self.trials.unwrap_or(self.skill.default_trials());
        let place = if self.server.is_some() { "server" } else { "twin" };
        let evaluation = if self.server.is_some() || self.watch.watch {
            let arena = open_arena(self.server.as_deref(), repertoire, self.seed)?;
            let controls = Controls { pause: self.server.is_none(), ..Controls::TRIAL };
            let show = &mut self.watch.add_to(Telemetry::default(), controls)?;
            Evaluation::in_arena(self.skill, &mut Watched { arena, show }, trials, self.seed)?
        } else {
            Evaluation::on_twin(self.skill, &repertoire, trials, self.seed)
        };
        if self.json {
            let mut report: Map<_, _> = [
                ("task", json!(self.skill.name())),
                ("type", json!(self.robot_type.index())),
                ("gait", json!(if has_learned { "learned" } else { "ik" })),
                ("on", json!(place)),
                ("trials", json!(trials)),
                ("seed", json!(self.seed)),
            ]
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value))
            .collect();
            report.extend(evaluation.to_json());
            say!("{}", Value::from(report));
            return Ok(());
        }
        say!("{}, type {}, {trials} trials on the {place}\n", self.skill.name(), self.robot_type);
        for (name, figure) in evaluation.figures() {
            let spread = evaluation
                .spread(name)
                .map(|[low, high]| format!("   median; 8 in 10 from {low} to {high}"));
            say!(
                "{name:<20}{:>10}{}",
                figure.map_or("-".to_owned(), |figure| figure.to_string()),
                spread.unwrap_or_default()
            );
        }
        Ok(())
    }
}
