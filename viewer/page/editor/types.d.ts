// What the editor's server sends. Angles are in degrees, and positions in metres from the start.
import type { Part, RobotPose, Triple } from "../types";

export interface DraftKeyframe {
  /** The keyframe of the base text that supplies its comments and layout. */
  origin: number | null;
  seconds: number;
  /** By their keys in the file: `left_knee` for one side, `knee` for both. */
  angles: Record<string, number>;
}

export interface Draft {
  base: string;
  approach: Record<string, number> | null;
  keyframes: DraftKeyframe[];
}

/** The file on disk. It has no text if it has been removed, and no draft if it has a mistake. */
export interface DiskState {
  text: string | null;
  draft?: Draft;
  error?: string;
}

export interface Parameter {
  name: string;
  about: string;
  min: number;
  max: number;
  default: number;
}

export interface EditorOutline {
  path: string;
  label: string;
  start: string;
  type: number;
  body: Part[];
  ballRadius: number;
  approach: Parameter[];
  templates: { name: string; start: string }[];
}

export interface Finding {
  severity: "clamped" | "saturated" | "error";
  keyframe: number;
  text: string;
}

export interface PreviewFrame extends RobotPose {
  time: number;
  intended: number[];
  collisions: string[];
  ball: Triple;
}

export interface Preview {
  findings: Finding[];
  startAngles: number[];
  poseCollisions: string[][];
  frames: PreviewFrame[];
  flight: Triple[];
  posture: string;
}

export interface KickCheck {
  claim: "holds" | "overstated" | "understated";
  measured: number;
  text: string;
}

export type Figures = Record<string, unknown>;

export interface Job {
  kind: "eval" | "tune";
  count: number;
  /** The one that it was started with. */
  draft: Draft;
  /** While it runs. */
  generation?: number;
  error?: string;
  report?: Figures;
  tuned?: Draft | null;
}
