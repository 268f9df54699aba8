// The shapes that every game shares. A game's own scene, frame and payloads are typed in its folder.

import type { IconName } from './ui/icons.js';
import type { Tab } from './ui/tabs.js';
import type { MatchSeat, Match as MatchSummary, PersonsTurn, Waiting } from './wire.js';

export type { Gathering, Leaderboard, Lobby, MatchSeat, Player, Standing } from './wire.js';
export type { Waiting };

/** The last two are known only where one match is asked for. */
export type Match = MatchSummary & { options?: Record<string, unknown>; gathering?: string | null };

export type Turn = Omit<PersonsTurn, 'legal_actions'> & { legal_actions: PerGame[] };

// biome-ignore lint/suspicious/noExplicitAny: shared code passes these through, and each game's code types them.
type PerGame = any;

export interface GameEvent {
  /** The first frame that shows the event's effect. */
  step: number;
  event: string;
  payload: PerGame;
  text?: string | null;
  private_to?: number[];
}

/** What a view is made from. In a live game, `events` grows. */
export interface Stage<Scene = PerGame> {
  scene: Scene;
  events: GameEvent[];
}

export interface Fault {
  seat: number;
  step: number;
  kind: string;
  message: string;
  count: number;
}

export interface ModelCall {
  step: number;
  model: string;
  answered_by?: string;
  system?: string;
  prompt: string;
  reasoning?: string;
  reply: string;
  input_tokens: number;
  output_tokens: number;
  millis: number;
  error?: string;
}

export interface SeatAnnex {
  logs: { step: number; text: string }[];
  logs_cut: boolean;
  logs_withheld?: boolean;
  micros: (number | null)[];
  faults: { step: number; fault: number }[];
  calls: ModelCall[];
}

/** How many pieces a text has between its commas, and then the index and the text of each piece that has changed. */
export type Revision = [pieces: number, ...changes: (number | string)[]];

export type FrameSource = (step: number) => PerGame;

export interface Timeline extends Stage {
  game: string;
  rules_version: string;
  seed: string;
  clock: 'tick' | 'turn_id';
  seats: { id: string | number; name: string; kind: string; runtime?: string }[];
  /** One before the first step, and one after each. */
  frames: Revision[];
  faults: Fault[];
  annex?: { seats: SeatAnnex[] } | null;
  headline: string;
  /** From the site only: each seat's part of a pot of 1,000 credits, in a game that has paid tables. */
  pot_shares?: number[] | null;
}

/** Fetches the JSON text that a seat was given at a step. */
export type StateSource = (step: number, seat: number) => Promise<string>;

/** How an event looks in the ticker and on the scrubber. */
export interface EventStyle {
  icon: IconName;
  side?: string | number;
  /** A turning point, which gets a mark on the scrubber. */
  major?: boolean;
}

export interface Board<Frame = PerGame> {
  element: HTMLElement;
  show(frame: Frame, glideMs: number): void;
}

export interface View<Frame = PerGame> {
  banner: HTMLElement;
  /** Gives its width over its height as the CSS variable `--ratio`. */
  board: HTMLElement;
  /** Goes under the board. */
  legend: HTMLElement;
  /** Goes above the tabs. It is called once, which may be after the board has been drawn. */
  aside(): HTMLElement;
  tabs: Tab[];
  /** `glideMs` is how long the change may take to play: zero after a jump. */
  show(step: number, frame: Frame, glideMs: number): void;
}

/** All that the site knows of a game. */
export interface Game<Scene = PerGame, Frame = PerGame> {
  title: string;
  /** What one step is called. */
  stepName: string;
  createView(stage: Stage<Scene>, first: Frame, signal: AbortSignal): View<Frame>;
  /** The board alone, as a picture. */
  createBoard(scene: Scene, signal: AbortSignal): Board<Frame>;
  crest(frame: Frame, seat: number): SVGElement;
  isAsked(frame: Frame, seat: number): boolean;
  /** Null for an event that is not worth telling. */
  styleOf(event: GameEvent, frame: Frame): EventStyle | null;
  /** The event in words, for people. */
  tell(event: GameEvent, stage: Stage<Scene>): string | null | undefined;
  /** A short stamp for the ticker. */
  when(event: GameEvent): string;
  /** How long a step stays on show at normal speed. */
  dwellMs(events: GameEvent[]): number;
}

/** What this browser's key may do at a live game. */
export interface Access {
  seats: number[];
  is_host: boolean;
}

/** A bot's faults so far, and the end of its log, newest first. */
export interface BotNotes extends Pick<SeatAnnex, 'logs' | 'logs_cut'> {
  seat: number;
  faults: Fault[];
}

/** A live game, for the people who play it from this browser. */
export interface Table {
  match: Match;
  people: MatchSeat[];
  /** It grows. */
  events: GameEvent[];
  /** Answers a turn. */
  play(move: object): Promise<unknown>;
  /** Says what is held down. It is lost while there is no connection. */
  hold(hold: { seat: number; action: string; for_ms: number }): void;
  /** Keeps a point in view if the board is zoomed. It is in shares of the board's width and height. */
  centre(point: { x: number; y: number }): void;
  signal: AbortSignal;
}

/** The controls of the people at a live game. */
export interface Seating {
  element: HTMLElement;
  onFrame(frame: PerGame): void;
  onTurn?(turn: Turn): void;
  onWaiting?(waiting: Waiting): void;
}
