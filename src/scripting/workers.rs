//! Copies of this process as a cluster, since Python runs only one thread of a process at a time.
//!
//! A worker is the same command line with `--worker`. Its standard input is a socket, on which it
//! answers each line of a job with a line. So a team may print what it likes.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use signal_hook::consts::SIGINT;

use super::interpreter::{interpreter, restart};
use crate::util::cluster::{Cluster, Workers};
use crate::util::interrupt::{self, Interrupted};

/// How often a waiting job looks whether it is still wanted.
const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// A job's result, or its error in words.
type Reply = Result<String, String>;

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// Whether the command was stopped because a worker had ended, as a team's exception makes it.
pub fn has_a_worker_failed() -> bool {
    HAS_FAILED.load(Ordering::Relaxed)
}

/// A worker for each of the running threads, if those would otherwise wait for each other.
pub fn local_workers() -> Option<Workers> {
    let is_worthwhile = interpreter()?.has_thinking_team() && rayon::current_num_threads() > 1;
    (is_worthwhile && restart().is_ok()).then(|| Workers(Arc::new(Pool::default())))
}

/// A worker's side: does jobs until the command that started it has no more.
pub fn serve_jobs(work: impl Fn(&str) -> Result<String>) -> Result<()> {
    let socket = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
    for job in BufReader::new(&socket).lines() {
        let reply: Reply = work(&job?).map_err(|error| format!("{error:#}"));
        writeln!(&socket, "{}", serde_json::to_string(&reply)?)?;
    }
    Ok(())
}

/// The workers that have no job. Further ones start as they are needed.
#[derive(Default)]
struct Pool(Mutex<Vec<Worker>>);

impl Pool {
    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Cluster for Pool {
    fn connect(&self, _: &str) -> Result<usize> {
        Ok(rayon::current_num_threads())
    }

    fn run(&self, job: &str, check: &dyn Fn() -> Result<()>) -> Result<String> {
        let idle = self.idle().pop();
        let mut worker = idle.map_or_else(Worker::start, Ok)?;
        let reply = worker.ask(job, check)?;
        self.idle().push(worker);
        reply.map_err(|error| anyhow!(error))
    }
}

struct Worker {
    process: Child,
    socket: BufReader<UnixStream>,
}

impl Worker {
    fn start() -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(CHECK_INTERVAL))?;
        let process = restart()?.arg("--worker").stdin(OwnedFd::from(theirs)).spawn();
        Ok(Self {
            process: process.context("cannot start a worker")?,
            socket: BufReader::new(ours),
        })
    }

    fn ask(&mut self, job: &str, check: &dyn Fn() -> Result<()>) -> Result<Reply> {
        // If the worker has ended, reading shows that.
        writeln!(self.socket.get_ref(), "{job}").ok();
        let mut line = Vec::new();
        loop {
            match self.socket.read_until(b'\n', &mut line) {
                Ok(_) if line.ends_with(b"\n") => return Ok(serde_json::from_slice(&line)?),
                Err(error) if error.kind() == ErrorKind::WouldBlock => check()?,
                _ => break,
            }
        }
        // The worker prints its exception before it exits. Ctrl-C reaches it too, and is no failure.
        let is_interrupted = self.process.wait()?.signal() == Some(SIGINT) || check().is_err();
        HAS_FAILED.fetch_or(!is_interrupted, Ordering::Relaxed);
        interrupt::request();
        Err(Interrupted.into())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
