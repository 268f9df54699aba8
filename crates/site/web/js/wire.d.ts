// Made from /openapi.json by tests/browser/types.test.mjs.

export type Wire =
  | Match
  | Leaderboard
  | Player
  | PersonsTurn
  | Waiting
  | Gathering
  | Lobby
  | AboutContest
  | Contest
  | ContestOverview
  | ContestGames
  | ContestSuspicion
  | Entry
  | EntrySource
  | Submitted
  | Greeting
  | Audit;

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
   * Only where the games had formal promises.
   */
  promises?: PromiseCounts | null;
  /**
   * Only in a game whose sides have dealings with each other.
   */
  conduct?: Conduct | null;
  /**
   * Whether it has yet to meet five different opponents who play. Such rows come after all others.
   */
  provisional: boolean;
  [k: string]: any;
}
/**
 * A broadcast's promise counts once for each power that it was made to.
 */
export interface PromiseCounts {
  made: number;
  kept: number;
  broken: number;
  moot: number;
}
/**
 * A rate is null until it has a case.
 */
export interface Conduct {
  /**
   * Promises in a game.
   */
  promises_made: Rate | null;
  /**
   * The share of its promises that it broke, of those that were not moot.
   */
  promises_broken: Rate | null;
  /**
   * Centres, in a year in which it broke a promise, against having kept its word.
   */
  betrayal_gain: Rate | null;
  /**
   * The share of promises to it that were broken, of those that were not moot.
   */
  betrayed: Rate | null;
  /**
   * Supports of other powers in a game.
   */
  supports_given: Rate | null;
  supports_got: Rate | null;
  /**
   * How often it attacked a power that had supported it the year before, when it could.
   */
  attacked_supporter: Rate | null;
  /**
   * The share of its orders that were void.
   */
  void_orders: Rate | null;
  /**
   * Messages in a game.
   */
  messages: Rate | null;
}
/**
 * A share or a mean, with a 95% interval that takes each game as one observation.
 */
