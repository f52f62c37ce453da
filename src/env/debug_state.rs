//! What a player believes and intends, for the viewer and RoboViz.

use std::sync::Arc;

use arrayvec::ArrayVec;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};

use crate::skills::{DIVE, GOALKEEPING};
use crate::soccer::{Drawing, Handle, MAX_OPTIONS, Order, Shape, Skills, WeighedOption, World};

/// How far a path follows the present direction of travel, in metres.
const LEAD: f64 = 1.0;

/// In the server's frame.
#[derive(Clone, Debug)]
pub struct DebugState {
    pub pose: Pose<Field>,
    pub ball: Vec2<Field>,
    pub role: String,
    pub skill: &'static str,
    /// Where the player wants itself or the ball to be.
    pub target: Option<Vec2<Field>>,
    /// The points between it and the target, until it has arrived.
    pub waypoints: ArrayVec<Vec2<Field>, 2>,
    /// What the player on the ball has evaluated, best first.
    pub options: ArrayVec<WeighedOption, MAX_OPTIONS>,
    /// The behaviour's own.
    pub drawings: Vec<Drawing>,
}

impl Skills {
    fn is_dive(&self, motion: &Handle) -> bool {
        self.capabilities.dive.as_ref().is_some_and(|dive| Arc::ptr_eq(dive, motion))
    }

    pub(crate) fn debug_state(&self, world: &World) -> DebugState {
        let (here, ball, side) = (world.pose(), world.ball().position(), world.game().side());
        let (order, via) = match self.order {
            Order::Stand => ("stand", None),
            Order::Save => (GOALKEEPING, None),
            Order::Walk { .. } => ("walk", None),
            Order::Sprint { .. } => ("sprint", None),
            Order::Perform { name, .. } => (name, None),
            Order::GoTo(_) => ("go to", None),
            Order::TurnTo(_) | Order::TurnBy(_) => ("turn", None),
            Order::Kick { .. } => ("walk up", Some(ball)),
            Order::Dribble { .. } => ("dribble", Some(ball)),
            Order::Play { ref motion, .. } if self.is_dive(motion) => (DIVE, None),
            Order::Play { .. } => ("motion", None),
            Order::Pose(_) => ("joints", None),
        };
        let target = self.target(world);
        let skill =
            self.status.skill.unwrap_or(if self.status.is_beaming { "beam" } else { order });
        let lead = via.or(target).zip(self.status.travel).map(|(end, travel)| {
            here.from_local(travel.capped(LEAD.min(end.distance(here.position))))
        });
        let waypoints = lead.into_iter().chain(via).filter(|_| !self.status.has_arrived);
        let options = self.options.0.iter();
        let drawings = self.canvas.drawings.iter().map(|&drawing| Drawing {
            at: side.view(drawing.at),
            shape: match drawing.shape {
                Shape::Line { to } => Shape::Line { to: side.view(to) },
                other => other,
            },
            ..drawing
        });
        DebugState {
            drawings: drawings.collect(),
            options: options
                .map(|&it| WeighedOption { target: side.view(it.target), ..it })
                .collect(),
            pose: Pose {
                position: side.view(here.position),
                heading: side.view_heading(here.heading),
            },
            ball: side.view(ball),
            role: self.role.to_string(),
            skill,
            target: target.map(|target| side.view(target)),
            waypoints: waypoints.map(|point| side.view(point)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use rabona_kinematics::{Joints, RobotType};

    use super::*;
    use crate::soccer::WeighedOptions;
    use crate::team::Team;

    #[test]
    fn a_later_order_overrules_the_chosen_option() {
        let mut options = WeighedOptions::default();
        let target = Vec2::new(15.0, 0.0);
        options.add("shot", target, 0.5);
        let orders: [fn(&mut Skills); 4] = [
            Skills::stand,
            |skills| skills.dribble(1.0),
            |skills| skills.set_joints(Joints::default()),
            |skills| skills.beam(Pose::new(-1.0, 0.0, 0.0)),
        ];
        for order in orders {
            let mut skills = Team::default().agent(RobotType::default()).skills;
            skills.kick(0.0);
            skills.show_options(&options);
            assert!(skills.options.0[0].is_chosen);
            order(&mut skills);
            assert!(!skills.options.0[0].is_chosen);
        }
    }
}
