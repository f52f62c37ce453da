//! Percepts as the server prints them, in its order.

use rabona_kinematics::Limb;
use rabona_kinematics::nao::limb_joints;

use super::*;
use crate::numbers::push_fixed;
use crate::simspark::wire::{perceptor_name, to_server_axes};

impl Percept<'_> {
    /// Appends the percept's text.
    pub fn write(&self, out: &mut Vec<u8>) {
        let out = &mut Printer(out);
        if let Some(now) = self.now {
            out.text("(time (now").numbers([now]).text("))");
        }
        if let Some(game) = &self.game {
            out.game_state(game);
        }
        for heard in &self.heard {
            out.heard(heard);
        }
        if let Some(rate) = self.gyro {
            out.text("(GYR (n torso) (rt")
                .numbers(to_server_axes(rate.raw()).map(f64::to_degrees))
                .text("))");
        }
        if let Some(acceleration) = self.accelerometer {
            out.text("(ACC (n torso) (a").numbers(to_server_axes(acceleration.raw())).text("))");
        }
        self.write_limb(Limb::Head, out);
        if let Some(vision) = &self.vision {
            out.vision(vision);
        }
        for limb in [Limb::Arm, Limb::Leg] {
            self.write_limb(limb(BodySide::Right), out);
            self.write_limb(limb(BodySide::Left), out);
        }
        for &kind in &self.fouls {
            out.text("(foul ").integer(kind as u8).text(")");
        }
    }

    fn write_limb(&self, limb: Limb, out: &mut Printer<'_>) {
        for &joint in limb_joints(limb) {
            let pad = FootPad::ALL.into_iter().find(|pad| pad.joint() == joint);
            if let Some((pad, reading)) =
                pad.and_then(|pad| Some((pad, self.forces[pad as usize]?)))
            {
                out.text("(FRP (n ")
                    .text(pad.name())
                    .text(") (c")
                    .numbers(to_server_axes(reading.centre.raw()));
                out.text(") (f").numbers(to_server_axes(reading.force.raw())).text("))");
            }
            if let Some(angle) = self.angles[joint] {
                out.text("(HJ (n ")
                    .text(perceptor_name(joint))
                    .text(") (ax")
                    .numbers([angle.to_degrees()])
                    .text("))");
            }
        }
    }
}

struct Printer<'a>(&'a mut Vec<u8>);

impl Printer<'_> {
    fn text(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    fn integer(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    fn numbers<const N: usize>(&mut self, numbers: [f64; N]) -> &mut Self {
        for number in numbers {
            self.0.push(b' ');
            push_fixed::<2>(self.0, number);
        }
        self
    }

    fn polar(&mut self, polar: Polar) -> &mut Self {
        let numbers = [polar.distance, polar.azimuth.to_degrees(), polar.elevation.to_degrees()];
        self.text(" (pol").numbers(numbers).text(")")
    }

    fn sighting(&mut self, name: &str, polar: Option<Polar>) {
        if let Some(polar) = polar {
            self.text(" (").text(name).polar(polar).text(")");
        }
    }

    fn game_state(&mut self, game: &GameState) {
        self.text("(GS");
        if let Some(unum) = game.unum {
            self.text(" (unum ").integer(unum.get()).text(")");
        }
        if let Some(side) = game.side {
            self.text([" (team left)", " (team right)"][side]);
        }
        if let Some([left, right]) = game.score {
            self.text(" (sl ").integer(left).text(") (sr ").integer(right).text(")");
        }
        if let Some(clock) = game.clock {
            self.text(" (t").numbers([clock]).text(")");
        }
        if let Some(mode) = game.mode {
            self.text(" (pm ").text(mode.name()).text(")");
        }
        self.text(")");
    }

    fn heard(&mut self, heard: &Heard<'_>) {
        self.text("(hear ").text(heard.team.unwrap_or_default()).numbers([heard.clock]);
        match heard.bearing {
            Some(bearing) => self.numbers([bearing.to_degrees()]),
            None => self.text(" self"),
        };
        self.text(" ").text(heard.text).text(")");
    }

    fn vision(&mut self, vision: &Vision<'_>) {
        self.text("(See");
        let empty_length = self.0.len();
        for (landmark, polar) in Landmark::ALL.into_iter().zip(vision.landmarks) {
            self.sighting(landmark.name(), polar);
        }
        self.sighting("B", vision.ball);
        for player in &vision.players {
            self.text(" (P (team ")
                .text(player.team)
                .text(") (id ")
                .integer(player.unum.get())
                .text(")");
            for (part, polar) in VisiblePart::ALL.into_iter().zip(player.parts) {
                self.sighting(part.name(), polar);
            }
            self.text(")");
        }
        if let Some(head) = vision.exact.head {
            self.text(" (mypos").numbers::<3>(head.raw().into()).text(")");
        }
        if let Some(heading) = vision.exact.heading {
            self.text(" (myorien").numbers([heading.to_degrees()]).text(")");
        }
        if let Some(ball) = vision.exact.ball {
            self.text(" (ballpos").numbers::<3>(ball.raw().into()).text(")");
        }
        for &[start, end] in &vision.lines {
            self.text(" (L").polar(start).polar(end).text(")");
        }
        self.text(if self.0.len() == empty_length { " )" } else { ")" });
    }
}
