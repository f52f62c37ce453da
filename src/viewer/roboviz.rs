//! Draws a player's beliefs, plans and own drawings in RoboViz, the league's monitor.
//!
//! A draw command is two bytes for its kind, numbers as six ASCII characters each, a colour's three
//! bytes, and the name of its set. A set is shown once it is swapped.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use anyhow::{Context, Result};
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

use crate::env::debug_state::DebugState;
use crate::soccer::{Colour, Drawing, Shape, Skills, World};

/// RoboViz cuts a longer packet off.
const MAX_PACKET_BYTES: usize = 512;
/// Leaves room in a packet for the rest of the annotation, with the longest team name.
const MAX_LABEL_BYTES: usize = 256;
const SWAP: [u8; 2] = [0, 0];
const CIRCLE: [u8; 2] = [1, 0];
const LINE: [u8; 2] = [1, 1];
const POINT: [u8; 2] = [1, 2];
const ANNOTATION: [u8; 2] = [2, 0];
const PLAYER_COLOUR: Colour = Colour([255, 220, 60]);
const BALL_COLOUR: Colour = Colour([255, 130, 30]);
const PATH_COLOUR: Colour = Colour([90, 220, 255]);
/// In pixels.
const THICKNESS: f64 = 2.0;
const POINT_SIZE: f64 = 8.0;
/// Of a player's label, in metres.
const LABEL_HEIGHT: f64 = 0.8;
/// The largest number that fits six characters with its sign.
const LARGEST: f64 = 9999.0;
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
    let mut commands = Commands { set, packets: Vec::new() };
    let position = state.pose.position;
    let circles = [(position, 0.25, PLAYER_COLOUR), (state.ball, 0.1, BALL_COLOUR)];
    let target = state.target.map(|target| (target, 0.15, PATH_COLOUR));
    for (at, radius, colour) in circles.into_iter().chain(target) {
        commands.draw(Drawing { at, shape: Shape::Circle { radius }, colour });
    }
    let heading = (position, state.pose.from_local(Vec2::new(0.4, 0.0)), PLAYER_COLOUR);
    let end = state.target.filter(|_| !state.waypoints.is_empty());
    let path = Vec::from_iter([position].into_iter().chain(state.waypoints.clone()).chain(end));
    let path = path.windows(2).map(|ends| (ends[0], ends[1], PATH_COLOUR));
    for (at, to, colour) in [heading].into_iter().chain(path) {
        commands.draw(Drawing { at, shape: Shape::Line { to }, colour });
    }
    let label = format!("{}: {}", state.role, state.skill);
    commands.annotate(position, LABEL_HEIGHT, &label, PLAYER_COLOUR);
    state.drawings.iter().for_each(|&drawing| commands.draw(drawing));
    commands.add(SWAP, &[], &[]);
    commands.packets
}

/// The commands of one set, in packets that each hold whole commands.
struct Commands<'a> {
    set: &'a str,
    packets: Vec<Vec<u8>>,
}

impl Commands<'_> {
    fn draw(&mut self, Drawing { at, shape, colour }: Drawing) {
        let (x, y) = (at.x(), at.y());
        match shape {
            Shape::Point => self.add(POINT, &[x, y, 0.0, POINT_SIZE], &colour.0),
            Shape::Line { to } => {
                self.add(LINE, &[x, y, 0.0, to.x(), to.y(), 0.0, THICKNESS], &colour.0)
            }
            Shape::Circle { radius } => self.add(CIRCLE, &[x, y, radius, THICKNESS], &colour.0),
            Shape::Text(text) => self.annotate(at, 0.0, &text, colour),
        }
    }

    fn annotate(&mut self, at: Vec2<Field>, height: f64, text: &str, colour: Colour) {
        let text = text[..text.floor_char_boundary(MAX_LABEL_BYTES)].replace('\0', " ");
        let tail = [&colour.0, text.as_bytes(), b"\0"].concat();
        self.add(ANNOTATION, &[at.x(), at.y(), height], &tail);
    }

    fn add(&mut self, kind: [u8; 2], numbers: &[f64], tail: &[u8]) {
        let mut command = kind.to_vec();
        for number in numbers.iter().map(|it| it.clamp(-LARGEST, LARGEST)) {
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

#[cfg(test)]
mod tests {
    use rabona_kinematics::RobotType;

    use super::*;
    use crate::team::Team;

    #[test]
    fn own_drawings_come_last_in_the_set_and_their_text_cannot_end_a_command() {
        let mut agent = Team::default().agent(RobotType::default());
        let (at, colour) = (Vec2::new(1.5, -2.0), Colour([1, 2, 3]));
        agent.skills.draw_point(at, colour);
        agent.skills.draw_line(at, Vec2::new(-1e9, 0.0), colour);
        agent.skills.draw_circle(at, 0.5, colour);
        agent.skills.draw_text(at, "a\0b", colour);
        let sent = packets(&agent.skills.debug_state(&agent.world), "S").concat();
        let expected = [
            &b"\x01\x021.5000-2.0000.00008.0000\x01\x02\x03S\0"[..],
            b"\x01\x011.5000-2.0000.0000-9999.0.00000.00002.0000\x01\x02\x03S\0",
            b"\x01\x001.5000-2.0000.50002.0000\x01\x02\x03S\0",
            b"\x02\x001.5000-2.0000.0000\x01\x02\x03a b\0S\0",
            b"\0\0S\0",
        ];
        assert!(sent.ends_with(&expected.concat()), "{}", sent.escape_ascii());
    }
}
