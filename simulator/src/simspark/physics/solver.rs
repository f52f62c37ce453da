//! One step of all multibodies: collision detection, islands, and integration.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};
use nalgebra::Vector3;
use rabona_kinematics::Part;
use rabona_protocol::simspark::FootPad;

use super::active_set::ConstraintMask;
use super::collider::{Collider, ContactPoint};
use super::contact::{ContactAnchor, DynamicContact, Surface};
use super::island::{self, MAX_DYNAMIC_CONTACTS};
use super::model::MAX_GEOMS;
use super::multibody::Multibody;
use super::system::System;
use super::{narrow_phase, static_geometry};
use crate::islands::label_islands;

/// A point where two multibodies touched during a step.
#[derive(Clone, Copy, Debug)]
pub struct ContactEvent {
    /// Their indices, the lower first.
    pub multibodies: [usize; 2],
    pub parts: [Part; 2],
    contact: ContactPoint,
}

impl ContactEvent {
    pub fn point(&self) -> Vector3<f64> {
        self.contact.point
    }
}

/// Steps multibodies. Its fields are scratch space: no step depends on the one before.
#[derive(Debug)]
pub struct Solver {
    level: Level,
    bounding_spheres: Vec<BoundingSphere>,
    contact_events: Vec<ContactEvent>,
    blown_up: Vec<usize>,
    /// For each multibody, the lowest index among those that contacts connect it to.
    island_of: Vec<usize>,
    /// The multibodies of the island that is being stepped.
    members: Vec<usize>,
    systems: Vec<System>,
    dynamic_contacts: Vec<DynamicContact>,
    violated: Vec<ConstraintMask>,
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::new(self.level)
    }
}

impl Solver {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            bounding_spheres: Vec::new(),
            contact_events: Vec::new(),
            blown_up: Vec::new(),
            island_of: Vec::new(),
            members: Vec::new(),
            systems: Vec::new(),
            dynamic_contacts: Vec::new(),
            violated: Vec::new(),
        }
    }

    /// The SIMD instruction set in use.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Where multibodies touched each other in the last step.
    pub fn contact_events(&self) -> &[ContactEvent] {
        &self.contact_events
    }

    /// The multibodies whose velocities diverged in the last step. They have not moved.
    pub fn blown_up(&self) -> &[usize] {
        &self.blown_up
    }

    /// Advances all multibodies by one cycle.
    pub fn step(&mut self, multibodies: &mut [Multibody]) {
        self.blown_up.clear();
        self.find_contact_events(multibodies);
        let touching = self.contact_events.iter().map(|event| event.multibodies);
        label_islands(&mut self.island_of, multibodies.len(), touching);
        for island in 0..multibodies.len() {
            if self.island_of[island] != island {
                continue;
            }
            self.members.clear();
            self.members.push(island);
            if !self.contact_events.is_empty() {
                let others = island + 1..multibodies.len();
                self.members.extend(others.filter(|&other| self.island_of[other] == island));
            }
            if !self.put_island_to_sleep(multibodies) {
                self.step_island(multibodies);
            }
        }
    }

    fn find_contact_events(&mut self, multibodies: &[Multibody]) {
        self.contact_events.clear();
        self.bounding_spheres.clear();
        self.bounding_spheres.extend(multibodies.iter().map(|multibody| BoundingSphere {
            centre: multibody.position(),
            radius: multibody.model.bounding_radius,
        }));
        for (a, first) in self.bounding_spheres.iter().enumerate() {
            for (b, second) in self.bounding_spheres.iter().enumerate().skip(a + 1) {
                if !first.meets(second.centre, second.radius) {
                    continue;
                }
                let others = colliders_within(&multibodies[b], first);
                for (part, collider) in &colliders_within(&multibodies[a], second) {
                    for (other_part, other) in &others {
                        let contacts = narrow_phase::collide(collider, other).into_iter();
                        self.contact_events.extend(contacts.map(|contact| ContactEvent {
                            multibodies: [a, b],
                            parts: [*part, *other_part],
                            contact,
                        }));
                    }
                }
            }
        }
    }

    /// ODE's auto-disable. Returns whether the island sleeps through this step.
    fn put_island_to_sleep(&self, multibodies: &mut [Multibody]) -> bool {
        let mut all_idle = true;
        for &member in &self.members {
            let multibody = &mut multibodies[member];
            multibody.pads = Default::default();
            // ODE leaves a body without joints or contacts awake, so that it cannot stop in flight.
            if multibody.is_ball() && self.members.len() == 1 {
                let mut is_supported = false;
                static_geometry::contacts(self.level, multibody, |_, _, _| is_supported = true);
                if !is_supported {
                    multibody.root.idle_steps = 0.0;
                }
            }
            all_idle &= multibody.count_idle_step(self.level);
        }
        if all_idle {
            self.members.iter().for_each(|&member| sleep(self.level, &mut multibodies[member]));
        }
        all_idle
    }

    fn step_island(&mut self, multibodies: &mut [Multibody]) {
        let level = self.level;
        if self.systems.len() < self.members.len() {
            self.add_systems();
        }
        for (system, &member) in self.systems.iter_mut().zip(&self.members) {
            let multibody = &multibodies[member];
            system.assemble(level, multibody);
            static_geometry::contacts(level, multibody, |part, patch, surface| {
                system.add_static_contact(level, multibody, part, patch, surface);
            });
        }
        self.find_dynamic_contacts(multibodies);
        let systems = &mut self.systems[..self.members.len()];
        island::solve(level, systems, &mut self.dynamic_contacts, &mut self.violated);

        for (system, &member) in self.systems.iter().zip(&self.members) {
            let multibody = &mut multibodies[member];
            if multibody.advance(level, &system.solution.velocities) {
                load_pads(level, multibody, system);
            } else {
                self.blown_up.push(member);
            }
        }
    }

    /// Not inlined, to keep a system's 20 kB out of the stack frame of every step.
    #[inline(never)]
    fn add_systems(&mut self) {
        self.systems.resize_with(self.members.len(), System::default);
    }

    fn find_dynamic_contacts(&mut self, multibodies: &[Multibody]) {
        let in_island = |event: &ContactEvent| {
            let [first, second] = event.multibodies.map(|index| self.members.binary_search(&index));
            let members = [first.ok()?, second.ok()?];
            let pair = event.multibodies.map(|index| &multibodies[index]);
            let anchors =
                [0, 1].map(|side| ContactAnchor::new(pair[side], event.parts[side], event.point()));
            let surface = match pair.iter().any(|multibody| multibody.is_ball()) {
                true => &Surface::ROBOT_BALL,
                false => &Surface::ROBOT_ROBOT,
            };
            let normal = event.contact.normal.into();
            let separation = (anchors[0].velocity - anchors[1].velocity).dot(normal);
            let target_speed = surface.target_speed(event.contact.depth, separation);
            Some(DynamicContact {
                members,
                anchors,
                normal,
                surface,
                target_speed,
                is_active: true,
            })
        };
        self.dynamic_contacts.clear();
        self.dynamic_contacts
            .extend(self.contact_events.iter().filter_map(in_island).take(MAX_DYNAMIC_CONTACTS));
    }
}

