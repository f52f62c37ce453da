/** @import { Robot } from "../robot.js" */
import * as THREE from "three";
import { clamp } from "./keyframes.js";

const ITERATIONS = 20;
/** The damping of the least squares, and the longest step towards the target, in metres. */
const DAMPING = 0.03;
const MAX_STEP = 0.02;
/** These joints twist a limb, which a drag seldom means, so they get a small share of the move. */
const TWISTING = /hip_yaw|arm_roll|elbow_pitch|waist/;
const TWISTING_WEIGHT = 0.1;

/**
 * Inverse kinematics by damped least squares. Turns the joints between the torso and a part, within
 * their limits, until a point on that part is as near to a target as it gets.
 * @param {Robot} robot
 * @param {number[]} angles In degrees. They are changed in place.
 * @param {THREE.Object3D} part
 * @param {THREE.Vector3} point In the part's frame.
 * @param {THREE.Vector3} target In the scene.
 */
export function reach(robot, angles, part, point, target) {
  const chain = robot.joints.filter(({ pivot }) => pivot.getObjectById(part.id));
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    robot.setAngles(angles);
    const tip = part.localToWorld(point.clone());
    const columns = chain.map(({ pivot, axis, name }) => {
      const arm = tip.clone().sub(pivot.getWorldPosition(new THREE.Vector3()));
      const velocity = axis.clone().transformDirection(pivot.matrixWorld).cross(arm);
      return { velocity, weight: TWISTING.test(name) ? TWISTING_WEIGHT : 1 };
    });
    // J W J' + damping^2 I
    const normal = new THREE.Matrix3().multiplyScalar(DAMPING ** 2);
    for (const { velocity, weight } of columns) {
      for (let cell = 0; cell < 9; cell++) {
        normal.elements[cell] += weight * velocity.getComponent(cell % 3) * velocity.getComponent(Math.floor(cell / 3));
      }
    }
    const pull = target.clone().sub(tip).clampLength(0, MAX_STEP).applyMatrix3(normal.invert());
    chain.forEach(({ hinge }, index) => {
      const turn = THREE.MathUtils.radToDeg(columns[index].weight * columns[index].velocity.dot(pull));
      angles[hinge.index] = clamp(angles[hinge.index] + turn, hinge);
    });
  }
}
