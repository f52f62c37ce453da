// What the server sends. Positions are in metres in the server's frame, with z up.

export type Point = [number, number];
export type Triple = [number, number, number];

export interface Mind {
  /** x, y, and the heading in radians. */
  pose: Triple;
  ball: Point;
  role: string;
  skill: string;
  target: Point | null;
  path: Point[];
}

export interface Player {
  side: 0 | 1;
  unum: number;
  type: number;
  position: Triple;
  rotation: [number, number, number, number];
  /** In degrees. */
  angles: number[];
  mind?: Mind;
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

export interface Part {
  name: string;
  shape: { box: Triple } | { radius: number };
  hinge?: { index: number; parent: string; mount: Triple; anchor: Triple; axis: Triple };
}

export interface Pitch {
  length: number;
  width: number;
  goalWidth: number;
  goalDepth: number;
  goalHeight: number;
  ballRadius: number;
  lines: [Point, Point][];
}

export interface Incident {
  time: number;
  kind: "goal" | "fall" | "foul";
  side: 0 | 1;
  text: string;
}

export interface Recording {
  /** The time of each chunk's first frame. */
  starts: number[];
  end: number;
  events: Incident[];
}

export interface Controls {
  speed: boolean;
  pause: boolean;
  trainer: boolean;
}

export interface Outline {
  pitch: Pitch;
  bodies: Part[][];
  controls: Controls | null;
  recording: Recording | null;
}

/** A moment between two frames. */
export interface Moment {
  frame: Frame;
  next: Frame;
  share: number;
}

export interface Feed {
  paused: boolean;
  speed: number;
  /** Why there is nothing new to show, if there is not. */
  notice: string;
  /** Moves on by so many seconds of the wall clock. */
  advance(seconds: number): Moment | null;
}
