// The script of the page that `serveInspector` serves.

import type { Link, Report } from '../protocol.js';
import { mountView } from '../view/mount.js';

function socketLink(url: string): Link {
  const socket = new WebSocket(url);
  const opened = new Promise((resolve) => socket.addEventListener('open', resolve));
  return {
    send: (request) => void opened.then(() => socket.send(JSON.stringify(request))),
    listen(onReport) {
      const listening = new AbortController();
      const { signal } = listening;
      socket.addEventListener('message', ({ data }) => onReport(JSON.parse(data) as Report), { signal });
      socket.addEventListener('close', () => onReport(undefined), { signal });
      return () => listening.abort();
    },
  };
}

mountView(document.getElementById('inspector')!, socketLink(`ws://${location.host}/${location.search}`));
