//! One game between two teams, on the twin or on any server.

mod embedded;
mod observer;
mod random;
mod remote;

use anyhow::Result;
use embedded::Embedded;
use observer::Observer;
pub use observer::TeamRecord;
use rabona_protocol::{PlayMode, PlayerId, Side, Snapshot, TrainerCommand};
use rabona_simulator::Settings;
pub use random::random_team;
use remote::Remote;
use serde::Serialize;

use crate::env::torso_tracker::FRAME_SECONDS;
use crate::skills::DebugState;
use crate::team::Team;
use crate::viewer::Telemetry;

/// The players get this long to take their places before each half, in seconds.
const LINE_UP_SECONDS: f64 = 3.0;
/// Clocks are sums of cycles, so they stop a little short.
const CLOCK_TOLERANCE: f64 = 0.01;

/// Who plays on one side.
#[derive(Clone, Debug)]
pub enum Entrant {
    BuiltIn(Box<Team>),
    /// A shell command that starts the players.
    Command(String),
}

/// Everything that decides a game.
#[derive(Clone, Debug)]
pub struct Fixture {
    pub entrants: [Entrant; 2],
    /// A side.
    pub players: usize,
    pub seconds: f64,
    pub settings: Settings,
    /// The command that starts a server, in place of the twin.
    pub server: Option<String>,
}

/// Where a game is played.
trait Venue {
    /// Plays the two cycles of a monitor frame.
    fn advance(&mut self) -> Result<()>;
    fn snapshot(&self) -> &Snapshot;
    fn command(&mut self, command: TrainerCommand);
    /// Only built-in teams' are known.
    fn debug_state(&self, player: PlayerId) -> Option<DebugState>;
}

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub seed: u64,
    /// From the first line-up on.
    pub cycles: u64,
    pub ball_in_right_half: f64,
    pub left: TeamRecord,
    pub right: TeamRecord,
}

impl Fixture {
    /// The commands that start the teams.
    pub fn commands(&self) -> Vec<&str> {
        let commands = self.entrants.iter().filter_map(|entrant| match entrant {
            Entrant::Command(command) => Some(command.as_str()),
            Entrant::BuiltIn(_) => None,
        });
        commands.collect()
    }

    /// Plays it. `progress` hears of the game's state, and of the seconds that have been played.
    pub fn play(&self, show: Telemetry, progress: &dyn Fn(&Snapshot, f64)) -> Result<Outcome> {
        match (&self.entrants, &self.server) {
            ([Entrant::BuiltIn(left), Entrant::BuiltIn(right)], None) => {
                self.play_in(&mut Embedded::new(self, [left, right])?, show, progress)
            }
            _ => self.play_in(&mut Remote::start(self, show.is_wanted())?, show, progress),
        }
    }

    fn play_in(
        &self,
        venue: &mut dyn Venue,
        mut show: Telemetry,
        progress: &dyn Fn(&Snapshot, f64),
    ) -> Result<Outcome> {
        let (mut observer, mut frames) = (Observer::default(), 0);
        let (mut earlier_games, mut waited, mut kick_off) = (0.0, 0.0, Side::Left);
        let mut last_mode = None;
        while earlier_games + venue.snapshot().clock < self.seconds - CLOCK_TOLERANCE {
            let Snapshot { mode, clock, .. } = *venue.snapshot();
            let is_new = last_mode.replace(mode) != Some(mode);
            waited = if is_new { 0.0 } else { waited + FRAME_SECONDS };
            match mode {
                PlayMode::BeforeKickOff
                    if (waited - LINE_UP_SECONDS).abs() < FRAME_SECONDS / 2.0 =>
                {
                    venue.command(TrainerCommand::KickOff(Some(kick_off)));
                    kick_off = kick_off.opponent();
                }
                // A longer game goes on with further halves.
                PlayMode::GameOver if is_new && earlier_games + clock < self.seconds - 1.0 => {
                    venue.command(TrainerCommand::SetClock(0.0));
                    venue.command(TrainerCommand::SetMode(PlayMode::BeforeKickOff));
                }
                PlayMode::GameOver if is_new => break,
                _ => {}
            }
            show.orders().into_iter().for_each(|order| venue.command(order));
            venue.advance()?;
            frames += 1;
            let snapshot = venue.snapshot();
            if snapshot.clock < clock - 1.0 {
                earlier_games += clock;
            }
            if snapshot.mode != PlayMode::BeforeKickOff {
                observer.watch(snapshot);
            }
            show.present(snapshot, |player| venue.debug_state(player))?;
            progress(snapshot, earlier_games + snapshot.clock);
        }
        show.finish()?;
        let [left, right] = Side::BOTH.map(|side| observer.record(side, venue.snapshot()));
        Ok(Outcome {
            seed: self.settings.seed,
            cycles: 2 * frames,
            ball_in_right_half: observer.ball_in_right_half(),
            left,
            right,
        })
    }
}

/// The numbers of a team of so many. The striker comes first, and then the keeper.
fn numbers(players: usize) -> Vec<rabona_protocol::Unum> {
    let mut numbers: Vec<_> = [9, 1, 10, 4, 7, 8, 2, 3, 5, 6, 11]
        .into_iter()
        .filter_map(rabona_protocol::Unum::new)
        .take(players)
        .collect();
    numbers.sort();
    numbers
}
