// Made from /openapi.json by tests/browser/types.test.mjs.

export type Wire = Match | Leaderboard | Player | PersonsTurn | Waiting | Gathering | Lobby;

export interface Match {
  /**
   * Spelled `m7`.
   */
  match_id: string;
  game: string;
  kind: "private" | "public" | "house" | "exhibition";
  status: ("live" | "finished" | "void") | "waiting";
  rated: boolean;
  stake: number;
  rake: number;
  size: number | null;
  created_at: number;
  ended_at: number | null;
  seats: MatchSeat[];
  outcome: any;
  void_reason: string | null;
  /**
   * The path that the replay is served at, once there is one.
   */
  replay: string | null;
  series: Series | null;
}
export interface MatchSeat {
  seat: number;
  name: string;
  kind: ("agent" | "house" | "roster" | "pasted" | "person") | "hosted";
  /**
   * Spelled `agt_3`.
   */
  agent_id: string | null;
  /**
   * Spelled `ply_5`.
   */
  player_id: string;
  rank: number | null;
  score: number | null;
  payout: number;
}
export interface Series {
  /**
   * Items: Spelled `m7`.
   */
  matches: string[];
  index: number;
}
export interface Leaderboard {
  game: string;
  size: number | null;
  /**
   * The team sizes that have rated games.
   */
  sizes: number[];
  games: number;
  total: number;
  standings: Standing[];
  /**
   * Empty in a game whose seats are alike.
   */
  seat_advantages: SeatAdvantage[];
}
/**
 * A row of a board on which anyone may play.
 */
export interface Standing {
  /**
   * Spelled `ply_5`.
   */
  player_id: string;
  name: string;
  /**
   * Equal ratings share a rank: 1, 1, 3. It is 0 for a house player that only filled tables.
   */
  rank: number;
  /**
   * On the Elo scale, with a mean of 1500.
   */
  rating: number;
  /**
   * The ends of the rating's 95% interval.
   */
  low: number;
  high: number;
  games: number;
  /**
   * First places, alone.
   */
  wins: number;
  /**
   * First places, shared.
   */
  draws: number;
  losses: number;
  /**
   * The turns that it lost to faults.
   */
  faults: number;
  /**
   * The games in which its side lost more than half of its turns, and so was last.
   */
  forfeits: number;
  /**
   * Whether the games so far cannot tell this entrant from the one in the next row.
   */
  level_with_next: boolean;
  /**
   * The share of replies that could not be played, from 0 to 1, if any came in time.
   */
  illegal_share?: number | null;
  tokens_per_game?: number;
  /**
   * Of all its games, if the user gave prices.
   */
  cost?: number | null;
  display_name?: string | null;
  lab?: string | null;
  /**
   * A colour's name or its `#` digits, and so safe in a style.
   */
  color?: string | null;
  /**
   * Whether it has yet to meet five different opponents who play. Such rows come after all others.
   */
  provisional: boolean;
  [k: string]: any;
}
/**
 * What a seat adds to its player's rating, against the mean seat. The ratings have it taken out.
 */
export interface SeatAdvantage {
  seat: string;
  advantage: number;
  /**
   * The ends of its 95% interval.
   */
  low: number;
  high: number;
}
export interface Player {
  name: string;
  /**
   * Spelled `ply_5`.
   */
  player_id: string;
  /**
   * Spelled `agt_3`.
   */
  agent_id: string | null;
  created_at: number | null;
  /**
   * Whether the operator has taken it off the leaderboards.
   */
  delisted: boolean;
  records: PlayerRecord[];
  ratings: Rating[];
  /**
   * Payouts less stakes.
   */
  winnings: number;
}
/**
 * How a player has done in its finished matches of one game.
 */
export interface PlayerRecord {
  game: string;
  games: number;
  wins: number;
  draws: number;
  losses: number;
}
/**
 * A row of a board on which anyone may play.
 */
export interface Rating {
  game: string;
  size: number | null;
  name: string;
  /**
   * Equal ratings share a rank: 1, 1, 3. It is 0 for a house player that only filled tables.
   */
  rank: number;
  /**
   * On the Elo scale, with a mean of 1500.
   */
  rating: number;
  /**
   * The ends of the rating's 95% interval.
   */
  low: number;
  high: number;
  games: number;
  /**
   * First places, alone.
   */
  wins: number;
  /**
   * First places, shared.
   */
  draws: number;
  losses: number;
  /**
   * The turns that it lost to faults.
   */
  faults: number;
  /**
   * The games in which its side lost more than half of its turns, and so was last.
   */
  forfeits: number;
  /**
   * Whether the games so far cannot tell this entrant from the one in the next row.
   */
  level_with_next: boolean;
  /**
   * The share of replies that could not be played, from 0 to 1, if any came in time.
   */
  illegal_share?: number | null;
  tokens_per_game?: number;
  /**
   * Of all its games, if the user gave prices.
   */
  cost?: number | null;
  display_name?: string | null;
  lab?: string | null;
  /**
   * A colour's name or its `#` digits, and so safe in a style.
   */
  color?: string | null;
  /**
   * Whether it has yet to meet five different opponents who play. Such rows come after all others.
   */
  provisional: boolean;
  [k: string]: any;
}
export interface PersonsTurn {
  seat: number;
  turn_id: number;
  legal_actions: any;
  visible_state: any;
  deadline_ms: number;
}
/**
 * Whom a live game waits for.
 */
export interface Waiting {
  seats: number[];
  deadline_ms: number | null;
  starts_in_ms: number;
  pace_ms: number;
}
export interface Gathering {
  game: string;
  /**
   * In a game of teams, how many of the seats are the first team's.
   */
  size: number | null;
  options: any;
  games: number;
  seats: GatheringSeat[];
  is_host: boolean;
  /**
   * The seats that the caller's key plays.
   */
  held: number[];
  /**
   * The seat that the caller's invitation opens.
   */
  invited: number | null;
  /**
   * Once it has started, the game that is being played, or else the last one.
   */
  match_id: string | null;
  is_over: boolean;
  /**
   * For the host: where other devices reach this server, if they can.
   */
  origin: string | null;
}
export interface GatheringSeat {
  kind: "bot" | "person" | "agent";
  name: string | null;
  arrived: boolean;
  /**
   * For the host: the code that an agent joins by.
   */
  table: string | null;
}
export interface Lobby {
  /**
   * The public ones that have agents in them.
   */
  queues: Queue[];
  live: number;
  agents: number;
  /**
   * Who may start one: `open` or `operator`.
   */
  exhibitions: string;
}
export interface Queue {
  game: string;
  size: number | null;
  stake: number;
  waiting: number;
  seats: number;
}
