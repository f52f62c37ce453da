//! A moment of a game that a user describes, for an episode to start from.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::{Pitch, PlayMode, PlayerId, TrainerCommand};
use serde::Deserialize;

use crate::document::unknown;
use crate::env::measures::frames;
use crate::env::simulation::Scene;
use crate::soccer::{BoxedBehaviour, Intent, Skills, World};
use crate::tactics::Formation;
use crate::team::policy::farthest_target;

/// The robots are held in the air for this long, until their joints are in the standing pose.
const HOLDING_SECONDS: f64 = 0.4;
/// Their torsos are then this much higher than their legs are long, in metres.
const HOLD_HEIGHT: f64 = 0.11;
/// After that they land, localise themselves, look round and report.
const SETTLING_SECONDS: f64 = 0.8;
/// Nearer robots would be placed into each other, in lengths of a leg.
const LEAST_SPACING: f64 = 1.0;
/// In m/s.
const FASTEST_BALL: f64 = 50.0;

#[derive(Deserialize)]
struct Description {
    ball: [f64; 2],
    ball_velocity: [f64; 2],
    /// x, y and heading, by names such as `left_9`.
    poses: BTreeMap<String, [f64; 3]>,
    mode: String,
}

/// In the left team's frame.
#[derive(Clone, Debug)]
pub struct Situation {
    ball: Vec2<Field>,
    ball_velocity: Vec2<Field>,
    /// By robot.
    poses: Vec<Pose<Field>>,
    mode: PlayMode,
}

pub(super) fn name_of(player: PlayerId) -> String {
    format!("{}_{}", player.side, player.unum)
}

impl Situation {
    /// From the JSON of a [`Description`], for the players of this scene. One without a pose
    /// stands where its side's formation has it for a kick-off, or beside a player who is there.
    pub(super) fn read(json: &str, scene: &dyn Scene, formations: &[Formation; 2]) -> Result<Self> {
        let Description { ball, ball_velocity, poses, mode } = serde_json::from_str(json)?;
        let (pitch, [ball, ball_velocity]) =
            (scene.pitch(), [ball, ball_velocity].map(|[x, y]| Vec2::new(x, y)));
        ensure!(pitch.clamp(ball, 0.0) == ball, "the situation's ball must be on the pitch");
        ensure!(
            ball_velocity.length() <= FASTEST_BALL,
            "the situation's ball may be no faster than {FASTEST_BALL} m/s"
        );
        let players = Vec::from_iter((0..scene.robots()).map(|robot| scene.player_id(robot)));
        let names = Vec::from_iter(players.iter().copied().map(name_of));
        if let Some(name) = poses.keys().find(|name| !names.contains(name)) {
            anyhow::bail!(
                "the situation has a pose for {name:?}, and the players are {}",
                names.join(", ")
            );
        }
        let spacing = LEAST_SPACING * scene.robot_type().model().leg_length();
        let mut taken = Vec::from_iter(poses.values().map(|&[x, y, _]| Vec2::new(x, y)));
        let pose = |(&PlayerId { side, unum }, name)| match poses.get(name) {
            Some(&[x, y, heading]) => Pose::new(x, y, heading),
            None => {
                let mut place = side.view(formations[side].kick_off(unum, &pitch));
                let inwards = Vec2::new(0.0, -spacing.copysign(place.y()));
                while taken.iter().any(|other| other.distance(place) < spacing) {
                    place += inwards;
                }
                taken.push(place);
                Pose::facing(place, ball)
            }
        };
        let poses = Vec::from_iter(players.iter().zip(&names).map(pose));
        check_places(&poses, &names, &pitch, spacing)?;
        Ok(Self { ball, ball_velocity, poses, mode: read_mode(&mode)? })
    }

    /// Sets it up in a scene that has not been played yet. The clock then starts from zero.
    pub(super) fn stage(&self, scene: &mut dyn Scene) -> Result<()> {
        let look_round = BoxedBehaviour::new(|_: &World, skills: &mut Skills| {
            skills.look_around();
            skills.report(Intent::Available);
        });
        let mut behaviours = Vec::new();
        // Before a kick-off the referee would move players out of the other half.
        scene.command(TrainerCommand::SetMode(PlayMode::PlayOn));
        for (robot, &pose) in self.poses.iter().enumerate() {
            let agent = scene.agent_of(robot);
            behaviours.push(std::mem::replace(&mut agent.behaviour, look_round.clone()));
            // In open play a beam only brings the joints into the standing pose.
            agent.skills.beam(pose);
        }
        scene.roll_ball(self.ball, Vec2::zero());
        for _ in 0..frames(HOLDING_SECONDS) {
            for (robot, pose) in self.poses.iter().enumerate() {
                let legs = scene.agent_at(robot).world().robot_type().model().leg_length();
                scene.command(TrainerCommand::MovePlayer {
                    player: scene.player_id(robot),
                    position: pose.position.with_z(legs + HOLD_HEIGHT),
                    heading: Some(pose.heading),
                });
            }
            scene.play_frame()?;
        }
        (0..frames(SETTLING_SECONDS)).try_for_each(|_| scene.play_frame())?;
        scene.roll_ball(self.ball, self.ball_velocity);
        scene.command(TrainerCommand::SetClock(0.0));
        scene.command(TrainerCommand::SetMode(self.mode));
        // The players hear of that in this frame.
        scene.play_frame()?;
        for (robot, behaviour) in behaviours.into_iter().enumerate() {
            scene.agent_of(robot).behaviour = behaviour;
        }
        Ok(())
    }
}

fn read_mode(name: &str) -> Result<PlayMode> {
    let names = || PlayMode::all().map(PlayMode::name);
    let mode = PlayMode::all().find(|mode| mode.name().eq_ignore_ascii_case(name));
    let mode = mode.with_context(|| unknown("play mode", name, names()))?;
    ensure!(
        !mode.allows_beam() && mode != PlayMode::GameOver,
        "a situation is in open play or at a set play, and not in {name}"
    );
    Ok(mode)
}

fn check_places(
    poses: &[Pose<Field>],
    names: &[String],
    pitch: &Pitch,
    spacing: f64,
) -> Result<()> {
    let farthest = farthest_target(pitch);
    for (index, (Pose { position, .. }, name)) in poses.iter().zip(names).enumerate() {
        ensure!(
            position.x().abs() <= farthest.x() && position.y().abs() <= farthest.y(),
            "the situation has {name} more than a metre outside the pitch"
        );
        if let Some(other) =
            poses[..index].iter().position(|it| it.position.distance(*position) < spacing)
        {
            anyhow::bail!(
                "the situation has {} and {name} within {spacing:.2} m of each other",
                names[other]
            );
        }
    }
    Ok(())
}
