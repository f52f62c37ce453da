/** @import { EditorOutline, Preview, PreviewFrame } from "./types" */
import * as THREE from "three";
import { Robot } from "../robot.js";
import { paintCollisions } from "./balance.js";
import { Studio } from "./studio.js";

/** From the robot to the one with the intended angles, in its heights. */
const BESIDE = new THREE.Vector3(0, 1.3, 0);

/**
 * The frames before and after a time, and the share of the way between them.
 * @param {Preview} preview
 * @param {number} time
 * @returns {[PreviewFrame, PreviewFrame, number]}
 */
export function framesAt({ frames }, time) {
  const from = frames.findLast((frame) => frame.time <= time) ?? frames[0];
  const to = frames.find((frame) => frame.time > time) ?? from;
  return [from, to, to === from ? 0 : (time - from.time) / (to.time - from.time)];
}

/** The motion as the twin played it, beside the intended pose, with a kick's flight. */
export class TwinView {
  #trail = new THREE.Line(undefined, new THREE.LineBasicMaterial({ color: 0xff9a2e }));
  /** @type {{preview: Preview | null, time: number, isKick: boolean | null}} */
  #shown = { preview: null, time: 0, isKick: null };
  #studio;
  #intended;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {EditorOutline} outline
   */
  constructor(canvas, outline) {
    this.#studio = new Studio(canvas, outline);
    this.#intended = new Robot(outline.body, 0);
    const material = new THREE.MeshLambertMaterial({ color: 0x7fe3ff });
    this.#intended.torso.traverse((child) => child instanceof THREE.Mesh && Object.assign(child, { material }));
    this.#intended.shadow.visible = false;
    this.#intended.position.copy(BESIDE).multiplyScalar(outline.body.height);
    this.#studio.scene.add(this.#intended, this.#trail);
  }

  /**
   * @param {Preview} preview
   * @param {number} time
   */
  draw(preview, time) {
    const isKick = preview.flight.length > 0;
    if (isKick !== this.#shown.isKick) this.#aimCamera(isKick);
    if (preview !== this.#shown.preview) {
      this.#trail.geometry.dispose();
      const points = preview.flight.map((point) => new THREE.Vector3(...point));
      this.#trail.geometry = new THREE.BufferGeometry().setFromPoints(points);
    }
    if (preview !== this.#shown.preview || time !== this.#shown.time) this.#arrange(preview, time);
    this.#shown = { preview, time, isKick };
    this.#studio.ball.visible = isKick;
    this.#studio.render([preview, time]);
  }

  /** @param {boolean} isKick A kick is seen from behind, so that its flight is in the picture. */
  #aimCamera(isKick) {
    const { camera, orbit, robot } = this.#studio;
    orbit.target.set(0, 0, (isKick ? 1.1 : 0.65) * robot.height);
    camera.position.fromArray(isKick ? [-4.55, -1.15, 1.6] : [3.4, -1.55, 1.8]).multiplyScalar(robot.height);
  }

  /**
   * @param {Preview} preview
   * @param {number} time
   */
  #arrange(preview, time) {
    const { robot, ball, balance } = this.#studio;
    const [from, to, share] = framesAt(preview, time);
    robot.pose(from, to, share);
    this.#intended.pose({ ...from, angles: from.intended }, { ...to, angles: to.intended }, share);
    paintCollisions(robot, from.collisions);
    balance.show(robot);
    ball.position.fromArray(from.ball).lerp(new THREE.Vector3(...to.ball), share);
    this.#studio.pan(robot.torso.position.clone().addScaledVector(this.#intended.position, 0.5), 1);
  }
}
