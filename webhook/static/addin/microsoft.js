// Nested app authentication: Outlook gets us an access token, over the bridge that it puts into the page.

import { supports } from "./outlook.js";

const pending = new Map();
let started;

export const available = () => supports("NestedAppAuth", "1.1") && Boolean(window.nestedAppAuthBridge);

/** An access token for the service's own scope. Only an `interactive` request may open a window. */
export async function accessToken(registration, interactive) {
  await (started ??= start());
  const tokenParams = { ...registration, correlationId: crypto.randomUUID(), authenticationScheme: "Bearer" };
  const { token } = await ask(interactive ? "GetTokenPopup" : "GetToken", { tokenParams });
  return token.access_token;
}

function start() {
  window.nestedAppAuthBridge.addEventListener("message", (event) => {
    const answer = JSON.parse(event.data ?? event);
    pending.get(answer.requestId)?.(answer);
    pending.delete(answer.requestId);
  });
  return ask("GetInitContext");
}

async function ask(method, fields) {
  const requestId = crypto.randomUUID();
  const answer = await new Promise((resolve) => {
    pending.set(requestId, resolve);
    const request = { messageType: "NestedAppAuthRequest", method, requestId, sendTime: Date.now(), ...fields };
    window.nestedAppAuthBridge.postMessage(JSON.stringify(request));
  });
  if (!answer.success) throw new Error(`Microsoft did not sign you in: ${answer.error?.description ?? answer.error?.status}`);
  return answer;
}
