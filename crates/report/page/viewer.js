// An attempt's pictures: the trace of a step, the screenshots of the failure, and its videos.

import { stepAt } from './activity.js';
import { stored } from './data.js';
import { fill, h, markCurrent } from './dom.js';
import { openDialog } from './parts.js';
import { player } from './player.js';
import { fileUrl } from './words.js';

/** @import { Happening } from './activity.js' */
/** @import { Attempt, Box, Evidence } from './shapes.d.ts' */

/**
 * A video has `frames`, and any other has a `url`.
 *
 * @typedef {object} Shot
 * @property {string} label
 * @property {string} description
 * @property {string} [url]
 * @property {Box | null} [target]
 * @property {[number, string][]} [frames]
 */

/**
 * Nothing, for an attempt with no pictures.
 *
 * @param {Attempt} attempt
 * @param {Evidence} evidence
 * @param {Happening[]} all
 * @param {(time: number) => void} follow Is told when the reader, or a video, moves through time.
 */
export function viewer(attempt, evidence, all, follow) {
  const [screenshots, videos] = [screenshotsOf(evidence), videosOf(evidence)];
  if (screenshots.length + videos.length + evidence.trace.length === 0) return null;

  const choices = h('div', { class: 'chips', role: 'group', 'aria-label': 'Pictures' });
  const { frame, draw } = screen();
  /** @type {Shot[]} */
  let offered = [];
  /** @type {Shot | undefined} */
  let shown;
  let [step, now] = [-1, 0];

  /** @param {Shot | undefined} shot */
  function show(shot) {
    shown = shot;
    markCurrent([...choices.children], shot ? offered.indexOf(shot) : -1);
    if (!shot?.frames) clock.pause();
    const still = shot?.frames && (shot.frames.findLast(([at]) => at <= now) ?? shot.frames[0]);
    draw(shot && still ? { ...shot, url: fileUrl(still[1]) } : shot);
  }

  /** @param {number} index */
  function offer(index) {
    step = index;
    const trace = traceOf(evidence, index);
    offered = [...trace, ...screenshots, ...videos];
    fill(
      choices,
      offered.map((shot) => h('button', { click: () => show(shot) }, shot.label)),
    );
    const isLast = index === (attempt.steps.at(-1)?.[0] ?? 0);
    const aimed = trace.findLast((shot) => shot.target && shot.label !== 'After');
    return (isLast && screenshots[0]) || aimed || trace.at(-1) || videos[0] || screenshots[0];
  }

  const clock = player(attempt, all, videos.length > 0, (time) => {
    now = time;
    const index = stepAt(attempt, time);
    const fitting = index === step ? shown : offer(index);
    show(shown?.frames ? shown : (videos[0] ?? fitting));
    follow(time);
  });

  /** @param {number} index */
  function showStep(index) {
    const [, began = 0, elapsed = 0] = attempt.steps.find(([ran]) => ran === index) ?? [];
    now = began + Math.max(0, elapsed - 1);
    clock.moveTo(now);
    const fitting = offer(index);
    show(shown?.frames && evidence.trace.length === 0 ? shown : fitting);
  }
  const enlarge = h('button', { click: () => frame.click() }, 'Enlarge');
  const hasOnlyScreenshots = evidence.pages.length > 0 && evidence.trace.length + videos.length === 0;
  const hint =
    hasOnlyScreenshots &&
    h('p', 'hint faint', 'Run it with --trace for pictures of each step, or --video for a recording.');
  return {
    element: h('div', 'card viewer', h('div', 'heading', choices, enlarge), frame, clock.element, hint),
    showStep,
  };
}

/**
 * @param {Evidence} evidence
 * @param {number} index
 * @returns {Shot[]}
 */
function traceOf({ trace }, index) {
  const own = trace.filter(({ step }) => step === index);
  const isSplit = own.filter(({ isAfter }) => !isAfter).length > 1;
  return own.map(({ isAfter, path, target }, at) => ({
    label: isAfter ? 'After' : `Before${isSplit ? ` ${at + 1}` : ''}`,
    description: `The page ${isAfter ? 'after' : 'before'} step ${index + 1}`,
    url: fileUrl(path),
    target,
  }));
}

/**
 * @param {Evidence} evidence
 * @returns {Shot[]}
 */
function screenshotsOf({ attachments, pages }) {
  const pictures = attachments.filter(({ isPicture }) => isPicture);
  return pictures.map(({ name, path, inside }, at) => {
    const page = pages.find(({ screenshot }) => screenshot === name);
    const whose = page ? `${page.actor ?? 'signed out'}, ${page.title || page.url}` : name;
    return {
      label: at === 0 ? 'Failure' : `Failure: ${whose}`,
      description: `The page at the failure${at === 0 ? '' : `: ${whose}`}`,
      url: inside ? stored(inside) : fileUrl(path),
    };
  });
}

/**
 * @param {Evidence} evidence
 * @returns {Shot[]}
 */
function videosOf({ videos }) {
  const filmed = videos.filter(({ frames }) => frames.length > 0);
  return filmed.map(({ actor, frames }) => {
    const label = filmed.length > 1 ? `Video: ${actor ?? 'signed out'}` : 'Video';
    return { label, description: label, frames };
  });
}

/** One image serves every picture: a browser keeps the last one up until the next has loaded, so a video does not flicker. */
function screen() {
  const image = h('img', {
    load: loaded,
    error: () => say('This picture is not in the report itself, and its file is not beside it.'),
  });
  const outline = h('span', { class: 'target', role: 'img', 'aria-label': "The step's target", hidden: true });
  const [picture, notice] = [h('div', 'picture', image, outline), h('p', 'faint')];
  const frame = h(
    'div',
    { class: 'frame', tabindex: 0, role: 'group', 'aria-label': 'Picture', click: enlarge },
    picture,
    notice,
  );
  /** @type {Box | null | undefined} */
  let target;

  /** @param {string} text */
  function say(text) {
    notice.textContent = text;
    [notice.hidden, picture.hidden] = [!text, Boolean(text)];
  }
  function loaded() {
    say('');
    outline.hidden = !target;
    const sides = [image.naturalWidth, image.naturalHeight];
    ['left', 'top', 'width', 'height'].forEach((side, at) => {
      outline.style.setProperty(side, `${(100 * (target?.[at] ?? 0)) / sides[at % 2]}%`);
    });
  }
  function enlarge() {
    if (!picture.hidden) openDialog(image.alt, h('div', { class: 'whole', tabindex: 0 }, picture.cloneNode(true)));
  }
  /** @param {Shot | undefined} shot */
  function draw(shot) {
    if (!shot?.url) {
      image.removeAttribute('src');
      return say('There is no picture of this step.');
    }
    [target, image.alt] = [shot.target, shot.description];
    if (image.getAttribute('src') !== shot.url) image.src = shot.url;
    else if (image.complete && image.naturalWidth > 0) loaded();
  }
  say('');
  return { frame, draw };
}
