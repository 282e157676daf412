// The service worker's handlers for notices. In a block, since it shares the worker's names.
{
  const worker = /** @type {any} */ (self);
  const address = (/** @type {string} */ path) => new URL(path.slice(1), worker.registration.scope).href;

  /** Safari ends a subscription whose pushes show nothing, so each one does. @param {any} data */
  const show = (data) => {
    const { title, body, path, tag } = data?.json() ?? { title: "Hearts", path: "/" };
    const options = { body, tag, renotify: Boolean(tag), icon: address("/static/icon-192.png") };
    return worker.registration.showNotification(title, { ...options, data: address(path) });
  };

  /** @param {string} url */
  const visit = async (url) => {
    /** @type {any[]} */
    const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
    return tabs.find((tab) => tab.url === url)?.focus() ?? worker.clients.openWindow(url);
  };

  /** @param {any} event */
  const renew = async ({ oldSubscription, newSubscription }) => {
    const fresh = newSubscription ?? (await worker.registration.pushManager.subscribe(oldSubscription.options));
    const headers = { "Content-Type": "application/json" };
    await fetch(address("/api/v1/me/notices/devices"), { method: "POST", headers, body: JSON.stringify(fresh) });
  };

  worker.addEventListener("push", (/** @type {any} */ event) => event.waitUntil(show(event.data)));
  worker.addEventListener("pushsubscriptionchange", (/** @type {any} */ event) => event.waitUntil(renew(event)));
  worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
    event.notification.close();
    event.waitUntil(visit(event.notification.data));
  });
}
