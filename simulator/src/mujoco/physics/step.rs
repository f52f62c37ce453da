//! One step of a whole scene: assemble, collide, solve each island, and advance.

use std::cell::RefCell;

use arrayvec::ArrayVec;
use fearless_simd::Level;
use nalgebra::{Matrix3, Vector3};

use super::colliders::{Bounds, COLLIDER_COUNT, ColliderSet, Part, Properties, REACH};
use super::coupling::{Couplings, DynamicContact, MAX_GROUPS};
use super::goals::{GOAL_PARTS, Goals};
use super::model::BALL_RADIUS;
use super::narrow_phase::{collide, collide_with_ground};
use super::newton::Island;
use super::scene::{Physics, Touch, Touched};
use super::shapes::{Collider, Manifold};
use super::system::System;
use super::warm_start::ActiveRows;
use crate::islands::label_islands;

/// The ball's system. Robot `n` has system `n + 1`.
const BALL: usize = 0;
/// The ground's number among the static shapes. The parts of a goal follow.
const GROUND: usize = 0;
/// Far more than robots have in play. Only robots that were placed into each other exceed it.
const RESERVED_CONTACTS: usize = 512;

thread_local! {
    /// Scenes on one thread share it, so that it stays in the cache and a clone need not copy it.
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

impl Physics {
    /// Advances by [`STEP`](super::STEP). It allocates only when its thread first steps this many robots.
    pub fn step(&mut self) {
        WORKSPACE.with_borrow_mut(|workspace| workspace.step(self));
    }
}

/// The memory that a step works in. Nothing in it carries over to the next step.
struct Workspace {
    systems: Vec<System>,
    contacts: Vec<DynamicContact>,
    /// For each system, the first system of its island.
    island_of: Vec<usize>,
    members: Vec<usize>,
    couplings: Couplings,
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            systems: Vec::new(),
            contacts: Vec::with_capacity(RESERVED_CONTACTS),
            island_of: Vec::new(),
            members: Vec::new(),
            couplings: Couplings::default(),
        }
    }
}

impl Workspace {
    fn step(&mut self, physics: &mut Physics) {
        let (level, count) = (physics.level, physics.robots.len() + 1);
        if self.systems.len() < count {
            self.systems.resize_with(count, System::default);
            self.members.reserve(count);
        }
        let ball = Collider {
            shape: Properties::BALL.shape,
            centre: physics.ball.state.position,
            axes: Matrix3::identity(),
        };
        self.systems[BALL].assemble_ball(level, &physics.ball);
        add_static_ball_contacts(
            level,
            &mut self.systems[BALL],
            &ball,
            &physics.goals,
            &physics.ball.active_rows,
        );
        for (system, robot) in self.systems[1..].iter_mut().zip(&mut physics.robots) {
            system.assemble_robot(level, robot);
            add_static_robot_contacts(level, system, &physics.goals, &robot.last_step.active_rows);
        }
        self.find_dynamic_contacts(level, count, &ball);
        self.report_touches(physics);
        self.find_islands(count);

        physics.iterations = 0;
        let mut first_contact = 0;
        for island in 0..count {
            if self.island_of[island] == island {
                first_contact += self.step_island(physics, island, first_contact);
            }
        }
    }

    /// The ball's come first.
    fn find_dynamic_contacts(&mut self, level: Level, count: usize, ball: &Collider) {
        let (systems, contacts) = (&self.systems[..count], &mut self.contacts);
        contacts.clear();
        let mut add = |pair: [usize; 2], colliders: [&'static Properties; 2], second: &Collider| {
            let mut points = Manifold::new();
            collide(&systems[pair[0]].colliders.get(colliders[0].index), second, &mut points);
            contacts.extend(points.iter().map(|&point| DynamicContact {
                systems: pair,
                colliders,
                point,
            }));
        };
        let is_within = |a: usize, b: usize, reach: f64| {
            let between = systems[a].origin - systems[b].origin;
            between.dot(between) < reach * reach
        };
        for robot in (1..count).filter(|&robot| is_within(robot, BALL, REACH + BALL_RADIUS)) {
            for index in systems[robot].colliders.overlapping(level, &Bounds::of(ball)) {
                add([robot, BALL], [Properties::of(index), &Properties::BALL], ball);
            }
        }
        for robot in 1..count {
            let own = &systems[robot].colliders;
            let mut add_all = |other: usize, index: usize, candidates: ColliderSet| {
                for candidate in candidates {
                    add([other, robot], [candidate, index].map(Properties::of), &own.get(index));
                }
            };
            for (index, &neighbours) in own.neighbours.iter().enumerate() {
                add_all(robot, index, neighbours);
            }
            for other in (robot + 1..count).filter(|&other| is_within(robot, other, 2.0 * REACH)) {
                for index in 0..COLLIDER_COUNT {
                    add_all(
                        other,
                        index,
                        systems[other].colliders.overlapping(level, &own.bounds(index)),
                    );
                }
            }
        }
    }

