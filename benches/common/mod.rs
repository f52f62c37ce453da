//! Robots that walk in circles.

use std::hint::black_box;

use rabona::kinematics::{RobotType, Vec3};
use rabona::protocol::simspark::Command;
use rabona::protocol::{PlayMode, TrainerCommand};
use rabona::simulator::simspark::Twin;
use rabona::simulator::{RobotId, Settings};
use rabona::{Skills, Team, Twist, World};

pub fn circling(_: &World, skills: &mut Skills) {
    skills.walk(Twist::new(0.6, 0.0, 0.7));
}

/// A twin's initial state, and the recorded commands that make its robots walk.
pub struct Parade {
    start: Twin,
    robots: Vec<RobotId>,
    commands: Vec<Command>,
}

impl Parade {
    /// Records robots of the four types without toes, which cost the same. A team must mix types.
    pub fn rehearse(count: usize, cycles: usize) -> Self {
        let robot_types: Vec<_> = (0..count).map(|index| RobotType::NAO[index / 2 % 4]).collect();
        Self::rehearse_types(&robot_types, cycles)
    }

    /// Records one robot for each entry. They join the two teams in turn.
    pub fn rehearse_types(robot_types: &[RobotType], cycles: usize) -> Self {
        let mut twin = Twin::new(Settings::default());
        twin.apply(TrainerCommand::SetMode(PlayMode::PlayOn));
        let enter = |(index, &robot_type): (usize, &RobotType)| {
            let team = Team::new(["A", "B"][index % 2].parse().unwrap(), circling);
            let robot = twin.spawn(robot_type);
            let player = twin.enrol(robot, None, team.name()).unwrap();
            let position =
                Vec3::new((index % 6) as f64 * 4.0 - 10.0, (index / 6) as f64 * 4.0 - 7.0, 0.4);
            twin.apply(TrainerCommand::MovePlayer { player, position, heading: Some(0.0) });
            (robot, team.agent(robot_type))
        };
        let (robots, mut agents): (Vec<_>, Vec<_>) =
            robot_types.iter().enumerate().map(enter).unzip();
        let (start, mut commands) = (twin.clone(), Vec::new());
        for _ in 0..cycles {
            for (&robot, agent) in robots.iter().zip(&mut agents) {
                agent.perceive(&twin.sense(robot));
                commands.push(agent.act());
                twin.act(robot, &commands[commands.len() - 1]);
            }
            twin.step();
        }
        Self { start, robots, commands }
    }

    /// Replays the recorded commands, so that only the twin is timed.
    pub fn replay(&self) {
        let mut twin = self.start.clone();
        for cycle in self.commands.chunks(self.robots.len()) {
            for (&robot, command) in self.robots.iter().zip(cycle) {
                black_box(&twin.sense(robot));
                twin.act(robot, command);
            }
            twin.step();
        }
    }
}