#[derive(Clone, Copy, Debug)]
struct BoundingSphere {
    centre: Vector3<f64>,
    radius: f64,
}

impl BoundingSphere {
    fn meets(&self, centre: Vector3<f64>, radius: f64) -> bool {
        (self.centre - centre).norm_squared() <= (self.radius + radius).powi(2)
    }
}

/// The parts of a multibody that may reach into a sphere.
fn colliders_within(
    multibody: &Multibody,
    sphere: &BoundingSphere,
) -> ArrayVec<(Part, Collider), MAX_GEOMS> {
    let geoms = multibody.model.geoms.iter();
    geoms
        .filter(|geom| sphere.meets(multibody.centre(geom.part), geom.bounding_radius))
        .map(|geom| (geom.part, multibody.collider(geom)))
        .collect()
}

fn pad_of(part: Part) -> Option<usize> {
    FootPad::ALL.iter().position(|pad| Part::After(pad.joint()) == part)
}

/// A sleeping robot's feet still report contact, without force.
fn sleep(level: Level, multibody: &mut Multibody) {
    multibody.sleep();
    if multibody.is_ball() {
        return;
    }
    let mut pads = multibody.pads;
    static_geometry::contacts(level, multibody, |part, _, _| {
        if let Some(pad) = pad_of(part) {
            pads[pad].is_touching = true;
        }
    });
    multibody.pads = pads;
}

fn load_pads(level: Level, multibody: &mut Multibody, system: &System) {
    dispatch!(level, simd => {
        for contact in &system.static_contacts {
            if let Some(pad) = pad_of(contact.part) {
                let velocity = system.solution.velocities.of(contact.part);
                contact.add_load(simd, velocity, &mut multibody.pads[pad]);
            }
        }
    });
}
