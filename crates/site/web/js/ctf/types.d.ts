export type Team = 'west' | 'east';

export interface Cell {
  x: number;
  y: number;
}

export interface Scene {
  width: number;
  height: number;
  grid: string[];
  border: number;
  zones: Record<Team, { home: Cell[]; jail: Cell[] }>;
  maxTicks: number;
  capturesToWin: number;
  rules: 'ctf-1' | 'ctf-2';
  /** In seat order. */
  names: string[];
}

export interface Agent {
  id: string | number;
  team: Team;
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

export interface Frame {
  tick: number;
  agents: Agent[];
  flags: Record<Team, Cell & { carrier: string | number | null; home: Cell }>;
  score: Record<Team, number>;
}

/** Where an agent is drawn, in cells. `size` is 1 for an agent alone on its cell. */
export interface Token extends Cell {
  agent: Agent;
  size: number;
}

/** A canvas, the side of a cell in its pixels, and the theme's colours. */
export interface Brush {
  context: CanvasRenderingContext2D;
  cell: number;
  colours: Record<string, string>;
}
