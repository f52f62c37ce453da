/** @import { EditorOutline } from "./types" */
import * as THREE from "three";
import { buildBall, decal } from "../pitch.js";
import { Robot } from "../robot.js";
import { Viewport } from "../viewport.js";
import { BalanceOverlay } from "./balance.js";

/** The ground reaches past the longest kick, and has squares of half a metre. */
const GROUND_METRES = 50;

/** @returns {THREE.Texture} */
function buildCheckerboard() {
  const pixels = [255, 200, 200, 255].flatMap((grey) => [grey, grey, grey, 255]);
  const texture = new THREE.DataTexture(new Uint8Array(pixels), 2, 2);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.repeat.setScalar(GROUND_METRES);
  return Object.assign(texture, {
    minFilter: THREE.NearestMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
}

/** What both of the editor's pictures have: a chequered ground, a robot with its balance, and a ball. */
export class Studio extends Viewport {
  balance = new BalanceOverlay();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {EditorOutline} outline
   */
  constructor(canvas, { body, ballRadius }) {
    super(canvas, 1);
    this.robot = new Robot(body, 0);
    this.robot.shadow.visible = false;
    this.ball = buildBall(ballRadius);
    const ground = decal(new THREE.PlaneGeometry(GROUND_METRES, GROUND_METRES), 0x2f6b3b, 0);
    ground.material.map = buildCheckerboard();
    this.scene.add(ground, this.robot, this.balance, this.ball);
  }
}
