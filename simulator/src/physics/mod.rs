//! rcssserver3d's dynamics: the equations that ODE solves there, solved in linear time.

mod algebra;
mod blueprint;
mod body;
mod collide;
mod contact;
mod cuboids;
mod descent;
mod figure;
mod island;
mod scenery;
mod self_collision;
mod system;

use arrayvec::ArrayVec;
use collide::Touch;
use contact::{Coupling, Site, Support, Surface};
use fearless_simd::Level;
pub use figure::Figure;
use island::MAX_COUPLINGS;
use nalgebra::Vector3;
use rabona_kinematics::Part;
use rabona_protocol::FootPad;
pub use self_collision::self_collisions;
use system::{Switches, System};

/// The server hands ODE its cycle as an `f32`.
pub const STEP: f64 = rabona_protocol::CYCLE as f32 as f64;

/// A point where two figures touched during a step.
#[derive(Clone, Copy, Debug)]
pub struct Encounter {
    /// Their places in the list of figures, the lower first.
    pub figures: [usize; 2],
    pub parts: [Part; 2],
    touch: Touch,
}

impl Encounter {
    pub fn point(&self) -> Vector3<f64> {
        self.touch.point
    }
}

/// Steps figures. It keeps nothing from one step to the next but memory to work in.
#[derive(Debug)]
pub struct Solver {
    level: Level,
    encounters: Vec<Encounter>,
    blown_up: Vec<usize>,
    /// For each figure, the lowest of the figures that it is joined to by contacts.
    island_of: Vec<usize>,
    members: Vec<usize>,
    systems: Vec<System>,
    couplings: Vec<Coupling>,
    switches: Vec<Switches>,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            level: Level::new(),
            encounters: Vec::new(),
            blown_up: Vec::new(),
            island_of: Vec::new(),
            members: Vec::new(),
            systems: Vec::new(),
            couplings: Vec::new(),
            switches: Vec::new(),
        }
    }
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Solver {
    /// Where figures touched each other in the last step.
    pub fn encounters(&self) -> &[Encounter] {
        &self.encounters
    }

    /// The figures that the last step would have torn apart. They have not moved.
    pub fn blown_up(&self) -> &[usize] {
        &self.blown_up
    }

    /// Advances all figures by one cycle.
    pub fn step(&mut self, figures: &mut [Figure]) {
        self.blown_up.clear();
        self.find_encounters(figures);
        self.island_of.clear();
        self.island_of.extend(0..figures.len());
        for encounter in &self.encounters {
            let [a, b] = encounter.figures.map(|figure| self.island_of[figure]);
            self.island_of
                .iter_mut()
                .filter(|island| **island == a.max(b))
                .for_each(|island| *island = a.min(b));
        }
        for island in 0..figures.len() {
            self.members.clear();
            match self.encounters.is_empty() {
                true => self.members.push(island),
                false => self.members.extend(
                    (island..figures.len()).filter(|&figure| self.island_of[figure] == island),
                ),
            }
            self.step_island(figures);
        }
    }

    fn find_encounters(&mut self, figures: &[Figure]) {
        self.encounters.clear();
        for (a, first) in figures.iter().enumerate() {
            for (b, second) in figures.iter().enumerate().skip(a + 1) {
                let reach = first.blueprint.reach + second.blueprint.reach;
                if (first.position() - second.position()).norm_squared() > reach * reach {
                    continue;
                }
                let hulls = second.blueprint.hulls.iter();
                let others: ArrayVec<_, 16> =
                    hulls.map(|hull| (hull.part, second.collider(hull))).collect();
                for hull in &first.blueprint.hulls {
                    let collider = first.collider(hull);
                    for (part, other) in &others {
                        let touches = collider.touch(other).into_iter();
                        self.encounters.extend(touches.map(|touch| Encounter {
                            figures: [a, b],
                            parts: [hull.part, *part],
                            touch,
                        }));
                    }
                }
            }
        }
    }

    fn step_island(&mut self, figures: &mut [Figure]) {
        let mut all_idle = true;
        for &member in &self.members {
            let figure = &mut figures[member];
            figure.pads = Default::default();
            // ODE leaves a body without joints or contacts awake, so that it cannot stop in flight.
            let is_flying = figure.blueprint.rows.is_empty()
                && self.members.len() == 1
                && !is_supported(figure);
            if is_flying {
                figure.root.idle_steps = 0.0;
            }
            all_idle &= figure.count_idle_step(self.level);
        }
        if all_idle {
            self.members.iter().for_each(|&member| rest(&mut figures[member]));
            return;
        }

        if self.systems.len() < self.members.len() {
            self.systems.resize_with(self.members.len(), System::default);
        }
        for (system, &member) in self.systems.iter_mut().zip(&self.members) {
            let figure = &figures[member];
            system.assemble(self.level, figure);
            scenery::touches(figure, |part, touch, surface| {
                system.add_support(Support::new(figure, part, touch, surface))
            });
        }
        self.find_couplings(figures);
        island::solve(
            self.level,
            &mut self.systems[..self.members.len()],
            &mut self.couplings,
            &mut self.switches,
        );

        for (system, &member) in self.systems.iter().zip(&self.members) {
            let figure = &mut figures[member];
            figure.saturation = system.saturation;
            if figure.advance(self.level, &system.solution.velocities) {
                load_pads(figure, system);
            } else {
                self.blown_up.push(member);
            }
        }
    }

    fn find_couplings(&mut self, figures: &[Figure]) {
        let couplings =
            self.encounters.iter().filter_map(|&Encounter { figures: pair, parts, touch }| {
                let [first, second] = pair.map(|figure| self.members.binary_search(&figure).ok());
                let members = [first?, second?];
                let sites =
                    [0, 1].map(|side| Site::new(&figures[pair[side]], parts[side], touch.point));
                let has_ball = pair.iter().any(|&figure| figures[figure].blueprint.rows.is_empty());
                let surface = if has_ball { Surface::ROBOT_BALL } else { Surface::ROBOT_ROBOT };
                let normal = touch.normal.into();
                let pressure = surface
                    .pressure(touch.depth, (sites[0].velocity - sites[1].velocity).dot(normal));
                Some(Coupling { members, sites, normal, pressure })
            });
        self.couplings.clear();
        self.couplings.extend(couplings.take(MAX_COUPLINGS));
    }
}

fn is_supported(figure: &Figure) -> bool {
    let mut is_supported = false;
    scenery::touches(figure, |_, _, _| is_supported = true);
    is_supported
}

fn pad_of(part: Part) -> Option<usize> {
    FootPad::ALL.iter().position(|pad| Part::After(pad.joint()) == part)
}

/// A sleeping figure's feet still touch, without force.
fn rest(figure: &mut Figure) {
    figure.sleep();
    let mut pads = figure.pads;
    scenery::touches(figure, |part, _, _| {
        pad_of(part).into_iter().for_each(|pad| pads[pad].is_touching = true)
    });
    figure.pads = pads;
}

fn load_pads(figure: &mut Figure, system: &System) {
    for support in &system.supports {
        let Some(pad) = pad_of(support.part) else { continue };
        let velocity = system.solution.velocities.of(support.part).velocity_at(support.arm).linear;
        let (pad, force) =
            (&mut figure.pads[pad], support.pressure.force(support.normal, velocity));
        pad.is_touching = true;
        pad.force += force;
        pad.weight += force.norm();
        pad.weighted_points += support.point * force.norm();
    }
}
