//! Two players pass the ball up the pitch, and call for it with a message of their own:
//! `cargo run --release --example passing -- match --players 2 --right random --watch`

use std::process::ExitCode;

use rabona::kinematics::frames::Field;
use rabona::kinematics::{Pose, Vec2};
use rabona::{Behaviour, Colour, Skills, Team, World};

/// The receiver waits this far ahead of the ball, in metres.
const LEAD: f64 = 9.0;

#[derive(Clone, Default)]
struct Passer {
    /// Where the partner last called from.
    partner: Option<Vec2<Field>>,
}

fn call(place: Vec2<Field>) -> String {
    format!("here:{:.1},{:.1}", place.x(), place.y())
}

fn understand(text: &str) -> Option<Vec2<Field>> {
    let (x, y) = text.strip_prefix("here:")?.split_once(',')?;
    Some(Vec2::new(x.parse().ok()?, y.parse().ok()?))
}

impl Behaviour for Passer {
    fn think(&mut self, world: &World, skills: &mut Skills) {
        let (here, ball, goal) =
            (world.pose().position, world.ball().destination(), world.pitch().their_goal());
        let is_first = world.unum().is_some_and(|unum| unum.get() == 1);
        self.partner = world.heard().and_then(understand).or(self.partner);
        // A call waits for this player's turn on the radio, so the next is made once it has gone.
        if skills.unsent_messages() == 0
            && let Ok(speech) = call(here).parse()
        {
            skills.say(speech);
        }

        let wing = if is_first { 2.0 } else { -2.0 };
        if world.game().mode().allows_beam() {
            skills.beam(Pose::new(-2.0, wing, 0.0));
        } else if let Some(partner) =
            self.partner.filter(|partner| partner.distance(ball) < here.distance(ball))
        {
            skills.show_role(&format!("receiver, {:.0} m from the passer", partner.distance(here)));
            skills.draw_line(partner, here, Colour::YELLOW);
            skills.go_to(Pose::facing(
                world.pitch().clamp(Vec2::new(ball.x() + LEAD, wing), 3.0),
                ball,
            ));
        } else {
            let receiver = self
                .partner
                .filter(|partner| partner.x() > ball.x() + 2.0 && ball.distance(goal) > LEAD);
            skills.show_role("passer");
            let direction = (receiver.unwrap_or(goal) - ball).angle();
            if ball.distance(goal) < 6.0 {
                skills.dribble(direction)
            } else {
                skills.kick(direction)
            }
        }
    }
}

fn main() -> ExitCode {
    rabona::cli::main(Team::new("Pair".parse().expect("the name is plain"), Passer::default()))
}
