// The service worker. It stores no page, since a stored table would be out of date.

const scope = /** @type {any} */ (self);

const AWAY = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><meta http-equiv="refresh" content="5">
<title>No connection · Hearts</title>
<body style="font: 1.1rem/1.5 system-ui; margin: 25vh 1.5rem; text-align: center">
<h1>No connection</h1><p>Your games are safe on the server. This page will keep trying.</p>`;

scope.importScripts("static/push-worker.js");
scope.addEventListener("install", () => scope.skipWaiting());

// An installed app has no reload button, so the browser's own error page would be a dead end.
scope.addEventListener("fetch", (/** @type {any} */ event) => {
  if (event.request.mode !== "navigate" || event.request.method !== "GET") return;
  const away = () => new Response(AWAY, { status: 503, headers: { "Content-Type": "text/html" } });
  event.respondWith(fetch(event.request).catch(away));
});
