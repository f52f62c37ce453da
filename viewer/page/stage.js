/** @import { Moment, Outline } from "./types" */
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { keyOf } from "./dom.js";
import { Overlay } from "./overlay.js";
import { buildPitch, decal, SKY } from "./pitch.js";
import { Robot } from "./robot.js";

/** A click picks the nearest robot within so many pixels. */
const PICKING_PIXELS = 36;
/** How quickly the following camera catches up, in 1/s. */
const FOLLOWING_RATE = 4;
/** Over a longer jump in time, it cuts and does not glide. */
const SEEK_SECONDS = 1.5;
const FIELD_OF_VIEW = 40;

/** The 3-D picture. */
export class Stage {
  #scene = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW, 1, 0.1, 300);
  #overlay = new Overlay();
  /** Rings the ball, which is a few pixels wide from afar. */
  #halo = decal(new THREE.RingGeometry(0.8, 1, 24), 0xffffff, 4, 0.55);
  /** @type {Map<string, Robot>} */
  #robots = new Map();
  #isFollowing = false;
  #time = 0;
  /** @type {unknown[]} All that decided the last picture. */
  #drawn = [];
  #outline;
  #renderer;
  #orbit;
  #ball;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Outline} outline
   */
  constructor(canvas, outline) {
    this.#outline = outline;
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#camera.up.set(0, 0, 1);
    this.#orbit = Object.assign(new OrbitControls(this.#camera, canvas), {
      maxPolarAngle: 1.52,
      minDistance: 0.8,
      maxDistance: 90,
      screenSpacePanning: false,
    });
    this.#ball = new THREE.Mesh(
      new THREE.SphereGeometry(outline.pitch.ballRadius, 16, 12),
      new THREE.MeshLambertMaterial({ color: 0xff9a2e, emissive: 0x552a00 }),
    );
    const [sky, sun] = [new THREE.HemisphereLight(0xffffff, 0x5a6b5a, 1.7), new THREE.DirectionalLight(0xffffff, 1.6)];
    sky.position.set(0, 0, 1);
    sun.position.set(-4, -8, 10);
    this.#scene.background = new THREE.Color(SKY);
    this.#scene.add(sky, sun, buildPitch(outline.pitch), this.#ball, this.#halo, this.#overlay);
    this.#resize();
    addEventListener("resize", () => this.#resize());
  }

  #resize() {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.#camera.aspect = innerWidth / innerHeight;
    this.#camera.updateProjectionMatrix();
    this.#drawn = [];
  }

  /** @param {string} name `orbit`, `top` or `follow` */
  setCamera(name) {
    const { length, width } = this.#outline.pitch;
    const reach = Math.max(width + 7, (length + 4) / this.#camera.aspect);
    const distance = reach / 2 / Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));
    this.#isFollowing = name === "follow";
    this.#orbit.target.set(0, name === "orbit" ? -2 : 0, this.#isFollowing ? 0.25 : 0);
    if (this.#isFollowing) this.#camera.position.set(0, -4.6, 2);
    else if (name === "top") this.#camera.position.set(0, -0.01, distance);
    else this.#camera.position.set(0, -0.72 * distance, 0.46 * distance);
  }

  /**
   * @param {Moment | null} moment
   * @param {string} picked A player's key, or nothing.
   * @param {number} seconds Since the last picture.
   */
  draw(moment, picked, seconds) {
    const time = moment?.frame.time ?? this.#time;
    const isAfterSeek = Math.abs(time - this.#time) > SEEK_SECONDS;
    this.#time = time;
    if (moment) this.#arrange(moment, picked);
    if (this.#isFollowing) {
      const subject = this.#robots.get(picked)?.torso ?? this.#ball;
      const shift = subject.position.clone().sub(this.#orbit.target).setZ(0);
      if (!isAfterSeek) shift.multiplyScalar(1 - Math.exp(-FOLLOWING_RATE * seconds));
      this.#orbit.target.add(shift);
      this.#camera.position.add(shift);
    }
    this.#orbit.update();
    // Without a graphics card a picture takes long, so the same one is not drawn twice.
    const view = [...this.#camera.position, ...this.#orbit.target].map((metres) => metres.toFixed(3));
    const subject = [moment?.frame, moment?.share, picked, ...view];
    if (this.#drawn.length > 0 && (!moment || subject.every((part, index) => part === this.#drawn[index]))) return;
    this.#drawn = subject;
    this.#halo.position.copy(this.#ball.position).setZ(0);
    this.#halo.scale.setScalar(0.06 + 0.007 * this.#camera.position.distanceTo(this.#ball.position));
    this.#renderer.render(this.#scene, this.#camera);
  }

  /**
   * @param {Moment} moment
   * @param {string} picked
   */
  #arrange({ frame, next, share }, picked) {
    this.#ball.position
      .fromArray(frame.ball)
      .lerp(new THREE.Vector3(...next.ball), frame.mode === next.mode ? share : 0);
    for (const robot of this.#robots.values()) robot.visible = false;
    for (const player of frame.players) {
      const key = keyOf(player);
      let robot = this.#robots.get(key);
      if (robot?.robotType !== player.type) {
        robot?.removeFromParent();
        robot = new Robot(player, this.#outline.bodies[player.type]);
        this.#robots.set(key, robot);
        this.#scene.add(robot);
      }
      robot.visible = true;
      robot.pose(player, next.players.find((later) => keyOf(later) === key) ?? player, share);
    }
    this.#overlay.show(frame.players.find((player) => keyOf(player) === picked));
  }

  /**
   * The key of the robot at a point of the screen, or nothing.
   * @param {number} x
   * @param {number} y
   * @returns {string}
   */
  robotAt(x, y) {
    let [nearest, least] = ["", PICKING_PIXELS];
    for (const [key, robot] of this.#robots) {
      for (const part of robot.visible ? [robot.torso, robot.badge] : []) {
        const seen = part.position.clone().project(this.#camera);
        const pixels = Math.hypot(((seen.x + 1) / 2) * innerWidth - x, ((1 - seen.y) / 2) * innerHeight - y);
        if (seen.z < 1 && pixels < least) [nearest, least] = [key, pixels];
      }
    }
    return nearest;
  }
}