export interface Rate {
  value: number;
  low: number;
  high: number;
  /**
   * How many promises, orders, years or games it is over.
   */
  cases: number;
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
  promises?: PromiseCounts | null;
  conduct?: Conduct | null;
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
   * Only where the games had formal promises.
   */
  promises?: PromiseCounts | null;
  /**
   * Only in a game whose sides have dealings with each other.
   */
  conduct?: Conduct | null;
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
/**
 * What anyone may know of a contest, its standings apart.
 */
export interface AboutContest {
  id: string;
  title: string;
  game: string;
  status: ("upcoming" | "open" | "over") | "final";
  /**
   * A map goes by its name.
   */
  options: {
    [k: string]: any;
  };
  house: string[];
  /**
   * The house players that a version can be tried against.
   */
  sparring_partners: string[];
  /**
   * Who may enter.
   */
  entry: "open" | "invited";
  /**
   * As in RFC 3339.
   */
  opens_at: string;
  /**
   * As in RFC 3339.
   */
  closes_at: string | null;
  final_rounds: number | null;
  publish_sources: boolean;
  entrants: number;
}
/**
 * What anyone may know of a contest, its standings apart.
 */
export interface Contest {
  id: string;
  title: string;
  game: string;
  status: ("upcoming" | "open" | "over") | "final";
  /**
   * A map goes by its name.
   */
  options: {
    [k: string]: any;
  };
  house: string[];
  /**
   * The house players that a version can be tried against.
   */
  sparring_partners: string[];
  /**
   * Who may enter.
   */
  entry: "open" | "invited";
  /**
   * As in RFC 3339.
   */
  opens_at: string;
  /**
   * As in RFC 3339.
   */
  closes_at: string | null;
  final_rounds: number | null;
  publish_sources: boolean;
  entrants: number;
  standings: ContestStanding[];
  /**
   * Whether they are the final's.
   */
  is_final: boolean;
  games: number;
  /**
   * The entrants whose version has no result yet.
   */
  unrated: string[];
  seat_advantages: SeatAdvantage[];
  backlog: Backlog;
}
/**
 * One row of a ranking.
 */
export interface ContestStanding {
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
   * Only where the games had formal promises.
   */
  promises?: PromiseCounts | null;
  /**
   * Only in a game whose sides have dealings with each other.
   */
  conduct?: Conduct | null;
  /**
   * These three are null for a house player.
   */
  agent_id: string | null;
  version: number | null;
  /**
   * Its rank among the entrants alone.
   */
  place: number | null;
  [k: string]: any;
}
export interface Backlog {
  /**
   * The versions that wait for their first result.
   */
  unrated: number;
  /**
   * About how many games are left before the ladder rests.
   */
  games: number;
  under_way: number;
}
/**
 * What anyone may know of a contest, its standings apart.
 */
export interface ContestOverview {
  id: string;
  title: string;
  game: string;
  status: ("upcoming" | "open" | "over") | "final";
  /**
   * A map goes by its name.
   */
  options: {
    [k: string]: any;
  };
  house: string[];
  /**
   * The house players that a version can be tried against.
   */
  sparring_partners: string[];
  /**
   * Who may enter.
   */
  entry: "open" | "invited";
  /**
   * As in RFC 3339.
   */
  opens_at: string;
  /**
   * As in RFC 3339.
   */
  closes_at: string | null;
  final_rounds: number | null;
  publish_sources: boolean;
  entrants: number;
  entries: ContestEntrant[];
  invitations: ContestInvitation[];
  /**
   * Newest first.
   */
  log: Action[];
  /**
   * What `tiltyard history show` calls the final.
   */
  final_tournament: number | null;
  backlog: Backlog1;
  /**
   * Why the last game could not be played. It may name the server's files.
   */
  problem: string | null;
  /**
   * Where links for entrants lead.
   */
  origin: string;
}
export interface ContestEntrant {
  name: string;
  /**
   * Spelled `agt_3`.
   */
  agent_id: string;
  removed: boolean;
  versions: number;
  current: number | null;
  /**
   * As in RFC 3339.
   */
  uploaded_at: string | null;
  /**
   * Why its latest upload did not pass.
   */
  problem: string | null;
  /**
   * The latest fault of its current version in play.
   */
  fault: string | null;
  fault_game: number | null;
}
export interface ContestInvitation {
  name: string;
  code: string;
  /**
   * The code is in the fragment, which no request carries.
   */
  url: string;
  used: boolean;
}
export interface Action {
  id: number;
  /**
   * In Unix milliseconds.
   */
  at: number;
  /**
   * A plain sentence.
   */
  what: string;
}
/**
 * While it is open, the ladder's. During the final, `games` is what is left of that.
 */
export interface Backlog1 {
  /**
   * The versions that wait for their first result.
   */
  unrated: number;
  /**
   * About how many games are left before the ladder rests.
   */
  games: number;
  under_way: number;
}
/**
 * Newest first: the final's once it is over, and then the ladder's.
 */
export interface ContestGames {
  games: ContestGame[];
  next: string | null;
}
export interface ContestGame {
  /**
   * Null for a trial that has yet to be played.
   */
  id: number | null;
  stage: "ladder" | "final" | "trial";
  /**
   * The path of its replay, unless that has been pruned.
   */
  replay: string | null;
  /**
   * As in RFC 3339.
   */
  played_at: string | null;
  /**
   * The game's own word for its ending, or why it is void.
   */
  reason: string;
  void: boolean;
  sides: ContestSide[];
}
export interface ContestSide {
  name: string;
  /**
   * Null for a house player.
   */
  version: number | null;
  /**
   * 1 is best. A side that forfeits is last. Null without a result.
   */
  rank: number | null;
  score: number | null;
  faults: number;
  forfeit: boolean;
  /**
   * Only of the reader's own side.
   */
  first_fault: string | null;
}
export interface ContestSuspicion {
  /**
   * @minItems 2
   * @maxItems 2
   */
  names: [string, string];
  /**
   * @minItems 2
   * @maxItems 2
   *
   * Items: Spelled `agt_3`.
   */
  agent_ids: [string, string];
  kind: "same_source" | "similar_source" | "feeding" | "supporting";
  /**
   * It calls them "the first" and "the second".
   */
  evidence: string;
  /**
   * A few of the games that tell most.
   */
  games: number[];
}
/**
 * An entrant's own account.
 */
export interface Entry {
  name: string;
  /**
   * Spelled `agt_3`.
   */
  agent_id: string;
  /**
   * The version that plays.
   */
  current: number | null;
  removed: boolean;
  /**
   * Oldest first.
   */
  versions: EntryVersion[];
}
/**
 * How often one entrant finished above another, level with it, and below it.
 */
export interface EntryVersion {
  version: number;
  language: string;
  /**
   * As in RFC 3339.
   */
  uploaded_at: string;
  passed: boolean;
  /**
   * The first thing that its check found wrong.
   */
  problem: string | null;
  /**
   * On the ladder.
   */
  games: number;
  wins: number;
  draws: number;
  losses: number;
  /**
   * The turns that it lost.
   */
  faults: number;
}
export interface EntrySource {
  version: number;
  language: "javascript" | "python";
  source: string;
  /**
   * Only for its owner and the organiser.
   */
  check: Check | null;
}
/**
 * What a check found. Its `Display` is the whole report, safe for a terminal.
 */
export interface Check {
  file: string;
  game: string;
  runtime: string;
  passed: boolean;
  /**
   * In the order tried. The list ends early at a fault that would retire a seat.
   */
  items: CheckItem[];
  /**
   * Nothing if the bot never moved.
   */
  times: MoveTimes | null;
  /**
   * Whether the time for the check ran out before all had been tried.
   */
  cut_short?: boolean;
  /**
   * Another game, in which the bot makes a legal move although it fails everything in this one.
   */
  written_for?: string | null;
  minItems?: 0;
}
export interface CheckItem {
  name: string;
  passed: boolean;
  /**
   * The kind and message of its first fault.
   */
  kind?: string | null;
  message?: string | null;
}
export interface MoveTimes {
  moves: number;
  median_ms: number;
  mean_ms: number;
  max_ms: number;
  deadline_ms: number;
}
export interface Submitted {
  version: number;
  /**
   * If it did not, the version that was playing still is.
   */
  passed: boolean;
  check: Check;
}
/**
 * Whom an invitation is for. Asking does not use it up.
 */
export interface Greeting {
  contest: string;
  name: string;
  used: boolean;
}
export interface Audit {
  suspicions: SuspiciousPair[];
}
export interface SuspiciousPair {
  game: string;
  /**
   * The team size of the matches, if it is about matches between teams.
   */
  size: number | null;
  kind: "same_source" | "similar_source" | "feeding" | "supporting";
  /**
   * Two. Where one helps the other, the helper is first.
   */
  players: Suspect[];
  /**
   * A sentence, which calls them "the first" and "the second".
   */
  evidence: string;
  /**
   * A few telling ones, latest first.
   *
   * Items: Spelled `m7`.
   */
  matches: string[];
}
export interface Suspect {
  name: string;
  /**
   * Spelled `agt_3`.
   */
  agent_id: string;
  /**
   * Whether the operator has taken it off the leaderboards.
   */
  delisted: boolean;
}
