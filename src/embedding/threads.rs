//! Threads for a batch, in a program that may fork. A forked child has none of its parent's threads.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

#[derive(Clone, Copy, PartialEq)]
pub struct Process(u32);

impl Process {
    pub fn current() -> Self {
        Self(std::process::id())
    }

    /// For the owner of sockets, which a child cannot share.
    pub fn ensure_current(&self) -> Result<()> {
        ensure!(
            *self == Self::current(),
            "this environment's server or page belongs to the parent process; make the environment after the fork"
        );
        Ok(())
    }
}

pub struct Threads {
    count: usize,
    /// Started on demand, and again in a forked child.
    pool: Option<(Process, ThreadPool)>,
}

impl Threads {
    /// Without `count`, there is one for every `rows_per_thread`, and at most one a core.
    pub fn new(count: Option<usize>, rows: usize, rows_per_thread: usize) -> Result<Self> {
        ensure!(count != Some(0), "threads must be at least 1");
        let cores = std::thread::available_parallelism()?.get();
        Ok(Self { count: count.unwrap_or(cores.min(rows / rows_per_thread)).min(rows), pool: None })
    }

    /// Runs parallel work without rayon's global pool, which could not be started again in a child.
    pub fn on_all_cores<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
        Ok(ThreadPoolBuilder::new().build()?.install(work))
    }

    /// Works on each row that the mask picks, with its equal share of `values`. The others get
    /// the default.
    pub fn for_each<Row: Send, T: Default + Send>(
        &mut self,
        rows: &mut [Row],
        values: &mut [f32],
        mask: &[bool],
        work: impl Fn(usize, &mut Row, &mut [f32]) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let width = values.len() / rows.len();
        let work = |(index, (row, values))| match mask[index] {
            true => work(index, row, values),
            false => Ok(T::default()),
        };
        if self.count <= 1 {
            return rows.iter_mut().zip(values.chunks_mut(width)).enumerate().map(work).collect();
        }
        // Rows take unequal times, so an idle thread must be able to take any single one.
        let rows = rows.par_iter_mut().zip(values.par_chunks_mut(width)).with_max_len(1);
        self.pool()?.install(|| rows.enumerate().map(work).collect())
    }

    fn pool(&mut self) -> Result<&ThreadPool> {
        self.forget_parents_pool();
        let (_, pool) = match &mut self.pool {
            Some(started) => started,
            none => {
                let pool = ThreadPoolBuilder::new().num_threads(self.count).build()?;
                none.insert((Process::current(), pool))
            }
        };
        Ok(pool)
    }

    /// Dropping it would take locks that the parent's threads may have held at the fork.
    fn forget_parents_pool(&mut self) {
        std::mem::forget(self.pool.take_if(|(owner, _)| *owner != Process::current()));
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.forget_parents_pool();
    }
}
