// The page to which an OAuth 2 server sends a person back. It hands the answer to the editor that has asked for it.
const channel = new BroadcastChannel('dispatch-consent');
const answer = Object.fromEntries(new URLSearchParams(location.search));

channel.addEventListener('message', ({ data }: MessageEvent<{ taken?: string }>) => {
  if (data.taken === answer.state) window.close();
});
channel.postMessage(answer);
history.replaceState(null, '', location.pathname);
