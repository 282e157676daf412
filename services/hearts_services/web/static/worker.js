// The service worker. It stores no page, since a stored table would be out of date.

const scope = /** @type {any} */ (self);

scope.importScripts("static/push-worker.js");
scope.addEventListener("install", () => scope.skipWaiting());
