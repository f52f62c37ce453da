//! The tasks of `eval`, `tune` and `train` on the command line.

use std::ffi::OsStr;
use std::fmt;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};

use crate::env::drill::{AnyDrill, Drill, DrillSpec};
use crate::env::registry::Registry;
use crate::env::simulation::MAX_ROBOTS;
use crate::env::task::Task;
use crate::env::tasks::own;
use crate::library::is_plain_name;
use crate::skills::is_built_in;

/// Tasks of one's own, for `eval`, `tune` and `train`.
#[derive(Default)]
pub struct Drills(pub(super) Registry);

impl Drills {
    /// With another, under the name of its policy or its motion.
    ///
    /// # Panics
    /// If the name is taken, or has other characters than lower-case letters, digits and `_`. Also
    /// unless the drill has 1 to 7 robots, and at least one and no more learners.
    #[must_use]
    pub fn with(mut self, name: &'static str, drill: impl Drill) -> Self {
        let DrillSpec { robots, learners, .. } = drill.spec();
        assert!(is_plain_name(name), "{name:?} cannot name a motion's file");
        assert!(self.0.get(name).is_none() && !is_built_in(name), "{name:?} is taken");
        assert!(
            (1..=robots).contains(&learners) && robots <= MAX_ROBOTS,
            "{name:?} must have 1 <= LEARNERS <= ROBOTS <= {MAX_ROBOTS}"
        );
        self.0.add(own::task(name, Box::new(drill)));
        self
    }

    /// Lists the tasks in the help and the completions of the subcommands that take one.
    pub(super) fn offer(&self, command: clap::Command) -> clap::Command {
        type Filter = fn(&Task) -> bool;
        let subcommands: [(&str, Filter); 3] = [
            ("eval", |_| true),
            ("tune", |task| task.tuning.is_some()),
            ("train", |task| task.training.is_some()),
        ];
        subcommands.into_iter().fold(command, |command, (name, is_offered)| {
            let tasks = self.0.tasks().filter(|task| is_offered(task)).map(|task| task.name);
            let parser = Suggestions(tasks.chain((name == "tune").then_some("team")).collect());
            command.mut_subcommand(name, |subcommand| {
                subcommand.mut_arg("skill", |skill| skill.value_parser(parser))
            })
        })
    }
}

impl fmt::Debug for Drills {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.tasks().map(|task| task.name)).finish()
    }
}

/// Offers some names, and accepts any: motions are only known once their folder has been read.
#[derive(Clone)]
struct Suggestions(Vec<&'static str>);

impl TypedValueParser for Suggestions {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