    fn report_touches(&self, physics: &mut Physics) {
        physics.touches.clear();
        for &DynamicContact { systems: [first, second], colliders, .. } in &self.contacts {
            let [part, other_part] = colliders.map(|collider| Part::of_collider(collider.index));
            let other =
                if second == BALL { Touched::Ball } else { Touched::Robot(second - 1, other_part) };
            let touch = Touch { robot: first - 1, part, other };
            if first != second && physics.touches.last() != Some(&touch) {
                physics.touches.try_push(touch).ok();
            }
        }
    }

    /// Also sorts the contacts by island, and within one by importance: the ball's, then the deepest.
    fn find_islands(&mut self, count: usize) {
        label_islands(
            &mut self.island_of,
            count,
            self.contacts.iter().map(|contact| contact.systems),
        );
        let rank = |contact: &DynamicContact| {
            (self.island_of[contact.systems[0]], contact.systems[1] != BALL)
        };
        self.contacts.sort_unstable_by(|a, b| {
            rank(a).cmp(&rank(b)).then(b.point.depth.total_cmp(&a.point.depth))
        });
    }

    /// Returns how many contacts, from `first_contact` on, were this island's.
    fn step_island(&mut self, physics: &mut Physics, island: usize, first_contact: usize) -> usize {
        let Self { systems, contacts, island_of, members, couplings } = self;
        let level = physics.level;
        members.clear();
        members.extend((island..island_of.len()).filter(|&system| island_of[system] == island));
        let contacts = &contacts[first_contact..];
        let contacts = &contacts
            [..contacts.partition_point(|contact| island_of[contact.systems[0]] == island)];
        couplings.clear();
        for contact in contacts {
            if couplings.rows.len() + contact.material().groups <= MAX_GROUPS {
                couplings.add(
                    level,
                    systems,
                    contact,
                    &physics.robots[contact.systems[0] - 1].last_step.active_rows,
                );
            }
        }

        let iterations = Island { level, systems, members, couplings }.solve();
        physics.iterations = physics.iterations.max(iterations);

        for &member in members.iter() {
            match member {
                BALL => systems[BALL].advance_ball(&mut physics.ball),
                _ => systems[member].advance_robot(level, &mut physics.robots[member - 1]),
            }
        }
        for (system, key, rows) in couplings.active_rows() {
            physics.robots[system - 1].last_step.active_rows.remember(key, rows);
        }
        contacts.len()
    }
}

fn add_static_ball_contacts(
    level: Level,
    system: &mut System,
    ball: &Collider,
    goals: &Goals,
    active_rows: &ActiveRows,
) {
    let mut points = Manifold::new();
    collide_with_ground(ball, &mut points);
    system.add_static_contacts(level, &Properties::BALL, GROUND, &points, active_rows);
    if let Some(goal) = goals.near(ball.centre, BALL_RADIUS) {
        for (number, part) in (GROUND + 1..).zip(&goal) {
            points.clear();
            part.collide(ball, &mut points);
            system.add_static_contacts(level, &Properties::BALL, number, &points, active_rows);
        }
    }
}

fn add_static_robot_contacts(
    level: Level,
    system: &mut System,
    goals: &Goals,
    active_rows: &ActiveRows,
) {
    let goal = goals.near(Vector3::from(system.origin), REACH);
    let mut near_parts = ArrayVec::<_, GOAL_PARTS>::new();
    let mut candidates = system.colliders.grounded;
    for (number, part) in (GROUND + 1..).zip(goal.iter().flatten()) {
        let near = system.colliders.overlapping(level, &Bounds::of(&part.0));
        candidates = candidates.union(near);
        near_parts.push((number, part, near));
    }
    for index in candidates {
        let (collider, properties, mut points) =
            (system.colliders.get(index), Properties::of(index), Manifold::new());
        collide_with_ground(&collider, &mut points);
        system.add_static_contacts(level, properties, GROUND, &points, active_rows);
        for &(number, part, _) in near_parts.iter().filter(|(.., near)| near.contains(index)) {
            points.clear();
            part.collide(&collider, &mut points);
            system.add_static_contacts(level, properties, number, &points, active_rows);
        }
    }
}
