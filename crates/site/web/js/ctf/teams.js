/** @import { Team } from './types.js' */

/** @type {readonly Team[]} */
export const TEAMS = ['west', 'east'];

export const TEAM_NAMES = { west: 'West', east: 'East' };

/** @param {Team} team */
export function opponent(team) {
  return team === 'west' ? 'east' : 'west';
}
