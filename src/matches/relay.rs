//! Stands between an external team and an external server, as the tournaments' proxy does.
//! rcssserver3d in sync mode waits for ever for a `(syn)`, so the relay sends one that is missing.

use std::net::Ipv4Addr;

use anyhow::{Result, bail};
use bytes::BytesMut;
use rabona_protocol::simspark::{Percept, Request, SYN};
use rabona_protocol::{ActiveClock, ReplyTimer};
use rabona_simulator::MissedReplies;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;

use crate::net::Link;
use crate::util::process::LOOPBACK;

/// Relays players from `port`, where 0 is any, to the server's agent port for as long as the
/// runtime lives. Returns the port on which it listens.
pub async fn start(port: u16, server_port: u16, missed: MissedReplies) -> Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    let port = listener.local_addr()?.port();
    tokio::spawn(async move {
        while let Ok((player, address)) = listener.accept().await {
            let missed = missed.clone();
            tokio::spawn(async move {
                if let Err(error) = relay(player, server_port, missed).await {
                    tracing::warn!("dropped the agent at {address}: {error:#}");
                }
            });
        }
    });
    Ok(port)
}

/// Passes messages both ways until either end closes.
async fn relay(player: TcpStream, server_port: u16, missed: MissedReplies) -> Result<()> {
    let mut side = None;
    let (mut player, mut server) =
        (Link::new(player)?, Link::connect(LOOPBACK, server_port).await?);
    let (mut clock, mut timer) = (ActiveClock::start(), ReplyTimer::default());
    // A message with a `syn` waits here while the player may still catch up with another.
    let mut held: Vec<BytesMut> = Vec::new();
    // The server has gone on by itself if a percept arrives while the last is still waited for.
    let mut next_percept: Option<BytesMut> = None;
    loop {
        let now = clock.elapsed();
        let wait = timer.deadline().map(|deadline| deadline.saturating_sub(now));
        if next_percept.is_some() || wait.is_none_or(|wait| wait.is_zero()) {
            if next_percept.is_none() && wait.is_some() && held.is_empty() {
                held.push(SYN.into());
            }
            if timer.go_on() {
                side.into_iter().for_each(|side| missed.add(side));
            }
            for message in held.drain(..) {
                server.send(|out| out.extend_from_slice(&message)).await;
            }
        }
        if wait.is_some() && timer.has_hung(now) {
            bail!("it has sent nothing for {} s", ReplyTimer::LONGEST_SILENCE.as_secs());
        }
        if let Some(percept) = next_percept.take() {
            player.send(|out| out.extend_from_slice(&percept)).await;
            timer.percept_sent(now);
            side = side.or_else(|| Percept::parse(&percept).ok()?.game?.side);
            continue;
        }
        tokio::select! {
            biased;
            message = player.next() => {
                let Some(message) = message? else { return Ok(()) };
                let mut request = Request::default();
                // Whatever else is wrong with the message is for the server to judge.
                request.read(&message).ok();
                timer.message_received(request.syn, clock.elapsed());
                match request.syn || !held.is_empty() {
                    true => held.push(message),
                    false => server.send(|out| out.extend_from_slice(&message)).await,
                }
            }
            percept = server.next() => {
                let Some(percept) = percept? else { return Ok(()) };
                next_percept = Some(percept);
            }
            () = sleep(wait.unwrap_or_default().min(ActiveClock::POLL_INTERVAL)), if wait.is_some() => {}
        }
    }
}
