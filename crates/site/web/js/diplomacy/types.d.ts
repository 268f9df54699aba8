export interface Point {
  x: number;
  y: number;
}

export interface Region extends Point {
  id: string;
  name: string;
  centre: boolean;
  home: string | null;
  adj: string[];
}

export interface Scene {
  map: { id: string; name: string; regions: Region[] };
  powers: { seat: number; name: string; power: string }[];
  years_total: number;
  win_centres: number;
  promises?: boolean;
}

export interface Order {
  unit: string;
  type: 'hold' | 'move' | 'support';
  target?: string;
  to?: string;
}

export type Verdict = 'ok' | 'bounced' | 'cut' | 'void' | 'dislodged';

/** An order on the map. One without a result is still only planned. */
export interface Ruling {
  seat: number;
  order: Order;
  result?: Verdict;
  reason?: string;
}

export interface Power {
  seat: number;
  power: string;
  centres: string[];
  units: string[];
  eliminated: boolean;
  civil_disorder: boolean;
}

export interface Year {
  year: number;
  results: Ruling[];
  built: Record<string, string[]>;
  disbanded: Record<string, string[]>;
}

export interface Frame {
  year: number;
  phase: 'negotiation' | 'orders' | 'over';
  seat: number | null;
  units: Record<string, number>;
  owners: Record<string, number | null>;
  powers: Power[];
  submitted: number[];
  last_year: Year | null;
}

export interface Message {
  year: number;
  from: number;
  to: number | null;
  text: string;
  promises?: Pledge[];
}

export type Outcome = 'kept' | 'broken' | 'moot';

/** A formal promise. Once it is judged, it has a verdict for each recipient's seat. */
export interface Pledge {
  kind: 'peace' | 'stay_out' | 'support';
  region?: string;
  target?: string;
  to?: string;
  verdicts?: Record<number, Outcome>;
}

/** What came of one message's promises. */
export interface Judgement {
  year: number;
  from: number;
  promises: Pledge[];
  breaches: { to: number; region: string; unit: string | null }[];
}

/** The map laid out for drawing: `regions` are placed within `width` by `height`. */
export interface Atlas {
  width: number;
  height: number;
  /** The usual distance between neighbours, which sizes everything that is drawn. */
  spacing: number;
  regions: Map<string, Region>;
}

export type LegalAction =
  | { action: 'send'; recipients: number[]; max_message_chars: number; max_promises?: number }
  | { action: 'broadcast'; max_message_chars: number; max_promises?: number }
  | { action: 'pass' }
  | { action: 'orders'; units: { unit: string; adjacent: string[] }[] };
