//! Players under one name.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use rabona_kinematics::{Robot, RobotType};
use rabona_protocol::{League, Pitch, TeamName, Unum};

use super::line_up::{self, LineUp};
use super::policy::{PolicyPlayer, TeamPolicy};
use crate::agent::Agent;
use crate::body::Body;
use crate::library::Motions;
use crate::skills::WALK;
use crate::skills::parameters::SkillParameters;
use crate::soccer::{Behaviour, BoxedBehaviour};
use crate::tactics::{Playbook, Tactics};

type Wrapper = Arc<dyn Fn(Tactics) -> BoxedBehaviour + Send + Sync>;

/// What each player's behaviour is made from. A team file can only configure our own tactics.
#[derive(Clone)]
pub(super) enum Prototype {
    Tactics(Tactics),
    Wrapped(Tactics, Wrapper),
    Own(Arc<BoxedBehaviour>),
}

impl Prototype {
    fn new(behaviour: impl Behaviour + Clone + Send + Sync + 'static) -> Self {
        match (&behaviour as &dyn Any).downcast_ref::<Tactics>() {
            Some(tactics) => Self::Tactics(tactics.clone()),
            None => Self::Own(BoxedBehaviour::new(behaviour).into()),
        }
    }

    fn build(&self) -> BoxedBehaviour {
        match self {
            Self::Tactics(tactics) => BoxedBehaviour::new(tactics.clone()),
            Self::Wrapped(tactics, wrap) => wrap(tactics.clone()),
            Self::Own(behaviour) => BoxedBehaviour::clone(behaviour),
        }
    }

    pub fn tactics(&self) -> Option<&Tactics> {
        match self {
            Self::Tactics(tactics) | Self::Wrapped(tactics, _) => Some(tactics),
            Self::Own(_) => None,
        }
    }

    pub fn set_playbook(&mut self, playbook: Playbook) {
        if let Self::Tactics(tactics) | Self::Wrapped(tactics, _) = self {
            *tactics = tactics.clone().with_playbook(playbook);
        }
    }
}

/// A name, a line-up, motions, and a behaviour for each player.
#[derive(Clone)]
pub struct Team {
    name: TeamName,
    pub(super) line_up: LineUp,
    pub(super) motions: Motions,
    /// What the team file has set for all robot types. `motions` holds each type's own values.
    pub(super) skills: SkillParameters,
    pitch: Pitch,
    /// Whether a team file may no longer name another robot.
    pub(super) is_robot_chosen: bool,
    is_in_shoot_out: bool,
    pub(super) prototype: Prototype,
    /// Each gives some numbers their orders, in place of the behaviour.
    pub(super) policies: Arc<[TeamPolicy]>,
}

impl Default for Team {
    /// Rabona's own.
    fn default() -> Self {
        let name = "Rabona".parse().expect("the name is plain");
        Self::new(name, Tactics::default())
    }
}

impl Team {
    /// A team in which every player starts with a clone of `behaviour`.
    pub fn new(name: TeamName, behaviour: impl Behaviour + Clone + Send + Sync + 'static) -> Self {
        Self {
            name,
            line_up: line_up::shipped(Robot::default()),
            motions: Motions::default(),
            skills: SkillParameters::default(),
            pitch: Pitch::LEAGUE,
            is_robot_chosen: false,
            is_in_shoot_out: false,
            prototype: Prototype::new(behaviour),
            policies: Arc::default(),
        }
    }

    /// The same team with another behaviour.
    #[must_use]
    pub fn with_behaviour(self, behaviour: impl Behaviour + Clone + Send + Sync + 'static) -> Self {
        Self { prototype: Prototype::new(behaviour), ..self }
    }

