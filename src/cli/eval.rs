//! `rabona eval`

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::options::{
    Gait, GaitChoice, Jobs, MotionFolder, RulesChoice, TeamFileOption, TypeChoice, Watch,
};
use crate::env::posture_start::Start;
use crate::env::registry::Registry;
use crate::env::simulation::Setup;
use crate::env::task::{Purpose, Task};
use crate::launch;
use crate::team::Team;
use crate::training::eval::{Evaluation, cell};
use crate::util::statistics::derive_seed;
use crate::viewer::{Controls, Telemetry, Watched};

/// Measure a skill through the agent's own code
#[derive(Debug, clap::Args)]
// A page and a server each play one episode at a time.
#[command(mut_arg("watch", |watch| watch.conflicts_with("jobs")))]
#[command(after_help = "Examples:
  rabona eval walk --type 3 --gait ik
  rabona eval get-up --episodes 1000 --motions my-motions --json
  rabona eval long_kick --type 4 --motions my-motions
  rabona eval kick --server 'rcssserver3d --agent-port {agent_port} --server-port {monitor_port}'")]
pub struct Arguments {
    /// What to measure: one of these, or any motion by its name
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
    pub fn run(self, team: &Team, registry: &Registry) -> Result<()> {
        // With a flag that conflicts with `--watch`, the parser no longer demands that.
        ensure!(self.watch.watch || self.watch.watch_port == 0, "--watch-port needs --watch");
        self.jobs.start()?;
        let file = self.team_file.read(team.clone(), &self.motions)?;
        let team = file.with_gait(self.gait.gait).playable_team()?;
        let robot_type = self.robot_type.of(team.robot());
        self.rules.check(team.robot())?;
        team.motions().warn([robot_type]);
        let repertoire = team.motions().of(robot_type).clone();
        let task = registry.find(&self.skill, &repertoire, self.posture)?;
        let has_learned = repertoire.has_learned_gait() || repertoire.policies.contains(task.name);
        ensure!(
            has_learned || self.gait.gait != Some(Gait::Learned),
            "type {robot_type} has no learned gait; `train` makes one"
        );
        let rules = self.rules.rules.unwrap_or_default();
        let setup = task.setup(Setup::of(&team, robot_type, rules));
        let episodes = self.episodes.unwrap_or(task.default_episodes);
        let evaluation = match self.server.is_some() || self.watch.watch {
            true => self.play_in_turn(&task, setup, episodes)?,
            false => Evaluation::on_twin(&task, &setup, episodes, self.seed)?,
        };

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
        }
        self.watch.linger();
        Ok(())
    }

    /// Plays the episodes one after the other in one simulation, which a page may show.
    fn play_in_turn(&self, task: &Task, setup: Setup, episodes: u32) -> Result<Evaluation> {
        let title = format!("{}, type {}", task.name, setup.repertoire.robot_type());
        let sim = launch::open(self.server.as_deref(), &setup, self.seed)?;
        let controls = Controls { pause: self.server.is_none(), ..Controls::TRIAL };
        let mut telemetry = self.watch.add_to(Telemetry::default(), controls)?;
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
