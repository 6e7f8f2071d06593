// Runs axe-core, which has been loaded into this world, on one document at a time. Results travel as JSON text.

/** @type {{ axe: typeof import('axe-core'), greenroom: { gathered: Element[], handOver(element: Element): void } }} */
const world = /** @type {any} */ (globalThis);

/** A longer animation is not an entrance. */
const LONGEST_FADE_MS = 2000;

/** @param {string[]} tags @returns {import('axe-core').RunOptions} */
const optionsFor = (tags) => ({ runOnly: { type: 'tag', values: tags }, resultTypes: ['violations'] });

/** Text that is still fading in has too little contrast. */
function entrances() {
  const isBrief = (/** @type {Animation} */ one) => Number(one.effect?.getComputedTiming().endTime) <= LONGEST_FADE_MS;
  const fading = document.getAnimations().filter((one) => one.playState === 'running' && one.timeline === document.timeline && isBrief(one));
  return Promise.allSettled(fading.map((one) => one.finished));
}

export const scanner = {
  /** axe itself runs no rule for an unknown tag, and so finds nothing. @param {string[]} tags */
  unknownTags: (tags) => tags.filter((tag) => !world.axe.getRules([tag]).length),

  /** `null` while a frame that `hasSource` is still blank. @param {string[]} tags @param {any} given @param {boolean} hasSource */
  async scan(tags, given, hasSource) {
    if (hasSource && location.href === 'about:blank') return null;
    // The browser's own page for a frame that did not load.
    if (location.protocol === 'chrome-error:') return { partial: 'null', frames: [] };
    if (matchMedia('(scripting: none)').matches) {
      // No timer ever fires here, and axe yields with them.
      Object.assign(globalThis, { setTimeout: (/** @type {() => void} */ go, delay = 0) => delay || Promise.resolve().then(go) });
    }
    await entrances();
    const context = () => ({ ...given, exclude: [...(given?.exclude ?? []), ...world.greenroom.gathered] });
    const frames = world.axe.utils.getFrameContexts(context(), optionsFor(tags));
    return { frames, partial: JSON.stringify(await world.axe.runPartial(context(), optionsFor(tags))) };
  },

  /** Hands a frame's element over, and says whether it has a page to load. @param {any} selector */
  enter(selector) {
    const frame = /** @type {HTMLIFrameElement} */ (world.axe.utils.shadowSelect(selector));
    if (!frame) return null;
    if (frame.loading === 'lazy') frame.loading = 'eager';
    world.greenroom.handOver(frame);
    return frame.src.startsWith('http');
  },

  /** @param {string[]} tags @param {string[]} partials */
  async finish(tags, partials) {
    const { violations } = await world.axe.finishRun(partials.map((partial) => JSON.parse(partial)), optionsFor(tags));
    return violations.map(({ id, help, helpUrl, nodes }) => ({
      rule: id,
      help,
      helpUrl,
      elements: nodes.map(({ target, any, all, none }) => {
        const [reason] = [...none, ...all, ...any];
        return `${target.flat().join(' >> ')}: ${reason?.message ?? help}`.toWellFormed();
      }),
    }));
  },
};
