//! One game in training, here or on a cluster's worker.

use std::cell::RefCell;
use std::sync::Arc;

use anyhow::{Result, bail};
use rabona_learning::ValueNetwork;
use rabona_protocol::Side;
use serde::{Deserialize, Serialize};

use super::abstract_game::{AbstractGame, STEP_SECONDS};
use super::config::TacticsConfig;
use super::experience::{ByNetwork, Experience, FRAME_INTERVAL};
use super::frame::Frame;
use super::pool::Opponent;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::measures::frames;
use crate::matches::conditions::Conditions;
use crate::matches::contestant::Contestant;
use crate::matches::entrant::Entrant;
use crate::matches::fixture::Fixture;
use crate::tactics::values::{Explorer, Values};
use crate::team::file::TeamFile;
use crate::training::run::Run;
use crate::training::tune::team::entrants;
use crate::util::interrupt;
use crate::util::statistics::derive_seed;
use crate::viewer::Telemetry;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Game {
    pub seed: u64,
    pub is_abstract: bool,
    /// Without one, the team plays itself, and learns from both sides.
    pub opponent: Option<Opponent>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Lesson {
    /// The team's goals, less the opponent's.
    pub lead: f32,
    pub experience: Vec<Experience>,
}

/// The run's team with these networks for kicks and places.
pub fn team_with(
    run: &Run,
    [kicks, places]: [ValueNetwork; 2],
    explorer: Option<Arc<Explorer>>,
) -> TeamFile {
    let (mut team, robot) = (run.team.clone(), run.request.program.robot());
    team.playbook.values = Some(Values { robot, kicks, places, explorer }.into());
    team
}

impl Game {
    pub fn play(
        &self,
        run: &Run,
        config: &TacticsConfig,
        networks: &ByNetwork<ValueNetwork>,
        fixed: &[Contestant],
    ) -> Result<Lesson> {
        let explorers = Side::BOTH.map(|side| {
            Arc::new(Explorer::new(config.exploration, derive_seed(self.seed, side as u64)))
        });
        let learner = |side: Side| {
            let networks = [networks.kicks.clone(), networks.places.clone()];
            team_with(run, networks, Some(explorers[side].clone()))
        };
        let side = Side::BOTH[(self.seed % 2) as usize];
        let opponent = match &self.opponent {
            None => Entrant::BuiltIn(learner(side.opponent()).team().into()),
            Some(Opponent::Fixed(index)) => fixed[*index].entrant(self.seed),
            Some(Opponent::Version(it)) => {
                Entrant::BuiltIn(team_with(run, (**it).clone(), None).team().into())
            }
        };
        let entrants = entrants(&learner(side), opponent, side);
        let robot = run.request.program.robot();
        let conditions = Conditions::on_twin(robot, config.seconds, run.rules, self.seed);
        let frames = match self.is_abstract {
            true => play_abstract(&entrants, &conditions, config)?,
            false => play_on_twin(entrants, conditions)?,
        };
        let pitch = run.team.team().pitch();
        let learners = [side].into_iter().chain(self.opponent.is_none().then_some(side.opponent()));
        let experience = learners.map(|side| {
            Experience::of(
                (&frames, &pitch, side),
                &explorers[side].take_decisions(),
                networks,
                config,
            )
        });
        Ok(Lesson {
            lead: frames.last().map_or(0.0, |it| it.lead(side)),
            experience: experience.collect(),
        })
    }
}

fn play_abstract(
    entrants: &[Entrant; 2],
    conditions: &Conditions,
    config: &TacticsConfig,
) -> Result<Vec<Frame>> {
    let [Entrant::BuiltIn(left), Entrant::BuiltIn(right)] = entrants else {
        bail!("the abstract game needs teams that play in this process");
    };
    let mut game = AbstractGame::new([left, right], conditions, config.model());
    let frames = (0..(conditions.seconds / FRAME_INTERVAL) as usize).map(|_| {
        interrupt::check()?;
        (0..(FRAME_INTERVAL / STEP_SECONDS).round() as usize).for_each(|_| game.step());
        Ok(game.frame())
    });
    frames.collect()
}

fn play_on_twin(entrants: [Entrant; 2], conditions: Conditions) -> Result<Vec<Frame>> {
    let record = RefCell::new((Vec::new(), 0, Default::default()));
    Fixture::new(entrants, conditions)?.play(Telemetry::default(), &|snapshot, _| {
        let (kept, count, ball) = &mut *record.borrow_mut();
        *count += 1;
        if *count % frames(FRAME_INTERVAL) == 0 {
            kept.push(Frame::of_twin(*count as f64 * FRAME_SECONDS, snapshot, *ball));
        }
        *ball = snapshot.ball;
        Ok(())
    })?;
    Ok(record.into_inner().0)
}
