// The service worker's handlers for notices.
