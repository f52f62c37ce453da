//! Finds a kick's `[approach]` by playing it on the twin.
//!
//! A standing robot first plays the motion at a grid of ball positions, with either foot. The best
//! positions are then refined with real walk-ups, from which the kick starts in mid-step.

use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{Pose, Vec2};
use rayon::prelude::*;

use crate::env::simulation::{Scene, Setup, new_scene};
use crate::env::tasks::kick::measure_flight;
use crate::motion::{Approach, Motion, Selection};
use crate::skills::KICK;
use crate::soccer::{DOWN_BELOW, Flight};

/// The grid of ball positions, in metres ahead of the torso and to its right.
const GRID_AHEAD: [f64; 7] = [0.15, 0.17, 0.19, 0.21, 0.23, 0.25, 0.27];
const GRID_ASIDE: [f64; 5] = [0.0, 0.03, 0.06, 0.09, 0.12];
/// A longer motion is no kick, in seconds.
const MAX_SECONDS: f64 = 10.0;
/// A kick moves the ball at least this far, in metres, and within this angle of the heading.
const MIN_DISTANCE: f64 = 1.0;
const MAX_AIM: f64 = 45_f64.to_radians();
/// The ball counts as struck once it has moved this far, in metres.
const STRUCK_DISTANCE: f64 = 0.05;
/// This many of the grid's best positions are tried with walk-ups.
const CANDIDATES: usize = 6;
/// Walk-ups for each candidate, and for the result.
const SEARCH_EPISODES: u32 = 9;
const FINAL_EPISODES: u32 = 27;
const REFINEMENT_ROUNDS: usize = 3;
/// The steps of the refinement, in metres and radians.
const POSITION_STEP: f64 = 0.01;
const AIM_STEP: f64 = 4_f64.to_radians();
/// In a candidate's score, a metre to the side costs this many metres of distance.
const SIDEWAYS_COST: f64 = 2.0;

#[derive(Debug)]
pub struct FoundKick {
    /// With its `[approach]`.
    pub motion: Motion,
    /// Our kicks are written for the right foot, so one with the left has been mirrored.
    pub is_mirrored: bool,
    /// In metres.
    pub distance: f64,
}

/// A ball position from which a standing robot kicks.
#[derive(Clone, Copy, Debug)]
struct Strike {
    is_mirrored: bool,
    ball: Vec2<Ground>,
    /// From the ball's start to where it comes to rest.
    flight: Vec2<Ground>,
}

/// The motion as a kick, unless it kicks no ball.
pub fn find(motion: &Motion, setup: &Setup) -> Result<Option<FoundKick>> {
    if motion.seconds() > MAX_SECONDS {
        return Ok(None);
    }
    let strikes = standing_strikes(motion, setup)?;
    let Some(&Strike { is_mirrored, .. }) = strikes.first() else { return Ok(None) };
    let mut motion = if is_mirrored { mirrored(motion) } else { motion.clone() };
    let measure = |approach: Approach, episodes| -> Result<Flight> {
        let text = Motion { approach: Some(approach), ..motion.clone() }.to_toml();
        let repertoire = setup.repertoire.with_files(&[(KICK.to_owned(), text)].into())?;
        measure_flight(&setup.with(&repertoire.into()), KICK, episodes)
    };

    let mut best = (Approach::default(), Flight::default());
    let strikes = strikes.iter().filter(|strike| strike.is_mirrored == is_mirrored);
    let mut candidates: Vec<_> = strikes.take(CANDIDATES).map(approach_for).collect();
    for _ in 0..=REFINEMENT_ROUNDS {
        let previous = best.0;
        for candidate in candidates {
            let flight = measure(candidate, SEARCH_EPISODES)?;
            if score(flight) > score(best.1) {
                best = (candidate, flight);
            }
        }
        if best.0 == previous {
            break;
        }
        candidates = neighbours(best.0);
    }
    let (approach, searched) = best;
    if searched.distance < MIN_DISTANCE {
        return Ok(None);
    }

    // The search flatters its winner, so more walk-ups measure it again.
    let Flight { distance, spread, high_from, high_until, .. } = measure(approach, FINAL_EPISODES)?;
    let distance = distance.min(searched.distance);
    motion.approach = Some(Approach { distance, spread, high_from, high_until, ..approach });
    Ok(Some(FoundKick { motion, is_mirrored, distance }))
}

