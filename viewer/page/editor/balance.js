/** @import { Robot } from "../robot.js" */
import * as THREE from "three";
import { decal } from "../pitch.js";
import { placementOf } from "../robot.js";

/** A corner this near to the ground supports the robot, in metres. */
const CONTACT_HEIGHT = 0.006;
const [SUPPORT, BALANCED, UNBALANCED] = [0xffd84a, 0x6fdc8c, 0xff5449];
const COLLIDING = new THREE.MeshLambertMaterial({ color: 0xff3020 });

/**
 * The corners of a robot's boxes and the lowest points of its round shapes, in the scene.
 * @param {Robot} robot
 * @param {string} [only] The name of one part.
 * @returns {THREE.Vector3[]}
 */
export function cornersOf(robot, only) {
  robot.updateMatrixWorld();
  const parts = [...robot.parts.values()].filter(({ part }) => !only || part.name === only);
  return parts.flatMap(({ part, mesh }) => {
    const [{ shape }, toScene] = [part, placementOf(part).premultiply(mesh.matrixWorld)];
    if (!shape) return [];
    if ("radius" in shape) {
      const ends = [-0.5, 0.5].map((end) => new THREE.Vector3(0, 0, end * shape.length).applyMatrix4(toScene));
      return ends.map((end) => end.setZ(end.z - shape.radius));
    }
    const size = new THREE.Vector3(...shape.box);
    return Array.from({ length: 8 }, (_, bits) => {
      const corner = new THREE.Vector3(bits & 1, (bits >> 1) & 1, bits >> 2).subScalar(0.5);
      return corner.multiply(size).applyMatrix4(toScene);
    });
  });
}

/**
 * Positive if `point` lies to the left of the line from `a` to `b`, seen from above.
 * @param {THREE.Vector3} a
 * @param {THREE.Vector3} b
 * @param {THREE.Vector3} point
 * @returns {number}
 */
function leftOf(a, b, point) {
  return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

/**
 * Andrew's monotone chain, seen from above and counter-clockwise.
 * @param {THREE.Vector3[]} points
 * @returns {THREE.Vector3[]}
 */
function convexHull(points) {
  /** @type {(sorted: THREE.Vector3[]) => THREE.Vector3[]} */
  const half = (sorted) => {
    /** @type {THREE.Vector3[]} */
    const chain = [];
    for (const point of sorted) {
      while (chain.length > 1 && leftOf(chain[chain.length - 2], chain[chain.length - 1], point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  const sorted = points.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return [...half(sorted), ...half(sorted.toReversed())];
}

/**
 * Paints these parts red, and the others as usual.
 * @param {Robot} robot
 * @param {string[]} names
 */
export function paintCollisions(robot, names) {
  for (const [name, { mesh }] of robot.parts) {
    mesh.userData.material ??= mesh.material;
    mesh.material = names.includes(name) ? COLLIDING : mesh.userData.material;
  }
}

/** Draws a robot's centre of mass and its support polygon, through the robot. */
export class BalanceOverlay extends THREE.Group {
  #ink = new THREE.MeshBasicMaterial({ depthTest: false });
  #centre = new THREE.Mesh(new THREE.SphereGeometry(0.012, 12, 8), this.#ink);
  #plumbLine = new THREE.Mesh(new THREE.BoxGeometry(0.002, 0.002, 1).translate(0, 0, 0.5), this.#ink);
  #outline = new THREE.LineLoop(undefined, new THREE.LineBasicMaterial({ color: SUPPORT, depthTest: false }));
  #area = decal(new THREE.BufferGeometry(), SUPPORT, 4, 0.35);

  constructor() {
    super();
    this.#plumbLine.add(new THREE.Mesh(new THREE.CircleGeometry(0.008, 12), this.#ink));
    this.add(this.#centre, this.#plumbLine, this.#outline);
    this.traverse((child) => Object.assign(child, { renderOrder: child === this ? 0 : 1 }));
    this.add(this.#area);
  }

  /**
   * @param {Robot} robot
   * @returns {boolean} Whether the centre of mass is over the support polygon.
   */
  show(robot) {
    const contacts = cornersOf(robot).filter((corner) => corner.z < CONTACT_HEIGHT);
    const hull = convexHull(contacts.map((corner) => corner.setZ(0)));
    const centre = this.#centre.position.set(0, 0, 0);
    let mass = 0;
    for (const { part, mesh } of robot.parts.values()) {
      centre.addScaledVector(mesh.localToWorld(new THREE.Vector3(...part.centre_of_mass)), part.mass);
      mass += part.mass;
    }
    centre.divideScalar(mass);
    this.#plumbLine.position.copy(centre).setZ(0);
    this.#plumbLine.scale.z = centre.z;

    for (const shape of [this.#outline, this.#area]) shape.geometry.dispose();
    this.#outline.geometry = new THREE.BufferGeometry().setFromPoints(hull);
    const fan = hull.slice(2).flatMap((corner, index) => [hull[0], hull[index + 1], corner]);
    this.#area.geometry = new THREE.BufferGeometry().setFromPoints(fan);
    const isBalanced =
      hull.length > 2 && hull.every((corner, index) => leftOf(corner, hull[(index + 1) % hull.length], centre) >= 0);
    this.#ink.color.set(isBalanced ? BALANCED : UNBALANCED);
    return isBalanced;
  }
}
