//! Plays a schedule of games, so that no failure of one costs the others.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow, ensure};
use rabona_protocol::Snapshot;
use rayon::prelude::*;

use super::fixture::OnFrame;
use super::outcome::Outcome;
use super::results::{Ending, Game, Pairing, Results, ResultsFile};
use crate::util::interrupt;

/// What a series needs of whoever runs it.
pub trait Organiser: Sync {
    /// `check` fails once the result is no longer wanted, and so does `on_frame`.
    fn play(
        &self,
        pairing: Pairing,
        on_frame: OnFrame<'_>,
        check: &dyn Fn() -> Result<()>,
    ) -> Result<Outcome>;

    /// Is told of every frame of every game, with the share of that game that has been played.
    fn on_frame(&self, number: usize, snapshot: &Snapshot, played: f64);

    /// Is told of each game as it ends, after it has been stored, and decides whether more follow.
    fn on_result(&self, game: &Game, results: &Results) -> Result<ControlFlow<()>>;
}

/// Plays the games of the schedule that `results` lacks, in order, on rayon's threads or one after
/// another. After a signal it returns what has ended so far.
pub fn play_series(
    schedule: &[Pairing],
    results: Results,
    file: Option<ResultsFile>,
    is_parallel: bool,
    organiser: &impl Organiser,
) -> Result<Results> {
    let mut due = (0..schedule.len())
        .filter(|number| !results.contains_key(number))
        .collect::<Vec<_>>()
        .into_iter();
    let (books, is_over) = (Mutex::new((results, file)), AtomicBool::new(false));
    let should_stop = || is_over.load(Ordering::Relaxed) || interrupt::check().is_err();
    let check = || {
        ensure!(!should_stop(), "the series is over");
        Ok(())
    };
    let play = |number: usize| -> Result<()> {
        if should_stop() {
            return Ok(());
        }
        let on_frame = |snapshot: &Snapshot, played: f64| {
            organiser.on_frame(number, snapshot, played);
            check()
        };
        let pairing = schedule[number];
        let ending = match without_panic(|| organiser.play(pairing, &on_frame, &check)) {
            Ok(outcome) => Ending::Outcome(outcome.into()),
            Err(_) if should_stop() => return Ok(()),
            Err(error) => Ending::Error(format!("{error:#}")),
        };
        let game = Game { number, pairing, ending };
        let (results, file) = &mut *books.lock().unwrap_or_else(PoisonError::into_inner);
        let stored = file.as_mut().map_or(Ok(()), |file| file.append(&game));
        results.insert(number, game);
        let reported = organiser.on_result(&results[&number], results);
        let flow = stored.and(reported);
        is_over.fetch_or(!matches!(flow, Ok(ControlFlow::Continue(()))), Ordering::Relaxed);
        flow.map(drop)
    };
    if is_parallel { due.par_bridge().try_for_each(play) } else { due.try_for_each(play) }?;
    Ok(books.into_inner().unwrap_or_else(PoisonError::into_inner).0)
}

/// A user's behaviour runs in our threads. Its panic has been printed already.
fn without_panic(play: impl FnOnce() -> Result<Outcome>) -> Result<Outcome> {
    catch_unwind(AssertUnwindSafe(play))
        .unwrap_or_else(|_| Err(anyhow!("a team in this process has panicked")))
}
