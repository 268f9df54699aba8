// The map: land that is drawn once, under owners, armies and orders that change.

import { SHIELD } from '../ui/crest.js';
import { fill, h, svg } from '../ui/dom.js';
import { drawDispatch, drawOrders } from './arrows.js';
import { drawBetrayals } from './betrayals.js';
import { towards, xy } from './geometry.js';
import { compassRose, hatchings, ornaments } from './scenery.js';
import { layOutMap, regionOf, survey } from './territories.js';

/** @import { Atlas, Frame, Judgement, Message, Region, Ruling, Scene } from './types.js' */

const CASTLE = 'M-13 11V-10h5v4h5.5v-4h5v4H8v-4h5v21H4V6a4 4 0 0 0-8 0v5z';

let mapsMade = 0;

/**
 * @param {Scene} scene
 * @param {boolean} upright Taller than wide and with larger pieces, for a phone.
 */
export function createMap(scene, upright) {
  const atlas = upright ? layOutMap(scene.map, 760, 900) : layOutMap(scene.map, 1180, 800);
  const scale = Math.min(1, atlas.spacing / 150) * (upright ? 1.2 : 1.1);
  const { outlines, coast, depth } = survey(atlas);
  const regions = [...atlas.regions.values()];
  const fills = `land-${mapsMade++}`;
  const lands = new Map(
    regions.map(({ id, centre }) => [
      id,
      svg('path', { class: centre ? 'land' : 'land wilds', d: outlines.get(id), 'data-region': id }),
    ]),
  );
  const towns = new Map(regions.map((region) => [region.id, town(atlas, region, scale)]));
  const layers = ['offers', 'orders', 'dispatches', 'armies', 'verdicts', 'betrayals'];
  const [offers, lines, dispatches, armies, marks, daggers] = layers.map((name) => svg('g', { class: name }));
  const picture = svg(
    'svg',
    {
      class: 'map',
      viewBox: `0 0 ${atlas.width} ${atlas.height}`,
      role: 'group',
      'aria-label': `Map of ${scene.map.name}`,
      '--scale': scale,
    },
    hatchings(fills),
    [46, 28, 12].map((width) => svg('path', { class: 'shallows', d: coast, 'stroke-width': width })),
    [...lands.values()],
    svg('path', { class: 'coast', d: coast }),
    ornaments(atlas, depth),
    compassRose({ x: atlas.width - 68, y: atlas.height - 68 }),
    svg('text', { class: 'map-title', x: 26, y: atlas.height - 28 }, scene.map.name),
    roads(atlas),
    [offers, dispatches, lines, ...towns.values(), armies, marks, daggers],
  );
  const element = h('div', { class: 'map-frame', '--ratio': atlas.width / atlas.height }, picture);

  return {
    element,

    /**
     * @param {Frame} frame
     * @param {number} marchMs How long last year's successful moves take to play, or zero.
     */
    showBoard(frame, marchMs) {
      for (const region of regions) {
        const owner = frame.owners[region.id] ?? null;
        const land = lands.get(region.id);
        land?.setAttribute('data-owner', String(owner ?? ''));
        land?.setAttribute('data-tip', describe(scene, frame, region));
        land?.style.setProperty('fill', owner === null ? null : `url(#${fills}-${owner})`);
        towns.get(region.id)?.setAttribute('data-side', String(owner ?? ''));
        towns.get(region.id)?.classList.toggle('occupied', region.id in frame.units);
      }
      fill(
        armies,
        Object.entries(frame.units).map(([id, seat]) => army(scene, regionOf(atlas, id), seat, scale)),
      );
      if (marchMs > 0) march(atlas, armies, frame, marchMs);
    },

    /**
     * @param {Ruling[]} rulings
     * @param {boolean} past Whether they are from a year that has gone by.
     */
    showOrders(rulings, past) {
      const drawn = drawOrders(scene, atlas, scale, rulings);
      fill(lines, drawn.lines);
      fill(marks, drawn.marks);
      picture.classList.toggle('past', past);
    },

    /** @param {Judgement[]} judgements */
    showBetrayals(judgements) {
      fill(daggers, drawBetrayals(scene, atlas, scale, judgements));
    },

    /**
     * @param {Message | undefined} message
     * @param {Frame} frame
     */
    showDispatch(message, frame) {
      const capital = (/** @type {number} */ seat) =>
        frame.powers[seat].centres.slice(0, 1).map((id) => regionOf(atlas, id));
      if (!message) return fill(dispatches);
      const readers = message.to === null ? frame.powers.map(({ seat }) => seat) : [message.to];
      const ends = readers.filter((seat) => seat !== message.from).flatMap(capital);
      fill(
        dispatches,
        capital(message.from).map((from) => drawDispatch(message.from, from, ends)),
      );
    },

    /**
     * Lights up the regions that can be clicked.
     * @param {string[]} ids
     * @param {string[]} chosen Regions already picked for the order in hand.
     * @param {(id: string) => void} pick
     */
    offer(ids, chosen, pick) {
      const shape = (/** @type {string} */ id) => {
        const kind = `${ids.includes(id) ? 'offer' : ''} ${chosen.includes(id) ? 'chosen' : ''}`;
        return svg('path', { class: kind, d: outlines.get(id), 'data-region': id, onclick: () => pick(id) });
      };
      fill(offers, [...new Set([...ids, ...chosen])].map(shape));
      picture.classList.toggle('ordering', ids.length > 0);
    },
  };
}

