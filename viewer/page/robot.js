/** @import { Body, Hinge, Part, Player, RobotPose } from "./types" */
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { decal, TEAM_COLOURS } from "./pitch.js";

const WHITE = new THREE.MeshLambertMaterial({ color: 0xf4f6f8 });
const GREY = new THREE.MeshLambertMaterial({ color: 0x4a5260 });
const JERSEYS = TEAM_COLOURS.map((color) => new THREE.MeshLambertMaterial({ color }));
/** In heights of the robot: how far it can move between two frames, and the radius of a joint. */
const TELEPORT_DISTANCE = 1.5;
const JOINT_RADIUS = 0.07;
const HEAD = "head_pitch";
const nextRotation = new THREE.Quaternion();
const nextPosition = new THREE.Vector3();

/**
 * @param {Part} part
 * @returns {THREE.Matrix4} From its shape's frame to its own.
 */
export function placementOf({ position, rotation }) {
  return new THREE.Matrix4().makeRotationFromQuaternion(new THREE.Quaternion(...rotation)).setPosition(...position);
}

/**
 * The mesh has the part's frame.
 * @param {Part} part
 * @param {THREE.Material} material
 * @param {number} jointRadius
 * @returns {THREE.Mesh}
 */
function buildPart(part, material, jointRadius) {
  const { shape } = part;
  if (!shape) return new THREE.Mesh(new THREE.SphereGeometry(jointRadius, 8, 6), GREY);
  const geometry =
    "box" in shape
      ? new RoundedBoxGeometry(...shape.box, 1, Math.min(...shape.box) * 0.3)
      : new THREE.CapsuleGeometry(shape.radius, shape.length, 5, 12).rotateX(Math.PI / 2);
  return new THREE.Mesh(geometry.applyMatrix4(placementOf(part)), material);
}

/**
 * A visor, which shows where the robot looks, and ears in the team's colour.
 * @param {Part} head
 * @param {THREE.Material} jersey
 * @returns {THREE.Mesh[]}
 */
function buildFace({ shape, position }, jersey) {
  const radius = shape && "radius" in shape ? shape.radius : 0;
  const visor = new RoundedBoxGeometry(0.6, 1.3, 0.43, 1, 0.18).translate(0.7, 0, 0.1);
  const ears = new THREE.CylinderGeometry(0.46, 0.46, 2.03, 10);
  for (const geometry of [visor, ears]) geometry.scale(radius, radius, radius).translate(...position);
  return [new THREE.Mesh(visor, GREY), new THREE.Mesh(ears, jersey)];
}

/**
 * A rod from the origin to a point, where a description has no shape between two joints.
 * @param {THREE.Vector3} end
 * @param {number} radius
 * @returns {THREE.Mesh}
 */
function buildRod(end, radius) {
  const turn = new THREE.Quaternion().setFromUnitVectors(new THREE.Vector3(0, 1, 0), end.clone().normalize());
  const geometry = new THREE.CylinderGeometry(radius, radius, end.length(), 8).translate(0, end.length() / 2, 0);
  return new THREE.Mesh(geometry.applyQuaternion(turn), GREY);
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

/** An articulated robot of any description, with its shadow. */
export class Robot extends THREE.Group {
  /** @type {Map<string, {part: Part, mesh: THREE.Mesh}>} By name, each after its parent. */
  parts = new Map();
  /** @type {{pivot: THREE.Object3D, axis: THREE.Vector3, hinge: Hinge, name: string}[]} */
  joints = [];
  torso = new THREE.Group();

  /**
   * @param {Body} body
   * @param {number} side
   */
  constructor({ height, parts }, side) {
    super();
    this.height = height;
    this.shadow = decal(new THREE.CircleGeometry(0.4 * height, 16), 0x000000, 3, 0.28);
    const jointRadius = JOINT_RADIUS * height;
    // The jersey covers the torso, and the first shape of each arm and leg.
    const dressed = new Set(["head"]);
    for (const part of parts) {
      const { name, hinge, shape } = part;
      const limb = hinge?.limb ?? "torso";
      const mesh = Object.assign(buildPart(part, dressed.has(limb) ? WHITE : JERSEYS[side], jointRadius), { name });
      if (shape) dressed.add(limb);
      if (name === HEAD) mesh.add(...buildFace(part, JERSEYS[side]));
      const centre = new THREE.Vector3(...part.position);
      if (name === HEAD && centre.length() > jointRadius) mesh.add(buildRod(centre, 0.7 * jointRadius));
      this.parts.set(name, { part, mesh });
      if (!hinge) {
        this.torso.add(mesh);
        continue;
      }
      const pivot = new THREE.Group().add(mesh);
      pivot.position.fromArray(hinge.mount);
      mesh.position.fromArray(hinge.anchor).negate();
      const parent = this.parts.get(hinge.parent);
      parent?.mesh.add(pivot);
      const isGap = !parent?.part.shape && pivot.position.length() > 2 * jointRadius;
      if (isGap) parent?.mesh.add(buildRod(pivot.position, 0.7 * jointRadius));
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
    const blend = distance < TELEPORT_DISTANCE * this.height ? share : 0;
    position.lerp(nextPosition, blend);
    quaternion.fromArray(from.rotation).normalize().slerp(nextRotation.fromArray(to.rotation).normalize(), blend);
    this.setAngles(from.angles.map((angle, index) => THREE.MathUtils.lerp(angle, to.angles[index], blend)));
    this.shadow.position.copy(position).setZ(0);
  }
}
