// `DiplomacyEngine` and what bots are given, as types, for checking engine.js and the starter bot.

type Order = { unit: string; type: 'hold' | 'move' | 'support'; target?: string | null; to?: string | null };
type Result = 'ok' | 'bounced' | 'cut' | 'void' | 'dislodged';

/** A formal promise, with its verdict for each recipient's seat once it is judged. */
interface Pledge {
  kind: 'peace' | 'stay_out' | 'support';
  region?: string;
  target?: string;
  to?: string;
  verdicts?: Record<string, 'kept' | 'broken' | 'moot'>;
}

interface GameMap {
  regions: { id: string; name: string; centre: boolean; home?: string | null; adj: string[] }[];
}

/** The fields of `visible_state` that make a board. */
interface Position {
  map: GameMap;
  units?: Record<string, number>;
  owners?: Record<string, number | null>;
  year?: number;
  years_total?: number;
  phase?: 'negotiation' | 'orders' | 'over';
}

interface VisibleState extends Required<Position> {
  your_seat: number;
  messages: { year: number; from: number; to: number | null; text: string; promises?: Pledge[] }[];
}

interface Board {
  readonly year: number;
  readonly winners: number[] | null;
  armies(seat: number): string[];
  centres(seat: number): string[];
  armyAt(region: string): number | null;
  ownerOf(region: string): number | null;
  units(): Record<string, number>;
  owners(): Record<string, number | null>;
  neighbours(region: string): readonly string[];
  distance(from: string, to: string): number;
  legalOrders(unit: string): Order[];
  adjudicate(orders: Order[]): { results: Record<string, Result>; units: Record<string, number> };
  play(orders: Order[]): Board;
}

interface Engine {
  create(state: Position): Board;
}

declare var DiplomacyEngine: Engine;