/** @param {Atlas} atlas */
function roads(atlas) {
  const d = [...atlas.regions.values()].flatMap((from) =>
    from.adj.filter((id) => id > from.id).map((id) => `M${xy(from)} ${xy(regionOf(atlas, id))}`),
  );
  return svg('path', { class: 'roads', d: d.join('') });
}

/**
 * A region's name, with a castle if it is a supply centre.
 * @param {Atlas} atlas
 * @param {Region} region
 * @param {number} scale
 */
function town(atlas, region, scale) {
  const place = placeForName(atlas, region);
  return svg(
    'g',
    { class: region.centre ? 'town centre' : 'town', transform: `translate(${xy(region)}) scale(${scale})` },
    region.centre ? svg('path', { class: 'castle', d: CASTLE }) : svg('circle', { class: 'camp', r: 5 }),
    svg('text', { ...place, '--fit': fitOfName(atlas, region, place.x, scale) }, region.name),
  );
}

/**
 * Above or below, whichever has fewer roads for arrows to follow. If both have one, it leans away from them.
 * @param {Atlas} atlas
 * @param {Region} region
 */
function placeForName(atlas, region) {
  const ways = region.adj
    .map((id) => towards(region, regionOf(atlas, id), 1))
    .map(({ x, y }) => ({ x: x - region.x, y: y - region.y }));
  ways.sort((a, b) => a.y - b.y);
  // An island has no roads.
  const [highest = { x: 0, y: 0 }, lowest = highest] = [ways.at(0), ways.at(-1)];
  const above = lowest.y > 0.1 - highest.y;
  const crossing = above ? highest : lowest;
  return { x: Math.abs(crossing.y) > 0.6 ? -20 * Math.sign(crossing.x) : 0, y: above ? -27 : 42 };
}

/**
 * How much a name must shrink to end half-way to the regions on either side.
 * @param {Atlas} atlas
 * @param {Region} region
 * @param {number} lean
 * @param {number} scale
 */
function fitOfName(atlas, region, lean, scale) {
  const beside = [...atlas.regions.values()].filter(
    (other) => other !== region && Math.abs(other.y - region.y) < 45 * scale,
  );
  const room = Math.min(...beside.map(({ x }) => Math.abs(x - region.x) / scale - 2 * Math.sign(x - region.x) * lean));
  // Chinese, Japanese and Korean letters are square.
  const width = [...region.name].reduce((sum, letter) => sum + (letter > '\u2e7f' ? 21 : 12.5), 0);
  return Math.max(0.5, Math.min(1, room / width));
}

/**
 * @param {Scene} scene
 * @param {Region} region
 * @param {number} seat
 * @param {number} scale
 */
function army(scene, region, seat, scale) {
  const { power } = scene.powers[seat];
  const place = {
    'data-side': seat,
    'data-region': region.id,
    role: 'img',
    'aria-label': `${power} army in ${region.name}`,
  };
  const shield = svg(
    'g',
    { transform: `translate(${xy(region)}) scale(${1.4 * scale})` },
    svg('path', { d: SHIELD }),
    svg('text', { y: 4.5 }, power[0]),
  );
  return svg('g', { class: 'army', ...place }, shield);
}

/**
 * Slides the armies that moved into place, and fades in those that were built.
 * @param {Atlas} atlas
 * @param {SVGElement} armies
 * @param {Frame} frame
 * @param {number} duration
 */
function march(atlas, armies, { last_year: year }, duration) {
  const built = Object.values(year?.built ?? {}).flat();
  for (const piece of armies.children) {
    const id = piece.getAttribute('data-region') ?? '';
    const move = year?.results.find(({ order, result }) => order.type === 'move' && order.to === id && result === 'ok');
    if (built.includes(id)) piece.animate({ opacity: [0, 0, 1] }, duration);
    else if (move) {
      const [from, to] = [regionOf(atlas, move.order.unit), regionOf(atlas, id)];
      piece.animate(
        { translate: [`${from.x - to.x}px ${from.y - to.y}px`, '0 0'] },
        { duration, easing: 'ease-in-out' },
      );
    }
  }
}

/**
 * @param {Scene} scene
 * @param {Frame} frame
 * @param {Region} region
 */
function describe(scene, frame, { id, name, centre, home }) {
  const owner = frame.owners[id] ?? null;
  const held = owner === null ? 'Supply centre, unowned' : `Supply centre, owned by ${scene.powers[owner].power}`;
  return `${name} (${id})\n${centre ? held : 'No supply centre'}${home ? `. A home of ${home}` : ''}`;
}
