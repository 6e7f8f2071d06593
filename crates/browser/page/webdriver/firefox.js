// Runs in Firefox's own window, between contexts.

/** @type {any} */
const { Services, Ci } = globalThis;

export const firefox = {
  /** @param {number} port */
  prepare(port) {
    // Its toolbars would keep the window wider than a phone.
    document.documentElement.style.setProperty('min-width', '0', 'important');
    for (const scheme of ['http', 'ssl']) Services.prefs.setIntPref(`network.proxy.${scheme}_port`, port);
  },

  async forgetEverything() {
    const failed = await new Promise((resolve) => Services.clearData.deleteData(Ci.nsIClearDataService.CLEAR_ALL, resolve));
    if (failed) throw new Error(`some of its data cannot be cleared (${failed})`);
  },
};
