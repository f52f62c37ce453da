//! All tasks by name: ours, a user's drills, and one for each keyframe motion.

use anyhow::{Result, anyhow, ensure};

use super::posture_start::Start;
use super::task::Task;
use super::tasks::{self, get_up, kick, motion};
use crate::document::unknown;
use crate::skills::Repertoire;

#[derive(Clone)]
pub struct Registry(Vec<Task>);

impl Default for Registry {
    fn default() -> Self {
        Self(tasks::ALL.iter().map(|task| task()).collect())
    }
}

impl Registry {
    pub fn add(&mut self, task: Task) {
        self.0.push(task);
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.0.iter()
    }

    /// A registered task. Letter case does not matter, nor does `-` for `_`.
    pub fn get(&self, name: &str) -> Option<&Task> {
        self.tasks().find(|task| is_same_name(task.name, name))
    }

    /// A registered task, or else the task of the motion with that name. A posture asks for the motion's.
    pub fn find(&self, name: &str, motions: &Repertoire, posture: Option<Start>) -> Result<Task> {
        let found = motions.keyframed.iter().find(|(known, _)| is_same_name(known, name));
        if let Some(task) = self.get(name).filter(|_| posture.and(found).is_none()) {
            ensure!(posture.is_none(), "--posture is for a single motion, not for `{}`", task.name);
            return Ok(task.clone());
        }
        let (name, motion) = found.ok_or_else(|| {
            let names = motions.keyframed.keys().map(String::as_str);
            anyhow!(unknown(
                "task or motion",
                name,
                self.tasks().map(|task| task.name).chain(names)
            ))
        })?;
        // A command has one task, which it needs until it ends.
        let name: &'static str = name.clone().leak();
        Ok(match posture {
            Some(posture) => motion::task(name, posture),
            None if motion.approach.is_some() => kick::task_of(name),
            None => get_up::task_of(name)
                .unwrap_or_else(|| motion::task(name, motion.posture.unwrap_or(Start::Standing))),
        })
    }
}

fn is_same_name(known: &str, typed: &str) -> bool {
    known.replace('-', "_") == typed.to_lowercase().replace('-', "_")
}

#[cfg(test)]
mod tests {
    use rabona_kinematics::Robot;
    use rabona_learning::Actor;
    use rand::SeedableRng;
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::env::environment::{Env, EnvConfig};
    use crate::env::measures::Measures;
    use crate::env::simulation::Setup;
    use crate::env::task::{Purpose, Training};
    use crate::library::Motions;
    use crate::motion::{Action, PolicySpec};

    fn assert_declared(task: &Task, measures: &Measures, declared: &[&str]) {
        assert!(measures.iter().next().is_some(), "{} yields nothing", task.name);
        for (name, value) in measures.iter() {
            assert!(
                declared.contains(&name) && value.is_finite(),
                "{}: {name} is {value}",
                task.name
            );
        }
    }

    /// The rewards of each step, with the type's own policy or else one that does nothing.
    fn rewards(task: &Task, training: &Training, setup: &Setup) -> Vec<f64> {
        let (name, motions) = (task.skill(), &setup.repertoire);
        let defaults = training.defaults(name, setup.robot()).unwrap();
        let policy = motions.policies.get(name).map(|it| (**it).clone()).unwrap_or_else(|| {
            let (mut spec, rng) = (motions.default_spec(name), &mut Pcg64Mcg::seed_from_u64(0));
            for entry in defaults.files.iter().flat_map(|file| file.table().unwrap()) {
                if PolicySpec::KEYS.contains(&entry.key.as_str()) {
                    spec.read_key(entry).unwrap();
                }
            }
            let actor = Actor::random(spec.inputs(), &[], spec.outputs(), rng);
            motions.new_policy(name, spec, actor)
        });
        let setup = task.setup(setup.with(&motions.with_policy(name, policy.clone()).into()));
        let config = EnvConfig::new(name, training, defaults.config, setup).unwrap();
        let (mut env, mut rewards) = (Env::new(config.into(), None, 1).unwrap(), Vec::new());
        // A good keeper earns nothing until it concedes, so a sparse reward gets more steps.
        while rewards.len() < 300 || rewards.len() < 20_000 && rewards.iter().all(|&it| it == 0.0) {
            let mut action = Action::from_iter(vec![0.0; policy.spec.outputs()]);
            policy.actor.act(env.observation(0).unwrap(), &mut action);
            let step = env.step(&[action]).unwrap();
            rewards.push(step.transitions[0].total);
            if step.ends_episode() {
                env.reset().unwrap();
            }
        }
        assert_declared(task, &env.statistics.terms, &defaults.reward_terms);
        rewards
    }

    #[test]
    fn every_task_is_measured_and_trained_as_it_declares_and_repeats_from_its_seed() {
        for robot in Robot::ALL {
            let setup = Setup::from(Motions::default().of(robot.types()[0]).clone());
            for task in Registry::default().tasks() {
                let measures = task.play_on_twin(&setup, Purpose::Measuring, 1).unwrap();
                assert_declared(
                    task,
                    &measures,
                    &Vec::from_iter(task.measures.iter().map(|it| it.0)),
                );
                let Some(training) = &task.training else { continue };
                let first = rewards(task, training, &setup);
                assert!(first.iter().any(|&reward| reward != 0.0), "{} has no reward", task.name);
                assert_eq!(first, rewards(task, training, &setup), "{}", task.name);
            }
        }
    }
}
