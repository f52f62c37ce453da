//! A film strip of a motion, from the side and from the front.

use std::f64::consts::TAU;
use std::path::Path;

use anyhow::Result;
use nalgebra::{Isometry3, Point3, Translation3, Vector3};
use plotters::prelude::*;
use rabona_kinematics::{BodySide, Limb, Part, RobotType, Shape};
use rabona_protocol::League;

use super::play::{Rollout, Sample};
use crate::analysis::stature::stature;
use crate::util::files::create_new;
use crate::util::picture::{Canvas, FONT, INK, PALETTE, png};

const COLUMNS: usize = 12;
const CELL: (u32, u32) = (160, 190);
/// The height of what a cell shows, in statures.
const CELL_HEIGHT: f64 = 2.0;
const GROUND_PIXELS: i32 = 14;
const GREY: RGBColor = RGBColor(170, 175, 185);

/// A flat piece of a body, in field coordinates.
struct Facet {
    corners: Vec<Point3<f64>>,
    colour: RGBColor,
}

/// The directions to the right of a picture, and towards its viewer.
#[derive(Clone, Copy)]
struct View {
    right: Vector3<f64>,
    near: Vector3<f64>,
}

/// From the side and from the front of a robot that faces along x.
fn views() -> [View; 2] {
    [
        View { right: Vector3::x(), near: -Vector3::y() },
        View { right: Vector3::y(), near: Vector3::x() },
    ]
}

/// One moment in both views, side by side.
pub fn draw_still(canvas: &Canvas<'_>, robot_type: RobotType, sample: &Sample) -> Result<()> {
    let cells = canvas.split_evenly((1, 2));
    cells.iter().zip(views()).try_for_each(|(cell, view)| draw(cell, robot_type, sample, view))
}

pub fn write_film(path: &Path, robot_type: RobotType, rollout: &Rollout) -> Result<()> {
    let Rollout { samples, motion_samples, .. } = rollout;
    let during = (0..COLUMNS - 1).map(|column| column * (motion_samples - 1) / (COLUMNS - 2));
    let mut chosen: Vec<_> = during.chain([samples.len() - 1]).collect();
    chosen.dedup();
    let views = views();
    let picture = png((CELL.0 * chosen.len() as u32, CELL.1 * views.len() as u32), |canvas| {
        let cells = canvas.split_evenly((views.len(), chosen.len()));
        let shots =
            views.iter().flat_map(|view| chosen.iter().map(move |&index| (view, &samples[index])));
        cells
            .iter()
            .zip(shots)
            .try_for_each(|(cell, (view, sample))| draw(cell, robot_type, sample, *view))
    })?;
    create_new(path, &picture)
}

fn draw(cell: &Canvas<'_>, robot_type: RobotType, sample: &Sample, view: View) -> Result<()> {
    let (robot, model) = (robot_type.robot(), robot_type.model());
    let (torso, skeleton) = (sample.truth.torso, model.skeleton(&sample.angles));
    let ball = Translation3::from(sample.truth.ball.raw()).into();
    let mut facets =
        facets_of(Shape::Sphere(League::of(robot).pitch.ball_radius), &ball, PALETTE[2], view);
    for (part, solid) in model.parts() {
        let pose = (torso * skeleton.pose(part)).raw() * solid.placement;
        facets.extend(facets_of(solid.shape, &pose, colour(part), view));
    }
    let nearness = |facet: &Facet| {
        facet.corners.iter().map(|corner| corner.coords.dot(&view.near)).sum::<f64>()
            / facet.corners.len() as f64
    };
    facets.sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));

    let [width, height] = <[u32; 2]>::from(cell.dim_in_pixel()).map(|size| size as i32);
    let pixels_per_metre = f64::from(height) / (CELL_HEIGHT * stature(robot));
    let (middle, ground) =
        (torso.point(skeleton.centre_of_mass()).raw().dot(&view.right), height - GROUND_PIXELS);
    let pixel = |point: &Point3<f64>| {
        let across = (point.coords.dot(&view.right) - middle) * pixels_per_metre;
        (width / 2 + across.round() as i32, ground - (point.z * pixels_per_metre).round() as i32)
    };
    cell.draw(&Rectangle::new(
        [(2, ground), (width - 2, height - 4)],
        PALETTE[2].mix(0.25).filled(),
    ))?;
    for facet in &facets {
        let outline: Vec<_> =
            facet.corners.iter().chain(facet.corners.first()).map(pixel).collect();
        if outline.iter().any(|(x, y)| (0..width).contains(x) && (0..height).contains(y)) {
            cell.draw(&Polygon::new(outline.clone(), facet.colour.filled()))?;
            cell.draw(&PathElement::new(outline, INK.mix(0.5)))?;
        }
    }
    let (warning, ink) =
        if sample.truth.has_self_collision { (" self-collision", &RED) } else { ("", &INK) };
    Ok(cell.draw_text(
        &format!("{:.2} s{warning}", sample.seconds),
        &(FONT, 17, ink).into_text_style(cell),
        (6, 4),
    )?)
}

fn colour(part: Part) -> RGBColor {
    match part {
        Part::After(joint) => match joint.limb() {
            Limb::Arm(BodySide::Left) | Limb::Leg(BodySide::Left) => PALETTE[0],
            Limb::Arm(BodySide::Right) | Limb::Leg(BodySide::Right) => PALETTE[1],
            Limb::Head | Limb::Waist => GREY,
        },
        Part::Torso => GREY,
    }
}

fn facets_of(shape: Shape, pose: &Isometry3<f64>, colour: RGBColor, view: View) -> Vec<Facet> {
    let rounded = |radius: f64, half_length: f64| {
        let axis = pose * Vector3::z() * half_length;
        let rim = (0..20).map(|step| (f64::from(step) * TAU / 20.0).sin_cos());
        let outwards = rim.map(|(sin, cos)| view.right * cos + Vector3::z() * sin);
        let corners = outwards
            .map(|out| pose * Point3::origin() + out * radius + axis * out.dot(&axis).signum());
        vec![Facet { corners: corners.collect(), colour }]
    };
    let half = match shape {
        Shape::Cuboid(half) => half,
        Shape::Sphere(radius) => return rounded(radius, 0.0),
        Shape::Capsule { radius, half_length } => return rounded(radius, half_length),
    };
    let faces = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]);
    let visible =
        faces.filter(|&(axis, sign)| (pose * Vector3::ith(axis, sign)).dot(&view.near) > 0.0);
    let facets = visible.map(|(axis, sign)| {
        let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|(u, v)| {
            let corner = Vector3::ith(axis, sign)
                + Vector3::ith((axis + 1) % 3, u)
                + Vector3::ith((axis + 2) % 3, v);
            pose * Point3::from(corner.component_mul(&half))
        });
        Facet { corners: corners.into(), colour }
    });
    facets.collect()
}
