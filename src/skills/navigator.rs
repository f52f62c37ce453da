//! Turns an order into where the legs are to go, and how fast.

use std::mem::{replace, take};

use rabona_kinematics::{Vec2, wrap_angle};

use super::avoidance::{Destination, safe_speed};
use super::goal_net::speed_near_goal;
use super::kicker::{Kicker, Strike};
use super::locomotion::{Integrator, LocomotionTarget};
use super::repertoire::Repertoire;
use super::route::Route;
use crate::soccer::{Order, Skills, World};

#[derive(Clone, Debug, Default)]
pub struct Navigator {
    /// Where the robot walks now.
    pub route: Option<Route>,
    pub(super) kicker: Kicker,
    integrator: Integrator,
    last_heading: f64,
}

impl Navigator {
    /// Follows the robot through a cycle, and returns the angle by which it has turned.
    pub fn follow(&mut self, skills: &mut Skills, world: &World) -> f64 {
        if take(&mut skills.is_new_order) {
            self.integrator = Integrator::default();
        }
        self.route = None;
        let heading = world.pose().heading;
        wrap_angle(heading - replace(&mut self.last_heading, heading))
    }

    /// [`Self::follow`], in a cycle in which the legs are free to go. Returns none to stand.
    pub fn steer(
        &mut self,
        skills: &mut Skills,
        world: &World,
        repertoire: &Repertoire,
        playing: Option<&'static str>,
    ) -> Option<LocomotionTarget> {
        let (here, turned) = (world.pose(), self.follow(skills, world));
        let (parameters, speed) = (&repertoire.parameters, skills.top_speed());
        let go_to = |pose| {
            Route::to(here, pose).past_obstacles(world, Destination::Place, &parameters.avoidance)
        };
        let route = match &mut skills.order {
            Order::Stand | Order::Save | Order::Play { .. } | Order::Pose(_) => return None,
            &mut Order::Walk(twist) => {
                let gain = repertoire.handling().velocity_gain;
                self.integrator.update(twist, turned, world.velocity(), gain);
                return Some(LocomotionTarget::Velocity { twist, integrator: self.integrator });
            }
            Order::Sprint { heading } => {
                let turn = wrap_angle(*heading - here.heading);
                let route = Route { travel: Vec2::from_angle(turn) * world.pitch().length, turn };
                return Some(LocomotionTarget::Along { route, max_speed: f64::INFINITY });
            }
            Order::Perform { goal, .. } => go_to(goal.pose?),
            Order::Kick { kick, direction } => {
                self.kicker.route(&Strike::new(*kick, *direction, repertoire), world, speed)
            }
            Order::Dribble { direction } => {
                Route::through_ball(world, *direction, speed, parameters)
            }
            Order::GoTo(pose) => go_to(*pose),
            Order::TurnTo(heading) => Route::turn(wrap_angle(*heading - here.heading)),
            Order::TurnBy(angle) => {
                *angle -= turned;
                Route::turn(*angle)
            }
        };
        self.route = Some(route);
        let has_end = !matches!(skills.order, Order::Kick { .. } | Order::Dribble { .. });
        // Hysteresis, which is wider for a learned gait, as it sways while it comes to rest.
        let slack = match (skills.status.has_arrived, playing) {
            (false, _) => 1.0,
            (true, None) => 2.0,
            (true, Some(_)) => 4.0,
        };
        skills.status.has_arrived = has_end && route.is_at_end(slack, &parameters.gait);
        if skills.status.has_arrived {
            return None;
        }

        let situation = repertoire.situation(world, &skills.order, playing);
        let length = route.travel.length();
        let room = if has_end { length } else { length.min(situation.ball_distance()) };
        let mut learned = repertoire.policies.iter();
        let limit = learned
            .find_map(|it| it.skill.entry_speed(&situation, room, route.turn))
            .unwrap_or_else(|| situation.handling.stopping_within(room, &parameters.gait))
            .min(skills.speed_limit)
            .min(parameters.gait.route_pace)
            .min(speed_near_goal(world.pitch(), here.position, &parameters.avoidance));
        let destination = if has_end { Destination::Place } else { Destination::Ball };
        let max_speed = safe_speed(&route, limit, world, destination, &parameters.avoidance);
        Some(LocomotionTarget::Along { route, max_speed })
    }
}
