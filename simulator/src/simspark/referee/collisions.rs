//! Which players touch each other, and where.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Part, Vec2};
use rabona_protocol::PlayerId;
use rabona_protocol::simspark::FootPad;

use crate::simspark::physics::ContactEvent;
use crate::simspark::state::SimulationState;

/// Two players who have touched during a step.
pub struct Collision {
    /// Each with the index of its robot.
    pub pair: [(usize, PlayerId); 2],
    pub point: Vec2<Field>,
}

/// One for each pair of players, whose contacts follow each other in `contact_events`.
pub fn collisions(state: &SimulationState, contact_events: &[ContactEvent]) -> Vec<Collision> {
    let collision = |contacts: &[ContactEvent]| {
        let [a, b] =
            contacts[0].multibodies.map(|index| Some((index, state.robots.get(index)?.player?)));
        let pair = [a?, b?];
        let points = contacts.iter().map(|it| (it.parts, Vec2::from_raw(it.point().xy())));
        Some(Collision { pair, point: mean_point(points)? })
    };
    contact_events.chunk_by(|a, b| a.multibodies == b.multibodies).filter_map(collision).collect()
}

/// On the server, every part but a foot reports each of its contact points, and the reports are
/// averaged. So a point counts twice between two bodies, and not at all between two feet.
fn mean_point(contacts: impl Iterator<Item = ([Part; 2], Vec2<Field>)>) -> Option<Vec2<Field>> {
    let is_foot = |part: &Part| FootPad::ALL.iter().any(|pad| Part::After(pad.joint()) == *part);
    let reports = contacts
        .flat_map(|(parts, point)| parts.into_iter().filter(|it| !is_foot(it)).map(move |_| point));
    let (sum, count) = reports.fold((Vec2::zero(), 0.0), |(sum, n), point| (sum + point, n + 1.0));
    (count > 0.0).then(|| sum / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_collision_is_at_the_mean_of_the_points_that_its_parts_report() {
        let foot = Part::After(FootPad::ALL[0].joint());
        let [bodies, trip, feet] = [[Part::Torso; 2], [foot, Part::Torso], [foot; 2]];
        let contacts = [(bodies, 1.0), (trip, 4.0), (feet, 100.0)];
        let mean = |contacts: &[([Part; 2], f64)]| {
            mean_point(contacts.iter().map(|&(parts, x)| (parts, Vec2::new(x, 0.0))))
        };
        assert_eq!(mean(&contacts), Some(Vec2::new(2.0, 0.0)));
        assert_eq!(mean(&contacts[2..]), None);
    }
}
