//! A client's main loop.

use rabona_kinematics::RobotType;
use rabona_protocol::Unum;

use super::client::Client;
use super::error::ClientError;
use super::session::Session;
use crate::agent::Agent;
use crate::body::Body;
use crate::robots::with_body;
use crate::soccer::{Behaviour, Skills, World};
use crate::team::Team;

impl Client {
    /// Joins, and plays until the server closes the connection.
    ///
    /// It needs a tokio runtime with I/O and time.
    pub async fn play<B: Behaviour, R: Body>(
        &self,
        agent: &mut Agent<B, R>,
    ) -> Result<(), ClientError> {
        self.play_agent(agent, |_, _| {}).await
    }

    /// Likewise, with the team's player of this client's number, whatever the team's robot.
    pub async fn play_for(&self, team: &Team) -> Result<(), ClientError> {
        self.play_observed(team, team.robot_type(self.unum.unwrap_or(Unum::KEEPER)), |_, _| {})
            .await
    }

    /// Like [`Self::play_for`] with a robot of this type, and calls `observe` after each reply.
    pub(crate) async fn play_observed(
        &self,
        team: &Team,
        robot_type: RobotType,
        observe: impl FnMut(&World, &Skills),
    ) -> Result<(), ClientError> {
        with_body!(robot_type.robot(), R => self.play_agent(&mut team.agent_of::<R>(robot_type), observe).await)
    }

    async fn play_agent<B: Behaviour, R: Body>(
        &self,
        agent: &mut Agent<B, R>,
        mut observe: impl FnMut(&World, &Skills),
    ) -> Result<(), ClientError> {
        let mut session = Session::join(self, agent).await?;
        loop {
            session.reply(&agent.act()).await;
            observe(agent.world(), agent.skills());
            if !session.receive(agent).await? {
                return Ok(());
            }
        }
    }
}
