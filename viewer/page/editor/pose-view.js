/** @import { Point } from "../types" */
/** @import { EditorOutline } from "./types" */
import * as THREE from "three";
import { cornersOf, paintCollisions } from "./balance.js";
import { reach } from "./reach.js";
import { Studio } from "./studio.js";

const UP = new THREE.Vector3(0, 0, 1);
const FEET = ["left_ankle_roll", "right_ankle_roll"];

/**
 * @typedef {object} Pose
 * @property {number[]} angles
 * @property {string[]} collisions
 * @property {number[] | null} rotation The torso's. Without one, the robot stands on its lower foot.
 * @property {Point | null} ball
 */

/**
 * @typedef {object} PoseEdits
 * @property {(angles: number[], before: number[]) => void} pose
 * @property {(position: Point) => void} ball
 * @property {() => void} end Of a drag.
 */

/** The robot in the pose of one keyframe. Its limbs and the ball can be dragged. */
export class PoseView {
  isBalanced = false;
  /** @type {{object: THREE.Object3D, point: THREE.Vector3, plane: THREE.Plane, angles: number[]} | null} */
  #drag = null;
  /** @type {number[]} */
  #angles = [];
  #shown = "";
  #studio;
  #edits;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {EditorOutline} outline
   * @param {PoseEdits} edits
   */
  constructor(canvas, outline, edits) {
    this.#edits = edits;
    this.#studio = new Studio(canvas, outline);
    this.#studio.orbit.target.set(0.05, 0, 0.8).multiplyScalar(outline.body.height);
    this.#studio.camera.position.set(2.4, -1.7, 1.45).multiplyScalar(outline.body.height);
    // Captured, so that the camera's own handler sees whether a limb has been grabbed.
    canvas.addEventListener("pointerdown", (event) => this.#grab(event), { capture: true });
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("lostpointercapture", () => this.#release());
  }

  /** @param {Pose} pose */
  draw(pose) {
    const { robot, ball, balance } = this.#studio;
    const shown = JSON.stringify([pose, Boolean(this.#drag)]);
    if (shown !== this.#shown) {
      this.#shown = shown;
      this.#angles = pose.angles;
      robot.setAngles(pose.angles);
      // During a drag the torso keeps still, or the limb would move away under the pointer.
      if (!this.#drag) this.#putOnGround(pose.rotation);
      paintCollisions(robot, pose.collisions);
      this.isBalanced = balance.show(robot);
      ball.visible = Boolean(pose.ball);
      if (pose.ball) ball.position.set(...pose.ball, ball.geometry.parameters.radius);
    }
    this.#studio.render([shown]);
  }

  /** @param {number[] | null} rotation */
  #putOnGround(rotation) {
    const { robot } = this.#studio;
    const { position, quaternion } = robot.torso;
    /** @type {(part?: string) => number} */
    const lowest = (part) => Math.min(...cornersOf(robot, part).map((corner) => corner.z));
    /** @type {(foot: string) => number} Sets that foot flat, and says how far it is above the lowest part. */
    const standOn = (foot) => {
      quaternion.identity();
      const sole = robot.parts.get(foot)?.mesh.getWorldDirection(new THREE.Vector3()) ?? UP;
      quaternion.setFromUnitVectors(sole, UP);
      return lowest(foot) - lowest();
    };
    position.set(0, 0, 0);
    if (rotation) quaternion.fromArray(rotation).normalize();
    else standOn(standOn(FEET[0]) <= standOn(FEET[1]) ? FEET[0] : FEET[1]);
    position.z = -lowest();
  }

  /**
   * @param {PointerEvent} event
   * @returns {{object: THREE.Object3D, point: THREE.Vector3} | null} A limb's part or the ball.
   */
  #hit(event) {
    const { robot, ball } = this.#studio;
    const [hit] = this.#studio.rayAt(event).intersectObjects(ball.visible ? [robot.torso, ball] : [robot.torso]);
    if (!hit || hit.object.name === "torso") return null;
    // A visor, ears and rods have no names of their own.
    const object = hit.object === ball || hit.object.name ? hit.object : hit.object.parent;
    return object && { object, point: hit.point };
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    const hit = event.button === 0 && this.#hit(event);
    if (!hit) return;
    const { ball, camera, orbit, canvas } = this.#studio;
    const normal = hit.object === ball ? UP : camera.getWorldDirection(new THREE.Vector3());
    const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(normal, hit.point);
    this.#drag = { object: hit.object, point: hit.object.worldToLocal(hit.point), plane, angles: [...this.#angles] };
    orbit.enabled = false;
    canvas.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { robot, ball, canvas } = this.#studio;
    if (!this.#drag) {
      canvas.style.cursor = this.#hit(event) ? "grab" : "";
      return;
    }
    const { object, point, plane, angles } = this.#drag;
    const target = this.#studio.rayAt(event).ray.intersectPlane(plane, new THREE.Vector3());
    if (!target) return;
    if (object === ball) {
      this.#edits.ball([target.x - point.x, target.y - point.y]);
      return;
    }
    const before = [...angles];
    reach(robot, angles, object, point, target);
    this.#edits.pose(angles, before);
  }

  #release() {
    this.#drag = null;
    this.#studio.orbit.enabled = true;
    this.#edits.end();
  }
}
