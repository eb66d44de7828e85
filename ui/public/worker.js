// Opens the session that a notification is about. It caches nothing.
addEventListener("notificationclick", (event) => {
  event.notification.close();
  const address = event.notification.data;
  event.waitUntil(
    clients.matchAll({ type: "window", includeUncontrolled: true }).then(([page]) => {
      page?.postMessage(address);
      return page ? page.focus() : clients.openWindow(address);
    }),
  );
});
