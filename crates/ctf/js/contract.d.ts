// The Capture the Flag contract as types, for checking engine.js and the house bots.

type Team = 'west' | 'east';
type AgentId = string | number;
type Move = 'up' | 'down' | 'left' | 'right' | 'stay';
type ByTeam<T> = Record<Team, T>;

interface Cell {
  x: number;
  y: number;
}

interface Agent {
  id: AgentId;
  team: Team;
  name: string;
  x: number | null;
  y: number | null;
  carrying: boolean;
  jailed: boolean;
  jailTicks: number;
  respawnIn: number;
  tags: number;
  captures: number;
  timesJailed: number;
  flagPickups: number;
}

/** An agent that is known to be on the field. */
type PlacedAgent = Agent & Cell;

interface Flag extends Cell {
  carrier: AgentId | null;
  home: Cell;
}

interface Zones extends ByTeam<{ home: Cell[]; jail: Cell[]; half: string }> {
  border: number;
}

interface State {
  tick: number;
  maxTicks: number;
  capturesToWin: number;
  width: number;
  height: number;
  grid: string[];
  border: number;
  you: Agent;
  team: Team;
  teammates: Agent[];
  enemies: Agent[];
  flags: ByTeam<Flag>;
  zones: Zones;
  score: ByTeam<number>;
  /** Absent under ctf-1. */
  rules?: 'ctf-2';
}

interface SeatSpec {
  id: AgentId;
  team: Team;
  name?: string;
}

interface GameOptions {
  seed?: unknown;
  rules?: 'ctf-1' | 'ctf-2';
  width?: number;
  height?: number;
  maxTicks?: number;
  capturesToWin?: number;
}

type GameEvent =
  | { type: 'tag'; id: AgentId; by: AgentId; team: Team }
  | { type: 'pickup'; id: AgentId; flag: Team }
  | { type: 'capture'; id: AgentId; team: Team; score: number }
  | { type: 'free'; team: Team; by: AgentId; ids: AgentId[] }
  | { type: 'release'; id: AgentId; team: Team; automatic: boolean }
  | { type: 'drop'; id: AgentId; flag: Team; returned: true };

interface GameResult {
  winner: Team | null;
  reason: 'captures' | 'time' | 'draw';
  tick: number;
  score: ByTeam<number>;
  agents: Pick<Agent, 'id' | 'team' | 'name' | 'tags' | 'captures' | 'jailed' | 'timesJailed' | 'flagPickups'>[];
}

interface HeadlessGame {
  readonly tick: number;
  readonly width: number;
  readonly height: number;
  grid(): string[];
  agents(): Agent[];
  flags(): ByTeam<Flag>;
  zones(): Zones;
  botState(id: AgentId): State;
  step(moves?: Record<AgentId, unknown>): GameEvent[];
  finished(): boolean;
  result(): GameResult | null;
}

interface Engine {
  create(seats: SeatSpec[], options?: GameOptions): HeadlessGame;
  generateField(seed: unknown, width?: number, height?: number): string[];
  rng(seed: unknown): () => number;
  DIRS: Readonly<Record<Move, readonly number[]>>;
}

declare var FlagEngine: Engine;
declare var module: { exports: unknown };
