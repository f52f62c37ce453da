// What the editor's server sends. Angles are in degrees, and positions in metres from the start.
import type { Body, RobotPose, Triple } from "../types";

export interface DraftKeyframe {
  /** It stays the same through all edits, ours and other programs'. */
  id: string;
  /** Its lines as last read. They supply the comments and the layout if it is copied or brought back. */
  text: string;
  gains: Record<string, number>;
  seconds: number;
  /** By their keys in the file: `left_knee` for one side, `knee` for both. */
  angles: Record<string, number>;
}

export interface Draft {
  settings: { version?: number; posture?: string; interpolation?: string };
  approach: Record<string, number> | null;
  keyframes: DraftKeyframe[];
  /** What the approach was when "A kick" was unticked. */
  formerApproach?: Record<string, number> | null;
}

/** A draft as edits of the text `base`. A keyframe's `origin` is its place in that, if it has one. */
export interface FileDraft extends Draft {
  base: string;
  keyframes: (DraftKeyframe & { origin?: number })[];
}

/** Something that two sides have changed in different ways, in words. */
export interface Conflict {
  what: string;
  mine: string;
  theirs: string;
}

export interface Step {
  draft: Draft;
  selected: number;
  /** The file before another program's change, as long as that conflicts with this draft. */
  disputed?: Draft;
}

/** A result of tuning, and the draft that was tuned. */
export interface Offer {
  job: string;
  label: string;
  from: Draft;
  tuned: Draft;
  isUsed: boolean;
  isDiscarded: boolean;
}

export interface EditState {
  present: Step;
  past: Step[];
  future: Step[];
  /** The file as we have last read or written it. */
  saved: { text: string; draft: Draft };
  /** The latest is first. */
  offers: Offer[];
}

/** The file on disk. It has no text if it has been removed, and no draft if it has a mistake. */
export interface DiskState {
  text: string | null;
  draft?: FileDraft;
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
  /** The posture of a file that names none. */
  start: string;
  body: Body;
  ballRadius: number;
  goalHeight: number;
  approach: Parameter[];
  /** Such a file is always a kick, and inherits the defaults of its approach. */
  replacesKick: boolean;
  templates: string[];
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
  id: string;
  kind: "eval" | "tune";
  /** The motion as which the draft is played. */
  name: string;
  isStopped: boolean;
  count: number;
  /** The one that it was started with. */
  draft: Draft;
  /** While it runs. */
  generation?: number;
  error?: string;
  report?: Figures;
  tuned?: Draft | null;
}
