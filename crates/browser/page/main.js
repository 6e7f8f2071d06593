// The entry point: `greenroom.ask(question, patience)`.

import { apply, prepare, requireToggled } from './actions.js';
import { requireCheck } from './checks.js';
import { endGuard, guard, listen } from './guard.js';
import { locateOne } from './locate.js';
import { pointThrough } from './pointer.js';
import { requireParsed, requireSettled } from './settle.js';
import { TRANSPARENT } from './visibility.js';
import { until } from './wait.js';

const greenroom = {
  /** @type {Element | undefined} */
  entered: undefined,

  /** @param {Question} question @param {number} patience */
  ask(question, patience) {
    // Any question ends a guard, so that an attempt which was given up cannot block later input.
    const miss = endGuard();
    if (question.ask !== 'delivered') return until(() => answer(question), patience);
    return until(() => {
      if (miss) throw miss;
    }, 0);
  },
};

/** @param {Question} question */
function answer(question) {
  requireParsed();
  switch (question.ask) {
    case 'settled':
      return requireSettled(question.since, question.open);
    case 'holds':
      return requireCheck(question.check, question.wanted, question.embedded);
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
  }
}

/** A lazy frame loads only near the window, and a frame outside it is not drawn. @param {Element} frame */
function enter(frame) {
  const { top, bottom } = frame.getBoundingClientRect();
  if (bottom <= 0 || top >= innerHeight) frame.scrollIntoView({ block: 'center', behavior: 'instant' });
  greenroom.entered = frame;
}

listen();
Object.assign(globalThis, { greenroom });
