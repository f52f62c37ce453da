//! The referee's test for self-collision. In the dynamics, one robot's parts pass through each other.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use nalgebra::Isometry3;
use rabona_kinematics::nao::self_collision::FOUL_DEPTH;
use rabona_kinematics::{Joints, Part, RobotType};

use super::cuboids::is_foul_overlap;
use super::model::MAX_GEOMS;
use super::multibody::Multibody;

/// The pairs of parts that would be a self-collision foul in a robot with these joint angles.
pub fn self_collisions(robot_type: RobotType, angles: &Joints<f64>) -> Vec<[Part; 2]> {
    let mut pairs = Vec::new();
    Multibody::robot(robot_type, &Isometry3::identity(), angles)
        .self_collisions(|pair| pairs.push(pair));
    pairs
}

impl Multibody {
    /// Reports every pair of parts that is a self-collision foul.
    pub fn self_collisions(&self, mut report: impl FnMut([Part; 2])) {
        let geoms = &self.model.geoms;
        let candidates = dispatch!(Level::new(), simd => self.overlap_candidates(simd));
        for (first, mut partners) in geoms.iter().zip(candidates) {
            while partners != 0 {
                let second = &geoms[partners.trailing_zeros() as usize];
                partners &= partners - 1;
                if is_foul_overlap([&self.collider(first), &self.collider(second)]) {
                    report([first.part, second.part]);
                }
            }
        }
    }

    /// The broad phase: for each geom, a bit for each that it may overlap deeply enough.
    ///
    /// Their bounding spheres must overlap by that much, and so must the spheres' projections on
    /// the cross product of their y axes. The server does not normalise that axis, and it is short
    /// for most pairs.
    #[inline(always)]
    fn overlap_candidates<S: Simd>(&self, simd: S) -> [u16; MAX_GEOMS] {
        // The margin covers the rounding of `f32`.
        let depth = 0.99 * FOUL_DEPTH as f32;
        let mut centres = [[0.0; MAX_GEOMS]; 3];
        let (mut y_axes, mut radii) = (centres, [0.0; MAX_GEOMS]);
        for (index, geom) in (0..MAX_GEOMS).zip(&self.model.geoms) {
            let (centre, axes) = (self.centre(geom.part) - self.position(), self.axes(geom.part));
            for axis in 0..3 {
                (centres[axis][index], y_axes[axis][index]) =
                    (centre[axis] as f32, axes[(axis, 1)] as f32);
            }
            radii[index] = geom.bounding_radius as f32;
        }
        let (all_centres, all_axes) = (load_rows(simd, &centres), load_rows(simd, &y_axes));
        let all_radii = f32x16::load_array_ref(simd, &radii);
        let mut candidates = self.model.self_collision_partners;
        for (index, partners) in candidates.iter_mut().enumerate().filter(|(_, bits)| **bits != 0) {
            let (mut squared_distance, mut cosine) =
                (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
            for axis in 0..3 {
                let offset = all_centres[axis] - centres[axis][index];
                squared_distance = offset.mul_add(offset, squared_distance);
                cosine = all_axes[axis].mul_add(y_axes[axis][index], cosine);
            }
            let reach = all_radii + radii[index];
            let is_near = squared_distance.simd_lt((reach - depth) * (reach - depth));
            let is_skew = (cosine.mul_add(-cosine, 1.0) * reach * reach).simd_ge(depth * depth);
            *partners &= (is_near & is_skew).to_bitmask() as u16;
        }
        candidates
    }
}

#[inline(always)]
fn load_rows<S: Simd>(simd: S, [x, y, z]: &[[f32; MAX_GEOMS]; 3]) -> [f32x16<S>; 3] {
    [
        f32x16::load_array_ref(simd, x),
        f32x16::load_array_ref(simd, y),
        f32x16::load_array_ref(simd, z),
    ]
}

#[cfg(test)]
mod tests {
    use rabona_kinematics::nao::self_collision::deepest_overlap;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    #[test]
    fn the_broad_phase_loses_no_collision() {
        let (mut rng, mut found) = (Pcg64Mcg::seed_from_u64(1), 0);
        for robot_type in RobotType::NAO.into_iter().cycle().take(6000) {
            let link = |joint| robot_type.model().link(joint);
            let angles = Joints::from_fn(|joint| {
                link(joint).map_or(0.0, |link| rng.random_range(link.limits.clone()))
            });
            let robot = Multibody::robot(robot_type, &Isometry3::identity(), &angles);
            let mut expected = Vec::new();
            for (first, partners) in
                robot.model.geoms.iter().zip(robot.model.self_collision_partners)
            {
                for (bit, second) in robot.model.geoms.iter().enumerate() {
                    let colliders = [&robot.collider(first), &robot.collider(second)];
                    if partners >> bit & 1 == 1 && is_foul_overlap(colliders) {
                        expected.push([first.part, second.part]);
                    }
                }
            }
            assert_eq!(self_collisions(robot_type, &angles), expected);
            let depth = deepest_overlap(robot_type, &angles, 0.9 * FOUL_DEPTH);
            assert_eq!(depth >= FOUL_DEPTH, !expected.is_empty(), "the agent measures otherwise");
            found += expected.len();
        }
        assert!(found > 20, "{found}");
    }
}
