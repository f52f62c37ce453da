//! One step of all multibodies: collision detection, islands, and integration.

use arrayvec::ArrayVec;
use fearless_simd::Level;
use nalgebra::Vector3;
use rabona_kinematics::Part;
use rabona_protocol::FootPad;

use super::active_set::ConstraintMask;
use super::collider::ContactPoint;
use super::contact::{ContactAnchor, DynamicContact, StaticContact, Surface};
use super::island::{self, MAX_DYNAMIC_CONTACTS};
use super::multibody::Multibody;
use super::system::System;
use super::{narrow_phase, static_geometry};

/// A point where two multibodies touched during a step.
#[derive(Clone, Copy, Debug)]
pub struct ContactEvent {
    /// Their places in the list of multibodies, the lower first.
    pub multibodies: [usize; 2],
    pub parts: [Part; 2],
    touch: ContactPoint,
}

impl ContactEvent {
    pub fn point(&self) -> Vector3<f64> {
        self.touch.point
    }
}

/// Steps multibodies. It keeps nothing from one step to the next but memory to work in.
#[derive(Debug)]
pub struct Solver {
    level: Level,
    contact_events: Vec<ContactEvent>,
    blown_up: Vec<usize>,
    /// For each multibody, the lowest of the multibodies that it is joined to by contacts.
    island_of: Vec<usize>,
    members: Vec<usize>,
    systems: Vec<System>,
    dynamic_contacts: Vec<DynamicContact>,
    mask: Vec<ConstraintMask>,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            level: Level::new(),
            contact_events: Vec::new(),
            blown_up: Vec::new(),
            island_of: Vec::new(),
            members: Vec::new(),
            systems: Vec::new(),
            dynamic_contacts: Vec::new(),
            mask: Vec::new(),
        }
    }
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Solver {
    /// Where multibodies touched each other in the last step.
    pub fn contact_events(&self) -> &[ContactEvent] {
        &self.contact_events
    }

    /// The multibodies that the last step would have torn apart. They have not moved.
    pub fn blown_up(&self) -> &[usize] {
        &self.blown_up
    }

    /// Advances all multibodies by one cycle.
    pub fn step(&mut self, multibodies: &mut [Multibody]) {
        self.blown_up.clear();
        self.find_contact_events(multibodies);
        self.island_of.clear();
        self.island_of.extend(0..multibodies.len());
        for event in &self.contact_events {
            let [a, b] = event.multibodies.map(|multibody| self.island_of[multibody]);
            self.island_of
                .iter_mut()
                .filter(|island| **island == a.max(b))
                .for_each(|island| *island = a.min(b));
        }
        for island in 0..multibodies.len() {
            self.members.clear();
            match self.contact_events.is_empty() {
                true => self.members.push(island),
                false => self.members.extend(
                    (island..multibodies.len())
                        .filter(|&multibody| self.island_of[multibody] == island),
                ),
            }
            self.step_island(multibodies);
        }
    }

    fn find_contact_events(&mut self, multibodies: &[Multibody]) {
        self.contact_events.clear();
        for (a, first) in multibodies.iter().enumerate() {
            for (b, second) in multibodies.iter().enumerate().skip(a + 1) {
                let bounding_radius = first.model.bounding_radius + second.model.bounding_radius;
                if (first.position() - second.position()).norm_squared()
                    > bounding_radius * bounding_radius
                {
                    continue;
                }
                let geoms = second.model.geoms.iter();
                let others: ArrayVec<_, 16> =
                    geoms.map(|geom| (geom.part, second.collider(geom))).collect();
                for geom in &first.model.geoms {
                    let collider = first.collider(geom);
                    for (part, other) in &others {
                        let touches = narrow_phase::collide(&collider, other).into_iter();
                        self.contact_events.extend(touches.map(|touch| ContactEvent {
                            multibodies: [a, b],
                            parts: [geom.part, *part],
                            touch,
                        }));
                    }
                }
            }
        }
    }

    fn step_island(&mut self, multibodies: &mut [Multibody]) {
        let mut all_idle = true;
        for &member in &self.members {
            let multibody = &mut multibodies[member];
            multibody.pads = Default::default();
            // ODE leaves a body without joints or contacts awake, so that it cannot stop in flight.
            let is_flying = multibody.model.rows.is_empty()
                && self.members.len() == 1
                && !is_supported(multibody);
            if is_flying {
                multibody.root.idle_steps = 0.0;
            }
            all_idle &= multibody.count_idle_step(self.level);
        }
        if all_idle {
            self.members.iter().for_each(|&member| rest(&mut multibodies[member]));
            return;
        }

        if self.systems.len() < self.members.len() {
            self.systems.resize_with(self.members.len(), System::default);
        }
        for (system, &member) in self.systems.iter_mut().zip(&self.members) {
            let multibody = &multibodies[member];
            system.assemble(self.level, multibody);
            static_geometry::touches(multibody, |part, touch, surface| {
                system.add_static_contact(StaticContact::new(multibody, part, touch, surface))
            });
        }
        self.find_dynamic_contacts(multibodies);
        island::solve(
            self.level,
            &mut self.systems[..self.members.len()],
            &mut self.dynamic_contacts,
            &mut self.mask,
        );

        for (system, &member) in self.systems.iter().zip(&self.members) {
            let multibody = &mut multibodies[member];
            multibody.saturation = system.saturation;
            if multibody.advance(self.level, &system.solution.velocities) {
                load_pads(multibody, system);
            } else {
                self.blown_up.push(member);
            }
        }
    }

    fn find_dynamic_contacts(&mut self, multibodies: &[Multibody]) {
        let dynamic_contacts = self.contact_events.iter().filter_map(
            |&ContactEvent { multibodies: pair, parts, touch }| {
                let [first, second] =
                    pair.map(|multibody| self.members.binary_search(&multibody).ok());
                let members = [first?, second?];
                let anchors = [0, 1].map(|side| {
                    ContactAnchor::new(&multibodies[pair[side]], parts[side], touch.point)
                });
                let has_ball =
                    pair.iter().any(|&multibody| multibodies[multibody].model.rows.is_empty());
                let surface = if has_ball { Surface::ROBOT_BALL } else { Surface::ROBOT_ROBOT };
                let normal = touch.normal.into();
                let constraint = surface.constraint(
                    touch.depth,
                    (anchors[0].velocity - anchors[1].velocity).dot(normal),
                );
                Some(DynamicContact { members, anchors, normal, constraint })
            },
        );
        self.dynamic_contacts.clear();
        self.dynamic_contacts.extend(dynamic_contacts.take(MAX_DYNAMIC_CONTACTS));
    }
}

fn is_supported(multibody: &Multibody) -> bool {
    let mut is_supported = false;
    static_geometry::touches(multibody, |_, _, _| is_supported = true);
    is_supported
}

fn pad_of(part: Part) -> Option<usize> {
    FootPad::ALL.iter().position(|pad| Part::After(pad.joint()) == part)
}

/// A sleeping multibody's feet still touch, without force.
fn rest(multibody: &mut Multibody) {
    multibody.sleep();
    let mut pads = multibody.pads;
    static_geometry::touches(multibody, |part, _, _| {
        pad_of(part).into_iter().for_each(|pad| pads[pad].is_touching = true)
    });
    multibody.pads = pads;
}

fn load_pads(multibody: &mut Multibody, system: &System) {
    for contact in &system.static_contacts {
        let Some(pad) = pad_of(contact.part) else { continue };
        let velocity = system.solution.velocities.of(contact.part).velocity_at(contact.arm).linear;
        let (pad, force) =
            (&mut multibody.pads[pad], contact.constraint.force(contact.normal, velocity));
        pad.is_touching = true;
        pad.force += force;
        pad.weight += force.norm();
        pad.weighted_points += contact.point * force.norm();
    }
}
