//! Properties of the five bodies and their kinematics.

use nalgebra::UnitQuaternion;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{
    BodySide, Joint, Joints, Part, Pose, RobotType, Transform, Vec2, Vec3, nao, trig,
};

fn postures() -> impl Strategy<Value = (RobotType, Joints<f64>)> {
    (0..5usize, prop::array::uniform24(0.0..1.0)).prop_map(|(index, shares)| {
        let robot_type = RobotType::NAO[index];
        let angles = Joints::from_fn(|joint| {
            robot_type.model().link(joint).map_or(0.0, |link| {
                link.limits.start()
                    + shares[joint as usize] * (link.limits.end() - link.limits.start())
            })
        });
        (robot_type, angles)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn forward_of_inverse_is_within_a_tenth_of_a_millimetre((robot_type, angles) in postures()) {
        let model = robot_type.model();
        for side in BodySide::BOTH {
            let target = model.sole(side, &angles);
            // A hip below the ankle, seen from the sole, is the leg's second solution.
            if target.inverse().point(model.hip(side)).z() < 0.055 {
                continue;
            }
            let solution = nao::solve_leg(model, side, &target);
            let mut solved = Joints::default();
            solution.apply(&mut solved);
            let reached = model.sole(side, &solved);
            prop_assert!(solution.is_exact());
            prop_assert!(reached.origin().distance(target.origin()) < 1e-7);
            prop_assert!(reached.rotation().angle_to(&target.rotation()) < 1e-6);
        }
    }

    #[test]
    fn any_target_gives_angles_within_the_limits(
        index in 0..5usize,
        position in prop::array::uniform3(prop_oneof![-1.0..1.0, any::<f64>(), Just(f64::NAN)]),
        turn in prop::array::uniform3(-3.0..3.0),
    ) {
        let model = RobotType::NAO[index].model();
        let target = Transform::new(Vec3::from_raw(position.into()), UnitQuaternion::new(nalgebra::Vector3::from(turn)));
        let mut angles = Joints::default();
        let solution = nao::solve_leg(model, BodySide::Right, &target);
        solution.apply(&mut angles);
        for (joint, link) in model.links() {
            prop_assert!(link.limits.contains(&angles[joint]));
        }
        if solution.is_exact() {
            prop_assert!(model.sole(BodySide::Right, &angles).origin().distance(target.origin()) < 1e-4);
        }
    }

    #[test]
    fn mirrored_angles_mirror_every_part((robot_type, angles) in postures()) {
        let model = robot_type.model();
        let (skeleton, mirror) = (model.skeleton(&angles), model.skeleton(&angles.mirrored()));
        for (joint, _) in model.links() {
            let here = skeleton.pose(Part::After(joint)).origin();
            let there = mirror.pose(Part::After(joint.mirrored())).origin();
            prop_assert!(there.distance(Vec3::new(here.x(), -here.y(), here.z())) < 1e-12);
        }
        prop_assert!((skeleton.centre_of_mass().y() + mirror.centre_of_mass().y()).abs() < 1e-12);
    }

    #[test]
    fn sine_and_cosine_match_the_standard_librarys(angle in prop_oneof![-7.0..7.0, -2e5..2e5_f64]) {
        let (sin, cos) = trig::sin_cos(angle);
        prop_assert!((sin - angle.sin()).abs() < 1e-15 && (cos - angle.cos()).abs() < 1e-15);
    }

    #[test]
    fn the_arctangent_matches_the_standard_librarys(y in -1.0..1.0_f64, x in -1.0..1.0, exponent in -9..9) {
        let y = y * 3_f64.powi(exponent);
        prop_assert!((trig::atan2(y, x) - y.atan2(x)).abs() < 1e-15);
    }

    #[test]
    fn a_pose_maps_points_there_and_back(pose in prop::array::uniform3(-9.0..9.0), x in -9.0..9.0, y in -9.0..9.0) {
        let (pose, point) = (Pose::<Field>::new(pose[0], pose[1], pose[2]), Vec2::new(x, y));
        prop_assert!(pose.from_local(pose.to_local(point)).distance(point) < 1e-12);
    }
}

#[test]
fn every_type_has_the_servers_mass() {
    for robot_type in RobotType::NAO {
        assert!((robot_type.model().mass() - 4.6071).abs() < 1e-5);
    }
}

#[test]
fn straight_legs_reach_the_servers_standing_heights() {
    for (robot_type, height) in
        RobotType::NAO.into_iter().zip([0.385, 0.42164, 0.385, 0.4407368, 0.385])
    {
        let sole = robot_type.model().sole(BodySide::Left, &Joints::default());
        assert!((sole.origin().z() + height).abs() < 1e-6, "type {robot_type}");
        assert!((robot_type.model().standing_height() - height).abs() < 1e-6);
    }
}

#[test]
fn the_t1_has_the_servers_mass_and_height_and_is_symmetric() {
    let model = RobotType::T1.model();
    assert!((model.mass() - 31.614357).abs() < 1e-5);
    let sole = model.sole(BodySide::Left, &Joints::default()).origin();
    assert!((sole.z() + model.standing_height()).abs() < 1e-12);
    assert!((model.standing_height() - 0.6735).abs() < 2e-4);
    let angles = Joints::from_fn(|joint| 0.1 + 0.02 * joint as usize as f64);
    let (skeleton, mirror) = (model.skeleton(&angles), model.skeleton(&angles.mirrored()));
    for &joint in model.joints() {
        let here = skeleton.pose(Part::After(joint)).point(Vec3::new(0.1, 0.0, 0.1));
        let there = mirror.pose(Part::After(joint.mirrored())).point(Vec3::new(0.1, 0.0, 0.1));
        assert!(there.distance(Vec3::new(here.x(), -here.y(), here.z())) < 1e-12, "{joint:?}");
    }
}

#[test]
fn a_target_out_of_reach_stretches_the_leg_towards_it() {
    let model = RobotType::NAO[0].model();
    let target = Transform::new(Vec3::new(0.1, 0.055, -0.8), UnitQuaternion::identity());
    let solution = nao::solve_leg(model, BodySide::Left, &target);
    let mut angles = Joints::default();
    solution.apply(&mut angles);
    assert!(!solution.is_exact());
    assert!(angles[Joint::LeftKnee].abs() < 0.02);
    assert!(model.sole(BodySide::Left, &angles).origin().x() > 0.02);
}

#[test]
fn trigonometry_treats_zeros_infinities_and_nan_as_the_standard_library_does() {
    let agree = |a: f64, b: f64| (a - b).abs() < 1e-15 || a.is_nan() && b.is_nan();
    let values = [0.0, -0.0, 1.0, -1.0, 5e-324, f64::MAX, f64::INFINITY, -f64::INFINITY, f64::NAN];
    for y in values {
        let (sin, cos) = trig::sin_cos(y);
        assert!(agree(sin, y.sin()) && agree(cos, y.cos()), "{y}");
        for x in values {
            assert!(agree(trig::atan2(y, x), y.atan2(x)), "{y}, {x}");
        }
    }
}
