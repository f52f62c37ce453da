/** @import { Part, Player } from "./types" */
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { decal, TEAM_COLOURS } from "./pitch.js";

const WHITE = new THREE.MeshLambertMaterial({ color: 0xf4f6f8 });
const GREY = new THREE.MeshLambertMaterial({ color: 0x4a5260 });
const JERSEYS = TEAM_COLOURS.map((color) => new THREE.MeshLambertMaterial({ color }));
const DRESSED = /torso|shoulder_yaw|hip_pitch/;
/** A robot that moves farther between two frames has been teleported, in metres. */
const TELEPORT = 0.6;
const turn = new THREE.Quaternion();
const goal = new THREE.Vector3();

/**
 * @param {Part} part
 * @param {number} side
 * @returns {THREE.Object3D}
 */
function buildPart({ name, shape }, side) {
  if ("box" in shape) {
    const geometry = new RoundedBoxGeometry(...shape.box, 1, Math.min(...shape.box) * 0.3);
    return new THREE.Mesh(geometry, DRESSED.test(name) ? JERSEYS[side] : WHITE);
  }
  if (name !== "head_pitch") return new THREE.Mesh(new THREE.SphereGeometry(0.028, 8, 6), GREY);
  const head = new THREE.Mesh(new THREE.SphereGeometry(shape.radius, 16, 10), WHITE);
  const visor = new THREE.Mesh(new RoundedBoxGeometry(0.04, 0.085, 0.028, 1, 0.012), GREY);
  visor.position.set(0.045, 0, 0.006);
  return head.add(visor, new THREE.Mesh(new THREE.CylinderGeometry(0.03, 0.03, 0.132, 10), JERSEYS[side]));
}

/**
 * A number that keeps its size on the screen.
 * @param {Player} player
 * @returns {THREE.Sprite}
 */
function buildBadge({ side, unum }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
  const pen = canvas.getContext("2d");
  if (pen) {
    pen.fillStyle = new THREE.Color(TEAM_COLOURS[side]).getStyle();
    pen.arc(32, 32, 30, 0, 2 * Math.PI);
    pen.fill();
    Object.assign(pen, {
      fillStyle: "white",
      font: "bold 38px sans-serif",
      textAlign: "center",
      textBaseline: "middle",
    });
    pen.fillText(String(unum), 32, 35);
  }
  const map = Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace });
  const badge = new THREE.Sprite(new THREE.SpriteMaterial({ map, sizeAttenuation: false, depthTest: false }));
  badge.scale.setScalar(0.02);
  badge.center.set(0.5, -0.3);
  return badge;
}

/** An articulated Nao, with its number and its shadow. */
export class Robot extends THREE.Group {
  /** @type {{pivot: THREE.Object3D, axis: THREE.Vector3, index: number}[]} */
  #hinges = [];
  torso = new THREE.Group();
  shadow = decal(new THREE.CircleGeometry(0.15, 16), 0x000000, 3, 0.28);

  /**
   * @param {Player} player
   * @param {Part[]} body
   */
  constructor(player, body) {
    super();
    this.robotType = player.type;
    this.badge = buildBadge(player);
    /** @type {Map<string, THREE.Object3D>} */
    const parts = new Map();
    for (const part of body) {
      const mesh = buildPart(part, player.side);
      parts.set(part.name, mesh);
      if (!part.hinge) {
        this.torso.add(mesh);
        continue;
      }
      const pivot = new THREE.Group().add(mesh);
      pivot.position.fromArray(part.hinge.mount);
      mesh.position.fromArray(part.hinge.anchor).negate();
      parts.get(part.hinge.parent)?.add(pivot);
      this.#hinges.push({ pivot, axis: new THREE.Vector3(...part.hinge.axis), index: part.hinge.index });
    }
    this.add(this.torso, this.badge, this.shadow);
  }

  /**
   * Takes the pose that lies this share of the way from one frame's to the next's.
   * @param {Player} from
   * @param {Player} to
   * @param {number} share
   */
  pose(from, to, share) {
    const { position, quaternion } = this.torso;
    const blend = position.fromArray(from.position).distanceTo(goal.fromArray(to.position)) < TELEPORT ? share : 0;
    position.lerp(goal, blend);
    quaternion.fromArray(from.rotation).normalize().slerp(turn.fromArray(to.rotation).normalize(), blend);
    for (const { pivot, axis, index } of this.#hinges) {
      const degrees = THREE.MathUtils.lerp(from.angles[index], to.angles[index], blend);
      pivot.quaternion.setFromAxisAngle(axis, THREE.MathUtils.degToRad(degrees));
    }
    this.shadow.position.copy(position).setZ(0);
    this.badge.position.copy(position).setZ(position.z + 0.24);
  }
}
