//! Percepts as the server prints them, in its order.

use std::io::Write;

use super::*;
use crate::mujoco::wire::{MOTORS, push_numbers};
use crate::sexp::put;

impl Percept<'_> {
    /// Appends the percept's text.
    pub fn write(&self, out: &mut Vec<u8>) {
        if let Some(now) = self.now {
            list::<2>(out, "(time (now", &[now], "))");
        }
        if let Some(game) = &self.game {
            game.write(out);
        }
        if let Some(q) = self.orientation {
            list::<3>(out, "(quat (n torso_quat) (q", &[q.w, q.i, q.j, q.k], "))");
        }
        if let Some(position) = self.position {
            list::<3>(out, "(pos (n torso_pos) (p", position.raw().as_slice(), "))");
        }
        if let Some(rate) = self.gyro {
            let degrees = rate.raw().map(f64::to_degrees);
            list::<2>(out, "(GYR (n torso_gyro) (rt", degrees.as_slice(), "))");
        }
        if let Some(acceleration) = self.accelerometer {
            list::<2>(out, "(ACC (n torso_acc) (a", acceleration.raw().as_slice(), "))");
        }
        for (joint, motor) in Joint::T1.into_iter().zip(MOTORS) {
            if let Some((angle, speed)) = self.angles[joint].zip(self.speeds[joint]) {
                out.extend(b"(HJ (n q_");
                out.extend(motor.bytes().map(|byte| if byte == b'e' { b'j' } else { byte }));
                list::<2>(out, ")(ax", &[angle.to_degrees()], ")");
                list::<2>(out, "(vx", &[speed.to_degrees()], "))");
            }
        }
        if !self.heard.is_empty() {
            out.extend(b"(MIC hear ");
            for heard in &self.heard {
                put!(out, "({} ", heard.azimuth.to_degrees().round() as i16);
                heard.speech.push_base64(out);
                out.push(b')');
            }
            out.push(b')');
        }
        if let Some(vision) = &self.vision {
            vision.write(out);
        }
    }
}

impl GameState<'_> {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(b"(GS ");
        if let Some(clock) = self.clock {
            list::<3>(out, "(t", &[clock], ")");
        }
        let [left, right] = self.teams;
        for (key, text) in [("pm", self.mode.map(PlayMode::name)), ("tl", left), ("tr", right)] {
            if let Some(text) = text {
                put!(out, "({key} {text})");
            }
        }
        if let Some([left, right]) = self.score {
            put!(out, "(sl {left})(sr {right})");
        }
        out.push(b')');
    }
}

impl Vision<'_> {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(b"(See ");
        for (landmark, polar) in LANDMARKS.iter().zip(self.landmarks) {
            sighting(out, landmark.name, polar);
        }
        sighting(out, "B", self.ball);
        for player in &self.players {
            put!(out, "(P (team {})(id {})", player.team, player.unum);
            for (name, polar) in VISIBLE_PARTS.into_iter().zip(player.parts) {
                sighting(out, name, polar);
            }
            out.push(b')');
        }
        out.push(b')');
    }
}

fn sighting(out: &mut Vec<u8>, name: &str, polar: Option<Polar>) {
    if let Some(Polar { distance, azimuth, elevation }) = polar {
        out.push(b'(');
        out.extend(name.as_bytes());
        list::<2>(out, " (pol", &[distance, azimuth.to_degrees(), elevation.to_degrees()], "))");
    }
}

fn list<const DECIMALS: u32>(out: &mut Vec<u8>, start: &str, numbers: &[f64], end: &str) {
    out.extend(start.as_bytes());
    push_numbers::<DECIMALS>(out, numbers);
    out.extend(end.as_bytes());
}
