//! A client's main loop.

use super::client::Client;
use super::error::ClientError;
use super::session::Session;
use crate::agent::Agent;
use crate::soccer::Behaviour;

impl Client {
    /// Joins, and plays until the server closes the connection.
    ///
    /// It needs a tokio runtime with I/O and time.
    pub async fn play<B: Behaviour>(&self, agent: &mut Agent<B>) -> Result<(), ClientError> {
        self.play_observed(agent, |_| {}).await
    }

    /// Like [`Self::play`], and calls `observe` after each reply.
    pub(crate) async fn play_observed<B: Behaviour>(
        &self,
        agent: &mut Agent<B>,
        mut observe: impl FnMut(&Agent<B>),
    ) -> Result<(), ClientError> {
        let mut session = Session::join(self, agent).await?;
        loop {
            session.reply(&agent.act()).await;
            observe(agent);
            if !session.receive(agent).await? {
                return Ok(());
            }
        }
    }
}
