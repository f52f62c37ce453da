/** @import { Player } from "./types" */
import * as THREE from "three";
import { decal, stretch } from "./pitch.js";

const BELIEF = 0xffd84a;
const PLAN = 0x7fe3ff;
const OPTION = 0xe0a8ff;
const PATH_SEGMENTS = 5;
const MAX_OPTIONS = 8;

/**
 * @param {number} radius
 * @param {number} colour
 * @returns {THREE.Object3D}
 */
export function ring(radius, colour) {
  return decal(new THREE.RingGeometry(radius - 0.03, radius, 32), colour, 5);
}

/** Draws the picked player's beliefs, plan and options on the ground. The page's legend has the colours. */
export class Overlay extends THREE.Group {
  #truth;
  #pose;
  #ball;
  #target;
  #path = Array.from({ length: PATH_SEGMENTS }, () => decal(new THREE.PlaneGeometry(), PLAN, 4, 0.8));
  #options = Array.from({ length: MAX_OPTIONS }, () => decal(new THREE.PlaneGeometry(), OPTION, 3, 0.7));

  /** @param {number} height Of the robots' torsos, which the rings go with. */
  constructor(height) {
    super();
    this.#truth = ring(0.88 * height, 0xffffff);
    this.#pose = ring(0.68 * height, BELIEF);
    this.#ball = ring(0.34 * height, BELIEF);
    this.#target = ring(0.52 * height, PLAN);
    this.#pose.add(decal(new THREE.CircleGeometry(0.26 * height, 3).translate(0.78 * height, 0, 0), BELIEF, 5));
    this.add(this.#truth, this.#pose, this.#ball, this.#target, ...this.#path, ...this.#options);
  }

  /** @param {Player | undefined} player */
  show(player) {
    const mind = player?.mind;
    place(this.#truth, player?.position);
    place(this.#pose, mind?.pose);
    place(this.#ball, mind?.ball);
    place(this.#target, mind?.target);
    this.#pose.rotation.z = mind?.pose[2] ?? 0;
    const path = mind?.target && mind.path.length > 0 ? [mind.pose, ...mind.path, mind.target] : [];
    this.#path.forEach((segment, index) => {
      /** @type {(number[] | undefined)[]} */
      const [from, to] = path.slice(index);
      segment.visible = Boolean(to);
      if (from && to) stretch(segment, from, to, 0.035);
    });
    this.#options.forEach((line, index) => {
      const option = mind?.options?.[index];
      line.visible = Boolean(option);
      if (mind && option) stretch(line, mind.ball, option.target, option.chosen ? 0.08 : 0.02);
    });
  }
}

/**
 * @param {THREE.Object3D} marker
 * @param {number[] | null | undefined} point
 */
export function place(marker, point) {
  marker.visible = Boolean(point);
  if (point) marker.position.set(point[0], point[1], 0);
}
