/** @import { Pitch, Triple } from "./types" */
import * as THREE from "three";

export const SKY = 0x0e141c;
export const TEAM_COLOURS = [0x3d8bff, 0xff5449];
const LINE_WIDTH = 0.06;
const STRIPES = 20;
const MARGIN = 3;

/**
 * A flat shape on the ground. Decals are ordered by layer and not by depth, which avoids z-fighting.
 * @param {THREE.BufferGeometry} geometry
 * @param {number} color
 * @param {number} layer
 * @param {number} [opacity]
 * @returns {THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>}
 */
export function decal(geometry, color, layer, opacity = 1) {
  const material = new THREE.MeshBasicMaterial({
    color,
    opacity,
    depthWrite: false,
    depthTest: false,
    blending: THREE.CustomBlending,
  });
  return Object.assign(new THREE.Mesh(geometry, material), { renderOrder: layer - 10 });
}

/**
 * Stretches a unit square into a line on the ground.
 * @param {THREE.Object3D} square
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} width
 */
export function stretch(square, [x0, y0], [x1, y1], width) {
  square.position.set((x0 + x1) / 2, (y0 + y1) / 2, 0);
  square.rotation.z = Math.atan2(y1 - y0, x1 - x0);
  square.scale.set(Math.hypot(x1 - x0, y1 - y0) + width, width, 1);
}

/**
 * @param {Pitch} pitch
 * @returns {THREE.Group}
 */
export function buildPitch(pitch) {
  const group = new THREE.Group();
  const square = new THREE.PlaneGeometry();
  const [length, width] = [pitch.length + 2 * MARGIN, pitch.width + 2 * MARGIN];
  group.add(decal(new THREE.PlaneGeometry(length, width), 0x2b6e34, 0));
  for (let index = 0; index < STRIPES; index++) {
    const stripe = decal(
      new THREE.PlaneGeometry(pitch.length / STRIPES, pitch.width),
      index % 2 ? 0x37883f : 0x317d39,
      1,
    );
    stripe.position.x = ((index + 0.5) / STRIPES - 0.5) * pitch.length;
    group.add(stripe);
  }
  for (const [from, to] of pitch.lines) {
    const line = decal(square, 0xf2f6f2, 2);
    stretch(line, from, to, LINE_WIDTH);
    group.add(line);
  }
  group.add(decal(new THREE.CircleGeometry(0.08, 16), 0xf2f6f2, 2));

  const boards = new THREE.MeshLambertMaterial({ color: 0x223047 });
  for (const sign of [1, -1]) {
    const side = new THREE.Mesh(new THREE.BoxGeometry(length, 0.08, 0.5), boards);
    const end = new THREE.Mesh(new THREE.BoxGeometry(0.08, width, 0.5), boards);
    side.position.set(0, (sign * width) / 2, 0.25);
    end.position.set((sign * length) / 2, 0, 0.25);
    const goal = buildGoal(pitch);
    goal.position.x = (sign * pitch.length) / 2;
    goal.rotation.z = sign > 0 ? 0 : Math.PI;
    group.add(side, end, goal);
  }
  return group;
}

/**
 * With its mouth at x = 0, and its net behind.
 * @param {Pitch} pitch
 * @returns {THREE.Group}
 */
function buildGoal({ goal_width: goalWidth, goal_depth: goalDepth, goal_height: goalHeight }) {
  const goal = new THREE.Group();
  const paint = new THREE.MeshLambertMaterial({ color: 0xffffff });
  const bar = new THREE.Mesh(new THREE.CylinderGeometry(0.025, 0.025, goalWidth + 0.05), paint);
  bar.position.z = goalHeight;
  for (const y of [goalWidth / 2, -goalWidth / 2]) {
    const post = new THREE.Mesh(new THREE.CylinderGeometry(0.025, 0.025, goalHeight).rotateX(Math.PI / 2), paint);
    post.position.set(0, y, goalHeight / 2);
    goal.add(post);
  }
  /** @type {number[]} */
  const threads = [];
  /** @type {(...corners: Triple[]) => void} */
  const addThread = (...corners) => {
    for (let index = 1; index < corners.length; index++) threads.push(...corners[index - 1], ...corners[index]);
  };
  // A thread every 0.1 m on the league's goal, and no more threads on a larger one.
  const [half, gap] = [goalWidth / 2, Math.max(goalWidth, goalDepth, goalHeight, 2.1) / 21];
  for (let y = -half; y < half + 0.01; y += gap)
    addThread([0, y, goalHeight], [goalDepth, y, goalHeight], [goalDepth, y, 0]);
  for (let z = 0; z < goalHeight + 0.01; z += gap)
    addThread([0, half, z], [goalDepth, half, z], [goalDepth, -half, z], [0, -half, z]);
  for (let x = gap; x < goalDepth; x += gap)
    addThread([x, half, 0], [x, half, goalHeight], [x, -half, goalHeight], [x, -half, 0]);
  const net = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(threads, 3));
  return goal.add(
    bar,
    new THREE.LineSegments(net, new THREE.LineBasicMaterial({ color: 0xffffff, transparent: true, opacity: 0.35 })),
  );
}

/**
 * @param {number} radius
 * @returns {THREE.Mesh<THREE.SphereGeometry>}
 */
export function buildBall(radius) {
  const material = new THREE.MeshLambertMaterial({ color: 0xff9a2e, emissive: 0x552a00 });
  return new THREE.Mesh(new THREE.SphereGeometry(radius, 16, 12), material);
}
