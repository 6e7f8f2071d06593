// The entry point: `greenroom.ask(question, patience)`.

import { apply, paste, prepare, requireToggled } from './actions.js';
import { read, requireCheck } from './checks.js';
import { endGuard, guard, listen } from './guard.js';
import { locate, locateOne } from './locate.js';
import { placeOf, pointOn, pointOver, pointThrough } from './pointer.js';
import { requireContent, requireParsed, requireSettled } from './settle.js';
import { allLinesOf, drawnTextOf, frameTexts, seenFrames } from './text.js';
import { beginLook, focusedElement } from './tree.js';
import { acceptsDrop } from './uploads.js';
import { TRANSPARENT } from './visibility.js';
import { drawn, handed, handOver, isScriptless, until } from './wait.js';

/** Those that `frames.count` found. @type {Element[]} */
let counted = [];

/** How the engine carries what a frame shows to the document around it. */
const frames = {
  count() {
    beginLook();
    counted = seenFrames(document);
    return counted.length;
  },
  /** @param {number} at */
  handOver: (at) => (handOver(counted[at]), true),
  /** @param {FrameText[]} texts One for each that was counted. */
  tell: (texts) => counted.map((frame, at) => frameTexts.set(frame, texts[at])).length,
  /** @returns {FrameText} */
  text() {
    beginLook();
    const top = document.documentElement;
    return top ? { lines: allLinesOf(top).toWellFormed(), drawn: drawnTextOf(top).toWellFormed() } : { lines: '', drawn: '' };
  },
  /** The position of the one with the focus, from 1; or 0. */
  focused() {
    beginLook();
    return locate({ kind: 'frame' }, TRANSPARENT).elements.findIndex((frame) => frame === focusedElement()) + 1;
  },
};

const greenroom = {
  frames,
  handOver,
  handed,
  /** @type {Element[]} */
  gathered: [],

  /** @param {Question} question @param {number} patience */
  ask(question, patience) {
    // Any question ends a guard, so that an attempt which was given up cannot block later input.
    const miss = endGuard();
    const halfTime = performance.now() + patience / 2;
    if (question.ask !== 'delivered') return until(() => answer(question, halfTime), patience);
    return until(() => {
      if (miss) throw miss;
    }, 0);
  },
};

/** @param {Question} question @param {number} halfTime When half of the step's patience is spent. */
function answer(question, halfTime) {
  requireParsed();
  switch (question.ask) {
    case 'settled':
      return requireSettled(question.since, question.open, performance.now() < halfTime);
    case 'holds':
      return requireCheck(question.check, question.wanted, question.needsContent);
    case 'enter':
      return enter(locateOne(question.element, TRANSPARENT));
    case 'prepare':
      return prepare(question.element, question.action);
    case 'through': {
      const point = pointThrough(locateOne(question.element, TRANSPARENT), question.point);
      guard({ device: 'pointer', targets: () => [], silent: true });
      return point;
    }
    case 'apply':
      return apply();
    case 'toggled':
      return requireToggled(question.element, question.wanted);
    case 'spot':
      return (question.free ? pointOn : pointOver)(locateOne(question.element, TRANSPARENT));
    case 'place':
      return placeOf(locateOne(question.element, TRANSPARENT), question.inner);
    case 'paste':
      return paste(question.text);
    case 'accepts':
      return acceptsDrop();
    case 'read':
      return read(question.element, question.reading).toWellFormed();
    case 'gather':
      if (!question.embedded) requireContent();
      return void (greenroom.gathered = question.elements.flatMap((phrase) => locate(phrase, TRANSPARENT).elements));
    case 'drawn':
      return drawn();
    case 'advance':
      return isScriptless() || advanceClock(question.offset);
  }
}

/** A lazy frame loads only near the window, and a frame outside it is not drawn. @param {Element} frame */
function enter(frame) {
  const { top, bottom } = frame.getBoundingClientRect();
  if (bottom <= 0 || top >= innerHeight) frame.scrollIntoView({ block: 'center', behavior: 'instant' });
  handOver(frame);
}

/** Asks `clock.js`, which takes the request by cancelling it. @param {number} offset */
function advanceClock(offset) {
  return new Promise((resolve) => {
    performance.addEventListener('greenroom:advanced', () => resolve(true), { once: true });
    if (performance.dispatchEvent(new CustomEvent('greenroom:advance-clock', { detail: offset, cancelable: true }))) resolve(false);
  });
}

listen();
Object.assign(globalThis, { greenroom });
