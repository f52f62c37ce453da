//! The keeper faces one shot on target.

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2, Vec3};
use rabona_protocol::Pitch;
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::drill::Drill;
use crate::env::episode::Episode;
use crate::env::shot::{LONGEST_SHOT_SECONDS, Shot, is_goal, is_over_line};
use crate::env::simulation::Simulation;
use crate::tactics::guard_goal;

/// `miss` counts no farther than this, in metres.
const WIDEST_MISS: f64 = 0.7;
/// Beyond this distance from the torso, the ball's way in a frame comes near no part. In metres.
const NEAR: f64 = 1.5;
/// A ball that moves towards the line more slowly has been stopped, in m/s.
const STOPPED_SPEED: f64 = 0.05;

#[derive(Clone, Debug, Default)]
pub struct GoalkeepingDrill {
    /// From the middle of the goal, in metres.
    guard_distance: f64,
    /// The least distance so far between the ball and any part's centre.
    miss: f64,
}

impl GoalkeepingDrill {
    /// The keeper may still be stepping to its place when the shot is taken.
    fn take_shot(&mut self, sim: &mut dyn Simulation, rng: &mut Pcg64Mcg) -> Result<()> {
        let (shot, goal) = (Shot::random(rng), Pitch::LEAGUE.our_goal());
        self.guard_distance = rng.random_range(0.4..1.3);
        let error = Vec2::new(rng.random_range(-0.15..0.15), rng.random_range(-0.2..0.2));
        let place = goal + (shot.from - goal).with_length(self.guard_distance) + error;
        sim.reset(Pose::facing(place, shot.from), shot.from)?;
        for _ in 0..rng.random_range(3..25) {
            self.give_orders(sim);
            sim.advance()?;
        }
        shot.take(sim);
        Ok(())
    }

    fn give_orders(&self, sim: &mut dyn Simulation) {
        let agent = sim.agent();
        guard_goal(&agent.world, &mut agent.skills, self.guard_distance);
    }
}

/// The least distance between any part's centre and the ball's way in the last frame.
fn miss(episode: &mut Episode<'_>) -> f64 {
    let (ball, way) = (episode.ball(), episode.ball_velocity() * FRAME_SECONDS);
    let (torso, world) = (episode.torso(), episode.world());
    if ball.distance(torso.origin()) > NEAR {
        return WIDEST_MISS;
    }
    let model = world.robot_type().model();
    let skeleton = model.skeleton(world.angles());
    let distance = |centre: Vec3<Field>| {
        let back = (ball - centre).dot(way) / way.dot(way).max(f64::EPSILON);
        centre.distance(ball - way * back.clamp(0.0, 1.0))
    };
    let centres = model.parts().map(|(part, _)| torso.point(skeleton.pose(part).origin()));
    centres.map(distance).fold(WIDEST_MISS, f64::min)
}

impl Drill for GoalkeepingDrill {
    const MEASURES: &[&str] = &["goals", "miss"];
    const SECONDS: f64 = LONGEST_SHOT_SECONDS + 1.0;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        self.miss = WIDEST_MISS;
        episode.lead_up(|sim, rng| self.take_shot(sim, rng));
    }

    fn coach(&mut self, episode: &mut Episode<'_>) {
        episode.allow_fall();
        self.miss = self.miss.min(miss(episode));
        let is_stopped = episode.ball_velocity().x() > -STOPPED_SPEED && self.miss < WIDEST_MISS;
        let is_late = episode.seconds() > LONGEST_SHOT_SECONDS;
        if is_over_line(episode.ball()) || is_stopped || is_late {
            if is_goal(episode.ball()) {
                episode.reward("goals", 1.0);
                episode.reward("miss", self.miss);
            }
            episode.terminate();
        }
        self.give_orders(episode.sim);
    }
}