    /// The same team with a behaviour that `wrap` builds around our [`Tactics`]. Unlike with
    /// [`Self::with_behaviour`], a team file's formation, set plays and `[tactics]` reach them.
    #[must_use]
    pub fn with_wrapped_tactics<B: Behaviour + Clone + Send + Sync + 'static>(
        self,
        wrap: impl Fn(Tactics) -> B + Send + Sync + 'static,
    ) -> Self {
        let tactics = self.prototype.tactics().cloned().unwrap_or_default();
        let wrap = Arc::new(move |tactics| BoxedBehaviour::new(wrap(tactics)));
        Self { prototype: Prototype::Wrapped(tactics, wrap), ..self }
    }

    /// The same team under another name.
    #[must_use]
    pub fn with_name(self, name: TeamName) -> Self {
        Self { name, ..self }
    }

    /// The same team of this robot. If that is another, it gets that one's line-up and pitch, and
    /// the shipped formation and tactics become those for its team size. It loses its learned tactics.
    #[must_use]
    pub fn with_robot(mut self, robot: Robot) -> Self {
        if robot != self.robot() {
            (self.line_up, self.pitch) = (line_up::shipped(robot), League::of(robot).pitch);
            self.policies = Arc::default();
            if let Some(playbook) = self.playbook().cloned() {
                self.prototype.set_playbook(playbook.for_robot(robot));
            }
        }
        Self { is_robot_chosen: true, ..self }
    }

    /// The same team with these robot types for numbers 1 to 11.
    #[must_use]
    pub fn with_line_up(self, line_up: [RobotType; 11]) -> Self {
        Self { line_up, ..self }
    }

    /// The same team with other motions.
    #[must_use]
    pub fn with_motions(self, motions: Motions) -> Self {
        Self { motions, ..self }
    }

    /// The same team, prepared for another pitch.
    #[must_use]
    pub fn with_pitch(self, pitch: Pitch) -> Self {
        Self { pitch, ..self }
    }

    /// The same team in the shoot-out of 2023.
    #[cfg(feature = "lab")]
    pub(crate) fn in_shoot_out(self) -> Self {
        self.with_tactics_of_format(Tactics::shoot_out())
    }

    /// The same team as the keeper of the older shoot-out.
    #[cfg(feature = "lab")]
    #[allow(clippy::wrong_self_convention, reason = "`as` is the preposition here")]
    pub(crate) fn as_penalty_keeper(self) -> Self {
        self.with_tactics_of_format(Tactics::penalty_keeper())
    }

    /// Our tactics change their format, and keep their parameters and any wrapper. A behaviour of
    /// the team's own plays on, and learns of the shoot-out from its [`World`](crate::World).
    #[cfg(feature = "lab")]
    fn with_tactics_of_format(mut self, format: Tactics) -> Self {
        if let Prototype::Tactics(tactics) | Prototype::Wrapped(tactics, _) = &mut self.prototype {
            *tactics = format.with_playbook(tactics.playbook().clone());
        }
        Self { is_in_shoot_out: true, ..self }
    }

    #[cfg(feature = "lab")]
    pub(crate) fn pitch(&self) -> Pitch {
        self.pitch
    }

    /// The `[skills]` that its robot ships with.
    pub(super) fn default_skills(&self) -> SkillParameters {
        Motions::default().of(self.line_up[0]).parameters
    }

    /// The tables of `skills`, with its robot's defaults.
    #[cfg(feature = "lab")]
    pub(super) fn skill_tables<'a>(
        &self,
        skills: &'a mut SkillParameters,
    ) -> Vec<crate::parameter::Table<'a>> {
        let mut tables = skills.tables();
        let parameters = tables.iter_mut().flat_map(|table| &mut table.parameters);
        parameters
            .zip(self.default_skills().values())
            .for_each(|(it, default)| it.default = default);
        tables
    }

    /// Whether its robot can walk without a learned gait.
    pub(crate) fn has_ik_gait(&self) -> bool {
        self.motions.of(self.line_up[0]).sources.contains_key(WALK)
    }

    /// Its name on the wire.
    pub fn name(&self) -> TeamName {
        self.name
    }

    /// The robot that it plays with.
    pub fn robot(&self) -> Robot {
        self.line_up[0].robot()
    }

    /// Its motions.
    pub fn motions(&self) -> &Motions {
        &self.motions
    }

    /// The type that a number has in the line-up.
    pub fn robot_type(&self, unum: Unum) -> RobotType {
        self.line_up[unum.index()]
    }

    /// The settings of its tactics, unless it plays a behaviour of its own.
    pub(crate) fn playbook(&self) -> Option<&Playbook> {
        self.prototype.tactics().map(Tactics::playbook)
    }

    /// Its tactics' playbook or else the shipped one, as that robot would play it.
    pub(crate) fn playbook_for(&self, robot: Robot) -> Playbook {
        self.playbook().cloned().unwrap_or_default().for_robot(robot)
    }

    /// A new player of a type of the default robot. The server tells it its number. [`Client::play_for`](crate::Client::play_for)
    /// plays any robot.
    ///
    /// # Panics
    /// If the type is of another robot.
    pub fn agent(&self, robot_type: RobotType) -> Agent<BoxedBehaviour> {
        assert_eq!(robot_type.robot(), Robot::default(), "use `Client::play_for` or a `Scenario`");
        self.agent_of(robot_type)
    }

    /// Likewise for any robot, whose body `R` must be.
    pub(crate) fn agent_of<R: Body>(&self, robot_type: RobotType) -> Agent<BoxedBehaviour, R> {
        let repertoire = self.motions.of(robot_type).clone();
        let mut behaviour = self.prototype.build();
        if !self.policies.is_empty() {
            behaviour = BoxedBehaviour::new(PolicyPlayer::new(self.policies.clone(), behaviour));
        }
        let mut agent = Agent::new(self.name, repertoire, self.pitch, behaviour);
        if self.is_in_shoot_out {
            agent.world.game.enter_shoot_out();
        }
        agent
    }
}

impl fmt::Debug for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Team")
            .field("name", &self.name)
            .field("line_up", &self.line_up)
            .finish_non_exhaustive()
    }
}
