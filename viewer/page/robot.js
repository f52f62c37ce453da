/** @import { Hinge, Part, Player, RobotPose } from "./types" */
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { decal, TEAM_COLOURS } from "./pitch.js";

const WHITE = new THREE.MeshLambertMaterial({ color: 0xf4f6f8 });
const GREY = new THREE.MeshLambertMaterial({ color: 0x4a5260 });
const JERSEYS = TEAM_COLOURS.map((color) => new THREE.MeshLambertMaterial({ color }));
const JERSEY_PARTS = /torso|shoulder_yaw|hip_pitch/;
/** A robot that moves farther between two frames has been teleported, in metres. */
const TELEPORT_DISTANCE = 0.6;
const nextRotation = new THREE.Quaternion();
const nextPosition = new THREE.Vector3();

/**
 * @param {Part} part
 * @param {number} side
 * @returns {THREE.Mesh}
 */
function buildPart({ name, shape }, side) {
  if ("box" in shape) {
    const geometry = new RoundedBoxGeometry(...shape.box, 1, Math.min(...shape.box) * 0.3);
    return new THREE.Mesh(geometry, JERSEY_PARTS.test(name) ? JERSEYS[side] : WHITE);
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
export function buildBadge({ side, unum }) {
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
  badge.center.set(0.5, -0.3);
  return badge;
}

/** An articulated Nao, with its shadow. */
export class Robot extends THREE.Group {
  /** @type {Map<string, {part: Part, mesh: THREE.Mesh}>} By name, each after its parent. */
  parts = new Map();
  /** @type {{pivot: THREE.Object3D, axis: THREE.Vector3, hinge: Hinge, name: string}[]} */
  joints = [];
  torso = new THREE.Group();
  shadow = decal(new THREE.CircleGeometry(0.15, 16), 0x000000, 3, 0.28);

  /**
   * @param {Part[]} body
   * @param {number} side
   */
  constructor(body, side) {
    super();
    for (const part of body) {
      const { name, hinge } = part;
      const mesh = Object.assign(buildPart(part, side), { name });
      this.parts.set(name, { part, mesh });
      if (!hinge) {
        this.torso.add(mesh);
        continue;
      }
      const pivot = new THREE.Group().add(mesh);
      pivot.position.fromArray(hinge.mount);
      mesh.position.fromArray(hinge.anchor).negate();
      this.parts.get(hinge.parent)?.mesh.add(pivot);
      this.joints.push({ pivot, axis: new THREE.Vector3(...hinge.axis), hinge, name });
    }
    this.add(this.torso, this.shadow);
  }

  /** @param {number[]} angles In degrees. */
  setAngles(angles) {
    for (const { pivot, axis, hinge } of this.joints) {
      pivot.quaternion.setFromAxisAngle(axis, THREE.MathUtils.degToRad(angles[hinge.index]));
    }
  }

  /**
   * Takes the pose that lies this share of the way from one frame's to the next's.
   * @param {RobotPose} from
   * @param {RobotPose} to
   * @param {number} share
   */
  pose(from, to, share) {
    const { position, quaternion } = this.torso;
    const distance = position.fromArray(from.position).distanceTo(nextPosition.fromArray(to.position));
    const blend = distance < TELEPORT_DISTANCE ? share : 0;
    position.lerp(nextPosition, blend);
    quaternion.fromArray(from.rotation).normalize().slerp(nextRotation.fromArray(to.rotation).normalize(), blend);
    this.setAngles(from.angles.map((angle, index) => THREE.MathUtils.lerp(angle, to.angles[index], blend)));
    this.shadow.position.copy(position).setZ(0);
  }
}
