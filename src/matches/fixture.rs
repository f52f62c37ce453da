//! One game between two teams.

use anyhow::{Result, ensure};
use rabona_protocol::{Side, Snapshot};

use super::conditions::Conditions;
use super::entrant::{Entrant, with_distinct_names};
use super::hosted::HostedGame;
use super::kick_offs::KickOffs;
use super::outcome::{Fault, Outcome};
use crate::analysis::analyser::Analyser;
use crate::analysis::torso_tracker::{CYCLES_PER_FRAME, FRAME_SECONDS};
use crate::body::Body;
use crate::env::simulation::Simulation;
use crate::robots::with_body;
use crate::util::interrupt;
use crate::viewer::telemetry::Telemetry;

/// Is told of every frame, with the share of the game that has been played. An error ends the game.
pub type OnFrame<'a> = &'a dyn Fn(&Snapshot, f64) -> Result<()>;

#[derive(Clone, Debug)]
pub struct Fixture {
    entrants: [Entrant; 2],
    conditions: Conditions,
}

impl Fixture {
    pub fn new(mut entrants: [Entrant; 2], conditions: Conditions) -> Result<Self> {
        for side in Side::BOTH {
            let Entrant::BuiltIn(team) = &mut entrants[side] else { continue };
            ensure!(
                team.robot() == conditions.robot,
                "the {side} team's robot is {}, and the game's is {}",
                team.robot(),
                conditions.robot
            );
            if conditions.is_shoot_out() {
                **team = team.clone().in_shoot_out();
            } else if conditions.is_single_penalty() && side == Side::Right {
                **team = team.clone().as_penalty_keeper();
            }
        }
        Ok(Self { entrants: with_distinct_names(entrants)?, conditions })
    }

    pub fn play(&self, telemetry: Telemetry, on_frame: OnFrame<'_>) -> Result<Outcome> {
        if let ([Entrant::BuiltIn(left), Entrant::BuiltIn(right)], None) =
            (&self.entrants, &self.conditions.server)
        {
            let mut scene = self.conditions.scene([left, right])?;
            let (outcome, attendance) = self.play_in(scene.as_mut(), telemetry, on_frame)?;
            return Ok(Outcome { faults: attendance.faults(|_| String::new()), ..outcome });
        }
        with_body!(self.conditions.robot, R => self.host::<R>(telemetry, on_frame))
    }

    fn host<R: Body>(&self, telemetry: Telemetry, on_frame: OnFrame<'_>) -> Result<Outcome> {
        let mut game =
            HostedGame::<R>::start(&self.entrants, &self.conditions, telemetry.is_wanted())?;
        let (outcome, attendance) = self.play_in(&mut game.remote, telemetry, on_frame)?;
        let faults = attendance.faults(|side| game.output_tail(side));
        Ok(Outcome { faults, missed_replies: game.missed_replies.counts(), ..outcome })
    }

    fn play_in(
        &self,
        game: &mut dyn Simulation,
        mut telemetry: Telemetry,
        on_frame: OnFrame<'_>,
    ) -> Result<(Outcome, Attendance)> {
        let mut analyser = Analyser::default();
        let mut kick_offs = KickOffs::new(&self.conditions);
        let mut attendance =
            Attendance::new(self.conditions.numbers(Side::Left).len(), game.snapshot());
        let mut frames: u64 = 0;
        while !attendance.has_a_team_left() && kick_offs.steer(game) {
            interrupt::check()?;
            telemetry.orders().into_iter().for_each(|order| game.command(order));
            game.play_frame()?;
            let snapshot = game.snapshot();
            attendance.count(snapshot);
            analyser.observe(frames as f64 * FRAME_SECONDS, snapshot);
            telemetry.present(snapshot, |player| game.debug_state(player))?;
            on_frame(snapshot, kick_offs.progress())?;
            frames += 1;
        }
        // Telemetry that is dropped unfinished marks its recording as cut short.
        if !attendance.has_a_team_left() {
            telemetry.finish()?;
        }
        analyser.finish();
        let [left, right] = analyser.totals();
        let outcome = Outcome {
            seed: self.conditions.settings.seed,
            cycles: u64::from(CYCLES_PER_FRAME) * frames,
            ball_in_right_half: analyser.ball_in_right_half(),
            left,
            right,
            names: game.snapshot().as_started().teams.clone(),
            faults: Vec::new(),
            abandoned: attendance.has_a_team_left(),
            missed_replies: [0; 2],
        };
        Ok((outcome, attendance))
    }
}

