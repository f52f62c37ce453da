/** @import { EditorOutline } from "./types" */
import * as THREE from "three";
import { buildBall, decal } from "../pitch.js";
import { Robot } from "../robot.js";
import { Viewport } from "../viewport.js";
import { BalanceOverlay } from "./balance.js";

/** The ground reaches past the longest kick, and has a line at every half metre. */
const GROUND_METRES = 50;

/** What both of the editor's pictures have: a ruled ground, a robot with its balance, and a ball. */
export class Studio extends Viewport {
  balance = new BalanceOverlay();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {EditorOutline} outline
   */
  constructor(canvas, { body, ballRadius }) {
    super(canvas);
    this.robot = new Robot(body, 0);
    this.robot.shadow.visible = false;
    this.ball = buildBall(ballRadius);
    const grid = new THREE.GridHelper(GROUND_METRES, 2 * GROUND_METRES, 0x4f8a5a, 0x3b7046).rotateX(Math.PI / 2);
    const ground = decal(new THREE.PlaneGeometry(GROUND_METRES, GROUND_METRES), 0x25552f, 0);
    this.scene.add(ground, grid, this.robot, this.balance, this.ball);
  }
}
