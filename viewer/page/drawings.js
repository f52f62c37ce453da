/** @import { Drawing } from "./types" */
import * as THREE from "three";
import { decal, stretch } from "./pitch.js";

/** Above the overlay's layers. */
const LAYER = 6;
/** A text's canvas is this high, in pixels. */
const TEXT_PIXELS = 48;
const FONT = "bold 36px sans-serif";
const OUTLINE_PIXELS = 6;

/** What the players' own code has drawn on the ground. */
export class Drawings extends THREE.Group {
  /** @type {Map<string, THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial> | THREE.Sprite>} By their JSON. */
  #shown = new Map();
  #lineWidth;

  /** @param {number} lineWidth In metres. */
  constructor(lineWidth) {
    super();
    this.#lineWidth = lineWidth;
  }

  /**
   * @param {Drawing[]} drawings
   * @param {number} textHeight At one metre from the camera, as text has the same size at any distance.
   */
  show(drawings, textHeight) {
    const wanted = new Map(drawings.map((drawing) => [JSON.stringify(drawing), drawing]));
    for (const [key, object] of this.#shown) {
      if (wanted.has(key)) continue;
      this.#shown.delete(key);
      object.removeFromParent();
      // All sprites share one geometry.
      if (object instanceof THREE.Mesh) object.geometry.dispose();
      object.material.map?.dispose();
      object.material.dispose();
    }
    for (const [key, drawing] of wanted) {
      const object = this.#shown.get(key) ?? this.#build(drawing);
      this.#shown.set(key, object);
      if (!object.parent) this.add(object);
      if (object instanceof THREE.Sprite) object.scale.set(object.userData.aspect * textHeight, textHeight, 1);
    }
  }

  /** @param {Drawing} drawing */
  #build(drawing) {
    const [colour, width] = [new THREE.Color(drawing.colour).getHex(), this.#lineWidth];
    if (drawing.shape === "line") {
      const line = decal(new THREE.PlaneGeometry(), colour, LAYER);
      stretch(line, drawing.at, drawing.to, width);
      return line;
    }
    // A point is a ring without a hole.
    const [inner, outer] =
      drawing.shape === "circle"
        ? [Math.max(drawing.radius - width / 2, 0), drawing.radius + width / 2]
        : [0, 2 * width];
    const object =
      drawing.shape === "text"
        ? buildText(drawing.text, drawing.colour)
        : decal(new THREE.RingGeometry(inner, outer, 48), colour, LAYER);
    object.position.set(...drawing.at, 0);
    return object;
  }
}

/**
 * @param {string} text
 * @param {string} colour
 * @returns {THREE.Sprite} It hangs below its point, so that it covers neither a robot nor a mark there.
 */
function buildText(text, colour) {
  const canvas = Object.assign(document.createElement("canvas"), { height: TEXT_PIXELS });
  const pen = canvas.getContext("2d");
  if (pen) {
    pen.font = FONT;
    canvas.width = Math.ceil(pen.measureText(text).width) + 2 * OUTLINE_PIXELS;
    Object.assign(pen, {
      font: FONT,
      fillStyle: colour,
      strokeStyle: "#0009",
      lineWidth: OUTLINE_PIXELS,
      lineJoin: "round",
      textBaseline: "middle",
    });
    pen.strokeText(text, OUTLINE_PIXELS, TEXT_PIXELS / 2);
    pen.fillText(text, OUTLINE_PIXELS, TEXT_PIXELS / 2);
  }
  const map = Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace });
  const sprite = new THREE.Sprite(new THREE.SpriteMaterial({ map, sizeAttenuation: false, depthTest: false }));
  sprite.center.set(0.5, 1.2);
  sprite.userData.aspect = canvas.width / canvas.height;
  return sprite;
}
