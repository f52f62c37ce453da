//! Shorthands for setting up scenarios.

use rabona::kinematics::frames::Field;
use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::{PlayMode, Side, TrainerCommand};
use rabona::simulator::{Rules, Settings};
use rabona::{Behaviour, Scenario, Skills, Team, World};

use crate::command::Scratch;

pub fn idle(_: &World, _: &mut Skills) {}

/// Gives an order once, when the robot has landed and localised itself.
pub fn once(
    order: impl Fn(&mut Skills) + Clone + Send + Sync,
) -> impl Behaviour + Clone + Send + Sync {
    let mut cycles = 0;
    move |_: &World, skills: &mut Skills| {
        cycles += 1;
        if cycles == 40 {
            order(skills);
        }
    }
}

/// Our team, named after its side. The left one must join first.
pub fn stock(side: Side) -> Team {
    Team::default().with_name(side.to_string().parse().unwrap())
}

/// The left team, changed by a team file with this text.
pub fn team_file(text: &str) -> Team {
    stock(Side::Left).with_file(Scratch::new().write("team.toml", text)).unwrap()
}

pub fn settings(seed: u64, rules: Rules) -> Settings {
    let mut settings = Settings::default();
    (settings.seed, settings.rules) = (seed, rules);
    settings
}

/// Two teams of eleven that have beamed to their kick-off positions. The left is players 0 to 10.
pub fn lined_up(left: &Team, seed: u64) -> Scenario {
    let mut scenario = Scenario::new(seed);
    scenario.set_mode(PlayMode::BeforeKickOff);
    for (side, team) in [(Side::Left, left), (Side::Right, &stock(Side::Right))] {
        for number in 1..=11 {
            let (x, y) = (-8.0 * side.attack_sign(), f64::from(number) - 6.0);
            scenario.add(team, number, Pose::new(x, y, side.view_heading(0.0)));
        }
    }
    scenario.run(2.0);
    scenario
}

pub trait Staging {
    /// Adds a player with our tactics, who faces the goal that it attacks.
    fn player(&mut self, side: Side, number: u8, x: f64, y: f64) -> usize;

    fn scripted(
        &mut self,
        side: Side,
        number: u8,
        pose: Pose<Field>,
        behaviour: impl Behaviour + Clone + Send + Sync + 'static,
    ) -> usize;

    fn kick_off(&mut self, side: Side);

    /// Pushes a robot until no step can save it.
    fn knock_over(&mut self, player: usize, direction: f64);

    /// The true position, in the server's frame.
    fn position(&self, player: usize) -> Vec2<Field>;

    fn ball(&self) -> Vec2<Field>;

    fn ball_distance(&self, player: usize) -> f64 {
        self.position(player).distance(self.ball())
    }

    fn goals(&self, side: Side) -> u32;

    fn is_on_its_feet(&self, player: usize) -> bool;
}

impl Staging for Scenario {
    fn player(&mut self, side: Side, number: u8, x: f64, y: f64) -> usize {
        self.add(&stock(side), number, Pose::new(x, y, side.view_heading(0.0)))
    }

    fn scripted(
        &mut self,
        side: Side,
        number: u8,
        pose: Pose<Field>,
        behaviour: impl Behaviour + Clone + Send + Sync + 'static,
    ) -> usize {
        self.add(&stock(side).with_behaviour(behaviour), number, pose)
    }

    fn kick_off(&mut self, side: Side) {
        self.twin_mut().apply(TrainerCommand::KickOff(Some(side)));
    }

    fn knock_over(&mut self, player: usize, direction: f64) {
        let (robot, push) = (self.robot(player), (Vec2::from_angle(direction) * 0.6).with_z(0.0));
        for count in 0..20 {
            if count >= 4 && !self.is_on_its_feet(player) {
                break;
            }
            self.twin_mut().push(robot, push);
            self.run(0.06);
        }
    }

    fn position(&self, player: usize) -> Vec2<Field> {
        self.torso(player).origin().xy()
    }

    fn ball(&self) -> Vec2<Field> {
        self.twin().ball().xy()
    }

    fn goals(&self, side: Side) -> u32 {
        self.twin().snapshot().score[side]
    }

    fn is_on_its_feet(&self, player: usize) -> bool {
        self.torso(player).uprightness() >= 0.7
    }
}
