//! Carries orders out through magmaFatProxy, which walks, kicks, looks and gets up for the robot.

use std::f64::consts::{FRAC_PI_2, PI};

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{Pose, Vec2, wrap_angle};
use rabona_protocol::simspark::{Command, ProxyCommand};

use crate::skills::{LocomotionTarget, Navigator, Repertoire, Route};
use crate::soccer::{AnyDistance, Capabilities, Flight, Kick, Order, Skills, Status, World};

/// The top speed of the proxy's walk, in m/s.
const TOP_SPEED: f64 = 0.8;
/// The proxy repeats its last command, so standing still takes one too.
const STAND: ProxyCommand = ProxyCommand::Dash { forward: 0.0, left: 0.0, turn: 0.0 };
/// The proxy's walk turns by a dash's angle in about this many seconds.
const TURN_SECONDS: f64 = 0.3;
/// The walk slows down within this distance of its target, in metres.
const BRAKING_DISTANCE: f64 = 0.5;
/// Beyond this distance the robot turns to walk forwards, in metres.
const FACING_DISTANCE: f64 = 0.8;
/// A beam is repeated for this long, as the proxy drops commands while it starts a player.
const BEAM_CYCLES: u32 = 30;

/// The proxy kicks a ball within this distance of the torso, in metres.
const KICKABLE_DISTANCE: f64 = 0.44;
/// We kick from within this, which leaves a margin for the error of our estimate.
const KICKING_DISTANCE: f64 = 0.36;
/// A kick starts only if the robot has itself seen the ball this recently, in seconds.
const FRESH_SIGHTING: f64 = 0.3;
/// The ball must pass at least this far from the robot's centre, in metres.
const LEG_CLEARANCE: f64 = 0.2;
/// The proxy takes this many cycles over a kick.
const KICK_CYCLES: u32 = 7;
const FULL_POWER: f64 = 10.0;
/// The ball's speed for each unit of power, in m/s, before the losses for its position.
const SPEED_PER_POWER: f64 = 1.5;
/// The hardest kick at this angle stays below the crossbar.
const ELEVATION: f64 = 14_f64.to_radians();
/// At that angle the ball goes this many metres for each m/s.
const METRES_PER_SPEED: f64 = 0.82;
/// The kicks that tactics choose from, in metres. The last takes full power.
const KICK_DISTANCES: [f64; 4] = [3.0, 5.0, 7.5, 10.0];
/// The error of a kick's direction, which comes from that of the robot's own heading.
const KICK_SPREAD: f64 = 4_f64.to_radians();
/// A dribble is a series of kicks over this distance, in metres.
const DRIBBLE_DISTANCE: f64 = 1.5;

#[derive(Clone, Debug, Default)]
pub struct FatProxy {
    navigator: Navigator,
    /// The pose, and for how many cycles it has been sent.
    beam: Option<(Pose<Field>, u32)>,
    /// For how many cycles the proxy has been told to kick.
    kick_cycles: u32,
}

impl FatProxy {
    /// What is left of a robot's own capabilities, with the proxy's walk and kicks.
    pub fn capabilities(own: Capabilities) -> Capabilities {
        let flight = |distance| Flight {
            request: distance,
            distance,
            spread: KICK_SPREAD,
            ..Flight::default()
        };
        Capabilities {
            top_speed: TOP_SPEED,
            kicks: KICK_DISTANCES.map(|distance| Kick::new(None, flight(distance))).into(),
            any_distance: AnyDistance::Within(
                0.0..=FULL_POWER * SPEED_PER_POWER * METRES_PER_SPEED,
            ),
            can_save: false,
            ..own
        }
    }

    /// This cycle's dash or kick, and its beam if there is one.
    pub fn command(
        &mut self,
        repertoire: &Repertoire,
        world: &World,
        skills: &mut Skills,
    ) -> Command {
        let mut command = Command::default();
        let beam = skills.beam.take().map(|pose| (pose, 0)).or(self.beam);
        self.beam =
            beam.filter(|&(_, cycles)| world.game().mode().allows_beam() && cycles < BEAM_CYCLES);
        if let Some((pose, cycles)) = &mut self.beam {
            command.set_beam(*pose);
            *cycles += 1;
        }
        let order = match skills.order {
            Order::Kick { kick, direction } => {
                self.kick_or_approach(kick.flight.request, direction, repertoire, world, skills)
            }
            Order::Dribble { direction } => {
                self.kick_or_approach(DRIBBLE_DISTANCE, direction, repertoire, world, skills)
            }
            // The proxy has no command for a motion or a pose.
            Order::Play { .. } | Order::Pose(_) => {
                skills.order = Order::Stand;
                STAND
            }
            _ if self.beam.is_some() => {
                self.navigator.follow(skills, world);
                STAND
            }
            _ => self.navigator.steer(skills, world, repertoire, None).map_or(STAND, dash),
        };
        if !matches!(order, ProxyCommand::Kick { .. }) {
            self.kick_cycles = 0;
        }
        command.set_proxy(order);
        skills.status = Status {
            is_moving: self.beam.is_some(),
            is_kicking: self.kick_cycles > 0,
            is_beaming: self.beam.is_some(),
            travel: self.navigator.route.map(|route| route.travel),
            ..skills.status
        };
        command
    }

