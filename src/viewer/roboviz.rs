//! A player's mind as drawings for RoboViz, the league's monitor.
//!
//! A command is two bytes for its kind, numbers as six ASCII characters each, a colour's three
//! bytes, and the name of its set. A set shows once it is swapped.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use anyhow::{Context, Result};
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

use crate::skills::Skills;
use crate::world::World;

const SWAP: [u8; 2] = [0, 0];
const CIRCLE: [u8; 2] = [1, 0];
const LINE: [u8; 2] = [1, 1];
const ANNOTATION: [u8; 2] = [2, 0];
const PLAYER: [u8; 3] = [255, 220, 60];
const BALL: [u8; 3] = [255, 130, 30];
const PATH: [u8; 3] = [90, 220, 255];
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
        // Swapping a set swaps all whose names start alike, so no name may start another.
        let (mind, set) =
            (skills.debug_state(world), format!("{}.{:02}\0", world.team(), unum.get()));
        let mut packet = Vec::new();
        let mut add = |kind: [u8; 2], numbers: &[f64], tail: &[&[u8]]| {
            packet.extend(kind);
            numbers
                .iter()
                .for_each(|number| packet.extend(&format!("{number:.4}").as_bytes()[..6]));
            tail.iter().chain([&set.as_bytes()]).for_each(|bytes| packet.extend(*bytes));
        };
        let here = mind.pose.position;
        let rings = [(here, 0.25, PLAYER), (mind.ball, 0.1, BALL)]
            .into_iter()
            .chain(mind.target.map(|target| (target, 0.15, PATH)));
        for (centre, radius, colour) in rings {
            add(CIRCLE, &[centre.x(), centre.y(), radius, THICKNESS], &[&colour]);
        }
        let nose: [Vec2<Field>; 2] = [here, mind.pose.from_local(Vec2::new(0.4, 0.0))];
        for (ends, colour) in
            [(&nose[..], PLAYER)].into_iter().chain(mind.path.windows(2).map(|ends| (ends, PATH)))
        {
            add(
                LINE,
                &[ends[0].x(), ends[0].y(), 0.0, ends[1].x(), ends[1].y(), 0.0, THICKNESS],
                &[&colour],
            );
        }
        let label = format!("{}: {}", mind.role, mind.skill).replace('\0', " ") + "\0";
        add(ANNOTATION, &[here.x(), here.y(), 0.8], &[&PLAYER, label.as_bytes()]);
        add(SWAP, &[], &[]);
        // Nobody may be looking.
        self.socket.send_to(&packet, self.address).ok();
    }
}
