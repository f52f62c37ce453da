// What the server sends. Positions are in metres in the server's frame, with z up.

export type Point = [number, number];
export type Triple = [number, number, number];

export interface WeighedOption {
  label: string;
  target: Point;
  value: number;
  chosen: boolean;
}

export type Drawing = { at: Point; colour: string } & (
  | { shape: "point" }
  | { shape: "line"; to: Point }
  | { shape: "circle"; radius: number }
  | { shape: "text"; text: string }
);

export interface DebugState {
  /** x, y, and the heading in radians. */
  pose: Triple;
  ball: Point;
  role: string;
  skill: string;
  target: Point | null;
  path: Point[];
  options?: WeighedOption[];
  drawings?: Drawing[];
}

export interface RobotPose {
  position: Triple;
  rotation: [number, number, number, number];
  /** In degrees. */
  angles: number[];
}

export interface Player extends RobotPose {
  side: 0 | 1;
  unum: number;
  type: number;
  mind?: DebugState;
}

export interface Frame {
  time: number;
  clock: number;
  mode: string;
  teams: [string, string];
  score: Point;
  ball: Triple;
  fouls: { kind: string; side: 0 | 1; unum: number }[];
  players: Player[];
}

export interface Hinge {
  /** Its place among a pose's angles. */
  index: number;
  /** Such as `left leg`. */
  limb: string;
  parent: string;
  mount: Triple;
  anchor: Triple;
  axis: Triple;
  /** In degrees. */
  min: number;
  max: number;
  /** The factor from its angle to that of its mirror image. */
  mirror_sign: number;
}

export interface Part {
  name: string;
  /** A round one lies along z, and is a sphere without a length. A part inside a joint has none. */
  shape: { box: Triple } | { radius: number; length: number } | null;
  /** The shape's pose in the part's frame. */
  position: Triple;
  rotation: [number, number, number, number];
  mass: number;
  centre_of_mass: Triple;
  hinge: Hinge | null;
}

export interface Body {
  name: string;
  /** Of the torso's origin, when the robot stands straight. */
  height: number;
  /** Each after its parent. */
  parts: Part[];
}

export interface Pitch {
  length: number;
  width: number;
  goal_width: number;
  goal_depth: number;
  goal_height: number;
  ball_radius: number;
  lines: [Point, Point][];
}

export interface GameEvent {
  time: number;
  clock: number;
  kind: "goal" | "shot" | "pass" | "save" | "fall" | "dive" | "foul";
  side: 0 | 1;
  unum: number | null;
  from: Point;
  to?: Point;
  outcome?: string;
  ends_changed?: boolean;
  text: string;
}

export interface Report {
  teams: [string, string];
  /** In the order of their times. */
  events: GameEvent[];
  statistics: { label: string; cells: [string, string] }[];
}

/** The chunks of a recording, or of a live game's last minutes. */
export interface Chunks {
  /** The number of the first. */
  first: number;
  /** The time of each one's first frame. */
  starts: number[];
  end: number;
  damaged?: number[];
  /** What a recording is known to lack, in words. */
  flaws?: string[];
}

export interface Controls {
  speed: boolean;
  pause: boolean;
  trainer: boolean;
  closeUp: boolean;
}

export interface Outline {
  pitch: Pitch;
  /** By a player's `type`. */
  bodies: Record<number, Body>;
  /** A live game has these two, and any other the third. */
  controls?: Controls;
  revision?: number;
  recording?: Chunks & Report & { hasGroundTruth: boolean };
}

export interface LiveFrame extends Frame {
  live: {
    paused: boolean;
    speed: number;
    /** Seconds since the next frame was due. */
    overdue: number;
    /** It differs from the outline's if the pitch or the robots have changed since. */
    revision: number;
    /** How many there have been. */
    events: number;
    /** `since` is the time at which its trial began. */
    caption: { title: string; result: string; since: number };
  };
}

export type Ending = "finished" | "server-closed" | "aborted";

export interface FinalState {
  ending: Ending;
  frame: LiveFrame | null;
  report: Report;
}

/** A moment between two frames. */
export interface Moment {
  frame: Frame;
  next: Frame;
  share: number;
}

export interface Notice {
  text: string;
  tone?: "done" | "warning" | "failure";
}

/** A source of frames: a live game or a recording. */
export interface Feed {
  readonly paused: boolean;
  readonly speed: number;
  readonly notice: Notice | null;
  togglePause(): void;
  setSpeed(speed: number): void;
  /** Moves on by so many seconds of wall time. */
  advance(seconds: number): Moment | null;
}

export interface SeriesGame {
  name: string;
  teams?: [string, string];
  score?: Point;
  cutShort?: boolean;
  error?: string;
}
