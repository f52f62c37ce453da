/** @import { GameEvent, Moment, Outline } from "./types" */
import * as THREE from "three";
import { keyOf } from "./dom.js";
import { Drawings } from "./drawings.js";
import { Overlay, place, ring } from "./overlay.js";
import { buildBall, buildPitch, decal } from "./pitch.js";
import { buildBadge, Robot } from "./robot.js";
import { FIELD_OF_VIEW, Viewport } from "./viewport.js";

/** A click picks the nearest robot within this many pixels. */
const PICKING_PIXELS = 36;
const BADGE_PIXELS = 18;
/** A drawn line is this share of the pitch's length wide. */
const DRAWING_WIDTH = 1 / 500;
const VIEW_HEIGHT_AT_ONE_METRE = 2 * Math.tan(THREE.MathUtils.degToRad(FIELD_OF_VIEW / 2));
/** How quickly the following camera catches up, in 1/s. */
const FOLLOWING_RATE = 4;
/** The camera never lags farther behind its subject than this share of its distance. */
const MAX_LAG = 0.25;
/** The following camera looks at this share of a robot's height, or at a ball that is above it. */
const EYE_LEVEL = 0.65;

/**
 * @param {GameEvent} event
 * @returns {boolean} Whether the camera follows the ball for it, and not its player.
 */
export function isAboutBall({ kind }) {
  return ["goal", "shot", "pass"].includes(kind);
}

/** The 3-D picture of a game. */
export class GameView {
  #overlay;
  #drawings;
  /** Rings the ball, which is a few pixels wide from afar. */
  #halo = decal(new THREE.RingGeometry(0.8, 1, 24), 0xffffff, 4, 0.55);
  #eventRing;
  /** Of the robots' torsos, in metres. */
  #height;
  /** @type {Map<string, {robot: Robot, badge: THREE.Sprite, type: number}>} */
  #players = new Map();
  #isFollowing = false;
  /** @type {Moment | null} The last one stays while the next is loading. */
  #moment = null;
  /** @type {GameEvent | null} The last one that the camera has been brought to. */
  #visited = null;
  #isCloseUp;
  #outline;
  #viewport;
  #ball;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Outline} outline
   */
  constructor(canvas, outline) {
    this.#outline = outline;
    this.#height = Object.values(outline.bodies)[0].height;
    this.#overlay = new Overlay(this.#height);
    this.#drawings = new Drawings(DRAWING_WIDTH * outline.pitch.length);
    this.#eventRing = ring(1.15 * this.#height, 0xff7ac8);
    this.#isCloseUp = outline.controls?.closeUp ?? false;
    this.#viewport = new Viewport(canvas);
    this.#ball = buildBall(outline.pitch.ball_radius);
    this.#viewport.scene.add(buildPitch(outline.pitch), this.#ball, this.#halo, this.#overlay, this.#eventRing);
    this.#viewport.scene.add(this.#drawings);
  }

