import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { create } from "./dom.js";
import { SKY } from "./pitch.js";

export const FIELD_OF_VIEW = 40;
const NO_WEBGL = "This browser offers no WebGL 2, so there is no picture. Turn it on in the browser's settings.";

/** A lit scene on a canvas, with z up and a camera that the pointer orbits. */
export class Viewport {
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW, 1, 0.05, 300);
  /** @type {unknown[]} All that decided the last picture. */
  #drawn = [];
  #renderer;
  #leastAspect;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} [leastAspect] A picture that is narrower for its height zooms out, and so crops nothing.
   */
  constructor(canvas, leastAspect = 0) {
    this.#leastAspect = leastAspect;
    this.canvas = canvas;
    const context = canvas.getContext("webgl2", { antialias: true });
    this.#renderer = context && new THREE.WebGLRenderer({ canvas, context });
    if (!context) canvas.after(create("p", NO_WEBGL, "no-picture"));
    this.camera.up.set(0, 0, 1);
    this.orbit = Object.assign(new OrbitControls(this.camera, canvas), {
      maxPolarAngle: 1.52,
      minDistance: 0.4,
      maxDistance: 120,
      screenSpacePanning: false,
    });
    const [sky, sun] = [new THREE.HemisphereLight(0xffffff, 0x5a6b5a, 1.7), new THREE.DirectionalLight(0xffffff, 1.6)];
    sky.position.set(0, 0, 1);
    sun.position.set(2, -8, 10);
    this.scene.background = new THREE.Color(SKY);
    this.scene.add(sky, sun);
    this.#fit();
  }

  #fit() {
    if (!this.#renderer) return;
    const [width, height] = [this.canvas.clientWidth || 1, this.canvas.clientHeight || 1];
    const size = this.#renderer.getSize(new THREE.Vector2());
    if (size.x === width && size.y === height) return;
    this.#renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.camera.aspect = width / height;
    this.camera.zoom = Math.min(this.camera.aspect / this.#leastAspect, 1);
    this.camera.updateProjectionMatrix();
    this.#drawn = [];
  }

  /**
   * Moves the camera without turning it, this share of the way to looking at a point or at one above it.
   * @param {THREE.Vector3} point
   * @param {number} share
   * @param {number} [height] The height to look at, in metres, if that is to change.
   */
  pan(point, share, height = this.orbit.target.z) {
    const shift = point.clone().setZ(height).sub(this.orbit.target).multiplyScalar(share);
    this.orbit.target.add(shift);
    this.camera.position.add(shift);
  }

  /**
   * Draws only if the camera or `inputs` have changed: without a graphics card, a picture takes long.
   * @param {unknown[]} inputs All else that decides the picture.
   */
  render(inputs) {
    this.#fit();
    this.orbit.update();
    const view = [...this.camera.position, ...this.orbit.target].map((metres) => Math.round(metres * 500));
    const current = [...inputs, ...view];
    if (current.every((input, index) => input === this.#drawn[index])) return;
    this.#drawn = current;
    this.#renderer?.render(this.scene, this.camera);
  }

  /**
   * @param {THREE.Vector3} point
   * @returns {boolean} Whether it is well within the picture.
   */
  shows(point) {
    this.camera.updateMatrixWorld();
    const { x, y, z } = point.clone().project(this.camera);
    return z < 1 && Math.max(Math.abs(x), Math.abs(y)) < 0.95;
  }

  /**
   * Where a point of the scene is in the window, in pixels, unless it is behind the camera.
   * @param {THREE.Vector3} point
   * @returns {THREE.Vector2 | null}
   */
  toWindow(point) {
    const { x, y, z } = point.clone().project(this.camera);
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return z < 1 ? new THREE.Vector2(left + ((x + 1) / 2) * width, top + ((1 - y) / 2) * height) : null;
  }

  /**
   * @param {{clientX: number, clientY: number}} pointer
   * @returns {THREE.Raycaster}
   */
  rayAt({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new THREE.Raycaster();
    const point = new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    caster.setFromCamera(point, this.camera);
    return caster;
  }
}
