//! A player's real behaviour, with beliefs that are handed to it now and then.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::referee::Referee;
use super::runner::{Runner, Task};
use crate::soccer::radio::Report;
use crate::soccer::{
    Announcement, Ball, Behaviour, BoxedBehaviour, Focus, Intent, Lying, Order, Posture, Sighting,
    Skills, Status, World,
};

/// The time between two thoughts of a player who goes for the ball, and of any other. In seconds.
const ATTACK_INTERVAL: f64 = 0.4;
const SUPPORT_INTERVAL: f64 = 0.9;
/// A player sees the opponents whose direction has a larger cosine than this with the ball's.
const VIEW_COSINE: f64 = 0.3;
/// Between two thoughts it has seen any other with this chance, or with the second if it looks around.
const GLIMPSE_CHANCES: [f64; 2] = [0.15, 0.6];

/// What a player last told its team, in its own frame: its intent, and where it will kick to.
pub type Call = (Intent, Option<Vec2<Field>>);

pub struct Mind {
    pub world: World,
    pub skills: Skills,
    pub behaviour: BoxedBehaviour,
    /// When it next thinks.
    pub due: f64,
}

/// The truth that beliefs are drawn from.
pub struct Truth<'a> {
    pub now: f64,
    pub ball: &'a Ball,
    pub referee: &'a Referee,
    pub runners: &'a [Runner],
    pub calls: &'a [Call],
}

impl Mind {
    pub fn perceive(&mut self, own: &Runner, truth: &Truth<'_>, rng: &mut Pcg64Mcg) {
        let (world, side) = (&mut self.world, own.id.side);
        world.skip_to(truth.now);
        world.game.update(Announcement {
            clock: Some(truth.now),
            mode: Some(truth.referee.mode),
            score: Some(truth.referee.score),
            unum: Some(own.id.unum),
            side: Some(side),
            foul: None,
        });
        world.game.set_seconds_in_mode(truth.referee.seconds_in_mode);
        world.ball = truth.ball.seen_from(side);
        let pose = |it: &Runner| Pose {
            position: side.view(it.position),
            heading: side.view_heading(it.heading),
        };
        world.body.place(world.torso(), pose(own), world.up());
        world.body.is_localised = true;
        world.body.posture =
            if own.is_down() { Posture::Down(Lying::Back) } else { Posture::Upright };

        let gaze = (truth.ball.position() - own.position).with_length(1.0);
        let looks_around = matches!(self.skills.focus.take(), Some(Focus::AllRound));
        for (other, &(intent, kick_target)) in truth.runners.iter().zip(truth.calls) {
            let (offset, is_down) = (other.position - own.position, other.is_down());
            if other.id.side != side {
                if offset.dot(gaze) > VIEW_COSINE * offset.length()
                    || rng.random_bool(GLIMPSE_CHANCES[usize::from(looks_around)])
                {
                    let sighting =
                        Sighting { position: side.view(other.position), is_down: Some(is_down) };
                    world.learn_of_opponent(other.id.unum, sighting);
                }
            } else if other.id != own.id {
                // Of the ball, a report's listener only uses the way to the kick's target.
                let (ball, ball_velocity, ball_age) = Default::default();
                let kick = kick_target.unwrap_or_default();
                let report = Report {
                    pose: pose(other),
                    is_down,
                    intent,
                    ball,
                    ball_velocity,
                    ball_age,
                    kick,
                };
                world.learn_of_team_mate(other.id.unum, &report);
            }
        }
    }

    /// Has the behaviour think, and passes its orders on to the robot.
    pub fn command(&mut self, runner: &mut Runner) -> Call {
        let side = runner.id.side;
        self.skills.status = Status::default();
        self.behaviour.think(&self.world, &mut self.skills);
        let (world, skills) = (&self.world, &mut self.skills);
        skills.end_thinking();
        if let Some(pose) = skills.beam.take().filter(|_| world.game().mode().allows_beam()) {
            runner.put_at(side.view(pose.position));
        }
        let here = world.pose();
        let play_ball = |kick, direction| Task::PlayBall {
            kick,
            direction: side.view_heading(direction),
            meeting: side.view(world.interception(skills.top_speed()).position),
        };
        let go_to = |place| Task::GoTo(side.view(place));
        runner.task = match skills.order {
            Order::Kick { kick, direction } => play_ball(Some(kick), direction),
            Order::Dribble { direction } => play_ball(None, direction),
            Order::Save | Order::Play { .. } => Task::Save,
            Order::Walk(twist) => go_to(here.from_local(twist.linear)),
            Order::Sprint { heading } => {
                go_to(here.position + Vec2::from_angle(heading) * world.pitch().length)
            }
            _ => go_to(skills.target(world).unwrap_or(here.position)),
        };
        // A motion is over by the next thought.
        if skills.is_playing() {
            skills.stand();
        }
        if runner.line_up.is_none() {
            runner.heading = side.view_heading((world.ball().position() - here.position).angle());
        }
        runner.speed_limit = skills.speed_limit;
        self.due =
            world.now() + if runner.goes_for_ball() { ATTACK_INTERVAL } else { SUPPORT_INTERVAL };
        (skills.report.take().unwrap_or_default(), skills.kick_target.take())
    }
}