  /** @param {string} name `orbit`, `top` or `follow` */
  setCamera(name) {
    const { camera, orbit } = this.#viewport;
    const { length, width } = this.#outline.pitch;
    const reach = Math.max(width + 3, (length + 4) / camera.aspect);
    const distance = reach / VIEW_HEIGHT_AT_ONE_METRE;
    this.#isFollowing = name === "follow";
    orbit.target.set(0, name === "orbit" ? -2 : 0, this.#isFollowing ? EYE_LEVEL * this.#height : 0);
    if (this.#isFollowing && this.#isCloseUp) camera.position.set(1.8, -3.4, 1.8).multiplyScalar(this.#height);
    else if (this.#isFollowing) camera.position.set(0, -12, 5.2).multiplyScalar(this.#height);
    else if (name === "top") camera.position.set(0, -0.01, distance);
    else camera.position.set(0, -0.85 * distance, 0.6 * distance);
  }

  /**
   * @param {Moment | null} latest
   * @param {string} picked A player's key, or nothing.
   * @param {GameEvent | null} event The one that is being shown.
   * @param {number} seconds Since the last picture.
   */
  draw(latest, picked, event, seconds) {
    this.#moment = latest ?? this.#moment;
    const moment = this.#moment;
    if (!moment) return;
    this.#arrange(moment);
    this.#overlay.show(moment.frame.players.find((player) => keyOf(player) === picked));
    const drawers = moment.frame.players.filter((player) => !picked || keyOf(player) === picked);
    this.#drawings.show(
      drawers.flatMap((player) => player.mind?.drawings ?? []),
      this.#badgeScale(),
    );
    const actor = event && this.#actor(event, moment);
    place(this.#eventRing, actor?.toArray());
    const subject = event && isAboutBall(event) ? this.#ball.position : (actor ?? this.#usualSubject(moment, picked));
    if (this.#isFollowing) this.#follow(subject, seconds);
    else if (latest && event && event !== this.#visited && !this.#viewport.shows(subject)) {
      this.#viewport.pan(subject, 1);
    }
    if (latest) this.#visited = event;
    this.#halo.position.copy(this.#ball.position).setZ(0);
    const distance = this.#viewport.camera.position.distanceTo(this.#ball.position);
    this.#halo.scale.setScalar(1.4 * this.#outline.pitch.ball_radius + 0.007 * distance);
    this.#viewport.render([moment.frame, moment.share, picked, event]);
  }

  /**
   * @param {string} key
   * @returns {THREE.Vector3 | undefined}
   */
  #torsoOf(key) {
    const robot = this.#players.get(key)?.robot;
    return robot?.visible ? robot.torso.position : undefined;
  }

  /**
   * Where an event's player is. A foul's is moved off the pitch, so its place is that of the foul.
   * @param {GameEvent} event
   * @param {Moment} moment
   * @returns {THREE.Vector3}
   */
  #actor(event, { frame }) {
    const isRemoved = event.kind === "foul" && frame.time >= event.time;
    return (!isRemoved && this.#torsoOf(keyOf(event))) || new THREE.Vector3(...event.from, 0);
  }

  /**
   * @param {Moment} moment
   * @param {string} picked
   * @returns {THREE.Vector3}
   */
  #usualSubject({ frame }, picked) {
    const first = this.#isCloseUp ? frame.players.map(keyOf)[0] : "";
    return this.#torsoOf(picked || first) ?? this.#ball.position;
  }

  /**
   * @param {THREE.Vector3} subject
   * @param {number} seconds
   */
  #follow(subject, seconds) {
    const { camera, orbit } = this.#viewport;
    const height = Math.max(subject === this.#ball.position ? subject.z : 0, EYE_LEVEL * this.#height);
    const lag = subject.clone().setZ(height).distanceTo(orbit.target);
    const allowed = MAX_LAG * Math.min(camera.aspect, 1) * camera.position.distanceTo(orbit.target);
    // After a seek or a teleport it cuts to the subject.
    const share = lag > 3 * allowed ? 1 : Math.max(1 - Math.exp(-FOLLOWING_RATE * seconds), 1 - allowed / lag);
    this.#viewport.pan(subject, lag < 0.01 ? 1 : share, height);
  }

  #badgeScale() {
    return (BADGE_PIXELS * VIEW_HEIGHT_AT_ONE_METRE) / Math.max(this.#viewport.canvas.clientHeight, 1);
  }

  /** @param {Moment} moment */
  #arrange({ frame, next, share }) {
    this.#ball.position
      .fromArray(frame.ball)
      .lerp(new THREE.Vector3(...next.ball), frame.mode === next.mode ? share : 0);
    for (const { robot } of this.#players.values()) robot.visible = false;
    for (const player of frame.players) {
      const key = keyOf(player);
      let shown = this.#players.get(key);
      if (shown?.type !== player.type) {
        shown?.robot.removeFromParent();
        const robot = new Robot(this.#outline.bodies[player.type], player.side);
        shown = { robot, badge: buildBadge(player), type: player.type };
        shown.badge.visible = !this.#isCloseUp;
        this.#players.set(key, shown);
        this.#viewport.scene.add(robot.add(shown.badge));
      }
      const { robot, badge } = shown;
      robot.visible = true;
      robot.pose(player, next.players.find((later) => keyOf(later) === key) ?? player, share);
      badge.scale.setScalar(this.#badgeScale());
      badge.position.copy(robot.torso.position).z += 0.62 * robot.height;
    }
  }

  /**
   * The key of the robot at a point of the window, or nothing.
   * @param {number} x
   * @param {number} y
   * @returns {string}
   */
  robotAt(x, y) {
    let [nearest, least] = ["", PICKING_PIXELS];
    for (const [key, { robot, badge }] of this.#players) {
      for (const part of robot.visible ? [robot.torso, badge] : []) {
        const pixels = this.#viewport.toWindow(part.position)?.distanceTo(new THREE.Vector2(x, y)) ?? Infinity;
        if (pixels < least) [nearest, least] = [key, pixels];
      }
    }
    return nearest;
  }
}