    fn kick_or_approach(
        &mut self,
        distance: f64,
        direction: f64,
        repertoire: &Repertoire,
        world: &World,
        skills: &mut Skills,
    ) -> ProxyCommand {
        let (here, ball) = (world.pose(), world.ball().position());
        if self.kick_cycles >= KICK_CYCLES {
            if let Order::Kick { .. } = skills.order {
                skills.order = Order::Stand;
            }
            return STAND;
        }
        let line = Pose { position: ball, heading: direction };
        let is_in_reach = here.position.distance(ball) < KICKING_DISTANCE
            && world.ball().seconds_unseen() < FRESH_SIGHTING;
        if self.kick_cycles > 0 || is_in_reach && !is_in_the_way(line, here.position) {
            self.kick_cycles += 1;
            return kick(distance, wrap_angle(direction - here.heading), here.to_local(ball));
        }

        let ball = world.interception(TOP_SPEED).position;
        let target = kicking_spot(Pose { position: ball, ..line }, here.position);
        let avoidance = &repertoire.parameters.avoidance;
        let route =
            Route::to(here, Pose::facing(target, ball)).past_obstacles_to(ball, world, avoidance);
        self.navigator.route = Some(route);
        // It need not stop to kick, so it does not brake.
        let travel = route.travel.with_length(route.travel.length().max(BRAKING_DISTANCE));
        dash(LocomotionTarget::Along {
            route: Route { travel, ..route },
            max_speed: skills.speed_limit,
        })
    }
}

/// Whether a ball that is kicked along `line` would hit a robot at `position`.
fn is_in_the_way(line: Pose<Field>, position: Vec2<Field>) -> bool {
    let offset = line.to_local(position);
    offset.x() > 0.0 && offset.y().abs() < LEG_CLEARANCE
}

/// The nearest point beside or behind the ball from which it can be kicked along `line`.
fn kicking_spot(line: Pose<Field>, position: Vec2<Field>) -> Vec2<Field> {
    let bearing = line.to_local(position).angle();
    let bearing = bearing.abs().max(FRAC_PI_2).copysign(bearing);
    line.from_local(Vec2::from_angle(bearing) * (KICKING_DISTANCE + LEG_CLEARANCE) / 2.0)
}

/// A kick over `distance`. The proxy weakens it by up to a quarter each for a ball that is far
/// from the torso and for one that is on its left: it measures the bearing from the right side.
fn kick(distance: f64, direction: f64, ball: Vec2<Ground>) -> ProxyCommand {
    let farness = (ball.length() / KICKABLE_DISTANCE).min(1.0);
    let leftness = wrap_angle(ball.angle() + FRAC_PI_2).abs() / PI;
    let efficiency = 1.0 - 0.25 * farness - 0.25 * leftness;
    let power = distance / (METRES_PER_SPEED * SPEED_PER_POWER * efficiency);
    ProxyCommand::Kick { power, direction, elevation: ELEVATION }
}

fn dash(target: LocomotionTarget) -> ProxyCommand {
    let (velocity, turn) = match target {
        LocomotionTarget::Velocity { twist, .. } => (twist.linear, twist.turn * TURN_SECONDS),
        LocomotionTarget::Along { route: Route { travel, .. }, max_speed }
            if travel.length() > FACING_DISTANCE =>
        {
            // The proxy hardly turns at speed, so the robot slows down while it faces away.
            let alignment = travel.angle().cos().max(0.0).powi(2);
            (travel.with_length(alignment * max_speed.min(TOP_SPEED)), travel.angle())
        }
        LocomotionTarget::Along { route, max_speed } => {
            let velocity = route.travel * (TOP_SPEED / BRAKING_DISTANCE);
            (velocity.capped(max_speed.min(TOP_SPEED)), route.turn)
        }
    };
    let fraction = velocity / TOP_SPEED;
    ProxyCommand::Dash { forward: fraction.x(), left: fraction.y(), turn }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kick_makes_up_for_the_proxys_loss_at_each_bearing_of_the_ball() {
        let (ahead, left) = (Vec2::new(0.22, 0.0), Vec2::new(0.0, 0.22));
        for (ball, loss) in [(-left, 0.0), (ahead, 0.125), (-ahead, 0.125), (left, 0.25)] {
            let ProxyCommand::Kick { power, .. } = kick(5.0, 0.0, ball) else { unreachable!() };
            let speed = SPEED_PER_POWER * power * (1.0 - 0.125 - loss);
            assert!((METRES_PER_SPEED * speed - 5.0).abs() < 1e-9, "{ball:?}: {power}");
        }
    }
}