/// How many players each team has had from the first frame on, by the side on which it began.
#[derive(Debug)]
struct Attendance {
    expected: usize,
    most: [usize; 2],
    /// The fewest that remained after players had left.
    remaining: [Option<usize>; 2],
    /// The game clock when the first one left.
    first_loss: [Option<f64>; 2],
}

impl Attendance {
    fn new(expected: usize, snapshot: &Snapshot) -> Self {
        let mut attendance =
            Self { expected, most: [0; 2], remaining: [None; 2], first_loss: [None; 2] };
        attendance.count(snapshot);
        attendance
    }

    fn count(&mut self, snapshot: &Snapshot) {
        for side in Side::BOTH {
            let end = snapshot.starting_side(side);
            let present = snapshot.players.iter().filter(|player| player.id.side == end).count();
            self.most[side] = self.most[side].max(present);
            if present == 0 || present < self.remaining[side].unwrap_or(self.most[side]) {
                self.remaining[side] = Some(present);
                self.first_loss[side].get_or_insert(snapshot.clock);
            }
        }
    }

    fn has_a_team_left(&self) -> bool {
        self.remaining.contains(&Some(0))
    }

    /// `output_of` gives the last lines that a team has printed.
    fn faults(&self, output_of: impl Fn(Side) -> String) -> Vec<Fault> {
        let fault = |side| Some(Fault { cause: self.fault(side)?, output: output_of(side) });
        Side::BOTH.into_iter().filter_map(fault).collect()
    }

    fn fault(&self, side: Side) -> Option<String> {
        let (most, expected) = (self.most[side], self.expected);
        match self.remaining[side].zip(self.first_loss[side]) {
            Some((0, clock)) => Some(format!("the {side} team crashed or left at {clock:.0} s")),
            Some((remaining, clock)) => Some(format!(
                "the {side} team lost {} of its {most} players, the first at {clock:.0} s",
                most - remaining
            )),
            None if most != expected => Some(format!(
                "the {side} team had the wrong number of players: {most}, not {expected}"
            )),
            None => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use rabona_simulator::Rules;

    use super::*;
    use crate::soccer::{Behaviour, Skills, World};
    use crate::team::Team;

    #[test]
    fn a_teams_own_code_plays_in_either_shoot_out_and_is_told_so() {
        for rules in [Rules::V0_7_3, Rules::V0_7_8] {
            for wraps_tactics in [false, true] {
                let is_told = Arc::new(AtomicBool::new(false));
                let flag = is_told.clone();
                let note = move |world: &World, _: &mut Skills| {
                    flag.store(world.game().is_shoot_out(), Ordering::Relaxed);
                };
                let team = match wraps_tactics {
                    false => Team::default().with_behaviour(note),
                    true => Team::default().with_wrapped_tactics(move |mut tactics| {
                        let note = note.clone();
                        move |world: &World, skills: &mut Skills| {
                            tactics.think(world, skills);
                            note(world, skills);
                        }
                    }),
                };
                let mut conditions = Conditions::on_twin(Default::default(), 0.1, rules, 0);
                conditions.settings.penalty_shootout = true;
                conditions.settings.shootout_rounds.max = 1;
                let entrants = [Team::default(), team].map(|team| Entrant::BuiltIn(team.into()));
                let fixture = Fixture::new(entrants, conditions).unwrap();
                fixture.play(Telemetry::default(), &|_, _| Ok(())).unwrap();
                assert!(is_told.load(Ordering::Relaxed), "{rules}, {wraps_tactics}");
            }
        }
    }
}
