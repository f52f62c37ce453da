//! All tasks by name: ours, a user's drills, and one for each keyframe motion.

use anyhow::{Result, anyhow, ensure};

use super::posture_start::Start;
use super::task::Task;
use super::tasks::{
    approach, dive, dribble, duel, get_up, kick, locomotion, motion, routes, score, sprint, walk,
};
use crate::document::unknown;
use crate::skills::Repertoire;

const BUILT_IN: [fn() -> Task; 12] = [
    locomotion::task,
    approach::task,
    walk::task,
    get_up::task,
    kick::task,
    sprint::task,
    dribble::task,
    duel::task,
    dive::task,
    dive::goalkeeping_task,
    score::task,
    routes::task,
];

#[derive(Clone)]
pub struct Registry(Vec<Task>);

impl Default for Registry {
    fn default() -> Self {
        Self(BUILT_IN.map(|task| task()).into())
    }
}

impl Registry {
    /// Whether a user's task may have this name. Programs from before one of our newer tasks
    /// may use its name, and their tasks then replace ours.
    pub fn is_free(&self, name: &str) -> bool {
        self.tasks().all(|task| task.name != name || task.yields_name)
    }

    pub fn add(&mut self, task: Task) {
        self.0.retain(|known| known.name != task.name);
        self.0.push(task);
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.0.iter()
    }

    /// A registered task. Letter case does not matter, nor does `-` for `_`.
    pub fn get(&self, name: &str) -> Option<&Task> {
        let exact = self.tasks().find(|task| task.name == name);
        exact.or_else(|| self.tasks().find(|task| is_same_name(task.name, name)))
    }

    /// A registered task, or else the task of the motion with that name.
    pub fn find(&self, name: &str, motions: &Repertoire, posture: Option<Start>) -> Result<Task> {
        let is_yielded = |task: &&Task| task.yields_name && motions.motion(task.name).is_some();
        if let Some(task) = self.get(name).filter(|task| !is_yielded(task)) {
            ensure!(posture.is_none(), "--posture is for a single motion, not for `{}`", task.name);
            return Ok(task.clone());
        }
        let found = motions.keyframed.iter().find(|(known, _)| is_same_name(known, name));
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
