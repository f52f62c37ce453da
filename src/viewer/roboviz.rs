//! Draws a player's beliefs and plans in RoboViz, the league's monitor.
//!
//! A draw command is two bytes for its kind, numbers as six ASCII characters each, a colour's three
//! bytes, and the name of its set. A set is shown once it is swapped.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use anyhow::{Context, Result};
use rabona_kinematics::Vec2;

use crate::env::debug_state::DebugState;
use crate::soccer::{Skills, World};

/// RoboViz cuts a longer packet off.
const MAX_PACKET_BYTES: usize = 512;
/// Leaves room in a packet for the rest of the annotation, with the longest team name.
const MAX_LABEL_BYTES: usize = 256;
const SWAP: [u8; 2] = [0, 0];
const CIRCLE: [u8; 2] = [1, 0];
const LINE: [u8; 2] = [1, 1];
const ANNOTATION: [u8; 2] = [2, 0];
const PLAYER_COLOUR: [u8; 3] = [255, 220, 60];
const BALL_COLOUR: [u8; 3] = [255, 130, 30];
const PATH_COLOUR: [u8; 3] = [90, 220, 255];
/// In pixels.
const THICKNESS: f64 = 2.0;
/// Between two drawings, in seconds.
const INTERVAL: f64 = 0.1;

#[derive(Debug)]
pub struct RoboViz {
    socket: UdpSocket,
    address: SocketAddr,
    drawn_at: f64,
}

impl RoboViz {
    /// The UDP port on which it takes drawings.
    pub const PORT: u16 = 32769;

    /// `host` may end in a port.
    pub fn at(host: &str) -> Result<Self> {
        let addresses = if host.contains(':') {
            host.to_socket_addrs()
        } else {
            (host, Self::PORT).to_socket_addrs()
        };
        let address = addresses.ok().and_then(|mut addresses| addresses.find(SocketAddr::is_ipv4));
        let address = address.with_context(|| format!("cannot find RoboViz at {host}"))?;
        let socket = UdpSocket::bind((
            if address.ip().is_loopback() { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED },
            0,
        ))?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, address, drawn_at: f64::NEG_INFINITY })
    }

    pub fn draw(&mut self, world: &World, skills: &Skills) {
        let Some(unum) = world.unum().filter(|_| (world.now() - self.drawn_at).abs() >= INTERVAL)
        else {
            return;
        };
        self.drawn_at = world.now();
        // A swap applies to every set whose name starts with the given one, hence two digits.
        let set = format!("{}.{:02}", world.team(), unum.get());
        for packet in packets(&skills.debug_state(world), &set) {
            // RoboViz need not be running.
            self.socket.send_to(&packet, self.address).ok();
        }
    }
}

fn packets(state: &DebugState, set: &str) -> Vec<Vec<u8>> {
    let mut drawing = Drawing { set, packets: Vec::new() };
    let position = state.pose.position;
    let circles = [(position, 0.25, PLAYER_COLOUR), (state.ball, 0.1, BALL_COLOUR)];
    let target = state.target.map(|target| (target, 0.15, PATH_COLOUR));
    for (centre, radius, colour) in circles.into_iter().chain(target) {
        drawing.add(CIRCLE, &[centre.x(), centre.y(), radius, THICKNESS], &colour);
    }
    let heading = (position, state.pose.from_local(Vec2::new(0.4, 0.0)), PLAYER_COLOUR);
    let path = state.path.windows(2).map(|ends| (ends[0], ends[1], PATH_COLOUR));
    for (from, to, colour) in [heading].into_iter().chain(path) {
        drawing.add(LINE, &[from.x(), from.y(), 0.0, to.x(), to.y(), 0.0, THICKNESS], &colour);
    }
    let label = format!("{}: {}", state.role, state.skill).replace('\0', " ");
    let label = &label[..label.floor_char_boundary(MAX_LABEL_BYTES)];
    let tail = [&PLAYER_COLOUR, label.as_bytes(), b"\0"].concat();
    drawing.add(ANNOTATION, &[position.x(), position.y(), 0.8], &tail);
    drawing.add(SWAP, &[], &[]);
    drawing.packets
}

/// The commands of one set, in packets that each hold whole commands.
struct Drawing<'a> {
    set: &'a str,
    packets: Vec<Vec<u8>>,
}

impl Drawing<'_> {
    fn add(&mut self, kind: [u8; 2], numbers: &[f64], tail: &[u8]) {
        let mut command = kind.to_vec();
        for number in numbers {
            command.extend(format!("{number:<6.4}").bytes().take(6));
        }
        command.extend([tail, self.set.as_bytes(), b"\0"].concat());
        match self.packets.last_mut() {
            Some(packet) if packet.len() + command.len() <= MAX_PACKET_BYTES => {
                packet.extend(command);
            }
            _ => self.packets.push(command),
        }
    }
}
