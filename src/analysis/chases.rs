//! How fast each side runs to a loose ball.

use std::collections::VecDeque;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{PlayMode, PlayerId, Side, Snapshot, Unum};

use super::totals::{Sample, Totals};
use crate::soccer::DOWN_BELOW;

/// A speed is the ground covered in this many seconds, less the rounding of a frame's time.
const WINDOW_SECONDS: f64 = 0.4 - 1e-6;
/// A ball is loose while it is slower than this, and farther from a side's players. In m/s and metres.
const SLOW_BALL: f64 = 1.0;
const LOOSE_DISTANCE: f64 = 3.0;
/// A faster player has been moved by the referee, in m/s.
const TELEPORT_SPEED: f64 = 6.0;

/// The first frame of a window.
#[derive(Clone, Copy, Debug)]
struct Start {
    time: f64,
    player: PlayerId,
    position: Vec2<Field>,
    ball: Vec2<Field>,
}

#[derive(Clone, Debug, Default)]
pub struct Chases {
    starts: VecDeque<Start>,
    speeds: [Vec<f64>; 2],
}

impl Chases {
    pub fn observe(&mut self, time: f64, snapshot: &Snapshot) {
        if snapshot.mode != PlayMode::PlayOn {
            return self.starts.clear();
        }
        let ball = snapshot.ball.xy();
        while let Some(start) = self.starts.pop_front_if(|it| time - it.time >= WINDOW_SECONDS) {
            let seconds = time - start.time;
            let player = snapshot.players.iter().find(|player| player.id == start.player);
            let speed = player.map(|it| it.torso.origin().xy().distance(start.position) / seconds);
            let is_loose = ball.distance(start.ball) <= SLOW_BALL * seconds;
            self.speeds[start.player.side]
                .extend(speed.filter(|&it| is_loose && it < TELEPORT_SPEED));
        }
        for side in Side::BOTH {
            let runners = snapshot.players.iter().filter(|player| {
                player.id.side == side
                    && player.id.unum != Unum::KEEPER
                    && player.torso.uprightness() > DOWN_BELOW
            });
            let starts = runners.map(|it| Start {
                time,
                player: it.id,
                position: it.torso.origin().xy(),
                ball,
            });
            let distance = |start: &Start| start.position.distance(ball);
            let nearest = starts.min_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.starts.extend(nearest.filter(|start| distance(start) > LOOSE_DISTANCE));
        }
    }

    pub fn fill_in(&self, totals: &mut [Totals; 2]) {
        for (team, speeds) in totals.iter_mut().zip(&self.speeds) {
            team.chase_m_s = Sample::of(speeds);
        }
    }
}