/// The positions of the grid from which the motion or its mirror image kicks, the longest first.
fn standing_strikes(motion: &Motion, setup: &Setup) -> Result<Vec<Strike>> {
    let mut sim = new_scene(setup, 0);
    let here = sim.reset(Pose::new(-10.0, 0.0, 0.0), Vec2::zero())?.torso.on_ground();
    let motion = Arc::new(motion.clone());
    let grid = GRID_AHEAD.into_iter().flat_map(|x| GRID_ASIDE.map(|y| Vec2::new(x, -y)));
    let trials: Vec<_> = grid.flat_map(|ball| [(ball, false), (ball, true)]).collect();
    let strikes = trials.into_par_iter().map(|(ball, is_mirrored)| {
        let rest = play(sim.clone(), &motion, is_mirrored, here.from_local(ball))?;
        Ok(rest.map(|rest| Strike { is_mirrored, ball, flight: here.to_local(rest) - ball }))
    });
    let mut strikes: Vec<_> = strikes.filter_map(Result::transpose).collect::<Result<_>>()?;
    strikes.retain(|strike| {
        strike.flight.length() >= MIN_DISTANCE && strike.flight.angle().abs() <= MAX_AIM
    });
    strikes.sort_by(|a, b| b.flight.length().total_cmp(&a.flight.length()));
    Ok(strikes)
}

/// Where the ball comes to rest, unless the robot falls before it has struck it.
fn play(
    mut sim: Box<dyn Scene>,
    motion: &Arc<Motion>,
    is_mirrored: bool,
    ball: Vec2<Field>,
) -> Result<Option<Vec2<Field>>> {
    sim.roll_ball(ball, Vec2::zero());
    sim.skills().play(motion.clone(), is_mirrored);
    while sim.skills().is_playing() {
        let truth = sim.advance()?;
        let is_struck = truth.ball.xy().distance(ball) > STRUCK_DISTANCE;
        if !is_struck && truth.torso.uprightness() < DOWN_BELOW {
            return Ok(None);
        }
    }
    // The last commands take effect two cycles later, and the foot then swings on.
    for _ in 0..3 {
        sim.advance()?;
    }
    Ok(Some(sim.predict_ball_rest()))
}

fn approach_for(strike: &Strike) -> Approach {
    Approach {
        ball_ahead: strike.ball.x(),
        ball_aside: -strike.ball.y(),
        aim: strike.flight.angle(),
        tolerance_ahead: 0.012,
        tolerance_aside: 0.012,
        ..Approach::PLAIN
    }
}

fn neighbours(approach: Approach) -> Vec<Approach> {
    let Approach { ball_ahead, ball_aside, aim, .. } = approach;
    let stepped = |sign: f64| {
        [
            Approach { ball_ahead: ball_ahead + sign * POSITION_STEP, ..approach },
            Approach { ball_aside: ball_aside + sign * POSITION_STEP, ..approach },
            Approach { aim: (aim + sign * AIM_STEP).clamp(-MAX_AIM, MAX_AIM), ..approach },
        ]
    };
    [-1.0, 1.0].into_iter().flat_map(stepped).collect()
}

fn score(flight: Flight) -> f64 {
    flight.distance * (flight.spread.cos() - SIDEWAYS_COST * flight.spread.sin()).max(0.1)
}

fn mirrored(motion: &Motion) -> Motion {
    let mut motion = motion.clone();
    for keyframe in &mut motion.keyframes {
        for target in &mut keyframe.targets {
            if let Selection::One(joint) = &mut target.selection {
                target.angle *= joint.mirror_sign();
                *joint = joint.mirrored();
            }
        }
        keyframe.targets.sort_by_key(|target| target.selection.joint());
        for (selection, _) in &mut keyframe.gains {
            if let Selection::One(joint) = selection {
                *joint = joint.mirrored();
            }
        }
    }
    motion
}
